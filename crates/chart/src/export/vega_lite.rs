//! A plot as a Vega-Lite specification that holds its plotted rows.
//!
//! Fields are named after channels, so no column name ever meets Vega's syntax for paths or expressions.

use serde_json::{Value as Json, json};
use table::{Storage, Value};

use crate::draw::Colors;
use crate::{Axis, BarLayout, Channel, Datum, Layer, Mark, Order, Plot, Result};

impl Plot {
    fn datum_value(channel: Option<&Channel>, value: &Value) -> Json {
        match (channel, value) {
            (Some(channel), Value::Time(_)) if channel.domain.is_some() => channel.label(value).into(),
            (Some(channel), _) if channel.step.is_some() && channel.domain.is_some() => channel.label(value).into(),
            // JavaScript reads a date alone as UTC but a time as local, unless it is marked.
            (_, Value::Time(_)) if value.to_string().contains('T') => format!("{value}Z").into(),
            _ => json!(value),
        }
    }

    fn values(&self, rows: &[Datum], views: &mut impl Iterator<Item = Json>) -> Json {
        let channels = &self.channels;
        let row = |((datum, view), order): ((&Datum, Json), usize)| {
            let mut row = json!({"order": order});
            let fields = [
                ("x", Some(&channels.x), &datum.x),
                ("y", Some(&channels.y), &datum.y),
                ("color", channels.color.as_ref(), &datum.color),
                ("size", channels.size.as_ref(), &datum.size),
                ("facet", channels.facet.as_ref(), &datum.facet),
            ];
            for (key, channel, value) in fields.into_iter().filter(|(_, channel, _)| channel.is_some()) {
                row[key] = Self::datum_value(channel, value);
            }
            for key in ["x2", "y2", "count", "share"].into_iter().filter(|&key| !view[key].is_null()) {
                row[key] = view[key].clone();
            }
            datum.opacity.into_iter().for_each(|opacity| row["opacity"] = opacity.into());
            for (keys, pair) in [(["low", "high"], datum.range), (["q1", "q3"], datum.quartiles)] {
                keys.into_iter().zip(pair.into_iter().flatten()).for_each(|(key, number)| row[key] = number.into());
            }
            row
        };
        rows.iter().zip(views).zip(0..).map(row).collect()
    }

    fn field(name: &str, channel: &Channel) -> Json {
        let mut field = json!({"field": name, "type": "quantitative", "title": channel.title});
        if let Some(domain) = &channel.domain {
            field["type"] = if channel.is_ordered() { "ordinal" } else { "nominal" }.into();
            field["sort"] = domain.iter().map(|value| Self::datum_value(Some(channel), value)).collect();
        } else if channel.storage == Storage::Time {
            (field["type"], field["scale"]) = ("temporal".into(), json!({"type": "utc"}));
        }
        field
    }

    fn position_field(&self, axis: Axis, layer: &Layer) -> Json {
        let (name, channel, label) = match axis {
            Axis::X => ("x", &self.channels.x, &self.chart.style.x_label),
            Axis::Y => ("y", &self.channels.y, &self.chart.style.y_label),
        };
        let mut field = Self::field(name, channel);
        if let Some(label) = label {
            field["title"] = label.as_str().into();
        }
        if channel.domain.as_ref().is_some_and(|domain| domain.len() <= 12) {
            field["axis"] = json!({"labelAngle": 0});
        }
        if layer.mark == Mark::Boxplot && channel.domain.is_some() {
            field["scale"] = json!({"paddingInner": 0.5});
        }
        if field["type"] == "quantitative" {
            let from_zero = axis == Axis::Y && matches!(layer.mark, Mark::Bar | Mark::Area);
            field["scale"] = if self.is_log(axis) { json!({"type": "log"}) } else { json!({"zero": from_zero}) };
            if !channel.is_amount() {
                field["axis"] = json!({"format": "d"});
            }
            if channel.step.is_some() && !self.dense && matches!(layer.mark, Mark::Bar | Mark::Rect) {
                field["bin"] = json!({"binned": true, "step": channel.step});
            }
        }
        if axis == Axis::X
            && channel.domain.is_none()
            && self.chart.sort.is_some_and(|sort| sort.by == Axis::X && sort.order == Order::Desc)
        {
            field["scale"]["reverse"] = true.into();
        }
        let whole = if axis == Axis::Y && self.rows().iter().any(|datum| datum.share.is_some()) { 100.0 } else { 1.0 };
        let [least, most] = channel.limits.map(|limit| limit.map(|limit| json!(limit / whole)));
        let stated = [
            ("domainMin", least),
            ("domainMax", most),
            ("zero", channel.has_zero.filter(|_| !self.is_log(axis)).map(Json::from)),
            ("reverse", channel.is_reversed.then_some(true.into())),
        ];
        for (key, value) in stated.into_iter().filter(|_| channel.domain.is_none()) {
            value.into_iter().for_each(|value| field["scale"][key] = value);
        }
        if channel.limits[0].is_some() {
            field["scale"]["clamp"] = true.into();
        }
        field
    }

    fn color_field(&self, colors: &Colors) -> Json {
        let mut field = match (self.color_channel(), colors) {
            (Some(channel), _) => Self::field(if self.mark() == Mark::Arc { "x" } else { "color" }, channel),
            (_, Colors::Single(color)) => return json!({"value": color}),
            _ => return Json::Null,
        };
        match colors {
            Colors::Series { colors, .. } => {
                field["scale"] = json!({"domain": field["sort"], "range": colors, "unknown": "#c4c9cf"})
            }
            Colors::Ramp { stops, ends } => field["scale"] = json!({"domain": ends, "range": stops}),
            Colors::Single(_) => {}
        }
        field
    }

