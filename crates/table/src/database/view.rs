//! A database's table as a file of the same cells would be read, and the queries over it.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};

use arrow::array::{ArrayRef, StringArray};
use arrow::datatypes::DataType;
use datafusion::logical_expr::LogicalPlan;

use super::dialect::{Dialect, quoted};
use super::unparse::{ends, select, unparse};
use super::{Cells, Found};
use crate::read::{Raw, tidy};
use crate::reading::{Reading, Spellings, as_text};
use crate::scan::{Origin, Scan};
use crate::typing::Decision;
use crate::{Decimal, Error, Formula, Key, Profile, Query, Rest, Result, Rows, Storage, Table, Value};

/// More rows than this are no chart.
const MOST_ROWS: usize = 3_000_000;
const MOST_SPELLINGS: usize = 1000;
/// Windows cost a sort, which fewer groups than this are not worth.
const MANY_GROUPS: usize = 1000;
const MOST_MATCHES: usize = 2000;

/// The cells of a column of text that are not taken as they are written.
#[derive(Default)]
struct Respelt {
    is_padded: bool,
    cells: BTreeMap<String, Value>,
}

pub(crate) struct Database {
    found: Found,
    readings: Vec<Reading>,
    respelt: Mutex<Vec<Respelt>>,
    /// The tests that rows of totals fail.
    tests: Vec<String>,
}

/// The answers to queries that were run, by their SQL.
pub(crate) type Answered = Mutex<foldhash::HashMap<String, Arc<Mutex<Option<Arc<Cells>>>>>>;

impl Respelt {
    /// Returns whether any is new.
    fn learn(&mut self, cells: &ArrayRef, reading: &Reading) -> Result<bool> {
        let known = (self.is_padded, self.cells.len());
        for (cell, value) in as_text(cells)?.iter().zip(Value::column(&reading.read(cells)?.array)?) {
            let Some(cell) = cell.filter(|&cell| value.text() != Some(cell)) else { continue };
            self.is_padded |= cell.trim_matches(' ') != cell;
            if value.text() != Some(cell.trim_matches(' ')) && self.cells.len() < MOST_SPELLINGS {
                self.cells.insert(cell.trim_matches(' ').into(), value);
            }
        }
        Ok(known != (self.is_padded, self.cells.len()))
    }
}

impl Found {
    /// Where the engine cannot convert a column as a file's would be, it keeps its type in the catalog.
    pub(crate) fn admit(&self, sample: &Raw, decisions: &mut [Decision]) -> Result<()> {
        for (at, decision) in decisions.iter_mut().enumerate().filter(|_| self.dialect != Dialect::Sqlite) {
            let (name, storage) = (&self.columns[at].0, decision.reading.storage());
            if self.is_number(at) && storage == Storage::Time {
                decision.reading = Reading::Number(Decimal::Point);
            } else if self.is_time(at) && storage != Storage::Time {
                return Err(Error::Mismatch {
                    column: name.clone(),
                    holds: "dates",
                    wanted: "have another type in a database".into(),
                });
            } else if !self.is_number(at) && !self.is_time(at) && storage != Storage::Text {
                let is_plain = |cell: &str, value: &Value| match value {
                    Value::Number(number) => cell.parse() == Ok(*number),
                    Value::Time(_) => cell.get(..10).is_some_and(|day| value.to_string().starts_with(day)),
                    _ => true,
                };
                let (cells, values) =
                    (as_text(&sample.columns[at])?, Value::column(&decision.reading.read(&sample.columns[at])?.array)?);
                if !cells.iter().zip(&values).all(|(cell, value)| is_plain(tidy(cell.unwrap_or_default()), value)) {
                    let warning = format!(
                        "\"{name}\" holds {} as text that the database cannot convert, so it stays text; convert it in a view.",
                        storage.holds()
                    );
                    *decision = Decision {
                        reading: Reading::Text(Spellings::default()),
                        unit: None,
                        doubt: None,
                        warning: Some(warning),
                    };
                }
            }
        }
        Ok(())
    }
}

