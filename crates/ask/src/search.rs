//! One beam search over the six steps, whoever answers them.

use chart::{Mark, Order};
use table::{Aggregate, Lookup, Profile};

use crate::options::{encoding, options};
use crate::reading::clause::Clause;
use crate::reading::{Reading, overlap};
use crate::step::parse::parse;
use crate::step::{Decision, How, Place, Slot};
use crate::{Answer, Draft, Error, Result, Step};

/// How many drafts go on from each step, unless more charts are asked for.
const BEAM: usize = 12;
/// How much likelier, as a logarithm, a follow-up is to keep an answer that it does not speak of.
const STICKINESS: f32 = 5.0;

/// Answers one step at a time.
pub trait Answerer: Send + Sync {
    /// Answers to `step` given the earlier ones in `draft`, each with the logarithm of its probability.
    fn answer(&self, context: &Context, draft: &Draft, step: Step) -> Result<Vec<(Answer, f32)>>;
}

/// All that an answerer may know: the question, a bounded profile of the table, and a look-up of its values.
pub struct Context<'a> {
    pub(crate) reading: Reading<'a>,
    pub(crate) lookup: &'a dyn Lookup,
    /// The features of the question as a whole.
    pub(crate) features: Vec<u64>,
    /// Answers that are given, and not searched for.
    fixed: [Option<Decision>; 6],
    /// After a follow-up, how many columns it leaves. They are all demanded, and a chart of just those is preferred.
    kept_columns: Option<usize>,
    /// The answers of the turn before, as text.
    pub(crate) earlier: [Option<String>; 6],
}

/// A draft on its way through the steps.
#[derive(Clone)]
pub(crate) struct Path {
    pub draft: Draft,
    pub score: f32,
    /// What the question said outright that the draft does not do.
    pub broken: Vec<&'static str>,
}

