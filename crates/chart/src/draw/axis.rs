//! An axis: its scale, and labels that fit beside each other.

use scene::{Anchor, Color, Geometry, Rect, Role, Shape};
use table::{Storage, Value};

use super::LABEL;
use super::scale::Scale;
use super::ticks::ticks;
use crate::Channel;

const GRID: Color = Color::hex(0xe6e9ec);
pub(super) const RULE: Color = Color::hex(0x6e7781);
/// The least space between two labels.
const GAP: f64 = 8.0;

/// What an axis has to show.
pub(super) struct Extent<'a> {
    pub channel: &'a Channel,
    /// The numbers that must be on it.
    pub ends: [f64; 2],
    /// How far marks reach around their value.
    pub reach: [f64; 2],
    /// Whether it is read against grid lines, and so ends on round numbers.
    pub is_ruled: bool,
    pub is_whole: bool,
    pub log: bool,
    pub reversed: bool,
}

pub(super) struct Axis {
    pub scale: Scale,
    /// Each label's place, from 0 to 1, and its lines.
    labels: Vec<(f64, Vec<String>)>,
    is_vertical: bool,
    is_ruled: bool,
    /// Whether the labels read upwards.
    is_turned: bool,
}

fn widest(lines: &[String]) -> f64 {
    lines.iter().map(|line| LABEL.width(line)).fold(0.0, f64::max)
}

impl Axis {
    /// An axis `length` long, whose labels may take up to `depth` beside it.
    pub(super) fn new(extent: &Extent, is_vertical: bool, length: f64, depth: f64) -> Self {
        match &extent.channel.domain {
            Some(domain) => Self::of_categories(extent.channel, domain, is_vertical, length, depth),
            None => Self::of_numbers(extent, is_vertical, length),
        }
    }

    /// Whether each category's name fits under its band without being cut or turned.
    pub(super) fn names_fit(channel: &Channel, length: f64) -> bool {
        let domain = channel.domain.as_deref().unwrap_or_default();
        let fits = |value: &Value| {
            let label = channel.label(value);
            LABEL.wrap(&label, length / domain.len() as f64 - GAP, 2).join(" ") == label
        };
        domain.iter().all(fits)
    }

    fn of_categories(channel: &Channel, domain: &[Value], is_vertical: bool, length: f64, depth: f64) -> Self {
        let band = length / domain.len().max(1) as f64;
        let names: Vec<String> = domain.iter().map(|value| channel.label(value)).collect();
        let fits = !is_vertical && Self::names_fit(channel, length);
        let is_short_month = |name: &String| table::month_number(name).or(table::weekday_number(name)).is_some();
        let abridged = !is_vertical && !fits && names.iter().all(is_short_month);
        let names: Vec<String> =
            names.into_iter().map(|name| if abridged { name.chars().take(3).collect() } else { name }).collect();
        // A reader can fill in skipped years or months, but not skipped names, so those are turned instead.
        let is_turned = !is_vertical
            && !fits
            && !abridged
            && (channel.storage == Storage::Text && domain.len() <= 20 || !channel.is_ordered());
        let room = if is_vertical || is_turned {
            LABEL.size + 1.5
        } else if fits {
            0.0
        } else {
            widest(&names) + GAP
        };
        let stride = (room / band).ceil().max(1.0) as usize;
        let lines = |name: &str| match (is_vertical, is_turned) {
            (true, _) => LABEL.wrap(name, depth, if band >= 2.0 * LABEL.leading() { 2 } else { 1 }),
            (_, true) => vec![LABEL.truncate(name, depth)],
            _ if fits => LABEL.wrap(name, band - GAP, 2),
            _ => vec![name.to_owned()],
        };
        let scale = Scale::band(domain);
        let labels =
            domain.iter().zip(&names).step_by(stride).map(|(value, name)| (scale.at(value), lines(name))).collect();
        Self { scale, labels, is_vertical, is_ruled: false, is_turned }
    }

