//! Fruchterman and Reingold (1991), as in NetworkX's `spring_layout`: repulsion k²/d, attraction d²/k, and a
//! temperature that falls in a straight line from a tenth of the frame.

use super::quadtree::{Law, repulsion};
use super::{Job, forces};
use crate::graph::Graph;
use crate::plane::{self, Vec2};

/// NetworkX stops after 50, when few graphs have unfolded.
const ROUNDS: usize = 300;

pub(super) fn layout(graph: &Graph, job: &mut Job) -> Vec<Vec2> {
    let mut positions = plane::scatter(graph.len(), &mut job.random);
    for left in forces::rounds(graph, ROUNDS, job) {
        let mut pushes = repulsion(&positions, |_| 1.0, Law::Inverse);
        forces::attract(graph, &positions, &mut pushes, |drawn, length| drawn / length.powi(3));
        forces::displace(&mut positions, &pushes, left * (graph.len() as f32).sqrt() / 10.0);
    }
    positions
}
