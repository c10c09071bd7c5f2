//! Procrustes analysis: how alike two drawings are once one is moved, scaled, turned and perhaps mirrored.

use crate::plane::{self, Vec2, turned};

/// The motion that best lays one list of points over another.
pub(crate) struct Similarity {
    centers: [Vec2; 2],
    mirror: f32,
    turn: Vec2,
    /// From 0 to 1, the share of the one's spread that the other accounts for.
    pub fit: f64,
}

impl Similarity {
    pub fn between(from: &[Vec2], to: &[Vec2]) -> Self {
        let centers = [from, to].map(plane::centroid);
        let pairs =
            || from.iter().zip(to).map(|(a, b)| ((a - centers[0]).cast::<f64>(), (b - centers[1]).cast::<f64>()));
        let correlation = |mirror: f64| -> nalgebra::Vector2<f64> {
            pairs()
                .map(|(a, b)| nalgebra::Vector2::new(a.x * b.x + mirror * a.y * b.y, a.x * b.y - mirror * a.y * b.x))
                .sum()
        };
        let mirror = if correlation(-1.0).norm() > correlation(1.0).norm() * 1.000_001 { -1.0 } else { 1.0 };
        let spreads =
            pairs().map(|(a, _)| a.norm_squared()).sum::<f64>() * pairs().map(|(_, b)| b.norm_squared()).sum::<f64>();
        let turn = correlation(mirror).try_normalize(1e-30).map_or(Vec2::x(), |turn| turn.cast());
        let fit = if spreads > 0.0 { (correlation(mirror).norm_squared() / spreads).min(1.0) } else { 0.0 };
        Self { centers, mirror: mirror as f32, turn, fit }
    }

    /// Moves a point as the first list moves, at its own scale.
    pub fn apply(&self, point: Vec2) -> Vec2 {
        let centred = point - self.centers[0];
        turned(Vec2::new(centred.x, centred.y * self.mirror), self.turn) + self.centers[1]
    }
}
