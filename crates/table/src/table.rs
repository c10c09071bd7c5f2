//! A typed table: held in memory, streamed from its files, or left in its database.

use std::io::Read;
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};

use arrow::array::ArrayRef;
use rayon::prelude::*;

use crate::database::{Answered, Database, Found};
use crate::read::{self, Bytes, Pieces, Raw, Sheet, Use};
use crate::reading::{Reading, Typed};
use crate::totals::{Audit, Totals};
use crate::typing::{Conventions, Decision, Evidence};
use crate::{Column, Error, Kind, Profile, ReadOptions, Result};

/// The most cells that [`Table::holding`] keeps in memory, at 8 to 16 bytes each.
pub(crate) const MOST_HELD_CELLS: usize = 20_000_000;

/// Told how many pieces of a streamed table have been read, and of how many.
type Watcher = Arc<dyn Fn(usize, usize) + Send + Sync>;

/// A table. Clones share their data.
#[derive(Clone)]
pub struct Table {
    pub(crate) inner: Arc<Inner>,
    /// Columns of a streamed table that have been read already, and their pieces.
    held: Option<Arc<(Vec<usize>, Vec<Piece>)>>,
    /// What a database has answered already.
    pub(crate) answered: Option<Arc<Answered>>,
    watcher: Option<(Watcher, Arc<AtomicUsize>)>,
}

pub(crate) struct Inner {
    profile: Profile,
    warnings: Vec<String>,
    readings: Vec<Reading>,
    doubts: Vec<Option<Error>>,
    totals: Totals,
    /// Every row, unless there is a stream or a database.
    sample: Piece,
    stream: Option<Arc<dyn Pieces>>,
    pub database: Option<Database>,
    pub counts: OnceLock<Result<Vec<usize>>>,
}

/// Some rows of some columns.
pub(crate) struct Piece {
    pub columns: Vec<Typed>,
    pub rows: usize,
    pub short_rows: usize,
}

impl Piece {
    fn project(&self, places: impl Iterator<Item = usize>) -> Self {
        Self { columns: places.map(|place| self.columns[place].clone()).collect(), ..*self }
    }
}

fn typed(raw: Raw, columns: &[usize], readings: &[Reading], totals: &Totals) -> Result<Piece> {
    let raw = totals.remove(raw)?;
    let typed = raw.columns.par_iter().zip(columns).map(|(cells, &index)| readings[index].read(cells));
    Ok(Piece { columns: typed.collect::<Result<_>>()?, rows: raw.rows, short_rows: raw.short_rows })
}

/// Decides how to read each column. What the sample leaves ambiguous, the rest of the file may settle.
pub(crate) fn decide(sheet: &Sheet, stated: &[Option<Kind>], options: &ReadOptions) -> Result<Vec<Decision>> {
    let gather = |(cells, stated): (_, &Option<Kind>)| match stated {
        Some(_) => Evidence::gather(cells),
        None => Evidence::gather_enough(cells),
    };
    let mut evidence = sheet.sample.columns.par_iter().zip(stated).map(gather).collect::<Result<Vec<_>>>()?;
    let decide = |evidence: &[Evidence]| {
        let conventions = Conventions::new(evidence, options, sheet.decimal);
        let columns = evidence.iter().zip(&sheet.names).zip(stated);
        columns
            .map(|((evidence, name), stated)| evidence.decide(name, *stated, &conventions))
            .collect::<Result<Vec<_>>>()
    };
    let decisions = decide(&evidence)?;
    let doubted: Vec<usize> = (0..decisions.len()).filter(|&index| decisions[index].doubt.is_some()).collect();
    let Some(stream) = sheet.stream.as_ref().filter(|_| !doubted.is_empty()) else { return Ok(decisions) };
    for piece in 0..stream.count() {
        for (cells, &index) in stream.read(piece, &doubted)?.columns.iter().zip(&doubted) {
            evidence[index].merge(&Evidence::gather(cells)?);
        }
    }
    decide(&evidence)
}

