//! Symmetry: how many edges fall on an edge when the drawing is mirrored or turned half round.

use crate::graph::Graph;
use crate::plane::{self, Index, Vec2, turned};

const SAMPLED_EDGES: usize = 64;

/// The best of the half turn and of mirrors along and across the long axis and at every 45°, from 0 to 1.
pub(super) fn of(graph: &Graph, positions: &[Vec2], segments: &[[Vec2; 2]], nodes: &Index, tolerance: f32) -> f64 {
    let center = plane::centroid(positions);
    let stretch: Vec2 = positions.iter().map(|point| turned(point - center, point - center)).sum();
    let long = stretch.try_normalize(1e-9).unwrap_or(Vec2::x());
    // A mirror is a conjugation and then a turn by twice the angle of its line.
    let mirrors = [long, -long, Vec2::x(), -Vec2::x(), Vec2::y(), -Vec2::y()].map(|turn| (-1.0, turn));
    let share = |(flip, turn): (f32, Vec2)| {
        let image = |point: Vec2| turned(Vec2::new(point.x - center.x, (point.y - center.y) * flip), turn) + center;
        let matched = |edge: usize, work: &mut usize| {
            let [a, b] = segments[edge].map(image);
            // In a clump, any short edge falls near some other, so the tolerance shrinks with the edge.
            let tolerance = tolerance.min((a - b).norm() / 4.0) + plane::TINY;
            let mut least = tolerance;
            nodes.near([a; 2], tolerance, |node| {
                *work += graph.degree(node) + 1;
                let apart = |(other, _): (usize, f32)| (a - positions[node]).norm().max((b - positions[other]).norm());
                least = graph.arcs(node).map(apart).fold(least, f32::min);
            });
            f64::from(1.0 - least / tolerance)
        };
        super::sampled_mean(super::scattered(segments.len()).take(SAMPLED_EDGES), 1_000_000, matched).unwrap_or(1.0)
    };
    mirrors.into_iter().chain([(1.0, -Vec2::x())]).map(share).fold(0.0, f64::max)
}
