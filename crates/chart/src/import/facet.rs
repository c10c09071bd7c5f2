//! Facets by one field, or by rows and columns together.

use serde_json::Value as Json;
use table::{Kind, Storage, Value};

use super::view::{Record, View};
use super::{scale, wrong};
use crate::{Channel, Result};

const MOST_FACETS: usize = 400;

fn joined(row: &Value, column: &Value) -> Value {
    format!("{row}, {column}").as_str().into()
}

/// The facet of a record.
pub(super) fn of(view: &View, record: &Record) -> Value {
    match ["row", "column", "facet"].map(|channel| view.place(channel).map(|place| &record.values[place])) {
        [Some(row), Some(column), _] => joined(row, column),
        values => values.into_iter().flatten().next().cloned().unwrap_or_default(),
    }
}

/// The channel of the facets, and how many stand in a row.
pub(super) fn channel(views: &[View], columns: &Json) -> Result<Option<(Channel, usize)>> {
    let mut found = [None, None, None];
    for (slot, name) in found.iter_mut().zip(["row", "column", "facet"]) {
        let uses: Vec<_> = views.iter().filter_map(|view| Some((view, view.place(name)?))).collect();
        *slot = (!uses.is_empty()).then(|| scale::channel(&uses)).transpose()?.map(|(channel, _)| channel);
    }
    let count = |channel: &Channel| channel.domain.as_ref().map_or(1, Vec::len).max(1);
    if found.iter().flatten().map(count).product::<usize>() > MOST_FACETS {
        return wrong("it has more than the limit of 400 facets");
    }
    let stated = views[0]
        .get("facet")
        .and_then(|facet| facet.json["columns"].as_u64())
        .or(columns.as_u64())
        .filter(|&count| count > 0);
    Ok(match found {
        [Some(rows), Some(columns), _] => {
            let each = |row| columns.domain.iter().flatten().map(move |column| joined(row, column));
            let (title, domain) = (
                format!("{} and {}", rows.title, columns.title),
                Some(rows.domain.iter().flatten().flat_map(each).collect()),
            );
            Some((Channel { title, domain, ..Channel::plain(Kind::Nominal, Storage::Text) }, count(&columns)))
        }
        [Some(rows), ..] => Some((rows, 1)),
        [_, Some(one), _] | [_, _, Some(one)] => {
            Some((one.clone(), stated.map_or(count(&one), |stated| (stated as usize).min(count(&one)))))
        }
        _ => None,
    })
}
