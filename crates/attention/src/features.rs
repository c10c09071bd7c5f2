//! The 4 + 20 features of one person's look at one chart (section 3.6 of the paper).

use rayon::prelude::*;
use scene::Point;

use crate::{Case, Map, Viewing};

/// The side of a cell and the blur of a click, in pixels.
pub(crate) const CELL: f64 = 8.0;
const SIGMA: f64 = 19.0;
const BINS: usize = 16;
const WINDOW: usize = 7;
/// Nobody is compared with a map that they are part of, so people are taken in so many parts.
pub(crate) const FOLDS: usize = 5;

/// The groups that a person is compared with.
const GROUPS: [&str; 4] = ["experts", "novices", "correct", "wrong"];
const MEASURES: [&str; 5] = ["MI", "KL", "Spearman", "SSIM", "MSE"];

/// In the order of [`names`]. One that cannot be had is NaN.
pub type Features = [f64; 24];

/// The names of the features.
pub fn names() -> Vec<String> {
    ["clicks", "seconds", "entropy", "coverage"]
        .map(String::from)
        .into_iter()
        .chain(GROUPS.iter().flat_map(|group| MEASURES.map(|measure| format!("{measure} with {group}"))))
        .collect()
}

/// The blur of some points in a picture of some pixels.
pub(crate) fn map_of(points: &[Point], pixels: [usize; 2]) -> Map {
    let mut map = Map::new(pixels.map(|side| ((side as f64 / CELL).ceil() as usize).max(WINDOW)));
    for point in points {
        let at = map.index(point.map(|own| own / CELL));
        map.values[at] += 1.0;
    }
    map.blurred(SIGMA / CELL)
}

/// Whether each cell was attended to: by at least half as much as the very middle of a lone click.
pub(crate) fn attended(map: &Map) -> Vec<bool> {
    let least = (0.5 / (std::f64::consts::TAU * (SIGMA / CELL).powi(2))) as f32;
    map.values.iter().map(|&value| value >= least).collect()
}

/// The mean of each whole window.
fn windows(values: &[f32], width: usize) -> Vec<f32> {
    let (mut tall, inner) = (vec![0.0; values.len() - (WINDOW - 1) * width], width - WINDOW + 1);
    let add =
        |to: &mut [f32], from: &[f32]| to.iter_mut().zip(from).for_each(|(own, other)| *own += other / WINDOW as f32);
    (0..WINDOW).for_each(|row| add(&mut tall, &values[row * width..]));
    let mut means = vec![0.0; tall.len() / width * inner];
    means
        .chunks_mut(inner)
        .zip(tall.chunks(width))
        .for_each(|(to, row)| (0..WINDOW).for_each(|column| add(to, &row[column..])));
    means
}

/// In eight running sums, which the processor keeps side by side.
fn total(count: usize, term: impl Fn(usize) -> f32) -> f64 {
    let mut sums = [0.0; 8];
    (0..count / 8).for_each(|at| (0..8).for_each(|lane| sums[lane] += term(8 * at + lane)));
    sums.into_iter().chain((count / 8 * 8..count).map(term)).map(f64::from).sum()
}

/// A map with all that its comparisons need.
pub(crate) struct Prepared {
    /// Scaled to a greatest value of one, and to a sum of one.
    unit: Map,
    shares: Vec<f32>,
    logs: Vec<f32>,
    /// Centred, with a length of one.
    ranks: Vec<f32>,
    bins: Vec<u8>,
    /// Each window's mean and mean square.
    local: [Vec<f32>; 2],
}

impl Prepared {
    /// There is none of an empty map.
    pub fn new(map: &Map) -> Option<Self> {
        let (most, sum, count) = (Some(map.max()).filter(|&most| most > 0.0)?, map.sum() as f32, map.values.len());
        let unit = Map { values: map.values.iter().map(|value| value / most).collect(), ..*map };
        let shares = Vec::from_iter(map.values.iter().map(|value| value / sum));
        let mut order = Vec::from_iter(
            unit.values
                .iter()
                .zip(0u64..)
                .filter(|(value, _)| **value > 0.0)
                .map(|(value, at)| u64::from(value.to_bits()) << 32 | at),
        );
        order.sort_unstable();
        let (mut below, middle) = (count - order.len(), count as f32 / 2.0);
        let mut ranks = vec![below as f32 / 2.0 - middle; count];
        for equal in order.chunk_by(|a, b| a >> 32 == b >> 32) {
            equal.iter().for_each(|&key| ranks[key as u32 as usize] = below as f32 + equal.len() as f32 / 2.0 - middle);
            below += equal.len();
        }
        let (length, floor) = (total(count, |at| ranks[at] * ranks[at]).sqrt() as f32, f32::EPSILON.powi(2));
        Some(Self {
            logs: shares.iter().map(|&share| if share > 0.0 { (share + floor).ln() } else { floor.ln() }).collect(),
            ranks: ranks.into_iter().map(|rank| rank / length).collect(),
            bins: unit.values.iter().map(|value| ((value * BINS as f32) as u8).min(BINS as u8 - 1)).collect(),
            local: [
                windows(&unit.values, unit.width),
                windows(&Vec::from_iter(unit.values.iter().map(|value| value * value)), unit.width),
            ],
            unit,
            shares,
        })
    }

