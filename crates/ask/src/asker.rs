//! Asks questions of one table.

use std::sync::Arc;

use chart::Chart;
use indexmap::IndexMap;
use table::{Filter, Kind, Table};

use crate::follow_up::{merge, recent};
use crate::reading::{Reading, overlap};
use crate::schema::{Class, Schema};
use crate::search::Path;
use crate::step::{Conditions, Decision, Place};
use crate::suggest::suggest;
use crate::{Answerer, Context, Draft, Error, Model, Result, Step};

const MOST_CHARACTERS: usize = 2000;
const MOST_TURNS: usize = 50;
const MOST_CHARTS: usize = 50;

/// How far the charts after the first may stray from the question.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Inspiration {
    /// Only other likely readings of the question, even if that makes fewer charts.
    Exact,
    /// The next best readings of the question.
    #[default]
    Close,
    /// Telling charts that share a column with the best answer.
    Related,
}

/// A question, and how to answer it.
#[derive(Debug, Clone)]
pub struct Request {
    /// The question and its follow-ups. With none, the most telling charts of the table are proposed.
    pub turns: Vec<String>,
    /// Answers that are given. The steps after them are answered to suit.
    pub steps: Vec<(Step, String)>,
    /// How many charts to propose.
    pub top: usize,
    /// How far they may stray.
    pub inspiration: Inspiration,
}

impl Default for Request {
    fn default() -> Self {
        Self { turns: Vec::new(), steps: Vec::new(), top: 3, inspiration: Inspiration::default() }
    }
}

impl From<&str> for Request {
    fn from(question: &str) -> Self {
        Self { turns: vec![question.to_owned()], ..Self::default() }
    }
}

/// A chart, with the answers that led to it.
#[derive(Debug, Clone)]
pub struct Proposal {
    /// The chart.
    pub chart: Chart,
    /// Each step's answer, as text that can be given back in [`Request::steps`].
    pub steps: IndexMap<Step, String>,
}

/// The reply to a request.
#[derive(Debug, Clone, Default)]
pub struct Answers {
    /// The best first; none if the question has nothing to do with the table.
    pub proposals: Vec<Proposal>,
    /// What in the question was not understood or could not be done.
    pub warnings: Vec<String>,
}

/// A table, prepared for questions.
pub struct Asker {
    table: Table,
    model: Arc<Model>,
    answerer: Arc<dyn Answerer>,
    schema: Schema,
    /// The table unpivoted, if it has a column for each year or month.
    long: Option<Schema>,
}

pub(crate) fn proposal(reading: &Reading, draft: &Draft) -> Proposal {
    Proposal {
        chart: draft.chart(reading),
        steps: Step::ALL.into_iter().map(|step| (step, reading.write(&draft.answer(step).0))).collect(),
    }
}

/// Warnings for what was named but is missing from the best chart.
fn unmet(reading: &Reading, best: &Path) -> Vec<String> {
    let broken: indexmap::IndexSet<&&str> = best.broken.iter().filter(|&&what| what != "column").collect();
    let mut warnings: Vec<String> = broken
        .into_iter()
        .map(|what| format!("No chart of these columns can have the {what} that was asked for."))
        .collect();
    let used = best.draft.chart(reading).columns();
    for clause in reading.clauses.iter().filter(|clause| !clause.choices.is_empty()) {
        let rivals = reading.links.iter().filter(|link| overlap(&link.span, &clause.span)).map(|link| link.term);
        let mut terms = clause.choices.iter().filter_map(|choice| choice.term).chain(rivals).peekable();
        let is_rows = reading.names_rows(&clause.span);
        if terms.peek().is_some()
            && !terms.any(|term| used.contains(&reading.terms[term].name))
            && !is_rows
            && best.draft.conditions.having.is_empty()
        {
            warnings.push(format!(
                "\"{}\" is not taken as a condition; --step filter=… sets one.",
                reading.quote(&clause.span)
            ));
        }
    }
    for link in reading.links.iter().filter(|link| link.is_firm() && link.quality > 0.9 && !link.is_tied) {
        let term = &reading.terms[link.term];
        let is_rows = term.class == Class::Label
            || link.span.clone().any(|at| reading.is_subject(at))
            || reading.class_at(reading.before(link.span.start)) == "count";
        let warning = format!("\"{}\" is named but not shown; --step columns=… chooses the columns.", term.name);
        if term.formula.is_none()
            && !used.contains(&term.name)
            && !is_rows
            && !reading.is_in_condition(link)
            && !warnings.contains(&warning)
        {
            warnings.push(warning);
        }
    }
    warnings
}

