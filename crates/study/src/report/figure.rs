//! A report's figures, drawn by our own charts.

use chart::Plot;
use scene::Color;
use serde_json::{Value as Json, json};
use stats::Estimate;

use crate::Result;

/// For the levels of a rating, from the lowest.
const RAMP: [Color; 5] = [
    Color::hex(0xc6_db_ef),
    Color::hex(0x8f_bf_e2),
    Color::hex(0x4f_97_cc),
    Color::hex(0x1a_64_a5),
    Color::hex(0x08_34_63),
];

/// A mark's panel, its row or category, its colour, and its value.
pub(crate) type Point<'a, T> = ([&'a str; 3], T);

/// Categories and series keep the order in which they are given. There is no figure without rows.
fn draw([title, legend]: [&str; 2], rows: Vec<Json>, columns: usize, mut view: Json) -> Result<Option<String>> {
    let series = indexmap::IndexSet::<&str>::from_iter(rows.iter().filter_map(|row| row["series"].as_str()));
    let is_scale = series.iter().all(|name| name.parse::<u8>().is_ok());
    let palette: &[Color] = if is_scale { &RAMP } else { &scene::palette::PALETTE };
    let colors = Vec::from_iter(palette.iter().cycle().take(series.len().max(1)));
    view["encoding"]["color"] =
        json!({"field": "series", "type": "nominal", "title": legend, "sort": null, "scale": {"range": colors}});
    let mut spec = json!({"title": title, "data": {"values": rows}});
    match Some(columns).filter(|_| rows.iter().any(|row| row["panel"] != "")) {
        Some(columns) => {
            (spec["facet"], spec["columns"], spec["spec"]) =
                (json!({"field": "panel", "type": "nominal", "title": "", "sort": null}), columns.into(), view)
        }
        None => view.as_object().into_iter().flatten().for_each(|(key, value)| spec[key] = value.clone()),
    }
    if rows.is_empty() {
        return Ok(None);
    }
    let plot = Plot::from_vega_lite(&spec, &|_| Err("a figure has its data inline".into()))?;
    Ok(Some(plot.headlined(title).styled(&chart::Style { width: Some(880), ..Default::default() })?.scene().to_svg()))
}

/// A dot for each estimate, with its interval, in panels side by side.
pub(crate) fn intervals<'a>(
    title: &str,
    axis: &str,
    domain: Option<[f64; 2]>,
    points: impl IntoIterator<Item = Point<'a, Option<Estimate>>>,
) -> Result<Option<String>> {
    let row = |([panel, category, series], estimate): Point<Option<Estimate>>| {
        let Estimate { value, interval } = estimate?;
        let [low, high] = interval.unwrap_or([value; 2]);
        Some(json!({"panel": panel, "category": category, "series": series, "value": value, "low": low, "high": high}))
    };
    let x = |field: &str| json!({"field": field, "type": "quantitative", "title": axis, "scale": {"domain": domain}});
    let view = json!({
        "encoding": {"y": {"field": "category", "type": "nominal", "title": "", "sort": null}, "yOffset": {"field": "series", "type": "nominal"}},
        "layer": [{"mark": "errorbar", "encoding": {"x": x("low"), "x2": {"field": "high"}}}, {"mark": "point", "encoding": {"x": x("value")}}],
    });
    draw([title, "Reader"], points.into_iter().filter_map(row).collect(), 3, view)
}

/// Bars of shares: upright and side by side, or lying and stacked. The titles are the figure's and its legend's.
pub(crate) fn shares<'a>(
    titles: [&str; 2],
    is_stacked: bool,
    columns: usize,
    points: impl IntoIterator<Item = Point<'a, f64>>,
) -> Result<Option<String>> {
    let row = |([panel, category, series], share): Point<f64>| json!({"panel": panel, "category": category, "series": series, "value": share * 100.0});
    let (category, value) = (
        json!({"field": "category", "type": "nominal", "title": "", "sort": null}),
        json!({"field": "value", "type": "quantitative", "title": "Share (%)"}),
    );
    let encoding = if is_stacked {
        json!({"y": category, "x": value})
    } else {
        json!({"x": category, "y": value, "xOffset": {"field": "series", "type": "nominal"}})
    };
    draw(
        titles,
        points.into_iter().filter(|(_, share)| share.is_finite()).map(row).collect(),
        columns,
        json!({"mark": "bar", "encoding": encoding}),
    )
}

/// A mark's panel and colour, and its x and y.
pub(crate) type Place<'a> = ([&'a str; 2], [f64; 2]);

/// Even steps across the x of some places, for a curve through them.
pub(crate) fn along(places: &[Place]) -> impl Iterator<Item = f64> + use<> {
    let bounds = scene::Rect::around(places.iter().map(|(_, point)| *point));
    (0..=24).map(move |step| bounds.left + bounds.width() * f64::from(step) / 24.0)
}

/// Dots, with lines over them.
pub(crate) fn scatter(
    titles: [&str; 2],
    axes: [&str; 2],
    dots: Vec<Place>,
    lines: Vec<Place>,
) -> Result<Option<String>> {
    let row = |is_dot: bool| move |([panel, series], [x, y]): Place| json!({"panel": panel, "series": series, "x": x, "y": y, "is_dot": is_dot});
    let axis = |field: &str, title: &str| json!({"field": field, "type": "quantitative", "title": title, "scale": {"zero": false}});
    let layer = |mark: Json, filter: &str| json!({"mark": mark, "transform": [{"filter": filter}]});
    let layers =
        [layer(json!({"type": "point", "opacity": 0.45}), "datum.is_dot"), layer(json!("line"), "!datum.is_dot")];
    let rows = dots.into_iter().map(row(true)).chain(lines.into_iter().map(row(false)));
    draw(
        titles,
        rows.collect(),
        3,
        json!({"encoding": {"x": axis("x", axes[0]), "y": axis("y", axes[1])}, "layer": layers}),
    )
}
