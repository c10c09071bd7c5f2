//! Heat maps.

use scene::{Anchor, Geometry, Role, Shape};

use super::Panel;
use crate::draw::{Colors, SMALL};
use crate::format;

pub(super) fn draw(panel: &Panel, shapes: &mut Vec<Shape>) {
    let numbers: Vec<f64> = panel.rows.iter().map(|row| row.datum.color.number().unwrap_or(0.0)).collect();
    let unit = panel.plot.channels.color.as_ref().and_then(|channel| channel.unit.as_deref());
    // Values are written in every cell or in none.
    let mut labels = (matches!(panel.colors, Colors::Ramp { .. }) && panel.plot.layers.len() == 1).then(Vec::new);
    for (row, text) in panel.rows.iter().zip(format::values(&numbers)) {
        let (cell, color) = (panel.cell(row.datum), panel.colors.get(row.datum));
        let cell = if cell.width().min(cell.height()) > 6.0 { cell.grown(-0.5) } else { cell };
        shapes.push(Shape::filled(Role::Mark, Geometry::Rect(cell), color).of(row.index));
        let label =
            SMALL.text(Role::MarkLabel, &format::with_unit(text, unit), cell.center(), Anchor::Middle, color.legible());
        labels = labels.filter(|_| cell.grown(-2.0).contains(&label.bounds()));
        labels.iter_mut().for_each(|labels| labels.push(label.clone().of(row.index)));
    }
    shapes.extend(labels.unwrap_or_default());
}
