//! What the force-directed layouts share: springs along edges, and a number of rounds that large graphs can afford.

use super::Job;
use crate::graph::Graph;
use crate::plane::Vec2;

/// Adds the pull of each node's edges. `pull` gives the force over the distance, from that distance and the edge's
/// ideal length.
pub(super) fn attract(graph: &Graph, positions: &[Vec2], forces: &mut [Vec2], pull: impl Fn(f32, f32) -> f32) {
    for (node, force) in forces.iter_mut().enumerate() {
        for (other, length) in graph.arcs(node) {
            let offset = positions[other] - positions[node];
            *force += offset * pull(offset.norm().max(1e-6), length);
        }
    }
}

/// The rounds of a simulation with the share of them that is left, reporting progress. Beyond 50,000 nodes there are
/// fewer than the `usual` number.
pub(super) fn rounds<'a>(graph: &'a Graph, usual: usize, job: &'a Job) -> impl Iterator<Item = f32> + 'a {
    let count = (usual * 50_000 / graph.len()).clamp(50, usual);
    (0..count)
        .inspect(move |&round| job.report(graph, round, count))
        .map(move |round| 1.0 - round as f32 / count as f32)
}

/// Moves each node along its force, by no more than the temperature.
pub(super) fn displace(positions: &mut [Vec2], forces: &[Vec2], temperature: f32) {
    positions.iter_mut().zip(forces).for_each(|(point, force)| *point += force.cap_magnitude(temperature));
}
