//! The bytes of a file or a stream, and how many there may be.

use std::fs::File;
use std::io::{BufWriter, Cursor, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use crate::{Error, Result};

/// A stream beyond this many bytes goes to an anonymous temporary file.
const SPOOL_BYTES: u64 = 32 << 20;

/// How some bytes will be read, which decides how many there may be.
#[derive(Clone, Copy)]
pub(crate) enum Use {
    /// As a workbook, JSON or a network is.
    Whole,
    InPieces,
}

impl Use {
    fn most(self) -> u64 {
        match self {
            Self::Whole => 1 << 30,
            Self::InPieces => 16 << 30,
        }
    }

    fn admit(self, length: u64) -> Result<()> {
        let (what, limit) = match self {
            Self::Whole => ("a file that is read whole", "1 GiB; only a CSV or Parquet table to chart may be larger"),
            Self::InPieces => ("the unpacked input", "16 GiB"),
        };
        if length > self.most() { Err(Error::Limit { what: what.into(), limit: limit.into() }) } else { Ok(()) }
    }
}

/// Bytes that can be read at any offset, from any thread.
pub(crate) enum Bytes {
    Memory(Vec<u8>),
    File(Mutex<File>, u64),
    /// A file that is opened for each read, since a table may have more files than can be open at once.
    Path(PathBuf, u64),
}

impl Bytes {
    pub(crate) fn open(path: &Path, usage: Use) -> Result<Self> {
        let file = File::open(path)?;
        let metadata = file.metadata()?;
        if metadata.is_file() { Ok(Self::File(Mutex::new(file), metadata.len())) } else { Self::spool(file, usage) }
    }

    pub(crate) fn spool(mut stream: impl Read, usage: Use) -> Result<Self> {
        let mut start = Vec::new();
        if (stream.by_ref().take(SPOOL_BYTES).read_to_end(&mut start)? as u64) < SPOOL_BYTES {
            return Ok(Self::Memory(start));
        }
        let mut file = BufWriter::with_capacity(1 << 20, tempfile::tempfile()?);
        let length = std::io::copy(&mut Cursor::new(start).chain(stream).take(usage.most() + 1), &mut file)?;
        usage.admit(length)?;
        file.flush()?;
        Ok(Self::File(Mutex::new(file.into_inner().map_err(Error::unreadable)?), length))
    }

    pub(super) fn len(&self) -> u64 {
        match self {
            Self::Memory(bytes) => bytes.len() as u64,
            Self::File(_, length) | Self::Path(_, length) => *length,
        }
    }

    /// Appends up to `length` bytes from `offset`.
    pub(super) fn append(&self, offset: u64, length: u64, to: &mut Vec<u8>) -> std::io::Result<()> {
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

    pub(super) fn slice(&self, offset: u64, length: u64) -> std::io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.append(offset, length, &mut bytes)?;
        Ok(bytes)
    }

    pub(crate) fn whole(self) -> Result<Vec<u8>> {
        Use::Whole.admit(self.len())?;
        Ok(if let Self::Memory(bytes) = self { bytes } else { self.slice(0, self.len())? })
    }
}

/// Reads [`Bytes`] in order.
pub(crate) struct Stream(pub Arc<Bytes>, pub u64);

impl Read for Stream {
    fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
        let bytes = self.0.slice(self.1, buffer.len() as u64)?;
        buffer[..bytes.len()].copy_from_slice(&bytes);
        self.1 += bytes.len() as u64;
        Ok(bytes.len())
    }
}
