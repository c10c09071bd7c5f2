//! Places the panels, one for each facet, with their shared axes.

use foldhash::HashMap;
use scene::{Anchor, Color, Rect, Role, Shape};
use table::{Kind, Storage, Value};

use super::axis::{Axis, Extent, RULE};
use super::marks::{self, Panel, line, stack};
use super::scale::Scale;
use super::{Colors, MARGIN, NAME, legend};
use crate::{BarLayout, Channel, Datum, Mark, Order, Orientation, Plot};

const GUTTER: f64 = 28.0;
const HEADING: f64 = 24.0;
/// The most that the panels of a chart take together, unless they are so many that each would be unreadable.
const MOST_HEIGHT: f64 = 12_000.0;

impl Plot {
    /// Whether x runs down the side. Names that are many or long are read best that way.
    pub(crate) fn is_horizontal(&self, panel_width: f64) -> bool {
        if self.origin.is_some() {
            return self.chart.style.orientation == Some(Orientation::Horizontal);
        }
        let x = &self.channels.x;
        let Some(domain) = x.domain.as_ref().filter(|_| matches!(self.mark(), Mark::Bar | Mark::Boxplot | Mark::Point))
        else {
            return false;
        };
        let is_ranked = self.chart.sort.is_some_and(|sort| sort.by == crate::Axis::Y) || x.kind == Kind::Nominal;
        let are_months = x.kind == Kind::Ordinal
            && table::month_number(&domain.first().map_or(String::new(), Value::to_string)).is_some();
        let is_crowded = is_ranked && domain.len() > 12
            || (is_ranked || x.storage == Storage::Text && domain.len() <= 20 && !are_months)
                && !Axis::names_fit(x, panel_width);
        let is_chosen = self.chart.style.orientation.map(|orientation| orientation == Orientation::Horizontal);
        is_chosen.unwrap_or(is_crowded && self.channels.y.domain.is_none())
    }

    fn extent(&self, axis: crate::Axis) -> Extent<'_> {
        let (mark, is_x) = (self.mark(), axis == crate::Axis::X);
        let channel = if is_x { &self.channels.x } else { &self.channels.y };
        let log = self.is_log(axis) && (!is_x || !matches!(mark, Mark::Bar | Mark::Boxplot | Mark::Rect));
        let mut numbers = Vec::new();
        for (layer, rows) in self.chart.layers.iter().zip(&self.layers) {
            if is_x {
                numbers.extend(rows.iter().filter_map(|datum| datum.x.number()));
            } else if matches!(layer.mark, Mark::Bar | Mark::Area) && channel.is_amount() && !log {
                let is_cut = channel.has_zero == Some(false);
                let spans = stack(rows, self.chart.layout(layer)).into_iter().flatten();
                numbers.extend(spans.filter(|&end| !is_cut || end != 0.0));
            } else {
                let own = |datum: &Datum| datum.span.map(|span| span[1]).or(datum.drawn());
                numbers.extend(rows.iter().flat_map(|datum| own(datum).into_iter().chain(datum.others())));
            }
        }
        let mut ends = [f64::min, f64::max].map(|end| numbers.iter().copied().reduce(end).unwrap_or(0.0));
        if !is_x && mark == Mark::Bar && (log || !channel.is_amount() || channel.has_zero == Some(false)) {
            // With no zero to start from, the shortest bar still needs a length.
            ends[0] = if log {
                ends[0] / 1.5
            } else {
                ends[0] - (ends[1] - ends[0]).max(f64::from(!channel.is_amount())) * 0.1
            };
        } else if !is_x
            && mark == Mark::Line
            && !log
            && channel.has_zero.is_none()
            && channel.is_amount()
            && ends[0] > 0.0
            && ends[0] < ends[1] * 0.3
        {
            ends[0] = 0.0;
        }
        if channel.has_zero == Some(true) && !log {
            ends = [ends[0].min(0.0), ends[1].max(0.0)];
        }
        let fills = mark == Mark::Rect
            || is_x && self.chart.layers.iter().any(|layer| matches!(layer.mark, Mark::Bar | Mark::Boxplot))
            || self.dense && mark == Mark::Point;
        let reach = if fills || channel.step.is_some() && !self.dense {
            super::reach(channel, numbers.iter().copied(), self.dense)
        } else {
            [0.0; 2]
        };
        let is_reversed = self.chart.sort.is_some_and(|sort| sort.by == crate::Axis::X && sort.order == Order::Desc);
        Extent {
            channel,
            ends,
            reach,
            is_ruled: mark == Mark::Point || !is_x && mark != Mark::Rect,
            is_whole: channel.step.is_none_or(|step| step >= 1.0) && numbers.iter().all(|number| number.fract() == 0.0),
            log,
            reversed: is_x && is_reversed || channel.is_reversed,
        }
    }

    /// The name of an axis, unless the categories on it speak for themselves.
    fn axis_title(&self, extent: &Extent) -> Option<String> {
        let (style, channel) = (&self.chart.style, extent.channel);
        let own = if std::ptr::eq(channel, &self.channels.x) { &style.x_label } else { &style.y_label };
        let is_year = channel.kind == Kind::Temporal && extent.ends[0] > 999.0;
        let is_plain = (channel.storage != Storage::Number || is_year)
            && (std::ptr::eq(channel, &self.channels.x) || self.mark() == Mark::Rect);
        let title = own.clone().or_else(|| (!is_plain).then(|| channel.title.clone()))?;
        Some(title + if extent.log { ", log scale" } else { "" }).filter(|title| !title.is_empty())
    }

    /// The height that suits one panel.
    fn panel_height(&self, side: &Channel, width: f64) -> f64 {
        let Some(domain) = &side.domain else { return (width * 0.52).clamp(width.min(190.0), 480.0) };
        let series = self.channels.color.as_ref().and_then(|color| color.domain.as_ref()).map_or(1, Vec::len);
        let side_by_side = matches!(self.mark(), Mark::Bar | Mark::Boxplot)
            && self.layout() == BarLayout::Grouped
            && self.rows().len() > domain.len();
        let band = (300.0 / domain.len() as f64).clamp(19.0, 38.0);
        (domain.len() as f64 * if side_by_side { band.max(series.min(10) as f64 * 12.0 + 8.0) } else { band })
            .min(MOST_HEIGHT)
    }
}

