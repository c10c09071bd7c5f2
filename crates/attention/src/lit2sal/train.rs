//! Trains the head on cached features, with people split into those to learn from, to stop on, and to score on.

use std::time::Duration;

use candle_core::{Device, Tensor};
use neural::{History, Run, Schedule, Task, Weights};

use super::head::{self, Encoded, SIDE, Target};
use super::{Encoders, Lit2Sal, Record, predict};
use crate::features::{CELL, map_of};
use crate::{Case, Cohort, Error, Map, Result, Scores, Test, standings, stored};

const BINS: usize = 5;

/// How to train.
#[derive(Debug, Clone)]
pub struct Plan {
    /// The encoders of pictures and of questions.
    pub bases: [String; 2],
    /// The test whose scores to learn from, if not the first.
    pub test: Option<String>,
    /// The most passes over the cases.
    pub epochs: usize,
    /// The longest that they may take.
    pub budget: Option<Duration>,
    /// Seeds the split and the weights.
    pub seed: u64,
}

/// For one case and one part of the people: each bin's level, and its members' points. Every bin counts alike, and every
/// person within one.
struct Example<'a>(&'a Case, Vec<(f32, Vec<&'a [scene::Point]>)>);

impl Example<'_> {
    fn size(&self) -> [usize; 2] {
        [self.0.picture.width, self.0.picture.height]
    }

    fn target(&self) -> Result<(Vec<f32>, Target)> {
        let (mut maps, mut points) = (Vec::new(), Vec::new());
        for (_, people) in &self.1 {
            let (mut map, mut bare) = (Map::new([SIDE; 2]), Map::new([SIDE; 2]));
            for own in people {
                map.add(&map_of(own, self.size()).resized([SIDE; 2]).normalised(), 1.0);
                let cells =
                    Vec::from_iter(own.iter().map(|point| {
                        bare.index([0, 1].map(|axis| point[axis] * SIDE as f64 / self.size()[axis] as f64))
                    }));
                cells.into_iter().for_each(|at| bare.values[at] += 1.0 / own.len() as f32);
            }
            maps.extend(map.normalised().values);
            points.extend(bare.normalised().values);
        }
        let tensor = |values: Vec<f32>| Tensor::from_vec(values, ((), SIDE * SIDE), &Device::Cpu);
        Ok((self.1.iter().map(|(level, _)| *level).collect(), Target { map: tensor(maps)?, points: tensor(points)? }))
    }
}

/// The weights, how training went, the number of people learnt from, and the scores with and without literacy.
fn fit(
    cohort: &Cohort,
    scores: Option<&Vec<Option<f64>>>,
    encoded: &[Encoded],
    plan: &Plan,
    run: &Run,
) -> Result<(Weights, History, usize, [Scores; 2])> {
    let bins = scores.map_or(vec![Some(BINS / 2); cohort.people.len()], |scores| {
        standings(scores).into_iter().map(|own| own.map(|own| (own * BINS as f64) as usize)).collect()
    });
    // Of each ten people in order of literacy, one is scored on and one is stopped on.
    let (mut people, mut random) =
        (Vec::from_iter((0..bins.len()).filter(|&at| bins[at].is_some())), fastrand::Rng::with_seed(plan.seed));
    people.sort_by_cached_key(|&at| (bins[at], random.u64(..)));
    let mut parts = vec![None; bins.len()];
    people.iter().enumerate().for_each(|(place, &at)| parts[at] = Some((place % 10).min(2)));
    let [scored, stopped, taught] = [0, 1, 2].map(|part| {
        let (parts, bins) = (&parts, &bins);
        let example = |at: usize| {
            let case @ Case { viewings, .. } = &cohort.cases[at];
            let members = |bin: usize| {
                viewings.iter().filter(move |own| {
                    parts[own.person] == Some(part) && bins[own.person] == Some(bin) && !own.points.is_empty()
                })
            };
            Example(
                case,
                (0..BINS)
                    .map(|bin| {
                        ((bin as f32 + 0.5) / BINS as f32, Vec::from_iter(members(bin).map(|own| &own.points[..])))
                    })
                    .filter(|(_, all)| !all.is_empty())
                    .collect(),
            )
        };
        Vec::from_iter((0..cohort.cases.len()).map(example).zip(encoded).filter(|(example, _)| !example.1.is_empty()))
    });
    if [&scored, &stopped, &taught].iter().any(|part| part.is_empty()) {
        return Err(Error::Unfit(
            "it needs at least three people with points, to learn from, to stop on and to score on".into(),
        ));
    }
    let (weights, [lessons, checks]) = (
        Weights::new(plan.seed),
        [&taught, &stopped].map(|part| {
            part.iter().map(|(example, encoded)| Ok((example.target()?, *encoded))).collect::<Result<Vec<_>>>()
        }),
    );
    let (lessons, checks) = (lessons?, checks?);
    let loss = |all: &[((Vec<f32>, Target), &Encoded)], batch: &[usize]| {
        let each = batch
            .iter()
            .map(|&at| &all[at])
            .map(|((levels, target), encoded)| head::loss(&head::forward(&weights, encoded, levels)?, target));
        Tensor::stack(&each.collect::<candle_core::Result<Vec<_>>>()?, 0)?.mean_all()
    };
    let schedule =
        Schedule { epochs: plan.epochs, batch: 1, rate: 2e-3, patience: 12, budget: plan.budget, seed: plan.seed };
    let validation = || {
        Tensor::stack(
            &(0..checks.len()).map(|at| Ok(loss(&checks, &[at])?.detach())).collect::<candle_core::Result<Vec<_>>>()?,
            0,
        )?
        .mean_all()?
        .to_scalar()
    };
    let task = Task { examples: lessons.len(), loss: &|batch| loss(&lessons, batch), validation: &validation };
    let points = Vec::from_iter(
        cohort.cases.iter().map(|case| (&case.name, case.viewings.iter().map(|own| own.points.len()).sum::<usize>())),
    );
    let history = weights.fit(&task, &schedule, run, (&plan.bases, &bins, points))?;
    let mut all = [Vec::new(), Vec::new()];
    for (example, encoded, (level, people)) in
        scored.iter().flat_map(|(example, encoded)| example.1.iter().map(move |bin| (example, encoded, bin)))
    {
        let (points, truth) = (people.concat(), map_of(&people.concat(), example.size()));
        let visits = Vec::from_iter(points.iter().map(|point| truth.index(point.map(|own| own / CELL))));
        for (scores, level) in all.iter_mut().zip([*level, 0.5]) {
            scores.push(Scores::of(&predict(&weights, encoded, level)?.resized(truth.size()), &truth, &visits));
        }
    }
    Ok((
        weights,
        history,
        parts.iter().filter(|part| **part == Some(2)).count(),
        all.map(|scores| Scores::mean(scores.into_iter())),
    ))
}

