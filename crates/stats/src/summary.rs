//! What one list of numbers is like.

/// The middle value, or the mean of the middle two.
pub fn median(mut values: Vec<f64>) -> Option<f64> {
    values.sort_by(f64::total_cmp);
    Some((values.get(values.len() / 2)? + values[(values.len() - 1) / 2]) / 2.0)
}

/// The mean, the sample's standard deviation, and Pearson's moment coefficient of skewness. What is not defined is NaN.
pub fn moments(values: &[f64]) -> [f64; 3] {
    let (count, mean) = (values.len() as f64, values.iter().sum::<f64>() / values.len() as f64);
    let [second, third] =
        [2, 3].map(|power| values.iter().map(|value| (value - mean).powi(power)).sum::<f64>() / count);
    [mean, (second * count / (count - 1.0)).sqrt(), third / second.powf(1.5)]
}

/// Each value's standing among all, from 0 to 1, with equal values sharing theirs.
pub fn quantiles(values: &[f64]) -> Vec<f64> {
    let mut sorted = values.to_vec();
    sorted.sort_by(f64::total_cmp);
    values
        .iter()
        .map(|value| {
            (sorted.partition_point(|own| own < value) + sorted.partition_point(|own| own <= value)) as f64
                / (2 * values.len()) as f64
        })
        .collect()
}

/// The place after which a rising curve flattens: where it stands highest over the line between its ends.
pub fn elbow(values: &[f64]) -> usize {
    let height = |at: &usize| {
        values[*at] - (values[values.len() - 1] - values[0]) * *at as f64 / (values.len() - 1).max(1) as f64
    };
    (0..values.len()).rev().max_by(|a, b| height(a).total_cmp(&height(b))).unwrap_or(0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn they_are_as_worked_by_hand() {
        let [mean, deviation, skewness] = moments(&[0.0, 0.0, 3.0]);
        assert!(mean == 1.0 && (deviation - 3f64.sqrt()).abs() < 1e-12 && (skewness - 0.5f64.sqrt()).abs() < 1e-12);
        assert_eq!(
            (quantiles(&[5.0, 1.0, 5.0, 9.0]), elbow(&[0.0, 0.1, 0.5, 0.52, 0.53]), median(Vec::new())),
            (vec![0.5, 0.125, 0.5, 0.875], 2, None)
        );
    }
}
