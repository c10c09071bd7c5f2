//! Ratios with their intervals.

use serde::Serialize;

const RESAMPLES: usize = 2000;

/// A ratio, and its 95% interval.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct Estimate {
    /// The ratio itself.
    pub value: f64,
    /// The interval; there is none from a single cluster.
    pub interval: Option<[f64; 2]>,
}

impl Estimate {
    /// Pools a numerator and a denominator over clusters of observations that belong together, such as those on one
    /// graph. The interval is the percentile bootstrap's over whole clusters. There is no ratio without observations.
    pub fn pooled(clusters: &[[f64; 2]], seed: u64) -> Option<Self> {
        let clusters: Vec<[f64; 2]> = clusters.iter().copied().filter(|[_, count]| *count > 0.0).collect();
        let ratio = |chosen: &mut dyn Iterator<Item = usize>| {
            let [sum, count] =
                chosen.fold([0.0; 2], |[sum, count], at| [sum + clusters[at][0], count + clusters[at][1]]);
            sum / count
        };
        let interval = (clusters.len() > 1).then(|| {
            let mut random = fastrand::Rng::with_seed(seed);
            let mut resampled: Vec<f64> =
                (0..RESAMPLES).map(|_| ratio(&mut clusters.iter().map(|_| random.usize(..clusters.len())))).collect();
            resampled.sort_by(f64::total_cmp);
            [resampled[RESAMPLES / 40], resampled[RESAMPLES - 1 - RESAMPLES / 40]]
        });
        (!clusters.is_empty()).then(|| Self { value: ratio(&mut (0..clusters.len())), interval })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_interval_of_a_proportion_is_the_textbook_one() {
        let coins: Vec<[f64; 2]> = (0..400).map(|at| [f64::from(at % 4 == 0), 1.0]).collect();
        let Estimate { value, interval } = Estimate::pooled(&coins, 1).unwrap();
        let reach = 1.96 * (0.25f64 * 0.75 / 400.0).sqrt();
        assert_eq!(value, 0.25);
        assert!(interval.unwrap().iter().all(|end| ((end - 0.25).abs() - reach).abs() < 0.006), "{interval:?}");
    }

    #[test]
    fn many_observations_in_few_clusters_say_little() {
        let [low, high] =
            Estimate::pooled(&[[900.0, 1000.0], [100.0, 1000.0], [500.0, 1000.0]], 1).unwrap().interval.unwrap();
        assert!(low < 0.3 && high > 0.7);
        assert_eq!(Estimate::pooled(&[[1.0, 2.0], [0.0, 0.0]], 1), Some(Estimate { value: 0.5, interval: None }));
        assert_eq!(Estimate::pooled(&[], 1), None);
    }
}
