//! What can go wrong with a network. Each message names the place, the cause and the way out.

use scene::number::grouped;

/// A network that cannot be read or drawn.
#[derive(Debug, Clone, thiserror::Error)]
#[allow(missing_docs, reason = "the messages are the documentation")]
pub enum Error {
    #[error("line {line}: {cause}")]
    Line { line: usize, cause: String },
    #[error("row {row} of the data: {cause}")]
    Row { row: usize, cause: String },
    #[error("it has more than the limit of {} {what}", grouped(&.limit.to_string()))]
    Limit { what: &'static str, limit: usize },
    #[error("{0}")]
    Invalid(String),
}

impl Error {
    pub(crate) fn invalid<T>(cause: impl Into<String>) -> Result<T, Self> {
        Err(Self::Invalid(cause.into()))
    }

    /// The same error, at the line of `text` on which byte `offset` stands.
    pub(crate) fn at(self, text: &str, offset: usize) -> Self {
        let before = &text.as_bytes()[..offset.min(text.len())];
        let newline = if text.contains('\n') { b'\n' } else { b'\r' };
        match self {
            Self::Line { .. } => self,
            _ => {
                Self::Line { line: 1 + before.iter().filter(|&&byte| byte == newline).count(), cause: self.to_string() }
            }
        }
    }

    /// The same error, at the line on which `part`, a slice of `text`, begins.
    pub(crate) fn on(self, text: &str, part: &str) -> Self {
        self.at(text, (part.as_ptr() as usize).saturating_sub(text.as_ptr() as usize))
    }

    pub(crate) fn unknown<'a>(what: &str, name: &str, choices: impl IntoIterator<Item = &'a str>) -> Self {
        let choices: Vec<&str> = choices.into_iter().take(20).collect();
        let hint = if choices.is_empty() { String::new() } else { format!("; the choices are {}", choices.join(", ")) };
        Self::Invalid(format!("there is no {what} {}{hint}", quoted(name)))
    }
}

/// A piece of a user's file, short enough for a message.
pub(crate) fn quoted(text: &str) -> String {
    let short: String = text.chars().take(40).collect();
    format!("\"{short}{}\"", if short.len() < text.len() { "…" } else { "" })
}
