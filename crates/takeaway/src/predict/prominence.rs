//! Takeaways from charts that are not bars, by what stands out. The weights are assumed; no human data stand behind them.

use std::cmp::Ordering;

use chart::{Mark, Plot};

use super::candidates::{Group, compared, difference, extremes, groups};
use crate::comparison::ELEMENTS;
use crate::sheet::MEASURES;
use crate::{Amount, Claim, Degree, Pace, Quantity, Reduce, Scope, Sheet, Unit, Verdict, Way};

/// Claims, each with its weight.
type Weighted = Vec<(Claim, f64)>;

/// The highest weighs `weight`, and the lowest half as much.
fn ends(sheet: &Sheet, scope: &Scope, dimension: usize, weight: f64) -> impl Iterator<Item = (Claim, f64)> + use<> {
    extremes(sheet, scope, dimension).into_iter().zip([weight, weight / 2.0])
}

fn first_true(sheet: &Sheet, claims: impl IntoIterator<Item = (Claim, f64)>) -> Option<(Claim, f64)> {
    claims.into_iter().find(|(claim, _)| sheet.evaluate(claim).verdict == Verdict::True)
}

fn scatter(sheet: &Sheet) -> Weighted {
    let [y, x] = [0, 1].map(|measure| Scope::default().with(MEASURES, &[measure]));
    let correlation = |scope: &Scope, weight: f64| {
        let kinds = [(Degree::Large, 4.0), (Degree::Any, 3.0), (Degree::Slight, 1.0)];
        let signed = kinds
            .into_iter()
            .flat_map(|(degree, own)| [Ordering::Greater, Ordering::Less].map(|sign| (sign, degree, own)));
        let claim = |(sign, degree, own)| {
            (
                Claim::Correlation { one: y.within(scope), other: x.within(scope), sign: Some(sign), degree },
                own * weight,
            )
        };
        first_true(sheet, signed.chain([(Ordering::Equal, Degree::Any, 1.5)]).map(claim))
    };
    let mut all = Vec::from_iter(correlation(&Scope::default(), 1.0));
    let points = sheet.dimensions.len() - 1;
    for dimension in (1..points).filter(|&dimension| sheet.dimensions[dimension].labels.len() > 1) {
        let count = sheet.dimensions[dimension].labels.len();
        all.extend(
            (0..count as u32)
                .filter(|_| count <= 4)
                .filter_map(|label| correlation(&Scope::default().with(dimension, &[label]), 0.2)),
        );
        all.extend([&y, &x].iter().flat_map(|measure| {
            ends(sheet, &Scope { reduce: Some(Reduce::Mean), ..(*measure).clone() }, dimension, 1.5)
        }));
    }
    all.extend([&y, &x].iter().filter_map(|measure| highest(sheet, measure, points, 0.4)));
    all
}

fn highest(sheet: &Sheet, scope: &Scope, dimension: usize, weight: f64) -> Option<(Claim, f64)> {
    let most = sheet.values_along(scope, dimension).into_iter().map(|(_, value)| value).reduce(f64::max)?;
    Some((Claim::Is(Quantity::Extreme(scope.clone(), dimension, 0, true), Amount::exactly(most, Unit::Plain)), weight))
}

/// A series' trend weighs more, the more of the picture's height it climbs.
fn series(sheet: &Sheet, scope: &Scope, height: f64, weight: f64) -> Weighted {
    let values: foldhash::HashMap<u32, f64> = sheet.values_along(scope, ELEMENTS).into_iter().collect();
    let course: Vec<f64> =
        sheet.dimensions[ELEMENTS].order.iter().filter_map(|label| values.get(label).copied()).collect();
    let mut all = Vec::from_iter(ends(sheet, scope, ELEMENTS, weight * 1.5));
    if let [first, .., last] = course[..] {
        let (way, climb) = (if last > first { Way::Up } else { Way::Down }, ((last - first).abs() / height).min(1.0));
        let trend = |(way, pace, own): (Way, Pace, f64)| {
            (Claim::Trend { scope: scope.clone(), dimension: ELEMENTS, way, pace, degree: Degree::Any }, own * weight)
        };
        let steady = (course.len() > 3).then_some((way, Pace::Steady, 6.0 * climb));
        all.extend(first_true(
            sheet,
            steady.into_iter().chain([(way, Pace::Overall, 4.0 * climb), (Way::Flat, Pace::Overall, 2.0)]).map(trend),
        ));
    }
    all
}

