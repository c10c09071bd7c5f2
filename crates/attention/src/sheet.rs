//! A table of points, tasks, scores or answers, whose columns are found by name.

use std::fmt::Display;
use std::ops::Range;
use std::path::Path;

use table::{Cells, snake_case};

use crate::{Error, Result};

pub(crate) struct Sheet<'a> {
    cells: Cells,
    /// The name of each column in lower case, with underscores between its words.
    keys: Vec<String>,
    path: &'a Path,
}

/// True and false, or yes and no, are 1 and 0.
fn number(text: &str) -> Option<f64> {
    let truth = || ["false", "true", "no", "yes"].iter().position(|word| text.eq_ignore_ascii_case(word));
    text.parse().ok().filter(|number: &f64| number.is_finite()).or_else(|| Some((truth()? % 2) as f64))
}

impl<'a> Sheet<'a> {
    pub fn open(path: &'a Path) -> Result<Self> {
        let cells = Cells::open(path).map_err(|error| Error::new(path, error))?;
        Ok(Self { keys: cells.names.iter().map(|name| snake_case(name)).collect(), cells, path })
    }

    pub fn fault(&self, cause: impl Display) -> Error {
        Error::new(self.path, cause)
    }

    pub fn rows(&self) -> Range<usize> {
        0..self.cells.rows
    }

    /// The columns that hold any number. One without a name is not among them, since R and pandas count the rows in it.
    pub fn measures(&self) -> impl Iterator<Item = &str> {
        let is_measure = |(at, name): &(usize, &String)| {
            **name != format!("Column {}", at + 1)
                && self.rows().any(|row| number(&self.cells.value(row, *at)).is_some())
        };
        self.cells.names.iter().enumerate().filter(is_measure).map(|(_, name)| &**name)
    }

    fn column(&self, name: &str) -> Option<usize> {
        [&self.cells.names, &self.keys].iter().find_map(|names| names.iter().position(|own| own == name))
    }

    fn lacks(&self, row: usize, column: &str) -> Error {
        self.fault(format!("row {} of the data has no {column}", row + 1))
    }

    pub fn text(&self, row: usize, column: &str) -> Result<&str> {
        Ok(self.cells.text(row, self.column(column).ok_or_else(|| self.fault(format!("it has no column {column}")))?))
    }

    /// A text that must be there, or the rows without one would be taken for one person or picture.
    pub fn name(&self, row: usize, column: &str) -> Result<&str> {
        Some(self.text(row, column)?).filter(|text| !text.is_empty()).ok_or_else(|| self.lacks(row, column))
    }

    /// None for an empty cell, or a column that is not there.
    pub fn number(&self, row: usize, column: &str) -> Result<Option<f64>> {
        let Some(at) = self.column(column) else { return Ok(None) };
        if self.cells.doubts[at].is_some() {
            return Err(self.fault(format!(
                "the numbers in {column} can be read in two ways; write them with a decimal point, and with commas between the columns"
            )));
        }
        let text = self.cells.value(row, at);
        let fault = || self.fault(format!("in row {} of the data, {column} is no number", row + 1));
        (!text.is_empty()).then(|| number(&text).ok_or_else(fault)).transpose()
    }

    pub fn needed(&self, row: usize, column: &str) -> Result<f64> {
        self.number(row, column)?.ok_or_else(|| self.lacks(row, column))
    }
}
