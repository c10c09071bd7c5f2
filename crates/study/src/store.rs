//! The SQLite file that holds a study's trials and every raw reply.

use std::path::Path;
use std::time::Duration;

use foldhash::HashMap;
use llm::{Ending, Reply};
use rusqlite::{Connection, OptionalExtension, Row, Transaction, TransactionBehavior, params};
use serde::de::DeserializeOwned;
use serde_json::json;

use crate::design::Design;
use crate::plan::Plan;
use crate::records::{Answer, Code, Place, Records};
use crate::{Click, Error, Reader, Result, Stimulus, Trial};

const FORMAT: u32 = 2;
/// "Chst", by which the file is known for a study's.
const APPLICATION: u32 = 0x4368_7374;

/// An open store. Several programs may have it open at once.
pub(crate) struct Store(pub Connection);

/// A trial's id, a reader's number and a sample.
pub(crate) type Key<'a> = (&'a str, i64, usize);

/// For each trial and sample that a reader has begun: nothing if it is finished, and otherwise its replies so far.
pub(crate) type Begun = HashMap<(String, usize), Option<Vec<String>>>;

pub(crate) fn parsed<T: DeserializeOwned>(row: &Row, column: usize) -> Result<T> {
    Ok(serde_json::from_str(row.get_ref(column)?.as_str().unwrap_or_default())?)
}

fn word<T: DeserializeOwned>(row: &Row, column: usize) -> Result<T> {
    Ok(serde_json::from_value(row.get::<_, String>(column)?.into())?)
}

pub(crate) fn count(row: &Row, column: usize) -> Result<usize> {
    Ok(row.get::<_, u32>(column)? as usize)
}

impl Store {
    /// Opens the file, and makes its tables if it is new.
    pub fn open(path: &Path) -> Result<Self> {
        let store = Self(Connection::open(path)?);
        store.0.busy_timeout(Duration::from_secs(60))?;
        let number = |name: &str| store.0.pragma_query_value(None, name, |row| row.get::<_, u32>(0));
        match [number("application_id")?, number("user_version")?, number("schema_version")?] {
            [APPLICATION, FORMAT, _] => {}
            // Format 1 lacks only the tables of participants and clicks.
            [0, 0, 0] | [APPLICATION, 1, _] => store.0.execute_batch(&format!(
                "BEGIN IMMEDIATE; {} PRAGMA application_id = {APPLICATION}; PRAGMA user_version = {FORMAT}; COMMIT;",
                include_str!("store.sql")
            ))?,
            [APPLICATION, other, _] => {
                return Err(Error::file(
                    path,
                    format!("it is in format {other}, and this version of Chartsight reads up to format {FORMAT}"),
                ));
            }
            _ => return Err(Error::file(path, "it is not a study's store")),
        }
        // A reply is in the log once it is written, whatever then happens to this program.
        store.0.execute_batch("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA foreign_keys = ON;")?;
        Ok(store)
    }

