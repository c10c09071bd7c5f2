//! A view as one of our layers, with its rows.

use foldhash::HashSet;
use indexmap::{IndexMap, IndexSet};
use serde_json::Value as Json;
use table::{Kind, Value};

use super::field::Definition;
use super::js::Js;
use super::predicate::Parameters;
use super::view::{Record, View};
use super::{aggregate, facet, refuse, wrong};
use crate::{BarLayout, Channels, Datum, Encoding, Finish, Glyph, Layer, Mark, Result};

/// The names in the specification of our x and y, in that order.
pub(super) type Axes = [&'static str; 2];

/// How a measure is stacked, if it is.
pub(super) fn stacking<'a>(view: &View, measure: &'a Definition) -> Option<&'a str> {
    let is_ranged = view.get(&format!("{}2", measure.channel)).is_some();
    match measure.json.get("stack") {
        _ if is_ranged || !measure.is_measure() || measure.json["scale"]["type"] == "log" => None,
        Some(Json::String(way)) => Some(way),
        Some(Json::Bool(true)) => Some("zero"),
        None if ["bar", "area", "arc"].contains(&&*view.mark) => Some("zero"),
        _ => None,
    }
}

impl View {
    /// Whether its measure runs across; nothing if it can lie either way.
    pub fn is_horizontal(&self) -> Option<bool> {
        let [x, y] = ["x", "y"].map(|axis| self.get(axis));
        let is_range = |axis: &str| {
            self.get(&format!("{axis}2")).is_some() && self.get(axis).is_some_and(|one| !one.is_prebinned())
        };
        let [x_measures, y_measures] = [x, y].map(|one| one.is_some_and(Definition::is_measure));
        let [x_sums, y_sums] = [x, y].map(|one| one.is_some_and(|one| one.aggregate.is_some()));
        match &*self.mark {
            "arc" | "rect" => Some(false),
            _ if is_range("x") != is_range("y") => Some(is_range("x")),
            "point" | "circle" | "square" | "text" | "rule" | "errorbar" => None,
            "line" | "area" if self.properties["orient"].is_null() && x_measures && y_measures => Some(false),
            _ if x_measures != y_measures => Some(x_measures),
            _ if self.properties["orient"].is_string() => Some(self.properties["orient"] == "horizontal"),
            _ => Some(
                x_sums && !y_sums
                    || !x_measures
                        && y.is_none_or(Definition::is_discrete)
                        && x.is_some_and(|x| !x.is_discrete())
                        && self.mark != "line",
            ),
        }
    }

    fn finish(&self, is_dodged: bool) -> Result<(Mark, Finish)> {
        let (mark, glyph) = match &*self.mark {
            "bar" => (Mark::Bar, Glyph::Dot),
            "line" => (Mark::Line, Glyph::Dot),
            "area" => (Mark::Area, Glyph::Dot),
            "arc" => (Mark::Arc, Glyph::Dot),
            "rect" => (Mark::Rect, Glyph::Dot),
            "boxplot" => (Mark::Boxplot, Glyph::Dot),
            "tick" => (Mark::Point, Glyph::Tick),
            "rule" => (Mark::Point, Glyph::Rule),
            "errorbar" if self.get("x2").or(self.get("y2")).is_none() => {
                return refuse("an error bar whose ends are not given");
            }
            "errorbar" => (Mark::Point, Glyph::Rule),
            "text" => (Mark::Point, Glyph::Text),
            _ => (Mark::Point, Glyph::Dot),
        };
        let steps = match self.properties["interpolate"].as_str().filter(|_| matches!(mark, Mark::Line | Mark::Area)) {
            Some("step") => Some(0.5),
            Some("step-before") => Some(0.0),
            Some("step-after") => Some(1.0),
            Some(curve) if curve.ends_with("closed") => return refuse("a closed curve"),
            _ => None,
        };
        let lean = |key: &str, names: [&str; 2]| {
            f64::from(self.properties[key] == names[0]) - f64::from(self.properties[key] == names[1])
        };
        let nudge = [("dx", lean("align", ["left", "right"])), ("dy", lean("baseline", ["top", "bottom"]))];
        let nudge = nudge.map(|(key, lean)| [lean, self.properties[key].as_f64().unwrap_or(0.0)]);
        Ok((
            mark,
            Finish { glyph, steps, is_dodged, nudge: if glyph == Glyph::Text { nudge } else { Default::default() } },
        ))
    }

