//! A study's answers as a tidy table.

use foldhash::fast::RandomState;
use indexmap::{IndexMap, IndexSet};
use serde_json::{Value as Json, json};

use crate::design::Kind;
use crate::records::{Records, Status};
use crate::{Result, Study};

/// The columns that an export may have beside a design's factors.
pub(crate) const COLUMNS: &str = "trial reader reader_kind address parameters sample is_current condition name group status item text type accuracy \
    coded_by evidence answer correct rating confidence is_hard reply earlier_replies seconds time clicks excluded finished failed_checks prolific_pid study_id session_id";

type Row = IndexMap<String, Json, RandomState>;

/// One row for each coded answer, and one for each reply that holds none.
fn rows<'a>(kind: &Kind, records: &'a Records, has_ids: bool) -> Result<impl Iterator<Item = Row> + use<'a>> {
    let counted: foldhash::HashSet<usize> = records.counted().map(|(at, _)| at).collect();
    Ok(records.answers.iter().zip((kind.code)(records)?).enumerate().flat_map(move |(at, (answer, items))| {
        let (trial, reader) = (records.trial(answer), &records.readers[answer.place.reader]);
        let status = answer.read(|_| (!items.is_empty()).then_some(Status::Answered)).unwrap_or_else(|status| status);
        let head = json!({
            "trial": trial.id, "reader": reader.name, "reader_kind": reader.kind, "address": reader.address, "parameters": reader.parameters.to_string(),
            "sample": answer.place.sample, "is_current": counted.contains(&at), "condition": trial.condition,
        });
        let mut tail = json!({"reply": answer.reply.text, "earlier_replies": answer.earlier, "seconds": answer.seconds, "time": answer.time});
        if !answer.clicks.is_empty() {
            tail["clicks"] = answer.clicks.iter().map(|click| json!(click.map(|part| (f64::from(part) * 100.0).round() / 100.0))).collect();
        }
        let person = records.participants.get(&answer.place.reader).map_or(Json::Null, |person| person.cells(has_ids));
        let cells = |json: &Json| Vec::from_iter(json.as_object().into_iter().flatten().map(|(name, value)| (name.clone(), value.clone())));
        let row = |(place, fields): (usize, crate::records::Fields)| {
            let factors = trial.factors.iter().map(|(name, level)| (name.clone(), json!(level)));
            let coded = [("status", json!(status))].into_iter().chain(fields).map(|(name, value)| (name.to_owned(), value));
            // The raw reply stands once, beside its first answer.
            cells(&head).into_iter().chain(factors).chain(coded).chain(cells(if place == 0 { &tail } else { &Json::Null })).chain(cells(&person)).collect()
        };
        Vec::from_iter(if items.is_empty() { vec![Vec::new()] } else { items }.into_iter().enumerate().map(row))
    }))
}

impl Study {
    /// Every answer as CSV, and only with `has_ids` the ids by which people were recruited.
    pub fn to_csv(&self, has_ids: bool) -> Result<Vec<u8>> {
        let (kind, records) = (self.stored_design()?.0.kind, self.records(false)?);
        // The widest row sets the order of the columns, and the others may add to them.
        let mut names = IndexSet::<String, RandomState>::default();
        for row in rows(kind, &records, has_ids)? {
            if row.keys().any(|name| !names.contains(name)) {
                let own = IndexSet::<_, RandomState>::from_iter(row.into_keys());
                names = if own.len() > names.len() { &own | &names } else { &names | &own };
            }
        }
        names.extend(["trial", "reader", "reply"].map(str::to_owned));
        let text = |cell: Option<&Json>| match cell {
            Some(Json::String(text)) => scene::inert(text),
            Some(Json::Array(items)) if items.is_empty() => String::new(),
            Some(Json::Null) | None => String::new(),
            Some(other) => other.to_string(),
        };
        let mut writer = csv::Writer::from_writer(Vec::new());
        writer.write_record(names.iter().map(|name| scene::inert(name))).expect("memory takes any bytes");
        rows(kind, &records, has_ids)?.for_each(|row| {
            writer.write_record(names.iter().map(|name| text(row.get(name)))).expect("the rows are alike in length")
        });
        Ok(writer.into_inner().expect("memory takes any bytes"))
    }

    /// The same as JSON Lines.
    pub fn to_json_lines(&self, has_ids: bool) -> Result<Vec<u8>> {
        let records = self.records(false)?;
        Ok(rows(self.stored_design()?.0.kind, &records, has_ids)?
            .flat_map(|row| (json!(row).to_string() + "\n").into_bytes())
            .collect())
    }
}
