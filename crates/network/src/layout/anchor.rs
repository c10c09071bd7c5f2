//! Pinned nodes, and the places that nodes had in an earlier drawing.

use super::Job;
use super::sgd::Descent;
use crate::distance::{Distances, Search};
use crate::graph::Graph;
use crate::measure::Similarity;
use crate::plane::Vec2;

/// Where a node is known to be, and whether it must stay there.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Anchor {
    pub at: Vec2,
    pub is_fixed: bool,
}

/// The length of an ideal edge among the anchors: the mean of drawn distance over graph distance, from a few of them.
pub(crate) fn unit(graph: &Graph, places: &[Option<scene::Point>]) -> Option<f64> {
    let known: Vec<(usize, scene::Point)> =
        places.iter().enumerate().filter_map(|(node, at)| Some((node, (*at)?))).collect();
    let (mut search, mut total, mut count) = (Search::new(graph), 0.0, 0.0);
    for &(source, [x, y]) in known.iter().step_by(known.len() / 16 + 1) {
        let distances = search.from(source);
        for &(node, at) in known.iter().filter(|(node, _)| distances[*node].is_normal()) {
            (total, count) = (total + (at[0] - x).hypot(at[1] - y) / f64::from(distances[node]), count + 1.0);
        }
    }
    let spread = || {
        let bounds = scene::Rect::around(known.iter().map(|(_, at)| *at));
        bounds.width().max(bounds.height()) / (graph.len() as f64).sqrt()
    };
    [total / count, spread()].into_iter().find(|unit| unit.is_normal())
}

/// The anchors of one component.
pub(super) struct Anchored {
    known: Vec<(usize, Vec2)>,
    pub fixed: Vec<usize>,
}

impl Anchored {
    pub fn new(anchors: impl Iterator<Item = Option<Anchor>> + Clone) -> Option<Self> {
        let anchors = anchors.enumerate().filter_map(|(node, anchor)| Some((node, anchor?)));
        let fixed = anchors.clone().filter(|(_, anchor)| anchor.is_fixed).map(|(node, _)| node).collect();
        let known: Vec<_> = anchors.map(|(node, anchor)| (node, anchor.at)).collect();
        (!known.is_empty()).then_some(Self { known, fixed })
    }

    /// Lays any layout over the anchors, and bends it so that it meets them: every other node is moved by the mean of
    /// its neighbours' moves.
    pub fn warp(&self, graph: &Graph, mut positions: Vec<Vec2>) -> Vec<Vec2> {
        let (from, to): (Vec<Vec2>, Vec<Vec2>) = self.known.iter().map(|&(node, at)| (positions[node], at)).unzip();
        let fit = Similarity::between(&from, &to);
        positions.iter_mut().for_each(|point| *point = fit.apply(*point));
        let mut moves: Vec<Option<Vec2>> = vec![None; graph.len()];
        self.known.iter().for_each(|&(node, at)| moves[node] = Some(at - positions[node]));
        let mut order: Vec<usize> = self.known.iter().map(|(node, _)| *node).collect();
        for next in 0..graph.len() {
            for (other, _) in graph.arcs(order[next]) {
                if moves[other].is_none() {
                    moves[other] = moves[order[next]];
                    order.push(other);
                }
            }
        }
        let mut moves: Vec<Vec2> = moves.into_iter().flatten().collect();
        for _ in 0..(20_000_000 / graph.edge_count().max(1)).clamp(5, 200) {
            for &node in &order[self.known.len()..] {
                moves[node] = graph.arcs(node).map(|(other, _)| moves[other]).sum::<Vec2>() / graph.degree(node) as f32;
            }
        }
        positions.iter_mut().zip(moves).for_each(|(point, shift)| *point += shift);
        self.known.iter().for_each(|&(node, at)| positions[node] = at);
        positions
    }

    /// Warps a stress layout, and lowers its stress again around the fixed nodes.
    pub fn settle(&self, graph: &Graph, distances: &Distances, positions: Vec<Vec2>, job: &mut Job) -> Vec<Vec2> {
        let start = self.warp(graph, positions);
        let mut positions =
            Descent { graph, distances, reach: 2.0, stiffness: 1.0, fixed: &self.fixed }.run(&start, job);
        if self.fixed.is_empty() {
            let fit = Similarity::between(&positions, &start);
            positions.iter_mut().for_each(|point| *point = fit.apply(*point));
        }
        positions
    }
}
