//! Geometric measures of a straight-line drawing. None depends on its scale or on how its nodes are numbered, and
//! direction, weights, loops and parallel edges are ignored.

pub(crate) mod crossings;
mod procrustes;
mod symmetry;

pub(crate) use procrustes::Similarity;
use rayon::prelude::*;
use scene::{Point, Rect};
use serde::Serialize;

use crate::distance::Search;
use crate::graph::Graph;
use crate::plane::{self, Index, TINY, Vec2};
use crate::{Error, Network, Result};

/// Up to this many nodes every one is looked at; beyond, a sample.
const MOST_EXACT_NODES: usize = 500;

/// What can be measured of a drawing. "The spacing" is the distance that its nodes would keep if they filled a square
/// as wide as the drawing.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize)]
pub struct Measures {
    /// The number of distinct edges.
    #[serde(skip)]
    pub edges: usize,
    /// The mean of (drawn distance / graph distance - 1)² over connected pairs, at the best scale.
    pub stress: f64,
    /// The number of pairs of edges that cross.
    pub crossings: f64,
    /// The mean acute angle of the crossings in degrees; 90 without any.
    pub crossing_angle: f64,
    /// The mean, over nodes with several edges, of the least angle between them as a share of the even angle.
    pub angular_resolution: f64,
    /// The standard deviation of the lengths of edges, over their mean.
    pub edge_length_spread: f64,
    /// The mean Jaccard similarity of a node's neighbours and as many nearest nodes.
    pub neighbourhood_preservation: f64,
    /// How far the nearest node comes inside half the spacing, on average, from 0 to 1.
    pub node_occlusion: f64,
    /// How far the nearest foreign edge comes inside a fifth of the spacing, on average, from 0 to 1.
    pub edge_occlusion: f64,
    /// The share of edges that fall on an edge under the best mirror or half turn.
    pub symmetry: f64,
    /// Whether any of these was estimated from a sample.
    pub estimated: bool,
}

/// The numbers below `count`, each once, in an order of which every start is an even sample.
fn scattered(count: usize) -> impl Iterator<Item = usize> + Clone {
    let bits = count.next_power_of_two().trailing_zeros();
    let shuffle = move |at: usize| {
        (at.wrapping_mul(0x9e37_79b1) & ((1 << bits) - 1)).reverse_bits().checked_shr(usize::BITS - bits).unwrap_or(0)
    };
    (0..1 << bits).map(shuffle).filter(move |&at| at < count)
}

fn mean(values: impl Iterator<Item = f64>) -> Option<f64> {
    let (sum, count) = values.fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
    (count > 0.0).then(|| sum / count)
}

/// The mean of `of` over a sample of items, which ends early once the work that `of` counts is past `most_work`.
fn sampled_mean(
    items: impl Iterator<Item = usize>,
    most_work: usize,
    of: impl Fn(usize, &mut usize) -> f64,
) -> Option<f64> {
    let mut work = 0;
    mean(items.map_while(|item| (work <= most_work).then(|| of(item, &mut work))))
}

/// Points of any size and place, brought to where 32 bits hold them well.
fn normalised(points: &[Point]) -> Vec<Vec2> {
    let bounds = Rect::around(points.iter().map(|point| point.map(|value| value / 4.0)));
    // A power of two changes no digit, so points in a line stay in it.
    let side = bounds.width().max(bounds.height()).max(1e-300).log2().ceil().exp2();
    points
        .iter()
        .map(|[x, y]| {
            Vec2::new(((x / 4.0 - bounds.left) / side * 64.0) as f32, ((y / 4.0 - bounds.top) / side * 64.0) as f32)
        })
        .collect()
}

