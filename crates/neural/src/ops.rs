//! The operations that transformers spend their time in, each with its gradient.
//!
//! On a CPU, candle runs each small operation on one thread and in a pass of its own, and its fused ones have no gradient.
//! So there each of these is one pass over the rows on all threads. On a GPU they are made of candle's own.

use candle_core::backend::BackendStorage;
use candle_core::{CpuStorage, CustomOp2, D, InplaceOp3, Layout, Result, Shape, Tensor, bail};
use fearless_simd::{Level, Simd, dispatch};
use rayon::prelude::*;

/// About how many numbers are worth a thread's while.
const SHARE: usize = 1 << 14;

type Gradients = Result<(Option<Tensor>, Option<Tensor>)>;
/// From both inputs, the output, and the output's gradient.
type Back = Box<dyn Fn([&Tensor; 4]) -> Gradients + Send + Sync>;

/// Makes each row from a row of each input. The second input is repeated if it has fewer.
struct Rows<K>(K, Back);

impl<K: Fn(&[f32], &[f32], &mut [f32]) + Sync> CustomOp2 for Rows<K> {
    fn name(&self) -> &'static str {
        "rows"
    }

    fn cpu_fwd(&self, a: &CpuStorage, of_a: &Layout, b: &CpuStorage, of_b: &Layout) -> Result<(CpuStorage, Shape)> {
        let a = &a.as_slice::<f32>()?[of_a.start_offset()..][..of_a.shape().elem_count()];
        let b = &b.as_slice::<f32>()?[of_b.start_offset()..][..of_b.shape().elem_count()];
        let (width, mut output) = (of_a.dims().last().map_or(1, |&width| width.max(1)), vec![0.0; a.len()]);
        if !b.len().is_multiple_of(width) || !a.len().is_multiple_of(b.len()) {
            bail!("{:?} does not fit {:?}", of_b.dims(), of_a.dims())
        }
        let share = SHARE.div_ceil(width) * width;
        output.par_chunks_mut(share).enumerate().for_each(|(part, output)| {
            dispatch!(Level::new(), simd => simd.vectorize(#[inline(always)] || {
                for (row, output) in output.chunks_mut(width).enumerate() {
                    let at = part * share + row * width;
                    (self.0)(&a[at..][..width], &b[at % b.len()..][..width], output);
                }
            }));
        });
        Ok((CpuStorage::F32(output), of_a.shape().clone()))
    }

    fn bwd(&self, a: &Tensor, b: &Tensor, output: &Tensor, gradient: &Tensor) -> Gradients {
        (self.1)([&a.detach(), b, &output.detach(), gradient])
    }
}

fn rows(
    [a, b]: [&Tensor; 2],
    kernel: impl Fn(&[f32], &[f32], &mut [f32]) + Send + Sync + 'static,
    back: impl Fn([&Tensor; 4]) -> Gradients + Send + Sync + 'static,
) -> Result<Tensor> {
    a.contiguous()?.apply_op2(&b.contiguous()?, Rows(kernel, Box::new(back)))
}

fn each(function: impl Fn(f32, f32) -> f32) -> impl Fn(&[f32], &[f32], &mut [f32]) {
    #[inline(always)]
    move |a, b, output| fill(output, a, b, &function)
}

#[inline(always)]
fn fill(output: &mut [f32], a: &[f32], b: &[f32], function: impl Fn(f32, f32) -> f32) {
    for ((output, &a), &b) in output.iter_mut().zip(a).zip(b) {
        *output = function(a, b);
    }
}

fn none(_: [&Tensor; 4]) -> Gradients {
    bail!("a gradient has no gradient of its own")
}

/// A function of each pair of numbers, with no gradient. It is for the CPU.
fn zipped(a: &Tensor, b: &Tensor, function: impl Fn(f32, f32) -> f32 + Send + Sync + 'static) -> Result<Tensor> {
    rows([&a.detach(), &b.detach()], each(function), none)
}

