//! Answers as tidy tables, out and in.

use std::path::Path;

use foldhash::HashMap;
use indexmap::{IndexMap, IndexSet};
use llm::{Ending, Reply};
use serde::Serialize;
use serde_json::{Value as Json, json};
use table::{Contents, ReadOptions};

use crate::custom::clicks;
use crate::design::{Cells, Kind};
use crate::records::{Place, Records, Status};
use crate::{Error, Reader, ReaderKind, Result, Study, takeaways};

/// The columns that an export may have beside a design's factors.
pub(crate) const COLUMNS: &str = "trial reader reader_kind address parameters sample is_current condition name group status item text type accuracy \
    coded_by evidence answer correct rating confidence is_hard reply earlier_replies seconds time clicks excluded finished failed_checks prolific_pid study_id session_id";

type Row = IndexMap<String, Json>;

/// What an import did.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize)]
pub struct Imported {
    /// The answers that were new.
    pub added: usize,
    /// The answers that were stored already.
    pub known: usize,
    /// The codes that were corrected.
    pub corrected: usize,
    /// The answers that were given their clicks.
    pub looks: usize,
}

/// The rows of a file.
struct Source<'a> {
    file: &'a Path,
    rows: usize,
    /// Whether it has a column.
    has: &'a dyn Fn(&str) -> bool,
    cell: &'a dyn Fn(usize, &str) -> Option<String>,
}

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

/// Finds the trial that an imported row is about.
struct Matcher<'a> {
    records: &'a Records,
    /// The factors that the file has columns for.
    factors: Vec<&'a String>,
    /// The first current trial with each set of their levels, and whether another has a different stimulus.
    firsts: HashMap<Vec<String>, (usize, bool)>,
}

impl<'a> Matcher<'a> {
    fn new(records: &'a Records, has: impl Fn(&str) -> bool) -> Self {
        let factors: Vec<&String> =
            records.trials.values().take(1).flat_map(|trial| trial.factors.keys()).filter(|name| has(name)).collect();
        let mut firsts = HashMap::<_, (usize, bool)>::default();
        for (at, trial) in records.trials.values().take(records.current).enumerate() {
            let (first, is_open) = firsts
                .entry(factors.iter().map(|name| table::fold(trial.level(name))).collect())
                .or_insert((at, false));
            *is_open |= records.trials[*first].stimulus != trial.stimulus;
        }
        Self { records, factors, firsts }
    }

    fn find(&self, cell: Cells) -> Result<usize, String> {
        if let Some(id) = cell("trial") {
            return self.records.trials.get_index_of(&id).ok_or(format!("this study has no trial {id}"));
        }
        match self
            .firsts
            .get(&Vec::from_iter(self.factors.iter().map(|name| table::fold(&cell(name).unwrap_or_default()))))
        {
            Some((first, false)) => Ok(*first),
            Some(_) => {
                let names = Vec::from_iter(self.records.trials[0].factors.keys().map(String::as_str));
                Err(format!(
                    "it does not say which stimulus it is about; give a column trial, or more of {}",
                    names.join(", ")
                ))
            }
            None => Err(format!(
                "no trial has {}",
                self.factors
                    .iter()
                    .map(|name| format!("{name} \"{}\"", cell(name).unwrap_or_default()))
                    .collect::<Vec<_>>()
                    .join(" with ")
            )),
        }
    }
}

fn word<T: serde::de::DeserializeOwned>(text: Option<String>, what: &str) -> Result<Option<T>, String> {
    text.map(|text| {
        serde_json::from_value(text.to_lowercase().into()).map_err(|error| format!("in its {what}, {error}"))
    })
    .transpose()
}

/// Who a row says gave it; a person, unless it says otherwise.
fn reader(cell: Cells) -> Result<Reader, String> {
    let parameters = cell("parameters")
        .map_or(Ok(json!({})), |text| serde_json::from_str(&text))
        .map_err(|_| "its parameters are not JSON")?;
    let name = cell("reader").or_else(|| cell("participant")).ok_or("it names no reader")?;
    Ok(Reader {
        kind: word(cell("reader_kind"), "reader_kind")?.unwrap_or(ReaderKind::Person),
        name,
        address: cell("address").unwrap_or_default(),
        parameters,
    })
}

