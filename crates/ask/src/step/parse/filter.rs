//! The filter step's grammar: comparisons, `in`, `between`, `contains`, `like` and `is null`, joined by `and`, `or`
//! and `not`, with an optional `having` for the plotted measure.

use table::{Column, Condition, Filter, Moment, Op, Reach, Storage, TimeUnit, Value, did_you_mean, fold};

use super::{Parsed, Parser};
use crate::reading::compare::{Literal, compare, pattern};
use crate::step::{Conditions, MOST_GROUPS};

/// The words that can follow a column's name.
pub(super) const FOLLOWERS: &[&str] =
    &[" in ", " in(", " not ", " is ", " like ", " between ", " contains ", " starts ", " ends "];
/// A short text can multiply out into more than any query could run.
const MOST_CONDITIONS: usize = 20_000;

fn check_size(conditions: usize) -> Parsed<()> {
    if conditions > MOST_CONDITIONS {
        Err(format!("it multiplies out into more than {MOST_CONDITIONS} comparisons"))
    } else {
        Ok(())
    }
}

fn both(left: &Filter, right: &Filter) -> Parsed<Filter> {
    if left.0.len() * right.0.len() > MOST_GROUPS {
        return Err(format!("it has more than {MOST_GROUPS} alternatives"));
    }
    check_size(left.0.len() * right.conditions().count() + right.0.len() * left.conditions().count())?;
    Ok(left.and(right))
}

fn opposite(filter: &Filter) -> Parsed<Filter> {
    filter.0.iter().try_fold(Filter::default(), |all, group| both(&all, &Filter(vec![group.clone()]).opposite()))
}

impl Parser<'_, '_> {
    pub(super) fn conditions(&mut self) -> Parsed<Conditions> {
        let has_rows = !self.rest.is_empty() && (self.after("having").is_none() || self.known_column().is_some());
        let mut conditions =
            Conditions { filter: if has_rows { self.any()? } else { Filter::default() }, having: Vec::new() };
        while self.eat(if conditions.having.is_empty() { "having" } else { "and" }) {
            conditions
                .having
                .push(self.op().zip(self.number()).ok_or("write a test of the measure as \"having > 10\"")?);
        }
        Ok(conditions)
    }

    fn any(&mut self) -> Parsed<Filter> {
        let mut filter = self.all()?;
        while self.eat("or") {
            filter = filter.or(&self.all()?);
            check_size(filter.conditions().count())?;
        }
        Ok(filter)
    }

    fn all(&mut self) -> Parsed<Filter> {
        let mut filter = self.test()?;
        while self.eat("and") {
            filter = both(&filter, &self.test()?)?;
        }
        Ok(filter)
    }

    fn op(&mut self) -> Option<Op> {
        self.choose(&[
            ("==", Op::Equal),
            ("!=", Op::NotEqual),
            ("<>", Op::NotEqual),
            ("<=", Op::AtMost),
            (">=", Op::AtLeast),
            ("=", Op::Equal),
            ("<", Op::Less),
            (">", Op::Greater),
        ])
    }

    fn text(&mut self) -> Parsed<String> {
        let stops = [" and ", " or ", " having ", ",", ")"];
        let is_enclosed = self.depth > 0;
        match self.quoted()? {
            Some(text) => Ok(text),
            None => Some(self.until(&stops[..if is_enclosed { 5 } else { 3 }]).to_owned())
                .filter(|text| !text.is_empty())
                .ok_or_else(|| format!("a value is missing {}", self.here())),
        }
    }

    /// A value of a column of text, as the table spells it.
    fn spelled(&self, column: &Column, text: &str) -> Parsed<Value> {
        let known = || column.values.iter().filter_map(|(value, _)| value.text());
        let wanted = fold(text);
        if let Some(found) =
            known().find(|value| *value == text).or_else(|| known().find(|value| fold(value) == wanted))
        {
            return Ok(found.into());
        }
        let profile = &self.reading.schema.profile;
        if column.distinct == column.values.len() && profile.sampled >= profile.rows {
            return Err(format!("\"{}\" has no value \"{text}\"{}", column.name, did_you_mean(text, known())));
        }
        let words: Vec<&str> = wanted.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
        let hits = self.lookup.search(&words, Reach::Sample).map_err(|error| error.to_string())?;
        let alike = || {
            hits.iter()
                .filter(|hit| hit.column == column.name && fold(&hit.value) == wanted)
                .map(|hit| hit.value.as_str())
        };
        Ok(alike().find(|value| *value == text).or(alike().next()).unwrap_or(text).into())
    }

