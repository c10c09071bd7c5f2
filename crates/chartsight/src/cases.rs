//! Questions with their right charts, for the answerers to learn from.

use std::path::Path;
use std::sync::{Mutex, PoisonError};

use crate::trained::save;
use crate::{Data, Error, Figure, Proposal, Recipe, Result, Statistics};

const FILE: &str = "cases.jsonl";

/// Makes a set of cases, and writes it to a folder if one is given.
pub fn make_dataset(recipe: &Recipe, folder: Option<&Path>, watch: &(dyn Fn(&str) + Sync)) -> Result<Statistics> {
    if let Some(folder) = folder.filter(|folder| folder.join(FILE).exists()) {
        return Err(Error::file(folder, "it holds a set of cases already; choose another folder"));
    }
    let (files, statistics) = ask::dataset(recipe, watch)?;
    folder.map(|folder| files.iter().try_for_each(|(name, bytes)| save(folder, name, bytes))).transpose()?;
    Ok(statistics)
}

impl Data {
    /// Adds to the set in a folder that a chart of this table is the right answer to a question, in place of any earlier word on
    /// that question. The table's first rows are copied there. Returns the number of cases.
    pub fn save_case(&self, folder: &Path, turns: &[String], figure: &Figure) -> Result<usize> {
        static WRITING: Mutex<()> = Mutex::new(());
        let proposal = Proposal { chart: figure.plot.chart().clone(), steps: figure.steps.iter().cloned().collect() };
        let ((table, cells, line), path) = (ask::correction(&self.table, turns, &proposal)?, folder.join(FILE));
        let _alone = WRITING.lock().unwrap_or_else(PoisonError::into_inner);
        let earlier = if path.exists() {
            std::fs::read_to_string(&path).map_err(|error| Error::file(&path, error))?
        } else {
            String::new()
        };
        let id = |line: &str| serde_json::from_str::<serde_json::Value>(line).ok().map(|case| case["id"].clone());
        let replaced = id(&line);
        let others = earlier.lines().filter(|own| !own.trim().is_empty() && id(own) != replaced);
        let lines = Vec::from_iter(others.chain([&*line]));
        save(folder, &table, &cells)?;
        save(folder, FILE, lines.join("\n").as_bytes())?;
        Ok(lines.len())
    }
}
