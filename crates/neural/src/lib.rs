//! Pretrained encoders, and the one training loop.

mod encoder;
mod training;

pub use encoder::Encoder;
pub use training::{AdamW, Epoch, Learner, Schedule, train};

/// A pretrained model that cannot be fetched or run.
#[derive(Debug, thiserror::Error)]
#[error("the model \"{model}\" cannot be used: {cause}")]
pub struct Error {
    model: String,
    cause: String,
}
