//! The CHART object of the JSON output: a flat view of the first layer.

use serde_json::{Value as Json, json};
use table::{Aggregate, Formula};

use crate::{Chart, Field, Plot};

impl Chart {
    fn field_view(&self, field: &Field) -> Json {
        let is_distinct = field.aggregate == Some(Aggregate::Distinct);
        let mut view = json!({"column": field.column, "aggregate": if is_distinct { Some(Aggregate::Count) } else { field.aggregate }});
        if *field == Field::default() {
            view["column"] = "all".into();
        }
        for (key, is_set) in [("bin", field.bin.is_some()), ("distinct", is_distinct), ("share", field.share)] {
            if is_set {
                view[key] = true.into();
            }
        }
        if let Some(unit) = field.time_unit {
            view["time_unit"] = unit.name().into();
        }
        if let Some(formula @ Formula::Binary(..)) = self.formula(field) {
            view["formula"] = json!(formula);
        }
        view
    }

    /// Its mark, fields, filter and sort as JSON. Keys for what it does not use, such as a size, are left out.
    pub fn view(&self) -> Json {
        let Some(layer) = self.layers.first() else { return Json::Null };
        let (encoding, field) =
            (&layer.encoding, |field: &Option<Field>| field.as_ref().map(|field| self.field_view(field)));
        let mut view = json!({
            "mark": layer.mark,
            "x": self.field_view(&encoding.x),
            "y": self.field_view(&encoding.y),
            "color": field(&encoding.color),
            "facet": field(&self.facet),
            "filter": self.filter(),
            "sort": self.sort,
        });
        if !encoding.beside.is_empty() {
            // The rows are those of a long table, with the measure's name as their colour.
            view["measures"] =
                std::iter::once(&encoding.y).chain(&encoding.beside).map(|field| self.field_view(field)).collect();
            (view["y"]["column"], view["color"]) = ("value".into(), self.field_view(&Field::of("measure")));
        }
        let having: Vec<Json> =
            self.having().map(|(op, value)| json!({"op": op, "value": table::Value::from(value)})).collect();
        let extras = [
            ("size", field(&encoding.size)),
            (
                "layout",
                encoding
                    .color
                    .as_ref()
                    .filter(|_| matches!(layer.mark, crate::Mark::Bar | crate::Mark::Area))
                    .map(|_| json!(self.layout(layer))),
            ),
            ("having", (!having.is_empty()).then(|| having.into())),
            ("unpivot", self.unpivot().map(|unpivot| json!(unpivot))),
            ("log", (!self.style.log.is_empty()).then(|| json!(self.style.log))),
        ];
        for (key, value) in extras {
            if let Some(value) = value {
                view[key] = value;
            }
        }
        view
    }
}

impl Plot {
    /// The plotted rows of every layer as JSON, keyed by channel. A bin's upper edge is `x2` or `y2`.
    pub fn rows_view(&self) -> Vec<Json> {
        let row = |datum: &crate::Datum| {
            let mut row = json!(datum);
            for (key, channel, value) in [("x2", &self.channels.x, &datum.x), ("y2", &self.channels.y, &datum.y)] {
                if let Some(start) = value.number().filter(|_| channel.step.is_some() && !self.dense) {
                    row[key] = json!(table::Value::from(channel.bin_end(start)));
                }
            }
            row
        };
        self.layers.iter().flatten().map(row).collect()
    }

    /// The same, but a specification's rows go by its own channels, whichever way it lies.
    pub fn rows_by_channel(&self) -> Vec<Json> {
        self.origin
            .as_ref()
            .map(|origin| origin.rows.clone())
            .filter(|rows| !rows.is_empty())
            .unwrap_or_else(|| self.rows_view())
    }

    /// Its scene graph, in which each mark has its row.
    pub fn to_scene_graph(&self) -> Json {
        let rows = self.rows_view();
        self.scene().to_graph(&|datum| rows.get(datum).cloned().unwrap_or_default())
    }

    /// The chart's view with its title, rows and notes.
    pub fn view(&self) -> Json {
        let mut view = self.chart.view();
        view["title"] = self.title().into();
        view["notes"] = json!(self.notes);
        view["rows"] = self.rows_view().into();
        view
    }
}
