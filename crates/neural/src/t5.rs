//! T5 (Raffel and others, 2020), for choosing each next token among some that are allowed.

use std::collections::HashMap;

use candle_core::{Result, Tensor};
use serde::Deserialize;
use tokenizers::Tokenizer;

use crate::hub::{Base, TOKENIZER};
use crate::ops::{self, attention, by_head};
use crate::pretrained::{Dense, Pretrained};
use crate::{Error, Fallible, File, Tuning, Weights};

/// The token that every output begins with, and that pads.
pub const START: u32 = 0;
/// The token that ends a text.
pub const END: u32 = 1;
const BUCKETS: usize = 32;
const FARTHEST: f32 = 128.0;
const UNSEEN: f32 = -1e9;

#[derive(Deserialize)]
struct Config {
    vocab_size: usize,
    d_model: usize,
    d_kv: usize,
    d_ff: usize,
    num_heads: usize,
    num_layers: usize,
    num_decoder_layers: Option<usize>,
}

/// A norm's gains, and the dense layers after it.
struct Part(Tensor, Vec<Dense>);

struct Stack {
    /// Attention to itself, in the decoder attention to the input, and the feed-forward part.
    blocks: Vec<Vec<Part>>,
    /// By bucket of distance and head.
    distances: Tensor,
    norm: Tensor,
}

/// A loaded T5.
pub struct T5 {
    source: Pretrained,
    tokenizer: (Tokenizer, Vec<u8>),
    heads: usize,
    embeddings: Tensor,
    encoder: Stack,
    decoder: Stack,
    /// A row for each token that may come next, and what their scores are multiplied by.
    head: (Tensor, f64),
}

/// A place in an output where several tokens are allowed.
#[derive(Debug, Clone, Hash)]
pub struct Fork {
    /// The output so far, from [`START`].
    pub before: Vec<u32>,
    /// The tokens. In a lesson, the first is right.
    pub among: Vec<u32>,
}

/// An input, and the forks of one output in order.
#[derive(Debug, Clone, Hash)]
pub struct Lesson {
    /// The input's tokens.
    pub input: Vec<u32>,
    /// At least one.
    pub forks: Vec<Fork>,
}

/// Each block's keys and values.
type Memory = Vec<[Tensor; 2]>;

/// The cache for one input. Outputs that begin alike share their beginning, so it is a tree of tokens.
pub struct Decoding {
    input: Memory,
    output: Memory,
    /// Each token's place, by the place of the one before it.
    places: HashMap<(Option<usize>, u32), usize>,
    /// For each place, the places up to it.
    paths: Vec<Vec<usize>>,
    /// The decoder's row for each place.
    rows: Vec<Tensor>,
}

fn norm(input: &Tensor, gains: &Tensor) -> Result<Tensor> {
    ops::scaled(&ops::normalised(input, false, 1e-6)?, gains)
}

/// Near distances have a bucket each, and far ones share.
fn bucket(distance: usize, buckets: usize) -> u32 {
    let exact = buckets / 2;
    let beyond = (distance as f32 / exact as f32).ln() / (FARTHEST / exact as f32).ln() * exact as f32;
    (if distance < exact { distance } else { (exact + beyond as usize).min(buckets - 1) }) as u32
}

