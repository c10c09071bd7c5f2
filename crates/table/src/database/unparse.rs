//! Writes a query's plan as SQL. Each node is a subquery whose columns are c0, c1 and so on, since engines differ in how long a name
//! may be and in whether its case counts.

use arrow::datatypes::DataType;
use datafusion::common::{DFSchema, ScalarValue};
use datafusion::logical_expr::{BinaryExpr, Expr, ExprSchemable, LogicalPlan, Operator};

use super::dialect::Dialect;
use crate::{Error, Result};

pub(super) fn select(columns: impl IntoIterator<Item = String>, from: &str) -> String {
    let columns = Vec::from_iter(columns.into_iter().enumerate().map(|(at, own)| format!("{own} AS c{at}")));
    format!("SELECT {} FROM {from}", if columns.is_empty() { "1 AS c0".into() } else { columns.join(", ") })
}

fn unknown<T>(what: impl std::fmt::Display) -> Result<T> {
    Err(Error::Query(format!("{what} cannot be written as SQL")))
}

struct Writer<'a>(Dialect, &'a DFSchema);

impl Writer<'_> {
    fn is(&self, expression: &Expr, kind: fn(&DataType) -> bool) -> bool {
        expression.get_type(self.1).is_ok_and(|own| kind(&own))
    }

    /// Text is ordered by its bytes, whatever the database's own collation.
    fn ordered(&self, expression: &Expr) -> Result<String> {
        let own = self.write(expression)?;
        if self.is(expression, DataType::is_string) { self.0.say("ordered", &[&own]) } else { Ok(own) }
    }

    fn call(&self, name: &str, arguments: &[Expr]) -> Result<String> {
        let arguments = arguments.iter().map(|own| self.write(own)).collect::<Result<Vec<_>>>()?;
        self.0.say(name, &Vec::from_iter(arguments.iter().map(String::as_str)))
    }

    fn write(&self, expression: &Expr) -> Result<String> {
        let Self(dialect, schema) = *self;
        Ok(match expression {
            Expr::Alias(alias) => self.write(&alias.expr)?,
            Expr::Column(column) => format!("c{}", schema.index_of_column(column)?),
            Expr::Literal(ScalarValue::Float64(Some(number)), _) => dialect.number(*number)?,
            Expr::Literal(ScalarValue::Utf8(Some(text)), _) => dialect.string(text)?,
            Expr::Literal(ScalarValue::TimestampMillisecond(Some(time), _), _) => dialect.time(*time)?,
            Expr::Literal(plain @ (ScalarValue::Boolean(_) | ScalarValue::Int32(_)), _) => plain.to_string(),
            Expr::BinaryExpr(BinaryExpr { left, op, right }) => {
                let is_ordering = [Operator::Lt, Operator::LtEq, Operator::Gt, Operator::GtEq].contains(op);
                format!(
                    "({} {op} {})",
                    if is_ordering { self.ordered(left) } else { self.write(left) }?,
                    self.write(right)?
                )
            }
            Expr::Not(test) => format!("(NOT {})", self.write(test)?),
            Expr::IsNull(own) => format!("({} IS NULL)", self.write(own)?),
            Expr::IsNotNull(own) => format!("({} IS NOT NULL)", self.write(own)?),
            Expr::Like(like) => match &*like.pattern {
                Expr::Literal(ScalarValue::Utf8(Some(pattern)), _) => {
                    format!("({})", dialect.like(&self.write(&like.expr)?, pattern)?)
                }
                other => return unknown(other),
            },
            Expr::Cast(cast) => {
                let how = if self.is(&cast.expr, DataType::is_temporal) { "milliseconds" } else { "number" };
                dialect.say(how, &[&self.write(&cast.expr)?])?
            }
            Expr::Case(case) if case.expr.is_none() && case.else_expr.is_none() => {
                let arms = case
                    .when_then_expr
                    .iter()
                    .map(|(test, value)| Ok(format!("WHEN {} THEN {} ", self.write(test)?, self.write(value)?)));
                format!("CASE {}END", arms.collect::<Result<String>>()?)
            }
            Expr::ScalarFunction(call) => match &call.args[..] {
                [Expr::Literal(ScalarValue::Utf8(Some(unit)), _), time] if call.name().starts_with("date_") => {
                    let own = format!("{} {unit}", call.name());
                    dialect.say(if dialect.has(&own) { &own } else { call.name() }, &[unit, &self.write(time)?])?
                }
                arguments => self.call(call.name(), arguments)?,
            },
            Expr::AggregateFunction(call) => match (call.func.name(), &call.params.args[..]) {
                ("count", all) if call.params.distinct => self.call("count distinct", all)?,
                ("median", [own]) => dialect.say("quantile", &[&self.write(own)?, &dialect.number(0.5)?])?,
                ("percentile_cont", both) => self.call("quantile", both)?,
                (name, [own]) if ["min", "max"].contains(&name) => dialect.say(name, &[&self.ordered(own)?])?,
                (name, all) => self.call(name, all)?,
            },
            other => return unknown(other),
        })
    }
}

