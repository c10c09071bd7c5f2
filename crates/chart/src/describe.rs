//! A plot in sentences, for those who cannot see it.

use crate::format::{self, counted};
use crate::naming::{capitalized, series};
use crate::{Channels, Datum, Mark, Plot};

impl Plot {
    /// The number that a datum's mark shows, as a reader sees it.
    pub(crate) fn reading(&self, datum: &Datum) -> String {
        match (&self.channels.color, datum.share) {
            (Some(color), _) if self.mark() == Mark::Rect => color.label(&datum.color),
            (_, Some(share)) => format::value(share * 100.0) + "%",
            _ => self.channels.y.label(&datum.y),
        }
    }

    /// Which datum this is: its facet, its category and its series.
    pub fn place(&self, datum: &Datum) -> String {
        let channels = &self.channels;
        let second = if self.mark() == Mark::Rect {
            (Some(&channels.y), &datum.y)
        } else {
            (channels.color.as_ref(), &datum.color)
        };
        let parts = [(channels.facet.as_ref(), &datum.facet), (Some(&channels.x), &datum.x), second];
        let labels: indexmap::IndexSet<String> =
            parts.into_iter().filter_map(|(channel, value)| Some(channel?.label(value))).collect();
        Vec::from_iter(labels).join(", ")
    }

    /// For each row of each layer, the names of its channels with its values as a reader sees them.
    pub fn details(&self) -> Vec<Vec<[String; 2]>> {
        let (Channels { x, y, color, size, facet }, is_pie) = (&self.channels, self.mark() == Mark::Arc);
        let details = |datum: &Datum| {
            let own = [
                (facet.as_ref(), &datum.facet),
                (Some(x), &datum.x),
                (color.as_ref(), &datum.color),
                (size.as_ref(), &datum.size),
            ];
            let mut lines: indexmap::IndexMap<&str, String> = own
                .into_iter()
                .filter_map(|(channel, value)| Some((&*channel?.title, channel?.label(value))))
                .collect();
            let amount = if self.mark() == Mark::Rect { y.label(&datum.y) } else { self.reading(datum) };
            lines.insert(if self.mark() == Mark::Boxplot { "Median" } else { &y.title }, amount);
            let between = |ends: [f64; 2]| ends.map(|end| y.label(&end.into())).join(" to ");
            lines.extend(datum.share.filter(|_| is_pie).map(|_| ("Value", y.label(&datum.y))));
            lines.extend(datum.quartiles.map(|ends| ("Middle half", between(ends))));
            lines.extend(
                (datum.count > 1 && datum.y.number() != Some(datum.count as f64))
                    .then(|| ("Rows", format::grouped(&datum.count.to_string()))),
            );
            lines
                .into_iter()
                .filter(|(name, _)| !name.is_empty())
                .map(|(name, value)| [name.to_owned(), value])
                .collect()
        };
        self.layers.iter().flatten().map(details).collect()
    }

    /// What kind of chart it is, what it plots, and its values or their extremes.
    pub fn description(&self) -> String {
        let (rows, mark) = (self.rows(), self.mark());
        let mut sentences = vec![format!("{}. {}.", capitalized(mark.noun()), self.headline)];
        let one = |datum: &Datum| format!("{}: {}", self.place(datum), self.reading(datum));
        let size = |datum: &&Datum| {
            if mark == Mark::Rect { datum.color.clone() } else { datum.drawn().map_or(datum.y.clone(), Into::into) }
        };
        if mark == Mark::Point {
            let span = |channel: &crate::Channel, pick: fn(&Datum) -> &table::Value| {
                Some(format!(
                    "{} runs from {} to {}",
                    channel.title,
                    channel.point_label(rows.iter().map(pick).min()?),
                    channel.point_label(rows.iter().map(pick).max()?)
                ))
            };
            let spans: Vec<String> = span(&self.channels.x, |datum| &datum.x)
                .into_iter()
                .chain(span(&self.channels.y, |datum| &datum.y))
                .collect();
            sentences.extend((!spans.is_empty()).then(|| {
                format!(
                    "{}. {}.",
                    counted(rows.len(), if self.dense { "cell" } else { "point" }),
                    series(&spans, "and")
                )
            }));
        } else if rows.len() <= 12 {
            sentences.extend((!rows.is_empty()).then(|| rows.iter().map(one).collect::<Vec<_>>().join("; ") + "."));
        } else if let (Some(highest), Some(lowest)) = (rows.iter().max_by_key(size), rows.iter().min_by_key(size)) {
            sentences.push(format!(
                "{}. The highest is {}, and the lowest is {}.",
                counted(rows.len(), "value"),
                one(highest),
                one(lowest)
            ));
        }
        sentences.extend(self.notes.iter().cloned());
        sentences.join(" ")
    }
}
