//! Communities by the Louvain method (Blondel and others, 2008), with the queue of moves and the connected
//! communities of Leiden (Traag and others, 2019).

use std::collections::VecDeque;

use crate::graph::Graph;

/// Moves dwindle quickly, and on a large graph without structure the rest gain next to nothing.
const MOST_VISITS_A_NODE: usize = 8;

/// Moves each node to the neighbouring community that raises modularity the most.
fn gather(graph: &Graph, volumes: &[f64], random: &mut fastrand::Rng) -> Vec<u32> {
    let all: f64 = volumes.iter().sum();
    let mut community: Vec<u32> = (0..graph.len() as u32).collect();
    let mut queue = VecDeque::from(community.clone());
    queue.make_contiguous().chunks_mut(4096).for_each(|near| random.shuffle(near));
    let (mut totals, mut is_queued) = (volumes.to_vec(), vec![true; graph.len()]);
    let (mut ties, mut met) = (vec![0.0; graph.len()], Vec::new());
    for _ in 0..MOST_VISITS_A_NODE * graph.len() + 1000 {
        let Some(node) = queue.pop_front().map(|node| node as usize) else { break };
        is_queued[node] = false;
        for (other, weight) in graph.arcs(node) {
            met.push(community[other] as usize);
            ties[community[other] as usize] += f64::from(weight);
        }
        let own = community[node] as usize;
        totals[own] -= volumes[node];
        let gain = |to: usize| ties[to] - volumes[node] * totals[to] / all;
        let best = met.iter().fold(own, |best, &to| if gain(to) > gain(best) + 1e-12 { to } else { best });
        met.drain(..).for_each(|to| ties[to] = 0.0);
        totals[best] += volumes[node];
        if best != own {
            community[node] = best as u32;
            let elsewhere = graph.neighbours(node).iter().filter(|&&other| community[other as usize] as usize != best);
            queue.extend(elsewhere.filter(|&&other| !std::mem::replace(&mut is_queued[other as usize], true)));
        }
    }
    community
}

/// Numbers the connected parts of the communities from 0, and counts them.
fn connected(graph: &Graph, community: &[u32]) -> (Vec<u32>, usize) {
    let (mut part, mut count, mut stack) = (vec![u32::MAX; graph.len()], 0, Vec::new());
    for root in 0..graph.len() {
        if part[root] == u32::MAX {
            part[root] = count;
            stack.push(root);
            while let Some(node) = stack.pop() {
                for (other, _) in graph.arcs(node).filter(|&(other, _)| community[other] == community[root]) {
                    if std::mem::replace(&mut part[other], count) == u32::MAX {
                        stack.push(other);
                    }
                }
            }
            count += 1;
        }
    }
    (part, count as usize)
}

fn sum_by(groups: &[u32], count: usize, values: &[f64]) -> Vec<f64> {
    let mut sums = vec![0.0; count];
    groups.iter().zip(values).for_each(|(&group, value)| sums[group as usize] += value);
    sums
}

/// The community of each node, numbered from 0 for the largest, and their modularity. Weights are strengths.
pub(crate) fn detect(graph: &Graph) -> (Vec<u32>, f64) {
    // Facts do not change with the seed of the layout.
    let mut random = fastrand::Rng::with_seed(1);
    let mut volumes: Vec<f64> =
        (0..graph.len()).map(|node| graph.weights(node).iter().map(|&w| f64::from(w)).sum()).collect();
    let (mut community, mut coarse): (Vec<u32>, Option<Graph>) = ((0..graph.len() as u32).collect(), None);
    loop {
        let level = coarse.as_ref().unwrap_or(graph);
        let (part, count) = connected(level, &gather(level, &volumes, &mut random));
        if count == level.len() {
            break;
        }
        community.iter_mut().for_each(|group| *group = part[*group as usize]);
        (volumes, coarse) = (sum_by(&part, count, &volumes), Some(level.quotient(&part, count)));
    }
    let all: f64 = volumes.iter().sum();
    let between: f64 = coarse.as_ref().unwrap_or(graph).edges().map(|(_, weight)| 2.0 * f64::from(weight)).sum();
    let by_chance: f64 = volumes.iter().map(|volume| (volume / all).powi(2)).sum();

    let sizes = sum_by(&community, volumes.len(), &vec![1.0; graph.len()]);
    let mut by_size: Vec<usize> = (0..sizes.len()).collect();
    by_size.sort_by(|&a, &b| sizes[b].total_cmp(&sizes[a]));
    let mut rank = vec![0; sizes.len()];
    by_size.iter().zip(0..).for_each(|(&group, place)| rank[group] = place);
    (
        community.iter().map(|&group| rank[group as usize]).collect(),
        if all > 0.0 { 1.0 - between / all - by_chance } else { 0.0 },
    )
}
