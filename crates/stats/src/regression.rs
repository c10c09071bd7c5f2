//! Least squares.

use nalgebra::{DMatrix, DVector};
use serde::Serialize;
use statrs::distribution::{ContinuousCDF, StudentsT};

/// A linear fit.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Regression {
    /// The intercept, and then one for each predictor.
    pub coefficients: Vec<f64>,
    /// For each of those, the two-sided chance of one as far from zero; none where predictors repeat each other.
    pub p: Option<Vec<f64>>,
    /// The share of the variance that it accounts for.
    pub r_squared: f64,
}

fn design(rows: &[Vec<f64>]) -> DMatrix<f64> {
    DMatrix::from_fn(rows.len(), rows.first().map_or(0, Vec::len) + 1, |row, column| {
        column.checked_sub(1).map_or(1.0, |column| rows[row][column])
    })
}

impl Regression {
    /// Ordinary least squares. There is none without more rows than coefficients, or if all targets are alike.
    pub fn of(rows: &[Vec<f64>], targets: &[f64]) -> Option<Self> {
        let (x, y) = (design(rows), DVector::from_column_slice(targets));
        let freedom = rows
            .len()
            .checked_sub(x.ncols())
            .filter(|&freedom| freedom > 0 && y.variance() > 1e-20 && x.iter().all(|own| own.is_finite()))?
            as f64;
        let parts = x.clone().svd(true, true);
        let least = parts.singular_values.max() * 1e-10;
        let (is_full, inverse) = (parts.singular_values.min() > least, parts.pseudo_inverse(least).ok()?);
        let (fitted, t) = (&inverse * &y, StudentsT::new(0.0, 1.0, freedom).ok()?);
        let left = (&y - x * &fitted).norm_squared();
        let p = |at: usize| {
            2.0 * t.sf(fitted[at].abs() / (inverse.row(at).norm_squared() * left / freedom).sqrt().max(1e-300))
        };
        Some(Self {
            coefficients: fitted.as_slice().into(),
            p: is_full.then(|| (0..fitted.len()).map(p).collect()),
            r_squared: 1.0 - left / y.variance() / rows.len() as f64,
        })
    }

    /// A polynomial, with its coefficients from the constant up.
    pub fn polynomial(points: &[[f64; 2]], degree: usize) -> Option<Self> {
        let powers = |[x, _]: &[f64; 2]| (1..=degree).map(|power| x.powi(power as i32)).collect();
        Self::of(&Vec::from_iter(points.iter().map(powers)), &Vec::from_iter(points.iter().map(|[_, y]| *y)))
    }
}

/// For each row, what a ridge regression on all the other rows predicts of it. The intercept is not penalised.
pub fn ridge_left_out(rows: &[Vec<f64>], targets: &[Vec<f64>], penalty: f64) -> Option<Vec<Vec<f64>>> {
    let x = design(rows);
    let ridge = DMatrix::from_diagonal(&DVector::from_fn(x.ncols(), |at, _| if at == 0 { 0.0 } else { penalty }));
    let hat = &x * (x.transpose() * &x + ridge).cholesky()?.solve(&x.transpose());
    let predicted = |own: &Vec<f64>| {
        let fitted = &hat * DVector::from_column_slice(own);
        (0..own.len()).map(|row| own[row] - (own[row] - fitted[row]) / (1.0 - hat[(row, row)])).collect()
    };
    Some(targets.iter().map(predicted).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The expected values are SciPy's, from `linregress`.
    #[test]
    fn a_line_agrees_with_scipy_and_each_row_is_truly_left_out() {
        let points = [[1.0, 2.0], [2.0, 1.0], [3.0, 4.0], [4.0, 3.0], [5.0, 7.0]];
        let Regression { coefficients, p, r_squared } = Regression::polynomial(&points, 1).unwrap();
        [(coefficients[0], -0.2), (coefficients[1], 1.2), (r_squared, 0.6792452830), (p.unwrap()[1], 0.0861386313)]
            .into_iter()
            .for_each(|(own, expected)| assert!((own - expected).abs() < 1e-8, "{own}"));
        let left_out = ridge_left_out(&points.map(|[x, _]| vec![x]), &[points.map(|[_, y]| y).into()], 0.0).unwrap();
        let without = Regression::polynomial(&points[..4], 1).unwrap().coefficients;
        assert!((left_out[0][4] - without[0] - 5.0 * without[1]).abs() < 1e-9);
    }
}
