//! Phrases with a fixed meaning, from `data/cues.txt`.

use std::ops::Range;
use std::sync::LazyLock;

use foldhash::HashMap;

use super::token::{Token, tokens};
use super::vectors::Vectors;

/// A phrase in a question.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Cue {
    /// The name of its list.
    pub class: &'static str,
    pub span: Range<usize>,
}

/// Each phrase with its class, by its first token and then from the longest.
type Phrases = HashMap<String, Vec<(Vec<String>, &'static str)>>;

static PHRASES: LazyLock<Phrases> = LazyLock::new(|| {
    let mut phrases = Phrases::default();
    let lists = include_str!("../../data/cues.txt").lines().filter(|line| !line.starts_with('#'));
    for (class, list) in lists.filter_map(|line| line.split_once(": ")) {
        for phrase in list.split(", ") {
            let texts: Vec<String> = tokens(phrase).into_iter().map(|token| token.text).collect();
            phrases.entry(texts[0].clone()).or_default().push((texts, class));
        }
    }
    phrases.values_mut().for_each(|alike| alike.sort_by_key(|(texts, _)| std::cmp::Reverse(texts.len())));
    phrases
});

/// The cue word that an unknown word is one slip away from.
fn corrected<'a>(word: &'a str, vectors: &Vectors) -> &'a str {
    if word.len() < 5 || PHRASES.contains_key(word) || vectors.knows(word) {
        return word;
    }
    let is_near =
        |cue: &&String| cue.len() >= 6 && cue.len().abs_diff(word.len()) <= 1 && strsim::osa_distance(cue, word) == 1;
    PHRASES.keys().filter(is_near).min().map_or(word, String::as_str)
}

pub(crate) fn cues(tokens: &[Token], vectors: &Vectors) -> Vec<Cue> {
    let texts: Vec<&str> = tokens.iter().map(|token| corrected(&token.text, vectors)).collect();
    // Where a phrase that starts at `at` ends. A hyphen may stand between its words.
    let end = |mut at: usize, phrase: &[String]| {
        for (index, word) in phrase.iter().enumerate() {
            at += usize::from(index > 0 && word != "-" && texts.get(at) == Some(&"-"));
            at += texts.get(at).filter(|text| *text == word).map(|_| 1)?;
        }
        Some(at)
    };
    let (mut cues, mut at) = (Vec::new(), 0);
    while at < texts.len() {
        let mut phrases = PHRASES.get(texts[at]).into_iter().flatten();
        let found = phrases.find_map(|(phrase, class)| Some(Cue { class, span: at..end(at, phrase)? }));
        at = found.as_ref().map_or(at + 1, |cue| cue.span.end);
        cues.extend(found);
    }
    cues
}
