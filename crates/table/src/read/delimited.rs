//! CSV, TSV and their relatives.

use std::sync::Arc;

use rayon::prelude::*;

use super::blocks::{self, Block};
use super::grid::Grid;
use super::layout::{self, Layout};
use super::{Bytes, Pieces, Raw, Sheet};
use crate::{Decimal, Error, ReadOptions, Result};

/// A file of more blocks than this, about 8 MiB, is streamed.
const MOST_HELD_BLOCKS: usize = 128;
const SAMPLED_BLOCKS: usize = 24;
const BLOCKS_A_PIECE: usize = 16;

struct Delimited {
    bytes: Bytes,
    blocks: Vec<Block>,
    delimiter: u8,
    header: Vec<String>,
    rows: usize,
}

/// Records with the offset at which each begins. A blank line is a record with no cells.
fn records(text: &[u8], delimiter: u8) -> impl Iterator<Item = (usize, Vec<String>)> {
    lenient(text, delimiter).into_byte_records().map_while(Result::ok).flat_map(move |record| {
        let from = record.position().map_or(0, |position| position.byte() as usize);
        let gap = text[from..].iter().take_while(|b| b"\r\n".contains(b)).count();
        let ends_previous_line = from > 0 && text[from - 1] == b'\r' && text[from] == b'\n';
        let blank_lines = blocks::lines(&text[from + usize::from(ends_previous_line)..from + gap]);
        let cells = record.iter().map(|cell| super::grid::tidy(&String::from_utf8_lossy(cell)).to_owned()).collect();
        std::iter::repeat_n((from + gap, Vec::new()), blank_lines.min(layout::HEAD_ROWS / 4))
            .chain([(from + gap, cells)])
    })
}

fn lenient(text: &[u8], delimiter: u8) -> csv::Reader<&[u8]> {
    csv::ReaderBuilder::new().has_headers(false).flexible(true).delimiter(delimiter).from_reader(text)
}

/// The separator that cuts the most lines into the same number of cells. Commas come last among equals, since they
/// also stand inside numbers and names.
fn sniff(head: &[u8]) -> u8 {
    let score = |delimiter: u8| {
        let records = lenient(head, delimiter).into_byte_records().map_while(Result::ok);
        let widths: Vec<usize> = records.take(layout::HEAD_ROWS).map(|record| record.len()).collect();
        let agreeing = |width: &usize| widths.iter().filter(|&other| other == width).count();
        let best = widths.iter().filter(|&&width| width > 1).map(agreeing).max().unwrap_or(0);
        if best * 2 >= widths.len() || delimiter == b',' { best } else { 0 }
    };
    // Making a parser costs more than reading a small file, and a folder may have thousands.
    let present = Vec::from_iter(b",|;\t".iter().copied().filter(|&own| memchr::memchr(own, head).is_some()));
    if present == b"," {
        return b',';
    }
    let scored = present.into_iter().map(|own| (own, score(own))).filter(|(_, score)| *score > 0);
    scored.max_by_key(|(_, score)| *score).map_or(b',', |(delimiter, _)| delimiter)
}

