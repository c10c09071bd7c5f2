//! Feeds a table's columns to the query engine, unpivoted if need be.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};

use arrow::array::{ArrayRef, RecordBatch, RecordBatchOptions, UInt32Array};
use arrow::datatypes::{Field, Schema, SchemaRef};
use datafusion::catalog::TableProvider;
use datafusion::catalog::streaming::StreamingTable;
use datafusion::error::DataFusionError;
use datafusion::execution::{SendableRecordBatchStream, TaskContext};
use datafusion::physical_plan::stream::RecordBatchStreamAdapter;
use datafusion::physical_plan::streaming::PartitionStream;

use crate::reading::Odd;
use crate::{Profile, Result, Table, Unpivot};

/// The number of partitions does not depend on the number of cores, so neither does the rounding of a sum.
const MOST_PARTITIONS: usize = 16;
/// Batches of this many rows stay in the processor's cache while the operators work on them.
const BATCH_ROWS: usize = 32_768;

/// Where a column of the scan comes from.
pub(crate) enum Origin {
    /// This place among the columns that are read.
    Read(usize),
    Key,
    Value,
}

pub(crate) struct Scan {
    table: Table,
    schema: SchemaRef,
    pub origins: Vec<Origin>,
    /// The table's columns to read. The unpivoted ones come first, one for each key.
    pub columns: Vec<usize>,
    pub keys: Option<ArrayRef>,
    /// For each piece read so far, its short rows and the odd cells of each column.
    seen: Mutex<BTreeMap<usize, (usize, Vec<Odd>)>>,
}

impl Scan {
    /// A scan of the named columns of `profile`, which describes the table after any unpivoting.
    pub(crate) fn new(
        table: &Table,
        profile: &Profile,
        names: &[&str],
        unpivot: Option<&Unpivot>,
    ) -> Result<Arc<Self>> {
        let folded = unpivot.iter().flat_map(|unpivot| &unpivot.columns);
        let mut columns = folded.map(|(name, _)| table.profile().position(name)).collect::<Result<Vec<_>>>()?;
        let (mut fields, mut origins) = (Vec::new(), Vec::new());
        for &name in names {
            let column = profile.column(name)?;
            if fields.iter().any(|field: &Field| *field.name() == column.name) {
                continue;
            }
            fields.push(Field::new(&column.name, column.storage.data_type(), true));
            origins.push(match unpivot {
                Some(unpivot) if unpivot.key == column.name => Origin::Key,
                Some(unpivot) if unpivot.value == column.name => Origin::Value,
                _ => {
                    columns.push(table.profile().position(name)?);
                    Origin::Read(columns.len() - 1)
                }
            });
        }
        if let Some(doubt) = columns.iter().find_map(|&column| table.doubt(column)) {
            return Err(doubt.clone());
        }
        let (schema, keys) = (Arc::new(Schema::new(fields)), unpivot.map(Unpivot::keys).transpose()?);
        Ok(Arc::new(Self { table: table.clone(), schema, origins, columns, keys, seen: Mutex::default() }))
    }

    pub(crate) fn provider(self: &Arc<Self>, pieces: &[usize]) -> datafusion::error::Result<Arc<dyn TableProvider>> {
        let count = pieces.len().min(MOST_PARTITIONS);
        let start = |i: usize| i * pieces.len() / count;
        let partition = |i| Arc::new(Partition(self.clone(), pieces[start(i)..start(i + 1)].into())) as _;
        Ok(Arc::new(StreamingTable::try_new(self.schema.clone(), (0..count).map(partition).collect())?))
    }

    pub(crate) fn batches(&self, index: usize) -> Result<Vec<RecordBatch>> {
        let piece = self.table.piece(index, &self.columns)?;
        let odd = piece.columns.iter().map(|column| column.odd.clone()).collect();
        self.seen.lock().unwrap_or_else(PoisonError::into_inner).insert(index, (piece.short_rows, odd));
        let mut batches = Vec::new();
        for fold in 0..self.keys.as_ref().map_or(1, |keys| keys.len()) {
            let column = |origin: &Origin| match (origin, &self.keys) {
                (Origin::Read(place), _) => Ok(piece.columns[*place].array.clone()),
                (Origin::Key, Some(keys)) => {
                    arrow::compute::take(keys, &UInt32Array::from_value(fold as u32, piece.rows), None)
                }
                _ => Ok(piece.columns[fold].array.clone()),
            };
            let columns = self.origins.iter().map(column).collect::<Result<_, _>>()?;
            let options = RecordBatchOptions::new().with_row_count(Some(piece.rows));
            let batch = RecordBatch::try_new_with_options(self.schema.clone(), columns, &options)?;
            batches
                .extend((0..piece.rows).step_by(BATCH_ROWS).map(|at| batch.slice(at, BATCH_ROWS.min(piece.rows - at))));
        }
        Ok(batches)
    }

    /// What the scan met that was not read as written.
    pub(crate) fn warnings(&self) -> Vec<String> {
        let seen = self.seen.lock().unwrap_or_else(PoisonError::into_inner);
        let warning = |(place, &index): (usize, &usize)| {
            let mut odd = Odd::default();
            seen.values().for_each(|(_, columns)| odd.merge(&columns[place]));
            let column = &self.table.profile().columns[index];
            odd.warning(&column.name, column.storage)
        };
        let mut warnings: Vec<String> = self.columns.iter().enumerate().filter_map(warning).collect();
        match seen.values().map(|(short_rows, _)| short_rows).sum() {
            0 => {}
            1 => {
                warnings.push("1 row has fewer cells than the header; its last columns are treated as missing.".into())
            }
            n => warnings
                .push(format!("{n} rows have fewer cells than the header; their last columns are treated as missing.")),
        }
        warnings
    }
}

struct Partition(Arc<Scan>, Vec<usize>);

impl std::fmt::Debug for Partition {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "pieces {:?}", self.1)
    }
}

impl PartitionStream for Partition {
    fn schema(&self) -> &SchemaRef {
        &self.0.schema
    }

    fn execute(&self, _: Arc<TaskContext>) -> SendableRecordBatchStream {
        let scan = self.0.clone();
        let batches = self.1.clone().into_iter().flat_map(move |piece| match scan.batches(piece) {
            Ok(batches) => batches.into_iter().map(Ok).collect(),
            Err(error) => vec![Err(DataFusionError::External(Box::new(error)))],
        });
        Box::pin(RecordBatchStreamAdapter::new(self.0.schema.clone(), futures::stream::iter(batches)))
    }
}
