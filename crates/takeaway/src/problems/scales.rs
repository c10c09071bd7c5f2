//! Axes that distort.

use chart::{Axis, BarLayout, Mark, Order};
use scene::number::value;
use table::{Kind, Storage, Value};

use super::{Found, Subject};
use crate::language::stems;

pub(super) fn cut(Subject { plot, .. }: &Subject) -> Found {
    let y = &plot.channels().y;
    let values = || {
        plot.rows().iter().filter(|datum| datum.span.is_none_or(|span| span[0] == 0.0)).filter_map(chart::Datum::drawn)
    };
    let (least, most) = (values().reduce(f64::min).filter(|_| y.is_amount())?, values().reduce(f64::max)?);
    if let Some(top) = y.limits[1].filter(|&top| top < most && plot.layout() != BarLayout::Normalized) {
        return Some((
            format!("The axis ends at {}, which cuts off values of up to {}.", value(top), value(most)),
            "Let the axis reach the largest value.",
        ));
    }
    let is_length = matches!(plot.mark(), Mark::Bar | Mark::Area) && !plot.is_log(Axis::Y);
    let text = match y.limits {
        [Some(start), _]
            if start > 0.0
                && least > start
                && most > least
                && (plot.layout() == BarLayout::Grouped || !plot.has_series()) =>
        {
            format!(
                "The axis starts at {}, so the largest value looks {} times the smallest when it is {} times.",
                value(start),
                value(((most - start) / (least - start) * 10.0).round() / 10.0),
                value((most / least * 100.0).round() / 100.0)
            )
        }
        [Some(start), _] if start > 0.0 => {
            format!("The axis starts at {}, so lengths are not in proportion to values.", value(start))
        }
        [_, Some(end)] if end < 0.0 => {
            format!("The axis ends at {}, so lengths are not in proportion to values.", value(end))
        }
        [None, _] if y.has_zero == Some(false) && (least > 0.0 || most < 0.0) => {
            "The axis leaves out zero, so lengths are not in proportion to values.".into()
        }
        _ => return None,
    };
    is_length.then_some((text, "Start the axis at zero, or show the values as dots or a line."))
}

pub(super) fn inverted(Subject { plot, .. }: &Subject) -> Found {
    let (x, y) = (&plot.channels().x, &plot.channels().y);
    // First place belongs at the top, and depth at the bottom.
    let is_customary = stems(&y.title).iter().any(|stem| ["rank", "depth", "place", "posit"].contains(&&**stem));
    let is_sorted_back = plot.chart().sort.is_some_and(|sort| sort.by == Axis::X && sort.order == Order::Desc);
    let falls =
        x.domain.as_ref().map(|domain| domain.len() > 2 && domain.is_sorted_by(|a, b| a.number().is_some() && a > b));
    let is_course = matches!(plot.mark(), Mark::Line | Mark::Area);
    match () {
        () if y.is_reversed && y.is_amount() && y.domain.is_none() && !is_customary => Some((
            format!("The axis of {} is inverted, so more looks like less.", y.title),
            "Let the values grow upwards, or to the right.",
        )),
        () if x.kind == Kind::Temporal && is_course && falls.unwrap_or(is_sorted_back) != x.is_reversed
            || x.is_reversed && x.domain.is_none() && (x.kind == Kind::Temporal || plot.mark() != Mark::Bar) =>
        {
            Some((
                format!("The axis of {} runs backwards, so a rise looks like a fall.", x.title),
                "Let it run from left to right.",
            ))
        }
        () => None,
    }
}

pub(super) fn uneven(Subject { plot, sheet, .. }: &Subject) -> Found {
    let x = &plot.channels().x;
    let is_time = x.kind == Kind::Temporal || sheet.dimensions.get(1).is_some_and(|dimension| dimension.is_time());
    let domain = x.domain.as_ref().filter(|_| {
        x.step.is_none() && (matches!(plot.mark(), Mark::Line | Mark::Area) || plot.mark() == Mark::Bar && is_time)
    })?;
    let places: Vec<f64> = domain
        .iter()
        .map(|value| value.number().or_else(|| value.text()?.trim().parse().ok()))
        .collect::<Option<_>>()?;
    let gaps: Vec<f64> = places.windows(2).map(|pair| pair[1] - pair[0]).collect();
    let by_size = |a: &usize, b: &usize| gaps[*a].abs().total_cmp(&gaps[*b].abs());
    let (narrow, wide) = ((0..gaps.len()).min_by(by_size)?, (0..gaps.len()).max_by(by_size)?);
    // Months differ by a tenth, and a ranking is no course at all.
    let is_uneven = gaps[wide].abs() > gaps[narrow].abs() * if x.storage == Storage::Time { 1.2 } else { 1.001 }
        && gaps.iter().all(|gap| gap * gaps[0] > 0.0);
    let step =
        |at: usize| domain[at..at + 2].iter().map(|value: &Value| x.label(value)).collect::<Vec<_>>().join(" to ");
    is_uneven.then(|| {
        (
            format!(
                "The step from {} is drawn as wide as that from {}, which distorts the pace of change.",
                step(wide),
                step(narrow)
            ),
            "Put the values on a continuous axis, or show the missing steps as gaps.",
        )
    })
}
