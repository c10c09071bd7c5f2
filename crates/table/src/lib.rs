//! Files and databases as typed tables, and queries over them.
//!
//! A reader (`read`) finds the grid of cells in a file. `typing` decides what each column holds and `totals` which
//! rows only repeat others. The result is a [`Table`]: a bounded [`Profile`], a [`Lookup`] of values, and
//! [`Table::run`], which answers a [`Query`]. A small table is held in memory. A large one is profiled from a sample
//! and streamed for each query, through the same conversions, so both give the same result. One in a `database`
//! stays there, and the same plan is written as its SQL.

mod cell;
mod database;
mod error;
mod lookup;
mod options;
mod page;
mod periods;
mod profile;
mod query;
mod read;
mod reading;
mod scan;
mod table;
mod totals;
mod typing;
mod value;
mod verbatim;
mod words;

pub use cell::date::{Moment, month_number, weekday_number};
pub use database::address::{is_address, redacted};
pub use error::{Error, did_you_mean};
pub use lookup::{Hit, Lookup, Reach};
pub use options::{DateOrder, Decimal, ReadOptions};
pub use profile::{Column, Kind, Profile, Storage};
pub use query::filter::{Condition, Filter, Op};
pub use query::formula::{Arithmetic, Formula};
pub use query::time_unit::TimeUnit;
pub use query::{Aggregate, Bins, Key, Measure, Query, Rest, Rows, Unpivot};
pub use read::files;
pub use table::Table;
pub use value::{MONTHS, Value, WEEKDAYS, datetime};
pub use verbatim::{Cells, Contents};
pub use words::{fold, list, snake_case, words};

/// The result of reading or querying a table.
pub type Result<T, E = Error> = std::result::Result<T, E>;
