//! What the picture does for a comparison of bars: how near they are, whether they line up, and how much they differ.

use chart::{Mark, Plot};
use scene::{Geometry, Rect, Role, Scene};

use super::candidates::candidates;
use super::model::{Types, Vector, score};
use crate::comparison::{Approach, Cardinality, Comparison};
use crate::{Claim, Sheet};

/// The difference that half of all readers are assumed to see: in pixels and, without a shared baseline, this share of
/// the longer bar besides.
const NOTICED: [f64; 2] = [2.0, 0.1];

/// A bar as if it stood upright.
#[derive(Clone, Copy)]
struct Bar {
    rect: Rect,
    /// Where its zero is.
    base: f64,
    /// Below zero if its value is.
    length: f64,
}

/// A comparison that readers might make.
pub(crate) struct Candidate {
    pub claim: Claim,
    pub comparison: Comparison,
    pub kind: usize,
    pub features: Vector,
}

/// A chart's bars, one for each cell of its sheet.
pub(crate) struct Bars<'a> {
    pub sheet: &'a Sheet,
    bars: Vec<Bar>,
    longest: f64,
}

impl<'a> Bars<'a> {
    /// There are none unless it is a chart of bars that can each be named. A histogram is read as a shape instead.
    pub fn new(plot: &Plot, scene: &Scene, sheet: &'a Sheet) -> Option<Self> {
        let count = plot.rows().len();
        let is_named =
            sheet.cells.len() == count && count > 1 && sheet.dimensions.iter().all(|dimension| !dimension.is_anonymous);
        let mut rects = vec![None; count];
        for shape in scene.shapes.iter().filter(|shape| shape.role == Role::Mark) {
            if let (Geometry::Rect(rect), Some(slot)) =
                (&shape.geometry, shape.datum.and_then(|row| rects.get_mut(row)))
            {
                *slot = Some(*rect);
            }
        }
        let rects: Vec<Rect> = rects
            .into_iter()
            .collect::<Option<_>>()
            .filter(|_| is_named && plot.mark() == Mark::Bar && plot.channels().x.step.is_none())?;
        let variety =
            |side: fn(&Rect) -> f64| rects.iter().map(|rect| (side(rect) - side(&rects[0])).abs()).sum::<f64>();
        let is_lying = variety(Rect::width) > variety(Rect::height);
        let bar = |(rect, cell): (&Rect, &crate::sheet::Cell)| {
            let rect = if is_lying { Rect::between([rect.top, -rect.left], [rect.bottom, -rect.right]) } else { *rect };
            let base = if (cell.sum < 0.0) == plot.channels().y.is_reversed { rect.bottom } else { rect.top };
            Bar { rect, base, length: rect.height().copysign(cell.sum) }
        };
        let bars: Vec<Bar> = rects.iter().zip(&sheet.cells).map(bar).collect();
        Some(Self { sheet, longest: bars.iter().map(|bar| bar.length.abs()).fold(1.0, f64::max), bars })
    }

    fn mean(&self, comparison: &Comparison, of: impl Fn(Bar, Bar) -> f64) -> f64 {
        comparison.pairs.iter().map(|&[a, b]| of(self.bars[a], self.bars[b])).sum::<f64>()
            / comparison.pairs.len().max(1) as f64
    }

    /// In the order of [`super::model::FEATURES`].
    pub fn features(&self, comparison: &Comparison) -> Vector {
        let (approach, cardinality) = (comparison.approach(self.sheet), comparison.cardinality(self.sheet));
        let nearness = self.mean(comparison, |Bar { rect: a, .. }, Bar { rect: b, .. }| {
            let gap = (a.left - b.right)
                .max(b.left - a.right)
                .max(0.0)
                .hypot((a.top - b.bottom).max(b.top - a.bottom).max(0.0));
            1.0 / (1.0 + gap / a.width().max(1.0))
        });
        let alignment = self.mean(comparison, |a, b| f64::from((a.rect.left - b.rect.left).abs() < 0.01));
        let is_many = cardinality == Cardinality::OneToMany;
        let [same_element, same_group, two, all, many, one_pair, crosswise_sets] = [
            approach == Approach::SameElement,
            approach == Approach::SameGroup,
            cardinality == Cardinality::TwoToTwo,
            cardinality == Cardinality::All,
            is_many,
            approach == Approach::SameGroup && cardinality == Cardinality::OneToOne,
            approach == Approach::Crosswise && (is_many || cardinality == Cardinality::All),
        ]
        .map(f64::from);
        let baseline = self.mean(comparison, |a, b| f64::from(share_baseline(a, b)));
        [same_element, same_group, two, all, many, one_pair, crosswise_sets, nearness, alignment, baseline * many]
    }

    /// The share of readers who are assumed to see its differences if they look for them.
    pub fn visibility(&self, comparison: &Comparison) -> f64 {
        self.mean(comparison, |a, b| {
            let difference = (a.length - b.length).abs();
            let unaligned = if share_baseline(a, b) { 0.0 } else { NOTICED[1] * a.length.abs().max(b.length.abs()) };
            difference / (difference + NOTICED[0] + unaligned)
        })
    }

    /// Its pull against others of its type. That large differences and long bars pull is assumed, not fitted.
    pub fn pull(&self, comparison: &Comparison, features: &Vector, weights: &Vector) -> f64 {
        let difference = self.mean(comparison, |a, b| (a.length - b.length).abs()) / self.longest;
        let length = comparison.subject.iter().map(|&at| self.bars[at].length.abs()).sum::<f64>()
            / comparison.subject.len().max(1) as f64;
        score(weights, features).exp() * (0.15 + difference) * (0.15 + length / self.longest).powi(2)
    }

    /// The comparisons among the bars that stand out, and the mean features of each type of them.
    pub fn candidates(&self) -> (Vec<Candidate>, Types) {
        let (claims, among) = candidates(self.sheet);
        let candidate = |claim: Claim| {
            let comparison = self.sheet.comparison(&claim, &among);
            Some(Candidate {
                kind: comparison.kind(self.sheet)?,
                features: self.features(&comparison),
                claim,
                comparison,
            })
        };
        let all: Vec<Candidate> = claims.into_iter().filter_map(candidate).collect();
        let types = std::array::from_fn(|kind| {
            let own: Vec<&Candidate> = all.iter().filter(|candidate| candidate.kind == kind).collect();
            (!own.is_empty()).then(|| {
                std::array::from_fn(|at| {
                    own.iter().map(|candidate| candidate.features[at]).sum::<f64>() / own.len() as f64
                })
            })
        });
        (all, types)
    }
}

fn share_baseline(a: Bar, b: Bar) -> bool {
    (a.base - b.base).abs() < 0.01
}
