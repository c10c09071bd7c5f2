//! Finds a chart's parts in its pixels, by how charts are usually laid out.

mod blobs;
mod text;

use blobs::{Blob, blobs, spread};
use scene::{Bitmap, Point, Rect};

use crate::sight::{CELLS, scaled};
use crate::{Map, Part, Sight};

/// Lengths here are in pixels of the picture when its longer side is this.
const SIDE: f64 = 800.0;
/// A colour that differs from the page's by this much in some channel is ink.
const INK: u8 = 28;
/// About the mean of [`Planes::edges`] over a line of text.
pub(crate) const TEXT_CONTRAST: f32 = 0.3;

pub(crate) struct Planes {
    size: [usize; 2],
    colors: Vec<[u8; 3]>,
    light: Vec<u8>,
    page: [u8; 3],
}

fn apart(one: [u8; 3], other: [u8; 3]) -> u8 {
    (0..3).map(|channel| one[channel].abs_diff(other[channel])).max().unwrap_or(0)
}

impl Planes {
    /// The page's colour, unless it is given, is the median of the border's.
    pub fn of(Bitmap { width, height, pixels }: &Bitmap, page: Option<[u8; 3]>) -> Self {
        let is_border = |at: &usize| {
            [(at % width, *width), (at / width, *height)]
                .iter()
                .any(|&(own, side)| own.min(side - 1 - own) == side / 100)
        };
        let mut border =
            Vec::from_iter((0..pixels.len()).filter(|at| page.is_none() && is_border(at)).map(|at| pixels[at]));
        border.sort_unstable();
        let light = pixels
            .iter()
            .map(|color| ((77 * u32::from(color[0]) + 150 * u32::from(color[1]) + 29 * u32::from(color[2])) >> 8) as u8)
            .collect();
        Self {
            size: [*width, *height],
            colors: pixels.clone(),
            light,
            page: page.unwrap_or_else(|| border[border.len() / 2]),
        }
    }

    pub fn ink(&self) -> Map {
        Map::of(self.size, |x, y| f32::from(apart(self.colors[y * self.size[0] + x], self.page) > INK))
    }

    /// The contrast of each pixel with those to its left and above, from 0 to 1.
    pub fn edges(&self) -> Map {
        let color = |x: usize, y: usize| self.colors[y * self.size[0] + x];
        Map::of(self.size, |x, y| {
            f32::from(
                apart(color(x, y), color(x.saturating_sub(1), y))
                    .max(apart(color(x, y), color(x, y.saturating_sub(1))))
                    .min(160),
            ) / 160.0
        })
    }

    /// Ink that is not text, and is coloured, broad or no rule.
    fn marks(&self, texts: &[Rect]) -> Vec<Blob> {
        let (mut ink, width) = (self.ink(), self.size[0]);
        let own = Vec::from_iter(ink.values.iter().map(|&value| value as u8));
        let opened = |reach: [usize; 2]| spread(&spread(&own, width, reach, u8::min), width, reach, u8::max);
        let (broad, level, upright) = (opened([3, 3]), opened([14, 0]), opened([0, 14]));
        texts.iter().for_each(|text| ink.fill(text.grown(2.0), -1.0));
        let is_colored = |color: [u8; 3]| apart(color, [color[1], color[2], color[0]]) > 30;
        let is_mark = |at: usize| {
            broad[at] > 0 || ink.values[at] > 0.5 && (is_colored(self.colors[at]) || level[at] + upright[at] == 0)
        };
        let mut marks = blobs((0..own.len()).map(is_mark).collect(), width);
        let is_rule = |blob: &Blob| blob.rect.height() <= 10.0 && blob.rect.width() > 0.9 * width as f64;
        marks.retain(|blob| blob.pixels.len() >= 20 && !is_rule(blob));
        marks
    }

