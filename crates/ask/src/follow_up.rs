//! A follow-up changes what it speaks of and keeps the rest.
//!
//! The words that it overrules are struck from the earlier question, and the two are then read as one. The columns
//! and the filter are settled here; the other steps are answered again, leaning towards their earlier answers.

use table::{Filter, Op};

use crate::Draft;
use crate::language::word::Match;
use crate::reading::demand::{AGGREGATES, LAYOUTS, MARKS, ORDERS, PERIODS};
use crate::reading::link::Link;
use crate::reading::{Reading, overlap};
use crate::step::{Conditions, Decision, Place};

/// Each turn reads the earlier words again, in a time that grows faster than their number, so only so many characters are kept.
const REMEMBERED: usize = 4000;

/// The end of a conversation's words.
pub(crate) fn recent(text: &str) -> &str {
    &text[text.char_indices().nth_back(REMEMBERED - 1).map_or(0, |(at, _)| at)..]
}

/// The earlier question and its follow-up as one.
pub(crate) struct Merged {
    pub question: String,
    pub columns: String,
    pub filter: String,
    /// Whether x is another kind of thing than it was, so that the mark should be chosen afresh.
    pub is_reshaped: bool,
    /// Whether anything in the follow-up was understood.
    pub is_understood: bool,
}

fn conditions(earlier: &Conditions, later: &Reading, added: &Conditions) -> Conditions {
    let tests = |filter: &Filter, column: &str| filter.conditions().any(|condition| condition.column == column);
    let is = |filter: &Filter, op: Op| !filter.is_empty() && filter.conditions().all(|condition| condition.op == op);
    let mut filter = if later.has("reset") { Filter::default() } else { earlier.filter.clone() };
    // "All origins" lifts the condition on origin.
    for link in later
        .links
        .iter()
        .filter(|link| link.is_likely() && ["all", "any", "every"].contains(&later.word(later.before(link.span.start))))
    {
        filter = filter.retaining(|condition| condition.column != later.terms[link.term].name);
    }
    let (same, others) = (
        filter.retaining(|condition| tests(&added.filter, &condition.column)),
        filter.retaining(|condition| !tests(&added.filter, &condition.column)),
    );
    let bounds_other_end = |ops: [Op; 2]| {
        added.filter.conditions().all(|condition| ops.contains(&condition.op))
            && same.conditions().all(|condition| condition.op.is_ordering() && !ops.contains(&condition.op))
    };
    // All but a stretch of time is what lies before it or after it.
    let excludes = is(&added.filter, Op::NotEqual) || later.has("negation") && added.filter.0.len() > 1;
    let on_these =
        if (later.has("also") || later.word(0) == "and") && is(&same, Op::Equal) && is(&added.filter, Op::Equal) {
            same.or(&added.filter)
        } else if !later.has("instead")
            && (excludes || bounds_other_end([Op::Less, Op::AtMost]) || bounds_other_end([Op::Greater, Op::AtLeast]))
        {
            same.and(&added.filter)
        } else {
            added.filter.clone()
        };
    Conditions {
        filter: others.and(&on_these),
        having: if added.having.is_empty() && !later.has("reset") {
            earlier.having.clone()
        } else {
            added.having.clone()
        },
    }
}

