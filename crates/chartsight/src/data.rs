//! A loaded table, and the charts of it.

use std::io::Read;
use std::path::Path;
use std::sync::{Arc, Mutex, OnceLock};

use ask::{Asker, Consultant};
use rayon::prelude::*;
use serde_json::json;
use table::Table;

use crate::{Answers, Assistant, Error, Figure, Model, Plot, Profile, Proposal, ReadOptions, Request, Result, Style};

const MOST_REMEMBERED: usize = 12;

/// A table, ready for any number of questions.
pub struct Data {
    pub(crate) table: Table,
    options: ReadOptions,
    model: Option<Arc<Model>>,
    pub(crate) assistant: Option<Assistant>,
    /// Made at the first question, since drawing a saved chart needs none.
    asker: OnceLock<Asker>,
    /// The latest plots of a table that is held, since a keystroke often leaves a chart as it was.
    pub(crate) plots: Option<Mutex<Vec<Plot>>>,
}

/// The charts that answer a request.
#[derive(Debug, Clone)]
pub struct Charts {
    /// The best first; none if the question has nothing to do with the table.
    pub charts: Vec<Figure>,
    /// What was passed over in the file or not understood in the question.
    pub warnings: Vec<String>,
}

impl Data {
    fn new(table: table::Result<Table>, name: &str, options: &ReadOptions) -> Result<Self> {
        let table = table.map_err(|cause| Error::Table { name: name.to_owned(), cause })?;
        Ok(Self { table, options: options.clone(), model: None, assistant: None, asker: OnceLock::new(), plots: None })
    }

    /// Opens a file: CSV or TSV, a workbook, JSON, JSON Lines or Parquet, any of them also gzipped. A folder or a
    /// pattern of such files is one table. A SQLite file, or a `postgres://` or `trino://` address, is queried where it is, and
    /// [`ReadOptions::sheet`] names its table.
    ///
    /// ```
    /// # let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples/penguins.csv");
    /// let data = chartsight::Data::open(path, &Default::default())?;
    /// assert_eq!(data.profile().rows, 344);
    /// # Ok::<(), chartsight::Error>(())
    /// ```
    pub fn open(path: impl AsRef<Path>, options: &ReadOptions) -> Result<Self> {
        Self::new(Table::open(path.as_ref(), options), &table::redacted(&path.as_ref().to_string_lossy()), options)
    }

    /// Reads the same formats from a stream. The name says what the rows are, as a file's name often does.
    pub fn read(name: &str, stream: impl Read, options: &ReadOptions) -> Result<Self> {
        Self::new(Table::read(name, stream, options), name, options)
    }

    /// Answers with a model of the user's own.
    pub fn with_model(self, model: Arc<Model>) -> Self {
        Self { model: Some(model), asker: OnceLock::new(), ..self }
    }

    /// Has a language model answer the steps, and restate the sentences that the checker cannot read. All that it says is
    /// parsed and checked, and every number is still computed here.
    pub fn with_assistant(self, assistant: Assistant) -> Self {
        Self { assistant: Some(assistant), ..self }
    }

    /// Reports the progress of each pass over a large file, as pieces read and pieces in all.
    pub fn watched(self, watcher: impl Fn(usize, usize) + Send + Sync + 'static) -> Self {
        Self { table: self.table.watched(watcher), asker: OnceLock::new(), ..self }
    }

    pub(crate) fn fault(&self, cause: table::Error) -> Error {
        Error::Table { name: self.profile().name.clone(), cause }
    }

    /// Its columns and their types.
    pub fn profile(&self) -> &Profile {
        self.table.profile()
    }

    /// What was passed over in the file.
    pub fn warnings(&self) -> &[String] {
        self.table.warnings()
    }

