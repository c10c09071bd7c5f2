//! Trades a little stress for what people see first: fewer and wider crossings, no node on an edge, even spacing.
//!
//! It is simulated annealing (Davidson and Harel, 1996) in which a node tries fifteen places at once, one in each lane
//! beside its own, against only the edges and nodes near it.

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, f32x16};
use fearless_simd_macros::simd;
use rayon::prelude::*;

use crate::distance::Distances;
use crate::graph::Graph;
use crate::measure::crossings;
use crate::plane::{self, Index, LANES, Lanes, TINY, Vec2};

/// Beyond this many nodes, a spring to where a node began stands in for its stress.
pub(super) const MOST_EXACT_NODES: usize = 300;
/// In a larger drawing no single crossing can be seen.
const MOST_NODES: usize = 20_000;
/// How long the lists of what is near each node are trusted.
const SWEEPS_A_SURVEY: usize = 12;

/// What is within this of a node's edges is near it, in lengths of an edge like the next four.
const MARGIN: f32 = 0.6;
/// How far a node should keep from an edge, and from another node.
const CLEARANCE: f32 = 0.3;
const SPACING: f32 = 0.65;
/// The shortest and the longest move that a node tries.
const MOVES: [f32; 2] = [0.04, 1.3];
const MOST_SWEEPS: usize = 150;
/// A crossing counts as one fault, and this much more at no angle.
const SHARPNESS: f32 = 0.4;

/// One run of the annealing.
pub(super) struct Refinement<'a> {
    pub graph: &'a Graph,
    pub distances: &'a Distances,
    pub fixed: &'a [usize],
    /// How many times a node may be compared with an edge or another node. It is counted and not timed, so that the
    /// drawing is the same on any machine.
    pub work: usize,
    /// How many faults an edge of double or no length counts for.
    pub evenness: f32,
}

struct State<'a> {
    graph: &'a Graph,
    /// What a fault costs in stress.
    price: f32,
    evenness: f32,
    /// The share of the usual clearance and spacing that there is room for.
    room: f32,
    /// How many faults a node on an edge or on another node counts for.
    touch: f32,
    positions: Vec<Vec2>,
    near: Vec<Near>,
    tether: Tether<'a>,
}

/// What holds a node in place.
enum Tether<'a> {
    /// The inverse of each distance, row by row.
    Stress(Vec<f32>),
    Spring(&'a [Vec2], Vec<f32>),
}

/// (1 - d² / reach²)² within reach, and nothing beyond.
#[inline(always)]
fn bump<S: Simd>(square: f32x16<S>, reach: f32) -> f32x16<S> {
    let inside = (1.0 - square * (1.0 / (reach * reach))).max(0.0);
    inside * inside
}

/// The cost of each of sixteen places for a node.
#[simd]
fn costs<S: Simd>(simd: S, state: &State, node: usize, places: &Lanes) -> [f32; LANES] {
    let (State { graph, price, positions, .. }, (edges, nodes)) = (state, &state.near[node]);
    let ([x, y], zero) = (places.load(simd), f32x16::splat(simd, 0.0));
    let [mut stress, mut faults, mut touches] = [zero; 3];
    match &state.tether {
        Tether::Stress(inverses) => {
            for (other, &inverse) in positions.iter().zip(&inverses[node * positions.len()..]) {
                let (dx, dy) = (x - other.x, y - other.y);
                let error = (dx * dx + dy * dy).sqrt() * inverse - 1.0;
                stress += error * error;
            }
        }
        Tether::Spring(homes, stiffness) => {
            let (dx, dy) = (x - homes[node].x, y - homes[node].y);
            stress = (dx * dx + dy * dy) * stiffness[node];
        }
    }
    for &other in nodes {
        let (dx, dy) = (x - positions[other as usize].x, y - positions[other as usize].y);
        touches += bump(dx * dx + dy * dy, SPACING * state.room);
    }
    for &[a, b] in edges {
        let (from, way) = (positions[a as usize], positions[b as usize] - positions[a as usize]);
        let (dx, dy, inverse) = (x - from.x, y - from.y, 1.0 / (way.norm_squared() + TINY));
        let along = ((dx * way.x + dy * way.y) * inverse).max(0.0).min(1.0);
        let (dx, dy) = (dx - along * way.x, dy - along * way.y);
        touches += bump(dx * dx + dy * dy, CLEARANCE * state.room * state.room);
    }
    for (end, length) in graph.arcs(node) {
        // The edge, seen from its far end.
        let origin = positions[end];
        let (ex, ey) = (x - origin.x, y - origin.y);
        let square = ex * ex + ey * ey + TINY;
        let (inverse, stretch) = (1.0 / square, square.sqrt() * (1.0 / length) - 1.0);
        faults += stretch * stretch * state.evenness;
        for &[a, b] in edges.iter().filter(|ends| !ends.contains(&(end as u32))) {
            let (a, b) = (positions[a as usize] - origin, positions[b as usize] - origin);
            let (side_a, side_b) = (ey * a.x - ex * a.y, ey * b.x - ex * b.y);
            let (area, sine) = (a.perp(&b), side_a - side_b);
            let crosses = (side_a * side_b).simd_lt(zero) & ((sine - area) * area).simd_gt(zero);
            let widening = sine * sine * inverse * (SHARPNESS / ((a - b).norm_squared() + TINY));
            faults += crosses.select(1.0 + SHARPNESS - widening, zero);
        }
        for &other in nodes.iter().filter(|&&other| other as usize != end) {
            let point = positions[other as usize] - origin;
            let along = ((ex * point.x + ey * point.y) * inverse).max(0.0).min(1.0);
            let (dx, dy) = (ex * along - point.x, ey * along - point.y);
            touches += bump(dx * dx + dy * dy, CLEARANCE * state.room * state.room);
        }
    }
    (stress + (faults + touches * state.touch) * *price).to_array()
}

