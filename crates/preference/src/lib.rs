//! Which drawing of a network people prefer (Zhang, Li, Wang, Shen and Hu, 2026), predicted from its geometry.
//!
//! A [`Model`] scores each drawing by its measures, and a softmax over the scores gives the shares of people who would
//! choose each. [`train`] fits it to choices, and [`evaluate`] sets it beside people.

mod alignment;
mod choices;
mod exemplars;
mod model;
mod panel;
mod train;

use std::path::{Path, PathBuf};

pub use alignment::{Alignment, evaluate};
pub use model::{FILE, Model, embedding};
pub use panel::Panel;
pub use stats::Estimate;
pub use train::{Training, train};

/// A set of choices or a model that cannot be used.
#[derive(Debug, thiserror::Error)]
#[error("{}: {cause}", path.display())]
pub struct Error {
    path: PathBuf,
    cause: String,
}

impl Error {
    fn new(path: &Path, cause: impl std::fmt::Display) -> Self {
        Self { path: path.to_owned(), cause: cause.to_string() }
    }
}

/// The result of training, loading or evaluating.
pub type Result<T, E = Error> = std::result::Result<T, E>;
