//! English, apart from any table: words, their likeness, and phrases with a fixed meaning.

pub(crate) mod cue;
pub(crate) mod token;
pub(crate) mod vectors;
pub(crate) mod word;

/// A list from `data/words.txt`.
pub(crate) fn listed(name: &'static str) -> impl Iterator<Item = &'static str> {
    table::list(include_str!("../../data/words.txt"), name)
}

/// The lines of one kind in `data/senses.txt`.
pub(crate) fn senses(kind: &'static str) -> impl Iterator<Item = &'static str> {
    table::list(include_str!("../../data/senses.txt"), kind)
}
