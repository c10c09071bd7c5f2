//! Keys to colour and size, in rows above the panels.

use scene::{Anchor, Color, Geometry, Rect, Role, Shape};

use super::marks::point;
use super::palette::{Colors, REST, ramp};
use super::{LABEL, NAME};
use crate::format::{grouped, round_step};
use crate::{Channel, Mark, Plot};

const ROW: f64 = 20.0;
const MOST_ENTRIES: usize = 14;

/// Sets things from left to right, going on to a new row when one is full.
struct Flow<'a> {
    room: Rect,
    at: [f64; 2],
    shapes: &'a mut Vec<Shape>,
}

impl Flow<'_> {
    /// The left end and the middle of a place this wide.
    fn take(&mut self, width: f64) -> [f64; 2] {
        if self.at[0] + width > self.room.right && self.at[0] > self.room.left {
            self.at = [self.room.left, self.at[1] + ROW];
        }
        let place = [self.at[0], self.at[1] + ROW / 2.0];
        self.at[0] += width + 14.0;
        place
    }

    fn name(&mut self, channel: &Channel) {
        let name = NAME.truncate(&channel.title, self.room.width());
        let at = self.take(NAME.width(&name));
        self.shapes.push(NAME.text(Role::Legend, &name, at, Anchor::Start, Color::INK));
    }

    /// A label after a key of some width, which `key` draws around its middle.
    fn entry(&mut self, label: &str, width: f64, key: impl FnOnce([f64; 2]) -> Shape) {
        let label = LABEL.truncate(label, (self.room.width() - width - 6.0).min(220.0));
        let [x, y] = self.take(width + 6.0 + LABEL.width(&label));
        self.shapes.push(key([x + width / 2.0, y]));
        self.shapes.push(LABEL.text(Role::Legend, &label, [x + width + 6.0, y], Anchor::Start, Color::INK));
    }

    fn swatch(&mut self, label: &str, color: Color, mark: Mark) {
        self.entry(label, 12.0, |[x, y]| match mark {
            Mark::Point => Shape::filled(Role::Legend, Geometry::Circle([x, y], 4.5), color),
            Mark::Line => Shape::line(Role::Legend, vec![[x - 6.0, y], [x + 6.0, y]], color, 2.5),
            _ => Shape::filled(Role::Legend, Geometry::Rect(Rect::between([x, y], [x, y]).grown(6.0)), color),
        });
    }

    fn ramp(&mut self, channel: &Channel, stops: &[Color], ends: [f64; 2]) {
        const STEPS: u32 = 32;
        let value = |end: f64| {
            if channel.storage == table::Storage::Time { table::Value::Time(end as i64) } else { end.into() }
        };
        let [least, greatest] = ends.map(|end| Channel { step: None, ..channel.clone() }.label(&value(end)));
        let (before, after) = (LABEL.width(&least) + 6.0, LABEL.width(&greatest) + 6.0);
        let width = (self.room.width() - before - after).clamp(20.0, 128.0);
        let [x, y] = self.take(before + width + after);
        self.shapes.push(LABEL.text(Role::Legend, &least, [x, y], Anchor::Start, Color::INK));
        for step in 0..STEPS {
            let share = f64::from(step) / f64::from(STEPS);
            let slice = Rect::between([x + before + width * share, y - 5.0], [x + before + width, y + 5.0]);
            self.shapes.push(Shape::filled(
                Role::Legend,
                Geometry::Rect(slice),
                ramp(stops, f64::from(step) / f64::from(STEPS - 1)),
            ));
        }
        self.shapes.push(LABEL.text(Role::Legend, &greatest, [x + before + width + 6.0, y], Anchor::Start, Color::INK));
    }
}

/// Draws the keys at the top of `room`, and returns the height that they took. With `is_labelled`, the series that
/// have colours are named on the marks themselves.
pub(super) fn draw(plot: &Plot, colors: &Colors, is_labelled: bool, room: Rect, shapes: &mut Vec<Shape>) -> f64 {
    let mut flow = Flow { room, at: [room.left, room.top], shapes };
    let encoding = &plot.chart.layers[0].encoding;
    let repeats_axis =
        [Some(&encoding.x), plot.chart.facet.as_ref()].contains(&encoding.color.as_ref()) && encoding.color.is_some();
    match (plot.color_channel().filter(|_| !repeats_axis), colors) {
        (Some(channel), Colors::Ramp { stops, ends }) => {
            flow.name(channel);
            flow.ramp(channel, stops, *ends);
        }
        (Some(channel), Colors::Series { colors, named, .. }) => {
            let domain = channel.domain.as_deref().unwrap_or_default();
            let shown = if plot.merged { domain.len() } else { *named };
            if !is_labelled {
                if !channel.names_measures {
                    flow.name(channel);
                }
                // Of many ordered series, evenly spaced ones are enough to read the ramp by.
                let stride = shown.div_ceil(MOST_ENTRIES).max(1);
                for index in (0..shown).filter(|index| index % stride == 0 || index + 1 == shown) {
                    flow.swatch(&channel.label(&domain[index]), colors[index], plot.mark());
                }
            }
            if shown < domain.len() {
                let is_complete = plot.rows().iter().all(|datum| domain.contains(&datum.color));
                let count = if is_complete { grouped(&(domain.len() - shown).to_string()) } else { "All".into() };
                flow.swatch(&format!("{count} others"), REST, plot.mark());
            }
        }
        _ => {}
    }
    if let (Some(channel), Some(sizes)) = (&plot.channels.size, point::Sizes::of(plot)) {
        flow.at = if flow.at[0] > room.left { [room.left, flow.at[1] + ROW + 6.0] } else { flow.at };
        flow.name(channel);
        let large = round_step(sizes.greatest * 0.45, 1.0);
        for size in [large / 10.0, large / 2.0, large] {
            let radius = sizes.radius(size);
            let key = |at| {
                Shape { fill: None, ..Shape::filled(Role::Legend, Geometry::Circle(at, radius), REST) }
                    .outlined(Color::MUTED, 1.0)
            };
            flow.entry(&channel.label(&crate::format::clean(size).into()), 2.0 * radius, key);
        }
        flow.at[1] += 6.0;
    }
    if flow.at[0] > room.left { flow.at[1] + ROW + 8.0 - room.top } else { 0.0 }
}
