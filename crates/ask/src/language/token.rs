//! Cuts a question, a column's name or a cell into tokens, all in the same way.

use std::ops::Range;
use std::sync::LazyLock;

use foldhash::HashSet;

use super::listed;

#[derive(Debug, Clone)]
pub(crate) struct Token {
    /// In lower case, without accents.
    pub text: String,
    /// Where it stands in what was written, in bytes.
    pub bytes: Range<usize>,
    pub is_capitalized: bool,
    /// Its value, if it is a plain number.
    pub number: Option<f64>,
}

impl Token {
    pub(crate) fn is_word(&self) -> bool {
        self.text.starts_with(char::is_alphanumeric)
    }

    pub(crate) fn is_stop(&self) -> bool {
        is_stop(&self.text)
    }
}

pub(crate) fn is_stop(word: &str) -> bool {
    static STOP: LazyLock<HashSet<&str>> = LazyLock::new(|| listed("stop").collect());
    STOP.contains(word)
}

/// Scripts without spaces are matched one character at a time.
fn stands_alone(c: char) -> bool {
    matches!(c, '\u{3040}'..='\u{30ff}' | '\u{3400}'..='\u{9fff}' | '\u{0e00}'..='\u{0e7f}')
}

/// The length of the number, or of the date in figures, that the text starts with.
fn figure(text: &str) -> usize {
    let digits = |from: usize| text[from..].bytes().take_while(u8::is_ascii_digit).count();
    let after =
        |end: usize, marks: &[char]| text[end..].starts_with(marks).then(|| digits(end + 1)).filter(|&count| count > 0);
    let first = digits(0);
    for mark in ['-', '/', '.'] {
        match after(first, &[mark]).map(|second| (second, after(first + 1 + second, &[mark]))) {
            Some((second @ ..=2, Some(third))) => return first + second + third + 2,
            Some((2, None)) if first == 4 && mark == '-' && text[5..7] <= *"12" => return 7,
            _ => {}
        }
    }
    let mut end = first;
    while first <= 3 && after(end, &[',']) == Some(3) {
        end += 4;
    }
    end + after(end, &['.']).map_or(0, |count| count + 1)
}

pub(crate) fn tokens(text: &str) -> Vec<Token> {
    let (mut tokens, mut at) = (Vec::<Token>::new(), 0);
    while let Some(first) = text[at..].chars().next() {
        let rest = &text[at..];
        let is_fraction = first == '.'
            && rest[1..].starts_with(|c: char| c.is_ascii_digit())
            && !text[..at].ends_with(char::is_alphanumeric);
        let is_letter = |c: char| {
            !stands_alone(c) && !c.is_ascii_digit() && (c.is_alphanumeric() || ('\u{300}'..'\u{370}').contains(&c))
        };
        let length = if first.is_ascii_digit() || is_fraction {
            figure(rest)
        } else if is_letter(first) {
            rest.find(|c| !is_letter(c)).unwrap_or(rest.len())
        } else {
            first.len_utf8()
        };
        let (written, bytes) = (&rest[..length], at..at + length);
        at += length;
        let mut push = |text: String, number| {
            tokens.push(Token { text, bytes: bytes.clone(), is_capitalized: first.is_uppercase(), number })
        };
        if first.is_ascii_digit() || is_fraction {
            push(written.to_owned(), written.replace(',', "").parse().ok().filter(|number: &f64| number.is_finite()));
        } else if written.ends_with('n') && ["'t", "’t"].iter().any(|suffix| text[at..].starts_with(suffix)) {
            push("not".into(), None);
        } else if is_letter(first) {
            table::words(written).into_iter().for_each(|word| push(word, None));
        } else if !first.is_whitespace() && first != '_' {
            push(written.replace(['‘', '’'], "'").replace(['“', '”'], "\"").replace('–', "-"), None);
        }
    }
    tokens
}

/// The words of a name or a cell.
pub(crate) fn words(text: &str) -> Vec<String> {
    tokens(text).into_iter().filter(Token::is_word).map(|token| token.text).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keeps_figures_whole_and_cuts_names_apart() {
        let texts: Vec<String> =
            tokens("bodyMass_g isn't >= $1,200.5k on 2021-03-04, 60-120").into_iter().map(|token| token.text).collect();
        assert_eq!(texts.join(" "), "body mass g not ' t > = $ 1,200.5 k on 2021-03-04 , 60 - 120");
    }
}
