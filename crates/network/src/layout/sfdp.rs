//! The multilevel spring-electrical model (Hu, 2005), as in Graphviz's sfdp.

use super::quadtree::{Law, repulsion};
use super::{Job, coarsen, forces};
use crate::graph::Graph;
use crate::plane::{self, TINY, Vec2};

/// The paper's strength of repulsion, and its rate of cooling.
const C: f32 = 0.2;
const COOLING: f32 = 0.9;

/// Moves every node a step along its force until the step is small. From a random start the step adapts, growing
/// again after five rounds of progress; a layout from a coarser level only cools.
fn relax(graph: &Graph, positions: &mut [Vec2], is_random: bool, job: &Job) {
    let drawn: f32 = graph.edges().map(|([a, b], _)| (positions[a] - positions[b]).norm()).sum();
    let edge = (drawn / graph.edge_count().max(1) as f32).max(1e-3);
    let (mut step, mut progress, mut energy) = (edge, 0, f32::INFINITY);
    for round in 0..500 {
        job.report(graph, round.min(49), 50);
        let mut pushes = repulsion(positions, |_| C, Law::Inverse);
        forces::attract(graph, positions, &mut pushes, |drawn, length| drawn / length.powi(3));
        positions.iter_mut().zip(&pushes).for_each(|(point, push)| *point += push * (step / (push.norm() + TINY)));
        let before = std::mem::replace(&mut energy, pushes.iter().map(Vec2::norm_squared).sum());
        progress = if is_random && energy < before { progress + 1 } else { 0 };
        step *= if progress == 0 {
            COOLING
        } else if progress % 5 == 0 {
            1.0 / COOLING
        } else {
            1.0
        };
        if step < 0.005 * edge {
            break;
        }
    }
}

pub(super) fn layout(graph: &Graph, job: &mut Job) -> Vec<Vec2> {
    let mut levels = coarsen::levels(&graph.strengths(), 8, &mut job.random);
    let mut positions = plane::scatter(levels.last().map_or(graph, |level| &level.graph).len(), &mut job.random);
    let mut is_random = true;
    while let Some(level) = levels.pop() {
        relax(&level.graph.reweighted(|_| 1.0), &mut positions, std::mem::take(&mut is_random), job);
        let growth = libm::powf(level.parents.len() as f32 / positions.len() as f32, 0.6);
        let place = |&parent: &u32| positions[parent as usize] * growth + plane::random(&mut job.random) * 0.05;
        positions = level.parents.iter().map(place).collect();
    }
    relax(graph, &mut positions, is_random, job);
    positions
}
