//! Where readers look at a chart (Chang and others, 2025).
//!
//! A [`Sight`] is a chart's parts: from a scene's roles, or as `pixels` finds them. Each cue, such as the legend or the highest
//! mark, is a [`Map`], and a [`Model`] weighs them. Literacy then shifts attention between the parts.

mod cues;
mod eval;
mod heat;
mod literacy;
mod map;
mod model;
mod pixels;
mod points;
mod scores;
mod sight;

use std::path::{Path, PathBuf};

pub use eval::{Evaluation, evaluate, train};
pub use heat::{compared, grey, overlay, tint};
pub use literacy::{Literacy, Test};
pub use map::Map;
pub use model::{FILE, Look, Model};
pub use scores::Scores;
pub use sight::{Part, Sight};

/// A set of viewings, a picture or a model that cannot be used.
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

/// The result of any call of this crate.
pub type Result<T, E = Error> = std::result::Result<T, E>;
