//! SQLite files. A cell there may be of any type, so each is read by the code that reads a CSV's, as a function in the query.

use std::io::Read;
use std::panic::AssertUnwindSafe;
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Instant;

use arrow::array::{ArrayRef, StringArray};
use chrono::{Datelike, Timelike};
use rusqlite::functions::{Aggregate, Context, FunctionFlags};
use rusqlite::types::{Value as Cell, ValueRef};
use rusqlite::{Connection, ErrorCode, OpenFlags};

use super::dialect::{Dialect, quoted};
use super::{Cells, Engine, Found, TIME_LIMIT, choose, number, timed_out};
use crate::reading::Reading;
use crate::{Error, Result, TimeUnit, Value, datetime};

const PURE: FunctionFlags = FunctionFlags::SQLITE_DETERMINISTIC.union(FunctionFlags::SQLITE_DIRECTONLY);
/// So many cells of a column are remembered with what they were read as.
const REMEMBERED: usize = 10_000;

struct Sqlite(Mutex<Connection>);

impl From<rusqlite::Error> for Error {
    fn from(error: rusqlite::Error) -> Self {
        if error.sqlite_error_code() == Some(ErrorCode::OperationInterrupted) {
            timed_out(TIME_LIMIT)
        } else {
            Self::unreadable(error)
        }
    }
}

fn text(cell: ValueRef) -> Option<String> {
    match cell {
        ValueRef::Null | ValueRef::Blob(_) => None,
        ValueRef::Integer(number) => Some(number.to_string()),
        ValueRef::Real(number) => Some(number.to_string()),
        ValueRef::Text(bytes) => Some(String::from_utf8_lossy(bytes).into()),
    }
}

fn read(reading: &Reading, cell: &str) -> Option<Cell> {
    match Value::column(&reading.read(&(Arc::new(StringArray::from(vec![cell])) as ArrayRef)).ok()?.array)
        .ok()?
        .pop()?
    {
        Value::Text(text) => Some(Cell::Text(text.to_string())),
        other => other.number().map(Cell::Real),
    }
}

/// Exact, and interpolated between neighbours.
struct Quantile;

impl Aggregate<(Vec<f64>, f64), Option<f64>> for Quantile {
    fn init(&self, call: &mut Context) -> rusqlite::Result<(Vec<f64>, f64)> {
        Ok((Vec::new(), call.get(1)?))
    }

    fn step(&self, call: &mut Context, (numbers, _): &mut (Vec<f64>, f64)) -> rusqlite::Result<()> {
        call.get::<Option<f64>>(0).map(|own| numbers.extend(own))
    }

    fn finalize(&self, _: &mut Context, state: Option<(Vec<f64>, f64)>) -> rusqlite::Result<Option<f64>> {
        Ok(state.filter(|(numbers, _)| !numbers.is_empty()).map(|(mut numbers, share)| {
            let rank = (numbers.len() - 1) as f64 * share.clamp(0.0, 1.0);
            let [below, above] =
                [rank.floor(), rank.ceil()].map(|own| *numbers.select_nth_unstable_by(own as usize, f64::total_cmp).1);
            below + (above - below) * rank.fract()
        }))
    }
}

/// The period that a time is in: its number if `is_cyclic`, and else its start.
fn period(call: &Context, is_cyclic: bool) -> Option<f64> {
    let (name, time) = (call.get_raw(0).as_str().ok()?, call.get::<f64>(1).ok()? as i64);
    let (unit, at) =
        (TimeUnit::all().find(|unit| unit.sql_name() == name && unit.is_cyclic() == is_cyclic)?, datetime(time));
    Some(match unit {
        TimeUnit::Quarter => at.quarter().into(),
        TimeUnit::Month => at.month().into(),
        TimeUnit::Weekday => at.weekday().number_from_monday().into(),
        TimeUnit::Day => at.day().into(),
        TimeUnit::Hour => at.hour().into(),
        _ => unit.floor(time) as f64,
    })
}

impl Engine for Sqlite {
    fn rows(&self, sql: &str) -> Result<Cells> {
        let (mut connection, deadline) =
            (self.0.lock().unwrap_or_else(PoisonError::into_inner), Instant::now() + TIME_LIMIT);
        connection.progress_handler(100_000, Some(move || Instant::now() > deadline))?;
        let mut statement = connection.prepare(sql)?;
        let width = statement.column_count();
        Ok(statement
            .query_map([], |row| (0..width).map(|at| row.get_ref(at).map(text)).collect())?
            .collect::<Result<_, _>>()?)
    }

