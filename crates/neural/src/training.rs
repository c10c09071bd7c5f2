//! Epochs, batches, early stopping and a time budget, for anything that learns by gradient steps.

use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

/// A model with its examples.
pub trait Learner {
    /// The number of training examples.
    fn examples(&self) -> usize;
    /// Takes one step on these examples at this learning rate, and returns the sum of their losses.
    fn step(&mut self, batch: &[usize], rate: f32) -> f64;
    /// The loss by which the best weights are chosen, as a rule on examples that are never stepped on.
    fn validate(&self) -> f64;
    /// Remembers the present weights as the best so far.
    fn keep(&mut self);
    /// Is told after each step how far training has come, from 0 to 1.
    fn reached(&mut self, _: &History, _done: f32) {}
}

/// How to train.
#[derive(Debug, Clone, Copy)]
pub struct Schedule {
    /// The most passes over the examples.
    pub epochs: usize,
    /// Examples in a step.
    pub batch: usize,
    /// The learning rate at the start. It falls in a straight line to nothing, by the end of the passes or of the time.
    pub rate: f32,
    /// Training stops after this many epochs without a better validation loss.
    pub patience: usize,
    /// Training stops after this long.
    pub budget: Option<Duration>,
    /// Seeds the order of the examples.
    pub seed: u64,
}

/// The losses after one pass.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
#[allow(missing_docs, reason = "the names say it all")]
pub struct Epoch {
    pub number: usize,
    pub loss: f64,
    pub validation_loss: f64,
}

/// A training so far.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct History {
    /// Each finished pass.
    pub epochs: Vec<Epoch>,
    /// The mean loss of each step.
    pub steps: Vec<f32>,
    /// The number of steps in a whole pass.
    pub steps_in_pass: usize,
    /// The time that it has taken.
    pub seconds: f64,
    /// Whether its validation losses are of the examples that it learns from.
    #[serde(skip)]
    pub sets_none_aside: bool,
}

impl History {
    /// The least validation loss, which is that of the weights that are kept.
    pub fn least(&self) -> f64 {
        self.epochs.iter().map(|epoch| epoch.validation_loss).fold(f64::INFINITY, f64::min)
    }
}

/// Trains, telling `watch` of each epoch. The learner is left holding its best weights through [`Learner::keep`].
pub fn train(learner: &mut impl Learner, schedule: &Schedule, watch: impl FnMut(&Epoch)) -> Vec<Epoch> {
    resume(learner, schedule, History::default(), watch).epochs
}

/// Goes on after the steps that were taken. A step whose loss is not a number ends it.
pub(crate) fn resume(
    learner: &mut impl Learner,
    schedule: &Schedule,
    mut history: History,
    mut watch: impl FnMut(&Epoch),
) -> History {
    let (start, earlier, mut random) = (Instant::now(), history.seconds, fastrand::Rng::with_seed(schedule.seed));
    let spent = |seconds: f64| schedule.budget.map_or(0.0, |budget| (seconds / budget.as_secs_f64()).min(1.0) as f32);
    let mut order: Vec<usize> = (0..learner.examples()).collect();
    history.steps_in_pass = order.len().div_ceil(schedule.batch);
    for number in 1..=schedule.epochs {
        random.shuffle(&mut order);
        if number <= history.epochs.len() {
            continue;
        }
        let first = (number - 1) * history.steps_in_pass;
        for (at, batch) in order.chunks(schedule.batch).enumerate().skip(history.steps.len().saturating_sub(first)) {
            let done =
                ((number - 1) * order.len() + at * schedule.batch) as f32 / (schedule.epochs * order.len()) as f32;
            let done = if history.steps.is_empty() { done } else { done.max(spent(history.seconds)) };
            let loss = learner.step(batch, schedule.rate * (1.0 - done));
            if loss.is_nan() {
                return history;
            }
            history.steps.push((loss / batch.len() as f64) as f32);
            history.seconds = earlier + start.elapsed().as_secs_f64();
            learner.reached(&history, done);
            if spent(history.seconds) >= 1.0 {
                break;
            }
        }
        let own = &history.steps[first.min(history.steps.len())..];
        let epoch = Epoch {
            number,
            loss: own.iter().copied().map(f64::from).sum::<f64>() / own.len().max(1) as f64,
            validation_loss: learner.validate(),
        };
        watch(&epoch);
        history.epochs.push(epoch);
        let best = history.epochs.iter().fold((0, f64::INFINITY), |best, own| {
            if own.validation_loss <= best.1 { (own.number, own.validation_loss) } else { best }
        });
        if best.0 == number {
            learner.keep();
        }
        if spent(history.seconds) >= 1.0 || number - best.0 >= schedule.patience {
            break;
        }
    }
    history
}

