//! What may draw the eye, each as a map.

use scene::{Point, Rect};

use crate::{Map, Part, Sight};

/// The blur of every cue, in cells: about one degree of sight on a chart at a desk.
pub(crate) const SIGMA: f64 = 4.5;

type Cue = fn(&Sight) -> Map;

/// Each cue with its weight for a reader who has no question. Those weights are set by judgement, after the finding that
/// such readers go first and longest to the title and other text (Borkin and others, 2016).
pub(crate) const CUES: [(&str, Cue, f64); 11] = [
    ("title", |sight| sight.text(Part::Title), 1.0),
    ("axes", |sight| sight.text(Part::Axes), 0.6),
    ("legend", |sight| sight.text(Part::Legend), 0.6),
    ("labels on marks", |sight| sight.text(Part::Marks), 0.6),
    ("notes", |sight| sight.text(Part::Notes), 0.15),
    ("contrast", |sight| sight.edges.clone(), 0.8),
    ("outlines of marks", Sight::outlines, 0.15),
    ("the greatest value", |sight| sight.spots(&[sight.extremes[0]]), 0.1),
    ("the value that is sought", |sight| sight.spots(&sight.sought()), 0.0),
    ("text by that value", Sight::beside, 0.0),
    ("the middle", Sight::middle, 0.15),
];

impl Sight {
    fn blank(&self) -> Map {
        Map::new(self.marks.size())
    }

    pub(crate) fn rects(&self, rects: impl Iterator<Item = (Rect, f32)>) -> Map {
        let mut map = self.blank();
        rects.for_each(|(rect, value)| map.fill(rect, value));
        map
    }

    pub(crate) fn text(&self, part: Part) -> Map {
        self.rects(self.texts.iter().filter(|(_, own)| *own == part).map(|(rect, _)| (*rect, 1.0)))
    }

    fn outlines(&self) -> Map {
        Map {
            values: self.marks.values.iter().zip(&self.edges.values).map(|(mark, edge)| mark.min(0.2) * edge).collect(),
            ..self.blank()
        }
    }

    fn spots(&self, points: &[Option<Point>]) -> Map {
        self.rects(points.iter().flatten().map(|&point| (Rect::around([point]).grown(3.0), 1.0)))
    }

    fn sought(&self) -> [Option<Point>; 2] {
        [0, 1].map(|end| self.extremes[end].filter(|_| self.asks.is_some_and(|asks| asks[end])))
    }

    /// The labels next to a value that is sought, and those of the axes that are level with it or under it.
    fn beside(&self) -> Map {
        let pull = |(rect, part): &(Rect, Part), point: &Point| {
            let [across, down] = [(rect.left, rect.right, point[0]), (rect.top, rect.bottom, point[1])]
                .map(|(from, to, at)| (from - at).max(at - to).max(0.0));
            match part {
                Part::Marks => (-(across.hypot(down) / 6.0).powi(2)).exp(),
                Part::Axes => 0.5 * (-(across.min(down) / 4.0).powi(2)).exp(),
                _ => 0.0,
            }
        };
        self.rects(
            self.texts.iter().map(|text| {
                (text.0, self.sought().iter().flatten().map(|point| pull(text, point)).sum::<f64>() as f32)
            }),
        )
    }

    fn middle(&self) -> Map {
        let away = |at: usize, side: usize| ((at as f32 + 0.5) / side as f32 - 0.5).powi(2);
        Map::of(self.marks.size(), |x, y| (-8.0 * (away(x, self.marks.width) + away(y, self.marks.height))).exp())
    }

    /// Each cue, blurred and brought to one strength, so that a small legend counts as much as a crowd of labels.
    pub(crate) fn cues(&self) -> Vec<Map> {
        use rayon::prelude::*;
        let finish = |(_, cue, _): &(&str, Cue, f64)| {
            let (blurred, mut map) = (cue(self).blurred(SIGMA), self.blank());
            let strength = blurred.values.iter().map(|value| value * value).sum::<f32>().sqrt();
            // A scrap that was taken for a whole part stays faint.
            map.add(&blurred, 1.0 / (strength + 0.5));
            map
        };
        CUES.par_iter().map(finish).collect()
    }
}
