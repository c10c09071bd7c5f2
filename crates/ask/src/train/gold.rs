//! A right chart, and the way to it through the steps.

use chart::{Mark, Sort};
use table::{Filter, Table};

use crate::cases::{Case, ChartView, FieldView, canonical};
use crate::options::{Candidate, options};
use crate::schema::Schema;
use crate::step::parse::parse;
use crate::step::write::quoted;
use crate::step::{Decision, How, Place, Placement, Slot};
use crate::{Answerer, Context, Draft, Model, Step};

/// A right chart.
#[derive(Clone)]
pub(crate) struct Gold {
    pub mark: Mark,
    /// As the encoding step is written.
    pub encoding: String,
    pub filter: Filter,
    pub sort: Option<Sort>,
}

/// One step on the way: the answers before it, its valid answers with whether each is right, and the one that is taken.
pub(crate) struct Stop {
    pub step: Step,
    pub draft: Draft,
    pub candidates: Vec<(Candidate, bool)>,
    pub taken: usize,
}

/// A question as it is read, and the way to its chart.
pub(crate) struct Way<'a> {
    pub context: Context<'a>,
    /// The columns of the chart.
    pub plotted: Vec<usize>,
    /// Up to the first step whose right answer is not among the valid ones. A filter that the words do not give away is passed
    /// over, since the later steps hardly depend on it.
    pub stops: Vec<Stop>,
    pub draft: Draft,
}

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

impl Gold {
    /// A case's right chart as steps. A pie that the question does not ask for is mostly taught as a bar chart, which
    /// shows the same numbers better.
    pub fn of(case: &Case, random: &mut fastrand::Rng) -> Self {
        if let Some(encoding) = case.steps["encoding"].as_str() {
            let ChartView { mark, filter, sort, .. } = case.gold[0].clone();
            return Self { mark, encoding: encoding.into(), filter, sort };
        }
        let chart: &ChartView = &case.gold[random.usize(..case.gold.len())];
        let field = |field: &FieldView| {
            let name = quoted(field.column.as_deref().unwrap_or_default());
            match field.aggregate.as_deref() {
                Some("count") => "count()".into(),
                Some(aggregate) => format!("{aggregate}({name})"),
                None if field.bin => format!("bin({name})"),
                None => name,
            }
        };
        let channels = [
            ("x", Some(&chart.x)),
            ("y", Some(&chart.y)),
            ("color", chart.color.as_ref()),
            ("facet", chart.facet.as_ref()),
        ];
        let encoding: Vec<String> =
            channels.into_iter().filter_map(|(name, view)| Some(format!("{name}={}", field(view?)))).collect();
        let question = case.turns().concat().to_lowercase();
        let is_unasked = chart.mark == Mark::Arc
            && !["pie", "proportion", "percent", "share", "ratio"].iter().any(|word| question.contains(word));
        let mark = if is_unasked && random.f32() < 0.8 { Mark::Bar } else { chart.mark };
        Self { mark, encoding: encoding.join(", "), filter: chart.filter.clone(), sort: chart.sort }
    }

    /// Labels leave some things open, such as a period. Of several right answers the model's favourite is taken if `asks`, and else the first.
    pub fn way<'a>(
        &self,
        question: &str,
        (schema, table): &'a (Schema, Table),
        model: &Model,
        asks: bool,
    ) -> Option<Way<'a>> {
        let mut reading = model.read(question, schema, table).ok()?;
        let (Decision::Encoding(placement), formulas) = parse(&reading, table, Step::Encoding, &self.encoding).ok()?
        else {
            return None;
        };
        formulas.into_iter().for_each(|formula| _ = reading.term_of(formula));
        let (context, mut draft, mut stops) = (Context::new(reading, table), Draft::default(), Vec::new());
        for step in Step::ALL {
            let judged = |own: Candidate| {
                let is_right = is_right(&own.decision, &draft, self, &placement);
                (own, is_right)
            };
            let candidates = Vec::from_iter(options(&context.reading, &draft, step).into_iter().map(judged));
            let mut right = Vec::from_iter((0..candidates.len()).filter(|&at| candidates[at].1));
            if asks && right.len() > 1 {
                let scores = model.ranker.answer(&context, &draft, step).ok()?;
                right.sort_by(|&a, &b| scores[b].1.total_cmp(&scores[a].1));
            }
            match right.first() {
                Some(&taken) => {
                    let next = draft.with(candidates[taken].0.decision.clone());
                    stops.push(Stop { step, draft: std::mem::replace(&mut draft, next), candidates, taken });
                }
                None if step == Step::Filter => {}
                None => break,
            }
        }
        Some(Way { context, plotted: placement.all().filter_map(|slot| slot.term).collect(), stops, draft })
    }
}
