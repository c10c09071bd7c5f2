//! Step 1: which columns are plotted.

use super::Candidate;
use crate::Draft;
use crate::features::{bucket, hash};
use crate::language::word::Match;
use crate::reading::link::Link;
use crate::reading::{Reading, overlap};
use crate::schema::Class;
use crate::step::{Decision, How, Slot};

const MOST_NAMED: usize = 8;

/// A column that may be plotted, with the features that do not depend on the others.
struct Member<'r> {
    term: usize,
    link: Option<&'r Link>,
    is_named: bool,
    features: Vec<u64>,
}

/// How close in meaning the question's nearest word is to a column's name, or to one of its first few values.
fn closeness(reading: &Reading, term: usize) -> f32 {
    let schema = reading.schema;
    let values = schema
        .cells
        .iter()
        .filter(|cell| cell.column == term)
        .take(6)
        .flat_map(|cell| &cell.words)
        .map(|&word| &schema.value_words[word]);
    let names = schema
        .names
        .get(term)
        .into_iter()
        .flatten()
        .filter(|(_, weight)| *weight > 0.4)
        .map(|&(word, _)| &schema.name_words[word]);
    let loose = || (0..reading.tokens.len()).filter(|&at| reading.is_stranger(at));
    names.chain(values).flat_map(|word| loose().map(move |at| reading.words[at].cosine(word))).fold(0.0, f32::max)
}

/// The columns that a question would take for granted: what names a row, what groups rows, time, and a measure.
fn unnamed(reading: &Reading, named: &[usize]) -> Vec<(usize, usize)> {
    let columns = &reading.schema.profile.columns;
    let is_free = |&term: &usize| !named.contains(&term) && columns[term].distinct > 1;
    let kinds: [(&[Class], usize); 4] = [
        (&[Class::Label], 1),
        (&[Class::Category], 3),
        (&[Class::Time, Class::Year], 1),
        (&[Class::Amount, Class::Discrete], 2),
    ];
    let best = |(classes, count): (&[Class], usize)| {
        let alike =
            (0..columns.len()).filter(is_free).filter(|&term| classes.contains(&reading.terms[term].class)).take(24);
        let worth = |term: usize| {
            closeness(reading, term).max(0.2)
                - 0.1 * f32::from(columns[term].identifier)
                - 0.05 * f32::from(classes[0] == Class::Category && columns[term].distinct > 30)
        };
        let mut ranked: Vec<(usize, f32)> = alike.map(|term| (term, worth(term))).collect();
        ranked.sort_by(|a, b| b.1.total_cmp(&a.1));
        ranked.into_iter().take(count).map(|(term, _)| term).zip(0..)
    };
    kinds.into_iter().flat_map(best).collect()
}

