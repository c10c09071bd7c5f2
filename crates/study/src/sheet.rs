//! A user's table of answers or of items, by the names of its columns.

use std::path::Path;

use indexmap::IndexMap;
use table::{Cells, snake_case};

use crate::{Error, Result};

/// What R writes in an empty cell.
pub(crate) const NA: &str = "NA";

pub(crate) struct Sheet {
    cells: Cells,
    columns: IndexMap<String, usize>,
}

impl Sheet {
    pub fn open(path: &Path) -> Result<Self> {
        let cells = Cells::open(path).map_err(|error| Error::file(path, error))?;
        Ok(Self { columns: cells.names.iter().map(|name| snake_case(name)).zip(0..).collect(), cells })
    }

    /// What was passed over while reading.
    pub fn warnings(&self) -> &[String] {
        &self.cells.warnings
    }

    pub fn rows(&self) -> usize {
        self.cells.rows
    }

    /// In lower case, with an underscore between words.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.columns.keys().map(String::as_str)
    }

    fn column(&self, name: &str) -> Option<usize> {
        // This is asked for each cell, and only a design's own factors have names that are not keys already.
        let is_key = name.split('_').all(|word| !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_lowercase()));
        if is_key { self.columns.get(name) } else { self.columns.get(&snake_case(name)) }.copied()
    }

    pub fn has(&self, name: &str) -> bool {
        self.column(name).is_some()
    }

    /// A cell as it is written, unless it is empty.
    pub fn text(&self, row: usize, name: &str) -> Option<&str> {
        Some(self.cells.text(row, self.column(name)?)).filter(|text| !text.is_empty())
    }

    /// A cell that should be a number, unless it is missing. One such as `4.0` or `1.234,5` is written plainly, and anything
    /// else is left for its reader to refuse.
    pub fn number(&self, row: usize, name: &str) -> Option<String> {
        let column = self.column(name)?;
        // Times are kept to the millisecond, so a lone mark is a decimal one: "12,345" is seconds and not hours.
        let (written, value) = (self.cells.text(row, column).replace(',', "."), self.cells.value(row, column));
        match written.parse::<f64>().or_else(|_| value.parse()) {
            Ok(number) => (!number.is_nan()).then(|| number.to_string()),
            Err(_) => (!["", NA].contains(&&*value)).then(|| value.into_owned()),
        }
    }
}