fn find_totals(sheet: &mut Sheet, readings: &[Reading]) -> Result<Totals> {
    let Some(mut audit) = Audit::of(&sheet.sample, readings) else { return Ok(Totals::default()) };
    let columns = audit.columns.clone();
    match &sheet.stream {
        None => audit.add(&sheet.sample.project(&columns))?,
        Some(stream) => (0..stream.count()).try_for_each(|piece| audit.add(&stream.read(piece, &columns)?))?,
    }
    Ok(audit.verdict(&sheet.names, &mut sheet.warnings))
}

impl Table {
    /// Reads a file (CSV or TSV, a workbook, JSON, JSON Lines or Parquet, any of them also gzipped), or a folder or a pattern of such
    /// files. Or connects to a table in a SQLite file or at a `postgres://` or `trino://` address.
    pub fn open(path: &Path, options: &ReadOptions) -> Result<Self> {
        if let Some(mut found) = Found::open(path, options.sheet.as_deref())? {
            return Self::new(&found.name.clone(), found.sheet()?, Some(found), options);
        } else if let Some(files) = read::files(path)? {
            return Self::new(&read::name_of_files(path), read::together(&files, options)?, None, options);
        }
        let name = path.file_prefix().unwrap_or_default().to_string_lossy();
        Self::new(
            &name,
            read::sheet(Bytes::open(path, Use::InPieces)?, read::is_json(path), false, options)?,
            None,
            options,
        )
    }

    /// Reads a file's formats from a stream, such as standard input or bytes in memory.
    pub fn read(name: &str, stream: impl Read, options: &ReadOptions) -> Result<Self> {
        Self::new(name, read::sheet(Bytes::spool(stream, Use::InPieces)?, false, false, options)?, None, options)
    }

    fn new(name: &str, mut sheet: Sheet, found: Option<Found>, options: &ReadOptions) -> Result<Self> {
        let mut stated = vec![None; sheet.names.len()];
        for (column, kind) in &options.types {
            stated[crate::profile::position(column, sheet.names.iter().map(String::as_str))?] = Some(*kind);
        }
        let mut decisions = decide(&sheet, &stated, options)?;
        found.iter().try_for_each(|found| found.admit(&sheet.sample, &mut decisions))?;
        let readings: Vec<Reading> = decisions.iter().map(|decision| decision.reading.clone()).collect();
        let partial = found.as_ref().filter(|found| !found.is_whole);
        let totals = if partial.is_some() { Totals::default() } else { find_totals(&mut sheet, &readings)? };
        let every: Vec<usize> = (0..readings.len()).collect();
        let sample = typed(sheet.sample.project(&totals.with_labels(&every)), &every, &readings, &totals)?;
        let column = |&i: &usize| {
            Column::of(
                &sheet.names[i],
                &sample.columns[i].array,
                readings[i].storage(),
                decisions[i].unit.clone(),
                stated[i],
            )
        };
        let profile = Profile {
            name: name.to_owned(),
            title: sheet.title,
            rows: sheet
                .stream
                .as_ref()
                .map(|stream| stream.rows())
                .or(partial.map(|found| found.rows))
                .unwrap_or(sample.rows),
            sampled: sample.rows,
            columns: every.par_iter().map(column).collect(),
        };
        let mut warnings = sheet.warnings;
        warnings.extend(decisions.iter().filter_map(|decision| decision.warning.clone()));
        let doubts = decisions.into_iter().map(|decision| decision.doubt).collect();
        let inner = Inner {
            database: found.map(|found| Database::new(found, &sheet.sample, &readings, &totals.0)).transpose()?,
            profile,
            warnings,
            readings,
            doubts,
            totals,
            sample,
            stream: sheet.stream,
            counts: OnceLock::new(),
        };
        Ok(Self { inner: Arc::new(inner), held: None, answered: None, watcher: None })
    }

    /// What is known of the table.
    pub fn profile(&self) -> &Profile {
        &self.inner.profile
    }

