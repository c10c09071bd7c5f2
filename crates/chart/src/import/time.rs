//! Dates and time units. All are taken in UTC, so a drawing does not depend on where it is made.

use chrono::format::{Parsed, StrftimeItems};
use chrono::{DateTime, Datelike, NaiveDate, Timelike};
use serde_json::Value as Json;
use table::{DateOrder, Moment, TimeUnit};

use super::js::Js;
use super::{refuse, wrong};
use crate::Result;

/// The year that Vega gives a unit without one. It is a leap year that begins on a Sunday.
const ANY_YEAR: f64 = 2012.0;
/// The parts of a date: their names, and how each is written. Months count from 0 and days of the week from Sunday.
const PARTS: [(&str, &str); 9] = [
    ("year", "%Y"),
    ("quarter", "Q%q"),
    ("month", "%b"),
    ("day", "%a"),
    ("date", "%-d"),
    ("hours", "%H:00"),
    ("minutes", ":%M"),
    ("milliseconds", "%.3f"),
    ("seconds", ":%S"),
];

/// From a year, month, date, hour, minute, second and millisecond, of which any may overflow into the next.
pub(super) fn from_parts([year, month, date, hours, minutes, seconds, milliseconds]: [f64; 7]) -> Option<i64> {
    let months = Some(year * 12.0 + month).filter(|months| months.abs() < 1e6)? as i32;
    let first =
        NaiveDate::from_ymd_opt(months.div_euclid(12), months.rem_euclid(12) as u32 + 1, 1)?.and_hms_opt(0, 0, 0)?;
    let rest = ((((date - 1.0) * 24.0 + hours) * 60.0 + minutes) * 60.0 + seconds) * 1e3 + milliseconds;
    of(&Js::Number(first.and_utc().timestamp_millis() as f64 + rest))
}

/// Whether a date in numbers begins with what can only be a day. Reading it would leave its neighbours, such as
/// 03/02/2024, read the other way round.
fn is_day_first(text: &str) -> bool {
    text.trim().split_once(['/', '.', '-']).is_some_and(|(first, rest)| {
        matches!(first.parse(), Ok(13..=31)) && rest.starts_with(|c: char| c.is_ascii_digit())
    })
}

/// As JavaScript's `Date` reads it, with the month first.
pub(super) fn of(value: &Js) -> Option<i64> {
    match value {
        Js::Number(time) => (time.abs() < 8e15).then_some(*time as i64),
        Js::Text(text) if is_day_first(text) => None,
        Js::Text(text) => match (text.trim().parse::<u16>(), DateTime::parse_from_rfc3339(text)) {
            (Ok(year @ 100..), _) => from_parts([f64::from(year), 0.0, 1.0, 0.0, 0.0, 0.0, 0.0]),
            (_, Ok(time)) => Some(time.timestamp_millis()),
            _ => Moment::parse(text.trim(), Some(DateOrder::Mdy)).map(|moment| moment.start),
        },
        _ => None,
    }
}

/// The same, but text with figures in it that is no date here is refused, since a browser might read it.
pub(super) fn strict(value: &Js) -> Result<Option<i64>> {
    match (of(value), value) {
        (None, Js::Text(text)) if is_day_first(text) => wrong(format!(
            "\"{text}\" has its day first, and Vega reads the month first; give a pattern in format.parse"
        )),
        (None, Js::Text(text)) if text.contains(|c: char| c.is_ascii_digit()) => refuse(format!("the date \"{text}\"")),
        (time, _) => Ok(time),
    }
}

/// By one of D3's patterns, which are those of `strftime`.
pub(super) fn parse(text: &str, pattern: &str) -> Option<i64> {
    let mut found = Parsed::new();
    chrono::format::parse(&mut found, text, StrftimeItems::new(&pattern.replace(".%L", "%.3f").replace("%Z", "%z")))
        .ok()?;
    let year =
        found.year().or(found.year_mod_100().map(|year| year + if year > 68 { 1900 } else { 2000 })).unwrap_or(1900);
    let hours = found.hour_div_12().unwrap_or(0) * 12 + found.hour_mod_12().unwrap_or(0);
    let rest = [
        found.month().unwrap_or(1) - 1,
        found.day().unwrap_or(1),
        hours,
        found.minute().unwrap_or(0),
        found.second().unwrap_or(0),
    ];
    let [month, date, hours, minutes, seconds] = rest.map(f64::from);
    let seconds = seconds - f64::from(found.offset().unwrap_or(0));
    let made = from_parts([
        f64::from(year),
        month,
        date,
        hours,
        minutes,
        seconds,
        f64::from(found.nanosecond().unwrap_or(0)) / 1e6,
    ]);
    found.timestamp().map(|seconds| seconds.saturating_mul(1000)).or(made)
}

