//! Chooses the charts and trains, inside cross-validation.
//!
//! The paper chooses its charts by their accuracy on its test people. Here all that is learnt, from the levels' bounds to the
//! network, is learnt again for each fold without the people that it is scored on.

use rayon::prelude::*;
use stats::Estimate;

use super::{Accuracy, Record, Sal2Lit, inputs, likeliest, network};
use crate::analysis::mean;
use crate::features::{FOLDS, Features, group_maps, map_of, names};
use crate::{Cohort, Error, Result, standings, stored};

/// Another chart must add this much accuracy.
const WORTH: f64 = 0.01;
const RIDGE: f64 = 30.0;

/// How to train.
#[derive(Debug, Clone)]
pub struct Plan {
    /// From 2 to 5.
    pub levels: usize,
    /// The most charts to choose.
    pub charts: usize,
    /// How much each test counts in that choice, by its name; 1 for any other.
    pub weights: Vec<(String, f64)>,
    /// Seeds the folds and the network.
    pub seed: u64,
}

/// The people who are learnt from, and what they decide.
struct Fold {
    taught: Vec<usize>,
    /// The standing of each of them over all the tests.
    standings: Vec<Option<f64>>,
    /// Everyone's level in each test, by the bounds that they give.
    labels: Vec<Vec<u32>>,
}

struct Fitted {
    charts: Vec<usize>,
    scales: Vec<[f64; 2]>,
    weights: neural::Weights,
    /// Everyone's inputs.
    rows: Vec<Vec<f32>>,
}

impl Fold {
    fn new(cohort: &Cohort, taught: Vec<usize>, levels: usize) -> Self {
        let level = |scores: &Vec<Option<f64>>, person: usize| {
            let twice_below: usize = taught
                .iter()
                .map(|&other| {
                    usize::from(scores[other] < scores[person]) + usize::from(scores[other] <= scores[person])
                })
                .sum();
            (twice_below * levels / (2 * taught.len())).min(levels - 1) as u32
        };
        let labels = (0..cohort.people.len())
            .map(|person| cohort.scores.values().map(|scores| level(scores, person)).collect())
            .collect();
        let each = Vec::from_iter(cohort.scores.values().map(|scores| {
            standings(&Vec::from_iter((0..scores.len()).map(|at| scores[at].filter(|_| taught.contains(&at)))))
        }));
        let overall = Vec::from_iter((0..cohort.people.len()).map(|person| each.iter().map(|test| test[person]).sum()));
        Self { standings: standings(&overall), labels, taught }
    }

    /// The scales of some charts' features, and everyone's inputs from them.
    fn inputs(&self, features: &[Vec<Features>], charts: &[usize]) -> (Vec<[f64; 2]>, Vec<Vec<f32>>) {
        let scale = |chart: usize, at: usize| {
            let [mean, spread, _] = stats::moments(&Vec::from_iter(
                self.taught.iter().map(|&person| features[chart][person][at]).filter(|own| own.is_finite()),
            ));
            // What nobody differs in is scaled away.
            if spread > 1e-9 { [mean, spread] } else { [0.0, f64::MAX] }
        };
        let scales = Vec::from_iter(charts.iter().flat_map(|&chart| (0..24).map(move |at| scale(chart, at))));
        let rows = (0..self.labels.len())
            .map(|person| inputs(charts.iter().map(|&chart| features[chart][person]), &scales))
            .collect();
        (scales, rows)
    }

    /// The weighted accuracy of some charts with each person left out in turn. A ridge regression stands in for the network,
    /// which would have to be trained thousands of times.
    fn promise(&self, features: &[Vec<Features>], charts: &[usize], weights: &[f64], levels: usize) -> f64 {
        let (_, all) = self.inputs(features, charts);
        let rows = Vec::from_iter(self.taught.iter().map(|&at| all[at].iter().map(|&own| own.into()).collect()));
        let targets = Vec::from_iter(
            (0..weights.len())
                .map(|test| Vec::from_iter(self.taught.iter().map(|&at| f64::from(self.labels[at][test])))),
        );
        let right = |(guesses, truth): (&Vec<f64>, &Vec<f64>)| {
            mean(
                stats::quantiles(guesses)
                    .iter()
                    .zip(truth)
                    .map(|(standing, level)| f64::from((standing * levels as f64).floor() == *level)),
            )
        };
        let guesses = stats::ridge_left_out(&rows, &targets, RIDGE * charts.len() as f64).unwrap_or_default();
        guesses.iter().zip(&targets).map(right).zip(weights).map(|(right, weight)| right * weight).sum::<f64>()
            / weights.iter().sum::<f64>()
    }

    fn fit(&self, features: &[Vec<Features>], weights: &[f64], plan: &Plan) -> Result<Fitted> {
        let (mut charts, mut reached) = (Vec::new(), f64::MIN);
        while charts.len() < plan.charts {
            let tried = (0..features.len())
                .filter(|chart| !charts.contains(chart))
                .map(|chart| (self.promise(features, &[&charts[..], &[chart]].concat(), weights, plan.levels), chart));
            let Some((promise, chart)) =
                tried.max_by(|a, b| a.0.total_cmp(&b.0)).filter(|(promise, _)| *promise >= reached + WORTH)
            else {
                break;
            };
            reached = promise;
            charts.push(chart);
        }
        let (scales, rows) = self.inputs(features, &charts);
        let (own, labels): (Vec<_>, Vec<_>) =
            self.taught.iter().map(|&at| (rows[at].clone(), self.labels[at].clone())).unzip();
        Ok(Fitted {
            weights: network::fit(&own, &labels, [weights.len(), plan.levels], plan.seed)?,
            charts,
            scales,
            rows,
        })
    }
}