    /// All that is done until this is committed is done whole or not at all.
    pub fn transaction(&self) -> Result<Transaction<'_>> {
        Ok(Transaction::new_unchecked(&self.0, TransactionBehavior::Immediate)?)
    }

    pub fn rows<T, All: FromIterator<T>>(
        &self,
        query: &str,
        parameters: impl rusqlite::Params,
        read: impl FnMut(&Row) -> Result<T>,
    ) -> Result<All> {
        self.0.prepare(query)?.query_and_then(parameters, read)?.collect()
    }

    /// The design that the current trials came from.
    pub fn design(&self) -> Result<Option<Design>> {
        let text: Option<String> =
            self.0.query_row("SELECT text FROM designs ORDER BY id DESC LIMIT 1", [], |row| row.get(0)).optional()?;
        text.as_deref().map(Design::parse).transpose()
    }

    /// Each current trial, with its number of answers.
    pub fn current(&self) -> Result<HashMap<String, usize>> {
        let query = "SELECT id, (SELECT count(*) FROM replies WHERE trial = id AND turn = 0) FROM trials WHERE position IS NOT NULL";
        self.rows(query, [], |row| Ok((row.get(0)?, count(row, 1)?)))
    }

    /// Makes a plan's trials the current ones. Those that have answers are kept in any case.
    pub fn adopt(&self, design: &Design, plan: &Plan) -> Result<()> {
        let transaction = self.transaction()?;
        self.0.execute("INSERT INTO designs (text) VALUES (?)", [&design.text])?;
        self.0.execute_batch(
            "DELETE FROM trials WHERE id NOT IN (SELECT trial FROM replies);
             DELETE FROM stimuli WHERE id NOT IN (SELECT stimulus FROM trials);
             UPDATE trials SET position = NULL;",
        )?;
        for Stimulus { id, content } in plan.stimuli.values() {
            self.0
                .prepare_cached("INSERT OR IGNORE INTO stimuli VALUES (?, ?)")?
                .execute([id, &content.to_string()])?;
        }
        let insert = "INSERT INTO trials VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET position = excluded.position, condition = excluded.condition";
        for ((Trial { id, stimulus, condition, factors, key }, _), position) in plan.trials.values().zip(0u32..) {
            self.0.prepare_cached(insert)?.execute(params![
                id,
                position,
                stimulus,
                condition,
                json!(factors).to_string(),
                key.to_string()
            ])?;
        }
        Ok(transaction.commit()?)
    }

    /// A reader's number, if it is known.
    pub fn find(&self, Reader { kind, name, address, parameters }: &Reader) -> Result<Option<i64>> {
        let query = "SELECT id FROM readers WHERE (kind, name, address, parameters) = (?, ?, ?, ?)";
        Ok(self
            .0
            .prepare_cached(query)?
            .query_row(params![json!(kind).as_str(), name, address, parameters.to_string()], |row| row.get(0))
            .optional()?)
    }

    /// A reader's number, which it is given if it has none.
    pub fn enrol(&self, reader @ Reader { kind, name, address, parameters }: &Reader) -> Result<i64> {
        let insert = "INSERT OR IGNORE INTO readers (kind, name, address, parameters) VALUES (?, ?, ?, ?)";
        self.0.prepare_cached(insert)?.execute(params![json!(kind).as_str(), name, address, parameters.to_string()])?;
        Ok(self.find(reader)?.ok_or(rusqlite::Error::QueryReturnedNoRows)?)
    }

    pub fn begun(&self, reader: i64) -> Result<Begun> {
        let mut begun = Begun::default();
        let query = "SELECT trial, sample, is_last, iif(is_last, '', text) FROM replies WHERE reader = ? ORDER BY trial, sample, turn";
        self.rows::<(), ()>(query, [reader], |row| {
            let (replies, is_last): (_, bool) =
                (begun.entry((row.get(0)?, count(row, 1)?)).or_insert(Some(Vec::new())), row.get(2)?);
            let text: String = row.get(3)?;
            *replies = replies.take().filter(|_| !is_last).map(|earlier| [earlier, vec![text]].concat());
            Ok(())
        })?;
        Ok(begun)
    }

    /// Stores a reply, unless that turn has one. Returns whether it did.
    pub fn add(
        &self,
        (trial, reader, sample): Key,
        turn: usize,
        is_last: bool,
        reply: &Reply,
        seconds: Option<f64>,
    ) -> Result<bool> {
        let insert = "INSERT OR IGNORE INTO replies VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, strftime('%FT%TZ'))";
        let [asked, said] = reply.tokens.map(|tokens| tokens.map(|tokens| tokens as i64));
        let ending = json!(reply.ending);
        let values = params![
            trial,
            reader,
            sample as i64,
            turn as i64,
            is_last,
            reply.text,
            ending.as_str(),
            reply.is_untempered,
            asked,
            said,
            seconds
        ];
        Ok(self.0.prepare_cached(insert)?.execute(values)? > 0)
    }

    /// Stores where a reader looked, unless that answer has clicks. Returns whether it did.
    pub fn set_clicks(&self, (trial, reader, sample): Key, clicks: &[Click]) -> Result<bool> {
        let values = params![trial, reader, sample as i64, serde_json::to_string(clicks)?];
        Ok(!clicks.is_empty()
            && self.0.prepare_cached("INSERT OR IGNORE INTO clicks VALUES (?, ?, ?, ?)")?.execute(values)? > 0)
    }

    /// Stores what a researcher or a model made of one item of a reply, beside what was there.
    pub fn set_code(
        &self,
        (trial, reader, sample): Key,
        text: &str,
        Code { kind, accuracy, restated, coder }: &Code,
    ) -> Result<()> {
        let insert = "INSERT INTO codes VALUES (?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET type = coalesce(excluded.type, type),
            accuracy = coalesce(excluded.accuracy, accuracy), restated = coalesce(excluded.restated, restated), coder = coalesce(excluded.coder, coder)";
        self.0.prepare_cached(insert)?.execute(params![
            trial,
            reader,
            sample as i64,
            text,
            kind,
            accuracy,
            restated,
            coder
        ])?;
        Ok(())
    }

    /// All that is stored at one moment or, with `only_people`, all but the answers of others.
    pub fn records(&self, only_people: bool) -> Result<Records> {
        let _snapshot = self.0.is_autocommit().then(|| self.0.unchecked_transaction()).transpose()?;
        let trial = |row: &Row| {
            Ok((
                row.get(0)?,
                Trial {
                    id: row.get(0)?,
                    stimulus: row.get(1)?,
                    condition: row.get(2)?,
                    factors: parsed(row, 3)?,
                    key: parsed(row, 4)?,
                },
            ))
        };
        let reader = |row: &Row| {
            Ok((
                row.get(0)?,
                Reader { kind: word(row, 1)?, name: row.get(2)?, address: row.get(3)?, parameters: parsed(row, 4)? },
            ))
        };
        let mut records = Records {
            stimuli: self.rows("SELECT id, content FROM stimuli", [], |row| Ok((row.get(0)?, parsed(row, 1)?)))?,
            trials: self.rows(
                "SELECT id, stimulus, condition, factors, key FROM trials ORDER BY position NULLS LAST, id",
                [],
                trial,
            )?,
            current: self.0.query_row("SELECT count(position) FROM trials", [], |row| row.get::<_, u32>(0))? as usize,
            readers: self.rows("SELECT id, kind, name, address, parameters FROM readers ORDER BY id", [], reader)?,
            ..Records::default()
        };
        let place = |row: &Row| -> Result<Place> {
            let (trial, reader) = (
                records.trials.get_index_of(row.get_ref(0)?.as_str().unwrap_or_default()),
                records.readers.get_index_of(&row.get::<_, i64>(1)?),
            );
            let (trial, reader) = trial.zip(reader).ok_or(rusqlite::Error::QueryReturnedNoRows)?;
            Ok(Place { reader, trial, sample: count(row, 2)? })
        };
        let mut clicks: HashMap<Place, Vec<Click>> =
            self.rows("SELECT * FROM clicks", [], |row| Ok((place(row)?, parsed(row, 3)?)))?;
        let (mut answers, mut earlier) = (Vec::new(), (None, Vec::new()));
        let query = "SELECT trial, reader, sample, is_last, text, ending, is_untempered, seconds, time FROM replies
            WHERE NOT ? OR reader IN (SELECT id FROM readers WHERE kind = 'person') ORDER BY trial, reader, sample, turn";
        self.rows::<(), ()>(query, [only_people], |row| {
            let place = place(row)?;
            if earlier.0 != Some(place) {
                earlier = (Some(place), Vec::new());
            }
            if row.get(3)? {
                let reply = Reply {
                    text: row.get(4)?,
                    ending: word::<Ending>(row, 5)?,
                    is_untempered: row.get(6)?,
                    ..Reply::default()
                };
                answers.push(Answer {
                    place,
                    earlier: std::mem::take(&mut earlier.1),
                    reply,
                    seconds: row.get(7)?,
                    time: row.get(8)?,
                    clicks: clicks.remove(&place).unwrap_or_default(),
                });
            } else {
                earlier.1.push(row.get(4)?);
            }
            Ok(())
        })?;
        answers.sort_by_key(|answer| answer.place);
        let code = |row: &Row| {
            Ok((
                (place(row)?, row.get(3)?),
                Code { kind: row.get(4)?, accuracy: row.get(5)?, restated: row.get(6)?, coder: row.get(7)? },
            ))
        };
        let codes = self.rows("SELECT * FROM codes", [], code)?;
        let participants = self
            .participants()?
            .into_iter()
            .filter_map(|person| Some((records.readers.get_index_of(&person.reader)?, person)))
            .collect();
        (records.answers, records.codes, records.participants) = (answers, codes, participants);
        Ok(records)
    }
}
