//! Crossings and their angles.

use crate::graph::Graph;
use crate::plane::{self, Index, Vec2};

pub(super) struct Crossings {
    pub count: f64,
    /// The mean acute angle in degrees; 90 if there is no crossing.
    pub angle: f64,
    pub is_exact: bool,
}

pub(super) fn segments(graph: &Graph, positions: &[Vec2]) -> Vec<[Vec2; 2]> {
    graph.edges().map(|(ends, _)| ends.map(|end| positions[end])).collect()
}

/// About how many crossings there are; exactly, unless the drawing is large or dense.
pub(crate) fn count(graph: &Graph, positions: &[Vec2]) -> f32 {
    let segments = segments(graph, positions);
    among(&segments, &Index::new(segments.iter().copied()), 100_000).count as f32
}

/// Takes the edges in a scattered order, and estimates from those so far once `most_pairs` have been compared.
pub(super) fn among(segments: &[[Vec2; 2]], index: &Index, most_pairs: usize) -> Crossings {
    let (mut count, mut angles, mut pairs, mut taken) = (0usize, 0.0, 0, 0);
    for edge in super::scattered(segments.len()) {
        if pairs > most_pairs {
            break;
        }
        let own @ [a, b] = segments[edge];
        index.near(own, 0.0, |other| {
            pairs += 1;
            if other > edge && plane::crosses(own, segments[other]) {
                let [c, d] = segments[other];
                count += 1;
                angles += f64::from(plane::angle(Vec2::new((b - a).dot(&(d - c)), (b - a).perp(&(d - c))).abs()));
            }
        });
        (taken, pairs) = (taken + 1, pairs + 20);
    }
    Crossings {
        count: (count as f64 * segments.len() as f64 / taken.max(1) as f64).round(),
        angle: if count == 0 { 90.0 } else { (angles / count as f64).to_degrees() },
        is_exact: taken == segments.len(),
    }
}
