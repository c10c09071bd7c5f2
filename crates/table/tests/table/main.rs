//! Tables read and queried through the public interface.

mod formats;
mod large;
mod messy;
mod queries;
mod types;

use chartsight_table::{Aggregate, Error, Key, Measure, Query, ReadOptions, Table};

fn read_with(bytes: impl AsRef<[u8]>, options: &ReadOptions) -> Result<Table, Error> {
    Table::read("test", bytes.as_ref(), options)
}

fn read(bytes: impl AsRef<[u8]>) -> Table {
    read_with(bytes, &ReadOptions::default()).unwrap()
}

fn failure(bytes: impl AsRef<[u8]>) -> String {
    read_with(bytes, &ReadOptions::default()).and_then(|table| table.run(&everything(&table))).unwrap_err().to_string()
}

fn everything(table: &Table) -> Query {
    let keys = table.profile().columns.iter().map(|column| Key::Value(column.name.as_str().into()));
    Query { keys: keys.collect(), ..Query::default() }
}

/// Each row of a query's answer as `a|b|c`.
fn lines(table: &Table, query: &Query) -> Vec<String> {
    let columns = table.run(query).unwrap().columns;
    let line = |row: usize| columns.iter().map(|column| column[row].to_string()).collect::<Vec<_>>().join("|");
    (0..columns[0].len()).map(line).collect()
}

/// The header and then every row.
fn dump(table: &Table) -> Vec<String> {
    let names: Vec<&str> = table.profile().columns.iter().map(|column| column.name.as_str()).collect();
    [vec![names.join("|")], lines(table, &everything(table))].concat()
}

fn sum_by(key: &str, column: &str) -> Query {
    Query {
        keys: vec![Key::Value(key.into())],
        measures: vec![Measure::Of(Aggregate::Sum, column.into())],
        ..Query::default()
    }
}