/// In sixteen running totals, which the processor keeps side by side.
#[inline(always)]
fn total(a: &[f32], b: &[f32], start: f32, term: impl Fn(f32, f32) -> f32, join: impl Fn(f32, f32) -> f32) -> f32 {
    let (mut lanes, (a, a_rest), (b, b_rest)) = ([start; 16], a.as_chunks::<16>(), b.as_chunks::<16>());
    for (a, b) in a.iter().zip(b) {
        for lane in 0..16 {
            lanes[lane] = join(lanes[lane], term(a[lane], b[lane]));
        }
    }
    a_rest.iter().zip(b_rest).map(|(&a, &b)| term(a, b)).chain(lanes).fold(start, join)
}

#[inline(always)]
fn sum(a: &[f32], b: &[f32], term: impl Fn(f32, f32) -> f32) -> f32 {
    total(a, b, 0.0, term, |a, b| a + b)
}

/// To within two parts in ten million, and with no branch or call that would keep a loop from being vectorised. What would be
/// tiny is zero, since processors are slow on numbers that are nearly so.
#[inline(always)]
fn exp(x: f32) -> f32 {
    const ROUNDER: f32 = 12_582_912.0;
    let within = x.clamp(-40.0, 40.0);
    let shifted = within * std::f32::consts::LOG2_E + ROUNDER;
    let rest = within - (shifted - ROUNDER) * 0.693_359_4 + (shifted - ROUNDER) * 2.121_944_4e-4;
    let series =
        [120.0, 24.0, 6.0, 2.0, 1.0, 1.0].iter().fold(1.0 / 720.0, |sum, factorial| sum * rest + 1.0 / factorial);
    if x < -40.0 { 0.0 } else { series * f32::from_bits(shifted.to_bits().wrapping_add(127) << 23) }
}

/// The gradient of a row that was repeated.
fn gathered(row: &Tensor, gradient: impl FnOnce() -> Result<Tensor>) -> Result<Option<Tensor>> {
    let gather = || {
        let all = gradient()?.reshape(((), row.elem_count()))?;
        Tensor::ones((1, all.dim(0)?), all.dtype(), all.device())?.matmul(&all)?.reshape(row.shape())
    };
    row.track_op().then(gather).transpose()
}

/// Adds a row to every row.
pub(crate) fn shifted(input: &Tensor, row: &Tensor) -> Result<Tensor> {
    if !input.device().is_cpu() {
        return input.broadcast_add(row);
    }
    rows([input, row], each(|a, b| a + b), |[_, row, _, up]| Ok((Some(up.clone()), gathered(row, || Ok(up.clone()))?)))
}

/// Multiplies every row by a row.
pub(crate) fn scaled(input: &Tensor, row: &Tensor) -> Result<Tensor> {
    if !input.device().is_cpu() {
        return input.broadcast_mul(row);
    }
    rows([input, row], each(|a, b| a * b), |[input, row, _, up]| {
        Ok((Some(zipped(up, row, |a, b| a * b)?), gathered(row, || zipped(up, input, |a, b| a * b))?))
    })
}

/// Gives each row a mean square of one and, if `centres`, first a mean of zero.
pub(crate) fn normalised(input: &Tensor, centres: bool, epsilon: f32) -> Result<Tensor> {
    if !input.device().is_cpu() {
        let input = if centres { input.broadcast_sub(&input.mean_keepdim(D::Minus1)?)? } else { input.clone() };
        return input.broadcast_div(&(input.sqr()?.mean_keepdim(D::Minus1)? + f64::from(epsilon))?.sqrt()?);
    }
    let mean = move |row: &[f32]| if centres { sum(row, row, |x, _| x) / row.len() as f32 } else { 0.0 };
    let moments = move |row: &[f32]| {
        let mean = mean(row);
        (mean, (sum(row, row, |x, _| (x - mean) * (x - mean)) / row.len() as f32 + epsilon).sqrt().recip())
    };
    let forward = move |row: &[f32], _: &[f32], output: &mut [f32]| {
        let (mean, scale) = moments(row);
        fill(output, row, row, |x, _| (x - mean) * scale);
    };
    let backward = move |row: &[f32], up: &[f32], output: &mut [f32]| {
        let ((centre, scale), level) = (moments(row), mean(up));
        let along = sum(row, up, |x, up| (x - centre) * up) * scale * scale / row.len() as f32;
        fill(output, row, up, |x, up| (up - level - (x - centre) * along) * scale);
    };
    rows([input, input], forward, move |[input, _, _, up]| Ok((Some(rows([input, up], backward, none)?), None)))
}

