//! What can go wrong with a chart.

/// A chart that cannot be plotted or loaded.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages are the documentation")]
pub enum Error {
    #[error(transparent)]
    Table(#[from] table::Error),
    #[error("this chart cannot be drawn: {0}")]
    Invalid(String),
    #[error("a chart's {what} must be from {least} to {most} pixels")]
    Size { what: &'static str, least: u32, most: u32 },
    #[error("{0} is not supported, so this specification is not drawn")]
    Unsupported(String),
    #[error("this specification cannot be drawn: {0}")]
    Spec(String),
    #[error("a chart with {0} cannot be written as code; write it as a picture, as CSV or as a scene")]
    NotCode(&'static str),
    #[error("this is not a saved chart: {0}")]
    NotSaved(String),
    #[error("this chart was saved in format {found}, and this version of Chartsight reads up to {known}; upgrade it")]
    Newer { found: u64, known: u64 },
}

pub(crate) fn invalid<T>(reason: impl Into<String>) -> crate::Result<T> {
    Err(Error::Invalid(reason.into()))
}
