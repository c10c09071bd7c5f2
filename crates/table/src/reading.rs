//! Turns a column of raw cells into numbers, times or text, and keeps count of the cells that do not fit.

use std::sync::Arc;

use arrow::array::{Array, ArrayRef, AsArray, Float64Array, StringArray, TimestampMillisecondArray};
use arrow::compute::cast;
use arrow::datatypes::{DataType, Float64Type, TimeUnit, TimestampMillisecondType};
use foldhash::HashMap;
use unicode_normalization::UnicodeNormalization;

use crate::cell::{self, date, number};
use crate::read::tidy;
use crate::value::DAY;
use crate::{DateOrder, Decimal, Result, Storage, Value};

pub(crate) const TIME: DataType = DataType::Timestamp(TimeUnit::Millisecond, None);

/// How the cells of one column are read.
#[derive(Debug, Clone)]
pub(crate) enum Reading {
    Number(Decimal),
    Date(DateOrder),
    /// Times written as numbers.
    Counted(Clock),
    Text(Spellings),
}

/// A way of writing a time as one number.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Clock {
    /// 20240315
    Digits,
    /// A spreadsheet's days since 1899-12-30.
    Serial,
    UnixSeconds,
    UnixMilliseconds,
}

impl Clock {
    pub(crate) const ALL: [Self; 4] = [Self::Digits, Self::Serial, Self::UnixSeconds, Self::UnixMilliseconds];

    /// The time that a number stands for, if it lies where this clock's dates do.
    pub(crate) fn time(self, n: f64) -> Option<i64> {
        match self {
            Self::Digits if n.fract() == 0.0 && (1.5e7..2.2e7).contains(&n) => {
                let day = chrono::NaiveDate::from_ymd_opt(n as i32 / 10_000, n as u32 / 100 % 100, n as u32 % 100)?;
                Some(day.and_hms_opt(0, 0, 0)?.and_utc().timestamp_millis())
            }
            Self::Serial if (10_000.0..80_000.0).contains(&n) => {
                Some(((n - 25_569.0) * DAY as f64 / 1e3).round() as i64 * 1000)
            }
            Self::UnixSeconds if (1e8..5e9).contains(&n) => Some((n * 1e3).round() as i64),
            Self::UnixMilliseconds if (1e11..5e12).contains(&n) => Some(n as i64),
            _ => None,
        }
    }
}

/// The categories of a column, by which "adelie" is counted with "Adelie".
#[derive(Debug, Clone, Default)]
pub(crate) struct Spellings {
    /// Cells that are certain to stay as they are.
    pub usual: foldhash::HashSet<String>,
    /// The usual spelling of each category, by its [`Spellings::key`].
    pub by_key: HashMap<String, String>,
    /// Whether NA is a value here: Namibia among countries' codes, or North America among regions'.
    pub keeps_na: bool,
}

impl Spellings {
    pub(crate) fn key(cell: &str) -> String {
        cell.trim_end_matches('.')
            .split_whitespace()
            .collect::<Vec<_>>()
            .join(" ")
            .nfkc()
            .flat_map(char::to_lowercase)
            .collect()
    }

    fn read<'a>(&'a self, cell: &'a str, odd: &mut Odd) -> Option<&'a str> {
        let cell = tidy(cell);
        if cell::is_missing(cell) && !(self.keeps_na && cell == "NA") {
            return None;
        }
        if self.by_key.is_empty() || self.usual.contains(cell) {
            return Some(cell);
        }
        let usual = self.by_key.get(&Self::key(cell)).inspect(|_| odd.add(cell));
        Some(usual.map_or(cell, String::as_str))
    }
}

/// Cells that were not taken as written.
#[derive(Debug, Clone, Default)]
pub(crate) struct Odd {
    count: usize,
    examples: Vec<String>,
}

impl Odd {
    fn add(&mut self, cell: &str) {
        self.count += 1;
        self.remember(cell);
    }

    fn remember(&mut self, cell: &str) {
        if self.examples.len() < 3 {
            let short: String = cell.chars().take(40).collect();
            if !self.examples.contains(&short) {
                self.examples.push(short);
            }
        }
    }

    pub(crate) fn merge(&mut self, other: &Self) {
        self.count += other.count;
        other.examples.iter().for_each(|cell| self.remember(cell));
    }

