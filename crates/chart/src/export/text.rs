//! A plot in characters, for a terminal.

use indexmap::IndexMap;
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use crate::format::counted;
use crate::{Channel, Datum, Mark, Plot};

const MOST_LINES: usize = 12;
const WIDTH: usize = 44;

/// Text cut or padded to a number of columns.
fn fit(text: &str, width: usize) -> String {
    let mut used = 0;
    let room = if text.width() > width { width.saturating_sub(1) } else { width };
    let fits = |c: &char| {
        used += c.width().unwrap_or(1);
        used <= room
    };
    let mut cut: String = text.chars().take_while(fits).collect();
    cut.extend((room < width).then_some('…'));
    let padding = width.saturating_sub(cut.width());
    cut + &" ".repeat(padding)
}

fn bounds(numbers: impl Iterator<Item = f64>) -> [f64; 2] {
    numbers.fold([f64::MAX, f64::MIN], |[least, greatest], number| [least.min(number), greatest.max(number)])
}

/// Which of `steps` equal parts of the bounds a number falls in.
fn step(number: f64, [least, greatest]: [f64; 2], steps: usize) -> usize {
    (((number - least) / (greatest - least) * steps as f64) as usize).min(steps - 1)
}

fn labelled(lines: Vec<(String, String)>, all: usize, noun: &str) -> Vec<String> {
    let width = lines.iter().map(|(label, _)| label.width()).max().unwrap_or(0).min(28);
    let more = (all > lines.len()).then(|| format!("… {} in all", counted(all, noun)));
    lines.into_iter().map(|(label, line)| format!("{} {line}", fit(&label, width))).chain(more).collect()
}

impl Plot {
    /// A few lines that sketch the chart. They hold no control characters.
    pub fn preview(&self) -> Vec<String> {
        let is_continuous = |channel: &Channel| channel.domain.is_none();
        let lines = match self.mark() {
            _ if self.rows().is_empty() => Vec::new(),
            Mark::Point if is_continuous(&self.channels.x) && is_continuous(&self.channels.y) => self.dots(),
            Mark::Line | Mark::Area if self.rows().len() > MOST_LINES => self.sparklines(),
            Mark::Bar if is_continuous(&self.channels.x) && self.rows().len() > MOST_LINES => self.sparklines(),
            _ => self.bars(),
        };
        lines.into_iter().map(|line| line.replace(char::is_control, " ").trim_end().to_owned()).collect()
    }

    fn bars(&self) -> Vec<String> {
        let size =
            |datum: &Datum| if self.mark() == Mark::Rect { datum.color.number() } else { datum.drawn() }.unwrap_or(0.0);
        let longest = self.rows().iter().map(|datum| size(datum).abs()).fold(f64::MIN_POSITIVE, f64::max);
        let line = |datum: &Datum| {
            let eighths = (size(datum).abs() / longest * 8.0 * 32.0).round() as usize;
            let bar = match size(datum) < 0.0 {
                true => "░".repeat(eighths.div_ceil(8)),
                false => "█".repeat(eighths / 8) + ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"][eighths % 8],
            };
            (self.place(datum), format!("{bar} {}", self.reading(datum)))
        };
        labelled(self.rows().iter().take(MOST_LINES).map(line).collect(), self.rows().len(), "value")
    }

    fn sparklines(&self) -> Vec<String> {
        let (rows, channels) = (self.rows(), &self.channels);
        let places = channels.x.places();
        let place = |datum: &Datum| places.get(&datum.x).map(|&place| place as f64).or(datum.x.number()).unwrap_or(0.0);
        let (across, up) = (bounds(rows.iter().map(place)), bounds(rows.iter().filter_map(Datum::drawn)));
        let width = rows.iter().map(|datum| &datum.x).collect::<foldhash::HashSet<_>>().len().min(WIDTH);
        let mut series = IndexMap::<String, Vec<&Datum>>::new();
        for datum in rows {
            let parts = [(&channels.facet, &datum.facet), (&channels.color, &datum.color)];
            let name = parts
                .iter()
                .filter_map(|(channel, value)| Some(channel.as_ref()?.label(value)))
                .collect::<Vec<_>>()
                .join(", ");
            series.entry(name).or_default().push(datum);
        }
        let line = |(name, data): (&String, &Vec<&Datum>)| {
            let mut sums = vec![(0.0, 0.0); width];
            for datum in data {
                let (sum, count) = &mut sums[step(place(datum), across, width)];
                (*sum, *count) = (*sum + datum.drawn().unwrap_or(0.0), *count + 1.0);
            }
            let glyph = |&(sum, count): &(f64, f64)| {
                if count == 0.0 {
                    ' '
                } else {
                    ['▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'][step(sum / count, up, 8)]
                }
            };
            let (first, last) = (data[0], data[data.len() - 1]);
            let end = |datum: &Datum| {
                format!(
                    "{} ({})",
                    self.reading(datum),
                    if self.dense { channels.x.point_label(&datum.x) } else { channels.x.label(&datum.x) }
                )
            };
            (name.clone(), format!("{}  {} to {}", sums.iter().map(glyph).collect::<String>(), end(first), end(last)))
        };
        labelled(series.iter().take(MOST_LINES).map(line).collect(), series.len(), "line")
    }

    /// A scatter plot in Braille, which has two by four dots to a character.
    fn dots(&self) -> Vec<String> {
        const HEIGHT: usize = 7;
        let points = || self.rows().iter().filter_map(|datum| Some((datum.x.number()?, datum.y.number()?)));
        let (across, up) = (bounds(points().map(|point| point.0)), bounds(points().map(|point| point.1)));
        let mut cells = [[0u32; WIDTH]; HEIGHT];
        for (x, y) in points() {
            let (x, y) = (step(x, across, WIDTH * 2), HEIGHT * 4 - 1 - step(y, up, HEIGHT * 4));
            cells[y / 4][x / 2] |= [[0x01, 0x08], [0x02, 0x10], [0x04, 0x20], [0x40, 0x80]][y % 4][x % 2];
        }
        let end = |channel: &Channel, value: Option<&table::Value>| {
            value.map_or(String::new(), |value| channel.point_label(value))
        };
        let (xs, ys) = (self.rows().iter().map(|datum| &datum.x), self.rows().iter().map(|datum| &datum.y));
        let line = |(index, row): (usize, &[u32; WIDTH])| {
            let label = end(
                &self.channels.y,
                if index == 0 { ys.clone().max() } else { ys.clone().min().filter(|_| index + 1 == HEIGHT) },
            );
            (label, std::iter::once('│').chain(row.iter().filter_map(|dots| char::from_u32(0x2800 + dots))).collect())
        };
        let (left, right) = (end(&self.channels.x, xs.clone().min()), end(&self.channels.x, xs.max()));
        let foot = (String::new(), format!(" {}{right}", fit(&left, WIDTH.saturating_sub(right.width()))));
        labelled(cells.iter().enumerate().map(line).chain([foot]).collect(), 0, "")
    }
}