    fn comparison(&mut self, column: &Column, unit: Option<TimeUnit>, op: Op) -> Parsed<Filter> {
        let text = self.text()?;
        let number = Storage::Number.coerce(&text.as_str().into()).and_then(|value| value.number());
        let literal = match (column.storage, unit) {
            (Storage::Text, _) if op.is_ordering() && column.order.is_empty() => {
                return Ok(Condition::new(&column.name, op, text.as_str()).into());
            }
            (Storage::Text, _) => return Ok(Condition::new(&column.name, op, self.spelled(column, &text)?).into()),
            (_, Some(unit)) if unit.is_cyclic() => {
                let named =
                    if unit == TimeUnit::Month { table::month_number(&text) } else { table::weekday_number(&text) };
                named.or(number.map(|number| number as u32)).map(|number| Literal::Cyclic(unit, number))
            }
            _ => number
                .map(|number| Literal::Number(number, None))
                .or_else(|| Moment::parse(&text, None).map(Literal::from)),
        };
        literal.and_then(|literal| compare(column, op, &literal)).ok_or_else(|| {
            let hint = if column.storage == Storage::Time { "; write a date as 2021-03-15" } else { "" };
            format!(
                "\"{}\" holds {}, so it cannot be compared with \"{text}\"{hint}",
                column.name,
                column.storage.holds()
            )
        })
    }

    fn test(&mut self) -> Parsed<Filter> {
        if self.known_column().is_none() && self.eat("not") {
            return opposite(&self.nested(Self::test)?);
        } else if self.known_column().is_none() && self.eat("(") {
            return self.nested(Self::any).and_then(|inner| self.expect(")").map(|()| inner));
        }
        let period = |name: String| {
            TimeUnit::all()
                .find(|unit| unit.name() == name)
                .ok_or_else(|| format!("\"{name}\" is no period; to test the measure, write \"having > 10\""))
        };
        let unit = self.function().map(period).transpose()?;
        let column = &self.reading.schema.profile.columns[self.column()?];
        if unit.is_some() {
            self.expect(")")?;
        }
        if let Some(op) = self.op() {
            let is_null = self.eat("null");
            return if is_null {
                Ok(Condition::new(&column.name, op, Value::Null).into())
            } else {
                self.comparison(column, unit, op)
            };
        }
        let (is_copula, is_negated) = (self.eat("is"), self.eat("not"));
        let filter = if self.eat("null") {
            Condition::new(&column.name, Op::Equal, Value::Null).into()
        } else if self.eat("between") {
            let lower = self.comparison(column, unit, Op::AtLeast)?;
            self.expect("and")?;
            lower.and(&self.comparison(column, unit, Op::AtMost)?)
        } else if self.eat("in") {
            self.expect("(")?;
            let mut filter = Filter::default();
            while filter.is_empty() || self.eat(",") {
                filter = filter.or(&self.nested(|parser| parser.comparison(column, unit, Op::Equal))?);
            }
            self.expect(")").map(|()| filter)?
        } else if let Some(ends) = self.choose(&[
            ("like", None),
            ("contains", Some((true, true))),
            ("starts with", Some((false, true))),
            ("ends with", Some((true, false))),
        ]) {
            let text = self.text()?;
            Condition::new(
                &column.name,
                Op::Like,
                ends.map_or(text.as_str().into(), |(before, after)| pattern(&text, before, after)),
            )
            .into()
        } else if is_copula {
            self.comparison(column, unit, Op::Equal)?
        } else {
            return Err(format!("a comparison such as = or >= is missing {}", self.here()));
        };
        if is_negated { opposite(&filter) } else { Ok(filter) }
    }
}
