//! Stress by stochastic gradient descent (Zheng, Pawar and Goodman, 2019), with their step and its decay.
//!
//! They visit pairs one by one in random order. Here a random source pulls all other nodes at once, which reads
//! memory in order and fills every lane, and each pair is met once from either end. The sparse model (Ortmann, Klimenta
//! and Brandes, 2017) has only pivots for sources, and makes up for the near pairs with edges and pairs of siblings.

use fearless_simd::dispatch;
use fearless_simd::prelude::*;
use fearless_simd_macros::simd;
use rayon::prelude::*;

use super::{Job, pivot_mds};
use crate::distance::{Distances, PARALLEL_CELLS};
use crate::graph::Graph;
use crate::plane::{self, Lanes, TINY, Vec2};

/// Up to this many nodes, all distances are quicker to use than a sample is to make up for.
const MOST_FULL_NODES: usize = 2500;
/// Up to this many nodes, chance decides how a graph unfolds; beyond, its far pairs do.
const MOST_SMALL_NODES: usize = 200;
/// The share of an edge's error that the last epoch corrects.
const LAST_STEP: f32 = 0.03;
/// The lanes that stay in the first cache while a batch of sources pulls them.
const CHUNK: usize = 64;

/// A source as it stood when its batch began, so that the order in which threads run does not matter.
struct Pull {
    row: usize,
    from: Vec2,
    step: f32,
}

/// A pivot stands for nodes that are spread around it, so both distances to it are taken as if it lay the root of `blur`
/// above the plane. Otherwise each pivot would dent the drawing near it.
#[simd]
fn pull<S: Simd>(simd: S, lanes: &mut [Lanes], first: usize, pulls: &[Pull], distances: &Distances, blur: f32) {
    for &Pull { row, from, step } in pulls {
        for (points, cells) in lanes.iter_mut().zip(&distances.row(row)[first..]) {
            let ([x, y], length) = (points.load(simd), distances.load(simd, cells));
            let (dx, dy, square) = (x - from.x, y - from.y, length * length + blur);
            let wanted = if blur > 0.0 { square.sqrt() } else { length };
            let drawn = (dx * dx + dy * dy + (blur + TINY)).sqrt();
            // Half the error, times min(step / wanted², 1), over the drawn distance, with one division.
            let share = square.min(step) * (drawn - wanted) / ((square + square) * drawn + TINY);
            *points = Lanes::of(x - dx * share, y - dy * share);
        }
    }
}

/// About the squared gap between pivots in the drawing.
fn blur(distances: &Distances, lanes: &[Lanes]) -> f32 {
    let pivots: Vec<Vec2> = distances.sources.iter().map(|&source| Lanes::get(lanes, source as usize)).collect();
    let center = plane::centroid(&pivots);
    5.0 * pivots.iter().map(|pivot| (pivot - center).norm_squared()).sum::<f32>() / (pivots.len() as f32).powi(2)
}

/// Steps on the edges, and on a fresh draw of the pairs that have a neighbour in common.
fn near_pairs(graph: &Graph, positions: &mut [Vec2], step: f32, random: &mut fastrand::Rng) {
    let mut relax = |a: usize, b: usize, wanted: f32, count: f32| {
        let (from, to) = (positions[a], positions[b]);
        let drawn = ((from - to).norm_squared() + TINY).sqrt();
        let shift = (from - to) * ((count * step / (wanted * wanted)).min(1.0) * (drawn - wanted) / (2.0 * drawn));
        (positions[a], positions[b]) = (from - shift, to + shift);
    };
    for node in 0..graph.len() {
        let (neighbours, lengths) = (graph.neighbours(node), graph.weights(node));
        let count = neighbours.len();
        let offset = if count > 2 { random.usize(1..count) } else { 1 };
        for (at, (&other, &length)) in neighbours.iter().zip(lengths).enumerate() {
            let next = if at + offset < count { at + offset } else { at + offset - count };
            if count > 1 && !graph.joins(other as usize, neighbours[next] as usize) {
                relax(other as usize, neighbours[next] as usize, length + lengths[next], (count - 1) as f32 / 2.0);
            }
            if node < other as usize {
                relax(node, other as usize, length, 1.0);
            }
        }
    }
}

/// One run of the descent.
pub(super) struct Descent<'a> {
    pub graph: &'a Graph,
    pub distances: &'a Distances,
    /// Pairs up to this far apart are set right by the first step that meets them.
    pub reach: f32,
    /// The share of their due that the near pairs of the sparse model weigh.
    pub stiffness: f32,
    /// The nodes that stay where they start.
    pub fixed: &'a [usize],
}

