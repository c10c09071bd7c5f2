//! Kamada and Kawai (1989): from a circle, the node under the greatest force takes a Newton-Raphson step, again and
//! again.

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, f32x16};
use fearless_simd_macros::simd;
use nalgebra::Matrix2;

use super::{Job, majorization, order};
use crate::distance::Distances;
use crate::graph::Graph;
use crate::plane::{self, LANES, Lanes, TINY, Vec2};

const MOST_MOVES_A_NODE: usize = 300;
/// Each move visits every node, and this many visits take about ten seconds.
const MOST_VISITS: usize = 10_000_000_000;
const TOLERANCE: f32 = 2e-3;

/// Adds `sign` times the forces of a node's springs to their other ends. Returns the node's own gradient, its Hessian
/// and the stiffness of its springs together.
#[simd]
fn springs<S: Simd>(
    simd: S,
    distances: &Distances,
    lanes: &[Lanes],
    gradients: &mut [Lanes],
    node: usize,
    sign: f32,
) -> (Vec2, Matrix2<f32>, f32) {
    let (zero, from) = (f32x16::splat(simd, 0.0), Lanes::get(lanes, node));
    let [mut across, mut down, mut xx, mut xy, mut yy, mut stiffness] = [zero; 6];
    for ((points, gradient), cells) in lanes.iter().zip(gradients).zip(distances.row(node)) {
        let ([x, y], [gx, gy], wanted) = (points.load(simd), gradient.load(simd), distances.load(simd, cells));
        let (dx, dy) = (from.x - x, from.y - y);
        let (spring, inverse) =
            (wanted.simd_gt(zero).select(1.0 / (wanted * wanted), zero), 1.0 / (dx * dx + dy * dy + TINY).sqrt());
        let (pull, bend) = (spring * (1.0 - wanted * inverse), spring * wanted * inverse * inverse * inverse);
        *gradient = Lanes::of(gx - pull * dx * sign, gy - pull * dy * sign);
        (across, down, stiffness) = (across + pull * dx, down + pull * dy, stiffness + spring);
        (xx, xy, yy) = (xx + spring - bend * dy * dy, xy + bend * dx * dy, yy + spring - bend * dx * dx);
    }
    let [across, down, xx, xy, yy, stiffness] = [across, down, xx, xy, yy, stiffness].map(plane::sum);
    (Vec2::new(across, down), Matrix2::new(xx, xy, xy, yy), stiffness)
}

/// The node under the greatest force, and that force.
#[simd]
fn greatest<S: Simd>(simd: S, gradients: &[Lanes]) -> (usize, f32) {
    let mut best = (0, 0.0);
    for (index, gradient) in gradients.iter().enumerate() {
        let [x, y] = gradient.load(simd);
        let squares = x * x + y * y;
        if squares.simd_gt(best.1).any_true() {
            let most = squares.reduce_max();
            best = (index * LANES + squares.simd_eq(most).to_bitmask().trailing_zeros() as usize % LANES, most);
        }
    }
    (best.0, best.1.sqrt())
}

pub(super) fn layout(graph: &Graph, job: &mut Job) -> Vec<Vec2> {
    let (distances, nodes) = (Distances::all(graph), graph.len());
    let mut start = vec![Vec2::zeros(); nodes];
    for (place, node) in order::depth_first(graph, |_| 0).into_iter().enumerate() {
        let angle = std::f32::consts::TAU * place as f32 / nodes as f32;
        start[node] = plane::direction(angle) * distances.reach / 2.0 + plane::random(&mut job.random) * 0.01;
    }
    let (mut lanes, mut gradients) = (Lanes::pack(&start), Lanes::pack(&majorization::gradients(&distances, &start)));
    let most_moves = (MOST_MOVES_A_NODE * nodes).min(MOST_VISITS / nodes);
    for moves in 0..most_moves {
        job.report(graph, moves, most_moves);
        let (node, force) = dispatch!(plane::level(), simd => greatest(simd, &gradients));
        if force < TOLERANCE {
            break;
        }
        let mut add = |lanes: &[Lanes], sign| dispatch!(plane::level(), simd => springs(simd, &distances, lanes, &mut gradients, node, sign));
        let (gradient, hessian, stiffness) = add(&lanes, -1.0);
        // Where the energy is not convex, Newton's step could go uphill; the springs' stiffness gives one that cannot.
        let is_convex = hessian.trace() > 0.0 && hessian.determinant() > 0.05 * stiffness * stiffness;
        let step = hessian
            .try_inverse()
            .filter(|_| is_convex)
            .map_or(gradient / stiffness.max(TINY), |inverse| inverse * gradient);
        let moved = Lanes::get(&lanes, node) - step;
        Lanes::set(&mut lanes, node, moved);
        let (gradient, ..) = add(&lanes, 1.0);
        Lanes::set(&mut gradients, node, gradient);
    }
    Lanes::unpack(&lanes, nodes)
}
