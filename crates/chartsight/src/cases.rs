//! Questions with their right charts, for the answerers to learn from.

use std::fs::File;
use std::path::Path;

use ask::CASES_FILE;

use crate::trained::save;
use crate::{Data, Error, Figure, Proposal, Recipe, Result, Statistics};

/// Whoever adds a case holds this file, so that threads and programs do not write over each other's.
const LOCK: &str = ".chartsight-lock";

/// Makes a set of cases, and writes it to a folder if one is given.
pub fn make_dataset(recipe: &Recipe, folder: Option<&Path>, watch: &(dyn Fn(&str) + Sync)) -> Result<Statistics> {
    if let Some(folder) = folder.filter(|folder| folder.join(CASES_FILE).exists()) {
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
        let proposal = Proposal { chart: figure.plot.chart().clone(), steps: figure.steps.iter().cloned().collect() };
        let (table, cells, line) = ask::correction(&self.table, turns, &proposal)?;
        save(folder, &table, &cells)?;
        let lock = File::create(folder.join(LOCK)).and_then(|file| file.lock().map(|()| file));
        let _alone = lock.map_err(|error| Error::file(folder, error))?;
        let lines = ask::amended(&folder.join(CASES_FILE), &line)?;
        save(folder, CASES_FILE, lines.join("\n").as_bytes())?;
        Ok(lines.len())
    }
}
