//! DINOv2 (Oquab and others, 2023), an encoder of pictures whose last blocks may be trained.

use candle_core::{Result, Tensor};
use serde::Deserialize;

use crate::hub::Base;
use crate::ops::{self, attention, by_head};
use crate::pretrained::{Dense, Pretrained};
use crate::{Error, Fallible, File, SIDE, Tuning, Weights};

const PATCH: usize = 14;
const GRID: usize = SIDE / PATCH;

#[derive(Deserialize)]
struct Config {
    hidden_size: usize,
    image_size: usize,
    mlp_ratio: usize,
    num_attention_heads: std::num::NonZeroUsize,
    num_hidden_layers: usize,
}

/// Gains and biases.
struct Norm([Tensor; 2]);

struct Block {
    norms: [Norm; 2],
    /// The query, key, value and output of its attention, and then its two dense layers.
    dense: Vec<Dense>,
    gains: [Tensor; 2],
}

/// A loaded DINOv2.
pub struct Dinov2 {
    source: Pretrained,
    heads: usize,
    kernel: Tensor,
    /// The first token, and what is added to each patch's.
    first: Tensor,
    places: Tensor,
    blocks: Vec<Block>,
    frozen: usize,
    norm: Norm,
}

impl Norm {
    fn load(source: &Pretrained, name: &str, width: usize, tuning: Tuning) -> Result<Self> {
        let [gains, biases] = ["weight", "bias"].map(|part| source.get(&format!("{name}.{part}"), &[width], tuning));
        Ok(Self([gains?, biases?]))
    }

    fn of(&self, rows: &Tensor) -> Result<Tensor> {
        ops::shifted(&ops::scaled(&ops::normalised(rows, true, 1e-6)?, &self.0[0])?, &self.0[1])
    }
}

/// How much each place of our grid takes from each of a grid of another side, by bicubic interpolation as PyTorch does it.
fn resampling(side: usize) -> Vec<f32> {
    let mut line = vec![0.0; GRID * side];
    for (to, step) in (0..GRID).flat_map(|to| (-1..3).map(move |step| (to, step as f32))) {
        let at = (to as f32 + 0.5) * side as f32 / GRID as f32 - 0.5;
        let (from, far) = (at.floor() + step, (at.floor() + step - at).abs());
        line[to * side + (from as usize).min(side - 1)] += if far <= 1.0 {
            (1.25 * far - 2.25) * far * far + 1.0
        } else {
            -0.75 * (((far - 5.0) * far + 8.0) * far - 4.0)
        };
    }
    let pairs = |side: usize| (0..side * side).map(move |at| (at / side, at % side));
    pairs(GRID)
        .flat_map(|to| pairs(side).map(move |from| (to, from)))
        .map(|(to, from)| line[to.0 * side + from.0] * line[to.1 * side + from.1])
        .collect()
}

impl Dinov2 {
    /// Loads one from a folder or, by name, from Hugging Face. So many of its last blocks are to be trained.
    pub fn load(name: &str, tuned: usize, seed: u64) -> std::result::Result<Self, Error> {
        let load = |base: &Base| -> Fallible<Self> {
            let (source, Config { hidden_size: width, image_size, mlp_ratio, num_attention_heads, num_hidden_layers }) =
                Pretrained::load(base, seed)?;
            let frozen =
                num_hidden_layers.checked_sub(tuned).ok_or(format!("it has only {num_hidden_layers} blocks"))?;
            let (side, wide) = ((image_size / PATCH).clamp(1, 1000), width.saturating_mul(mlp_ratio));
            let layers = [
                "attention.attention.query",
                "attention.attention.key",
                "attention.attention.value",
                "attention.output.dense",
            ];
            let layers =
                [&layers.map(|name| (name, [width; 2]))[..], &[("mlp.fc1", [width, wide]), ("mlp.fc2", [wide, width])]]
                    .concat();
            let block = |at: usize| {
                let (own, tuning) = (
                    |part: &str| format!("encoder.layer.{at}.{part}"),
                    if at < frozen { Tuning::Frozen } else { Tuning::Full },
                );
                let [norm, gains] =
                    [["norm1", "norm2"], ["layer_scale1.lambda1", "layer_scale2.lambda1"]].map(|both| both.map(own));
                Ok(Block {
                    norms: [
                        Norm::load(&source, &norm[0], width, tuning)?,
                        Norm::load(&source, &norm[1], width, tuning)?,
                    ],
                    dense: layers
                        .iter()
                        .map(|(name, sizes)| source.dense(&own(name), *sizes, true, tuning))
                        .collect::<Result<_>>()?,
                    gains: [source.get(&gains[0], &[width], tuning)?, source.get(&gains[1], &[width], tuning)?],
                })
            };
            let get = |name: &str, shape: &[usize]| source.get(&format!("embeddings.{name}"), shape, Tuning::Frozen);
            let places = get("position_embeddings", &[1, side * side + 1, width])?.squeeze(0)?;
            let resampled = Tensor::from_vec(resampling(side), (GRID * GRID, ()), &source.device)?
                .matmul(&places.narrow(0, 1, side * side)?)?;
            Ok(Self {
                heads: num_attention_heads.get(),
                kernel: get("patch_embeddings.projection.weight", &[width, 3, PATCH, PATCH])?.flatten_from(1)?,
                first: (get("cls_token", &[1, 1, width])?.squeeze(0)? + places.narrow(0, 0, 1)?)?,
                places: resampled.broadcast_add(&get("patch_embeddings.projection.bias", &[width])?)?,
                blocks: (0..num_hidden_layers).map(block).collect::<Result<_>>()?,
                frozen,
                norm: Norm::load(&source, "layernorm", width, Tuning::Frozen)?,
                source,
            })
        };
        Base(name).blame(load(&Base(name)))
    }

