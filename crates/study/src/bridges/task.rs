//! The questions about a graph: how a graph with each answer is made, and how any graph's answer is computed.

use fastrand::Rng;
use serde::Serialize;

use crate::graphs::{Graph, shuffled};

/// A distance is asked about as at most so many steps.
pub(super) const STEPS: u32 = 3;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Task {
    Bridge,
    Connected,
    Cycle,
    CutNode,
    Bipartite,
    Distance,
}

pub(super) const TASKS: [(&str, Task); 6] = [
    ("bridge", Task::Bridge),
    ("connected", Task::Connected),
    ("cycle", Task::Cycle),
    ("cut-node", Task::CutNode),
    ("bipartite", Task::Bipartite),
    ("distance", Task::Distance),
];

/// A graph to ask about. The numbers of its nodes are in a random order.
#[derive(Clone, Serialize)]
pub(super) struct Case {
    pub graph: Graph,
    /// The part that each node is in.
    pub parts: Vec<u32>,
    /// The two nodes that the question names, or none.
    pub named: Vec<u32>,
}

/// The answer, with what proves it.
#[derive(Default)]
pub(super) struct Solution {
    pub holds: bool,
    pub edges: Vec<usize>,
    pub nodes: Vec<u32>,
    pub facts: String,
}

impl Case {
    /// Where it can, a question of distance names two nodes that are only just near enough or, unless `holds`, just not.
    pub fn new(graph: &Graph, parts: &[u32], task: Task, holds: bool, random: &mut Rng) -> Self {
        let mut case = Self { graph: graph.clone(), parts: parts.to_vec(), named: Vec::new() }
            .renumbered(&shuffled(graph.nodes, random));
        if task == Task::Distance {
            let pair = |from: u32| {
                Some(vec![
                    from,
                    case.graph.distances(from).iter().position(|&steps| steps == Some(STEPS + u32::from(!holds)))?
                        as u32,
                ])
            };
            case.named = shuffled(graph.nodes, random).into_iter().find_map(pair).unwrap_or(vec![0, 1]);
        }
        case
    }

    fn renumbered(&self, numbers: &[u32]) -> Self {
        let mut parts = vec![0; numbers.len()];
        numbers.iter().zip(&self.parts).for_each(|(&number, &part)| parts[number as usize] = part);
        Self {
            graph: self.graph.renumbered(numbers),
            parts,
            named: self.named.iter().map(|&node| numbers[node as usize]).collect(),
        }
    }

    /// The nodes, with those of one part together.
    pub fn order(&self) -> Vec<u32> {
        let mut order = Vec::from_iter(0..self.graph.nodes as u32);
        order.sort_by_key(|&node| self.parts[node as usize]);
        order
    }

    /// The same case with its nodes numbered in that order.
    pub fn ordered(&self) -> Self {
        let mut numbers = vec![0; self.graph.nodes];
        self.order().into_iter().zip(0..).for_each(|(node, number)| numbers[node as usize] = number);
        self.renumbered(&numbers)
    }

    pub fn matrix(&self) -> String {
        let count = self.graph.nodes;
        let mut cells = ("0 ".repeat(count - 1) + "0\n").repeat(count).into_bytes();
        self.graph
            .edges
            .iter()
            .flat_map(|&[a, b]| [[a, b], [b, a]])
            .for_each(|[row, column]| cells[2 * (row as usize * count + column as usize)] = b'1');
        String::from_utf8_lossy(cells.trim_ascii_end()).into_owned()
    }
}

/// The nodes at an odd distance from the first of their component.
fn odd_nodes(graph: &Graph) -> Vec<bool> {
    let mut steps = vec![None; graph.nodes];
    while let Some(root) = steps.iter().position(Option::is_none) {
        steps.iter_mut().zip(graph.distances(root as u32)).for_each(|(own, found)| *own = own.or(found));
    }
    steps.into_iter().map(|steps| steps.unwrap_or(0) % 2 == 1).collect()
}

fn listed(items: impl Iterator<Item = String>) -> String {
    Some(items.collect::<Vec<_>>().join(", ")).filter(|list| !list.is_empty()).unwrap_or("none".into())
}

impl Task {
    fn part(self, nodes: usize, random: &mut Rng) -> Graph {
        match self {
            Self::Cycle => Graph::tree(nodes, random),
            Self::Bipartite => {
                let tree = Graph::tree(nodes, random);
                let (odd, more) =
                    (odd_nodes(&tree), (0..3 * nodes).map(|_| [(); 2].map(|()| random.u32(..nodes as u32))));
                Graph::new(nodes, more.filter(|&[a, b]| odd[a as usize] != odd[b as usize]).chain(tree.edges))
            }
            _ => loop {
                let part = Graph::scale_free(nodes, 3, random);
                if part.is_three_edge_connected(random) {
                    return part;
                }
            },
        }
    }

