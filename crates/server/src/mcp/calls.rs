//! What each tool does.

use std::collections::BTreeMap;
use std::sync::atomic::AtomicBool;

use chartsight::{
    Columns, Data, DateOrder, Decimal, DrawOptions, DrawingFormat, Figure, Format, Graph, GraphOptions, Highlight,
    Kind, Question, ReadOptions, Request, Step, Style,
};
use serde::Deserialize;
use serde_json::{Value, json};

use super::Tools;
use crate::charts::Content;
use crate::failure::{Failure, Result};

/// A model's context is small, so no list in an answer is longer than this, and the answer says what was cut.
const MOST_LISTED: usize = 200;
const MOST_VALUES: usize = 12;

/// The arguments of all the tools.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Arguments {
    path: Option<String>,
    text: Option<String>,
    table: Option<String>,
    types: BTreeMap<String, Kind>,
    dates: Option<DateOrder>,
    decimal: Option<Decimal>,
    encoding: Option<String>,
    question: String,
    follow_ups: Vec<String>,
    steps: BTreeMap<Step, String>,
    title: Option<String>,
    picture: Option<bool>,
    want: Option<String>,
    sentence: String,
    source: Option<String>,
    target: Option<String>,
    directed: Option<bool>,
    layout: Option<String>,
    color: Option<String>,
    highlight_bridges: bool,
}

/// The library's messages name the command's flags, which are arguments here.
pub fn reworded(message: &str) -> String {
    let flags = [("--step ", "steps."), ("--type ", "types "), ("--sheet", "table")]
        .into_iter()
        .map(|(flag, name)| (flag.to_owned(), name));
    let same = ["table", "dates", "decimal", "encoding", "source", "target"].map(|name| (format!("--{name}"), name));
    flags.chain(same).fold(chartsight::redacted(message), |message, (flag, name)| message.replace(&flag, name))
}

/// Cuts each long list, and notes its whole length beside it.
fn shorten(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(shorten),
        Value::Object(fields) => {
            let mut lengths = Vec::new();
            for (name, field) in fields.iter_mut() {
                if let Some(items) = field.as_array_mut().filter(|items| items.len() > MOST_LISTED) {
                    lengths.push((
                        format!("{name}_cut"),
                        format!("only the first {MOST_LISTED} of {} are listed", items.len()).into(),
                    ));
                    items.truncate(MOST_LISTED);
                }
                if let Some(warnings) = field.as_array_mut().filter(|_| name == "warnings") {
                    warnings.iter_mut().for_each(|own| *own = own.as_str().map(reworded).into());
                }
                shorten(field);
            }
            fields.extend(lengths);
        }
        _ => {}
    }
}

impl Arguments {
    fn read_options(&self) -> ReadOptions {
        let (sheet, types, encoding) =
            (self.table.clone(), self.types.clone().into_iter().collect(), self.encoding.clone());
        ReadOptions { sheet, types, encoding, dates: self.dates, decimal: self.decimal, ..ReadOptions::default() }
    }

    /// The text, or else the path.
    fn input(&self) -> Result<Result<&str, &str>> {
        match (&self.text, &self.path) {
            (Some(text), None) => Ok(Ok(text)),
            (None, Some(path)) => Ok(Err(path)),
            _ => Err(Failure::unfit("give either path or text")),
        }
    }
}

impl Tools {
    fn content(&self, arguments: &Arguments) -> Result<Content> {
        let data = match arguments.input()? {
            Ok(text) => match Figure::recognise("text.json", text.as_bytes())? {
                Some(figure) => return Ok(Content::Chart(figure.into())),
                None => Data::read("data", text.as_bytes(), &arguments.read_options())?,
            },
            Err(name) => match self.roots.admit(name)? {
                path if chartsight::is_chart(&path) => {
                    let figure = Figure::open_with(&path, &|file| self.roots.check(file, name).is_ok())?;
                    return Ok(Content::Chart(figure.into()));
                }
                path => Data::open(path, &arguments.read_options())?,
            },
        };
        Ok(Content::Table(self.model.clone().into_iter().fold(data, Data::with_model).into()))
    }

