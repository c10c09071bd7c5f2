//! How attention differs with accuracy and with literacy (sections 3.5 and 3.6 of the paper).

use indexmap::IndexMap;
use rayon::prelude::*;
use scene::Bitmap;
use serde::Serialize;
use stats::Regression;

use crate::features::{CELL, Features, attended, group_maps, map_of};
use crate::{Case, Cohort, Map, standings};

/// The places of the divergences from experts and from novices among the features.
const DIVERGENCES: [usize; 2] = [5, 10];

/// Two groups, such as experts and novices. Each measure is a mean over the charts that have it.
#[derive(Debug, Clone, Serialize)]
pub struct Contrast {
    /// For each group, [`Contrast::MEASURES`].
    pub measures: [[f64; 6]; 2],
    /// For each measure, the p of a paired t-test over the charts.
    pub p: [Option<f64>; 6],
    /// For each chart, both groups' maps.
    #[serde(skip)]
    pub maps: Vec<[Map; 2]>,
}

impl Contrast {
    /// The names of the measures.
    pub const MEASURES: [&str; 6] =
        ["coverage", "entropy", "IoU of pairs", "IoU with title", "IoU with labels", "IoU with legend"];
}

/// What attention says of the scores in one test.
#[derive(Debug, Clone, Serialize)]
pub struct Link {
    /// The top quarter against the bottom one.
    pub contrast: Contrast,
    /// Each person's features, as means over their charts.
    pub features: Vec<Features>,
    /// The places of the features that everyone in the regression has, and that vary.
    pub used: Vec<usize>,
    /// The score on those, each scaled from 0 to 1.
    pub regression: Option<Regression>,
    /// The likeness to experts and to novices, as negated divergence, on the score.
    pub likeness: [Option<Regression>; 2],
    /// For each person with all three: the score, and those two likenesses.
    #[serde(skip)]
    pub points: Vec<[f64; 3]>,
}

/// All of it.
#[derive(Debug, Clone, Serialize)]
pub struct Analysis {
    /// Right answers against wrong ones.
    pub accuracy: Contrast,
    /// By test.
    pub tests: IndexMap<String, Link>,
}

pub(crate) fn mean(values: impl Iterator<Item = f64>) -> f64 {
    let (sum, count) =
        values.filter(|value| value.is_finite()).fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
    sum / count
}

fn bits(cells: &[bool]) -> Vec<u64> {
    cells.chunks(64).map(|some| some.iter().fold(0, |all, &is| all << 1 | u64::from(is))).collect()
}

fn overlap(one: &[u64], other: &[u64]) -> f64 {
    let [both, either] = one
        .iter()
        .zip(other)
        .fold([0; 2], |[both, either], (a, b)| [both + (a & b).count_ones(), either + (a | b).count_ones()]);
    f64::from(both) / f64::from(either)
}

/// For one chart and each set of standings, the measures and the map of each of the four groups.
fn describe(case: &Case, standings: &[Vec<Option<f64>>], features: &[Features]) -> Vec<[([f64; 6], Map); 4]> {
    let (maps, Bitmap { width, height, .. }) = (case.maps(), &case.picture);
    let (masks, blank) = (Vec::from_iter(maps.iter().map(|map| bits(&attended(map)))), map_of(&[], [*width, *height]));
    let regions = case.regions.each_ref().map(|rects| {
        let mut region = blank.clone();
        rects.iter().for_each(|&rect| region.fill(crate::sight::scaled(rect, CELL.recip()), 1.0));
        (!rects.is_empty()).then(|| bits(&Vec::from_iter(region.values.iter().map(|&cover| cover > 0.0))))
    });
    let under = |standings: &Vec<Option<f64>>| {
        let mut group = 0..;
        group_maps(
            blank.size(),
            case.viewings.iter().zip(&maps).map(|(viewing, map)| (viewing, map, standings[viewing.person])),
        )
        .map(|map| {
            let group = group.next().unwrap_or(0);
            let members = Vec::from_iter(
                (0..maps.len()).filter(|&at| case.viewings[at].groups(standings[case.viewings[at].person])[group]),
            );
            let pairs =
                members.iter().enumerate().flat_map(|(at, &one)| members[..at].iter().map(move |&other| [one, other]));
            let over = |of: &dyn Fn(usize) -> f64| mean(members.iter().map(|&at| of(at)));
            let [title, labels, legend] = regions
                .each_ref()
                .map(|region| region.as_ref().map_or(f64::NAN, |region| over(&|at| overlap(&masks[at], region))));
            (
                [
                    over(&|at| features[at][3]),
                    over(&|at| features[at][2]),
                    mean(pairs.map(|[a, b]| overlap(&masks[a], &masks[b]))),
                    title,
                    labels,
                    legend,
                ],
                map,
            )
        })
    };
    standings.iter().map(under).collect()
}