/// AdamW (Loshchilov and Hutter, 2019) for a slice of weights of which a step may touch only a few.
#[derive(Debug, Clone)]
pub struct AdamW {
    moments: Vec<[f32; 2]>,
    decay: f32,
    steps: i32,
}

impl AdamW {
    const BETAS: [f32; 2] = [0.9, 0.999];

    /// An optimiser for this many weights.
    pub fn new(weights: usize, decay: f32) -> Self {
        Self { moments: vec![[0.0; 2]; weights], decay, steps: 0 }
    }

    /// Takes a step. Each gradient comes with the index of its first weight; weights without one are left alone.
    pub fn step<'a>(&mut self, weights: &mut [f32], gradients: impl Iterator<Item = (usize, &'a [f32])>, rate: f32) {
        self.steps += 1;
        let [first, second] = Self::BETAS;
        let scale = rate * (1.0 - second.powi(self.steps)).sqrt() / (1.0 - first.powi(self.steps));
        for (start, gradient) in gradients {
            for ((weight, [mean, square]), slope) in
                weights[start..].iter_mut().zip(&mut self.moments[start..]).zip(gradient)
            {
                *mean = first * *mean + (1.0 - first) * slope;
                *square = second * *square + (1.0 - second) * slope * slope;
                *weight -= scale * *mean / (square.sqrt() + 1e-3) + rate * self.decay * *weight;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Learns the slope of y = 3x, and is validated against a slope of its own.
    struct Slope {
        weight: [f32; 1],
        kept: f32,
        validated_against: f32,
        optimiser: AdamW,
    }

    impl Learner for Slope {
        fn examples(&self) -> usize {
            40
        }

        fn step(&mut self, batch: &[usize], rate: f32) -> f64 {
            let error = self.weight[0] - 3.0;
            let gradient = [batch.iter().map(|&x| error * (x * x) as f32).sum()];
            self.optimiser.step(&mut self.weight, [(0, &gradient[..])].into_iter(), rate);
            f64::from(error * error)
        }

        fn validate(&self) -> f64 {
            f64::from(self.weight[0] - self.validated_against).abs()
        }

        fn keep(&mut self) {
            self.kept = self.weight[0];
        }
    }

    fn run(validated_against: f32, budget: Option<Duration>) -> (f32, usize) {
        let mut slope = Slope { weight: [0.0], kept: 0.0, validated_against, optimiser: AdamW::new(1, 0.0) };
        let history =
            train(&mut slope, &Schedule { epochs: 60, batch: 4, rate: 0.03, patience: 3, budget, seed: 1 }, |_| {});
        (slope.kept, history.len())
    }

    #[test]
    fn learns() {
        assert!((run(3.0, None).0 - 3.0).abs() < 0.05);
    }

    #[test]
    fn stops_early_and_keeps_the_best_weights() {
        let (kept, epochs) = run(1.0, None);
        assert!((kept - 1.0).abs() < 0.2 && epochs < 10, "{kept} after {epochs}");
    }

    #[test]
    fn stops_when_the_time_is_spent() {
        assert_eq!(run(3.0, Some(Duration::ZERO)).1, 1);
    }
}
