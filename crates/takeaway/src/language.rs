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

/// Phrases by their first stem, each with its stems and its class.
type Phrases = HashMap<String, Vec<(Vec<String>, &'static str)>>;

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
        for (class, phrase) in listed("neutral").map(|phrase| ("neutral", phrase)).chain(cues) {
            let stems: Vec<String> = phrase.split(' ').map(stem).collect();
            phrases.entry(stems[0].clone()).or_default().push((stems, class));
        }
        phrases
    });
    let fits = |(stems, _): &&(Vec<String>, &str)| {
        stems.len() <= rest.len() && stems.iter().zip(rest).all(|(stem, token)| *stem == token.stem)
    };
    PHRASES
        .get(&rest.first()?.stem)?
        .iter()
        .filter(fits)
        .max_by_key(|(stems, _)| stems.len())
        .map(|(stems, class)| (*class, stems.len()))
}
