//! What a question's words may refer to in a table. Nothing is decided here: every plausible link is kept, with its
//! evidence, for the steps to choose among.

pub(crate) mod clause;
pub(crate) mod compare;
mod computed;
pub(crate) mod demand;
pub(crate) mod link;
mod literal;
mod unread;
mod value;

use std::ops::Range;
use std::sync::Arc;

use table::{Lookup, Reach, TimeUnit};

use crate::Result;
use crate::features::hash;
use crate::language::cue::{Cue, cues};
use crate::language::token::{Token, tokens};
use crate::language::vectors::Vectors;
use crate::language::word::Word;
use crate::schema::{Schema, Term};
use clause::Clause;
use demand::Demands;
use link::Link;

pub(crate) fn overlap(a: &Range<usize>, b: &Range<usize>) -> bool {
    a.start < b.end && b.start < a.end
}

pub(crate) fn within(inner: &Range<usize>, outer: &Range<usize>) -> bool {
    outer.start <= inner.start && inner.end <= outer.end
}

/// The number of tokens between two spans.
pub(crate) fn distance(a: &Range<usize>, b: &Range<usize>) -> usize {
    a.start.max(b.start).saturating_sub(a.end.min(b.end))
}

/// A question read against a table.
pub(crate) struct Reading<'a> {
    pub schema: &'a Schema,
    pub text: String,
    pub tokens: Vec<Token>,
    pub words: Vec<Word>,
    pub cues: Vec<Cue>,
    /// The table's columns, then computed ones.
    pub terms: Vec<Arc<Term>>,
    pub links: Vec<Link>,
    pub clauses: Vec<Clause>,
    /// The periods that are named, in order.
    pub units: Vec<TimeUnit>,
    pub demands: Demands,
    /// Each token as the ranker sees it, with the table's own words replaced by what they are.
    pub symbols: Vec<u64>,
}

impl<'a> Reading<'a> {
    pub(crate) fn new(text: &str, schema: &'a Schema, lookup: &dyn Lookup, vectors: &Vectors) -> Result<Self> {
        let near = Self::with_reach(text, schema, lookup, vectors, &[])?;
        // Searching all of a large table takes a pass over it, so only a word that looks like a value is worth it.
        let unknown = near.unknown_values();
        let unknown: Vec<&str> =
            unknown.iter().flat_map(|span| &near.tokens[span.clone()]).map(|token| token.text.as_str()).collect();
        let far = lookup.search(&unknown, Reach::Rest)?;
        if far.is_empty() { Ok(near) } else { Self::with_reach(text, schema, lookup, vectors, &far) }
    }

    fn with_reach(
        text: &str,
        schema: &'a Schema,
        lookup: &dyn Lookup,
        vectors: &Vectors,
        far: &[table::Hit],
    ) -> Result<Self> {
        let tokens = tokens(text);
        let mut reading = Self {
            schema,
            text: text.to_owned(),
            words: tokens.iter().map(|token| Word::new(&token.text, Some(vectors))).collect(),
            cues: cues(&tokens, vectors),
            tokens,
            terms: schema.terms.clone(),
            links: Vec::new(),
            clauses: Vec::new(),
            units: Vec::new(),
            demands: Demands::default(),
            symbols: Vec::new(),
        };
        reading.link_columns();
        let searched: Vec<&str> = reading
            .tokens
            .iter()
            .filter(|token| token.is_word() && !token.is_stop())
            .map(|token| token.text.as_str())
            .collect();
        let hits = [lookup.search(&searched, Reach::Sample)?, far.to_vec()].concat();
        let mentions = reading.mentions(&hits);
        let taken = reading.read_counts();
        reading.link_computed();
        reading.read_clauses(mentions, taken);
        reading.link_time();
        reading.read_demands();
        reading.symbols = (0..reading.tokens.len()).map(|at| reading.symbol(at)).collect();
        Ok(reading)
    }

