//! Tokens and stems, which sentences, labels and titles all share, and the word lists.

use std::sync::LazyLock;

use foldhash::HashMap;
use rust_stemmers::{Algorithm, Stemmer};

pub(crate) fn listed(name: &'static str) -> impl Iterator<Item = &'static str> {
    table::list(include_str!("../data/words.txt"), name)
}

#[derive(Debug, Clone)]
pub(crate) struct Token {
    /// As it was written.
    pub written: String,
    /// In lower case, without accents.
    pub text: String,
    /// The stem of it, or of the usual word for the same thing.
    pub stem: String,
    pub number: Option<f64>,
    /// Whether it touches the token before.
    pub is_joined: bool,
    pub start: usize,
}

impl Token {
    pub fn is_word(&self) -> bool {
        self.text.starts_with(char::is_alphanumeric) || self.number.is_some()
    }

    pub fn is_capitalized(&self) -> bool {
        self.written.starts_with(char::is_uppercase)
    }
}

fn stem(word: &str) -> String {
    static STEMMER: LazyLock<Stemmer> = LazyLock::new(|| Stemmer::create(Algorithm::English));
    static USUAL: LazyLock<HashMap<String, String>> = LazyLock::new(|| {
        let groups =
            listed("same").map(|group| Vec::from_iter(group.split(" = ").map(|word| STEMMER.stem(word).into_owned())));
        groups.flat_map(|group| group.clone().into_iter().map(move |word| (word, group[0].clone()))).collect()
    });
    // The stemmer would make "most" of "mostly", and "it" of "its".
    if word.len() < 3
        || !word.is_ascii()
        || word.starts_with(|c: char| c.is_ascii_digit())
        || ["mostly", "its", "highly", "lately", "nearly"].contains(&word)
    {
        return word.to_owned();
    }
    let stem = STEMMER.stem(word);
    USUAL.get(&*stem).cloned().unwrap_or_else(|| stem.into_owned())
}

/// The length of the number that a text begins with: digits, groups of thousands, and a fraction.
fn figure(text: &str) -> usize {
    let digits = |from: usize| text[from..].bytes().take_while(u8::is_ascii_digit).count();
    let mut end = digits(0);
    while digits(0) <= 3 && text[end..].starts_with(',') && digits(end + 1) == 3 {
        end += 4;
    }
    if text[end..].starts_with('.') && digits(end + 1) > 0 { end + 1 + digits(end + 1) } else { end }
}

pub(crate) fn tokens(text: &str) -> Vec<Token> {
    let (mut tokens, mut at) = (Vec::<Token>::new(), 0);
    while let Some(first) = text[at..].chars().next() {
        let (rest, is_joined) = (&text[at..], text[..at].ends_with(|c: char| !c.is_whitespace() && c != '_'));
        let is_letter = |c: char| c.is_alphabetic() || ('\u{300}'..'\u{370}').contains(&c);
        let letters = |text: &str| text.find(|c| !is_letter(c)).unwrap_or(text.len());
        let is_fraction = first == '.' && !text[..at].ends_with(char::is_alphanumeric) && figure(rest) > 0;
        let initials = rest.as_bytes().chunks(2).take_while(|pair| matches!(pair, [b'A'..=b'Z', b'.'])).count();
        let length = match () {
            () if first.is_ascii_digit() || is_fraction => figure(rest),
            () if initials > 1 => 2 * initials,
            () if is_letter(first) => letters(rest),
            () if "'’".contains(first)
                && is_joined
                && ["s", "t"].contains(&&rest[first.len_utf8()..][..letters(&rest[first.len_utf8()..])]) =>
            {
                first.len_utf8() + 1
            }
            () => first.len_utf8(),
        };
        let (written, start) = (&rest[..length], at);
        at += length;
        let number = (first.is_ascii_digit() || is_fraction)
            .then(|| written.replace(',', "").parse().ok())
            .flatten()
            .filter(|number: &f64| number.is_finite());
        let plain =
            table::fold(written).replace(['‘', '’'], "'").replace(['“', '”'], "\"").replace(['–', '—', '−'], "-");
        let text = if initials > 1 { plain.replace('.', "") } else { plain };
        match tokens.last_mut() {
            Some(last) if text == "'t" => (last.text, last.stem) = ("not".into(), "not".into()),
            Some(last) if last.text == "united" && ["states", "kingdom"].contains(&&*text) => {
                last.text = format!("u{}", &text[..1]);
                last.stem = last.text.clone();
            }
            _ if first.is_whitespace() || first == '_' => {}
            _ => tokens.push(Token {
                written: written.into(),
                stem: number.map_or_else(|| stem(&text), |number| number.to_string()),
                text,
                number,
                is_joined,
                start,
            }),
        }
    }
    tokens
}

/// The stems of a text's words and numbers.
pub(crate) fn stems(text: &str) -> Vec<String> {
    tokens(text).into_iter().filter(Token::is_word).map(|token| token.stem).collect()
}

/// Phrases by their first stem, each with its words, their stems and its class.
type Phrases = HashMap<String, Vec<(Vec<(&'static str, String)>, &'static str)>>;

/// The ending that makes a word another one with the same stem, as "minority" is not "minor".
fn derivation(word: &str) -> Option<usize> {
    ["ity", "ion", "ive", "ence", "ance"]
        .iter()
        .position(|ending| word.strip_suffix('s').unwrap_or(word).ends_with(ending))
}

/// The class and length of the longest cue or neutral phrase that the tokens begin with.
pub(crate) fn cue(rest: &[Token]) -> Option<(&'static str, usize)> {
    static PHRASES: LazyLock<Phrases> = LazyLock::new(|| {
        let lines = include_str!("../data/cues.txt")
            .lines()
            .filter(|line| !line.starts_with('#'))
            .filter_map(|line| line.split_once(": "));
        let cues = lines
            .flat_map(|(class, phrases)| phrases.split(", ").map(move |phrase| (class, phrase)))
            .chain([("comma", ",")]);
        let mut phrases = Phrases::default();
        for (class, phrase) in listed("neutral").chain(listed("kind")).map(|phrase| ("neutral", phrase)).chain(cues) {
            let words: Vec<(&str, String)> = phrase.split(' ').map(|word| (word, stem(word))).collect();
            phrases.entry(words[0].1.clone()).or_default().push((words, class));
        }
        phrases
    });
    let is_form = |((word, stem), token): (&(&str, String), &Token)| {
        *stem == token.stem && derivation(word) == derivation(&token.text)
    };
    let fitting = PHRASES
        .get(&rest.first()?.stem)?
        .iter()
        .filter(|(words, _)| words.len() <= rest.len() && words.iter().zip(rest).all(is_form));
    // "Time" is not "times", so of two as long, it is the one that is written so.
    fitting
        .max_by_key(|(words, _)| (words.len(), words[0].0 == rest[0].text))
        .map(|(words, class)| (*class, words.len()))
}