    /// Those that are trained.
    pub fn weights(&self) -> &Weights {
        &self.source.weights
    }

    /// The length of an embedding.
    pub fn width(&self) -> usize {
        2 * self.first.elem_count()
    }

    /// A folder's worth, which needs no base.
    pub fn files(&self) -> Result<Vec<File>> {
        self.source.files()
    }

    fn run(&self, blocks: &[Block], rows: Tensor, pictures: usize) -> Result<Tensor> {
        blocks.iter().try_fold(rows, |rows, Block { norms, dense, gains }| {
            let normal = norms[0].of(&rows)?;
            let [queries, keys, values] = [0, 1, 2].map(|at| by_head(&dense[at].of(&normal)?, pictures, self.heads));
            let scale = (self.heads as f32 / rows.dim(1)? as f32).sqrt();
            let seen = dense[3].of(&attention([&queries?, &keys?, &values?], None, scale)?)?;
            let rows = ops::added(&rows, &ops::scaled(&seen, &gains[0])?)?;
            ops::added(&rows, &ops::scaled(&dense[5].of(&ops::gelu(&dense[4].of(&norms[1].of(&rows)?)?)?)?, &gains[1])?)
        })
    }

    /// The first token beside the mean of the others, for each picture.
    fn pooled(&self, rows: &Tensor, pictures: usize) -> Result<Tensor> {
        let shares = (0..2 * (GRID * GRID + 1))
            .map(|at| f32::from(at == 0) + f32::from(at > GRID * GRID + 1) / (GRID * GRID) as f32);
        let shares = Tensor::from_iter(shares, &self.source.device)?.reshape((1, 2, ()))?.repeat((pictures, 1, 1))?;
        shares.matmul(&self.norm.of(rows)?.reshape((pictures, GRID * GRID + 1, ()))?)?.flatten_from(1)
    }

    /// All that training does not change, of the [`crate::planes`] of a picture.
    pub fn begin(&self, planes: &[f32]) -> Result<Tensor> {
        let patches = Tensor::from_slice(planes, (3, GRID, PATCH, GRID, PATCH), &self.source.device)?
            .permute((1, 3, 0, 2, 4))?
            .reshape((GRID * GRID, ()))?;
        let tokens = Tensor::cat(&[&self.first, &(ops::product(&patches, &self.kernel)? + &self.places)?], 0)?;
        let rows = self.run(&self.blocks[..self.frozen], tokens, 1)?;
        if self.frozen == self.blocks.len() { self.pooled(&rows, 1) } else { Ok(rows) }
    }

    /// An embedding for each picture that was begun.
    pub fn finish(&self, begun: &[&Tensor]) -> Result<Tensor> {
        match (&self.blocks[self.frozen..], Tensor::cat(begun, 0)?) {
            ([], embeddings) => Ok(embeddings),
            (blocks, rows) => self.pooled(&self.run(blocks, rows, begun.len())?, begun.len()),
        }
    }
}
