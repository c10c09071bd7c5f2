//! Parameters in their first state, and the tests of filters and conditions.

use foldhash::HashMap;
use serde_json::Value as Json;

use super::expression::Expression;
use super::js::{Js, Path, Row};
use super::time::{self, Unit};
use super::{items, refuse, wrong};
use crate::Result;

pub(super) type Test<'a> = Box<dyn Fn(&Row) -> Result<bool> + 'a>;

#[derive(Default)]
pub(super) struct Parameters {
    pub variables: Row,
    /// For each selection: what it starts with, and whether it holds all rows while it is empty.
    selections: HashMap<String, (Json, bool)>,
}

impl Parameters {
    pub fn add(&mut self, view: &Json) -> Result<()> {
        for parameter in items(&view["params"]) {
            let name = parameter["name"].as_str().unwrap_or_default();
            if parameter["select"]["on"] == "timer" {
                return refuse("an animation");
            } else if !parameter["select"].is_null() {
                self.selections.insert(name.into(), (parameter["value"].clone(), true));
            } else if let Some(text) = parameter["expr"].as_str() {
                // One that only styles the chart may name what is unknown here, and is refused if a row depends on it.
                let value = Expression::parse(text, &self.variables).and_then(|formula| formula.value(&Row::default()));
                self.variables.extend(value.map(|value| (name.into(), value)));
            } else {
                self.variables.insert(name.into(), (&parameter["value"]).into());
            }
        }
        for (name, selection) in view["selection"].as_object().into_iter().flatten() {
            self.selections.insert(name.clone(), (selection["init"].clone(), selection["empty"] != "none"));
        }
        Ok(())
    }

    /// A value, or that of the `{"expr": …}` in its place.
    pub fn resolve(&self, json: &Json) -> Result<Js> {
        match json["expr"].as_str() {
            Some(text) => Expression::parse(text, &self.variables)?.value(&Row::default()),
            None => Ok(json.into()),
        }
    }

    /// Whether a test of a parameter holds for all rows or for none; nothing if it is no such test or depends on the row.
    pub fn settled(&self, json: &Json) -> Option<bool> {
        let name = json["param"].as_str().or(json["selection"].as_str())?;
        match self.selections.get(name) {
            Some((start, holds_all)) => start.is_null().then(|| json["empty"].as_bool().unwrap_or(*holds_all)),
            None => self.variables.get(name).map(Js::is_true),
        }
    }

    /// The rows that a selection starts with: any of some points, or within ranges.
    fn selected(&self, name: &str) -> Result<Test<'_>> {
        let Some((start, _)) = self.selections.get(name) else {
            return wrong(format!("there is no parameter \"{name}\""));
        };
        let is_plain = |(field, value): (&String, &Json)| {
            !["x", "y", "color"].contains(&&**field) && !value.is_object() && !value[0].is_object()
        };
        if !items(start).iter().all(|point| point.as_object().is_some_and(|fields| fields.iter().all(is_plain))) {
            return refuse("a selection that starts with the values of a channel or with dates");
        }
        let holds = |row: &Row, (field, wanted): (&String, &Json)| match (
            Path::new(field).get(row),
            wanted[0].as_f64().zip(wanted[1].as_f64()),
        ) {
            (own, Some((from, to))) => (own.number() - from) * (own.number() - to) <= 0.0,
            (own, None) => items(wanted).iter().any(|one| own.resembles(&one.into())),
        };
        Ok(Box::new(move |row| {
            Ok(items(start).iter().flat_map(Json::as_object).any(|point| point.iter().all(|part| holds(row, part))))
        }))
    }

    fn field_test(&self, json: &Json, field: &str) -> Result<Test<'_>> {
        let (path, unit) = (Path::new(field), Unit::parse(&json["timeUnit"])?);
        let kinds = ["equal", "lt", "lte", "gt", "gte", "range", "oneOf", "in", "valid"];
        let Some(kind) = kinds.into_iter().find(|kind| json.get(kind).is_some()) else {
            return refuse("a filter that names no comparison");
        };
        let is_date = |bound: &Json| bound.is_object() && bound["expr"].is_null();
        let is_time = unit.is_some() || items(&json[kind]).iter().any(is_date);
        let bound = |bound: &Json| match is_time && kind != "valid" && !bound.is_null() {
            true => time::literal(bound, unit.as_ref())
                .map_or_else(|| refuse(format!("the date {bound}")), |time| Ok(Js::Number(time as f64))),
            false => self.resolve(bound),
        };
        let mut bounds = items(&json[kind]).iter().map(bound).collect::<Result<Vec<_>>>()?;
        bounds.resize(bounds.len().max(if kind == "range" { 2 } else { 1 }), Js::Null);
        Ok(Box::new(move |row| {
            let floor = |time| unit.as_ref().map_or(Some(time), |unit| unit.floor(time));
            let own = if is_time {
                time::strict(&path.get(row))?.and_then(floor).map(|time| time as f64).into()
            } else {
                path.get(row)
            };
            let is = |at: usize, fits: fn(std::cmp::Ordering) -> bool| own.compare(&bounds[at]).is_some_and(fits);
            Ok(match kind {
                "valid" => (own.is_valid() && own.number().is_finite()) == bounds[0].is_true(),
                "lt" => is(0, |order| order.is_lt()),
                "lte" => is(0, |order| order.is_le()),
                "gt" => is(0, |order| order.is_gt()),
                "gte" => is(0, |order| order.is_ge()),
                "range" => {
                    (bounds[0].is_nothing() || is(0, |order| order.is_ge()))
                        && (bounds[1].is_nothing() || is(1, |order| order.is_le()))
                }
                _ => bounds.iter().any(|bound| own.resembles(bound)),
            })
        }))
    }

    pub fn test(&self, json: &Json) -> Result<Test<'_>> {
        if let Some(holds) = self.settled(json) {
            return Ok(Box::new(move |_| Ok(holds)));
        } else if let Some(text) = json.as_str() {
            let formula = Expression::parse(text, &self.variables)?;
            return Ok(Box::new(move |row| Ok(formula.value(row)?.is_true())));
        } else if let Some(name) = json["param"].as_str().or(json["selection"].as_str()) {
            return self.selected(name);
        } else if let Some(field) = json["field"].as_str() {
            return self.field_test(json, field);
        }
        let Some(logic) = ["and", "or", "not"].into_iter().find(|logic| json.get(logic).is_some()) else {
            return refuse(format!("the test {json}"));
        };
        let parts = items(&json[logic]).iter().map(|part| self.test(part)).collect::<Result<Vec<_>>>()?;
        Ok(Box::new(move |row| {
            let count = parts.iter().try_fold(0, |count, part| part(row).map(|holds| count + usize::from(holds)))?;
            Ok([count == parts.len(), count > 0, count == 0]
                [usize::from(logic == "or") + 2 * usize::from(logic == "not")])
        }))
    }
}
