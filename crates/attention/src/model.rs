//! Weighs the cues.

use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::cues::{CUES, SIGMA};
use crate::{Error, Literacy, Look, Map, Result, Sight, stored};

/// The name of a model's file in its folder.
pub const FILE: &str = "look.json";
/// The share of attention that is assumed to go to what a question names.
const NAMED: f32 = 0.4;

/// The weight of each cue for a reader who has a question.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Model {
    pub(crate) format: u32,
    /// The number of charts that it was fitted to.
    pub charts: usize,
    /// The weights, by the cues' names.
    pub weights: Vec<(String, f64)>,
}

impl Model {
    pub(crate) fn new(charts: usize, weights: &[f64]) -> Self {
        Self {
            format: stored::FORMAT,
            charts,
            weights: CUES
                .iter()
                .zip(weights)
                .map(|((name, ..), weight)| (name.to_string(), (weight * 1e3).round() / 1e3))
                .collect(),
        }
    }

    /// The built-in one.
    pub fn embedded() -> Self {
        serde_json::from_str(include_str!("../weights/look.json")).expect("the embedded model is valid")
    }

    pub(crate) fn load(path: &Path) -> Result<Self> {
        let model: Self = stored::record(path)?;
        match model
            .weights
            .iter()
            .find(|(name, weight)| !(0.0..=1e3).contains(weight) || CUES.iter().all(|(own, ..)| own != name))
        {
            Some((name, _)) => Err(Error::new(path, format!("\"{name}\" is no cue, or its weight is out of range"))),
            None => Ok(model),
        }
    }

    pub(crate) fn mix(&self, sight: &Sight, cues: &[Map]) -> Map {
        let mut map = Map::new(sight.marks.size());
        for ((name, _, usual), cue) in CUES.iter().zip(cues) {
            let fitted = self.weights.iter().find(|(own, _)| own == name).map_or(0.0, |(_, weight)| *weight);
            map.add(cue, if sight.asks.is_some() { fitted } else { *usual } as f32);
        }
        let mut map = map.normalised();
        if !sight.named.is_empty() {
            map.add(
                &sight.rects(sight.named.iter().map(|&rect| (rect, 1.0))).blurred(SIGMA).normalised(),
                NAMED / (1.0 - NAMED),
            );
        }
        map.normalised()
    }

    /// Predicts where readers look: those of some literacy, or all together.
    pub fn look(&self, sight: &Sight, literacy: Option<Literacy>) -> Look {
        let fitted =
            format!("The weights were fitted to people who answered a question about each of {} charts.", self.charts);
        let basis = [
            if sight.is_scene {
                "The chart's parts are known."
            } else {
                "The chart's parts were found in its pixels, and its text was not read."
            },
            if sight.asks.is_some() {
                &fitted
            } else {
                "With no question, the weights are set by judgement and not fitted to people."
            },
            if sight.named.is_empty() { "" } else { "What the question names is assumed to draw 40% of attention." },
            if literacy.is_some() {
                "The effect of literacy is calibrated to published averages, and not trained on people."
            } else {
                ""
            },
        ];
        let basis = Vec::from_iter(basis.into_iter().filter(|sentence| !sentence.is_empty())).join(" ");
        Look::new(sight, self.mix(sight, &sight.cues()), literacy, basis)
    }
}
