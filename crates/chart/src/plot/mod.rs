//! A chart run against a table.

mod arrange;
mod beside;
mod channel;
mod fetch;
mod rearrange;
mod repair;
mod tidy;

use scene::Color;
use serde::{Deserialize, Serialize};
use table::{Storage, Table, Value};

pub use channel::{Channel, Channels};
pub use rearrange::Arrangement;
pub use repair::Repair;

use crate::error::invalid;
use crate::spec::is_default;
use crate::{Axis, BarLayout, Chart, Mark, Origin, Result, Style};

/// The most categories that a channel of any plot may have.
pub(crate) const MOST_BANDS: usize = 20_000;
/// The ending of a note on values that are too low to be drawn. A saved chart has only its notes to tell of them.
const CANNOT_SHOW: &str = "cannot show.";

/// What one mark stands for.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Datum {
    /// Its x; of a bin, the lower edge.
    pub x: Value,
    /// Its y; of a box, the median.
    pub y: Value,
    /// Its colour's value.
    pub color: Value,
    /// Its facet's value.
    pub facet: Value,
    /// Its size's value.
    #[serde(skip_serializing_if = "Value::is_null")]
    pub size: Value,
    /// The number of the table's rows behind it.
    pub count: usize,
    /// Its y as a share of the whole, from 0 to 1, where that is what is drawn.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub share: Option<f64>,
    /// The least and greatest y of its rows: a box's whiskers, or the band around a dense line.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub range: Option<[f64; 2]>,
    /// The lower and upper quartile of a box.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub quartiles: Option<[f64; 2]>,
    /// The values beyond the whiskers of a box.
    #[serde(skip_serializing_if = "is_default")]
    pub outliers: Vec<f64>,
    /// Where its mark starts and ends on y, if neither from zero nor on top of the one before.
    #[serde(skip_serializing_if = "is_default")]
    pub span: Option<[f64; 2]>,
    /// What tells its line from others of its colour.
    #[serde(skip_serializing_if = "is_default")]
    pub detail: Value,
    /// What it says, if it is drawn as text.
    #[serde(skip_serializing_if = "is_default")]
    pub text: Value,
    /// A colour of its own.
    #[serde(skip_serializing_if = "is_default")]
    pub fill: Option<Color>,
    /// An opacity of its own.
    #[serde(skip_serializing_if = "is_default")]
    pub opacity: Option<f64>,
    /// Whether a value is missing between it and the point before.
    #[serde(skip_serializing_if = "is_default")]
    pub is_after_gap: bool,
}

impl Datum {
    /// The number that is drawn on the y axis: the share in percent if there is one, and otherwise y.
    pub fn drawn(&self) -> Option<f64> {
        self.share.map(|share| share * 100.0).or(self.y.number())
    }

    /// The other numbers that its mark reaches on y, zero aside.
    pub(crate) fn others(&self) -> impl Iterator<Item = f64> {
        let span = self.span.into_iter().flatten().filter(|&end| end != 0.0);
        self.range.into_iter().flatten().chain(self.outliers.iter().copied()).chain(span)
    }
}

/// The groups that a plot does not show, though its filters keep them.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum LeftOut {
    /// It shows them all.
    Nothing,
    /// Only smaller ones than it shows.
    Smaller,
    /// Only larger ones.
    Larger,
    /// Some of any size.
    Any,
}

/// A chart with its plotted rows: all that is needed to draw or export it, and nothing else of the table.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Plot {
    pub(crate) chart: Chart,
    /// What is plotted, in words.
    pub(crate) headline: String,
    pub(crate) channels: Channels,
    /// The rows of each layer, in the order in which they are drawn.
    pub(crate) layers: Vec<Vec<Datum>>,
    /// Whether there were too many rows to draw one by one, so that each datum is a cell or a stretch of them.
    pub(crate) dense: bool,
    /// Whether the last slice or series is the sum of all those too small to be shown.
    pub(crate) merged: bool,
    /// The values of x whose periods the data only partly cover.
    pub(crate) partial: Vec<Value>,
    /// The number of categories that were too middling to be ranked at all.
    #[serde(skip)]
    pub(crate) passed_over: usize,
    pub(crate) notes: Vec<String>,
    #[serde(skip)]
    pub(crate) warnings: Vec<String>,
    /// Set if it was read from a Vega-Lite specification.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) origin: Option<Origin>,
}

