//! A predicted map, divided among a chart's parts.

use scene::Rect;

use crate::cues::SIGMA;
use crate::{Literacy, Map, Part, Sight};

/// Where readers are predicted to look.
#[derive(Debug, Clone)]
pub struct Look {
    /// The share of attention in each cell.
    pub map: Map,
    /// The share on each of [`Part::ALL`].
    pub shares: [f64; 5],
    /// What the prediction rests on.
    pub basis: String,
    scale: f64,
}

impl Look {
    /// Divides a map among the parts, and shifts it for a literacy.
    pub(crate) fn new(sight: &Sight, mut map: Map, literacy: Option<Literacy>, basis: String) -> Self {
        let mut shares = [0.0; 5];
        // A cell's attention is divided among the parts by how near it is to each. Far from all, it is the marks'.
        let nearness = Part::ALL.map(|(_, part)| {
            let mut own = sight.text(part);
            own.add(&sight.marks, if part == Part::Marks { 0.5 } else { 0.0 });
            own.blurred(SIGMA)
        });
        let factors = Part::ALL.map(|(_, part)| literacy.map_or(1.0, |literacy| literacy.factor(part)));
        for (at, value) in map.values.iter_mut().enumerate() {
            let near = Part::ALL.map(|(_, part)| {
                f64::from(nearness[part as usize].values[at]) + if part == Part::Marks { 1e-3 } else { 0.0 }
            });
            let own: [f64; 5] =
                std::array::from_fn(|part| f64::from(*value) * near[part] / near.iter().sum::<f64>() * factors[part]);
            shares.iter_mut().zip(own).for_each(|(share, own)| *share += own);
            *value = own.iter().sum::<f64>() as f32;
        }
        Self {
            shares: shares.map(|share| share / shares.iter().sum::<f64>()),
            map: map.normalised(),
            basis,
            scale: sight.scale,
        }
    }

    /// The share of attention that falls on some rectangles of the picture, or within a glance of them.
    pub fn share_near(&self, rects: &[Rect]) -> f64 {
        let mut near = Map::new(self.map.size());
        rects.iter().for_each(|&rect| near.fill(crate::sight::scaled(rect, self.scale).grown(1.5 * SIGMA), 1.0));
        near.values.iter().zip(&self.map.values).map(|(near, share)| f64::from(near.min(1.0) * share)).sum()
    }
}
