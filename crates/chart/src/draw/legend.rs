//! Keys to colour and size, in rows above the panels.

use scene::palette::REST;
use scene::{Color, Geometry, Legend, Rect, Role, Shape};

use super::marks::point;
use super::palette::Colors;
use crate::format::{grouped, round_step};
use crate::{Mark, Plot};

/// The most entries for series that have an order, and for those that have none.
const MOST_ORDERED: usize = 14;
const MOST_NAMED: usize = 30;

fn swatch(legend: &mut Legend, label: &str, color: Color, mark: Mark) {
    match mark {
        Mark::Point => legend.dot(label, color),
        Mark::Line => legend.line(label, color, 2.5),
        _ => legend.entry(label, 12.0, |at| {
            Shape::filled(Role::Legend, Geometry::Rect(Rect::between(at, at).grown(6.0)), color)
        }),
    }
}

/// Draws the keys at the top of `room`, and returns the height that they took. With `is_labelled`, the series that
/// have colours are named on the marks themselves.
pub(super) fn draw(plot: &Plot, colors: &Colors, is_labelled: bool, room: Rect, shapes: &mut Vec<Shape>) -> f64 {
    let mut legend = Legend::new(room, shapes);
    let encoding = &plot.chart.layers[0].encoding;
    let repeats_axis =
        [Some(&encoding.x), plot.chart.facet.as_ref()].contains(&encoding.color.as_ref()) && encoding.color.is_some();
    match (plot.color_channel().filter(|_| !repeats_axis), colors) {
        (Some(channel), Colors::Ramp { stops, ends }) => {
            legend.name(&channel.title);
            legend.ramp(stops, ends.map(|end| channel.point_label(&channel.value(end))));
        }
        (Some(channel), Colors::Series { colors, named, .. }) => {
            let domain = channel.domain.as_deref().unwrap_or_default();
            let shown = if plot.merged { domain.len() } else { *named };
            if !is_labelled {
                if !channel.names_measures {
                    legend.name(&channel.title);
                }
                // Of many ordered series, evenly spaced ones are enough to read the ramp by.
                let (listed, stride) = match channel.is_ordered() {
                    true => (shown, shown.div_ceil(MOST_ORDERED).max(1)),
                    false => (shown.min(MOST_NAMED), 1),
                };
                for index in (0..listed).filter(|index| index % stride == 0 || index + 1 == listed) {
                    swatch(&mut legend, &channel.label(&domain[index]), colors[index], plot.mark());
                }
                if listed < shown {
                    legend.name(&format!("and {} more", grouped(&(shown - listed).to_string())));
                }
            }
            if shown < domain.len() {
                let is_complete = plot.rows().iter().all(|datum| domain.contains(&datum.color));
                let count = if is_complete { grouped(&(domain.len() - shown).to_string()) } else { "All".into() };
                swatch(&mut legend, &format!("{count} others"), REST, plot.mark());
            }
        }
        _ => {}
    }
    if let (Some(channel), Some(sizes)) = (&plot.channels.size, point::Sizes::of(plot)) {
        let large = round_step(sizes.greatest * 0.45, 1.0);
        let key = |size: f64| (channel.label(&crate::format::clean(size).into()), sizes.radius(size));
        legend.sizes(&channel.title, [large / 10.0, large / 2.0, large].map(key));
    }
    legend.height()
}
