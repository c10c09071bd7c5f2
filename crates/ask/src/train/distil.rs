//! Static word vectors from a sentence encoder: each entry of its vocabulary is encoded alone, and the vectors are
//! centred and projected onto their principal components.

use rayon::prelude::*;

use crate::language::vectors::{DIMENSIONS, Vectors};
use crate::{Error, Result};

fn dot(a: &[f32], b: &[f32]) -> f32 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

fn normalize(vector: &mut [f32]) {
    let norm = dot(vector, vector).sqrt().max(f32::MIN_POSITIVE);
    vector.iter_mut().for_each(|x| *x /= norm);
}

/// An orthonormal basis of the directions in which centred vectors vary most, by subspace iteration.
fn principal(vectors: &[Vec<f32>]) -> Vec<Vec<f32>> {
    let size = vectors[0].len();
    let row = |i: usize| {
        let mut sums = vec![0.0; size];
        vectors.iter().for_each(|vector| sums.iter_mut().zip(vector).for_each(|(sum, x)| *sum += x * vector[i]));
        sums
    };
    let covariance: Vec<Vec<f32>> = (0..size).into_par_iter().map(row).collect();
    let mut basis: Vec<Vec<f32>> = covariance[..DIMENSIONS].to_vec();
    for _ in 0..40 {
        basis = basis.par_iter().map(|axis| covariance.iter().map(|row| dot(row, axis)).collect()).collect();
        for index in 0..DIMENSIONS {
            let (earlier, rest) = basis.split_at_mut(index);
            for other in earlier.iter() {
                let along = dot(&rest[0], other);
                rest[0].iter_mut().zip(other).for_each(|(x, other)| *x -= along * other);
            }
            normalize(&mut rest[0]);
        }
    }
    basis
}

pub(super) fn distil(base: &str, watch: &(dyn Fn(&str) + Sync)) -> Result<Vectors> {
    let encoder = neural::Encoder::load(base)?;
    let vocabulary = encoder.vocabulary();
    let entries: Vec<&str> = vocabulary
        .iter()
        .map(String::as_str)
        .filter(|entry| entry.trim_start_matches("##").bytes().all(|byte| byte.is_ascii_lowercase()))
        .collect();
    let mut vectors = Vec::new();
    for batch in entries.chunks(512) {
        watch(&format!("Encoding words: {} of {}", vectors.len(), entries.len()));
        vectors.extend(encoder.embed(batch)?);
    }
    let unfit = |cause: &str| Error::file(base.as_ref(), cause);
    let size = vectors
        .first()
        .map(Vec::len)
        .filter(|&size| size >= DIMENSIONS)
        .ok_or_else(|| unfit("its vectors are too short"))?;
    vectors.iter_mut().for_each(|vector| normalize(vector));
    let mean: Vec<f32> =
        (0..size).map(|i| vectors.iter().map(|vector| vector[i]).sum::<f32>() / vectors.len() as f32).collect();
    vectors.iter_mut().for_each(|vector| vector.iter_mut().zip(&mean).for_each(|(x, mean)| *x -= mean));
    let basis = principal(&vectors);
    let projected = entries
        .iter()
        .zip(&vectors)
        .map(|(entry, vector)| ((*entry).to_owned(), std::array::from_fn(|axis| dot(vector, &basis[axis]))));
    Vectors::read(Vectors::write(projected.collect()).into()).map_err(|cause| unfit(&cause))
}
