//! Which pages each person gets, and in what order.

use foldhash::HashMap;
use indexmap::{IndexMap, IndexSet};
use serde::{Deserialize, Serialize};

use super::protocol::Protocol;
use crate::design::{place_of, within};
use crate::plan::Plan;
use crate::{Error, Result, Trial};

/// One page of a person's visit.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Page {
    Instructions,
    Practice(usize),
    /// Between the practice and the trials.
    Ready,
    Trial(String),
    Check(usize),
    Demographics,
}

/// The trials that are for people: for each combination of between-subject levels, by stimulus, as places in the plan.
pub(super) struct Pool(IndexMap<String, Vec<Vec<usize>>>);

/// How often each trial and each combination has been handed out.
#[derive(Default)]
pub(super) struct Handed {
    pub trials: HashMap<usize, usize>,
    pub cells: HashMap<String, usize>,
}

impl Pool {
    pub fn new(plan: &Plan, protocol: &Protocol) -> Result<Self> {
        let shown = plan.trials.values().enumerate().filter(|(_, (_, script))| script.screen.is_some());
        let mut trials: Vec<(usize, &Trial)> = shown.map(|(at, (trial, _))| (at, trial)).collect();
        let factors =
            Vec::from_iter(trials.iter().take(1).flat_map(|(_, trial)| trial.factors.keys().map(String::as_str)));
        let levels = |trials: &[(usize, &Trial)], factor: &str| {
            place_of("factor for people", factor, factors.iter().copied())?;
            Ok::<_, Error>(IndexSet::<String>::from_iter(
                trials.iter().map(|(_, trial)| trial.level(factor).to_owned()).filter(|level| !level.is_empty()),
            ))
        };
        // A trial that has nothing to do with a factor goes with all its levels.
        let has = |trial: &Trial, factor: &str, level: &str| ["", level].contains(&trial.level(factor));
        for (factor, wanted) in &protocol.only {
            let known = levels(&trials, factor)?;
            wanted.iter().try_for_each(|level| {
                place_of(&format!("{factor} for people"), level, known.iter().map(String::as_str)).map(drop)
            })?;
            trials.retain(|(_, trial)| wanted.iter().any(|level| has(trial, factor, level)));
        }
        let mut cells = vec![(Vec::new(), trials.clone())];
        for factor in &protocol.between {
            let levels = levels(&trials, factor)?;
            within("the number of groups between subjects", cells.len() * levels.len(), 1..=1000)?;
            let split = |(names, trials): &(Vec<String>, Vec<(usize, &Trial)>), level: &String| {
                let own = trials
                    .iter()
                    .filter(|(_, trial)| has(trial, factor, level))
                    .map(|(at, _)| (*at, &plan.trials[*at].0));
                ([names.clone(), vec![level.clone()]].concat(), own.collect())
            };
            cells = cells.iter().flat_map(|cell| levels.iter().map(|level| split(cell, level))).collect();
        }
        let by_stimulus = |(names, trials): (Vec<String>, Vec<(usize, &Trial)>)| {
            let mut stimuli = IndexMap::<&str, Vec<usize>>::new();
            trials.into_iter().for_each(|(at, trial)| stimuli.entry(&trial.stimulus).or_default().push(at));
            let each = protocol.trials.unwrap_or(usize::MAX).min(stimuli.len());
            within("the number of trials for one person", each, 1..=2000)
                .map(|_| (names.join(", "), stimuli.into_values().collect()))
        };
        Ok(Self(cells.into_iter().map(by_stimulus).collect::<Result<_>>()?))
    }

    /// The next person's group and pages. Nobody sees a stimulus twice, and each sees their conditions about equally often.
    pub fn allot(
        &self,
        plan: &Plan,
        protocol: &Protocol,
        handed: &mut Handed,
        random: &mut fastrand::Rng,
    ) -> (String, Vec<Page>) {
        let (cell, stimuli) = self
            .0
            .iter()
            .min_by_key(|(cell, _)| (handed.cells.get(*cell).copied().unwrap_or(0), random.u64(..)))
            .expect("a pool has a cell");
        let times = |trial: &usize| handed.trials.get(trial).copied().unwrap_or(0);
        let mut stimuli = Vec::from_iter(stimuli);
        stimuli.sort_by_cached_key(|trials| {
            let all: usize = trials.iter().map(times).sum();
            (all / protocol.labels, std::cmp::Reverse(all % protocol.labels), random.u64(..))
        });
        let (mut conditions, mut chosen) = (HashMap::<&str, usize>::default(), Vec::new());
        for trials in stimuli.into_iter().take(protocol.trials.unwrap_or(usize::MAX)) {
            let seen = |at: usize| conditions.get(&*plan.trials[at].0.condition).copied().unwrap_or(0);
            let &at =
                trials.iter().min_by_key(|at| (seen(**at), times(at), random.u64(..))).expect("a stimulus has a trial");
            *conditions.entry(&plan.trials[at].0.condition).or_default() += 1;
            chosen.push(at);
        }
        chosen.iter().for_each(|&at| *handed.trials.entry(at).or_default() += 1);
        *handed.cells.entry(cell.clone()).or_default() += 1;
        chosen.sort_by_cached_key(|&at| (plan.trials[at].1.screen.as_ref().map(|screen| screen.part), random.u64(..)));
        let mut trials = Vec::from_iter(chosen.into_iter().map(|at| Page::Trial(plan.trials[at].0.id.clone())));
        (0..protocol.checks.len()).for_each(|check| trials.insert(random.usize(1..=trials.len()), Page::Check(check)));
        let practice = (0..plan.practice.len())
            .map(Page::Practice)
            .chain([Page::Ready])
            .filter(|_| protocol.practice && !plan.practice.is_empty());
        let [first, last] = [
            (Page::Instructions, protocol.instructions.trim().is_empty()),
            (Page::Demographics, protocol.demographics.is_empty()),
        ]
        .map(|(page, is_empty)| (!is_empty).then_some(page));
        (cell.clone(), first.into_iter().chain(practice).chain(trials).chain(last).collect())
    }
}
