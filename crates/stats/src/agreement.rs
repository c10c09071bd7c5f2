//! How alike two series or two distributions are.

/// Pearson's coefficient of points, each an x, a y and a weight. There is none if either side is constant.
pub fn pearson(points: impl Iterator<Item = [f64; 3]> + Clone) -> Option<f64> {
    let total = |of: &dyn Fn(f64, f64) -> f64| points.clone().map(|[x, y, weight]| of(x, y) * weight).sum::<f64>();
    let (all, [x0, y0, _]) = (total(&|_, _| 1.0), points.clone().next()?);
    // Measured from the first point, a constant side is exactly nothing.
    let (mx, my) = (x0 + total(&|x, _| x - x0) / all, y0 + total(&|_, y| y - y0) / all);
    let r = total(&|x, y| (x - mx) * (y - my))
        / (total(&|x, _| (x - mx).powi(2)).sqrt() * total(&|_, y| (y - my).powi(2)).sqrt());
    r.is_finite().then(|| r.clamp(-1.0, 1.0))
}

/// For each value, how many are greater and how many are equal, itself among them.
fn standings(values: &[f64]) -> impl Iterator<Item = [f64; 2]> + Clone {
    let mut sorted = values.to_vec();
    sorted.sort_by(|a, b| b.total_cmp(a));
    values.iter().map(move |value| {
        let [above, through] =
            [sorted.partition_point(|other| other > value), sorted.partition_point(|other| other >= value)];
        [above as f64, (through - above) as f64]
    })
}

/// Spearman's coefficient, in which equal values share their mean rank.
fn spearman(one: &[f64], other: &[f64]) -> Option<f64> {
    let rank = |[above, tied]: [f64; 2]| above + tied / 2.0;
    pearson(standings(one).zip(standings(other)).map(|(a, b)| [rank(a), rank(b), 1.0]))
}

/// The total variation distance between two rows of counts, each taken as shares of its own sum.
fn total_variation(one: &[f64], other: &[f64]) -> f64 {
    let [a, b] = [one, other].map(|counts| counts.iter().sum::<f64>());
    one.iter().zip(other).map(|(x, y)| (x / a - y / b).abs()).sum::<f64>() / 2.0
}

/// The share of one row's `top` greatest that are also the other's. Values that tie for the last places share them.
fn precision_at(top: usize, one: &[f64], other: &[f64]) -> f64 {
    let inside = |[above, tied]: [f64; 2]| ((top as f64 - above) / tied).clamp(0.0, 1.0);
    standings(one).zip(standings(other)).map(|(a, b)| inside(a).min(inside(b))).sum::<f64>() / top as f64
}

/// How near one distribution over some kinds is to another.
#[derive(Debug, Clone, Copy, serde::Serialize)]
pub struct Likeness {
    /// The total variation distance.
    pub tvd: f64,
    /// The share of the three commonest kinds that both have.
    pub precision_at_3: f64,
    /// Spearman's coefficient.
    pub spearman: Option<f64>,
}

impl Likeness {
    /// Of two rows of counts. There is none if either counts nothing.
    pub fn of(one: &[f64], other: &[f64]) -> Option<Self> {
        let tvd = Some(total_variation(one, other)).filter(|tvd| tvd.is_finite())?;
        Some(Self { tvd, precision_at_3: precision_at(3, one, other), spearman: spearman(one, other) })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn coefficients_are_the_textbook_ones() {
        let of = |points: &[[f64; 3]]| pearson(points.iter().copied());
        assert!(
            (of(&[[1.0, 2.0, 1.0], [2.0, 1.0, 1.0], [3.0, 4.0, 1.0], [4.0, 3.0, 1.0]]).unwrap() - 0.6).abs() < 1e-12
        );
        assert_eq!(
            of(&[[1.0, 2.0, 2.0], [2.0, 1.0, 1.0], [3.0, 4.0, 1.0]]),
            of(&[[1.0, 2.0, 1.0], [1.0, 2.0, 1.0], [2.0, 1.0, 1.0], [3.0, 4.0, 1.0]])
        );
        assert_eq!(of(&[[1.0, 0.1, 1.0], [2.0, 0.1, 1.0], [3.0, 0.1, 1.0]]), None);
        // The ranks are 1, 2.5, 2.5, 4 against 1, 2, 3, 4.
        assert!((spearman(&[1.0, 5.0, 5.0, 90.0], &[1.0, 2.0, 3.0, 4.0]).unwrap() - 0.9f64.sqrt()).abs() < 1e-12);
    }

    #[test]
    fn distributions_are_compared_as_shares_and_ties_share_a_place() {
        assert_eq!(total_variation(&[1.0, 1.0, 2.0], &[30.0, 10.0, 0.0]), 0.5);
        assert_eq!(precision_at(3, &[9.0, 8.0, 7.0, 1.0, 0.0], &[5.0, 6.0, 2.0, 2.0, 0.0]), 2.5 / 3.0);
    }
}
