//! Lengths of shortest paths, from every node or from a sample of them.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, f32x16};
use fearless_simd_macros::simd;
use rayon::prelude::*;

use crate::graph::Graph;
use crate::plane::{self, LANES, Lanes, TINY, Vec2};

/// Work on fewer cells than this is not worth waking another thread for.
pub(crate) const PARALLEL_CELLS: usize = 60_000;

/// Where no node is further than this from the first, it is quicker to search from 64 sources at once.
const MOST_FLOODED_HOPS: f32 = 28.0;

/// Searches one graph again and again in the same buffers.
#[derive(Clone)]
pub(crate) struct Search<'a> {
    graph: &'a Graph,
    is_unweighted: bool,
    distances: Vec<f32>,
    /// The nodes that the latest search came to, nearest first.
    reached: Vec<u32>,
    count: usize,
}

impl<'a> Search<'a> {
    pub fn new(graph: &'a Graph) -> Self {
        let (distances, reached) = (vec![f32::INFINITY; graph.len()], vec![0; graph.len() + 1]);
        Self { graph, is_unweighted: graph.is_unweighted(), distances, reached, count: 0 }
    }

    /// The distance of every node from `source`; infinite where no path leads.
    pub fn from(&mut self, source: usize) -> &[f32] {
        self.distances.fill(f32::INFINITY);
        self.also_from(source);
        &self.distances
    }

    /// The nodes that the latest search came to, nearest first.
    pub fn reached(&self) -> &[u32] {
        &self.reached[..self.count]
    }

    /// Lowers the distance of each node that is nearer to `source` than to any earlier source.
    fn also_from(&mut self, source: usize) {
        let Self { graph, distances, reached, .. } = self;
        distances[source] = 0.0;
        let mut count = 0;
        if self.is_unweighted {
            (reached[0], count) = (source as u32, 1);
            let mut next = 0;
            while next < count {
                let node = reached[next] as usize;
                // Bits of positive floats are in the order of their values. Whether a neighbour is new cannot be
                // predicted, so it is written in any case and counted only then.
                let further = (distances[node] + 1.0).to_bits();
                for &other in graph.neighbours(node) {
                    let known = distances[other as usize].to_bits();
                    distances[other as usize] = f32::from_bits(known.min(further));
                    reached[count] = other;
                    count += usize::from(further < known);
                }
                next += 1;
            }
        } else {
            let mut heap = BinaryHeap::from([Reverse((0, source))]);
            while let Some(Reverse((bits, node))) = heap.pop() {
                if bits == distances[node].to_bits() {
                    (reached[count], count) = (node as u32, count + 1);
                    for (other, length) in graph.arcs(node) {
                        if distances[node] + length < distances[other] {
                            distances[other] = distances[node] + length;
                            heap.push(Reverse((distances[other].to_bits(), other)));
                        }
                    }
                }
            }
        }
        self.count = count;
    }
}

/// Sixteen distances, in units of their matrix. Zero marks a node's own place and the lanes past the last node.
pub(crate) type Cells = [u16; LANES];

/// The distances from some sources to all the nodes of a connected graph.
pub(crate) struct Distances {
    pub sources: Vec<u32>,
    /// How many nodes each source stands for.
    pub shares: Vec<f32>,
    /// The length of one unit: an edge, unless edges have lengths or paths are longer than 16 bits can count.
    pub unit: f32,
    /// At least half the longest distance.
    pub reach: f32,
    pub nodes: usize,
    cells: Vec<Cells>,
}

impl Distances {
    pub fn all(graph: &Graph) -> Self {
        Self::new(graph, (0..graph.len() as u32).collect(), vec![1.0; graph.len()])
    }

    /// From `count` pivots that cover the graph evenly, each standing for the nodes nearest to it. Each is the
    /// furthest from the others among a few drawn at random (Mitchell, 1991).
    pub fn sampled(graph: &Graph, count: usize, random: &mut fastrand::Rng) -> Self {
        if count >= graph.len() {
            return Self::all(graph);
        }
        let (mut search, mut nearest, mut pivots) = (Search::new(graph), vec![0; graph.len()], Vec::new());
        while pivots.len() < count {
            let drawn = (0..4).map(|_| random.usize(..graph.len()));
            let pivot = drawn.max_by_key(|&node| search.distances[node].to_bits()).unwrap_or(0);
            if search.distances[pivot] > 0.0 {
                search.also_from(pivot);
                search.reached().iter().for_each(|&node| nearest[node as usize] = pivots.len());
                pivots.push(pivot as u32);
            }
        }
        // Where paths are short, a pivot beside a hub is nearest to far more nodes than it resembles, so shares are
        // drawn towards their mean.
        let mean = graph.len() as f32 / count as f32;
        let mut shares = vec![0.2 * mean; count];
        nearest.iter().for_each(|&pivot| shares[pivot] = (shares[pivot] + 0.8).min(4.0 * mean));
        Self::new(graph, pivots, shares)
    }