fn member<'r>(reading: &'r Reading, term: usize, unnamed_rank: Option<usize>) -> Member<'r> {
    let (column, link) = (&reading.terms[term], reading.best_link(term));
    let class = column.class;
    let mut features = vec![
        hash!("size", class, reading.size(Slot::new(term, How::Plain)), reading.table_size()),
        hash!("unique", class, column.is_unique, column.distinct == 1),
        hash!("computed", column.formula.is_some()),
        hash!("entity", column.is_entity, unnamed_rank.is_some()),
    ];
    if let Some(link) = link {
        let (quality, strength) = (
            bucket(link.quality, &[0.2, 0.35, 0.5, 0.65, 0.8, 0.94]),
            bucket(link.strength, &[0.35, 0.45, 0.55, 0.65, 0.9, 1.3]),
        );
        let is_subject = reading.names_rows(&link.span);
        let is_counted = reading.class_at(reading.before(link.span.start)) == "count";
        let mentions = reading.links.iter().filter(|other| other.term == term && other.is_likely()).count().min(3);
        let rank =
            reading.links.iter().filter(|other| other.span == link.span && other.score() > link.score()).count().min(3);
        features.extend([
            hash!("link", link.how, quality),
            hash!("strength", link.how, strength),
            hash!("link class", link.how >= Match::Abbreviation, quality, class),
            hash!("rivals", link.is_beaten, link.is_tied, rank, link.how >= Match::Abbreviation),
            hash!("tied", link.is_tied, class),
            hash!("tested", reading.is_in_condition(link), class),
            hash!("subject", is_subject, class, quality > 4, is_counted),
            hash!("counted", is_counted, class, column.is_unique, link.is_firm()),
            hash!("mentions", mentions),
            hash!(
                "counted in",
                is_counted,
                class,
                reading.table_size(),
                reading.word(link.span.end - 1).ends_with('s')
            ),
            hash!("groups", reading.is_grouping(link), class, link.is_tied),
            hash!("is cue", reading.class_at(link.span.start), link.how),
            hash!("plural", reading.word(link.span.end - 1).ends_with('s'), class),
        ]);
        features.extend(reading.surroundings(Some(term), hash!("member", column.is_measure(), class == Class::Label)));
        features.extend(reading.surroundings(Some(term), hash!("member", link.is_firm())).into_iter().take(2));
    }
    if !link.is_some_and(Link::is_likely) {
        let names = reading.schema.names.get(term).into_iter().flatten();
        let is_name = names
            .map(|&(word, _)| reading.schema.name_words[word].text.as_str())
            .any(|word| word.ends_with("name") || word == "title");
        let alike = reading.schema.terms.iter().filter(|other| other.class == class).count().min(4);
        features.extend([
            hash!("assumed", class, unnamed_rank),
            hash!("assumed name", class, is_name),
            hash!("assumed among", class, alike),
            hash!("close", bucket(closeness(reading, term), &[0.15, 0.22, 0.3, 0.4, 0.5])),
        ]);
    }
    for clause in
        reading.clauses.iter().filter(|clause| clause.choices.first().is_some_and(|choice| choice.term == Some(term)))
    {
        let is_plotted_too = link.is_some_and(|link| link.is_likely() && !reading.is_in_condition(link));
        features.push(hash!(
            "valued",
            clause.values.min(2),
            clause.is_outright,
            is_plotted_too,
            column.is_measure(),
            column.is_temporal()
        ));
        features.push(hash!(
            "valued share",
            clause.values.min(2),
            reading.has("share"),
            reading.has("hint_versus") || reading.has("hint_compare")
        ));
    }
    Member { term, link, is_named: unnamed_rank.is_none(), features }
}

fn candidate(reading: &Reading, members: &[&Member]) -> Candidate {
    let mut features: Vec<u64> = members.iter().flat_map(|member| member.features.iter().copied()).collect();
    let slots = || members.iter().map(|member| Slot::new(member.term, How::Plain));
    let count = |test: &dyn Fn(&Member) -> bool| members.iter().filter(|member| test(member)).count();
    let measures = count(&|member| reading.terms[member.term].is_measure());
    let times = count(&|member| reading.terms[member.term].is_temporal());
    let assumed = count(&|member| !member.link.is_some_and(Link::is_likely));
    let shape = hash!("shape", measures, times, members.len());
    features.extend([hash!("set", reading.signature(slots())), shape, hash!("assumes", assumed, shape)]);
    features.extend(reading.crossed(shape));
    for (clause, term) in
        reading.clauses.iter().filter_map(|clause| Some((clause, &reading.terms[clause.choices.first()?.term?])))
    {
        features.push(hash!(
            "with condition",
            term.class,
            term.is_entity,
            clause.values.min(2),
            reading.signature(slots()),
            assumed
        ));
    }
    let names =
        |member: &Member| reading.schema.names.get(member.term).and_then(|name| name.last()).map(|(word, _)| *word);
    for (index, ours) in members.iter().enumerate() {
        // Of "IMDB Votes" and "IMDB Rating", the second goes better with "Critics' Rating".
        let is_tied = |member: &Member| member.link.is_some_and(|link| link.is_tied);
        features.extend(
            members[..index]
                .iter()
                .filter(|theirs| is_tied(ours) || is_tied(theirs))
                .map(|theirs| hash!("alike", names(ours) == names(theirs))),
        );
        for (a, b) in members[..index].iter().filter_map(|theirs| ours.link.zip(theirs.link)) {
            features.extend(
                overlap(&a.span, &b.span)
                    .then(|| hash!("same words", a.is_firm() && b.is_firm(), a.is_tied && b.is_tied)),
            );
            features.extend(
                (crate::reading::distance(&a.span, &b.span) == 0 && !overlap(&a.span, &b.span))
                    .then(|| hash!("adjacent", a.is_firm() && b.is_firm())),
            );
        }
    }
    // Words that name some column, but none of these.
    let mut missed: Vec<&Link> = Vec::new();
    for link in reading.links.iter().filter(|link| link.is_likely() || link.how == Match::Implied && !link.is_beaten) {
        let is_explained = reading.links.iter().any(|other| {
            overlap(&other.span, &link.span)
                && members.iter().any(|member| member.term == other.term)
                && (!other.is_beaten || other.score() > link.score() * 0.55)
        });
        if !is_explained
            && !reading.is_in_condition(link)
            && !missed.iter().any(|other| overlap(&other.span, &link.span) || other.term == link.term)
        {
            let (class, lead) = (reading.terms[link.term].class, reading.before(link.span.start));
            let is_subject = reading.names_rows(&link.span);
            features.push(hash!("missed", link.how, link.is_firm(), is_subject));
            features.push(hash!("missed class", class, link.is_firm(), reading.class_at(lead) == "count"));
            features.push(hash!("missed after", reading.symbol_at(lead), link.is_firm()));
            missed.push(link);
        }
    }
    features.push(hash!("misses", missed.len().min(3), assumed));
    let mut terms: Vec<&&Member> = members.iter().collect();
    terms.sort_by_key(|member| member.link.map_or(usize::MAX, |link| link.span.start));
    Candidate { decision: Decision::Columns(terms.into_iter().map(|member| member.term).collect()), features }
}

