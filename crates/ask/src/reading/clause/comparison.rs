//! Conditions on numbers and dates: "over 30", "between 2 and 5 kg", "since 2015".

use std::ops::Range;

use table::{Filter, Op};

use super::{Choice, Clause};
use crate::features::{bucket, hash};
use crate::language::cue::Cue;
use crate::language::listed;
use crate::language::word::Match;
use crate::reading::compare::{Literal, compare};
use crate::reading::link::Link;
use crate::reading::{Reading, distance, overlap};
use crate::schema::Class;

/// What a clause says of numbers or dates: any of several groups of comparisons.
pub(super) struct Comparison {
    pub span: Range<usize>,
    groups: Vec<Vec<(Op, Literal)>>,
    /// Whether a word such as "over" or "since" marks it as a condition.
    pub is_marked: bool,
}

impl Reading<'_> {
    /// The comparison that the words before a place ask for, and where those words start.
    pub(super) fn comparator(&self, at: usize) -> Option<(usize, Op)> {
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

    pub(super) fn comparison_at(&self, start: usize) -> Option<Comparison> {
        if let Some((span, literal)) = self.relative_at(start) {
            return Some(Comparison {
                span,
                is_marked: literal != Literal::Recent,
                groups: vec![vec![(Op::Equal, literal)]],
            });
        }
        let sign = self.cue_at(start).filter(|cue| matches!(cue.class, "negative" | "positive"));
        let is_signed = |cue: &&Cue| {
            self.links.iter().any(|link| {
                link.is_firm() && self.terms[link.term].is_measure() && distance(&link.span, &cue.span) <= 1
            })
        };
        if let Some(cue) = sign.filter(is_signed) {
            let op = if cue.class == "negative" { Op::Less } else { Op::Greater };
            return Some(Comparison {
                span: cue.span.clone(),
                groups: vec![vec![(op, Literal::Number(0.0, None))]],
                is_marked: true,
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

    pub(super) fn comparison_clause(&self, comparison: &Comparison) -> Option<Clause> {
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
        let is_about_time = is_about_time
            || matches!(self.class_at(span.start), "after" | "before" | "since")
                && matches!(literal, Literal::Number(50.0..100.0, None));
        let previous = self
            .clauses
            .last()
            .filter(|clause| distance(&clause.span, span) <= 2)
            .and_then(|clause| clause.choices.first()?.term);
        // A word that names nothing, next to the comparison, is what was meant to be tested.
        let has_stranger = [lead, self.before(lead), span.start, span.end]
            .into_iter()
            .any(|at| self.is_stranger(at) && !self.word(at).ends_with('s') && self.word(at) != "people");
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
            if fits == 0 && !is_time && (!is_near || self.terms[term].yes.is_some()) {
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
                        && (link.how >= Match::Stem && (link.is_firm() || !self.is_subject(near.start))
                            || near.start == span.start)
                        && self.nearness(link, span).is_some_and(|nearness| nearness <= 2)
                })
            })
        };
        if !is_about_time && ranked.iter().any(|(_, near, _)| is_beside(near)) {
            ranked.retain(|(_, near, choice)| is_beside(near) || choice.term.is_none());
        } else if !is_about_time && ranked.iter().any(|(_, _, choice)| choice.term.is_some() && choice.term == previous)
        {
            ranked.retain(|(_, near, choice)| {
                choice.term == previous || near.as_ref().is_some_and(|near| near.start >= span.start)
            });
        }
        ranked.sort_by_key(|(prior, ..)| std::cmp::Reverse(*prior));
        ranked.truncate(3);
        let is_year =
            literal.is_timely() && matches!(literal, Literal::Number(value, _) if (1800.0..2100.0).contains(value));
        let is_outright = *is_marked
            || is_dated && (is_year || !matches!(literal, Literal::Number(..) | Literal::Recent))
            || ranked.first().is_some_and(|(prior, ..)| *prior >= 8 && *literal != Literal::Recent);
        let subject = ranked.first().and_then(|(_, subject, _)| subject.clone());
        // In "negative profit by region", profit is also what is plotted.
        let subject =
            subject.filter(|_| !matches!(self.class_at(span.start), "negative" | "positive") || lead < span.start);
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
}
