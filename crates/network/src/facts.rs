//! What is true of a network whatever its drawing suggests. Direction is ignored.

use scene::number::{counted, grouped, value};

use crate::graph::Graph;
use crate::{Network, Options, community, lengths};

/// The most bridges or cut nodes that a description names.
const MOST_NAMED: usize = 25;

/// Computed facts about a network.
#[derive(Debug, Clone, Default)]
pub struct Facts {
    /// The number of connected components.
    pub components: usize,
    /// The edges whose removal would split a component. One of several parallel edges is never a bridge.
    pub bridges: Vec<usize>,
    /// The nodes whose removal would split a component.
    pub cut_nodes: Vec<usize>,
    /// The community of each node, from 0 for the largest.
    pub community: Vec<u32>,
    /// The modularity of those communities.
    pub modularity: f64,
    /// The number of ends of edges at each node, so that a loop counts twice.
    pub degrees: Vec<u32>,
    /// For each node, the part that it would be in with all bridges removed.
    pub sides: Vec<u32>,
}

impl Network {
    /// What is true of it, as a drawing with the default options states it.
    pub fn facts(&self) -> Facts {
        let (_, strengths) = lengths::graphs(self, &Options::default()).expect("any weights can be widths");
        Facts::of(self, &strengths)
    }
}

impl Facts {
    /// Takes time linear in the edges. The weights of `strengths` bear only on the communities.
    pub(crate) fn of(network: &Network, strengths: &Graph) -> Self {
        let (community, modularity) = community::detect(strengths);
        let mut facts = Self { community, modularity, degrees: vec![0; network.len()], ..Self::default() };
        network.edges.iter().flat_map(|edge| edge.ends).for_each(|end| facts.degrees[end as usize] += 1);
        facts.cut(&network.counted());
        let is_bridge = |&edge: &usize| {
            let [a, b] = network.edges[edge].ends.map(|end| facts.sides[end as usize]);
            a != b
        };
        facts.bridges = (0..network.edges.len()).filter(is_bridge).collect();
        facts
    }

    /// Hopcroft and Tarjan's search, without recursion, on a graph whose weights count parallel edges.
    fn cut(&mut self, graph: &Graph) {
        let (mut order, mut low) = (vec![0u32; graph.len()], vec![0u32; graph.len()]);
        let (mut visited, mut splits) = (0, vec![0u32; graph.len()]);
        let (mut path, mut open): (Vec<(usize, usize)>, Vec<usize>) = Default::default();
        self.sides = vec![0; graph.len()];
        for root in 0..graph.len() {
            if order[root] != 0 {
                continue;
            }
            self.components += 1;
            path.push((root, 0));
            while let Some((node, next)) = path.pop() {
                if next == 0 {
                    visited += 1;
                    (order[node], low[node]) = (visited, visited);
                    open.push(node);
                }
                let parent = path.last().map(|(parent, _)| *parent);
                if let Some(other) = graph.neighbours(node).get(next).map(|&other| other as usize) {
                    path.push((node, next + 1));
                    if order[other] == 0 {
                        path.push((other, 0));
                    } else if Some(other) != parent || graph.weights(node)[next] > 1.0 {
                        low[node] = low[node].min(order[other]);
                    }
                    continue;
                }
                if low[node] == order[node] {
                    let first = open.iter().rposition(|&member| member == node).unwrap_or(0);
                    open.drain(first..).for_each(|member| self.sides[member] = node as u32);
                }
                if let Some(parent) = parent {
                    low[parent] = low[parent].min(low[node]);
                    splits[parent] += u32::from(low[node] >= order[parent]);
                }
            }
            splits[root] = splits[root].saturating_sub(1);
        }
        self.cut_nodes = (0..graph.len()).filter(|&node| splits[node] > 0).collect();
    }

    /// The number of communities.
    pub fn communities(&self) -> usize {
        self.community.iter().max().map_or(0, |&last| last as usize + 1)
    }

    /// The mean degree.
    pub fn mean_degree(&self) -> f64 {
        self.degrees.iter().map(|&degree| f64::from(degree)).sum::<f64>() / self.degrees.len().max(1) as f64
    }

    /// One line: the size of the network, its components and its bridges.
    pub fn summary(&self, network: &Network) -> String {
        let edge = if network.is_directed() { "directed edge" } else { "edge" };
        let counts = [
            (network.len(), "node"),
            (network.edges.len(), edge),
            (self.components, "component"),
            (self.bridges.len(), "bridge"),
        ];
        counts.map(|(count, noun)| counted(count, noun)).join(", ")
    }

    /// The facts in sentences, with nodes called as `name` says.
    pub fn describe(&self, network: &Network, name: impl Fn(usize) -> String) -> String {
        let mut sentences = vec![format!("A network of {}.", self.summary(network))];
        let mut list = |heading: &str, items: &[usize], write: &dyn Fn(usize) -> String| {
            let mut named: Vec<String> = items.iter().take(MOST_NAMED).map(|&item| write(item)).collect();
            let more = items.len() - named.len();
            named.extend((more > 0).then(|| format!("and {} more", grouped(&more.to_string()))));
            sentences.push(format!("{heading}: {}.", if items.is_empty() { "none".into() } else { named.join("; ") }));
        };
        let ends = |edge: usize| network.edges[edge].ends.map(|end| name(end as usize)).join(" – ");
        list("Bridges, each of which splits a component if it is removed", &self.bridges, &ends);
        list(&format!("Cut nodes ({})", grouped(&self.cut_nodes.len().to_string())), &self.cut_nodes, &name);
        let busiest = (0..network.len()).rev().max_by_key(|&node| self.degrees[node]);
        if let (Some(node), Some(least)) = (busiest, self.degrees.iter().min()) {
            let (most, mean, modularity) = (self.degrees[node], value(self.mean_degree()), self.modularity);
            sentences.push(format!("Degrees run from {least} to {most} (at {}), with a mean of {mean}.", name(node)));
            sentences.push(format!(
                "Communities by the Louvain method: {}, of modularity {modularity:.2}.",
                self.communities()
            ));
        }
        sentences.join(" ")
    }

    /// For a reader who may get only the start of each list: the largest communities and the nodes of the most edges come first.
    pub fn to_json(&self, network: &Network) -> serde_json::Value {
        let (mut nodes, mut members) = (Vec::from_iter(0..network.len()), vec![Vec::new(); self.communities()]);
        nodes.sort_by_key(|&node| std::cmp::Reverse(self.degrees[node]));
        nodes.iter().for_each(|&node| members[self.community[node] as usize].push(network.id(node)));
        serde_json::json!({
            "nodes": network.len(), "edges": network.edges.len(), "directed": network.is_directed(), "components": self.components,
            "description": self.describe(network, |node| network.id(node).into()),
            "bridges": Vec::from_iter(self.bridges.iter().map(|&edge| network.edges[edge].ends.map(|end| network.id(end as usize)))),
            "cut_nodes": Vec::from_iter(self.cut_nodes.iter().map(|&node| network.id(node))),
            "communities": Vec::from_iter(members.iter().map(|own| serde_json::json!({"members": own}))),
            "modularity": self.modularity,
            "degrees": Vec::from_iter(nodes.iter().map(|&node| (network.id(node), self.degrees[node]))),
            "warnings": network.warnings,
        })
    }
}
