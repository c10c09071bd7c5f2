//! Many files as one table. Columns are matched by name, and a folder named `key=value` gives a column to the files under it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use arrow::array::{Array, ArrayRef, StringArray, UInt32Array, new_null_array};
use arrow::compute::take_arrays;
use arrow::datatypes::DataType;
use foldhash::HashSet;
use indexmap::{IndexMap, IndexSet};
use rayon::prelude::*;

use super::parquet::MOST_HELD_CELLS;
use super::{Bytes, Pieces, Raw, Sheet};
use crate::reading::as_text;
use crate::{Error, ReadOptions, Result, fold};

/// The sample is of so many files, evenly spread.
const SAMPLED_FILES: usize = 100;
const SAMPLED_CELLS: usize = 300_000;

/// Where one file's cells of a column are.
#[derive(Clone)]
enum Place {
    Column(usize),
    /// They are all alike, or all missing.
    Constant(Option<String>),
}

struct Part {
    path: PathBuf,
    places: Vec<Place>,
    rows: usize,
    /// With none, the file is one piece, and is read anew each time.
    stream: Option<Arc<dyn Pieces>>,
}

struct Folder {
    parts: Vec<Part>,
    /// Each a part, and a piece of it.
    pieces: Vec<(usize, usize)>,
    options: ReadOptions,
}

fn blame(path: &Path) -> impl Fn(Error) -> Error {
    move |cause| Error::Unreadable(format!("{}: {cause}", path.display()))
}

fn open(path: &Path, options: &ReadOptions) -> Result<Sheet> {
    super::sheet(Bytes::Path(path.into(), path.metadata()?.len()), super::is_json(path), true, options)
}

/// End to end. Where files differ in the type of a column, it is text, and is typed as any text is.
fn joined(pieces: &[Raw]) -> Result<Raw> {
    let mut pieces = pieces.to_vec();
    for at in 0..pieces.first().map_or(0, |first| first.columns.len()) {
        let present = pieces.iter().map(|piece| &piece.columns[at]).filter(|own| own.null_count() < own.len());
        let kinds = HashSet::from_iter(present.map(|own| own.data_type().clone()));
        let kind = kinds.iter().next().filter(|_| kinds.len() == 1).unwrap_or(&DataType::Utf8);
        for own in pieces.iter_mut().map(|piece| &mut piece.columns[at]).filter(|own| own.data_type() != kind) {
            *own = if *kind == DataType::Utf8 { Arc::new(as_text(own)?) } else { new_null_array(kind, own.len()) };
        }
    }
    Raw::concat(&pieces)
}

impl Part {
    /// Some of the table's columns, given a way to read those that the file has.
    fn arranged(&self, columns: &[usize], read: impl FnOnce(&[usize]) -> Result<Raw>) -> Result<Raw> {
        let own = Vec::from_iter(
            columns
                .iter()
                .filter_map(|&at| if let Some(Place::Column(own)) = self.places.get(at) { Some(*own) } else { None }),
        );
        let raw = read(&own).map_err(blame(&self.path))?;
        let mut read = raw.columns.iter().cloned();
        let column = |&at: &usize| -> Option<ArrayRef> {
            match self.places.get(at) {
                Some(Place::Column(_)) => read.next(),
                Some(Place::Constant(Some(value))) => Some(Arc::new(StringArray::new_repeated(value, raw.rows))),
                _ => Some(Arc::new(StringArray::new_null(raw.rows))),
            }
        };
        Ok(Raw { columns: columns.iter().filter_map(column).collect(), ..raw })
    }
}

impl Pieces for Folder {
    fn count(&self) -> usize {
        self.pieces.len()
    }

    fn rows(&self) -> usize {
        self.parts.iter().map(|part| part.rows).sum()
    }

    fn constants(&self, column: usize) -> Option<ArrayRef> {
        let cell = |&(part, _): &(usize, usize)| match self.parts[part].places.get(column) {
            Some(Place::Column(_)) => None,
            Some(Place::Constant(cell)) => Some(cell.as_deref()),
            None => Some(None),
        };
        Some(Arc::new(self.pieces.iter().map(cell).collect::<Option<StringArray>>()?))
    }

    fn read(&self, piece: usize, columns: &[usize]) -> Result<Raw> {
        let (part, piece) = (&self.parts[self.pieces[piece].0], self.pieces[piece].1);
        part.arranged(columns, |own| match &part.stream {
            Some(stream) => stream.read(piece, own),
            None => match open(&part.path, &self.options)? {
                Sheet { stream: Some(stream), .. } => {
                    Raw::concat(&(0..stream.count()).map(|at| stream.read(at, own)).collect::<Result<Vec<_>>>()?)
                }
                Sheet { sample, .. } => Ok(sample.project(own)),
            },
        })
    }
}

/// The columns that a file's folders give it.
fn partitions(path: &Path) -> Vec<(String, Place)> {
    let decoded = |text: &str| percent_encoding::percent_decode_str(text).decode_utf8_lossy().into_owned();
    let pairs = path
        .parent()
        .into_iter()
        .flatten()
        .filter_map(|part| part.to_str()?.split_once('='))
        .filter(|(key, _)| !key.is_empty());
    pairs
        .map(|(key, value)| {
            (decoded(key), Place::Constant((value != "__HIVE_DEFAULT_PARTITION__").then(|| decoded(value))))
        })
        .collect()
}

