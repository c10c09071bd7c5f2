//! Units and dates for people to read.

use chrono::Datelike;
pub(crate) use scene::number::{clean, counted, grouped, round_step, tick, value, values};
use table::{TimeUnit, datetime};

/// Whether a unit is written on each number ($5, 5%), and not once in the name of the axis.
pub(crate) fn is_attached(unit: &str) -> bool {
    unit == "%" || unit.ends_with(['$', '€', '£', '¥', '₹', '₩', '₽', '₺'])
}

pub(crate) fn with_unit(number: String, unit: Option<&str>) -> String {
    match unit.filter(|unit| is_attached(unit)) {
        Some("%") => number + "%",
        Some(currency) => {
            number.strip_prefix('−').map_or_else(|| format!("{currency}{number}"), |size| format!("−{currency}{size}"))
        }
        None => number,
    }
}

/// A time, or the period of `unit` that starts at it.
pub fn date(time: i64, unit: Option<TimeUnit>) -> String {
    let at = datetime(time);
    let pattern = match unit {
        Some(TimeUnit::Year) => "%Y",
        Some(TimeUnit::YearQuarter) => return format!("Q{} {}", at.month0() / 3 + 1, at.year()),
        Some(TimeUnit::YearMonth) => "%b %Y",
        _ if TimeUnit::Date.floor(time) == time && unit != Some(TimeUnit::DateHour) => "%-d %b %Y",
        _ if time % 60_000 == 0 => "%-d %b %Y %H:%M",
        _ => "%-d %b %Y %H:%M:%S%.f",
    };
    at.format(pattern).to_string()
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_currency_follows_the_sign() {
        assert_eq!(super::with_unit(super::tick(-0.2, 0.1, 1.0), Some("$")), "−$0.2");
    }
}
