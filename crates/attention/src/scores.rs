//! How near a predicted map is to people's (Bylinskii and others, 2019).

use serde::Serialize;

use crate::Map;

/// Higher is better, but for `kl`.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, serde::Deserialize)]
#[allow(missing_docs, reason = "the names are the field's")]
pub struct Scores {
    pub cc: f64,
    pub nss: f64,
    pub auc: f64,
    pub sim: f64,
    pub kl: f64,
}

/// With a mean of 0 and a standard deviation of 1, or all 0.
pub(crate) fn standardised(map: &Map) -> Vec<f64> {
    let (count, mean) = (map.values.len() as f64, map.sum() / map.values.len() as f64);
    let spread = (map.values.iter().map(|&value| (f64::from(value) - mean).powi(2)).sum::<f64>() / count).sqrt();
    map.values
        .iter()
        .map(|&value| if spread > mean.abs() * 1e-6 { (f64::from(value) - mean) / spread } else { 0.0 })
        .collect()
}

/// Judd's area under the curve, with a threshold at the value of each cell that was visited.
fn auc(values: &[f32], visits: &[usize]) -> f64 {
    let mut is_visited = vec![false; values.len()];
    visits.iter().for_each(|&at| is_visited[at] = true);
    let [hits, others] = [true, false].map(|wanted| {
        let mut own =
            Vec::from_iter(values.iter().zip(&is_visited).filter(|(_, is)| **is == wanted).map(|(value, _)| *value));
        own.sort_unstable_by(f32::total_cmp);
        own
    });
    let above =
        |all: &[f32], least: f32| 1.0 - all.partition_point(|&value| value < least) as f64 / all.len().max(1) as f64;
    let curve = hits.iter().rev().map(|&least| [above(&others, least), above(&hits, least)]).chain([[1.0; 2]]);
    curve
        .fold((0.0, [0.0; 2]), |(area, last), point| (area + (point[0] - last[0]) * (point[1] + last[1]) / 2.0, point))
        .0
}

impl Scores {
    /// Of a guess against the truth, which is the blur of some visits to its cells.
    pub fn of(guess: &Map, truth: &Map, visits: &[usize]) -> Self {
        let ([z, other], [p, q]) =
            ([guess, truth].map(standardised), [guess, truth].map(|map| map.clone().normalised().values));
        let pairs = || p.iter().zip(&q).map(|(&p, &q)| (f64::from(p), f64::from(q)));
        Self {
            cc: z.iter().zip(&other).map(|(a, b)| a * b).sum::<f64>() / z.len() as f64,
            nss: visits.iter().map(|&at| z[at]).sum::<f64>() / visits.len() as f64,
            auc: auc(&guess.values, visits),
            sim: pairs().map(|(p, q)| p.min(q)).sum(),
            kl: pairs().map(|(p, q)| q * (f64::EPSILON + q / (p + f64::EPSILON)).ln()).sum(),
        }
    }

    pub(crate) fn mean(all: impl Iterator<Item = Self> + Clone) -> Self {
        let mean = |of: fn(Self) -> f64| all.clone().map(of).sum::<f64>() / all.clone().count() as f64;
        Self {
            cc: mean(|one| one.cc),
            nss: mean(|one| one.nss),
            auc: mean(|one| one.auc),
            sim: mean(|one| one.sim),
            kl: mean(|one| one.kl),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn scores_are_as_worked_by_hand() {
        let map = |values: [f32; 4]| Map { width: 2, height: 2, values: values.into() };
        let Scores { cc, nss, auc, sim, kl } =
            Scores::of(&map([1.0, 2.0, 3.0, 4.0]), &map([0.0, 1.0, 0.0, 1.0]), &[1, 3]);
        let expected = [0.2f64.sqrt(), 0.2f64.sqrt(), 0.875, 0.6, 0.5 * 2.5f64.ln() + 0.5 * 1.25f64.ln()];
        [cc, nss, auc, sim, kl]
            .into_iter()
            .zip(expected)
            .for_each(|(own, expected)| assert!((own - expected).abs() < 1e-6, "{own} {expected}"));
    }
}