/// The sums from which stress follows, and the neighbourhood's preservation, as seen from one node.
fn seen_from(graph: &Graph, positions: &[Vec2], source: usize, hops: &[f32]) -> ([f64; 3], Option<f64>) {
    let mut drawn: Vec<f32> = positions.iter().map(|point| (point - positions[source]).norm()).collect();
    let ratios =
        drawn.iter().zip(hops).filter(|(_, hops)| hops.is_normal()).map(|(drawn, hops)| f64::from(drawn / hops));
    let sums =
        ratios.fold([0.0; 3], |[count, sum, squares], ratio| [count + 1.0, sum + ratio, squares + ratio * ratio]);
    let degree = graph.degree(source);
    let neighbours: Vec<f32> = graph.arcs(source).map(|(other, _)| drawn[other]).collect();
    let furthest = neighbours.iter().copied().fold(0.0, f32::max);
    drawn.retain(|&distance| distance <= furthest);
    let reach = *drawn.select_nth_unstable_by(degree, f32::total_cmp).1;
    // Nodes that tie for the last places share them.
    let count = |distances: &[f32], order| {
        distances.iter().filter(|distance| distance.total_cmp(&reach) == order).count() as f64
    };
    let [nearer, tied] = [std::cmp::Ordering::Less, std::cmp::Ordering::Equal];
    let places = (degree as f64 + 1.0 - count(&drawn, nearer)) / count(&drawn, tied);
    let shared = count(&neighbours, nearer) + count(&neighbours, tied) * places;
    (sums, (degree > 0).then(|| shared / (2.0 * degree as f64 - shared)))
}

fn angular_resolution(graph: &Graph, positions: &[Vec2], node: usize) -> Option<f64> {
    use std::f32::consts::TAU;
    let mut angles: Vec<f32> =
        graph.arcs(node).map(|(other, _)| plane::angle(positions[other] - positions[node])).collect();
    angles.sort_unstable_by(f32::total_cmp);
    let least = angles.windows(2).map(|pair| pair[1] - pair[0]).reduce(f32::min)?;
    Some(f64::from(least.min(angles[0] + TAU - angles[angles.len() - 1]).max(0.0) * angles.len() as f32 / TAU))
}

/// The measures that look only at a node's surroundings.
fn local(graph: &Graph, positions: &[Vec2], most_pairs: usize) -> Measures {
    let [low, high] = plane::bounds(positions.iter().copied());
    let spacing = (high - low).max() / (graph.len().max(1) as f32).sqrt() + 1e-6;
    let (segments, ends) = (crossings::segments(graph, positions), Vec::from_iter(graph.edges().map(|(ends, _)| ends)));
    let (edges, nodes) = (Index::new(segments.iter().copied()), Index::new(positions.iter().map(|&point| [point; 2])));
    let sample = || scattered(graph.len()).take(MOST_EXACT_NODES);
    let intrusion = |index: &Index, reach: f32, distance: &dyn Fn(usize, usize) -> Option<f32>| {
        let of = |node: usize, work: &mut usize| {
            let mut least = reach;
            index.near([positions[node]; 2], reach, |other| {
                (least, *work) = (least.min(distance(node, other).unwrap_or(reach)), *work + 1);
            });
            f64::from(1.0 - least / reach)
        };
        sampled_mean(sample(), most_pairs, of).unwrap_or(0.0)
    };
    let lengths = || segments.iter().map(|[a, b]| f64::from((a - b).norm()));
    let usual = mean(lengths()).unwrap_or(0.0);
    let crossed = crossings::among(&segments, &edges, most_pairs);
    Measures {
        edges: segments.len(),
        crossings: crossed.count,
        crossing_angle: crossed.angle,
        angular_resolution: mean(sample().filter_map(|node| angular_resolution(graph, positions, node))).unwrap_or(1.0),
        edge_length_spread: mean(lengths().map(|length| (length - usual).powi(2))).unwrap_or(0.0).sqrt()
            / (usual + f64::from(TINY)),
        node_occlusion: intrusion(&nodes, spacing / 2.0, &|node, other| {
            (node != other).then(|| (positions[node] - positions[other]).norm())
        }),
        edge_occlusion: intrusion(&edges, spacing / 5.0, &|node, edge| {
            (!ends[edge].contains(&node)).then(|| plane::distance_to_segment(positions[node], segments[edge]))
        }),
        symmetry: symmetry::of(graph, positions, &segments, &nodes, spacing / 4.0),
        estimated: !crossed.is_exact || graph.len() > MOST_EXACT_NODES,
        ..Measures::default()
    }
}