impl<'a> Context<'a> {
    pub(crate) fn new(reading: Reading<'a>, lookup: &'a dyn Lookup) -> Self {
        Self {
            features: reading.features(),
            reading,
            lookup,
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

    /// The look-up of the table's values.
    pub fn lookup(&self) -> &dyn Lookup {
        self.lookup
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
        match parse(&self.reading, self.lookup, step, text)? {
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
        parse(&self.reading, self.lookup, step, text).is_ok()
    }

    /// Gives a step's answer, and with it whatever that answer settles of the steps before.
    pub(crate) fn fix(&mut self, step: Step, text: &str) -> Result<()> {
        let (decision, formulas) = parse(&self.reading, self.lookup, step, text)?;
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

    /// What the question said outright that the latest answer of a draft goes against.
    fn broken(&self, draft: &Draft, step: Step) -> Vec<&'static str> {
        let (reading, demands) = (&self.reading, &self.reading.demands);
        let (placement, mark) = (&draft.placement, draft.form.mark);
        let checks: Vec<(bool, &'static str)> = match step {
            Step::Columns => {
                let named = demands
                    .columns
                    .iter()
                    .chain(demands.measured.iter().map(|(_, term)| term))
                    .chain(demands.places.iter().map(|(_, term)| term));
                named.map(|term| (draft.columns.contains(term), "column")).collect()
            }
            Step::Filter => {
                let tests = |term: Option<usize>| {
                    term.map_or(!draft.conditions.having.is_empty(), |term| {
                        draft
                            .conditions
                            .filter
                            .conditions()
                            .any(|condition| condition.column == reading.terms[term].name)
                    })
                };
                // A value's name is a condition unless the chart gives it another meaning: "rain" may be a column too.
                let is_plotted = |clause: &Clause| {
                    let rivals =
                        reading.links.iter().filter(|link| overlap(&link.span, &clause.span)).map(|link| link.term);
                    let is_compared = |&term: &usize| {
                        clause.values > 1
                            || reading.asks_for_share()
                            || reading.best_link(term).is_some_and(|link| link.is_firm())
                    };
                    rivals
                        .chain(clause.choices.iter().filter_map(|choice| choice.term).filter(is_compared))
                        .any(|term| draft.columns.contains(&term))
                };
                let is_binding = |clause: &&Clause| clause.is_outright || clause.is_value && !is_plotted(clause);
                let clauses = reading.clauses.iter().filter(is_binding).filter(|clause| !clause.choices.is_empty());
                clauses.map(|clause| (clause.choices.iter().any(|choice| tests(choice.term)), "condition")).collect()
            }
            Step::Aggregate => {
                let has = |aggregate: Aggregate, term: Option<usize>| {
                    demands.mark == Some(Mark::Boxplot)
                        || draft.derived.iter().any(|slot| {
                            slot.aggregate() == Some(aggregate) && term.is_none_or(|term| slot.term == Some(term))
                        })
                };
                let aggregates = demands.aggregates.iter().map(|&aggregate| {
                    has(aggregate, demands.measured.iter().find(|pair| pair.0 == aggregate).map(|pair| pair.1))
                });
                let bins = demands.bin.is_none_or(|bin| draft.derived.iter().any(|slot| slot.how == How::Bin(bin)));
                let can_draw = demands.mark.is_none_or(|mark| encoding::can_draw(reading, draft, mark));
                aggregates
                    .map(|holds| (holds, "aggregate"))
                    .chain([(bins, "size of bins"), (can_draw, "kind of chart")])
                    .collect()
            }
            Step::Mark => {
                let is_possible = demands.mark.filter(|&mark| encoding::can_draw(reading, draft, mark));
                let is_laid_out = demands.layout.is_none() || demands.mark.is_some() || draft.form.layout.is_some();
                let can_turn =
                    demands.orientation.is_none() || demands.mark.is_some() || draft.form.orientation.is_some();
                vec![
                    (is_possible.is_none_or(|asked| asked == mark), "kind of chart"),
                    (is_laid_out && can_turn, "layout"),
                    (demands.limit.is_none() || demands.mark.is_some() || mark != Mark::Point, "order"),
                    (demands.log.is_empty() || !matches!(mark, Mark::Arc | Mark::Rect), "log scale"),
                ]
            }
            Step::Encoding => {
                let holds = |&(place, term): &(Place, usize)| {
                    let is_at = |place| placement.at(place).is_some_and(|slot| slot.term == Some(term));
                    let is_turnable = matches!(mark, Mark::Bar | Mark::Boxplot) && matches!(place, Place::X | Place::Y);
                    is_at(place)
                        || is_turnable && (is_at(Place::X) || is_at(Place::Y))
                        || mark == Mark::Arc
                        || place == Place::Y && !placement.beside.is_empty()
                };
                let has_facets = !reading.has("facet") || placement.at(Place::Facet).is_some();
                demands
                    .places
                    .iter()
                    .map(|place| (holds(place), "channel"))
                    .chain([(has_facets, "small multiples")])
                    .collect()
            }
            Step::Sort => {
                let agrees = |by, order: Order, limit| {
                    demands.sort_by.is_none_or(|asked| asked == by)
                        && demands.order.is_none_or(|asked| asked == order)
                        && limit == demands.limit
                };
                vec![(
                    !demands.is_sorted || draft.sort.is_some_and(|sort| agrees(sort.by, sort.order, sort.limit)),
                    "order",
                )]
            }
        };
        checks.into_iter().filter(|(holds, _)| !holds).map(|(_, what)| what).collect()
    }

    fn advance(&self, answerer: &dyn Answerer, path: &Path, step: Step, paths: &mut Vec<Path>) -> Result<()> {
        if let Some(decision) = &self.fixed[step as usize] {
            let draft = path.draft.with(decision.clone());
            // A given encoding is taken as it is; a given mark must be able to show the fields.
            let is_given = self.fixed[Step::Encoding as usize].is_some();
            if step != Step::Mark || is_given || encoding::can_draw(&self.reading, &draft, draft.form.mark) {
                paths.push(Path { draft, ..path.clone() });
            }
            return Ok(());
        }
        let mut answers = answerer.answer(self, &path.draft, step)?;
        if let (Step::Mark, Some(Decision::Encoding(placement))) = (step, &self.fixed[Step::Encoding as usize]) {
            answers.retain(|(answer, _)| matches!(&answer.0, Decision::Mark(form) if encoding::is_valid(&self.reading, &path.draft, form.mark, placement)));
        }
        for (Answer(decision), mut score) in answers {
            if let Some(earlier) = &self.earlier[step as usize] {
                let text = self.reading.write(&decision);
                score += STICKINESS
                    * f32::from(text == *earlier || step == Step::Encoding && text.starts_with(&format!("{earlier},")));
            }
            if let Decision::Columns(columns) = &decision {
                let missed = self
                    .reading
                    .demands
                    .named
                    .iter()
                    .filter(|(terms, _)| !terms.iter().any(|term| columns.contains(term)));
                score -= missed.map(|(_, loss)| loss).sum::<f32>();
                score += 2.0 * STICKINESS * f32::from(self.kept_columns == Some(columns.len()));
            }
            let draft = path.draft.with(decision);
            let broken = [path.broken.clone(), self.broken(&draft, step)].concat();
            paths.push(Path { draft, score: path.score + score, broken });
        }
        Ok(())
    }

    /// Finished drafts, the best first. Only those that break the fewest demands are kept.
    pub(crate) fn search(&self, answerer: &dyn Answerer, wanted: usize) -> Result<Vec<Path>> {
        let mut paths = Vec::new();
        // A narrow beam can lose every draft that would have met a demand of a later step.
        for width in [BEAM.max(wanted * 3), 8 * BEAM.max(wanted)] {
            paths = vec![Path { draft: Draft::default(), score: 0.0, broken: Vec::new() }];
            for step in Step::ALL {
                let mut next = Vec::new();
                paths.iter().try_for_each(|path| self.advance(answerer, path, step, &mut next))?;
                next.sort_by(|a, b| a.broken.len().cmp(&b.broken.len()).then(b.score.total_cmp(&a.score)));
                next.truncate(
                    if step >= Step::Mark { width * 3 / 2 } else { width } * if step == Step::Sort { 5 } else { 1 },
                );
                paths = next;
            }
            if paths.first().is_some_and(|best| best.broken.is_empty()) {
                break;
            }
        }
        let fewest = paths.first().map_or(0, |best| best.broken.len());
        paths.retain(|path| path.broken.len() == fewest);
        Ok(paths)
    }
}
