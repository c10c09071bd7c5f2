//! The views of a specification as one plot on shared scales.

use serde_json::Value as Json;
use table::{Kind, Storage};

use super::field::Definition;
use super::layer::Axes;
use super::predicate::Parameters;
use super::report::Origin;
use super::view::View;
use super::{colors, facet, refuse, scale, words};
use crate::format::{clean, counted};
use crate::{Axis, Channel, Channels, Chart, Datum, Mark, Orientation, Plot, Result, Style};

/// Which of the specification's axes are our x and y. Bars decide, or else whichever axis has the categories.
fn axes(views: &[View]) -> Result<Axes> {
    let grows = |view: &&View| ["bar", "area", "boxplot"].contains(&&*view.mark);
    let ways: Vec<bool> = views.iter().filter(grows).filter_map(View::is_horizontal).collect();
    if ways.contains(&true) && ways.contains(&false) {
        return refuse("layers that lie different ways");
    }
    let is_dot_plot = || {
        let measures = |axis| views.iter().any(|view| view.get(axis).is_some_and(Definition::is_measure));
        measures("x") && views.iter().all(|view| view.get("y").is_none_or(Definition::is_discrete))
    };
    let is_horizontal =
        ways.first().copied().or(views.iter().find_map(View::is_horizontal)).unwrap_or_else(is_dot_plot);
    Ok(if is_horizontal { ["y", "x"] } else { ["x", "y"] })
}

/// Gives bins that the data hold their width, which must be the same for all.
fn measure_bins(view: &mut View) -> Result<()> {
    for axis in ["x", "y"] {
        let Some(start) = view.place(axis).filter(|&start| view.definitions[start].is_prebinned()) else { continue };
        let width = |end: usize| {
            view.records
                .iter()
                .filter_map(move |record| Some(clean(record.values[end].number()? - record.values[start].number()?)))
        };
        let widths: Vec<f64> = view.place(&format!("{axis}2")).into_iter().flat_map(width).collect();
        let step = widths.first().copied().or(view.definitions[start].json["bin"]["step"].as_f64());
        match step.filter(|&step| step > 0.0 && widths.iter().all(|width| (width / step - 1.0).abs() < 1e-6)) {
            Some(step) if view.definitions[start].storage() == Storage::Number => {
                view.definitions[start].step = Some(step)
            }
            _ => return refuse("ready-made bins that are dates, or of unknown or unequal widths"),
        }
    }
    Ok(())
}

/// Widens an axis whose stated ends would leave marks outside the picture. A bar's foot may be cut; that is the
/// author's choice, and `read` reports it.
fn widen(channel: &mut Channel, values: impl Iterator<Item = f64>, warnings: &mut Vec<String>) {
    let stated = channel.limits;
    for value in values {
        channel.limits = [channel.limits[0].map(|low| low.min(value)), channel.limits[1].map(|high| high.max(value))];
    }
    if channel.limits != stated {
        warnings.push(format!("Some values of {} lie outside its domain, so the axis is made longer.", channel.title));
    }
}

