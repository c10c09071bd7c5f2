//! The marks, one to a file.

pub(super) mod arc;
mod area;
mod bar;
mod boxplot;
mod glyph;
pub(super) mod line;
pub(super) mod point;
mod rect;

use foldhash::{HashMap, HashSet};
use scene::{Point, Rect, Role, Shape};
use table::Value;

use super::Colors;
use super::axis::Axis;
use crate::{BarLayout, Datum, Finish, Glyph, Mark, Plot};

/// A datum in a panel.
#[derive(Clone, Copy)]
pub(super) struct Row<'a> {
    /// Its place among all the plot's rows, layer after layer.
    pub index: usize,
    pub datum: &'a Datum,
    /// Where its bar or area starts and ends on y.
    pub span: [f64; 2],
}

/// One layer of one facet, with all that is needed to draw it.
pub(super) struct Panel<'a> {
    pub plot: &'a Plot,
    pub layout: BarLayout,
    pub finish: Finish,
    pub rows: Vec<Row<'a>>,
    pub x: &'a Axis,
    pub y: &'a Axis,
    pub colors: &'a Colors,
    pub area: Rect,
    /// How far labels may stand outside the area.
    pub reach: Rect,
    pub is_horizontal: bool,
    /// Whether series are named on the marks, and not in a legend.
    pub is_labelled: bool,
}

/// Draws the marks, and sets the place of each of their rows.
pub(super) fn draw(mark: Mark, panel: &Panel, shapes: &mut Vec<Shape>, places: &mut [Point]) {
    let draw = match mark {
        Mark::Bar => bar::draw,
        Mark::Line => line::draw,
        Mark::Point if panel.finish.glyph != Glyph::Dot => glyph::draw,
        Mark::Point => point::draw,
        Mark::Arc => arc::draw,
        Mark::Area => area::draw,
        Mark::Rect => rect::draw,
        Mark::Boxplot => boxplot::draw,
    };
    let first = shapes.len();
    if !panel.rows.is_empty() {
        draw(panel, shapes);
    }
    if matches!(mark, Mark::Line | Mark::Area) {
        for row in &panel.rows {
            let is_piled = mark == Mark::Area && panel.layout != BarLayout::Grouped;
            let height = if is_piled { panel.y.scale.number(row.span[1]) } else { panel.height(row.datum) };
            places[row.index] = panel.point(panel.x.scale.at(&row.datum.x), height);
        }
    } else {
        // A row's first shape is its own; any others are outliers or the like.
        let marks = shapes[first..].iter().rev().filter(|shape| shape.role == Role::Mark);
        marks.filter_map(|shape| Some((shape.datum?, shape.center()))).for_each(|(row, center)| places[row] = center);
    }
    let own: HashMap<usize, f64> = panel.rows.iter().filter_map(|row| Some((row.index, row.datum.opacity?))).collect();
    for shape in shapes[first..].iter_mut().filter(|shape| shape.role == Role::Mark) {
        shape.opacity = shape
            .datum
            .and_then(|index| own.get(&index))
            .map_or(shape.opacity, |own| own.clamp(0.0, 1.0).min(shape.opacity));
    }
}

/// Where each datum starts and ends on y. Stacked values above zero pile upwards, and those below it downwards.
pub(crate) fn stack(rows: &[Datum], layout: BarLayout) -> Vec<[f64; 2]> {
    let mut piles = HashMap::<(&Value, &Value, bool), f64>::default();
    let mut spans = Vec::with_capacity(rows.len());
    for datum in rows {
        let size = datum.drawn().unwrap_or(0.0);
        spans.push(match (datum.span, layout) {
            (Some(span), _) => span,
            (_, BarLayout::Grouped) => [0.0, size],
            _ => {
                let pile = piles.entry((&datum.facet, &datum.x, size < 0.0)).or_default();
                [std::mem::replace(pile, crate::format::clean(*pile + size)), *pile]
            }
        });
    }
    spans
}

/// Moves positions as little as it can so that they stand `gap` apart between `limits`. They must be in order.
fn spread(positions: &mut [f64], gap: f64, limits: [f64; 2]) {
    // Runs that touch are pooled and centred on the mean of where their members want to be.
    let mut runs: Vec<(f64, usize)> = Vec::new();
    let start =
        |&(sum, count): &(f64, usize)| (sum / count as f64).min(limits[1] - gap * (count - 1) as f64).max(limits[0]);
    for &position in positions.iter() {
        let mut run = (position, 1);
        while let Some(before) = runs.pop_if(|before| start(before) + gap * before.1 as f64 > start(&run)) {
            run = (before.0 + run.0 - gap * (before.1 * run.1) as f64, before.1 + run.1);
        }
        runs.push(run);
    }
    let placed =
        runs.iter().flat_map(|run| (0..run.1).map(|index| start(run) + gap * index as f64).collect::<Vec<_>>());
    positions.iter_mut().zip(placed).for_each(|(position, placed)| *position = placed);
}

