//! Connected pixels, and filters on rows and columns.

use scene::Rect;

/// Pixels that touch, also by their corners.
pub(super) struct Blob {
    pub rect: Rect,
    pub pixels: Vec<u32>,
}

impl Blob {
    /// The share of its rectangle that it fills.
    pub fn solidity(&self) -> f64 {
        self.pixels.len() as f64 / (self.rect.width() * self.rect.height())
    }
}

pub(super) fn blobs(mut mask: Vec<bool>, width: usize) -> Vec<Blob> {
    let (height, mut blobs) = (mask.len() / width, Vec::new());
    for first in 0..mask.len() {
        if !std::mem::take(&mut mask[first]) {
            continue;
        }
        let (mut pixels, mut done) = (vec![first as u32], 0);
        while let Some(&at) = pixels.get(done) {
            let (x, y) = (at as usize % width, at as usize / width);
            for row in y.saturating_sub(1)..(y + 2).min(height) {
                let near = row * width + x.saturating_sub(1)..row * width + (x + 2).min(width);
                pixels.extend(near.filter(|&other| std::mem::take(&mut mask[other])).map(|other| other as u32));
            }
            done += 1;
        }
        let rect = Rect::around(pixels.iter().map(|&at| [(at as usize % width) as f64, (at as usize / width) as f64]));
        blobs.push(Blob { rect: Rect { right: rect.right + 1.0, bottom: rect.bottom + 1.0, ..rect }, pixels });
    }
    blobs
}

/// Joins each value with all those within some columns and rows of it.
pub(super) fn spread(values: &[u8], width: usize, [across, down]: [usize; 2], join: impl Fn(u8, u8) -> u8) -> Vec<u8> {
    let mut wide = values.to_vec();
    let merge = |to: &mut [u8], from: &[u8]| to.iter_mut().zip(from).for_each(|(own, other)| *own = join(*own, *other));
    for (to, from) in wide.chunks_mut(width).zip(values.chunks(width)) {
        for shift in 1..=across.min(width) {
            merge(to, &from[shift..]);
            merge(&mut to[shift..], from);
        }
    }
    let mut tall = wide.clone();
    for shift in (1..=down).map(|rows| (rows * width).min(values.len())) {
        merge(&mut tall, &wide[shift..]);
        merge(&mut tall[shift..], &wide);
    }
    tall
}