    /// Whether a blob is a long, solid strip of many colours.
    fn is_ramp(&self, blob: &Blob) -> bool {
        let (short, long) = (blob.rect.width().min(blob.rect.height()), blob.rect.width().max(blob.rect.height()));
        let ([x, y], Rect { left, top, .. }) = (blob.rect.center(), blob.rect);
        let along =
            |step: usize| if blob.rect.width() > short { [left + step as f64, y] } else { [x, top + step as f64] };
        let color = |[x, y]: Point| self.colors[y as usize * self.size[0] + x as usize].map(|channel| channel / 8);
        // The seams of a stacked bar are no shades of its own.
        let steady = (0..long as usize - 1)
            .filter(|&step| apart(color(along(step)), color(along(step + 1))) <= 1)
            .map(|step| color(along(step)));
        (8.0..=45.0).contains(&short)
            && long > 5.0 * short
            && blob.solidity() > 0.8
            && std::collections::BTreeSet::from_iter(steady).len() > 12
    }
}

fn around(rects: impl Iterator<Item = Rect>) -> Rect {
    Rect::around(rects.flat_map(|rect| [[rect.left, rect.top], [rect.right, rect.bottom]]))
}

/// The keys of a legend, as the places of a mark and a text: small marks that have text just after them, and stand in line.
fn keys(marks: &[Blob], texts: &[Rect]) -> Vec<[usize; 2]> {
    let key = |(at, Blob { rect, .. }): (usize, &Blob)| {
        let is_after = |text: &Rect| {
            (-2.0..8.0 + text.height()).contains(&(text.left - rect.right))
                && (text.center()[1] - rect.center()[1]).abs() < 6.0
        };
        Some([at, texts.iter().position(|text| rect.width() <= 65.0 && rect.height() <= 28.0 && is_after(text))?])
    };
    let all = Vec::from_iter(marks.iter().enumerate().filter_map(key).take(200));
    let in_line = |one: &[usize; 2], other: &[usize; 2]| {
        let [a, b] = [one, other].map(|key| marks[key[0]].rect);
        let (across, down) = ((a.center()[0] - b.center()[0]).abs(), (a.center()[1] - b.center()[1]).abs());
        one[1] != other[1] && (a.width() - b.width()).abs() < 5.0 && (across < 2.5 && down < 60.0 || down < 2.5)
    };
    all.iter().filter(|one| all.iter().any(|other| in_line(one, other))).copied().collect()
}

/// Where the greatest and the least value are: the ends of lying bars, and otherwise the top and the dip of the skyline.
fn extremes(marks: &[&Blob], [width, _]: [usize; 2]) -> [Option<Point>; 2] {
    let bars = Vec::from_iter(
        marks.iter().filter(|blob| blob.solidity() > 0.85 && blob.rect.height() >= 8.0).map(|blob| blob.rect),
    );
    let sharing = |side: fn(&Rect) -> f64| {
        bars.iter().take(200).map(|one| bars.iter().filter(|other| (side(one) - side(other)).abs() < 3.0).count()).max()
    };
    let ends: Vec<(f64, Point)> = if sharing(|bar| bar.left) > sharing(|bar| bar.bottom) {
        bars.iter().map(|bar| (bar.right, [bar.right, bar.center()[1]])).collect()
    } else {
        let mut skyline = vec![usize::MAX; width];
        marks
            .iter()
            .flat_map(|blob| &blob.pixels)
            .map(|&at| at as usize)
            .for_each(|at| skyline[at % width] = skyline[at % width].min(at / width));
        let tops = skyline.chunks(8).enumerate().filter_map(|(at, tops)| {
            Some((at as f64 * 8.0 + 4.0, *tops.iter().min().filter(|top| **top < usize::MAX)? as f64))
        });
        tops.map(|(x, y)| (-y, [x, y])).collect()
    };
    [ends.iter().max_by(|a, b| a.0.total_cmp(&b.0)), ends.iter().min_by(|a, b| a.0.total_cmp(&b.0))]
        .map(|end| end.map(|(_, point)| *point))
}