/// `added` is the follow-up's own answer to the filter step.
pub(crate) fn merge(earlier: &mut Reading, draft: &Draft, later: &Reading, added: &Conditions) -> Merged {
    let is_meant = |link: &&Link| {
        let is_rows = later.names_rows(&link.span) && !link.is_firm();
        let is_named = link.is_likely()
            && (link.how > Match::Meaning || link.strength > 0.5)
            && (later.cue_at(link.span.start).is_none() || link.how > Match::Sense);
        (is_named || link.how == Match::Implied && !link.is_beaten && link.quality > 0.5)
            && !later.is_in_condition(link)
            && !is_rows
            && !["all", "any"].contains(&later.word(later.before(link.span.start)))
    };
    let mut named: Vec<(usize, &Link)> = Vec::new();
    for link in later.links.iter().filter(is_meant) {
        let term = later.terms[link.term].formula.clone().map_or(link.term, |formula| earlier.term_of(formula));
        match named.iter_mut().find(|(other, earlier)| *other == term || overlap(&earlier.span, &link.span)) {
            Some(rival) if link.is_tied && draft.columns.contains(&term) => *rival = (term, link),
            Some(_) => {}
            None => named.push((term, link)),
        }
    }

    let [x, y, color, _, facet] = draft.placement.slots.map(|slot| slot.and_then(|slot| slot.term));
    let is_placed = !later.demands.places.iter().all(|(place, _)| matches!(place, Place::X | Place::Y));
    let adds = is_placed
        || later.has("also")
        || later.word(0) == "and"
        || later.has("hint_breakdown")
        || later.has("facet")
        || later.has("stacked")
        || later.has("hint_separate");
    let (mut columns, mut dropped, mut is_reshaped) = (draft.columns.clone(), Vec::new(), false);
    let is_removed = |link: &Link| {
        (link.span.start.saturating_sub(3)..link.span.start)
            .any(|at| later.class_at(at) == "not" || later.word(at) == "instead" && later.word(at + 1) == "of")
    };
    for &(term, link) in &named {
        let is_grouping = ["by", "per", "each", "over", "across"].contains(&later.word(later.before(link.span.start)))
            || !earlier.terms[term].is_measure();
        if is_removed(link) {
            dropped.push(term);
        } else if !columns.contains(&term) {
            let is_time = earlier.terms[term].is_temporal();
            let replaced = match is_grouping {
                _ if named.iter().any(|(_, link)| is_removed(link)) => None,
                _ if later.demands.places.contains(&(Place::Color, term)) => color,
                _ if later.demands.places.contains(&(Place::Facet, term)) => facet,
                _ if adds => None,
                false if later.has("hint_versus") => x,
                false => y,
                true if x.is_some_and(|x| earlier.terms[x].is_temporal()) && !is_time && color.is_some() => color,
                true if later.has("instead")
                    || named.len() > 1
                    || is_time && x.is_some_and(|x| earlier.terms[x].is_temporal()) =>
                {
                    x.filter(|&x| {
                        is_grouping != earlier.terms[x].is_measure()
                            || y.is_some_and(|y| draft.derived.iter().any(|slot| slot.term == Some(y)))
                    })
                    .or(color)
                }
                true => color,
            };
            dropped.extend(replaced.filter(|old| named.iter().all(|(term, _)| term != old)));
            is_reshaped |= is_time || replaced.is_some() && replaced == x || x.is_none();
            columns.push(term);
        }
    }
    // Two countries over time are two lines, not their average.
    let listed =
        later.clauses.iter().filter(|clause| clause.values > 1).filter_map(|clause| clause.choices.first()?.term);
    let is_one_line = color.is_none() && x.is_some_and(|x| earlier.terms[x].is_temporal()) && columns.len() == 2;
    columns.extend(listed.filter(|&term| is_one_line && earlier.terms[term].is_entity).take(1));
    for (class, term) in [("color", color), ("facet", facet)] {
        dropped.extend(term.filter(|_| later.has(class) && later.has("not") && named.is_empty()));
    }
    if later.has("count") && later.demands.aggregates.is_empty() && !later.demands.is_sorted {
        dropped.extend(y.filter(|y| named.iter().all(|(term, _)| term != y)));
    }
    columns.retain(|term| !dropped.contains(term));

    let speaks = |classes: &[&str]| later.cues_of(classes).next().is_some();
    let families: [&[&str]; 8] =
        [&MARKS, &LAYOUTS, &AGGREGATES, &PERIODS, &["horizontal", "vertical"], &["color"], &["facet"], &["bin"]];
    let mut overruled: Vec<&str> = families.into_iter().filter(|family| speaks(family)).flatten().copied().collect();
    overruled.extend(ORDERS.iter().filter(|_| {
        later.demands.order.is_some() && (later.demands.limit.is_some() || earlier.demands.limit.is_none())
    }));
    overruled.extend(
        PERIODS.iter().chain(&["time"]).filter(|_| dropped.iter().any(|&term| earlier.terms[term].is_temporal())),
    );
    let cues = earlier.cues.iter().filter(|cue| overruled.contains(&cue.class)).map(|cue| cue.span.clone());
    let links = earlier
        .links
        .iter()
        .filter(|link| dropped.contains(&link.term) && !link.is_beaten)
        .map(|link| link.span.clone());
    let counts = earlier.demands.taken.iter().filter(|_| !later.demands.taken.is_empty()).cloned();
    let question = [
        without(earlier, cues.chain(links).chain(counts)),
        without(
            later,
            named
                .iter()
                .map(|(_, link)| *link)
                .filter(|link| is_removed(link))
                .map(|link| link.span.clone())
                .chain(later.cues_of(&["color", "facet"]).filter(|_| later.has("not")).map(|cue| cue.span.clone())),
        ),
    ]
    .join(". ");

    let filter = conditions(&draft.conditions, later, added);
    let is_understood = !named.is_empty()
        || filter != draft.conditions
        || !later.clauses.is_empty()
        || families.into_iter().any(speaks)
        || speaks(&ORDERS)
        || speaks(&["log", "share", "reset", "most", "least"]);
    Merged {
        question: recent(&question).into(),
        columns: earlier.write(&Decision::Columns(columns)),
        filter: earlier.write(&Decision::Filter(filter)),
        is_reshaped,
        is_understood,
    }
}

/// A question with some of its tokens blanked out.
fn without(reading: &Reading, spans: impl Iterator<Item = std::ops::Range<usize>>) -> String {
    let mut text = reading.text.clone();
    for bytes in spans.flatten().map(|at| reading.tokens[at].bytes.clone()) {
        text.replace_range(bytes.clone(), &" ".repeat(bytes.len()));
    }
    text
}