impl<'a> Panel<'a> {
    /// The point at a place on each scale.
    fn point(&self, x: f64, y: f64) -> Point {
        let (x, y) = (self.x.pixel(x, &self.area), self.y.pixel(y, &self.area));
        if self.is_horizontal { [y, x] } else { [x, y] }
    }

    /// The point of a datum.
    fn locate(&self, datum: &Datum) -> Point {
        self.point(self.x.scale.at(&datum.x), self.height(datum))
    }

    /// The place of a datum on y.
    fn height(&self, datum: &Datum) -> f64 {
        let number = datum.span.map(|span| span[1]).or(datum.share.and(datum.drawn()));
        number.map_or_else(|| self.y.scale.at(&datum.y), |number| self.y.scale.number(number))
    }

    /// The place of each row on x: the middle of its band or, where colours stand side by side, of its lane.
    fn middles(&self) -> Vec<f64> {
        match self.finish.is_dodged {
            true => self.lanes(96.0).iter().map(|[from, to]| (from + to) / 2.0).collect(),
            false => self.rows.iter().map(|row| self.x.scale.at(&row.datum.x)).collect(),
        }
    }

    /// A line through points, with corners added if it is stepped.
    fn course(&self, points: impl Iterator<Item = Point>) -> Vec<Point> {
        let (mut course, along) = (Vec::<Point>::new(), usize::from(self.is_horizontal));
        for point in points {
            if let (Some(share), Some(&last)) = (self.finish.steps, course.last()) {
                let turn = last[along] + (point[along] - last[along]) * share;
                course.extend([last, point].map(|end| if along == 0 { [turn, end[1]] } else { [end[0], turn] }));
            }
            course.push(point);
        }
        course
    }

    /// The rectangle that a datum fills in both directions.
    fn cell(&self, datum: &Datum) -> Rect {
        let (x, y) = (self.x.scale.span(&datum.x), self.y.scale.span(&datum.y));
        Rect::between(self.point(x[0], y[0]), self.point(x[1], y[1]))
    }

    fn is_partial(&self, datum: &Datum) -> bool {
        self.plot.partial.contains(&datum.x)
    }

    /// The stretch of x that each row's bar or box takes. Rows that share a category and are not stacked stand side
    /// by side: each colour in its own place where that is enough, and otherwise in the order of the rows.
    fn lanes(&self, most_pixels: f64) -> Vec<[f64; 2]> {
        let mut crowds = HashMap::<&Value, usize>::default();
        let turns: Vec<usize> = self
            .rows
            .iter()
            .map(|row| *crowds.entry(&row.datum.x).and_modify(|turn| *turn += 1).or_default())
            .collect();
        let crowd = crowds.values().max().map_or(1, |last| last + 1);
        let pairs: HashSet<_> = self.rows.iter().map(|row| (&row.datum.x, self.colors.place(row.datum))).collect();
        let series = if let Colors::Series { colors, .. } = self.colors { colors.len() } else { 0 };
        let by_color = self.finish.is_dodged || pairs.len() == self.rows.len() && series <= crowd * 2 && crowd > 1;
        let lanes = if self.layout != BarLayout::Grouped {
            1
        } else if by_color {
            series.max(if self.finish.is_dodged { 1 } else { crowd })
        } else {
            crowd
        };
        let length = if self.is_horizontal { self.area.height() } else { self.area.width() };
        let is_histogram = self.plot.channels.x.step.is_some() && self.plot.mark() == Mark::Bar;
        let lane = |(row, turn): (&Row, usize)| {
            let [from, to] = self.x.scale.span(&row.datum.x);
            let band = (to - from).abs() * length;
            let filled = if is_histogram && lanes == 1 {
                band - f64::from(band > 4.0)
            } else {
                (band * 0.78).min(most_pixels * lanes as f64)
            };
            let width = (filled / lanes as f64).max(0.6) / length;
            let (place, of) = match lanes {
                1 => (0, 1),
                _ if by_color => (self.colors.place(row.datum), lanes),
                _ => (turn, crowds[&row.datum.x] + 1),
            };
            let start = (from + to) / 2.0 + (place as f64 - of as f64 / 2.0) * width;
            let parting = if lanes > 1 && width * length > 5.0 { 0.5 / length } else { 0.0 };
            [start + parting, start + width - parting]
        };
        self.rows.iter().zip(turns).map(lane).collect()
    }

    /// The rows of each series in the order of x, with the series that have no colour first, to lie behind.
    fn series(&self) -> Vec<Vec<Row<'a>>> {
        let mut rows = self.rows.clone();
        let key = |row: &Row<'a>| (std::cmp::Reverse(self.colors.place(row.datum)), &row.datum.detail);
        rows.sort_by_key(key);
        rows.chunk_by(|a, b| key(a) == key(b)).map(<[Row]>::to_vec).collect()
    }
}
