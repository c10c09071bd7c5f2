//! Step 2: which rows are kept.

use table::{Filter, Op};

use super::Candidate;
use crate::Draft;
use crate::features::hash;
use crate::reading::Reading;
use crate::reading::clause::{Choice, Clause};
use crate::step::{Conditions, Decision, MOST_GROUPS};

/// Once there are this many ways to take the clauses so far, each further clause is taken only in its likeliest way.
const MOST_WAYS: usize = 48;

type Chosen<'r> = (&'r Clause, &'r Choice);

/// Joins the chosen clauses. Alternatives for one column bind first, then "and", then "or".
fn join(reading: &Reading, chosen: &[Chosen]) -> Option<Conditions> {
    let mut alternatives: Vec<Vec<(Option<usize>, Filter)>> = vec![Vec::new()];
    let mut end = None;
    for (clause, choice) in chosen.iter().filter(|(_, choice)| !choice.filter.is_empty()) {
        let is_or =
            end.replace(clause.span.end).is_some_and(|end| (end..clause.span.start).any(|at| reading.word(at) == "or"));
        let is_equality = |filter: &Filter| filter.conditions().all(|condition| condition.op == Op::Equal);
        // "Above 50 and below 46" can only mean either.
        let excludes = |filter: &Filter| match (&filter.0.concat()[..], &choice.filter.0.concat()[..]) {
            ([a], [b]) => {
                a.op.is_ordering()
                    && b.op.is_ordering()
                    && !a.op.holds(b.value.cmp(&a.value))
                    && !b.op.holds(a.value.cmp(&b.value))
                    && a.value != b.value
            }
            _ => false,
        };
        let factors = alternatives.last_mut()?;
        let count = factors.len();
        let alike = factors.iter_mut().enumerate().find(|(index, (term, filter))| {
            *term == choice.term
                && (is_or && index + 1 == count
                    || excludes(filter)
                    || is_equality(filter) && is_equality(&choice.filter))
        });
        match alike {
            Some((_, (_, filter))) => *filter = filter.or(&choice.filter),
            None if is_or => alternatives.push(vec![(choice.term, choice.filter.clone())]),
            None => factors.push((choice.term, choice.filter.clone())),
        }
    }
    let all = |factors: &Vec<(Option<usize>, Filter)>| {
        factors.iter().try_fold(Filter::default(), |all, (_, filter)| {
            (all.0.len() * filter.0.len() <= MOST_GROUPS).then(|| all.and(filter))
        })
    };
    let filter = alternatives.iter().try_fold(Filter::default(), |any, factors| Some(any.or(&all(factors)?)))?;
    Some(Conditions { filter, having: chosen.iter().flat_map(|(_, choice)| choice.having.clone()).collect() })
}

fn features(reading: &Reading, draft: &Draft, clause: &Clause, choice: &Choice) -> Vec<u64> {
    let is_plotted = choice.term.is_some_and(|term| draft.columns.contains(&term));
    let term = choice.term.map(|term| &reading.terms[term]);
    let is_whole = term.is_some_and(|term| clause.values >= term.distinct);
    let own = [
        hash!("plotted", is_plotted, clause.values.min(2), is_whole, term.map(|term| term.is_measure())),
        hash!("plotted share", is_plotted, reading.has("share"), term.is_some_and(|term| term.yes.is_some())),
    ];
    [&choice.features[..], &own].concat()
}

pub(super) fn options(reading: &Reading, draft: &Draft) -> Vec<Candidate> {
    let mut ways: Vec<(Vec<Chosen>, Vec<u64>)> = vec![Default::default()];
    for clause in reading.clauses.iter().filter(|clause| !clause.choices.is_empty()) {
        let choices = clause
            .choices
            .iter()
            .map(Some)
            .chain((!clause.is_outright).then_some(None))
            .take(if ways.len() < MOST_WAYS { usize::MAX } else { 1 });
        let mut grown = Vec::new();
        for choice in choices {
            let more = choice.map_or(Vec::new(), |choice| features(reading, draft, clause, choice));
            for (chosen, features) in &ways {
                let chosen = chosen.iter().copied().chain(choice.map(|choice| (clause, choice)));
                grown.push((chosen.collect(), [&features[..], &more].concat()));
            }
        }
        ways = grown;
    }
    let candidate = |(chosen, mut features): (Vec<_>, Vec<u64>)| {
        features.push(hash!("conditions", Vec::len(&chosen).min(3)));
        Some(Candidate { decision: Decision::Filter(join(reading, &chosen)?), features })
    };
    ways.into_iter().filter_map(candidate).collect()
}
