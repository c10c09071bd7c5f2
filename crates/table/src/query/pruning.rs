//! Leaves out the files of a folder whose partitions a filter rules out.

use std::collections::BTreeMap;

use arrow::array::{AsArray, RecordBatch};

use super::{engine, plan};
use crate::{Condition, Filter, Profile, Result, Table};

/// The pieces that may hold a row that passes, and never none. `profile` describes the table after any unpivoting.
pub(super) fn pieces(table: &Table, profile: &Profile, filter: &Filter) -> Result<Vec<usize>> {
    if table.pieces() == 1 {
        return Ok(vec![0]);
    }
    let name = |condition: &Condition| Some(&profile.column(&condition.column).ok()?.name);
    let mut known = BTreeMap::new();
    for name in filter.conditions().filter_map(name) {
        if !known.contains_key(name) {
            let place = table.profile().columns.iter().position(|own| own.name == *name);
            known.extend(place.and_then(|place| table.constants(place)).map(|cells| (name, cells)));
        }
    }
    // Without its other conditions a filter only keeps more.
    let looser = filter.retaining(|condition| name(condition).is_some_and(|name| known.contains_key(name)));
    let Some(test) = plan::test(&looser, profile)? else { return Ok((0..table.pieces()).collect()) };
    let passed = engine::evaluate(test, &RecordBatch::try_from_iter(known)?)?;
    let kept = Vec::from_iter((0..).zip(passed.as_boolean()).filter(|own| own.1 == Some(true)).map(|own| own.0));
    Ok(if kept.is_empty() { vec![0] } else { kept })
}
