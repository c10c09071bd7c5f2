//! A language model as the answerer. Each of its answers is parsed and checked, and the built-in model stands behind it.

use std::sync::{Arc, Mutex};

use foldhash::HashMap;
use llm::{Chat, Ending, Message, Reply, Request, Role};
use serde_json::{Value as Json, json};
use table::Table;

use crate::step::Decision;
use crate::{Answer, Answerer, Context, Draft, Model, Proposal, Result, Step};

/// How much less likely, as a logarithm, the built-in model's answers are than the language model's.
const DEFERENCE: f32 = 8.0;
/// A model that could not name the columns may be choosing at random, so its later answers only tip a close call.
const DOUBTFUL: f32 = 1.0;
const MOST_OPTIONS: usize = 30;
const MOST_COLUMNS: usize = 400;
const LONGEST_CELL: usize = 60;

pub(crate) fn told(key: &str) -> &'static str {
    include_str!("../data/steps.txt")
        .lines()
        .find_map(|line| line.strip_prefix(key)?.strip_prefix(": "))
        .unwrap_or_default()
}

/// The schema of a reply that is an object with this one key.
pub(crate) fn object_schema(key: &str, value: Json) -> Json {
    json!({"type": "object", "properties": {key: value}, "required": [key], "additionalProperties": false})
}

/// The first JSON object in a reply, whatever stands around it.
pub(crate) fn first_object(text: &str) -> Option<Json> {
    serde_json::Deserializer::from_str(&text[text.find('{')?..]).into_iter().next()?.ok()
}

/// What the model made of one step.
#[derive(Clone)]
struct Said {
    /// Its own words.
    text: String,
    /// Those as a valid answer is written, if they are one.
    valid: Option<String>,
}

/// Asks a language model each step once, for the draft that leads.
pub struct Consultant {
    chat: Arc<dyn Chat>,
    own: Arc<Model>,
    /// The names of the columns, and then the rows that may be sent.
    rows: Vec<Vec<String>>,
    said: Mutex<HashMap<(String, Step), Said>>,
    last_question: Mutex<String>,
}

/// The answer in a reply, whether or not the server kept to the schema.
fn extract(reply: &str, step: Step) -> String {
    let text = Reply::conclusion(reply);
    let object = first_object(text);
    let answer = match object.as_ref().and_then(|object| object.get("answer").or(object.get(step.name()))) {
        Some(Json::String(answer)) => answer.clone(),
        Some(Json::Array(items)) => items.iter().filter_map(Json::as_str).collect::<Vec<_>>().join(", "),
        Some(Json::Null) => "none".into(),
        _ => text
            .lines()
            .map(str::trim)
            .find(|line| !line.is_empty() && !line.starts_with("```"))
            .unwrap_or_default()
            .into(),
    };
    let labelled = answer
        .split_once(':')
        .filter(|(label, _)| [step.name(), "answer"].contains(&&*label.trim_matches('*').to_lowercase()));
    labelled
        .map_or(&*answer, |(_, rest)| rest)
        .trim_matches(['`', '*', ' '])
        .trim_end_matches('.')
        .chars()
        .take(500)
        .collect()
}

impl Consultant {
    /// The model is sent the names and types of the columns and, with `has_values`, the first two rows.
    pub fn new(chat: Arc<dyn Chat>, own: Arc<Model>, table: &Table, has_values: bool) -> Self {
        let names = table.profile().columns.iter().map(|column| column.name.clone()).collect();
        let cell = |value: &table::Value| value.to_string().chars().take(LONGEST_CELL).collect();
        let rows = [names]
            .into_iter()
            .chain(table.head(if has_values { 2 } else { 0 }).iter().map(|row| row.iter().map(cell).collect()))
            .collect();
        Self { chat, own, rows, said: Mutex::default(), last_question: Mutex::default() }
    }

    fn said(&self, context: &Context, step: Step) -> Option<Said> {
        self.said.lock().expect("no holder panics").get(&(context.question().to_owned(), step)).cloned()
    }

    fn request(&self, context: &Context, draft: &Draft, step: Step, options: &[String]) -> Request {
        let columns = context
            .profile()
            .columns
            .iter()
            .take(MOST_COLUMNS)
            .map(|column| format!("{} ({})", column.name, json!(column.kind).as_str().unwrap_or_default()));
        let mut lines = vec![format!("Columns: {}", columns.collect::<Vec<_>>().join("; "))];
        lines.extend(self.rows[1..].iter().map(|row| {
            format!(
                "A row: {}",
                Json::from_iter(
                    self.rows[0].iter().zip(row).take(MOST_COLUMNS).map(|(name, cell)| (name, cell.as_str()))
                )
            )
        }));
        lines.push(format!("Question: {}", context.question()));
        // A filter as we write it holds the table's own values, so the model is only ever shown its own words for one.
        let earlier = |own: Step| {
            if own == Step::Filter {
                self.said(context, own).filter(|said| said.valid.is_some()).map(|said| said.text)
            } else {
                Some(context.write(&draft.answer(own)))
            }
        };
        lines.extend(
            Step::ALL
                .into_iter()
                .filter(|&own| own < step)
                .filter_map(|own| Some(format!("Decided, {own}: {}", earlier(own)?))),
        );
        lines.push(format!("Step, {step}: {}", told(step.name())));
        lines.extend((!options.is_empty()).then(|| {
            format!("{}:\n{}", if is_closed(step) { "Choose one of" } else { "Likely answers" }, options.join("\n"))
        }));
        let answer =
            if !is_closed(step) { json!({"type": "string"}) } else { json!({"type": "string", "enum": options}) };
        Request {
            messages: vec![Message::new(Role::System, told("system")), Message::new(Role::User, lines.join("\n"))],
            temperature: 0.0,
            max_tokens: 160,
            schema: Some(object_schema("answer", answer)),
        }
    }

