//! How names and cell values are cut into words, and how word lists are read.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// Lower case without accents, so that "São" and "sao" compare equal.
pub fn fold(text: &str) -> String {
    if text.is_ascii() {
        return text.to_ascii_lowercase();
    }
    text.nfkd().filter(|&c| !is_combining_mark(c)).flat_map(char::to_lowercase).collect()
}

/// The folded words of a name: `bodyMass_g` gives `body`, `mass`, `g`, and `IMDBRating` gives `imdb`, `rating`.
pub fn words(name: &str) -> Vec<String> {
    let chars: Vec<char> = name.chars().filter(|&c| !is_combining_mark(c)).collect();
    let mut spaced = String::with_capacity(name.len() + 4);
    for (i, &c) in chars.iter().enumerate() {
        let before = if i > 0 { chars[i - 1] } else { ' ' };
        let lower_run = chars.get(i + 1..i + 3).is_some_and(|next| next.iter().all(|c| c.is_lowercase()));
        if c.is_uppercase() && (before.is_lowercase() || before.is_uppercase() && lower_run) {
            spaced.push(' ');
        }
        spaced.push(if c.is_alphanumeric() { c } else { ' ' });
    }
    spaced.split_whitespace().map(fold).collect()
}

/// The words of a name with underscores between them, so that "Reader kind" and `reader_kind` are one.
pub fn snake_case(name: &str) -> String {
    words(name).join("_")
}

/// The entries of one list in a data file whose lines read `name: entry, entry`.
pub fn list<'a>(file: &'a str, name: &'a str) -> impl Iterator<Item = &'a str> {
    file.lines()
        .filter_map(move |line| line.strip_prefix(name)?.strip_prefix(": "))
        .flat_map(|entries| entries.split(", "))
}

/// A list from `data/words.txt`.
pub(crate) fn listed(name: &'static str) -> Vec<&'static str> {
    list(include_str!("../data/words.txt"), name).collect()
}