impl Sal2Lit {
    /// Trains on the people who have a score in every test, and some points.
    pub fn train(cohort @ Cohort { scores, cases, .. }: &Cohort, plan: &Plan) -> Result<Self> {
        let has_looked = std::collections::HashSet::<usize>::from_iter(
            cases.iter().flat_map(|case| &case.viewings).filter(|own| !own.points.is_empty()).map(|own| own.person),
        );
        let mut people = Vec::from_iter((0..cohort.people.len()).filter(|at| {
            has_looked.contains(at) && !scores.is_empty() && scores.values().all(|test| test[*at].is_some())
        }));
        let weights = Vec::from_iter(
            scores
                .keys()
                .map(|test| plan.weights.iter().find(|(name, _)| name == test).map_or(1.0, |(_, weight)| *weight)),
        );
        if let Some((name, _)) = plan.weights.iter().find(|(name, _)| !scores.contains_key(name)) {
            return Err(Error::Unfit(format!(
                "there is no test \"{name}\"{}",
                table::did_you_mean(name, scores.keys().map(String::as_str))
            )));
        } else if people.len() < 10 * plan.levels {
            return Err(Error::Unfit(format!(
                "{} levels need at least {} people with points and a score in every test, and there are {}",
                plan.levels,
                10 * plan.levels,
                people.len()
            )));
        } else if !(2..=5).contains(&plan.levels) || plan.charts == 0 || weights.iter().all(|&weight| weight <= 0.0) {
            return Err(Error::Unfit("it needs from 2 to 5 levels, a chart, and a test with some weight".into()));
        }
        fastrand::Rng::with_seed(plan.seed).shuffle(&mut people);
        // The last fold leaves nobody out, and gives the model.
        let folds = Vec::from_iter((0..=FOLDS).map(|fold| {
            Fold::new(
                cohort,
                (0..people.len()).filter(|at| at % FOLDS != fold).map(|at| people[at]).collect(),
                plan.levels,
            )
        }));
        let all = Vec::from_iter(folds.iter().map(|fold| fold.standings.clone()));
        let by_chart: Vec<_> = cases.par_iter().map(|case| case.features(&all)).collect();
        let fit = |(at, fold): (usize, &Fold)| {
            let mut features = vec![vec![[f64::NAN; 24]; cohort.people.len()]; cases.len()];
            for (chart, case) in cases.iter().enumerate() {
                case.viewings
                    .iter()
                    .zip(&by_chart[chart][at])
                    .for_each(|(viewing, own)| features[chart][viewing.person] = *own);
            }
            fold.fit(&features, &weights, plan)
        };
        let (mut fitted, shape) =
            (folds.par_iter().enumerate().map(fit).collect::<Result<Vec<_>>>()?, [scores.len(), plan.levels]);
        let chances = fitted
            .iter()
            .map(|own| network::chances(&own.weights, &own.rows, shape))
            .collect::<candle_core::Result<Vec<_>>>()?;
        let (Fitted { charts, scales, weights, rows }, whole) = (fitted.remove(FOLDS), &folds[FOLDS]);
        let importance =
            network::importance(&weights, &Vec::from_iter(people.iter().map(|&at| rows[at].clone())), shape)?;
        let accuracy = |(test, name): (usize, &String)| {
            let truth = |at: usize| folds[at % FOLDS].labels[people[at]][test] as usize;
            let right = Vec::from_iter(
                (0..people.len())
                    .map(|at| [f64::from(likeliest(&chances[at % FOLDS][people[at]][test]) == truth(at)), 1.0]),
            );
            let commonest = (0..plan.levels)
                .map(|level| (0..people.len()).filter(|&at| truth(at) == level).count())
                .max()
                .unwrap_or(0);
            let share = |at: usize| {
                f64::from(
                    importance[test].iter().skip(at).step_by(24).sum::<f32>()
                        / importance[test].iter().sum::<f32>().max(f32::MIN_POSITIVE),
                )
            };
            let importance = names().into_iter().enumerate().map(|(at, name)| (name, share(at))).collect();
            Some((
                name.clone(),
                Accuracy {
                    accuracy: Estimate::pooled(&right, plan.seed)?,
                    chance: commonest as f64 / people.len() as f64,
                    importance,
                },
            ))
        };
        let size = |chart: usize| [cases[chart].picture.width, cases[chart].picture.height];
        let groups = |&chart: &usize| {
            let maps = cases[chart].maps();
            let members = cases[chart]
                .viewings
                .iter()
                .zip(&maps)
                .map(|(viewing, map)| (viewing, map, whole.standings[viewing.person]));
            group_maps(map_of(&[], size(chart)).size(), members.filter(|(.., standing)| standing.is_some()))
        };
        let (tests, named) = (
            scores.keys().enumerate().filter_map(accuracy).collect(),
            charts.iter().map(|&chart| (cases[chart].name.clone(), size(chart))).collect(),
        );
        let record =
            Record { format: stored::FORMAT, people: people.len(), levels: plan.levels, charts: named, tests, scales };
        Ok(Self { record, weights, groups: charts.iter().map(groups).collect() })
    }
}
