//! Makes the default answerer's weights.

mod distil;
mod example;
mod fit;
mod generate;
mod outline;

use std::collections::BTreeMap;
use std::path::Path;
use std::time::Duration;

use chart::Mark;
use rayon::prelude::*;
use serde::Serialize;

use crate::cases::{self, Case, ChartView, FieldView};
use crate::features::hash;
use crate::ranker::embedded_vectors;
use crate::schema::Schema;
use crate::{Error, Model, Result};
use example::{Example, Gold};

/// No table gives more cases than this from one set, so that a set's favourite table does not stand for all tables.
const MOST_A_TABLE: usize = 60;
/// Vague questions are the most like what people type, so each counts this many times.
const VAGUE_WEIGHT: usize = 3;
/// One in this many right charts is set aside, with all of its wordings, to decide when to stop.
const VALIDATION: u64 = 40;

/// How to train.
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
    /// Made-up questions that were.
    pub generated: usize,
    /// The number of features that have weights.
    pub features: usize,
    /// The best mean loss on the questions set aside.
    pub validation_loss: f64,
}

pub(crate) fn quoted(name: &str) -> String {
    format!("\"{}\"", name.replace('"', "\"\""))
}

/// A case's right chart as steps. A pie that the question does not ask for is mostly taught as a bar chart, which
/// shows the same numbers better.
fn gold(case: &Case, random: &mut fastrand::Rng) -> Gold {
    let chart: &ChartView = &case.gold[random.usize(..case.gold.len())];
    let field = |field: &FieldView| {
        let name = quoted(field.column.as_deref().unwrap_or_default());
        match field.aggregate.as_deref() {
            Some("count") => "count()".into(),
            Some(aggregate) => format!("{aggregate}({name})"),
            None if field.bin => format!("bin({name})"),
            None => name,
        }
    };
    let channels = [
        ("x", Some(&chart.x)),
        ("y", Some(&chart.y)),
        ("color", chart.color.as_ref()),
        ("facet", chart.facet.as_ref()),
    ];
    let encoding: Vec<String> =
        channels.into_iter().filter_map(|(name, view)| Some(format!("{name}={}", field(view?)))).collect();
    let question = case.turns().concat().to_lowercase();
    let is_unasked = chart.mark == Mark::Arc
        && !["pie", "proportion", "percent", "share", "ratio"].iter().any(|word| question.contains(word));
    let mark = if is_unasked && random.f32() < 0.8 { Mark::Bar } else { chart.mark };
    Gold { mark, encoding: encoding.join(", "), filter: chart.filter.clone(), sort: chart.sort }
}

/// Trains on the cases of the `train` split under `data`, and on made-up questions. `watch` is told what is going on.
pub fn train(data: &Path, training: &Training, watch: &(dyn Fn(&str) + Sync)) -> Result<(Model, Report)> {
    let mut cases = cases::read(data)?;
    let is_excluded = |case: &Case| {
        training
            .without
            .iter()
            .any(|name| case.table.file_name().is_some_and(|file| file.to_string_lossy().contains(name)))
    };
    cases.retain(|case| case.split == "train" && !is_excluded(case));
    if cases.is_empty() {
        return Err(Error::file(data, "no case is in the train split"));
    }
    let mut random = fastrand::Rng::with_seed(training.seed);
    random.shuffle(&mut cases);
    let mut counts = BTreeMap::new();
    cases.retain(|case| *counts.entry(case.table.clone()).and_modify(|count| *count += 1).or_insert(1) <= MOST_A_TABLE);
    let distinct_cases = cases.len();
    let vague: Vec<Case> = cases.iter().filter(|case| case.wording.as_deref() == Some("abstract")).cloned().collect();
    cases.extend(std::iter::repeat_n(vague, VAGUE_WEIGHT - 1).flatten());
    let vectors = training.base.as_ref().map_or_else(|| Ok(embedded_vectors()), |base| distil::distil(base, watch))?;

    watch("Reading the questions");
    let prepare = |table: table::Table| (Schema::new(table.profile().clone(), None, &vectors), table);
    let tables: BTreeMap<_, _> =
        cases::tables(&cases)?.into_iter().map(|(path, table)| (path, prepare(table))).collect();
    let seeded = |index: usize| fastrand::Rng::with_seed(hash!(training.seed, index));
    let given = |(index, case): (usize, &Case)| {
        let (schema, table) = &tables[&case.table];
        let gold = gold(case, &mut seeded(index));
        let group = hash!(schema.profile.name.as_str(), gold.encoding.as_str());
        Some((group, Example::new(&case.turns().join(". "), &gold, schema, table, &vectors)?))
    };
    let mut examples: Vec<(u64, Example)> = cases.par_iter().enumerate().filter_map(given).collect();
    let from_cases = examples.len();

    let outlined: Vec<_> = outline::tables(training.seed)?.into_iter().map(prepare).collect();
    let real: Vec<_> = tables.values().filter(|(schema, _)| schema.profile.rows >= 12).collect();
    let made_up = |index: usize| {
        let mut random = seeded(cases.len() + index);
        let (schema, table) = if random.f32() < 0.85 || real.is_empty() {
            &outlined[random.usize(..outlined.len())]
        } else {
            real[random.usize(..real.len())]
        };
        let (question, gold) = (0..20).find_map(|_| generate::question(schema, &mut random))?;
        let is_set_aside = index.is_multiple_of(50);
        Some((u64::from(!is_set_aside), Example::new(&question, &gold, schema, table, &vectors)?))
    };
    examples.par_extend((0..training.generated).into_par_iter().filter_map(made_up));
    let generated = examples.len() - from_cases;

    let (validation, examples): (Vec<_>, Vec<_>) = examples.into_iter().partition(|(group, _)| group % VALIDATION == 0);
    let [examples, validation] =
        [examples, validation].map(|part| part.into_iter().map(|(_, example)| example).collect());
    let (ranker, features, validation_loss) = fit::fit(examples, validation, training, watch);
    Ok((Model { vectors, ranker }, Report { cases: distinct_cases, generated, features, validation_loss }))
}
