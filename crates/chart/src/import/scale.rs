//! A channel of the plot, from the definitions that share it: its categories in order, or the ends of its scale.

use indexmap::{IndexMap, IndexSet};
use serde_json::Value as Json;
use table::{Kind, Storage, Value};

use super::field::Definition;
use super::js::{Js, Path};
use super::view::{Record, View};
use super::{aggregate, items, known, refuse, wrong};
use crate::plot::MOST_BANDS;
use crate::{Channel, Result};

/// A definition in its view.
pub(super) type Use<'a> = (&'a View, usize);

fn js(value: &Value) -> Js {
    value.text().map_or_else(|| value.number().into(), Js::from)
}

/// What each category is sorted by, where that is a field or another channel.
fn weights((view, place): Use, sort: &Json, by: Option<&str>) -> Result<IndexMap<Value, Js>> {
    let other = by
        .map(|channel| {
            view.get(channel).map_or_else(|| wrong(format!("it sorts by {channel}, which has no field")), Ok)
        })
        .transpose()?;
    let path = other.map_or(sort["field"].as_str().map(Path::new), |other| other.path.clone());
    let is_stacked = ["bar", "area"].contains(&&*view.mark)
        && ["color", "detail"].iter().any(|channel| view.get(channel).is_some())
        && view.definitions.iter().any(|one| {
            one.is_measure()
                && ["x", "y"].contains(&&*one.channel)
                && one.path == path
                && super::layer::stacking(view, one).is_some()
        });
    let stated = other.and_then(|other| other.aggregate.as_deref()).or(sort["op"].as_str());
    let mut columns = IndexMap::<Value, Vec<Js>>::new();
    for Record { values, members } in &view.records {
        let column = members.iter().map(|&at| path.as_ref().map_or(Js::Null, |path| path.get(&view.rows[at])));
        columns.entry(values[place].clone()).or_default().extend(column);
    }
    let operation = stated.unwrap_or(if is_stacked { "sum" } else { "min" });
    columns.into_iter().map(|(value, column)| Ok((value, aggregate::of(operation, &column)?))).collect()
}

/// The categories in the order of the specification.
fn domain(uses: &[Use]) -> Result<Vec<Value>> {
    let present: IndexSet<&Value> =
        uses.iter().flat_map(|(view, place)| view.records.iter().map(|record| &record.values[*place])).collect();
    let mut values: Vec<Value> = present.iter().map(|&value| value.clone()).collect();
    let sorting =
        uses.iter().find(|(view, place)| view.definitions[*place].json.get("sort").is_some()).unwrap_or(&uses[0]);
    let definition = &sorting.0.definitions[sorting.1];
    let listed = |json: &Json| -> Result<IndexSet<Value>> {
        // A category matches whether it is written as a number or as text.
        let same = |value: Value| {
            present.iter().find(|own| own.to_string() == value.to_string()).map_or(value, |&own| own.clone())
        };
        items(json)
            .iter()
            .take(MOST_BANDS + 1)
            .map(|item| {
                definition.literal(item).map(|value| if present.contains(&value) { value } else { same(value) })
            })
            .collect()
    };
    let stated = uses
        .iter()
        .map(|(view, place)| &view.definitions[*place].json["scale"]["domain"])
        .find(|domain| !domain.is_null());
    match (stated, definition.json.get("sort")) {
        (Some(stated @ Json::Array(_)), _) if definition.step.is_none() => {
            let mut all = listed(stated)?;
            if let Some(outside) =
                values.iter().find(|value| !all.contains(*value)).filter(|_| definition.channel != "color")
            {
                return refuse(format!("a domain that leaves out the category \"{outside}\""));
            }
            all.extend(values);
            values = all.into_iter().collect();
        }
        (Some(other), _) if !other.is_array() && other["param"].is_null() => {
            return refuse(format!("the domain {other}"));
        }
        (_, Some(Json::Null)) => {}
        (_, Some(order @ Json::Array(_))) => {
            let order = listed(order)?;
            values.sort_by_key(|value| order.get_index_of(value).unwrap_or(usize::MAX));
        }
        (_, sort) => {
            let sort = sort.unwrap_or(&Json::Null);
            let word = sort.as_str().unwrap_or_default();
            let by = sort["encoding"]
                .as_str()
                .or(Some(word.trim_start_matches('-')).filter(|by| !["", "ascending", "descending"].contains(by)));
            let is_by_other = by.is_some() || sort["field"].is_string() || sort["op"] == "count";
            let weights = if is_by_other {
                weights(*sorting, sort, by)?
            } else {
                values.iter().map(|value| (value.clone(), js(value))).collect()
            };
            let weight = |value: &Value| {
                weights.get(value).filter(|_| is_by_other || *value != "null".into()).unwrap_or(&Js::Null)
            };
            let descends = word == "descending" || word.starts_with('-') || sort["order"] == "descending";
            values.sort_by(|a, b| if descends { weight(b).order(weight(a)) } else { weight(a).order(weight(b)) });
        }
    }
    if values.len() > MOST_BANDS { wrong("a channel has more than the limit of 20,000 categories") } else { Ok(values) }
}

