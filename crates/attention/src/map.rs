//! A number for each cell of a picture.

use scene::{Point, Rect};

/// Row by row from the top. Its cells are squares, and a position is counted in cells.
#[derive(Debug, Clone, PartialEq)]
#[allow(missing_docs, reason = "the names say it all")]
pub struct Map {
    pub width: usize,
    pub height: usize,
    pub values: Vec<f32>,
}

impl Map {
    /// One of zeros.
    pub fn new([width, height]: [usize; 2]) -> Self {
        Self { width, height, values: vec![0.0; width * height] }
    }

    /// One whose values are a function of x and y.
    pub fn of([width, height]: [usize; 2], value: impl Fn(usize, usize) -> f32) -> Self {
        Self {
            width,
            height,
            values: (0..height).flat_map(|y| (0..width).map(move |x| (x, y))).map(|(x, y)| value(x, y)).collect(),
        }
    }

    /// Its width and height.
    pub fn size(&self) -> [usize; 2] {
        [self.width, self.height]
    }

    /// The sum of its values.
    pub fn sum(&self) -> f64 {
        self.values.iter().map(|&value| f64::from(value)).sum()
    }

    /// Its greatest value, or zero.
    pub fn max(&self) -> f32 {
        self.values.iter().copied().fold(0.0, f32::max)
    }

    /// The place among the values of the cell that is nearest to a point.
    pub fn index(&self, [x, y]: Point) -> usize {
        (y as usize).min(self.height - 1) * self.width + (x as usize).min(self.width - 1)
    }

    /// Adds another of the same size, times a weight.
    pub fn add(&mut self, other: &Self, weight: f32) {
        self.values.iter_mut().zip(&other.values).for_each(|(own, other)| *own += other * weight);
    }

    /// Each cell that a rectangle touches, with the share of it that is covered.
    pub fn under(&self, rect: Rect) -> impl Iterator<Item = (usize, f32)> + use<> {
        let spans = |from: f64, to: f64, cells: usize| {
            (from as usize..(to.ceil() as usize).min(cells))
                .map(move |at| (at, (to.min(at as f64 + 1.0) - from.max(at as f64)) as f32))
        };
        let (width, across) = (self.width, spans(rect.left, rect.right, self.width));
        spans(rect.top, rect.bottom, self.height)
            .flat_map(move |(y, tall)| across.clone().map(move |(x, wide)| (y * width + x, tall * wide)))
    }

    /// Adds a value all over a rectangle.
    pub fn fill(&mut self, rect: Rect, value: f32) {
        self.under(rect).for_each(|(at, share)| self.values[at] += share * value);
    }

    /// The same with a sum of one; if it has nothing, the same everywhere.
    pub fn normalised(mut self) -> Self {
        let (sum, count) = (self.sum(), self.values.len() as f32);
        self.values
            .iter_mut()
            .for_each(|value| *value = if sum > 0.0 { (f64::from(*value) / sum) as f32 } else { 1.0 / count });
        self
    }

    /// Blurred by a Gaussian out to four sigmas, with nothing beyond its borders. Empty cells and rows cost next to nothing.
    pub fn blurred(&self, sigma: f64) -> Self {
        let reach = (4.0 * sigma).ceil() as usize;
        let bell =
            Vec::from_iter((0..=2 * reach).map(|at| (-0.5 * ((at as f64 - reach as f64) / sigma).powi(2)).exp()));
        let (bell, width) =
            (Vec::from_iter(bell.iter().map(|own| (own / bell.iter().sum::<f64>()) as f32)), self.width);
        let (mut blurred, mut line) = (Self::new(self.size()), vec![0.0; width + 2 * reach]);
        let add = |to: &mut [f32], from: &[f32], weight: f32| {
            to.iter_mut().zip(from).for_each(|(own, other)| *own += other * weight)
        };
        for (y, row) in self.values.chunks(width).enumerate().filter(|(_, row)| row.iter().any(|&value| value != 0.0)) {
            line.fill(0.0);
            row.iter()
                .enumerate()
                .filter(|(_, value)| **value != 0.0)
                .for_each(|(x, &value)| add(&mut line[x..], &bell, value));
            for other in y.saturating_sub(reach)..(y + reach + 1).min(self.height) {
                add(&mut blurred.values[other * width..][..width], &line[reach..], bell[other + reach - y]);
            }
        }
        blurred
    }

    /// Stretched to another size: by straight lines between cells or, where it shrinks, by their means.
    pub fn resized(&self, [width, height]: [usize; 2]) -> Self {
        let taps = |from: usize, to: usize| {
            let (step, reach) = (from as f32 / to as f32, (from as f32 / to as f32).max(1.0));
            let own = |at: usize| {
                let middle = (at as f32 + 0.5) * step;
                let near = (middle - reach) as usize..((middle + reach) as usize + 1).min(from);
                let all = Vec::from_iter(
                    near.map(|other| (other, (1.0 - (other as f32 + 0.5 - middle).abs() / reach).max(0.0))),
                );
                let sum: f32 = all.iter().map(|(_, weight)| weight).sum();
                Vec::from_iter(
                    all.into_iter().filter(|(_, weight)| *weight > 0.0).map(|(other, weight)| (other, weight / sum)),
                )
            };
            Vec::from_iter((0..to).map(own))
        };
        let (across, down) = (taps(self.width, width), taps(self.height, height));
        let wide = Self::of([width, self.height], |x, y| {
            across[x].iter().map(|(other, weight)| self.values[y * self.width + other] * weight).sum()
        });
        Self::of([width, height], |x, y| {
            down[y].iter().map(|(other, weight)| wide.values[other * width + x] * weight).sum()
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_blurred_point_is_a_gaussian_and_keeps_its_weight_when_resized() {
        let map = Map::of([61, 41], |x, y| f32::from([x, y] == [30, 20])).blurred(3.0);
        let expected = (-25.0 / 18.0f64).exp() / (18.0 * std::f64::consts::PI);
        assert!((f64::from(map.values[map.index([33.0, 24.0])]) / expected - 1.0).abs() < 1e-3);
        [[20, 14], [200, 130]].into_iter().for_each(|size| {
            assert!((map.resized(size).sum() * 2501.0 / (size[0] * size[1]) as f64 - 1.0).abs() < 0.02)
        });
    }
}