impl Database {
    /// `totals` has the column and the label of each kind of row that is left out.
    pub fn new(found: Found, sample: &Raw, readings: &[Reading], totals: &[(usize, String)]) -> Result<Self> {
        found.engine.adopt(readings)?;
        let respelt = |(cells, reading): (&ArrayRef, &Reading)| {
            let mut own = Respelt::default();
            (reading.storage() == Storage::Text).then(|| own.learn(cells, reading)).transpose().map(|_| own)
        };
        let test = |(column, label): &(usize, String)| {
            Ok(format!("coalesce(trim({}), '') <> {}", found.plain(*column)?, found.dialect.string(label)?))
        };
        Ok(Self {
            respelt: Mutex::new(sample.columns.iter().zip(readings).map(respelt).collect::<Result<_>>()?),
            tests: totals.iter().map(test).collect::<Result<_>>()?,
            readings: readings.into(),
            found,
        })
    }

    pub fn is_whole(&self) -> bool {
        self.found.is_whole
    }

    fn column(&self, at: usize) -> Result<String> {
        let (found @ Found { dialect, .. }, storage) = (&self.found, self.readings[at].storage());
        let plain = found.plain(at)?;
        match storage {
            _ if *dialect == Dialect::Sqlite => dialect.say("any as read", &[&plain, &at.to_string()]),
            Storage::Text if found.is_number(at) => dialect.say("text column", &[&quoted(&found.columns[at].0)]),
            _ if found.is_number(at) || found.is_time(at) => Ok(plain),
            Storage::Number => dialect.say("text as number", &[&plain]),
            Storage::Time => dialect.say("text as time", &[&plain]),
            Storage::Text => {
                let Respelt { is_padded, cells } = &self.respelt.lock().unwrap_or_else(PoisonError::into_inner)[at];
                let own = if *is_padded { format!("trim({plain})") } else { plain };
                let arms = cells
                    .iter()
                    .map(|(cell, value)| Ok(format!("WHEN {} THEN {} ", dialect.string(cell)?, self.literal(value)?)));
                Ok(if cells.is_empty() {
                    own
                } else {
                    format!("CASE {own} {}ELSE {own} END", arms.collect::<Result<String>>()?)
                })
            }
        }
    }

    fn literal(&self, value: &Value) -> Result<String> {
        match value {
            Value::Null => Ok("NULL".into()),
            Value::Number(number) => self.found.dialect.number(*number),
            Value::Time(time) => self.found.dialect.time(*time),
            Value::Text(text) => self.found.dialect.string(text),
        }
    }

    /// The rows that a plan scans. A table is unpivoted by a join with the numbers of its folded columns.
    fn scan(&self, scan: &Scan) -> Result<String> {
        let keys = scan.keys.as_ref().map(|keys| Value::column(keys)).transpose()?.unwrap_or_default();
        let by_fold = |own: &dyn Fn(usize) -> Result<String>| {
            let arms = (0..keys.len()).map(|fold| Ok(format!("WHEN {fold} THEN {} ", own(fold)?)));
            Ok(format!("CASE folds.column1 {}END", arms.collect::<Result<String>>()?))
        };
        let test = if self.tests.is_empty() { String::new() } else { format!(" WHERE {}", self.tests.join(" AND ")) };
        let read =
            select(scan.columns.iter().map(|&at| self.column(at)).collect::<Result<Vec<_>>>()?, &self.found.table)
                + &test;
        let column = |origin: &Origin| match origin {
            Origin::Read(place) => Ok(format!("c{place}")),
            Origin::Key => by_fold(&|fold| self.literal(&keys[fold])),
            Origin::Value => by_fold(&|fold| Ok(format!("c{fold}"))),
        };
        if keys.is_empty() {
            return Ok(read);
        }
        let folds = self
            .found
            .dialect
            .say("folds", &[&Vec::from_iter((0..keys.len()).map(|fold| format!("({fold})"))).join(", ")])?;
        Ok(select(
            scan.origins.iter().map(column).collect::<Result<Vec<_>>>()?,
            &format!("({read}) AS t CROSS JOIN {folds}"),
        ))
    }

    fn fetch(
        &self,
        plan: &LogicalPlan,
        scan: &Scan,
        wanted: Option<usize>,
        answered: Option<&Answered>,
    ) -> Result<Arc<Cells>> {
        let all = unparse(plan, &self.scan(scan)?, self.found.dialect)?;
        let sql = format!("{} LIMIT {}", wanted.map_or(all.clone(), |count| ends(&all, plan, count)), MOST_ROWS + 1);
        let place = answered
            .map(|all| all.lock().unwrap_or_else(PoisonError::into_inner).entry(sql.clone()).or_default().clone())
            .unwrap_or_default();
        let mut place = place.lock().unwrap_or_else(PoisonError::into_inner);
        let cells = place.clone().map_or_else(|| self.found.engine.rows(&sql).map(Arc::new), Ok)?;
        if cells.len() > MOST_ROWS {
            return Err(Error::Limit {
                what: "the number of groups".into(),
                limit: "3 million; filter the rows or choose a coarser column".into(),
            });
        }
        Ok(place.insert(cells).clone())
    }

