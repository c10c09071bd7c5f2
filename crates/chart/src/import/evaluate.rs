//! The value of an expression for a row.

use std::cmp::Ordering;
use std::sync::Arc;

use chrono::{Datelike, Timelike};

use super::expression::Expression;
use super::js::{Js, Row};
use super::{refuse, time, wrong};
use crate::Result;

/// Formulas that each double a text or a list would otherwise fill the memory.
const LONGEST: usize = 10_000;

fn size(value: &Js) -> usize {
    match value {
        Js::Text(text) => text.len(),
        Js::List(items) => items.iter().map(|item| size(item) + 100).sum(),
        Js::Object(fields) => fields.values().map(|item| size(item) + 10).sum(),
        _ => 1,
    }
}

fn slice(text: &str, from: f64, to: Option<f64>, counts_back: bool) -> Js {
    let count = text.chars().count() as f64;
    let [from, to] = [from, to.unwrap_or(count)]
        .map(|at| if at < 0.0 && counts_back { count + at } else { at }.clamp(0.0, count) as usize);
    let [from, to] = if counts_back { [from, to] } else { [from.min(to), from.max(to)] };
    text.chars().take(to).skip(from).collect::<String>().as_str().into()
}

/// The number that a text begins with, as `parseFloat` finds it.
fn leading_number(text: &str) -> f64 {
    let text = text.trim_start();
    (1..=text.len().min(40))
        .rev()
        .find_map(|end| text.get(..end)?.parse::<f64>().ok().filter(|number| number.is_finite()))
        .unwrap_or(f64::NAN)
}

