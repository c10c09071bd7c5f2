//! Orders of the nodes that keep neighbours together, for the circle and the matrix.

use crate::graph::Graph;
use crate::plane::{self, Vec2};

/// The most pairs of edges that one round of sifting may compare.
const MOST_SIFTED_PAIRS: usize = 30_000_000;

/// The nodes in depth-first order, in which a tree has no crossings on a circle. Neighbours of a lower `rank` are
/// visited first, and larger components before smaller.
pub(super) fn depth_first(graph: &Graph, rank: impl Fn(usize) -> u32) -> Vec<usize> {
    let (mut is_seen, mut order) = (vec![false; graph.len()], Vec::with_capacity(graph.len()));
    let mut stack: Vec<usize> = graph.components().iter().rev().map(|nodes| nodes[nodes.len() - 1] as usize).collect();
    while let Some(node) = stack.pop() {
        if !std::mem::replace(&mut is_seen[node], true) {
            order.push(node);
            let first = stack.len();
            stack.extend(graph.arcs(node).map(|(other, _)| other).filter(|&other| !is_seen[other]));
            stack[first..].sort_by_key(|&other| std::cmp::Reverse((rank(other), graph.degree(other))));
        }
    }
    order
}

pub(crate) fn places(order: &[usize]) -> Vec<usize> {
    let mut places = vec![0; order.len()];
    order.iter().enumerate().for_each(|(place, &node)| places[node] = place);
    places
}

/// Circular sifting (Baur and Brandes, 2004): each node goes to the place within its group where its edges cross the
/// fewest others. Returns whether any moved.
fn sift(graph: &Graph, order: &mut [usize], group: &[u32]) -> bool {
    let (count, mut place, mut has_moved) = (order.len(), places(order), false);
    for node in 0..count {
        let is_own = |at: &usize| group[order[*at]] == group[node];
        let first = (0..=place[node]).rev().take_while(is_own).last().unwrap_or(0);
        let last = (place[node]..count).take_while(is_own).last().unwrap_or(0);
        let home = place[node];
        let shift = |order: &mut [usize], place: &mut [usize], to: usize| {
            let from = place[node];
            if to < from {
                order[to..=from].rotate_right(1)
            } else {
                order[from..=to].rotate_left(1)
            }
            (to.min(from)..=to.max(from)).for_each(|at| place[order[at]] = at);
        };
        shift(order, &mut place, first);
        let (mut change, mut best) = (0, (0, first != home, first));
        for at in first + 1..=last {
            let (next, ahead) = (order[at], |end: u32| (place[end as usize] + count - at) % count);
            for &own in graph.neighbours(node).iter().filter(|&&own| own as usize != next) {
                let others = graph.neighbours(next).iter().filter(|&&other| other as usize != node);
                change += others.map(|&other| ahead(own).cmp(&ahead(other)) as i64).sum::<i64>();
            }
            shift(order, &mut place, at);
            best = best.min((change, at != home, at));
        }
        shift(order, &mut place, best.2);
        has_moved |= best.1;
    }
    has_moved
}

/// An order with few crossings in which each group is one stretch. With `is_ranked` the groups come in the order of
/// their numbers; otherwise those with many edges between them are put side by side.
pub(super) fn grouped(graph: &Graph, group: &[u32], is_ranked: bool) -> Vec<usize> {
    let count = group.iter().max().map_or(0, |&last| last as usize + 1);
    let rank = match is_ranked || count < 2 {
        true => Vec::from_iter(0..count),
        false => places(&grouped(&graph.quotient(group, count), &vec![0; count], true)),
    };
    let mut order = depth_first(graph, |node| group[node]);
    order.sort_by_key(|&node| rank[group[node] as usize]);
    if (2 * graph.edge_count() + graph.len()).pow(2) <= MOST_SIFTED_PAIRS {
        _ = (0..8).all(|_| sift(graph, &mut order, group));
    }
    order
}

/// The nodes on a circle, clockwise from the top, a little under an edge's length apart.
pub(super) fn circle(order: &[usize]) -> Vec<Vec2> {
    let count = order.len() as f32;
    let point = |place: usize| plane::direction(std::f32::consts::TAU * (place as f32 / count - 0.25));
    places(order).into_iter().map(|place| point(place) * (count / 9.0).max(0.8)).collect()
}

/// The nodes on the diagonal of the adjacency matrix.
pub(super) fn diagonal(order: &[usize]) -> Vec<Vec2> {
    places(order).into_iter().map(|place| Vec2::repeat(place as f32)).collect()
}
