//! Pies.

use std::f64::consts::TAU;

use scene::{Anchor, Color, Geometry, Role, Shape};

use super::{Panel, Row, spread};
use crate::draw::{LABEL, SMALL};
use crate::format;

/// Whether slices can be named beside the pie, in a panel of this size.
pub(in crate::draw) fn has_room_for_names(width: f64, height: Option<f64>) -> bool {
    width >= 480.0 && height.is_none_or(|height| height > 220.0)
}

fn percent(row: &Row) -> String {
    let share = row.datum.drawn().unwrap_or(0.0);
    if share > 0.0 && share < 0.05 { "<0.1%".into() } else { format!("{share:.1}%").replace(".0%", "%") }
}

pub(super) fn draw(panel: &Panel, shapes: &mut Vec<Shape>) {
    let (area, center) = (panel.area, panel.area.center());
    let radius = (area.height() / 2.0 - if panel.is_labelled { 14.0 } else { 0.0 })
        .min(area.width() * if panel.is_labelled { 0.21 } else { 0.5 });
    let out = |turn: f64, distance: f64| {
        [center[0] + distance * (turn * TAU).sin(), center[1] - distance * (turn * TAU).cos()]
    };
    let (mut from, mut middles) = (0.0, Vec::new());
    for row in &panel.rows {
        let to = from + row.datum.share.unwrap_or(0.0);
        let slice = Geometry::Wedge(center, radius, [from, to]);
        shapes.push(
            Shape::filled(Role::Mark, slice, panel.colors.get(row.datum)).outlined(Color::WHITE, 1.2).of(row.index),
        );
        middles.push((row, (from + to) / 2.0));
        from = to;
    }
    if !panel.is_labelled {
        for (row, turn) in middles {
            let label = SMALL.text(
                Role::MarkLabel,
                &percent(row),
                out(turn, radius * 0.64),
                Anchor::Middle,
                panel.colors.get(row.datum).legible(),
            );
            let room = row.datum.share.unwrap_or(0.0).min(0.16) * TAU * radius * 0.64;
            shapes.extend((room > label.bounds().width() + 8.0).then(|| label.of(row.index)));
        }
        return;
    }
    let channels = &panel.plot.channels;
    for (side, anchor) in [(1.0, Anchor::Start), (-1.0, Anchor::End)] {
        let mut slices: Vec<_> = middles.iter().filter(|(_, turn)| (*turn <= 0.5) == (side > 0.0)).collect();
        slices.sort_by(|a, b| out(a.1, 1.0)[1].total_cmp(&out(b.1, 1.0)[1]));
        let mut heights: Vec<f64> = slices.iter().map(|(_, turn)| out(*turn, radius + 10.0)[1]).collect();
        spread(&mut heights, 16.0, [area.top + 6.0, area.bottom - 6.0]);
        for (&(row, turn), y) in slices.into_iter().zip(heights).filter(|(_, y)| *y < area.bottom) {
            let x = center[0] + side * (radius + 26.0);
            let amount =
                format::with_unit(format::value(row.datum.y.number().unwrap_or(0.0)), channels.y.unit.as_deref());
            let figures = format!(": {} ({amount})", percent(row));
            let name = LABEL
                .truncate(&channels.x.label(&row.datum.x), area.width() / 2.0 - radius - 26.0 - LABEL.width(&figures));
            let elbow = [out(turn, radius + 10.0)[0], y];
            shapes.push(Shape::line(
                Role::MarkLabel,
                vec![out(turn, radius + 2.0), elbow, [x - side * 4.0, y]],
                Color::MUTED,
                0.6,
            ));
            shapes.push(LABEL.text(Role::MarkLabel, &(name + &figures), [x, y], anchor, Color::INK).of(row.index));
        }
    }
}
