//! Marks, colours and text that cannot be told apart or read.

use chart::Mark;
use indexmap::IndexMap;
use scene::{Blindness, Color, Geometry, Role, Shape};

use super::{Found, Subject};

/// Colours nearer than this in Oklab are confused. The nearest two of the default palette are just beyond it.
const CONFUSED: f64 = 0.075;
/// The least contrast with the page: of marks, and WCAG's for text.
const FAINT: [f64; 2] = [1.6, 4.5];
const SMALLEST_TEXT: f64 = 9.0;
const MOST_LINES: usize = 12;

impl Subject<'_> {
    fn marks(&self) -> impl Iterator<Item = (&Shape, &chart::Datum)> {
        self.scene
            .shapes
            .iter()
            .filter(|shape| shape.role == Role::Mark)
            .filter_map(|shape| Some((shape, self.plot.rows().get(shape.datum?)?)))
    }

    /// Each colour that stands for a category, with the first such category. None do on a continuous or ordered ramp.
    fn keyed_colors(&self) -> IndexMap<Color, String> {
        let (channels, mut colors) = (self.plot.channels(), IndexMap::new());
        let is_pie = self.plot.mark() == Mark::Arc;
        let channel = if is_pie { Some(&channels.x) } else { channels.color.as_ref() };
        if channel.is_some_and(|channel| {
            channel.domain.is_none()
                || channel.is_ordered() && !is_pie && channel.domain.as_ref().is_some_and(|domain| domain.len() > 3)
        }) {
            return colors;
        }
        for (shape, datum) in self.marks().filter(|_| self.plot.mark() != Mark::Boxplot && !self.plot.is_dense()) {
            if let Some(color) = shape
                .fill
                .or(shape.stroke.map(|stroke| stroke.color))
                .filter(|&color| color != scene::palette::REST && colors.len() < 40)
            {
                colors.entry(color).or_insert_with(|| {
                    channel.map_or("the marks".into(), |channel| {
                        channel.label(if is_pie { &datum.x } else { &datum.color })
                    })
                });
            }
        }
        colors
    }
}

pub(super) fn overplotting(subject @ Subject { plot, .. }: &Subject) -> Found {
    let series = plot.channels().color.as_ref().and_then(|color| color.domain.as_ref()).map_or(1, Vec::len);
    if plot.mark() == Mark::Line && plot.has_series() && series > MOST_LINES {
        return Some((
            format!("There are {series} lines in one picture, too many to follow."),
            "Keep the few that matter, or give each a panel.",
        ));
    }
    // A point is hidden if an earlier one has its middle in the same square, whose side is the radius.
    let (mut taken, mut points) = (foldhash::HashSet::default(), 0);
    for (shape, datum) in subject.marks().filter(|_| plot.mark() == Mark::Point) {
        if let Geometry::Circle(center, radius) = shape.geometry {
            taken.insert(center.map(|at| (at / radius.min(4.0)) as i64));
            points += if subject.sheet.aggregate.is_none() { datum.count.max(1) } else { 1 };
        }
    }
    let hidden = points - taken.len();
    (hidden >= 10 && hidden * 4 >= points).then(|| {
        (
            format!("{}% of the points lie on top of others.", hidden * 100 / points),
            "Bin them into a heat map, or size each point by its number of rows.",
        )
    })
}

pub(super) fn colors(subject @ Subject { plot, .. }: &Subject) -> Found {
    let mut colors = Vec::from_iter(subject.keyed_colors());
    if let ([], [low, .., high]) = (&colors[..], &plot.chart().style.colors[..]) {
        colors = vec![(*low, "the low end".into()), (*high, "the high end".into())];
    }
    let pairs = colors
        .iter()
        .enumerate()
        .flat_map(|(at, one)| colors[at + 1..].iter().map(move |other| (one, other)))
        .filter(|(one, other)| one.1 != other.1);
    let seen =
        pairs.flat_map(|(one, other)| Blindness::ALL.map(|kind| (one.0.distance_for(other.0, kind), kind, one, other)));
    let (_, kind, (a, one), (b, other)) =
        seen.filter(|(distance, ..)| *distance < CONFUSED).min_by(|a, b| a.0.total_cmp(&b.0))?;
    Some((
        format!(
            "The colours of {one} ({a}) and {other} ({b}) look alike to a colour-blind reader with {}.",
            kind.name()
        ),
        "Use colours that also differ in lightness, as the default ones do.",
    ))
}

pub(super) fn contrast(subject @ Subject { plot, .. }: &Subject) -> Found {
    let page = plot.origin().and_then(|origin| origin.background).unwrap_or(Color::WHITE);
    let texts = plot
        .origin()
        .into_iter()
        .flat_map(|origin| &origin.text_colors)
        .map(|&color| (color, "some text".to_owned(), FAINT[1]));
    // Only the author's own colours are judged against the author's page.
    let is_own = |color: &Color| page == Color::WHITE || !scene::palette::PALETTE.contains(color);
    let marks = subject
        .keyed_colors()
        .into_iter()
        .filter(|(color, _)| is_own(color))
        .map(|(color, name)| (color, name, FAINT[0]));
    let (color, name, _) = marks.chain(texts).find(|(color, _, least)| color.contrast(page) < *least)?;
    Some((
        format!(
            "The colour of {name} ({color}) has a contrast of only {:.1} to 1 with the page.",
            color.contrast(page)
        ),
        "Aim for 3 to 1 for marks, and 4.5 to 1 for text.",
    ))
}

pub(super) fn text_size(Subject { plot, scene, .. }: &Subject) -> Found {
    let drawn = scene
        .shapes
        .iter()
        .filter_map(|shape| if let Geometry::Text(text) = &shape.geometry { Some(text.font.size) } else { None });
    let least = drawn
        .chain(plot.origin().and_then(|origin| origin.smallest_text))
        .reduce(f64::min)
        .filter(|&size| size < SMALLEST_TEXT)?;
    Some((format!("Some text is only {least} pixels high."), "Make all text at least 10 pixels."))
}
