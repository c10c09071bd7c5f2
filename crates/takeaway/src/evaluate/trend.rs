//! Trends and correlations.

use std::cmp::Ordering;

use chart::LeftOut;
use foldhash::HashMap;
use table::{Key, Measure, Query};

use super::{Finding, Reading, Step, degree_of, order_of};
use crate::sheet::MEASURES;
use crate::{Degree, Pace, Scope, Verdict, Way};

impl Reading<'_> {
    pub(super) fn trend(&self, scope: &Scope, dimension: usize, way: Way, pace: Pace, degree: Degree) -> Step<Finding> {
        let found: HashMap<u32, f64> = self.along(scope, dimension)?.into_iter().collect();
        let series: Vec<(u32, f64)> = self.sheet.dimensions[dimension]
            .order
            .iter()
            .filter_map(|label| Some((*label, *found.get(label)?)))
            .collect();
        let [first, .., last] = series[..] else {
            return Err(Finding::unclear("there are too few values in order for a trend"));
        };
        if self.sheet.left_out != LeftOut::Nothing
            && self.sheet.open(scope).count() == 1
            && self.sheet.dimensions.len() == 2
        {
            return Err(Self::hidden());
        }
        let values: Vec<f64> = series.iter().map(|(_, value)| *value).collect();
        let steps = |order: Ordering| values.windows(2).filter(|pair| order_of(pair[1], pair[0]) == order).count();
        let (rises, falls, all) = (steps(Ordering::Greater), steps(Ordering::Less), values.len() - 1);
        let (sign, onwards, backwards) = if way == Way::Down { (-1.0, falls, rises) } else { (1.0, rises, falls) };
        let net = if order_of(last.1, first.1).is_eq() { 0.0 } else { sign * (last.1 - first.1) };
        let slope =
            sign * stats::pearson(values.iter().enumerate().map(|(at, &value)| [at as f64, value, 1.0])).unwrap_or(0.0);
        let travelled: f64 = values.windows(2).map(|pair| (pair[1] - pair[0]).abs()).sum();
        let [least, most] = [f64::min, f64::max].map(|end| values.iter().copied().reduce(end).unwrap_or(0.0));
        let spread = (most - least) / most.abs().max(least.abs()).max(f64::MIN_POSITIVE);
        let verdict = match (way, pace) {
            (Way::Flat, _) => Verdict::graded(spread <= 0.03, spread > 0.2),
            (Way::UpAndDown, _) => Verdict::graded(rises.min(falls) > 0 && spread > 0.01, spread == 0.0),
            (_, Pace::EndToEnd) => Verdict::from(net > 0.0),
            (_, Pace::Overall) => {
                Verdict::graded(net > 0.0 && slope > 0.0, net <= 0.0 && slope <= 0.0 && onwards <= backwards)
            }
            (_, Pace::Steady) => Verdict::graded(
                net >= 0.9 * travelled && net > 0.0 && backwards * 4 <= all,
                net <= 0.0 || net < 0.4 * travelled && slope < 0.8,
            ),
            (_, Pace::Stepwise) => Verdict::graded(onwards == all, backwards > 0),
        };
        let end = |(label, value): (u32, f64)| self.told(&scope.with(dimension, &[label]), value);
        let evidence = format!("{}, and {}", end(first), end(last))
            + &if all > 1 {
                format!(", with {} up and {falls} down", scene::number::counted(rises, "step"))
            } else {
                String::new()
            };
        Ok(Finding {
            verdict: verdict.and(if matches!(way, Way::Up | Way::Down) {
                degree_of(first.1, last.1, degree)
            } else {
                Verdict::True
            }),
            evidence,
        })
    }

    /// Of two columns, over all the rows of a table.
    fn pearson_of_rows(&self, scopes: [&Scope; 2]) -> Option<(f64, usize)> {
        let (table, columns) = self.sheet.table.as_ref()?;
        let key = |scope: &Scope| match &scope.labels[..] {
            [(MEASURES, labels)] => Some(Key::Value(columns.get(labels[0] as usize)?.as_str().into())),
            _ => None,
        };
        let query = Query {
            keys: scopes.into_iter().map(key).collect::<Option<_>>()?,
            measures: vec![Measure::Rows],
            ..Query::default()
        };
        let found = table.run(&query).ok()?.columns;
        let pairs = (0..found[0].len())
            .filter_map(|row| Some([found[0][row].number()?, found[1][row].number()?, found[2][row].number()?]));
        Some((stats::pearson(pairs.clone())?, pairs.map(|[.., count]| count as usize).sum()))
    }

    /// The coefficient, and the number of pairs.
    pub(super) fn pearson(&self, one: &Scope, other: &Scope) -> Step<(f64, usize)> {
        let [ones, others] = [one, other].map(|scope| self.cells(scope));
        if ones.iter().any(|cell| cell.count > 1.0) {
            return self.pearson_of_rows([one, other]).ok_or(Finding::unclear(
                "the rows are grouped, so their correlation is not known; check it against a scatter plot",
            ));
        }
        let shared: Vec<usize> =
            (1..self.sheet.dimensions.len()).filter(|&dimension| one.get(dimension) == other.get(dimension)).collect();
        let key = |cell: &crate::sheet::Cell| Vec::from_iter(shared.iter().map(|&dimension| cell.labels[dimension]));
        let partners: HashMap<Vec<u32>, f64> = others.iter().map(|cell| (key(cell), cell.sum)).collect();
        let weight = |rows: f64| if self.sheet.aggregate.is_none() { rows } else { 1.0 };
        let pairs: Vec<[f64; 3]> =
            ones.iter().filter_map(|cell| Some([cell.sum, *partners.get(&key(cell))?, weight(cell.rows)])).collect();
        let found = stats::pearson(pairs.iter().copied()).filter(|_| pairs.len() > 3 && one != other);
        found.map(|r| (r, pairs.len())).ok_or(Finding::unclear("there are too few pairs for a correlation"))
    }

    pub(super) fn correlation(
        &self,
        one: &Scope,
        other: &Scope,
        sign: Option<Ordering>,
        degree: Degree,
    ) -> Step<Finding> {
        let (r, count) = self.pearson(one, other)?;
        let along = sign.map_or(r.abs(), |sign| r * f64::from(sign as i8));
        // Below about two standard errors, a coefficient may be chance.
        let least = (2.0 / (count as f64).sqrt()).clamp(0.2, 0.8);
        let verdict = match (sign, degree) {
            (Some(Ordering::Equal), _) => Verdict::graded(r.abs() < 0.1, r.abs() >= least.max(0.3)),
            (_, Degree::Large) => Verdict::graded(along >= least.max(0.7), along < 0.4),
            (_, Degree::Slight) => Verdict::graded((0.1..0.4).contains(&along), !(-0.1..0.7).contains(&along)),
            (_, Degree::Any) => Verdict::graded(along >= least, along < if sign.is_some() { 0.0 } else { 0.05 }),
        };
        Ok(Finding { verdict, evidence: format!("r is {r:.2} over {count} pairs") })
    }
}
