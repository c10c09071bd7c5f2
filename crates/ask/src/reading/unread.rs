//! What in a question was not understood, and whether any of it was.

use std::ops::Range;

use super::{Reading, overlap};
use crate::language::word::{Match, Word};

impl Reading<'_> {
    /// Whether a token is a word of substance that names nothing known.
    pub(crate) fn is_stranger(&self, at: usize) -> bool {
        self.tokens.get(at).is_some_and(|token| {
            let is_linked =
                self.links.iter().any(|link| link.span.contains(&at) && (link.strength >= 0.44 || link.is_firm()));
            let is_tested = self.clauses.iter().any(|clause| clause.span.contains(&at) && !clause.choices.is_empty());
            token.is_word()
                && token.number.is_none()
                && !token.is_stop()
                && self.cue_at(at).is_none()
                && !self.is_subject(at)
                && !is_linked
                && !is_tested
        })
    }

    /// Whether a word is of a kind with some column's values, as "Chinese" is with Japan and France, and more so
    /// than with any column's name.
    fn is_like_a_value(&self, at: usize) -> bool {
        let nearest = |words: &[Word]| words.iter().map(|word| self.words[at].cosine(word)).fold(0.0, f32::max);
        nearest(&self.schema.value_words) > nearest(&self.schema.name_words).max(0.45)
    }

    /// Words that stand where a value would, but match none: "in Narnia", "only hybrids".
    pub(super) fn unknown_values(&self) -> Vec<Range<usize>> {
        // A value is often close in meaning to its column's name, so such a link does not explain it.
        let is_unknown = |at: usize| {
            let is_named = self.links.iter().any(|link| link.span.contains(&at) && link.how != Match::Meaning);
            let is_tested = self.clauses.iter().any(|clause| clause.span.contains(&at));
            let token = &self.tokens[at];
            token.is_word()
                && !token.is_stop()
                && self.cue_at(at).is_none()
                && !self.is_subject(at)
                && !is_named
                && !is_tested
                && !self.is_stacked_area(at)
                && !self.demands.taken.iter().any(|span| span.contains(&at))
        };
        let is_titled = self.tokens.iter().filter(|token| token.is_capitalized).count() * 3 > self.tokens.len() * 2
            && self.tokens.len() > 2;
        let places: Vec<usize> = (0..self.tokens.len()).filter(|&at| is_unknown(at)).collect();
        let is_value = |span: &Range<usize>| {
            let (lead, first) = (self.before(span.start), &self.tokens[span.start]);
            let is_proper = span.clone().any(|at| {
                self.tokens[at].is_capitalized && !is_titled && at > 0 && !["?", ".", "!"].contains(&self.word(at - 1))
            });
            let is_placed = ["in", "from", "for", "at", "on", "during", "among", "\""].contains(&self.word(lead))
                && first.number.is_none()
                && self.word(self.before(lead)) != "based";
            let is_stated = ["is", "="].contains(&self.word(lead))
                && self.links.iter().any(|link| link.is_firm() && link.span.end == lead)
                && !["which", "what"].contains(&self.word(0));
            let qualifies = self.links.iter().any(|link| link.is_firm() && link.span.start == span.end) && !is_proper;
            let names_column = self.links.iter().any(|link| link.is_likely() && overlap(&link.span, span))
                && !is_proper
                && !is_stated
                && !is_placed;
            let is_marked = matches!(self.class_at(lead), "only" | "not") && self.word(lead) != "where"
                || self.word(span.end) == "only";
            (is_proper || is_placed && !qualifies || is_stated || is_marked) && !names_column
                || span.clone().any(|at| self.is_like_a_value(at))
        };
        places.chunk_by(|a, b| a + 1 == *b).map(|run| run[0]..run[run.len() - 1] + 1).filter(is_value).collect()
    }

    /// Whether a word stands where a column would, but names none: "by colour", "average wingspan".
    fn is_unknown_column(&self, at: usize) -> bool {
        let lead = self.before(at);
        let is_measured = matches!(self.class_at(lead), "mean" | "median" | "sum" | "total" | "hint_versus")
            || ["vs", "versus"].contains(&self.word(at + 1));
        let is_grouping =
            ["by", "per", "and"].contains(&self.word(lead)) && (0..at).any(|at| ["by", "per"].contains(&self.word(at)));
        let qualifies = (at + 1..at + 3).any(|next| {
            self.links.iter().any(|link| link.is_likely() && link.span.start == next)
                && (at + 1..next).all(|between| self.word(between) == "of" || self.is_stranger(between))
        });
        self.is_stranger(at) && (is_measured && self.schema.unpivot.is_none() || is_grouping) && !qualifies
    }

    /// A warning for each part of the question that no chart can take into account.
    pub(crate) fn unread(&self) -> Vec<String> {
        let widened = |span: &Range<usize>| {
            (span.start.saturating_sub(2)..span.start).find(|&at| self.is_stranger(at)).unwrap_or(span.start)..span.end
        };
        let conditions: Vec<Range<usize>> = self
            .clauses
            .iter()
            .filter(|clause| clause.choices.is_empty())
            .map(|clause| widened(&clause.span))
            .collect();
        let mut warnings: Vec<String> = conditions
            .iter()
            .map(|span| {
                format!(
                    "The condition \"{}\" fits no column, so it is not applied; --step filter=… sets one.",
                    self.quote(span)
                )
            })
            .collect();
        let unknown = self.unknown_values();
        for span in unknown.iter().filter(|span| !conditions.iter().any(|other| overlap(span, other))) {
            warnings.push(format!("\"{}\" matches no column or value, so it is not applied.", self.quote(span)));
        }
        for at in (0..self.tokens.len()).filter(|&at| self.is_unknown_column(at)) {
            if !conditions.iter().chain(&unknown).any(|span| span.contains(&at)) {
                let empty =
                    self.schema.profile.columns.iter().find(|column| {
                        column.present == 0 && table::words(&column.name).contains(&self.tokens[at].text)
                    });
                warnings.push(empty.map_or_else(
                    || format!("\"{}\" matches no column.", self.quote(&(at..at + 1))),
                    |column| format!("The column \"{}\" has no values.", column.name),
                ));
            }
        }
        // A comparison with something other than a number, such as another column or a date that reads two ways.
        for cue in self.cues_of(&["greater", "less", "at_least", "at_most", "after", "before", "since", "not_equal"]) {
            let is_used = self.clauses.iter().any(|clause| super::distance(&clause.span, &cue.span) <= 1);
            if !is_used
                && cue.span.end < self.tokens.len()
                && !["over", "within", "reach", "starting"].contains(&self.word(cue.span.start))
            {
                let span = cue.span.start..self.link_after(cue.span.end).map_or(cue.span.end + 1, |link| link.span.end);
                warnings.push(format!(
                    "The condition \"{}\" was not understood, so it is not applied; --step filter=… sets one.",
                    self.quote(&span)
                ));
            }
        }
        let unsupported = self.cues_of(&["unsupported_mark"]).map(|cue| {
            format!(
                "\"{}\" is not something that Chartsight can draw or compute, so it is left out.",
                self.quote(&cue.span)
            )
        });
        warnings.extend(unsupported);
        warnings
    }

    /// Whether the question asks for nothing in particular: "give me an overview".
    pub(crate) fn is_open(&self) -> bool {
        let names_nothing =
            !self.links.iter().any(|link| link.is_likely() || link.how == Match::Implied) && self.clauses.is_empty();
        let is_general = self.has("overview")
            || self.has("reset")
            || (self.has("rows") || self.has("hint_chart") || (0..self.tokens.len()).any(|at| self.is_subject(at)))
                && !self.has("count");
        names_nothing
            && is_general
            && self.demands.mark.is_none()
            && !(0..self.tokens.len()).any(|at| self.is_stranger(at))
    }

    /// Whether the question is about this table: it names a column or a value outright, or what it more loosely
    /// refers to is not outweighed by words that refer to nothing.
    pub(crate) fn is_relevant(&self) -> bool {
        let strangers = (0..self.tokens.len()).filter(|&at| self.is_stranger(at)).count();
        let mut spans: Vec<(usize, f32)> = self
            .links
            .iter()
            .filter(|link| link.is_likely() || link.how == Match::Implied)
            .map(|link| {
                let weight = match link.how {
                    _ if link.is_firm() => 3.0,
                    Match::Implied => 0.9 + f32::from(self.has("count")),
                    Match::Meaning => 0.9,
                    _ => 1.4,
                };
                (link.span.start, weight)
            })
            .collect();
        spans.extend(
            self.clauses
                .iter()
                .filter(|clause| !clause.choices.is_empty() && clause.values > 0)
                .map(|clause| (clause.span.start, if clause.is_outright { 1.9 } else { 0.9 })),
        );
        spans.extend(
            (0..self.tokens.len()).filter(|&at| self.is_subject(at) || self.class_at(at) == "rows").map(|at| (at, 1.4)),
        );
        spans.sort_by(|a, b| a.0.cmp(&b.0).then(b.1.total_cmp(&a.1)));
        spans.dedup_by_key(|(start, _)| *start);
        let evidence: f32 = spans.iter().map(|(_, weight)| weight).sum();
        let asks_for_chart = self.has("hint_chart")
            || self.demands.mark.is_some()
            || self.has("count")
            || self.has("hint_spread")
            || self.has("hint_breakdown")
            || self.has("hint_each")
            || self.has("mean");
        let is_bare = strangers == 0 && (self.has("count") || self.demands.mark.is_some());
        is_bare || evidence > 0.0 && evidence + 2.0 * f32::from(asks_for_chart) >= (strangers as f32).min(6.0)
    }
}
