//! Answers and corrections from tables.

use std::path::Path;

use foldhash::HashMap;
use llm::{Ending, Reply};
use serde::Serialize;
use serde_json::{Value as Json, json};

use crate::custom::clicks;
use crate::design::{Cells, Kind};
use crate::records::{Place, Records};
use crate::sheet::{NA, Sheet};
use crate::{Error, Reader, ReaderKind, Result, Study, takeaways};

/// The columns of numbers.
const NUMBERS: [&str; 5] = ["sample", "item", "seconds", "confidence", "rating"];
/// The columns of an export in which "NA" may be what someone wrote.
const WORDS: [&str; 3] = ["reader", "text", "answer"];

/// What an import did.
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct Imported {
    /// The answers that were new.
    pub added: usize,
    /// The answers that were stored already.
    pub known: usize,
    /// The codes that were corrected.
    pub corrected: usize,
    /// The answers that were given their clicks.
    pub looks: usize,
    /// What was passed over in the files, such as other sheets.
    pub warnings: Vec<String>,
}

/// The rows of a file.
struct Source<'a> {
    file: &'a Path,
    rows: usize,
    /// Whether it has a column.
    has: &'a dyn Fn(&str) -> bool,
    cell: &'a dyn Fn(usize, &str) -> Option<String>,
    /// What a message calls a row.
    label: &'a dyn Fn(usize) -> String,
}

/// The first current trial with some levels.
struct First {
    trial: usize,
    /// Whether another with those levels has a different stimulus.
    is_stimulus_open: bool,
    /// Whether another has its options in a different order.
    is_order_open: bool,
}

/// Finds the trial that an imported row is about.
struct Matcher<'a> {
    records: &'a Records,
    /// The factors that the file has columns for.
    factors: Vec<&'a String>,
    /// For each set of their levels.
    firsts: HashMap<Vec<String>, First>,
}

impl<'a> Matcher<'a> {
    fn new(records: &'a Records, has: impl Fn(&str) -> bool) -> Self {
        let factors: Vec<&String> =
            records.trials.values().take(1).flat_map(|trial| trial.factors.keys()).filter(|name| has(name)).collect();
        let mut firsts = HashMap::default();
        for (at, trial) in records.trials.values().take(records.current).enumerate() {
            let first = firsts
                .entry(factors.iter().map(|name| table::fold(trial.level(name))).collect())
                .or_insert(First { trial: at, is_stimulus_open: false, is_order_open: false });
            first.is_stimulus_open |= records.trials[first.trial].stimulus != trial.stimulus;
            first.is_order_open |= records.trials[first.trial].key != trial.key;
        }
        Self { records, factors, firsts }
    }

    fn find(&self, cell: Cells) -> Result<usize, String> {
        if let Some(id) = cell("trial") {
            return self.records.trials.get_index_of(&id).ok_or(format!("this study has no trial {id}"));
        }
        let unsaid = |what: &str| {
            let names = Vec::from_iter(self.records.trials[0].factors.keys().map(String::as_str));
            format!("it does not say {what}; give a column trial, or more of {}", names.join(", "))
        };
        match self
            .firsts
            .get(&Vec::from_iter(self.factors.iter().map(|name| table::fold(&cell(name).unwrap_or_default()))))
        {
            Some(First { is_stimulus_open: true, .. }) => Err(unsaid("which stimulus it is about")),
            Some(First { is_order_open: true, .. }) if cell("reply").is_some() => {
                Err(unsaid("in which order its reply's options were shown"))
            }
            Some(first) => Ok(first.trial),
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

/// What a reply keeps when it goes through a table, whose reader trims cells and composes accents.
fn essence(reply: &str) -> String {
    let kept: String = table::fold(reply)
        .chars()
        .filter(|&c| !c.is_whitespace() && !matches!(c, '\0' | '\u{feff}' | '\u{200b}'))
        .collect();
    if kept.eq_ignore_ascii_case(NA) { String::new() } else { kept }
}

impl Study {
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
        let before = self.records(false)?;
        let converted = |rows: Vec<Json>, imported: &mut Imported| {
            let cell = |row: usize, name: &str| {
                Some(&rows[row][name])
                    .filter(|own| !own.is_null())
                    .map(|own| own.as_str().map_or_else(|| own.to_string(), Into::into))
            };
            // These rows are not the file's own, so their numbers would tell the user nothing.
            let label = |row: usize| format!("the answer of {} to {}", rows[row]["reader"], rows[row]["name"]);
            let source = Source { file, rows: rows.len(), has: &|name| name == "name", cell: &cell, label: &label };
            self.import_rows(kind, &source, &before, imported)
        };
        if let Some(rows) = kind.has_items.then(|| clicks::of_revisit(file, &before)).transpose()?.flatten() {
            return converted(rows, imported);
        }
        let sheet = Sheet::open(file)?;
        imported.warnings.extend(sheet.warnings().iter().map(|own| format!("{}: {own}", file.display())));
        if kind.has_items && ["x", "y", "image"].iter().all(|name| sheet.has(name)) {
            return converted(clicks::of_points(file)?, imported);
        }
        let is_export = sheet.has("trial") && sheet.has("status");
        let cell = |row: usize, name: &str| {
            if NUMBERS.contains(&name) {
                return sheet.number(row, name);
            }
            let text = sheet.text(row, name).filter(|&text| text != NA || !is_export || WORDS.contains(&name))?;
            Some(text.strip_prefix('\'').filter(|rest| scene::inert(rest) == text).unwrap_or(text).to_owned())
        };
        let label = |row: usize| format!("row {} of the data", row + 1);
        let source = Source { file, rows: sheet.rows(), has: &|name| sheet.has(name), cell: &cell, label: &label };
        self.import_rows(kind, &source, &before, imported)
    }

    fn import_rows(
        &self,
        kind: &Kind,
        &Source { file, rows, has, cell, label }: &Source,
        before: &Records,
        imported: &mut Imported,
    ) -> Result<()> {
        let fault = |row: usize, cause: String| Error::file(file, format!("{} cannot be used: {cause}", label(row)));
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
            match seen.insert(key, reply.text.clone()).or(stored.get(&key).map(|text| text.to_string())) {
                Some(text) if essence(&text) == essence(&reply.text) => imported.known += 1,
                Some(_) => {
                    return Err(fault(
                        row,
                        "that reader has another reply to that trial, and a reply is never changed".into(),
                    ));
                }
                None => {
                    let earlier: Vec<String> =
                        cell("earlier_replies").and_then(|text| serde_json::from_str(&text).ok()).unwrap_or_default();
                    let time =
                        |text: String| text.parse().ok().filter(|seconds| (0.0..f64::INFINITY).contains(seconds));
                    let seconds = cell("seconds").map(|text| {
                        time(text).ok_or_else(|| fault(row, "its seconds are not a number from 0 up".into()))
                    });
                    let (last, seconds) = (earlier.len(), seconds.transpose()?);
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