    /// Two parts of these sizes, in which only the edges between them decide whether the answer is yes.
    pub fn generate(self, sizes: [usize; 2], holds: bool, random: &mut Rng) -> Case {
        let parts: Vec<u32> = (0..sizes[0] + sizes[1]).map(|node| u32::from(node >= sizes[0])).collect();
        loop {
            let [one, other] = sizes.map(|nodes| self.part(nodes, random));
            let [near, far] = sizes.map(|nodes| shuffled(nodes, random));
            let links = match (self, holds) {
                (Self::Connected, false) => vec![],
                (Self::Bridge | Self::Connected, true) | (Self::Cycle, false) => vec![[near[0], far[0]]],
                (Self::CutNode, true) => vec![[near[0], far[0]], [near[0], far[1]]],
                _ => vec![[near[0], far[0]], [near[1], far[1]]],
            };
            let shift = sizes[0] as u32;
            let edges = one
                .edges
                .into_iter()
                .chain(other.edges.iter().map(|ends| ends.map(|end| end + shift)))
                .chain(links.iter().map(|&[a, b]| [a, b + shift]));
            let case = Case::new(&Graph::new(parts.len(), edges), &parts, self, holds, random);
            if self.solve(&case).holds == holds {
                return case;
            }
        }
    }

    pub fn solve(self, Case { graph, named, .. }: &Case) -> Solution {
        let nodes =
            |has: &dyn Fn(usize) -> bool| Vec::from_iter((0..graph.nodes as u32).filter(|&node| has(node as usize)));
        let edges = |has: &dyn Fn(usize, [usize; 2]) -> bool| {
            Vec::from_iter((0..graph.edges.len()).filter(|&at| has(at, graph.edges[at].map(|end| end as usize))))
        };
        let names =
            |edges: &[usize]| listed(edges.iter().map(|&at| format!("{}–{}", graph.edges[at][0], graph.edges[at][1])));
        match self {
            Self::Bridge => {
                let edges = graph.facts().bridges;
                Solution {
                    holds: !edges.is_empty(),
                    facts: format!("its bridges, the edges that each hold it together, are: {}.", names(&edges)),
                    edges,
                    nodes: Vec::new(),
                }
            }
            Self::Connected => {
                let (steps, components) = (graph.distances(0), graph.facts().components);
                Solution {
                    holds: components == 1,
                    nodes: nodes(&|node| steps[node].is_none()),
                    facts: format!("its number of connected components is {components}."),
                    edges: Vec::new(),
                }
            }
            Self::Cycle => {
                let bridges = graph.facts().bridges;
                let edges = edges(&|at, _| !bridges.contains(&at));
                Solution {
                    holds: !edges.is_empty(),
                    facts: format!("the number of its edges that lie on a cycle is {}.", edges.len()),
                    edges,
                    nodes: Vec::new(),
                }
            }
            Self::CutNode => {
                let cuts = graph.facts().cut_nodes;
                let facts = format!(
                    "its cut nodes, the nodes that each hold it together, are: {}.",
                    listed(cuts.iter().map(usize::to_string))
                );
                Solution {
                    holds: !cuts.is_empty(),
                    nodes: nodes(&|node| cuts.contains(&node)),
                    facts,
                    edges: Vec::new(),
                }
            }
            Self::Bipartite => {
                let odd = odd_nodes(graph);
                let edges = edges(&|_, [a, b]| odd[a] == odd[b]);
                Solution {
                    holds: edges.is_empty(),
                    facts: format!(
                        "the edges that close a cycle of odd length in a breadth-first search are: {}.",
                        names(&edges)
                    ),
                    nodes: nodes(&|node| odd[node]),
                    edges,
                }
            }
            Self::Distance => {
                let ([from, to], [onwards, back]) =
                    ([named[0], named[1]], [0, 1].map(|end| graph.distances(named[end])));
                let length = onwards[to as usize];
                let is_on_path =
                    |a: usize, b: usize| length.is_some() && onwards[a].zip(back[b]).map(|(a, b)| a + b + 1) == length;
                let facts = length.map_or(format!("no path joins node {from} and node {to}."), |length| {
                    format!("the shortest path from node {from} to node {to} has a length of {length}.")
                });
                Solution {
                    holds: length.is_some_and(|length| length <= STEPS),
                    edges: edges(&|_, [a, b]| is_on_path(a, b) || is_on_path(b, a)),
                    nodes: named.clone(),
                    facts,
                }
            }
        }
    }
}
