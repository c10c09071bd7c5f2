//! One cell of a typed table.

use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use arrow::array::{Array, AsArray};
use arrow::datatypes::{DataType, Float64Type, TimestampMillisecondType};
use chrono::{DateTime, NaiveDateTime};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// The months, from January.
pub const MONTHS: [&str; 12] = [
    "January",
    "February",
    "March",
    "April",
    "May",
    "June",
    "July",
    "August",
    "September",
    "October",
    "November",
    "December",
];
/// The days of the week, from Monday.
pub const WEEKDAYS: [&str; 7] = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"];

pub(crate) const DAY: i64 = 86_400_000;

/// A cell. In JSON it is null, a number or a string, and a time is an ISO 8601 string.
#[derive(Debug, Clone, Default)]
pub enum Value {
    /// No value.
    #[default]
    Null,
    /// A finite number.
    Number(f64),
    /// A wall-clock time, in milliseconds since 1970.
    Time(i64),
    /// Text.
    Text(Arc<str>),
}

/// The calendar date and time of a [`Value::Time`].
pub fn datetime(milliseconds: i64) -> NaiveDateTime {
    DateTime::from_timestamp_millis(milliseconds).unwrap_or_default().naive_utc()
}

impl Value {
    /// Whether there is no value.
    pub fn is_null(&self) -> bool {
        matches!(self, Self::Null)
    }

    /// The position of a number or a time on a continuous scale.
    pub fn number(&self) -> Option<f64> {
        match self {
            Self::Number(number) => Some(*number),
            Self::Time(time) => Some(*time as f64),
            _ => None,
        }
    }

    /// The text, if this is text.
    pub fn text(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    /// The cells of an array. Equal texts share one allocation.
    pub(crate) fn column(array: &dyn Array) -> crate::Result<Vec<Self>> {
        Ok(match array.data_type() {
            DataType::Utf8 => {
                let mut seen = foldhash::HashMap::<&str, Self>::default();
                let mut shared = |text| seen.entry(text).or_insert_with(|| Self::from(text)).clone();
                array.as_string::<i32>().iter().map(|cell| cell.map_or(Self::Null, &mut shared)).collect()
            }
            DataType::Timestamp(..) => {
                let times = array.as_primitive::<TimestampMillisecondType>();
                times.iter().map(|cell| cell.map_or(Self::Null, Self::Time)).collect()
            }
            _ => {
                let numbers = arrow::compute::cast(array, &DataType::Float64)?;
                numbers.as_primitive::<Float64Type>().iter().map(|cell| cell.map_or(Self::Null, Self::from)).collect()
            }
        })
    }

    fn rank(&self) -> u8 {
        match self {
            Self::Number(_) => 0,
            Self::Time(_) => 1,
            Self::Text(_) => 2,
            Self::Null => 3,
        }
    }
}

impl From<f64> for Value {
    fn from(number: f64) -> Self {
        // Adding zero turns -0 into 0, so that equal numbers hash alike.
        if number.is_finite() { Self::Number(number + 0.0) } else { Self::Null }
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}

/// Orders text as people do: without regard to case, and "item 2" before "item 10".
fn natural(a: &str, b: &str) -> Ordering {
    fn runs(text: &str) -> impl Iterator<Item = &[u8]> {
        text.as_bytes().chunk_by(|a, b| a.is_ascii_digit() && b.is_ascii_digit())
    }
    fn key(run: &[u8]) -> (u8, usize, &[u8]) {
        if run[0].is_ascii_digit() {
            let digits = &run[run.iter().take_while(|&&b| b == b'0').count()..];
            (b'0', digits.len(), digits)
        } else {
            (run[0].to_ascii_lowercase(), 0, &[])
        }
    }
    runs(a).map(key).cmp(runs(b).map(key)).then_with(|| a.cmp(b))
}

impl Ord for Value {
    fn cmp(&self, other: &Self) -> Ordering {
        match (self, other) {
            (Self::Number(a), Self::Number(b)) => a.total_cmp(b),
            (Self::Time(a), Self::Time(b)) => a.cmp(b),
            (Self::Text(a), Self::Text(b)) if a == b => Ordering::Equal,
            (Self::Text(a), Self::Text(b)) => natural(a, b),
            _ => self.rank().cmp(&other.rank()),
        }
    }
}

impl PartialOrd for Value {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Value {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Value {}

impl Hash for Value {
    fn hash<H: Hasher>(&self, state: &mut H) {
        match self {
            Self::Null => {}
            Self::Number(number) => number.to_bits().hash(state),
            Self::Time(time) => time.hash(state),
            Self::Text(text) => text.hash(state),
        }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Null => Ok(()),
            Self::Number(number) => number.fmt(f),
            Self::Time(time) if time % DAY == 0 => datetime(*time).date().fmt(f),
            Self::Time(time) => datetime(*time).format("%Y-%m-%dT%H:%M:%S%.f").fmt(f),
            Self::Text(text) => text.fmt(f),
        }
    }
}

impl Serialize for Value {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Null => serializer.serialize_none(),
            Self::Number(n) if n.fract() == 0.0 && n.abs() < 9e15 => serializer.serialize_i64(*n as i64),
            Self::Number(n) => serializer.serialize_f64(*n),
            Self::Time(_) | Self::Text(_) => serializer.collect_str(self),
        }
    }
}

/// JSON cannot tell a time from text, so a time comes back as text; see [`crate::Storage::coerce`].
impl<'de> Deserialize<'de> for Value {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match serde_json::Value::deserialize(deserializer)? {
            serde_json::Value::Null => Ok(Self::Null),
            serde_json::Value::Number(number) => Ok(number.as_f64().map_or(Self::Null, Self::from)),
            serde_json::Value::String(text) => Ok(text.as_str().into()),
            other => Err(serde::de::Error::custom(format!("{other} is not a number, a string or null"))),
        }
    }
}
