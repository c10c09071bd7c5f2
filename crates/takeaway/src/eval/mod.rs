//! Scores the predictions against people, and the verdicts against labelled claims.

mod claims;
mod takeaways;

use std::path::{Path, PathBuf};

pub use claims::{ClaimScores, Split, evaluate_claims};
pub use takeaways::{TakeawayScores, evaluate_takeaways, train};

use crate::{Error, Result};

/// The files with some ending in a folder and in the folders directly inside it, or the file itself.
fn files(path: &Path, ending: &str) -> Result<Vec<PathBuf>> {
    let inside = |folder: &Path| folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
    let near = [path.to_owned()].into_iter().chain(inside(path).flat_map(|path| inside(&path).chain([path])));
    let mut found: Vec<PathBuf> =
        near.filter(|path| path.is_file() && path.to_string_lossy().ends_with(ending)).collect();
    found.sort();
    if found.is_empty() {
        Err(Error::file(path, format!("there is no file there whose name ends in {ending}")))
    } else {
        Ok(found)
    }
}
