//! What can go wrong with a table. Each message names the place, the cause and the way out.

use crate::words::fold;

/// A table that cannot be read, or a query that cannot be answered.
#[derive(Debug, Clone, thiserror::Error)]
#[allow(missing_docs, reason = "the messages are the documentation")]
pub enum Error {
    #[error("{0}")]
    Unreadable(String),
    #[error("there are no rows of data")]
    Empty,
    #[error("line {line} is not UTF-8 text; name the encoding, such as --encoding windows-1252")]
    NotUtf8 { line: usize },
    #[error("line {line} holds binary data; if the file is UTF-16 text, say so with --encoding utf-16le")]
    Binary { line: usize },
    #[error("\"{0}\" is not a known encoding; try windows-1252, shift_jis, gbk or utf-16le")]
    UnknownEncoding(String),
    #[error("the quote that opens on line {line} is never closed")]
    OpenQuote { line: usize },
    #[error(
        "line {line} has {found} cells but the header has {expected}; quote any cell that holds the separator, or \
         set --delimiter or --header-row"
    )]
    TooManyCells { line: usize, found: usize, expected: usize },
    #[error("{what} is over the limit of {limit}")]
    Limit { what: String, limit: String },
    #[error("there is no sheet \"{name}\"; the sheets are {}", .sheets.join(", "))]
    UnknownSheet { name: String, sheets: Vec<String> },
    #[error("there is no column \"{name}\"{hint}")]
    UnknownColumn { name: String, hint: String },
    #[error(
        "dates in \"{column}\" such as {example} could have the day or the month first; say which with --dates dmy \
         or --dates mdy"
    )]
    AmbiguousDates { column: String, example: String },
    #[error(
        "numbers in \"{column}\" such as {example} could hold a decimal mark or a thousands separator; name the \
         decimal mark with --decimal point or --decimal comma"
    )]
    AmbiguousNumbers { column: String, example: String },
    #[error("\"{column}\" holds {holds}, so it cannot {wanted}")]
    Mismatch { column: String, holds: &'static str, wanted: String },
    #[error("{0}")]
    Option(String),
    #[error("the query failed: {0}")]
    Query(String),
}

impl Error {
    pub(crate) fn unreadable(cause: impl std::fmt::Display) -> Self {
        Self::Unreadable(cause.to_string())
    }

    pub(crate) fn unknown_column<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        Self::UnknownColumn { name: name.to_owned(), hint: did_you_mean(name, known) }
    }
}

impl From<std::io::Error> for Error {
    fn from(error: std::io::Error) -> Self {
        Self::unreadable(error)
    }
}

impl From<arrow::error::ArrowError> for Error {
    fn from(error: arrow::error::ArrowError) -> Self {
        Self::unreadable(error)
    }
}

/// The end of a message about an unknown name: the nearest known one or, if none is near, the first few.
pub fn did_you_mean<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let known: Vec<&str> = known.into_iter().collect();
    let wanted = fold(name);
    let likeness = |other: &str| {
        let other = fold(other);
        let contained = wanted.len() > 2 && other.contains(&wanted);
        strsim::jaro_winkler(&wanted, &other).max(if contained { 0.85 } else { 0.0 })
    };
    match known.iter().rev().map(|&other| (likeness(other), other)).max_by(|a, b| a.0.total_cmp(&b.0)) {
        Some((score, nearest)) if score >= 0.78 => format!("; did you mean \"{nearest}\"?"),
        Some(_) if known.len() > 12 => format!("; the choices begin {}, …", known[..12].join(", ")),
        Some(_) => format!("; the choices are {}", known.join(", ")),
        None => String::new(),
    }
}
