//! A bounded description of a table: all that the rest of the program knows of it without running a query.

use std::fmt;
use std::str::FromStr;
use std::sync::LazyLock;

use arrow::array::{Array, AsArray};
use arrow::datatypes::{DataType, Float64Type, TimestampMillisecondType};
use chrono::Datelike;
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use crate::value::DAY;
use crate::words::{fold, listed, words};
use crate::{Decimal, Error, Moment, Result, TimeUnit, Value, datetime, did_you_mean, month_number, weekday_number};

/// How many of a column's values its profile keeps.
const MOST_VALUES: usize = 300;

/// The type of a column, as a chart sees it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    /// Categories with no order.
    Nominal,
    /// Categories in an order.
    Ordinal,
    /// Amounts.
    Quantitative,
    /// Dates, times and years.
    Temporal,
}

impl Kind {
    const NAMES: [(&str, Self); 4] = [
        ("nominal", Self::Nominal),
        ("ordinal", Self::Ordinal),
        ("quantitative", Self::Quantitative),
        ("temporal", Self::Temporal),
    ];
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(Self::NAMES[*self as usize].0)
    }
}

impl FromStr for Kind {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let found = Self::NAMES.iter().find(|(known, _)| known.eq_ignore_ascii_case(name));
        let hint = || did_you_mean(name, Self::NAMES.map(|(known, _)| known));
        found.map(|(_, kind)| *kind).ok_or_else(|| Error::Option(format!("\"{name}\" is not a type{}", hint())))
    }
}

/// Which variant of [`Value`] a column's cells are. A year is temporal, yet stored as a number.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Storage {
    /// [`Value::Number`]
    Number,
    /// [`Value::Time`]
    Time,
    /// [`Value::Text`]
    Text,
}

impl Storage {
    /// The value as this storage holds it, if it can: the text "2021-03-01" as a time, the number 7 as text.
    pub fn coerce(self, value: &Value) -> Option<Value> {
        match (self, value) {
            (_, Value::Null) | (Self::Number, Value::Number(_)) | (Self::Time, Value::Time(_)) => Some(value.clone()),
            (Self::Text, _) => Some(value.to_string().as_str().into()),
            (Self::Number, Value::Text(text)) => Some(crate::cell::number::parse(text, Decimal::Point)?.value.into()),
            (Self::Time, Value::Text(text)) => Some(Value::Time(Moment::parse(text, None)?.start)),
            _ => None,
        }
    }

    pub(crate) fn data_type(self) -> DataType {
        match self {
            Self::Number => DataType::Float64,
            Self::Time => crate::reading::TIME,
            Self::Text => DataType::Utf8,
        }
    }

    /// What a column of this storage holds, for messages.
    pub fn holds(self) -> &'static str {
        ["numbers", "dates", "text"][self as usize]
    }
}

/// What is known of one column. For a streamed table the figures describe a sample.
#[derive(Debug, Clone)]
pub struct Column {
    /// Its name, unique in the table.
    pub name: String,
    /// Its type.
    pub kind: Kind,
    /// How its cells are stored.
    pub storage: Storage,
    /// The currency, percent sign or unit that its cells were written with.
    pub unit: Option<String>,
    /// Whether it is named as ids and codes are.
    pub identifier: bool,
    /// The number of cells with a value.
    pub present: usize,
    /// The number of different values.
    pub distinct: usize,
    /// The most frequent values with their counts, at most 300.
    pub values: Vec<(Value, usize)>,
    /// For ordinal text, the values in their own order.
    pub order: Vec<Value>,
    /// The least, median and greatest number or time.
    pub spread: Option<[f64; 3]>,
    /// Whether every number is whole.
    pub whole: bool,
    /// For times, the longest period that they all start; none if they have times of day.
    pub grain: Option<TimeUnit>,
}

/// What is known of a table.
#[derive(Debug, Clone)]
pub struct Profile {
    /// The name of its file, without extensions.
    pub name: String,
    /// The title above its header, if it has one.
    pub title: Option<String>,
    /// Its number of rows; an estimate for a streamed table.
    pub rows: usize,
    /// The number of rows that the columns' figures describe.
    pub sampled: usize,
    /// Its columns, in the file's order.
    pub columns: Vec<Column>,
}

impl Profile {
    /// The place of a column. Case, spaces and punctuation may differ where that leaves no doubt.
    pub fn position(&self, name: &str) -> Result<usize> {
        position(name, self.columns.iter().map(|column| column.name.as_str()))
    }

    /// A column by name; see [`Profile::position`].
    pub fn column(&self, name: &str) -> Result<&Column> {
        Ok(&self.columns[self.position(name)?])
    }
}

