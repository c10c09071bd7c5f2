//! Static word vectors: one row of bytes for each entry of a WordPiece vocabulary.

use std::borrow::Cow;
use std::ops::Range;

use safetensors::tensor::TensorView;
use safetensors::{Dtype, SafeTensors};

use crate::weights;

pub(crate) const DIMENSIONS: usize = 160;

/// A word's direction, of length 1.
pub(crate) type Vector = [f32; DIMENSIONS];

pub(crate) struct Vectors {
    file: Cow<'static, [u8]>,
    rows: Range<usize>,
    /// Where each entry stands in the file. Entries are sorted, so none need be hashed when the program starts.
    entries: Vec<Range<usize>>,
}

pub(crate) fn cosine(a: &Vector, b: &Vector) -> f32 {
    // Eight running sums let the compiler use vector instructions.
    let mut sums = [0.0; 8];
    for (a, b) in a.chunks_exact(8).zip(b.chunks_exact(8)) {
        (0..8).for_each(|lane| sums[lane] += a[lane] * b[lane]);
    }
    sums.iter().sum()
}

impl Vectors {
    /// The file for these entries, with each vector scaled to fill a signed byte.
    pub(crate) fn write(mut entries: Vec<(String, Vector)>) -> Vec<u8> {
        entries.sort_by(|a, b| a.0.cmp(&b.0));
        let bytes = |(_, vector): &(String, Vector)| {
            let greatest = vector.iter().fold(f32::MIN_POSITIVE, |most, x| most.max(x.abs()));
            vector.map(|x| (x / greatest * 127.0).round() as i8 as u8)
        };
        let rows: Vec<u8> = entries.iter().flat_map(bytes).collect();
        let text = entries.iter().map(|(entry, _)| entry.as_str()).collect::<Vec<_>>().join("\n");
        let tensors = [
            ("rows", TensorView::new(Dtype::I8, vec![entries.len(), DIMENSIONS], &rows)),
            ("entries", TensorView::new(Dtype::U8, vec![text.len()], text.as_bytes())),
        ];
        weights::write(tensors)
    }

    pub(crate) fn read(file: Cow<'static, [u8]>) -> Result<Self, String> {
        let tensors: SafeTensors = weights::read(&file)?;
        let place = |name: &str| {
            let data = tensors.tensor(name).map_err(|error| error.to_string())?.data();
            let start = data.as_ptr().addr() - file.as_ptr().addr();
            Ok::<_, String>(start..start + data.len())
        };
        let (rows, text) = (place("rows")?, place("entries")?);
        let mut next = text.start;
        let entry = |bytes: &[u8]| {
            let start = next;
            next += bytes.len() + 1;
            start..start + bytes.len()
        };
        let entries: Vec<_> = file[text].split(|&byte| byte == b'\n').map(entry).collect();
        if rows.len() != entries.len() * DIMENSIONS {
            return Err("its word vectors do not match its words".into());
        }
        Ok(Self { file, rows, entries })
    }

    pub(crate) fn file(&self) -> &[u8] {
        &self.file
    }

    fn row(&self, entry: &str) -> Option<&[u8]> {
        let index = self.entries.binary_search_by(|range| self.file[range.clone()].cmp(entry.as_bytes())).ok()?;
        Some(&self.file[self.rows.clone()][index * DIMENSIONS..][..DIMENSIONS])
    }

    /// Whether this is a whole word of the vocabulary, and so unlikely to be a slip of the fingers.
    pub(crate) fn knows(&self, word: &str) -> bool {
        self.row(word).is_some()
    }

    /// A word's vector: its own, or the sum of its longest pieces', each weighted by its length.
    pub(crate) fn of(&self, word: &str) -> Option<Vector> {
        if !(2..=24).contains(&word.len()) || !word.bytes().all(|byte| byte.is_ascii_lowercase()) {
            return None;
        }
        let (mut sum, mut rest, mut prefix) = ([0.0; DIMENSIONS], word, "");
        while !rest.is_empty() {
            let (length, row) = (1..=rest.len())
                .rev()
                .find_map(|length| Some((length, self.row(&format!("{prefix}{}", &rest[..length]))?)))?;
            sum.iter_mut().zip(row).for_each(|(sum, &byte)| *sum += f32::from(byte as i8) * (length * length) as f32);
            (rest, prefix) = (&rest[length..], "##");
        }
        let norm = cosine(&sum, &sum).sqrt().max(f32::MIN_POSITIVE);
        Some(sum.map(|x| x / norm))
    }
}
