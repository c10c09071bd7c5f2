//! Finds the grid of cells in a file, whatever its format.

mod blocks;
mod bytes;
mod delimited;
mod folder;
mod grid;
mod json;
mod layout;
mod listing;
mod parquet;
mod workbook;

use std::path::Path;
use std::sync::Arc;

use arrow::array::ArrayRef;

use crate::{Decimal, Error, ReadOptions, Result};
pub(crate) use blocks::check;
use bytes::Stream;
pub(crate) use bytes::{Bytes, Use};
pub(crate) use folder::together;
pub(crate) use grid::tidy;
pub(crate) use layout::distinct;
pub use listing::files;
pub(crate) use listing::name_of_files;

/// How a SQLite file begins.
pub(crate) const SQLITE: &[u8; 16] = b"SQLite format 3\0";

/// The most columns that a table may have: as many as a spreadsheet holds.
const MOST_COLUMNS: usize = 16_384;

/// Some rows of some columns before typing: text, or a Parquet file's own types.
#[derive(Clone, Default)]
pub(crate) struct Raw {
    pub columns: Vec<ArrayRef>,
    pub rows: usize,
    /// Rows that had fewer cells than the header.
    pub short_rows: usize,
}

impl Raw {
    pub(crate) fn concat(pieces: &[Self]) -> Result<Self> {
        let column = |index: usize| {
            arrow::compute::concat(&pieces.iter().map(|piece| piece.columns[index].as_ref()).collect::<Vec<_>>())
        };
        Ok(Self {
            columns: (0..pieces.first().ok_or(Error::Empty)?.columns.len()).map(column).collect::<Result<_, _>>()?,
            rows: pieces.iter().map(|piece| piece.rows).sum(),
            short_rows: pieces.iter().map(|piece| piece.short_rows).sum(),
        })
    }

    pub(crate) fn project(&self, columns: &[usize]) -> Self {
        Self { columns: columns.iter().map(|&index| self.columns[index].clone()).collect(), ..*self }
    }
}

/// A table too large to hold, read in pieces that do not depend on each other.
pub(crate) trait Pieces: Send + Sync {
    fn count(&self) -> usize;
    /// About how many rows there are in all.
    fn rows(&self) -> usize;
    /// Whether it keeps a copy of its file, in memory or in a temporary one.
    fn is_spooled(&self) -> bool {
        false
    }
    fn read(&self, piece: usize, columns: &[usize]) -> Result<Raw>;
    /// If a column's cells are known to be alike within each piece, one cell for each.
    fn constants(&self, _column: usize) -> Option<ArrayRef> {
        None
    }
}

/// A file whose header has been found.
#[derive(Default)]
pub(crate) struct Sheet {
    pub names: Vec<String>,
    /// Every row or, when there is a `stream`, rows from all over the file, the first and last among them.
    pub sample: Raw,
    pub stream: Option<Arc<dyn Pieces>>,
    /// The decimal mark that the format implies, where the numbers do not show it.
    pub decimal: Option<Decimal>,
    /// The text above the header, which often says what the numbers are.
    pub title: Option<String>,
    pub warnings: Vec<String>,
}

pub(crate) enum Form {
    Parquet,
    Workbook,
    Text,
}

/// A file without its compression, and in UTF-8 if it is text.
pub(crate) fn unpack(mut bytes: Bytes, usage: Use, options: &ReadOptions) -> Result<(Form, Bytes)> {
    if bytes.slice(0, 2)? == [0x1f, 0x8b] {
        bytes = Bytes::spool(flate2::read::MultiGzDecoder::new(Stream(bytes.into(), 0)), usage)?;
    }
    Ok(match &bytes.slice(0, 5)?[..] {
        [b'P', b'A', b'R', b'1', ..0x20] => (Form::Parquet, bytes),
        [b'P', b'K', 3, 4, _] | [0xd0, 0xcf, 0x11, 0xe0, _] => (Form::Workbook, bytes),
        _ => (Form::Text, utf8(bytes, usage, options)?),
    })
}

pub(crate) fn is_json(path: &Path) -> bool {
    path.extension()
        .is_some_and(|ending| ["json", "jsonl", "ndjson"].iter().any(|json| ending.eq_ignore_ascii_case(json)))
}

/// Reads a file in the format that its first bytes show. A file that is named as JSON must be JSON. One that `is_part` of a table is
/// streamed however small it is, if its format allows, and has hardly any sample.
pub(crate) fn sheet(bytes: Bytes, is_named_json: bool, is_part: bool, options: &ReadOptions) -> Result<Sheet> {
    let sheet = match unpack(bytes, Use::InPieces, options)? {
        (Form::Text, bytes) if bytes.slice(0, 16)? == SQLITE => {
            return Err(Error::Option(
                "a SQLite file is read only by its own path, with `chartsight chart FILE`".into(),
            ));
        }
        (Form::Parquet, bytes) => parquet::read(bytes, is_part)?,
        (Form::Workbook, bytes) => workbook::read(bytes.whole()?, options)?,
        (Form::Text, text) if is_named_json || json::begins(&text.slice(0, 4096)?) => {
            json::read(&text.whole()?, options)?
        }
        (Form::Text, text) => match &options.sheet {
            Some(sheet) => {
                return Err(Error::Option(format!("this file has no sheets, so there is no \"{sheet}\" in it")));
            }
            None => delimited::read(text, is_part, options)?,
        },
    };
    if sheet.sample.rows == 0 || sheet.names.is_empty() { Err(Error::Empty) } else { Ok(sheet) }
}

fn check_width(columns: usize) -> Result<()> {
    if columns > MOST_COLUMNS {
        return Err(Error::Limit { what: format!("a width of {columns} columns"), limit: MOST_COLUMNS.to_string() });
    }
    Ok(())
}

fn utf8(bytes: Bytes, usage: Use, options: &ReadOptions) -> Result<Bytes> {
    let named = |label: &String| {
        encoding_rs::Encoding::for_label(label.as_bytes()).ok_or_else(|| Error::UnknownEncoding(label.clone()))
    };
    let encoding = options.encoding.as_ref().map(named).transpose()?;
    if encoding.is_none() && encoding_rs::Encoding::for_bom(&bytes.slice(0, 3)?).is_none() {
        return Ok(bytes);
    }
    let mut decoder = encoding_rs_io::DecodeReaderBytesBuilder::new();
    decoder.encoding(encoding).bom_override(true).utf8_passthru(true).strip_bom(true);
    Bytes::spool(decoder.build(Stream(bytes.into(), 0)), usage)
}