/// The edges and the nodes near a node's own edges.
type Near = (Vec<[u32; 2]>, Vec<u32>);

/// Where the edges and nodes stood at one time.
struct Survey<'a> {
    graph: &'a Graph,
    positions: &'a [Vec2],
    edges: &'a [[u32; 2]],
    indices: [Index; 2],
}

impl<'a> Survey<'a> {
    fn new(graph: &'a Graph, positions: &'a [Vec2], edges: &'a [[u32; 2]]) -> Self {
        let segments = edges.iter().map(|ends| ends.map(|end| positions[end as usize]));
        let indices = [Index::new(segments), Index::new(positions.iter().map(|&point| [point; 2]))];
        Self { graph, positions, edges, indices }
    }

    fn near(&self, node: usize, margin: f32) -> Near {
        let Self { graph, positions, edges, indices } = self;
        let around = plane::bounds(graph.arcs(node).map(|(end, _)| positions[end]).chain([positions[node]]));
        let mut near: Near = (Vec::with_capacity(64), Vec::with_capacity(32));
        indices[0].near(around, margin, |edge| near.0.push(edges[edge]));
        indices[1].near(around, margin, |other| near.1.push(other as u32));
        near.0.retain(|ends| !ends.contains(&(node as u32)));
        near.1.retain(|&other| other as usize != node);
        near
    }

    fn all(&self, margin: f32) -> Vec<Near> {
        (0..self.graph.len())
            .into_par_iter()
            .with_min_len(MOST_EXACT_NODES)
            .map(|node| self.near(node, margin))
            .collect()
    }

    /// About the work of one sweep, from a sample of the nodes.
    fn work(&self, margin: f32) -> usize {
        let stride = self.graph.len() / 64 + 1;
        let of = |node: usize| {
            let (edges, nodes) = self.near(node, margin);
            (self.graph.degree(node) + 1) * (edges.len() + nodes.len()) + 40
        };
        (0..self.graph.len()).step_by(stride).map(of).sum::<usize>() * stride
    }
}

