//! The choice between the weights of cues and a trained network.

use std::path::Path;

use crate::{FILE, Lit2Sal, Model, Result};

/// Either kind of model.
#[allow(missing_docs, reason = "the names say it all")]
pub enum Predictor {
    Cues(Model),
    Trained(Box<Lit2Sal>),
}

impl Default for Predictor {
    fn default() -> Self {
        Self::Cues(Model::embedded())
    }
}

impl Predictor {
    /// Whichever a folder holds.
    pub fn load(folder: &Path) -> Result<Self> {
        Ok(if folder.join(FILE).exists() {
            Self::Cues(Model::load(&folder.join(FILE))?)
        } else {
            Self::Trained(Lit2Sal::load(folder)?.into())
        })
    }
}
