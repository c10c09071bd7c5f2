//! Points, and the cells that stand for them when they are too many.

use std::f64::consts::PI;

use indexmap::IndexMap;
use scene::palette::REST;
use scene::{Color, Geometry, Role, Shape};

use super::{Panel, Row};
use crate::Plot;

/// The square pixels that bubbles may cover between them: about a fifth of a panel of the usual size.
const INK: f64 = 40_000.0;

/// The scale from a value to a bubble, which the marks and the legend share.
#[derive(Clone, Copy)]
pub(in crate::draw) struct Sizes {
    pub greatest: f64,
    widest: f64,
}

impl Sizes {
    /// The scale of a plot that has bubbles. They shrink as they crowd, so that they do not bury one another.
    pub fn of(plot: &Plot) -> Option<Self> {
        let sizes = || plot.rows().iter().filter_map(|datum| datum.size.number()).filter(|&size| size > 0.0);
        let greatest = sizes().reduce(f64::max).filter(|_| !plot.dense)?;
        let crowd: f64 = sizes().map(|size| size / greatest).sum();
        Some(Self { greatest, widest: (INK / (PI * crowd)).sqrt().clamp(5.0, 20.0) })
    }

    /// The area of a point, not its radius, is in proportion to its size.
    pub fn radius(self, size: f64) -> f64 {
        (self.widest * (size.max(0.0) / self.greatest).sqrt()).max((self.widest / 10.0).max(1.2))
    }
}

pub(super) fn draw(panel: &Panel, shapes: &mut Vec<Shape>) {
    if panel.plot.dense {
        return cells(panel, shapes);
    }
    let sizes = Sizes::of(panel.plot);
    // Every facet gets the same dots, sized for their average crowd.
    let facets = panel.plot.channels.facet.as_ref().and_then(|facet| facet.domain.as_ref()).map_or(1, Vec::len).max(1);
    let crowding = (panel.plot.rows().len() / facets) as f64 * 200_000.0 / (panel.area.width() * panel.area.height());
    let (plain, opacity) = [(60.0, 4.5, 0.9), (600.0, 3.4, 0.7), (3000.0, 2.5, 0.5)]
        .into_iter()
        .find(|tier| crowding <= tier.0)
        .map_or((1.8, 0.35), |tier| (tier.1, tier.2));
    let size = |row: &Row| sizes.zip(row.datum.size.number()).map_or(plain, |(sizes, size)| sizes.radius(size));
    // Grey points lie behind coloured ones, and large ones behind small.
    let mut rows: Vec<(Row, f64)> = panel.rows.iter().copied().zip(panel.middles()).collect();
    rows.sort_by(|(a, _), (b, _)| {
        (panel.colors.get(a.datum) != REST).cmp(&(panel.colors.get(b.datum) != REST)).then(size(b).total_cmp(&size(a)))
    });
    for (row, x) in rows {
        let dot = Shape::filled(
            Role::Mark,
            Geometry::Circle(panel.point(x, panel.height(row.datum)), size(&row)),
            panel.colors.get(row.datum),
        );
        shapes.push(
            if sizes.is_some() { dot.outlined(Color::WHITE, 0.5).faded(0.7) } else { dot.faded(opacity) }.of(row.index),
        );
    }
}

/// Each cell has the colour of its most numerous series. Even a cell of one row is visible, so outliers are kept.
fn cells(panel: &Panel, shapes: &mut Vec<Shape>) {
    let mut cells = IndexMap::<_, (Row, usize)>::new();
    for row in &panel.rows {
        let (leader, count) = cells.entry((&row.datum.x, &row.datum.y)).or_insert((*row, 0));
        *count += row.datum.count;
        *leader = if row.datum.count > leader.datum.count { *row } else { *leader };
    }
    let most = cells.values().map(|(_, count)| *count).max().unwrap_or(1).max(2) as f64;
    for (row, count) in cells.into_values() {
        let depth = 0.18 + 0.82 * ((count as f64).ln() / most.ln()).powi(2);
        let mut cell = panel.cell(row.datum);
        // Cells overlap a little, or the page would show through their seams.
        (cell.right, cell.bottom) = (cell.right + 0.4, cell.bottom + 0.4);
        shapes.push(
            Shape::filled(Role::Mark, Geometry::Rect(cell), Color::WHITE.towards(panel.colors.get(row.datum), depth))
                .of(row.index),
        );
    }
}