fn lines(sheet: &Sheet, groups: &[Group]) -> Weighted {
    let [least, most] =
        [f64::min, f64::max].map(|end| sheet.cells.iter().map(|cell| cell.sum).reduce(end).unwrap_or(0.0));
    let height = (most - least).max(f64::MIN_POSITIVE);
    let mut all: Weighted = groups
        .iter()
        .zip(1..)
        .flat_map(|(group, place)| series(sheet, &group.scope, height, 1.0 / f64::from(place)))
        .collect();
    if let [one, other, ..] = groups {
        all.push((
            Claim::Every(ELEMENTS, Vec::new(), compared((one.scope.clone(), 1.0), (other.scope.clone(), 0.0)).into()),
            2.5,
        ));
        let last = sheet.dimensions[ELEMENTS].order.last().zip(difference(one, other));
        all.extend(last.into_iter().flat_map(|(&last, dimension)| {
            ends(sheet, &one.scope.without(dimension).with(ELEMENTS, &[last]), dimension, 2.0)
        }));
    }
    all
}

/// Pies, histograms, boxes, heat maps and dots: the extremes in the leading groups, and along each dimension.
fn parts(sheet: &Sheet, groups: &[Group], is_pie: bool) -> Weighted {
    let mut all = Weighted::new();
    for (group, place) in groups.iter().zip(1..) {
        let weight = 2.0 / f64::from(place);
        all.extend(ends(sheet, &group.scope, ELEMENTS, weight));
        let value =
            |&at: &usize| (group.scope.with(ELEMENTS, &[sheet.cells[at].labels[ELEMENTS]]), sheet.cells[at].sum);
        if let [top, next, _, ..] = &group.cells[..] {
            all.push((compared(value(top), value(next)), weight / 4.0));
        }
        if let (true, (top, part), Some(whole)) =
            (is_pie, value(&group.cells[0]), sheet.value(&Scope { reduce: Some(Reduce::Sum), ..group.scope.clone() }))
        {
            all.push((
                Claim::Is(Quantity::Share(top, ELEMENTS), Amount::exactly(part / whole * 100.0, Unit::Percent)),
                weight * 1.5,
            ));
        }
    }
    let whole = sheet.together(&Scope::default());
    all.extend(
        sheet
            .open(&Scope::default())
            .filter(|_| groups.len() > 1)
            .flat_map(|dimension| ends(sheet, &whole, dimension, 2.5)),
    );
    all
}

/// What might be said of a chart. Not all of it need be true.
pub(super) fn prominent(plot: &Plot, sheet: &Sheet) -> Weighted {
    let last = sheet.dimensions.len() - 1;
    match plot.mark() {
        Mark::Point
            if plot.channels().x.domain.is_none() && plot.channels().x.is_amount() && sheet.measures.len() == 2 =>
        {
            scatter(sheet)
        }
        _ if sheet.dimensions[last].is_anonymous => {
            let means = Scope { reduce: Some(Reduce::Mean), ..Scope::default() };
            (1..last)
                .flat_map(|dimension| ends(sheet, &means, dimension, 2.0))
                .chain(highest(sheet, &Scope::default(), last, 1.0))
                .collect()
        }
        Mark::Line | Mark::Area => lines(sheet, &groups(sheet)),
        Mark::Point if sheet.dimensions[ELEMENTS].is_time() => lines(sheet, &groups(sheet)),
        mark => parts(sheet, &groups(sheet), mark == Mark::Arc),
    }
}
