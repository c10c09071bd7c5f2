//! A drawing for a viewer that pans, zooms and moves its nodes.

use scene::{Color, Geometry, Point, Rect, Scene};
use serde::Serialize;

use super::{Fit, View, edges};
use crate::plane::Vec2;
use crate::{Candidate, Drawing, Error, Layout, Options, Result};

/// The first candidate in the pixels of its picture.
#[derive(Debug, Clone, Serialize)]
pub struct Live<'a> {
    /// The pixels to one unit of the candidate's positions.
    pub scale: f64,
    /// Each node's id.
    pub ids: Vec<&'a str>,
    /// Each node's name in full.
    pub names: Vec<String>,
    /// Whether the picture shows the names.
    pub is_labelled: bool,
    /// Each node's number of edges.
    pub degrees: &'a [u32],
    /// Each node's colour.
    pub colors: &'a [Color],
    /// Each node's x, y and radius.
    pub discs: Vec<[f64; 3]>,
    /// The edges that look alike, from the back to the front.
    pub strokes: Vec<Strokes>,
    /// The names of the nodes' attributes, each with whether it holds numbers.
    pub attributes: Vec<(&'a str, bool)>,
    /// What the picture says under it.
    pub notes: &'a [String],
}

/// Edges that look alike.
#[derive(Debug, Clone, Serialize)]
#[allow(missing_docs, reason = "the names say it all")]
pub struct Strokes {
    pub color: Color,
    pub width: f64,
    pub opacity: f64,
    pub is_directed: bool,
    /// Of each, its source and its target, and then the x and y of each point where it bends.
    pub edges: Vec<(u32, u32, Vec<f64>)>,
}

fn rounded(length: f64) -> f64 {
    (length * 100.0).round() / 100.0
}

impl Drawing {
    /// The first candidate for a viewer. A matrix has none.
    pub fn live(&self) -> Result<Live<'_>> {
        let (candidate, network, look) = (self.best(), &*self.network, &self.look);
        if candidate.layout == Layout::Matrix {
            return Error::invalid("a matrix has no nodes to move; choose another layout");
        }
        let fit = Fit::of(&candidate.piece, candidate.layout, look);
        let (scale, first) =
            (fit.scale / self.unit, candidate.positions.first().zip(candidate.piece.positions.first()));
        let origin = first.map_or([0.0; 2], |(outer, inner)| {
            [0, 1].map(|axis| outer[axis] * scale - f64::from(inner[axis]) * fit.scale)
        });
        let view = View {
            drawing: self,
            candidate,
            room: Rect::between([0.0; 2], [fit.width, fit.height]),
            scale: fit.scale,
            origin,
        };
        let mut strokes = std::collections::BTreeMap::new();
        edges::each(&view, false, |edge, pen, line| {
            let (crate::Edge { ends: [source, target], directed, .. }, width) =
                (network.edges[edge], (pen.width * 10.0).round() / 10.0);
            let new =
                || Strokes { color: pen.color, width, opacity: pen.opacity, is_directed: directed, edges: Vec::new() };
            let bends = line[1..line.len() - 1].iter().flat_map(|bend| [bend.x, bend.y].map(rounded)).collect();
            strokes
                .entry((pen.is_proof, width.to_bits(), pen.color.0, directed))
                .or_insert_with(new)
                .edges
                .push((source, target, bends));
        });
        let (nodes, disc) =
            (|| 0..network.len(), |node: usize| [view.center(node)[0], view.center(node)[1], view.radius(node)]);
        Ok(Live {
            scale,
            ids: nodes().map(|node| network.id(node)).collect(),
            names: nodes().map(|node| look.names.call(network, node)).collect(),
            is_labelled: look.names.is_shown,
            degrees: &self.facts.degrees,
            colors: &look.colors,
            discs: nodes().map(|node| disc(node).map(rounded)).collect(),
            strokes: strokes.into_values().collect(),
            attributes: network
                .node_attributes
                .iter()
                .map(|(name, attribute)| (name, attribute.is_numeric()))
                .collect(),
            notes: &look.notes,
        })
    }

    /// The legend of colours and edges alone, on a page of some width.
    pub fn legend(&self, width: f64) -> Scene {
        let mut shapes = Vec::new();
        let height = self.look.legend(Rect::between([0.0; 2], [width, 0.0]), 0.0, &mut shapes);
        let words = shapes
            .iter()
            .filter_map(|shape| if let Geometry::Text(text) = &shape.geometry { Some(&*text.content) } else { None });
        Scene { width, height, title: "Legend".into(), description: words.collect::<Vec<_>>().join(", "), shapes }
    }

    /// A small picture of a candidate, with no text.
    pub fn thumbnail(&self, candidate: &Candidate, [width, height]: Point) -> Scene {
        let mut shapes = Vec::new();
        self.sketch(candidate, Rect::between([0.0; 2], [width, height]), &mut shapes);
        Scene { width, height, shapes, ..Scene::default() }
    }

    /// The same positions and sizes, with the colours, labels, highlight and title of other options.
    pub fn restyled(mut self, options: &Options) -> Result<Self> {
        super::Look::check(&self.network, options)?;
        self.look = super::Look::new(&self.network, &self.facts, super::Names::of(&self.network, options)?, options)?;
        Ok(self)
    }

    /// The same drawing with another candidate first, and some of that one's nodes moved to other positions.
    pub fn adjusted(mut self, candidate: usize, moves: &[(String, Point)]) -> Result<Self> {
        let Some(leading) = self.candidates.get_mut(..=candidate) else {
            return Error::invalid("there is no such candidate");
        };
        leading.rotate_right(1);
        let Candidate { positions, piece, .. } = &mut leading[0];
        for (id, to) in moves {
            let node = self.network.find(id).ok_or_else(|| Error::unknown("node", id, []))?;
            let shift = Vec2::from_fn(|axis, _| ((to[axis] - positions[node][axis]) / self.unit) as f32);
            if !shift.iter().all(|edges| edges.abs() < 1e5) {
                return Error::invalid("a node cannot be moved more than 100,000 lengths of an edge");
            }
            (positions[node], piece.positions[node]) = (*to, piece.positions[node] + shift);
            piece.routes.retain(|route| !route.ends.contains(&node));
        }
        Ok(self)
    }
}
