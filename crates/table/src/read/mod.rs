//! Finds the grid of cells in a file, whatever its format.

mod blocks;
mod delimited;
mod folder;
mod grid;
mod json;
mod layout;
mod parquet;
mod workbook;

use std::fs::File;
use std::io::{BufWriter, Cursor, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use arrow::array::ArrayRef;

use crate::{Decimal, Error, ReadOptions, Result};
pub(crate) use blocks::check;
pub use folder::files;
pub(crate) use folder::{name_of_files, together};
pub(crate) use grid::tidy;
pub(crate) use layout::distinct;

/// How a SQLite file begins.
pub(crate) const SQLITE: &[u8; 16] = b"SQLite format 3\0";

/// The most columns that a table may have: as many as a spreadsheet holds.
const MOST_COLUMNS: usize = 16_384;
/// The most bytes of a workbook, JSON or a network, which are read whole.
const MOST_HELD_BYTES: u64 = 1 << 30;
/// The most bytes that a stream or a compressed file may unpack to.
const MOST_UNPACKED_BYTES: u64 = 16 << 30;
/// Unpacked text beyond this many bytes goes to an anonymous temporary file.
const SPOOL_BYTES: u64 = 32 << 20;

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

/// Bytes that can be read at any offset, from any thread.
pub(crate) enum Bytes {
    Memory(Vec<u8>),
    File(Mutex<File>, u64),
    /// A file that is opened for each read, since a table may have more files than can be open at once.
    Path(PathBuf, u64),
}

impl Bytes {
    pub(crate) fn open(path: &Path) -> Result<Self> {
        let file = File::open(path)?;
        let metadata = file.metadata()?;
        if metadata.is_file() { Ok(Self::File(Mutex::new(file), metadata.len())) } else { Self::spool(file) }
    }

    pub(crate) fn spool(mut stream: impl Read) -> Result<Self> {
        let mut start = Vec::new();
        if (stream.by_ref().take(SPOOL_BYTES).read_to_end(&mut start)? as u64) < SPOOL_BYTES {
            return Ok(Self::Memory(start));
        }
        let mut file = BufWriter::with_capacity(1 << 20, tempfile::tempfile()?);
        let length = std::io::copy(&mut Cursor::new(start).chain(stream).take(MOST_UNPACKED_BYTES), &mut file)?;
        if length == MOST_UNPACKED_BYTES {
            return Err(Error::Limit { what: "the unpacked input".into(), limit: "16 GiB".into() });
        }
        file.flush()?;
        Ok(Self::File(Mutex::new(file.into_inner().map_err(Error::unreadable)?), length))
    }

    fn len(&self) -> u64 {
        match self {
            Self::Memory(bytes) => bytes.len() as u64,
            Self::File(_, length) | Self::Path(_, length) => *length,
        }
    }

    /// Appends up to `length` bytes from `offset`.
    fn append(&self, offset: u64, length: u64, to: &mut Vec<u8>) -> std::io::Result<()> {
        let length = length.min(self.len().saturating_sub(offset));
        let mut read = |file: &mut File| {
            let start = to.len();
            to.resize(start + length as usize, 0);
            file.seek(SeekFrom::Start(offset))?;
            file.read_exact(&mut to[start..])
        };
        match self {
            Self::Memory(_) if length == 0 => {}
            Self::Memory(bytes) => to.extend_from_slice(&bytes[offset as usize..(offset + length) as usize]),
            Self::File(file, _) => read(&mut file.lock().unwrap_or_else(PoisonError::into_inner))?,
            Self::Path(path, _) => read(&mut File::open(path)?)?,
        }
        Ok(())
    }

    fn slice(&self, offset: u64, length: u64) -> std::io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.append(offset, length, &mut bytes)?;
        Ok(bytes)
    }

    pub(crate) fn whole(self) -> Result<Vec<u8>> {
        if self.len() > MOST_HELD_BYTES {
            return Err(Error::Limit {
                what: "a file that is read whole".into(),
                limit: "1 GiB; only a CSV or Parquet table to chart may be larger".into(),
            });
        }
        Ok(if let Self::Memory(bytes) = self { bytes } else { self.slice(0, self.len())? })
    }
}

/// Reads [`Bytes`] in order.
pub(crate) struct Stream(Arc<Bytes>, u64);

impl Read for Stream {
    fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
        let bytes = self.0.slice(self.1, buffer.len() as u64)?;
        buffer[..bytes.len()].copy_from_slice(&bytes);
        self.1 += bytes.len() as u64;
        Ok(bytes.len())
    }
}

pub(crate) enum Form {
    Parquet,
    Workbook,
    Text,
}

/// A file without its compression, and in UTF-8 if it is text.
pub(crate) fn unpack(mut bytes: Bytes, options: &ReadOptions) -> Result<(Form, Bytes)> {
    if bytes.slice(0, 2)? == [0x1f, 0x8b] {
        bytes = Bytes::spool(flate2::read::MultiGzDecoder::new(Stream(bytes.into(), 0)))?;
    }
    Ok(match &bytes.slice(0, 5)?[..] {
        [b'P', b'A', b'R', b'1', ..0x20] => (Form::Parquet, bytes),
        [b'P', b'K', 3, 4, _] | [0xd0, 0xcf, 0x11, 0xe0, _] => (Form::Workbook, bytes),
        _ => (Form::Text, utf8(bytes, options)?),
    })
}

pub(crate) fn is_json(path: &Path) -> bool {
    path.extension()
        .is_some_and(|ending| ["json", "jsonl", "ndjson"].iter().any(|json| ending.eq_ignore_ascii_case(json)))
}

/// Reads a file in the format that its first bytes show. A file that is named as JSON must be JSON. One that `is_part` of a table is
/// streamed however small it is, if its format allows, and has hardly any sample.
pub(crate) fn sheet(bytes: Bytes, is_named_json: bool, is_part: bool, options: &ReadOptions) -> Result<Sheet> {
    let sheet = match unpack(bytes, options)? {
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

fn utf8(bytes: Bytes, options: &ReadOptions) -> Result<Bytes> {
    let named = |label: &String| {
        encoding_rs::Encoding::for_label(label.as_bytes()).ok_or_else(|| Error::UnknownEncoding(label.clone()))
    };
    let encoding = options.encoding.as_ref().map(named).transpose()?;
    if encoding.is_none() && encoding_rs::Encoding::for_bom(&bytes.slice(0, 3)?).is_none() {
        return Ok(bytes);
    }
    let mut decoder = encoding_rs_io::DecodeReaderBytesBuilder::new();
    decoder.encoding(encoding).bom_override(true).utf8_passthru(true).strip_bom(true);
    Bytes::spool(decoder.build(Stream(bytes.into(), 0)))
}
