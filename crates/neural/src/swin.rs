//! The Swin Transformer (Liu and others, 2021), as a frozen encoder of pictures.

use candle_core::{D, Device, Module, Result, Tensor};
use candle_nn::{LayerNorm, Linear, VarBuilder, layer_norm, linear, linear_no_bias};
use serde::Deserialize;

use crate::hub::{Base, CONFIG};
use crate::{Error, Fallible, SIDE};

const PATCH: usize = 4;
const WINDOW: usize = 7;
const AREA: usize = WINDOW * WINDOW;

#[derive(Deserialize)]
struct Config {
    embed_dim: usize,
    depths: [usize; 4],
    num_heads: [usize; 4],
}

struct Block {
    norms: [LayerNorm; 2],
    /// The query, key, value and output of its attention, and then its two dense layers.
    dense: Vec<Linear>,
    /// By window, head, and pair of places.
    bias: Tensor,
    heads: usize,
    shift: i32,
}

/// A loaded Swin whose windows are 7 patches wide, on 224 pixels.
pub struct Swin {
    name: String,
    patches: (Linear, LayerNorm),
    stages: Vec<Vec<Block>>,
    merges: Vec<(LayerNorm, Linear)>,
    norm: LayerNorm,
}

impl Block {
    fn load(weights: VarBuilder, [width, heads, side]: [usize; 3], is_shifted: bool) -> Result<Self> {
        let layers = [
            ("attention.self.query", 1, 1),
            ("attention.self.key", 1, 1),
            ("attention.self.value", 1, 1),
            ("attention.output.dense", 1, 1),
            ("intermediate.dense", 1, 4),
            ("output.dense", 4, 1),
        ];
        let (span, across, shift) =
            (2 * WINDOW - 1, side / WINDOW, if is_shifted && side > WINDOW { WINDOW / 2 } else { 0 });
        let table =
            weights.get((span * span, heads), "attention.self.relative_position_bias_table")?.to_vec2::<f32>()?;
        let bias = |at: usize| {
            let (window, head, [one, other]) = (
                at / AREA / AREA / heads,
                at / AREA / AREA % heads,
                [at / AREA % AREA, at % AREA].map(|place| [place / WINDOW, place % WINDOW]),
            );
            // After the shift, the last windows hold patches from opposite sides, which must not see each other.
            let is_wrapped = |place: [usize; 2]| {
                [(window / across, place[0]), (window % across, place[1])]
                    .map(|(window, own)| window * WINDOW + own >= side - shift)
            };
            table[(one[0] + WINDOW - 1 - other[0]) * span + one[1] + WINDOW - 1 - other[1]][head]
                - if is_wrapped(one) == is_wrapped(other) { 0.0 } else { 100.0 }
        };
        let shape = (across * across, heads, AREA, AREA);
        Ok(Self {
            norms: [
                layer_norm(width, 1e-5, weights.pp("layernorm_before"))?,
                layer_norm(width, 1e-5, weights.pp("layernorm_after"))?,
            ],
            dense: layers
                .iter()
                .map(|(name, from, to)| linear(from * width, to * width, weights.pp(name)))
                .collect::<Result<_>>()?,
            bias: Tensor::from_vec((0..shape.0 * heads * AREA * AREA).map(bias).collect(), shape, &Device::Cpu)?,
            heads,
            shift: shift as i32,
        })
    }

