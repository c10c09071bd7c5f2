//! ForceAtlas2 (Jacomy, Venturini, Heymann and Bastian, 2014): linear attraction, repulsion by degree, gravity, and a
//! speed that adapts to how much each node swings.

use super::quadtree::{Law, repulsion};
use super::{Job, forces};
use crate::graph::Graph;
use crate::plane::{self, TINY, Vec2};

const ROUNDS: usize = 600;
/// Gephi's defaults.
const REPULSION: f32 = 2.0;
const GRAVITY: f32 = 1.0;

pub(super) fn layout(graph: &Graph, job: &mut Job) -> Vec<Vec2> {
    let mass = |node: usize| (graph.degree(node) + 1) as f32;
    let mut positions: Vec<Vec2> =
        plane::scatter(graph.len(), &mut job.random).iter().map(|point| point * 10.0).collect();
    let (mut earlier, mut speed) = (vec![Vec2::zeros(); graph.len()], 1.0f32);
    // The paper's tolerance to swinging is 0.1 below 5,000 nodes and grows with the graph; Gephi goes by the root.
    let tolerance = (0.05 * (graph.len() as f32).sqrt()).sqrt().clamp(0.5, 10.0);
    for left in forces::rounds(graph, ROUNDS, job) {
        let mut pushes = repulsion(&positions, mass, Law::Inverse);
        for (node, (push, point)) in pushes.iter_mut().zip(&positions).enumerate() {
            *push = (*push * REPULSION - point * (GRAVITY / (point.norm() + TINY))) * mass(node);
        }
        forces::attract(graph, &positions, &mut pushes, |_, length| length.powi(-2));
        let swinging = |node: usize| mass(node) * (pushes[node] - earlier[node]).norm();
        let traction: f32 = (0..graph.len()).map(|node| mass(node) * (pushes[node] + earlier[node]).norm() / 2.0).sum();
        // Nobody is watching to stop it, so it tolerates less and less swinging towards the end.
        let wanted =
            tolerance * (4.0 * left).min(1.0) * traction / ((0..graph.len()).map(swinging).sum::<f32>() + TINY);
        speed = wanted.min(1.5 * speed).clamp(1e-4, 1000.0);
        for (node, point) in positions.iter_mut().enumerate() {
            *point += pushes[node] * (speed / (1.0 + (speed * swinging(node)).sqrt()));
        }
        earlier = pushes;
    }
    positions
}
