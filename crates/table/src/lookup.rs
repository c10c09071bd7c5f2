//! Finds the cell values that a question may mean.

use arrow::array::{ArrayRef, AsArray};
use foldhash::HashSet;
use rayon::prelude::*;

use crate::reading::Typed;
use crate::words::fold;
use crate::{Result, Storage, Table};

const MOST_HITS: usize = 200;
const CELLS_A_TASK: usize = 4096;

/// A value that shares a word with the question.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Hit {
    /// The name of its column.
    pub column: String,
    /// The value.
    pub value: String,
}

/// How hard to look.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Reach {
    /// In what is at hand, which costs next to nothing.
    Sample,
    /// In the rows that the sample lacks, if there are any.
    Rest,
}

/// A look-up of the text values of a table, wherever it lives.
pub trait Lookup {
    /// At most 200 values that hold one of these folded words, those that the words cover best first.
    fn search(&self, words: &[&str], reach: Reach) -> Result<Vec<Hit>>;
}

impl Lookup for Table {
    fn search(&self, words: &[&str], reach: Reach) -> Result<Vec<Hit>> {
        let profile = self.profile();
        let is_searched = |&index: &usize| profile.columns[index].storage == Storage::Text;
        let columns: Vec<usize> = (0..profile.columns.len()).filter(is_searched).collect();
        let database = self.inner.database.as_ref().filter(|database| !database.is_whole());
        if words.is_empty() || columns.is_empty() || reach == Reach::Rest && !self.is_streamed() && database.is_none() {
            return Ok(Vec::new());
        }
        let wanted: HashSet<&str> = words.iter().copied().collect();
        // In thousandths, the share of a value's words that are not wanted.
        let miss = |cell: &str| {
            let folded = fold(cell);
            let parts = folded.split(|c: char| !c.is_alphanumeric()).filter(|part| !part.is_empty());
            let (found, all) =
                parts.fold((0, 0), |(found, all), part| (found + usize::from(wanted.contains(part)), all + 1));
            (found > 0).then(|| 1000 - found * 1000 / all)
        };
        let best = |mut hits: Vec<(usize, Hit)>| {
            hits.sort_unstable();
            hits.dedup();
            hits.truncate(MOST_HITS);
            hits
        };
        let in_piece = |piece: usize| {
            let arrays = |typed: Vec<Typed>| typed.into_iter().map(|own| own.array).collect();
            let typed: Vec<ArrayRef> = match (reach, database) {
                (Reach::Sample, _) => arrays(self.sample(&columns)),
                (Reach::Rest, Some(database)) => database.search(&columns, words)?,
                (Reach::Rest, None) => arrays(self.piece(piece, &columns)?.columns),
            };
            let mut hits = Vec::new();
            for (cells, &index) in typed.iter().zip(&columns) {
                let column = &profile.columns[index];
                let all = cells.as_string::<i32>().iter().flatten();
                let distinct: Vec<&str> = if reach == Reach::Sample && column.distinct == column.values.len() {
                    column.values.iter().filter_map(|(value, _)| value.text()).collect()
                } else if column.distinct == column.present {
                    all.collect()
                } else {
                    HashSet::from_iter(all).into_iter().collect()
                };
                let hit = |cell: &str| {
                    Some((miss(cell)?, Hit { column: profile.columns[index].name.clone(), value: cell.to_owned() }))
                };
                hits.par_extend(distinct.into_par_iter().with_min_len(CELLS_A_TASK).filter_map(hit));
            }
            Ok(best(hits))
        };
        let pieces = if reach == Reach::Sample { 1 } else { self.pieces() };
        let hits = (0..pieces).into_par_iter().map(in_piece).collect::<Result<Vec<_>>>()?;
        Ok(best(hits.concat()).into_iter().map(|(_, hit)| hit).collect())
    }
}