    /// Decides on charts without computing their rows.
    pub fn propose(&self, request: &Request) -> Result<Answers> {
        let model = || self.model.clone().unwrap_or_else(Model::embedded);
        let Some(Assistant { chat, sends_values }) = &self.assistant else {
            return Ok(self.asker.get_or_init(|| Asker::new(self.table.clone(), model())).ask(request)?);
        };
        let consultant = Arc::new(Consultant::new(chat.clone(), model(), &self.table, *sends_values));
        let mut answers = Asker::new(self.table.clone(), model()).with_answerer(consultant.clone()).ask(request)?;
        answers.warnings.extend(answers.proposals.iter().take(1).flat_map(|first| consultant.warnings(first)));
        Ok(answers)
    }

    fn remembered(&self, chart: &chart::Chart, plot: impl FnOnce() -> chart::Result<Plot>) -> chart::Result<Plot> {
        let latest = || self.plots.as_ref()?.lock().ok();
        if let Some(known) = latest().and_then(|plots| plots.iter().find(|plot| plot.chart() == chart).cloned()) {
            return Ok(known);
        }
        plot().inspect(|plot| {
            if let Some(mut plots) = latest() {
                plots.truncate(MOST_REMEMBERED - 1);
                plots.insert(0, plot.clone());
            }
        })
    }

    /// Computes the rows of proposed charts, finished in a style. A large file is read once for all of them.
    ///
    /// Only a failure of the first is an error. Any other that fails is left out, with a warning.
    pub fn plot(&self, answers: Answers, style: &Style) -> Result<Charts> {
        let columns: Vec<String> = answers.proposals.iter().flat_map(|proposal| proposal.chart.columns()).collect();
        let held = if answers.proposals.len() > 1 {
            self.table.holding(columns.iter().map(String::as_str)).ok()
        } else {
            None
        };
        let (mut charts, mut warnings) = (Vec::new(), [self.table.warnings(), &answers.warnings].concat());
        let plot = |Proposal { mut chart, steps }| {
            chart.style = chart.style.with(style);
            (self.remembered(&chart, || chart.plot(held.as_ref().unwrap_or(&self.table))), steps)
        };
        // Each query of a large table takes all the threads by itself.
        let together = if self.profile().sampled < self.profile().rows { usize::MAX } else { 1 };
        let plots: Vec<_> = answers.proposals.into_par_iter().with_min_len(together).map(plot).collect();
        for (index, (plot, steps)) in plots.into_iter().enumerate() {
            let plot = match plot {
                Ok(plot) => plot,
                Err(error) if index == 0 => return Err(error.into()),
                Err(error) => {
                    warnings.push(format!("Another chart is left out: {error}."));
                    continue;
                }
            };
            warnings.extend(plot.warnings().iter().cloned());
            if index == 0 && plot.rows().is_empty() {
                warnings.push("No rows are left to plot.".into());
            }
            charts.push(Figure {
                plot,
                steps: steps.into_iter().collect(),
                read: self.options.clone(),
                files: Vec::new(),
            });
        }
        let mut said = std::collections::HashSet::new();
        warnings.retain(|warning| said.insert(warning.clone()));
        Ok(Charts { charts, warnings })
    }

    /// Answers a question with charts and their rows.
    ///
    /// ```
    /// use chartsight::{Data, Request, Step};
    ///
    /// # let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples/penguins.csv");
    /// let request = Request {
    ///     turns: vec!["body mass by species".into(), "only females".into()],
    ///     steps: vec![(Step::Sort, "y asc".into())],
    ///     ..Request::default()
    /// };
    /// let charts = Data::open(path, &Default::default())?.chart(&request)?;
    /// assert_eq!(charts.charts[0].plot.rows()[0].x.to_string(), "Adelie");
    /// # Ok::<(), chartsight::Error>(())
    /// ```
    pub fn chart(&self, request: &Request) -> Result<Charts> {
        self.plot(self.propose(request)?, &Style::default())
    }
}

impl Charts {
    /// The JSON that `chartsight chart --json` prints.
    pub fn to_json(&self) -> serde_json::Value {
        json!({"charts": self.charts.iter().map(Figure::to_json).collect::<Vec<_>>(), "warnings": self.warnings})
    }
}