/// Measures several drawings of one unweighted graph, on the same sample if it is large.
pub(crate) fn all(graph: &Graph, drawings: &[&[Vec2]]) -> Vec<Measures> {
    let is_small = graph.len() <= MOST_EXACT_NODES;
    let sources: Vec<usize> = scattered(graph.len())
        .take(if is_small { graph.len() } else { (20_000_000 / graph.len()).clamp(16, 64) })
        .collect();
    let look = |search: &mut Search, &source: &usize| {
        let hops = search.from(source);
        drawings.iter().map(|positions| seen_from(graph, positions, source, hops)).collect::<Vec<_>>()
    };
    let views: Vec<_> = sources.par_iter().map_with(Search::new(graph), look).collect();
    let measure = |(at, positions): (usize, &&[Vec2])| {
        let [count, sum, squares] = [0, 1, 2].map(|part| views.iter().map(|view| view[at].0[part]).sum::<f64>());
        Measures {
            stress: if squares > 0.0 { (1.0 - sum * sum / (squares * count)).max(0.0) } else { f64::from(count > 0.0) },
            neighbourhood_preservation: mean(views.iter().filter_map(|view| view[at].1)).unwrap_or(1.0),
            ..local(graph, positions, if is_small { 2_000_000 } else { (20 * graph.len()).max(100_000) })
        }
    };
    drawings.par_iter().enumerate().map(measure).collect()
}

/// A drawing from anywhere: places, and straight edges between them.
#[derive(Debug, Clone)]
pub struct Sketch {
    graph: Graph,
    positions: Vec<Vec2>,
}

impl Sketch {
    /// From a place for each node of a network.
    pub fn new(network: &Network, positions: &[Point]) -> Result<Self> {
        if positions.len() != network.len() || !positions.as_flattened().iter().all(|value| value.is_finite()) {
            return Error::invalid("each node needs a position of two finite numbers");
        }
        Ok(Self { graph: network.simple(), positions: normalised(positions) })
    }

    /// From the places that a network's file gives.
    pub fn of(network: &Network) -> Result<Self> {
        let positions = network.positions();
        if let Some(node) = positions.iter().position(Option::is_none) {
            let id = crate::error::quoted(network.id(node));
            return Error::invalid(format!("node {id} has no position; `chartsight draw -o FILE.json` gives it one"));
        }
        Self::new(network, &Vec::from_iter(positions.into_iter().flatten()))
    }

    /// The numbers of its nodes and of its distinct edges.
    pub fn size(&self) -> [usize; 2] {
        [self.graph.len(), self.graph.edge_count()]
    }

    /// The same edges between other places.
    pub fn moved(&self, place: impl FnMut(Point) -> Point) -> Self {
        let points: Vec<Point> = self.positions.iter().map(|point| point.cast().into()).map(place).collect();
        Self { graph: self.graph.clone(), positions: normalised(&points) }
    }

    /// The median length of its edges, in the units of [`Self::moved`].
    pub fn edge_length(&self) -> f64 {
        let mut lengths: Vec<f32> =
            crossings::segments(&self.graph, &self.positions).iter().map(|[a, b]| (a - b).norm()).collect();
        lengths.sort_by(f32::total_cmp);
        lengths.get(lengths.len() / 2).map_or(0.0, |&length| f64::from(length))
    }

    /// Its measures.
    pub fn measures(&self) -> Measures {
        all(&self.graph, &[&self.positions])[0]
    }

    /// One minus the Procrustes disparity: 1 for the same drawing moved, scaled, turned or mirrored. There is none
    /// unless both have the same edges between the same node numbers.
    pub fn similarity(&self, other: &Self) -> Option<f64> {
        let is_same = self.graph.len() == other.graph.len() && self.graph.edges().eq(other.graph.edges());
        is_same.then(|| Similarity::between(&self.positions, &other.positions).fit)
    }
}
