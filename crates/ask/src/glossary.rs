//! A team's own words for columns, learnt from their corrections.

use std::collections::BTreeMap;
use std::path::Path;

use neural::{File, stored};
use serde::{Deserialize, Serialize};
use table::Profile;

use crate::Result;
use crate::language::token::tokens;
use crate::reading::Reading;

const FILE: &str = "glossary.json";

/// For each phrase, the columns that it has meant, the latest last.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Glossary {
    phrases: BTreeMap<String, Vec<String>>,
}

impl Glossary {
    pub fn load(folder: &Path) -> Result<Self> {
        let path = folder.join(FILE);
        Ok(if path.exists() { stored::record(&path)? } else { Self::default() })
    }

    pub fn file(&self) -> File {
        (FILE, stored::written(&serde_json::json!({"format": stored::FORMAT, "phrases": self.phrases})))
    }

    /// Where a question has as many unknown phrases as its chart has columns that it does not name, each means one of them.
    pub fn learn(&mut self, reading: &Reading, plotted: &[usize]) {
        let strangers = Vec::from_iter((0..reading.tokens.len()).filter(|&at| reading.is_stranger(at)));
        let phrases = Vec::from_iter(strangers.chunk_by(|a, b| a + 1 == *b));
        let is_named = |term: usize| reading.links.iter().any(|link| link.term == term && link.is_likely());
        let unnamed = Vec::from_iter(plotted.iter().filter(|&&term| !is_named(term)));
        // A question most often says what is measured before what it is split by.
        let (measures, groups): (Vec<&usize>, Vec<_>) =
            unnamed.iter().partition(|&&&term| reading.terms[term].is_measure());
        if phrases.len() == unnamed.len() && measures.len() < 2 && groups.len() < 2 {
            for (phrase, &term) in phrases.into_iter().zip(measures.into_iter().chain(groups)) {
                let phrase = Vec::from_iter(phrase.iter().map(|&at| reading.word(at))).join(" ");
                let (columns, name) = (self.phrases.entry(phrase).or_default(), &reading.terms[term].name);
                columns.retain(|other| other != name);
                columns.push(name.clone());
            }
        }
    }

    /// The question with each phrase replaced by the column of this table that it means.
    pub fn apply(&self, question: &str, profile: &Profile) -> String {
        let mut question = question.to_owned();
        for (phrase, columns) in self.phrases.iter().rev().filter(|(phrase, _)| profile.column(phrase).is_err()) {
            let Some(column) = columns.iter().rev().find_map(|name| profile.column(name).ok()) else { continue };
            let (said, words, mut end) = (tokens(&question), tokens(phrase), question.len());
            // From the last, so that the places of the others still hold.
            for own in said.windows(words.len().max(1)).rev() {
                let bytes = own[0].bytes.start..own[own.len() - 1].bytes.end;
                if bytes.end <= end && own.iter().map(|token| &token.text).eq(words.iter().map(|token| &token.text)) {
                    end = bytes.start;
                    question.replace_range(bytes, &column.name);
                }
            }
        }
        question
    }
}