    fn of_numbers(extent: &Extent, is_vertical: bool, length: f64) -> Self {
        let Extent { channel, ends: [least, greatest], reach, is_ruled, is_whole, log, reversed } = *extent;
        let mut ends = if log {
            [least / 10f64.powf(reach[0]), greatest * 10f64.powf(reach[1])]
        } else {
            [least - reach[0], greatest + reach[1]]
        };
        // Bars that stand on a fixed end would be halved by it.
        let limits = if reach == [0.0; 2] || channel.step.is_some() {
            channel.limits
        } else {
            [0, 1].map(|end| channel.limits[end].map(|limit| [limit.min(ends[0]), limit.max(ends[1])][end]))
        };
        ends = [0, 1].map(|end| limits[end].unwrap_or(ends[end]));
        let is_fixed = limits.map(|limit| limit.is_some() && ends[1] > ends[0]);
        if ends[1] - ends[0] <= ends[1].abs() * 1e-12 {
            let around = match channel.storage {
                Storage::Time => table::TimeUnit::Date.length(),
                _ if channel.is_amount() && least != 0.0 => least.abs() / 2.0,
                _ => 1.0,
            };
            ends = [if least == 0.0 { 0.0 } else { least - around }, greatest + around];
        }
        let mut count = (length / if is_vertical { 55.0 } else { 85.0 }).max(2.0);
        loop {
            let mut shown = ends;
            let mut ticks = ticks(channel, &mut shown, count, log, is_ruled && channel.is_amount(), is_whole);
            if is_ruled && !channel.is_amount() {
                let margin = (shown[1] - shown[0]) * 0.03;
                shown = [shown[0] - margin, shown[1] + margin];
            }
            if is_fixed != [false; 2] {
                shown = [0, 1].map(|end| if is_fixed[end] { ends[end] } else { shown[end] });
                ticks.retain(|(value, _)| (shown[0]..=shown[1]).contains(value));
            }
            let scale = Scale::Continuous { ends: if reversed { [shown[1], shown[0]] } else { shown }, log, reach };
            let line = |lines: Vec<String>| if is_vertical { vec![lines.join(" ")] } else { lines };
            let labels: Vec<_> = ticks.into_iter().map(|(value, lines)| (scale.number(value), line(lines))).collect();
            let room = |lines: &[String]| if is_vertical { LABEL.size } else { widest(lines) } + GAP;
            let is_clear = labels
                .windows(2)
                .all(|pair| (pair[1].0 - pair[0].0).abs() * length >= (room(&pair[0].1) + room(&pair[1].1)) / 2.0);
            if is_clear || count <= 1.0 {
                return Self { scale, labels, is_vertical, is_ruled, is_turned: false };
            }
            count /= 1.4;
        }
    }

    /// The room that the labels take beside the panel.
    pub(super) fn depth(&self) -> f64 {
        let depth = |lines: &Vec<String>| {
            if self.is_vertical || self.is_turned { widest(lines) } else { lines.len() as f64 * LABEL.leading() }
        };
        self.labels.iter().map(|(_, lines)| depth(lines)).fold(0.0, f64::max) + GAP
    }

    /// The pixel at a place. Categories run downwards, and numbers upwards.
    pub(super) fn pixel(&self, place: f64, panel: &Rect) -> f64 {
        match (self.is_vertical, &self.scale) {
            (false, _) => panel.left + place * panel.width(),
            (true, Scale::Band(_)) => panel.top + place * panel.height(),
            (true, _) => panel.bottom - place * panel.height(),
        }
    }

    /// A line across the panel at a place.
    pub(super) fn rule(&self, place: f64, panel: &Rect, role: Role, color: Color) -> Shape {
        let at = self.pixel(place, panel);
        let points = if self.is_vertical {
            vec![[panel.left, at], [panel.right, at]]
        } else {
            vec![[at, panel.top], [at, panel.bottom]]
        };
        Shape::line(role, points, color, 1.0)
    }

    /// Draws grid lines or ticks. With `has_guides`, categories get a line too, to lead the eye to their dots.
    pub(super) fn draw_lines(&self, panel: &Rect, has_guides: bool, shapes: &mut Vec<Shape>) {
        let is_band = matches!(self.scale, Scale::Band(_));
        for &(place, _) in &self.labels {
            if self.is_ruled || is_band && has_guides {
                shapes.push(self.rule(place, panel, Role::Grid, GRID));
            } else if !is_band && !self.is_vertical {
                let x = self.pixel(place, panel);
                shapes.push(Shape::line(Role::Axis, vec![[x, panel.bottom], [x, panel.bottom + 4.0]], RULE, 1.0));
            }
        }
    }

    /// Draws the labels, moving those at the ends inwards so that they stay between `limits`.
    pub(super) fn draw_labels(&self, panel: &Rect, limits: [f64; 2], shapes: &mut Vec<Shape>) {
        let color = if matches!(self.scale, Scale::Band(_)) { Color::INK } else { Color::MUTED };
        let mut previous: Option<Rect> = None;
        for (place, lines) in &self.labels {
            let (at, half) = (self.pixel(*place, panel), widest(lines) / 2.0);
            let line = |(index, line): (usize, &String)| {
                let down = index as f64 * LABEL.leading();
                let (position, anchor) = match (self.is_vertical, self.is_turned) {
                    (true, _) => {
                        ([panel.left - GAP, at + down - (lines.len() - 1) as f64 * LABEL.leading() / 2.0], Anchor::End)
                    }
                    (_, true) => ([at, panel.bottom + GAP - 2.0], Anchor::End),
                    _ => ([at.min(limits[1] - half).max(limits[0] + half), panel.bottom + 14.0 + down], Anchor::Middle),
                };
                let mut shape = LABEL.text(Role::TickLabel, line, position, anchor, color);
                if let Geometry::Text(text) = &mut shape.geometry {
                    text.upright = self.is_turned;
                }
                shape
            };
            let label: Vec<Shape> = lines.iter().enumerate().map(line).collect();
            let Some(first) = label.first().map(Shape::bounds) else { continue };
            let bounds =
                if self.is_vertical || self.is_turned { first } else { first.grown(half - first.width() / 2.0 + 1.0) };
            if previous.is_none_or(|previous| !previous.overlaps(&bounds)) {
                previous = Some(bounds);
                shapes.extend(label);
            }
        }
    }
}
