//! Cuts delimited text into blocks of whole records, so that blocks can be parsed in any order and in parallel.

use super::Bytes;
use crate::{Error, Result};

const BLOCK_BYTES: u64 = 64 << 10;
const MOST_RECORD_BYTES: usize = 64 << 20;

/// A run of whole records.
#[derive(Debug, Clone, Copy)]
pub(super) struct Block {
    pub start: u64,
    pub end: u64,
    /// The line on which the block starts, from 1.
    pub line: usize,
    /// Whether the block has something that only a lenient parser reads: a quote inside a cell that is not quoted
    /// (5" pipe), or a lone carriage return.
    pub irregular: bool,
}

pub(super) fn lines(text: &[u8]) -> usize {
    memchr::memchr_iter(b'\n', text).count()
}

/// Checks that the text is UTF-8.
pub(crate) fn check(text: &[u8], line: usize) -> Result<&str> {
    simdutf8::compat::from_utf8(text)
        .map_err(|error| Error::NotUtf8 { line: line + lines(&text[..error.valid_up_to()]) })
}

/// Where the last whole record of the text ends, and what its quotes are like.
struct Quotes {
    boundary: Option<usize>,
    open: Option<usize>,
    irregular: bool,
}

fn follow_quotes(text: &[u8], delimiter: u8, newline: u8) -> Quotes {
    let mut quotes = Quotes { boundary: None, open: None, irregular: newline == b'\r' };
    let separates = |byte: u8| byte == delimiter || byte == b'\n' || byte == b'\r';
    let (mut outside_from, mut escaped) = (0, false);
    let last_newline =
        |from: usize, to: usize| text[from..to].iter().rposition(|&b| b == newline).map(|i| from + i + 1);
    for at in memchr::memchr_iter(b'"', text) {
        if std::mem::take(&mut escaped) {
        } else if quotes.open.is_some() {
            escaped = text.get(at + 1) == Some(&b'"');
            if !escaped {
                (quotes.open, outside_from) = (None, at + 1);
                quotes.irregular |= text.get(at + 1).is_some_and(|&next| !separates(next));
            }
        } else if at == 0 || separates(text[at - 1]) {
            quotes.boundary = last_newline(outside_from, at).or(quotes.boundary);
            quotes.open = Some(at);
        } else {
            quotes.irregular = true;
        }
    }
    if quotes.open.is_none() {
        quotes.boundary = last_newline(outside_from, text.len()).or(quotes.boundary);
    }
    let returns = memchr::memchr_iter(b'\r', text).count();
    quotes.irregular |= returns > 0
        && returns != text.windows(2).filter(|pair| pair == b"\r\n").count() + usize::from(text.ends_with(b"\r"));
    quotes
}

/// The blocks from `start` on, and the number of lines in the text. Reads every byte once, so a broken quote or a
/// byte that is not UTF-8 is found here wherever it is.
pub(super) fn index(bytes: &Bytes, mut start: u64, mut line: usize, delimiter: u8) -> Result<(Vec<Block>, usize)> {
    let mut blocks = Vec::new();
    let mut text = Vec::new();
    let mut step = BLOCK_BYTES;
    while start < bytes.len() {
        bytes.append(start + text.len() as u64, step, &mut text)?;
        let is_last = start + text.len() as u64 == bytes.len();
        let newline = if memchr::memchr(b'\n', &text).is_some() { b'\n' } else { b'\r' };
        let quotes = follow_quotes(&text, delimiter, newline);
        let too_long = quotes.boundary.is_none() && text.len() > MOST_RECORD_BYTES;
        if let Some(open) = quotes.open.filter(|_| is_last || too_long) {
            return Err(Error::OpenQuote { line: line + lines(&text[..open]) });
        } else if too_long {
            return Err(Error::Limit { what: format!("the length of line {line}"), limit: "64 MiB".into() });
        }
        let Some(length) = (if is_last { Some(text.len()) } else { quotes.boundary }) else {
            // No more is read than shows a line to be too long.
            step = (step * 2).min((MOST_RECORD_BYTES + 1 - text.len()) as u64);
            continue;
        };
        check(&text[..length], line)?;
        blocks.push(Block { start, end: start + length as u64, line, irregular: quotes.irregular });
        line += memchr::memchr_iter(newline, &text[..length]).count();
        (start, step) = (start + length as u64, BLOCK_BYTES);
        text.drain(..length);
    }
    Ok((blocks, line))
}
