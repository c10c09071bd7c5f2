//! Finds rows that only sum up other rows, so that nothing is counted twice.
//!
//! A label alone proves nothing: Total is also an oil company, and "Total Recall" a film. A row is left out when its
//! numbers are the sums of the others, or when it has the place and the blank cells of a summary.

use std::sync::LazyLock;

use arrow::array::{Array, AsArray, BooleanArray, Float64Array, StringArray};
use arrow::datatypes::{DataType, Float64Type};
use indexmap::IndexMap;
use rayon::prelude::*;

use crate::cell::is_one_of;
use crate::read::{Raw, tidy};
use crate::reading::{Reading, as_text};
use crate::words::listed;
use crate::{Result, Storage};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Label {
    /// "Total", and nothing else.
    Plain,
    /// "Total Europe", "All", "World".
    Possible,
}

pub(crate) fn label(cell: &str) -> Option<Label> {
    static LISTS: LazyLock<[Vec<&str>; 4]> =
        LazyLock::new(|| ["total", "perhaps_total", "total_prefix", "total_suffix"].map(listed));
    let [plain, possible, prefixes, suffixes] = &*LISTS;
    let cell = tidy(cell).trim_matches([':', '*']);
    // A column of ids has as many cells to ask about as rows.
    if !cell.contains(' ') && cell.ends_with(|own: char| own.is_ascii_digit()) {
        return None;
    }
    let affixed = || {
        cell.split_once(' ').is_some_and(|(first, _)| is_one_of(first, prefixes))
            || cell.rsplit_once(' ').is_some_and(|(_, last)| is_one_of(last, suffixes))
    };
    if is_one_of(cell, plain) {
        Some(Label::Plain)
    } else {
        (is_one_of(cell, possible) || affixed()).then_some(Label::Possible)
    }
}

/// The rows that carry one label, or those that carry none.
struct Tally {
    rows: usize,
    last_row: usize,
    sums: Vec<f64>,
    greatest: Vec<f64>,
    /// Cells that hold something, among the columns of words other than the label's.
    words: usize,
}

impl Tally {
    fn new(measures: usize) -> Self {
        Self { rows: 0, last_row: 0, sums: vec![0.0; measures], greatest: vec![f64::MIN; measures], words: 0 }
    }
}

/// Sums the measures under each label that might be a total's.
pub(crate) struct Audit<'a> {
    readings: &'a [Reading],
    /// The columns to read: those with a suspect label, then other words, then the measures.
    pub columns: Vec<usize>,
    suspects: usize,
    measures: usize,
    rows: usize,
    /// Keyed by column and label.
    labelled: IndexMap<(usize, String), Tally>,
    rest: Tally,
}

/// The labels that mark rows to leave out, by column.
#[derive(Debug, Clone, Default)]
pub(crate) struct Totals(pub Vec<(usize, String)>);

impl<'a> Audit<'a> {
    /// None if no cell of the sample looks like the label of a total.
    pub(crate) fn of(sample: &Raw, readings: &'a [Reading]) -> Option<Self> {
        let is_suspect = |&index: &usize| {
            let cells = sample.columns[index].as_string_opt::<i32>();
            let mut seen = foldhash::HashSet::default();
            let is_word =
                |cell: &&str| tidy(cell).starts_with(char::is_alphabetic) || cell.ends_with(char::is_alphabetic);
            cells.is_some_and(|cells| {
                cells
                    .iter()
                    .flatten()
                    .filter(is_word)
                    .any(|cell| (seen.len() > 1000 || seen.insert(cell)) && label(cell).is_some())
            })
        };
        let mut columns: Vec<usize> = (0..readings.len()).into_par_iter().filter(is_suspect).collect();
        let suspects = Some(columns.len()).filter(|&count| count > 0)?;
        let others = |is_number: bool| {
            let chosen = |index: &usize| {
                (readings[*index].storage() == Storage::Number) == is_number && !columns.contains(index)
            };
            (0..readings.len()).filter(chosen).take(if is_number { 16 } else { 2 }).collect::<Vec<_>>()
        };
        let (words, measures) = (others(false), others(true));
        columns.extend(words.iter().chain(&measures));
        let measures = measures.len();
        let rest = Tally::new(measures);
        Some(Self { readings, columns, suspects, measures, rows: 0, labelled: IndexMap::new(), rest })
    }

