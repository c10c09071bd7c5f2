//! A question and its right chart, as the choices that the ranker must make at each step.

use super::gold::{Stop, Way};
use crate::Step;
use crate::ranker::key;

/// One step's candidates, given the right answers to the steps before it. Features are keys, and later indices.
pub(super) struct Choice {
    pub step: Step,
    pub question: Vec<u32>,
    /// The features of all candidates, end to end.
    pub features: Vec<u32>,
    /// Where each candidate's features end, and whether it is right.
    pub candidates: Vec<(usize, bool)>,
}

pub(super) struct Example(pub Vec<Choice>);

impl Example {
    pub(super) fn new(way: &Way) -> Option<Self> {
        let choice = |&Stop { step, ref candidates, .. }: &Stop| {
            let question = way.context.features.iter().map(|&feature| key(step, feature)).collect();
            let mut choice = Choice { step, question, features: Vec::new(), candidates: Vec::new() };
            for (candidate, is_right) in candidates {
                choice.features.extend(candidate.features.iter().map(|&feature| key(step, feature)));
                choice.candidates.push((choice.features.len(), *is_right));
            }
            choice.features.shrink_to_fit();
            choice
        };
        let choices =
            Vec::from_iter(way.stops.iter().filter(|stop| stop.candidates.iter().any(|own| !own.1)).map(choice));
        (!choices.is_empty()).then_some(Self(choices))
    }
}
