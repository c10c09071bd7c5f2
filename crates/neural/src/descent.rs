//! AdamW on tensors, as a learner for the one loop, with checkpoints.

use std::collections::{BTreeMap, HashMap};
use std::hash::{Hash, Hasher};
use std::path::{Path, PathBuf};
use std::sync::RwLock;
use std::time::{Duration, Instant};

use candle_core::{Error, Result, Tensor, Var, bail};

use crate::ops::change;
use crate::training::resume;
use crate::{History, Learner, Schedule, Weights};

const BETAS: [f32; 2] = [0.9, 0.999];
const EPSILON: f32 = 1e-8;
const DECAY: f32 = 0.01;
/// The rate rises over so many steps, until the moments mean something.
const WARM_UP: f32 = 10.0;
/// However large a checkpoint is, training gets this many times as long as writing it took.
const WORK: u32 = 20;

/// The folder of the checkpoints, in a model's own.
pub const CHECKPOINTS: &str = ".chartsight-checkpoints";

/// What is learnt.
pub struct Task<'a> {
    /// The number of examples.
    pub examples: usize,
    /// The mean loss of some of them.
    pub loss: &'a dyn Fn(&[usize]) -> Result<Tensor>,
    /// The loss on others. The weights for which it is least are kept.
    pub validation: &'a dyn Fn() -> Result<f32>,
}

/// Where a training is kept while it runs, and who is told how it goes.
#[derive(Clone, Copy)]
pub struct Run<'a> {
    /// The folder for a checkpoint, from which the same training goes on after a stop.
    pub folder: Option<&'a Path>,
    /// The least time between checkpoints.
    pub every: Duration,
    /// It is held for reading while a checkpoint is written, so that an interrupt can wait for that.
    pub writing: Option<&'a RwLock<()>>,
    /// Takes a line of progress.
    pub watch: &'a (dyn Fn(&str) + Sync),
}

impl Default for Run<'_> {
    fn default() -> Self {
        Self { folder: None, every: Duration::from_secs(60), writing: None, watch: &|_| {} }
    }
}

impl Run<'_> {
    /// Removes the checkpoints, once the model is safely written.
    pub fn finish(&self) {
        self.folder.iter().for_each(|folder| _ = std::fs::remove_dir_all(folder.join(CHECKPOINTS)));
    }
}

struct Descent<'a> {
    weights: BTreeMap<String, Var>,
    task: &'a Task<'a>,
    /// Each weight's moments and its best value so far, as `mean.NAME`, `square.NAME` and `best.NAME`.
    state: HashMap<String, Tensor>,
    steps: i32,
    run: Run<'a>,
    file: Option<PathBuf>,
    due: Instant,
    failure: Option<Error>,
}

impl Descent<'_> {
    fn descend(&mut self, batch: &[usize], rate: f32) -> Result<f64> {
        let loss = (self.task.loss)(batch)?;
        let (value, mut slopes, [first, second]) = (loss.to_scalar::<f32>()?, loss.backward()?, BETAS);
        if !value.is_finite() {
            bail!("the loss is no longer a number; try a lower rate")
        }
        drop(loss);
        self.steps += 1;
        let (rate, unbiased) = (rate * (self.steps as f32 / WARM_UP).min(1.0), (1.0 - second.powi(self.steps)).sqrt());
        let (scale, floor, kept) =
            (rate * unbiased / (1.0 - first.powi(self.steps)), EPSILON * unbiased, 1.0 - rate * DECAY);
        for (name, weight) in &self.weights {
            let Some(slope) = slopes.remove(weight).map(|slope| slope.detach()) else { continue };
            let names = ["mean", "square"].map(|part| format!("{part}.{name}"));
            let [mean, square] =
                names.each_ref().map(|name| self.state.remove(name).map_or_else(|| slope.zeros_like(), Ok));
            let mut moments = [mean?, square?];
            if let ([mean, square], true) = (&moments, slope.device().is_cpu()) {
                let slope = if slope.is_contiguous() && slope.layout().start_offset() == 0 {
                    slope
                } else {
                    slope.force_contiguous()?
                };
                // A mean that has all but died away is let go, since processors are slow on such numbers.
                change(
                    mean,
                    [&slope; 2],
                    move |mean, slope, _| if mean.abs() > 1e-30 { first * mean } else { 0.0 } + (1.0 - first) * slope,
                )?;
                change(square, [&slope; 2], move |square, slope, _| {
                    second * square + (1.0 - second) * (slope * slope + 1e-30)
                })?;
                change(weight, [mean, square], move |weight, mean, square| {
                    kept * weight - scale * mean / (square.sqrt() + floor)
                })?;
            } else {
                let blend =
                    |old: &Tensor, new: &Tensor, beta: f32| (old * f64::from(beta))? + (new * f64::from(1.0 - beta))?;
                moments = [blend(&moments[0], &slope, first)?, blend(&moments[1], &slope.sqr()?, second)?];
                let step = ((&moments[0] * f64::from(scale))? / (moments[1].sqrt()? + f64::from(floor))?)?;
                weight.set(&((weight.detach() * f64::from(kept))? - step)?)?;
            }
            self.state.extend(names.into_iter().zip(moments));
        }
        Ok(f64::from(value) * batch.len() as f64)
    }

    fn save(&self, path: &Path, history: &History) -> Result<()> {
        let all = self.weights.iter().map(|(name, own)| (name, own.as_tensor())).chain(&self.state);
        let notes = HashMap::from([("history".to_owned(), serde_json::json!(history).to_string())]);
        // It gets its name only when it is whole.
        let _whole = self.run.writing.map(RwLock::read);
        std::fs::create_dir_all(path.with_file_name(""))?;
        safetensors::serialize_to_file(all, Some(notes), &path.with_extension("part"))?;
        Ok(std::fs::rename(path.with_extension("part"), path)?)
    }

    fn restore(&mut self, bytes: &[u8]) -> Result<History> {
        let (_, header) = safetensors::SafeTensors::read_metadata(bytes)?;
        let history = header.metadata().as_ref().and_then(|notes| notes.get("history")).map_or("", String::as_str);
        let (history, device): (History, _) = (
            serde_json::from_str(history).map_err(Error::msg)?,
            self.weights.values().next().map(|own| own.device().clone()),
        );
        self.state = candle_core::safetensors::load_buffer(bytes, &device.unwrap_or(candle_core::Device::Cpu))?;
        for (name, weight) in &self.weights {
            weight.set(&self.state.remove(name).ok_or_else(|| Error::msg(format!("it has no {name}")))?)?;
        }
        self.steps = history.steps.len() as i32;
        Ok(history)
    }

    fn attempt<T>(&mut self, outcome: Result<T>) -> Option<T> {
        outcome
            .map_err(|error| self.failure = self.failure.take().or(Some(error)))
            .ok()
            .filter(|_| self.failure.is_none())
    }
}

