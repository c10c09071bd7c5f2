//! Many marks as few shapes, which a browser draws many times as fast.

use std::collections::BTreeMap;

use crate::{Geometry, Role, Scene, Shape};

/// Fewer marks in a row than this are left as they are.
const MANY: usize = 400;

/// What marks must share to be drawn as one, if this one can be.
fn kind(shape: &Shape) -> Option<(bool, u32, [u8; 3], u32)> {
    let (is_dot, size) = match &shape.geometry {
        Geometry::Circle(_, radius) => (true, *radius),
        Geometry::Rect(rect) => (false, rect.height()),
        _ => return None,
    };
    let is_plain = shape.role == Role::Mark && shape.stroke.is_none();
    Some((
        is_dot,
        (size * 20.0).round() as u32,
        shape.fill.filter(|_| is_plain)?.0,
        (shape.opacity * 50.0).round() as u32,
    ))
}

impl Scene {
    /// The same picture with each crowd of dots or cells in batches, which stand for no datum. Within a crowd, one colour
    /// then lies over another.
    pub fn merged(self) -> Self {
        let mut shapes = Vec::new();
        for run in self.shapes.chunk_by(|a, b| kind(a).is_some() && kind(b).is_some()) {
            let mut batches = BTreeMap::<_, Vec<&Shape>>::new();
            if run.len() < MANY {
                shapes.extend_from_slice(run);
                continue;
            }
            run.iter().for_each(|shape| batches.entry(kind(shape)).or_default().push(shape));
            shapes.extend(batches.into_values().map(|alike| {
                let (first, bounds) = (alike[0], alike[0].bounds());
                if let Geometry::Circle(_, radius) = first.geometry {
                    return Shape {
                        geometry: Geometry::Dots(alike.iter().map(|dot| dot.center()).collect(), radius),
                        datum: None,
                        ..*first
                    };
                }
                let across = |cell: &&Shape| [cell.bounds().left, cell.bounds().right].map(|x| [x, cell.center()[1]]);
                let line =
                    Shape::line(Role::Mark, Vec::new(), first.fill.unwrap_or(crate::Color::INK), bounds.height());
                Shape { geometry: Geometry::Segments(alike.iter().map(across).collect()), ..line }.faded(first.opacity)
            }));
        }
        Self { shapes, ..self }
    }
}