/// `gate` gives the share of a number that passes, and the slope of that share.
fn gated(input: &Tensor, gate: impl Fn(f32) -> [f32; 2] + Copy + Send + Sync + 'static) -> Result<Tensor> {
    rows(
        [input, input],
        each(
            #[inline(always)]
            move |x, _| x * gate(x)[0],
        ),
        move |[input, _, _, up]| {
            Ok((
                Some(zipped(
                    input,
                    up,
                    #[inline(always)]
                    move |x, up| up * (gate(x)[0] + x * gate(x)[1]),
                )?),
                None,
            ))
        },
    )
}

/// GELU, with the normal distribution by formula 7.1.26 of Abramowitz and Stegun.
pub(crate) fn gelu(input: &Tensor) -> Result<Tensor> {
    if !input.device().is_cpu() {
        return input.gelu_erf();
    }
    gated(
        input,
        #[inline(always)]
        |x| {
            let (t, bell) = (1.0 / (1.0 + 0.231_641_9 * x.abs()), exp(-0.5 * x * x));
            let tail = [1.061_405_4, -1.453_152, 1.421_413_8, -0.284_496_72, 0.254_829_6]
                .iter()
                .fold(0.0, |sum, term| (sum + term) * t)
                * bell
                / 2.0;
            [if x < 0.0 { tail } else { 1.0 - tail }, bell * 0.398_942_3]
        },
    )
}

/// GELU as T5 has it, by a hyperbolic tangent.
pub(crate) fn gelu_tanh(input: &Tensor) -> Result<Tensor> {
    if !input.device().is_cpu() {
        return input.gelu();
    }
    gated(
        input,
        #[inline(always)]
        |x| {
            let share = 1.0 / (1.0 + exp(-1.595_769_2 * x * (1.0 + 0.044_715 * x * x)));
            [share, share * (1.0 - share) * 1.595_769_2 * (1.0 + 0.134_145 * x * x)]
        },
    )
}

/// The softmax of each row, after a bias of the same shape is added to it and both are multiplied by `scale`.
fn softmax(scores: &Tensor, bias: Option<&Tensor>, scale: f32) -> Result<Tensor> {
    if !scores.device().is_cpu() {
        let scores = bias.map_or(Ok(scores.clone()), |bias| scores + bias)?;
        return candle_nn::ops::softmax(&(scores * f64::from(scale))?, D::Minus1);
    }
    let (has_bias, weight) = (bias.is_some(), f32::from(bias.is_some()));
    let backward = move |shares: &[f32], up: &[f32], output: &mut [f32]| {
        let along = sum(shares, up, |share, up| share * up);
        fill(output, shares, up, |share, up| share * (up - along) * scale);
    };
    rows(
        [scores, bias.unwrap_or(scores)],
        #[inline(always)]
        move |scores, bias, output| {
            let most =
                total(scores, bias, f32::MIN, |score, bias| score + weight * bias, |a, b| if a > b { a } else { b });
            fill(
                output,
                scores,
                bias,
                #[inline(always)]
                |score, bias| exp((score + weight * bias - most) * scale),
            );
            let share = sum(output, output, |own, _| own).recip();
            output.iter_mut().for_each(|own| *own *= share);
        },
        move |[_, bias, shares, up]| {
            let down = rows([shares, up], backward, none)?;
            Ok((Some(down.clone()), (has_bias && bias.track_op()).then_some(down)))
        },
    )
}

