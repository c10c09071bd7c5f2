//! The default answerer: a small network that scores each valid answer by its features.
//!
//! An answer's score is `w · a + v · relu(E q + E a)`, where `a` and `q` are the features of the answer and of the
//! question. The first term learns what each piece of evidence is worth, and the second how wording changes that.

use safetensors::Dtype;
use safetensors::tensor::TensorView;

use crate::features::hash;
use crate::options::options;
use crate::{Answer, Answerer, Context, Draft, Result, Step, weights};

/// The key of a feature at a step. Steps share no weights.
pub(crate) fn key(step: Step, feature: u64) -> u32 {
    hash!(step as usize, feature) as u32
}

/// The feature whose row holds the output weights `v`.
pub(crate) fn output_key(step: Step) -> u32 {
    key(step, hash!("output"))
}

pub(crate) fn log_softmax(scores: &mut [f32]) {
    let most = scores.iter().copied().fold(f32::MIN, f32::max);
    let total = most + scores.iter().map(|score| (score - most).exp()).sum::<f32>().ln();
    scores.iter_mut().for_each(|score| *score -= total);
}

/// The score of an answer from the sums of rows. Each row is a weight of `w` and then a row of `E`.
pub(crate) fn score(sum: &[f32], output: &[f32]) -> f32 {
    sum[0] + sum[1..].iter().zip(&output[1..]).map(|(hidden, weight)| hidden.max(0.0) * weight).sum::<f32>()
}

pub(crate) struct Ranker {
    /// In order.
    keys: Vec<u32>,
    /// Where the keys with each value of the top 16 bits begin.
    starts: Vec<u32>,
    scales: Vec<f32>,
    rows: Vec<i8>,
    width: usize,
}

impl Ranker {
    fn indexed(keys: Vec<u32>, scales: Vec<f32>, rows: Vec<i8>) -> Self {
        let mut starts = vec![0; (1 << 16) + 1];
        keys.iter().for_each(|key| starts[(key >> 16) as usize + 1] += 1);
        (1..starts.len()).for_each(|index| starts[index] += starts[index - 1]);
        Self { width: rows.len() / keys.len().max(1), keys, starts, scales, rows }
    }

    /// From each feature's row, in the order of the keys. A row is stored as bytes with one scale.
    pub(crate) fn new(rows: impl Iterator<Item = (u32, Vec<f32>)>) -> Self {
        let (mut keys, mut scales, mut bytes) = (Vec::new(), Vec::new(), Vec::new());
        for (key, row) in rows {
            let scale = row.iter().fold(f32::MIN_POSITIVE, |most, weight| most.max(weight.abs())) / 127.0;
            bytes.extend(row.iter().map(|weight| (weight / scale).round() as i8));
            keys.push(key);
            scales.push(scale);
        }
        Self::indexed(keys, scales, bytes)
    }

    pub(crate) fn write(&self) -> Vec<u8> {
        let keys: Vec<u8> = self.keys.iter().flat_map(|key| key.to_le_bytes()).collect();
        let scales: Vec<u8> = self.scales.iter().flat_map(|scale| scale.to_le_bytes()).collect();
        let (rows, count): (Vec<u8>, _) = (self.rows.iter().map(|&byte| byte as u8).collect(), self.keys.len());
        weights::write([
            ("keys", TensorView::new(Dtype::U32, vec![count], &keys)),
            ("scales", TensorView::new(Dtype::F32, vec![count], &scales)),
            ("rows", TensorView::new(Dtype::I8, vec![count, self.width], &rows)),
        ])
    }

    pub(crate) fn read(file: &[u8]) -> Result<Self, String> {
        let tensors = weights::read(file)?;
        let data = |name: &str| Ok::<_, String>(tensors.tensor(name).map_err(|error| error.to_string())?.data());
        let keys: Vec<u32> = data("keys")?.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect();
        let scales: Vec<f32> = data("scales")?.as_chunks().0.iter().copied().map(f32::from_le_bytes).collect();
        let rows: Vec<i8> = data("rows")?.iter().map(|&byte| byte as i8).collect();
        let agrees = scales.len() == keys.len()
            && rows.len().checked_rem(keys.len()) == Some(0)
            && !rows.is_empty()
            && keys.is_sorted();
        if agrees { Ok(Self::indexed(keys, scales, rows)) } else { Err("its tensors do not agree in size".into()) }
    }

    fn add(&self, key: u32, sum: &mut [f32]) {
        let [from, to] = [0, 1].map(|end| self.starts[(key >> 16) as usize + end] as usize);
        if let Some(index) = (from..to).find(|&index| self.keys[index] == key) {
            let (row, scale) = (&self.rows[index * self.width..][..self.width], self.scales[index]);
            sum.iter_mut().zip(row).for_each(|(sum, &byte)| *sum += f32::from(byte) * scale);
        }
    }
}

impl Answerer for Ranker {
    fn answer(&self, context: &Context, draft: &Draft, step: Step) -> Result<Vec<(Answer, f32)>> {
        let candidates = options(&context.reading, draft, step);
        let mut scores = vec![0.0; candidates.len()];
        if candidates.len() > 1 {
            let (mut question, mut output) = (vec![0.0; self.width], vec![0.0; self.width]);
            context.features.iter().for_each(|&feature| self.add(key(step, feature), &mut question));
            self.add(output_key(step), &mut output);
            for (candidate, slot) in candidates.iter().zip(&mut scores) {
                let mut sum = question.clone();
                candidate.features.iter().for_each(|&feature| self.add(key(step, feature), &mut sum));
                *slot = score(&sum, &output);
            }
            log_softmax(&mut scores);
        }
        Ok(candidates.into_iter().map(|candidate| Answer(candidate.decision)).zip(scores).collect())
    }
}
