//! The part of Lit2Sal that is trained: fusion of picture and question, attention from literacy, and the decoder.

use candle_core::{D, Device, Result, Tensor};
use neural::Weights;

/// The side of the grid of a picture's tokens, and of the map that is made.
pub(super) const GRID: usize = 14;
pub(super) const SIDE: usize = 4 * GRID;
const WIDTH: usize = 48;

/// What the frozen encoders make of a case: a row for each token.
pub(super) struct Encoded {
    pub picture: Tensor,
    pub question: Tensor,
}

/// People's attention, with a sum of one: blurred, and as the bare points.
pub(super) struct Target {
    pub map: Tensor,
    pub points: Tensor,
}

pub(super) fn standardised(values: &Tensor) -> Result<Tensor> {
    let centred = values.broadcast_sub(&values.mean_keepdim(D::Minus1)?)?;
    centred.broadcast_div(&(centred.sqr()?.mean_keepdim(D::Minus1)? + 1e-14)?.sqrt()?)
}

fn attend(weights: &Weights, name: &str, queries: &Tensor, tokens: &Tensor) -> Result<Tensor> {
    let part = |part: &str, input: &Tensor| weights.dense(&format!("{name}.{part}"), input, WIDTH);
    let scores = (part("query", queries)?.matmul(&part("key", tokens)?.t()?)? / (WIDTH as f64).sqrt())?;
    standardised(
        &(queries + part("output", &candle_nn::ops::softmax(&scores, D::Minus1)?.matmul(&part("value", tokens)?)?)?)?,
    )
}

/// A 3 by 3 convolution whose outputs are spread over twice the rows and columns (Shi and others, 2016).
fn enlarge(weights: &Weights, name: &str, grids: &Tensor, channels: usize) -> Result<Tensor> {
    let (count, side, ..) = grids.dims4()?;
    let padded = grids.pad_with_zeros(1, 1, 1)?.pad_with_zeros(2, 1, 1)?;
    let near = (0..9).map(|at| padded.narrow(1, at / 3, side)?.narrow(2, at % 3, side)).collect::<Result<Vec<_>>>()?;
    let wide = weights.dense(name, &Tensor::cat(&near, 3)?, 4 * channels)?;
    wide.reshape((count * side, side, 2, 2 * channels))?.transpose(1, 2)?.reshape((count, 2 * side, 2 * side, channels))
}

/// The logarithm of each cell's share of attention, for each of some levels of literacy.
pub(super) fn forward(weights: &Weights, Encoded { picture, question }: &Encoded, levels: &[f32]) -> Result<Tensor> {
    let tokens = (weights.dense("picture", picture, WIDTH)? + weights.get("places", (GRID * GRID, WIDTH), 0.5)?)?;
    let tokens = attend(weights, "self", &tokens, &tokens)?;
    let fused = attend(weights, "fusion", &tokens, &weights.dense("question", question, WIDTH)?)?;
    let scores =
        Tensor::from_vec(levels.iter().map(|level| 2.0 * level - 1.0).collect(), (levels.len(), 1), &Device::Cpu)?;
    let reader = attend(weights, "reader", &weights.dense("literacy", &scores, WIDTH)?, &fused)?;
    let [gain, shift] = ["gain", "shift"].map(|name| (weights.dense(name, &reader, WIDTH)? * 0.3)?.unsqueeze(1));
    let shaped = fused.unsqueeze(0)?.broadcast_mul(&(gain? + 1.0)?)?.broadcast_add(&shift?)?.relu()?;
    let grids = weights.dense("narrow", &shaped, 16)?.reshape((levels.len(), GRID, GRID, 16))?;
    let logits = enlarge(weights, "decoder1", &enlarge(weights, "decoder0", &grids, 6)?.relu()?, 1)?;
    candle_nn::ops::log_softmax(&logits.reshape((levels.len(), SIDE * SIDE))?, D::Minus1)
}

/// KL, NSS and CC as 10 to 5 to 2.
pub(super) fn loss(logs: &Tensor, Target { map, points }: &Target) -> Result<Tensor> {
    let guess = standardised(&(logs.exp()? * (SIDE * SIDE) as f64)?)?;
    let divergence = (map * ((map + 1e-12)?.log()? - logs)?)?.sum(1)?;
    let (scanpath, correlation) = ((&guess * points)?.sum(1)?, (&guess * standardised(map)?)?.mean(1)?);
    (((divergence * 10.0)? - (scanpath * 5.0)?)? - (correlation * 2.0)?)?.mean_all()
}
