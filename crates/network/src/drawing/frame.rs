//! The coordinates that a user sees. Pins and an earlier drawing set their scale and origin.

use scene::{Point, Rect};

use crate::attributes::number;
use crate::error::quoted;
use crate::graph::Graph;
use crate::layout::anchor::{self, Anchor};
use crate::plane::Vec2;
use crate::{Error, Layout, Network, Options, Result};

/// An inch in Graphviz's points, which suits Gephi's default sizes too.
const EDGE: f64 = 72.0;
/// Places further out than this could not be told apart from their neighbours.
const FURTHEST: f64 = 1e15;

pub(super) struct Frame {
    /// One for each node, or none at all.
    pub anchors: Vec<Option<Anchor>>,
    places: Vec<Option<Point>>,
    origin: Point,
    /// The length of an ideal edge.
    pub unit: f64,
}

/// The earlier place of each node, and whether it keeps it: all do but those that have gained an edge to another old node.
fn earlier_places(network: &Network, earlier: &Network) -> Result<Vec<Option<(Point, bool)>>> {
    let (before, old) = (earlier.positions(), earlier.simple());
    let was: Vec<Option<usize>> = (0..network.len()).map(|node| earlier.find(network.id(node))).collect();
    let mut places: Vec<_> = was.iter().map(|was| Some((before[(*was)?]?, true))).collect();
    if places.iter().all(Option::is_none) && !network.is_empty() {
        return Error::invalid("the earlier drawing gives no node of this network a position");
    }
    for ends in network.edges.iter().map(|edge| edge.ends.map(|end| end as usize)).filter(|_| old.edge_count() > 0) {
        if matches!(ends.map(|end| was[end]), [Some(a), Some(b)] if a != b && !old.joins(a, b)) {
            ends.iter().for_each(|&end| places[end].iter_mut().for_each(|(_, is_fixed)| *is_fixed = false));
        }
    }
    Ok(places)
}

impl Frame {
    pub fn of(network: &Network, graph: &Graph, options: &Options, layouts: &[Layout]) -> Result<Self> {
        let marks =
            network.node_attributes.playing("pin").next().filter(|_| !layouts.iter().any(|layout| layout.is_rigid()));
        let mut frame = Self { anchors: Vec::new(), places: Vec::new(), origin: [0.0; 2], unit: EDGE };
        if marks.is_none() && options.pins.is_empty() && options.earlier.is_none() {
            return Ok(frame);
        }
        let own = network.positions();
        let mut known = options
            .earlier
            .as_ref()
            .map_or(Ok(vec![None; network.len()]), |earlier| earlier_places(network, earlier))?;
        let is_marked = |node: &usize| {
            marks.and_then(|(_, marks)| marks.get(*node)).is_some_and(|mark| {
                number(mark) == Some(1.0) || ["true", "yes", "y", "x"].contains(&&*mark.to_lowercase())
            })
        };
        (0..network.len())
            .filter(is_marked)
            .for_each(|node| known[node] = own[node].map(|at| (at, true)).or(known[node]));
        for pin in &options.pins {
            let node = network
                .find(&pin.id)
                .ok_or_else(|| Error::unknown("node", &pin.id, network.ids.iter().map(|id| &**id).take(8)))?;
            let Some(at) = pin.at.or(known[node].map(|(at, _)| at)).or(own[node]) else {
                return Error::invalid(format!(
                    "node {} has no position to be pinned at; give one as ID=X,Y",
                    quoted(&pin.id)
                ));
            };
            known[node] = Some((at, true));
        }
        frame.places = known.iter().map(|place| place.map(|(at, _)| at)).collect();
        if !frame.places.iter().flatten().flatten().all(|value| value.abs() < FURTHEST) {
            return Error::invalid("a position is beyond the limit of 1e15");
        }
        let bounds = Rect::around(frame.places.iter().flatten().copied());
        frame.origin = bounds.center();
        frame.unit = anchor::unit(graph, &frame.places)
            .unwrap_or(EDGE)
            .max(bounds.width().max(bounds.height()) / 1e5)
            .max(1e-30);
        let inside = |at: Point| Vec2::from_fn(|axis, _| ((at[axis] - frame.origin[axis]) / frame.unit) as f32);
        frame.anchors =
            known.iter().map(|place| place.map(|(at, is_fixed)| Anchor { at: inside(at), is_fixed })).collect();
        Ok(frame)
    }

    pub fn is_fixed(&self, node: usize) -> bool {
        self.anchors.get(node).copied().flatten().is_some_and(|anchor| anchor.is_fixed)
    }

    /// Positions to a thousandth of an edge or better, and those of fixed nodes exactly as they were given.
    pub fn outside(&self, positions: &[Vec2]) -> Vec<Point> {
        let steps = 10f64.powi(3 - self.unit.log10().floor() as i32);
        let place = |(node, point): (usize, &Vec2)| match self.places.get(node).filter(|_| self.is_fixed(node)) {
            Some(Some(at)) => *at,
            _ => [0, 1]
                .map(|axis| ((self.origin[axis] + f64::from(point[axis]) * self.unit) * steps).round() / steps + 0.0),
        };
        positions.iter().enumerate().map(place).collect()
    }
}
