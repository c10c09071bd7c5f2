//! Computes a quantity in the terms of a stated amount.

use chart::LeftOut;
use scene::number::value as figure;
use table::Aggregate;

use super::{Blend, Finding, Reading, Step};
use crate::sheet::MEASURES;
use crate::{Amount, Quantity, Reduce, Relation, Scope, Unit, Verdict};

/// A quantity as the amount may mean it.
struct Computed {
    /// Any of these bears the amount out.
    likely: Vec<f64>,
    /// If one of these matches instead, the writer may have meant it.
    possible: Vec<f64>,
    evidence: String,
}

impl Reading<'_> {
    /// A number of a measure's own in the unit of an amount.
    fn converted(&self, scope: &Scope, value: f64, amount: &Amount, evidence: String) -> Step<Computed> {
        let measure = self.sheet.measure(&self.settle(scope));
        let (whole, scales) = (value * measure.scale, [1.0, 1e3, 1e6, 1e9].map(|scale| value * scale));
        let (likely, possible) = match (amount.unit, measure.unit) {
            (Unit::Percent | Unit::Points, _) if measure.is_percent => (vec![value], vec![value * 100.0]),
            (Unit::Of(family, size), Some((own, own_size))) if family == own => {
                (vec![whole * own_size / size], vec![value * own_size / size])
            }
            (Unit::Of(_, size), None) if !measure.is_percent && size == 1.0 => {
                (vec![whole], if amount.is_scaled { scales.into() } else { vec![value] })
            }
            (Unit::Plain, _) if measure.is_percent && !amount.is_scaled => (vec![value, value / 100.0], Vec::new()),
            (Unit::Plain, _) if amount.is_scaled && !measure.is_percent => (vec![whole], scales.into()),
            (Unit::Plain, _) if !measure.is_percent => (vec![whole, value], Vec::new()),
            _ => return Err(Finding::unclear(format!("its unit is not that of the values: {evidence}"))),
        };
        Ok(Computed { likely, possible, evidence })
    }

    fn share(&self, scope: &Scope, dimension: usize) -> Step<(f64, String)> {
        let parts = self.along(&Scope { reduce: Some(Reduce::Sum), ..scope.without(dimension) }, dimension)?;
        if self.sheet.left_out != LeftOut::Nothing {
            return Err(Self::hidden());
        } else if parts.iter().any(|(_, part)| *part < 0.0) || parts.len() < 2 || !self.sheet.adds_up() {
            return Err(Finding::unclear("the values are not parts of a whole"));
        }
        let whole: f64 = self.cells(&scope.without(dimension)).iter().map(|cell| cell.sum).sum();
        let whole = if dimension == MEASURES { parts.iter().map(|(_, part)| part).sum() } else { whole };
        let part: f64 = self.cells(scope).iter().map(|cell| cell.sum).sum();
        let [part_text, whole_text] = [part, whole].map(|value| self.sheet.figure(scope, value));
        Ok((
            part / whole * 100.0,
            format!(
                "{} is {part_text} of {whole_text}, or {}%",
                self.sheet.place(&self.settle(scope)),
                figure(part / whole * 100.0)
            ),
        ))
    }

    /// A value; or where a percentage is stated of a measure that is none, its share along any dimension that it names.
    fn value_as(&self, scope: &Scope, amount: &Amount) -> Step<Computed> {
        // The mean of plotted means is that of all their rows, though the writer may have averaged the marks.
        let is_mean = self.sheet.aggregate == Some(Aggregate::Mean);
        let exact = Self { blend: if is_mean { Blend::Weighted } else { self.blend }, ..*self };
        let (value, measure) = (exact.value(scope)?, self.sheet.measure(&self.settle(scope)));
        let named = scope
            .labels
            .iter()
            .map(|(dimension, _)| *dimension)
            .filter(|&dimension| !self.sheet.dimensions[dimension].is_time());
        let mut computed = if amount.unit == Unit::Percent && !measure.is_percent {
            let shares: Vec<(f64, String)> = named
                .rev()
                .filter(|_| !measure.is_rate)
                .filter_map(|dimension| self.share(scope, dimension).ok())
                .collect();
            let Some((_, evidence)) = shares.first().cloned() else {
                return Err(Finding::unclear(format!(
                    "{}, which is not known to be a percentage",
                    self.told(scope, value)
                )));
            };
            Computed {
                likely: shares.iter().map(|(share, _)| *share).collect(),
                possible: vec![value, value * 100.0],
                evidence,
            }
        } else {
            self.converted(scope, value, amount, self.told(scope, value))?
        };
        if is_mean {
            computed.possible.extend(
                self.converted(scope, Self { blend: Blend::Mean, ..*self }.value(scope)?, amount, String::new())
                    .into_iter()
                    .flat_map(|own| own.likely),
            );
        }
        // Without a word for how several values become one, the writer may mean any of them.
        let cells = self.cells(scope);
        if scope.reduce.is_none() && (cells.len() > 1 || cells[0].count > 1.0) {
            let singles = cells
                .iter()
                .flat_map(|cell| cell.ends)
                .take(10_000)
                .filter_map(|end| self.converted(scope, end, amount, String::new()).ok());
            computed.possible.extend(singles.flat_map(|single| single.likely));
        }
        Ok(computed)
    }

    fn extreme(
        &self,
        scope: &Scope,
        dimension: usize,
        place: usize,
        from_top: bool,
        amount: &Amount,
    ) -> Step<Computed> {
        let ranking = self.ranking(scope, dimension, from_top)?;
        let &(label, _) = ranking.get(place).ok_or(Finding::unclear("there are not so many values"))?;
        let (own, cells) = (scope.with(dimension, &[label]), self.cells(scope));
        // Of a table's own rows, "the highest" is the highest row and not the highest group.
        let end = |cell: &&crate::sheet::Cell| cell.ends[usize::from(from_top)];
        let row = cells.iter().map(end).reduce(if from_top { f64::max } else { f64::min });
        match row.filter(|_| {
            place == 0
                && scope.reduce.is_none()
                && self.sheet.aggregate.is_none()
                && cells.iter().any(|cell| cell.count > 1.0)
        }) {
            Some(row) => self.converted(
                scope,
                row,
                amount,
                format!(
                    "the {} row has {}",
                    ["lowest", "highest"][usize::from(from_top)],
                    self.sheet.figure(scope, row)
                ),
            ),
            None => self.value_as(&own, amount),
        }
    }

    fn gap(&self, scope: &Scope, [a, b]: [f64; 2], amount: &Amount, is_relative: bool, told: String) -> Step<Computed> {
        let (gap, is_percent) = ((a - b).abs(), self.sheet.measure(&self.settle(scope)).is_percent);
        let relative = gap / b.abs() * 100.0;
        let evidence = format!(
            "{told}: {}{} apart, or {}% of the second",
            figure(gap),
            if is_percent { " points" } else { "" },
            figure(relative)
        );
        Ok(match amount.unit {
            Unit::Percent if is_relative || !is_percent => {
                Computed { likely: vec![relative], possible: vec![gap, gap * 100.0, gap / a.abs() * 100.0], evidence }
            }
            Unit::Points => Computed { possible: vec![gap * 100.0], ..self.converted(scope, gap, amount, evidence)? },
            _ => self.converted(scope, gap, amount, evidence)?,
        })
    }

    fn compute(&self, quantity: &Quantity, amount: &Amount) -> Step<Computed> {
        let plain = |value: f64, evidence: String| Computed { likely: vec![value], possible: Vec::new(), evidence };
        let both = |one: &Scope, other: &Scope| -> Step<([f64; 2], String)> {
            let values = [self.value(one)?, self.value(other)?];
            Ok((values, format!("{}, and {}", self.told(one, values[0]), self.told(other, values[1]))))
        };
        Ok(match quantity {
            Quantity::Value(scope) => self.value_as(scope, amount)?,
            Quantity::Share(scope, _) if self.sheet.measure(&self.settle(scope)).is_percent => {
                let value = self.value(&Scope { reduce: Some(Reduce::Sum), ..scope.clone() })?;
                plain(value, self.told(scope, value))
            }
            Quantity::Share(scope, dimension) => {
                self.share(scope, *dimension).map(|(share, evidence)| plain(share, evidence))?
            }
            Quantity::Extreme(scope, dimension, place, from_top) => {
                self.extreme(scope, *dimension, *place, *from_top, amount)?
            }
            Quantity::Lead(one, other) | Quantity::Gap(one, other) => {
                let (values, told) = both(one, other)?;
                self.gap(one, values, amount, matches!(quantity, Quantity::Lead(..)), told)?
            }
            Quantity::Range(scope, dimension) => {
                let [top, bottom] =
                    [self.ranking(scope, *dimension, true)?[0].0, self.ranking(scope, *dimension, false)?[0].0]
                        .map(|label| scope.with(*dimension, &[label]));
                return self.compute(&Quantity::Gap(top, bottom), amount);
            }
            Quantity::Ratio(one, other) => match both(one, other)? {
                ([a, b], told) if a > 0.0 && b > 0.0 => plain(a / b, format!("{told}: a ratio of {}", figure(a / b))),
                (_, told) => return Err(Finding::unclear(format!("{told}, which have no ratio"))),
            },
            Quantity::Count(dimension) if !self.sheet.names_all(*dimension) => return Err(Self::hidden()),
            Quantity::Count(dimension) => {
                let count = self.sheet.dimensions[*dimension].labels.iter().filter(|label| !label.is_empty()).count();
                plain(count as f64, format!("there are {count}"))
            }
            Quantity::Correlation(one, other) => {
                self.pearson(one, other).map(|(r, _)| plain(r, format!("r is {r:.3}")))?
            }
        })
    }

    pub(super) fn measure_up(&self, quantity: &Quantity, amount: &Amount) -> Step<Finding> {
        let Computed { mut likely, possible, evidence } = self.compute(quantity, amount)?;
        likely.retain(|value| value.is_finite());
        // Of several scales, any may match a number, but a bound would always be met by one of them.
        let is_bound =
            !matches!(amount.relation, Relation::Exactly | Relation::About | Relation::Nearly | Relation::JustOver);
        let is_near = |value: &f64| !is_bound || (value / amount.value).abs().log10().abs() < 1.0;
        let distance = |value: &f64| (value / amount.value).abs().ln().abs();
        if let Some(nearest) = likely.iter().copied().min_by(|a, b| distance(a).total_cmp(&distance(b))) {
            likely.retain(|value| *value == nearest || is_bound && is_near(value));
        }
        let all = |verdict: Verdict, values: &[f64]| values.iter().all(|&value| amount.judge(value) == verdict);
        let possible: Vec<f64> = possible.into_iter().filter(is_near).collect();
        let holds = !likely.is_empty() && all(Verdict::True, &likely) && (!is_bound || all(Verdict::True, &possible));
        Ok(Finding {
            verdict: Verdict::graded(
                holds,
                !likely.is_empty() && all(Verdict::False, &likely) && all(Verdict::False, &possible),
            ),
            evidence,
        })
    }
}
