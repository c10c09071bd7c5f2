//! The questions that are learnt from: those of some cases, and made-up ones.

use std::collections::BTreeMap;
use std::path::PathBuf;

use rayon::prelude::*;
use table::Table;

use super::gold::{Gold, Way};
use super::{generate, outline};
use crate::cases::{self, Case};
use crate::features::hash;
use crate::schema::Schema;
use crate::{Error, Model, Result};

/// No table gives more cases than this from one set, so that a set's favourite table does not stand for all tables.
const MOST_A_TABLE: usize = 60;
/// A correction is the only word on its matter, so it counts this many times.
const CORRECTION_WEIGHT: usize = 8;

/// What to learn from.
#[derive(Debug, Clone, Default)]
pub struct Source {
    /// Each a `cases.jsonl`, a folder with one, or a folder of such folders. Only the `train` split is used.
    pub data: Vec<PathBuf>,
    /// Cases on tables whose file name holds one of these are left out.
    pub without: Vec<String>,
    /// How many questions to make up.
    pub generated: usize,
    /// Seeds everything that is random.
    pub seed: u64,
}

pub(super) struct Corpus {
    /// Each as many times as it counts.
    pub cases: Vec<Case>,
    /// The number of different ones.
    pub distinct: usize,
    tables: BTreeMap<PathBuf, (Schema, Table)>,
    outlined: Vec<(Schema, Table)>,
    source: Source,
}

/// What was made of a question.
pub(super) struct Made<T> {
    pub value: T,
    /// Its case, unless it is made up.
    pub case: Option<usize>,
    /// Whether it is kept from training, to decide when to stop.
    pub is_aside: bool,
}

impl Corpus {
    /// Each vague question counts `vague_weight` times. The model's glossary learns from the corrections.
    pub fn read(source: &Source, vague_weight: usize, model: &mut Model) -> Result<Self> {
        let mut cases = source.data.iter().map(|path| cases::read(path)).collect::<Result<Vec<_>>>()?.concat();
        let is_excluded = |case: &Case| {
            source
                .without
                .iter()
                .any(|name| case.table.file_name().is_some_and(|file| file.to_string_lossy().contains(name)))
        };
        cases.retain(|case| case.split == "train" && !is_excluded(case));
        if cases.is_empty() {
            return Err(Error::file(
                &source.data.first().cloned().unwrap_or_default(),
                "no case is in the train split",
            ));
        }
        let corrections = Vec::from_iter(cases.iter().filter(|case| case.is("corrected")).cloned());
        let (mut random, mut counts) = (fastrand::Rng::with_seed(source.seed), BTreeMap::new());
        random.shuffle(&mut cases);
        cases.retain(|case| {
            case.is("corrected")
                || *counts.entry(case.table.clone()).and_modify(|count| *count += 1).or_insert(1) <= MOST_A_TABLE
        });
        let (distinct, vague) = (cases.len(), Vec::from_iter(cases.iter().filter(|case| case.is("abstract")).cloned()));
        cases.extend(
            std::iter::repeat_n(vague, vague_weight - 1)
                .chain(std::iter::repeat_n(corrections.clone(), CORRECTION_WEIGHT - 1))
                .flatten(),
        );
        let prepare = |table: Table| model.prepare(table);
        let tables: BTreeMap<_, _> =
            cases::tables(&cases)?.into_iter().map(|(path, table)| (path, prepare(table))).collect();
        let outlined = outline::tables(source.seed)?.into_iter().map(prepare).collect();
        let ways = corrections.iter().filter_map(|case| {
            Gold::of(case, &mut random).way(&case.turns().join(". "), &tables[&case.table], model, false)
        });
        Vec::from_iter(ways).iter().for_each(|way| model.glossary.learn(&way.context.reading, &way.plotted));
        Ok(Self { cases, distinct, tables, outlined, source: source.clone() })
    }

    /// Makes something of each question. One right chart in `every` is set aside with all of its wordings, but never a correction.
    pub fn make<T: Send>(
        &self,
        model: &Model,
        asks: bool,
        every: u64,
        make: impl Fn(&Way) -> Option<T> + Sync,
    ) -> Result<Vec<Made<T>>> {
        let seeded = |index: usize| fastrand::Rng::with_seed(hash!(self.source.seed, index));
        let given = |(index, case): (usize, &Case)| {
            let (table, gold) = (&self.tables[&case.table], Gold::of(case, &mut seeded(index)));
            let is_aside =
                hash!(table.0.profile.name.as_str(), gold.encoding.as_str()) % every == 0 && !case.is("corrected");
            Some(Made {
                value: make(&gold.way(&case.turns().join(". "), table, model, asks)?)?,
                case: Some(index),
                is_aside,
            })
        };
        let real = Vec::from_iter(self.tables.values().filter(|(schema, _)| schema.profile.rows >= 12));
        let made_up = |index: usize| {
            let mut random = seeded(self.cases.len() + index);
            let table = if random.f32() < 0.85 || real.is_empty() {
                &self.outlined[random.usize(..self.outlined.len())]
            } else {
                real[random.usize(..real.len())]
            };
            let (question, gold) = (0..20).find_map(|_| generate::question(&table.0, &mut random))?;
            Some(Made {
                value: make(&gold.way(&question, table, model, asks)?)?,
                case: None,
                is_aside: index.is_multiple_of(50),
            })
        };
        let mut all: Vec<_> = self.cases.par_iter().enumerate().filter_map(given).collect();
        if all.is_empty() {
            let cause = "no case has a chart that its question can lead to; do the charts name the tables' columns?";
            return Err(Error::file(&self.source.data[0], cause));
        }
        all.par_extend((0..self.source.generated).into_par_iter().filter_map(made_up));
        Ok(all)
    }
}
