//! The model of Graphviz's fdp: springs that rest at their ideal length, and a repulsion of K²/d² that ends at 3K.

use super::quadtree::{Law, repulsion};
use super::{Job, forces};
use crate::graph::Graph;
use crate::plane::{self, Vec2};

/// fdp's own number of rounds and spring constant, in inches.
const ROUNDS: usize = 600;
const K: f32 = 0.3;

pub(super) fn layout(graph: &Graph, job: &mut Job) -> Vec<Vec2> {
    let mut positions = plane::scatter(graph.len(), &mut job.random);
    positions.iter_mut().for_each(|point| *point *= K);
    for left in forces::rounds(graph, ROUNDS, job) {
        let mut pushes = repulsion(&positions, |_| K * K, Law::InverseSquareWithin(3.0 * K));
        forces::attract(graph, &positions, &mut pushes, |drawn, length| 1.0 - K * length / drawn);
        forces::displace(&mut positions, &pushes, left * K * (graph.len() as f32).sqrt() / 5.0);
    }
    positions
}