impl Stack {
    fn load(source: &Pretrained, config: &Config, name: &str, tuning: Tuning) -> Result<Self> {
        let Config { d_model: width, d_kv, d_ff, num_heads, num_layers, num_decoder_layers, .. } = *config;
        let (inner, is_decoder) = (d_kv.saturating_mul(num_heads), name == "decoder");
        let attention = [("q", [width, inner]), ("k", [width, inner]), ("v", [width, inner]), ("o", [inner, width])];
        let gated = [("wo", [d_ff, width]), ("wi_0", [width, d_ff]), ("wi_1", [width, d_ff])];
        let plain = [gated[0], ("wi", [width, d_ff])];
        let forward = if source.has("encoder.block.0.layer.1.DenseReluDense.wi.weight") { &plain[..] } else { &gated };
        let mut parts =
            vec![("SelfAttention", &attention[..]), ("EncDecAttention", &attention), ("DenseReluDense", forward)];
        parts.retain(|(kind, _)| is_decoder || *kind != "EncDecAttention");
        let part = |block: usize, at: usize| {
            let (prefix, (kind, layers)) = (format!("{name}.block.{block}.layer.{at}"), parts[at]);
            let dense = layers
                .iter()
                .map(|(own, sizes)| source.dense(&format!("{prefix}.{kind}.{own}"), *sizes, false, tuning));
            Ok(Part(
                source.get(&format!("{prefix}.layer_norm.weight"), &[width], tuning)?,
                dense.collect::<Result<_>>()?,
            ))
        };
        let blocks = 0..num_decoder_layers.filter(|_| is_decoder).unwrap_or(num_layers);
        Ok(Self {
            blocks: blocks.map(|block| (0..parts.len()).map(|at| part(block, at)).collect()).collect::<Result<_>>()?,
            distances: source.get(
                &format!("{name}.block.0.layer.0.SelfAttention.relative_attention_bias.weight"),
                &[BUCKETS, num_heads],
                tuning,
            )?,
            norm: source.get(&format!("{name}.final_layer_norm.weight"), &[width], tuning)?,
        })
    }

    /// By head, query and key. A key without a bucket is not seen.
    fn bias(&self, [queries, keys]: [usize; 2], bucket: impl Fn(usize, usize) -> Option<u32>) -> Result<Tensor> {
        let (heads, device) = (self.distances.dim(1)?, self.distances.device());
        let table =
            Tensor::cat(&[&self.distances, &Tensor::full(UNSEEN, (1, heads), device)?], 0)?.t()?.contiguous()?;
        let buckets = (0..queries * keys).map(|at| bucket(at / keys, at % keys).unwrap_or(BUCKETS as u32));
        table.index_select(&Tensor::from_iter(buckets, device)?, 1)?.reshape((1, heads, queries, keys))
    }
}

impl T5 {
    /// Loads one from a folder or, by name, from Hugging Face.
    pub fn load(name: &str, tuning: Tuning, seed: u64) -> std::result::Result<Self, Error> {
        let tokenizer = |base: &Base| -> Fallible<_> {
            let file = base.read(TOKENIZER)?;
            Ok((Tokenizer::from_bytes(&file).map_err(|error| format!("{TOKENIZER}: {error}"))?, file))
        };
        let load = |base: &Base| -> Fallible<Self> {
            let (loaded, tokenizer) = rayon::join(|| Pretrained::load::<Config>(base, seed), || tokenizer(base));
            let (source, config) = loaded?;
            let table = |name: &str| source.get(name, &[config.vocab_size, config.d_model], tuning);
            let embeddings = table("shared.weight")?;
            Ok(Self {
                tokenizer: tokenizer?,
                heads: config.num_heads,
                encoder: Stack::load(&source, &config, "encoder", tuning)?,
                decoder: Stack::load(&source, &config, "decoder", tuning)?,
                head: match source.has("lm_head.weight") {
                    true => (table("lm_head.weight")?, 1.0),
                    false => (embeddings.clone(), (config.d_model as f64).powf(-0.5)),
                },
                embeddings,
                source,
            })
        };
        Base(name).blame(load(&Base(name)))
    }

    /// Those that its tuning trains.
    pub fn weights(&self) -> &Weights {
        &self.source.weights
    }

    /// A folder's worth, which needs no base.
    pub fn files(&self) -> Result<Vec<File>> {
        Ok([self.source.files()?, vec![(TOKENIZER, self.tokenizer.1.clone())]].concat())
    }

    /// The tokens of a text, and then [`END`].
    pub fn tokens(&self, text: &str) -> Result<Vec<u32>> {
        let encoded = self.tokenizer.0.encode_fast(text, false).map_err(candle_core::Error::msg)?;
        Ok(encoded.get_ids().iter().copied().filter(|&token| token > END).chain([END]).collect())
    }

