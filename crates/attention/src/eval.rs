//! Fits the weights to people's maps, and scores them.

use rayon::prelude::*;
use scene::Point;
use serde::Serialize;

use crate::cues::CUES;
use crate::scores::standardised;
use crate::{Case, Cohort, Error, Map, Model, Predictor, Result, Scores, Sight};

/// How hard the weights are drawn towards being alike, against the sum of the charts' correlations.
const PULL: f64 = 0.6;
const STEPS: usize = 2000;
const HALVES: usize = 5;

/// Means over a set's cases.
#[derive(Debug, Clone, Serialize)]
pub struct Evaluation {
    /// The number of pictures with their tasks.
    pub cases: usize,
    /// The model as it stands.
    pub prediction: Scores,
    /// The weights when they are fitted to the set's other pictures; none if it has no questions.
    pub left_out: Option<Scores>,
    /// The mean map of the other pictures.
    pub floor: Scores,
    /// One half of the people against the other; none if each case has only one.
    pub ceiling: Option<Scores>,
}

struct Seen {
    case: Case,
    sight: Sight,
    cues: Vec<Map>,
    truth: Map,
    visits: Vec<usize>,
    /// The covariance of each cue with each, and last with the truth.
    moments: Vec<Vec<f64>>,
}

fn looked<'a>(case: &Case, points: impl Iterator<Item = &'a Point>, sigma: f64) -> (Map, Vec<usize>) {
    let mut map = Map::new([case.picture.width, case.picture.height]);
    let visits = Vec::from_iter(points.map(|&point| map.index(point)));
    visits.iter().for_each(|&at| map.values[at] += 1.0);
    (map.blurred(sigma), visits)
}

impl Seen {
    fn all(cohort: Cohort, sigma: f64) -> Vec<Self> {
        let see = |case: Case| {
            let (sight, (truth, visits)) = (
                Sight::of_picture(&case.picture, &case.question),
                looked(&case, case.viewings.iter().flat_map(|own| &own.points), sigma),
            );
            let cues = sight.cues();
            let centred =
                |map: &Map, mean: f64| Vec::from_iter(map.values.iter().map(|&value| f64::from(value) - mean));
            let mut all = Vec::from_iter(cues.iter().map(|cue| centred(cue, cue.sum() / cue.values.len() as f64)));
            all.push(standardised(&truth.resized(sight.marks.size())));
            let moments = all
                .iter()
                .map(|one| all.iter().map(|other| one.iter().zip(other).map(|(a, b)| a * b).sum()).collect())
                .collect();
            Self { case, sight, cues, truth, visits, moments }
        };
        cohort
            .cases
            .into_par_iter()
            .filter(|case| case.viewings.iter().any(|own| !own.points.is_empty()))
            .map(see)
            .collect()
    }

    fn score(&self, guess: &Map) -> Scores {
        Scores::of(&guess.resized(self.truth.size()), &self.truth, &self.visits)
    }

    fn halves(&self, sigma: f64, seed: u64) -> Option<Scores> {
        let (mut people, mut random) = (
            Some(Vec::from_iter(self.case.viewings.iter().map(|own| &own.points).filter(|points| !points.is_empty())))
                .filter(|all| all.len() > 1)?,
            fastrand::Rng::with_seed(seed),
        );
        let split = |_| {
            random.shuffle(&mut people);
            let (one, other) = people.split_at(people.len() / 2);
            let [(guess, _), (truth, visits)] =
                [one, other].map(|half| looked(&self.case, half.iter().copied().flatten(), sigma));
            Scores::of(&guess, &truth, &visits)
        };
        Some(Scores::mean(Vec::from_iter((0..HALVES).map(split)).into_iter()))
    }
}

/// Climbs the mean correlation over the cases that have a question, with no weight below zero.
fn fit<'a>(cases: impl Iterator<Item = &'a Seen>) -> Option<Model> {
    let cases =
        Some(Vec::from_iter(cases.filter(|seen| seen.sight.asks.is_some()))).filter(|cases| !cases.is_empty())?;
    let (count, even) = (CUES.len(), (CUES.len() as f64).sqrt().recip());
    let mut weights = vec![even; count];
    for _ in 0..STEPS {
        let mut slopes = Vec::from_iter(weights.iter().map(|weight| PULL * (even - weight)));
        for Seen { moments, .. } in &cases {
            let dot = |row: &[f64]| row.iter().zip(&weights).map(|(a, b)| a * b).sum::<f64>();
            let with_guess = Vec::from_iter(moments.iter().map(|row| dot(row)));
            let variance = dot(&with_guess).max(1e-12);
            let slope = |cue: usize| {
                (moments[count][cue] - with_guess[count] * with_guess[cue] / variance)
                    / (variance * moments[count][count].max(1e-12)).sqrt()
            };
            slopes.iter_mut().enumerate().for_each(|(cue, own)| *own += slope(cue));
        }
        weights
            .iter_mut()
            .zip(slopes)
            .for_each(|(weight, slope)| *weight = (*weight + 0.2 * slope / cases.len() as f64).max(0.0));
    }
    Some(Model::new(std::collections::BTreeSet::from_iter(cases.iter().map(|seen| &seen.case.image)).len(), &weights))
}

/// Fits the weights to people's points, which `sigma` pixels blur.
pub fn train(cohort: Cohort, sigma: f64) -> Result<Model> {
    fit(Seen::all(cohort, sigma).iter())
        .ok_or(Error::Unfit("the weights are for readers with a question, and no picture has one".into()))
}

/// Scores a model on them.
pub fn evaluate(cohort: Cohort, predictor: &Predictor, sigma: f64, seed: u64) -> Result<Evaluation> {
    let all = Seen::all(cohort, sigma);
    if all.iter().all(|seen| seen.case.image == all[0].case.image) {
        return Err(Error::Unfit("the floor needs points on at least two pictures".into()));
    }
    let squares = Vec::from_iter(all.iter().map(|seen| seen.truth.resized([128; 2]).normalised()));
    let score = |seen: &Seen| {
        let (others, mut floor) =
            (all.iter().zip(&squares).filter(|(other, _)| other.case.image != seen.case.image), Map::new([128; 2]));
        others.clone().for_each(|(_, square)| floor.add(square, 1.0));
        let predicted = |model: &Model| seen.score(&model.mix(&seen.sight, &seen.cues));
        let own = match predictor {
            Predictor::Cues(model) => predicted(model),
            Predictor::Trained(model) => seen.score(&model.map(&seen.case.picture, &seen.case.question, None)?),
        };
        Ok([
            Some(own),
            fit(others.map(|(other, _)| other)).as_ref().map(predicted),
            Some(seen.score(&floor)),
            seen.halves(sigma, seed),
        ])
    };
    let rows: Vec<[Option<Scores>; 4]> = all.par_iter().map(score).collect::<Result<_>>()?;
    let [prediction, left_out, floor, ceiling] = [0, 1, 2, 3].map(|at| {
        Some(rows.iter().filter_map(move |row| row[at])).filter(|all| all.clone().count() > 0).map(Scores::mean)
    });
    Ok(Evaluation {
        cases: all.len(),
        prediction: prediction.unwrap_or_default(),
        left_out,
        floor: floor.unwrap_or_default(),
        ceiling,
    })
}
