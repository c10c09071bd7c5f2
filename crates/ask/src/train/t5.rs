//! Fine-tunes a T5 on the six steps.

use std::sync::Arc;
use std::time::Duration;

use neural::t5::{Lesson, T5};
use neural::{File, History, Run, Schedule, Task, Tuning, stored};
use serde::{Deserialize, Serialize};

use super::corpus::{Corpus, Source};
use super::gold::{Stop, Way};
use crate::tuned::{T5_FILE, Tuned};
use crate::{Answer, Error, Model, Result, Scores, Selection, eval};

/// One in this many right charts is set aside.
const VALIDATION: u64 = 16;
/// Lessons within about so many tokens of each other share a batch, so that little of it is padding.
const JITTER: usize = 24;

/// How to fine-tune.
#[derive(Debug, Clone)]
pub struct T5Plan {
    /// What it learns from.
    pub source: Source,
    /// A folder, or a name on Hugging Face.
    pub base: String,
    /// The rank of the additions that are trained in place of the weights.
    pub lora: Option<usize>,
    /// The most passes over the questions.
    pub epochs: usize,
    /// The questions in a step.
    pub batch: usize,
    /// The learning rate, if not the usual one.
    pub rate: Option<f32>,
    /// The most time that fitting may take.
    pub budget: Option<Duration>,
}

/// What is recorded of a fine-tuned T5.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct T5Record {
    format: u32,
    /// What it began as.
    pub base: String,
    /// What was trained.
    pub tuning: Tuning,
    /// The names of the sets of cases.
    pub data: Vec<String>,
    /// The number of cases.
    pub cases: usize,
    /// The number of made-up questions.
    pub generated: usize,
    /// The passes over them.
    pub epochs: f64,
    /// The time that those took.
    pub seconds: f64,
    /// "cpu" or "gpu".
    pub device: String,
    /// The least loss on the questions set aside or, if there were too few for that, on those that it learnt from.
    pub validation_loss: f64,
    /// On the cases that were set aside.
    pub held_out: Option<Scores>,
}

fn batches<'a>(mut lessons: Vec<&'a Lesson>, size: usize, random: &mut fastrand::Rng) -> Vec<Vec<&'a Lesson>> {
    lessons.sort_by_cached_key(|lesson| (lesson.input.len() + random.usize(..JITTER), random.u32(..)));
    lessons.chunks(size.max(1)).map(Vec::from).collect()
}

/// Fine-tunes, and returns the files of the folder with its record last.
pub fn train_t5(plan: &T5Plan, run: &Run) -> Result<(Vec<File>, T5Record, History)> {
    let (mut model, seed, tuning) = (Model::built_in(), plan.source.seed, plan.lora.map_or(Tuning::Full, Tuning::Lora));
    (run.watch)("Reading the questions");
    let corpus = Corpus::read(&plan.source, 1, &mut model)?;
    (run.watch)(&format!("Loading {}", plan.base));
    let tuned = Tuned(T5::load(&plan.base, tuning, seed)?);
    let lesson = |Way { context, stops, .. }: &Way| {
        let forks = |Stop { step, draft, candidates, taken }: &Stop| {
            tuned
                .forks(
                    context,
                    draft,
                    *step,
                    &Vec::from_iter(candidates.iter().map(|own| Answer(own.0.decision.clone()))),
                    *taken,
                )
                .ok()
        };
        let forks = stops.iter().map(forks).collect::<Option<Vec<_>>>()?.concat();
        Some(Lesson { input: tuned.input(context).ok()?, forks }).filter(|lesson| !lesson.forks.is_empty())
    };
    let (all, mut random) = (corpus.make(&model, true, VALIDATION, lesson)?, fastrand::Rng::with_seed(seed));
    let [taught, aside] = [false, true].map(|is_aside| {
        batches(
            all.iter().filter(|own| own.is_aside == is_aside).map(|own| &own.value).collect(),
            plan.batch,
            &mut random,
        )
    });
    if taught.is_empty() {
        return Err(Error::file(&plan.source.data[0], "too few cases have a chart that their question can lead to"));
    }
    // A loss on less than a batch is too noisy to stop on.
    let sets_none_aside = aside.len() < 2;
    let checked = if sets_none_aside { &taught } else { &aside };
    let validation = || {
        let each = checked.iter().map(|batch| Ok(tuned.0.loss(batch)?.to_scalar::<f32>()? * batch.len() as f32));
        Ok(each.sum::<Result<f32, neural::Failure>>()? / checked.iter().map(Vec::len).sum::<usize>() as f32)
    };
    let task = Task { examples: taught.len(), loss: &|batch| tuned.0.loss(&taught[batch[0]]), validation: &validation };
    let rate = plan.rate.unwrap_or(if plan.lora.is_some() { 2e-3 } else { 5e-4 });
    let schedule =
        Schedule { epochs: plan.epochs, batch: 1, rate, patience: 2.max(plan.epochs / 4), budget: plan.budget, seed };
    let history = History { sets_none_aside, ..tuned.0.weights().fit(&task, &schedule, run, (&plan.base, &taught))? };

    (run.watch)("Scoring the cases that were set aside");
    let (mut files, device) = (tuned.0.files()?, if tuned.0.weights().device().is_cpu() { "cpu" } else { "gpu" });
    files.push(model.glossary.file());
    let cases =
        Vec::from_iter(all.iter().filter(|own| own.is_aside).filter_map(|own| Some(corpus.cases[own.case?].clone())));
    let model = Arc::new(Model { tuned: Some((tuned, false)), ..model });
    let record = T5Record {
        format: stored::FORMAT,
        base: plan.base.clone(),
        tuning,
        data: plan
            .source
            .data
            .iter()
            .map(|path| path.file_name().unwrap_or_default().to_string_lossy().into())
            .collect(),
        cases: corpus.distinct,
        generated: all.iter().filter(|own| own.case.is_none()).count(),
        epochs: history.steps.len() as f64 / history.steps_in_pass as f64,
        seconds: history.seconds,
        device: device.into(),
        validation_loss: history.least(),
        held_out: Some(eval::score(&model, &cases, &Selection::default())?.all).filter(|scores| scores.cases > 0),
    };
    files.push((T5_FILE, stored::written(&record)));
    Ok((files, record, history))
}
