//! Fits the ranker: at each step, the softmax over valid answers should put its weight on the right ones.

use foldhash::HashMap;
use neural::{AdamW, Learner, Schedule};
use rayon::prelude::*;

use super::Training;
use super::example::{Choice, Example};
use crate::Step;
use crate::features::hash;
use crate::ranker::{Ranker, log_softmax, output_key, score};

/// Several small networks are trained apart and averaged, which steadies their answers to unusual wording.
const MEMBERS: usize = 4;
const WIDTH: usize = 16;
/// A feature must be seen in this many examples to get weights.
const LEAST_SEEN: u32 = 4;
/// The share of features hidden at each step of training, so that no answer rests on one of them.
const DROPOUT: u64 = 15;
const DECAY: f32 = 0.3;
const SCHEDULE: Schedule = Schedule { epochs: 5, batch: 16, rate: 0.01, patience: 3, budget: None, seed: 0 };

type Row = [f32; WIDTH];

struct Network<'a> {
    examples: &'a [Example],
    validation: &'a [Example],
    /// The row of each step's output weights.
    outputs: [usize; 6],
    rows: Vec<Row>,
    best: Vec<Row>,
    optimiser: AdamW,
    random: fastrand::Rng,
}

/// The gradient of the rows that a batch touches.
type Gradient = indexmap::IndexMap<u32, Row, foldhash::fast::RandomState>;

fn add(sum: &mut Row, row: &Row) {
    sum.iter_mut().zip(row).for_each(|(sum, weight)| *sum += weight);
}

impl Network<'_> {
    /// The loss of one choice. With a gradient to add to, `salt` decides which features are hidden.
    fn loss(&self, choice: &Choice, salt: u64, gradient: Option<&mut Gradient>) -> f64 {
        let is_training = gradient.is_some();
        let is_shown = |index: &&u32| !is_training || hash!(salt, **index as usize) % 100 >= DROPOUT;
        let scale = if is_training { 100.0 / (100 - DROPOUT) as f32 } else { 1.0 };
        let total = |start: Row, features: &[u32]| {
            let mut sum = start;
            features.iter().filter(is_shown).for_each(|&index| add(&mut sum, &self.rows[index as usize]));
            sum
        };
        let starts = std::iter::once(0).chain(choice.candidates.iter().map(|(end, _)| *end));
        let features: Vec<&[u32]> =
            starts.zip(&choice.candidates).map(|(start, (end, _))| &choice.features[start..*end]).collect();
        let (question, output) = (total([0.0; WIDTH], &choice.question), self.outputs[choice.step as usize]);
        let sums: Vec<Row> = features.iter().map(|features| total(question, features).map(|sum| sum * scale)).collect();
        let mut scores: Vec<f32> = sums.iter().map(|sum| score(sum, &self.rows[output])).collect();
        log_softmax(&mut scores);
        let right: f32 = scores
            .iter()
            .zip(&choice.candidates)
            .filter(|(_, (_, is_right))| *is_right)
            .map(|(score, _)| score.exp())
            .sum::<f32>()
            .max(1e-12);
        if let Some(gradient) = gradient {
            let (mut of_question, mut of_output) = ([0.0; WIDTH], [0.0; WIDTH]);
            for (((sum, features), score), (_, is_right)) in
                sums.iter().zip(features).zip(scores).zip(&choice.candidates)
            {
                let slope = score.exp() * (1.0 - f32::from(*is_right) / right);
                if slope.abs() > 1e-3 {
                    let of_sum: Row = std::array::from_fn(|unit| {
                        slope * if unit == 0 { 1.0 } else { f32::from(sum[unit] > 0.0) * self.rows[output][unit] }
                    });
                    features
                        .iter()
                        .filter(is_shown)
                        .for_each(|&index| add(gradient.entry(index).or_default(), &of_sum));
                    add(&mut of_question, &of_sum);
                    add(&mut of_output, &sum.map(|hidden| slope * hidden.max(0.0)));
                }
            }
            (of_question[0], of_output[0]) = (0.0, 0.0);
            choice
                .question
                .iter()
                .filter(is_shown)
                .for_each(|&index| add(gradient.entry(index).or_default(), &of_question));
            add(gradient.entry(output as u32).or_default(), &of_output);
        }
        f64::from(-right.ln())
    }
}