impl Asker {
    /// Prepares a table. The model reads the questions, and answers the steps too unless another answerer is set.
    pub fn new(table: Table, model: Arc<Model>) -> Self {
        let profile = table.profile();
        let long = profile.periods().and_then(|unpivot| {
            let mut long = profile.unpivoted(&unpivot).ok()?;
            // Any other measure would stand once for each period, and its sum would be that many times too large.
            long.columns.retain(|column| column.kind != Kind::Quantitative || column.name == unpivot.value);
            Some(Schema::new(long, Some(unpivot), &model.vectors))
        });
        Self { schema: Schema::new(profile.clone(), None, &model.vectors), long, answerer: model.clone(), model, table }
    }

    /// Has another answerer answer the steps.
    pub fn with_answerer(self, answerer: Arc<dyn Answerer>) -> Self {
        Self { answerer, ..self }
    }

    /// The table.
    pub fn table(&self) -> &Table {
        &self.table
    }

    fn context<'a>(&'a self, question: &str, schema: &'a Schema) -> Result<Context<'a>> {
        let mut reading = self.model.read(question, schema, &self.table)?;
        if schema.unpivot.is_some() {
            // The table's numbers are always what is plotted, and over its periods unless another grouping is named.
            let value = schema.terms.len() - 1;
            let is_grouped = reading
                .links
                .iter()
                .any(|link| link.is_likely() && link.term < value - 1 && !reading.is_in_condition(link));
            reading.demands.columns.push(value);
            reading.demands.named.extend((!is_grouped).then(|| (vec![value - 1], 4.0)));
        }
        Ok(Context::new(reading, &self.table))
    }

    /// The unpivoted table, unless the question is about one or two of its periods, or about another measure.
    fn schema_for(&self, request: &Request) -> Result<&Schema> {
        let Some((long, unpivot)) = self.long.as_ref().and_then(|long| Some((long, long.unpivot.as_ref()?))) else {
            return Ok(&self.schema);
        };
        let wide = self.context(recent(&request.turns.join(". ")), &self.schema)?;
        if !request.steps.iter().all(|(step, text)| wide.can_fix(*step, text)) {
            return Ok(long);
        }
        let (tall, wide) = (self.context("", long)?, wide.reading);
        let is_period = |term: usize| unpivot.columns.iter().any(|(name, _)| *name == wide.terms[term].name);
        let named =
            wide.links.iter().filter(|link| link.is_likely() && !link.is_tied && wide.terms[link.term].is_measure());
        let (periods, others): (Vec<_>, Vec<_>) = named.partition(|link| is_period(link.term));
        let spans_time = wide
            .cues_of(&["time", "year", "month", "quarter", "hint_change", "since", "after", "before", "until", "line"])
            .next()
            .is_some();
        let is_range = periods.len() == 2
            && (wide.has("between") || wide.tokens.iter().any(|token| ["to", "-"].contains(&token.text.as_str())));
        let is_wide = !request.steps.iter().all(|(step, text)| tall.can_fix(*step, text))
            || others.iter().any(|link| link.is_firm())
            || !spans_time
                && (!periods.is_empty() && !is_range
                    || wide.has("count") && !wide.tokens.iter().enumerate().any(|(at, _)| wide.is_stranger(at)));
        Ok(if is_wide { &self.schema } else { long })
    }