impl Descent<'_> {
    pub fn run(&self, start: &[Vec2], job: &mut Job) -> Vec<Vec2> {
        let Self { graph, distances, .. } = *self;
        let (mut lanes, sources) = (Lanes::pack(start), distances.sources.len());
        // Small steps from a good start need few epochs.
        let epochs = if graph.len() <= MOST_SMALL_NODES {
            30
        } else if self.reach <= 2.0 {
            10
        } else {
            20
        };
        let mean_share = graph.len() as f32 / sources as f32;
        let (first, last) = (self.reach * self.reach / mean_share, LAST_STEP / mean_share);
        let is_parallel = graph.len() > 2 * CHUNK * plane::LANES;
        let batch = if is_parallel { (PARALLEL_CELLS * 8 / graph.len()).max(16) } else { 1 + sources / 16 };
        let (mut order, mut pulls): (Vec<usize>, Vec<Pull>) = ((0..sources).collect(), Vec::new());
        for epoch in 0..epochs {
            job.report(graph, epoch, epochs);
            let step = first * libm::powf((last / first).min(1.0), epoch as f32 / (epochs - 1) as f32);
            let blur = if distances.is_complete() { 0.0 } else { blur(distances, &lanes) };
            job.random.shuffle(&mut order);
            for rows in order.chunks(batch) {
                let from = |row: usize| Lanes::get(&lanes, distances.sources[row] as usize);
                pulls.clear();
                pulls.extend(rows.iter().map(|&row| Pull { row, from: from(row), step: step * distances.shares[row] }));
                let work = |first, lanes: &mut [Lanes]| dispatch!(plane::level(), simd => pull(simd, lanes, first, &pulls, distances, blur));
                if is_parallel {
                    lanes.par_chunks_mut(CHUNK).enumerate().for_each(|(chunk, lanes)| work(chunk * CHUNK, lanes));
                } else {
                    work(0, &mut lanes);
                }
                self.fixed.iter().for_each(|&node| Lanes::set(&mut lanes, node, start[node]));
            }
            // Among a million nodes the near pairs weigh so little that their last steps would move nothing.
            if !distances.is_complete() && step * self.stiffness > 5e-4 {
                let mut positions = Lanes::unpack(&lanes, graph.len());
                near_pairs(graph, &mut positions, step * self.stiffness, &mut job.random);
                self.fixed.iter().for_each(|&node| positions[node] = start[node]);
                lanes = Lanes::pack(&positions);
            }
        }
        Lanes::unpack(&lanes, graph.len())
    }
}

/// As many pivots as keep the work near that of the largest full layout, and never fewer than 400 while
/// their distances fit in half a gigabyte.
pub(super) fn pivots(nodes: usize) -> usize {
    (MOST_FULL_NODES * MOST_FULL_NODES / nodes).max(400).min((250_000_000 / nodes).max(50))
}

/// Layouts from `count` starts, each with its stress. The first start of a large graph is PivotMDS, which needs only
/// small steps; all others are random.
pub(super) fn descents(graph: &Graph, distances: &Distances, count: usize, job: &mut Job) -> Vec<(f32, Vec<Vec2>)> {
    let descend = |(index, mut job): (usize, Job)| {
        let (start, reach) = match index == 0 && graph.len() > MOST_SMALL_NODES {
            true => (pivot_mds::project(distances, &mut job.random), (0.15 * distances.reach).max(2.5)),
            false => (plane::scatter(graph.len(), &mut job.random), distances.reach),
        };
        let positions = Descent { graph, distances, reach, stiffness: 1.0, fixed: &[] }.run(&start, &mut job);
        (if count > 1 { distances.stress(&positions) } else { 0.0 }, positions)
    };
    let jobs: Vec<Job> = (0..count).map(|_| job.fork()).collect();
    jobs.into_par_iter().enumerate().with_min_len(1 + 2000 / graph.len().pow(2)).map(descend).collect()
}

/// The best of a few starts, as far as those cost little.
pub(super) fn best(graph: &Graph, distances: &Distances, job: &mut Job) -> Vec<Vec2> {
    let count = if graph.len() < 5 { 1 } else { (5_000_000 / graph.len().pow(2)).clamp(1, 4) };
    descents(graph, distances, count, job).into_iter().min_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default().1
}

pub(super) fn full(graph: &Graph, job: &mut Job) -> Vec<Vec2> {
    best(graph, &Distances::all(graph), job)
}

pub(super) fn sparse(graph: &Graph, job: &mut Job) -> Vec<Vec2> {
    best(graph, &Distances::sampled(graph, pivots(graph.len()).min(200), &mut job.random), job)
}

/// Full or sparse, as the size calls for.
pub(super) fn suitable(graph: &Graph, job: &mut Job) -> Distances {
    Distances::sampled(graph, pivots(graph.len()), &mut job.random)
}

pub(super) fn fast(graph: &Graph, job: &mut Job) -> Vec<Vec2> {
    best(graph, &suitable(graph, job), job)
}