    /// Takes the next rows of [`Audit::columns`].
    pub(crate) fn add(&mut self, raw: &Raw) -> Result<()> {
        let first_measure = self.columns.len() - self.measures;
        let texts: Vec<StringArray> = raw.columns[..first_measure].iter().map(as_text).collect::<Result<_>>()?;
        let measure = |at: usize| {
            Ok(self.readings[self.columns[at]].read(&raw.columns[at])?.array.as_primitive::<Float64Type>().clone())
        };
        let measures: Vec<Float64Array> = (first_measure..self.columns.len()).map(measure).collect::<Result<_>>()?;
        let mut verdicts = foldhash::HashMap::<&str, bool>::default();
        for row in 0..raw.rows {
            let cell = |at: usize| if texts[at].is_valid(row) { tidy(texts[at].value(row)) } else { "" };
            let mut labels =
                (0..self.suspects).filter(|&at| *verdicts.entry(cell(at)).or_insert_with(|| label(cell(at)).is_some()));
            let (first, second) = (labels.next(), labels.next());
            self.rows += 1;
            let tally = match first {
                // Where a row's total meets a column's total, the cell would spoil the sums of both.
                Some(at)
                    if second.is_some() && self.labelled.contains_key(&(self.columns[at], cell(at).to_owned())) =>
                {
                    continue;
                }
                Some(at) => self
                    .labelled
                    .entry((self.columns[at], cell(at).to_owned()))
                    .or_insert_with(|| Tally::new(self.measures)),
                None => &mut self.rest,
            };
            (tally.rows, tally.last_row) = (tally.rows + 1, self.rows);
            tally.words += (0..first_measure).filter(|&at| !cell(at).is_empty()).count();
            for (at, value) in measures.iter().enumerate().filter(|(_, column)| column.is_valid(row)) {
                tally.sums[at] += value.value(row);
                tally.greatest[at] = tally.greatest[at].max(value.value(row));
            }
        }
        Ok(())
    }

    /// Whether some measure adds up. Published totals are often rounded, so a plain label is allowed more slack.
    fn adds_up(&self, sums: &[f64], slack: f64) -> bool {
        let agrees = |(sum, rest): (&f64, &f64)| *rest != 0.0 && (sum - rest).abs() <= slack * rest.abs();
        self.rest.rows > 1 && sums.iter().zip(&self.rest.sums).any(agrees)
    }

    pub(crate) fn verdict(self, names: &[String], warnings: &mut Vec<String>) -> Totals {
        // Subtotals such as "Europe total" and "Asia total" add up only together.
        let subtotals = |column: usize| {
            let mut sums = vec![0.0; self.measures];
            let is_sub = |cell: &str| label(cell) == Some(Label::Possible) && cell.to_lowercase().contains("total");
            for (_, tally) in self.labelled.iter().filter(|((at, cell), _)| *at == column && is_sub(cell)) {
                sums.iter_mut().zip(&tally.sums).for_each(|(sum, more)| *sum += more);
            }
            sums
        };
        let mut totals = Totals::default();
        let mut left_out = 0;
        for ((column, cell), tally) in &self.labelled {
            let is_plain = label(cell) == Some(Label::Plain);
            let says_total = is_plain || cell.to_lowercase().contains("total");
            let is_bare = tally.words == tally.rows && self.rest.words >= self.rest.rows * 19 / 10;
            let is_last = tally.rows == 1 && tally.last_row == self.rows;
            let towers = || tally.sums.iter().zip(&self.rest.greatest).any(|(sum, greatest)| sum > greatest);
            let among_figures = self.readings[*column].storage() != Storage::Text;
            if self.adds_up(&tally.sums, if is_plain { 0.01 } else { 0.001 })
                || says_total && (among_figures || !is_plain && self.adds_up(&subtotals(*column), 0.001))
                || is_plain && (is_bare || is_last && (towers() || self.rest.words == self.rest.rows))
            {
                totals.0.push((*column, cell.clone()));
                left_out += tally.rows;
            } else if is_plain {
                let name = &names[*column];
                warnings.push(format!(
                    "\"{cell}\" in \"{name}\" is not the sum of the other rows, so it is kept as a value."
                ));
            }
        }
        if let Some((column, cell)) = totals.0.first() {
            let rows = if left_out == 1 { "1 row that sums".to_owned() } else { format!("{left_out} rows that sum") };
            warnings.push(format!("Left out {rows} up the others (\"{cell}\" in \"{}\").", names[*column]));
        }
        totals
    }
}

impl Totals {
    /// Removes the rows of totals. `raw` ends with one column for each of the labels, and these are removed too.
    pub(crate) fn remove(&self, mut raw: Raw) -> Result<Raw> {
        let labels = raw.columns.split_off(raw.columns.len() - self.0.len());
        if labels.is_empty() {
            return Ok(raw);
        }
        let mut keep = vec![true; raw.rows];
        for (cells, (_, label)) in labels.iter().zip(&self.0).filter(|(cells, _)| *cells.data_type() == DataType::Utf8)
        {
            keep.iter_mut()
                .zip(cells.as_string::<i32>())
                .for_each(|(keep, cell)| *keep &= cell.map(tidy) != Some(label));
        }
        let keep = BooleanArray::from(keep);
        let columns =
            raw.columns.iter().map(|column| arrow::compute::filter(column, &keep)).collect::<Result<_, _>>()?;
        Ok(Raw { columns, rows: keep.true_count(), ..raw })
    }

    /// The given columns followed by those that [`Totals::remove`] needs.
    pub(crate) fn with_labels(&self, columns: &[usize]) -> Vec<usize> {
        columns.iter().copied().chain(self.0.iter().map(|(column, _)| *column)).collect()
    }
}