    /// Asks, and asks once more if the answer cannot be used.
    fn consult(&self, context: &Context, draft: &Draft, step: Step, valid: &[(Answer, f32)]) -> Result<Said> {
        let mut options = Vec::from_iter(valid.iter().filter(|_| is_closed(step) || step == Step::Aggregate));
        options.sort_by(|a, b| b.1.total_cmp(&a.1));
        let mut options = Vec::from_iter(options.iter().take(MOST_OPTIONS).map(|(answer, _)| context.write(answer)));
        options.sort();
        if let ([only], true) = (&options[..], is_closed(step)) {
            return Ok(Said { text: only.clone(), valid: Some(only.clone()) });
        }
        let (mut request, mut said) =
            (self.request(context, draft, step, &options), Said { text: String::new(), valid: None });
        for _ in 0..2 {
            let reply = self.chat.chat(&request)?;
            said.text = extract(&reply.text, step);
            said.valid = accept(context, draft, step, &said.text, valid)
                .filter(|_| reply.ending == Ending::Complete)
                .map(|answer| context.write(&answer));
            if said.valid.is_some() || said.text.is_empty() || reply.ending == Ending::Refused {
                break;
            }
            request
                .messages
                .extend([Message::new(Role::Assistant, &*said.text), Message::new(Role::User, told("again"))]);
        }
        Ok(said)
    }

    /// A warning for each step of the first chart that is not as the model answered it.
    pub fn warnings(&self, first: &Proposal) -> Vec<String> {
        let (question, all) =
            (self.last_question.lock().expect("no holder panics").clone(), self.said.lock().expect("no holder panics"));
        let warning = |(&step, answer): (&Step, &String)| {
            let Said { text, valid } =
                all.get(&(question.clone(), step)).filter(|said| said.valid.as_ref() != Some(answer))?;
            let what = if text.is_empty() {
                "gave no answer".into()
            } else {
                format!("answered \"{}\"", text.chars().take(80).collect::<String>())
            };
            let why = if valid.is_some() {
                ", which does not fit the question"
            } else if text.is_empty() {
                ""
            } else {
                ", which is not valid for this table"
            };
            Some(format!("In the {step} step the model {what}{why}, so the built-in answer stands."))
        };
        first.steps.iter().filter_map(warning).collect()
    }
}

/// Whether a step's answers depend on the earlier ones, so that only the listed ones are valid.
fn is_closed(step: Step) -> bool {
    matches!(step, Step::Mark | Step::Encoding)
}

/// The answer that a text stands for, if it is valid here.
fn accept(context: &Context, draft: &Draft, step: Step, text: &str, valid: &[(Answer, f32)]) -> Option<Answer> {
    let parsed = [text, text.trim_matches(['"', '\''])]
        .into_iter()
        .filter(|text| !text.is_empty())
        .find_map(|text| context.parse(step, text).ok())?;
    let sorted =
        |answer: &Answer| std::collections::BTreeSet::from_iter(context.write(answer).split(", ").map(str::to_owned));
    let listed = valid
        .iter()
        .map(|(answer, _)| answer)
        .find(|answer| **answer == parsed || step != Step::Filter && sorted(answer) == sorted(&parsed));
    let fits = match &parsed.0 {
        Decision::Aggregate(slots) => {
            slots.iter().filter_map(|slot| slot.term).all(|term| draft.columns.contains(&term))
        }
        _ => !is_closed(step),
    };
    listed.cloned().or(fits.then_some(parsed))
}

impl Answerer for Consultant {
    fn answer(&self, context: &Context, draft: &Draft, step: Step) -> Result<Vec<(Answer, f32)>> {
        let (mut answers, question) = (self.own.answer(context, draft, step)?, context.question());
        if question.is_empty() || answers.is_empty() && is_closed(step) {
            return Ok(answers);
        }
        let said = self.said(context, step).map_or_else(|| self.consult(context, draft, step, &answers), Ok)?;
        self.said.lock().expect("no holder panics").insert((question.to_owned(), step), said.clone());
        question.clone_into(&mut self.last_question.lock().expect("no holder panics"));
        if let Some(valid) = said.valid {
            let chosen = accept(context, draft, step, &valid, &answers);
            if self.said(context, Step::Columns).is_some_and(|said| said.valid.is_none()) {
                answers
                    .iter_mut()
                    .filter(|(answer, _)| Some(answer) == chosen.as_ref())
                    .for_each(|(_, score)| *score += DOUBTFUL);
            } else {
                answers.retain(|(answer, _)| Some(answer) != chosen.as_ref());
                answers.iter_mut().for_each(|(_, score)| *score -= DEFERENCE);
                answers.extend(chosen.map(|answer| (answer, 0.0)));
            }
        }
        Ok(answers)
    }

    fn finds_relevant(&self, context: &Context) -> Result<bool> {
        self.answer(context, &Draft::default(), Step::Columns)?;
        Ok(self.said(context, Step::Columns).is_some_and(|said| said.valid.is_some()))
    }
}
