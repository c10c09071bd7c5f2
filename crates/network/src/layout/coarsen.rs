//! Ever smaller graphs of the same shape, for the multilevel layouts.

use crate::graph::Graph;

/// A graph, and the node of it that each node of the next finer graph became.
pub(super) struct Level {
    pub graph: Graph,
    pub parents: Vec<u32>,
}

/// Pairs each node with its free neighbour of the heaviest edge. Those left over pair with a sibling, so that a star
/// shrinks as fast as a mesh.
fn matching(graph: &Graph, random: &mut fastrand::Rng) -> (Vec<u32>, usize) {
    const FREE: u32 = u32::MAX;
    let (mut parents, mut count, mut order) = (vec![FREE; graph.len()], 0, Vec::from_iter(0..graph.len()));
    order.chunks_mut(1024).for_each(|near| random.shuffle(near));
    let mut group = |parents: &mut [u32], members: &[usize]| {
        members.iter().for_each(|&member| parents[member] = count);
        count += 1;
    };
    for &node in &order {
        let free = graph.arcs(node).filter(|&(other, _)| parents[node] == FREE && parents[other] == FREE);
        let closeness = |&(other, weight): &(usize, f32)| (weight / graph.degree(other) as f32).to_bits();
        if let Some((other, _)) = free.max_by_key(closeness) {
            group(&mut parents, &[node, other]);
        }
    }
    for node in order {
        let left: Vec<usize> =
            graph.arcs(node).map(|(other, _)| other).filter(|&other| parents[other] == FREE).collect();
        left.chunks(2).for_each(|pair| group(&mut parents, pair));
    }
    (parents, count as usize)
}

/// Coarsens a connected graph of strengths until it has at most `least` nodes. The coarsest level is the last.
pub(super) fn levels(graph: &Graph, least: usize, random: &mut fastrand::Rng) -> Vec<Level> {
    let mut levels: Vec<Level> = Vec::new();
    while let Some(finer) = Some(levels.last().map_or(graph, |level| &level.graph)).filter(|finer| finer.len() > least)
    {
        let (parents, count) = matching(finer, random);
        levels.push(Level { graph: finer.quotient(&parents, count), parents });
    }
    levels
}
