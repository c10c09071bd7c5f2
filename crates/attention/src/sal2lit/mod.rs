//! Sal2Lit: a person's literacy, from where they looked at a few charts (section 5 of the paper).

mod network;
mod train;

use std::path::Path;

use candle_core::Device;
use indexmap::IndexMap;
use neural::Weights;
use serde::{Deserialize, Serialize};
use stats::Estimate;
pub use train::Plan;

use crate::features::{Features, Prepared, features, map_of};
use crate::{Cohort, Error, Map, Result, stored};

/// The names of a model's files in its folder: its record, its network, and its groups' maps.
pub const FILES: [&str; 3] = ["literacy.json", "literacy.safetensors", "groups.safetensors"];

/// What is recorded of a model.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Record {
    format: u32,
    /// The number of people that it was trained on.
    pub people: usize,
    /// The number of levels, which are quantiles of those people.
    pub levels: usize,
    /// The charts that it needs, the most telling first, each with its width and height.
    pub charts: IndexMap<String, [usize; 2]>,
    /// By test.
    pub tests: IndexMap<String, Accuracy>,
    /// The mean and the standard deviation of each input.
    scales: Vec<[f64; 2]>,
}

/// How well one test's level is told.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Accuracy {
    /// On people who had no part in the groups' maps, the choice of charts or the training; with its 95% interval.
    pub accuracy: Estimate,
    /// That of always naming the commonest level.
    pub chance: f64,
    /// The share of each feature in the integrated gradients.
    pub importance: IndexMap<String, f64>,
}

/// A trained model.
pub struct Sal2Lit {
    /// Its record.
    pub record: Record,
    weights: Weights,
    groups: Vec<[Map; 4]>,
}

/// One person's level in one test.
#[derive(Debug, Clone, Serialize)]
pub struct Level {
    /// From 1.
    pub level: usize,
    /// The chance of each.
    pub chances: Vec<f32>,
}

/// Standardised, with what is missing at the mean.
fn inputs(features: impl Iterator<Item = Features>, scales: &[[f64; 2]]) -> Vec<f32> {
    features
        .flatten()
        .zip(scales)
        .map(|(own, [mean, spread])| {
            Some((own - mean) / spread).filter(|own| own.is_finite()).map_or(0.0, |own| own.clamp(-5.0, 5.0) as f32)
        })
        .collect()
}

fn likeliest(chances: &[f32]) -> usize {
    (0..chances.len()).max_by(|&a, &b| chances[a].total_cmp(&chances[b])).unwrap_or(0)
}

impl Sal2Lit {
    /// The contents of its [`FILES`].
    pub fn files(&self) -> Result<[Vec<u8>; 3]> {
        let tensor = |(at, map): (usize, &Map)| {
            Ok((at.to_string(), candle_core::Tensor::from_slice(&map.values, (map.height, map.width), &Device::Cpu)?))
        };
        let groups = Weights::of(self.groups.iter().flatten().enumerate().map(tensor).collect::<Result<_>>()?)?;
        Ok([stored::written(&self.record), self.weights.to_bytes()?, groups.to_bytes()?])
    }

    /// From its folder.
    pub fn load(folder: &Path) -> Result<Self> {
        let (record, maps): (Record, _) =
            (stored::record(&folder.join(FILES[0]))?, stored::weights(&folder.join(FILES[2]))?);
        let group = |(chart, pixels): (usize, &[usize; 2])| {
            let mut all = [(); 4].map(|()| map_of(&[], pixels.map(|side| side.min(10_000))));
            for (at, map) in all.iter_mut().enumerate() {
                map.values =
                    maps.get(&(4 * chart + at).to_string(), (map.height, map.width), 0.0)?.flatten_all()?.to_vec1()?;
            }
            Ok(all)
        };
        let groups = record
            .charts
            .values()
            .enumerate()
            .map(group)
            .collect::<candle_core::Result<_>>()
            .map_err(|error| Error::new(&folder.join(FILES[2]), error))?;
        let model = Self { weights: stored::weights(&folder.join(FILES[1]))?, record, groups };
        model
            .chances(vec![0.0; model.record.scales.len()])
            .map_err(|error| Error::new(&folder.join(FILES[1]), error))?;
        Ok(model)
    }

    fn chances(&self, row: Vec<f32>) -> candle_core::Result<Vec<Vec<f32>>> {
        Ok(network::chances(&self.weights, &[row], [self.record.tests.len(), self.record.levels])?.remove(0))
    }

    /// For each person, their level in each test, or the name of a chart that it needs and they have no points on.
    pub fn estimate(&self, cohort: &Cohort) -> Result<Vec<Result<Vec<Level>, &str>>> {
        let cases =
            Vec::from_iter(self.record.charts.keys().map(|name| cohort.cases.iter().find(|case| case.name == *name)));
        cases
            .iter()
            .zip(self.record.charts.values())
            .try_for_each(|(case, &size)| case.map_or(Ok(()), |case| case.check(size)))
            .map_err(Error::Unfit)?;
        let groups = Vec::from_iter(self.groups.iter().map(|maps| maps.each_ref().map(Prepared::new)));
        let person = |person: usize| {
            let chart = |(at, &size): (usize, &[usize; 2])| {
                let viewing = cases[at]
                    .and_then(|case| {
                        case.viewings.iter().find(|viewing| viewing.person == person && !viewing.points.is_empty())
                    })
                    .ok_or(at)?;
                let map = map_of(&viewing.points, size);
                Ok(features(viewing, &map, Prepared::new(&map).as_ref(), &groups[at]))
            };
            Ok(match self.record.charts.values().enumerate().map(chart).collect::<Result<Vec<_>, usize>>() {
                Ok(all) => Ok(self
                    .chances(inputs(all.into_iter(), &self.record.scales))?
                    .into_iter()
                    .map(|chances| Level { level: likeliest(&chances) + 1, chances })
                    .collect()),
                Err(at) => Err(self.record.charts.get_index(at).map_or("", |(name, _)| name)),
            })
        };
        (0..cohort.people.len()).map(person).collect()
    }
}