    /// The text of a token; empty beyond either end.
    pub(crate) fn word(&self, at: usize) -> &str {
        self.tokens.get(at).map_or("", |token| &token.text)
    }

    /// What was written over a span.
    pub(crate) fn quote(&self, span: &Range<usize>) -> &str {
        &self.text[self.tokens[span.start].bytes.start..self.tokens[span.end - 1].bytes.end]
    }

    pub(crate) fn cue_at(&self, at: usize) -> Option<&Cue> {
        self.cues.iter().find(|cue| cue.span.contains(&at))
    }

    /// The class of the cue over a token; empty if there is none.
    pub(crate) fn class_at(&self, at: usize) -> &'static str {
        self.cue_at(at).map_or("", |cue| cue.class)
    }

    pub(crate) fn cues_of<'s>(&'s self, classes: &'s [&str]) -> impl Iterator<Item = &'s Cue> {
        self.cues.iter().filter(|cue| classes.contains(&cue.class))
    }

    pub(crate) fn has(&self, class: &str) -> bool {
        self.cues.iter().any(|cue| cue.class == class)
    }

    pub(crate) fn asks_for_share(&self) -> bool {
        self.has("share") || self.tokens.iter().any(|token| token.text == "rate")
    }

    /// Whether a token is a word of the table's own name: "penguins" in penguins.csv.
    pub(crate) fn is_subject(&self, at: usize) -> bool {
        self.schema.subject.contains(&self.words[at].stem) && !self.tokens[at].is_stop()
    }

    /// Whether every word of a span is one for the table's rows.
    pub(crate) fn names_rows(&self, span: &Range<usize>) -> bool {
        span.clone().all(|at| self.is_subject(at))
    }

    /// The last token before a place that is not an article or a bracket; out of range if there is none.
    pub(crate) fn before(&self, at: usize) -> usize {
        let is_slight =
            |at: usize| ["the", "a", "an", "their", "its", "(", "\"", "'", "s", "-"].contains(&self.word(at));
        (0..at.min(self.tokens.len()))
            .rev()
            .find(|&at| !is_slight(at))
            .filter(|_| at <= self.tokens.len())
            .unwrap_or(usize::MAX)
    }

    fn symbol(&self, at: usize) -> u64 {
        let token = &self.tokens[at];
        match self.links.iter().find(|link| link.is_firm() && link.span.contains(&at)) {
            _ if self.clauses.iter().any(|clause| clause.span.contains(&at)) => hash!("<condition>"),
            Some(link) => hash!("<column>", self.terms[link.term].is_measure(), self.terms[link.term].is_temporal()),
            _ if token.number.is_some() => hash!("<number>"),
            _ if self.cue_at(at).is_some() || token.is_stop() || !token.is_word() => {
                hash!(self.words[at].stem.as_str())
            }
            _ if self.is_subject(at) => hash!("<rows>"),
            _ => hash!("<word>"),
        }
    }

    /// The symbol of a token, or one that marks either end.
    pub(crate) fn symbol_at(&self, at: usize) -> u64 {
        self.symbols.get(at).copied().unwrap_or(0)
    }

    /// The features of the whole question, which every answer shares: its cues, its symbols and their pairs.
    pub(crate) fn features(&self) -> Vec<u64> {
        let mut symbols = self.symbols.clone();
        symbols.dedup();
        let mut features: Vec<u64> = self.cues.iter().map(|cue| hash!("cue", cue.class)).collect();
        features.extend(symbols.iter().map(|symbol| hash!("one", symbol)));
        features.extend(symbols.windows(2).map(|pair| hash!("two", pair[0], pair[1])));
        features.push(hash!("opens", symbols.first().copied()));
        let loose = (0..self.tokens.len()).filter(|&at| {
            self.symbols[at] == hash!("<word>") && !self.links.iter().any(|link| link.span.contains(&at))
        });
        features.extend(loose.map(|at| hash!("word", self.words[at].stem.as_str())));
        features.sort_unstable();
        features.dedup();
        features
    }
}
