//! A table as people leaf through it.

use rayon::prelude::*;

use crate::table::Piece;
use crate::{Measure, Query, Result, Table, Value};

impl Piece {
    /// Its rows from one place, and at most so many.
    pub(crate) fn cells(&self, from: usize, count: usize) -> Result<Vec<Vec<Value>>> {
        let count = count.min(self.rows - from);
        let columns = self.columns.iter().map(|column| Value::column(&column.array.slice(from, count)));
        let columns = columns.collect::<Result<Vec<_>>>()?;
        Ok((0..count).map(|row| columns.iter().map(|cells| cells[row].clone()).collect()).collect())
    }
}

impl Table {
    /// The number of rows in each piece. The first call reads one column of the whole file.
    fn counts(&self) -> Result<&[usize]> {
        let count = || (0..self.pieces()).into_par_iter().map(|piece| Ok(self.piece(piece, &[0])?.rows)).collect();
        self.inner.counts.get_or_init(count).as_deref().map_err(Clone::clone)
    }

    /// Its exact number of rows.
    pub fn count(&self) -> Result<usize> {
        if self.inner.database.is_some() {
            let counted = self.run(&Query { measures: vec![Measure::Rows], ..Query::default() })?.columns.concat();
            return Ok(counted.first().and_then(Value::number).unwrap_or(0.0) as usize);
        }
        Ok(self.counts()?.iter().sum())
    }

    /// At most `count` rows, from one that is counted from 0. Of a database, only the sample is at hand.
    pub fn page(&self, mut from: usize, count: usize) -> Result<Vec<Vec<Value>>> {
        let (every, mut rows) = (Vec::from_iter(0..self.profile().columns.len()), Vec::new());
        for (piece, &length) in self.counts()?.iter().enumerate() {
            if from < length && rows.len() < count {
                rows.extend(self.piece(piece, &every)?.cells(from, count - rows.len())?);
            }
            from = from.saturating_sub(length);
        }
        Ok(rows)
    }

    /// How many of a column's sampled numbers or times fall in each of some equal bins from its least to its greatest.
    pub fn histogram(&self, column: usize, bins: usize) -> Result<Vec<usize>> {
        let Some([least, _, most]) = self.profile().columns[column].spread else { return Ok(Vec::new()) };
        let mut counts = vec![0; bins];
        for number in Value::column(&self.sample(&[column])[0].array)?.iter().filter_map(Value::number) {
            counts[(((number - least) / (most - least) * bins as f64) as usize).min(bins - 1)] += 1;
        }
        Ok(counts)
    }
}
