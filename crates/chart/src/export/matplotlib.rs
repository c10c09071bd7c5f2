//! A plot as a Python script for Matplotlib, which holds its plotted rows.

use indexmap::IndexMap;
use table::{Storage, Value};

use super::code::{Levels, in_days, list, palette, string};
use crate::draw::{Colors, stack};
use crate::{Axis, BarLayout, Datum, Layer, Mark, Plot, Result};

const PREAMBLE: &str = "\
import sys

import matplotlib.pyplot as plt
from matplotlib.colors import LinearSegmentedColormap

# Labels are plain text, whatever dollar signs they hold.
plt.rcParams.update({\"text.parse_math\": False, \"axes.spines.top\": False, \"axes.spines.right\": False})
";

/// The rows of one series in one facet, with their spans.
type Series<'a> = Vec<(&'a Datum, [f64; 2])>;

struct Script<'a> {
    plot: &'a Plot,
    colors: Colors,
    /// Of x, y, colour and facet.
    levels: [Option<Levels>; 4],
    is_horizontal: bool,
}

fn numbers(values: impl IntoIterator<Item = f64>) -> String {
    format!("[{}]", list(values.into_iter().map(|value| crate::format::clean(value).to_string())))
}

impl Script<'_> {
    /// A category's number, or a time in Matplotlib's days.
    fn place(&self, axis: usize, value: &Value) -> f64 {
        let channel = [&self.plot.channels.x, &self.plot.channels.y][axis];
        match &self.levels[axis] {
            Some(levels) => levels.place(value).unwrap_or(0) as f64,
            None => in_days(channel, self.plot.middle(channel, value).unwrap_or(0.0)),
        }
    }

    /// The arguments for the two axes, in the order across and up.
    fn pair(&self, x: String, y: String) -> String {
        if self.is_horizontal { format!("{y}, {x}") } else { format!("{x}, {y}") }
    }

    /// The call that draws a series, which is in lane `lane` of `lanes`.
    fn call(&self, layer: &Layer, rows: &Series, [lane, lanes]: [usize; 2]) -> String {
        let (plot, first) = (self.plot, rows[0].0);
        let each =
            |pick: &dyn Fn(&Datum, [f64; 2]) -> f64| numbers(rows.iter().map(|(datum, span)| pick(datum, *span)));
        let band = |axis: usize| {
            if self.levels[axis].is_some() {
                1.0
            } else {
                plot.reach(
                    [&plot.channels.x, &plot.channels.y][axis],
                    if axis == 0 { |datum| &datum.x } else { |datum| &datum.y },
                )
            }
        };
        let width = band(0) * if plot.channels.x.step.is_some() { 1.0 } else { 0.8 } / lanes as f64;
        let x = each(&|datum, _| self.place(0, &datum.x) + (lane as f64 - (lanes - 1) as f64 / 2.0) * width);
        let y = each(&|datum, span| if datum.share.is_some() { span[1] - span[0] } else { self.place(1, &datum.y) });
        let tint = |datum: &Datum| {
            string(&format!("{}{:02x}", self.colors.get(datum), (datum.opacity.unwrap_or(1.0) * 255.0) as u8))
        };
        let is_even = rows.iter().all(|(datum, _)| tint(datum) == tint(first));
        let color =
            if is_even { tint(first) } else { format!("[{}]", list(rows.iter().map(|(datum, _)| tint(datum)))) };
        let label = self.levels[2]
            .as_ref()
            .map_or(String::new(), |levels| format!(", label={}", string(&format!(" {}", levels.label(&first.color)))));
        let (width, from) = (crate::format::clean(width), each(&|_, span| span[0]));
        match (layer.mark, self.is_horizontal) {
            (Mark::Bar, false) => format!("bar({x}, {y}, width={width}, bottom={from}, color={color}{label})"),
            (Mark::Bar, true) => format!("barh({x}, {y}, height={width}, left={from}, color={color}{label})"),
            (Mark::Line, _) => format!("plot({}, color={}{label})", self.pair(x, y), tint(first)),
            (Mark::Area, _) => {
                let opacity = if plot.chart.layout(layer) == BarLayout::Grouped { 0.4 } else { 0.9 };
                let (name, to) =
                    (if self.is_horizontal { "fill_betweenx" } else { "fill_between" }, each(&|_, span| span[1]));
                format!("{name}({x}, {from}, {to}, color={}, alpha={opacity}{label})", tint(first))
            }
            (Mark::Point, _) => {
                let largest = plot.rows().iter().filter_map(|datum| datum.size.number()).fold(0.0, f64::max);
                let sizes = if largest > 0.0 {
                    each(&|datum, _| (datum.size.number().unwrap_or(0.0).max(0.0) / largest * 600.0).round().max(2.0))
                } else {
                    "16".into()
                };
                format!("scatter({}, s={sizes}, color={color}, linewidths=0{label})", self.pair(x, y))
            }
            (Mark::Rect, _) => {
                let (height, bottom) = (band(1), each(&|datum, _| self.place(1, &datum.y) - band(1) / 2.0));
                format!("bar({x}, {height}, width={}, bottom={bottom}, color={color}{label})", band(0))
            }
            (Mark::Arc, _) => {
                let labels = list(rows.iter().map(|(datum, _)| string(&plot.channels.x.label(&datum.x))));
                let colors = list(rows.iter().map(|(datum, _)| tint(datum)));
                format!(
                    "pie({y}, labels=[{labels}], colors=[{colors}], autopct=lambda p: f\"{{p:.1f}}%\" if p >= 5 else \"\", startangle=90, counterclock=False)"
                )
            }
            (Mark::Boxplot, _) => {
                let one = |(datum, _): &(&Datum, _)| {
                    let ([low, high], [lower, upper]) =
                        (datum.range.unwrap_or_default(), datum.quartiles.unwrap_or_default());
                    format!(
                        "dict(whislo={low}, q1={lower}, med={}, q3={upper}, whishi={high})",
                        datum.drawn().unwrap_or(0.0)
                    )
                };
                let (boxes, upright) = (list(rows.iter().map(one)), if self.is_horizontal { "False" } else { "True" });
                let look = format!(
                    "showfliers=False, manage_ticks=False, patch_artist=True, boxprops=dict(facecolor={}{label})",
                    tint(first)
                );
                format!("bxp([{boxes}], positions={x}, widths={}, vert={upright}, {look})", width * 0.8)
            }
        }
    }

    /// The calls that set up one of our axes on a panel.
    fn axis(&self, axis: usize) -> Vec<String> {
        let (plot, name) = (self.plot, if (axis == 0) == self.is_horizontal { "y" } else { "x" });
        let channel = [&plot.channels.x, &plot.channels.y][axis];
        let mut calls = vec![format!("set_{name}label({})", string(plot.axis_names()[axis]))];
        if let Some(Levels { labels, .. }) = &self.levels[axis] {
            let is_crowded = name == "x" && labels.iter().map(String::len).sum::<usize>() * plot.facet_columns() > 70;
            let labels = list(labels.iter().map(|label| string(label)));
            calls.push(format!(
                "set_{name}ticks(range({}), [{labels}]{})",
                channel.domain.as_ref().map_or(0, Vec::len),
                if is_crowded { ", rotation=90" } else { "" }
            ));
        } else if channel.storage == Storage::Time {
            calls.push(format!("{name}axis_date()"));
        }
        if plot.is_log([Axis::X, Axis::Y][axis]) {
            // The usual ticks of a log scale are mathematical text, which is switched off.
            let formatters = [("major", "{x:,.10g}"), ("minor", "")];
            calls.push(format!("set_{name}scale(\"log\")"));
            calls.extend(formatters.map(|(ticks, form)| format!("{name}axis.set_{ticks}_formatter(\"{form}\")")));
        }
        let [least, most] =
            channel.limits.map(|limit| limit.map_or("None".into(), |limit| in_days(channel, limit).to_string()));
        calls.extend((channel.limits != [None; 2]).then(|| format!("set_{name}lim({least}, {most})")));
        let is_backwards = channel.is_reversed || name == "y" && channel.domain.is_some();
        calls.extend(is_backwards.then(|| format!("{name}axis.set_inverted(True)")));
        calls
    }
}

