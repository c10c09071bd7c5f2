//! The model: a log-linear one, with a weight for each feature of a type of comparison in a picture.

use std::path::Path;

use indexmap::IndexMap;
use neural::{AdamW, Learner, Schedule};
use serde::{Deserialize, Serialize};

use crate::{Error, Result};

/// The file in a model's folder.
pub const FILE: &str = "takeaways.json";
const VERSION: u64 = 1;

/// A model stores its weights by these names, so a feature whose meaning changes must take a new name.
pub(crate) const FEATURES: [&str; 10] = [
    "same_element",
    "same_group",
    "two_to_two",
    "all_elements",
    "one_to_many",
    "one_pair_in_a_group",
    "crosswise_sets",
    "nearness",
    "alignment",
    "baseline_for_many",
];

pub(crate) type Vector = [f64; FEATURES.len()];
/// The features of each of the twelve types that a chart has a comparison of.
pub(crate) type Types = [Option<Vector>; 12];

/// A chart, and how many of people's takeaways from it were of each type.
pub(crate) type Example = (Types, [f64; 12]);

pub(crate) fn score(weights: &Vector, features: &Vector) -> f64 {
    weights.iter().zip(features).map(|(weight, feature)| weight * feature).sum()
}

/// The softmax of the types' scores.
pub(crate) fn shares(weights: &Vector, types: &Types) -> [f64; 12] {
    let masses = types.map(|features| features.map_or(0.0, |features| score(weights, &features).exp()));
    let all: f64 = masses.iter().sum();
    masses.map(|mass| if all > 0.0 { mass / all } else { 0.0 })
}

struct Fitting<'a> {
    examples: &'a [&'a Example],
    weights: [f32; FEATURES.len()],
    kept: Vector,
    optimiser: AdamW,
}

impl Fitting<'_> {
    /// The negative log posterior under a standard normal prior on each weight, and its gradient.
    fn loss(&self) -> (f64, Vector) {
        let weights = self.weights.map(f64::from);
        let (mut loss, mut gradient) = (score(&weights, &weights) / 2.0, weights);
        for (types, counts) in self.examples {
            let (predicted, present) =
                (shares(&weights, types), || (0..12).filter_map(|kind| Some((kind, types[kind]?))));
            let all: f64 = present().map(|(kind, _)| counts[kind]).sum();
            for (kind, features) in present() {
                loss -= counts[kind] * predicted[kind].ln();
                gradient
                    .iter_mut()
                    .zip(features)
                    .for_each(|(slope, feature)| *slope += (all * predicted[kind] - counts[kind]) * feature);
            }
        }
        (loss, gradient)
    }
}

/// The loss is convex and the examples few, so they are one batch, and none is set aside.
impl Learner for Fitting<'_> {
    fn examples(&self) -> usize {
        1
    }

    fn step(&mut self, _: &[usize], rate: f32) -> f64 {
        let (loss, gradient) = self.loss();
        self.optimiser.step(&mut self.weights, [(0, &gradient.map(|slope| slope as f32)[..])].into_iter(), rate);
        loss
    }

    fn validate(&self) -> f64 {
        self.loss().0
    }

    fn keep(&mut self) {
        self.kept = self.weights.map(f64::from);
    }
}

/// A trained model.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Model {
    #[serde(rename = "chartsight.takeaways")]
    version: u64,
    /// The number of people's takeaways that it was fitted to.
    pub takeaways: usize,
    /// The number of layouts that those were of.
    pub layouts: usize,
    /// The weight of each feature.
    pub weights: IndexMap<String, f64>,
}

impl Model {
    pub(crate) fn fit(examples: &[&Example]) -> Self {
        let mut fitting = Fitting {
            examples,
            weights: Default::default(),
            kept: Default::default(),
            optimiser: AdamW::new(FEATURES.len(), 0.0),
        };
        neural::train(
            &mut fitting,
            &Schedule { epochs: 3000, batch: 1, rate: 0.05, patience: 3000, budget: None, seed: 0 },
            |_| {},
        );
        let weights = FEATURES
            .iter()
            .zip(fitting.kept)
            .map(|(name, weight)| (name.to_string(), (weight * 1e3).round() / 1e3))
            .collect();
        let takeaways = examples.iter().flat_map(|(_, counts)| counts).sum::<f64>() as usize;
        Self { version: VERSION, takeaways, layouts: examples.len(), weights }
    }

    fn parse(text: &str) -> Result<Self, String> {
        let file: serde_json::Value = serde_json::from_str(text).map_err(|error| error.to_string())?;
        match file["chartsight.takeaways"].as_u64() {
            Some(VERSION) => Self::deserialize(file).map_err(|error| error.to_string()),
            Some(other) => {
                Err(format!("it is in format {other}, and this version of Chartsight reads format {VERSION}"))
            }
            None => Err("it was not made by `chartsight train takeaways`".into()),
        }
    }

    /// The built-in model.
    pub fn embedded() -> Self {
        Self::parse(include_str!("../../weights/takeaways.json")).expect("the embedded model is valid")
    }

    /// Loads a model's folder.
    pub fn load(folder: &Path) -> Result<Self> {
        let path = folder.join(FILE);
        let text = std::fs::read_to_string(&path).map_err(|error| Error::file(&path, error))?;
        Self::parse(&text).map_err(|cause| Error::file(&path, cause))
    }

    /// The contents of its file.
    pub fn to_json(&self) -> String {
        format!("{:#}\n", serde_json::json!(self))
    }

    pub(crate) fn vector(&self) -> Vector {
        FEATURES.map(|name| self.weights.get(name).map_or(0.0, |weight| weight.clamp(-30.0, 30.0)))
    }
}