fn node(plan: &LogicalPlan, scan: &str, dialect: Dialect) -> Result<String> {
    let [input] = plan.inputs()[..] else { return Ok(scan.into()) };
    let (writer, from) = (Writer(dialect, input.schema()), format!("({}) AS t", node(input, scan, dialect)?));
    let all = |expressions: &[Expr]| expressions.iter().map(|own| writer.write(own)).collect::<Result<Vec<_>>>();
    Ok(match plan {
        LogicalPlan::Filter(filter) => format!("SELECT * FROM {from} WHERE {}", writer.write(&filter.predicate)?),
        LogicalPlan::Projection(projection) => select(all(&projection.expr)?, &from),
        LogicalPlan::Aggregate(own) => {
            let places = Vec::from_iter((1..=own.group_expr.len()).map(|place| place.to_string()));
            let grouping = if places.is_empty() { String::new() } else { format!(" GROUP BY {}", places.join(", ")) };
            select([all(&own.group_expr)?, all(&own.aggr_expr)?].concat(), &from) + &grouping
        }
        other => return unknown(other.display()),
    })
}

/// `scan` stands for the plan's table. Times come back as milliseconds.
pub(super) fn unparse(plan: &LogicalPlan, scan: &str, dialect: Dialect) -> Result<String> {
    let output = |(at, field): (usize, &arrow::datatypes::FieldRef)| match field.data_type().is_temporal() {
        true => dialect.say("milliseconds", &[&format!("c{at}")]),
        false => Ok(format!("c{at}")),
    };
    let columns = plan.schema().fields().iter().enumerate().map(output).collect::<Result<Vec<_>>>()?;
    Ok(select(columns, &format!("({}) AS t", node(plan, scan, dialect)?)))
}

/// Of the groups of a query with one key, those at the ends of its first measure and the one with no key. Each row then has the number
/// of all groups with that measure, and the sum of each column that is a count.
pub(super) fn ends(sql: &str, plan: &LogicalPlan, count: usize) -> String {
    let fields = plan.schema().fields();
    let sums = fields
        .iter()
        .enumerate()
        .map(|(at, field)| if field.data_type().is_integer() { format!("sum(c{at}) OVER ()") } else { "0".into() });
    let columns =
        Vec::from_iter((0..fields.len()).map(|at| format!("c{at}")).chain(["count(c1) OVER ()".into()]).chain(sums));
    let ranks = ["ASC", "DESC"].map(|way| format!("row_number() OVER (ORDER BY c1 {way} NULLS LAST, c0)"));
    let (width, ranked) = (columns.len(), select(columns.into_iter().chain(ranks), &format!("({sql}) AS t")));
    format!("SELECT * FROM ({ranked}) AS t WHERE c{width} <= {count} OR c{} <= {count} OR c0 IS NULL", width + 1)
}
