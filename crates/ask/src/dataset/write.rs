//! Cases and their tables as files.

use std::path::Path;

use serde_json::json;
use table::{Table, Value};

use crate::{Error, Proposal, Result, cases};

/// A case's table keeps no more rows than this, which say all that the steps know of it.
const MOST_ROWS: usize = 5000;

/// A table's path in a set, and its first rows as plain CSV. It keeps its name, which says what its rows are.
pub(super) fn table(table: &Table) -> Result<(String, Vec<u8>)> {
    let (profile, mut writer) = (table.profile(), csv::Writer::from_writer(Vec::new()));
    let cell = |cell: &Value| if *cell == Value::Null { String::new() } else { cell.to_string() };
    let names = Vec::from_iter(profile.columns.iter().map(|column| column.name.clone()));
    let written = [names]
        .into_iter()
        .chain(table.head(MOST_ROWS).iter().map(|row| row.iter().map(cell).collect()))
        .try_for_each(|row| writer.write_record(row));
    let failed = |cause: String| Error::file(profile.name.as_ref(), cause);
    written.map_err(|error| failed(error.to_string()))?;
    let bytes = writer.into_inner().map_err(|error| failed(error.to_string()))?;
    let name =
        String::from_iter(profile.name.chars().take(60).map(|own| if own.is_alphanumeric() { own } else { '_' }));
    Ok((
        format!(
            "tables/{:016x}/{}.csv",
            twox_hash::XxHash3_64::oneshot(&bytes),
            if name.is_empty() { "table" } else { &name }
        ),
        bytes,
    ))
}

pub(super) fn case(
    id: &str,
    table: &str,
    turns: &[String],
    [split, wording]: [&str; 2],
    proposal: &Proposal,
) -> String {
    let question = if let [only] = turns { json!(only) } else { json!(turns) };
    let (gold, steps) = ([proposal.chart.view()], &proposal.steps);
    json!({"id": id, "table": table, "question": question, "split": split, "wording": wording, "gold": gold, "steps": steps}).to_string() + "\n"
}

/// A user's word that a chart is the right answer to a question: its table's path and contents, and its line of `cases.jsonl`.
pub fn correction(data: &Table, turns: &[String], proposal: &Proposal) -> Result<(String, Vec<u8>, String)> {
    if turns.iter().all(|turn| turn.trim().is_empty()) {
        return Err(Error::NoCase("it needs a question"));
    } else if proposal.chart.unpivot().is_some() {
        return Err(Error::NoCase("training does not take a table with a column for each period"));
    }
    let (path, bytes) = table(data)?;
    let id = format!("{:016x}", twox_hash::XxHash3_64::oneshot(json!([path, turns]).to_string().as_bytes()));
    let line = case(&id, &path, turns, ["train", "corrected"], proposal);
    Ok((path, bytes, line))
}

/// The lines of a `cases.jsonl`, which need not exist, with this one last and in place of any that has its id.
pub fn amended(file: &Path, line: &str) -> Result<Vec<String>> {
    let earlier = if file.exists() { cases::text(file)? } else { String::new() };
    let id = |line: &str| serde_json::from_str::<serde_json::Value>(line).ok().map(|case| case["id"].clone());
    let replaced = id(line);
    let others = earlier.lines().filter(|own| !own.trim().is_empty() && id(own) != replaced);
    Ok(others.chain([line]).map(String::from).collect())
}
