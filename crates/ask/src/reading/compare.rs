//! Turns "this column, this comparison, this number or date" into a filter, for questions and typed steps alike.

use table::{Column, Condition, Filter, Kind, Op, Storage, TimeUnit, Value, datetime, month_number, weekday_number};

use crate::language::{listed, token};

/// What a column is compared with.
#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Literal {
    /// A number and the unit written with it.
    Number(f64, Option<String>),
    /// The time from `start` up to `end`.
    Period {
        start: i64,
        end: i64,
    },
    /// Every March, or every Monday.
    Cyclic(TimeUnit, u32),
    /// The last periods of the data. They are not counted from today, so an answer does not depend on the clock.
    Latest(TimeUnit, usize),
    /// The last fifth of the time that the data cover.
    Recent,
    Weekend(bool),
}

/// Which quantity a unit measures, and its size.
pub(super) fn unit_size(unit: &str) -> Option<(usize, f64)> {
    let size = |line: &str| line.split(' ').find_map(|entry| entry.strip_prefix(unit)?.strip_prefix('=')?.parse().ok());
    listed("unit").enumerate().find_map(|(quantity, line)| Some((quantity, size(line)?)))
}

pub(super) fn unit_of(column: &Column) -> Option<String> {
    let named = || {
        token::words(&column.name)
            .pop()
            .filter(|last| unit_size(last).is_some() && !["min", "day", "hour"].contains(&last.as_str()))
    };
    column.unit.clone().or_else(|| chart::Name::of(&column.name).unit).or_else(named).map(|unit| unit.to_lowercase())
}

impl From<table::Moment> for Literal {
    fn from(moment: table::Moment) -> Self {
        Self::Period {
            start: moment.start,
            end: moment.span.map_or(moment.start + 1, |unit| unit.offset(moment.start, 1)),
        }
    }
}

impl Literal {
    pub(crate) fn years(first: f64, count: i64) -> Option<Self> {
        let day = chrono::NaiveDate::from_ymd_opt(first as i32, 1, 1)
            .filter(|_| first.fract() == 0.0 && (1000.0..=2500.0).contains(&first))?;
        let start = day.and_hms_opt(0, 0, 0)?.and_utc().timestamp_millis();
        Some(Self::Period { start, end: TimeUnit::Year.offset(start, count) })
    }

    /// Whether it is a time, or a number that could be a year.
    pub(super) fn is_timely(&self) -> bool {
        !matches!(self, Self::Number(value, unit) if unit.is_some() || Self::years(*value, 1).is_none())
    }

    /// Whether it is written in a unit that the column's converts to.
    pub(super) fn shares_unit(&self, column: &Column) -> bool {
        let (Self::Number(_, Some(said)), Some(own)) = (self, unit_of(column)) else { return false };
        *said == own || unit_size(said).zip(unit_size(&own)).is_some_and(|(a, b)| a.0 == b.0)
    }

    /// The number in the column's own terms: in its unit, as a fraction, or as a year of two digits.
    pub(super) fn number_in(&self, column: &Column) -> Option<f64> {
        let Self::Number(value, unit) = self else { return None };
        let greatest = column.spread.map_or(0.0, |spread| spread[2]);
        let sizes = unit.as_deref().and_then(unit_size).zip(unit_of(column).and_then(|own| unit_size(&own)));
        let converted = match sizes {
            Some((said, own)) if said.0 == own.0 => value * said.1 / own.1,
            Some(_) => return None,
            None if unit.as_deref() == Some("%") && column.unit.is_none() && greatest <= 1.0 => value / 100.0,
            None if column.kind == Kind::Temporal && greatest < 100.0 && *value >= 1900.0 => value - 1900.0,
            None => return Some(*value),
        };
        format!("{converted:.10e}").parse().ok()
    }
}

/// Compares with a stretch of values. `last` is the last value in it, where the column has no finer ones.
fn stretch(name: &str, op: Op, first: Value, last: Option<Value>, after: Value) -> Filter {
    let test = |op, value: &Value| Filter::from(Condition::new(name, op, value.clone()));
    let up_to = last.as_ref().map_or_else(|| test(Op::Less, &after), |last| test(Op::AtMost, last));
    match op {
        _ if last.as_ref() == Some(&first) => test(op, &first),
        Op::Less | Op::AtLeast => test(op, &first),
        Op::AtMost => up_to,
        Op::Greater => up_to.opposite(),
        Op::Equal | Op::Like => test(Op::AtLeast, &first).and(&up_to),
        Op::NotEqual => test(Op::AtLeast, &first).and(&up_to).opposite(),
    }
}

