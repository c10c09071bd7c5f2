//! Pretrained models, and the one training loop.

mod descent;
mod dinov2;
mod encoder;
mod hub;
mod ops;
mod pretrained;
pub mod stored;
mod swin;
pub mod t5;
pub mod tiny;
mod training;
mod weights;

pub use candle_core::Error as Failure;
pub use descent::{CHECKPOINTS, Run, Task};
pub use dinov2::Dinov2;
pub use encoder::Encoder;
pub use pretrained::Tuning;
pub use swin::Swin;
pub use training::{AdamW, Epoch, History, Learner, Schedule, train};
pub use weights::Weights;

/// The side in pixels of the pictures that encoders take.
pub const SIDE: usize = 224;

/// The name and the contents of one file of a model.
pub type File = (&'static str, Vec<u8>);

/// The pixels of such a picture as three planes, standardised as ImageNet's were.
pub fn planes(pixels: &[[u8; 3]]) -> Vec<f32> {
    let channels = [[0.485, 0.229], [0.456, 0.224], [0.406, 0.225]].into_iter().enumerate();
    channels
        .flat_map(|(at, [mean, spread])| pixels.iter().map(move |own| (f32::from(own[at]) / 255.0 - mean) / spread))
        .collect()
}

type Fallible<T> = Result<T, Box<dyn std::error::Error + Send + Sync>>;

/// A pretrained model that cannot be fetched or run.
#[derive(Debug, thiserror::Error)]
#[error("the model \"{model}\" cannot be used: {cause}")]
pub struct Error {
    model: String,
    cause: String,
}
