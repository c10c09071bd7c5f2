//! Trains a judge by the soft multiclass loss: the cross-entropy between the softmax of the scores and the shares of the votes.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use candle_core::Tensor;
use indexmap::IndexSet;
use neural::{Dinov2, Failure, File, History, Run, Schedule, Task, Weights, stored};
use rayon::prelude::*;

use super::{Eye, HEAD_FILE, JUDGE_FILE, Record, Vision, turns};
use crate::choices::{Choices, Drawing, Trial};
use crate::{Error, Estimate, Result};

/// About how many drawings are in a step.
const BATCH: usize = 32;
/// Where blocks are trained, one in this many graphs is kept to stop on. A head alone is held by its prior, and learns from all.
const STOPPING: usize = 8;
/// The head is drawn towards zero with the force of this many choices.
const PRIOR_CHOICES: f64 = 100.0;
/// The head's weights are multiplied by this, so that one rate suits both it and the blocks.
const GAIN: f64 = 30.0;
const RATE: f32 = 1e-4;

/// How to train.
#[derive(Debug, Clone)]
pub struct Plan {
    /// A folder, or a name on Hugging Face.
    pub base: String,
    /// How many of the last blocks to train with the head.
    pub blocks: usize,
    /// The most parts that the graphs are split into, to score each by a training without it.
    pub folds: usize,
    /// The most passes over the graphs.
    pub epochs: usize,
    /// The most time that all the fitting may take.
    pub budget: Option<Duration>,
    /// Seeds the order of the graphs.
    pub seed: u64,
}

/// One graph in one kind of picture.
struct Example<'a> {
    graph: usize,
    view: usize,
    drawings: IndexSet<usize>,
    trials: Vec<&'a Trial>,
}

struct Training<'a> {
    encoder: &'a Dinov2,
    /// For each drawing, each of its pictures as far as the frozen blocks take it.
    begun: Vec<Vec<Tensor>>,
    /// What each feature is multiplied by: the gain, over its standard deviation.
    scales: Tensor,
    choices: usize,
    is_frozen: bool,
}

impl Example<'_> {
    fn votes(&self) -> usize {
        self.trials.iter().map(|trial| trial.votes.len()).sum()
    }
}

impl Training<'_> {
    fn own_head(&self) -> Result<Tensor, Failure> {
        self.encoder.weights().get("head", (self.encoder.width(), 1), 0.0)
    }

    fn head(&self) -> Result<Tensor, Failure> {
        self.own_head()? * &self.scales
    }

    fn scores(&self, example: &Example) -> Result<Tensor, Failure> {
        let begun = example.drawings.iter().map(|&at| &self.begun[at][example.view.min(self.begun[at].len() - 1)]);
        self.encoder.finish(&Vec::from_iter(begun))?.matmul(&self.head()?)?.flatten_all()
    }

    /// The sum of the losses of its choices.
    fn loss(&self, example: &Example) -> Result<Tensor, Failure> {
        let (count, device) = (example.drawings.len(), self.scales.device());
        let (mut hidden, mut votes) =
            (vec![-1e4f32; example.trials.len() * count], vec![0f32; example.trials.len() * count]);
        for (row, trial) in example.trials.iter().enumerate() {
            let cell = |place: usize| row * count + example.drawings.get_index_of(&trial.shown[place]).unwrap_or(0);
            (0..trial.shown.len()).for_each(|place| hidden[cell(place)] = 0.0);
            trial.votes.iter().for_each(|&(_, place)| votes[cell(place)] += 1.0);
        }
        let logits = Tensor::from_vec(hidden, ((), count), device)?.broadcast_add(&self.scores(example)?)?;
        (candle_nn::ops::log_softmax(&logits, 1)? * Tensor::from_vec(votes, ((), count), device)?)?.sum_all()?.neg()
    }

    fn fit(
        &self,
        examples: &[&Example],
        schedule: &Schedule,
        run: &Run,
        identity: impl std::hash::Hash,
    ) -> Result<History> {
        let graphs = IndexSet::<usize>::from_iter(examples.iter().map(|own| own.graph));
        let is_stopping = |own: &&Example| graphs.get_index_of(&own.graph).is_some_and(|at| at % STOPPING == 0);
        let (stopped, taught): (Vec<&Example>, Vec<_>) = if self.is_frozen {
            (examples.into(), examples.into())
        } else {
            examples.iter().copied().partition(is_stopping)
        };
        let prior = || self.own_head()?.sqr()?.sum_all()? * (GAIN * GAIN * PRIOR_CHOICES / self.choices as f64);
        let mean_votes = taught.iter().map(|own| own.votes()).sum::<usize>() as f64 / taught.len() as f64;
        let loss = |batch: &[usize]| {
            let fit = Tensor::stack(&batch.iter().map(|&at| self.loss(taught[at])).collect::<Result<Vec<_>, _>>()?, 0)?
                .mean_all()?;
            (fit / mean_votes)? + prior()?
        };
        let validation = || {
            let sum = stopped.iter().map(|own| self.loss(own)?.to_scalar::<f32>()).sum::<Result<f32, _>>()?;
            Ok(sum / stopped.iter().map(|own| own.votes()).sum::<usize>() as f32 + prior()?.to_scalar::<f32>()?)
        };
        let task = Task { examples: taught.len(), loss: &loss, validation: &validation };
        Ok(History { sets_none_aside: self.is_frozen, ..self.encoder.weights().fit(&task, schedule, run, identity)? })
    }
}