pub(crate) fn position<'a>(name: &str, names: impl Iterator<Item = &'a str> + Clone) -> Result<usize> {
    let loosely = || {
        let wanted = words(name).concat();
        let mut alike = names.clone().enumerate().filter(|(_, other)| words(other).concat() == wanted);
        alike.next().filter(|_| alike.next().is_none() && !wanted.is_empty()).map(|(index, _)| index)
    };
    names
        .clone()
        .position(|other| other == name)
        .or_else(loosely)
        .ok_or_else(|| Error::unknown_column(name, names.clone()))
}

pub(crate) fn names_identifier(name: &str) -> bool {
    static LISTS: LazyLock<[Vec<&str>; 3]> = LazyLock::new(|| ["identifier", "numbered", "counted"].map(listed));
    let [identifiers, numbered, counted] = &*LISTS;
    match &words(name).iter().map(String::as_str).collect::<Vec<_>>()[..] {
        [.., last] if identifiers.contains(last) => true,
        [.., before, last] if numbered.contains(last) => !counted.contains(before) && !before.ends_with('s'),
        ["id" | "zip" | "postcode", ..] | ["no" | "index" | "row" | "rowid" | "rownames"] | ["unnamed", _] => true,
        _ => false,
    }
}

/// The place of each value on a scale that holds them all: months, weekdays, a listed scale or ranges of numbers.
fn ranks(values: &[&str]) -> Option<Vec<usize>> {
    static SCALES: LazyLock<Vec<Vec<&str>>> =
        LazyLock::new(|| listed("scale").into_iter().map(|scale| scale.split(" < ").collect()).collect());
    let all = |rank: &dyn Fn(&str) -> Option<usize>| values.iter().map(|value| rank(value)).collect::<Option<Vec<_>>>();
    let bracket = |value: &str| {
        let value = fold(value).replace([',', '$', '€', '£'], "");
        let start = value.find(|c: char| c.is_ascii_digit())?;
        let (before, rest) = (value[..start].trim(), &value[start..]);
        let (digits, after) = rest.split_at(rest.find(|c: char| !c.is_ascii_digit()).unwrap_or(rest.len()));
        let below = ["<", "<=", "under", "less than", "below", "up to"].contains(&before);
        let above = [">", ">=", "over", "more than", "above"].contains(&before);
        let goes_on = ["-", "–", "+", "to", "or", "and"]
            .iter()
            .any(|mark| after.trim_start_matches(['k', ' ']).starts_with(mark));
        let number = digits.parse::<u32>().ok()? as usize;
        (below || above || before.is_empty() && goes_on)
            .then_some(number * 3 + usize::from(!below) + usize::from(above))
    };
    all(&|value| Some(month_number(value)? as usize))
        .or_else(|| all(&|value| Some(weekday_number(value)? as usize)))
        .or_else(|| {
            SCALES
                .iter()
                .find_map(|scale| all(&|value| scale.iter().position(|step| *step == fold(value).replace('_', " "))))
        })
        .or_else(|| all(&bracket))
}

fn grain(times: &[f64]) -> Option<TimeUnit> {
    let days = || times.iter().map(|&time| datetime(time as i64));
    if times.iter().any(|&time| time as i64 % DAY != 0) {
        None
    } else if days().any(|day| day.day() != 1) {
        Some(TimeUnit::Date)
    } else if days().any(|day| day.month0() % 3 != 0) {
        Some(TimeUnit::YearMonth)
    } else {
        Some(if days().any(|day| day.month() != 1) { TimeUnit::YearQuarter } else { TimeUnit::Year })
    }
}

impl Column {
    pub(crate) fn of(
        name: &str,
        cells: &dyn Array,
        storage: Storage,
        unit: Option<String>,
        stated: Option<Kind>,
    ) -> Self {
        let mut column = Self {
            name: name.to_owned(),
            kind: Kind::Nominal,
            storage,
            unit,
            identifier: names_identifier(name) && storage != Storage::Time,
            present: cells.len() - cells.null_count(),
            distinct: 0,
            values: Vec::new(),
            order: Vec::new(),
            spread: None,
            whole: false,
            grain: None,
        };
        match storage {
            Storage::Text => column.count_texts(cells, stated),
            Storage::Number => column.count_numbers(cells.as_primitive::<Float64Type>().iter().flatten().collect()),
            Storage::Time => {
                let times = cells.as_primitive::<TimestampMillisecondType>().iter().flatten();
                column.count_numbers(times.map(|time| time as f64).collect());
            }
        }
        column.identifier &= (storage == Storage::Text || column.whole) && column.unit.is_none();
        column.identifier &= stated.is_none_or(|kind| kind == Kind::Nominal);
        column.kind = stated.unwrap_or_else(|| column.inferred_kind());
        column.identifier &= column.kind != Kind::Temporal;
        column
    }

