//! The transforms of a view.

use std::cmp::Ordering;

use indexmap::IndexMap;
use serde_json::Value as Json;

use super::bin::Bins;
use super::data::check_size;
use super::expression::Expression;
use super::js::{Js, Path, Row};
use super::predicate::Parameters;
use super::time::{self, Unit};
use super::{aggregate, items, known, refuse, wrong};
use crate::Result;

/// A window that is reckoned afresh for each row may look at this many values in all.
const MOST_WINDOW_WORK: usize = 100_000_000;

fn path(json: &Json) -> Path {
    Path::new(json.as_str().unwrap_or_default())
}

fn name(json: &Json) -> Result<std::sync::Arc<str>> {
    json.as_str().map_or_else(|| wrong("a transform lacks the name of its result, \"as\""), |name| Ok(name.into()))
}

fn column(rows: &[Row], members: &[usize], field: &Json) -> Vec<Js> {
    let path = path(field);
    members.iter().map(|&at| path.get(&rows[at])).collect()
}

fn groups(rows: &[Row], step: &Json) -> Vec<Vec<usize>> {
    let keys: Vec<Path> = items(&step["groupby"]).iter().map(path).collect();
    let mut groups = IndexMap::<Vec<_>, Vec<usize>>::new();
    rows.iter()
        .enumerate()
        .for_each(|(at, row)| groups.entry(keys.iter().map(|key| key.get(row).text()).collect()).or_default().push(at));
    groups.into_values().collect()
}

fn summaries(rows: &[Row], members: &[usize], wanted: &Json) -> Result<Row> {
    let summary = |one: &Json| {
        Ok((
            name(&one["as"])?,
            aggregate::of(one["op"].as_str().unwrap_or_default(), &column(rows, members, &one["field"]))?,
        ))
    };
    items(wanted).iter().map(summary).collect()
}

fn window(rows: &mut [Row], step: &Json) -> Result<()> {
    let keys: Vec<(Path, bool)> =
        items(&step["sort"]).iter().map(|key| (path(&key["field"]), key["order"] == "descending")).collect();
    let frame = if step["frame"].is_null() { [None, Some(0)] } else { [0, 1].map(|end| step["frame"][end].as_i64()) };
    for mut members in groups(rows, step) {
        let order = |a: &usize, b: &usize| {
            let each = keys.iter().map(|(key, descends)| {
                if *descends {
                    key.get(&rows[*b]).order(&key.get(&rows[*a]))
                } else {
                    key.get(&rows[*a]).order(&key.get(&rows[*b]))
                }
            });
            each.fold(Ordering::Equal, Ordering::then)
        };
        members.sort_by(order);
        // For each row: where its run of equals begins and ends, and the number of that run.
        let mut peers: Vec<[usize; 3]> = Vec::new();
        for (number, run) in members.chunk_by(|a, b| !keys.is_empty() && order(a, b).is_eq()).enumerate() {
            peers.extend(std::iter::repeat_n([peers.len(), peers.len() + run.len(), number], run.len()));
        }
        let count = members.len();
        let span = |at: usize| {
            let ends = [
                frame[0].map_or(0, |before| at.saturating_sub(before.unsigned_abs() as usize)),
                frame[1].map_or(count, |after| at.saturating_add(after.unsigned_abs() as usize).min(count - 1) + 1),
            ];
            if step["ignorePeers"] == true { ends[0]..ends[1] } else { peers[ends[0]][0]..peers[ends[1] - 1][1] }
        };
        for wanted in items(&step["window"]) {
            let (values, shift) =
                (column(rows, &members, &wanted["field"]), wanted["param"].as_u64().unwrap_or(1) as usize);
            let (mut last, mut work): (Option<(_, Js)>, usize) = (None, 0);
            for (at, &member) in members.iter().enumerate() {
                let counted = |place: usize| Js::Number(place as f64 + 1.0);
                let value = match wanted["op"].as_str().unwrap_or_default() {
                    "row_number" => counted(at),
                    "rank" => counted(peers[at][0]),
                    "dense_rank" => counted(peers[at][2]),
                    "count" => Js::Number(span(at).len() as f64),
                    "lag" => at.checked_sub(shift).map_or(Js::Null, |before| values[before].clone()),
                    "lead" => values.get(at.saturating_add(shift)).cloned().unwrap_or(Js::Null),
                    "first_value" => values[span(at).start].clone(),
                    "last_value" => values[span(at).end - 1].clone(),
                    _ if work > MOST_WINDOW_WORK => return refuse("a window over so many rows"),
                    operation => match last.take().filter(|(same, _)| *same == span(at)) {
                        Some((_, value)) => value,
                        None => (work += span(at).len(), aggregate::of(operation, &values[span(at)])?).1,
                    },
                };
                last = Some((span(at), value.clone()));
                rows[member].insert(name(&wanted["as"])?, value);
            }
        }
    }
    Ok(())
}

