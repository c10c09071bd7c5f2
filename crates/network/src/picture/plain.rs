//! A drawing with nothing but its dots and lines, as it is shown to a reader who is to judge it.

use scene::palette::PALETTE;
use scene::{Color, Geometry, Point, Rect, Role, Shape};

/// Points, scaled alike in both directions to fill the middle of a square.
pub fn fitted(points: &[Point], side: f64) -> Vec<Point> {
    let bounds = Rect::around(points.iter().copied());
    let (scale, middle) = (side * 0.88 / bounds.width().max(bounds.height()).max(f64::MIN_POSITIVE), bounds.center());
    points.iter().map(|point| [0, 1].map(|axis| side / 2.0 + (point[axis] - middle[axis]) * scale)).collect()
}

/// The lines and the dots of points that are [`fitted`] to a square, and the radius of a dot.
pub fn plain(points: &[Point], edges: &[[u32; 2]], side: f64) -> ([Shape; 2], f64) {
    let radius = (side / 16.0 / (points.len() as f64).sqrt()).clamp(1.5, side / 80.0);
    let geometry = Geometry::Segments(edges.iter().map(|ends| ends.map(|end| points[end as usize])).collect());
    let lines = Shape { geometry, ..Shape::line(Role::Edge, Vec::new(), Color::MUTED, (side / 640.0).max(1.0)) };
    ([lines, Shape::filled(Role::Node, Geometry::Dots(points.into(), radius), PALETTE[0])], radius)
}
