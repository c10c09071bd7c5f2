//! Parquet files.

use std::sync::Arc;

use arrow::array::{ArrayRef, AsArray, StringArray};
use arrow::compute::cast;
use arrow::datatypes::DataType;
use arrow::util::display::{ArrayFormatter, FormatOptions};
use parquet::arrow::ProjectionMask;
use parquet::arrow::arrow_reader::{ArrowReaderMetadata, ArrowReaderOptions, ParquetRecordBatchReaderBuilder};
use parquet::file::reader::{ChunkReader, Length};
use rayon::prelude::*;

use super::{Bytes, Pieces, Raw, Sheet, Stream, layout};
use crate::reading::TIME;
use crate::{Decimal, Error, Result};

pub(super) const MOST_HELD_CELLS: usize = 1_000_000;
const ROWS_A_PIECE: usize = 1 << 20;
const SAMPLES: usize = 6;
const SAMPLED_CELLS: usize = 150_000;

#[derive(Clone)]
struct Shared(Arc<Bytes>);

impl Length for Shared {
    fn len(&self) -> u64 {
        self.0.len()
    }
}

impl ChunkReader for Shared {
    type T = std::io::BufReader<Stream>;

    fn get_read(&self, start: u64) -> parquet::errors::Result<Self::T> {
        Ok(std::io::BufReader::with_capacity(1024, Stream(self.0.clone(), start)))
    }

    fn get_bytes(&self, start: u64, length: usize) -> parquet::errors::Result<bytes::Bytes> {
        Ok(self.0.slice(start, length as u64)?.into())
    }
}

/// Rows of one row group.
#[derive(Clone, Copy)]
struct Span {
    group: usize,
    offset: usize,
    rows: usize,
}

struct Parquet {
    file: Shared,
    metadata: ArrowReaderMetadata,
    spans: Vec<Span>,
}

fn broken(error: impl std::fmt::Display) -> Error {
    Error::Unreadable(format!("this is not a Parquet file that can be read: {error}"))
}

pub(super) fn read(bytes: Bytes, is_part: bool) -> Result<Sheet> {
    let file = Shared(Arc::new(bytes));
    let metadata = ArrowReaderMetadata::load(&file, ArrowReaderOptions::new()).map_err(broken)?;
    super::check_width(metadata.schema().fields().len())?;
    let names = layout::distinct(metadata.schema().fields().iter().map(|field| field.name().clone()));
    let groups = metadata.metadata().row_groups().iter().map(|group| usize::try_from(group.num_rows()).unwrap_or(0));
    if groups.clone().any(|rows| rows > 1 << 36) {
        return Err(broken("a row group claims more than 68 billion rows"));
    }
    let cut = |(group, rows): (usize, usize)| {
        (0..rows).step_by(ROWS_A_PIECE).map(move |offset| Span { group, offset, rows: ROWS_A_PIECE.min(rows - offset) })
    };
    let spans = groups.enumerate().flat_map(cut).collect();
    let file = Parquet { file, metadata, spans };

    let is_streamed = is_part || file.rows().saturating_mul(names.len()) > MOST_HELD_CELLS;
    let mut sampled = file.spans.clone();
    if is_part {
        sampled = sampled
            .first()
            .map(|first| Span { rows: first.rows.min(SAMPLED_CELLS / SAMPLES / names.len().max(1) + 1), ..*first })
            .into_iter()
            .collect();
    } else if is_streamed {
        let rows = (SAMPLED_CELLS / SAMPLES / names.len()).max(100).min(file.rows() / SAMPLES).max(1);
        sampled = (0..SAMPLES).filter_map(|i| file.span_at(i * (file.rows() - rows) / (SAMPLES - 1), rows)).collect();
    }
    let every: Vec<usize> = (0..names.len()).collect();
    let sample = Raw::concat(&sampled.par_iter().map(|span| file.decode(*span, &every)).collect::<Result<Vec<_>>>()?)?;
    let stream = is_streamed.then(|| Arc::new(file) as Arc<dyn Pieces>);
    Ok(Sheet { names, sample, stream, decimal: Some(Decimal::Point), ..Sheet::default() })
}

impl Parquet {
    /// Up to `rows` rows that end where the `rows` rows from `start` do.
    fn span_at(&self, start: usize, rows: usize) -> Option<Span> {
        let mut end = start + rows;
        for span in &self.spans {
            if end <= span.rows {
                return Some(Span {
                    group: span.group,
                    offset: span.offset + end.saturating_sub(rows),
                    rows: rows.min(end),
                });
            }
            end -= span.rows;
        }
        None
    }

    fn decode(&self, span: Span, columns: &[usize]) -> Result<Raw> {
        let mut ascending = columns.to_vec();
        ascending.sort_unstable();
        ascending.dedup();
        let builder = ParquetRecordBatchReaderBuilder::new_with_metadata(self.file.clone(), self.metadata.clone());
        let mask = ProjectionMask::roots(builder.parquet_schema(), ascending.iter().copied());
        let builder = builder.with_row_groups(vec![span.group]).with_projection(mask).with_batch_size(span.rows);
        let mut reader = builder.with_offset(span.offset).with_limit(span.rows).build().map_err(broken)?;
        let batch = reader.next().ok_or_else(|| broken("a row group is cut short"))?.map_err(broken)?;
        let column = |index: &usize| plain(batch.column(ascending.partition_point(|other| other < index)));
        Ok(Raw { columns: columns.iter().map(column).collect::<Result<_>>()?, rows: batch.num_rows(), short_rows: 0 })
    }
}

/// Narrows Arrow's many types to numbers, times and text.
fn plain(array: &ArrayRef) -> Result<ArrayRef> {
    Ok(match array.data_type() {
        DataType::Dictionary(_, values) => plain(&cast(array, values)?)?,
        // Through text, so that a 32-bit 0.1 stays 0.1 and equals the 0.1 in a question.
        DataType::Float32 => cast(&cast(array, &DataType::Utf8)?, &DataType::Float64)?,
        DataType::Int64 | DataType::UInt64 => array.clone(),
        numeric if numeric.is_numeric() => cast(array, &DataType::Float64)?,
        // A zoned time is written out in its own zone, and read back as that wall-clock time.
        DataType::Timestamp(_, Some(zone)) if !["UTC", "+00:00"].contains(&zone.as_ref()) => {
            cast(array, &DataType::Utf8)?
        }
        DataType::Timestamp(..) | DataType::Date32 | DataType::Date64 => cast(array, &TIME)?,
        DataType::Utf8
        | DataType::LargeUtf8
        | DataType::Utf8View
        | DataType::Binary
        | DataType::Boolean
        | DataType::Null => Arc::new(cast(array, &DataType::Utf8)?.as_string::<i32>().clone()),
        _ => {
            let formatter = ArrayFormatter::try_new(array, &FormatOptions::new())?;
            Arc::new(StringArray::from_iter_values((0..array.len()).map(|row| formatter.value(row).to_string())))
        }
    })
}

impl Pieces for Parquet {
    fn count(&self) -> usize {
        self.spans.len()
    }

    fn is_spooled(&self) -> bool {
        !matches!(*self.file.0, Bytes::Path(..))
    }

    fn rows(&self) -> usize {
        self.spans.iter().map(|span| span.rows).sum()
    }

    fn read(&self, piece: usize, columns: &[usize]) -> Result<Raw> {
        self.decode(self.spans[piece], columns)
    }
}
