//! The layered layout (Sugiyama, Tagawa and Toda, 1981): edges point down wherever no cycle forbids it, and bend
//! around the nodes of the layers that they pass.

mod crossings;
mod ranks;
mod spacing;

use super::{Piece, Route};
use crate::graph::Graph;
use crate::plane::Vec2;
use crate::{Error, Result};

const MOST_BENDS: usize = 2_000_000;
/// The room that an edge takes in a layer that it passes.
const BEND_WIDTH: f32 = 0.16;

/// Nodes and then bends, joined only between neighbouring layers.
struct Hierarchy {
    layers: Vec<Vec<usize>>,
    /// The neighbours of each in the layer above and in the layer below.
    sides: [Vec<Vec<usize>>; 2],
    widths: Vec<f32>,
    nodes: usize,
}

/// `points` tells whether an edge leads from one node to another, and `widths` how much room each node needs.
pub(super) fn layout(graph: &Graph, points: &dyn Fn(usize, usize) -> bool, mut widths: Vec<f32>) -> Result<Piece> {
    let mut rank = ranks::assign(graph, points);
    let downwards = |([a, b], _): ([usize; 2], f32)| if rank[a] < rank[b] { [a, b] } else { [b, a] };
    let edges: Vec<[usize; 2]> = graph.edges().map(downwards).collect();
    let bends: usize = edges.iter().map(|&[a, b]| rank[b] - rank[a] - 1).sum();
    if bends > MOST_BENDS {
        return Error::invalid("in layers its edges would have over 2,000,000 bends; choose another layout");
    }
    let (mut sides, mut chains) = ([(); 2].map(|()| vec![Vec::new(); graph.len() + bends]), Vec::new());
    for [top, bottom] in edges {
        let first = rank.len();
        rank.extend(rank[top] + 1..rank[bottom]);
        let mut above = top;
        for below in (first..rank.len()).chain([bottom]) {
            sides[0][below].push(above);
            sides[1][std::mem::replace(&mut above, below)].push(below);
        }
        chains.extend((rank.len() > first).then_some(([top, bottom], first..rank.len())));
    }
    widths.resize(rank.len(), BEND_WIDTH);
    let layers = vec![Vec::new(); rank.iter().max().map_or(0, |last| last + 1)];
    let mut hierarchy = Hierarchy { layers, sides, widths, nodes: graph.len() };
    hierarchy.untangle(&rank);
    let across = hierarchy.space();

    // Layers move apart in a wide drawing, so that its edges do not lie flat.
    let width = across.iter().copied().fold(f32::MIN, f32::max) - across.iter().copied().fold(f32::MAX, f32::min);
    let gap = (width / 2.5 / hierarchy.layers.len() as f32).max(0.9);
    let point = |item: usize| Vec2::new(across[item], rank[item] as f32 * gap);
    let routes = chains.into_iter().map(|(ends, bends)| Route { ends, bends: bends.map(point).collect() }).collect();
    Ok(Piece { positions: (0..graph.len()).map(point).collect(), routes })
}