pub(super) fn apply(mut rows: Vec<Row>, step: &Json, parameters: &Parameters) -> Result<Vec<Row>> {
    known(step, "transform", "transform")?;
    let kinds = ["filter", "calculate", "fold", "aggregate", "joinaggregate", "window", "timeUnit", "bin"];
    let Some(kind) = kinds.into_iter().find(|kind| step.get(kind).is_some()) else {
        return wrong("a transform does nothing");
    };
    let (own, field) = (&step[kind], path(&step["field"]));
    match kind {
        "filter" => {
            let test = parameters.test(own)?;
            let mut kept = rows.iter().map(test).collect::<Result<Vec<_>>>()?.into_iter();
            rows.retain(|_| kept.next() == Some(true));
        }
        "calculate" => {
            let (formula, name) =
                (Expression::parse(own.as_str().unwrap_or_default(), &parameters.variables)?, name(&step["as"])?);
            rows.iter_mut()
                .try_for_each(|row| formula.value(row).map(|value| drop(row.insert(name.clone(), value))))?;
        }
        "fold" => {
            check_size(rows.len() * items(own).len(), rows.first().map_or(0, Row::len))?;
            let [key, value] =
                [(0, "key"), (1, "value")].map(|(at, usual)| name(&step["as"][at]).unwrap_or(usual.into()));
            let folded: Vec<Path> = items(own).iter().map(path).collect();
            let unfold = |row: &Row, path: &Path| {
                row.clone()
                    .into_iter()
                    .chain([(key.clone(), path.name().as_str().into()), (value.clone(), path.get(row))])
                    .collect()
            };
            return Ok(rows.iter().flat_map(|row| folded.iter().map(|path| unfold(row, path))).collect());
        }
        "aggregate" => {
            let summed = |members: Vec<usize>| {
                let keys = items(&step["groupby"])
                    .iter()
                    .map(|key| (path(key).name().into(), path(key).get(&rows[members[0]])));
                Ok(keys.chain(summaries(&rows, &members, own)?).collect())
            };
            return groups(&rows, step).into_iter().map(summed).collect();
        }
        "joinaggregate" => {
            for members in groups(&rows, step) {
                let summaries = summaries(&rows, &members, own)?;
                members.iter().for_each(|&at| rows[at].extend(summaries.clone()));
            }
        }
        "window" => window(&mut rows, step)?,
        "timeUnit" => {
            let (unit, name) = (Unit::parse(own)?, name(&step["as"])?);
            for row in &mut rows {
                let start = time::strict(&field.get(row))?.and_then(|time| unit.as_ref()?.floor(time));
                row.insert(name.clone(), start.map(|start| start as f64).into());
            }
        }
        _ => {
            let bins = Bins::new(own, rows.iter().filter_map(|row| field.get(row).amount()), 10.0)?;
            let start = name(&step["as"]).or_else(|_| name(&step["as"][0]))?;
            let end = name(&step["as"][1]).unwrap_or_else(|_| format!("{start}_end").into());
            for row in &mut rows {
                let edge = field.get(row).amount().and_then(|value| bins.floor(value));
                row.extend([(start.clone(), edge.into()), (end.clone(), edge.map(|edge| edge + bins.step).into())]);
            }
        }
    }
    check_size(rows.len(), rows.first().map_or(0, Row::len)).map(|()| rows)
}
