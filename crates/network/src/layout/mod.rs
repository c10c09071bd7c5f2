//! Layouts. Each takes a connected graph whose weights are ideal lengths, and a seed.

pub(crate) mod anchor;
mod auto;
mod coarsen;
mod fdp;
mod force_atlas;
mod forces;
mod kamada_kawai;
mod layered;
mod majorization;
pub(crate) mod order;
mod orient;
mod pack;
mod pivot_mds;
mod quadtree;
mod refine;
mod sfdp;
mod sgd;
mod spectral;
mod spring;
pub(crate) mod whole;

use std::str::FromStr;

use crate::graph::Graph;
use crate::plane::Vec2;
use crate::{Error, Watcher};

/// A way of placing nodes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Layout {
    /// Several refined candidates, for a reader to choose among.
    Auto,
    /// One stress layout: [`Self::Sgd`], with pivots in place of all pairs beyond 2,500 nodes.
    Fast,
    /// Stress by stochastic gradient descent over all pairs.
    Sgd,
    /// The same with 200 pivots.
    SparseSgd,
    /// Stress majorization.
    Neato,
    /// Kamada and Kawai's springs.
    KamadaKawai,
    /// ForceAtlas2.
    ForceAtlas2,
    /// Fruchterman and Reingold's forces.
    Spring,
    /// The forces of Graphviz's fdp.
    Fdp,
    /// Multilevel spring-electrical forces.
    Sfdp,
    /// Classical scaling from pivots.
    PivotMds,
    /// Eigenvectors of the Laplacian.
    Spectral,
    /// A circle, in an order with few crossings.
    Circular,
    /// The adjacency matrix, in that same order.
    Matrix,
    /// Layers from the top down, for trees and acyclic graphs.
    Layered,
}

type Method = fn(&Graph, &mut Job) -> Vec<Vec2>;

impl Layout {
    /// Every layout, with its name and then its other names.
    pub const ALL: [(Self, &[&str]); 15] = [
        (Self::Auto, &["auto"]),
        (Self::Fast, &["fast"]),
        (Self::Sgd, &["sgd"]),
        (Self::SparseSgd, &["sparse-sgd", "sparse"]),
        (Self::Neato, &["neato", "stress", "majorization", "stress-majorization"]),
        (Self::KamadaKawai, &["kamada-kawai", "kk"]),
        (Self::ForceAtlas2, &["forceatlas2", "fa2"]),
        (Self::Spring, &["spring", "fruchterman-reingold", "fr"]),
        (Self::Fdp, &["fdp"]),
        (Self::Sfdp, &["sfdp"]),
        (Self::PivotMds, &["pivotmds", "pmds"]),
        (Self::Spectral, &["spectral"]),
        (Self::Circular, &["circular", "circle"]),
        (Self::Matrix, &["matrix", "adjacency-matrix"]),
        (Self::Layered, &["layered", "dot", "sugiyama", "tree"]),
    ];

    /// The eight that Zhang and others (2026) asked people to choose among.
    pub const COMPARED: [Self; 8] = [
        Self::Neato,
        Self::KamadaKawai,
        Self::ForceAtlas2,
        Self::Fdp,
        Self::Sfdp,
        Self::Spring,
        Self::PivotMds,
        Self::Spectral,
    ];

    /// Its name on the command line.
    pub fn name(self) -> &'static str {
        Self::ALL[self as usize].1[0]
    }

    /// The method of a layout that needs only the graph, and the most nodes that a component may have for it.
    fn method(self) -> Option<(Method, usize)> {
        Some(match self {
            Self::Fast => (sgd::fast, usize::MAX),
            Self::Sgd => (sgd::full, 30_000),
            Self::SparseSgd => (sgd::sparse, usize::MAX),
            Self::Neato => (majorization::layout, 15_000),
            Self::KamadaKawai => (kamada_kawai::layout, 15_000),
            Self::ForceAtlas2 => (force_atlas::layout, usize::MAX),
            Self::Spring => (spring::layout, usize::MAX),
            Self::Fdp => (fdp::layout, usize::MAX),
            Self::Sfdp => (sfdp::layout, usize::MAX),
            Self::PivotMds => (pivot_mds::layout, usize::MAX),
            Self::Spectral => (spectral::layout, usize::MAX),
            Self::Auto | Self::Circular | Self::Matrix | Self::Layered => return None,
        })
    }

    /// Whether it minimises stress, and so comes out at the scale of its edges' lengths.
    fn is_stress(self) -> bool {
        matches!(self, Self::Auto | Self::Fast | Self::Sgd | Self::SparseSgd | Self::Neato | Self::KamadaKawai)
    }

    /// Whether nodes have set places in it, which neither pins nor overlaps may change.
    pub(crate) fn is_rigid(self) -> bool {
        matches!(self, Self::Circular | Self::Matrix | Self::Layered)
    }
}

impl FromStr for Layout {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        use crate::attributes::plain;
        let found = Self::ALL.iter().find(|(_, names)| names.iter().any(|own| plain(own) == plain(name)));
        found
            .map(|(layout, _)| *layout)
            .ok_or_else(|| Error::unknown("layout", name, Self::ALL.map(|(_, names)| names[0])))
    }
}

/// The source of chance and the listener of one piece of work.
pub(crate) struct Job<'a> {
    pub random: fastrand::Rng,
    pub watch: Watcher<'a>,
}

impl Job<'_> {
    /// A job for another thread, whose chances do not depend on when that runs.
    fn fork(&mut self) -> Self {
        Self { random: self.random.fork(), watch: self.watch }
    }

    /// Tells the listener of each hundredth of the work on a graph large enough to wait for.
    fn report(&self, graph: &Graph, done: usize, all: usize) {
        if graph.len() > 1000 && done.is_multiple_of(all.div_ceil(100)) {
            (self.watch)(&format!("Placing {}: {}%", scene::number::counted(graph.len(), "node"), done * 100 / all));
        }
    }
}

/// The bends of the edges between two nodes, from the first to the second.
#[derive(Debug, Clone)]
pub(crate) struct Route {
    pub ends: [usize; 2],
    pub bends: Vec<Vec2>,
}

/// Some or all of a drawing.
#[derive(Debug, Clone, Default)]
pub(crate) struct Piece {
    pub positions: Vec<Vec2>,
    pub routes: Vec<Route>,
}

impl From<Vec<Vec2>> for Piece {
    fn from(positions: Vec<Vec2>) -> Self {
        Self { positions, routes: Vec::new() }
    }
}

impl Piece {
    pub fn bounds(&self) -> [Vec2; 2] {
        crate::plane::bounds(self.positions.iter().chain(self.routes.iter().flat_map(|route| &route.bends)).copied())
    }
}

/// Scales a layout so that its edges have their ideal length on the whole, which makes components match.
fn to_unit_edges(graph: &Graph, mut positions: Vec<Vec2>) -> Vec<Vec2> {
    let wanted: f64 = graph.edges().map(|(_, length)| f64::from(length)).sum();
    let drawn: f64 = graph.edges().map(|([a, b], _)| f64::from((positions[a] - positions[b]).norm())).sum();
    positions.iter_mut().for_each(|point| *point *= (wanted / drawn.max(1e-9)) as f32);
    positions
}
