//! Multiple correspondence analysis of answers with two values.

use nalgebra::DMatrix;

/// The components of some items, the largest first.
#[derive(Debug, Clone, PartialEq)]
pub struct Mca {
    /// Each component's inertia. Without missing answers they add up to one.
    pub eigenvalues: Vec<f64>,
    /// For each component, the share of it that each item gives.
    pub contributions: Vec<Vec<f64>>,
}

impl Mca {
    /// From each item's answers by the same people. For two values, the indicator matrix has the components of the items'
    /// correlations. A missing answer is spread over both values by their shares, so it adds nothing.
    pub fn of(items: &[Vec<Option<bool>>]) -> Option<Self> {
        let shares = Vec::from_iter(items.iter().map(|item| {
            item.iter().flatten().filter(|&&own| own).count() as f64 / item.iter().flatten().count() as f64
        }));
        let varies = |item: usize| shares[item] > 0.0 && shares[item] < 1.0;
        let (people, count) = (
            items.first()?.len(),
            Some((0..items.len()).filter(|&item| varies(item)).count()).filter(|&count| count > 1)?,
        );
        let standard = |person: usize, item: usize| {
            items[item][person]
                .filter(|_| varies(item))
                .map_or(0.0, |own| (f64::from(own) - shares[item]) / (shares[item] * (1.0 - shares[item])).sqrt())
        };
        let scores = DMatrix::from_fn(people, items.len(), standard);
        let eigen = (scores.transpose() * &scores / (people * count) as f64).symmetric_eigen();
        let mut order = Vec::from_iter(0..items.len());
        order.sort_by(|&a, &b| eigen.eigenvalues[b].total_cmp(&eigen.eigenvalues[a]));
        let contributions =
            order.iter().map(|&at| eigen.eigenvectors.column(at).iter().map(|own| own * own).collect()).collect();
        Some(Self { eigenvalues: order.iter().map(|&at| eigen.eigenvalues[at].max(0.0)).collect(), contributions })
    }
}
