//! Where readers look at a chart (Chang and others, 2025).
//!
//! A [`Sight`] is a chart's parts: from a scene's roles, or as `pixels` finds them. Each cue, such as the legend or the highest
//! mark, is a [`Map`], and a [`Model`] weighs them. Literacy then shifts attention between the parts.
//!
//! A [`Cohort`] is what a study of people found. [`Tests`] and [`Analysis`] describe it, and [`Lit2Sal`] and [`Sal2Lit`] learn
//! from it.

mod analysis;
mod cohort;
mod cues;
mod eval;
pub mod features;
mod heat;
pub mod lit2sal;
mod literacy;
mod look;
mod map;
mod model;
mod pixels;
mod predictor;
pub mod sal2lit;
mod scores;
mod scoring;
mod sheet;
mod sight;
#[cfg(test)]
mod simulated;

use std::path::{Path, PathBuf};

use neural::stored;

pub use analysis::{Analysis, Contrast, Link};
use cohort::standings;
pub use cohort::{Case, Cohort, Viewing};
pub use eval::{Evaluation, evaluate, train};
pub use heat::{compared, grey, overlay, tint};
pub use lit2sal::Lit2Sal;
pub use literacy::{Literacy, Test};
pub use look::Look;
pub use map::Map;
pub use model::{FILE, Model};
pub use pixels::fitted;
pub use predictor::Predictor;
pub use sal2lit::Sal2Lit;
pub use scores::Scores;
pub use scoring::{Distribution, Item, Outcome, Tests};
pub use sight::{Part, Sight};

/// A set of viewings, a picture or a model that cannot be used.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages are the documentation")]
pub enum Error {
    #[error("{}: {cause}", path.display())]
    File { path: PathBuf, cause: String },
    #[error("{0}")]
    Unfit(String),
    #[error(transparent)]
    Base(#[from] neural::Error),
    #[error(transparent)]
    Network(#[from] candle_core::Error),
}

impl Error {
    fn new(path: &Path, cause: impl std::fmt::Display) -> Self {
        Self::File { path: path.to_owned(), cause: cause.to_string() }
    }
}

/// The result of any call of this crate.
pub type Result<T, E = Error> = std::result::Result<T, E>;
