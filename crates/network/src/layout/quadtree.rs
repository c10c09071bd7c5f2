//! Repulsion between all nodes by Barnes and Hut's quadtree (1986). Sixteen neighbours walk the tree together.

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, f32x16};
use fearless_simd_macros::simd;
use rayon::prelude::*;

use crate::plane::{self, LANES, Lanes, Vec2};

/// A cell counts as one body when its side is less than this share of its distance.
const THETA: f32 = 0.9;
/// Softens the force between nodes that nearly coincide.
const SOFTENING: f32 = 1e-6;

/// How repulsion falls with distance.
#[derive(Clone, Copy)]
pub(super) enum Law {
    Inverse,
    /// The inverse square, and nothing beyond a distance.
    InverseSquareWithin(f32),
}

/// Cells are in depth-first order, so the next cell is the first child and `after` skips all the children.
struct Cell {
    center: Vec2,
    mass: f32,
    side: f32,
    bodies: std::ops::Range<usize>,
    after: usize,
}

struct Tree {
    cells: Vec<Cell>,
    bodies: Vec<(Vec2, f32)>,
}

/// Spreads 16 bits over the even places of 32.
fn spread(value: u16) -> u32 {
    let steps = [(8, 0x00ff_00ff), (4, 0x0f0f_0f0f), (2, 0x3333_3333), (1, 0x5555_5555)];
    steps.iter().fold(u32::from(value), |bits, (shift, mask)| (bits | bits << shift) & mask)
}

impl Tree {
    /// Adds the cell of some bodies, which are sorted by their Morton codes. It is the least quadrant that holds them.
    fn grow(&mut self, codes: &[(u32, u32)], bodies: std::ops::Range<usize>, side: f32) -> (Vec2, f32) {
        let (index, depth) = (self.cells.len(), (codes[bodies.start].0 ^ codes[bodies.end - 1].0).leading_zeros() / 2);
        self.cells.push(Cell {
            center: Vec2::zeros(),
            mass: 0.0,
            side: side / (1 << depth) as f32,
            bodies: bodies.clone(),
            after: 0,
        });
        let (mut moment, mut mass) = (Vec2::zeros(), 0.0);
        let mut add = |(center, weight): (Vec2, f32)| (moment, mass) = (moment + center * weight, mass + weight);
        if bodies.len() <= 8 || depth == 16 {
            self.bodies[bodies].iter().copied().for_each(add);
        } else {
            let (shift, mut start) = (30 - 2 * depth, bodies.start);
            while start < bodies.end {
                let end =
                    start + codes[start..bodies.end].partition_point(|code| code.0 >> shift == codes[start].0 >> shift);
                add(self.grow(codes, start..end, side));
                start = end;
            }
        }
        let (center, after) = (moment / mass, self.cells.len());
        self.cells[index] = Cell { center, mass, after, bodies: self.cells[index].bodies.clone(), ..self.cells[index] };
        (center, mass)
    }
}

#[simd]
fn walk<S: Simd>(simd: S, tree: &Tree, group: &[(Vec2, f32)], law: Law) -> Lanes {
    let [low, high] = plane::bounds(group.iter().map(|(point, _)| *point));
    let point = |lane: usize| group[lane.min(group.len() - 1)].0;
    let (x, y) = (f32x16::from_fn(simd, |lane| point(lane).x), f32x16::from_fn(simd, |lane| point(lane).y));
    let zero = f32x16::splat(simd, 0.0);
    let (mut across, mut down, mut index) = (zero, zero, 0);
    while let Some(cell) = tree.cells.get(index) {
        let gap = (low - cell.center).sup(&(cell.center - high)).sup(&Vec2::zeros()).norm_squared();
        let whole = [(cell.center, cell.mass)];
        let bodies = match law {
            Law::InverseSquareWithin(reach) if gap > (reach + 1.5 * cell.side).powi(2) => &[][..],
            _ if cell.side * cell.side < THETA * THETA * gap || cell.bodies.len() > 64 && cell.after == index + 1 => {
                &whole
            }
            _ if cell.after == index + 1 => &tree.bodies[cell.bodies.clone()],
            _ => {
                index += 1;
                continue;
            }
        };
        for &(from, mass) in bodies {
            let (dx, dy) = (x - from.x, y - from.y);
            let square = dx * dx + dy * dy + SOFTENING;
            let force = match law {
                Law::Inverse => mass / square,
                Law::InverseSquareWithin(reach) => {
                    square.simd_lt(reach * reach).select(mass / (square * square.sqrt()), zero)
                }
            };
            (across, down) = (across + dx * force, down + dy * force);
        }
        index = cell.after;
    }
    Lanes::of(across, down)
}

/// The push on a unit mass at each node, from all other nodes with their masses.
pub(super) fn repulsion(positions: &[Vec2], mass: impl Fn(usize) -> f32, law: Law) -> Vec<Vec2> {
    let [low, high] = plane::bounds(positions.iter().copied());
    let side = (high - low).max().max(1e-9);
    let code = |point: &Vec2| {
        let place = (point - low) * (65_535.0 / side);
        spread(place.x as u16) << 1 | spread(place.y as u16)
    };
    let mut codes: Vec<(u32, u32)> = positions.iter().map(code).zip(0..).collect();
    codes.par_sort_unstable();
    let bodies = codes.iter().map(|&(_, node)| (positions[node as usize], mass(node as usize))).collect();
    let mut tree = Tree { cells: Vec::new(), bodies };
    tree.grow(&codes, 0..codes.len(), side);
    let groups = tree.bodies.par_chunks(LANES).with_min_len(32);
    let sorted: Vec<Lanes> =
        groups.map(|group| dispatch!(plane::level(), simd => walk(simd, &tree, group, law))).collect();
    let mut forces = vec![Vec2::zeros(); positions.len()];
    codes.iter().enumerate().for_each(|(place, &(_, node))| forces[node as usize] = Lanes::get(&sorted, place));
    forces
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn is_close_to_the_sum_over_all_pairs() {
        let points = plane::scatter(900, &mut fastrand::Rng::with_seed(1));
        let mass = |node: usize| (1 + node % 3) as f32;
        for law in [Law::Inverse, Law::InverseSquareWithin(3.0)] {
            let push = |offset: Vec2| match law {
                Law::Inverse => offset / (offset.norm_squared() + SOFTENING),
                Law::InverseSquareWithin(reach) => {
                    offset * f32::from(offset.norm() < reach) / (offset.norm_squared() + SOFTENING).powf(1.5)
                }
            };
            let (mut error, mut size) = (0.0, 0.0);
            for (point, force) in points.iter().zip(repulsion(&points, mass, law)) {
                let exact: Vec2 = points.iter().enumerate().map(|(node, other)| push(point - other) * mass(node)).sum();
                (error, size) = (error + (force - exact).norm(), size + exact.norm());
            }
            assert!(error < 0.03 * size, "{error} of {size}");
        }
    }
}
