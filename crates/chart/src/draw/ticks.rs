//! Round values to mark on a continuous axis.

use chrono::Datelike;
use table::{Storage, TimeUnit, datetime};

use crate::Channel;
use crate::format::{self, clean, round_step};

/// A value, and the lines of its label.
pub(super) type Tick = (f64, Vec<String>);

/// About `count` ticks from `least` to `greatest`. With `widen`, the ends move outwards to ticks.
pub(super) fn ticks(
    channel: &Channel,
    ends: &mut [f64; 2],
    count: f64,
    log: bool,
    widen: bool,
    is_whole: bool,
) -> Vec<Tick> {
    if channel.storage == Storage::Time {
        let relabel = |(time, lines): Tick| match channel.pattern {
            Some(_) => (time, vec![channel.label(&table::Value::Time(time as i64))]),
            None => (time, lines),
        };
        return times(*ends, count, channel.period).into_iter().map(relabel).collect();
    }
    let label = |number: f64, step: f64, greatest: f64| match channel.is_amount() {
        true => vec![format::with_unit(format::tick(number, step, greatest), channel.unit.as_deref())],
        false => vec![number.to_string()],
    };
    if log {
        return powers(ends, count).into_iter().map(|number| (number, label(number, number, number))).collect();
    }
    let mut step = round_step(ends[1] - ends[0], count).max(f64::from(is_whole));
    // A histogram's ticks fall on the edges of its bins.
    if let Some(bin) = channel.step.filter(|_| !widen) {
        let multiples = [1.0, 2.0, 4.0, 5.0, 10.0, 20.0, 50.0, 100.0, 200.0, 1000.0].map(|times| clean(bin * times));
        let is_aligned = (ends[0] / bin - (ends[0] / bin).round()).abs() < 1e-6;
        if is_aligned && bin.to_string().len() < 10 {
            step = multiples.into_iter().find(|&multiple| multiple >= step * 0.7).unwrap_or(step);
        }
    }
    if widen {
        let round = [(ends[0] / step + 1e-9).floor() * step, (ends[1] / step - 1e-9).ceil() * step];
        *ends = if round.iter().all(|end| end.is_finite()) { round } else { *ends };
    }
    let (first, last) = ((ends[0] / step - 1e-9).ceil(), (ends[1] / step + 1e-9).floor());
    let greatest = ends[0].abs().max(ends[1].abs());
    let numbers = (0..=(last - first).min(200.0) as i32).map(|index| clean((first + f64::from(index)) * step) + 0.0);
    numbers.filter(|number| number.is_finite()).map(|number| (number, label(number, step, greatest))).collect()
}

/// Powers of ten, with 2 and 5 between them where there are few. The ends move outwards to 1, 2 or 5.
fn powers(ends: &mut [f64; 2], count: f64) -> Vec<f64> {
    let (low, high) = (ends[0].log10().floor().max(-300.0) as i32, ends[1].log10().ceil().min(300.0) as i32);
    let all: Vec<f64> =
        (low..=high).flat_map(|power| [1.0, 2.0, 5.0].map(|times| clean(times * 10f64.powi(power)))).collect();
    let first = all.iter().rposition(|&tick| tick <= ends[0]).unwrap_or(0);
    let last = all.iter().position(|&tick| tick >= ends[1]).unwrap_or(first).max(first);
    let Some(&start) = all.get(first) else { return Vec::new() };
    *ends = [start, all[last].max(ends[1])];
    let stride = if (last - first) as f64 <= count * 1.3 {
        1
    } else {
        3 * ((last - first) as f64 / 3.0 / (count * 1.3)).ceil() as usize
    };
    (first..=last).filter(|index| index % stride == 0).map(|index| all[index]).collect()
}

/// Ticks on the calendar. A label's second line names the year or the day, and only when that changes.
fn times([start, end]: [f64; 2], count: f64, period: Option<TimeUnit>) -> Vec<Tick> {
    let wanted = ((end - start) / count).max(period.map_or(0.0, TimeUnit::length));
    let years = round_step(wanted / TimeUnit::Year.length(), 1.0).max(1.0) as i64;
    let clock = [1, 5, 15, 30, 60, 300, 900, 1800, 3600, 10_800, 21_600, 43_200].map(|seconds| (None, seconds * 1000));
    let calendar = [
        (TimeUnit::Date, 1),
        (TimeUnit::Date, 2),
        (TimeUnit::YearWeek, 1),
        (TimeUnit::YearWeek, 2),
        (TimeUnit::YearMonth, 1),
        (TimeUnit::YearMonth, 2),
        (TimeUnit::YearMonth, 3),
        (TimeUnit::YearMonth, 6),
    ];
    let length = |(unit, times): &(Option<TimeUnit>, i64)| unit.map_or(1.0, TimeUnit::length) * *times as f64;
    let mut steps = clock.into_iter().chain(calendar.map(|(unit, times)| (Some(unit), times)));
    let (unit, times) = steps.find(|step| length(step) >= wanted * 0.85).unwrap_or((Some(TimeUnit::Year), years));
    let (start, end) = (start as i64, end as i64);
    let first = match unit {
        None => start - start.rem_euclid(times),
        Some(unit @ TimeUnit::Year) => {
            unit.offset(unit.floor(start), -i64::from(datetime(start).year()).rem_euclid(times))
        }
        Some(TimeUnit::YearMonth) => TimeUnit::Year.floor(start),
        Some(unit) => unit.floor(start),
    };
    let next = |&time: &i64| Some(unit.map_or(time.saturating_add(times), |unit| unit.offset(time, times)));
    let patterns = match unit {
        None if times < 60_000 => ["%H:%M:%S", "%-d %b %Y"],
        None => ["%H:%M", "%-d %b %Y"],
        Some(TimeUnit::Year) => ["%Y", ""],
        Some(TimeUnit::YearMonth) => ["%b", "%Y"],
        Some(_) => ["%-d %b", "%Y"],
    };
    let mut previous = String::new();
    let label = |time: i64| {
        let [own, context] = patterns.map(|pattern| datetime(time).format(pattern).to_string());
        let is_new = std::mem::replace(&mut previous, context.clone()) != context;
        (time as f64, std::iter::once(own).chain(is_new.then_some(context)).collect())
    };
    let all = std::iter::successors(Some(first), next).take(400).take_while(|&time| time <= end);
    let ticks: Vec<Tick> = all.filter(|&time| time >= start).map(label).collect();
    if ticks.is_empty() { vec![(start as f64, vec![format::date(start, period)])] } else { ticks }
}