    /// The marks of one layer; a box plot or a dense line takes several.
    fn marks(&self, layer: &Layer, rows: &[Datum], is_horizontal: bool) -> Vec<Json> {
        let [across, along] = if is_horizontal { ["y", "x"] } else { ["x", "y"] };
        let color = self.color_field(&Colors::of(self));
        if layer.mark == Mark::Arc {
            let theta = json!({"field": "y", "type": "quantitative", "title": self.channels.y.title, "stack": true});
            return vec![
                json!({"mark": "arc", "encoding": {"theta": theta, "color": color, "order": {"field": "order"}}}),
            ];
        }
        let layout = self.chart.layout(layer);
        let mut encoding = json!({across: self.position_field(Axis::X, layer), along: self.position_field(Axis::Y, layer), "color": color});
        for (axis, key) in [(across, "x2"), (along, "y2")] {
            if !encoding[axis]["bin"].is_null() {
                encoding[format!("{axis}2")] = json!({"field": key});
            }
        }
        if rows.iter().any(|datum| datum.share.is_some()) {
            (encoding[along]["field"], encoding[along]["axis"]) = ("share".into(), json!({"format": "%"}));
        }
        if let Some(opacity) = rows.iter().find_map(|datum| datum.opacity) {
            encoding["opacity"] =
                json!({"condition": {"test": "isValid(datum.opacity)", "value": opacity}, "value": 1});
        }
        if let Some(size) = &self.channels.size {
            encoding["size"] = Self::field("size", size);
        }
        if matches!(layer.mark, Mark::Bar | Mark::Area) {
            encoding[along]["stack"] = if layout == BarLayout::Grouped { Json::Null } else { "zero".into() };
        }
        let shares_band = rows.windows(2).any(|pair| pair[0].x == pair[1].x && pair[0].facet == pair[1].facet);
        match (&self.channels.color, layer.mark) {
            (Some(color), Mark::Bar | Mark::Boxplot) if layout == BarLayout::Grouped && shares_band => {
                encoding[format!("{across}Offset")] = Self::field("color", color)
            }
            (_, Mark::Bar) if layout != BarLayout::Grouped => encoding["order"] = json!({"field": "order"}),
            (_, Mark::Point) if self.dense => {
                encoding["opacity"] =
                    json!({"field": "count", "type": "quantitative", "title": "Rows", "scale": {"type": "log"}})
            }
            _ => {}
        }
        let between = |mark: Json, from: &str, to: &str| {
            let mut encoding = encoding.clone();
            (encoding[along]["field"], encoding[format!("{along}2")]) = (from.into(), json!({"field": to}));
            json!({"mark": mark, "encoding": encoding})
        };
        let plain = |mark: Json| json!({"mark": mark, "encoding": encoding});
        match layer.mark {
            Mark::Boxplot => vec![
                between("rule".into(), "low", "high"),
                between(json!({"type": "bar", "opacity": 0.4}), "q1", "q3"),
                plain(json!({"type": "tick", "thickness": 3, "opacity": 1})),
            ],
            Mark::Line if self.dense => {
                vec![between(json!({"type": "area", "opacity": 0.2}), "low", "high"), plain("line".into())]
            }
            Mark::Point => vec![plain(json!({"type": "point", "filled": true}))],
            Mark::Area if layout == BarLayout::Grouped => {
                vec![plain(json!({"type": "area", "fillOpacity": 0.3, "line": true}))]
            }
            mark => vec![plain(mark.name().into())],
        }
    }

    /// The specification, for Vega-Lite 5 or later.
    pub fn to_vega_lite(&self) -> Result<Json> {
        self.check_code()?;
        let (style, facet) = (&self.chart.style, self.channels.facet.as_ref());
        let columns = self.facet_columns();
        let width = (f64::from(style.width.unwrap_or(720)) - 120.0) / columns as f64;
        let is_horizontal = self.is_horizontal(width);
        let (mut views, mut values, mut marks) = (self.rows_view().into_iter(), Vec::new(), Vec::new());
        for (index, (layer, rows)) in self.chart.layers.iter().zip(&self.layers).enumerate() {
            let (mut own_values, mut own_marks) =
                (self.values(rows, &mut views), self.marks(layer, rows, is_horizontal));
            if self.layers.len() > 1 {
                own_values.as_array_mut().into_iter().flatten().for_each(|row| row["layer"] = index.into());
                own_marks
                    .iter_mut()
                    .for_each(|mark| mark["transform"] = json!([{"filter": {"field": "layer", "equal": index}}]));
            }
            values.extend(own_values.as_array().into_iter().flatten().cloned());
            marks.extend(own_marks);
        }
        let mut view = if marks.len() == 1 { marks.remove(0) } else { json!({"layer": marks}) };
        let bands = self.channels.x.domain.as_ref().filter(|_| is_horizontal).map(|domain| domain.len() as f64 * 22.0);
        view["width"] = width.round().into();
        view["height"] =
            style.height.map_or(bands.unwrap_or(width * 0.55), |height| f64::from(height) - 120.0).round().into();
        let mut spec = json!({
            "$schema": "https://vega.github.io/schema/vega-lite/v6.json",
            "title": {"text": self.title(), "subtitle": self.small_print(), "anchor": "start"},
            "description": self.description(),
        });
        let body = facet.map_or(
            view.clone(),
            |facet| json!({"facet": Self::field("facet", facet), "columns": columns, "spec": view}),
        );
        body.as_object().into_iter().flatten().for_each(|(key, value)| spec[key] = value.clone());
        spec["data"] = json!({"values": values});
        Ok(spec)
    }
}