    /// Refuses the channels that this mark cannot show. One that only repeats the colour, an axis or a facet adds nothing.
    fn check(&self, mark: Mark, [across, along]: Axes) -> Result<()> {
        let is_repeat = |one: &Definition, of: &[&str]| {
            let is_same = |other: &Definition| {
                other.path == one.path && other.aggregate == one.aggregate && other.unit == one.unit
            };
            self.definitions
                .iter()
                .any(|other| of.contains(&&*other.channel) && !std::ptr::eq(one, other) && is_same(other))
        };
        for (place, one) in self.definitions.iter().enumerate() {
            let channel = &*one.channel;
            let is_fine = match channel {
                "x" | "y" => mark != Mark::Arc,
                "theta" => mark == Mark::Arc && one.is_measure(),
                "row" | "column" | "facet" | "detail" | "tooltip" | "href" | "key" | "description" | "order" => true,
                "color" if self.place("color") != Some(place) => is_repeat(one, &["color"]),
                "color" => one.is_discrete() || !matches!(mark, Mark::Line | Mark::Area | Mark::Arc | Mark::Boxplot),
                "text" => true,
                "size" if ["point", "circle", "square"].contains(&&*self.mark) && one.is_measure() => true,
                "x2" | "y2" if self.get(&channel[..1]).is_some_and(Definition::is_prebinned) => true,
                "x2" | "y2" => {
                    channel[..1] == *along
                        && ["bar", "area", "rule", "errorbar"].contains(&&*self.mark)
                        && self.get(along).is_some_and(|start| !start.is_discrete())
                }
                "xOffset" | "yOffset" => {
                    channel[..1] == *across
                        && one.is_discrete()
                        && is_repeat(one, &["color"])
                        && !matches!(mark, Mark::Line | Mark::Area | Mark::Rect)
                }
                _ => is_repeat(one, &["color", "x", "y", "row", "column", "facet"]),
            };
            if !is_fine {
                return refuse(format!("this field on {channel} of a {} mark", self.mark));
            }
        }
        let needed: &[&str] = match mark {
            Mark::Arc => &["theta", "color"],
            Mark::Rect | Mark::Line | Mark::Area => &["x", "y"],
            Mark::Bar | Mark::Boxplot => &[along],
            Mark::Point => &[],
        };
        if let Some(channel) = needed.iter().find(|channel| self.get(channel).is_none()) {
            return refuse(format!("a {} mark with no field on {channel}", self.mark));
        }
        let is_cell =
            |axis| self.get(axis).is_some_and(|one| one.is_discrete() || one.step.is_some() || one.unit.is_some());
        let grows = self.get(along).is_some_and(|one| {
            one.is_measure() || one.kind == Kind::Temporal && self.get(&format!("{along}2")).is_some()
        });
        match mark {
            Mark::Bar | Mark::Area | Mark::Boxplot if !grows => refuse(format!("a {} mark with no measure", self.mark)),
            Mark::Rect if !is_cell("x") || !is_cell("y") => refuse("a rect mark on a continuous axis"),
            _ => Ok(()),
        }
    }

    /// The quartiles, whiskers and outliers of a box.
    fn sum_up(&self, record: &Record, measure: &Definition, datum: &mut Datum) {
        let sorted = aggregate::sorted(&Vec::from_iter(record.members.iter().map(|&at| measure.raw(&self.rows[at]))));
        let [Some(lower), Some(median), Some(upper)] =
            [0.25, 0.5, 0.75].map(|share| aggregate::quantile(&sorted, share))
        else {
            return;
        };
        let reach = if self.properties["extent"] == "min-max" {
            f64::MAX
        } else {
            self.properties["extent"].as_f64().unwrap_or(1.5) * (upper - lower)
        };
        let (inside, outside): (Vec<f64>, _) =
            sorted.iter().partition(|value| (lower - reach..=upper + reach).contains(value));
        let range = inside.first().zip(inside.last()).map_or([lower, upper], |(least, most)| [*least, *most]);
        (datum.y, datum.quartiles, datum.range, datum.outliers) =
            (median.into(), Some([lower, upper]), Some(range), outside);
    }

