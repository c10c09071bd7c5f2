//! The files that a folder or a pattern stands for.

use std::path::{Path, PathBuf};

use crate::{Error, Result};

const MOST_FILES: usize = 100_000;
const ENDINGS: [&str; 6] = [".parquet", ".pq", ".csv", ".tsv", ".csv.gz", ".tsv.gz"];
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