pub(super) fn read(bytes: Bytes, is_part: bool, options: &ReadOptions) -> Result<Sheet> {
    let head = bytes.slice(0, 1 << 20)?;
    let start = &head[..head.len().min(512)];
    if memchr::memchr_iter(0, start).count() * 8 > start.len() {
        return Err(Error::Binary { line: 1 });
    }
    // Excel reads a first line such as `sep=;` as the separator.
    let declared = head.strip_prefix(b"sep=").and_then(|rest| rest.first().copied());
    let delimiter = match options.delimiter {
        Some(delimiter) if delimiter.is_ascii() && !"\"\r\n".contains(delimiter) => delimiter as u8,
        Some(other) => return Err(Error::Option(format!("{other:?} cannot separate cells"))),
        None => declared.unwrap_or_else(|| sniff(&head)),
    };
    let wanted = layout::HEAD_ROWS + options.header_row.unwrap_or(0).min(1 << 20);
    let (offsets, mut rows): (Vec<usize>, Vec<Vec<String>>) = records(&head, delimiter).take(wanted).unzip();
    if let (Some(_), Some(first)) = (declared, rows.first_mut()) {
        first.clear();
    }
    let Layout { names, header, body, title, mut warnings } = layout::find(&rows, options.header_row)?;
    let start = *offsets.get(body).ok_or(Error::Empty)?;
    blocks::check(&head[..start], 1)?;
    let first_line = 1 + blocks::lines(&head[..start]);
    let (mut blocks, lines) = blocks::index(&bytes, start as u64, first_line, delimiter)?;

    if let Some(last) = blocks.last_mut() {
        let text = bytes.slice(last.start, last.end - last.start)?;
        let (offsets, rows): (Vec<usize>, Vec<Vec<String>>) = records(&text, delimiter).unzip();
        if let Some(&offset) = offsets.get(layout::body_end(&rows, names.len(), &mut warnings)) {
            last.end = last.start + offset as u64;
        }
    }

    let file = Delimited { bytes, blocks, delimiter, header, rows: lines - first_line };
    let every: Vec<usize> = (0..names.len()).collect();
    let is_streamed = file.blocks.len() > MOST_HELD_BLOCKS;
    let sampled: Vec<&[Block]> = if is_part && !is_streamed && file.blocks.len() > 2 {
        vec![&file.blocks[..1], &file.blocks[file.blocks.len() - 1..]]
    } else if is_streamed {
        let spread = (0..SAMPLED_BLOCKS).map(|i| i * (file.blocks.len() - 1) / (SAMPLED_BLOCKS - 1));
        spread.map(|i| &file.blocks[i..=i]).collect()
    } else {
        file.blocks.chunks(4).collect()
    };
    let pieces: Vec<Result<Raw>> = sampled.par_iter().map(|blocks| file.parse(blocks, &every)).collect();
    let sample = Raw::concat(&pieces.into_iter().collect::<Result<Vec<_>>>()?)?;
    // Semicolons come from places that write decimal commas, but not always, so they imply nothing.
    let decimal = (delimiter != b';').then_some(Decimal::Point);
    let stream = (is_streamed || is_part).then(|| Arc::new(file) as Arc<dyn Pieces>);
    Ok(Sheet { names, sample, stream, decimal, title, warnings })
}

impl Delimited {
    fn parse(&self, blocks: &[Block], columns: &[usize]) -> Result<Raw> {
        let (first, last) = (blocks[0], blocks[blocks.len() - 1]);
        let text = self.bytes.slice(first.start, last.end - first.start)?;
        let mut grid = Grid::new(&self.header, columns);
        let overflow = |text: &[u8], found: usize, end: u64| {
            let line = first.line + blocks::lines(text[..text.len().min(end as usize)].trim_ascii_end());
            Error::TooManyCells { line, found, expected: self.header.len() }
        };
        if blocks.iter().any(|block| block.irregular) {
            let text = self.without_spaces_before_quotes(&text);
            let (mut reader, mut record) = (lenient(&text, self.delimiter), csv::ByteRecord::new());
            while reader.read_byte_record(&mut record).map_err(Error::unreadable)? {
                if !grid.push(record.len(), |index| record[index].into()) {
                    return Err(overflow(&text, record.len(), reader.position().byte()));
                }
            }
        } else {
            let mut builder = simd_csv::ZeroCopyReaderBuilder::with_capacity(64 << 10);
            let mut reader = builder.has_headers(false).flexible(true).delimiter(self.delimiter).from_reader(&text[..]);
            while let Some(record) = reader.read_byte_record().map_err(Error::unreadable)? {
                let found = record.len();
                let cell = |index| match record.get(index) {
                    Some([b'"', ..]) => record.unescape(index).unwrap_or_default(),
                    cell => cell.unwrap_or_default().into(),
                };
                if !grid.push(found, cell) {
                    return Err(overflow(&text, found, reader.position()));
                }
            }
        }
        grid.finish()
    }

    /// In `a, "b, c"` the quote is meant to open a cell, but a parser only sees that if the space is gone.
    fn without_spaces_before_quotes(&self, text: &[u8]) -> Vec<u8> {
        let mut tight = Vec::with_capacity(text.len());
        let mut quoted = false;
        for (at, &byte) in text.iter().enumerate() {
            let starts_cell = tight.last().is_none_or(|last| [self.delimiter, b'\n', b'\r'].contains(last));
            if byte == b' ' && !quoted && starts_cell && text.get(at + 1) == Some(&b'"') {
                continue;
            }
            if byte == b'"' {
                quoted = !quoted && (starts_cell || tight.last() == Some(&b'"'));
            }
            tight.push(byte);
        }
        tight
    }
}

impl Pieces for Delimited {
    fn count(&self) -> usize {
        self.blocks.len().div_ceil(BLOCKS_A_PIECE)
    }

    fn is_spooled(&self) -> bool {
        !matches!(self.bytes, Bytes::Path(..))
    }

    fn rows(&self) -> usize {
        self.rows
    }

    fn read(&self, piece: usize, columns: &[usize]) -> Result<Raw> {
        self.parse(self.blocks.chunks(BLOCKS_A_PIECE).nth(piece).ok_or(Error::Empty)?, columns)
    }
}
