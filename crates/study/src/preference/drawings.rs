//! A graph with its drawings, and the graphs that a study has unless it is given others.

use fastrand::Rng;
use network::{Layout, Sketch, fitted};
use preference::{Judge, Placed};
use scene::Point;
use serde::{Deserialize, Serialize};

use crate::Result;
use crate::graphs::{Graph, shuffled};

/// A stimulus.
#[derive(Serialize, Deserialize)]
pub(super) struct Drawings {
    pub graph: Graph,
    pub layouts: Vec<String>,
    /// For each layout, the place of each node.
    pub points: Vec<Vec<Point>>,
}

impl Drawings {
    pub fn new(graph: Graph, layouts: &[Layout], seed: u64) -> Result<Self> {
        let rounded = |points: Vec<Point>| {
            fitted(&points, 1000.0).iter().map(|point| point.map(|at| (at * 10.0).round() / 10.0)).collect()
        };
        let points = layouts.iter().map(|&layout| graph.positions(layout, seed).map(rounded)).collect::<Result<_>>()?;
        Ok(Self { graph, layouts: layouts.iter().map(|layout| layout.name().into()).collect(), points })
    }

    pub fn sketch(&self, at: usize) -> Result<Sketch> {
        Ok(Sketch::new(&self.graph.network(), &self.points[at])?)
    }

    pub fn shares(&self, judge: &Judge) -> Result<Vec<f64>> {
        let network = self.graph.network();
        let placed = |at: usize| {
            Ok(Placed { network: &network, positions: &self.points[at], measures: self.sketch(at)?.measures() })
        };
        Ok(judge.shares(&(0..self.points.len()).map(placed).collect::<Result<Vec<_>>>()?)?)
    }

    /// What graphs are called similar by: size, density, hubs, communities and bridges, each scaled so that a clear
    /// difference is about one.
    pub fn traits(&self) -> Vec<f64> {
        let (facts, edges) = (self.graph.facts(), self.graph.edges.len().max(1) as f64);
        let hub = f64::from(facts.degrees.iter().copied().max().unwrap_or(0)) / facts.mean_degree().max(1.0);
        vec![
            libm::log(self.graph.nodes as f64) * 2.0,
            facts.mean_degree(),
            libm::log(hub.max(1.0)) * 2.0,
            facts.modularity * 5.0,
            facts.bridges.len() as f64 / edges * 3.0,
        ]
    }
}

/// By turns: a tree with a few more edges, a grid with a few less, a ring with chords, linked clusters, and hubs.
pub(super) fn generate(number: usize, [least, most]: [usize; 2], random: &mut Rng) -> Graph {
    let nodes = random.u32(least as u32..=most as u32);
    let (width, cluster) = (nodes.isqrt() + random.u32(..2), random.u32(4..8));
    let chords = Vec::from_iter((0..nodes / 6).map(|_| [(); 2].map(|()| random.u32(..nodes))));
    let edges: Vec<[u32; 2]> = match number % 5 {
        0 => [Graph::tree(nodes as usize, random).edges, chords].concat(),
        1 => (1..nodes)
            .flat_map(|node| {
                [
                    (node % width > 0 && (node < width || random.f64() < 0.85)).then(|| [node - 1, node]),
                    node.checked_sub(width).map(|above| [above, node]),
                ]
            })
            .flatten()
            .collect(),
        2 => (0..nodes).map(|node| [node, (node + 1) % nodes]).chain(chords).collect(),
        3 => (1..nodes)
            .flat_map(|node| (0..3).map(move |link| (node, link)))
            .filter(|(node, link)| node % cluster > 0 || *link == 0)
            .map(|(node, _)| [random.u32(if node % cluster == 0 { 0 } else { node - node % cluster }..node), node])
            .collect(),
        _ => Graph::scale_free(nodes as usize, 2, random).edges,
    };
    Graph::new(nodes as usize, edges).renumbered(&shuffled(nodes as usize, random))
}