    /// Its first rows.
    pub fn head(&self, count: usize) -> Vec<Vec<crate::Value>> {
        self.inner.sample.cells(0, count).unwrap_or_default()
    }

    /// About how much memory its cells take.
    pub fn bytes(&self) -> usize {
        let pieces = self.held.iter().flat_map(|held| &held.1).chain([&self.inner.sample]);
        pieces.flat_map(|piece| &piece.columns).map(|column| column.array.get_array_memory_size()).sum()
    }

    /// What was passed over while reading. Cells that could not be read are reported by the queries that meet them.
    pub fn warnings(&self) -> &[String] {
        &self.inner.warnings
    }

    /// Reports the progress of each pass over a streamed table, as pieces read and pieces in all.
    pub fn watched(self, watcher: impl Fn(usize, usize) + Send + Sync + 'static) -> Self {
        Self { watcher: Some((Arc::new(watcher), Arc::default())), ..self }
    }

    /// The same table with these columns in memory, if they fit, so that several queries read the file once. A database is
    /// then asked the same thing only once.
    pub fn holding<'a>(&self, names: impl IntoIterator<Item = &'a str>) -> Result<Self> {
        if self.inner.database.is_some() {
            return Ok(Self { answered: Some(self.answered.clone().unwrap_or_default()), ..self.clone() });
        }
        let mut columns: Vec<usize> = names.into_iter().filter_map(|name| self.profile().position(name).ok()).collect();
        columns.sort_unstable();
        columns.dedup();
        if !self.is_streamed()
            || self.places(&columns).is_some()
            || columns.len() * self.profile().rows > MOST_HELD_CELLS
        {
            return Ok(self.clone());
        }
        let pieces: Vec<Result<Piece>> =
            (0..self.pieces()).into_par_iter().map(|piece| self.piece(piece, &columns)).collect();
        Ok(Self { held: Some(Arc::new((columns, pieces.into_iter().collect::<Result<_>>()?))), ..self.clone() })
    }

    /// Where these columns stand among the held ones, if all are held.
    fn places(&self, columns: &[usize]) -> Option<Vec<usize>> {
        let (held, _) = self.held.as_deref()?;
        columns.iter().map(|column| held.binary_search(column).ok()).collect()
    }

    pub(crate) fn is_streamed(&self) -> bool {
        self.inner.stream.is_some()
    }

    /// Whether a column can be queried: false while its dates or numbers could be read in two ways.
    pub fn can_query(&self, column: &str) -> bool {
        !self.profile().position(column).is_ok_and(|index| self.doubt(index).is_some())
    }

    /// Why a column cannot be queried.
    pub fn doubt(&self, column: usize) -> Option<&Error> {
        self.inner.doubts[column].as_ref()
    }

    pub(crate) fn pieces(&self) -> usize {
        self.inner.stream.as_ref().map_or(1, |stream| stream.count())
    }

    /// Of a column that folders give to the files under them, the value in each piece.
    pub(crate) fn constants(&self, column: usize) -> Option<ArrayRef> {
        let cells = self.inner.stream.as_ref()?.constants(column)?;
        Some(self.inner.readings[column].read(&cells).ok()?.array)
    }

    pub(crate) fn sample(&self, columns: &[usize]) -> Vec<Typed> {
        self.inner.sample.project(columns.iter().copied()).columns
    }

    pub(crate) fn piece(&self, piece: usize, columns: &[usize]) -> Result<Piece> {
        let Inner { stream: Some(stream), readings, totals, .. } = &*self.inner else {
            return Ok(self.inner.sample.project(columns.iter().copied()));
        };
        if let (Some(places), Some(held)) = (self.places(columns), &self.held) {
            return Ok(held.1[piece].project(places.into_iter()));
        }
        let piece = typed(stream.read(piece, &totals.with_labels(columns))?, columns, readings, totals);
        if let Some((watcher, done)) = &self.watcher {
            watcher(done.fetch_add(1, Ordering::Relaxed) % stream.count() + 1, stream.count());
        }
        piece
    }
}