impl Vision {
    /// Trains on the choices under `data`: once without each fold of the graphs, and then on all. Returns the files of its folder,
    /// with its record last, and how the last training went.
    pub fn train(data: &Path, plan: &Plan, run: &Run) -> Result<(Vec<File>, Record, History)> {
        let choices = Choices::made(data, true)?;
        let (graphs, mut order) = (choices.graphs.len(), Vec::from_iter(0..choices.graphs.len()));
        if graphs < 3 {
            return Err(Error::new(
                data,
                "it needs choices on at least three graphs: to learn from, to stop on and to score on",
            ));
        }
        fastrand::Rng::with_seed(plan.seed).shuffle(&mut order);
        (run.watch)(&format!("Loading {}", plan.base));
        let (eye, done) =
            (Eye(Dinov2::load(&plan.base, plan.blocks, plan.seed)?, turns(plan.blocks)), AtomicUsize::new(0));
        let mut trials = vec![Vec::new(); graphs];
        choices.trials.iter().for_each(|trial| trials[trial.graph].push(trial));
        let shown = IndexSet::<usize>::from_iter(choices.trials.iter().flat_map(|trial| trial.shown.clone()));
        let begin = |(at, drawing): (usize, &Drawing)| {
            (run.watch)(&format!(
                "Looking at drawing {} of {}",
                done.fetch_add(1, Ordering::Relaxed) + 1,
                choices.drawings.len()
            ));
            drawing.portraits().take(if shown.contains(&at) { 2 } else { 0 }).map(|own| eye.begin(&own?)).collect()
        };
        let begun: Vec<Vec<Tensor>> = choices.drawings.par_iter().enumerate().map(begin).collect::<Result<_>>()?;
        let views = begun.iter().map(Vec::len).max().unwrap_or(1);
        let example = |(graph, view): (usize, usize)| Example {
            graph,
            view,
            drawings: trials[graph].iter().flat_map(|trial| trial.shown.clone()).collect(),
            trials: trials[graph].clone(),
        };
        let examples =
            Vec::from_iter(order.iter().flat_map(|&graph| (0..views).map(move |view| (graph, view))).map(example));

        // The spread of the features needs no label, so it may come from every graph.
        let sample =
            shown.iter().step_by(shown.len().div_ceil(256)).map(|&at| Ok(eye.0.finish(&[&begun[at][0]])?.detach()));
        let spreads = (Tensor::cat(&sample.collect::<Result<Vec<_>>>()?, 0)?.var_keepdim(0)?.sqrt()? + 1e-3)?;
        let training = Training {
            encoder: &eye.0,
            begun,
            scales: (spreads.recip()?.t()?.contiguous()? * GAIN)?,
            choices: choices.count(),
            is_frozen: plan.blocks == 0,
        };
        training.head()?;
        let (first, folds, start) = (eye.0.weights().copies()?, plan.folds.clamp(3, graphs), Instant::now());
        let batch = (BATCH * graphs / shown.len()).max(1);
        let schedule = Schedule {
            epochs: plan.epochs,
            batch,
            rate: RATE,
            patience: if plan.blocks == 0 { plan.epochs } else { 3 },
            budget: plan.budget.map(|budget| budget / (folds as u32 + 1)),
            seed: plan.seed,
        };
        let identity = Vec::from_iter(choices.trials.iter().map(|trial| (choices.fingerprints(trial), &trial.votes)));
        let (mut held_out, mut history) = (BTreeMap::new(), History::default());
        for fold in 0..=folds {
            let watch = |line: &str| (run.watch)(&format!("Training {} of {}. {line}", fold + 1, folds + 1));
            let is_left_out = |at: usize| at / views % folds == fold;
            // Each fold stops on other graphs.
            let kept =
                (0..examples.len()).map(|at| (at + (fold + 1) * views) % examples.len()).filter(|&at| !is_left_out(at));
            first.iter().try_for_each(|(weight, value)| weight.set(value))?;
            history = training.fit(
                &Vec::from_iter(kept.map(|at| &examples[at])),
                &schedule,
                &Run { watch: &watch, ..*run },
                (&plan.base, &identity, fold, folds),
            )?;
            for example in (0..examples.len()).step_by(views).filter(|&at| is_left_out(at)).map(|at| &examples[at]) {
                let fingerprints = example.drawings.iter().map(|&at| choices.drawings[at].fingerprint);
                held_out.extend(fingerprints.zip(training.scores(example)?.to_vec1::<f32>()?));
            }
        }
        let agreement = |trials: &Vec<&Trial>| {
            trials.iter().fold([0.0; 2], |[equal, all], trial| {
                let pick =
                    crate::alignment::greatest(choices.fingerprints(trial).iter().map(|own| f64::from(held_out[own])));
                [
                    equal + trial.votes.iter().filter(|vote| vote.1 == pick).count() as f64,
                    all + trial.votes.len() as f64,
                ]
            })
        };
        let record = Record {
            format: stored::FORMAT,
            base: plan.base.clone(),
            blocks: plan.blocks,
            data: data.file_name().unwrap_or_default().to_string_lossy().into(),
            choices: choices.count(),
            graphs,
            seconds: start.elapsed().as_secs_f64(),
            alignment: Estimate::pooled(&Vec::from_iter(trials.iter().map(agreement)), plan.seed),
            held_out,
        };
        let head = Weights::of([("head".into(), training.head()?.detach())].into())?.to_bytes()?;
        Ok((
            [eye.0.files()?, vec![(HEAD_FILE, head), (JUDGE_FILE, stored::written(&record))]].concat(),
            record,
            history,
        ))
    }
}