    fn adopt(&self, readings: &[Reading]) -> Result<()> {
        let connection = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let columns = AssertUnwindSafe(Mutex::new(Vec::from_iter(
            readings.iter().map(|own| (own.clone(), foldhash::HashMap::<Vec<u8>, Option<Cell>>::default())),
        )));
        connection.create_scalar_function("chartsight_read", 2, PURE, move |call| {
            let (reading, known) =
                &mut columns.lock().unwrap_or_else(PoisonError::into_inner)[call.get::<u32>(0)? as usize];
            Ok(match (call.get_raw(1), &*reading) {
                (ValueRef::Integer(number), Reading::Number(_)) => Some(Cell::Real(number as f64)),
                (ValueRef::Real(number), Reading::Number(_)) => number.is_finite().then_some(Cell::Real(number)),
                (ValueRef::Text(bytes), _) if known.contains_key(bytes) => known[bytes].clone(),
                (cell, _) => text(cell).and_then(|cell| {
                    let value = read(reading, &cell);
                    known.extend((known.len() < REMEMBERED).then(|| (cell.into(), value.clone())));
                    value
                }),
            })
        })?;
        for (name, function) in [("floor", f64::floor as fn(f64) -> f64), ("log10", f64::log10)] {
            connection
                .create_scalar_function(name, 1, PURE, move |call| Ok(call.get::<Option<f64>>(0)?.map(function)))?;
        }
        for (name, is_cyclic) in [("date_trunc", false), ("date_part", true)] {
            connection.create_scalar_function(name, 2, PURE, move |call| Ok(period(call, is_cyclic)))?;
        }
        connection.create_scalar_function("chartsight_lower", 1, PURE, |call| {
            Ok(text(call.get_raw(0)).map(|own| own.to_lowercase()))
        })?;
        Ok(connection.create_aggregate_function("chartsight_quantile", 2, PURE, Quantile)?)
    }
}

pub(super) fn is_file(path: &Path) -> bool {
    let mut start = [0; 16];
    path.is_file()
        && std::fs::File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
        && start == *crate::read::SQLITE
}

pub(super) fn open(path: &Path, wanted: Option<&str>) -> Result<Found> {
    let connection =
        Connection::open_with_flags(path, OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_NO_MUTEX)?;
    connection.execute_batch("PRAGMA query_only = ON; PRAGMA trusted_schema = OFF")?;
    let engine = Sqlite(connection.into());
    let names = |sql: &str| Ok::<_, Error>(engine.rows(sql)?.into_iter().flatten().flatten());
    let tables = names(
        r"SELECT name FROM sqlite_schema WHERE type IN ('table', 'view') AND name NOT LIKE 'sqlite\_%' ESCAPE '\' ORDER BY 1",
    )?;
    let mut tables = Vec::from_iter(tables.map(|name| vec![name]));
    let name = tables.swap_remove(choose(wanted, &tables)?).remove(0);
    let (table, columns) = (
        quoted(&name),
        names(&format!("SELECT name FROM pragma_table_xinfo({}) WHERE hidden != 1", Dialect::Sqlite.string(&name)?))?,
    );
    // A view has no row ids, and the rows of a table are then found without reading the rest.
    let (rows, ids) = (
        number(&engine.rows(&format!("SELECT count(*) FROM {table}"))?),
        engine.rows(&format!("SELECT max(_rowid_) FROM {table}")),
    );
    let spread = ids.ok().map(|cells| number(&cells)).filter(|&last| last > 0).map(|last| {
        Box::new(move |share: f64| {
            // An odd step, since rows often come in cycles of an even length.
            let step = (last as f64 / rows as f64 / share) as usize | 1;
            format!("WHERE _rowid_ IN (WITH RECURSIVE n(id) AS (SELECT {last} UNION ALL SELECT id - {step} FROM n WHERE id > {step}) SELECT id FROM n)")
        }) as _
    });
    Ok(Found {
        columns: columns.map(|name| (name, "any")).collect(),
        engine: Box::new(engine),
        dialect: Dialect::Sqlite,
        name,
        table,
        rows,
        spread,
        is_whole: false,
    })
}
