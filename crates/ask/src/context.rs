//! What an answerer is given, and the answers that the user has fixed.

use std::cell::RefCell;

use table::{Profile, Table};

use crate::options::options;
use crate::reading::Reading;
use crate::step::parse::parse;
use crate::step::{Decision, How, Slot};
use crate::{Answer, Draft, Error, Result, Step};

/// Answers one step at a time.
pub trait Answerer: Send + Sync {
    /// Answers to `step` given the earlier ones in `draft`, each with the logarithm of its probability.
    fn answer(&self, context: &Context, draft: &Draft, step: Step) -> Result<Vec<(Answer, f32)>>;

    /// The same for each draft of a beam, which comes with its score. An answerer to whom answers are costly can share work
    /// among them, and spend it on the likely ones.
    fn answer_all(&self, context: &Context, beam: &[(&Draft, f32)], step: Step) -> Result<Vec<Vec<(Answer, f32)>>> {
        beam.iter().map(|(draft, _)| self.answer(context, draft, step)).collect()
    }

    /// Whether a question in which no word of the table was found is about it all the same.
    fn finds_relevant(&self, _: &Context) -> Result<bool> {
        Ok(false)
    }
}

/// All that an answerer may know: the question, a bounded profile of the table, and the valid answers.
pub struct Context<'a> {
    pub(crate) reading: Reading<'a>,
    pub(crate) table: &'a Table,
    /// The features of the question as a whole.
    pub(crate) features: Vec<u64>,
    /// Answers that are given, and not searched for.
    pub(crate) fixed: [Option<Decision>; 6],
    /// After a follow-up, how many columns it leaves. They are all demanded, and a chart of just those is preferred.
    pub(crate) kept_columns: Option<usize>,
    /// The answers of the turn before, as text.
    pub(crate) earlier: [Option<String>; 6],
    /// What a T5 has computed for this question.
    pub(crate) decoding: RefCell<Option<neural::t5::Decoding>>,
}

impl<'a> Context<'a> {
    pub(crate) fn new(reading: Reading<'a>, table: &'a Table) -> Self {
        Self {
            features: reading.features(),
            reading,
            table,
            decoding: RefCell::default(),
            fixed: Default::default(),
            kept_columns: None,
            earlier: Default::default(),
        }
    }

    /// The question, with any follow-ups merged into it.
    pub fn question(&self) -> &str {
        &self.reading.text
    }

    /// The table's profile.
    pub fn profile(&self) -> &Profile {
        &self.reading.schema.profile
    }

    /// The answers to a step that are valid for this table and these earlier answers.
    pub fn valid(&self, draft: &Draft, step: Step) -> Vec<Answer> {
        options(&self.reading, draft, step).into_iter().map(|candidate| Answer(candidate.decision)).collect()
    }

    /// An answer as text.
    pub fn write(&self, answer: &Answer) -> String {
        self.reading.write(&answer.0)
    }

    /// Reads an answer from text. It may use only those computed columns that the question names.
    pub fn parse(&self, step: Step, text: &str) -> Result<Answer> {
        match parse(&self.reading, self.table, step, text)? {
            (decision, formulas) if formulas.is_empty() => Ok(Answer(decision)),
            (_, formulas) => Err(Error::Step { step, cause: format!("the question does not ask for {}", formulas[0]) }),
        }
    }

    /// Sets the columns that a follow-up leaves. Unlike given ones, they may be added to in the charts after the first.
    pub(crate) fn keep_columns(&mut self, text: &str) -> Result<()> {
        self.fix(Step::Columns, text)?;
        if let Some(Decision::Columns(columns)) = self.fixed[Step::Columns as usize].take() {
            (self.kept_columns, self.reading.demands.columns) = (Some(columns.len()), columns);
            self.reading.demands.named.clear();
        }
        Ok(())
    }

    pub(crate) fn can_fix(&self, step: Step, text: &str) -> bool {
        parse(&self.reading, self.table, step, text).is_ok()
    }

    /// Gives a step's answer, and with it whatever that answer settles of the steps before.
    pub(crate) fn fix(&mut self, step: Step, text: &str) -> Result<()> {
        let (decision, formulas) = parse(&self.reading, self.table, step, text)?;
        formulas.into_iter().for_each(|formula| _ = self.reading.term_of(formula));
        let terms = |slots: &[Slot]| {
            slots.iter().filter_map(|slot| slot.term).collect::<indexmap::IndexSet<_>>().into_iter().collect::<Vec<_>>()
        };
        let demands = &mut self.reading.demands;
        match &decision {
            Decision::Columns(columns) => {
                demands.columns.clear();
                demands.measured.retain(|(_, term)| columns.contains(term));
                demands.places.retain(|(_, term)| columns.contains(term));
            }
            Decision::Aggregate(slots) => {
                demands.measured.clear();
                demands.columns.extend(terms(slots));
                if let Some(Decision::Columns(columns)) = &mut self.fixed[Step::Columns as usize] {
                    *columns = columns
                        .iter()
                        .copied()
                        .chain(terms(slots))
                        .collect::<indexmap::IndexSet<_>>()
                        .into_iter()
                        .collect();
                }
            }
            Decision::Mark(form) => (demands.mark, demands.layout) = (Some(form.mark), form.layout),
            Decision::Encoding(placement) => {
                let slots: Vec<Slot> = placement.all().collect();
                let mut derived: Vec<Slot> = slots.iter().copied().filter(|slot| slot.how != How::Plain).collect();
                derived.sort_by_key(|slot| slot.aggregate().is_none());
                demands.places.clear();
                self.fixed[Step::Columns as usize] = Some(Decision::Columns(terms(&slots)));
                self.fixed[Step::Aggregate as usize] = Some(Decision::Aggregate(derived));
            }
            Decision::Filter(_) | Decision::Sort(_) => {}
        }
        self.fixed[step as usize] = Some(decision);
        Ok(())
    }
}
