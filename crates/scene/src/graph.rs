//! Writes a scene as a scene graph in JSON: its shapes, grouped by their roles.

use serde_json::{Value, json};

use crate::svg::px;
use crate::{Geometry, Scene, Shape};

fn item(shape: &Shape, datum: &dyn Fn(usize) -> Value) -> Value {
    let points = |points: &[crate::Point]| Value::from_iter(points.iter().map(|point| json!(point.map(px))));
    let mut item = match &shape.geometry {
        Geometry::Rect(rect) => {
            json!({"type": "rect", "x": px(rect.left), "y": px(rect.top), "width": px(rect.width()), "height": px(rect.height())})
        }
        Geometry::Circle([x, y], radius) => json!({"type": "circle", "x": px(*x), "y": px(*y), "radius": px(*radius)}),
        Geometry::Wedge([x, y], radius, turns) => {
            json!({"type": "wedge", "x": px(*x), "y": px(*y), "radius": px(*radius), "degrees": turns.map(|turn| px(turn * 360.0))})
        }
        Geometry::Line(line) => json!({"type": "line", "points": points(line)}),
        Geometry::Polygon(outline) => json!({"type": "polygon", "points": points(outline)}),
        Geometry::Segments(segments) => json!({"type": "segments", "points": points(segments.as_flattened())}),
        Geometry::Dots(centers, radius) => json!({"type": "dots", "points": points(centers), "radius": px(*radius)}),
        Geometry::Text(text) => {
            json!({"type": "text", "text": text.content, "x": px(text.at[0]), "y": px(text.at[1]), "size": text.font.size})
        }
    };
    let others = [
        ("fill", shape.fill.map(|fill| json!(fill))),
        ("stroke", shape.stroke.map(|stroke| json!(stroke.color))),
        ("opacity", (shape.opacity < 1.0).then(|| json!(shape.opacity))),
        ("datum", shape.datum.map(datum)),
    ];
    others.into_iter().for_each(|(key, value)| value.into_iter().for_each(|value| item[key] = value));
    item
}

impl Scene {
    /// The scene graph, in pixels from the top left. `datum` gives the values that a shape stands for.
    pub fn to_graph(&self, datum: &dyn Fn(usize) -> Value) -> Value {
        let mut groups: Vec<(crate::Role, Vec<Value>)> = Vec::new();
        for shape in &self.shapes {
            match groups.iter_mut().find(|(role, _)| *role == shape.role) {
                Some((_, items)) => items.push(item(shape, datum)),
                None => groups.push((shape.role, vec![item(shape, datum)])),
            }
        }
        let groups = groups.into_iter().map(|(role, items)| json!({"role": role.name(), "items": items}));
        json!({"width": self.width, "height": self.height, "title": self.title, "groups": Value::from_iter(groups)})
    }
}
