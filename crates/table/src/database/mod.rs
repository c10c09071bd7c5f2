//! Tables that stay in a database. They are typed from its catalog and a bounded sample, and each query runs there.

pub(crate) mod address;
mod dialect;
mod postgres;
mod sqlite;
mod trino;
mod unparse;
mod view;

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use address::Address;
use arrow::array::{ArrayRef, Float64Array, Int64Array, StringArray, TimestampMillisecondArray};
use dialect::{Dialect, quoted};
use unparse::select;
pub(crate) use view::{Answered, Database};

use crate::read::{Raw, Sheet};
use crate::reading::Reading;
use crate::{Decimal, Error, Result, did_you_mean};

/// The longest that one query may take, unless the address says otherwise.
const TIME_LIMIT: Duration = Duration::from_secs(300);
const SAMPLED_CELLS: usize = 100_000;

/// Rows of cells as text.
type Cells = Vec<Vec<Option<String>>>;

/// A read-only connection.
trait Engine: Send + Sync {
    fn rows(&self, sql: &str) -> Result<Cells>;

    /// Is told how each column is read, if it can run our code.
    fn adopt(&self, _: &[Reading]) -> Result<()> {
        Ok(())
    }
}

/// A table that has been found in a catalog.
pub(crate) struct Found {
    engine: Box<dyn Engine>,
    dialect: Dialect,
    pub name: String,
    /// As a query names it.
    table: String,
    /// Each one's name, and its type as `dialects.txt` calls it.
    columns: Vec<(String, &'static str)>,
    /// The catalog's guess at the number of rows.
    pub rows: usize,
    /// Given the share of the rows that is wanted, what follows the table's name to get them from all over it.
    spread: Option<Box<dyn Fn(f64) -> String + Send + Sync>>,
    /// Whether the sample is all of it.
    pub is_whole: bool,
}

fn timed_out(limit: Duration) -> Error {
    Error::Query(format!(
        "it took over {} s; filter the rows, or allow more with ?timeout=SECONDS in an address",
        limit.as_secs()
    ))
}

/// The first cell of an answer.
fn number(cells: &Cells) -> usize {
    cells.first().and_then(|row| row.first()?.as_ref()?.parse::<f64>().ok()).map_or(0, |own| own as usize)
}

/// The place of the table that is wanted, or of the only one. Each has one or more names, the shortest first.
fn choose(wanted: Option<&str>, tables: &[Vec<String>]) -> Result<usize> {
    let find = |is_meant: &dyn Fn(&String) -> bool| tables.iter().position(|names| names.iter().any(is_meant));
    let hint = || did_you_mean(wanted.unwrap_or_default(), tables.iter().map(|names| &*names[0]));
    match wanted {
        _ if tables.is_empty() => Err(Error::Option("there is no table here that can be read".into())),
        None if tables.len() == 1 => Ok(0),
        None => Err(Error::Option(format!("name a table with --table{}", hint()))),
        Some(wanted) => find(&|name| name == wanted)
            .or_else(|| find(&|name| name.to_lowercase() == wanted.to_lowercase()))
            .ok_or_else(|| Error::Option(format!("there is no table \"{wanted}\"{}", hint()))),
    }
}

impl Found {
    /// The table at an address or in a SQLite file; none for any other file.
    pub fn open(path: &Path, table: Option<&str>) -> Result<Option<Self>> {
        let Some(text) = path.to_str().filter(|text| address::is_address(text)) else {
            return sqlite::is_file(path).then(|| sqlite::open(path, table)).transpose();
        };
        let address = Address::parse(text)?;
        match &*address.scheme {
            "postgres" | "postgresql" => postgres::open(address, table).map(Some),
            "trino" => trino::open(address, table).map(Some),
            _ => Err(Error::Option(
                "an address must begin with postgres:// or trino://; give a SQLite file by its path".into(),
            )),
        }
    }

    fn is_time(&self, column: usize) -> bool {
        ["time", "zoned"].contains(&self.columns[column].1)
    }

    fn is_number(&self, column: usize) -> bool {
        ["integer", "float", "real", "money"].contains(&self.columns[column].1)
    }

    /// A column as a number, a time or text.
    fn plain(&self, column: usize) -> Result<String> {
        let (name, kind) = &self.columns[column];
        self.dialect.say(&format!("{kind} column"), &[&quoted(name)])
    }

    /// Fetches the sample, and settles the number of rows.
    pub fn sheet(&mut self) -> Result<Sheet> {
        let most = (SAMPLED_CELLS / self.columns.len().max(1)).clamp(100, 20_000);
        let column = |at: usize| match self.columns[at] {
            (ref name, "integer") => Ok(quoted(name)),
            _ if self.is_time(at) => self.dialect.say("milliseconds", &[&self.plain(at)?]),
            _ => self.plain(at),
        };
        let all = select((0..self.columns.len()).map(column).collect::<Result<Vec<_>>>()?, &self.table);
        let fetch = |clause: &str| self.engine.rows(&format!("{all} {clause} LIMIT {most}"));
        let spread = self
            .spread
            .as_ref()
            .filter(|_| self.rows > most)
            .map(|clause| fetch(&clause(0.9 * most as f64 / self.rows as f64)));
        // A guess that is out of date can leave a spread sample nearly empty.
        let (rows, is_spread) = match spread.transpose()?.filter(|rows| rows.len() > most / 4) {
            Some(rows) => (rows, true),
            None => (fetch("")?, false),
        };
        self.is_whole = !is_spread && rows.len() < most;
        if self.is_whole {
            self.rows = rows.len();
        } else if self.rows <= most {
            self.rows = number(&self.engine.rows(&format!("SELECT count(*) FROM {}", self.table))?);
        }
        if rows.is_empty() || self.columns.is_empty() {
            return Err(Error::Empty);
        }
        let array = |at: usize| -> ArrayRef {
            let cells = || rows.iter().map(|row| row.get(at)?.as_deref());
            let numbers = || cells().map(|cell| cell?.parse::<f64>().ok());
            match self.columns[at].1 {
                "integer" => Arc::new(Int64Array::from_iter(cells().map(|cell| cell?.parse().ok()))),
                _ if self.is_number(at) => Arc::new(Float64Array::from_iter(numbers())),
                _ if self.is_time(at) => {
                    Arc::new(TimestampMillisecondArray::from_iter(numbers().map(|own| Some(own? as i64))))
                }
                _ => Arc::new(StringArray::from_iter(cells())),
            }
        };
        let sample = Raw { columns: (0..self.columns.len()).map(array).collect(), rows: rows.len(), short_rows: 0 };
        let names = crate::read::distinct(self.columns.iter().map(|(name, _)| name.clone()));
        Ok(Sheet { names, sample, decimal: Some(Decimal::Point), ..Sheet::default() })
    }
}
