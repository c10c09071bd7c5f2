//! Builds a query's logical plan from expressions, so that no name or value is ever pasted into text.

use std::sync::Arc;

use arrow::datatypes::DataType;
use datafusion::catalog::TableProvider;
use datafusion::common::ScalarValue;
use datafusion::datasource::provider_as_source;
use datafusion::functions::expr_fn::{date_part, date_trunc, floor, least, log10, nullif};
use datafusion::functions_aggregate::count::count_distinct;
use datafusion::functions_aggregate::expr_fn::{avg, count, max, median, min, percentile_cont, sum};
use datafusion::logical_expr::{Expr, LogicalPlan, LogicalPlanBuilder, cast, ident, lit, when};

use crate::{
    Aggregate, Arithmetic, Condition, Error, Filter, Formula, Key, Measure, Op, Profile, Query, Result, Storage,
    TimeUnit, Value,
};

struct Planner<'a>(&'a Profile);

impl Planner<'_> {
    /// A column, which must be stored as one of `allowed` to be used as `purpose` says.
    fn column(&self, name: &str, allowed: &[Storage], purpose: &str) -> Result<Expr> {
        let column = self.0.column(name)?;
        if !allowed.contains(&column.storage) {
            return Err(Error::Mismatch {
                column: column.name.clone(),
                holds: column.storage.holds(),
                wanted: purpose.into(),
            });
        }
        Ok(ident(&column.name))
    }

    fn any(&self, formula: &Formula) -> Result<Expr> {
        match formula {
            Formula::Column(name) => Ok(ident(&self.0.column(name)?.name)),
            // Adding zero turns −0 into 0, from which it would be told apart.
            _ => Ok(self.number(formula)? + lit(0.0)),
        }
    }

    fn number(&self, formula: &Formula) -> Result<Expr> {
        Ok(match formula {
            Formula::Column(name) => self.column(name, &[Storage::Number], "be calculated with")?,
            Formula::Number(number) => lit(*number),
            Formula::Binary(left, operator, right) => {
                let (left, right) = (self.number(left)?, self.number(right)?);
                match operator {
                    Arithmetic::Add => left + right,
                    Arithmetic::Subtract => left - right,
                    Arithmetic::Multiply => left * right,
                    Arithmetic::Divide => left / nullif(right, lit(0.0)),
                }
            }
        })
    }

    fn time(&self, name: &str, unit: TimeUnit) -> Result<Expr> {
        let column = self.column(name, &[Storage::Time], &format!("be taken by {}", unit.noun()))?;
        let part = lit(unit.sql_name());
        Ok(if unit.is_cyclic() { cast(date_part(part, column), DataType::Float64) } else { date_trunc(part, column) })
    }

    fn condition(&self, condition: &Condition) -> Result<Expr> {
        let column = self.0.column(&condition.column)?;
        let (subject, storage) = match condition.time_unit {
            Some(unit) => {
                (self.time(&column.name, unit)?, if unit.is_cyclic() { Storage::Number } else { Storage::Time })
            }
            None if condition.op == Op::Like => {
                (self.column(&column.name, &[Storage::Text], "be matched with like")?, Storage::Text)
            }
            None => (ident(&column.name), column.storage),
        };
        let mismatch = || {
            let wanted = format!("be compared with \"{}\"", condition.value);
            Error::Mismatch { column: column.name.clone(), holds: column.storage.holds(), wanted }
        };
        let value = match storage.coerce(&condition.value).ok_or_else(mismatch)? {
            Value::Null if condition.op == Op::Equal => return Ok(subject.is_null()),
            Value::Null if condition.op == Op::NotEqual => return Ok(subject.is_not_null()),
            Value::Null => return Err(mismatch()),
            Value::Number(number) => lit(number),
            Value::Time(time) => lit(ScalarValue::TimestampMillisecond(Some(time), None)),
            Value::Text(text) => lit(&*text),
        };
        // "At least Medium" means the order of the scale, not of the alphabet.
        let rank = column.order.iter().position(|step| *step == condition.value);
        if let Some(rank) = rank.filter(|_| condition.op.is_ordering()) {
            let steps = column.order.iter().enumerate().filter(|(other, _)| condition.op.holds(other.cmp(&rank)));
            return Ok(steps
                .map(|(_, step)| subject.clone().eq(lit(step.to_string())))
                .reduce(Expr::or)
                .unwrap_or(lit(false)));
        }
        let test = match condition.op {
            Op::Equal => subject.eq(value),
            Op::NotEqual => subject.not_eq(value),
            Op::Less => subject.lt(value),
            Op::AtMost => subject.lt_eq(value),
            Op::Greater => subject.gt(value),
            Op::AtLeast => subject.gt_eq(value),
            Op::Like => subject.ilike(value),
        };
        Ok(if condition.negated { Expr::Not(Box::new(test)) } else { test })
    }

    fn key(&self, key: &Key) -> Result<Expr> {
        match key {
            Key::Value(formula) => self.any(formula),
            Key::Time(column, unit) => self.time(column, *unit),
            Key::Bin(formula, bins) => {
                let number = match formula {
                    Formula::Column(name) if self.0.column(name)?.storage == Storage::Time => {
                        cast(cast(self.any(formula)?, DataType::Int64), DataType::Float64)
                    }
                    _ => self.number(formula)?,
                };
                let number = if bins.log { when(number.clone().gt(lit(0.0)), log10(number)).end()? } else { number };
                // The nudge keeps 0.3 out of the bin that ends at 3 × 0.1.
                let bin = floor((number - lit(bins.start)) / lit(bins.step) + lit(1e-9));
                let last = lit(bins.count.saturating_sub(1) as f64);
                Ok(when(bin.clone().is_not_null(), least(vec![bin, last])).end()?)
            }
        }
    }

    /// The expression of a measure, in terms of the aggregates that it adds to `aggregates`.
    fn measure(&self, measure: &Measure, aggregates: &mut Vec<Expr>) -> Result<Expr> {
        let mut add = |aggregate: Expr| {
            let name = format!("m{}", aggregates.len());
            aggregates.push(aggregate.alias(&name));
            ident(name)
        };
        Ok(match measure {
            Measure::Rows => add(count(lit(1))),
            Measure::Of(Aggregate::Sum | Aggregate::Mean, ratio @ Formula::Binary(above, _, below))
                if ratio.is_ratio() =>
            {
                let (above, below) = (self.number(above)?, self.number(below)?);
                // Adding zero times the other makes each missing wherever the other is.
                let paired = |one: &Expr, other: &Expr| sum(one.clone() + other.clone() * lit(0.0));
                add(paired(&above, &below)) / nullif(add(paired(&below, &above)), lit(0.0))
            }
            Measure::Of(aggregate, formula) => add(match aggregate {
                Aggregate::Count => count(self.any(formula)?),
                Aggregate::Distinct => count_distinct(self.any(formula)?),
                Aggregate::Sum => sum(self.number(formula)?),
                Aggregate::Mean => avg(self.number(formula)?),
                Aggregate::Median => median(self.number(formula)?),
                Aggregate::Min => min(self.any(formula)?),
                Aggregate::Max => max(self.any(formula)?),
            }),
            Measure::Quantile(share, formula) => {
                add(percentile_cont(self.number(formula)?.sort(true, false), lit(*share)))
            }
        })
    }
}