    /// The best chart, the others that were proposed, and the warnings.
    fn charted(&self, arguments: &Arguments) -> Result<(Figure, Vec<Value>, Vec<String>)> {
        let style = Style { title: arguments.title.clone(), ..Style::default() };
        let data = match self.content(arguments)? {
            Content::Chart(figure) => {
                return Ok((figure.clone().styled(&style)?, Vec::new(), figure.plot.warnings().into()));
            }
            Content::Table(data) => data,
        };
        let turns = std::iter::once(&arguments.question).chain(&arguments.follow_ups).cloned().collect();
        let mut answers = data.propose(&Request {
            turns,
            steps: arguments.steps.clone().into_iter().collect(),
            ..Request::default()
        })?;
        let others =
            answers.proposals.drain(answers.proposals.len().min(1)..).map(|own| json!({"steps": own.steps})).collect();
        let mut charts = data.plot(answers, &style)?;
        Ok((charts.charts.pop().ok_or_else(|| Failure::unfit(charts.warnings.join(" ")))?, others, charts.warnings))
    }

    fn graph(&self, arguments: &Arguments) -> Result<Graph> {
        let columns = Columns { source: arguments.source.clone(), target: arguments.target.clone() };
        let options =
            GraphOptions { syntax: None, columns, directed: arguments.directed, table: arguments.read_options() };
        Ok(match arguments.input()? {
            Ok(text) => Graph::read("network", text.as_bytes(), &options),
            Err(name) => Graph::open(self.roots.admit(name)?, &options),
        }?)
    }

    /// The computed values, and any PNG.
    pub(super) fn call(
        &self,
        tool: &str,
        arguments: &Arguments,
        stop: &AtomicBool,
    ) -> Result<(Value, Option<Vec<u8>>)> {
        let (mut picture, is_pictured) = (None, arguments.picture.unwrap_or(true));
        let mut values = match tool {
            "describe_table" => {
                let Content::Table(data) = self.content(arguments)? else {
                    return Err(Failure::unfit("this is a chart, and not a table"));
                };
                let mut table = data.describe()?;
                for column in table["columns"].as_array_mut().into_iter().flatten() {
                    column["values"].as_array_mut().into_iter().for_each(|values| values.truncate(MOST_VALUES));
                    column.as_object_mut().into_iter().for_each(|own| {
                        own.retain(|name, value| !value.is_null() && !["bins", "storage", "term"].contains(&&**name))
                    });
                }
                table
            }
            "chart" => {
                let (figure, others, mut warnings) = self.charted(arguments)?;
                picture = is_pictured.then(|| figure.export(Format::Png)).transpose()?;
                warnings.extend(figure.font_warning(Format::Png).filter(|_| is_pictured));
                json!({"chart": figure.to_json(), "alternatives": others, "warnings": warnings})
            }
            "read_chart" => {
                let (figure, _, warnings) = self.charted(arguments)?;
                let mut reading =
                    figure.read(&Question { top: 5, want: arguments.want.clone(), ..Question::default() })?.to_json();
                (reading["title"], reading["warnings"]) = (figure.plot.title().into(), warnings.into());
                reading
            }
            "check_sentence" => json!(match self.content(arguments)? {
                Content::Table(data) => data.check(&arguments.sentence, arguments.title.as_deref()),
                Content::Chart(figure) => figure.check(&arguments.sentence, arguments.title.as_deref()),
            }?),
            "network_facts" => self.graph(arguments)?.facts(),
            _ => {
                let layouts =
                    arguments.layout.iter().map(|name| name.parse().map_err(Failure::unfit)).collect::<Result<_>>()?;
                let (color, title, highlight) = (
                    arguments.color.clone(),
                    arguments.title.clone(),
                    arguments.highlight_bridges.then_some(Highlight::Bridges),
                );
                let drawing = self
                    .graph(arguments)?
                    .draw_until(&DrawOptions { layouts, color, title, highlight, ..DrawOptions::default() }, stop)?;
                let (mut facts, mut warnings) = (drawing.facts.to_json(&drawing.network), drawing.warnings.clone());
                picture = Some(drawing.export_noting(DrawingFormat::Png, &mut warnings)?);
                (facts["layout"], facts["warnings"]) = (drawing.best().name.into(), warnings.into());
                facts
            }
        };
        shorten(&mut values);
        Ok((values, picture))
    }
}
