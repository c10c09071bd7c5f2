//! A question and its right chart, as the choices that the ranker must make at each step.

use chart::{Mark, Sort};
use table::{Filter, Table};

use crate::cases::canonical;
use crate::language::vectors::Vectors;
use crate::options::options;
use crate::ranker::key;
use crate::reading::Reading;
use crate::schema::Schema;
use crate::step::parse::parse;
use crate::step::{Decision, How, Place, Placement, Slot};
use crate::{Draft, Step};

/// A right chart.
pub(super) struct Gold {
    pub mark: Mark,
    /// As the encoding step is written.
    pub encoding: String,
    pub filter: Filter,
    pub sort: Option<Sort>,
}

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

/// A slot without what the labels do not record: the period, the size of bins, and whether it is a share.
fn rough(slot: Slot) -> Slot {
    let how = match slot.how {
        How::Period(_) => How::Plain,
        How::Bin(_) => How::Bin(chart::Bin::Auto),
        How::Share(aggregate) => How::Aggregate(aggregate),
        how => how,
    };
    Slot { how, ..slot }
}

fn same<T: PartialEq>(a: &[T], b: &[T]) -> bool {
    a.iter().all(|item| b.contains(item)) && b.iter().all(|item| a.contains(item))
}

fn is_right(decision: &Decision, draft: &Draft, gold: &Gold, placement: &Placement) -> bool {
    let slots = || placement.all().filter(|slot| *slot != Slot::default());
    match decision {
        Decision::Columns(columns) => same(columns, &slots().filter_map(|slot| slot.term).collect::<Vec<_>>()),
        Decision::Filter(conditions) => {
            conditions.having.is_empty() && canonical(&conditions.filter) == canonical(&gold.filter)
        }
        Decision::Aggregate(_) => same(
            &draft.with(decision.clone()).slots().into_iter().map(rough).collect::<Vec<_>>(),
            &slots().map(rough).collect::<Vec<_>>(),
        ),
        Decision::Mark(form) => form.mark == gold.mark,
        Decision::Encoding(given) => {
            let [mut given, right] = [given, placement].map(|placement| placement.slots.map(|slot| slot.map(rough)));
            let has_aggregate = right.iter().flatten().any(|slot| slot.aggregate().is_some());
            if gold.mark == Mark::Point && has_aggregate && given[0] != right[0] {
                given.swap(Place::X as usize, Place::Y as usize);
            }
            given == right
        }
        Decision::Sort(sort) => sort.map(|sort| (sort.by, sort.order)) == gold.sort.map(|sort| (sort.by, sort.order)),
    }
}

impl Example {
    /// The steps up to the first whose right answer is not among the valid ones. A filter that the words do not give
    /// away is passed over, since the later steps hardly depend on it.
    pub(super) fn new(question: &str, gold: &Gold, schema: &Schema, table: &Table, vectors: &Vectors) -> Option<Self> {
        let mut reading = Reading::new(question, schema, table, vectors).ok()?;
        let (Decision::Encoding(placement), formulas) = parse(&reading, table, Step::Encoding, &gold.encoding).ok()?
        else {
            return None;
        };
        formulas.into_iter().for_each(|formula| _ = reading.term_of(formula));
        let (features, mut draft, mut choices) = (reading.features(), Draft::default(), Vec::new());
        for step in Step::ALL {
            let candidates = options(&reading, &draft, step);
            let verdicts: Vec<bool> =
                candidates.iter().map(|candidate| is_right(&candidate.decision, &draft, gold, &placement)).collect();
            let Some(right) = verdicts.iter().position(|&is_right| is_right) else {
                if step == Step::Filter {
                    continue;
                }
                break;
            };
            if verdicts.contains(&false) {
                let mut choice = Choice {
                    step,
                    question: features.iter().map(|&feature| key(step, feature)).collect(),
                    features: Vec::new(),
                    candidates: Vec::new(),
                };
                for (candidate, is_right) in candidates.iter().zip(verdicts) {
                    choice.features.extend(candidate.features.iter().map(|&feature| key(step, feature)));
                    choice.candidates.push((choice.features.len(), is_right));
                }
                choice.features.shrink_to_fit();
                choices.push(choice);
            }
            draft = draft.with(candidates[right].decision.clone());
        }
        (!choices.is_empty()).then_some(Self(choices))
    }
}
