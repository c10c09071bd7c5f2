//! Who has taken part, how far they have come, and who is left out.

use indexmap::IndexMap;
use rusqlite::{OptionalExtension, Row, params};
use serde::{Deserialize, Serialize};
use serde_json::{Value as Json, json};

use super::allot::Page;
use super::protocol::Exclusion;
use crate::records::Records;
use crate::report::Section;
use crate::store::{Store, count, parsed};
use crate::{Error, Result, Study};

/// Someone who has not answered for so many seconds has probably left.
const PATIENCE: f64 = 1800.0;
const MOST_LISTED: usize = 200;
const QUERY: &str =
    "SELECT reader, name, token, recruitment, cell, pages, done, since, consented, failed_checks, demographics
    FROM participants JOIN readers ON id = reader";

/// The parameters that Prolific adds to a study's address.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[allow(missing_docs, reason = "the names are Prolific's")]
pub struct Recruitment {
    pub prolific_pid: Option<String>,
    pub study_id: Option<String>,
    pub session_id: Option<String>,
}

pub(crate) struct Participant {
    pub reader: i64,
    pub name: String,
    pub token: String,
    pub recruitment: Recruitment,
    /// Their levels of the factors between subjects.
    pub cell: String,
    pub pages: Vec<Page>,
    /// How many of those are behind them.
    pub done: usize,
    /// When they were sent the page that they are on, in seconds since 1970.
    pub since: f64,
    pub consented: String,
    pub failed_checks: usize,
    pub demographics: IndexMap<String, String>,
    /// Why the report leaves them out.
    pub excluded: Option<&'static str>,
}

pub(super) fn now() -> f64 {
    std::time::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs_f64()
}

impl Participant {
    fn read(row: &Row) -> Result<Self> {
        Ok(Self {
            reader: row.get(0)?,
            name: row.get(1)?,
            token: row.get(2)?,
            recruitment: parsed(row, 3)?,
            cell: row.get(4)?,
            pages: parsed(row, 5)?,
            done: count(row, 6)?,
            since: row.get(7)?,
            consented: row.get(8)?,
            failed_checks: count(row, 9)?,
            demographics: parsed(row, 10)?,
            excluded: None,
        })
    }

    pub fn is_finished(&self) -> bool {
        self.done >= self.pages.len()
    }

    pub fn is_active(&self) -> bool {
        !self.is_finished() && now() - self.since < PATIENCE
    }

    /// Their columns in an export.
    pub fn cells(&self, has_ids: bool) -> Json {
        let mut cells =
            json!({"excluded": self.excluded, "finished": self.is_finished(), "failed_checks": self.failed_checks});
        self.demographics.iter().for_each(|(name, answer)| cells[format!("person_{name}")] = json!(answer));
        json!(self.recruitment)
            .as_object()
            .into_iter()
            .flatten()
            .filter(|_| has_ids)
            .for_each(|(name, id)| cells[name] = id.clone());
        cells
    }
}

impl Store {
    pub(crate) fn participants(&self) -> Result<Vec<Participant>> {
        self.rows(&format!("{QUERY} ORDER BY reader"), [], Participant::read)
    }

    /// The participant with a `token` or a `recruit`.
    pub(super) fn participant(&self, column: &'static str, value: &str) -> Result<Option<Participant>> {
        self.0
            .prepare_cached(&format!("{QUERY} WHERE {column} = ?"))?
            .query_and_then([value], Participant::read)?
            .next()
            .transpose()
    }

    pub(super) fn admit(
        &self,
        reader: i64,
        token: &str,
        recruitment: &Recruitment,
        cell: &str,
        pages: &[Page],
    ) -> Result<()> {
        let insert = "INSERT INTO participants VALUES (?, ?, ?, ?, ?, ?, 0, ?, strftime('%FT%TZ'), 0, '{}')";
        let values = params![
            reader,
            token,
            recruitment.prolific_pid,
            json!(recruitment).to_string(),
            cell,
            json!(pages).to_string(),
            now()
        ];
        Ok(self.0.prepare_cached(insert)?.execute(values).map(drop)?)
    }

    pub(super) fn update(
        &self,
        Participant { reader, done, since, failed_checks, demographics, .. }: &Participant,
    ) -> Result<()> {
        let update =
            "UPDATE participants SET done = ?, since = ?, failed_checks = ?, demographics = ? WHERE reader = ?";
        let values = params![*done as i64, since, *failed_checks as i64, json!(demographics).to_string(), reader];
        Ok(self.0.prepare_cached(update)?.execute(values).map(drop)?)
    }
}