impl Plot {
    /// A script that shows the chart, or saves it to the file that its first argument names.
    pub fn to_matplotlib(&self) -> Result<String> {
        self.check_code()?;
        let (channels, columns) = (&self.channels, self.facet_columns());
        let levels =
            [Some(&channels.x), Some(&channels.y), channels.color.as_ref(), channels.facet.as_ref()].map(Levels::of);
        let script = Script {
            plot: self,
            colors: Colors::of(self),
            levels,
            is_horizontal: self.is_horizontal(600.0 / columns as f64),
        };
        let [_, _, series, facets] = &script.levels;
        let panels = facets.as_ref().map_or(1, |facets| facets.labels.len()).max(1);
        let rows = panels.div_ceil(columns);
        let height = channels
            .x
            .domain
            .as_ref()
            .filter(|_| script.is_horizontal)
            .map_or(4.0, |domain| (domain.len() as f64 * 0.22 + 1.0).clamp(3.0, 40.0));
        let size = format!("figsize=(8, {:.1})", (height * (0.3 + 0.7 * rows as f64)).min(200.0));
        let mut lines = vec![
            PREAMBLE.to_owned(),
            format!(
                "fig, axes = plt.subplots({rows}, {columns}, {size}, sharex=True, sharey=True, squeeze=False, layout=\"constrained\")"
            ),
            "panels = list(axes.flat)".into(),
        ];
        for (layer, data) in self.chart.layers.iter().zip(&self.layers) {
            let place =
                |levels: &Option<Levels>, value| levels.as_ref().and_then(|levels| levels.place(value)).unwrap_or(0);
            let mut groups = IndexMap::<[usize; 2], Series>::new();
            for (datum, span) in data.iter().zip(stack(data, self.chart.layout(layer))) {
                groups
                    .entry([place(facets, &datum.facet), place(series, &datum.color)])
                    .or_default()
                    .push((datum, span));
            }
            groups.sort_keys();
            let is_dodged = self.has_series()
                && self.chart.layout(layer) == BarLayout::Grouped
                && (matches!(layer.mark, Mark::Bar | Mark::Boxplot) || layer.finish.is_dodged);
            let lanes = series.as_ref().filter(|_| is_dodged).map(|series| series.labels.len());
            let call = |([facet, lane], rows): (&[usize; 2], &Series)| {
                format!("panels[{facet}].{}", script.call(layer, rows, lanes.map_or([0, 1], |lanes| [*lane, lanes])))
            };
            lines.extend(groups.iter().map(call));
        }
        lines.extend(
            facets
                .iter()
                .flat_map(|facets| facets.labels.iter().enumerate())
                .map(|(at, label)| format!("panels[{at}].set_title({})", string(label))),
        );
        lines.push(format!("for panel in panels[{panels}:]:\n    panel.set_visible(False)"));
        if self.mark() != Mark::Arc {
            lines.push("for panel in panels:".into());
            lines.extend(
                [0, 1]
                    .into_iter()
                    .flat_map(|axis| script.axis(axis))
                    .chain(["label_outer()".into()])
                    .map(|call| format!("    panel.{call}")),
            );
        }
        match (&channels.color, &script.colors) {
            (Some(color), Colors::Ramp { ends: [least, most], .. }) => {
                let stops = list(palette(&script.colors).iter().map(|stop| string(&stop.to_string())));
                let scale = format!(
                    "plt.cm.ScalarMappable(plt.Normalize({least:e}, {most:e}), LinearSegmentedColormap.from_list(\"ramp\", [{stops}]))"
                );
                lines.push(format!("fig.colorbar({scale}, ax=panels, label={})", string(&color.title)));
            }
            (Some(color), _) if self.has_series() => {
                lines.push(
                    "keys = {label: key for panel in panels for key, label in zip(*panel.get_legend_handles_labels())}"
                        .into(),
                );
                lines.push(format!("axes[0, -1].legend(keys.values(), keys, title={}, loc=\"upper left\", bbox_to_anchor=(1, 1), frameon=False)", string(&color.title)));
            }
            _ => {}
        }
        lines.push(format!("fig.suptitle({}, fontweight=\"bold\", wrap=True)", string(self.title())));
        lines.extend(
            Some(self.small_print().join(" "))
                .filter(|text| !text.is_empty())
                .map(|text| format!("fig.supxlabel({}, fontsize=8)", string(&text))),
        );
        lines.push("if len(sys.argv) > 1:\n    fig.savefig(sys.argv[1], dpi=150)\nelse:\n    plt.show()\n".into());
        Ok(lines.join("\n"))
    }
}
