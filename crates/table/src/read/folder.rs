//! Many files as one table. Columns are matched by name, and a folder named `key=value` gives a column to the files under it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use arrow::array::{Array, ArrayRef, StringArray, new_null_array};
use arrow::datatypes::DataType;
use indexmap::IndexMap;
use rayon::prelude::*;

use super::parquet::MOST_HELD_CELLS;
use super::{Bytes, Pieces, Raw, Sheet};
use crate::reading::as_text;
use crate::{Error, ReadOptions, Result, fold};

const MOST_FILES: usize = 100_000;
const ENDINGS: [&str; 6] = [".parquet", ".pq", ".csv", ".tsv", ".csv.gz", ".tsv.gz"];
/// The sample is of so many files, evenly spread.
const SAMPLED_FILES: usize = 100;
const SAMPLED_CELLS: usize = 300_000;
const WILDCARDS: [char; 3] = ['*', '?', '['];

/// Writers keep their own notes under such names.
fn is_hidden(path: &Path) -> bool {
    path.file_name()
        .is_some_and(|name| name.to_string_lossy().starts_with(['.', '_']) && !name.to_string_lossy().contains('='))
}

/// A link to a folder is not followed, since it may lead round in a circle.
fn gather(folder: &Path, files: &mut Vec<PathBuf>) -> Result<()> {
    for entry in std::fs::read_dir(folder)? {
        let (path, kind) = entry.and_then(|own| Ok((own.path(), own.file_type()?)))?;
        if is_hidden(&path) || files.len() > MOST_FILES {
        } else if kind.is_dir() {
            gather(&path, files)?;
        } else if path.is_file() && ENDINGS.iter().any(|ending| path.to_string_lossy().to_lowercase().ends_with(ending))
        {
            files.push(path);
        }
    }
    Ok(())
}

/// The files of a folder or a pattern such as `sales/*.csv`, in order; none for any other path.
pub fn files(path: &Path) -> Result<Option<Vec<PathBuf>>> {
    let (mut files, pattern) = (Vec::new(), path.to_string_lossy());
    if path.is_dir() {
        gather(path, &mut files)?;
    } else if pattern.contains(WILDCARDS) && !path.exists() && !crate::is_address(&pattern) {
        let options = glob::MatchOptions { require_literal_leading_dot: true, ..glob::MatchOptions::new() };
        let matches = glob::glob_with(&pattern, options).map_err(Error::unreadable)?.take(2 * MOST_FILES);
        let is_unasked = |own: &Path| is_hidden(own) && !path.iter().any(|part| Some(part) == own.file_name());
        // Links to folders can lead to a file more than once.
        let mut seen = foldhash::HashSet::default();
        for path in matches
            .collect::<Result<Vec<_>, _>>()
            .map_err(Error::unreadable)?
            .into_iter()
            .filter(|own| !own.ancestors().any(is_unasked))
        {
            if path.is_file() && seen.insert(path.canonicalize()?) {
                files.push(path);
            }
        }
    } else {
        return Ok(None);
    }
    files.sort();
    match files.len() {
        0 => Err(Error::Unreadable("there is no Parquet or CSV file here".into())),
        1..=MOST_FILES => Ok(Some(files)),
        _ => Err(Error::Limit { what: "the number of files".into(), limit: MOST_FILES.to_string() }),
    }
}

/// The last part of the path that is a plain name.
pub(crate) fn name_of_files(path: &Path) -> String {
    let path = std::path::absolute(path).unwrap_or_default();
    let name = path
        .iter()
        .rev()
        .map(|part| part.to_string_lossy())
        .find(|part| !part.contains(WILDCARDS) && !part.contains('='));
    name.unwrap_or_default().split('.').next().unwrap_or_default().into()
}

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
        let kinds = foldhash::HashSet::from_iter(present.map(|own| own.data_type().clone()));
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

