//! A network as its file gives it.

use indexmap::IndexSet;
use scene::Point;

use crate::graph::Graph;
use crate::{Attribute, Attributes, Error, Result};

pub(crate) const MOST_NODES: usize = 10_000_000;
pub(crate) const MOST_EDGES: usize = 50_000_000;

/// An edge from its first end to its second.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[allow(missing_docs, reason = "the names say it all")]
pub struct Edge {
    pub ends: [u32; 2],
    pub directed: bool,
}

/// Nodes and edges with all that is known of them. Loops and parallel edges are kept.
#[derive(Debug, Clone, Default)]
pub struct Network {
    /// Its name, which is the title of its picture.
    pub name: String,
    /// The attributes of its nodes.
    pub node_attributes: Attributes,
    /// The attributes of its edges.
    pub edge_attributes: Attributes,
    /// What was passed over or assumed while it was read.
    pub warnings: Vec<String>,
    pub(crate) ids: IndexSet<Box<str>, foldhash::fast::RandomState>,
    pub(crate) edges: Vec<Edge>,
    /// Whether the file calls the whole of it directed.
    pub(crate) directed: bool,
    /// Whether the attribute `y` grows upwards.
    pub(crate) is_y_up: bool,
}

/// Refuses a number of nodes and edges before any room is taken for them.
pub(crate) fn check_size(nodes: usize, edges: usize) -> Result<()> {
    match (nodes > MOST_NODES, edges > MOST_EDGES) {
        (true, _) => Err(Error::Limit { what: "nodes", limit: MOST_NODES }),
        (_, true) => Err(Error::Limit { what: "edges", limit: MOST_EDGES }),
        _ => Ok(()),
    }
}

impl Network {
    /// An undirected network whose nodes are named by their numbers from 0.
    pub fn from_edges(nodes: usize, edges: impl IntoIterator<Item = [u32; 2]>) -> Result<Self> {
        let mut network = Self::default();
        network.add_numbered(0, nodes)?;
        for ends in edges {
            if ends.iter().any(|&end| end as usize >= nodes) {
                return Error::invalid(format!("the edge {ends:?} has an end that is not among the {nodes} nodes"));
            }
            network.add_edge(ends, false)?;
        }
        Ok(network)
    }

    /// The number of nodes.
    pub fn len(&self) -> usize {
        self.ids.len()
    }

    /// Whether it has no nodes.
    pub fn is_empty(&self) -> bool {
        self.ids.is_empty()
    }

    /// The id of a node.
    pub fn id(&self, node: usize) -> &str {
        &self.ids[node]
    }

    /// The node that has an id.
    pub fn find(&self, id: &str) -> Option<usize> {
        self.ids.get_index_of(id)
    }

    /// The edges, in the order of the file.
    pub fn edges(&self) -> &[Edge] {
        &self.edges
    }

    /// Whether it, or any of its edges, has a direction.
    pub fn is_directed(&self) -> bool {
        self.directed || self.edges.iter().any(|edge| edge.directed)
    }

    /// Gives all edges a direction, or takes it from all.
    pub fn set_directed(&mut self, directed: bool) {
        self.directed = directed;
        self.edges.iter_mut().for_each(|edge| edge.directed = directed);
    }

    /// The places that the file gives its nodes, with y growing downwards.
    pub fn positions(&self) -> Vec<Option<Point>> {
        let [x, y] = ["x", "y"].map(|name| self.node_attributes.get(name));
        let sign = if self.is_y_up { -1.0 } else { 1.0 };
        (0..self.len()).map(|node| Some([x?.number(node)?, y?.number(node)? * sign + 0.0])).collect()
    }

    /// Its simple graph, in which each edge weighs one.
    pub(crate) fn simple(&self) -> Graph {
        self.counted().reweighted(|_| 1.0)
    }

    /// Its simple graph, in which a weight counts the parallel edges.
    pub(crate) fn counted(&self) -> Graph {
        Graph::weighted(self.len(), self.edges.iter().map(|edge| (edge.ends, 1.0)), |a, b| a + b)
    }

    /// The attribute that holds the weights of the edges: the named one, or one of numbers that is called so.
    pub(crate) fn weights(&self, name: Option<&str>) -> Result<Option<(&str, &Attribute)>> {
        let attributes = &self.edge_attributes;
        let Some(name) = name else { return Ok(attributes.playing("weight").find(|(_, one)| one.is_numeric())) };
        match attributes.named(name) {
            Some((name, attribute)) if !attribute.is_numeric() => {
                Error::invalid(format!("\"{name}\" holds text, so it cannot be the weight"))
            }
            None => Err(Error::unknown("edge attribute", name, attributes.iter().map(|(name, _)| name))),
            found => Ok(found),
        }
    }

    /// The node with this id, which is added if it is new.
    pub(crate) fn add_node(&mut self, id: &str) -> Result<u32> {
        if let Some(node) = self.find(id) {
            return Ok(node as u32);
        }
        check_size(self.len() + 1, 0)?;
        Ok(self.ids.insert_full(id.into()).0 as u32)
    }

    pub(crate) fn add_numbered(&mut self, first: usize, count: usize) -> Result<()> {
        check_size(count, 0)?;
        self.ids.extend((first..first + count).map(|number| number.to_string().into()));
        Ok(())
    }

    pub(crate) fn add_edge(&mut self, ends: [u32; 2], directed: bool) -> Result<u32> {
        check_size(0, self.edges.len() + 1)?;
        self.edges.push(Edge { ends, directed });
        Ok(self.edges.len() as u32 - 1)
    }

    /// Adds an edge between two ids.
    pub(crate) fn join(&mut self, source: &str, target: &str, directed: bool) -> Result<u32> {
        let ends = [self.add_node(source)?, self.add_node(target)?];
        self.add_edge(ends, directed)
    }

    pub(crate) fn finish(mut self) -> Self {
        self.node_attributes.finish();
        self.edge_attributes.finish();
        self
    }
}
