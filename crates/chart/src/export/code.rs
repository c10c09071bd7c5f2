//! What the exports as Vega-Lite, Matplotlib and ggplot2 share.

use std::fmt::Write;

use foldhash::HashMap;
use scene::Color;
use table::Value;

use crate::draw::Colors;
use crate::{Channel, Datum, Error, Glyph, Plot, Result};

/// A string in Python and in R alike. Whatever could end it, or is not printable, is an escape.
pub(super) fn string(text: &str) -> String {
    let mut quoted = String::from('"');
    for c in text.chars() {
        _ = match c {
            '"' | '\\' => write!(quoted, "\\{c}"),
            ' '..='~' => write!(quoted, "{c}"),
            '\0' => write!(quoted, " "),
            '\u{10000}'.. => write!(quoted, "\\U{:08x}", c as u32),
            _ => write!(quoted, "\\u{:04x}", c as u32),
        };
    }
    quoted + "\""
}

pub(super) fn list(items: impl IntoIterator<Item = String>) -> String {
    Vec::from_iter(items).join(", ")
}

/// A number on a channel, in days if that holds times.
pub(super) fn in_days(channel: &Channel, number: f64) -> f64 {
    number / if channel.storage == table::Storage::Time { table::TimeUnit::Date.length() } else { 1.0 }
}

/// The labels of a channel's categories, each different from the others, and the place of each category.
pub(super) struct Levels {
    pub labels: Vec<String>,
    places: HashMap<Value, usize>,
}

impl Levels {
    pub fn of(channel: Option<&Channel>) -> Option<Self> {
        let (channel, domain) = channel.and_then(|channel| Some((channel, channel.domain.as_ref()?)))?;
        let mut uses = HashMap::<String, usize>::default();
        let label = |value: &Value| {
            let label = channel.label(value);
            let earlier = *uses.entry(label.clone()).and_modify(|count| *count += 1).or_default();
            label + &" ".repeat(earlier)
        };
        Some(Self { labels: domain.iter().map(label).collect(), places: channel.places() })
    }

    pub fn place(&self, value: &Value) -> Option<usize> {
        self.places.get(value).copied()
    }

    pub fn label(&self, value: &Value) -> &str {
        self.place(value).map_or("", |place| &self.labels[place])
    }
}

impl Plot {
    /// Refuses what only our own drawing can show.
    pub(super) fn check_code(&self) -> Result<()> {
        let (layers, data) = (&self.chart.layers, || self.layers.iter().flatten());
        let features = [
            (layers.iter().any(|layer| layer.finish.glyph != Glyph::Dot), "ticks, rules or text marks"),
            (layers.iter().any(|layer| layer.finish.steps.is_some()), "stepped lines"),
            (data().any(|datum| datum.span.is_some()), "ranged, overlapping or centred marks"),
            (
                data().any(|datum| !datum.detail.is_null() || datum.is_after_gap),
                "several or broken lines of one colour",
            ),
            (data().any(|datum| datum.fill.is_some()), "colours that no field gives"),
            (data().any(|datum| !datum.outliers.is_empty()), "outliers"),
        ];
        features.iter().find(|(is_used, _)| *is_used).map_or(Ok(()), |(_, name)| Err(Error::NotCode(name)))
    }

    /// The lines under the title.
    pub(super) fn small_print(&self) -> Vec<String> {
        let subtitle = (self.title() != self.headline).then(|| self.headline.clone());

        subtitle.into_iter().chain(self.notes.clone()).chain(self.source_line()).collect()
    }

    /// The names of the x and the y field's axes.
    pub(super) fn axis_names(&self) -> [&str; 2] {
        let style = &self.chart.style;
        [
            style.x_label.as_deref().unwrap_or(&self.channels.x.title),
            style.y_label.as_deref().unwrap_or(&self.channels.y.title),
        ]
    }

    /// The width of a bar or a cell on a continuous axis, in days if it holds times.
    pub(super) fn reach(&self, channel: &Channel, pick: fn(&Datum) -> &Value) -> f64 {
        let [below, above] =
            crate::draw::reach(channel, self.rows().iter().filter_map(|datum| pick(datum).number()), self.dense);
        in_days(channel, below + above)
    }

    /// The middle of a datum's mark on a continuous axis.
    pub(super) fn middle(&self, channel: &Channel, value: &Value) -> Option<f64> {
        Some(value.number()? + channel.step.filter(|_| !self.dense).unwrap_or(0.0) / 2.0)
    }

    /// How many facets stand in a row.
    pub(super) fn facet_columns(&self) -> usize {
        let count = self.channels.facet.as_ref().and_then(|facet| facet.domain.as_ref()).map_or(1, Vec::len).max(1);
        self.chart.style.columns.unwrap_or(3).clamp(1, count)
    }
}

/// The colour of each series in the order of the legend, or the one colour of all.
pub(super) fn palette(colors: &Colors) -> Vec<Color> {
    match colors {
        Colors::Single(color) => vec![*color],
        Colors::Series { colors, .. } => colors.clone(),
        Colors::Ramp { stops, .. } => stops.clone(),
    }
}