/// A date as a specification writes one: as text, as a number, or as an object of parts. Where a unit has only one
/// part, a small number or a name is that part.
pub(super) fn literal(json: &Json, unit: Option<&Unit>) -> Option<i64> {
    let is_bare = json.as_f64().is_some_and(|number| number < 10_000.0)
        || json.as_str().is_some_and(|text| text.chars().all(char::is_alphabetic));
    if let Some([part]) = unit.map(|unit| &unit.parts[..]).filter(|_| is_bare) {
        return literal(&serde_json::json!({*part: json}), None);
    } else if !json.is_object() {
        return of(&json.into());
    }
    let get = |part: &str, named: fn(&str) -> Option<u32>| {
        json[part].as_f64().or_else(|| named(json[part].as_str()?).map(f64::from))
    };
    let plain = |part: &str| json[part].as_f64().unwrap_or(0.0);
    let month = get("month", table::month_number)
        .map(|month| month - 1.0)
        .or(json["quarter"].as_f64().map(|quarter| (quarter - 1.0) * 3.0));
    let date = json["date"].as_f64().or(get("day", table::weekday_number).map(|day| day % 7.0 + 1.0)).unwrap_or(1.0);
    let year = json["year"].as_f64().unwrap_or(ANY_YEAR);
    from_parts([
        year,
        month.unwrap_or(0.0),
        date,
        plain("hours"),
        plain("minutes"),
        plain("seconds"),
        plain("milliseconds"),
    ])
}

/// A time unit, such as `yearmonth`.
#[derive(Debug, Clone, PartialEq)]
pub(super) struct Unit {
    parts: Vec<&'static str>,
    /// How many of its last part go together.
    step: f64,
}

impl Unit {
    pub fn parse(json: &Json) -> Result<Option<Self>> {
        let Some(name) = json.as_str().or(json["unit"].as_str()) else {
            return if json.is_null() { Ok(None) } else { refuse("a time unit with no \"unit\"") };
        };
        let mut rest = name.trim_start_matches("binned").trim_start_matches("utc");
        let mut parts = Vec::new();
        while let Some((part, after)) = PARTS.iter().find_map(|(part, _)| Some((*part, rest.strip_prefix(part)?))) {
            parts.push(part);
            rest = after;
        }
        if !rest.is_empty()
            || parts.is_empty()
            || parts.contains(&"day") && ["year", "month", "date"].iter().any(|part| parts.contains(part))
        {
            return refuse(format!("the time unit \"{name}\""));
        }
        Ok(Some(Self { parts, step: json["step"].as_f64().unwrap_or(1.0).max(1.0) }))
    }

    pub fn floor(&self, time: i64) -> Option<i64> {
        let at = table::datetime(time);
        let part = |name: &str, value: u32, first: f64| {
            let step = if self.parts.last() == Some(&name) { self.step } else { 1.0 };
            self.parts.contains(&name).then(|| first + ((f64::from(value) - first) / step).floor() * step)
        };
        let month =
            part("month", at.month0(), 0.0).or(part("quarter", at.month0() / 3, 0.0).map(|quarter| quarter * 3.0));
        let date = part("date", at.day(), 1.0).or(part("day", at.weekday().num_days_from_sunday() + 1, 1.0));
        let clock = [
            ("hours", at.hour()),
            ("minutes", at.minute()),
            ("seconds", at.second()),
            ("milliseconds", at.nanosecond() / 1_000_000),
        ];
        let [hours, minutes, seconds, milliseconds] = clock.map(|(name, value)| part(name, value, 0.0).unwrap_or(0.0));
        let year = part("year", at.year().max(0) as u32, 0.0).unwrap_or(ANY_YEAR);
        from_parts([year, month.unwrap_or(0.0), date.unwrap_or(1.0), hours, minutes, seconds, milliseconds])
    }

    pub fn name(&self) -> String {
        self.parts.join("-")
    }

    /// The nearest of our own periods.
    pub fn period(&self) -> Option<TimeUnit> {
        let periods = [
            ("year", TimeUnit::Year),
            ("quarter", TimeUnit::YearQuarter),
            ("month", TimeUnit::YearMonth),
            ("date", TimeUnit::Date),
            ("day", TimeUnit::Date),
            ("hours", TimeUnit::DateHour),
        ];
        periods.iter().find(|(part, _)| self.parts.last() == Some(part)).map(|(_, period)| *period)
    }

    /// How to write its values, if they lack a year.
    pub fn pattern(&self) -> Option<String> {
        let written =
            self.parts.iter().flat_map(|own| PARTS.iter().find(|(part, _)| part == own)).map(|(_, pattern)| *pattern);
        let pattern =
            written.collect::<Vec<_>>().join(" ").replace(":00 :", ":").replace(" :", ":").replace(" %.", "%.");
        (!self.parts.contains(&"year")).then_some(pattern)
    }
}
