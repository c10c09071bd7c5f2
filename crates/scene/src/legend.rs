//! Keys to colour and size, set from left to right and on to a new row when one is full.

use crate::palette::{REST, ramp};
use crate::{Anchor, Color, Geometry, LABEL, NAME, Point, Rect, Role, Shape};

const ROW: f64 = 20.0;

/// Keys that are being drawn.
pub struct Legend<'a> {
    room: Rect,
    at: Point,
    shapes: &'a mut Vec<Shape>,
}

impl<'a> Legend<'a> {
    /// Begins at the top left of `room`.
    pub fn new(room: Rect, shapes: &'a mut Vec<Shape>) -> Self {
        Self { room, at: [room.left, room.top], shapes }
    }

    /// The left end and the middle of a place this wide.
    fn take(&mut self, width: f64) -> Point {
        if self.at[0] + width > self.room.right && self.at[0] > self.room.left {
            self.at = [self.room.left, self.at[1] + ROW];
        }
        let place = [self.at[0], self.at[1] + ROW / 2.0];
        self.at[0] += width + 14.0;
        place
    }

    /// The name of what the next entries show.
    pub fn name(&mut self, name: &str) {
        let name = NAME.truncate(name, self.room.width());
        let at = self.take(NAME.width(&name));
        self.shapes.push(NAME.text(Role::Legend, &name, at, Anchor::Start, Color::INK));
    }

    /// A label after a key of some width, which `key` draws around its middle.
    pub fn entry(&mut self, label: &str, width: f64, key: impl FnOnce(Point) -> Shape) {
        let label = LABEL.truncate(label, (self.room.width() - width - 6.0).min(220.0));
        let [x, y] = self.take(width + 6.0 + LABEL.width(&label));
        self.shapes.push(key([x + width / 2.0, y]));
        self.shapes.push(LABEL.text(Role::Legend, &label, [x + width + 6.0, y], Anchor::Start, Color::INK));
    }

    /// An entry whose key is a dot.
    pub fn dot(&mut self, label: &str, color: Color) {
        self.entry(label, 12.0, |at| Shape::filled(Role::Legend, Geometry::Circle(at, 4.5), color));
    }

    /// An entry whose key is a line.
    pub fn line(&mut self, label: &str, color: Color, width: f64) {
        self.entry(label, 12.0, |[x, y]| Shape::line(Role::Legend, vec![[x - 6.0, y], [x + 6.0, y]], color, width));
    }

    /// A band of colour between the labels of its ends.
    pub fn ramp(&mut self, stops: &[Color], [least, greatest]: [String; 2]) {
        const STEPS: u32 = 32;
        let (before, after) = (LABEL.width(&least) + 6.0, LABEL.width(&greatest) + 6.0);
        let width = (self.room.width() - before - after).clamp(20.0, 128.0);
        let [x, y] = self.take(before + width + after);
        self.shapes.push(LABEL.text(Role::Legend, &least, [x, y], Anchor::Start, Color::INK));
        for step in 0..STEPS {
            let share = f64::from(step) / f64::from(STEPS);
            let slice = Rect::between([x + before + width * share, y - 5.0], [x + before + width, y + 5.0]);
            let color = ramp(stops, f64::from(step) / f64::from(STEPS - 1));
            self.shapes.push(Shape::filled(Role::Legend, Geometry::Rect(slice), color));
        }
        self.shapes.push(LABEL.text(Role::Legend, &greatest, [x + before + width + 6.0, y], Anchor::Start, Color::INK));
    }

    /// A row of its own with labelled rings of these radii.
    pub fn sizes(&mut self, name: &str, keys: impl IntoIterator<Item = (String, f64)>) {
        if self.at[0] > self.room.left {
            self.at = [self.room.left, self.at[1] + ROW + 6.0];
        }
        self.name(name);
        for (label, radius) in keys {
            let ring = |at| Shape { fill: None, ..Shape::filled(Role::Legend, Geometry::Circle(at, radius), REST) };
            self.entry(&label, 2.0 * radius, |at| ring(at).outlined(Color::MUTED, 1.0));
        }
        self.at[1] += 6.0;
    }

    /// The height that the keys took, with a gap under them.
    pub fn height(self) -> f64 {
        if self.at[0] > self.room.left { self.at[1] + ROW + 8.0 - self.room.top } else { 0.0 }
    }
}