pub(super) fn plot(spec: &Json, mut views: Vec<View>, parameters: &Parameters) -> Result<Plot> {
    views.iter_mut().try_for_each(measure_bins)?;
    let (axes, is_pie, mut warnings) = (axes(&views)?, views[0].mark == "arc", Vec::new());
    if views.len() > 1 && views.iter().any(|view| view.mark == "arc") {
        return refuse("a pie with other layers");
    }
    let (facet, columns) = facet::channel(&views, &spec["columns"])?.unzip();
    let uses = |name: &str| Vec::from_iter(views.iter().filter_map(|view| Some((view, view.place(name)?))));
    let optional = |name: &str| {
        Some(uses(name))
            .filter(|uses| !uses.is_empty())
            .map(|uses| scale::channel(&uses).map(|found| found.0))
            .transpose()
    };
    let [(x, is_x_log), (y, is_y_log)] = match is_pie {
        true => [scale::channel(&uses("color"))?, scale::channel(&uses("theta"))?],
        false => [scale::channel(&uses(axes[0]))?, scale::channel(&uses(axes[1]))?],
    };
    let is_sized = views[0].get("size").is_some_and(Definition::is_measure)
        && ["point", "circle", "square"].contains(&&*views[0].mark);
    if views[1..].iter().any(|view| view.get("size").is_some()) {
        return refuse("sizes in a later layer");
    }
    let (color, size) = (optional("color")?, optional("size")?.filter(|_| is_sized));
    let painted = uses("color")
        .first()
        .zip(color.as_ref())
        .map(|((view, place), channel)| colors::of(&view.definitions[*place], channel, &spec["config"], &mut warnings));
    let mut channels = Channels { x, y, color: color.filter(|_| !is_pie), size, facet };

    let (mut layers, mut rows, mut origin) = (Vec::new(), Vec::<Vec<Datum>>::new(), Origin::of(spec));
    for view in &views {
        let (layer, data, records) = view.layer(axes, &channels, parameters)?;
        if layer.mark == Mark::Bar && is_y_log && data.iter().any(|datum| datum.span.is_some()) {
            return refuse("overlapping or ranged bars on a log scale");
        }
        origin.add(view, &data, &records, axes);
        layers.push(layer);
        rows.push(data);
    }
    let left_out =
        views.iter().map(|view| view.records.len()).sum::<usize>() - rows.iter().map(Vec::len).sum::<usize>();
    let is_one_color = painted.is_none()
        && rows.iter().flatten().all(|datum| datum.fill == rows[0].first().and_then(|first| first.fill));
    let colors = painted.unwrap_or_else(|| {
        vec![rows[0].first().and_then(|first| first.fill).filter(|_| is_one_color).unwrap_or_else(colors::usual)]
    });
    for (view, data) in views.iter().zip(&mut rows).filter(|(view, _)| view.get("color").is_none()) {
        let usual =
            if ["rule", "errorbar", "text"].contains(&&*view.mark) { scene::Color::INK } else { colors::usual() };
        data.iter_mut()
            .for_each(|datum| datum.fill = datum.fill.or(Some(usual)).filter(|_| !is_one_color || views.len() > 1));
    }

    let all = || rows.iter().flatten();
    let is_shared = all().any(|datum| datum.share.is_some()) && !is_pie;
    if is_shared {
        (channels.y.unit, channels.y.limits) =
            (Some("%".into()), channels.y.limits.map(|end| end.map(|share| share * 100.0)));
    }
    let tips = layers.iter().zip(&rows).flat_map(|(layer, data)| {
        let is_piled = matches!(layer.mark, Mark::Bar | Mark::Area);
        let spans = crate::draw::stack(data, layer.layout.filter(|_| is_piled).unwrap_or(crate::BarLayout::Grouped));
        data.iter()
            .zip(spans)
            .filter(|(datum, _)| !datum.y.is_null())
            .flat_map(|(datum, span)| [span[1]].into_iter().chain(datum.others()))
    });
    widen(&mut channels.y, tips, &mut warnings);
    widen(&mut channels.x, all().filter_map(|datum| datum.x.number()), &mut warnings);
    let is_not_positive = |value: &table::Value| value.number().is_some_and(|number| number <= 0.0);
    if all().any(|datum| is_x_log && is_not_positive(&datum.x) || is_y_log && is_not_positive(&datum.y)) {
        return refuse("a log scale with values at or below zero");
    }
    let is_upright_bar = |axis: Axis| {
        axis == Axis::X && layers.iter().any(|layer| matches!(layer.mark, Mark::Bar | Mark::Area | Mark::Line))
    };
    for (axis, channel) in [(Axis::X, &mut channels.x), (Axis::Y, &mut channels.y)] {
        let is_plain = channel.kind == Kind::Quantitative && channel.step.is_none() && channel.limits == [None; 2];
        channel.has_zero =
            channel.has_zero.or((is_plain && !is_upright_bar(axis) && layers[0].mark != Mark::Boxplot).then_some(true));
        channel.limits = channel
            .limits
            .map(|end| end.filter(|&end| end > 0.0 || !if axis == Axis::X { is_x_log } else { is_y_log }));
    }

    let measure = if layers[0].mark == Mark::Rect { channels.color.as_ref() } else { Some(&channels.y) };
    let others = [Some(&channels.x), Some(&channels.y), channels.color.as_ref(), channels.facet.as_ref()];
    let mut titles: indexmap::IndexSet<String> = measure
        .into_iter()
        .chain(others.into_iter().flatten())
        .map(|channel| channel.title.clone())
        .filter(|title| !title.is_empty())
        .collect();
    let first = titles.shift_remove_index(0).unwrap_or_default();
    let headline = if titles.is_empty() {
        first
    } else {
        format!("{first} by {}", crate::naming::series(&Vec::from_iter(titles), "and"))
    };
    let style = Style {
        title: words(&spec["title"]).or_else(|| words(&spec["title"]["text"])).filter(|title| !title.trim().is_empty()),
        width: columns.filter(|&columns| columns > 3).map(|columns| (columns as u32 * 150 + 120).min(5000)),
        colors,
        orientation: Some(if axes[0] == "y" { Orientation::Horizontal } else { Orientation::Vertical }),
        log: [(Axis::X, is_x_log), (Axis::Y, is_y_log)]
            .into_iter()
            .filter(|(_, is_log)| *is_log)
            .map(|(axis, _)| axis)
            .collect(),
        columns,
        ..Style::default()
    };
    let facet = ["row", "column", "facet"].iter().find_map(|name| views[0].get(name)).map(Definition::field);
    let mut notes = Vec::from_iter(words(&spec["title"]["subtitle"]));
    notes.extend((left_out > 0).then(|| format!("Not shown: {} with a missing value.", counted(left_out, "mark"))));
    notes.extend(rows.iter().all(Vec::is_empty).then(|| "No rows match.".into()));
    Ok(Plot {
        chart: Chart { transforms: Vec::new(), layers, facet, sort: None, style },
        headline,
        channels,
        layers: rows,
        dense: false,
        merged: false,
        partial: Vec::new(),
        passed_over: 0,
        notes,
        warnings,
        origin: Some(origin),
    })
}