impl Lit2Sal {
    /// Trains on a cohort, with or without scores.
    pub fn train(cohort: &Cohort, plan: &Plan, run: &Run) -> Result<(Self, History)> {
        let watch = run.watch;
        let is_meant = |name: &str| {
            plan.test.as_ref().is_none_or(|test| {
                test == name || Test::named(test).is_some_and(|test| Test::named(name) == Some(test))
            })
        };
        let test = cohort.scores.iter().find(|(name, _)| is_meant(name));
        if let Some(name) = plan.test.as_ref().filter(|_| test.is_none()) {
            return Err(Error::Unfit(format!(
                "there are no scores in \"{name}\"{}",
                table::did_you_mean(name, cohort.scores.keys().map(String::as_str))
            )));
        } else if cohort.people.len() < 3 {
            return Err(Error::Unfit("it needs at least three people".into()));
        }
        watch("Loading the encoders");
        let encoders = Encoders::load(&plan.bases)?;
        let encoded = cohort
            .cases
            .iter()
            .inspect(|case| watch(&format!("Encoding {}", case.name)))
            .map(|case| encoders.encode(&case.picture, &case.question));
        let (weights, history, people, [held_out, without_literacy]) =
            fit(cohort, test.map(|(_, scores)| scores), &encoded.collect::<Result<Vec<_>>>()?, plan, run)?;
        let record = Record {
            format: stored::FORMAT,
            bases: plan.bases.clone(),
            test: test.map(|(name, _)| name.clone()),
            people,
            cases: cohort.cases.len(),
            epochs: history.epochs.len(),
            held_out,
            without_literacy,
        };
        Ok((Self { record, weights, encoders }, history))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_planted_effect_of_literacy_is_recovered() {
        let (cohort, mut random) = (crate::simulated::cohort(60, 2, 1), fastrand::Rng::with_seed(2));
        let mut noise = |rows: usize| {
            Tensor::from_vec((0..rows * 16).map(|_| 2.0 * random.f32() - 1.0).collect(), (rows, 16), &Device::Cpu)
                .unwrap()
        };
        let encoded = [(); 2].map(|()| Encoded { picture: noise(head::GRID.pow(2)), question: noise(3) });
        let plan = Plan { bases: Default::default(), test: None, epochs: 80, budget: None, seed: 0 };
        let (weights, _, _, [with, without]) =
            fit(&cohort, cohort.scores.get("basic"), &encoded, &plan, &Run::default()).unwrap();
        let [novices, experts] = [0.1, 0.9]
            .map(|level| predict(&weights, &encoded[0], level).unwrap().values[..SIDE * SIDE / 4].iter().sum::<f32>());
        assert!(
            experts > novices + 0.3 && with.cc > without.cc && with.cc > 0.7,
            "{novices} {experts} {with:?} {without:?}"
        );
    }
}