/// The filter for a comparison, or none if the column cannot be compared with such a thing.
pub(crate) fn compare(column: &Column, op: Op, literal: &Literal) -> Option<Filter> {
    use chrono::Datelike;
    let name = column.name.as_str();
    let is_year = column.kind == Kind::Temporal && column.storage == Storage::Number;
    let year = |time: i64| Literal::Number(datetime(time).year().into(), None).number_in(column);
    Some(match (literal, column.storage) {
        (Literal::Number(..), Storage::Number) => Condition::new(name, op, literal.number_in(column)?).into(),
        (Literal::Number(value, None), Storage::Time) => compare(column, op, &Literal::years(*value, 1)?)?,
        (&Literal::Period { start, end }, Storage::Time) => {
            let is_one_day =
                column.grain.is_some() && end - start == TimeUnit::Date.length() as i64 || end == start + 1;
            stretch(name, op, Value::Time(start), is_one_day.then_some(Value::Time(start)), Value::Time(end))
        }
        (&Literal::Period { start, end }, Storage::Number)
            if is_year && [start, end].iter().all(|&time| TimeUnit::Year.floor(time) == time) =>
        {
            stretch(name, op, year(start)?.into(), Some(year(end - 1)?.into()), year(end)?.into())
        }
        (&Literal::Cyclic(unit, number), Storage::Time) => {
            Condition { time_unit: Some(unit), ..Condition::new(name, op, f64::from(number)) }.into()
        }
        (&Literal::Cyclic(unit, number), Storage::Number)
            if unit != TimeUnit::Weekday && token::words(name) == [unit.name()] =>
        {
            Condition::new(name, op, f64::from(number)).into()
        }
        (&Literal::Cyclic(unit, number), Storage::Text) => {
            let numbered = |value: &&Value| {
                let text = value.text().unwrap_or_default();
                Some(number)
                    == if unit == TimeUnit::Month {
                        month_number(text)
                    } else {
                        weekday_number(text).filter(|_| unit == TimeUnit::Weekday)
                    }
            };
            Condition::new(name, op, column.order.iter().find(numbered)?.clone()).into()
        }
        (&Literal::Weekend(is_weekend), _) => {
            let days = (if is_weekend { 6..=7 } else { 1..=5 })
                .filter_map(|day| compare(column, Op::Equal, &Literal::Cyclic(TimeUnit::Weekday, day)));
            days.reduce(|all, day| all.or(&day))?
        }
        (&Literal::Latest(unit, count), Storage::Time) => {
            let start = unit.offset(unit.floor(column.spread?[2] as i64), 1 - count.min(10_000) as i64);
            Condition::new(name, Op::AtLeast, Value::Time(start)).into()
        }
        (&Literal::Latest(TimeUnit::Year, count), Storage::Number) if is_year => {
            Condition::new(name, Op::AtLeast, column.spread?[2] + 1.0 - count as f64).into()
        }
        (Literal::Recent, _) if column.kind == Kind::Temporal => {
            let [least, _, greatest] = column.spread?;
            let fifth = (greatest - least) / 5.0;
            let unit = [TimeUnit::Year, TimeUnit::YearMonth]
                .into_iter()
                .find(|unit| is_year || fifth >= unit.length())
                .unwrap_or(TimeUnit::Date);
            compare(
                column,
                op,
                &Literal::Latest(unit, (fifth / if is_year { 1.0 } else { unit.length() }).ceil().max(1.0) as usize),
            )?
        }
        _ => return None,
    })
}

/// A LIKE pattern that matches this text as it is, with anything before or after it as asked.
pub(crate) fn pattern(text: &str, before: bool, after: bool) -> Value {
    let escaped = text.replace('\\', "\\\\").replace('%', "\\%").replace('_', "\\_");
    format!("{}{escaped}{}", if before { "%" } else { "" }, if after { "%" } else { "" }).as_str().into()
}