/// A row's raw reply, or the one that its coded answer stands for.
fn reply(kind: &Kind, trial: &crate::Trial, cell: Cells) -> Result<Reply, String> {
    let status = cell("status").unwrap_or_default();
    let ending = word(Some(status.clone()), "status").ok().flatten().unwrap_or(Ending::Complete);
    let is_blank = ending != Ending::Complete || status == "unparsable";
    let text = cell("reply").or(is_blank.then(String::new)).map_or_else(|| (kind.reply)(trial, cell), Ok)?;
    Ok(Reply { text, ending, ..Reply::default() })
}

impl Study {
    /// Every answer as CSV, and only with `has_ids` the ids by which people were recruited.
    pub fn to_csv(&self, has_ids: bool) -> Result<Vec<u8>> {
        let (kind, records) = (self.stored_design()?.0.kind, self.records(false)?);
        // The widest row sets the order of the columns, and the others may add to them.
        let mut names = IndexSet::<String>::new();
        for row in rows(kind, &records, has_ids)? {
            if row.keys().any(|name| !names.contains(name)) {
                let own = IndexSet::from_iter(row.into_keys());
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

    /// Adds the answers in some tables, and takes the codes that were changed in an export as corrections. If any row
    /// cannot be used, nothing is stored.
    pub fn import(&self, files: &[&Path]) -> Result<Imported> {
        // Trials that nobody has answered may as well follow the design's file. Any others stay as they are.
        let kind = match self.adopt(false) {
            Err(Error::Changed { .. }) => self.stored_design()?.0.kind,
            prepared => {
                // A report of clicks needs their pictures.
                let prepared = prepared?;
                prepared
                    .plan
                    .pictures()
                    .iter()
                    .filter(|_| prepared.design.kind.has_items)
                    .try_for_each(|picture| crate::study::png(&self.folder, picture).map(drop))?;
                prepared.design.kind
            }
        };
        let (transaction, mut imported) = (self.store.transaction()?, Imported::default());
        files.iter().try_for_each(|file| self.import_one(kind, file, &mut imported))?;
        transaction.commit()?;
        Ok(imported)
    }

    fn import_one(&self, kind: &Kind, file: &Path, imported: &mut Imported) -> Result<()> {
        let (options, before) = (ReadOptions::default(), self.records(false)?);
        let converted = |rows: Vec<Json>, imported: &mut Imported| {
            let cell = |row: usize, name: &str| {
                Some(&rows[row][name])
                    .filter(|own| !own.is_null())
                    .map(|own| own.as_str().map_or_else(|| own.to_string(), Into::into))
            };
            self.import_rows(
                kind,
                &Source { file, rows: rows.len(), has: &|name| name == "name", cell: &cell },
                &before,
                imported,
            )
        };
        if let Some(rows) = kind.has_items.then(|| clicks::of_revisit(file, &before)).transpose()?.flatten() {
            return converted(rows, imported);
        }
        let cells = Contents::open(file, &options)
            .and_then(|contents| contents.cells(&options))
            .map_err(|error| Error::file(file, error))?;
        let columns: HashMap<String, usize> =
            cells.names.iter().map(|name| table::words(name).join("_")).zip(0..).collect();
        let cell = |row: usize, name: &str| {
            let text = cells.text(row, *columns.get(name)?);
            Some(text.strip_prefix('\'').filter(|rest| scene::inert(rest) == text).unwrap_or(text).to_owned())
                .filter(|text| !text.is_empty())
        };
        if kind.has_items && ["x", "y", "image"].iter().all(|name| columns.contains_key(*name)) {
            return converted(clicks::of_points(file)?, imported);
        }
        self.import_rows(
            kind,
            &Source { file, rows: cells.rows, has: &|name| columns.contains_key(name), cell: &cell },
            &before,
            imported,
        )
    }

    fn import_rows(
        &self,
        kind: &Kind,
        &Source { file, rows, has, cell }: &Source,
        before: &Records,
        imported: &mut Imported,
    ) -> Result<()> {
        let fault = |row: usize, cause: String| {
            Error::file(file, format!("row {} of the data cannot be used: {cause}", row + 1))
        };
        let matcher = Matcher::new(before, has);
        let stored: HashMap<_, _> =
            before.answers.iter().map(|answer| (before.key(answer.place), answer.reply.text.trim())).collect();
        let (mut turns, mut seen, mut coded) =
            (HashMap::<(usize, i64), usize>::default(), HashMap::default(), Vec::new());
        for row in 0..rows {
            let cell = |name: &str| cell(row, name);
            let (at, reader) =
                matcher.find(&cell).and_then(|at| Ok((at, reader(&cell)?))).map_err(|cause| fault(row, cause))?;
            let (trial, reader) = (&before.trials[at], self.store.enrol(&reader)?);
            // Without a sample's number, a reader's rows about one trial are its samples in turn.
            let stated = cell("sample")
                .map(|sample| sample.parse::<u32>())
                .transpose()
                .map_err(|_| fault(row, "its sample is not a count".into()))?;
            let sample = stated.map_or_else(
                || *turns.entry((at, reader)).and_modify(|turn| *turn += 1).or_default(),
                |sample| sample as usize,
            );
            let key = (&*trial.id, reader, sample);
            coded.push((row, at, reader, sample));
            let clicks: Vec<crate::Click> =
                cell("clicks")
                    .map_or(Ok(Vec::new()), |text| serde_json::from_str(&text))
                    .map_err(|_| fault(row, "its clicks are not a list of [x, y, milliseconds]".into()))?;
            let size = &before.stimuli[&trial.stimulus]["picture"][1];
            if !clicks.iter().all(|click| {
                [0, 1].iter().all(|&axis| (0.0..=size[axis].as_f64().unwrap_or(-1.0)).contains(&click[axis].into()))
            }) {
                return Err(fault(
                    row,
                    format!(
                        "a click lies outside the picture of {}, whose width and height are {size}",
                        trial.level("name")
                    ),
                ));
            }
            imported.looks += usize::from(self.store.set_clicks(key, &clicks)?);
            // A row may only add to a reply that is there: another of its items, or its clicks.
            let adds = cell("item").is_some() || !clicks.is_empty() && cell("answer").is_none();
            if cell("reply").is_none() && adds && (seen.contains_key(&key) || stored.contains_key(&key)) {
                continue;
            }
            let reply = reply(kind, trial, &cell).map_err(|cause| fault(row, cause))?;
            let squeezed = |text: &str| text.split_whitespace().collect::<String>();
            match seen.insert(key, reply.text.clone()).or(stored.get(&key).map(|text| text.to_string())) {
                Some(text) if squeezed(&text) == squeezed(&reply.text) => imported.known += 1,
                Some(_) => {
                    return Err(fault(
                        row,
                        "that reader has another reply to that trial, and a reply is never changed".into(),
                    ));
                }
                None => {
                    let earlier: Vec<String> =
                        cell("earlier_replies").and_then(|text| serde_json::from_str(&text).ok()).unwrap_or_default();
                    let (last, seconds) =
                        (earlier.len(), cell("seconds").and_then(|seconds| seconds.replace(',', ".").parse().ok()));
                    for (turn, text) in earlier.into_iter().enumerate() {
                        self.store.add(key, turn, false, &Reply { text, ..Reply::default() }, None)?;
                    }
                    imported.added += usize::from(self.store.add(key, last, true, &reply, seconds)?);
                }
            }
        }
        if kind.name == takeaways::KIND.name && ["type", "accuracy"].iter().any(|name| has(name)) {
            let records = self.records(false)?;
            let coder = takeaways::Corrector::new(&records)?;
            for (row, trial, reader, sample) in coded {
                let place = Place { reader: records.readers.get_index_of(&reader).unwrap_or_default(), trial, sample };
                if let Some((text, code)) =
                    coder.correction(place, &|name| cell(row, name)).map_err(|cause| fault(row, cause))?
                {
                    self.store.set_code(records.key(place), &text, &code)?;
                    imported.corrected += 1;
                }
            }
        }
        Ok(())
    }
}
