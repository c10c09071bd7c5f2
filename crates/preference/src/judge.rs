//! Either kind of model, as what says which drawing people prefer.

use std::path::Path;
use std::sync::Arc;

use network::{Measures, Network};
use rayon::prelude::*;
use scene::Point;

use crate::{Error, JUDGE_FILE, Model, Portrait, Result, Vision};

/// One drawing of a network.
#[derive(Debug, Clone, Copy)]
#[allow(missing_docs, reason = "the names say it all")]
pub struct Placed<'a> {
    pub network: &'a Network,
    pub positions: &'a [Point],
    pub measures: Measures,
}

/// A trained model of preference. The default is the built-in one.
#[derive(Debug, Clone)]
pub enum Judge {
    /// It goes by a drawing's measures.
    Geometry(Model),
    /// It goes by its pixels.
    Vision(Arc<Vision>),
}

impl Default for Judge {
    fn default() -> Self {
        Self::Geometry(Model::embedded())
    }
}

impl Judge {
    /// Whether a folder holds one.
    pub fn is_in(folder: &Path) -> bool {
        [JUDGE_FILE, crate::FILE].iter().any(|file| folder.join(file).exists())
    }

    /// Loads a folder that `train preference` or `train judge` wrote.
    pub fn load(folder: &Path) -> Result<Self> {
        let sees = [JUDGE_FILE, crate::vision::HEAD_FILE].iter().any(|file| folder.join(file).exists());
        Ok(if sees { Self::Vision(Vision::load(folder)?.into()) } else { Self::Geometry(Model::load(folder)?) })
    }

    /// The share of people who are predicted to choose each of some drawings of one graph.
    pub fn shares(&self, drawings: &[Placed]) -> Result<Vec<f64>> {
        match self {
            Self::Geometry(model) => Ok(model.shares(&Vec::from_iter(drawings.iter().map(|own| own.measures)))),
            Self::Vision(_) => self.see(
                &drawings.par_iter().map(|own| Portrait::of_drawing(own.network, own.positions)).collect::<Vec<_>>(),
            ),
        }
    }

    /// The same from pictures alone.
    pub fn see(&self, portraits: &[Portrait]) -> Result<Vec<f64>> {
        let Self::Vision(vision) = self else { return Err(Error::Blind) };
        Ok(crate::model::softmax(&vision.scores(portraits)?))
    }

    /// What its predictions rest on.
    pub fn basis(&self) -> String {
        match self {
            Self::Geometry(model) => model.basis(),
            Self::Vision(vision) => vision.basis(),
        }
    }

    /// What tells it from any other.
    pub fn identity(&self) -> serde_json::Value {
        match self {
            Self::Geometry(model) => serde_json::json!(model.weights),
            Self::Vision(vision) => serde_json::json!(vision.record),
        }
    }
}