pub(super) fn options(reading: &Reading, _: &Draft) -> Vec<Candidate> {
    let valued = reading.clauses.iter().filter_map(|clause| clause.choices.first()?.term);
    let (likely, others): (Vec<&Link>, Vec<&Link>) =
        reading.links.iter().partition(|link| link.is_likely() || link.how == Match::Implied && !link.is_beaten);
    let terms = |links: Vec<&Link>| links.into_iter().map(|link| link.term).collect::<Vec<_>>();
    let named: indexmap::IndexSet<usize> =
        reading.demands.columns.iter().copied().chain(terms(likely)).chain(valued).chain(terms(others)).collect();
    let named: Vec<usize> = named.into_iter().take(MOST_NAMED).collect();
    let mut members: Vec<Member> = named.iter().map(|&term| member(reading, term, None)).collect();
    members.extend(unnamed(reading, &named).into_iter().map(|(term, rank)| member(reading, term, Some(rank))));

    let is_sure =
        |member: &Member| member.link.is_some_and(Link::is_likely) || reading.demands.columns.contains(&member.term);
    let most_assumed = if members.iter().any(is_sure) { 1 } else { 2 };
    let mut sets: Vec<Vec<&Member>> = vec![Vec::new()];
    for member in &members {
        let grown = sets.iter().map(|set| [&set[..], &[member]].concat()).filter(|set| {
            let unsure = set.iter().filter(|member| !is_sure(member)).count();
            let assumed = set.iter().filter(|member| !member.is_named).count();
            // The same words do not name two columns, unless they fit both alike.
            let is_borrowed =
                |ours: &Link, theirs: &Link| overlap(&ours.span, &theirs.span) && ours.is_beaten != theirs.is_beaten;
            let borrows = set[..set.len() - 1]
                .iter()
                .any(|other| member.link.zip(other.link).is_some_and(|(ours, theirs)| is_borrowed(ours, theirs)));
            let is_demanded = set.iter().all(|member| reading.demands.columns.contains(&member.term));
            (!borrows || is_demanded)
                && assumed <= most_assumed
                && unsure <= 2
                && (set.len() <= 3 || set.len() <= 6 && unsure <= 1 && assumed == 0)
        });
        sets.extend(grown.collect::<Vec<_>>());
    }
    sets.iter().map(|set| candidate(reading, set)).collect()
}
