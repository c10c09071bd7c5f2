//! The ChartGPT paper's measures (section 6.2): consistency, ROUGE-L and BLEU, for the first chart and the best of three.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use chart::{Axis, Mark};
use rayon::prelude::*;
use serde::Serialize;

use crate::cases::{self, ChartView, FieldView, canonical};
use crate::{Asker, Error, Model, Request, Result};

/// Which cases are scored, and how strictly.
#[derive(Debug, Clone, Default)]
pub struct Selection {
    /// Only the cases of this split. Without one, those that are not for training.
    pub split: Option<String>,
    /// Whether x and y may swap for any mark, and not only for points.
    pub free_axes: bool,
    /// Whether time units are compared.
    pub time_units: bool,
}

/// Means over some cases, each for the first chart and for the best of three.
#[derive(Debug, Clone, Default, Serialize, serde::Deserialize)]
pub struct Scores {
    /// The number of cases.
    pub cases: usize,
    /// The share whose mark, encoding, aggregates, filter and sort are all those of a right chart.
    pub consistency: [f64; 2],
    /// The longest common subsequence of the paper's eight words, over eight.
    pub rouge_l: [f64; 2],
    /// Unigram BLEU of the same words, which forgives their order as the paper intends.
    pub bleu: [f64; 2],
}

/// The charts proposed for one case.
#[derive(Debug, Clone, Serialize)]
pub struct Prediction {
    /// The case's id.
    pub id: String,
    /// The charts' JSON views, the best first.
    pub charts: Vec<serde_json::Value>,
}

/// The result of an evaluation.
#[derive(Debug, Clone, Serialize)]
pub struct Evaluation {
    /// Over all the cases.
    pub all: Scores,
    /// Over those whose right chart is not a pie.
    pub without_pies: Scores,
    /// What was answered.
    #[serde(skip)]
    pub predictions: Vec<Prediction>,
}

/// The paper's words: mark, x, its aggregate, y, its aggregate, colour, filter, sort. A facet joins the colour.
fn words(chart: &ChartView, swap: bool, time_units: bool) -> [String; 8] {
    let name = |field: &FieldView| match field.aggregate.as_deref() {
        Some("count") => "*".into(),
        _ => format!(
            "{:?}",
            (
                field.column.as_ref().map(|name| name.to_lowercase()),
                field.bin,
                field.time_unit.as_ref().filter(|_| time_units)
            )
        ),
    };
    let aggregate = |field: &FieldView| field.aggregate.clone().unwrap_or_default();
    let (x, y) = if swap { (&chart.y, &chart.x) } else { (&chart.x, &chart.y) };
    let others = [&chart.color, &chart.facet].map(|field| field.as_ref().map(|field| (name(field), aggregate(field))));
    let color = if others == [None, None] { String::new() } else { format!("{others:?}") };
    let filter = canonical(&chart.filter);
    let filter = if filter.is_empty() { String::new() } else { format!("{filter:?}") };
    let sort = chart.sort.map_or(String::new(), |sort| format!("{:?}", ((sort.by == Axis::X) != swap, sort.order)));
    [chart.mark.name().into(), name(x), aggregate(x), name(y), aggregate(y), color, filter, sort]
}

fn longest_common(a: &[String], b: &[String]) -> usize {
    let mut lengths = vec![0; b.len() + 1];
    for word in a {
        let mut diagonal = 0;
        for (index, other) in b.iter().enumerate() {
            let length = if word == other { diagonal + 1 } else { lengths[index].max(lengths[index + 1]) };
            diagonal = std::mem::replace(&mut lengths[index + 1], length);
        }
    }
    lengths[b.len()]
}

/// Consistency, ROUGE-L and BLEU of one chart, each against the right chart that it is closest to.
fn measure(chart: &ChartView, gold: &[ChartView], selection: &Selection) -> [f64; 3] {
    let given = words(chart, false, selection.time_units);
    let swapped = gold.iter().filter(|gold| selection.free_axes || gold.mark == Mark::Point).map(|gold| (gold, true));
    let against = |(gold, swap)| {
        let right = words(gold, swap, selection.time_units);
        let mut unused = right.to_vec();
        let shared = given
            .iter()
            .filter(|word| unused.iter().position(|other| other == *word).map(|index| unused.remove(index)).is_some())
            .count();
        [f64::from(given == right), longest_common(&given, &right) as f64 / 8.0, shared as f64 / 8.0]
    };
    gold.iter().map(|gold| (gold, false)).chain(swapped).map(against).fold([0.0; 3], best)
}

fn best(a: [f64; 3], b: [f64; 3]) -> [f64; 3] {
    std::array::from_fn(|index| a[index].max(b[index]))
}

fn mean<'a>(cases: impl Iterator<Item = &'a [[f64; 3]; 2]> + Clone) -> Scores {
    let count = cases.clone().count();
    let [consistency, rouge_l, bleu] = [0, 1, 2].map(|measure| {
        [0, 1].map(|top| cases.clone().map(|case| case[top][measure]).sum::<f64>() / count.max(1) as f64)
    });
    Scores { cases: count, consistency, rouge_l, bleu }
}

/// Asks each question of a set and scores the charts. A question that gets no chart scores nothing.
pub fn evaluate(model: &Arc<Model>, data: &Path, selection: &Selection) -> Result<Evaluation> {
    let mut cases = cases::read(data)?;
    cases.retain(|case| selection.split.as_ref().map_or(case.split != "train", |split| case.split == *split));
    if cases.is_empty() {
        return Err(Error::file(data, "no case is in that split; name one with --split"));
    }
    score(model, &cases, selection)
}

pub(crate) fn score(model: &Arc<Model>, cases: &[cases::Case], selection: &Selection) -> Result<Evaluation> {
    let askers: BTreeMap<_, _> =
        cases::tables(cases)?.into_iter().map(|(path, table)| (path, Asker::new(table, model.clone()))).collect();
    let score = |case: &cases::Case| {
        let answers =
            askers[&case.table].ask(&Request { turns: case.turns(), ..Request::default() }).unwrap_or_default();
        let charts: Vec<serde_json::Value> = answers.proposals.iter().map(|proposal| proposal.chart.view()).collect();
        let measures = || {
            charts.iter().map(|view| {
                serde_json::from_value(view.clone()).map_or([0.0; 3], |chart| measure(&chart, &case.gold, selection))
            })
        };
        let scores = [1, 3].map(|top| measures().take(top).fold([0.0; 3], best));
        (scores, Prediction { id: case.id.clone(), charts })
    };
    let (scores, predictions): (Vec<_>, Vec<_>) = cases.par_iter().map(score).unzip();
    let pieless = scores.iter().zip(cases).filter(|(_, case)| case.gold.iter().any(|gold| gold.mark != Mark::Arc));
    Ok(Evaluation { all: mean(scores.iter()), without_pies: mean(pieless.map(|(scores, _)| scores)), predictions })
}
