//! Vega's ways of summing up values. Those that are missing or not numbers are passed over.

use super::js::Js;
use super::refuse;
use crate::Result;

/// A quantile of sorted numbers, interpolated between neighbours.
pub(super) fn quantile(sorted: &[f64], share: f64) -> Option<f64> {
    let place = (sorted.len().checked_sub(1)? as f64) * share;
    Some(sorted[place as usize] + (sorted[place.ceil() as usize] - sorted[place as usize]) * place.fract())
}

pub(super) fn sorted(values: &[Js]) -> Vec<f64> {
    let mut numbers: Vec<f64> = values.iter().filter_map(Js::amount).collect();
    numbers.sort_unstable_by(f64::total_cmp);
    numbers
}

pub(super) fn of(operation: &str, values: &[Js]) -> Result<Js> {
    let numbers = || values.iter().filter_map(Js::amount);
    let count = numbers().count() as f64;
    let mean = || (count > 0.0).then(|| numbers().sum::<f64>() / count);
    let variance = |lost: f64| {
        mean()
            .filter(|_| count > 1.0)
            .map(|mean| numbers().map(|value| (value - mean).powi(2)).sum::<f64>() / (count - lost))
    };
    let is_missing = |value: &&Js| value.is_nothing() || **value == "".into();
    Ok(Js::from(match operation {
        "count" => Some(values.len() as f64),
        "valid" => Some(values.iter().filter(|value| !is_missing(value) && value.is_valid()).count() as f64),
        "missing" => Some(values.iter().filter(is_missing).count() as f64),
        "distinct" => Some(values.iter().map(Js::text).collect::<foldhash::HashSet<_>>().len() as f64),
        // Text among the values makes Vega's arithmetic fail, so that it draws nothing for the group.
        "sum" | "mean" | "average"
            if values.iter().any(|value| !is_missing(&value) && value.is_valid() && value.amount().is_none()) =>
        {
            None
        }
        "sum" => Some(numbers().sum()).filter(|_| count > 0.0),
        "product" => Some(numbers().product()).filter(|_| count > 0.0),
        "mean" | "average" => mean(),
        "min" | "max" if count == 0.0 => {
            let present = values.iter().filter(|value| !is_missing(value));
            let found =
                if operation == "min" { present.min_by(|a, b| a.order(b)) } else { present.max_by(|a, b| a.order(b)) };
            return Ok(found.cloned().unwrap_or(Js::Null));
        }
        "min" => numbers().reduce(f64::min),
        "max" => numbers().reduce(f64::max),
        "q1" => quantile(&sorted(values), 0.25),
        "median" => quantile(&sorted(values), 0.5),
        "q3" => quantile(&sorted(values), 0.75),
        "variance" => variance(1.0),
        "variancep" => variance(0.0),
        "stdev" => variance(1.0).map(f64::sqrt),
        "stdevp" => variance(0.0).map(f64::sqrt),
        "stderr" => variance(1.0).map(|variance| (variance / count).sqrt()),
        _ => return refuse(format!("the aggregate \"{operation}\"")),
    }))
}