    fn mutual_information(&self, other: &Self) -> f64 {
        let mut joint = [[0u32; BINS]; BINS];
        self.bins
            .iter()
            .zip(&other.bins)
            .filter(|(one, other)| **one | **other > 0)
            .for_each(|(&one, &other)| joint[usize::from(one)][usize::from(other)] += 1);
        joint[0][0] = self.bins.len() as u32 - joint.as_flattened().iter().sum::<u32>();
        let entropy = |counts: &[u32]| {
            -counts
                .iter()
                .filter(|&&count| count > 0)
                .map(|&count| f64::from(count) / self.bins.len() as f64)
                .map(|share| share * share.ln())
                .sum::<f64>()
        };
        let columns: [u32; BINS] = std::array::from_fn(|column| joint.iter().map(|row| row[column]).sum());
        entropy(&joint.map(|row| row.iter().sum())) + entropy(&columns) - entropy(joint.as_flattened())
    }

    /// Wang and others (2004), on plain windows of seven cells.
    fn structural_similarity(&self, other: &Self) -> f64 {
        let products = windows(
            &Vec::from_iter(self.unit.values.iter().zip(&other.unit.values).map(|(a, b)| a * b)),
            self.unit.width,
        );
        let ([one, squares], [two, others], unbiased) = (&self.local, &other.local, 49.0 / 48.0);
        let each =
            one.iter().zip(squares).zip(two.iter().zip(others)).zip(&products).map(|(((a, aa), (b, bb)), ab)| {
                (2.0 * a * b + 1e-4) * (2.0 * unbiased * (ab - a * b) + 9e-4)
                    / ((a * a + b * b + 1e-4) * (unbiased * (aa - a * a + bb - b * b) + 9e-4))
            });
        let each = Vec::from_iter(each);
        total(each.len(), |at| each[at]) / each.len() as f64
    }

    /// The [`MEASURES`] against a group, whose map is taken as the truth.
    fn against(&self, group: &Self) -> [f64; 5] {
        let count = self.shares.len();
        [
            self.mutual_information(group),
            total(count, |at| group.shares[at] * (group.logs[at] - self.logs[at])),
            total(count, |at| self.ranks[at] * group.ranks[at]),
            self.structural_similarity(group),
            total(count, |at| (self.unit.values[at] - group.unit.values[at]).powi(2)) / count as f64,
        ]
    }
}

impl Viewing {
    /// Which of the [`GROUPS`] it is in, if its person has this standing. Experts and novices are the top and bottom quarter.
    pub(crate) fn groups(&self, standing: Option<f64>) -> [bool; 4] {
        let all = [
            standing.is_some_and(|own| own >= 0.75),
            standing.is_some_and(|own| own <= 0.25),
            self.is_correct == Some(true),
            self.is_correct == Some(false),
        ];
        all.map(|belongs| belongs && !self.points.is_empty())
    }
}

/// The mean maps of the [`GROUPS`] among some people, each with their standing.
pub(crate) fn group_maps<'a>(
    size: [usize; 2],
    members: impl Iterator<Item = (&'a Viewing, &'a Map, Option<f64>)>,
) -> [Map; 4] {
    let mut maps = [(); 4].map(|()| Map::new(size));
    for (viewing, map, standing) in members {
        maps.iter_mut()
            .zip(viewing.groups(standing))
            .filter(|(_, belongs)| *belongs)
            .for_each(|(own, _)| own.add(map, (1.0 / map.sum()) as f32));
    }
    maps
}

pub(crate) fn features(
    viewing: &Viewing,
    map: &Map,
    own: Option<&Prepared>,
    groups: &[Option<Prepared>; 4],
) -> Features {
    let entropy = own
        .map_or(f64::NAN, |own| -total(own.shares.len(), |at| own.shares[at] * own.logs[at]) / std::f64::consts::LN_2);
    let coverage = attended(map).into_iter().filter(|&is| is).count() as f64 / map.values.len() as f64;
    let likeness =
        groups.each_ref().map(|group| own.zip(group.as_ref()).map_or([f64::NAN; 5], |(own, group)| own.against(group)));
    let within = [viewing.points.len() as f64, viewing.seconds.unwrap_or(f64::NAN), entropy, coverage];
    std::array::from_fn(|at| if at < 4 { within[at] } else { likeness.as_flattened()[at - 4] })
}

impl Case {
    /// The map of each viewing.
    pub(crate) fn maps(&self) -> Vec<Map> {
        self.viewings
            .par_iter()
            .map(|viewing| map_of(&viewing.points, [self.picture.width, self.picture.height]))
            .collect()
    }

    /// For each set of standings, the features of each viewing. People without a standing are in no group, and each person is
    /// compared with the groups of the other folds.
    pub(crate) fn features(&self, standings: &[Vec<Option<f64>>]) -> Vec<Vec<Features>> {
        let (maps, size) = (self.maps(), map_of(&[], [self.picture.width, self.picture.height]).size());
        let prepared: Vec<_> = maps.par_iter().map(Prepared::new).collect();
        let under = |standings: &Vec<Option<f64>>| {
            let groups = |fold: usize| {
                let members =
                    self.viewings.iter().zip(&maps).map(|(viewing, map)| (viewing, map, standings[viewing.person]));
                group_maps(
                    size,
                    members.filter(|(viewing, _, standing)| standing.is_some() && viewing.person % FOLDS != fold),
                )
                .each_ref()
                .map(Prepared::new)
            };
            let groups = Vec::from_iter((0..FOLDS).map(groups));
            self.viewings
                .par_iter()
                .zip(&maps)
                .zip(&prepared)
                .map(|((viewing, map), own)| features(viewing, map, own.as_ref(), &groups[viewing.person % FOLDS]))
                .collect()
        };
        standings.iter().map(under).collect()
    }
}
