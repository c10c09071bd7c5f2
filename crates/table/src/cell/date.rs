//! Dates and times in their usual spellings.

use chrono::NaiveDate;

use crate::{DateOrder, MONTHS, TimeUnit, WEEKDAYS};

/// A written date: where it starts, and how much time it names ("March 2021" names a month).
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Moment {
    /// The wall-clock time as written, in milliseconds since 1970. An offset from UTC does not move it, so that a
    /// sale at 23:00 stays on the day on which it was made.
    pub start: i64,
    /// The period named, or none for an instant.
    pub span: Option<TimeUnit>,
}

impl Moment {
    /// Reads a date whose meaning does not depend on a convention, or which follows the given one.
    pub fn parse(text: &str, order: Option<DateOrder>) -> Option<Self> {
        match (order, parse(text, DateOrder::Dmy), parse(text, DateOrder::Mdy)) {
            (_, one, None) | (_, None, one) | (Some(DateOrder::Dmy), one, _) | (Some(DateOrder::Mdy), _, one) => one,
            (None, a, b) => a.filter(|_| a == b),
        }
    }
}

fn name_number(names: &[&str], word: &str) -> Option<u32> {
    let begins = |name: &&str| name.get(..word.len()).is_some_and(|start| start.eq_ignore_ascii_case(word));
    names.iter().position(begins).filter(|_| word.len() >= 3).map(|index| index as u32 + 1)
}

/// 1 for "Jan" or "january", up to 12.
pub fn month_number(word: &str) -> Option<u32> {
    name_number(&MONTHS, word.trim_end_matches('.')).filter(|_| word.len() <= 4 || super::is_one_of(word, &MONTHS))
}

/// 1 for "Mon" or "monday", up to 7.
pub fn weekday_number(word: &str) -> Option<u32> {
    name_number(&WEEKDAYS, word.trim_end_matches('.'))
}

#[derive(Clone, Copy)]
enum Part {
    /// A value and its count of digits.
    Digits(u32, usize),
    Month(u32),
    Quarter,
}

pub(crate) fn parse(cell: &str, order: DateOrder) -> Option<Moment> {
    if !(5..=48).contains(&cell.len()) {
        return None;
    }
    let (day, clock) = match cell.bytes().position(|b| b == b':') {
        Some(colon) => {
            let day = cell[..colon].trim_end_matches(|c: char| c.is_ascii_digit());
            (day.strip_suffix('T').unwrap_or(day), Some(time_of_day(&cell[day.len()..])?))
        }
        None => (cell, None),
    };
    let ((year, month, day), span) = iso(day).map(|date| (date, TimeUnit::Date)).or_else(|| spelled(day, order))?;
    let midnight = NaiveDate::from_ymd_opt(year as i32, month, day)?.and_hms_opt(0, 0, 0)?;
    let start = midnight.and_utc().timestamp_millis() + clock.unwrap_or(0);
    (year >= 1000).then_some(Moment { start, span: clock.is_none().then_some(span) })
}

type Ymd = (u32, u32, u32);

#[inline]
fn iso(day: &str) -> Option<Ymd> {
    let &[y1, y2, y3, y4, b'-', m1, m2, b'-', d1, d2] = day.as_bytes().trim_ascii_end() else { return None };
    let number = |digits: &[u8]| digits.iter().try_fold(0, |n, &b| Some(n * 10 + char::from(b).to_digit(10)?));
    Some((number(&[y1, y2, y3, y4])?, number(&[m1, m2])?, number(&[d1, d2])?))
}