    fn new(graph: &Graph, sources: Vec<u32>, shares: Vec<f32>) -> Self {
        let (mut search, width) = (Search::new(graph), graph.len().div_ceil(LANES));
        let reach = search.from(0).iter().fold(0.0, |most: f32, &distance| most.max(distance));
        let unit = (2.0 * reach / f32::from(u16::MAX)).max(if search.is_unweighted { 1.0 } else { TINY });
        let mut cells = vec![[0; LANES]; width * sources.len()];
        let fill = |search: &mut Search, (row, &source): (&mut [Cells], &u32)| {
            let distances = search.from(source as usize);
            dispatch!(plane::level(), simd => quantise(simd, distances, unit, row.as_flattened_mut()));
        };
        if search.is_unweighted && reach <= MOST_FLOODED_HOPS {
            let batches = cells.par_chunks_mut(64 * width).zip(sources.par_chunks(64));
            batches
                .with_min_len(1 + PARALLEL_CELLS / 64 / graph.len())
                .for_each(|(rows, sources)| flood(graph, sources, rows.as_flattened_mut()));
        } else if cells.len() * LANES < PARALLEL_CELLS {
            cells.chunks_mut(width).zip(&sources).for_each(|row| fill(&mut search, row));
        } else {
            cells.par_chunks_mut(width).zip(&sources).for_each_with(search, fill);
        }
        Self { sources, shares, unit, reach, nodes: graph.len(), cells }
    }

    pub fn is_complete(&self) -> bool {
        self.sources.len() == self.nodes
    }

    #[inline]
    pub fn row(&self, source: usize) -> &[Cells] {
        let width = self.nodes.div_ceil(LANES);
        &self.cells[source * width..][..width]
    }

    pub fn lengths(&self, source: usize) -> impl Iterator<Item = f32> {
        self.row(source).as_flattened()[..self.nodes].iter().map(|&cell| f32::from(cell) * self.unit)
    }

    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S, cells: &Cells) -> f32x16<S> {
        let mut lengths = [0.0; LANES];
        for lane in 0..LANES {
            lengths[lane] = f32::from(cells[lane]);
        }
        f32x16::load_array(simd, lengths) * self.unit
    }

    /// The sum over pairs of (drawn distance / distance - 1)², estimated from the sources.
    pub fn stress(&self, positions: &[Vec2]) -> f32 {
        dispatch!(plane::level(), simd => stress(simd, self, &Lanes::pack(positions)))
    }
}

/// Fills a row of hops for each of up to 64 sources, which are the bits of a word (Then and others, 2014).
fn flood(graph: &Graph, sources: &[u32], rows: &mut [u16]) {
    let (width, all) = (rows.len() / sources.len(), u64::MAX >> (64 - sources.len()));
    let mut seen = vec![0u64; graph.len()];
    sources.iter().enumerate().for_each(|(bit, &source)| seen[source as usize] |= 1 << bit);
    let mut next = seen.clone();
    for hops in 1.. {
        let mut is_done = true;
        for (node, own) in next.iter_mut().enumerate().filter(|(_, own)| **own != all) {
            let mut fresh = graph.neighbours(node).iter().fold(0, |bits, &other| bits | seen[other as usize]) & !*own;
            (*own, is_done) = (*own | fresh, is_done && fresh == 0);
            while fresh != 0 {
                rows[fresh.trailing_zeros() as usize * width + node] = hops;
                fresh &= fresh - 1;
            }
        }
        if is_done {
            return;
        }
        seen.copy_from_slice(&next);
    }
}

#[simd]
fn quantise<S: Simd>(_: S, distances: &[f32], unit: f32, cells: &mut [u16]) {
    // Adding 2²³ rounds to a whole number and leaves it in the lowest bits.
    for (cell, distance) in cells.iter_mut().zip(distances) {
        *cell = (distance / unit + 8_388_608.0).to_bits() as u16;
    }
}

#[simd]
fn stress<S: Simd>(simd: S, distances: &Distances, lanes: &[Lanes]) -> f32 {
    let (zero, mut total) = (f32x16::splat(simd, 0.0), 0.0);
    for (row, (&source, share)) in distances.sources.iter().zip(&distances.shares).enumerate() {
        let (from, mut sum) = (Lanes::get(lanes, source as usize), zero);
        for (points, cells) in lanes.iter().zip(distances.row(row)) {
            let ([x, y], wanted) = (points.load(simd), distances.load(simd, cells));
            let (dx, dy) = (x - from.x, y - from.y);
            let error = (dx * dx + dy * dy).sqrt() / wanted - 1.0;
            sum += wanted.simd_gt(zero).select(error * error, zero);
        }
        total += f64::from(plane::sum(sum) * share);
    }
    (total / 2.0) as f32
}
