//! The folders that an agent may read.

use std::fmt;
use std::path::{Component, Path, PathBuf};

use crate::failure::{Failure, Result};

#[derive(Clone, Default)]
pub struct Roots(Vec<PathBuf>);

impl fmt::Display for Roots {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.0.is_empty() {
            return f.write_str("No file is read, since the server was given no --root.");
        }
        write!(
            f,
            "Files are read only under: {}.",
            Vec::from_iter(self.0.iter().map(|root| root.display().to_string())).join(", ")
        )
    }
}

impl Roots {
    pub fn new(folders: &[PathBuf]) -> Result<Self, String> {
        let real = |folder: &PathBuf| {
            folder.canonicalize().ok().filter(|own| own.is_dir()).ok_or(format!("{} is not a folder", folder.display()))
        };
        // Some clients start their servers at the top of the file system, which nobody means to offer by saying nothing.
        let is_meant =
            |folder: &&PathBuf| *folder != Path::new(".") || real(folder).is_ok_and(|own| own.parent().is_some());
        folders.iter().filter(is_meant).map(real).collect::<Result<_, _>>().map(Self)
    }

    /// Where a path really leads, if that is under a root and not hidden, as keys and settings are.
    fn real(&self, path: &Path) -> Option<PathBuf> {
        let is_open = |rest: &Path| rest.iter().all(|part| !part.to_string_lossy().starts_with('.'));
        path.canonicalize().ok().filter(|real| {
            (real.is_file() || real.is_dir()) && self.0.iter().any(|root| real.strip_prefix(root).is_ok_and(is_open))
        })
    }

    /// Refuses a file in the same words whether or not it is there.
    pub fn check(&self, path: &Path, name: &str) -> Result<PathBuf> {
        self.real(path).ok_or_else(|| {
            Failure::unfit(format!(
                "there is no \"{name}\" that may be read. {self} Hidden ones, and links that lead outside, are not"
            ))
        })
    }

    /// The path of a file, a folder or a pattern, once each file of it is known to be allowed.
    pub fn admit(&self, name: &str) -> Result<PathBuf> {
        let path = self.0.first().map(|first| first.join(name)).unwrap_or_default();
        let is_plain =
            |part: &Component| path.exists() || !part.as_os_str().to_string_lossy().contains(['*', '?', '[']);
        let (start, rest): (PathBuf, PathBuf) =
            (path.components().take_while(is_plain).collect(), path.components().skip_while(is_plain).collect());
        let start = self.check(
            if rest.components().any(|part| part == Component::ParentDir) { Path::new("") } else { &start },
            name,
        )?;
        let path = if rest.as_os_str().is_empty() { start } else { start.join(rest) };
        // With no match it is refused as one with a match outside is.
        let files = chartsight::table_files(&path).unwrap_or_else(|_| Some(vec![PathBuf::new()]));
        files.iter().flatten().try_for_each(|file| self.check(file, name).map(drop))?;
        Ok(path)
    }
}
