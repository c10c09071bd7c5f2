//! Areas, stacked or laid over each other.

use foldhash::HashMap;
use indexmap::IndexSet;
use scene::{Geometry, Rect, Role, Shape};
use table::Value;

use super::{Panel, line};
use crate::BarLayout;

pub(super) fn draw(panel: &Panel, shapes: &mut Vec<Shape>) {
    let all = panel.series();
    let corner = |x: &Value, y: f64| panel.point(panel.x.scale.at(x), panel.y.scale.number(y));
    if panel.layout == BarLayout::Grouped || all.len() == 1 {
        let longest_step = line::longest_step(panel);
        for run in all.iter().flat_map(|series| line::unbroken(series, longest_step)) {
            let base = [run[run.len() - 1], run[0]].map(|row| corner(&row.datum.x, 0.0));
            let outline = run.iter().map(|row| panel.locate(row.datum)).chain(base).collect();
            shapes.push(
                Shape::filled(Role::Mark, Geometry::Polygon(outline), panel.colors.get(run[0].datum))
                    .faded(0.22)
                    .of(run[0].index),
            );
        }
        return line::draw(panel, shapes);
    }
    // A series with no row at some x has no thickness there, so that the ones above it stay in place.
    let xs: IndexSet<&Value> = panel.rows.iter().map(|row| &row.datum.x).collect();
    let mut tops = vec![0.0; xs.len()];
    for series in all.iter().rev() {
        let own: HashMap<&Value, [f64; 2]> = series.iter().map(|row| (&row.datum.x, row.span)).collect();
        let spans: Vec<[f64; 2]> =
            xs.iter().zip(&tops).map(|(x, &top)| own.get(x).copied().unwrap_or([top; 2])).collect();
        tops.iter_mut().zip(&spans).for_each(|(top, span)| *top = span[1].max(*top));
        let edge = |end: usize| xs.iter().zip(&spans).map(move |(x, span)| corner(x, span[end]));
        let geometry = match (xs.len(), edge(0).next(), edge(1).next()) {
            (1, Some([x, from]), Some([_, to])) => Geometry::Rect(Rect::between([x - 12.0, from], [x + 12.0, to])),
            _ => Geometry::Polygon(edge(1).chain(edge(0).rev()).collect()),
        };
        shapes.push(
            Shape::filled(Role::Mark, geometry, panel.colors.get(series[0].datum)).faded(0.92).of(series[0].index),
        );
    }
}
