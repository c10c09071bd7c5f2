//! The paper's vision judge: DINOv2 with a head that scores a picture of a drawing.

mod portrait;
mod train;

use std::collections::BTreeMap;
use std::path::Path;

use candle_core::Tensor;
use neural::{Dinov2, Weights, stored};
pub use portrait::Portrait;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
pub use train::Plan;

use crate::choices::{Choices, Drawing};
use crate::model::softmax;
use crate::{Error, Estimate, Result};

/// The file by which a judge's folder is known.
pub const JUDGE_FILE: &str = "judge.json";
pub(crate) const HEAD_FILE: &str = "judge.safetensors";

/// DINOv2, for the embeddings of drawings.
pub struct Eye(Dinov2, usize);

/// In how many ways a judge turns each picture. People hardly mind which way a drawing lies and the encoder does, so a head on frozen
/// features gets their mean. Blocks that are trained can learn not to mind.
fn turns(blocks: usize) -> usize {
    if blocks == 0 { 4 } else { 1 }
}

impl Eye {
    /// From a folder or, by name, from Hugging Face.
    pub fn load(name: &str) -> Result<Self> {
        Ok(Self(Dinov2::load(name, 0, 0)?, 1))
    }

    fn begin(&self, portrait: &Portrait) -> Result<Tensor> {
        let each = (0..self.1).into_par_iter().map(|turns| self.0.begin(&neural::planes(&portrait.turned(turns))));
        Ok(Tensor::stack(&each.collect::<Result<Vec<_>, _>>()?, 0)?.mean(0)?)
    }

    fn features(&self, portraits: &[Portrait]) -> Result<Tensor> {
        let begun = portraits.par_iter().map(|own| self.begin(own)).collect::<Result<Vec<_>>>()?;
        Ok(self.0.finish(&Vec::from_iter(&begun))?)
    }

    /// The first token's vector for each picture.
    pub fn embed(&self, portraits: &[Portrait]) -> Result<Vec<Vec<f32>>> {
        Ok(self.features(portraits)?.chunk(2, 1)?[0].to_vec2()?)
    }
}

/// What is recorded of a judge.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Record {
    format: u32,
    /// What it began as.
    pub base: String,
    /// How many of its last blocks were trained.
    pub blocks: usize,
    /// The name of the set of choices.
    pub data: String,
    /// The number of choices.
    pub choices: usize,
    /// The number of graphs that those were on.
    pub graphs: usize,
    /// The time that fitting took, for all the folds.
    pub seconds: f64,
    /// With people, each graph being scored by weights that were fitted without it.
    pub alignment: Option<Estimate>,
    /// Those scores, by the fingerprints of the drawings.
    #[serde(skip_serializing_if = "BTreeMap::is_empty", default)]
    pub held_out: BTreeMap<u32, f32>,
}

/// A trained judge.
pub struct Vision {
    /// Its record.
    pub record: Record,
    eye: Eye,
    /// A score is the product of an embedding with this.
    head: Tensor,
}

impl std::fmt::Debug for Vision {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.basis())
    }
}

impl Drawing {
    /// Its picture if it has one, and then our own of its positions.
    fn portraits(&self) -> impl Iterator<Item = Result<Portrait>> {
        let own = std::iter::once_with(|| Ok(Portrait::of_drawing(&self.network, &self.positions)));
        self.picture
            .iter()
            .map(|path| Portrait::open(path))
            .chain(own.take(usize::from(self.picture.is_none() || !self.positions.is_empty())))
    }
}

impl Vision {
    pub(crate) fn load(folder: &Path) -> Result<Self> {
        let (record, path): (Record, _) = (stored::record(&folder.join(JUDGE_FILE))?, folder.join(HEAD_FILE));
        let (weights, eye): (Weights, _) =
            (stored::weights(&path)?, Eye(Dinov2::load(&folder.to_string_lossy(), 0, 0)?, turns(record.blocks)));
        let head = weights.get("head", (eye.0.width(), 1), 0.0).map_err(|error| Error::new(&path, error))?;
        Ok(Self { record, head: head.detach().to_device(eye.0.weights().device())?, eye })
    }

    pub(crate) fn scores(&self, portraits: &[Portrait]) -> Result<Vec<f64>> {
        if portraits.is_empty() {
            return Ok(Vec::new());
        }
        let scores: Vec<f32> = self.eye.features(portraits)?.matmul(&self.head)?.flatten_all()?.to_vec1()?;
        Ok(scores.into_iter().map(f64::from).collect())
    }

    pub(crate) fn basis(&self) -> String {
        let Record { base, choices, graphs, .. } = &self.record;
        format!("Predicted from pixels, by {base} fitted to {choices} choices on {graphs} graphs.")
    }

    /// For each trial, the shares by weights that never saw its graph, and whether those are a fold's.
    pub(crate) fn blind_shares(&self, choices: &Choices) -> Result<Vec<(Vec<f64>, bool)>> {
        let known = |drawing: &Drawing| self.record.held_out.get(&drawing.fingerprint).map(|&score| f64::from(score));
        let score = |drawing: &Drawing| {
            known(drawing)
                .map_or_else(|| Ok(self.scores(&drawing.portraits().take(1).collect::<Result<Vec<_>>>()?)?[0]), Ok)
        };
        let scores = choices.drawings.par_iter().map(score).collect::<Result<Vec<_>>>()?;
        let trial = |shown: &Vec<usize>| {
            (
                softmax(&Vec::from_iter(shown.iter().map(|&at| scores[at]))),
                shown.iter().any(|&at| known(&choices.drawings[at]).is_some()),
            )
        };
        Ok(choices.trials.iter().map(|own| trial(&own.shown)).collect())
    }
}