    /// The context for a follow-up, given the context and the best draft before it.
    fn follow<'a>(
        &'a self,
        mut earlier: Context<'a>,
        draft: &Draft,
        turn: &str,
        warnings: &mut Vec<String>,
    ) -> Result<Context<'a>> {
        let schema = earlier.reading.schema;
        let later = self.context(turn, schema)?;
        let answers = self.answerer.answer(&later, &Draft::default(), Step::Filter)?;
        let added = match answers.into_iter().max_by(|a, b| a.1.total_cmp(&b.1)).map(|(answer, _)| answer.0) {
            Some(Decision::Filter(conditions)) => conditions,
            _ => Conditions::default(),
        };
        let merged = merge(&mut earlier.reading, draft, &later.reading, &added);
        let unread = later.reading.unread();
        if !merged.is_understood && unread.is_empty() {
            warnings.push(format!("The follow-up \"{turn}\" was not understood, so it changes nothing."));
        }
        warnings.extend(unread);
        let mut context = self.context(&merged.question, schema)?;
        context.keep_columns(&merged.columns)?;
        context.fix(Step::Filter, &merged.filter)?;
        for step in [Step::Aggregate, Step::Mark, Step::Encoding, Step::Sort] {
            let is_kept = !merged.is_reshaped || step == Step::Aggregate;
            context.earlier[step as usize] = is_kept.then(|| earlier.write(&draft.answer(step)));
        }
        Ok(context)
    }

    fn ideas(&self, schema: &Schema, filter: (&Filter, &str), focus: &[usize], count: usize) -> Result<Vec<Proposal>> {
        let mut proposals = Vec::new();
        for idea in suggest(&self.table, schema, filter.0, focus, count)? {
            let mut context = self.context("", schema)?;
            for (step, text) in [
                (Step::Filter, filter.1),
                (Step::Mark, idea.mark),
                (Step::Encoding, &idea.encoding),
                (Step::Sort, "none"),
            ] {
                context.fix(step, text)?;
            }
            proposals.extend(
                context.search(&*self.answerer, 1)?.first().map(|path| proposal(&context.reading, &path.draft)),
            );
        }
        Ok(proposals)
    }

    /// Answers a request.
    pub fn ask(&self, request: &Request) -> Result<Answers> {
        let limits = [
            (
                "the length of a question",
                request.turns.iter().map(|turn| turn.chars().count()).max().unwrap_or(0),
                MOST_CHARACTERS,
            ),
            ("the number of turns", request.turns.len(), MOST_TURNS),
            ("the number of charts", request.top, MOST_CHARTS),
        ];
        if let Some((what, _, most)) = limits.into_iter().find(|(_, size, most)| size > most) {
            return Err(Error::Limit(what, most));
        }
        let schema = self.schema_for(request)?;
        let mut turns = request.turns.iter().map(|turn| turn.trim()).filter(|turn| !turn.is_empty());
        let question = turns.next().unwrap_or_default();
        let mut context = self.context(question, schema)?;
        let mut warnings = context.reading.unread();
        let repeated =
            Step::ALL.into_iter().filter(|step| request.steps.iter().filter(|own| own.0 == *step).count() > 1);
        warnings.extend(repeated.map(|step| format!("The {step} step has several answers, so only the last holds.")));
        let is_alone = turns.clone().next().is_none() && request.steps.iter().all(|(step, _)| *step == Step::Filter);
        if is_alone && (question.is_empty() || context.reading.is_open()) {
            let text = request.steps.last().map_or("none", |(_, text)| text);
            let Decision::Filter(conditions) = context.parse(Step::Filter, text)?.0 else {
                unreachable!("a filter parses as one")
            };
            let proposals = self.ideas(schema, (&conditions.filter, text), &[], request.top)?;
            warnings.extend(
                proposals.is_empty().then(|| "No column of this table varies, so there is nothing to suggest.".into()),
            );
            return Ok(Answers { proposals, warnings });
        } else if is_alone && !context.reading.is_relevant() && !self.answerer.finds_relevant(&context)? {
            let columns =
                table::did_you_mean("", self.schema.profile.columns.iter().map(|column| column.name.as_str()))
                    .replace("choices", "columns");
            return Ok(Answers {
                proposals: Vec::new(),
                warnings: vec![format!("The question seems to have nothing to do with this table{columns}.")],
            });
        }
        if is_alone && !context.reading.is_relevant() {
            // Another answerer has read what we could not.
            warnings.clear();
        }
        for turn in turns {
            let draft = context.search(&*self.answerer, 1)?.first().map(|path| path.draft.clone()).unwrap_or_default();
            context = self.follow(context, &draft, turn, &mut warnings)?;
        }
        let mut steps = request.steps.clone();
        steps.sort_by_key(|(step, _)| *step);
        steps.iter().try_for_each(|(step, text)| context.fix(*step, text))?;

        let reading = &context.reading;
        let mut paths = context.search(&*self.answerer, request.top)?;
        let Some(best) = paths.first().cloned() else {
            let given: Vec<String> = steps.iter().map(|(step, text)| format!("{step}={text}")).collect();
            return Err(Error::NoChart(if given.is_empty() { "the question".into() } else { given.join(" with ") }));
        };
        if steps.iter().any(|(step, _)| *step == Step::Filter) {
            warnings.retain(|warning| !warning.contains("--step filter"));
        }
        warnings.extend(
            unmet(reading, &best)
                .into_iter()
                .filter(|warning| steps.is_empty() && request.turns.len() == 1 || !warning.contains("--step")),
        );
        // An exact answer is one that is at least a tenth as likely as the best.
        paths.retain(|path| request.inspiration != Inspiration::Exact || path.score > best.score - 10f32.ln());
        let mut proposals: Vec<Proposal> = paths.iter().map(|path| proposal(reading, &path.draft)).collect();
        if request.inspiration == Inspiration::Related {
            let filter = &best.draft.conditions.filter;
            let text = reading.write(&Decision::Filter(Conditions { filter: filter.clone(), having: Vec::new() }));
            let focus: Vec<usize> =
                [Place::Y, Place::X].into_iter().filter_map(|place| best.draft.placement.at(place)?.term).collect();
            proposals.splice(1..1, self.ideas(schema, (filter, &text), &focus, request.top.saturating_sub(1))?);
        }
        proposals.truncate(request.top);
        Ok(Answers { proposals, warnings })
    }
}