    pub(crate) fn warning(&self, column: &str, storage: Storage) -> Option<String> {
        let examples = self.examples.iter().map(|cell| format!("\"{cell}\"")).collect::<Vec<_>>().join(", ");
        let (cells, are) = if self.count == 1 { ("cell", "is") } else { ("cells", "are") };
        let fate = match storage {
            Storage::Number => format!("cannot be read as a number and {are} treated as missing"),
            Storage::Time => format!("cannot be read as a date and {are} treated as missing"),
            Storage::Text => format!("{are} counted with a value that differs only in case, spacing or a full stop"),
        };
        let remedy = format!("--type \"{column}=nominal\" keeps every cell as written");
        (self.count > 0).then(|| format!("{} {cells} of \"{column}\" ({examples}) {fate}; {remedy}.", self.count))
    }
}

/// A column, or a stretch of one, after reading.
#[derive(Debug, Clone)]
pub(crate) struct Typed {
    pub array: ArrayRef,
    pub odd: Odd,
}

/// Any raw column as text.
pub(crate) fn as_text(raw: &ArrayRef) -> Result<StringArray> {
    Ok(match raw.data_type() {
        DataType::Float64 | DataType::Timestamp(..) => {
            Value::column(raw)?.iter().map(|value| (!value.is_null()).then(|| value.to_string())).collect()
        }
        _ => cast(raw, &DataType::Utf8)?.as_string::<i32>().clone(),
    })
}

/// Reads each cell, and counts those that are neither readable nor marked as missing.
fn each<'a, T>(
    cells: &'a StringArray,
    odd: &'a mut Odd,
    mut read: impl FnMut(&'a str) -> Option<T> + 'a,
) -> impl Iterator<Item = Option<T>> + 'a {
    cells.iter().map(move |cell| {
        let cell = tidy(cell?);
        let value = read(cell);
        if value.is_none() && !cell::is_missing_number(cell) {
            odd.add(cell);
        }
        value
    })
}

/// Each is finite, and none is −0, which a query would take for less than 0.
fn numbers(raw: &ArrayRef, decimal: Decimal, odd: &mut Odd) -> Result<Float64Array> {
    if raw.data_type().is_numeric() {
        let numbers = cast(raw, &DataType::Float64)?.as_primitive::<Float64Type>().clone();
        if numbers.values().iter().fold(true, |is_plain, n| is_plain & n.is_finite() & (n.to_bits() != 1 << 63)) {
            return Ok(numbers);
        }
        numbers.iter().flatten().filter(|n| n.is_infinite()).for_each(|n| odd.add(&n.to_string()));
        return Ok(numbers.unary_opt(|n| n.is_finite().then_some(n + 0.0)));
    }
    let read = |cell| {
        let plain = if decimal == Decimal::Point { number::plain(cell) } else { None };
        plain.or_else(|| Some(number::parse(cell, decimal)?.value)).map(|n| n + 0.0)
    };
    Ok(each(&as_text(raw)?, odd, read).collect())
}

impl Reading {
    pub(crate) fn storage(&self) -> Storage {
        match self {
            Self::Number(_) => Storage::Number,
            Self::Date(_) | Self::Counted(_) => Storage::Time,
            Self::Text(_) => Storage::Text,
        }
    }

    pub(crate) fn read(&self, raw: &ArrayRef) -> Result<Typed> {
        let mut odd = Odd::default();
        let array: ArrayRef = match self {
            Self::Number(decimal) => Arc::new(numbers(raw, *decimal, &mut odd)?),
            Self::Date(_) if *raw.data_type() == TIME => raw.clone(),
            Self::Date(order) => {
                let read = |cell| Some(date::parse(cell, *order)?.start);
                Arc::new(each(&as_text(raw)?, &mut odd, read).collect::<TimestampMillisecondArray>())
            }
            Self::Counted(clock) => {
                let counts = numbers(raw, Decimal::Point, &mut odd)?;
                let times = counts.unary_opt::<_, TimestampMillisecondType>(|n| clock.time(n));
                let lost = counts.iter().zip(&times).filter_map(|(count, time)| count.filter(|_| time.is_none()));
                lost.for_each(|count| odd.add(&count.to_string()));
                Arc::new(times)
            }
            Self::Text(spellings) => {
                let cells = as_text(raw)?;
                // Most columns are clean, and then the array is used as it is.
                let is_kept = |cell: &str| {
                    spellings.usual.contains(cell) || spellings.read(cell, &mut Odd::default()) == Some(cell)
                };
                if cells.iter().flatten().all(is_kept) {
                    Arc::new(cells)
                } else {
                    Arc::new(cells.iter().map(|cell| spellings.read(cell?, &mut odd)).collect::<StringArray>())
                }
            }
        };
        Ok(Typed { array, odd })
    }
}