/// About `most` rows from all over a sample. The last is kept, since that is where a total stands.
fn thinned(sample: &Raw, most: usize) -> Result<Raw> {
    let (last, step) = (sample.rows - 1, (sample.rows - 1) / most + 1);
    let kept = UInt32Array::from_iter_values((last % step..=last).step_by(step).map(|row| row as u32));
    Ok(Raw { columns: take_arrays(&sample.columns, &kept, None)?, rows: kept.len(), short_rows: 0 })
}

/// Each file that has rows, with its share of the table's sample.
fn open_all(files: &[PathBuf], options: &ReadOptions) -> Result<(Vec<Part>, Vec<Sheet>)> {
    let step = files.len().div_ceil(SAMPLED_FILES);
    let opened = |(at, path): (usize, &PathBuf)| {
        let mut sheet = match open(path, options) {
            Err(Error::Empty) => return Ok(None),
            other => other.map_err(blame(path))?,
        };
        let rows = sheet.stream.as_ref().map_or(sheet.sample.rows, |own| own.rows());
        let is_sampled = at % step == 0 || at + 1 == files.len();
        let share = (SAMPLED_CELLS * step / files.len() / sheet.names.len()).max(2);
        sheet.sample = thinned(&sheet.sample, if is_sampled { share } else { 1 })?;
        let stream = sheet.stream.take().filter(|stream| !stream.is_spooled() || rows > MOST_HELD_CELLS);
        Ok(Some((Part { path: path.clone(), places: Vec::new(), rows, stream }, sheet)))
    };
    let all: Vec<Result<_>> = files.par_iter().enumerate().map(opened).collect();
    all.into_iter().filter_map(Result::transpose).collect()
}

/// Refuses files that are not one table. Returns a warning if some lack a column.
fn compare(parts: &[Part], sheets: &[Sheet]) -> Result<Option<String>> {
    let first = &sheets.first().ok_or(Error::Empty)?.names;
    let (known, mut warning) = (HashSet::from_iter(first.iter().map(|name| fold(name))), None);
    for (part, Sheet { names, .. }) in parts.iter().zip(sheets) {
        let shared = names.iter().filter(|name| known.contains(&fold(name))).count();
        let [own, other] = [part, &parts[0]].map(|part| part.path.display());
        if 2 * shared <= names.len().min(first.len()) {
            return Err(Error::Unreadable(format!(
                "{own} has other columns than {other}, so they are not one table; name one file, or a pattern such as \"sales-*.csv\""
            )));
        } else if warning.is_none() && shared < names.len().max(first.len()) {
            warning = Some(format!(
                "{own} and {other} differ in their columns; where a file lacks one, its cells are missing."
            ));
        }
    }
    Ok(warning)
}

/// The table's columns. Each part is told where it has them.
fn place_columns(parts: &mut [Part], sheets: &[Sheet]) -> Result<Vec<String>> {
    let mut names = IndexMap::<String, String>::new();
    for (part, sheet) in parts.iter_mut().zip(sheets) {
        let mut seen = HashSet::default();
        for (name, place) in sheet.names.iter().cloned().zip((0..).map(Place::Column)).chain(partitions(&part.path)) {
            let key = match place {
                _ if seen.insert(fold(&name)) => fold(&name),
                // Columns of one file that differ only in case stay apart.
                Place::Column(_) => format!(" {name}"),
                Place::Constant(_) => continue,
            };
            let entry = names.entry(key);
            let index = entry.index();
            entry.or_insert(name);
            part.places.resize(part.places.len().max(index + 1), Place::Constant(None));
            part.places[index] = place;
        }
        super::check_width(names.len())?;
    }
    Ok(names.into_values().collect())
}

pub(crate) fn together(files: &[PathBuf], options: &ReadOptions) -> Result<Sheet> {
    let (mut parts, sheets) = open_all(files, options)?;
    let mut warnings = Vec::from_iter(compare(&parts, &sheets)?);
    warnings.extend(IndexSet::<_>::from_iter(sheets.iter().flat_map(|own| &own.warnings)).into_iter().take(5).cloned());
    let names = place_columns(&mut parts, &sheets)?;
    let pieces =
        |(at, part): (usize, &Part)| (0..part.stream.as_ref().map_or(1, |own| own.count())).map(move |own| (at, own));
    let folder =
        Folder { pieces: parts.iter().enumerate().flat_map(pieces).collect(), parts, options: options.clone() };

    let every = Vec::from_iter(0..names.len());
    let is_streamed = folder.rows().saturating_mul(names.len()) > MOST_HELD_CELLS;
    let sampled = |(part, sheet): (&Part, &Sheet)| part.arranged(&every, |own| Ok(sheet.sample.project(own)));
    let samples: Result<Vec<Raw>> = match is_streamed {
        true => folder.parts.iter().zip(&sheets).map(sampled).collect(),
        false => (0..folder.count()).into_par_iter().map(|at| folder.read(at, &every)).collect(),
    };
    let decimal = sheets[0].decimal.filter(|_| sheets.iter().all(|own| own.decimal.is_some()));
    let (sample, stream) = (joined(&samples?)?, is_streamed.then(|| Arc::new(folder) as _));
    Ok(Sheet { names, sample, stream, decimal, title: None, warnings })
}
