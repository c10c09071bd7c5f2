//! A file's text or cells exactly as they are written, for data in which "007" and "NA" are names.

use std::borrow::Cow;
use std::io::Read;
use std::path::Path;

use arrow::array::{Array, AsArray, Float64Array, StringArray};
use rayon::prelude::*;
use unicode_normalization::UnicodeNormalization;

use crate::read::{self, Bytes, Form, Raw, Use};
use crate::reading::{Reading, as_text};
use crate::{Error, ReadOptions, Result};

/// A whole file, unpacked, and in UTF-8 if it is text with a BOM or a stated encoding.
pub struct Contents {
    bytes: Vec<u8>,
    is_text: bool,
}

impl Contents {
    fn new(bytes: Bytes, options: &ReadOptions) -> Result<Self> {
        let (form, bytes) = read::unpack(bytes, Use::Whole, options)?;
        Ok(Self { bytes: bytes.whole()?, is_text: matches!(form, Form::Text) })
    }

    /// Reads a file.
    pub fn open(path: &Path, options: &ReadOptions) -> Result<Self> {
        Self::new(Bytes::open(path, Use::Whole)?, options)
    }

    /// Reads a stream.
    pub fn read(stream: impl Read, options: &ReadOptions) -> Result<Self> {
        Self::new(Bytes::spool(stream, Use::Whole)?, options)
    }

    /// Its bytes.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// Its text; none for a workbook or Parquet.
    pub fn text(&self) -> Result<Option<&str>> {
        self.is_text.then(|| read::check(&self.bytes, 1)).transpose()
    }

    /// The table in it.
    pub fn cells(&self, options: &ReadOptions) -> Result<Cells> {
        let options = &ReadOptions { encoding: None, ..options.clone() };
        let sheet = read::sheet(Bytes::Memory(self.bytes.clone()), false, false, options)?;
        let decisions = crate::table::decide(&sheet, &vec![None; sheet.names.len()], options)?;
        let every: Vec<usize> = (0..sheet.names.len()).collect();
        let raw = match &sheet.stream {
            None => sheet.sample,
            Some(stream) => {
                let pieces: Vec<_> = (0..stream.count()).into_par_iter().map(|at| stream.read(at, &every)).collect();
                Raw::concat(&pieces.into_iter().collect::<Result<Vec<_>>>()?)?
            }
        };
        let (mut columns, mut doubts) = (Vec::new(), Vec::new());
        for (cells, decision) in raw.columns.iter().zip(decisions) {
            let numbers = matches!(decision.reading, Reading::Number(_)).then(|| decision.reading.read(cells));
            doubts.push(decision.doubt.filter(|_| numbers.is_some()));
            columns.push((
                composed(as_text(cells)?),
                numbers.transpose()?.map(|typed| typed.array.as_primitive().clone()),
            ));
        }
        Ok(Cells { names: sheet.names, rows: raw.rows, warnings: sheet.warnings, doubts, columns })
    }
}

/// "é" is one letter whether it was typed as one character or as two.
fn composed(cells: StringArray) -> StringArray {
    if cells.value_data().is_ascii() {
        return cells;
    }
    cells.iter().map(|cell| cell.map(|text| text.nfc().collect::<String>())).collect()
}

/// The cells of a table, with no row left out and no spelling changed.
pub struct Cells {
    /// The names of the columns.
    pub names: Vec<String>,
    /// The number of rows.
    pub rows: usize,
    /// What was passed over while reading.
    pub warnings: Vec<String>,
    /// For each column, why its numbers could be read in two ways.
    pub doubts: Vec<Option<Error>>,
    columns: Vec<(StringArray, Option<Float64Array>)>,
}

impl Cells {
    /// Reads a file that settles its own conventions.
    pub fn open(path: &Path) -> Result<Self> {
        let options = ReadOptions::default();
        Contents::open(path, &options)?.cells(&options)
    }

    /// A cell without the spaces around it.
    pub fn text(&self, row: usize, column: usize) -> &str {
        let (cells, _) = &self.columns[column];
        if cells.is_valid(row) { read::tidy(cells.value(row)) } else { "" }
    }

    /// A cell as a value: a number such as `1.234,5` or `$12` is written plainly, and a missing one is empty.
    pub fn value(&self, row: usize, column: usize) -> Cow<'_, str> {
        let text = self.text(row, column);
        match &self.columns[column].1 {
            Some(numbers) if numbers.is_valid(row) && text.parse() != Ok(numbers.value(row)) => {
                numbers.value(row).to_string().into()
            }
            Some(_) if crate::cell::is_missing_number(text) => "".into(),
            _ => text.into(),
        }
    }
}
