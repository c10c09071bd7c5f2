//! How alike two words are, by spelling and by meaning.

use std::sync::LazyLock;

use foldhash::HashMap;
use rust_stemmers::{Algorithm, Stemmer};

use table::month_number;

use super::senses;
use super::vectors::{Vector, Vectors, cosine};

/// The way in which two words are alike, from the weakest.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Match {
    /// No word names the column, but one such as "monthly" implies it.
    Implied,
    /// Their vectors are close.
    Meaning,
    /// `data/senses.txt` leads from one to the other.
    Sense,
    Abbreviation,
    Typo,
    Stem,
    Same,
}

pub(crate) struct Word {
    pub text: String,
    pub stem: String,
    pub vector: Option<Box<Vector>>,
    /// Whether it is a whole word of the vocabulary.
    pub is_known: bool,
}

pub(crate) fn stem(word: &str) -> String {
    static STEMMER: LazyLock<Stemmer> = LazyLock::new(|| Stemmer::create(Algorithm::English));
    STEMMER.stem(word).into_owned()
}

/// For each word that people say, the stems of the words that tables use for it.
static SENSES: LazyLock<HashMap<String, Vec<String>>> = LazyLock::new(|| {
    let mut leads = HashMap::<String, Vec<String>>::default();
    for (said, written) in senses("column").filter_map(|line| line.split_once(" > ")) {
        let stems: Vec<String> = written.split(' ').map(stem).collect();
        for word in said.split(' ').map(str::to_owned).chain(stems.clone()) {
            leads.entry(word).or_default().extend(stems.clone());
        }
    }
    leads
});

/// Whether `short` is how a header would shorten `long`: "temp", "dept", "qty".
fn abbreviates(short: &Word, long: &str) -> bool {
    let (text, mut letters) = (&short.text, long.chars());
    let is_shorter = text.len() >= 3 && long.len() >= text.len() + 2 && text.is_ascii();
    let mut is_skeleton = || {
        text.bytes().skip(2).all(|b| !b"aeiou".contains(&b))
            && text.len() <= 5
            && text.chars().all(|c| letters.any(|other| other == c))
    };
    is_shorter && text.as_bytes()[0] == long.as_bytes()[0] && (long.starts_with(text) || is_skeleton())
}

impl Word {
    /// Without `vectors`, the word is matched by its spelling alone.
    pub(crate) fn new(text: &str, vectors: Option<&Vectors>) -> Self {
        let vector = vectors.and_then(|vectors| vectors.of(text)).map(Box::new);
        Self {
            text: text.to_owned(),
            stem: stem(text),
            vector,
            is_known: vectors.is_some_and(|vectors| vectors.knows(text)),
        }
    }

    pub(crate) fn cosine(&self, other: &Self) -> f32 {
        self.vector.as_ref().zip(other.vector.as_ref()).map_or(0.0, |(a, b)| cosine(a, b))
    }

    /// How well this word of a question is spelled like a word of the table, from 0 to 1.
    pub(crate) fn spelled_like(&self, written: &Self) -> Option<(Match, f32)> {
        let (said, text) = (&self.text, &written.text);
        if said == text {
            return Some((Match::Same, 1.0));
        } else if self.stem == written.stem
            || said.strip_suffix('s') == Some(text)
            || month_number(said).is_some_and(|month| Some(month) == month_number(text))
        {
            return Some((Match::Stem, 0.95));
        } else if !written.is_known
            && self.stem.len() >= 4
            && written.stem.ends_with(&self.stem)
            && written.stem.len() <= self.stem.len() + 2
        {
            // A header may start with a letter or two of its own: "pclass", "fname".
            return Some((Match::Abbreviation, 0.8));
        } else if said.as_bytes()[0] != text.as_bytes()[0] || said.starts_with(|c: char| c.is_ascii_digit()) {
            return None;
        }
        let slips = if text.len() >= 9 { 2 } else { usize::from(text.len() >= 4 && said.len() >= 4) };
        let is_near =
            |said: &str| said.len().abs_diff(text.len()) <= slips && strsim::osa_distance(said, text) <= slips;
        if slips > 0 && (is_near(said) || said.strip_suffix('s').is_some_and(is_near)) {
            // A real word is more often another word than a slip: "county" is not "country".
            return if self.is_known {
                (text.len() >= 6).then_some((Match::Typo, 0.45))
            } else {
                Some((Match::Typo, 0.85))
            };
        }
        let is_plausible = |short: &Self| !short.is_known || self.cosine(written) > 0.3;
        (abbreviates(written, said) && is_plausible(written) || abbreviates(self, text) && is_plausible(self))
            .then_some((Match::Abbreviation, 0.8))
    }

    /// How well this word of a question names a word of a column's name, from 0 to 1.
    pub(crate) fn names(&self, written: &Self) -> Option<(Match, f32)> {
        let closeness = self.cosine(written);
        // Words that are listed first are the more usual.
        let rank = |word: &String| SENSES.get(word)?.iter().position(|stem| *stem == written.stem);
        let sense = rank(&self.text)
            .or_else(|| rank(&self.stem))
            .map(|rank| (Match::Sense, 0.62 - 0.015 * rank.min(5) as f32 + 0.2 * closeness.max(0.0)));
        let meaning =
            (closeness > 0.33 && month_number(&written.text).is_none()).then_some((Match::Meaning, closeness * 0.85));
        [self.spelled_like(written), sense, meaning].into_iter().flatten().max_by(|a, b| a.1.total_cmp(&b.1))
    }
}