impl Chart {
    fn check(&self) -> Result<()> {
        self.style.check()?;
        let Some(first) = self.layers.first() else { return invalid("it has no layers") };
        let alone = |mark| matches!(mark, Mark::Arc | Mark::Rect);
        if self.layers.len() > 1
            && self.layers.iter().any(|layer| alone(layer.mark) || layer.encoding.x != first.encoding.x)
        {
            return invalid("layers must share their x field, and a pie or a heat map stands alone");
        }
        if first.mark == Mark::Arc && first.encoding.color.is_some() {
            return invalid("a pie's colours are its x field, so it takes no other");
        }
        if first.mark == Mark::Arc && self.having().next().is_some() {
            return invalid("a pie must show the whole, so its slices cannot be tested with having");
        }
        if first.mark == Mark::Rect && first.encoding.color.as_ref().is_none_or(|color| color.aggregate.is_none()) {
            return invalid("a heat map needs an aggregate as its colour");
        }
        Ok(())
    }

    /// Runs the chart's queries and arranges their rows.
    pub fn plot(&self, table: &Table) -> Result<Plot> {
        self.check()?;
        let is_share = |field: &crate::Field| field.share;
        if self.layers.iter().any(|own| own.encoding.x.share || own.encoding.size.as_ref().is_some_and(is_share)) {
            return invalid("a share must stand on y, or be a heat map's colour");
        }
        let mut plots = Vec::new();
        for layer in &self.layers {
            let mut plot = if layer.encoding.beside.is_empty() {
                fetch::fetch(self, layer, table)?
            } else {
                beside::fetch(self, layer, table)?
            };
            plot.tidy();
            plots.push(plot);
        }
        let mut plot = plots.remove(0);
        for other in plots {
            if other.channels.y.storage != plot.channels.y.storage || other.dense != plot.dense {
                return invalid("its layers cannot share a y axis");
            }
            plot.layers.extend(other.layers);
            plot.take_remarks(other.notes, other.warnings);
        }
        plot.chart = self.clone();
        plot.arrange();
        Ok(plot)
    }
}

impl Plot {
    /// What is shown.
    pub fn chart(&self) -> &Chart {
        &self.chart
    }

    /// The author's title or, without one, what is plotted.
    pub fn title(&self) -> &str {
        self.chart.style.title.as_deref().unwrap_or(&self.headline)
    }

    /// The plotted rows of the first layer.
    pub fn rows(&self) -> &[Datum] {
        &self.layers[0]
    }

    /// What each channel holds.
    pub fn channels(&self) -> &Channels {
        &self.channels
    }

    /// What a reader must be told, such as what was left out. These are written under the chart.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// What the author must be told about cells that could not be read.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// The same rows with whatever `style` sets.
    pub fn styled(mut self, style: &Style) -> Result<Self> {
        if !style.log.is_empty() && style.log != self.chart.style.log {
            let drawable =
                |datum: &Datum| style.log.iter().all(|&axis| Self::position(datum, axis).is_none_or(|at| at > 0.0));
            if self.dense || !self.layers.iter().flatten().all(drawable) {
                return invalid("a log scale changes which rows are plotted here, so it needs the table; give --data");
            }
        }
        self.chart.style = self.chart.style.with(style);
        self.chart.style.check()?;
        Ok(self)
    }

    /// The same plot with other words for what is plotted.
    pub fn headlined(self, headline: &str) -> Self {
        Self { headline: headline.into(), ..self }
    }

    /// What is plotted, in words, whatever its title is.
    pub fn headline(&self) -> &str {
        &self.headline
    }

    /// The specification that it was read from, as far as its own drawing does not show that.
    pub fn origin(&self) -> Option<&Origin> {
        self.origin.as_ref()
    }

    /// Whether each datum stands for a cell or a stretch of rows.
    pub fn is_dense(&self) -> bool {
        self.dense
    }

