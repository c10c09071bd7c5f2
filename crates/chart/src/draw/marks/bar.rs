//! Bars and histograms.

use scene::{Anchor, Color, Geometry, Rect, Role, Shape};

use super::Panel;
use crate::draw::SMALL;
use crate::{BarLayout, format};

const MOST_LABELS: usize = 80;

pub(super) fn draw(panel: &Panel, shapes: &mut Vec<Shape>) {
    let corners = |(row, lane): (&super::Row, [f64; 2])| {
        [0, 1].map(|end| panel.point(lane[end], panel.y.scale.number(row.span[end])))
    };
    let bars: Vec<Rect> =
        panel.rows.iter().zip(panel.lanes(96.0)).map(corners).map(|[a, b]| Rect::between(a, b)).collect();
    let is_stacked = panel.layout != BarLayout::Grouped && panel.rows.iter().any(|row| row.span[0] != 0.0);
    for (row, bar) in panel.rows.iter().zip(&bars) {
        let shape = Shape::filled(Role::Mark, Geometry::Rect(*bar), panel.colors.get(row.datum)).of(row.index);
        let shape =
            if is_stacked && bar.width().min(bar.height()) > 3.0 { shape.outlined(Color::WHITE, 0.6) } else { shape };
        shapes.push(shape.faded(if panel.is_partial(row.datum) { 0.45 } else { 1.0 }));
    }
    let channels = &panel.plot.channels;
    if bars.len() <= MOST_LABELS
        && channels.x.domain.is_some()
        && channels.y.storage == table::Storage::Number
        && panel.plot.layers.len() == 1
        && panel.rows.iter().all(|row| row.datum.span.is_none())
    {
        shapes.extend(labels(panel, &bars, is_stacked).unwrap_or_default());
    }
}

/// The value of each segment that has room for it; or of every bar, and of none if one has no room.
fn labels(panel: &Panel, bars: &[Rect], is_stacked: bool) -> Option<Vec<Shape>> {
    let numbers: Vec<f64> = panel.rows.iter().filter_map(|row| row.datum.drawn()).collect();
    let channel = &panel.plot.channels.y;
    let texts = if channel.is_amount() {
        format::values(&numbers)
    } else {
        numbers.iter().map(|&number| format::clean((number * 10.0).round() / 10.0).to_string()).collect()
    };
    let mut labels: Vec<Shape> = Vec::new();
    for ((row, bar), text) in panel.rows.iter().zip(bars).zip(texts) {
        let text = format::with_unit(text, channel.unit.as_deref());
        let label = |at, anchor, color| SMALL.text(Role::MarkLabel, &text, at, anchor, color).of(row.index);
        let within = if panel.is_partial(row.datum) || row.datum.opacity.is_some_and(|opacity| opacity < 0.6) {
            Color::INK
        } else {
            panel.colors.get(row.datum).legible()
        };
        let [x, y] = bar.center();
        if is_stacked {
            labels.extend(
                Some(label([x, y], Anchor::Middle, within)).filter(|label| bar.grown(-1.5).contains(&label.bounds())),
            );
            continue;
        }
        let (outside, inside) = match (panel.is_horizontal, (row.span[1] < 0.0) != channel.is_reversed) {
            (false, false) => (
                label([x, bar.top - 8.0], Anchor::Middle, Color::INK),
                label([x, bar.top + 10.0], Anchor::Middle, within),
            ),
            (false, true) => (
                label([x, bar.bottom + 8.0], Anchor::Middle, Color::INK),
                label([x, bar.bottom - 10.0], Anchor::Middle, within),
            ),
            (true, false) => (
                label([bar.right + 4.0, y], Anchor::Start, Color::INK),
                label([bar.right - 4.0, y], Anchor::End, within),
            ),
            (true, true) => {
                (label([bar.left - 4.0, y], Anchor::End, Color::INK), label([bar.left + 4.0, y], Anchor::Start, within))
            }
        };
        let bounds = outside.bounds();
        let is_clear = panel.reach.contains(&bounds)
            && !bars.iter().any(|other| other.overlaps(&bounds.grown(-1.0)))
            && !labels
                .iter()
                .any(|other| other.bounds().overlaps(&if panel.is_horizontal { bounds } else { bounds.grown(1.5) }));
        labels.push(if is_clear { outside } else { Some(inside).filter(|inside| bar.contains(&inside.bounds()))? });
    }
    Some(labels)
}
