//! A plot as an R script for ggplot2, which holds its plotted rows.

use table::{Storage, Value};

use super::code::{Levels, list, palette, string};
use crate::draw::Colors;
use crate::{Axis, BarLayout, Channel, Datum, Layer, Mark, Plot, Result};

fn numbers(values: impl Iterator<Item = Option<f64>>) -> String {
    format!(
        "c({})",
        list(values.map(|value| value.map_or("NA".into(), |value| crate::format::clean(value).to_string())))
    )
}

fn times(milliseconds: &str) -> String {
    format!("as.POSIXct({milliseconds} / 1000, origin = \"1970-01-01\", tz = \"UTC\")")
}

impl Plot {
    /// A channel as a column: a factor in the order of its categories, times, or numbers.
    fn column(&self, channel: &Channel, data: &[Datum], pick: fn(&Datum) -> &Value) -> String {
        let Some(levels) = Levels::of(Some(channel)) else {
            let values = numbers(data.iter().map(|datum| self.middle(channel, pick(datum))));
            return if channel.storage == Storage::Time { times(&values) } else { values };
        };
        let (values, order) = (
            list(data.iter().map(|datum| string(levels.label(pick(datum))))),
            list(levels.labels.iter().map(|label| string(label))),
        );
        format!("factor(c({values}), levels = c({order}))")
    }

    fn frame(&self, data: &[Datum]) -> String {
        let (channels, each) = (&self.channels, |pick: &dyn Fn(&Datum) -> Option<f64>| {
            data.iter().any(|datum| pick(datum).is_some()).then(|| numbers(data.iter().map(pick)))
        });
        let of = |channel: Option<&Channel>, pick| channel.map(|channel| self.column(channel, data, pick));
        let columns = [
            ("x", of(Some(&channels.x), |datum| &datum.x)),
            ("y", each(&|datum| datum.share.and(datum.drawn())).or_else(|| of(Some(&channels.y), |datum| &datum.y))),
            ("series", of(channels.color.as_ref(), |datum| &datum.color)),
            ("size", of(channels.size.as_ref(), |datum| &datum.size)),
            ("facet", of(channels.facet.as_ref(), |datum| &datum.facet)),
            (
                "opacity",
                each(&|datum| datum.opacity).map(|_| numbers(data.iter().map(|datum| datum.opacity.or(Some(1.0))))),
            ),
            ("low", each(&|datum| Some(datum.range?[0]))),
            ("lower", each(&|datum| Some(datum.quartiles?[0]))),
            ("upper", each(&|datum| Some(datum.quartiles?[1]))),
            ("high", each(&|datum| Some(datum.range?[1]))),
        ];
        let columns: Vec<String> =
            columns.into_iter().filter_map(|(name, values)| Some(format!("  {name} = {}", values?))).collect();
        format!("data.frame(\n{}\n)", columns.join(",\n"))
    }

    fn geom(&self, layer: &Layer, data: &[Datum], frame: &str, colors: &Colors) -> String {
        let paint = if matches!(layer.mark, Mark::Line | Mark::Point) { "colour" } else { "fill" };
        let mut mapping =
            vec![if layer.mark == Mark::Arc { "x = \"\", y = y, fill = x".to_owned() } else { "x = x, y = y".into() }];
        let mut settings = Vec::new();
        match (&self.channels.color, layer.mark) {
            (_, Mark::Arc) => {}
            (Some(_), _) => mapping.push(format!("{paint} = series")),
            (None, _) => settings.push(format!("{paint} = {}", string(&palette(colors)[0].to_string()))),
        }
        if matches!(layer.mark, Mark::Line | Mark::Area) {
            mapping.push(format!("group = {}", if self.channels.color.is_some() { "series" } else { "1" }));
        }
        mapping.extend((self.channels.size.is_some() && layer.mark == Mark::Point).then(|| "size = size".into()));
        mapping.extend(data.iter().any(|datum| datum.opacity.is_some()).then(|| "alpha = I(opacity)".into()));
        let is_stacked = self.chart.layout(layer) != BarLayout::Grouped;
        // The rows are in the order in which they are piled.
        let is_first_lowest = self.origin.is_none()
            || data
                .windows(2)
                .find(|pair| pair[0].x == pair[1].x)
                .is_none_or(|pair| colors.place(&pair[0]) <= colors.place(&pair[1]));
        let stack = format!("position = position_stack(reverse = {})", if is_first_lowest { "TRUE" } else { "FALSE" });
        let dodge = "position = position_dodge2(preserve = \"single\")".to_owned();
        settings.extend(
            self.channels
                .x
                .step
                .filter(|_| layer.mark == Mark::Bar && self.channels.x.domain.is_none())
                .map(|step| format!("width = {step}")),
        );
        let (name, setting) = match layer.mark {
            Mark::Bar => ("col", if is_stacked || !self.has_series() { stack } else { dodge }),
            Mark::Arc => ("col", "position = position_fill(reverse = TRUE), colour = \"white\"".into()),
            Mark::Area => ("area", if is_stacked { stack } else { "position = \"identity\", alpha = 0.4".into() }),
            Mark::Line => ("path", String::new()),
            Mark::Point => {
                ("point", if layer.finish.is_dodged { "position = position_dodge(0.8)".into() } else { String::new() })
            }
            Mark::Rect => ("tile", String::new()),
            Mark::Boxplot => {
                mapping[0] = "x = x, ymin = low, lower = lower, middle = y, upper = upper, ymax = high".into();
                ("boxplot", "stat = \"identity\"".into())
            }
        };
        settings.extend(Some(setting).filter(|setting| !setting.is_empty()));
        format!("geom_{name}({})", list([format!("aes({})", list(mapping)), frame.into()].into_iter().chain(settings)))
    }