    /// A row for each token of some sequences of one length. Their keys and values join those in `own`.
    fn run(
        &self,
        stack: &Stack,
        tokens: Vec<u32>,
        bias: &Tensor,
        own: &mut Memory,
        input: Option<(&Memory, Option<&Tensor>)>,
    ) -> Result<Tensor> {
        let mut hidden = self.embeddings.index_select(&Tensor::new(tokens, &self.source.device)?, 0)?;
        let sequences = bias.dim(0)?;
        let split = |layer: &Dense, rows: &Tensor| by_head(&layer.of(rows)?, sequences, self.heads);
        for (block, parts) in stack.blocks.iter().enumerate() {
            for (at, Part(gains, layers)) in parts.iter().enumerate() {
                let rows = norm(&hidden, gains)?;
                let change = match (&layers[..], input.filter(|_| at > 0)) {
                    ([queries, _, _, output], Some((input, bias))) => output.of(&attention(
                        [&split(queries, &rows)?, &input[block][0], &input[block][1]],
                        bias,
                        1.0,
                    )?)?,
                    ([queries, keys, values, output], None) => {
                        let new = [split(keys, &rows)?, split(values, &rows)?];
                        match own.get_mut(block) {
                            Some(old) => {
                                *old = [Tensor::cat(&[&old[0], &new[0]], 2)?, Tensor::cat(&[&old[1], &new[1]], 2)?]
                            }
                            None => own.push(new),
                        }
                        output.of(&attention(
                            [&split(queries, &rows)?, &own[block][0], &own[block][1]],
                            Some(bias),
                            1.0,
                        )?)?
                    }
                    ([output, gate, plain], _) => {
                        output.of(&ops::times(&ops::gelu_tanh(&gate.of(&rows)?)?, &plain.of(&rows)?)?)?
                    }
                    _ => layers[0].of(&layers[1].of(&rows)?.relu()?)?,
                };
                hidden = ops::added(&hidden, &change)?;
            }
        }
        norm(&hidden, &stack.norm)
    }

    /// What the decoder attends to, and for each input a row that hides its padding.
    fn encode(&self, inputs: &[&[u32]]) -> Result<(Memory, Tensor)> {
        let (tokens, length) = padded(inputs);
        let hidden = inputs.iter().flat_map(|input| (0..length).map(|at| if at < input.len() { 0.0 } else { UNSEEN }));
        let mask = Tensor::from_iter(hidden, &self.source.device)?.reshape((inputs.len(), 1, 1, length))?;
        let side = |query: usize, key: usize| {
            Some(bucket(query.abs_diff(key), BUCKETS / 2) + u32::from(key > query) * BUCKETS as u32 / 2)
        };
        let bias = self.encoder.bias([length; 2], side)?.broadcast_add(&mask)?;
        let rows = self.run(&self.encoder, tokens, &bias, &mut Vec::new(), None)?;
        let split = |layer: &Dense| by_head(&layer.of(&rows)?, inputs.len(), self.heads);
        let memory = self.decoder.blocks.iter().map(|parts| Ok([split(&parts[1].1[1])?, split(&parts[1].1[2])?]));
        Ok((memory.collect::<Result<_>>()?, mask))
    }

