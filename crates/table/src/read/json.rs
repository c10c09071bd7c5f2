//! JSON and JSON Lines: records, rows under a header, or columns.

use std::borrow::Cow;
use std::sync::Arc;

use arrow::array::{ArrayBuilder, ArrayRef, StringBuilder};
use indexmap::IndexMap;
use serde_json::value::RawValue;
use serde_json::{Map, Value};

use super::{Raw, Sheet, blocks, layout};
use crate::{Decimal, Error, ReadOptions, Result};

/// Sparse records make a cell for every key of every other record, so their product is bounded.
const MOST_CELLS: usize = 200_000_000;

/// Whether text begins as a JSON table does. A CSV header such as `[id],[name]` does not.
pub(super) fn begins(head: &[u8]) -> bool {
    let mut marks = head.iter().filter(|byte| !byte.is_ascii_whitespace());
    matches!((marks.next(), marks.next()), (Some(b'{'), Some(b'"' | b'}')) | (Some(b'['), Some(b'{' | b'[' | b']')))
}

/// Python writes NaN and Infinity bare, which JSON does not allow. In quotes, they are read as they are in CSV.
fn quote_non_numbers(text: &str) -> Cow<'_, str> {
    const WORDS: [&str; 3] = ["NaN", "Infinity", "-Infinity"];
    if !WORDS.iter().any(|word| text.contains(word)) {
        return text.into();
    }
    let (mut quoted, mut rest) = (String::with_capacity(text.len()), text);
    let (mut is_inside, mut is_escaped) = (false, false);
    while let Some(next) = rest.chars().next() {
        let word = WORDS.into_iter().find(|word| !is_inside && rest.starts_with(word));
        match word {
            Some(word) => quoted.extend(["\"", word, "\""]),
            None => quoted.push(next),
        }
        is_inside ^= next == '"' && !is_escaped;
        is_escaped = next == '\\' && !is_escaped;
        rest = &rest[word.map_or(next.len_utf8(), str::len)..];
    }
    quoted.into()
}

#[derive(Default)]
struct Columns {
    columns: IndexMap<String, StringBuilder, foldhash::fast::RandomState>,
    /// The first row, when rows are arrays.
    header: Option<Arc<[String]>>,
    /// Whether the user says that no such row names the columns.
    is_headless: bool,
    rows: usize,
}

fn text(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        // An exponent keeps 1.234 from being taken for a thousand beside text with decimal commas.
        Value::Number(number) if number.is_f64() => format!("{:e}", number.as_f64().unwrap_or_default()),
        other => other.to_string(),
    }
}

impl Columns {
    /// Sets one cell of the current row. The fields of a nested object become columns named `outer.inner`.
    fn set(&mut self, name: &str, value: &Value) -> Result<()> {
        if let Value::Object(fields) = value {
            return fields.iter().try_for_each(|(key, value)| self.set(&format!("{name}.{key}"), value));
        }
        if !self.columns.contains_key(name) {
            super::check_width(self.columns.len() + 1)?;
            self.columns.insert(name.to_owned(), StringBuilder::with_capacity(0, 0));
        }
        let column = &mut self.columns[name];
        if let Some(gap) = self.rows.checked_sub(column.len()) {
            column.append_nulls(gap);
            column.append_value(text(value));
        }
        Ok(())
    }

    fn push(&mut self, row: &Value) -> Result<()> {
        match (row, self.header.clone()) {
            (Value::Object(fields), _) => fields.iter().try_for_each(|(name, value)| self.set(name, value))?,
            (Value::Array(cells), None) if self.is_headless => {
                self.header = Some(layout::distinct(cells.iter().map(|_| String::new())).into());
                return self.push(row);
            }
            (Value::Array(cells), None) => {
                self.header = Some(layout::distinct(cells.iter().map(text)).into());
                return Ok(());
            }
            (Value::Array(cells), Some(header)) if cells.len() <= header.len() => {
                header.iter().zip(cells).try_for_each(|(name, value)| self.set(name, value))?;
            }
            _ => return Err(Error::Unreadable(format!("record {} is not a row of the table", self.rows + 1))),
        }
        self.rows += 1;
        if self.rows * self.columns.len() > MOST_CELLS {
            return Err(Error::Limit { what: "the number of cells in JSON".into(), limit: "200 million".into() });
        }
        Ok(())
    }

