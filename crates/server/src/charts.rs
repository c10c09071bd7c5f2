//! Tables, their charts, and how those will be read.

use std::collections::BTreeMap;
use std::sync::Arc;

use axum::Json;
use axum::response::Response;
use chartsight::{
    Config, Data, Figure, Format, Gaze, Inspiration, Literacy, LiteracyTest, Question, ReadOptions, Repair, Request,
    Step, Style, Viewed,
};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::failure::{Body, Failure, Result};
use crate::shelf::Shelf;
use crate::{App, Shared, files, work};

const MOST_ROWS: usize = 1000;
const TAKEAWAYS: usize = 5;

/// What a file holds.
pub enum Content {
    Table(Box<Data>),
    Chart(Box<Figure>),
}

#[derive(Default)]
pub struct Charts {
    contents: Shelf<Content, 2048>,
    answers: Shelf<chartsight::Charts, 64>,
}

/// A file, and how to read it.
#[derive(Serialize, Deserialize)]
pub struct Source {
    file: String,
    #[serde(default)]
    read: ReadOptions,
}

/// What is asked of it. Settings take the place of the question and the steps.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Asked {
    turns: Vec<String>,
    steps: BTreeMap<Step, String>,
    config: Option<Config>,
    inspiration: Inspiration,
    top: Option<usize>,
}

/// Which of the charts is meant, and what was done to it.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Finish {
    pick: usize,
    repairs: Vec<Repair>,
    /// A message, and the place of the way in which it is shown.
    message: Option<(String, usize)>,
    style: Style,
}

/// One chart, and a request's own fields.
#[derive(Deserialize)]
pub struct View<Own> {
    #[serde(flatten)]
    source: Source,
    #[serde(flatten)]
    asked: Asked,
    #[serde(flatten)]
    finish: Finish,
    #[serde(flatten)]
    own: Own,
}

impl Content {
    fn table(&self) -> Option<&Data> {
        if let Self::Table(data) = self { Some(data) } else { None }
    }
}

impl Source {
    fn open(&self, app: &App) -> Result<Arc<Content>> {
        app.charts.contents.get(self, || {
            let upload = app.files.get(&self.file)?;
            if let Some(figure) = upload.read(|file| Figure::recognise(&upload.name, file))? {
                let bytes = figure.bytes();
                return Ok((Content::Chart(figure.into()), bytes));
            }
            let data =
                upload.read(|file| Data::read(&upload.stem(), file, &self.read))?.with_model(app.model.clone()).held();
            // A table that is too large to hold keeps a copy of its file.
            let bytes = data.bytes().max(upload.bytes);
            Ok((Content::Table(data.into()), bytes))
        })
    }
}

impl<Own> View<Own> {
    fn charts(&self, app: &App) -> Result<Arc<chartsight::Charts>> {
        app.charts.answers.get(&(&self.source, &self.asked), || {
            let Asked { turns, steps, config, inspiration, top } = &self.asked;
            let request = match config {
                Some(config) => Request { steps: config.steps(), top: 1, ..Request::default() },
                None => Request {
                    turns: turns.clone(),
                    steps: steps.clone().into_iter().collect(),
                    top: top.unwrap_or(3),
                    inspiration: *inspiration,
                },
            };
            let charts = match &*self.source.open(app)? {
                Content::Table(data) => data.chart(&request)?,
                Content::Chart(figure) => {
                    chartsight::Charts { charts: vec![*figure.clone()], warnings: figure.plot.warnings().into() }
                }
            };
            let bytes = charts.charts.iter().map(Figure::bytes).sum();
            Ok((charts, bytes))
        })
    }

    /// The chart that is meant, before any message.
    fn repaired(&self, app: &App) -> Result<Figure> {
        let figure =
            self.charts(app)?.charts.get(self.finish.pick).cloned().ok_or(Failure::unfit("there is no such chart"))?;
        Ok(self.finish.repairs.iter().take(10).fold(figure, |figure, &repair| figure.repaired(repair)))
    }

    fn figure(&self, app: &App) -> Result<Figure> {
        let mut figure = self.repaired(app)?;
        if let Some((message, way)) = &self.finish.message {
            let ways = figure.read(&Question { top: 0, want: Some(message.clone()), ..Question::default() })?.ways;
            figure = ways
                .into_iter()
                .nth(*way)
                .ok_or(Failure::unfit("the message is not known to be true of this chart"))?;
        }
        Ok(figure.styled(&self.finish.style)?)
    }
}

pub async fn table(app: Shared, Body(source): Body<Source>) -> Result {
    work::long(&work::OTHERS, move |_| {
        Ok(Json(source.open(&app)?.table().map_or(Ok(json!({"is_chart": true})), Data::overview)?))
    })
    .await
}

#[derive(Deserialize)]
pub struct Rows {
    #[serde(flatten)]
    source: Source,
    from: usize,
    count: usize,
}

pub async fn rows(app: Shared, Body(Rows { source, from, count }): Body<Rows>) -> Result {
    let rows = move || {
        source
            .open(&app)?
            .table()
            .ok_or(Failure::unfit("a chart's file has no table"))?
            .rows(from, count.min(MOST_ROWS))
            .map_err(Failure::from)
    };
    Ok(Json(json!({"rows": work::quick(rows).await?})))
}

