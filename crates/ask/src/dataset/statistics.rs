//! What a set holds, as in Figure 4 of the paper.

use std::collections::{BTreeMap, BTreeSet};

use indexmap::IndexMap;
use serde::Serialize;
use table::Profile;

use super::{Entry, HARDNESS, hardness};
use crate::reading::demand::AGGREGATES;
use crate::train::gold::Way;

/// What a question names outright: the share of its chart's columns, its aggregate if it has one, and its mark.
pub(super) struct Outright([Option<f64>; 3]);

impl Outright {
    pub fn of(Way { context, draft, .. }: &Way) -> Self {
        let (reading, words) = (&context.reading, table::words(context.question()));
        let is_named = |&term: &usize| {
            let name = table::words(&reading.terms[term].name);
            f64::from(words.windows(name.len().max(1)).any(|own| own == name))
        };
        let has_aggregate = draft.derived.iter().any(|slot| slot.aggregate().is_some());
        let aggregate = has_aggregate.then(|| f64::from(reading.cues_of(&AGGREGATES).next().is_some()));
        Self([mean(draft.columns.iter().map(is_named)), aggregate, Some(f64::from(reading.demands.mark.is_some()))])
    }
}

fn mean(values: impl Iterator<Item = f64>) -> Option<f64> {
    let (sum, count) = values.fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
    (count > 0.0).then(|| sum / count)
}

fn counts<T: ToString>(all: impl Iterator<Item = T>) -> BTreeMap<String, usize> {
    let mut counts = BTreeMap::new();
    all.for_each(|own| *counts.entry(own.to_string()).or_default() += 1);
    counts
}

/// The questions of one wording, and the shares of them that name things outright.
#[derive(Debug, Clone, Serialize)]
#[allow(missing_docs, reason = "the names say it all")]
pub struct Wording {
    pub questions: usize,
    pub columns: Option<f64>,
    pub aggregate: Option<f64>,
    pub mark: Option<f64>,
}

/// What a set holds.
#[derive(Debug, Clone, Serialize)]
#[allow(missing_docs, reason = "the names say it all")]
pub struct Statistics {
    pub tables: usize,
    pub domains: usize,
    pub mean_columns: f64,
    pub mean_rows: f64,
    pub column_types: BTreeMap<String, usize>,
    pub charts: usize,
    pub marks: BTreeMap<String, usize>,
    pub hardness: BTreeMap<String, usize>,
    /// How many charts have an aggregate, a filter and a sort.
    pub operations: BTreeMap<String, usize>,
    /// How many questions are in each split.
    pub splits: BTreeMap<String, usize>,
    /// By wording, and in total.
    pub wordings: IndexMap<&'static str, Wording>,
    /// How many rewordings were dropped, by cause.
    pub dropped: BTreeMap<&'static str, usize>,
}

impl Statistics {
    /// The first entries are one for each chart.
    pub(super) fn of<'a>(
        entries: &[Entry],
        charts: usize,
        tables: &[&Profile],
        splits: impl Iterator<Item = &'a str>,
        dropped: BTreeMap<&'static str, usize>,
    ) -> Self {
        let each = || entries[..charts].iter();
        let operations = each().flat_map(|Entry { gold, outright, .. }| {
            [("aggregate", outright.0[1].is_some()), ("filter", !gold.filter.is_empty()), ("sort", gold.sort.is_some())]
                .into_iter()
                .filter(|own| own.1)
                .map(|own| own.0)
        });
        let wording = |name: &'static str| {
            let own = Vec::from_iter(entries.iter().filter(|entry| [entry.wording, "total"].contains(&name)));
            let [columns, aggregate, mark] =
                [0, 1, 2].map(|at| mean(own.iter().filter_map(|entry| entry.outright.0[at])));
            (!own.is_empty()).then_some((name, Wording { questions: own.len(), columns, aggregate, mark }))
        };
        Self {
            tables: tables.len(),
            domains: BTreeSet::from_iter(each().map(Entry::domain)).len(),
            mean_columns: mean(tables.iter().map(|table| table.columns.len() as f64)).unwrap_or(0.0),
            mean_rows: mean(tables.iter().map(|table| table.rows as f64)).unwrap_or(0.0),
            column_types: counts(tables.iter().flat_map(|table| &table.columns).map(|column| column.kind)),
            charts,
            marks: counts(each().map(|entry| entry.gold.mark.name())),
            hardness: counts(each().map(|entry| HARDNESS[hardness(&entry.proposal.chart)])),
            operations: counts(operations),
            splits: counts(splits),
            wordings: ["original", "generated", "abstract", "total"].into_iter().filter_map(wording).collect(),
            dropped,
        }
    }
}
