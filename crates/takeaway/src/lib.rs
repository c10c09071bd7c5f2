//! What readers take away from a chart, and whether a caption is true (Wang and others, 2024).
//!
//! A [`Sheet`] holds the values of a chart or a table, and a [`Claim`] says something of them. There is one evaluator
//! of claims, one writer and one parser. [`check`] parses and evaluates; [`read`] makes claims, keeps the true ones,
//! ranks them by what people compare, and writes them.

mod advice;
mod amount;
mod check;
mod claim;
mod comparison;
mod eval;
mod evaluate;
mod language;
mod parse;
mod predict;
mod problems;
mod restate;
mod sheet;
mod when;
mod write;

use std::path::{Path, PathBuf};

pub use advice::{Advice, Counsel, advise};
pub use amount::{Amount, Relation, Unit};
pub use check::{Check, Part, check};
pub use claim::{Claim, Degree, Pace, Quantity, Reduce, Scope, Verdict, Way};
pub use comparison::TYPES;
pub use eval::{ClaimScores, Split, TakeawayScores, evaluate_claims, evaluate_takeaways, train};
pub use evaluate::Finding;
pub use predict::{FILE, Model, Reading, Takeaway, read};
pub use problems::{Problem, problems};
pub use restate::{check_restated, check_with, restate};
pub use sheet::Sheet;

/// A table, a set of cases or a model that cannot be used.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages are the documentation")]
pub enum Error {
    #[error(transparent)]
    Table(#[from] table::Error),
    #[error(transparent)]
    Chart(#[from] chart::Error),
    #[error(transparent)]
    Model(#[from] llm::Error),
    #[error("{}: {cause}", path.display())]
    File { path: PathBuf, cause: String },
    #[error("the text is over the limit of 20,000 characters")]
    TooLong,
}

impl Error {
    fn file(path: &Path, cause: impl std::fmt::Display) -> Self {
        Self::File { path: path.to_owned(), cause: cause.to_string() }
    }
}

/// The result of any call of this crate.
pub type Result<T, E = Error> = std::result::Result<T, E>;
