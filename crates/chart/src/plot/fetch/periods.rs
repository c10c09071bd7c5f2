//! Finds the periods that the data cover only in part, whose totals would look like a fall.

use table::{TimeUnit, Value};

use super::{Fetch, X};
use crate::format;

fn on(time: i64, grain: TimeUnit) -> String {
    format!("{} {}", if grain >= TimeUnit::Date { "on" } else { "in" }, format::date(grain.floor(time), Some(grain)))
}

impl Fetch<'_> {
    /// The first and last periods of x, where the data cover only a part of them.
    pub(super) fn partial_periods(&mut self, ends: &[Vec<Value>]) -> Vec<Value> {
        let Some((name, unit)) = self.slot(X).time_unit(self.profile) else { return Vec::new() };
        let (Ok(column), [firsts, lasts]) = (self.profile.column(&name), ends) else { return Vec::new() };
        let (Some(&Value::Time(first)), Some(&Value::Time(last))) =
            (firsts.iter().min(), lasts.iter().filter(|time| !time.is_null()).max())
        else {
            return Vec::new();
        };
        let grain = column.grain.unwrap_or(if unit < TimeUnit::Date { TimeUnit::Date } else { TimeUnit::DateHour });
        // Sparse data seldom reach the very edge of a period, so a few usual gaps are allowed for.
        let gap =
            column.spread.map_or(0.0, |[least, _, greatest]| (greatest - least) / (column.distinct.max(2) - 1) as f64);
        let slack = (3.0 * (gap - grain.length())).max(0.0) as i64;
        let mut partial = Vec::new();
        if unit < grain && grain.floor(first) - unit.floor(first) > slack {
            self.notes.push(format!("The first {} is incomplete: the data start {}.", unit.noun(), on(first, grain)));
            partial.push(Value::Time(unit.floor(first)));
        }
        if unit < grain && unit.offset(unit.floor(last), 1) - grain.offset(grain.floor(last), 1) > slack {
            self.notes.push(format!("The last {} is incomplete: the data end {}.", unit.noun(), on(last, grain)));
            partial.push(Value::Time(unit.floor(last)));
        }
        partial
    }
}
