//! What someone who has just opened a table wants to see, and what they might ask next.

use serde_json::{Value as Json, json};
use table::{Aggregate, Column, Storage};

use crate::{Config, Data, Figure, Kind, Request, Result, Step, Style, Value};

const BINS: usize = 16;
const THUMBNAIL: [u32; 2] = [420, 280];
const SUGGESTIONS: usize = 5;

impl Data {
    /// Holds all its columns in memory if they have at most 20 million cells, so that no question reads the file again.
    pub fn held(mut self) -> Self {
        // A file with a bad row stays as it is, and each question that meets that row says so.
        self.table =
            self.table.holding(self.profile().columns.iter().map(|column| &*column.name)).unwrap_or(self.table.clone());
        self.plots = Some(Default::default());
        self
    }

    /// About how much memory its cells take.
    pub fn bytes(&self) -> usize {
        self.table.bytes()
    }

    /// Its number of rows, and its columns, each with its type, its commonest values and its distribution.
    pub fn describe(&self) -> Result<Json> {
        let (profile, fault) = (self.profile(), |cause| self.fault(cause));
        let column = |(at, column): (usize, &Column)| {
            let doubt = self.table.doubt(at).map(ToString::to_string);
            let is_spread = matches!(column.kind, Kind::Quantitative | Kind::Temporal) && doubt.is_none();
            let ends = column.spread.filter(|_| is_spread).map(|[least, _, most]| {
                [least, most]
                    .map(|end| if column.storage == Storage::Time { Value::Time(end as i64) } else { end.into() })
            });
            Ok(json!({
                "name": column.name, "term": ask::term(&column.name), "type": column.kind, "storage": column.storage, "unit": column.unit, "distinct": column.distinct,
                "missing": 1.0 - column.present as f64 / profile.sampled.max(1) as f64, "values": if is_spread || doubt.is_some() { &[][..] } else { &column.values }, "ends": ends,
                "bins": ends.as_ref().map(|_| self.table.histogram(at, BINS)).transpose().map_err(fault)?, "doubt": doubt,
            }))
        };
        Ok(json!({
            "title": profile.title, "rows": self.table.count().map_err(fault)?, "sampled": profile.sampled, "warnings": self.warnings(),
            "columns": profile.columns.iter().enumerate().map(column).collect::<Result<Vec<_>>>()?,
        }))
    }

    /// The same, with some questions worth asking.
    pub fn overview(&self) -> Result<Json> {
        let telling = self
            .chart(&Request { top: SUGGESTIONS, ..Request::default() })
            .map(|charts| charts.charts)
            .unwrap_or_default();
        // A headline is offered as a question only if asking it gives that chart's fields.
        let is_answered = |figure: &&Figure| {
            let fields = |chart: &chart::Chart| (chart.layers[0].encoding.clone(), chart.facet.clone());
            self.propose(&figure.plot.headline().into()).is_ok_and(|answers| {
                answers.proposals.first().is_some_and(|first| fields(&first.chart) == fields(figure.plot.chart()))
            })
        };
        let mut overview = self.describe()?;
        overview["questions"] =
            Json::from_iter(telling.iter().filter(is_answered).map(|figure| figure.plot.headline()));
        Ok(overview)
    }

    /// At most `count` rows, from one that is counted from 0. A column that could be read in two ways is left empty.
    ///
    /// ```
    /// let data = chartsight::Data::read("rain", "city,rain\nOslo,760\nRome,800\n".as_bytes(), &Default::default())?;
    /// assert_eq!(data.rows(1, 10)?, [["Rome".into(), 800.0.into()]]);
    /// # Ok::<(), chartsight::Error>(())
    /// ```
    pub fn rows(&self, from: usize, count: usize) -> Result<Vec<Vec<Value>>> {
        let mut rows = self.table.page(from, count).map_err(|cause| self.fault(cause))?;
        rows.iter_mut()
            .flat_map(|row| row.iter_mut().enumerate())
            .filter(|(at, _)| self.table.doubt(*at).is_some())
            .for_each(|(_, cell)| *cell = Value::Null);
        Ok(rows)
    }

    /// Follow-ups that are understood after some turns, and that change the chart that those gave.
    pub fn follow_ups(&self, turns: &[String], figure: &Figure) -> Vec<String> {
        let (chart, used) = (figure.plot.chart(), figure.plot.chart().columns());
        let categories = self
            .profile()
            .columns
            .iter()
            .filter(|column| column.storage == Storage::Text && (2..=12).contains(&column.distinct));
        let free = Vec::from_iter(categories.filter(|column| !used.contains(&column.name)));
        let (channels, is_plain) = (figure.plot.channels(), figure.plot.channels().color.is_none());
        let ideas = [
            free.first().filter(|_| is_plain).map(|column| format!("split by {}", column.name)),
            free.last().map(|column| format!("only {}", column.values[0].0)),
            free.get(1)
                .or(free.first())
                .filter(|_| channels.x.domain.is_some())
                .map(|column| format!("now by {}", column.name)),
            channels
                .x
                .domain
                .as_ref()
                .filter(|domain| domain.len() > 6 && !channels.x.is_ordered())
                .map(|_| "top 5".into()),
            (chart.layers[0].measure().aggregate == Some(Aggregate::Mean)).then(|| "use the median".into()),
            (!is_plain && figure.plot.has_series()).then(|| "remove the colour".into()),
            (!chart.filter().0.is_empty()).then(|| "remove the filter".into()),
        ];
        let changes = |idea: &String| {
            let request = Request { turns: [turns, std::slice::from_ref(idea)].concat(), top: 1, ..Request::default() };
            self.propose(&request).is_ok_and(|answers| {
                answers.warnings.iter().all(|warning| !warning.contains(&**idea))
                    && answers.proposals.first().is_some_and(|first| first.chart.view() != chart.view())
            })
        };
        ideas.into_iter().flatten().filter(changes).take(SUGGESTIONS).collect()
    }
}

impl Figure {
    /// Its settings, if it came from a question.
    pub fn config(&self) -> Option<Config> {
        Config::of(self.plot.chart(), &self.steps.iter().find(|(step, _)| *step == Step::Filter)?.1)
    }

    /// An SVG for a page, whose marks have their rows as `data-row` unless they are a crowd of cells.
    pub fn to_page_svg(&self) -> String {
        let is_tiled = self.plot.is_dense() || self.plot.mark() == chart::Mark::Rect;
        if is_tiled { self.plot.scene().merged() } else { self.plot.scene() }.to_tagged_svg()
    }

    /// A small SVG.
    pub fn to_thumbnail(&self) -> Result<String> {
        let small = Style { width: Some(THUMBNAIL[0]), height: Some(THUMBNAIL[1]), ..Style::default() };
        Ok(self.plot.clone().styled(&small)?.scene().merged().to_svg())
    }

    /// Each row's place in the picture, and its details.
    pub fn to_marks(&self) -> Json {
        let places = Vec::from_iter(self.plot.scene_with_places().1.iter().map(|place| place.map(f64::round)));
        json!({"mark": self.plot.mark(), "places": places, "details": self.plot.details()})
    }
}