/// The ends that a scale is given, and whether it runs backwards.
fn limits(definition: &Definition) -> Result<([Option<f64>; 2], bool)> {
    let (scale, domain) = (&definition.json["scale"], &definition.json["scale"]["domain"]);
    let end = |json: &Json| match definition.literal(json)?.number() {
        None if !json.is_null() => refuse(format!("the end {json} of a domain")),
        number => Ok(number),
    };
    let mut ends = match domain {
        Json::Array(ends) if ends.len() == 2 => [end(&ends[0])?, end(&ends[1])?],
        _ if domain.is_null() || !domain["param"].is_null() || !domain["selection"].is_null() => [None; 2],
        _ => return refuse(format!("the domain {domain}")),
    };
    ends = [end(&scale["domainMin"])?.or(ends[0]), end(&scale["domainMax"])?.or(ends[1])];
    let is_backwards = matches!(ends, [Some(from), Some(to)] if from > to);
    if is_backwards {
        ends.reverse();
    }
    Ok((ends, is_backwards ^ (scale["reverse"] == true) ^ (definition.json["sort"] == "descending")))
}

/// The channel that some definitions share, and whether its scale is logarithmic. With none, all marks stand in one band.
pub(super) fn channel(uses: &[Use]) -> Result<(Channel, bool)> {
    let definitions = || uses.iter().map(|(view, place)| &view.definitions[*place]);
    let Some(first) = definitions().find(|definition| definition.path.is_some()).or(definitions().next()) else {
        return Ok((
            Channel { domain: Some(vec![Value::Null]), ..Channel::plain(Kind::Nominal, Storage::Text) },
            false,
        ));
    };
    let (name, is_position) = (&first.channel, ["x", "y"].contains(&&*first.channel));
    if definitions().any(|other| {
        other.is_discrete() != first.is_discrete()
            || other.storage() != first.storage()
            || other.step != first.step && other.path.is_some()
    }) {
        return refuse(format!("layers with different types or bins on {name}"));
    }
    let mut channel = Channel {
        title: first.title(),
        period: first.unit.as_ref().and_then(|unit| unit.period()),
        pattern: first.unit.as_ref().and_then(|unit| unit.pattern()),
        step: first.step,
        ..Channel::plain(first.kind, first.storage())
    };
    if channel.step.is_some() {
        channel.kind = Kind::Quantitative;
    }
    let mut is_log = false;
    for definition in definitions() {
        let scale = &definition.json["scale"];
        known(scale, "scale", "property of a scale")?;
        match scale["type"].as_str() {
            _ if definition.json.get("scale") == Some(&Json::Null) => return refuse(format!("{name} without a scale")),
            Some("log") if is_position && definition.is_measure() => is_log = true,
            None | Some("linear" | "time" | "utc" | "band" | "point" | "ordinal") => {}
            Some(other) => return refuse(format!("a {other} scale on {name}")),
        }
        if is_position && scale["range"].is_array() {
            return refuse(format!("a range of pixels on {name}"));
        } else if !first.is_discrete() {
            let (ends, is_reversed) = limits(definition)?;
            channel.limits = [0, 1].map(|end| channel.limits[end].or(ends[end]));
            channel.is_reversed |= is_reversed && is_position;
            channel.has_zero = channel.has_zero.or(scale["zero"].as_bool());
        }
    }
    if first.is_discrete() {
        let mut values = domain(uses)?;
        if is_position && first.json["scale"]["reverse"] == true {
            values.reverse();
        }
        if channel.storage == Storage::Text && values.iter().all(|value| value.text().is_none()) {
            channel.storage = Storage::Number;
        }
        channel.domain = Some(values);
    }
    Ok((channel, is_log))
}
