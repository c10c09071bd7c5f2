//! What can go wrong with a question, a typed step or a model.

use std::path::PathBuf;

use crate::Step;

/// A question that cannot be taken, or a model that cannot be loaded or trained.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages are the documentation")]
pub enum Error {
    #[error(transparent)]
    Table(#[from] table::Error),
    #[error(transparent)]
    Encoder(#[from] neural::Error),
    #[error(transparent)]
    Model(#[from] llm::Error),
    #[error(transparent)]
    Network(#[from] neural::Failure),
    #[error("there is no step \"{name}\"{hint}")]
    UnknownStep { name: String, hint: String },
    #[error("in the {step} step, {cause}")]
    Step { step: Step, cause: String },
    #[error("no chart of this table fits {0}; change that step, or set the steps before it too")]
    NoChart(String),
    #[error("this chart cannot be saved as a case: {0}")]
    NoCase(&'static str),
    #[error("only a model that `train t5` made can answer together with the built-in one")]
    NoT5,
    #[error("{0} is over the limit of {1}")]
    Limit(&'static str, usize),
    #[error("{}: {cause}", path.display())]
    File { path: PathBuf, cause: String },
}

impl Error {
    pub(crate) fn file(path: &std::path::Path, cause: impl std::fmt::Display) -> Self {
        Self::File { path: path.to_owned(), cause: cause.to_string() }
    }
}