    /// A spelling that the sample lacks shows as a group of its own. Returns whether an answer has any such.
    fn learn_spellings(&self, profile: &Profile, keys: &[Key], cells: &Cells) -> Result<bool> {
        let (mut respelt, mut is_new) = (self.respelt.lock().unwrap_or_else(PoisonError::into_inner), false);
        for (place, key) in keys.iter().enumerate() {
            if let Key::Value(Formula::Column(name)) = key
                && let Ok(at) = profile.position(name)
                && self.readings[at].storage() == Storage::Text
            {
                let own = StringArray::from_iter(cells.iter().map(|row| row.get(place)?.as_deref()));
                is_new |= respelt[at].learn(&(Arc::new(own) as ArrayRef), &self.readings[at])?;
            }
        }
        Ok(is_new)
    }

    pub fn run(&self, table: &Table, query: &Query, plan: &LogicalPlan, scan: &Scan) -> Result<Rows> {
        let is_many = |name: &str| table.profile().column(name).is_ok_and(|own| own.distinct > MANY_GROUPS);
        let wanted =
            query.ends.filter(|_| matches!(&query.keys[..], [Key::Value(Formula::Column(own))] if is_many(own)));
        let fetch = || self.fetch(plan, scan, wanted, table.answered.as_deref());
        let mut cells = fetch()?;
        if self.learn_spellings(table.profile(), &query.keys, &cells)? {
            cells = fetch()?;
        }
        let value = |(at, field): (usize, &arrow::datatypes::FieldRef), row: &[Option<String>]| {
            let cell = row.get(at)?.as_deref()?;
            let number = || cell.parse::<f64>().ok().filter(|own| own.is_finite());
            Some(match field.data_type() {
                DataType::Utf8 => cell.into(),
                DataType::Timestamp(..) => Value::Time(number()? as i64),
                _ => number()?.into(),
            })
        };
        let fields = plan.schema().fields();
        let mut rows =
            Vec::from_iter(cells.iter().map(|row| {
                Vec::from_iter(fields.iter().enumerate().map(|field| value(field, row).unwrap_or_default()))
            }));
        // Groups come in no order, nor do a cluster's rows.
        if !query.measures.is_empty() || self.found.dialect == Dialect::Trino {
            rows.sort_unstable();
        }
        let columns: Vec<Vec<Value>> =
            (0..fields.len()).map(|at| rows.iter_mut().map(|row| std::mem::take(&mut row[at])).collect()).collect();
        let rest = |place: usize, kept: f64| {
            let all = cells.first().and_then(|row| row.get(fields.len() + place)?.as_ref()?.parse::<f64>().ok());
            all.filter(|&all| all > 0.0).map_or(0, |all| (all - kept) as usize)
        };
        let numbers = |at: usize| columns.get(at).into_iter().flatten().filter_map(Value::number);
        let rest = Rest {
            groups: rest(0, numbers(1).count() as f64),
            counts: (0..fields.len()).map(|at| rest(1 + at, numbers(at).sum())).collect(),
        };
        Ok(Rows { columns, rest, warnings: Vec::new() })
    }

    /// For each of some columns of text, some of its cells that hold any of the words.
    pub fn search(&self, columns: &[usize], words: &[&str]) -> Result<Vec<ArrayRef>> {
        let test = |at: usize| {
            let each =
                words.iter().take(8).map(|word| self.found.dialect.like(&format!("c{at}"), &format!("%{word}%")));
            Ok(format!("CASE WHEN {} THEN c{at} END", each.collect::<Result<Vec<_>>>()?.join(" OR ")))
        };
        let read = select(columns.iter().map(|&at| self.column(at)).collect::<Result<Vec<_>>>()?, &self.found.table);
        let matches = select((0..columns.len()).map(test).collect::<Result<Vec<_>>>()?, &format!("({read}) AS t"));
        let rows = self.found.engine.rows(&format!("SELECT DISTINCT * FROM ({matches}) AS t LIMIT {MOST_MATCHES}"))?;
        Ok((0..columns.len())
            .map(|at| Arc::new(StringArray::from_iter(rows.iter().map(|row| row.get(at)?.as_deref()))) as _)
            .collect())
    }
}
