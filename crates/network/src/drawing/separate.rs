//! Moves overlapping nodes apart. They first push each other, which keeps their order; any that still overlap then go
//! to the nearest free place, which always ends.

use foldhash::HashMap;

use crate::plane::{self, Vec2};

const PUSHES: usize = 24;
/// Nodes with a radius of less than a pixel are a texture, for which there is no room to make.
const LEAST_PIXELS: f32 = 1.0;
const GOLDEN_ANGLE: f32 = 2.399_963;

/// Discs in the cells that their boxes touch, as linked lists.
struct Cells {
    origin: Vec2,
    side: f32,
    counts: [usize; 2],
    heads: Vec<u32>,
    /// A disc, and the next entry of its cell.
    entries: Vec<(u32, u32)>,
}

impl Cells {
    fn new(positions: &[Vec2], radii: &[f32]) -> Self {
        let ([low, high], count) = (plane::bounds(positions.iter().copied()), positions.len() as f32);
        let margin = radii.iter().map(|radius| radius * radius).sum::<f32>().sqrt() * 2.0;
        let size = (high - low).add_scalar(2.0 * margin);
        let side = (4.0 * radii.iter().sum::<f32>() / count).max(size.max() / (4.0 * count.sqrt()));
        let counts = [size.x, size.y].map(|length| (length / side) as usize + 1);
        Self {
            origin: low.add_scalar(-margin),
            side,
            counts,
            heads: vec![u32::MAX; counts[0] * counts[1]],
            entries: Vec::new(),
        }
    }

    fn touched(&self, at: Vec2, radius: f32) -> impl Iterator<Item = usize> + use<> {
        let cell = |axis: usize, offset: f32| {
            (((at[axis] + offset - self.origin[axis]) / self.side) as usize).min(self.counts[axis] - 1)
        };
        let (columns, width) = (cell(0, -radius)..cell(0, radius) + 1, self.counts[0]);
        (cell(1, -radius)..cell(1, radius) + 1)
            .flat_map(move |row| columns.clone().map(move |column| row * width + column))
    }

    fn add(&mut self, node: usize, at: Vec2, radius: f32) {
        for cell in self.touched(at, radius) {
            self.entries.push((node as u32, std::mem::replace(&mut self.heads[cell], self.entries.len() as u32)));
        }
    }

    fn near(&self, at: Vec2, radius: f32) -> impl Iterator<Item = usize> {
        let list = |cell: usize| {
            std::iter::successors(self.entries.get(self.heads[cell] as usize), |(_, next)| {
                self.entries.get(*next as usize)
            })
        };
        self.touched(at, radius).flat_map(list).map(|(node, _)| *node as usize)
    }

    fn clear(&mut self) {
        self.heads.fill(u32::MAX);
        self.entries.clear();
    }
}

/// `pixel` is the length of one in the units of the positions.
pub(super) fn nodes(positions: &mut [Vec2], radii: &[f32], pixel: f32, is_fixed: impl Fn(usize) -> bool) {
    if positions.len() < 2 || radii.iter().any(|&radius| radius < 0.999 * LEAST_PIXELS * pixel) {
        return;
    }
    let padded =
        |share: f32| Vec::from_iter(radii.iter().map(|radius| radius + share * (radius * 0.2).min(1.5 * pixel)));
    let (wanted, needed) = (padded(1.0), padded(0.3));
    let mut cells = Cells::new(positions, &wanted);
    for _ in 0..PUSHES {
        let mut is_done = true;
        for node in 0..positions.len() {
            for other in cells.near(positions[node], wanted[node]).take(48) {
                let offset = positions[node] - positions[other];
                let overlap = wanted[node] + wanted[other] - offset.norm();
                let freedom = [node, other].map(|one| if is_fixed(one) { 0.0 } else { 1.0 / wanted[one] });
                if overlap > 0.0 && freedom != [0.0; 2] {
                    let way =
                        offset.try_normalize(1e-6).unwrap_or_else(|| plane::direction(node as f32 * GOLDEN_ANGLE));
                    positions[node] += way * (overlap * freedom[0] / (freedom[0] + freedom[1]));
                    positions[other] -= way * (overlap * freedom[1] / (freedom[0] + freedom[1]));
                    is_done &= offset.norm() > needed[node] + needed[other];
                }
            }
            cells.add(node, positions[node], wanted[node]);
        }
        cells.clear();
        if is_done {
            break;
        }
    }

    let mut order = Vec::from_iter(0..positions.len());
    order.sort_by_key(|&node| std::cmp::Reverse((is_fixed(node), radii[node].to_bits())));
    // How far along the spiral around each cell has been found full.
    let mut searched = HashMap::<usize, usize>::default();
    for node in order {
        let (home, radius) = (positions[node], needed[node]);
        let is_free =
            |at: Vec2| cells.near(at, radius).all(|other| (at - positions[other]).norm() >= radius + needed[other]);
        if !is_fixed(node) && !is_free(home) {
            let turn = searched.entry(cells.touched(home, 0.0).next().unwrap_or(0)).or_default();
            let spiral = |turn: usize| {
                home + plane::direction((turn % 4181) as f32 * GOLDEN_ANGLE) * (0.5 * radius * (turn as f32).sqrt())
            };
            *turn = (turn.saturating_sub(200)..).find(|&turn| is_free(spiral(turn))).unwrap_or(0);
            positions[node] = spiral(*turn);
        }
        cells.add(node, positions[node], radius);
    }
}
