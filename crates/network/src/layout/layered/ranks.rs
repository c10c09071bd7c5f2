//! The layer of each node.

use crate::distance::Search;
use crate::graph::Graph;
use crate::layout::order::places;

/// The nodes from the middle of the graph outwards.
fn from_the_middle(graph: &Graph) -> Vec<usize> {
    let (mut search, mut end) = (Search::new(graph), 0);
    let mut sweep = || {
        let distances = search.from(end).to_vec();
        end = search.reached()[graph.len() - 1] as usize;
        distances
    };
    let [_, one, other] = [sweep(), sweep(), sweep()];
    search.from((0..graph.len()).min_by_key(|&node| one[node].max(other[node]).to_bits()).unwrap_or(0));
    search.reached().iter().map(|&node| node as usize).collect()
}

/// An order in which every edge points forwards but those that close a cycle: the reverse of that in which a search
/// from the sources leaves the nodes.
fn topological(graph: &Graph, points: &dyn Fn(usize, usize) -> bool) -> Vec<usize> {
    let mut roots = Vec::from_iter(0..graph.len());
    roots.sort_by_cached_key(|&node| graph.arcs(node).any(|(other, _)| points(other, node)));
    let (mut is_seen, mut order, mut path) = (vec![false; graph.len()], Vec::new(), Vec::new());
    for root in roots {
        path.extend((!std::mem::replace(&mut is_seen[root], true)).then_some((root, 0)));
        while let Some((node, next)) = path.pop() {
            let Some(&other) = graph.neighbours(node).get(next) else {
                order.push(node);
                continue;
            };
            path.push((node, next + 1));
            if points(node, other as usize) && !std::mem::replace(&mut is_seen[other as usize], true) {
                path.push((other as usize, 0));
            }
        }
    }
    order.reverse();
    order
}

/// Each node goes under the longest path to it, and then as near as it can to the side with more of its edges.
pub(super) fn assign(graph: &Graph, points: &dyn Fn(usize, usize) -> bool) -> Vec<usize> {
    let is_directed = graph.edges().any(|([a, b], _)| points(a, b) != points(b, a));
    let order = if is_directed { topological(graph, points) } else { from_the_middle(graph) };
    let (place, mut rank) = (&places(&order), vec![0; graph.len()]);
    let side = |node: usize, is_above: bool| {
        graph.arcs(node).map(|(other, _)| other).filter(move |&other| (place[other] < place[node]) == is_above)
    };
    for &node in &order {
        rank[node] = side(node, true).map(|above| rank[above] + 1).max().unwrap_or(0);
    }
    for (forwards, node) in order.iter().rev().map(|&node| (false, node)).chain(order.iter().map(|&node| (true, node)))
    {
        let (above, below) = (side(node, true).count(), side(node, false).count());
        if !forwards && below >= above {
            rank[node] = side(node, false).map(|below| rank[below] - 1).min().unwrap_or(0);
        } else if forwards && above > below {
            rank[node] = side(node, true).map(|above| rank[above] + 1).max().unwrap_or(0);
        }
    }
    let mut used = rank.clone();
    used.sort_unstable();
    used.dedup();
    rank.iter().map(|own| used.partition_point(|other| other < own)).collect()
}
