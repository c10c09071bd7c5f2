//! Clicks that were collected elsewhere, as rows to import.

use std::path::Path;

use attention::Cohort;
use indexmap::IndexMap;
use serde_json::{Value as Json, json};

use crate::records::Records;
use crate::{Error, Result};

/// A table with a row for each point, whose `image` is an item's name.
pub(crate) fn of_points(file: &Path) -> Result<Vec<Json>> {
    let Cohort { people, cases, .. } = Cohort::of_points(file)?;
    let row = |case: &attention::Case, own: &attention::Viewing| {
        let clicks = Json::from_iter(own.points.iter().map(|[x, y]| json!([x, y, 0])));
        json!({"reader": people[own.person], "name": case.name, "clicks": clicks, "seconds": own.seconds, "correct": own.is_correct})
    };
    Ok(cases.iter().flat_map(|case| case.viewings.iter().map(|viewing| row(case, viewing))).collect())
}

/// A trial's clicks in the picture's own pixels: from its provenance graph, or from a response that holds them as JSON.
fn clicks(trial: &Json) -> Vec<Json> {
    let click = |record: &Json, time: f64| {
        let scale = record["multiplier"].as_f64().unwrap_or(1.0);
        Some(json!([record["x"].as_f64()? / scale, record["y"].as_f64()? / scale, time.max(0.0)]))
    };
    let (graph, start) = (&trial["provenanceGraph"], trial["startTime"].as_f64().unwrap_or(0.0));
    let path = std::iter::successors(graph["root"].as_str().map(|root| &graph["nodes"][root]), |node| {
        Some(&graph["nodes"][node["children"][0].as_str()?])
    });
    let tracked = path.take(graph["nodes"].as_object().map_or(0, |all| all.len())).filter_map(|node| {
        click(&node["state"]["val"]["clickRecord"], node["createdOn"].as_f64().unwrap_or(0.0) - start)
    });
    let held = trial["answer"]
        .as_object()
        .into_iter()
        .flatten()
        .filter_map(|(_, text)| serde_json::from_str::<Json>(text.as_str()?).ok());
    let listed = held
        .flat_map(|own| own.as_array().or(own["circles"].as_array()).cloned().unwrap_or_default())
        .filter_map(|record| click(&record, 0.0));
    Some(Vec::from_iter(tracked)).filter(|all| !all.is_empty()).unwrap_or_else(|| listed.collect())
}

/// A reVISit export, if the file is one. A component or a response is matched to the item of its name. Those whom reVISit
/// rejected are passed over, and the rest go by a hash of their id.
pub(crate) fn of_revisit(file: &Path, records: &Records) -> Result<Option<Vec<Json>>> {
    let is_json = file.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("json"));
    let json = is_json
        .then(|| table::Contents::open(file, &table::ReadOptions::default()).ok())
        .flatten()
        .and_then(|contents| serde_json::from_slice::<Json>(contents.bytes()).ok());
    let Some(people) = json
        .map(|json| json.as_array().cloned().unwrap_or(vec![json]))
        .filter(|all| all.iter().any(|one| one["answers"].is_object()))
    else {
        return Ok(None);
    };
    let (items, mut rows) = (
        IndexMap::<_, _>::from_iter(
            records.trials.values().take(records.current).map(|trial| (trial.level("name"), &trial.key)),
        ),
        Vec::new(),
    );
    // Later versions of reVISit give the reason for a rejection in the place of true.
    for person in people.iter().filter(|person| person["rejected"] != true && !person["rejected"].is_object()) {
        let reader = crate::plan::name_of('p', [person["participantId"].to_string().as_bytes()]);
        for (place, trial) in person["answers"]
            .as_object()
            .into_iter()
            .flatten()
            .filter(|(_, trial)| trial["endTime"].as_f64() > Some(0.0))
        {
            let (component, responses) = (
                place.rsplit_once('_').map_or(&**place, |(name, _)| name),
                trial["answer"].as_object().into_iter().flatten(),
            );
            let said = Vec::from_iter(responses.filter_map(|(id, own)| {
                Some((
                    &**id,
                    own.as_str().map_or_else(|| own.as_f64().map(|own| own.to_string()), |text| Some(text.into()))?,
                ))
            }));
            let row = |name: &str, answer: Option<&String>| {
                let is_option =
                    items[name]["options"].as_array().is_some_and(|options| options.contains(&json!(answer)));
                let is_skipped = answer.is_none_or(|text| !is_option && text.eq_ignore_ascii_case("skip"));
                let status = is_skipped.then_some(if trial["timedOut"] == true { "cut_off" } else { "refused" });
                json!({"reader": reader, "name": name, "answer": answer, "text": answer, "rating": answer.and_then(|text| text.split(' ').next()), "status": status})
            };
            if items.contains_key(component) {
                let mut own = row(
                    component,
                    said.iter()
                        .find(|(id, _)| *id == component)
                        .or(said.iter().find(|(_, text)| !text.starts_with(['[', '{'])))
                        .map(|(_, text)| text),
                );
                (own["clicks"], own["seconds"]) = (
                    clicks(trial).into(),
                    json!(
                        trial["endTime"]
                            .as_f64()
                            .zip(trial["startTime"].as_f64())
                            .map(|(end, start)| (end - start) / 1e3)
                    ),
                );
                rows.push(own);
            } else {
                rows.extend(said.iter().filter(|(id, _)| items.contains_key(id)).map(|(id, text)| row(id, Some(text))));
            }
        }
    }
    Some(rows)
        .filter(|rows| !rows.is_empty())
        .map(Some)
        .ok_or(Error::file(file, "none of its components or responses has the name of one of this study's items"))
}