/// Files with no rows are passed over.
pub(crate) fn together(files: &[PathBuf], options: &ReadOptions) -> Result<Sheet> {
    let step = files.len().div_ceil(SAMPLED_FILES);
    let opened = |(at, path): (usize, &PathBuf)| match open(path, options) {
        Err(Error::Empty) => Ok(None),
        Err(cause) => Err(blame(path)(cause)),
        Ok(mut sheet) => {
            let (rows, is_sampled) = (
                sheet.stream.as_ref().map_or(sheet.sample.rows, |own| own.rows()),
                at % step == 0 || at + 1 == files.len(),
            );
            let most = (SAMPLED_CELLS * step / files.len() / sheet.names.len()).clamp(2, sheet.sample.rows.max(2));
            // The last row is kept, since that is where a total stands.
            let last = sheet.sample.rows - 1;
            let kept = Vec::from_iter(
                (0..=last)
                    .rev()
                    .step_by(last / most + 1)
                    .take(if is_sampled { usize::MAX } else { 1 })
                    .map(|row| row as u32),
            );
            let kept = arrow::array::UInt32Array::from_iter_values(kept.into_iter().rev());
            sheet.sample = Raw {
                columns: arrow::compute::take_arrays(&sheet.sample.columns, &kept, None)?,
                rows: kept.len(),
                short_rows: 0,
            };
            let stream = sheet.stream.take().filter(|stream| !stream.is_spooled() || rows > MOST_HELD_CELLS);
            Ok(Some((Part { path: path.clone(), places: Vec::new(), rows, stream }, sheet)))
        }
    };
    let all: Vec<Result<_>> = files.par_iter().enumerate().map(opened).collect();
    let (mut parts, sheets): (Vec<Part>, Vec<Sheet>) =
        all.into_iter().filter_map(Result::transpose).collect::<Result<_>>()?;
    let (first, mut names, mut warnings) =
        (sheets.first().ok_or(Error::Empty)?, IndexMap::<String, String>::new(), Vec::new());
    for (at, sheet) in sheets.iter().enumerate() {
        let shared =
            sheet.names.iter().filter(|name| first.names.iter().any(|other| fold(other) == fold(name))).count();
        let [own, other] = [at, 0].map(|at| parts[at].path.display());
        if 2 * shared <= sheet.names.len().min(first.names.len()) {
            return Err(Error::Unreadable(format!(
                "{own} has other columns than {other}, so they are not one table; name one file, or a pattern such as \"sales-*.csv\""
            )));
        } else if warnings.is_empty() && shared < sheet.names.len().max(first.names.len()) {
            warnings.push(format!(
                "{own} and {other} differ in their columns; where a file lacks one, its cells are missing."
            ));
        }
        let columns = sheet.names.iter().cloned().zip((0..).map(Place::Column));
        let mut seen = foldhash::HashSet::default();
        for (name, place) in Vec::from_iter(columns.chain(partitions(&parts[at].path))) {
            // Columns of one file that differ only in case stay apart.
            let key = if seen.insert(fold(&name)) {
                fold(&name)
            } else if let Place::Column(_) = place {
                format!(" {name}")
            } else {
                continue;
            };
            let entry = names.entry(key);
            let (index, places) = (entry.index(), &mut parts[at].places);
            entry.or_insert(name);
            places.resize(places.len().max(index + 1), Place::Constant(None));
            places[index] = place;
        }
    }
    super::check_width(names.len())?;
    let every = Vec::from_iter(0..names.len());
    let samples = parts
        .iter()
        .zip(&sheets)
        .map(|(part, sheet)| part.arranged(&every, |own| Ok(sheet.sample.project(own))))
        .collect::<Result<Vec<_>>>()?;
    let pieces = parts
        .iter()
        .enumerate()
        .flat_map(|(at, part)| (0..part.stream.as_ref().map_or(1, |own| own.count())).map(move |piece| (at, piece)))
        .collect();
    let folder = Folder { parts, pieces, options: options.clone() };
    let is_streamed = folder.rows().saturating_mul(names.len()) > MOST_HELD_CELLS;
    let sample = joined(&if is_streamed {
        samples
    } else {
        (0..folder.count()).into_par_iter().map(|at| folder.read(at, &every)).collect::<Result<_>>()?
    })?;
    warnings.extend(
        indexmap::IndexSet::<&String>::from_iter(sheets.iter().flat_map(|sheet| &sheet.warnings))
            .into_iter()
            .take(5)
            .cloned(),
    );
    let (decimal, title) = (first.decimal.filter(|_| sheets.iter().all(|own| own.decimal.is_some())), None);
    Ok(Sheet {
        names: names.into_values().collect(),
        sample,
        stream: is_streamed.then(|| Arc::new(folder) as _),
        decimal,
        title,
        warnings,
    })
}