/// Joins tests as a balanced tree, so that a long list of values does not nest deeply.
fn joined(mut tests: Vec<Expr>, join: fn(Expr, Expr) -> Expr) -> Option<Expr> {
    if tests.len() < 2 {
        return tests.pop();
    }
    let later = tests.split_off(tests.len() / 2);
    Some(join(joined(tests, join)?, joined(later, join)?))
}

/// What a row must pass; none if every row does.
pub(super) fn test(filter: &Filter, profile: &Profile) -> Result<Option<Expr>> {
    let all = |group: &Vec<Condition>| {
        let tests = group.iter().map(|condition| Planner(profile).condition(condition)).collect::<Result<_>>()?;
        Ok(joined(tests, Expr::and).unwrap_or(lit(true)))
    };
    Ok(joined(filter.0.iter().map(all).collect::<Result<_>>()?, Expr::or))
}

pub(super) fn build(query: &Query, profile: &Profile, table: Arc<dyn TableProvider>) -> Result<LogicalPlan> {
    let planner = Planner(profile);
    let mut plan = LogicalPlanBuilder::scan("data", provider_as_source(table), None)?;
    if let Some(test) = test(&query.filter, profile)? {
        plan = plan.filter(test)?;
    }
    let names = || (0..query.keys.len()).map(|index| format!("k{index}"));
    let keys = query
        .keys
        .iter()
        .zip(names())
        .map(|(key, name)| Ok(planner.key(key)?.alias(name)))
        .collect::<Result<Vec<_>>>()?;
    if query.measures.is_empty() {
        return Ok(plan.project(keys)?.build()?);
    }
    let mut aggregates = Vec::new();
    let measures =
        query.measures.iter().map(|measure| planner.measure(measure, &mut aggregates)).collect::<Result<Vec<_>>>()?;
    let is_plain = aggregates.len() == measures.len();
    plan = plan.aggregate(keys, aggregates)?;
    if !is_plain {
        let measures = measures.into_iter().enumerate().map(|(index, measure)| measure.alias(format!("v{index}")));
        plan = plan.project(names().map(ident).chain(measures))?;
    }
    Ok(plan.build()?)
}
