//! Pretrained encoders, and the one training loop.

mod encoder;
mod hub;
mod swin;
mod training;
mod weights;

pub use encoder::Encoder;
pub use swin::{SIDE as SWIN_SIDE, Swin};
pub use training::{AdamW, Epoch, Learner, Schedule, train};
pub use weights::Weights;

type Fallible<T> = Result<T, Box<dyn std::error::Error + Send + Sync>>;

/// A pretrained model that cannot be fetched or run.
#[derive(Debug, thiserror::Error)]
#[error("the model \"{model}\" cannot be used: {cause}")]
pub struct Error {
    model: String,
    cause: String,
}
