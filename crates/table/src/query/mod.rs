//! A question to a table in its most exact form: filter the rows, group them, and measure each group.

mod engine;
pub(crate) mod filter;
pub(crate) mod formula;
mod passes;
mod plan;
mod pruning;
pub(crate) mod time_unit;

use std::sync::Arc;

use arrow::array::{ArrayRef, Float64Array, StringArray, TimestampMillisecondArray};
use serde::{Deserialize, Serialize};

use crate::scan::Scan;
use crate::table::MOST_HELD_CELLS;
use crate::{Error, Filter, Formula, Result, Storage, Table, TimeUnit, Value};

/// A query. With no measures it returns the keys of each row, in the table's order; otherwise one row for each
/// combination of keys, a missing value being a key like any other.
#[derive(Debug, Clone, Default)]
pub struct Query {
    /// Applied first.
    pub unpivot: Option<Unpivot>,
    /// The rows to keep.
    pub filter: Filter,
    /// What to group by.
    pub keys: Vec<Key>,
    /// What to measure in each group.
    pub measures: Vec<Measure>,
    /// If it is set, only so many groups are needed from each end of the first measure, and a database keeps the [`Rest`].
    pub ends: Option<usize>,
}

/// Turns several columns of numbers into two: one that says which column a number came from, and the numbers.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Unpivot {
    /// Each column, with the key that stands for it.
    pub columns: Vec<(String, Value)>,
    /// The name of the new column of keys.
    pub key: String,
    /// The name of the new column of numbers.
    pub value: String,
}

impl Unpivot {
    pub(crate) fn storage(&self) -> Storage {
        let fits = |storage: &Storage| self.columns.iter().all(|(_, key)| storage.coerce(key).is_some());
        [Storage::Time, Storage::Number].into_iter().find(fits).unwrap_or(Storage::Text)
    }

    pub(crate) fn keys(&self) -> Result<ArrayRef> {
        if self.columns.is_empty() {
            return Err(Error::Query("there are no columns to unpivot".into()));
        }
        let storage = self.storage();
        let keys = self.columns.iter().map(|(_, key)| storage.coerce(key).unwrap_or_default());
        Ok(match storage {
            Storage::Number => Arc::new(keys.map(|key| key.number()).collect::<Float64Array>()),
            Storage::Time => {
                Arc::new(keys.map(|key| key.number().map(|time| time as i64)).collect::<TimestampMillisecondArray>())
            }
            Storage::Text => Arc::new(StringArray::from_iter_values(keys.map(|key| key.to_string()))),
        })
    }
}

/// Something to group by.
#[derive(Debug, Clone)]
pub enum Key {
    /// The value itself.
    Value(Formula),
    /// The start of the period that a time falls in, or for a cyclic unit its number.
    Time(String, TimeUnit),
    /// The number of the bin that a number or a time falls in, from 0.
    Bin(Formula, Bins),
}

/// Bins of equal width. Each holds its lower edge, and the last also its upper edge.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Bins {
    /// The lower edge of the first.
    pub start: f64,
    /// Their width.
    pub step: f64,
    /// How many there are.
    pub count: usize,
    /// Whether they are bins of the logarithm to base 10. A number that has none falls in no bin.
    pub log: bool,
}

/// A way to sum up a group.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[allow(missing_docs, reason = "the names say it all")]
pub enum Aggregate {
    Count,
    Distinct,
    Sum,
    Mean,
    Median,
    Min,
    Max,
}

/// Something to measure in each group. Missing values are passed over.
#[derive(Debug, Clone)]
pub enum Measure {
    /// The number of rows.
    Rows,
    /// An aggregate of a formula. The sum or mean of a ratio is the ratio of the sums, over the rows that have both.
    Of(Aggregate, Formula),
    /// An exact quantile, from 0 to 1, interpolated between neighbours.
    Quantile(f64, Formula),
}

/// The answer to a query.
#[derive(Debug, Clone, Default)]
pub struct Rows {
    /// One column for each key, then one for each measure.
    pub columns: Vec<Vec<Value>>,
    /// Cells that the query met and could not take as written.
    pub warnings: Vec<String>,
    /// The groups that are not among the columns.
    pub rest: Rest,
}

/// The groups between the [ends](Query::ends).
#[derive(Debug, Clone, Default)]
pub struct Rest {
    /// How many have a value of the first measure.
    pub groups: usize,
    /// For each column that is a count, its sum over them all.
    pub counts: Vec<usize>,
}

impl Query {
    /// The columns that the query reads, some perhaps twice.
    pub fn columns(&self) -> Vec<&str> {
        let mut names: Vec<&str> = self.filter.conditions().map(|condition| condition.column.as_str()).collect();
        for key in &self.keys {
            match key {
                Key::Value(formula) | Key::Bin(formula, _) => names.extend(formula.columns()),
                Key::Time(column, _) => names.push(column),
            }
        }
        for measure in &self.measures {
            if let Measure::Of(_, formula) | Measure::Quantile(_, formula) = measure {
                names.extend(formula.columns());
            }
        }
        names
    }
}

impl Table {
    /// Runs a query. The result is the same at any number of threads.
    pub fn run(&self, query: &Query) -> Result<Rows> {
        let unpivoted = query.unpivot.as_ref().map(|unpivot| self.profile().unpivoted(unpivot)).transpose()?;
        let profile = unpivoted.as_ref().unwrap_or(self.profile());
        let scan = Scan::new(self, profile, &query.columns(), query.unpivot.as_ref())?;
        let plan = plan::build(query, profile, scan.provider(&pruning::pieces(self, profile, &query.filter)?)?)?;
        if let Some(database) = &self.inner.database {
            // Odd cells can be counted only where the sample is the whole table.
            database.is_whole().then(|| scan.batches(0)).transpose()?;
            return Ok(Rows { warnings: scan.warnings(), ..database.run(self, query, &plan, &scan)? });
        }
        if self.profile().rows > MOST_HELD_CELLS
            && let Some(rows) = self.run_in_passes(query)?
        {
            return Ok(rows);
        }
        let batches = engine::run(&plan)?;
        let mut columns = vec![Vec::new(); query.keys.len() + query.measures.len()];
        for batch in batches {
            for (values, cells) in columns.iter_mut().zip(batch.columns()) {
                values.extend(Value::column(cells)?);
            }
        }
        Ok(Rows { columns, warnings: scan.warnings(), rest: Rest::default() })
    }
}