impl Records {
    pub(crate) fn exclude(&mut self, rules: Exclusion) {
        for (&reader, person) in &mut self.participants {
            let own = self.answers[self.answers.partition_point(|answer| answer.place.reader < reader)..]
                .iter()
                .take_while(|answer| answer.place.reader == reader);
            let pace = stats::median(own.filter_map(|answer| answer.seconds).collect());
            let reasons = [
                (rules.failed_checks.is_some_and(|least| person.failed_checks >= least), "failed checks"),
                (rules.faster_than.zip(pace).is_some_and(|(least, pace)| pace < least), "too fast"),
                (rules.unfinished && !person.is_finished(), "unfinished"),
            ];
            person.excluded = reasons.into_iter().find(|(holds, _)| *holds).map(|(_, reason)| reason);
        }
    }

    /// How many joined, finished, and are left out for each reason; and of the rest, how many are in each group and gave each
    /// answer about themselves.
    pub(crate) fn describe_people(&self, closed: &[&str]) -> (Section, Json) {
        let mut counts = IndexMap::<String, usize>::new();
        for person in self.participants.values() {
            let said = closed.iter().filter_map(|name| Some(format!("{name}: {}", person.demographics.get(*name)?)));
            let kept = said
                .chain((!person.cell.is_empty()).then(|| format!("group: {}", person.cell)))
                .filter(|_| person.excluded.is_none());
            let fate = [
                Some("joined".into()),
                person.is_finished().then(|| "finished".into()),
                person.excluded.map(|reason| format!("left out: {reason}")),
            ];
            fate.into_iter().flatten().chain(kept).for_each(|what| *counts.entry(what).or_default() += 1);
        }
        counts.sort_by_cached_key(|what, _| {
            (what != "joined", what != "finished", !what.starts_with("left out"), what.clone())
        });
        let mut section = Section::new(
            "Participants",
            "Those who are left out stay in the store and its exports, with the reason.",
            &["", "People"],
        );
        section.table.extend(counts.iter().map(|(what, count)| vec![what.clone(), count.to_string()]));
        (section, json!(counts))
    }
}

impl Study {
    /// Counts of the participants and of their answers in each condition, and the latest 200 of them.
    pub fn roster(&self) -> Result<Json> {
        let (kind, records) = (self.store.design()?.map(|design| design.kind), self.records(false)?);
        let (people, mut conditions) = (records.participants.values(), IndexMap::<&str, usize>::new());
        records.counted().filter(|(_, answer)| records.is_person(answer)).for_each(|(_, answer)| {
            *conditions.entry(kind.map_or("", |kind| (kind.for_people)(records.trial(answer)))).or_default() += 1
        });
        conditions.sort_keys();
        let count = |is: fn(&&Participant) -> bool| people.clone().filter(is).count();
        let row = |person: &Participant| {
            let Participant { name, cell, pages, done, consented, excluded, .. } = person;
            json!({"name": name, "group": cell, "pages": pages.len(), "done": done, "consented": consented, "excluded": excluded})
        };
        Ok(json!({
            "joined": people.len(), "active": count(|person| person.is_active()), "finished": count(|person| person.is_finished()), "excluded": count(|person| person.excluded.is_some()),
            "answers": conditions.values().sum::<usize>(), "other_answers": records.counted().filter(|(_, answer)| !records.is_person(answer)).count(),
            "conditions": conditions, "participants": Json::from_iter(people.clone().rev().take(MOST_LISTED).map(row)),
        }))
    }

    /// Deletes all that is stored of the person with a pseudonym or a Prolific id, and rewrites the file so that no trace is
    /// left in it. Returns their number of answers.
    pub fn forget(&self, name: &str) -> Result<usize> {
        let (store, transaction) = (&self.store.0, self.store.transaction()?);
        let query = "SELECT min(id), count(*) FROM readers LEFT JOIN participants ON id = reader WHERE kind = 'person' AND ?1 IN (name, recruit)";
        let reader: i64 =
            match store.query_row(query, [name.trim()], |row| Ok((row.get(0)?, row.get::<_, u32>(1)?))).optional()? {
                Some((Some(reader), 1)) => reader,
                Some((Some(_), _)) => {
                    return Err(Error::Run(format!("several people are called \"{name}\", so none is deleted")));
                }
                _ => return Err(Error::Run(format!("no participant is called \"{name}\""))),
            };
        let answers: u32 =
            store.query_row("SELECT count(*) FROM replies WHERE reader = ? AND is_last", [reader], |row| row.get(0))?;
        for table in ["codes", "clicks", "replies", "participants"] {
            store.execute(&format!("DELETE FROM {table} WHERE reader = ?"), [reader])?;
        }
        store.execute("DELETE FROM readers WHERE id = ?", [reader])?;
        transaction.commit()?;
        store.execute_batch("VACUUM; PRAGMA wal_checkpoint(TRUNCATE);")?;
        Ok(answers as usize)
    }
}
