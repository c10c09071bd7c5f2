//! Studies: the same trials, put to models, predictors and people.
//!
//! A [`Study`] is a folder. Its design gives a plan of trials, any [`Respondent`] answers them, and each raw reply goes
//! into the store. Codes and reports are computed from the store alone, so a better coder needs no new run.

mod bridges;
mod choices;
mod custom;
mod design;
mod export;
mod graphs;
mod import;
mod letters;
mod literacy;
mod people;
mod picture;
mod plan;
mod preference;
mod prompt;
mod reader;
mod records;
mod report;
mod run;
mod screen;
mod sheet;
mod store;
mod study;
mod takeaways;

use std::path::{Path, PathBuf};

pub use design::KINDS;
pub use import::Imported;
pub use literacy::short_test;
pub use people::roster::Recruitment;
pub use people::{Venue, secret};
pub use plan::{Loader, Stimulus, Trial};
pub use preference::judge::judge;
pub use reader::{LanguageModel, Predictor, Question, Reader, ReaderKind, Respondent};
pub use report::Report;
pub use run::{Forecast, Progress, Selection};
pub use screen::{Click, Response};
pub use study::Study;

/// A study that cannot be made, run or read.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages are the documentation")]
pub enum Error {
    #[error("{}: {cause}", path.display())]
    File { path: PathBuf, cause: String },
    #[error("design.toml: {0}")]
    Design(String),
    #[error(
        "{what} since {answers} stored. Undo that, or give --accept-changes: answers to trials that are unchanged still count, and the others stay in the store and its exports but leave the report"
    )]
    Changed { what: String, answers: String },
    #[error("answers.sqlite: {0}")]
    Store(#[from] rusqlite::Error),
    #[error("answers.sqlite holds something that cannot be read: {0}")]
    Stored(#[from] serde_json::Error),
    #[error("{0}")]
    Run(String),
    #[error("the answer cannot be taken: {0}")]
    Response(&'static str),
    #[error("{0}")]
    Closed(&'static str),
    #[error("there is no such participant")]
    Stranger,
    #[error(transparent)]
    Preference(#[from] ::preference::Error),
    #[error(transparent)]
    Attention(#[from] attention::Error),
    #[error(transparent)]
    Model(#[from] llm::Error),
    #[error(transparent)]
    Network(#[from] network::Error),
    #[error(transparent)]
    Chart(#[from] chart::Error),
    #[error(transparent)]
    Scene(#[from] scene::Error),
    #[error(transparent)]
    Takeaway(#[from] takeaway::Error),
}

impl Error {
    fn file(path: &Path, cause: impl std::fmt::Display) -> Self {
        Self::File { path: path.to_owned(), cause: cause.to_string() }
    }

    /// Its message without the name of the design's file, to stand inside another.
    fn cause(self) -> String {
        if let Self::Design(cause) = self { cause } else { self.to_string() }
    }
}

/// The result of any call of this crate.
pub type Result<T, E = Error> = std::result::Result<T, E>;
