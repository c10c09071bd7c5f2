//! Sets of questions with their right charts, as `train` and `eval` read them.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use serde::Deserialize;
use table::{Condition, Contents, Filter, Op, ReadOptions, Table};

use crate::{Error, Result};

/// The file by which a set's folder is known.
pub const FILE: &str = "cases.jsonl";

/// A field of a chart's JSON view.
#[derive(Debug, Clone, Deserialize)]
pub(crate) struct FieldView {
    pub column: Option<String>,
    pub aggregate: Option<String>,
    #[serde(default)]
    pub bin: bool,
    pub time_unit: Option<String>,
}

/// A chart's JSON view, in which the right charts are given.
#[derive(Debug, Clone, Deserialize)]
pub(crate) struct ChartView {
    pub mark: chart::Mark,
    pub x: FieldView,
    pub y: FieldView,
    pub color: Option<FieldView>,
    pub facet: Option<FieldView>,
    #[serde(default)]
    pub filter: Filter,
    pub sort: Option<chart::Sort>,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(untagged, expecting = "a question must be a text or a list of texts")]
enum Turns {
    One(String),
    Several(Vec<String>),
}

#[derive(Debug, Clone, Deserialize)]
pub(crate) struct Case {
    pub id: String,
    pub table: PathBuf,
    question: Turns,
    pub split: String,
    /// "abstract" if the question was reworded to be vague, and "corrected" if a user gave its chart.
    pub wording: Option<String>,
    /// The answers to the steps by their names, which say more of the first chart than its view.
    #[serde(default)]
    pub steps: serde_json::Value,
    pub gold: Vec<ChartView>,
}

impl Case {
    pub(crate) fn is(&self, wording: &str) -> bool {
        self.wording.as_deref() == Some(wording)
    }

    pub(crate) fn turns(&self) -> Vec<String> {
        match &self.question {
            Turns::One(question) => vec![question.clone()],
            Turns::Several(turns) => turns.clone(),
        }
    }
}

/// A filter in a form in which equal filters compare equal: in any order, and with 4 the same as "4.0".
pub(crate) fn canonical(filter: &Filter) -> BTreeSet<BTreeSet<String>> {
    let condition = |condition: &Condition| {
        let text = condition.value.to_string();
        let number = text.trim().parse::<f64>().ok().filter(|number| number.is_finite());
        let value = if condition.op == Op::Like {
            text.to_lowercase()
        } else {
            number.map_or(text, |number| number.to_string())
        };
        format!("{}{}{value}", condition.column.to_lowercase(), condition.op.symbol())
    };
    filter.0.iter().filter(|group| !group.is_empty()).map(|group| group.iter().map(condition).collect()).collect()
}

pub(crate) fn text(file: &Path) -> Result<String> {
    let contents = Contents::open(file, &ReadOptions::default()).map_err(|error| Error::file(file, error))?;
    let text = contents.text().map_err(|error| Error::file(file, error))?;
    text.map(String::from).ok_or_else(|| Error::file(file, "it must be JSON Lines"))
}

/// The `cases.jsonl` that a path is or holds, or else that of each folder in it.
fn files(path: &Path) -> Result<Vec<PathBuf>> {
    let mut files = vec![if path.is_dir() { path.join(FILE) } else { path.to_owned() }];
    if path.is_dir() && !files[0].exists() {
        let folders = std::fs::read_dir(path).map_err(|error| Error::file(path, error))?.flatten();
        files = folders.map(|entry| entry.path().join(FILE)).filter(|file| file.exists()).collect();
        files.sort();
    }
    Ok(files)
}

/// Every file that the sets under a path are made of: their cases and their tables.
pub fn inputs(path: &Path) -> Result<BTreeSet<PathBuf>> {
    Ok(read(path)?.into_iter().map(|case| case.table).chain(files(path)?).collect())
}

/// The cases of the sets under a path.
pub(crate) fn read(path: &Path) -> Result<Vec<Case>> {
    let mut cases = Vec::new();
    for file in files(path)? {
        let text = text(&file)?;
        if text.trim_start().starts_with('[') {
            return Err(Error::file(&file, "it must have one case on each line, and no list around them"));
        }
        for case in serde_json::Deserializer::from_str(&text).into_iter::<Case>() {
            let case = case.map_err(|error| Error::file(&file, error))?;
            if case.gold.is_empty() {
                return Err(Error::file(&file, format!("the case {} has no right chart", case.id)));
            }
            cases.push(Case { table: file.with_file_name("").join(&case.table), ..case });
        }
    }
    if cases.is_empty() { Err(Error::file(path, "there is no cases.jsonl with cases here")) } else { Ok(cases) }
}

/// Opens each table that the cases name, once.
pub(crate) fn tables(cases: &[Case]) -> Result<BTreeMap<PathBuf, Table>> {
    let paths: BTreeSet<&PathBuf> = cases.iter().map(|case| &case.table).collect();
    let open = |path: &PathBuf| {
        Ok((path.clone(), Table::open(path, &ReadOptions::default()).map_err(|error| Error::file(path, error))?))
    };
    paths.into_par_iter().map(open).collect()
}