    fn scales(&self, colors: &Colors, is_horizontal: bool) -> Vec<String> {
        let (mut parts, mut limits) = (Vec::new(), Vec::new());
        for (axis, name, channel) in [(Axis::X, "x", &self.channels.x), (Axis::Y, "y", &self.channels.y)] {
            let runs_down = channel.domain.is_some() && (axis == Axis::X) == is_horizontal;
            let kind = match () {
                () if runs_down => Some("discrete(limits = rev)"),
                () if self.is_log(axis) => Some("log10()"),
                () => (channel.is_reversed && channel.storage == Storage::Number).then_some("reverse()"),
            };
            parts.extend(kind.filter(|_| self.mark() != Mark::Arc).map(|kind| format!("scale_{name}_{kind}")));
            let ends = numbers(
                if channel.is_reversed { [channel.limits[1], channel.limits[0]] } else { channel.limits }.into_iter(),
            );
            limits.extend((channel.limits != [None; 2]).then(|| {
                format!("{name}lim = {}", if channel.storage == Storage::Time { times(&ends) } else { ends })
            }));
        }
        parts.extend(match (self.mark(), is_horizontal) {
            (Mark::Arc, _) => Some("coord_polar(theta = \"y\")".into()),
            (_, true) => Some(format!("coord_flip({})", list(limits))),
            _ => (!limits.is_empty()).then(|| format!("coord_cartesian({})", list(limits))),
        });
        let values = list(palette(colors).iter().map(|color| string(&color.to_string())));
        let both = "aesthetics = c(\"colour\", \"fill\")";
        parts.extend(match colors {
            Colors::Single(_) => None,
            Colors::Series { .. } => Some(format!("scale_fill_manual(values = c({values}), drop = FALSE, {both})")),
            Colors::Ramp { ends: [least, most], .. } => {
                Some(format!("scale_fill_gradientn(colours = c({values}), limits = c({least:e}, {most:e}), oob = scales::squish, {both}, guide = guide_colourbar(available_aes = c(\"colour\", \"fill\")))"))
            }
        });
        parts.extend(self.channels.size.as_ref().map(|_| "scale_size_area(max_size = 10)".into()));
        parts
    }

    /// A script that shows the chart, or saves it to the file that its first argument names.
    pub fn to_ggplot(&self) -> Result<String> {
        self.check_code()?;
        let (colors, columns) = (Colors::of(self), self.facet_columns());
        let (mut script, mut parts) = (String::from("library(ggplot2)\n\n"), vec!["ggplot()".to_owned()]);
        for (at, (layer, data)) in
            self.chart.layers.iter().zip(&self.layers).enumerate().filter(|(_, (_, data))| !data.is_empty())
        {
            let frame = if at == 0 { "rows".into() } else { format!("rows{}", at + 1) };
            script += &format!("{frame} <- {}\n\n", self.frame(data));
            parts.push(self.geom(layer, data, &frame, &colors));
        }
        parts.extend(self.scales(&colors, self.is_horizontal(600.0 / columns as f64)));
        parts.extend(
            self.channels.facet.as_ref().map(|_| format!("facet_wrap(~facet, ncol = {columns}, drop = FALSE)")),
        );
        let ([x, y], title) =
            (self.axis_names(), |channel: Option<&Channel>| channel.map(|channel| channel.title.clone()));
        let small_print = Some(self.small_print().join(" ")).filter(|text| !text.is_empty());
        let names = [
            ("title", Some(self.title().to_owned())),
            ("caption", small_print),
            ("x", Some(x.into())),
            ("y", Some(y.into())),
            ("fill", title(self.color_channel())),
            ("colour", title(self.color_channel())),
            ("size", title(self.channels.size.as_ref())),
        ];
        parts.push(format!(
            "labs({})",
            list(names.into_iter().filter_map(|(key, text)| Some(format!("{key} = {}", string(&text?)))))
        ));
        parts.push(if self.mark() == Mark::Arc { "theme_void()" } else { "theme_minimal()" }.into());
        let ending = "file <- commandArgs(trailingOnly = TRUE)\nif (length(file)) ggsave(file[1], chart, width = 8, height = 5, dpi = 150, bg = \"white\") else print(chart)\n";
        Ok(format!("{script}chart <- {}\n\n{ending}", parts.join(" +\n  ")))
    }
}