impl Learner for Descent<'_> {
    fn examples(&self) -> usize {
        self.task.examples
    }

    fn step(&mut self, batch: &[usize], rate: f32) -> f64 {
        let loss = self.descend(batch, rate);
        self.attempt(loss).unwrap_or(f64::NAN)
    }

    fn validate(&self) -> f64 {
        (self.task.validation)().map_or(f64::NAN, f64::from)
    }

    fn keep(&mut self) {
        let best = self
            .weights
            .iter()
            .map(|(name, own)| Ok((format!("best.{name}"), own.detach().copy()?)))
            .collect::<Result<Vec<_>>>();
        let best = self.attempt(best);
        self.state.extend(best.into_iter().flatten());
    }

    fn reached(&mut self, history: &History, done: f32) {
        let latest = &history.steps[history.steps.len().saturating_sub(20)..];
        let (pass, loss) = (history.epochs.len() + 1, latest.iter().sum::<f32>() / latest.len() as f32);
        (self.run.watch)(&format!("Pass {pass}, {:.0}% of the way: loss {loss:.3}", 100.0 * done));
        if let Some(path) = self.file.clone().filter(|_| Instant::now() >= self.due) {
            let (start, saved) = (Instant::now(), self.save(&path, history).map_err(|error| error.with_path(&path)));
            self.attempt(saved);
            self.due = Instant::now()
                + if self.run.every.is_zero() { Duration::ZERO } else { self.run.every.max(start.elapsed() * WORK) };
        }
    }
}

impl Weights {
    /// Trains them. A checkpoint is taken up only by a training with the same `identity`, weights and schedule, whatever its budget.
    pub fn fit(&self, task: &Task, schedule: &Schedule, run: &Run, identity: impl Hash) -> Result<History> {
        // That also makes the weights that a network asks for as it runs.
        (task.loss)(&[0])?;
        let (weights, mut hasher, Schedule { epochs, batch, rate, seed, .. }) =
            (self.all(), twox_hash::XxHash3_64::new(), schedule);
        (identity, task.examples, epochs, batch, rate.to_bits(), seed).hash(&mut hasher);
        weights.iter().for_each(|(name, own)| (name, own.dims()).hash(&mut hasher));
        let file =
            run.folder.map(|folder| folder.join(CHECKPOINTS).join(format!("{:016x}.safetensors", hasher.finish())));
        let mut descent = Descent {
            weights,
            task,
            state: HashMap::new(),
            steps: 0,
            run: *run,
            file: file.clone(),
            due: Instant::now() + run.every,
            failure: None,
        };
        let earlier = file.filter(|path| path.exists()).map(|path| {
            (run.watch)("Going on from the checkpoint");
            descent.restore(&std::fs::read(&path)?).map_err(|error| error.with_path(&path))
        });
        let history = resume(&mut descent, schedule, earlier.transpose()?.unwrap_or_default(), |_| {});
        descent.failure.map_or(Ok(()), Err)?;
        for (name, weight) in &descent.weights {
            weight.set(descent.state.get(&format!("best.{name}")).ok_or_else(|| {
                (task.validation)().err().unwrap_or(Error::msg("the validation loss is not a number"))
            })?)?;
        }
        Ok(history)
    }
}
