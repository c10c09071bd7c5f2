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
    if panel.rows.iter().all(|row| row.datum.span.is_none())
        && (panel.layout == BarLayout::Grouped || panel.rows.iter().all(|row| row.span[0] == 0.0) && all.len() == 1)
    {
        let longest_step = line::longest_step(panel);
        for run in all.iter().flat_map(|series| line::unbroken(series, longest_step)) {
            let base = [run[run.len() - 1], run[0]].map(|row| corner(&row.datum.x, 0.0));
            let outline = [panel.course(run.iter().map(|row| panel.locate(row.datum))), base.into()].concat();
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
    let mut piled = HashMap::<&Value, Vec<(usize, [f64; 2])>>::default();
    let descends = panel.plot.origin.is_some() && !panel.is_horizontal;
    for (rank, series) in all.iter().enumerate() {
        series.iter().for_each(|row| piled.entry(&row.datum.x).or_default().push((rank, row.span)));
    }
    for (rank, series) in all.iter().enumerate().rev() {
        let span = |x: &&Value| {
            let own = piled[x].iter().filter(|(other, _)| *other == rank).map(|(_, span)| *span);
            let under = piled[x].iter().filter(|(other, _)| (*other < rank) == descends).map(|(_, span)| span[1]);
            let floor = || piled[x].iter().map(|(_, span)| span[0]).fold(f64::MAX, f64::min).max(0.0);
            own.reduce(|a, b| [a[0], b[1]]).unwrap_or_else(|| [under.fold(floor(), f64::max); 2])
        };
        let spans: Vec<[f64; 2]> = xs.iter().map(span).collect();
        let edge = |end: usize| panel.course(xs.iter().zip(&spans).map(|(x, span)| corner(x, span[end]))).into_iter();
        let geometry = match (xs.len(), edge(0).next(), edge(1).next()) {
            (1, Some([x, from]), Some([_, to])) => Geometry::Rect(Rect::between([x - 12.0, from], [x + 12.0, to])),
            _ => Geometry::Polygon(edge(1).chain(edge(0).rev()).collect()),
        };
        shapes.push(
            Shape::filled(Role::Mark, geometry, panel.colors.get(series[0].datum)).faded(0.92).of(series[0].index),
        );
    }
}
