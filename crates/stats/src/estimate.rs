//! Estimates with bootstrap intervals.

use serde::Serialize;

const RESAMPLES: usize = 2000;
/// An interval's tail must hold at least so many resamples.
const IN_TAIL: f64 = 25.0;

/// A value, and its interval.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, serde::Deserialize)]
pub struct Estimate {
    /// The value itself.
    pub value: f64,
    /// The interval; there is none from a single cluster.
    pub interval: Option<[f64; 2]>,
}

impl Estimate {
    /// The same in another unit.
    pub fn times(self, scale: f64) -> Self {
        Self { value: self.value * scale, interval: self.interval.map(|ends| ends.map(|end| end * scale)) }
    }

    /// Pools a numerator and a denominator over clusters of observations that belong together, such as those on one
    /// graph. The interval is the percentile bootstrap's over whole clusters. There is no ratio without observations.
    pub fn pooled(clusters: &[[f64; 2]], seed: u64) -> Option<Self> {
        let clusters: Vec<[f64; 2]> = clusters.iter().copied().filter(|[_, count]| *count > 0.0).collect();
        let [ratio] = Self::resampled(&clusters, 0.95, seed, |[sum, count]| [Some(sum / count)]);
        ratio
    }

    /// Statistics of the sums over clusters, each with the percentile bootstrap's interval over whole clusters at a level
    /// such as 0.95. A resample in which a statistic has no value does not count for it.
    pub fn resampled<const N: usize, const M: usize>(
        clusters: &[[f64; N]],
        level: f64,
        seed: u64,
        statistics: impl Fn([f64; N]) -> [Option<f64>; M],
    ) -> [Option<Self>; M] {
        let of = |chosen: &mut dyn Iterator<Item = usize>| {
            let sums = chosen.fold([0.0; N], |sums, at| std::array::from_fn(|part| sums[part] + clusters[at][part]));
            statistics(sums).map(|value| value.filter(|value| value.is_finite()))
        };
        let (mut random, tail) = (fastrand::Rng::with_seed(seed), (1.0 - level) / 2.0);
        let count = if clusters.len() > 1 { RESAMPLES.max((IN_TAIL / tail) as usize) } else { 0 };
        let resamples: Vec<_> =
            (0..count).map(|_| of(&mut clusters.iter().map(|_| random.usize(..clusters.len())))).collect();
        let values = of(&mut (0..clusters.len()));
        std::array::from_fn(|at| {
            let mut own: Vec<f64> = resamples.iter().filter_map(|resample| resample[at]).collect();
            own.sort_by(f64::total_cmp);
            let cut = (own.len() as f64 * tail).round() as usize;
            Some(Self { value: values[at]?, interval: (!own.is_empty()).then(|| [own[cut], own[own.len() - 1 - cut]]) })
        })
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

    /// The expected ends are those of SciPy's `bootstrap` with 200,000 resamples.
    #[test]
    fn a_corrected_interval_agrees_with_scipy() {
        let clusters: Vec<[f64; 2]> = (0..60).map(|at| [f64::from(at * 7 % 5), f64::from(4 + at % 3)]).collect();
        let [estimate] = Estimate::resampled(&clusters, 0.99, 1, |[sum, count]| [Some(sum / count)]);
        let [low, high] = estimate.unwrap().interval.unwrap();
        assert!((low - 0.3049).abs() < 0.007 && (high - 0.4983).abs() < 0.007, "{low} {high}");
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
