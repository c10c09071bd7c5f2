//! Estimates with their intervals, tests, and measures of agreement.

mod agreement;
mod estimate;
mod inference;
mod mca;
mod regression;
mod summary;

pub use agreement::{Likeness, pearson};
pub use estimate::Estimate;
pub use inference::{TTest, detection, paired_t_test};
pub use mca::Mca;
pub use regression::{Regression, ridge_left_out};
pub use summary::{elbow, median, moments, quantiles};