/// A picture with its longer side at some length.
pub fn fitted(picture: &Bitmap, side: f64) -> Bitmap {
    let (old, factor) = ([picture.width, picture.height], side / picture.width.max(picture.height) as f64);
    let [width, height] = old.map(|side| ((side as f64 * factor).round() as usize).max(1));
    let channel =
        |at: usize| Map::of(old, |x, y| picture.pixels[y * old[0] + x][at].into()).resized([width, height]).values;
    let channels = [0, 1, 2].map(channel);
    Bitmap {
        width,
        height,
        pixels: (0..width * height).map(|at| [0, 1, 2].map(|own| channels[own][at].round() as u8)).collect(),
    }
}

pub(crate) fn find(picture: &Bitmap) -> Sight {
    let planes = Planes::of(&fitted(picture, SIDE), None);
    let (texts, [width, height]) = (text::find(&planes), planes.size.map(|side| side as f64));
    let marks = planes.marks(&texts);
    let (keys, ramps) =
        (keys(&marks, &texts), Vec::from_iter(marks.iter().map(|blob| planes.is_ramp(blob) && marks.len() > 1)));
    let is_key = |at: usize| ramps[at] || keys.iter().any(|key| key[0] == at);
    // Something small at the rim is a logo or a button.
    let is_ornament = |rect: &Rect| {
        rect.width().max(rect.height()) < 80.0
            && !Rect::between([0.04 * width, 0.1 * height], [0.93 * width, 0.9 * height]).overlaps(rect)
    };
    let data = Vec::from_iter(
        marks.iter().enumerate().filter(|(at, blob)| !is_key(*at) && !is_ornament(&blob.rect)).map(|(_, blob)| blob),
    );
    let largest = data.iter().map(|blob| blob.pixels.len()).max().unwrap_or(0);
    let plot = around(data.iter().filter(|blob| blob.pixels.len() * 60 >= largest).map(|blob| blob.rect));
    let line_of = |text: Rect| {
        texts.iter().filter(move |other| (other.center()[1] - text.center()[1]).abs() < 5.0).map(Rect::width)
    };
    let part = |(at, text): (usize, &Rect)| {
        let ([x, y], is_wordy) =
            (text.center(), line_of(*text).fold(0.0, f64::max) > 0.11 * width && line_of(*text).count() < 5);
        let is_by_ramp =
            marks.iter().zip(&ramps).any(|(blob, &is_ramp)| is_ramp && blob.rect.grown(24.0).overlaps(text));
        match () {
            () if is_by_ramp || keys.iter().any(|key| key[1] == at) => Part::Legend,
            () if is_wordy && y < plot.top.clamp(0.08 * height, 0.35 * height) => Part::Title,
            () if is_wordy
                && y > (plot.bottom + 30.0).max(0.8 * height)
                && (x - plot.center()[0]).abs() > 0.12 * width
                || text.left > 0.94 * width && x > plot.right + 40.0 =>
            {
                Part::Notes
            }
            () if x < plot.left || y > plot.bottom + 6.0 => Part::Axes,
            () => Part::Marks,
        }
    };
    let (cell, swatches) =
        (CELLS / SIDE, (0..marks.len()).filter(|&at| is_key(at)).map(|at| (marks[at].rect, Part::Legend)));
    let (size, mut covered) =
        (planes.size.map(|side| ((side as f64 * cell).round() as usize).max(1)), Map::new(planes.size));
    data.iter().flat_map(|blob| &blob.pixels).for_each(|&at| covered.values[at as usize] = 1.0);
    Sight {
        pixels: [picture.width, picture.height],
        scale: CELLS / picture.width.max(picture.height) as f64,
        texts: texts
            .iter()
            .enumerate()
            .map(|one| (*one.1, part(one)))
            .chain(swatches)
            .map(|(rect, part)| (scaled(rect, cell), part))
            .collect(),
        marks: covered.resized(size),
        edges: planes.edges().resized(size),
        extremes: extremes(&data, planes.size).map(|point| point.map(|point| point.map(|at| at * cell))),
        named: Vec::new(),
        asks: None,
        is_scene: false,
    }
}
