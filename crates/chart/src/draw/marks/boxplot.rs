//! Box plots, with whiskers to the extremes or, from a specification, to the last values that are no outliers.

use scene::{Color, Geometry, Rect, Role, Shape};

use super::Panel;

pub(super) fn draw(panel: &Panel, shapes: &mut Vec<Shape>) {
    for (row, [from, to]) in panel.rows.iter().zip(panel.lanes(56.0)) {
        let (Some(median), Some(range), Some(quartiles)) = (row.datum.y.number(), row.datum.range, row.datum.quartiles)
        else {
            continue;
        };
        let color = panel.colors.get(row.datum);
        let at = |across: f64, y: f64| panel.point(from + (to - from) * across, panel.y.scale.number(y));
        let line = |points, width| Shape::line(Role::Mark, points, color, width).of(row.index);
        shapes.push(line(range.map(|end| at(0.5, end)).to_vec(), 1.2));
        shapes.extend(range.map(|end| line(vec![at(0.35, end), at(0.65, end)], 1.2)));
        let middle_half = Geometry::Rect(Rect::between(at(0.04, quartiles[0]), at(0.96, quartiles[1])));
        shapes.push(
            Shape::filled(Role::Mark, middle_half, color.towards(Color::WHITE, 0.7)).outlined(color, 1.2).of(row.index),
        );
        let outlier =
            |&y: &f64| Shape::filled(Role::Mark, Geometry::Circle(at(0.5, y), 2.5), color).faded(0.7).of(row.index);
        shapes.extend(row.datum.outliers.iter().map(outlier));
        shapes.push(line(vec![at(0.04, median), at(0.96, median)], 2.6));
    }
}
