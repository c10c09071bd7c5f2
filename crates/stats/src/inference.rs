//! Tests, and signal detection.

use serde::Serialize;
use statrs::distribution::{ContinuousCDF, Normal, StudentsT};

/// The result of a two-sided t-test.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct TTest {
    /// The number of pairs.
    pub pairs: usize,
    /// The mean of the first less the second.
    pub difference: f64,
    /// Student's t.
    pub t: f64,
    /// The chance of one as far from zero, if there were no difference.
    pub p: f64,
}

/// The paired t-test. There is none for one pair, or where all differ alike.
pub fn paired_t_test(pairs: &[[f64; 2]]) -> Option<TTest> {
    let (count, gaps) = (pairs.len() as f64, || pairs.iter().map(|[a, b]| a - b));
    let difference = gaps().sum::<f64>() / count;
    let error = (gaps().map(|gap| (gap - difference).powi(2)).sum::<f64>() / (count - 1.0) / count).sqrt();
    let t = Some(difference / error).filter(|_| error > 1e-12)?;
    Some(TTest { pairs: pairs.len(), difference, t, p: 2.0 * StudentsT::new(0.0, 1.0, count - 1.0).ok()?.sf(t.abs()) })
}

/// Skill (d′) and bias (the criterion, which is above zero for a leaning to say no), from how often yes was said and of
/// how many, where the truth was yes and where it was no. Half an answer is added each way (Hautus, 1995), so that a
/// reader who never errs still has finite ones.
pub fn detection(positives: [f64; 2], negatives: [f64; 2]) -> Option<[f64; 2]> {
    let z = |[yes, all]: [f64; 2]| (all > 0.0).then(|| Normal::standard().inverse_cdf((yes + 0.5) / (all + 1.0)));
    let (hits, false_alarms) = (z(positives)?, z(negatives)?);
    Some([hits - false_alarms, -(hits + false_alarms) / 2.0 + 0.0])
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The expected values are SciPy's, from `ttest_rel` and `norm.ppf`.
    #[test]
    fn they_agree_with_scipy() {
        let test = paired_t_test(&[[0.41, 0.35], [0.38, 0.39], [0.52, 0.40], [0.29, 0.21], [0.44, 0.43], [0.36, 0.30]])
            .unwrap();
        assert!((test.t - 2.7685141608).abs() < 1e-9 && (test.p - 0.0394346696).abs() < 1e-9, "{test:?}");
        let [skill, bias] = detection([311.0, 400.0], [0.0, 250.0]).unwrap();
        assert!((skill - 3.6408779715).abs() < 1e-9 && (bias - 1.0589817963).abs() < 1e-9, "{skill} {bias}");
        assert_eq!(
            (paired_t_test(&[[1.0, 2.0]]), paired_t_test(&[]), detection([1.0, 2.0], [0.0; 2])),
            (None, None, None)
        );
    }
}
