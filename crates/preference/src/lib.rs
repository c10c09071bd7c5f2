//! Which drawing of a network people prefer (Zhang, Li, Wang, Shen and Hu, 2026), predicted from its geometry or its picture.
//!
//! A [`Model`] scores each drawing by its measures, and a softmax over the scores gives the shares of people who would
//! choose each. A [`Vision`] scores its pixels instead. [`train`] fits one to choices, and [`evaluate`] sets either beside people.

mod alignment;
mod choices;
mod exemplars;
mod judge;
mod model;
mod panel;
mod train;
mod vision;

use std::path::{Path, PathBuf};

pub use alignment::{Alignment, evaluate};
pub use choices::{CHOICES, DRAWINGS};
pub use judge::{Judge, Placed};
pub use model::{FILE, Model, embedding};
pub use panel::Panel;
pub use stats::Estimate;
pub use train::{Training, train};
pub use vision::{Eye, JUDGE_FILE, Plan as VisionPlan, Portrait, Record as VisionRecord, Vision};

/// A set of choices or a model that cannot be used.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages are the documentation")]
pub enum Error {
    #[error("{}: {cause}", path.display())]
    File { path: PathBuf, cause: String },
    #[error(transparent)]
    Base(#[from] neural::Error),
    #[error(transparent)]
    Network(#[from] neural::Failure),
    #[error(
        "only a judge that `chartsight train judge` made can see pictures; name one with --model, or give drawings with their positions"
    )]
    Blind,
}

impl Error {
    fn new(path: &Path, cause: impl std::fmt::Display) -> Self {
        Self::File { path: path.to_owned(), cause: cause.to_string() }
    }
}

/// The result of training, loading or evaluating.
pub type Result<T, E = Error> = std::result::Result<T, E>;