/// Draws the legend and the panels from the top of `room` and, if `is_bounded`, down to its bottom. Returns where
/// they end.
pub(super) fn draw(
    plot: &Plot,
    colors: &Colors,
    mut room: Rect,
    is_bounded: bool,
    shapes: &mut Vec<Shape>,
    places: &mut [scene::Point],
) -> f64 {
    let facet = plot.channels.facet.as_ref();
    let facets = facet
        .and_then(|facet| facet.domain.clone())
        .filter(|domain| !domain.is_empty())
        .unwrap_or_else(|| vec![Value::Null]);
    let most_columns =
        if facets.len() == 4 { 2 } else { ((room.width() / 200.0) as usize + usize::from(facets.len() > 9)).max(1) };
    let stated = plot.chart.style.columns.map(|columns| columns.clamp(1, facets.len()));
    let rows = facets.len().div_ceil(stated.unwrap_or(most_columns));
    let columns = stated.unwrap_or(facets.len().div_ceil(rows));
    let width_within =
        |left: f64, right: f64| ((right - left - GUTTER * (columns - 1) as f64) / columns as f64).max(20.0);
    let heading = if facet.is_some() { HEADING } else { 0.0 };

    let is_pie = plot.mark() == Mark::Arc;
    let end_labels = line::label_room(plot, colors)
        .filter(|_| facet.is_none() && room.width() > 400.0 && (!is_bounded || room.height() > 280.0));
    let is_labelled = end_labels.is_some()
        || is_pie
            && marks::arc::has_room_for_names(
                width_within(room.left, room.right),
                is_bounded.then_some(room.height() / rows as f64),
            );
    room.top += legend::draw(plot, colors, is_labelled, room, shapes);

    let is_horizontal = plot.is_horizontal(width_within(room.left + 45.0, room.right));
    let (x, y) = (plot.extent(crate::Axis::X), plot.extent(crate::Axis::Y));
    let (side, foot) = if is_horizontal { (&x, &y) } else { (&y, &x) };
    let [side_title, foot_title] = [side, foot]
        .map(|extent| plot.axis_title(extent).filter(|_| !is_pie).map(|title| NAME.truncate(&title, room.width())));
    if let Some(title) = &side_title {
        shapes.push(NAME.text(Role::AxisTitle, title, [room.left, room.top + 8.0], Anchor::Start, Color::MUTED));
        room.top += 20.0;
    }
    // The top tick's label, and the value on the tallest bar, stand above the panel.
    let headroom = if side.channel.domain.is_none() && !is_pie { 10.0 } else { 0.0 };
    let title_height = if foot_title.is_some() { 22.0 } else { 0.0 };
    let right =
        room.right - end_labels.unwrap_or(0.0) - if is_horizontal && plot.mark() == Mark::Bar { 16.0 } else { 0.0 };

    // Each axis limits the other's length, so both are fitted twice.
    let mut height = plot.panel_height(side.channel, width_within(room.left + 45.0, room.right));
    if stated.is_some() && rows > 1 {
        height = if side.channel.domain.is_none() { height.min(200.0) } else { height }
            .min(MOST_HEIGHT / rows as f64)
            .max(20.0);
    }
    let fit = |height: f64| {
        let side = Axis::new(side, true, height, room.width() * 0.32);
        let left = room.left + if is_pie { 0.0 } else { side.depth() };
        let foot = Axis::new(foot, false, width_within(left, right), 110.0);
        let below = if is_pie { 0.0 } else { foot.depth() };
        (side, foot, left, below)
    };
    let mut fitted = fit(height);
    for _ in 0..2 * usize::from(is_bounded) {
        let each = (room.height() - title_height - 10.0 * (rows - 1) as f64) / rows as f64;
        // Names that cannot be skipped keep a line each.
        let names = side.channel.domain.as_ref().filter(|_| !side.channel.is_ordered() && !is_pie).map_or(0, Vec::len);
        height = (each - heading - headroom - fitted.3).max(60.0).max(names as f64 * 13.6);
        fitted = fit(height);
    }
    let (side_axis, foot_axis, left, below) = fitted;
    let (width, pitch) = (width_within(left, right), heading + headroom + height + below + 10.0);

    let (mut facet_rows, mut count) = (HashMap::<(&Value, usize), Vec<marks::Row>>::default(), 0);
    for (place, (layer, data)) in plot.chart.layers.iter().zip(&plot.layers).enumerate() {
        for (datum, span) in data.iter().zip(stack(data, plot.chart.layout(layer))) {
            facet_rows.entry((&datum.facet, place)).or_default().push(marks::Row { index: count, datum, span });
            count += 1;
        }
    }

    for (index, value) in facets.iter().enumerate() {
        let corner = [
            left + (index % columns) as f64 * (width + GUTTER),
            room.top + (index / columns) as f64 * pitch + heading + headroom,
        ];
        let area = Rect::between(corner, [corner[0] + width, corner[1] + height]);
        if let Some(facet) = facet {
            let label = if facet.storage == Storage::Number && facet.kind != Kind::Temporal {
                format!("{}: {}", facet.title, facet.label(value))
            } else {
                facet.label(value)
            };
            let at = [area.left, area.top - headroom - HEADING / 2.0];
            shapes.push(NAME.text(Role::FacetTitle, &NAME.truncate(&label, width), at, Anchor::Start, Color::INK));
        }
        let (x, y) = if is_horizontal { (&side_axis, &foot_axis) } else { (&foot_axis, &side_axis) };
        let (is_first, is_last) = (index % columns == 0, index % columns + 1 == columns);
        let limits = [
            if is_first { MARGIN / 2.0 } else { area.left - GUTTER / 2.0 + 2.0 },
            if is_last { room.right + MARGIN / 2.0 } else { area.right + GUTTER / 2.0 - 2.0 },
        ];
        if !is_pie {
            [x, y].iter().for_each(|axis| axis.draw_lines(&area, plot.mark() == Mark::Point, shapes));
            foot_axis.draw_labels(&area, limits, shapes);
            if is_first {
                side_axis.draw_labels(&area, limits, shapes);
            }
        }
        for (place, layer) in plot.chart.layers.iter().enumerate() {
            let (layout, rows) = (plot.chart.layout(layer), facet_rows.remove(&(value, place)).unwrap_or_default());
            let (reach, finish) = (Rect { top: area.top - headroom - 5.0, right: limits[1], ..area }, layer.finish);
            let panel = Panel { plot, layout, finish, rows, x, y, colors, area, reach, is_horizontal, is_labelled };
            marks::draw(layer.mark, &panel, shapes, places);
        }
        if let Scale::Continuous { ends, log, .. } = &y.scale
            && !matches!(plot.mark(), Mark::Arc | Mark::Rect)
        {
            let has_zero =
                !log && plot.channels.y.is_amount() && ends[0].min(ends[1]) <= 0.0 && ends[0].max(ends[1]) >= 0.0;
            if has_zero && (plot.mark() != Mark::Point || ends[0] < 0.0) {
                shapes.push(y.rule(y.scale.number(0.0), &area, Role::Axis, RULE));
            }
        }
    }
    let bottom = room.top + rows as f64 * pitch - 10.0;
    if let Some(title) = foot_title {
        let middle =
            ((left + right) / 2.0).min(room.right - NAME.width(&title) / 2.0).max(room.left + NAME.width(&title) / 2.0);
        shapes.push(NAME.text(Role::AxisTitle, &title, [middle, bottom + 12.0], Anchor::Middle, Color::MUTED));
    }
    bottom + title_height
}
