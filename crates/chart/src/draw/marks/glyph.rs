//! Ticks, rules and texts.

use scene::{Anchor, Role, Shape};
use table::Value;

use super::Panel;
use crate::draw::SMALL;
use crate::{Glyph, format};

pub(super) fn draw(panel: &Panel, shapes: &mut Vec<Shape>) {
    let length = if panel.is_horizontal { panel.area.height() } else { panel.area.width() };
    for (row, x) in panel.rows.iter().zip(panel.middles()) {
        let (datum, color, y) = (row.datum, panel.colors.get(row.datum), panel.height(row.datum));
        let line = |from: [f64; 2], to: [f64; 2]| {
            Shape::line(Role::Mark, vec![panel.point(from[0], from[1]), panel.point(to[0], to[1])], color, 1.5)
        };
        let shape = match panel.finish.glyph {
            Glyph::Rule if datum.y.is_null() => line([x, 0.0], [x, 1.0]),
            Glyph::Rule if datum.x.is_null() && datum.span.is_none() => line([0.0, y], [1.0, y]),
            Glyph::Rule => line([x, panel.y.scale.number(row.span[0])], [x, y]),
            Glyph::Text => {
                let text =
                    if let Value::Number(number) = datum.text { format::value(number) } else { datum.text.to_string() };
                let ([at_x, at_y], [[side, across], [lean, down]]) = (panel.point(x, y), panel.finish.nudge);
                let anchor = if side > 0.0 {
                    Anchor::Start
                } else if side < 0.0 {
                    Anchor::End
                } else {
                    Anchor::Middle
                };
                SMALL.text(
                    Role::MarkLabel,
                    &text,
                    [at_x + across, at_y + down + lean * SMALL.size * 0.6],
                    anchor,
                    color,
                )
            }
            _ => {
                let [from, to] = panel.x.scale.span(&datum.x);
                let half = if to == from || panel.finish.is_dodged {
                    4.0 / length
                } else {
                    ((to - from).abs() * 0.35).min(14.0 / length)
                };
                line([x - half, y], [x + half, y]).faded(0.7)
            }
        };
        shapes.push(shape.of(row.index));
    }
}
