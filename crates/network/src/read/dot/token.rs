//! The words and marks of the DOT language.

use std::borrow::Cow;

use crate::{Error, Result};

#[derive(Debug, Clone, PartialEq)]
pub(super) enum Token<'a> {
    /// A word or number without quotes, which may be a keyword.
    Word(&'a str),
    /// A quoted string in which only quotes and broken lines have been resolved.
    Quoted(Cow<'a, str>),
    Html(&'a str),
    /// `--` or `->`.
    Link(&'a str),
    Mark(char),
    End,
}

pub(super) struct Tokens<'a> {
    pub rest: &'a str,
}

impl<'a> Tokens<'a> {
    fn skip(&mut self) -> Result<()> {
        loop {
            self.rest = self.rest.trim_ascii_start();
            if self.rest.starts_with("//") || self.rest.starts_with('#') {
                self.rest = self.rest.trim_start_matches(|c| c != '\n' && c != '\r');
            } else if let Some(comment) = self.rest.strip_prefix("/*") {
                self.rest = comment.split_once("*/").ok_or(Error::Invalid("a comment is never closed".into()))?.1;
            } else {
                return Ok(());
            }
        }
    }

    fn take(&mut self, length: usize) -> &'a str {
        let taken;
        (taken, self.rest) = self.rest.split_at(length);
        taken
    }

    fn quoted(&mut self) -> Result<Cow<'a, str>> {
        let mut is_escaped = false;
        let closes = |byte| {
            let closes = byte == b'"' && !is_escaped;
            is_escaped = byte == b'\\' && !is_escaped;
            closes
        };
        let length =
            self.rest.bytes().skip(1).position(closes).ok_or(Error::Invalid("a quote is never closed".into()))?;
        let inside = &self.take(length + 2)[1..=length];
        let resolve = |part: &str| part.replace("\\\"", "\"").replace("\\\r\n", "").replace("\\\n", "");
        Ok(if inside.contains('\\') {
            inside.split("\\\\").map(resolve).collect::<Vec<_>>().join("\\\\").into()
        } else {
            inside.into()
        })
    }

    pub fn next(&mut self) -> Result<Token<'a>> {
        self.skip()?;
        let is_letter = |c: char| c.is_ascii_alphanumeric() || c == '_' || !c.is_ascii();
        let length = |text: &str, fits: &dyn Fn(char) -> bool| text.find(|c| !fits(c)).unwrap_or(text.len());
        Ok(match self.rest.as_bytes() {
            [] => Token::End,
            [b'-', b'-' | b'>', ..] => Token::Link(self.take(2)),
            [b'"', ..] => {
                let mut text = self.quoted()?;
                while let Some(more) =
                    self.rest.trim_start().strip_prefix('+').map(str::trim_start).filter(|more| more.starts_with('"'))
                {
                    self.rest = more;
                    text.to_mut().push_str(&self.quoted()?);
                }
                Token::Quoted(text)
            }
            [b'<', ..] => {
                let mut depth = 0;
                let closes = |byte| {
                    depth += i64::from(byte == b'<') - i64::from(byte == b'>');
                    depth == 0
                };
                let end = self.rest.bytes().position(closes).ok_or(Error::Invalid("a < is never closed".into()))?;
                Token::Html(&self.take(end + 1)[1..end])
            }
            [b'-' | b'.' | b'0'..=b'9', ..] => {
                Token::Word(self.take(1 + length(&self.rest[1..], &|c| is_letter(c) || c == '.')))
            }
            [byte, ..] => match length(self.rest, &is_letter) {
                0 => Token::Mark((self.take(1), char::from(*byte)).1),
                length => Token::Word(self.take(length)),
            },
        })
    }
}

/// The plain text of a label: without tags, the marks of a record, or escapes. `\N` stands for `id`.
pub(super) fn label(token: &Token, id: &str, is_record: bool) -> String {
    let (source, is_html) = match token {
        Token::Word(text) => (*text, false),
        Token::Quoted(text) => (&**text, false),
        Token::Html(text) => (*text, true),
        _ => ("", false),
    };
    let (mut text, mut characters, has_tags) = (String::new(), source.chars(), is_html || is_record);
    let mut id = Some(id);
    while let Some(c) = characters.next() {
        match c {
            '<' if has_tags => text.extend(characters.find(|&c| c == '>').map(|_| ' ')),
            '|' | '{' | '}' if is_record && !is_html => text.push(' '),
            '\\' if !is_html => match characters.next() {
                Some('N') => text.extend(id.take()),
                Some('n' | 'l' | 'r') => text.push('\n'),
                other => text.extend(other),
            },
            _ => text.push(c),
        }
    }
    let text = if has_tags { text.split_whitespace().collect::<Vec<_>>().join(" ") } else { text.trim().to_owned() };
    crate::read::xml::unescaped(&text).into_owned()
}
