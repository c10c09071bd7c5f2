//! Lit2Sal: attention from a picture, a question and a literacy (section 4 of the paper). Swin and BERT stay frozen.

mod head;
mod train;

use std::path::Path;

use candle_core::{Device, Tensor};
use head::{Encoded, GRID, SIDE};
use neural::{Encoder, Swin, Weights};
use scene::Bitmap;
use serde::{Deserialize, Serialize};
pub use train::Plan;

use crate::{Error, Look, Map, Result, Scores, Sight, stored};

/// The names of a model's files in its folder.
pub const FILES: [&str; 2] = ["attention.json", "attention.safetensors"];
/// The usual encoders of pictures and of questions.
pub const BASES: [&str; 2] = ["microsoft/swin-tiny-patch4-window7-224", "google-bert/bert-base-uncased"];

/// What is recorded of a model.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Record {
    format: u32,
    /// Its encoders.
    pub bases: [String; 2],
    /// The test whose scores it learnt from, if any.
    pub test: Option<String>,
    /// The number of people that it was trained on.
    pub people: usize,
    /// The number of pictures with their questions.
    pub cases: usize,
    /// The passes over them.
    pub epochs: usize,
    /// On people who had no part in training, for each bin of literacy and each of the same cases.
    pub held_out: Scores,
    /// The same if everyone is taken to be middling.
    pub without_literacy: Scores,
}

struct Encoders(Swin, Encoder);

/// A trained model.
pub struct Lit2Sal {
    /// Its record.
    pub record: Record,
    weights: Weights,
    encoders: Encoders,
}

impl Encoders {
    fn load([pictures, questions]: &[String; 2]) -> Result<Self> {
        Ok(Self(Swin::load(pictures)?, Encoder::load(questions)?))
    }

    /// A picture's tokens are Swin's last three stages, brought to one grid.
    fn encode(&self, picture: &Bitmap, question: &str) -> Result<Encoded> {
        let stages = self.0.encode(&neural::planes(&picture.resized([neural::SIDE; 2]).pixels))?;
        let doubled = Tensor::from_iter((0..GRID as u32).map(|at| at / 2), &Device::Cpu)?;
        let grids = [
            stages[1].reshape((GRID, 2, GRID, 2, ()))?.mean((1, 3))?,
            stages[2].clone(),
            stages[3].index_select(&doubled, 0)?.index_select(&doubled, 1)?,
        ];
        let picture = Tensor::cat(&grids.iter().map(head::standardised).collect::<candle_core::Result<Vec<_>>>()?, 2)?
            .reshape((GRID * GRID, ()))?;
        Ok(Encoded { picture, question: head::standardised(&self.1.tokens(question)?)? })
    }
}

fn predict(weights: &Weights, encoded: &Encoded, level: f32) -> Result<Map> {
    Ok(Map {
        width: SIDE,
        height: SIDE,
        values: head::forward(weights, encoded, &[level])?.exp()?.flatten_all()?.to_vec1()?,
    })
}

impl Lit2Sal {
    /// The contents of its [`FILES`].
    pub fn files(&self) -> Result<[Vec<u8>; 2]> {
        Ok([stored::written(&self.record), self.weights.to_bytes()?])
    }

    /// From its folder, with its encoders.
    pub fn load(folder: &Path) -> Result<Self> {
        let (record, weights): (Record, _) =
            (stored::record(&folder.join(FILES[0]))?, stored::weights(&folder.join(FILES[1]))?);
        Ok(Self { encoders: Encoders::load(&record.bases)?, record, weights })
    }

    pub(crate) fn map(&self, picture: &Bitmap, question: &str, level: Option<f64>) -> Result<Map> {
        if level.is_some() && self.record.test.is_none() {
            return Err(Error::Unfit("this model was trained without scores, so it knows nothing of literacy".into()));
        }
        let map = predict(&self.weights, &self.encoders.encode(picture, question)?, level.unwrap_or(0.5) as f32);
        map.map_err(|error| Error::new(FILES[1].as_ref(), error))
    }

    /// Predicts where a reader looks at a picture whose parts are known. Their level is a quantile of the people it learnt from.
    pub fn look(&self, picture: &Bitmap, sight: &Sight, question: &str, level: Option<f64>) -> Result<Look> {
        let Record { people, cases, test, .. } = &self.record;
        let test = test.as_ref().map(|test| format!(", with their scores in {test}")).unwrap_or_default();
        let basis = format!(
            "Trained on where {people} people looked at {cases} charts{test}. It was scored on other people, and not on other charts."
        );
        Ok(Look::new(sight, self.map(picture, question, level)?.resized(sight.marks.size()), None, basis))
    }
}