/// A product of matrices, the second transposed if the flag is set. candle would copy a transpose's gradient number by number, compute
/// a frozen factor's, and take the matrices of a batch one after another.
struct Product(bool);

impl CustomOp2 for Product {
    fn name(&self) -> &'static str {
        "product"
    }

    fn cpu_fwd(&self, a: &CpuStorage, of_a: &Layout, b: &CpuStorage, of_b: &Layout) -> Result<(CpuStorage, Shape)> {
        let rank = of_b.dims().len();
        let of_b = if self.0 && rank > 1 { of_b.transpose(rank - 2, rank - 1)? } else { of_b.clone() };
        let (batch, rows, columns, depth) = match (of_a.dims().split_last_chunk(), of_b.dims().split_last_chunk()) {
            (Some((batch, &[rows, depth])), Some((other, &[same, columns]))) if batch == other && depth == same => {
                (batch, rows, columns, depth)
            }
            _ => bail!("{:?} does not fit {:?}", of_b.dims(), of_a.dims()),
        };
        let (count, shape) = (batch.iter().product::<usize>(), [batch, &[rows, columns]].concat().into());
        let Some(axis) = batch.iter().position(|&size| size > 1).filter(|_| count * rows * columns > SHARE) else {
            return Ok((a.matmul(b, (count, rows, columns, depth), of_a, &of_b)?, shape));
        };
        let part = |at: usize| {
            a.matmul(
                b,
                (count / batch[axis], rows, columns, depth),
                &of_a.narrow(axis, at, 1)?,
                &of_b.narrow(axis, at, 1)?,
            )
        };
        Ok((CpuStorage::concat(&(0..batch[axis]).into_par_iter().map(part).collect::<Result<Vec<_>>>()?)?, shape))
    }

    fn bwd(&self, a: &Tensor, b: &Tensor, _: &Tensor, up: &Tensor) -> Gradients {
        let left = a.track_op().then(|| up.apply_op2_no_bwd(b, &Self(!self.0)));
        let [one, other] = if self.0 { [up, a] } else { [a, up] };
        let right = b.track_op().then(|| one.t()?.apply_op2_no_bwd(other, &Self(false)));
        Ok((left.transpose()?, right.transpose()?))
    }
}

/// Each row of one with each row of the other.
pub(crate) fn product(a: &Tensor, b: &Tensor) -> Result<Tensor> {
    if a.device().is_cpu() { a.apply_op2(b, Product(true)) } else { a.matmul(&b.t()?) }
}

fn multiplied(a: &Tensor, b: &Tensor) -> Result<Tensor> {
    if a.device().is_cpu() { a.apply_op2(b, Product(false)) } else { a.matmul(b) }
}

/// The sum of two tensors of one shape. candle's own has threads apart from rayon's, which spin while those work.
pub(crate) fn added(a: &Tensor, b: &Tensor) -> Result<Tensor> {
    if a.device().is_cpu() {
        rows([a, b], each(|a, b| a + b), |[.., up]| Ok((Some(up.clone()), Some(up.clone()))))
    } else {
        a + b
    }
}

/// Their product, number by number.
pub(crate) fn times(a: &Tensor, b: &Tensor) -> Result<Tensor> {
    let back =
        |[a, b, _, up]: [&Tensor; 4]| Ok((Some(zipped(up, b, |a, b| a * b)?), Some(zipped(up, a, |a, b| a * b)?)));
    if a.device().is_cpu() { rows([a, b], each(|a, b| a * b), back) } else { a * b }
}

/// Changes each number of a tensor, given those of two others.
struct Change<F>(F);