#[derive(Deserialize)]
pub struct Wanted {
    /// Whether to give what a page needs in place of the rows.
    #[serde(default)]
    page: bool,
}

pub async fn charts(app: Shared, Body(view): Body<View<Wanted>>) -> Result {
    work::quick(move || {
        let charts = view.charts(&app)?;
        let picked = (view.finish.pick < charts.charts.len()).then(|| view.figure(&app)).transpose()?;
        let chart = |(at, figure): (usize, &Figure)| {
            let own = picked.as_ref().filter(|_| at == view.finish.pick);
            if !view.own.page {
                return Ok(own.unwrap_or(figure).to_json());
            }
            let steps: Value = figure.steps.iter().map(|(step, answer)| (step.name(), &**answer)).collect();
            let thumbnail = (charts.charts.len() > 1).then(|| figure.to_thumbnail()).transpose()?;
            let (title, config, svg) = (figure.plot.title(), figure.config(), own.map(Figure::to_page_svg));
            Ok(json!({"title": title, "steps": steps, "config": config, "thumbnail": thumbnail, "svg": svg}))
        };
        let all = charts.charts.par_iter().enumerate().map(chart).collect::<Result<Vec<_>>>()?;
        Ok(Json(json!({"charts": all, "warnings": charts.warnings})))
    })
    .await
}

pub async fn marks(app: Shared, Body(view): Body<View<()>>) -> Result {
    work::quick(move || Ok(Json(view.figure(&app)?.to_marks()))).await
}

#[derive(Deserialize)]
pub struct Want {
    want: Option<String>,
}

pub async fn reading(app: Shared, Body(view): Body<View<Want>>) -> Result {
    work::quick(move || {
        let (content, figure) = (view.source.open(&app)?, view.figure(&app)?);
        let mut reading = figure.read(&Question { top: TAKEAWAYS, ..Question::default() })?;
        // The ways are those of the chart before any message, so that choosing one does not move the others.
        if let Some(want) = view.own.want.clone() {
            let advised = view.repaired(&app)?.read(&Question { top: 0, want: Some(want), ..Question::default() })?;
            (reading.want, reading.advice) = (advised.want, advised.advice);
            reading.missed.extend(
                advised.missed.into_iter().filter(|one| one.kind == "message" && view.finish.message.is_none()),
            );
        }
        let mut json = reading.to_json();
        figure
            .rows_of(&reading.takeaways)
            .into_iter()
            .enumerate()
            .for_each(|(at, rows)| json["takeaways"][at]["rows"] = json!(rows));
        reading
            .problems
            .iter()
            .enumerate()
            .for_each(|(at, problem)| json["problems"][at]["fixes"] = json!(figure.fixes(problem, content.table())));
        let Asked { turns, steps, config, .. } = &view.asked;
        let is_best = view.finish.pick == 0
            && steps.is_empty()
            && config.is_none()
            && turns.iter().any(|turn| !turn.trim().is_empty());
        json["follow_ups"] =
            json!(content.table().filter(|_| is_best).map(|data| data.follow_ups(turns, &figure)).unwrap_or_default());
        Ok(Json(json))
    })
    .await
}

#[derive(Deserialize)]
pub struct Reader {
    #[serde(default)]
    question: String,
    literacy: Option<f64>,
    #[serde(default)]
    test: LiteracyTest,
}

pub async fn attention(app: Shared, Body(view): Body<View<Reader>>) -> Result {
    work::quick(move || {
        let Reader { question, literacy, test } = &view.own;
        let gaze = Gaze {
            question: question.chars().take(2000).collect(),
            literacy: literacy.map(|level| Literacy { level, test: *test }),
            ..Gaze::default()
        };
        let attention = Viewed::Chart(view.figure(&app)?.into()).look(&gaze)?;
        let mut json = attention.to_json();
        json["tint"] = files::inline(&attention.to_tint()?).into();
        Ok(Json(json))
    })
    .await
}

#[derive(Deserialize)]
pub struct Caption {
    text: String,
}

pub async fn check(app: Shared, Body(view): Body<View<Caption>>) -> Result {
    work::quick(move || Ok(Json(json!(view.figure(&app)?.check(&view.own.text, None)?)))).await
}

pub async fn case(app: Shared, Body(view): Body<View<()>>) -> Result {
    work::quick(move || {
        let (content, figure) = (view.source.open(&app)?, view.repaired(&app)?);
        let data = content.table().ok_or(Failure::unfit("a chart's file has no table"))?;
        Ok(Json(json!({"cases": data.save_case(&app.cases, &view.asked.turns, &figure)?, "folder": app.cases})))
    })
    .await
}

#[derive(Deserialize)]
pub struct Ending {
    /// The ending of a file's name, without its first dot.
    pub format: String,
}

impl Ending {
    pub fn path(&self) -> std::path::PathBuf {
        format!("file.{}", self.format).into()
    }
}

pub async fn export(app: Shared, Body(view): Body<View<Ending>>) -> Result<Response> {
    work::quick(move || {
        let (format, figure) = (Format::of(&view.own.path())?, view.figure(&app)?);
        Ok(files::download(figure.export(format)?, figure.font_warning(format).as_slice()))
    })
    .await
}