impl Refinement<'_> {
    fn tether<'a>(&self, start: &'a [Vec2]) -> Tether<'a> {
        let (graph, distances) = (self.graph, self.distances);
        let inverses = |row| distances.lengths(row).map(|length| if length > 0.0 { 1.0 / length } else { 0.0 });
        if graph.len() <= MOST_EXACT_NODES {
            return Tether::Stress((0..graph.len()).flat_map(inverses).collect());
        }
        // The pairs within two edges make up most of how stress curves.
        let stiffness = |node| {
            graph
                .arcs(node)
                .map(|(end, length)| (1.0 + graph.degree(end) as f32 / 4.0) / (length * length))
                .sum::<f32>()
        };
        Tether::Spring(start, (0..graph.len()).map(|node| 0.5 * stiffness(node)).collect())
    }

    /// Returns nothing if the graph is too large or dense for even two sweeps.
    pub fn run(&self, start: &[Vec2], random: &mut fastrand::Rng) -> Option<Vec<Vec2>> {
        let graph = self.graph;
        let is_exact = graph.len() <= MOST_EXACT_NODES;
        if graph.len() > MOST_NODES {
            return None;
        }
        let edges: Vec<[u32; 2]> = graph.edges().map(|(ends, _)| ends.map(|end| end as u32)).collect();
        let [low, high] = plane::bounds(start.iter().copied());
        let room = ((high - low).max() / (graph.len() as f32).sqrt()).clamp(0.3, 1.0);
        let sweep_work =
            Survey::new(graph, start, &edges).work(MARGIN * room) + if is_exact { graph.len().pow(2) } else { 0 };
        let sweeps = Some((self.work / sweep_work).min(MOST_SWEEPS)).filter(|&sweeps| sweeps >= 2)?;
        // Where crossings are many or stress is low, removing each is worth less, or the shape would be lost.
        let worth = || 0.4 * (self.distances.stress(start) + 0.5) / (crossings::count(graph, start) + 1.0);
        let price = if is_exact { worth().min(2.0) } else { 2.0 };
        // A dense graph is drawn small for its nodes, and its cheap crossings must not make touching cheap too.
        let touch = (0.25 / price).clamp(1.0, 8.0);
        let mut state = State {
            graph,
            price,
            evenness: self.evenness,
            room,
            touch,
            positions: start.to_vec(),
            near: Vec::new(),
            tether: self.tether(start),
        };
        // A short run has no time to cool from any heat.
        let heat = 0.6 * price * (sweeps as f32 / 60.0).min(1.0);
        let [close, far] = MOVES;
        let radii: [f32; LANES] =
            std::array::from_fn(
                |lane| if lane == 0 { 0.0 } else { close * libm::powf(far / close, lane as f32 / 15.0) },
            );
        let ways: Vec<Vec2> =
            (0..256).map(|turn| plane::direction(turn as f32 * std::f32::consts::TAU / 256.0)).collect();
        let noise: Vec<f32> = (0..256).map(|at| libm::logf(-libm::logf((at as f32 + 0.5) / 256.0))).collect();
        let mut order: Vec<usize> = (0..graph.len()).filter(|node| self.fixed.binary_search(node).is_err()).collect();
        for sweep in 0..sweeps {
            let left = 1.0 - (sweep + 1) as f32 / sweeps as f32;
            let (temperature, reach) = (heat * (left * 1.15 - 0.15).max(0.0), (0.4 + 0.6 * left.sqrt()) * room);
            if sweep % SWEEPS_A_SURVEY == 0 {
                state.near = Survey::new(graph, &state.positions, &edges).all(MARGIN * reach);
            }
            random.shuffle(&mut order);
            let seed = random.u64(..);
            let choose = |state: &State, node: usize| {
                let mut random = fastrand::Rng::with_seed(seed ^ node as u64);
                let [turns, luck] = [(); 2].map(|()| random.u128(..).to_le_bytes());
                let place =
                    |lane: usize| state.positions[node] + ways[usize::from(turns[lane])] * (radii[lane] * reach);
                let places = Lanes {
                    x: std::array::from_fn(|lane| place(lane).x),
                    y: std::array::from_fn(|lane| place(lane).y),
                };
                let costs = dispatch!(plane::level(), simd => costs(simd, state, node, &places));
                // Gumbel noise makes the least cost a draw from the Boltzmann distribution.
                let cost = |lane: usize| costs[lane] + temperature * noise[usize::from(luck[lane])];
                place((1..LANES).fold(0, |best, lane| if cost(lane) < cost(best) { lane } else { best }))
            };
            if is_exact {
                order.iter().for_each(|&node| state.positions[node] = choose(&state, node));
                continue;
            }
            // The few nodes of a batch are seldom near each other, so they can choose at the same time.
            for batch in order.chunks(graph.len() / 16) {
                let places: Vec<Vec2> = batch.par_iter().with_min_len(16).map(|&node| choose(&state, node)).collect();
                batch.iter().zip(places).for_each(|(&node, place)| state.positions[node] = place);
            }
        }
        Some(state.positions)
    }
}
