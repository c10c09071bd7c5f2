//! Stress majorization (Gansner, Koren and North, 2004), as in Graphviz's neato: each round solves the weighted
//! Laplacian's system, by conjugate gradients, for the minimum of a quadratic bound on the stress.

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, f32x16};
use fearless_simd_macros::simd;
use rayon::prelude::*;

use super::{Job, pivot_mds};
use crate::distance::{Distances, PARALLEL_CELLS};
use crate::graph::Graph;
use crate::plane::{self, Lanes, TINY, Vec2};

/// neato's own limits.
const MOST_ROUNDS: usize = 200;
const TOLERANCE: f32 = 1e-4;
/// Any step of conjugate gradients lowers the bound, so a round need not solve its system to the end.
const MOST_STEPS: usize = 12;

/// A node's row of the Laplacian times the points or, with `is_gradient`, of half the gradient of the stress.
#[simd]
fn row<S: Simd>(simd: S, distances: &Distances, lanes: &[Lanes], node: usize, is_gradient: bool) -> Vec2 {
    let (zero, from) = (f32x16::splat(simd, 0.0), Lanes::get(lanes, node));
    let [mut across, mut down] = [zero; 2];
    for (points, cells) in lanes.iter().zip(distances.row(node)) {
        let ([x, y], wanted) = (points.load(simd), distances.load(simd, cells));
        let (dx, dy) = (from.x - x, from.y - y);
        let mut weight = wanted.simd_gt(zero).select(1.0 / (wanted * wanted), zero);
        if is_gradient {
            weight *= 1.0 - wanted / (dx * dx + dy * dy + TINY).sqrt();
        }
        (across, down) = (across + weight * dx, down + weight * dy);
    }
    Vec2::new(plane::sum(across), plane::sum(down))
}

fn rows(distances: &Distances, points: &[Vec2], is_gradient: bool) -> Vec<Vec2> {
    let lanes = Lanes::pack(points);
    let nodes = (0..points.len()).into_par_iter().with_min_len(PARALLEL_CELLS / points.len() + 1);
    nodes.map(|node| dispatch!(plane::level(), simd => row(simd, distances, &lanes, node, is_gradient))).collect()
}

/// Half the gradient of the stress at each node.
pub(super) fn gradients(distances: &Distances, positions: &[Vec2]) -> Vec<Vec2> {
    rows(distances, positions, true)
}

fn dot(a: &[Vec2], b: &[Vec2]) -> f32 {
    a.iter().zip(b).map(|(a, b)| a.dot(b)).sum()
}

pub(super) fn layout(graph: &Graph, job: &mut Job) -> Vec<Vec2> {
    let distances = Distances::all(graph);
    let mut positions = pivot_mds::project(&distances, &mut job.random);
    positions.iter_mut().for_each(|point| *point += plane::random(&mut job.random) * 0.3);
    let mut stress = distances.stress(&positions);
    for round in 0..MOST_ROUNDS {
        job.report(graph, round, MOST_ROUNDS);
        let mut residual = gradients(&distances, &positions);
        let (mut direction, mut size) = (residual.clone(), dot(&residual, &residual));
        let enough = size * 1e-3 + TINY;
        for _ in 0..MOST_STEPS {
            if size <= enough {
                break;
            }
            let image = rows(&distances, &direction, false);
            let step = size / dot(&direction, &image).max(TINY);
            for node in 0..graph.len() {
                positions[node] -= direction[node] * step;
                residual[node] -= image[node] * step;
            }
            let before = std::mem::replace(&mut size, dot(&residual, &residual));
            direction.iter_mut().zip(&residual).for_each(|(old, new)| *old = new + *old * (size / before));
        }
        let before = std::mem::replace(&mut stress, distances.stress(&positions));
        if before - stress <= TOLERANCE * before {
            break;
        }
    }
    positions
}
