//! Estimates with their intervals, and measures of agreement.

mod agreement;
mod estimate;

pub use agreement::{pearson, precision_at, spearman, total_variation};
pub use estimate::Estimate;
