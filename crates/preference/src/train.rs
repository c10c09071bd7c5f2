//! Fits the weights by the paper's soft multiclass loss: the cross-entropy between the softmax of the scores and the
//! shares of people's votes.

use std::path::Path;
use std::time::Duration;

use neural::{AdamW, Learner, Schedule};
use rayon::prelude::*;

use crate::choices::{Choices, Trial};
use crate::model::{Fold, Parameters, QUALITIES, Vector};
use crate::{Model, Result, exemplars};

const MOST_FOLDS: usize = 10;
/// The weights are drawn towards all being alike, with the force of this many choices, so that a quality on which the
/// choices are silent still counts a little.
const PRIOR_CHOICES: f64 = 40.0;
const PRIOR_WEIGHT: f64 = 0.3;
const PRIOR_LAPSE: f64 = 0.1;

/// The weights, and then the rate of lapses.
type Flat = [f64; QUALITIES.len() + 1];

/// How to train.
#[derive(Debug, Clone, Copy, Default)]
pub struct Training {
    /// The most time that fitting may take.
    pub budget: Option<Duration>,
    /// Seeds the order of the examples and the rivals of authors' drawings.
    pub seed: u64,
}

/// Drawings, and the share of the votes that each got.
pub(crate) struct Example {
    pub drawings: Vec<Vector>,
    pub shares: Vec<f64>,
    /// How many choices it counts for.
    pub weight: f64,
}

impl Example {
    fn of(trial: &Trial, choices: &Choices) -> Self {
        let (mut shares, weight) = (vec![0.0; trial.shown.len()], trial.votes.len() as f64);
        trial.votes.iter().for_each(|&(_, place)| shares[place] += 1.0 / weight);
        Self { drawings: choices.qualities(trial), shares, weight }
    }

    /// Returns the loss, and adds its gradient.
    fn loss(&self, parameters: &Parameters, gradient: &mut Flat) -> f64 {
        let (attentive, count) = (parameters.attentive(&self.drawings), self.drawings.len());
        let each = || attentive.iter().zip(&self.drawings);
        let expected: Vector = std::array::from_fn(|at| each().map(|(share, drawing)| share * drawing[at]).sum());
        let mut loss = 0.0;
        for ((own, drawing), share) in each().zip(&self.shares) {
            let predicted = parameters.lapsed(*own, count).max(1e-12);
            let pull = self.weight * share / predicted;
            loss -= self.weight * share * predicted.ln();
            for at in 0..QUALITIES.len() {
                gradient[at] -= pull * (1.0 - parameters.lapse) * own * (drawing[at] - expected[at]);
            }
            gradient[QUALITIES.len()] -= pull * (1.0 / count as f64 - own);
        }
        loss
    }
}

fn parameters(flat: Flat) -> Parameters {
    Parameters { weights: std::array::from_fn(|at| flat[at]), lapse: flat[QUALITIES.len()] }
}

fn prior() -> Flat {
    std::array::from_fn(|at| if at < QUALITIES.len() { PRIOR_WEIGHT } else { PRIOR_LAPSE })
}

struct Fitting<'a> {
    examples: Vec<&'a Example>,
    flat: [f32; QUALITIES.len() + 1],
    kept: Flat,
    optimiser: AdamW,
}

impl Fitting<'_> {
    /// The loss of some examples with their part of the prior's, and its gradient.
    fn loss(&self, batch: impl ExactSizeIterator<Item = usize>) -> (f64, Flat) {
        let (flat, force) = (self.flat.map(f64::from), PRIOR_CHOICES * batch.len() as f64 / self.examples.len() as f64);
        let apart: Flat = std::array::from_fn(|at| flat[at] - prior()[at]);
        let mut gradient = apart.map(|apart| 2.0 * force * apart);
        let fit: f64 = batch.map(|at| self.examples[at].loss(&parameters(flat), &mut gradient)).sum();
        (fit + apart.iter().map(|apart| force * apart * apart).sum::<f64>(), gradient)
    }
}

impl Learner for Fitting<'_> {
    fn examples(&self) -> usize {
        self.examples.len()
    }

    fn step(&mut self, batch: &[usize], rate: f32) -> f64 {
        let (loss, gradient) = self.loss(batch.iter().copied());
        self.optimiser.step(&mut self.flat, [(0, &gradient.map(|slope| slope as f32)[..])].into_iter(), rate);
        // No quality may count against a drawing, whatever it happens to go with in the examples.
        self.flat = self.flat.map(|weight| weight.max(0.0));
        self.flat[QUALITIES.len()] = self.flat[QUALITIES.len()].clamp(0.001, 0.9);
        loss
    }

    /// Ten numbers cannot learn their examples by heart, so none is set aside.
    fn validate(&self) -> f64 {
        self.loss(0..self.examples.len()).0
    }

    fn keep(&mut self) {
        self.kept = self.flat.map(f64::from);
    }
}

fn fit(examples: Vec<&Example>, training: &Training) -> Parameters {
    let (flat, batch) = (prior().map(|value| value as f32), examples.len().div_ceil(4).max(1));
    let mut fitting = Fitting { examples, flat, kept: prior(), optimiser: AdamW::new(flat.len(), 0.0) };
    let budget = training.budget.map(|budget| budget / (MOST_FOLDS as u32 + 1));
    let schedule = Schedule { epochs: 200, batch, rate: 0.02, patience: 200, budget, seed: training.seed };
    neural::train(&mut fitting, &schedule, |_| {});
    parameters(fitting.kept)
}

/// Trains on the sets under `data`: once on all, and once without each of up to ten folds of the graphs.
pub fn train(data: &Path, training: &Training) -> Result<Model> {
    let choices = Choices::read(data, false)?;
    let chosen: Vec<Example> = choices.trials.iter().map(|trial| Example::of(trial, &choices)).collect();
    let rivals = |&at: &usize| exemplars::examples(&choices.drawings[at], training.seed.wrapping_add(at as u64));
    let assumed: Vec<Example> = choices.exemplars.par_iter().flat_map_iter(rivals).collect();
    if chosen.is_empty() && assumed.is_empty() {
        return Err(crate::Error::new(data, "there is no choice or drawing in it to learn from"));
    }
    let folds = choices.graphs.len().min(MOST_FOLDS);
    let without = |fold: usize| {
        let kept = chosen.iter().zip(&choices.trials).filter(|(_, trial)| trial.graph % folds != fold);
        fit(kept.map(|(example, _)| example).chain(&assumed).collect(), training)
    };
    let fold = |fold: usize| {
        let trials = choices.trials.iter().filter(|trial| trial.graph % folds == fold);
        let seen: std::collections::BTreeSet<u32> = trials.flat_map(|trial| choices.fingerprints(trial)).collect();
        Fold { without: seen.into_iter().collect(), weights: without(fold).named() }
    };
    let counts = [choices.count(), choices.graphs.len(), choices.exemplars.len()];
    Ok(Model::new(counts, &without(folds), (0..folds).into_par_iter().map(fold).collect()))
}
