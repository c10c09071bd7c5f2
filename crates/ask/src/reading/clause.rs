//! The conditions in a question, each with the ways in which it could be meant.

mod comparison;
mod naming;

use std::ops::Range;

use table::{Filter, Op};

use super::link::Link;
use super::value::Mention;
use super::{Reading, overlap, within};
use crate::language::word::Match;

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

impl Reading<'_> {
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
            self.cues.iter_mut().filter(|cue| **cue == not).for_each(|cue| cue.class = "negation");
            let clause = &mut self.clauses[index];
            (clause.is_outright, clause.values) = (true, 0);
            // The opposite of many periods multiplies out into too many groups, and is reported instead.
            clause.choices.retain(|choice| choice.filter.0.iter().filter(|group| group.len() > 1).count() <= 8);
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
