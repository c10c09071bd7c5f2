//! What is kept of a specification beside its plot: its own rows, and how its text looks.

use scene::Color;
use serde::{Deserialize, Serialize};
use serde_json::{Value as Json, json};

use super::view::View;
use crate::Datum;

/// What a specification says that our drawing of it does not show.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Origin {
    /// The colour of its page.
    pub background: Option<Color>,
    /// The colours of its labels and titles.
    pub text_colors: Vec<Color>,
    /// The least size that it gives any text, in pixels.
    pub smallest_text: Option<f64>,
    /// The plotted values by the specification's own channels.
    #[serde(skip)]
    pub(crate) rows: Vec<Json>,
}

impl Origin {
    pub(super) fn of(spec: &Json) -> Self {
        let background =
            [&spec["background"], &spec["config"]["background"]].iter().find_map(|color| color.as_str()?.parse().ok());
        let mut origin = Self { background, ..Self::default() };
        origin.look(spec);
        origin
    }

    fn look(&mut self, json: &Json) {
        json.as_array().into_iter().flatten().for_each(|item| self.look(item));
        for (key, value) in json
            .as_object()
            .into_iter()
            .flatten()
            .filter(|(key, _)| !["data", "datasets", "usermeta"].contains(&&***key))
        {
            match (&**key, value.as_f64().filter(|&size| size > 0.0)) {
                ("fontSize" | "labelFontSize" | "titleFontSize" | "subtitleFontSize", Some(size)) => {
                    self.smallest_text = Some(self.smallest_text.map_or(size, |least| least.min(size)));
                }
                ("labelColor" | "titleColor", _) => {
                    self.text_colors.extend(value.as_str().and_then(|color| color.parse::<Color>().ok()))
                }
                _ => self.look(value),
            }
        }
    }

    /// Adds a view's rows, given its data and the record of each.
    pub(super) fn add(&mut self, view: &View, data: &[Datum], records: &[usize], [across, along]: [&str; 2]) {
        if view.mark == "boxplot" {
            let row = |datum: &Datum| {
                let mut row = json!(Datum { x: Default::default(), y: Default::default(), ..datum.clone() });
                (row[across], row[along]) = (json!(datum.x), json!(datum.y));
                row
            };
            return self.rows.extend(data.iter().map(row));
        }
        let mut drawn = Vec::from_iter(records.iter().zip(data));
        drawn.sort_by_key(|(at, _)| **at);
        for (record, datum) in drawn.into_iter().map(|(&at, datum)| (&view.records[at], datum)) {
            let mut row = json!({"x": null, "y": null, "color": null});
            datum.share.into_iter().for_each(|share| row["share"] = share.into());
            for (one, value) in view.definitions.iter().zip(&record.values).filter(|(one, _)| one.channel != "tooltip")
            {
                row[&one.channel] = json!(value);
                if let Some((start, step)) = value.number().zip(one.step) {
                    row[format!("{}2", one.channel)] = json!(table::Value::from(crate::format::clean(start + step)));
                }
            }
            if view.mark == "arc" {
                (row["x"], row["y"]) = (row["color"].clone(), row["theta"].clone());
            }
            self.rows.push(row);
        }
    }
}
