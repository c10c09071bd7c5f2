//! Periods of the calendar.

use chrono::{Datelike, Months, Timelike};
use serde::{Deserialize, Serialize};

use crate::datetime;
use crate::value::DAY;

/// A period on the timeline (`yearmonth`: March 2021), or a cyclic one (`month`: every March).
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum TimeUnit {
    /// A year.
    Year,
    /// A quarter of one year.
    YearQuarter,
    /// A month of one year.
    YearMonth,
    /// A week, from Monday.
    YearWeek,
    /// A calendar day.
    Date,
    /// An hour of one day.
    DateHour,
    /// The quarter of the year, 1 to 4.
    Quarter,
    /// The month of the year, 1 to 12.
    Month,
    /// The day of the week, from 1 for Monday.
    Weekday,
    /// The day of the month.
    Day,
    /// The hour of the day.
    Hour,
}

/// Each unit with its name, its name in SQL, its noun in a title, and its usual length in days.
const UNITS: [(TimeUnit, &str, &str, &str, f64); 11] = [
    (TimeUnit::Year, "year", "year", "year", 365.25),
    (TimeUnit::YearQuarter, "yearquarter", "quarter", "quarter", 91.3),
    (TimeUnit::YearMonth, "yearmonth", "month", "month", 30.4),
    (TimeUnit::YearWeek, "yearweek", "week", "week", 7.0),
    (TimeUnit::Date, "date", "day", "day", 1.0),
    (TimeUnit::DateHour, "datehour", "hour", "hour", 1.0 / 24.0),
    (TimeUnit::Quarter, "quarter", "quarter", "quarter of the year", 91.3),
    (TimeUnit::Month, "month", "month", "month of the year", 30.4),
    (TimeUnit::Weekday, "weekday", "isodow", "day of the week", 1.0),
    (TimeUnit::Day, "day", "day", "day of the month", 1.0),
    (TimeUnit::Hour, "hour", "hour", "hour of the day", 1.0 / 24.0),
];

impl TimeUnit {
    /// Every unit: those on the timeline from the longest, then the cyclic ones.
    pub fn all() -> impl DoubleEndedIterator<Item = Self> + Clone {
        UNITS.iter().map(|unit| unit.0)
    }

    /// Its name in JSON and in steps.
    pub fn name(self) -> &'static str {
        UNITS[self as usize].1
    }

    pub(crate) fn sql_name(self) -> &'static str {
        UNITS[self as usize].2
    }

    /// What a reader calls it.
    pub fn noun(self) -> &'static str {
        UNITS[self as usize].3
    }

    /// Its usual length in milliseconds.
    pub fn length(self) -> f64 {
        UNITS[self as usize].4 * DAY as f64
    }

    /// Whether it comes round again, as "March" does and "March 2021" does not.
    pub fn is_cyclic(self) -> bool {
        self >= Self::Quarter
    }

    fn months(self) -> Option<u32> {
        match self {
            Self::Year => Some(12),
            Self::YearQuarter | Self::Quarter => Some(3),
            Self::YearMonth | Self::Month => Some(1),
            _ => None,
        }
    }

    /// The start of the period that holds a time.
    pub fn floor(self, time: i64) -> i64 {
        let at = datetime(time);
        let midnight = time - time.rem_euclid(DAY);
        match (self.months(), self) {
            (Some(months), _) => {
                let first = at.date().with_day(1).and_then(|day| day.with_month0(at.month0() / months * months));
                first.map_or(midnight, |first| first.and_time(chrono::NaiveTime::MIN).and_utc().timestamp_millis())
            }
            (_, Self::YearWeek) => midnight - i64::from(at.weekday().num_days_from_monday()) * DAY,
            (_, Self::DateHour | Self::Hour) => midnight + i64::from(at.hour()) * DAY / 24,
            _ => midnight,
        }
    }

    /// The time `count` periods later, or earlier if `count` is negative.
    pub fn offset(self, time: i64, count: i64) -> i64 {
        let Some(months) = self.months() else {
            return time.saturating_add(count.saturating_mul(self.length().round() as i64));
        };
        let shift = Months::new(u32::try_from(count.unsigned_abs()).unwrap_or(u32::MAX).saturating_mul(months));
        let moved =
            if count < 0 { datetime(time).checked_sub_months(shift) } else { datetime(time).checked_add_months(shift) };
        moved.map_or(if count < 0 { i64::MIN / 2 } else { i64::MAX / 2 }, |at| at.and_utc().timestamp_millis())
    }
}