    /// For each fork, the score of each of its tokens, padded. `rows` has the decoder's row for each.
    fn scores<'a>(&self, rows: &Tensor, forks: impl Iterator<Item = &'a Fork>) -> Result<Tensor> {
        let among = Vec::from_iter(forks.map(|fork| &fork.among[..]));
        let ((tokens, most), device) = (padded(&among), &self.source.device);
        let vectors = self.head.0.index_select(&Tensor::new(tokens, device)?, 0)?.reshape((among.len(), most, ()))?;
        let mask = among.iter().flat_map(|own| (0..most).map(|at| if at < own.len() { 0.0 } else { UNSEEN }));
        (ops::product(&rows.unsqueeze(1)?, &vectors)?.squeeze(1)? * self.head.1)?
            + Tensor::from_iter(mask, device)?.reshape(((), most))?
    }

    /// The mean over some lessons of the surprise at all of a lesson's right tokens.
    pub fn loss(&self, lessons: &[&Lesson]) -> Result<Tensor> {
        let (memory, mask) = self.encode(&Vec::from_iter(lessons.iter().map(|lesson| &lesson.input[..])))?;
        let (tokens, length) = padded(&Vec::from_iter(
            lessons.iter().map(|lesson| lesson.forks.last().map_or(&[][..], |fork| &fork.before)),
        ));
        let shape = |keys: usize| (lessons.len(), self.heads, length, keys);
        let bias = self.decoder.bias([length; 2], |query, key| Some(bucket(query.checked_sub(key)?, BUCKETS)))?;
        let [bias, mask] =
            [bias.broadcast_as(shape(length))?.contiguous()?, mask.broadcast_as(shape(mask.dim(3)?))?.contiguous()?];
        let rows = self.run(&self.decoder, tokens, &bias, &mut Vec::new(), Some((&memory, Some(&mask))))?;
        let places = lessons
            .iter()
            .enumerate()
            .flat_map(|(at, lesson)| lesson.forks.iter().map(move |fork| (at * length + fork.before.len() - 1) as u32));
        let rows = rows.index_select(&Tensor::from_iter(places, &self.source.device)?, 0)?;
        let scores = self.scores(&rows, lessons.iter().flat_map(|lesson| &lesson.forks))?;
        candle_nn::ops::log_softmax(&scores, 1)?.narrow(1, 0, 1)?.sum_all()? / -(lessons.len() as f64)
    }

    /// Encodes an input.
    pub fn begin(&self, input: &[u32]) -> Result<Decoding> {
        Ok(Decoding {
            input: self.encode(&[input])?.0,
            output: Vec::new(),
            places: HashMap::new(),
            paths: Vec::new(),
            rows: Vec::new(),
        })
    }

    /// The logits of each fork's tokens. All the tokens that the cache lacks go through the decoder together.
    pub fn logits(&self, decoding: &mut Decoding, forks: &[Fork]) -> Result<Vec<Vec<f32>>> {
        let (Decoding { input, output, places, paths, rows }, mut new) = (decoding, Vec::new());
        let mut follow = |before: Option<usize>, &token: &u32| {
            Some(*places.entry((before, token)).or_insert_with(|| {
                new.push(token);
                paths.push(before.iter().flat_map(|&before| &paths[before]).copied().chain([paths.len()]).collect());
                paths.len() - 1
            }))
        };
        let ends = Vec::from_iter(forks.iter().filter_map(|fork| fork.before.iter().fold(None, &mut follow)));
        if !new.is_empty() {
            let (known, count) = (rows.len(), new.len());
            let seen = |query: usize, key: usize| {
                let (path, depth) = (&paths[known + query], paths[key].len());
                (path.get(depth - 1) == Some(&key)).then(|| bucket(path.len() - depth, BUCKETS))
            };
            let all = self.run(
                &self.decoder,
                new,
                &self.decoder.bias([count, paths.len()], seen)?,
                output,
                Some((input, None)),
            )?;
            rows.extend(all.chunk(count, 0)?);
        }
        let scores =
            self.scores(&Tensor::cat(&Vec::from_iter(ends.iter().map(|&end| &rows[end])), 0)?, forks.iter())?;
        Ok(scores
            .to_vec2()?
            .into_iter()
            .zip(forks)
            .map(|(row, fork): (Vec<f32>, _)| row[..fork.among.len()].to_vec())
            .collect())
    }
}

/// End to end at the length of the longest, and that length.
fn padded(all: &[&[u32]]) -> (Vec<u32>, usize) {
    let length = all.iter().map(|own| own.len()).max().unwrap_or(0);
    (all.iter().flat_map(|own| own.iter().copied().chain(std::iter::repeat(START)).take(length)).collect(), length)
}