    fn datum(&self, record: &Record, mark: Mark, [across, along]: Axes) -> Datum {
        let value = |channel: &str| self.place(channel).map_or(Value::Null, |place| record.values[place].clone());
        let details = self.definitions.iter().zip(&record.values).filter(|(one, _)| one.channel == "detail");
        let details: Vec<String> = details.map(|(_, value)| value.to_string()).collect();
        let mut datum = Datum {
            x: value(across),
            y: value(along),
            color: value("color"),
            facet: facet::of(self, record),
            size: if self.get("size").is_some_and(Definition::is_measure) { value("size") } else { Value::Null },
            count: record.members.len(),
            detail: if details.is_empty() { Value::Null } else { details.join(", ").as_str().into() },
            text: if self.mark == "text" { value("text") } else { Value::Null },
            ..Datum::default()
        };
        match (mark, self.get(along)) {
            (Mark::Arc, _) => (datum.x, datum.y) = (std::mem::take(&mut datum.color), value("theta")),
            (Mark::Boxplot, Some(measure)) => self.sum_up(record, measure, &mut datum),
            (_, Some(measure)) if !measure.is_prebinned() => {
                datum.span = value(&format!("{along}2")).number().zip(datum.y.number()).map(Into::into)
            }
            _ => {}
        }
        datum
    }

    /// Whether a record has a place on every continuous scale.
    pub fn is_drawn(&self, record: &Record) -> bool {
        let is_scaled = |one: &Definition| {
            ["x", "y", "x2", "y2", "theta", "color", "size"].contains(&&*one.channel)
                && !(self.mark == "boxplot" && one.is_measure())
        };
        self.definitions.iter().zip(&record.values).all(|(one, value)| !value.is_null() || !is_scaled(one))
    }

    /// The records in the order in which they are stacked or joined.
    fn order(&self, mark: Mark, axes: Axes, channels: &Channels) -> Vec<usize> {
        let colored = if mark == Mark::Arc { Some(&channels.x) } else { channels.color.as_ref() };
        let (xs, colors) = (channels.x.places(), colored.map(crate::Channel::places).unwrap_or_default());
        let value = |at: usize, channel: &str| {
            self.place(channel).map_or(&Value::Null, |place| &self.records[at].values[place])
        };
        let ordering = self.get("order");
        let mut order = Vec::from_iter(0..self.records.len());
        // Vega-Lite puts the first colour on top of an upright stack.
        let is_upright = matches!(mark, Mark::Bar | Mark::Area) && axes[1] == "y" && self.get("xOffset").is_none();
        order.sort_by(|&a, &b| {
            let [a, b] = if is_upright { [b, a] } else { [a, b] };
            colors
                .get(value(a, "color"))
                .cmp(&colors.get(value(b, "color")))
                .then(value(a, "color").cmp(value(b, "color")))
        });
        if let Some(ordering) = ordering {
            let key = |at: usize| value(at, "order");
            order.sort_by(
                |&a, &b| if ordering.json["sort"] == "descending" { key(b).cmp(key(a)) } else { key(a).cmp(key(b)) },
            );
        }
        let is_free = mark == Mark::Line && (ordering.is_some() || self.properties["order"] == false);
        if !is_free && !matches!(mark, Mark::Arc | Mark::Point) {
            order.sort_by_cached_key(|&at| xs.get(value(at, axes[0])).copied().ok_or(value(at, axes[0])));
        } else if ordering.is_none() && mark != Mark::Arc {
            order.sort_unstable();
        }
        order
    }

