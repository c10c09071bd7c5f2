//! The model: a weight for each quality of a drawing.

use std::path::Path;

use indexmap::IndexMap;
use network::Measures;
use serde::{Deserialize, Serialize};

use crate::{Error, Result};

/// The file in a model's folder.
pub const FILE: &str = "preference.json";
const VERSION: u64 = 1;

type Quality = fn(&Measures) -> f64;

/// Each is turned so that more is better, and scaled so that a clear difference is about one. A model stores its
/// weights by these names, so a quality whose meaning changes must take a new name.
pub(crate) const QUALITIES: [(&str, Quality); 9] = [
    ("stress", |of| -(of.stress + 0.05).ln() * 2.0),
    ("crossings", |of| -(of.crossings + 1.0 + of.edges as f64 / 10.0).ln() * 2.0),
    ("crossing_angle", |of| of.crossing_angle / 20.0),
    ("angular_resolution", |of| of.angular_resolution * 6.0),
    ("edge_length_spread", |of| -of.edge_length_spread.min(1.5) * 6.0),
    ("neighbourhood_preservation", |of| of.neighbourhood_preservation * 6.0),
    ("node_occlusion", |of| -of.node_occlusion * 6.0),
    ("edge_occlusion", |of| -of.edge_occlusion * 6.0),
    ("symmetry", |of| of.symmetry * 4.0),
];

pub(crate) type Vector = [f64; QUALITIES.len()];
type Weights = IndexMap<String, f64>;

pub(crate) fn qualities(measures: &Measures) -> Vector {
    QUALITIES.map(|(_, quality)| quality(measures))
}

/// A drawing as numbers: the qualities that the model weighs.
pub fn embedding(measures: &Measures) -> Vec<f64> {
    qualities(measures).into()
}

pub(crate) fn softmax(scores: &[f64]) -> Vec<f64> {
    let most = scores.iter().copied().fold(f64::MIN, f64::max);
    let all: f64 = scores.iter().map(|score| (score - most).exp()).sum();
    scores.iter().map(|score| (score - most).exp() / all).collect()
}

/// What is learnt.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Parameters {
    pub weights: Vector,
    /// The share of choices that are made at random, however clear the case. Without it, those few would flatten all
    /// the weights.
    pub lapse: f64,
}

impl Parameters {
    /// The softmax of the drawings' scores.
    pub fn attentive(&self, drawings: &[Vector]) -> Vec<f64> {
        let score = |drawing: &Vector| drawing.iter().zip(&self.weights).map(|(a, b)| a * b).sum();
        softmax(&Vec::from_iter(drawings.iter().map(score)))
    }

    /// An attentive share, with the lapses spread over `count` drawings.
    pub fn lapsed(&self, share: f64, count: usize) -> f64 {
        (1.0 - self.lapse) * share + self.lapse / count as f64
    }

    pub fn shares(&self, drawings: &[Vector]) -> Vec<f64> {
        self.attentive(drawings).into_iter().map(|share| self.lapsed(share, drawings.len())).collect()
    }

    pub fn named(&self) -> Weights {
        let all = QUALITIES.iter().map(|(name, _)| *name).zip(self.weights).chain([("lapse", self.lapse)]);
        all.map(|(name, weight)| (name.to_owned(), (weight * 1e4).round() / 1e4)).collect()
    }

    fn of(weights: &Weights) -> Self {
        let get = |name: &str| weights.get(name).map_or(0.0, |weight| weight.clamp(-1e6, 1e6));
        Self { weights: QUALITIES.map(|(name, _)| get(name)), lapse: get("lapse").clamp(0.0, 1.0) }
    }
}

/// The weights that the same training gives without some of the graphs.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Fold {
    /// Fingerprints of the drawings that were left out.
    pub without: Vec<u32>,
    pub weights: Weights,
}

/// A trained model.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Model {
    #[serde(rename = "chartsight.preference")]
    version: u64,
    /// The number of people's choices that it was fitted to.
    pub choices: usize,
    /// The number of graphs that those were on.
    pub graphs: usize,
    /// The number of authors' drawings that it was fitted to.
    pub exemplars: usize,
    /// The weight of each quality, and the rate of lapses.
    pub weights: Weights,
    /// With these, any graph that it was trained on can be scored as unseen.
    pub(crate) folds: Vec<Fold>,
}

impl Model {
    pub(crate) fn new([choices, graphs, exemplars]: [usize; 3], parameters: &Parameters, folds: Vec<Fold>) -> Self {
        Self { version: VERSION, choices, graphs, exemplars, weights: parameters.named(), folds }
    }

    fn parse(text: &str) -> Result<Self, String> {
        let file: serde_json::Value = serde_json::from_str(text).map_err(|error| error.to_string())?;
        match file["chartsight.preference"].as_u64() {
            Some(VERSION) => Self::deserialize(file).map_err(|error| error.to_string()),
            Some(other) => {
                Err(format!("it is in format {other}, and this version of Chartsight reads format {VERSION}"))
            }
            None => Err("it was not made by `chartsight train preference`".into()),
        }
    }

    /// The built-in model.
    pub fn embedded() -> Self {
        Self::parse(include_str!("../weights/preference.json")).expect("the embedded model is valid")
    }

    /// Loads a model's folder.
    pub fn load(folder: &Path) -> Result<Self> {
        let path = folder.join(FILE);
        let text = std::fs::read_to_string(&path).map_err(|error| Error::new(&path, error))?;
        Self::parse(&text).map_err(|cause| Error::new(&path, cause))
    }

    /// The contents of its file.
    pub fn to_json(&self) -> String {
        format!("{}\n", serde_json::json!(self))
    }

    /// The share of people who are predicted to choose each of some drawings of one graph.
    pub fn shares(&self, drawings: &[Measures]) -> Vec<f64> {
        Parameters::of(&self.weights).shares(&Vec::from_iter(drawings.iter().map(qualities)))
    }

    /// What its predictions rest on.
    pub fn basis(&self) -> String {
        let Self { choices, graphs, exemplars, .. } = self;
        format!(
            "Predicted from geometry, by a model fitted to {choices} choices on {graphs} graphs and to {exemplars} authors' drawings."
        )
    }

    /// The weights that never saw the graph of some drawings, and whether those are a fold's.
    pub(crate) fn blind_to(&self, fingerprints: &[u32]) -> (Parameters, bool) {
        let fold =
            self.folds.iter().find(|fold| fingerprints.iter().any(|own| fold.without.binary_search(own).is_ok()));
        (Parameters::of(fold.map_or(&self.weights, |fold| &fold.weights)), fold.is_some())
    }
}