    /// Takes and gives rows, columns and channels.
    fn forward(&self, input: &Tensor) -> Result<Tensor> {
        let (side, _, width) = input.dims3()?;
        let (across, each) = (side / WINDOW, width / self.heads);
        let rolled = |grid: Tensor, by: i32| grid.roll(by, 0)?.roll(by, 1);
        let windows = rolled(self.norms[0].forward(input)?, -self.shift)?
            .reshape((across, WINDOW, across, WINDOW, width))?
            .transpose(1, 2)?
            .reshape(((), width))?;
        let part = |at: usize| {
            self.dense[at].forward(&windows)?.reshape(((), AREA, self.heads, each))?.transpose(1, 2)?.contiguous()
        };
        let scores = ((part(0)?.matmul(&part(1)?.t()?)? / (each as f64).sqrt())? + &self.bias)?;
        let seen =
            candle_nn::ops::softmax_last_dim(&scores)?.matmul(&part(2)?)?.transpose(1, 2)?.reshape(((), width))?;
        let seen = self.dense[3]
            .forward(&seen)?
            .reshape((across, across, WINDOW, WINDOW, width))?
            .transpose(1, 2)?
            .reshape(input.shape())?;
        let middle = (input + rolled(seen, self.shift)?)?;
        &middle + self.dense[5].forward(&self.dense[4].forward(&self.norms[1].forward(&middle)?)?.gelu_erf()?)?
    }
}

impl Swin {
    /// Loads one from a folder or, by name, from Hugging Face.
    pub fn load(name: &str) -> std::result::Result<Self, Error> {
        let load = |base: &Base| -> Fallible<Self> {
            let (Config { embed_dim, depths, num_heads }, weights) =
                (serde_json::from_slice(&base.read(CONFIG)?)?, base.weights("swin.")?);
            let (projection, layer) = (weights.pp("embeddings.patch_embeddings.projection"), |stage: usize| {
                weights.pp(format!("encoder.layers.{stage}"))
            });
            let kernel = projection.get((embed_dim, 3, PATCH, PATCH), "weight")?.flatten_from(1)?;
            let stage = |at: usize| {
                let block = |own: usize| {
                    Block::load(
                        layer(at).pp(format!("blocks.{own}")),
                        [embed_dim << at, num_heads[at], (SIDE / PATCH) >> at],
                        own % 2 == 1,
                    )
                };
                (0..depths[at]).map(block).collect()
            };
            let merge = |at: usize| {
                let (own, width) = (layer(at).pp("downsample"), embed_dim << at);
                Ok((
                    layer_norm(4 * width, 1e-5, own.pp("norm"))?,
                    linear_no_bias(4 * width, 2 * width, own.pp("reduction"))?,
                ))
            };
            Ok(Self {
                name: name.into(),
                patches: (
                    Linear::new(kernel, Some(projection.get(embed_dim, "bias")?)),
                    layer_norm(embed_dim, 1e-5, weights.pp("embeddings.norm"))?,
                ),
                stages: (0..4).map(stage).collect::<Result<_>>()?,
                merges: (0..3).map(merge).collect::<Result<_>>()?,
                norm: layer_norm(embed_dim << 3, 1e-5, weights.pp("layernorm"))?,
            })
        };
        Base(name).blame(load(&Base(name)))
    }

    /// The output of each stage as rows, columns and channels, from 56 rows to 7. The input is a picture's [`crate::planes`].
    pub fn encode(&self, pixels: &[f32]) -> std::result::Result<Vec<Tensor>, Error> {
        let encode = || -> Fallible<_> {
            let side = SIDE / PATCH;
            let patches = Tensor::from_slice(pixels, (3, side, PATCH, side, PATCH), &Device::Cpu)?
                .permute((1, 3, 0, 2, 4))?
                .reshape((side, side, ()))?;
            let (mut grid, mut outputs) = (self.patches.1.forward(&self.patches.0.forward(&patches)?)?, Vec::new());
            for (at, blocks) in self.stages.iter().enumerate() {
                grid = blocks.iter().try_fold(grid, |grid, block| block.forward(&grid))?;
                outputs.push(if at == 3 { self.norm.forward(&grid)? } else { grid.clone() });
                if let Some((norm, reduction)) = self.merges.get(at) {
                    let half = side >> (at + 1);
                    let joined = grid
                        .reshape((half, 2, half, 2, grid.dim(D::Minus1)?))?
                        .permute((0, 2, 3, 1, 4))?
                        .reshape((half, half, ()))?;
                    grid = reduction.forward(&norm.forward(&joined)?)?;
                }
            }
            Ok(outputs)
        };
        Base(&self.name).blame(encode())
    }
}
