//! Lines, dashed where they cross a gap in time or reach into an incomplete period.

use scene::palette::REST;
use scene::{Anchor, Geometry, Role, Shape};
use table::{Kind, Storage, TimeUnit};

use super::{Panel, Row, spread};
use crate::draw::{Colors, NAME};
use crate::{Mark, Plot};

const WIDEST_LABEL: f64 = 170.0;

/// The room for naming each line at its end, if that can be done: there are few, and all reach the right edge.
pub(in crate::draw) fn label_room(plot: &Plot, colors: &Colors) -> Option<f64> {
    let (Colors::Series { named: named @ ..=10, .. }, Some(channel)) = (colors, &plot.channels.color) else {
        return None;
    };
    let named = &channel.domain.as_ref()?[..*named];
    let last = &plot.rows().last()?.x;
    let ends = |value: &table::Value| {
        plot.rows().iter().rev().take_while(|datum| datum.x == *last).any(|datum| datum.color == *value)
    };
    let is_clear = plot.mark() == Mark::Line
        && plot.layers.len() == 1
        && plot.origin.is_none()
        && plot.chart.sort.is_none_or(|sort| sort.by == crate::Axis::Y || sort.order == crate::Order::Asc);
    let says_what = channel.storage != Storage::Number || channel.kind == Kind::Temporal;
    let widest = named.iter().map(|value| NAME.width(&channel.label(value))).fold(0.0, f64::max);
    (is_clear && says_what && widest <= WIDEST_LABEL && named.iter().all(ends)).then_some(widest + 8.0)
}

/// The longest step in time that is no gap. Times with no steady beat have no gaps.
pub(super) fn longest_step(panel: &Panel) -> f64 {
    let channel = &panel.plot.channels.x;
    let step = |pair: &[Row]| (pair[1].datum.x.number().unwrap_or(0.0) - pair[0].datum.x.number().unwrap_or(0.0)).abs();
    let mut steps: Vec<f64> = panel.rows.windows(2).map(step).filter(|&step| step > 0.0).collect();
    steps.sort_unstable_by(f64::total_cmp);
    let beat = steps.get(steps.len().saturating_sub(1) / 2).copied().unwrap_or(0.0);
    let is_steady = steps.iter().filter(|&&step| (step - beat).abs() < beat * 0.15).count() * 2 >= steps.len();
    if channel.kind != Kind::Temporal || channel.domain.is_some() || !is_steady || panel.plot.origin.is_some() {
        return f64::INFINITY;
    }
    // Weekends and holidays are no gap in daily data.
    beat * if channel.storage == Storage::Time && beat <= TimeUnit::Date.length() { 4.5 } else { 1.6 }
}

/// Cuts a series wherever its time skips a beat.
pub(super) fn unbroken<'r, 'a>(series: &'r [Row<'a>], longest_step: f64) -> impl Iterator<Item = &'r [Row<'a>]> {
    let at = |row: &Row| row.datum.x.number().unwrap_or(0.0);
    series.chunk_by(move |a, b| (at(b) - at(a)).abs() <= longest_step && !b.datum.is_after_gap)
}

pub(super) fn draw(panel: &Panel, shapes: &mut Vec<Shape>) {
    let (all, longest_step) = (panel.series(), longest_step(panel));
    for series in &all {
        let color = panel.colors.get(series[0].datum);
        let width = if color == REST {
            1.0
        } else if series.len() > 200 {
            1.2
        } else {
            2.0
        };
        let line = |rows: &[Row]| {
            Shape::line(Role::Mark, panel.course(rows.iter().map(|row| panel.locate(row.datum))), color, width)
                .of(rows[0].index)
        };
        let mut previous: Option<Row> = None;
        for run in unbroken(series, longest_step) {
            let edge = |end: usize| {
                run.iter().filter_map(move |row| {
                    Some(panel.point(panel.x.scale.at(&row.datum.x), panel.y.scale.number(row.datum.range?[end])))
                })
            };
            if run[0].datum.range.is_some() {
                shapes.push(
                    Shape::filled(Role::Mark, Geometry::Polygon(edge(0).chain(edge(1).rev()).collect()), color)
                        .faded(0.2)
                        .of(run[0].index),
                );
            }
            for part in run.chunk_by(|a, b| !panel.is_partial(a.datum) && !panel.is_partial(b.datum)) {
                shapes.extend(
                    previous.replace(part[part.len() - 1]).map(|before| line(&[before, part[0]]).dashed().faded(0.7)),
                );
                shapes.extend((part.len() > 1).then(|| line(part)));
                let has_dots = part.len() == 1 || series.len() <= 16 && all.len() <= 5;
                let dot = |row: &Row| {
                    Shape::filled(Role::Mark, Geometry::Circle(panel.locate(row.datum), width + 1.0), color)
                        .of(row.index)
                };
                shapes.extend(part.iter().filter(|_| has_dots).map(dot));
            }
        }
    }
    let Some(channel) = panel.plot.channels.color.as_ref().filter(|_| panel.is_labelled) else { return };
    let mut ends: Vec<&Row> =
        all.iter().filter_map(|series| series.last()).filter(|row| panel.colors.get(row.datum) != REST).collect();
    ends.sort_by(|a, b| panel.locate(a.datum)[1].total_cmp(&panel.locate(b.datum)[1]));
    let mut heights: Vec<f64> = ends.iter().map(|row| panel.locate(row.datum)[1]).collect();
    spread(&mut heights, 14.0, [panel.area.top, panel.area.bottom - 2.0]);
    for (row, y) in ends.into_iter().zip(heights) {
        let (name, color) = (channel.label(&row.datum.color), panel.colors.get(row.datum).for_text());
        shapes.push(NAME.text(Role::Legend, &name, [panel.area.right + 8.0, y], Anchor::Start, color).of(row.index));
    }
}
