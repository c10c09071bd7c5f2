//! The edges that the entries of a square matrix stand for.

use rayon::slice::ParallelSliceMut;

use super::rows::{Rows, is_unnamed, names_ends};
use crate::attributes::number;
use crate::error::quoted;
use crate::{Error, Network, Result};

/// A row, a column, and a value that is not zero.
pub(super) type Entry = ([u32; 2], f64);

/// The value of a cell, in which nothing means zero.
pub(super) fn entry(cell: &str) -> Result<f64> {
    let is_one_of = |words: &[&str]| words.iter().any(|word| cell.eq_ignore_ascii_case(word));
    match number(cell) {
        Some(value) => Ok(value),
        None if is_one_of(&["", "-", ".", "false", "na", "nan"]) => Ok(0.0),
        None if is_one_of(&["true", "x"]) => Ok(1.0),
        None => Error::invalid(format!("{} is not a number", quoted(cell))),
    }
}

/// Adds an edge for each entry. A matrix that is symmetric, by its header or in fact, gives one undirected edge for
/// each pair.
pub(super) fn add(network: &mut Network, mut entries: Vec<Entry>, is_declared_symmetric: bool) -> Result<()> {
    if is_declared_symmetric {
        entries.iter_mut().for_each(|(ends, _)| ends.sort_unstable());
    }
    entries.par_sort_by_key(|(ends, _)| *ends);
    entries.dedup_by_key(|(ends, _)| *ends);
    let has_mirror = |&([row, column], value): &Entry| {
        entries.binary_search_by_key(&[column, row], |(ends, _)| *ends).is_ok_and(|at| entries[at].1 == value)
    };
    network.directed = !is_declared_symmetric && !entries.iter().all(has_mirror);
    let is_weighted = entries.iter().any(|(_, value)| *value != 1.0);
    for (ends, value) in entries {
        if network.directed || ends[0] <= ends[1] {
            let edge = network.add_edge(ends, network.directed)?;
            if is_weighted {
                network.edge_attributes.set(edge, "weight", &value.to_string())?;
            }
        }
    }
    Ok(())
}

/// A table that is an adjacency matrix.
pub(super) struct Matrix {
    /// The id of each row.
    ids: Vec<String>,
    /// The node of each column of values.
    columns: Vec<u32>,
    /// The first of those columns.
    first: usize,
}

impl Matrix {
    pub fn of(rows: &dyn Rows) -> Option<Self> {
        let (names, size) = (rows.names(), rows.count());
        let first = names.len().checked_sub(size).filter(|&first| first <= 1 && size > 1)?;
        if first == 1 {
            let ids: indexmap::IndexSet<&str> = (0..size).map(|row| rows.text(row, 0)).collect();
            let columns = names[1..].iter().map(|name| ids.get_index_of(&**name).map(|node| node as u32));
            let columns =
                columns.collect::<Option<_>>().filter(|_| number(&names[0]).is_none() && ids.len() == size)?;
            return Some(Self { ids: ids.iter().map(|&id| id.to_owned()).collect(), columns, first });
        }
        let cell = |row, column| entry(&rows.value(row, column)).ok();
        let all = |fits: fn(f64) -> bool| (0..size).all(|row| (0..size).all(|at| cell(row, at).is_some_and(fits)));
        // A few weighted edges are square too, but neither zero along the diagonal nor all zeros and ones.
        let is_plain = size > 4
            || (0..size).all(|at| cell(at, at) == Some(0.0))
            || size > 2 && all(|value| value == 0.0 || value == 1.0);
        let ids = if is_unnamed(rows, 0) { (0..size).map(|node| node.to_string()).collect() } else { names.to_vec() };
        let is_matrix = is_plain && !names_ends(names.iter().map(String::as_str)) && all(|_| true);
        is_matrix.then(|| Self { ids, columns: (0..size as u32).collect(), first })
    }

    /// A wide table of numbers with no names for the ends is a matrix with a fault, and its first two columns are not
    /// edges.
    pub fn refuse_broken(rows: &dyn Rows) -> Result<()> {
        let names = rows.names();
        let is_numeric = |column| (0..rows.count().min(50)).all(|row| entry(&rows.value(row, column)).is_ok());
        let is_wide = names.len() > 3 && (names.len() > 6 || !is_numeric(0)) && (1..names.len()).all(is_numeric);
        if !is_wide || rows.count() == 0 || names_ends(names.iter().map(String::as_str)) {
            return Ok(());
        }
        let has_no_row = |name: &&String| (0..rows.count()).all(|row| rows.text(row, 0) != *name);
        let fault = match names[1..].iter().find(has_no_row).filter(|_| !is_unnamed(rows, 1)) {
            Some(name) => format!("no row is named {}", quoted(name)),
            None => format!("it has {} rows and {} columns", rows.count(), names.len()),
        };
        Error::invalid(format!(
            "it looks like an adjacency matrix, but {fault}; if its rows are edges, give --source and --target"
        ))
    }

    pub fn read(self, rows: &dyn Rows) -> Result<Network> {
        let (mut network, mut entries) = (Network::default(), Vec::new());
        for (row, id) in self.ids.iter().enumerate() {
            network.add_node(id)?;
            for (column, &node) in (self.first..).zip(&self.columns) {
                let value = entry(&rows.value(row, column)).map_err(|error| rows.place(row, error))?;
                entries.extend((value != 0.0).then_some(([row as u32, node], value)));
            }
        }
        add(&mut network, entries, false)?;
        Ok(network)
    }
}
