//! Makes the answerers' weights.

mod corpus;
mod distil;
mod example;
mod fit;
pub(crate) mod generate;
pub(crate) mod gold;
mod outline;
mod t5;

use std::path::Path;
use std::time::Duration;

use corpus::Corpus;
pub use corpus::Source;
use example::Example;
use serde::Serialize;
pub use t5::{T5Plan, T5Record, train_t5};

use crate::{Model, Result};

/// Vague questions are the most like what people type, so each counts this many times.
const VAGUE_WEIGHT: usize = 3;
/// One in this many right charts is set aside.
const VALIDATION: u64 = 40;

/// How to train the ranker.
#[derive(Debug, Clone)]
pub struct Training {
    /// The encoder that word vectors are distilled from, as a folder or a name on Hugging Face. Without one, the
    /// built-in vectors are kept.
    pub base: Option<String>,
    /// Cases on tables whose file name holds one of these are not trained on.
    pub without: Vec<String>,
    /// How many questions to make up.
    pub generated: usize,
    /// The most time that fitting may take.
    pub budget: Option<Duration>,
    /// Seeds everything that is random.
    pub seed: u64,
}

impl Default for Training {
    fn default() -> Self {
        Self { base: None, without: Vec::new(), generated: 30_000, budget: None, seed: 0 }
    }
}

/// What training did.
#[derive(Debug, Clone, Serialize)]
pub struct Report {
    /// Cases taken from the data, counted before those that give no example are dropped.
    pub cases: usize,
    /// Made-up questions that gave an example.
    pub generated: usize,
    /// The number of features that have weights.
    pub features: usize,
    /// The best mean loss on the questions set aside.
    pub validation_loss: f64,
}

/// Trains on the cases of the `train` split under `data`, and on made-up questions. `watch` is told what is going on.
pub fn train(data: &Path, training: &Training, watch: &(dyn Fn(&str) + Sync)) -> Result<(Model, Report)> {
    let mut model = Model::built_in();
    if let Some(base) = &training.base {
        model.vectors = distil::distil(base, watch)?;
    }
    watch("Reading the questions");
    let Training { without, generated, seed, .. } = training.clone();
    let corpus = Corpus::read(&Source { data: vec![data.into()], without, generated, seed }, VAGUE_WEIGHT, &mut model)?;
    let all = corpus.make(&model, false, VALIDATION, Example::new)?;
    let generated = all.iter().filter(|own| own.case.is_none()).count();
    let (validation, examples): (Vec<_>, Vec<_>) = all.into_iter().partition(|own| own.is_aside);
    let [examples, validation] = [examples, validation].map(|part| part.into_iter().map(|own| own.value).collect());
    let (ranker, features, validation_loss) = fit::fit(examples, validation, training, watch);
    Ok((Model { ranker, ..model }, Report { cases: corpus.distinct, generated, features, validation_loss }))
}