    /// The category on one of its channels that is the sum of all those too small to be shown.
    pub fn rest<'a>(&self, channel: &'a Channel) -> Option<&'a Value> {
        let is_rest = |last: &&Value| self.merged && last.text().is_some_and(|text| text.ends_with(" others"));
        channel.domain.as_ref()?.last().filter(is_rest)
    }

    /// Whether a datum's period is only partly covered by the data, or it is the sum of small categories.
    pub fn is_incomparable(&self, datum: &Datum) -> bool {
        self.partial.contains(&datum.x)
            || self.rest(&self.channels.x) == Some(&datum.x)
            || self.channels.color.as_ref().and_then(|color| self.rest(color)) == Some(&datum.color)
    }

    /// What it leaves out, which its notes tell its readers.
    pub fn left_out(&self) -> LeftOut {
        let is_limited = self.chart.sort.is_some_and(|sort| sort.limit.is_some()) && self.channels.x.domain.is_none();
        if is_limited || self.chart.having().next().is_some() {
            return LeftOut::Any;
        }
        let is_single = self.channels.color.is_none() && self.channels.facet.is_none() && !self.is_log(Axis::X);
        let cuts = self.notes.iter().filter(|note| note.starts_with("Showing the ") || note.ends_with(CANNOT_SHOW));
        let cut = |note: &String| match is_single {
            true if note.contains(" largest of ") || note.ends_with(CANNOT_SHOW) => LeftOut::Smaller,
            true if note.contains(" smallest of ") => LeftOut::Larger,
            _ => LeftOut::Any,
        };
        cuts.map(cut).reduce(|one, other| if one == other { one } else { LeftOut::Any }).unwrap_or(LeftOut::Nothing)
    }

    /// About how much memory its rows take.
    pub fn bytes(&self) -> usize {
        // A specification's rows are kept a second time, as JSON objects.
        let own = self.origin.as_ref().map_or(0, |origin| origin.rows.len() * 600);
        own + self.layers.iter().map(|rows| size_of_val(&rows[..])).sum::<usize>()
    }

    /// The source line.
    pub(crate) fn source_line(&self) -> Option<String> {
        Some(format!("Source: {}", self.chart.style.source.as_ref()?.trim_start_matches("Source:").trim()))
    }

    fn take_remarks(&mut self, notes: Vec<String>, warnings: Vec<String>) {
        for (own, more) in [(&mut self.notes, notes), (&mut self.warnings, warnings)] {
            *own = own.drain(..).chain(more).collect::<indexmap::IndexSet<_>>().into_iter().collect();
        }
    }

    fn position(datum: &Datum, axis: Axis) -> Option<f64> {
        if let Value::Number(number) = if axis == Axis::X { &datum.x } else { &datum.y } {
            Some(datum.range.filter(|_| axis == Axis::Y).map_or(*number, |range| range[0]))
        } else {
            None
        }
    }

    /// The mark of its first layer.
    pub fn mark(&self) -> Mark {
        self.chart.layers[0].mark
    }

    /// How the bars or areas of its first layer share a place.
    pub fn layout(&self) -> BarLayout {
        self.chart.layout(&self.chart.layers[0])
    }

    /// Whether an axis has a logarithmic scale.
    pub fn is_log(&self, axis: Axis) -> bool {
        let channel = if axis == Axis::X { &self.channels.x } else { &self.channels.y };
        let is_even = channel.step.is_some() && !self.dense;
        self.chart.style.log.contains(&axis)
            && channel.is_amount()
            && channel.domain.is_none()
            && !is_even
            && self.mark() != Mark::Arc
    }

    /// Restores what JSON loses, and checks what drawing relies on, since a saved file may have been edited.
    pub(crate) fn restore(&mut self) -> Result<()> {
        if self.origin.is_some() { self.chart.style.check() } else { self.chart.check() }?;
        if self.layers.len() != self.chart.layers.len() || self.layers.is_empty() {
            return invalid("it has a different number of layers and of sets of rows");
        }
        let Channels { x, y, color, size, facet } = &mut self.channels;
        let restore = |storage: Storage, value: &mut Value| match storage.coerce(value) {
            Some(stored) => {
                *value = stored;
                Ok(())
            }
            None => invalid(format!("\"{value}\" stands among {}", storage.holds())),
        };
        self.partial.iter_mut().try_for_each(|value| restore(x.storage, value))?;
        type Pick = fn(&mut Datum) -> &mut Value;
        let picks: [Pick; 5] = [|d| &mut d.x, |d| &mut d.y, |d| &mut d.color, |d| &mut d.size, |d| &mut d.facet];
        for (channel, pick) in [Some(x), Some(y), color.as_mut(), size.as_mut(), facet.as_mut()].into_iter().zip(picks)
        {
            let Some(channel) = channel else { continue };
            let storage = channel.storage;
            if channel.domain.as_ref().is_some_and(|domain| domain.len() > MOST_BANDS)
                || channel.step.is_some_and(|step| step <= 0.0)
            {
                return invalid("it has too many categories, or bins of no width");
            }
            // Only a category, such as "Other" among numbers, may be text where the rest are not.
            let is_discrete = channel.domain.is_some();
            let values = channel.domain.iter_mut().flatten().chain(self.layers.iter_mut().flatten().map(pick));
            values.into_iter().try_for_each(|value| {
                restore(storage, value).or_else(|error| if is_discrete { Ok(()) } else { Err(error) })
            })?;
        }
        Ok(())
    }
}