fn spelled(text: &str, order: DateOrder) -> Option<(Ymd, TimeUnit)> {
    use Part::{Digits, Month, Quarter};
    let mut parts = Vec::with_capacity(3);
    let mut rest = text;
    loop {
        rest = rest.trim_start_matches([' ', '-', '/', '.', ',', '\'', '年', '月', '日', '\u{a0}']);
        let Some(first) = rest.chars().next() else { break };
        let same = |c: char| if first.is_ascii_digit() { c.is_ascii_digit() } else { c.is_ascii_alphabetic() };
        let (run, after) = rest.split_at(rest.find(|c| !same(c)).unwrap_or(rest.len()));
        if first.is_ascii_digit() {
            parts.push(Digits(run.parse().ok()?, run.len()));
        } else if let Some(month) = month_number(run) {
            parts.push(Month(month));
        } else if run.eq_ignore_ascii_case("q") {
            parts.push(Quarter);
        } else if weekday_number(run).is_none() && !super::is_one_of(run, &["st", "nd", "rd", "th", "of", "at", "m"]) {
            return None;
        }
        rest = after;
    }
    // Two-digit years follow POSIX: 69 is 1969 and 68 is 2068.
    let year = |value, digits| {
        value
            + if digits == 4 {
                0
            } else if value < 69 {
                2000
            } else {
                1900
            }
    };
    let dotted = text.contains('.');
    Some(match parts[..] {
        [Digits(y, 4), Digits(m, ..=2) | Month(m), Digits(d, ..=2)] => ((y, m, d), TimeUnit::Date),
        [Digits(d, ..=2), Month(m), Digits(y, n @ (2 | 4))] | [Month(m), Digits(d, ..=2), Digits(y, n @ (2 | 4))] => {
            ((year(y, n), m, d), TimeUnit::Date)
        }
        // With dots and a short year, only a padded date is told from a version number such as 1.2.10.
        [Digits(a, i @ ..=2), Digits(b, j @ ..=2), Digits(y, n @ (2 | 4))] if !dotted || n == 4 || i + j == 4 => {
            (if order == DateOrder::Dmy { (year(y, n), b, a) } else { (year(y, n), a, b) }, TimeUnit::Date)
        }
        [Digits(y, 4), Quarter, Digits(q @ 1..=4, 1)] | [Quarter, Digits(q @ 1..=4, 1), Digits(y, 4)] => {
            ((y, q * 3 - 2, 1), TimeUnit::YearQuarter)
        }
        [Digits(y, 4), Month(m)] | [Month(m), Digits(y, 4)] => ((y, m, 1), TimeUnit::YearMonth),
        [Month(m), Digits(y, 2)] if text.contains(['-', '\'']) => ((year(y, 2), m, 1), TimeUnit::YearMonth),
        [Digits(y, 4), Digits(m, ..=2)] | [Digits(m, ..=2), Digits(y, 4)]
            if (1800..2200).contains(&y) && text.contains(['-', '/', 'M', '年']) =>
        {
            ((y, m, 1), TimeUnit::YearMonth)
        }
        _ => return None,
    })
}

/// Milliseconds since midnight of `14:05`, `2:05:09.5 PM` or `14:05:09+02:00`.
fn time_of_day(text: &str) -> Option<i64> {
    let end = text.find(|c: char| !c.is_ascii_digit() && c != ':' && c != '.').unwrap_or(text.len());
    let (mut fields, suffix) = (text[..end].split(':'), text[end..].trim_start());
    let (mut hour, minute) = (fields.next()?.parse::<i64>().ok()?, fields.next()?.parse::<i64>().ok()?);
    let second: f64 = fields.next().map_or(Some(0.0), super::number::plain)?;
    match suffix.get(..2) {
        Some(half) if half.eq_ignore_ascii_case("pm") => hour = hour % 12 + 12,
        Some(half) if half.eq_ignore_ascii_case("am") => hour %= 12,
        _ if suffix.bytes().all(|b| b.is_ascii_uppercase() || b.is_ascii_digit() || b"+-: ".contains(&b)) => {}
        _ => return None,
    }
    (hour < 24 && minute < 60 && second < 61.0).then(|| (hour * 60 + minute) * 60_000 + (second * 1e3).round() as i64)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Value;

    fn read(cell: &str) -> Option<String> {
        Moment::parse(cell, None).map(|moment| Value::Time(moment.start).to_string())
    }

    #[test]
    fn reads_the_usual_spellings() {
        for cell in [
            "2024-03-15",
            "2024/3/15",
            "15/03/2024",
            "3/15/24",
            "15.03.2024",
            "15 Mar 2024",
            "15-MAR-24",
            "March 15th, 2024",
            "Fri, 15 March 2024",
            "2024年3月15日",
            "2024-03-15T00:00:00Z",
            "3/15/2024 12:00 AM",
        ] {
            assert_eq!(read(cell).as_deref(), Some("2024-03-15"), "{cell}");
        }
        for cell in ["2024-04", "Apr 2024", "Apr-24", "04/2024", "Q2 2024", "2024-Q2", "2024M04"] {
            assert_eq!(read(cell).as_deref(), Some("2024-04-01"), "{cell}");
        }
        assert_eq!(read("2024-03-15 23:30:00+09:00").as_deref(), Some("2024-03-15T23:30:00"));
    }

    #[test]
    fn refuses_what_is_ambiguous_or_no_date() {
        for cell in ["03/04/2024", "2024-02-30", "1.2.10", "2024.5", "10:30", "Marching 2024", "12-34", "é:é:é"] {
            assert_eq!(read(cell), None, "{cell}");
        }
    }
}
