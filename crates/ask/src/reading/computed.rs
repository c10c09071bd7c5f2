//! Columns that a question computes: "gross divided by budget", "the ratio of a to b", "cost per unit".

use std::sync::Arc;

use table::{Arithmetic, Formula};

use super::link::Link;
use super::{Reading, within};
use crate::language::word::Match;
use crate::schema::{Class, Nature, Term};

impl Reading<'_> {
    /// The term of a formula, which is added if it is new.
    pub(crate) fn term_of(&mut self, formula: Formula) -> usize {
        let known = self.terms.iter().position(|term| term.formula.as_ref() == Some(&formula));
        known.unwrap_or_else(|| {
            self.terms.push(Arc::new(Term::computed(formula, &self.schema.profile)));
            self.terms.len() - 1
        })
    }

    /// The operation between two links, and whether the words leave no doubt of it.
    fn operation(&self, left: &Link, right: &Link) -> Option<(Arithmetic, bool)> {
        let between: Vec<usize> = (left.span.end..right.span.start)
            .filter(|&at| {
                !["the", "(", ")"].contains(&self.word(at)) && !matches!(self.class_at(at), "total" | "sum" | "mean")
            })
            .collect();
        let (&first, &last) = (between.first()?, between.last()?);
        let opening = self.before(self.before(left.span.start));
        let is_ratio = self.class_at(opening) == "ratio" || self.class_at(right.span.end) == "ratio";
        let divisor = &self.terms[right.term];
        let is_one_phrase = first == last
            || self.cue_at(first).is_some_and(|cue| cue.span.contains(&last))
            || between.iter().all(|&at| ["to", "-"].contains(&self.word(at)));
        let is_spaced = self.text[..self.tokens[first].bytes.start].ends_with(' ');
        Some(match (self.class_at(first), self.word(first)) {
            _ if !is_one_phrase => return None,
            // "Divided by" a small whole number more often means "split by" it.
            ("divide", word) => (Arithmetic::Divide, divisor.class == Class::Amount || word != "divided"),
            (_, "to" | "over" | "and" | "-" | ":") if is_ratio => (Arithmetic::Divide, true),
            (_, "per") if divisor.class == Class::Amount || divisor.nature == Nature::Additive => {
                (Arithmetic::Divide, divisor.nature != Nature::Level)
            }
            ("minus", _) => (Arithmetic::Subtract, true),
            (_, "-") if is_spaced => (Arithmetic::Subtract, true),
            (_, "and") if ["difference", "gap"].contains(&self.word(opening)) => (Arithmetic::Subtract, true),
            ("plus", _) | (_, "+") => (Arithmetic::Add, true),
            ("times", _) => (Arithmetic::Multiply, true),
            _ => return None,
        })
    }

    pub(super) fn link_computed(&mut self) {
        let operands: Vec<Link> =
            self.links.iter().filter(|link| link.is_likely() && self.terms[link.term].is_measure()).cloned().collect();
        for (left, right) in operands.iter().flat_map(|left| operands.iter().map(move |right| (left, right))) {
            let Some((operator, is_sure)) = self.operation(left, right).filter(|_| left.term != right.term) else {
                continue;
            };
            let span = left.span.start..right.span.end;
            if self.links.iter().any(|link| link.span == span) {
                continue;
            }
            let term = self.term_of(Formula::binary(
                self.terms[left.term].name.as_str(),
                operator,
                self.terms[right.term].name.as_str(),
            ));
            let strength = if is_sure { left.strength + right.strength + 0.5 } else { 0.5 };
            self.cues.retain(|cue| !is_sure || !within(&cue.span, &span));
            self.demands.columns.extend(is_sure.then_some(term));
            self.links.push(Link::new(term, span, Match::Same, if is_sure { 1.0 } else { 0.5 }, strength));
        }
        self.compete();
    }
}
