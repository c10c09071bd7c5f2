//! Random graphs, and a user's own as simple ones.

use fastrand::Rng;
use network::{Facts, Layout, Network, Options};
use scene::Point;
use serde::{Deserialize, Serialize};

use crate::Result;
use crate::design::within;

/// An adjacency matrix of more nodes than this fits few models' contexts.
pub(crate) const MOST_NODES: usize = 500;

/// An undirected graph without loops or parallel edges.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Graph {
    pub nodes: usize,
    pub edges: Vec<[u32; 2]>,
}

impl Graph {
    /// Drops loops and repeats, and puts the edges in an order that tells nothing of how they were made.
    pub fn new(nodes: usize, edges: impl IntoIterator<Item = [u32; 2]>) -> Self {
        let edges: std::collections::BTreeSet<[u32; 2]> =
            edges.into_iter().filter(|[a, b]| a != b).map(|[a, b]| [a.min(b), a.max(b)]).collect();
        Self { nodes, edges: edges.into_iter().collect() }
    }

    pub fn of(network: &Network) -> Self {
        Self::new(network.len(), network.edges().iter().map(|edge| edge.ends))
    }

    /// The same, for a study, which takes only so many nodes.
    pub fn of_file(name: &str, network: &Network) -> Result<Self> {
        within(&format!("the number of nodes in {name}"), network.len(), 2..=MOST_NODES).map(|_| Self::of(network))
    }

    pub fn network(&self) -> Network {
        Network::from_edges(self.nodes, self.edges.iter().copied()).expect("its edges are between its nodes")
    }

    pub fn facts(&self) -> Facts {
        self.network().facts()
    }

    pub fn positions(&self, layout: Layout, seed: u64) -> Result<Vec<Point>> {
        let mut drawing = std::sync::Arc::new(self.network())
            .draw(&Options { layouts: vec![layout], seed, ..Options::default() }, &|_| {})?;
        Ok(drawing.candidates.swap_remove(0).positions)
    }

    /// The same graph in which each node has the number in its place.
    pub fn renumbered(&self, numbers: &[u32]) -> Self {
        Self::new(self.nodes, self.edges.iter().map(|ends| ends.map(|end| numbers[end as usize])))
    }

    /// The number of steps from a node to each that it can reach.
    pub fn distances(&self, from: u32) -> Vec<Option<u32>> {
        let mut steps = vec![None; self.nodes];
        steps[from as usize] = Some(0);
        for step in 0.. {
            let ends = self.edges.iter().flat_map(|&[a, b]| [[a, b], [b, a]]);
            let next: Vec<u32> = ends
                .filter(|&[a, b]| steps[a as usize] == Some(step) && steps[b as usize].is_none())
                .map(|[_, b]| b)
                .collect();
            next.iter().for_each(|&node| steps[node as usize] = Some(step + 1));
            if next.is_empty() {
                break;
            }
        }
        steps
    }

    /// Each node is joined to one before it.
    pub fn tree(nodes: usize, random: &mut Rng) -> Self {
        Self::new(nodes, (1..nodes as u32).map(|node| [random.u32(..node), node]))
    }

    /// Barabási and Albert's model, from a star: each new node joins `links` others, chosen by their degrees.
    pub fn scale_free(nodes: usize, links: u32, random: &mut Rng) -> Self {
        let mut edges: Vec<[u32; 2]> = (1..=links).map(|leaf| [0, leaf]).collect();
        for node in links + 1..nodes as u32 {
            let mut targets = std::collections::BTreeSet::new();
            while targets.len() < links as usize {
                targets.insert(edges[random.usize(..edges.len())][random.usize(..2)]);
            }
            edges.extend(targets.into_iter().map(|target| [target, node]));
        }
        Self::new(nodes, edges)
    }

    /// Whether no two edges hold it together. Each node but the first must have an edge to an earlier one.
    ///
    /// Every edge outside a spanning tree gets a random label, and a tree's edge the XOR of the labels that cross it. An
    /// edge is then a bridge if its label is zero, and two are a cut if theirs are equal (Pritchard and Thurimella, 2011).
    pub fn is_three_edge_connected(&self, random: &mut Rng) -> bool {
        let (mut parents, mut sums, mut labels) = (vec![None; self.nodes], vec![0; self.nodes], vec![0]);
        for &[earlier, later] in &self.edges {
            if parents[later as usize].is_none() {
                parents[later as usize] = Some(earlier as usize);
            } else {
                let label = random.u64(..);
                [earlier, later].iter().for_each(|&end| sums[end as usize] ^= label);
                labels.push(label);
            }
        }
        for (node, parent) in parents.into_iter().enumerate().rev().filter_map(|(node, parent)| Some((node, parent?))) {
            sums[parent] ^= sums[node];
            labels.push(sums[node]);
        }
        labels.sort_unstable();
        labels.windows(2).all(|pair| pair[0] != pair[1])
    }
}

/// The numbers below `count` in a random order.
pub(crate) fn shuffled(count: usize, random: &mut Rng) -> Vec<u32> {
    let mut numbers = Vec::from_iter(0..count as u32);
    random.shuffle(&mut numbers);
    numbers
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn three_edge_connectivity_agrees_with_removing_each_edge() {
        let (mut random, mut seen) = (Rng::with_seed(3), [0; 2]);
        for _ in 0..200 {
            let graph = Graph::scale_free(random.usize(6..16), random.u32(2..5), &mut random);
            let without = |edge: &[u32; 2]| {
                Graph::new(graph.nodes, graph.edges.iter().copied().filter(|other| other != edge)).facts()
            };
            let holds = graph.edges.iter().map(without).all(|facts| facts.components == 1 && facts.bridges.is_empty());
            assert_eq!(graph.is_three_edge_connected(&mut random), holds, "{graph:?}");
            seen[usize::from(holds)] += 1;
        }
        assert!(seen.iter().all(|&count| count > 30), "{seen:?}");
    }
}
