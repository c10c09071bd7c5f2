//! Points in the plane: one at a time, sixteen at a time, and indexed by place.

use fearless_simd::prelude::*;
use fearless_simd::{Level, f32x16};
use static_aabb2d_index::{StaticAABB2DIndex, StaticAABB2DIndexBuilder};

/// A place or a direction, in lengths of an ideal edge.
pub(crate) type Vec2 = nalgebra::Vector2<f32>;

/// Every kernel works on this many lanes and uses only exactly rounded operations, so that its result does not depend
/// on the instructions that the processor turns out to have.
pub(crate) const LANES: usize = 16;
/// Added to a squared distance so that coinciding points divide nothing by zero.
pub(crate) const TINY: f32 = 1e-12;

pub(crate) fn level() -> Level {
    static LEVEL: std::sync::LazyLock<Level> = std::sync::LazyLock::new(Level::new);
    *LEVEL
}

/// Sixteen points.
#[derive(Debug, Clone, Copy, Default)]
#[repr(align(64))]
pub(crate) struct Lanes {
    pub x: [f32; LANES],
    pub y: [f32; LANES],
}

impl Lanes {
    pub fn pack(points: &[Vec2]) -> Vec<Self> {
        let mut all = vec![Self::default(); points.len().div_ceil(LANES)];
        points.iter().enumerate().for_each(|(index, &point)| Self::set(&mut all, index, point));
        all
    }

    pub fn unpack(all: &[Self], count: usize) -> Vec<Vec2> {
        (0..count).map(|index| Self::get(all, index)).collect()
    }

    #[inline]
    pub fn get(all: &[Self], index: usize) -> Vec2 {
        Vec2::new(all[index / LANES].x[index % LANES], all[index / LANES].y[index % LANES])
    }

    #[inline]
    pub fn set(all: &mut [Self], index: usize, point: Vec2) {
        (all[index / LANES].x[index % LANES], all[index / LANES].y[index % LANES]) = (point.x, point.y);
    }

    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> [f32x16<S>; 2] {
        [f32x16::load_array_ref(simd, &self.x), f32x16::load_array_ref(simd, &self.y)]
    }

    #[inline(always)]
    pub fn of<S: Simd>(x: f32x16<S>, y: f32x16<S>) -> Self {
        Self { x: x.to_array(), y: y.to_array() }
    }
}

/// The sum of the lanes, in one order on every processor.
#[inline(always)]
pub(crate) fn sum<S: Simd>(lanes: f32x16<S>) -> f32 {
    lanes.to_array().iter().sum()
}

/// A point in the square from -1 to 1.
pub(crate) fn random(random: &mut fastrand::Rng) -> Vec2 {
    Vec2::new(random.f32() * 2.0 - 1.0, random.f32() * 2.0 - 1.0)
}

/// Points spread evenly at random, about an edge's length apart.
pub(crate) fn scatter(count: usize, seed: &mut fastrand::Rng) -> Vec<Vec2> {
    (0..count).map(|_| random(seed) * (count as f32).sqrt() / 2.0).collect()
}

/// Layouts magnify a difference in the last digit, so they take such functions from libm and not from the system.
pub(crate) fn direction(angle: f32) -> Vec2 {
    Vec2::new(libm::cosf(angle), libm::sinf(angle))
}

pub(crate) fn angle(way: Vec2) -> f32 {
    libm::atan2f(way.y, way.x)
}

/// The product of two points as complex numbers, which turns the first by the angle of the second.
pub(crate) fn turned(point: Vec2, by: Vec2) -> Vec2 {
    Vec2::new(point.x * by.x - point.y * by.y, point.x * by.y + point.y * by.x)
}

pub(crate) fn centroid(points: &[Vec2]) -> Vec2 {
    let total: nalgebra::Vector2<f64> = points.iter().map(|point| point.cast()).sum();
    (total / points.len().max(1) as f64).cast()
}

/// The least and the greatest corner of the box around points.
pub(crate) fn bounds(points: impl IntoIterator<Item = Vec2>) -> [Vec2; 2] {
    let join = |[low, high]: [Vec2; 2], [point, _]: [Vec2; 2]| [low.inf(&point), high.sup(&point)];
    points.into_iter().map(|point| [point; 2]).reduce(join).unwrap_or_default()
}

pub(crate) fn distance_to_segment(point: Vec2, [a, b]: [Vec2; 2]) -> f32 {
    let along = ((point - a).dot(&(b - a)) / ((b - a).norm_squared() + TINY)).clamp(0.0, 1.0);
    (point - a - (b - a) * along).norm()
}

/// Whether two segments cross at a point inside both.
pub(crate) fn crosses([a, b]: [Vec2; 2], [c, d]: [Vec2; 2]) -> bool {
    let side = |from: Vec2, to: Vec2, point: Vec2| (to - from).cast::<f64>().perp(&(point - from).cast::<f64>());
    side(a, b, c) * side(a, b, d) < 0.0 && side(c, d, a) * side(c, d, b) < 0.0
}

/// Finds the segments, or points, whose boxes come near another.
pub(crate) struct Index(StaticAABB2DIndex<f32>);

impl Index {
    pub fn new(segments: impl ExactSizeIterator<Item = [Vec2; 2]>) -> Self {
        let mut builder = StaticAABB2DIndexBuilder::new(segments.len());
        for [a, b] in segments {
            builder.add(a.x.min(b.x), a.y.min(b.y), a.x.max(b.x), a.y.max(b.y));
        }
        Self(builder.build().expect("as many boxes were added as were announced"))
    }

    pub fn near(&self, [a, b]: [Vec2; 2], margin: f32, mut visit: impl FnMut(usize)) {
        let (low, high) = (a.inf(&b).add_scalar(-margin), a.sup(&b).add_scalar(margin));
        self.0.visit_query(low.x, low.y, high.x, high.y, &mut visit);
    }
}
