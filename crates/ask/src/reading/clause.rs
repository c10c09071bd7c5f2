//! The conditions in a question, each with the ways in which it could be meant.

use std::ops::Range;

use table::{Condition, Filter, Op, Storage, Value};

use super::compare::{Literal, compare, pattern};
use super::link::Link;
use super::value::Mention;
use super::{Reading, distance, overlap, within};
use crate::features::{bucket, hash};
use crate::language::listed;
use crate::language::word::Match;
use crate::schema::Class;

/// One way to take a clause.
#[derive(Debug, Clone)]
pub(crate) struct Choice {
    /// The column that it tests; none for a test of the plotted measure.
    pub term: Option<usize>,
    pub filter: Filter,
    pub having: Vec<(Op, f64)>,
    pub features: Vec<u64>,
}

#[derive(Debug, Clone)]
pub(crate) struct Clause {
    pub span: Range<usize>,
    /// The words that name what is tested.
    pub subject: Option<Range<usize>>,
    /// The likeliest first. With none, the words are a condition that was not understood.
    pub choices: Vec<Choice>,
    /// Whether the words can be nothing but a condition.
    pub is_outright: bool,
    /// Whether the words are surely the name of a value, though they may name something else too.
    pub is_value: bool,
    /// The number of cell values that it names.
    pub values: usize,
}

impl Clause {
    /// Whether a link's words are part of the condition. In "are males bigger than females", "bigger" is not.
    pub(crate) fn covers(&self, link: &Link) -> bool {
        let is_inner = self.span.start < link.span.start && link.span.end < self.span.end;
        within(&link.span, &self.span) && !(self.values > 1 && is_inner)
            || self.subject.as_ref().is_some_and(|subject| overlap(subject, &link.span))
    }
}

/// What a clause says of numbers or dates: any of several groups of comparisons.
struct Comparison {
    span: Range<usize>,
    groups: Vec<Vec<(Op, Literal)>>,
    /// Whether a word such as "over" or "since" marks it as a condition.
    is_marked: bool,
}

