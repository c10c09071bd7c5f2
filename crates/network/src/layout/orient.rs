//! Turns a drawing so that it lies level.

use crate::graph::Graph;
use crate::plane::{self, TINY, Vec2, angle, turned};

/// Centres the drawing and lays its long axis flat, unless most edges can be made upright or flat, as in a grid. The
/// heavier half goes to the left and the top, so that like graphs face alike.
pub(super) fn level(graph: &Graph, positions: &mut [Vec2]) {
    let center = plane::centroid(positions);
    positions.iter_mut().for_each(|point| *point -= center);
    let stretch: Vec2 = positions.iter().map(|&point| turned(point, point)).sum();
    let fourfold = |([a, b], _): ([usize; 2], f32)| {
        let way = positions[a] - positions[b];
        let double = turned(way, way) / (way.norm_squared() + TINY);
        turned(double, double)
    };
    let grid = graph.edges().map(fourfold).sum::<Vec2>() / graph.edge_count().max(1) as f32;
    let spread: f32 = positions.iter().map(Vec2::norm_squared).sum();
    let is_round = stretch.norm() < 0.03 * spread;
    let mut turn = angle(stretch) / 2.0;
    if grid.norm() > 0.55 {
        let quarter = std::f32::consts::FRAC_PI_2;
        turn = angle(grid) / 4.0 + ((turn - angle(grid) / 4.0) / quarter).round() * quarter;
    } else if positions.len() > 40 && stretch.norm() < 0.25 * spread {
        // With no clear long axis, it is what sticks out that decides how large the picture can be.
        let extent = |turn: &f32| {
            let back = plane::direction(-turn);
            let [low, high] = plane::bounds(positions.iter().map(|&point| turned(point, back)));
            (high.x - low.x).max(1.4 * (high.y - low.y)).to_bits()
        };
        turn = (0..18).map(|step| turn + (step as f32 * 10.0).to_radians()).min_by_key(extent).unwrap_or(turn);
    } else if let Some(tip) = positions.iter().max_by_key(|point| point.norm_squared().to_bits()).filter(|_| is_round) {
        // A ring or a star has no long axis, and stands on its mirror line.
        turn = angle(*tip) + std::f32::consts::FRAC_PI_2;
    }
    let back = plane::direction(-turn);
    positions.iter_mut().for_each(|point| *point = turned(*point, back));
    let skew: Vec2 = positions.iter().map(|point| point.map(|value| value.powi(3))).sum();
    if !is_round {
        positions.iter_mut().for_each(|point| point.component_mul_assign(&skew.map(f32::signum)));
    }
}
