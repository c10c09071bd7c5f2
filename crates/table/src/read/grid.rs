//! Gathers rows of text into columns, passing over rows that hold no data.

use std::borrow::Cow;
use std::sync::Arc;

use arrow::array::{ArrayRef, StringArray};
use arrow::buffer::OffsetBuffer;

use super::Raw;
use crate::{Error, Result};

/// A cell without the spaces and invisible marks around it.
#[inline]
pub(crate) fn tidy(cell: &str) -> &str {
    match cell.as_bytes() {
        [b'!'..=b'~', .., b'!'..=b'~'] => cell,
        _ => cell.trim_matches(|c: char| c.is_whitespace() || matches!(c, '\0' | '\u{feff}' | '\u{200b}')),
    }
}

pub(super) struct Grid<'a> {
    header: &'a [String],
    /// For each wanted column: its place in a row, its cells end to end, and where each ends.
    columns: Vec<(usize, Vec<u8>, Vec<i32>)>,
    rows: usize,
    short_rows: usize,
}

impl<'a> Grid<'a> {
    pub(super) fn new(header: &'a [String], columns: &[usize]) -> Self {
        let columns = columns.iter().map(|&index| (index, Vec::new(), vec![0])).collect();
        Self { header, columns, rows: 0, short_rows: 0 }
    }

    /// Adds a row of `count` cells. Returns false if it holds something beyond the last column.
    #[inline]
    pub(super) fn push<'c>(&mut self, count: usize, cell: impl Fn(usize) -> Cow<'c, [u8]>) -> bool {
        let width = self.header.len();
        let is_rule = |index| cell(index).iter().all(|b| matches!(b, b' ' | b'\t' | b'-' | b'=' | b'_'));
        let is_header = |index: usize| cell(index).trim_ascii() == self.header[index].as_bytes();
        if (0..count).all(is_rule) || count >= width && width > 1 && (0..width).all(is_header) {
            return true;
        }
        if count != width {
            if (width..count).any(|index| !cell(index).trim_ascii().is_empty()) {
                return false;
            }
            self.short_rows += usize::from(count < width);
        }
        for (index, text, ends) in &mut self.columns {
            if *index < count {
                text.extend_from_slice(&cell(*index));
            }
            ends.push(text.len() as i32);
        }
        self.rows += 1;
        true
    }

    pub(super) fn finish(self) -> Result<Raw> {
        let array = |(_, text, ends): (usize, Vec<u8>, Vec<i32>)| -> Result<ArrayRef> {
            if i32::try_from(text.len()).is_err() {
                return Err(Error::Limit { what: "the text of one column".into(), limit: "2 GiB".into() });
            }
            Ok(Arc::new(StringArray::try_new(OffsetBuffer::new(ends.into()), text.into(), None)?))
        };
        let columns = self.columns.into_iter().map(array).collect::<Result<_>>()?;
        Ok(Raw { columns, rows: self.rows, short_rows: self.short_rows })
    }
}
