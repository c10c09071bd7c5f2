//! The paper's alignment: the share of equal choices, pooled over every pair of labellers and every trial that both did.

use std::path::Path;

use serde::Serialize;
use stats::Estimate;

use crate::choices::{Choices, Trial};
use crate::{Judge, Panel, Result};

const BINS: usize = 10;

/// A model beside people. Intervals are resampled by graph.
#[derive(Debug, Clone, Serialize)]
pub struct Alignment {
    /// The number of choices.
    pub choices: usize,
    /// The number of people.
    pub people: usize,
    /// How many graphs the model was trained on. Each of those is scored by weights that were fitted without it.
    pub held_out: usize,
    /// The model with people, and people with each other.
    #[serde(flatten)]
    pub exact: Agreement,
    /// The same with near-equal drawings merged; none if no drawings share their node numbers.
    pub merged: Option<Agreement>,
    /// Picking the drawing of the least stress, with people.
    pub least_stress: Option<Estimate>,
    /// The mean gap between confidence and alignment, over ten bins of confidence.
    pub calibration_error: f64,
    /// The mean negative log of the share that was predicted for a person's choice.
    pub log_loss: f64,
    /// The alignment on the trials where the model is at least so confident.
    pub curve: Vec<Threshold>,
    /// Each graph's name, with the model's alignment on it.
    pub graphs: indexmap::IndexMap<String, f64>,
}

/// How often two labellers choose alike.
#[derive(Debug, Clone, Copy, Serialize)]
pub struct Agreement {
    /// The model and a person.
    pub model_to_people: Option<Estimate>,
    /// Two people; none if no two saw the same drawings.
    pub people_to_people: Option<Estimate>,
}

/// One point of the curve.
#[derive(Debug, Clone, Copy, Serialize)]
pub struct Threshold {
    /// The least confidence.
    pub threshold: f64,
    /// The share of the choices that it keeps.
    pub kept: f64,
    /// The mean confidence on those, which a calibrated model's alignment matches.
    pub confidence: f64,
    /// The alignment on those.
    #[serde(flatten)]
    pub agreement: Agreement,
}

/// A trial with the model's answer.
struct Judged<'a> {
    trial: &'a Trial,
    shares: Vec<f64>,
    pick: usize,
    panel: Panel,
}

pub(crate) fn greatest(values: impl DoubleEndedIterator<Item = f64> + ExactSizeIterator) -> usize {
    values.enumerate().rev().max_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |(at, _)| at)
}

impl Judged<'_> {
    fn confidence(&self) -> f64 {
        self.shares[self.pick]
    }
}

/// Scores a model on the choices under `data`.
pub fn evaluate(judge: &Judge, data: &Path, seed: u64) -> Result<Alignment> {
    let choices = Choices::made(data, matches!(judge, Judge::Vision(_)))?;
    let all = match judge {
        Judge::Vision(vision) => vision.blind_shares(&choices)?,
        Judge::Geometry(model) => Vec::from_iter(choices.trials.iter().map(|trial| {
            let (parameters, was_seen) = model.blind_to(&choices.fingerprints(trial));
            (parameters.shares(&choices.qualities(trial)), was_seen)
        })),
    };
    let (mut judged, mut held_out) = (Vec::new(), std::collections::BTreeSet::new());
    let has_positions = choices.drawings.iter().all(|own| own.picture.is_none() || !own.positions.is_empty());
    for (trial, (shares, was_seen)) in choices.trials.iter().zip(all) {
        held_out.extend(was_seen.then_some(trial.graph));
        let panel = Panel::new(
            &Vec::from_iter(trial.shown.iter().map(|&drawing| &choices.drawings[drawing].sketch)),
            trial.votes.clone(),
        );
        judged.push(Judged { trial, pick: greatest(shares.iter().copied()), shares, panel });
    }

    let by_graph = |least: f64, count: &dyn Fn(&Judged) -> [f64; 2]| {
        let mut sums = vec![[0.0; 2]; choices.graphs.len()];
        for one in judged.iter().filter(|one| one.confidence() >= least) {
            sums[one.trial.graph].iter_mut().zip(count(one)).for_each(|(sum, more)| *sum += more);
        }
        sums
    };
    let pooled = |least: f64, count: &dyn Fn(&Judged) -> [f64; 2]| Estimate::pooled(&by_graph(least, count), seed);
    let agreement = |least: f64, merges: bool| Agreement {
        model_to_people: pooled(least, &|one| one.panel.with(one.pick, merges)),
        people_to_people: pooled(least, &|one| one.panel.among(merges)),
    };
    let all = choices.count() as f64;
    let point = |threshold: f64| {
        let sums = by_graph(threshold, &|one| [one.confidence(), 1.0].map(|each| each * one.trial.votes.len() as f64));
        let [sure, kept] = [0, 1].map(|part| sums.iter().map(|sum| sum[part]).sum::<f64>());
        (kept > 0.0).then(|| Threshold {
            threshold,
            kept: kept / all,
            confidence: sure / kept,
            agreement: agreement(threshold, false),
        })
    };
    let mut curve: Vec<Threshold> = (0..20).rev().filter_map(|step| point(f64::from(step) / 20.0)).collect();
    curve.dedup_by_key(|point| point.kept);
    curve.reverse();
    let mut gaps = [0.0; BINS];
    for one in &judged {
        let [equal, votes] = one.panel.with(one.pick, false);
        gaps[((one.confidence() * BINS as f64) as usize).min(BINS - 1)] += equal - one.confidence() * votes;
    }
    let surprise = judged.iter().flat_map(|one| one.trial.votes.iter().map(|vote| -one.shares[vote.1].max(1e-12).ln()));
    let each = by_graph(0.0, &|one| one.panel.with(one.pick, false));
    Ok(Alignment {
        choices: choices.count(),
        people: choices.people,
        held_out: held_out.len(),
        exact: agreement(0.0, false),
        merged: judged
            .iter()
            .any(|one| has_positions && one.trial.shown[0] != one.trial.shown[1] && one.panel.alike[0][1].is_some())
            .then(|| agreement(0.0, true)),
        least_stress: pooled(0.0, &|one| {
            one.panel.with(greatest(choices.qualities(one.trial).iter().map(|qualities| qualities[0])), false)
        })
        .filter(|_| has_positions),
        calibration_error: gaps.iter().map(|gap| gap.abs()).sum::<f64>() / all,
        log_loss: surprise.sum::<f64>() / all,
        curve,
        graphs: choices.graphs.iter().cloned().zip(each.iter().map(|[equal, votes]| equal / votes)).collect(),
    })
}