    fn count_texts(&mut self, cells: &dyn Array, stated: Option<Kind>) {
        let mut counts = IndexMap::<&str, usize, foldhash::fast::RandomState>::default();
        cells.as_string::<i32>().iter().flatten().for_each(|cell| *counts.entry(cell).or_default() += 1);
        self.distinct = counts.len();
        let mut texts: Vec<&str> = counts.keys().copied().take(MOST_VALUES).collect();
        if let Some(ranks) =
            ranks(&texts).filter(|_| (2..=40).contains(&self.distinct) && stated != Some(Kind::Nominal))
        {
            texts.sort_by_key(|text| ranks[counts.get_index_of(text).unwrap_or(0)]);
        } else if stated != Some(Kind::Ordinal) {
            texts.clear();
        }
        // A column that the user calls ordinal, on no known scale, keeps the order of the file.
        self.order = texts.into_iter().map(Value::from).collect();
        let mut counts = Vec::from_iter(counts);
        counts.sort_by_key(|(_, count)| std::cmp::Reverse(*count));
        self.values = counts.into_iter().take(MOST_VALUES).map(|(text, count)| (text.into(), count)).collect();
    }

    fn count_numbers(&mut self, mut numbers: Vec<f64>) {
        numbers.sort_unstable_by(f64::total_cmp);
        self.spread = numbers.last().map(|&greatest| [numbers[0], numbers[numbers.len() / 2], greatest]);
        let mut counts: Vec<(f64, usize)> = numbers.chunk_by(|a, b| a == b).map(|run| (run[0], run.len())).collect();
        self.distinct = counts.len();
        self.whole = counts.iter().all(|(number, _)| number.fract() == 0.0);
        if self.storage == Storage::Time {
            self.grain = grain(&counts.iter().map(|(time, _)| *time).collect::<Vec<_>>());
        }
        counts.sort_by_key(|(_, count)| std::cmp::Reverse(*count));
        let value =
            |number: f64| if self.storage == Storage::Time { Value::Time(number as i64) } else { number.into() };
        self.values = counts.into_iter().take(MOST_VALUES).map(|(number, count)| (value(number), count)).collect();
    }

    /// Whether the values are times that are no dates, and that sort as they are written: 08:30, 2024-W05, 2019/20.
    fn are_periods(&self) -> bool {
        const FORMS: [&str; 9] =
            ["9:99", "99:99", "99:99:99", "9999-W99", "9999/99", "9999-99", "9999/9999", "9999-9999", "FY99"];
        let form =
            |value: &Value| value.to_string().replace(|c: char| c.is_ascii_digit(), "9").replace("FY9999", "FY99");
        !self.identifier
            && self.distinct > 1
            && self.values.iter().all(|(value, _)| FORMS.contains(&form(value).as_str()))
    }

    fn inferred_kind(&self) -> Kind {
        static YEAR_WORDS: LazyLock<Vec<&str>> = LazyLock::new(|| listed("year"));
        let words = words(&self.name);
        let within =
            |low: f64, high: f64| self.whole && self.spread.is_some_and(|[min, _, max]| min >= low && max <= high);
        let is_named = |names: &[&str]| words.last().is_some_and(|word| names.contains(&word.as_str()));
        let says_year = words.iter().any(|word| YEAR_WORDS.contains(&word.as_str()) || word == "date");
        let is_short_year = within(50.0, 99.0) && is_named(&["year", "yr"]);
        match self.storage {
            Storage::Time => Kind::Temporal,
            Storage::Text if self.order.is_empty() && !self.are_periods() => Kind::Nominal,
            Storage::Text => Kind::Ordinal,
            Storage::Number if self.unit.is_some() => Kind::Quantitative,
            Storage::Number if says_year && within(1000.0, 2200.0) || is_short_year => Kind::Temporal,
            Storage::Number if self.identifier => Kind::Nominal,
            Storage::Number if within(1900.0, 2050.0) && self.distinct > 2 => Kind::Temporal,
            Storage::Number
                if within(0.0, 53.0)
                    && words.len() == 1
                    && is_named(&["month", "quarter", "week", "weekday", "day", "hour"]) =>
            {
                Kind::Ordinal
            }
            Storage::Number => Kind::Quantitative,
        }
    }
}