impl Reading<'_> {
    /// The comparison that the words before a place ask for, and where those words start.
    fn comparator(&self, at: usize) -> Option<(usize, Op)> {
        let at = self.before(at);
        let at = if ["year", "age", "of"].contains(&self.word(at))
            && self.class_at(at) != "at_least"
            && self.class_at(at) != "at_most"
        {
            self.before(self.before(at + 1).min(at))
        } else {
            at
        };
        let op = match self.class_at(at) {
            "greater" | "after" => Op::Greater,
            "less" | "before" => Op::Less,
            "at_least" | "since" => Op::AtLeast,
            "at_most" | "until" => Op::AtMost,
            "equal" => Op::Equal,
            "not_equal" => Op::NotEqual,
            _ if self.word(at) == "than" => {
                // "heavier than", and "more expensive than".
                let adjective = (at.saturating_sub(3)..at)
                    .rev()
                    .find(|&at| ["more", "less", "worse"].contains(&self.word(at)) || self.word(at).ends_with("er"))?;
                let is_lesser = listed("lesser").any(|word| word == self.word(adjective));
                return Some((adjective, if is_lesser { Op::Less } else { Op::Greater }));
            }
            _ => return None,
        };
        Some((self.cue_at(at)?.span.start, op))
    }

    fn comparison_at(&self, start: usize) -> Option<Comparison> {
        if let Some((span, literal)) = self.relative_at(start) {
            return Some(Comparison {
                span,
                is_marked: literal != Literal::Recent,
                groups: vec![vec![(Op::Equal, literal)]],
            });
        }
        let (span, first) = self.literal_at(start)?;
        let lead = self.before(start);
        let one = |span, op, literal| Some(Comparison { span, groups: vec![vec![(op, literal)]], is_marked: true });
        let is_range = ["to", "-", "through", "until", "till"].contains(&self.word(span.end))
            || self.word(span.end) == "and" && self.class_at(lead) == "between";
        if let Some((upper, last)) = self.literal_at(span.end + 1).filter(|_| is_range) {
            let start = self.cue_at(lead).filter(|cue| cue.class == "between").map_or(start, |cue| cue.span.start);
            let (first, last) = match (first, last) {
                // "2 to 5 kg", and "from March to June 2021".
                (Literal::Number(a, own), Literal::Number(b, unit)) => {
                    (Literal::Number(a.min(b), own.or(unit.clone())), Literal::Number(a.max(b), unit))
                }
                (Literal::Cyclic(table::TimeUnit::Month, month), last @ Literal::Period { start, .. }) => {
                    let start =
                        table::TimeUnit::YearMonth.offset(table::TimeUnit::Year.floor(start), i64::from(month) - 1);
                    (Literal::Period { start, end: table::TimeUnit::YearMonth.offset(start, 1) }, last)
                }
                pair => pair,
            };
            let wraps = matches!((&first, &last), (Literal::Cyclic(_, a), Literal::Cyclic(_, b)) if a > b);
            let ends = [(Op::AtLeast, first), (Op::AtMost, last)];
            let groups = if wraps { ends.map(|end| vec![end]).to_vec() } else { vec![ends.to_vec()] };
            return Some(Comparison { span: start..upper.end, groups, is_marked: true });
        }
        // "4 or more", and "4 cylinders or more".
        for cue in [span.end, span.end + 1]
            .into_iter()
            .filter_map(|at| self.cue_at(at))
            .filter(|cue| matches!(cue.class, "or_more" | "or_less"))
        {
            if self.literal_at(cue.span.end + usize::from(self.word(cue.span.end) == "than")).is_none() {
                return one(start..cue.span.end, if cue.class == "or_more" { Op::AtLeast } else { Op::AtMost }, first);
            }
        }
        if self.word(span.end) == "+" {
            return one(start..span.end + 1, Op::AtLeast, first);
        }
        // In "over 1000 or below 500", the second comparator shares a word with "or below".
        let shared = self.cue_at(lead).filter(|cue| matches!(cue.class, "or_more" | "or_less")).or_else(|| {
            self.cue_at(self.before(lead))
                .filter(|cue| self.word(lead) == "than" && matches!(cue.class, "or_more" | "or_less"))
        });
        let shared = shared.map(|cue| (cue.span.end - 1, if cue.class == "or_more" { Op::Greater } else { Op::Less }));
        let comparator = shared.or_else(|| self.comparator(start));
        if let Some((from, op)) = comparator.filter(|(_, op)| *op != Op::Equal) {
            return one(from..span.end, op, first);
        }
        let (mut end, mut groups) = (span.end, vec![vec![(Op::Equal, first)]]);
        loop {
            let next = (end..self.tokens.len())
                .find(|&at| ![",", "or", "and", "vs", "versus", "."].contains(&self.word(at)))
                .filter(|&next| next > end);
            let Some((span, literal)) = next
                .and_then(|next| self.literal_at(next))
                .filter(|(span, _)| !matches!(self.class_at(span.end), "or_more" | "or_less"))
            else {
                break;
            };
            groups.push(vec![(Op::Equal, literal)]);
            end = span.end;
        }
        Some(Comparison {
            span: comparator.map_or(start, |(from, _)| from)..end,
            groups,
            is_marked: comparator.is_some(),
        })
    }

    /// How near to a comparison a link stands, if nothing but small words lie between them.
    fn nearness(&self, link: &Link, span: &Range<usize>) -> Option<usize> {
        let is_before = link.span.start < span.start;
        let between = if is_before { link.span.end..span.start } else { span.end..link.span.start };
        let parts = |at: usize| {
            ["by", "per", "each", "vs", "?", ";"].contains(&self.word(at))
                || !is_before && ["and", "or", ",", ".", "for", "with", "the"].contains(&self.word(at))
        };
        let content = between
            .clone()
            .filter(|&at| {
                self.tokens[at].is_word() && !self.tokens[at].is_stop() && !matches!(self.class_at(at), "not" | "only")
            })
            .count();
        let penalty = 2 * content
            + between
                .clone()
                .filter(|&at| ["with", "for", "and", ",", "in", "that", "who"].contains(&self.word(at)))
                .count();
        (!between.clone().any(parts) && between.len() <= if is_before { 6 } else { 2 } && content <= 1)
            .then_some(usize::from(!overlap(&link.span, span)) + usize::from(!between.is_empty()) + penalty)
    }

    fn comparison_clause(&self, comparison: &Comparison) -> Option<Clause> {
        let Comparison { span, groups, is_marked } = comparison;
        let (op, literal) = &groups[0][0];
        let lead = self.before(span.start);
        let is_dated = ["in", "during", "for", "of", "from", "on", "only", "year", "just", "about"]
            .contains(&self.word(lead))
            || self.class_at(lead) == "not";
        let is_about_time = literal.is_timely()
            && (!matches!(literal, Literal::Number(..))
                || !is_marked
                || groups[0].len() > 1
                || matches!(self.class_at(span.start), "after" | "before" | "since" | "until")
                || self.class_at(span.end - 1).starts_with("or_"));
        let previous = self
            .clauses
            .last()
            .filter(|clause| distance(&clause.span, span) <= 2)
            .and_then(|clause| clause.choices.first()?.term);
        // A word that names nothing, next to the comparison, is what was meant to be tested.
        let has_stranger = [lead, self.before(lead), span.start, span.end]
            .into_iter()
            .any(|at| self.is_stranger(at) && !self.word(at).ends_with('s'));
        // With no column named, "over 85" can only mean the one measure that reaches across 85.
        let spans = |&term: &usize| {
            let column = &self.schema.profile.columns[term];
            self.terms[term].is_measure()
                && column
                    .spread
                    .zip(literal.number_in(column))
                    .is_some_and(|([least, _, greatest], bound)| least < bound && bound < greatest)
        };
        let mut spanning = (0..self.schema.terms.len()).filter(spans);
        let sole = spanning
            .next()
            .filter(|_| spanning.next().is_none() && !self.is_subject(span.end.min(self.tokens.len() - 1)));
        let mut ranked = Vec::new();
        for (term, column) in self.schema.profile.columns.iter().enumerate() {
            let links = self.links.iter().filter(|link| {
                link.term == term
                    && self.tokens[link.span.start].is_word()
                    && (link.is_likely() || link.how == Match::Sense || link.is_beaten && link.quality > 0.4)
            });
            let near = links
                .filter_map(|link| Some((self.nearness(link, span)? + 2 * usize::from(link.is_beaten), link)))
                .min_by_key(|(nearness, _)| *nearness);
            let is_time = is_about_time && (self.terms[term].is_temporal() || !matches!(literal, Literal::Number(..)));
            let (shares_unit, is_named) =
                (literal.shares_unit(column), self.best_link(term).is_some_and(Link::is_likely));
            let is_fallback = *is_marked
                && !has_stranger
                && (is_named && self.terms[term].is_measure() || previous == Some(term) || sole == Some(term));
            let is_near = near.is_some_and(|(nearness, link)| {
                if *is_marked {
                    !has_stranger || nearness <= 2
                } else {
                    nearness <= 2 && link.how >= Match::Sense
                        || nearness <= 3 && link.is_firm() && lead < link.span.end + 1
                }
            });
            if !is_near && !is_time && !shares_unit && !is_fallback {
                continue;
            }
            let all = |group: &Vec<(Op, Literal)>| {
                group
                    .iter()
                    .try_fold(Filter::default(), |all, (op, literal)| Some(all.and(&compare(column, *op, literal)?)))
            };
            let Some(filter) = groups.iter().try_fold(Filter::default(), |any, group| Some(any.or(&all(group)?)))
            else {
                continue;
            };
            let bound = filter
                .conditions()
                .next()
                .filter(|condition| condition.time_unit.is_none())
                .and_then(|condition| condition.value.number());
            let fits = column.spread.zip(bound).map_or(2, |([least, _, greatest], bound)| {
                let slack = (greatest - least).max(greatest.abs() * 0.2);
                usize::from((least..=greatest).contains(&bound))
                    + usize::from((least - slack..=greatest + slack).contains(&bound))
            });
            if !is_near && fits == 0 && !is_time {
                continue;
            }
            let nearness = near.map(|(nearness, _)| nearness.min(6));
            let (class, side) = (self.terms[term].class, near.map(|(_, link)| link.span.start < span.start));
            let features = vec![
                hash!("near", nearness, side, *is_marked),
                hash!(
                    "near link",
                    near.map(|(_, link)| link.how),
                    near.map(|(_, link)| bucket(link.quality, &[0.3, 0.5, 0.7, 0.9]))
                ),
                hash!("fits", fits, *is_marked),
                hash!("timely", is_time, is_about_time, class, is_dated),
                hash!("unit", shares_unit),
                hash!("continues", previous == Some(term), nearness.is_some()),
                hash!("named", is_named, nearness.is_some(), is_time),
                hash!("compares", *op, class),
            ];
            let prior = 2 * fits
                + 4 * usize::from(is_time)
                + 3 * usize::from(shares_unit)
                + 3 * usize::from(previous == Some(term))
                + usize::from(is_named)
                + usize::from(class == Class::Year)
                + nearness.map_or(0, |nearness| 8 - nearness);
            ranked.push((
                prior,
                near.map(|(_, link)| link.span.clone()),
                Choice { term: Some(term), filter, having: Vec::new(), features },
            ));
        }
        // "with more than 10 penguins", "an average above 50": a test of each group, not of each row.
        let is_counted = span.end < self.tokens.len()
            && (self.is_subject(span.end)
                || self.class_at(span.end) == "rows"
                || self.is_stranger(span.end) && self.word(span.end).ends_with('s'));
        let aggregate = (span.start.saturating_sub(4)..span.start)
            .rev()
            .take_while(|&at| self.word(at) != "by")
            .find(|&at| matches!(self.class_at(at), "mean" | "sum" | "total" | "count" | "median"));
        let is_qualified = aggregate.is_some_and(|at| {
            ["with", "whose", "where", "having", "have", "has"]
                .contains(&self.word(self.before(self.cue_at(at).map_or(at, |cue| cue.span.start))))
        });
        let having: Option<Vec<(Op, f64)>> = groups[0]
            .iter()
            .map(|(op, literal)| if let Literal::Number(value, _) = literal { Some((*op, *value)) } else { None })
            .collect();
        if let Some(having) =
            having.filter(|_| *is_marked && groups.len() == 1 && !is_about_time && (is_counted || is_qualified))
        {
            let is_sure = is_qualified
                || ranked.iter().all(|(_, near, _)| near.as_ref().is_none_or(|near| near.start != span.end))
                    && !self.is_stranger(span.end);
            ranked.retain(|(_, near, _)| !is_sure && near.is_some());
            ranked.push((
                9,
                None,
                Choice {
                    term: None,
                    filter: Filter::default(),
                    having,
                    features: vec![hash!("having", is_counted, is_sure)],
                },
            ));
        }
        // A column that is named right at the comparison rules out those that are only assumed.
        let is_beside = |near: &Option<Range<usize>>| {
            near.as_ref().is_some_and(|near| {
                self.links.iter().any(|link| {
                    link.span == *near
                        && link.how >= Match::Stem
                        && self.nearness(link, span).is_some_and(|nearness| nearness <= 2)
                })
            })
        };
        if !is_about_time && ranked.iter().any(|(_, near, _)| is_beside(near)) {
            ranked.retain(|(_, near, choice)| is_beside(near) || choice.term.is_none());
        }
        ranked.sort_by_key(|(prior, ..)| std::cmp::Reverse(*prior));
        ranked.truncate(3);
        let is_year =
            literal.is_timely() && matches!(literal, Literal::Number(value, _) if (1800.0..2100.0).contains(value));
        let is_outright = *is_marked
            || is_dated && (is_year || !matches!(literal, Literal::Number(..) | Literal::Recent))
            || ranked.first().is_some_and(|(prior, ..)| *prior >= 8 && *literal != Literal::Recent);
        let subject = ranked.first().and_then(|(_, subject, _)| subject.clone());
        let choices: Vec<Choice> = ranked.into_iter().map(|(.., choice)| choice).collect();
        (is_outright || !choices.is_empty()).then(|| Clause {
            span: span.clone(),
            subject,
            choices,
            is_outright,
            is_value: false,
            values: groups.len() - usize::from(groups.len() == 1),
        })
    }

    /// The link to a column that stands right by a span, as in "island Dream" or "Dream island".
    fn neighbour(&self, term: usize, span: &Range<usize>) -> Option<&Link> {
        let is_beside = |link: &&Link| {
            let between = link.span.end.min(span.end)..link.span.start.max(span.start);
            let joins = |at: usize| {
                [
                    "is", "are", "was", "=", "!", "not", "of", "\"", "'", ":", "the", "in", "equals", "named",
                    "called", "(", "-",
                ]
                .contains(&self.word(at))
            };
            let is_grouping = ["by", "per", "each"].contains(&self.word(self.before(link.span.start)));
            link.term == term
                && link.is_likely()
                && !overlap(&link.span, span)
                && between.len() <= 3
                && between.clone().all(joins)
                && (!is_grouping || between.is_empty())
        };
        self.links.iter().find(is_beside)
    }

    /// One clause for the mentions that share a span.
    fn value_clause(&self, mentions: &[Mention]) -> Clause {
        let Mention { span, how, is_whole, .. } = &mentions[0];
        let mut columns: Vec<usize> = mentions.iter().map(|mention| mention.column).collect();
        columns.sort_by_key(|&column| (self.neighbour(column, span).is_none(), self.terms[column].distinct, column));
        columns.dedup();
        let lead = self.before(span.start);
        let is_capitalized = self.tokens[span.start].is_capitalized && span.start > 0;
        let rival =
            self.links.iter().filter(|link| link.is_likely() && overlap(&link.span, span)).max_by_key(|link| link.how);
        let is_subject = span.clone().all(|at| self.is_subject(at));
        let choice = |&column: &usize| {
            let values: indexmap::IndexSet<&Value> =
                mentions.iter().filter(|mention| mention.column == column).map(|mention| &mention.value).collect();
            let name = &self.terms[column].name;
            // An ordered value can be a bound: "at least medium".
            let op = self
                .comparator(span.start)
                .map(|(_, op)| op)
                .filter(|op| !op.is_ordering() || !self.schema.profile.columns[column].order.is_empty())
                .unwrap_or(Op::Equal);
            let filter = match values.len() {
                count if count == 1 || *is_whole => {
                    Filter(values.into_iter().map(|value| vec![Condition::new(name, op, value.clone())]).collect())
                }
                _ => Condition::new(name, Op::Like, pattern(self.quote(span), true, true)).into(),
            };
            let (class, is_beside) = (self.terms[column].class, self.neighbour(column, span).is_some());
            let features = vec![
                hash!("value", *how, *is_whole, is_capitalized),
                hash!("value of", class, *is_whole, is_beside),
                hash!("value after", self.word(lead), *is_whole),
                hash!("value rival", rival.map(|link| link.how), rival.map(|link| link.term == column), is_subject),
                hash!(
                    "value rank",
                    columns.iter().position(|&other| other == column),
                    self.best_link(column).is_some_and(Link::is_likely)
                ),
            ];
            Choice { term: Some(column), filter, having: Vec::new(), features }
        };
        let is_marked = matches!(self.class_at(lead), "only" | "not" | "equal")
            || self.class_at(span.end) == "only"
            || self.neighbour(columns[0], span).is_some();
        // Among hundreds of names, almost any word is one, so there it must also be written or placed as a name.
        let is_placed = ["in", "for", "from", "at", "of", "by", "and", "vs"].contains(&self.word(lead));
        let is_alone = rival.is_none_or(|link| link.term == columns[0]) && *how >= Match::Stem;
        let is_name = self.terms[columns[0]].distinct <= 60
            || self.tokens[span.start].is_capitalized
            || is_placed
            || span.len() > 1
            || *how < Match::Same && *how > Match::Meaning;
        let is_value = (*is_whole && is_name
            || self.tokens[span.start].is_capitalized && (is_placed || is_alone)
            || is_placed && is_alone)
            && *how >= Match::Sense
            && !is_subject
            && self.terms[columns[0]].distinct > 1;
        let is_rivalled = rival.is_some_and(|link| link.how >= Match::Sense && link.term != columns[0]);
        // In "rainy days", the word describes rows.
        let is_attribute = span.end < self.tokens.len() && (self.is_subject(span.end) || self.word(span.end) == "days");
        let is_outright =
            is_value && (!is_rivalled || is_attribute) || is_marked && *how >= Match::Sense && !is_subject;
        let subject = self.neighbour(columns[0], span).map(|link| link.span.clone());
        Clause {
            span: span.clone(),
            subject,
            choices: columns.iter().take(3).map(choice).collect(),
            is_outright,
            is_value,
            values: 1,
        }
    }

    /// "title contains star", "name starts with A", "sex is missing".
    fn text_clauses(&self) -> Vec<Clause> {
        let clause = |cue: &crate::language::cue::Cue| {
            let (mut span, lead) = (cue.span.clone(), self.before(cue.span.start));
            let text = if cue.class == "missing" {
                None
            } else {
                let start = (cue.span.end..self.tokens.len())
                    .find(|&at| !["the", "word", "letter", "text"].contains(&self.word(at)))?;
                let closing = (start + 2..self.tokens.len())
                    .find(|&at| ["\"", "'"].contains(&self.word(start)) && self.word(at) == self.word(start));
                span.end = closing.map_or(start + 1, |closing| closing + 1);
                Some(self.quote(&closing.map_or(start..start + 1, |closing| start + 1..closing)))
            };
            let suits = |link: &&Link| {
                link.is_likely()
                    && link.term < self.schema.terms.len()
                    && (text.is_none() || self.terms[link.term].storage == Storage::Text)
                    && !within(&link.span, &span)
            };
            let near = self.links.iter().filter(suits).filter(|link| {
                distance(&link.span, &span)
                    <= if link.span.start < span.start { 3 } else { usize::from(text.is_some()) * 2 }
            });
            let link = near.min_by_key(|link| (text.is_some() && link.span.start > lead, distance(&link.span, &span)));
            let term = link
                .map(|link| link.term)
                .or_else(|| text.and(self.terms.iter().position(|term| term.class == Class::Label)));
            let choice = |term: usize| {
                let (op, value) = text.map_or((Op::Equal, Value::Null), |text| {
                    (Op::Like, pattern(text, cue.class != "starts", cue.class != "ends"))
                });
                Choice {
                    term: Some(term),
                    filter: Condition::new(&self.terms[term].name, op, value).into(),
                    having: Vec::new(),
                    features: vec![hash!("text", cue.class)],
                }
            };
            let subject = link.map(|link| link.span.clone());
            (term.is_some() || text.is_some()).then(|| Clause {
                span,
                subject,
                choices: term.map(choice).into_iter().collect(),
                is_outright: true,
                is_value: false,
                values: 0,
            })
        };
        self.cues_of(&["contains", "starts", "ends", "missing"]).filter_map(clause).collect()
    }

    /// A column of yes and no may be named as a condition: "abandoned dogs".
    fn flag_clause(&self, link: &Link) -> Option<Clause> {
        let term = &self.terms[link.term];
        let (yes, lead) = (term.yes.clone()?, self.before(link.span.start));
        let is_tested = self.clauses.iter().any(|clause| {
            clause.choices.first().is_some_and(|choice| choice.term == Some(link.term))
                || overlap(&clause.span, &link.span)
        });
        let features = vec![
            hash!("flag", self.word(lead)),
            hash!(
                "flag then",
                link.span.end < self.tokens.len() && self.is_subject(link.span.end),
                self.class_at(link.span.end)
            ),
        ];
        let choice = Choice {
            term: Some(link.term),
            filter: Condition::new(&term.name, Op::Equal, yes).into(),
            having: Vec::new(),
            features,
        };
        let is_outright = self.class_at(lead) == "only" || self.class_at(link.span.end) == "only";
        let is_grouping = ["by", "per"].contains(&self.word(lead))
            || matches!(self.class_at(lead), "mean" | "sum" | "total" | "hint_versus");
        (link.is_likely() && link.how >= Match::Sense && !is_tested && !is_grouping).then(|| Clause {
            span: link.span.clone(),
            subject: None,
            choices: vec![choice],
            is_outright,
            is_value: false,
            values: 0,
        })
    }

    /// Joins "Europe, Japan or the USA" into one clause.
    fn join_lists(&mut self) {
        let mut joined: Vec<Clause> = Vec::new();
        for clause in std::mem::take(&mut self.clauses) {
            let is_listed = |last: &&mut Clause| {
                let joins = |at: usize| {
                    [",", "and", "or", "nor", "the", "&", "/", "\"", "'", ".", "in", "from", "to", "with", "than", "on"]
                        .contains(&self.word(at))
                        || matches!(self.class_at(at), "hint_versus" | "greater" | "less")
                        || self.is_subject(at)
                };
                let is_equality = |clause: &Clause| {
                    clause.values > 0
                        && clause
                            .choices
                            .iter()
                            .all(|choice| choice.filter.conditions().all(|condition| !condition.op.is_ordering()))
                };
                let is_route = self.word(self.before(last.span.start)) == "from"
                    && self.word(self.before(clause.span.start)) == "to"
                    && clause.choices.len() > 1;
                let shares_column =
                    last.choices.iter().any(|ours| clause.choices.iter().any(|theirs| ours.term == theirs.term));
                is_equality(last)
                    && is_equality(&clause)
                    && shares_column
                    && !is_route
                    && (last.span.end..clause.span.start).all(joins)
            };
            let Some(last) = joined.last_mut().filter(is_listed) else {
                joined.push(clause);
                continue;
            };
            last.choices.retain_mut(|ours| {
                clause
                    .choices
                    .iter()
                    .find(|theirs| theirs.term == ours.term)
                    .map(|theirs| ours.filter = ours.filter.or(&theirs.filter))
                    .is_some()
            });
            (last.span.end, last.values, last.is_outright) =
                (clause.span.end, last.values + clause.values, last.is_outright || clause.is_outright);
            last.subject = last.subject.take().or(clause.subject);
        }
        self.clauses = joined;
    }

    /// Turns each clause that a "not" or an "except" governs into its opposite.
    fn negate(&mut self) {
        let mut floor = 0;
        for index in 0..self.clauses.len() {
            let clause = &self.clauses[index];
            let start =
                clause.subject.as_ref().map_or(clause.span.start, |subject| subject.start.min(clause.span.start));
            let window = (floor.max(start.saturating_sub(4))..clause.span.start).rev();
            let not = window
                .take_while(|&at| ![",", ".", "and", "by", "?"].contains(&self.word(at)))
                .find(|&at| self.class_at(at) == "not");
            floor = clause.span.end;
            let Some(not) = not.and_then(|at| self.cue_at(at)).cloned() else { continue };
            self.cues.retain(|cue| *cue != not);
            let clause = &mut self.clauses[index];
            (clause.is_outright, clause.values) = (true, 0);
            for choice in &mut clause.choices {
                choice.filter = choice.filter.opposite();
                choice.having.iter_mut().for_each(|(op, _)| *op = op.opposite());
            }
        }
    }

    /// `taken` are numbers that mean something else, such as the 5 of "top 5".
    pub(super) fn read_clauses(&mut self, mut mentions: Vec<Mention>, mut taken: Vec<Range<usize>>) {
        let texts = self.text_clauses();
        taken.extend(texts.iter().map(|clause| clause.span.clone()));
        let is_spelled = |mention: &&Mention| mention.is_whole && mention.how >= Match::Stem;
        let mut at = 0;
        while at < self.tokens.len() {
            let is_name = self.links.iter().any(|link| {
                link.is_firm()
                    && link.span.contains(&at)
                    && (self.tokens[at].number.is_some() || link.how == Match::Same && self.class_at(at).is_empty())
            });
            let is_free = !is_name
                && !taken.iter().any(|span| span.contains(&at))
                && !matches!(self.class_at(at), "normalized" | "unsupported_mark" | "facet");
            let comparison = is_free.then(|| self.comparison_at(at)).flatten();
            // A number that is part of a value, as in "Toy Story 3", is no comparison.
            let is_value = |span: &Range<usize>, is_marked: bool| {
                mentions.iter().filter(is_spelled).any(|mention| {
                    mention.span.contains(&at) && (within(span, &mention.span) || !is_marked && mention.span.len() > 1)
                })
            };
            let clause = comparison
                .filter(|comparison| !is_value(&comparison.span, comparison.is_marked))
                .and_then(|comparison| self.comparison_clause(&comparison));
            at = clause.as_ref().map_or(at + 1, |clause| clause.span.end);
            self.clauses.extend(clause);
        }
        self.clauses.extend(texts);
        mentions.retain(|mention| {
            !self.clauses.iter().any(|clause| overlap(&clause.span, &mention.span))
                && !taken.iter().any(|span| overlap(span, &mention.span))
        });
        // In "not rated R", the first words are no value, although "Not Rated" is one.
        let all = mentions.clone();
        mentions.retain(|mention| {
            self.class_at(mention.span.start) != "not"
                || !all.iter().any(|next| next.span.start == mention.span.end && next.column == mention.column)
        });
        mentions.sort_by_key(|mention| mention.span.start);
        self.clauses.extend(
            mentions.chunk_by(|a, b| a.span == b.span).map(|alike| self.value_clause(alike)).collect::<Vec<_>>(),
        );
        // Words that are surely a value name no column.
        self.links.retain(|link| {
            link.how > Match::Sense
                || !self
                    .clauses
                    .iter()
                    .any(|clause| clause.is_value && clause.is_outright && within(&link.span, &clause.span))
        });
        for link in self.links.clone() {
            self.clauses.extend(self.flag_clause(&link));
        }
        self.clauses.sort_by_key(|clause| clause.span.start);
        self.join_lists();
        self.negate();
        let is_share = self.asks_for_share();
        for clause in &mut self.clauses {
            // Naming every value of a column, or asking for one value's share, is a way of naming the column.
            let distinct = clause
                .choices
                .first()
                .and_then(|choice| choice.term)
                .map_or(usize::MAX, |term| self.terms[term].distinct);
            if clause.values >= distinct {
                (clause.is_outright, clause.is_value) = (false, false);
                self.demands.named.push((clause.choices.iter().filter_map(|choice| choice.term).collect(), 3.0));
                clause.choices.iter_mut().for_each(|choice| choice.filter = Filter::default());
            }
            let is_shared_out = is_share
                && clause.values > 0
                && distinct <= 12
                && !self
                    .tokens
                    .get(clause.span.start.wrapping_sub(1))
                    .is_some_and(|token| ["in", "for", "only", "on", "among"].contains(&token.text.as_str()));
            clause.is_outright &= !is_shared_out;
        }
        let clauses = &self.clauses;
        self.cues.retain(|cue| !clauses.iter().any(|clause| clause.is_outright && within(&cue.span, &clause.span)));
    }
}