/// An operator or a function. Dates are all in UTC.
pub(super) fn function(name: &str, arguments: &[Js]) -> Result<Js> {
    let number = |at: usize| arguments.get(at).map_or(f64::NAN, Js::number);
    let order = |fits: fn(Ordering) -> bool| Js::Bool(arguments[0].compare(&arguments[1]).is_some_and(fits));
    let part = |pick: fn(chrono::NaiveDateTime) -> u32| {
        time::of(&arguments[0]).map_or(f64::NAN, |time| f64::from(pick(table::datetime(time))))
    };
    let (a, b) = (number(0), number(1));
    Ok(match (name.strip_prefix("utc").filter(|rest| !rest.is_empty()).unwrap_or(name), arguments) {
        ("if", [test, then, otherwise]) => if test.is_true() { then } else { otherwise }.clone(),
        ("||", [left, right]) => if left.is_true() { left } else { right }.clone(),
        ("&&", [left, right]) => if left.is_true() { right } else { left }.clone(),
        ("!", [value]) => Js::Bool(!value.is_true()),
        ("===" | "!==", [left, right]) => Js::Bool((left == right) == (name == "===")),
        ("==" | "!=", [left, right]) => Js::Bool(left.resembles(right) == (name == "==")),
        ("<", _) => order(Ordering::is_lt),
        ("<=", _) => order(Ordering::is_le),
        (">", _) => order(Ordering::is_gt),
        (">=", _) => order(Ordering::is_ge),
        ("+", [left @ Js::Text(_), right] | [left, right @ Js::Text(_)]) => {
            Js::Text([left.text(), right.text()].concat().into())
        }
        ("isValid", [value]) => Js::Bool(value.is_valid()),
        ("isDefined", [value]) => Js::Bool(*value != Js::Undefined),
        ("isNumber", [value]) => Js::Bool(matches!(value, Js::Number(_))),
        ("isString", [value]) => Js::Bool(matches!(value, Js::Text(_))),
        ("isNaN", [_]) => Js::Bool(a.is_nan()),
        ("isFinite", [value]) => Js::Bool(matches!(value, Js::Number(number) if number.is_finite())),
        ("inrange", [_, range]) => Js::Bool((a - range.member("0").number()) * (a - range.member("1").number()) <= 0.0),
        ("toNumber" | "toString" | "toDate", [value]) if value.is_nothing() || *value == "".into() => Js::Null,
        ("toString", [value]) => Js::Text(value.text()),
        ("toDate" | "time", [value]) => Js::Number(time::of(value).map_or(f64::NAN, |time| time as f64)),
        ("length", [value]) => value.member("length"),
        ("lower", [value]) => value.text().to_lowercase().as_str().into(),
        ("upper", [value]) => value.text().to_uppercase().as_str().into(),
        ("trim", [value]) => value.text().trim().into(),
        ("substring" | "slice", [value @ (Js::Text(_) | Js::Null), _, end @ ..]) => {
            slice(&value.text(), b, end.first().map(Js::number), name == "slice")
        }
        ("replace", [value, old, new]) => value.text().replacen(&*old.text(), &new.text(), 1).as_str().into(),
        ("split", [value, mark]) => Js::List(value.text().split(&*mark.text()).map(Js::from).collect()),
        (name, _) => Js::Number(match (name, arguments) {
            ("+" | "toNumber", [_]) => a,
            ("-", [_]) => -a,
            ("+", _) => a + b,
            ("-", _) => a - b,
            ("*", _) => a * b,
            ("/", _) => a / b,
            ("%", _) => a % b,
            ("abs", [_]) => a.abs(),
            ("ceil", [_]) => a.ceil(),
            ("floor", [_]) => a.floor(),
            ("round", [_]) => (a + 0.5).floor(),
            ("sqrt", [_]) => a.sqrt(),
            ("exp", [_]) => a.exp(),
            ("log", [_]) => a.ln(),
            ("sin", [_]) => a.sin(),
            ("cos", [_]) => a.cos(),
            ("tan", [_]) => a.tan(),
            ("pow", [_, _]) => a.powf(b),
            ("clamp", [_, _, _]) => a.min(number(2)).max(b),
            ("min" | "max", _) if arguments.iter().any(|value| value.number().is_nan()) => f64::NAN,
            ("min", _) => arguments.iter().map(Js::number).fold(f64::INFINITY, f64::min),
            ("max", _) => arguments.iter().map(Js::number).fold(f64::NEG_INFINITY, f64::max),
            ("parseFloat", [value]) => leading_number(&value.text()),
            ("parseInt", [value]) => leading_number(value.text().split(['e', 'E']).next().unwrap_or_default()).trunc(),
            ("indexof", [Js::List(items), item]) => {
                items.iter().position(|own| own == item).map_or(-1.0, |at| at as f64)
            }
            ("indexof", [text, part]) => {
                text.text().split_once(&*part.text()).map_or(-1.0, |(before, _)| before.chars().count() as f64)
            }
            ("year", [_]) => part(|at| at.year() as u32),
            ("quarter", [_]) => part(|at| at.month0() / 3 + 1),
            ("month", [_]) => part(|at| at.month0()),
            ("date", [_]) => part(|at| at.day()),
            ("day", [_]) => part(|at| at.weekday().num_days_from_sunday()),
            ("hours", [_]) => part(|at| at.hour()),
            ("minutes", [_]) => part(|at| at.minute()),
            ("seconds", [_]) => part(|at| at.second()),
            ("datetime", [value]) => time::of(value).map_or(f64::NAN, |time| time as f64),
            ("datetime" | "utc", [_, _, ..]) => {
                let parts = std::array::from_fn(|at| arguments.get(at).map_or(f64::from(at == 2), Js::number));
                time::from_parts(parts).map_or(f64::NAN, |time| time as f64)
            }
            _ => return refuse(format!("the function {name}()")),
        }),
    })
}

impl Expression {
    pub fn value(&self, row: &Row) -> Result<Js> {
        let each = |items: &[Self]| items.iter().map(|item| item.value(row)).collect::<Result<Vec<_>>>();
        let made = match self {
            Self::Constant(value) => return Ok(value.clone()),
            Self::Field(name) => return Ok(row.get(&**name).cloned().unwrap_or_default()),
            Self::Member(outer, key) => return Ok(outer.value(row)?.member(&key.value(row)?.text())),
            Self::List(items) => Js::List(each(items)?.into()),
            Self::Object(fields) => {
                let fields = fields.iter().map(|(name, item)| Ok((name.as_str().into(), item.value(row)?)));
                Js::Object(Arc::new(fields.collect::<Result<_>>()?))
            }
            Self::Call(name, arguments) => function(name, &each(arguments)?)?,
        };
        if size(&made) > LONGEST {
            wrong("an expression makes a value of more than 10,000 characters")
        } else {
            Ok(made)
        }
    }
}
