//! Conditions that name what a cell holds: a value, a piece of text, nothing, or yes.

use std::ops::Range;

use table::{Condition, Filter, Op, Storage, Value};

use super::{Choice, Clause};
use crate::features::hash;
use crate::language::cue::Cue;
use crate::language::word::Match;
use crate::reading::compare::pattern;
use crate::reading::link::Link;
use crate::reading::value::Mention;
use crate::reading::{Reading, distance, overlap, within};
use crate::schema::Class;

impl Reading<'_> {
    /// The link to a column that stands right by a span, as in "island Dream" or "Dream island".
    fn neighbour(&self, term: usize, span: &Range<usize>) -> Option<&Link> {
        let is_beside = |link: &&Link| {
            let between = link.span.end.min(span.end)..link.span.start.max(span.start);
            let joins = |at: usize| {
                [
                    "is", "are", "was", "=", "!", "not", "of", "\"", "'", ":", "the", "in", "at", "equals", "named",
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
    pub(super) fn value_clause(&self, mentions: &[Mention]) -> Clause {
        let Mention { span, how, is_whole, .. } = &mentions[0];
        let mut columns: Vec<usize> = mentions.iter().map(|mention| mention.column).collect();
        columns.sort_by_key(|&column| (self.neighbour(column, span).is_none(), self.terms[column].distinct, column));
        columns.dedup();
        let lead = self.before(span.start);
        let is_capitalized = self.tokens[span.start].is_capitalized && span.start > 0;
        let rival =
            self.links.iter().filter(|link| link.is_likely() && overlap(&link.span, span)).max_by_key(|link| link.how);
        let is_subject = self.names_rows(span);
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
    pub(super) fn text_clauses(&self) -> Vec<Clause> {
        let clause = |cue: &Cue| {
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
    pub(super) fn flag_clause(&self, link: &Link) -> Option<Clause> {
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
        (link.is_likely()
            && link.how >= Match::Sense
            && link.quality > 0.5
            && !self.is_subject(link.span.start)
            && !is_tested
            && !is_grouping)
            .then(|| Clause {
                span: link.span.clone(),
                subject: None,
                choices: vec![choice],
                is_outright,
                is_value: false,
                values: 0,
            })
    }
}