fn contrast<'a>(charts: impl Iterator<Item = &'a [([f64; 6], Map)]> + Clone) -> Contrast {
    let pairs = |measure: usize| {
        Vec::from_iter(
            charts
                .clone()
                .map(|both| [both[0].0[measure], both[1].0[measure]])
                .filter(|pair| pair.iter().all(|own| own.is_finite())),
        )
    };
    Contrast {
        measures: [0, 1].map(|side| std::array::from_fn(|measure| mean(pairs(measure).iter().map(|pair| pair[side])))),
        p: std::array::from_fn(|measure| stats::paired_t_test(&pairs(measure)).map(|test| test.p)),
        maps: charts.clone().map(|both| [0, 1].map(|side| both[side].1.clone())).collect(),
    }
}

fn link(contrast: Contrast, scores: &[Option<f64>], features: Vec<Features>) -> Link {
    let known = Vec::from_iter(
        scores
            .iter()
            .zip(&features)
            .filter_map(|(score, own)| Some(((*score)?, own)))
            .filter(|(_, own)| own[2].is_finite()),
    );
    let ends =
        |at: usize| [f64::min, f64::max].map(|end| known.iter().map(|(_, own)| own[at]).reduce(end).unwrap_or(0.0));
    let used = Vec::from_iter(
        (0..24).filter(|&at| known.iter().all(|(_, own)| own[at].is_finite()) && ends(at)[0] < ends(at)[1]),
    );
    let ends = Vec::from_iter(used.iter().map(|&at| ends(at)));
    let rows = known.iter().map(|(_, own)| {
        used.iter().zip(&ends).map(|(&at, [least, most])| (own[at] - least) / (most - least)).collect()
    });
    let regression = Regression::of(&Vec::from_iter(rows), &Vec::from_iter(known.iter().map(|(score, _)| *score)));
    let points = Vec::from_iter(
        known
            .iter()
            .map(|(score, own)| [*score, -own[DIVERGENCES[0]], -own[DIVERGENCES[1]]])
            .filter(|point| point.iter().all(|own| own.is_finite())),
    );
    let likeness = [1, 2]
        .map(|side| Regression::polynomial(&Vec::from_iter(points.iter().map(|point| [point[0], point[side]])), 1));
    Link { contrast, features, used, regression, likeness, points }
}

impl Analysis {
    /// There is none without any score or any point.
    pub fn of(Cohort { people, scores, cases }: &Cohort) -> Option<Self> {
        let standings = Vec::from_iter(scores.values().map(|scores| standings(scores)));
        cases
            .iter()
            .flat_map(|case| &case.viewings)
            .find(|viewing| !viewing.points.is_empty() && !scores.is_empty())?;
        let each = |case: &Case| {
            let features = case.features(&standings);
            (describe(case, &standings, &features[0]), features)
        };
        let (groups, features): (Vec<_>, Vec<_>) = cases.par_iter().map(each).unzip();
        let test = |(at, (name, scores)): (usize, (&String, &Vec<Option<f64>>))| {
            let mut own = vec![Vec::<&Features>::new(); people.len()];
            cases
                .iter()
                .zip(&features)
                .flat_map(|(case, all)| case.viewings.iter().zip(&all[at]))
                .for_each(|(viewing, features)| own[viewing.person].push(features));
            let means =
                own.iter().map(|all| std::array::from_fn(|feature| mean(all.iter().map(|one| one[feature])))).collect();
            (name.clone(), link(contrast(groups.iter().map(|chart| &chart[at][..2])), scores, means))
        };
        Some(Self {
            accuracy: contrast(groups.iter().map(|chart| &chart[0][2..])),
            tests: scores.iter().enumerate().map(test).collect(),
        })
    }
}