impl<F: Fn(f32, f32, f32) -> f32 + Sync> InplaceOp3 for Change<F> {
    fn name(&self) -> &'static str {
        "change"
    }

    fn cpu_fwd(
        &self,
        own: &mut CpuStorage,
        _: &Layout,
        a: &CpuStorage,
        _: &Layout,
        b: &CpuStorage,
        _: &Layout,
    ) -> Result<()> {
        let (CpuStorage::F32(own), a, b) = (own, a.as_slice::<f32>()?, b.as_slice::<f32>()?) else {
            bail!("it is not of 32-bit floats")
        };
        if own.len() != a.len() || own.len() != b.len() {
            bail!("the tensors differ in size")
        }
        (own.par_chunks_mut(SHARE), a.par_chunks(SHARE), b.par_chunks(SHARE)).into_par_iter().for_each(
            |(own, a, b)| {
                own.iter_mut().zip(a).zip(b).for_each(|((own, &a), &b)| *own = (self.0)(*own, a, b));
            },
        );
        Ok(())
    }
}

/// In place, so that no memory is asked for. It is for the CPU, and for tensors that each fill their storage.
pub(crate) fn change(own: &Tensor, [a, b]: [&Tensor; 2], function: impl Fn(f32, f32, f32) -> f32 + Sync) -> Result<()> {
    own.inplace_op3(a, b, &Change(function))
}

/// From a row for each token to sequences, heads, tokens and channels.
pub(crate) fn by_head(input: &Tensor, sequences: usize, heads: usize) -> Result<Tensor> {
    input.reshape((sequences, (), heads, input.dim(1)? / heads))?.transpose(1, 2)?.contiguous()
}

/// Takes what [`by_head`] gives, and gives a row for each query.
pub(crate) fn attention([queries, keys, values]: [&Tensor; 3], bias: Option<&Tensor>, scale: f32) -> Result<Tensor> {
    let (sequences, _, tokens, _) = queries.dims4()?;
    multiplied(&softmax(&product(queries, keys)?, bias, scale)?, values)?
        .transpose(1, 2)?
        .reshape((sequences * tokens, ()))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Weights;

    #[test]
    fn values_and_gradients_are_those_of_candles_own_operations() -> Result<()> {
        type Operation = fn(&Tensor, &Tensor) -> Result<Tensor>;
        let pairs: [[Operation; 2]; 11] = [
            [added, |a, b| a + b],
            [times, |a, b| a * b],
            [|a, b| multiplied(&a.repeat((13, 1, 1))?, &b.repeat((13, 1, 1))?)?.mean(0), |a, b| a.matmul(b)],
            [|a, b| shifted(a, &b.get(0)?), |a, b| a.broadcast_add(&b.get(0)?)],
            [|a, b| scaled(a, &b.get(0)?), |a, b| a.broadcast_mul(&b.get(0)?)],
            [
                |a, b| normalised(a, false, 0.1)? * b,
                |a, b| a.broadcast_div(&(a.sqr()?.mean_keepdim(1)? + 0.1)?.sqrt()?)? * b,
            ],
            [
                |a, _| normalised(a, true, 0.1),
                |a, b| candle_nn::ops::layer_norm_slow(a, &b.get(0)?.ones_like()?, &b.get(0)?.zeros_like()?, 0.1),
            ],
            [|a, b| gelu(a)? * b, |a, b| a.gelu_erf()? * b],
            [|a, b| gelu_tanh(a)? * b, |a, b| a.gelu()? * b],
            [|a, b| softmax(a, Some(b), 0.5), |a, b| candle_nn::ops::softmax(&((a + b)? * 0.5)?, 1)],
            [product, |a, b| a.matmul(&b.t()?)],
        ];
        for (at, pair) in pairs.iter().enumerate() {
            let weights = Weights::new(at as u64);
            let [a, b] = [weights.get("a", (37, 37), 6.0)?, weights.get("b", (37, 37), 1.0)?];
            let [own, theirs] = pair.map(|operation| {
                let output = operation(&a, &b)?;
                let slopes = (&output * weights.get("up", (37, 37), 1.0)?)?.sum_all()?.backward()?;
                Tensor::cat(&Vec::from_iter([Some(&output), slopes.get(&a), slopes.get(&b)].into_iter().flatten()), 0)
            });
            let gap = (own? - theirs?)?.abs()?.max_all()?.to_scalar::<f32>()?;
            assert!(gap < 1e-4, "{at}: {gap}");
        }
        Ok(())
    }
}