    /// Reads a document that is one object: columns of equal length, or records under one of its keys.
    fn unwrap(&mut self, object: Map<String, Value>, key: Option<&String>, warnings: &mut Vec<String>) -> Result<()> {
        let records = |value: &Value| {
            value
                .as_array()
                .filter(|rows| rows.first().is_some_and(|row| row.is_object() || row.is_array()))
                .map(Vec::len)
        };
        let tables: Vec<&String> =
            object.iter().filter(|(_, value)| records(value).is_some()).map(|(key, _)| key).collect();
        let names = || tables.iter().map(|&name| name.clone()).collect::<Vec<_>>();
        if let Some(key) = key.filter(|key| !tables.contains(key)) {
            return Err(Error::UnknownSheet { name: key.clone(), sheets: names() });
        }
        if let Some(key) = key.or(tables.iter().copied().rev().max_by_key(|&key| records(&object[key]))) {
            if tables.len() > 1 {
                warnings
                    .push(format!("The rows under \"{key}\" were read; --sheet chooses among {}.", names().join(", ")));
            }
            let header =
                object.get("columns").and_then(Value::as_array).filter(|names| names.iter().all(Value::is_string));
            self.header = header.map(|names| layout::distinct(names.iter().map(text)).into());
            return object[key].as_array().into_iter().flatten().try_for_each(|row| self.push(row));
        }
        if object.values().all(Value::is_array) {
            let length = object.values().filter_map(Value::as_array).map(Vec::len).max().unwrap_or(0);
            let row = |i: usize| object.iter().map(|(name, cells)| (name.clone(), cells[i].clone())).collect();
            return (0..length).try_for_each(|i| self.push(&Value::Object(row(i))));
        }
        // pandas writes each column as an object keyed by row label.
        if let Some(Value::Object(labels)) = object.values().next().filter(|_| object.values().all(Value::is_object)) {
            let by_column = labels.keys().all(|label| label.parse::<u64>().is_ok());
            if by_column {
                let row =
                    |label: &String| object.iter().map(|(name, cells)| (name.clone(), cells[label].clone())).collect();
                return labels.keys().try_for_each(|label| self.push(&Value::Object(row(label))));
            }
            return object.iter().try_for_each(|(key, record)| {
                self.set("key", &Value::String(key.clone()))?;
                self.push(record)
            });
        }
        self.push(&Value::Object(object))
    }
}

pub(super) fn read(bytes: &[u8], options: &ReadOptions) -> Result<Sheet> {
    let broken = |error| Error::Unreadable(format!("this is not valid JSON: {error}"));
    let text = quote_non_numbers(blocks::check(bytes, 1)?);
    let stream = serde_json::Deserializer::from_str(&text).into_iter::<&RawValue>();
    let mut records: Vec<&RawValue> = stream.collect::<Result<_, _>>().map_err(broken)?;
    let (mut table, mut warnings) =
        (Columns { is_headless: options.header_row == Some(0), ..Columns::default() }, Vec::new());
    if let [document] = records[..] {
        if document.get().starts_with('[') {
            records = serde_json::from_str(document.get()).map_err(broken)?;
        } else {
            table.unwrap(
                serde_json::from_str(document.get()).map_err(broken)?,
                options.sheet.as_ref(),
                &mut warnings,
            )?;
            records.clear();
        }
    }
    for record in records {
        table.push(&serde_json::from_str(record.get()).map_err(broken)?)?;
    }
    let rows = table.rows;
    let finish = |column: &mut StringBuilder| {
        column.append_nulls(rows - column.len());
        Arc::new(column.finish()) as ArrayRef
    };
    let sample = Raw { columns: table.columns.values_mut().map(finish).collect(), rows, short_rows: 0 };
    let names = layout::distinct(table.columns.into_keys());
    Ok(Sheet { names, sample, decimal: Some(Decimal::Point), warnings, ..Sheet::default() })
}