    /// The layer, its rows, and the record of each.
    pub fn layer(
        &self,
        axes: Axes,
        channels: &Channels,
        parameters: &Parameters,
    ) -> Result<(Layer, Vec<Datum>, Vec<usize>)> {
        let is_dodged = self.get(&format!("{}Offset", axes[0])).is_some();
        let (mark, finish) = self.finish(is_dodged)?;
        self.check(mark, axes)?;
        let (fills, opacities) = (self.fills(parameters)?, self.constant(&["opacity", "fillOpacity"], parameters)?);
        let words = if self.mark == "text" { self.constant(&["text"], parameters)? } else { Vec::new() };
        let (mut data, mut records, mut broken) = (Vec::new(), Vec::new(), HashSet::default());
        for at in self.order(mark, axes, channels) {
            let mut datum = self.datum(&self.records[at], mark, axes);
            let series = (datum.facet.clone(), datum.color.clone(), datum.detail.clone());
            if !self.is_drawn(&self.records[at]) || mark == Mark::Boxplot && datum.y.is_null() {
                if self.properties.get("invalid").is_some_and(|way| way.is_null() || way == "show") {
                    return refuse("drawing invalid values");
                }
                broken.extend((self.properties["invalid"] != "filter" && !datum.x.is_null()).then_some(series));
                continue;
            }
            datum.is_after_gap = matches!(mark, Mark::Line | Mark::Area) && broken.remove(&series);
            datum.fill = fills[at].filter(|_| self.get("color").is_none());
            datum.opacity = opacities[at].amount().filter(|&opacity| opacity < 1.0).map(|opacity| opacity.max(0.0));
            if let Some(Js::Text(word)) = words.get(at).filter(|_| datum.text.is_null()) {
                datum.text = Value::Text(word.clone());
            }
            data.push(datum);
            records.push(at);
        }
        let measure = self.get(if mark == Mark::Arc { "theta" } else { axes[1] });
        let way = measure.and_then(|measure| stacking(self, measure));
        let layout = stack(&mut data, mark, way, is_dodged)?;
        let field = |channel: &str| self.get(channel).map(Definition::field);
        let (x, color) = if mark == Mark::Arc { (field("color"), None) } else { (field(axes[0]), field("color")) };
        let y = measure.map(Definition::field).unwrap_or_default();
        let encoding = Encoding { x: x.unwrap_or_default(), y, beside: Vec::new(), color, size: field("size") };
        Ok((Layer { mark, encoding, layout: Some(layout), finish }, data, records))
    }
}

/// Gives the data their shares and, where our own stacking would place them otherwise, their spans.
fn stack(data: &mut [Datum], mark: Mark, way: Option<&str>, is_dodged: bool) -> Result<BarLayout> {
    let mut piles = IndexMap::<(Value, Value), Vec<usize>, foldhash::fast::RandomState>::default();
    let place = |datum: &Datum| (datum.facet.clone(), if mark == Mark::Arc { Value::Null } else { datum.x.clone() });
    data.iter().enumerate().for_each(|(at, datum)| piles.entry(place(datum)).or_default().push(at));
    let is_crowded = piles.len() < data.len();
    if mark == Mark::Arc && (way.is_none() || data.iter().any(|datum| datum.y < 0.0.into())) {
        return refuse("a pie that is not stacked or has a negative slice");
    } else if is_dodged {
        let lanes: IndexSet<_> = data.iter().map(|datum| (place(datum), &datum.color)).collect();
        let is_plain = lanes.len() == data.len() && way != Some("normalize") || mark == Mark::Point;
        return if is_plain { Ok(BarLayout::Grouped) } else { refuse("stacks within an offset") };
    }
    let Some(way) = way else {
        if mark == Mark::Bar && is_crowded {
            data.iter_mut().for_each(|datum| datum.span = datum.span.or(datum.y.number().map(|y| [0.0, y])));
        }
        let is_banded = mark == Mark::Bar || data.iter().any(|datum| datum.span.is_some());
        return Ok(if is_banded { BarLayout::Stacked } else { BarLayout::Grouped });
    };
    if !["zero", "normalize", "center"].contains(&way) {
        return wrong(format!("\"{way}\" is not a way of stacking"));
    }
    let size = |datum: &Datum| datum.y.number().unwrap_or(0.0);
    let wholes: Vec<f64> = piles.values().map(|pile| pile.iter().map(|&at| size(&data[at]).abs()).sum()).collect();
    let widest = wholes.iter().copied().fold(0.0, f64::max);
    for (pile, whole) in piles.values().zip(wholes) {
        let mut reached = [if way == "center" { (widest - whole) / 2.0 } else { 0.0 }, 0.0];
        for &at in pile {
            let datum = &mut data[at];
            if way == "normalize" || mark == Mark::Arc {
                datum.share = Some(if whole > 0.0 { size(datum).abs() / whole } else { 0.0 });
            }
            let length = if way == "center" { size(datum).abs() } else { datum.drawn().unwrap_or(0.0) };
            let end = &mut reached[usize::from(length < 0.0)];
            let span = [std::mem::replace(end, *end + length), *end];
            datum.span = (way == "center" || !matches!(mark, Mark::Bar | Mark::Area | Mark::Arc)).then_some(span);
        }
    }
    Ok(if way == "normalize" { BarLayout::Normalized } else { BarLayout::Stacked })
}
