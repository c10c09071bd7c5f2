//! A chart's parts, as a reader's eye meets them.

use chart::Plot;
use scene::{Bitmap, Geometry, Point, Rect, Role, Scene};

use crate::{Map, pixels};

/// A map has so many cells along the longer side of its picture.
pub(crate) const CELLS: f64 = 160.0;

/// A part of a chart.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Part {
    /// The title and any line under it.
    Title,
    /// The axes' labels and names.
    Axes,
    /// The legend, or the names of series and panels.
    Legend,
    /// The marks, with what is written on them.
    Marks,
    /// Notes and the source.
    Notes,
}

impl Part {
    /// All of them, with their names.
    pub const ALL: [(&str, Self); 5] = [
        ("title", Self::Title),
        ("axes", Self::Axes),
        ("legend", Self::Legend),
        ("marks", Self::Marks),
        ("notes", Self::Notes),
    ];
}

/// All positions are in cells.
#[derive(Debug, Clone)]
pub struct Sight {
    /// The picture's width and height in pixels.
    pub pixels: [usize; 2],
    /// The cells to one of the picture's pixels.
    pub(crate) scale: f64,
    /// Each piece of text, and each key of the legend.
    pub(crate) texts: Vec<(Rect, Part)>,
    /// How much of each cell is marks, and how much contrast it has.
    pub(crate) marks: Map,
    pub(crate) edges: Map,
    /// Where the greatest and the least value are shown.
    pub(crate) extremes: [Option<Point>; 2],
    /// The labels and the marks that the question names.
    pub(crate) named: Vec<Rect>,
    /// Whether the question asks for the greatest and for the least; none without a question.
    pub(crate) asks: Option<[bool; 2]>,
    pub(crate) is_scene: bool,
}

pub(crate) fn scaled(rect: Rect, scale: f64) -> Rect {
    Rect::between([rect.left * scale, rect.top * scale], [rect.right * scale, rect.bottom * scale])
}

fn asks(question: &[String]) -> Option<[bool; 2]> {
    let has = |list: &str| {
        table::list(include_str!("../data/words.txt"), list).any(|word| question.iter().any(|own| own == word))
    };
    (!question.is_empty() && !has("open")).then(|| ["high", "low"].map(has))
}

impl Sight {
    /// The parts that can be found in a picture. Its text is not read, so a question tells only what kind of value is sought.
    pub fn of_picture(picture: &Bitmap, question: &str) -> Self {
        Self { asks: asks(&table::words(question)), ..pixels::find(picture) }
    }

    /// A chart's own parts, with the labels and marks that a question names.
    pub fn of_plot(plot: &Plot, question: &str) -> Result<Self, scene::Error> {
        let ((scene, mut places), words) = (plot.scene_with_places(), table::words(question));
        let scale = CELLS / scene.width.max(scene.height);
        let marks = scene.shapes.iter().filter(|shape| shape.role == Role::Mark).cloned().collect();
        // A very long, thin chart still has a few pixels across.
        let density = (3.0 * scale).max(2.0 / scene.width.min(scene.height));
        let drawn =
            pixels::Planes::of(&Scene { shapes: marks, ..scene.clone() }.merged().to_bitmap(density)?, Some([255; 3]));
        let size = [scene.width, scene.height].map(|side| ((side * scale).round() as usize).max(1));
        let (mut texts, mut named, mut edges) = (Vec::new(), Vec::new(), drawn.edges().resized(size));
        // A label is named if the question has all its words in a row, perhaps as a plural.
        let is_named = |label: &str| {
            let own = table::words(label);
            !own.is_empty()
                && words.windows(own.len()).any(|run| {
                    run.iter()
                        .zip(&own)
                        .all(|(word, own)| word == own || own.len() > 2 && word.strip_suffix('s') == Some(own))
                })
        };
        for shape in &scene.shapes {
            let (rect, text) = (
                scaled(shape.bounds(), scale),
                if let Geometry::Text(text) = &shape.geometry { Some(&text.content) } else { None },
            );
            let part = match shape.role {
                Role::Legend | Role::FacetTitle => Part::Legend,
                _ if text.is_none() => continue,
                Role::Title => Part::Title,
                Role::Note => Part::Notes,
                Role::TickLabel | Role::AxisTitle => Part::Axes,
                _ => Part::Marks,
            };
            edges.fill(rect, pixels::TEXT_CONTRAST);
            texts.push((rect, part));
            named.extend(text.filter(|text| part != Part::Title && is_named(text)).map(|_| rect));
        }
        // A value is read where it is written, if it is.
        for label in scene.shapes.iter().filter(|shape| shape.role == Role::MarkLabel) {
            label.datum.into_iter().for_each(|row| places[row] = label.bounds().center());
        }
        let (channels, at) = (plot.channels(), |row: usize| places[row].map(|side| side * scale));
        let mentions = |datum: &chart::Datum| {
            let labels = [
                (Some(&channels.x), &datum.x),
                (channels.color.as_ref(), &datum.color),
                (channels.facet.as_ref(), &datum.facet),
            ];
            labels
                .into_iter()
                .filter(|(channel, value)| {
                    !words.is_empty() && channel.is_some_and(|channel| is_named(&channel.label(value)))
                })
                .count()
        };
        let counts = Vec::from_iter(plot.rows().iter().map(mentions));
        let most = counts.iter().copied().max().unwrap_or(0);
        let meant = Vec::from_iter((0..counts.len()).filter(|&row| counts[row] == most));
        let value = |row: &&usize| {
            Some(&plot.rows()[**row])
                .and_then(|datum| if plot.mark() == chart::Mark::Rect { datum.color.number() } else { datum.drawn() })
                .unwrap_or(0.0)
        };
        let extremes = [
            meant.iter().max_by(|a, b| value(a).total_cmp(&value(b))),
            meant.iter().min_by(|a, b| value(a).total_cmp(&value(b))),
        ];
        let asks = asks(&words);
        let sought = Vec::from_iter(
            extremes.iter().zip(asks.unwrap_or_default()).filter_map(|(row, is_sought)| row.filter(|_| is_sought)),
        );
        let answers =
            if sought.is_empty() { Vec::from_iter(meant.iter().filter(|&&row| counts[row] > 0)) } else { sought };
        named.extend(
            answers.iter().take(200).map(|&&row| Rect::around([at(row)]).grown(3.0 / (answers.len() as f64).sqrt())),
        );
        Ok(Self {
            pixels: [scene.width, scene.height].map(|side| side.round() as usize),
            scale,
            texts,
            marks: drawn.ink().resized(size),
            edges,
            extremes: extremes.map(|row| row.map(|&row| at(row))),
            named,
            asks,
            is_scene: true,
        })
    }
}