impl Learner for Network<'_> {
    fn examples(&self) -> usize {
        self.examples.len()
    }

    fn step(&mut self, batch: &[usize], rate: f32) -> f64 {
        let (mut gradient, salt) = (Gradient::default(), self.random.u64(..));
        let choices = batch
            .iter()
            .flat_map(|&index| self.examples[index].0.iter().map(move |choice| (choice, hash!(salt, index))));
        let loss = choices.map(|(choice, salt)| self.loss(choice, salt, Some(&mut gradient))).sum();
        self.optimiser.step(
            self.rows.as_flattened_mut(),
            gradient.iter().map(|(&index, row)| (index as usize * WIDTH, &row[..])),
            rate,
        );
        loss
    }

    fn validate(&self) -> f64 {
        let choices = self.validation.iter().flat_map(|example| &example.0);
        choices.map(|choice| self.loss(choice, 0, None)).sum::<f64>() / self.validation.len().max(1) as f64
    }

    fn keep(&mut self) {
        self.best.clone_from(&self.rows);
    }
}

/// The keys that are seen often enough, in order. The examples' keys become indices into them.
fn index(examples: &mut [Example], validation: &mut [Example]) -> Vec<u32> {
    let mut seen = HashMap::<u32, (u32, usize)>::default();
    for (number, example) in examples.iter().enumerate() {
        for &key in example.0.iter().flat_map(|choice| choice.question.iter().chain(&choice.features)) {
            let (count, last) = seen.entry(key).or_insert((0, usize::MAX));
            *count += u32::from(std::mem::replace(last, number) != number);
        }
    }
    let mut keys: Vec<u32> = seen
        .into_iter()
        .filter(|(_, (count, _))| *count >= LEAST_SEEN)
        .map(|(key, _)| key)
        .chain(Step::ALL.map(output_key))
        .collect();
    keys.sort_unstable();
    keys.dedup();
    let indices: HashMap<u32, u32> = keys.iter().copied().zip(0..).collect();
    examples.par_iter_mut().chain(validation).flat_map(|example| &mut example.0).for_each(|choice| {
        let (mut start, old) = (0, std::mem::take(&mut choice.features));
        for (end, _) in &mut choice.candidates {
            choice
                .features
                .extend(old[std::mem::replace(&mut start, *end)..*end].iter().filter_map(|key| indices.get(key)));
            *end = choice.features.len();
        }
        choice.question = choice.question.iter().filter_map(|key| indices.get(key).copied()).collect();
    });
    keys
}

/// The ranker, its number of features and its members' mean validation loss.
pub(super) fn fit(
    mut examples: Vec<Example>,
    mut validation: Vec<Example>,
    training: &Training,
    watch: &(dyn Fn(&str) + Sync),
) -> (Ranker, usize, f64) {
    let keys = index(&mut examples, &mut validation);
    let outputs = Step::ALL.map(|step| keys.partition_point(|&key| key < output_key(step)));
    let rounds = MEMBERS.div_ceil(rayon::current_num_threads()) as u32;
    let member = |number: usize| {
        let seed = hash!(training.seed, number);
        let mut random = fastrand::Rng::with_seed(seed);
        let mut row = |size: f32| std::array::from_fn(|unit| if unit == 0 { 0.0 } else { (random.f32() - 0.5) * size });
        let rows: Vec<Row> =
            (0..keys.len()).map(|index| row(if outputs.contains(&index) { 1.0 } else { 0.05 })).collect();
        let optimiser = AdamW::new(rows.len() * WIDTH, DECAY);
        let mut network = Network {
            examples: &examples,
            validation: &validation,
            outputs,
            best: rows.clone(),
            rows,
            optimiser,
            random,
        };
        let schedule = Schedule { seed, budget: training.budget.map(|budget| budget / rounds), ..SCHEDULE };
        let history = neural::train(&mut network, &schedule, |epoch| {
            watch(&format!(
                "Network {} of {MEMBERS}, epoch {}: loss {:.3}, validation {:.3}",
                number + 1,
                epoch.number,
                epoch.loss,
                epoch.validation_loss
            ));
        });
        (network.best, history.iter().map(|epoch| epoch.validation_loss).fold(f64::INFINITY, f64::min))
    };
    let (members, losses): (Vec<Vec<Row>>, Vec<f64>) = (0..MEMBERS).into_par_iter().map(member).unzip();
    // Side by side, the members are one wide network whose score is the mean of theirs.
    let joined = |(index, &key): (usize, &u32)| {
        let share = if outputs.contains(&index) { 1.0 / MEMBERS as f32 } else { 1.0 };
        let linear = members.iter().map(|rows| rows[index][0]).sum::<f32>() / MEMBERS as f32;
        (
            key,
            std::iter::once(linear)
                .chain(members.iter().flat_map(|rows| rows[index][1..].iter().map(|weight| weight * share)))
                .collect(),
        )
    };
    (Ranker::new(keys.iter().enumerate().map(joined)), keys.len(), losses.iter().sum::<f64>() / MEMBERS as f64)
}
