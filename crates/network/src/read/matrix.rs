//! The edges that the entries of a square matrix stand for.

use foldhash::{HashMap, HashSet};
use rayon::slice::ParallelSliceMut;

use super::rows::{Rows, is_unnamed, names_ends};
use crate::attributes::{number, plain, playing};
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
        // The halves of a computed matrix, such as one of correlations, can differ in their last digit.
        let is_same = |at: usize| (entries[at].1 - value).abs() <= 1e-12 * value.abs();
        entries.binary_search_by_key(&[column, row], |(ends, _)| *ends).is_ok_and(is_same)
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
    /// The name of the totals that are left out.
    total: Option<String>,
}

/// For each name in the header after the first, the one of the first `size` rows that has it. Failing that it may be in another
/// case or spacing, or as R writes it: `a.b` for `a b`, and `V1` or `X1` for `1`.
fn rows_named(rows: &dyn Rows, size: usize) -> Vec<Option<u32>> {
    let by = |key: fn(&str) -> String| HashMap::from_iter((0..size).map(|row| (key(rows.text(row, 0)), row as u32)));
    let (exact, loose) = (by(str::to_owned), by(plain));
    let row = |name: &String| {
        let counter = name.strip_prefix(['V', 'X']).filter(|rest| rest.starts_with(char::is_numeric));
        exact.get(name).or_else(|| [Some(&**name), counter].into_iter().find_map(|name| loose.get(&plain(name?))))
    };
    rows.names()[1..].iter().map(|name| row(name).copied()).collect()
}

/// Whether the header names most of the rows, as that of a matrix does even where it has a fault.
pub(super) fn is_labelled(rows: &dyn Rows) -> bool {
    let (names, size) = (rows.names(), rows.count());
    size < 2 * names.len()
        && number(&names[0]).is_none()
        && HashSet::from_iter(rows_named(rows, size).into_iter().flatten()).len() > (size / 2).max(1)
}

/// Whether each cell of the square of `size` rows that begins at column `first` is a number that `fits`.
fn all(rows: &dyn Rows, first: usize, size: usize, fits: impl Fn([usize; 2], f64) -> bool) -> bool {
    (0..size)
        .all(|row| (0..size).all(|at| entry(&rows.value(row, first + at)).is_ok_and(|value| fits([row, at], value))))
}

/// A few weighted edges are square too, but neither zero along the diagonal nor all zeros and ones.
fn is_unlike_edges(rows: &dyn Rows, first: usize, size: usize) -> bool {
    size > 4 && all(rows, first, size, |_, _| true)
        || all(rows, first, size, |[row, at], value| row != at || value == 0.0)
        || size > 2 && all(rows, first, size, |_, value| value == 0.0 || value == 1.0)
}

impl Matrix {
    pub fn of(rows: &dyn Rows) -> Option<Self> {
        Self::labelled(rows).or_else(|| Self::bare(rows))
    }

    /// One with a name before each row. It may end in the totals of a pivot table, and in empty columns.
    fn labelled(rows: &dyn Rows) -> Option<Self> {
        let (names, count) = (Some(rows.names()).filter(|_| is_labelled(rows))?, rows.count());
        let is_total = |name: &str| playing("total", [name].into_iter()).next().is_some();
        let is_blank = |at: &usize| is_unnamed(rows, *at) && (0..count).all(|row| rows.text(row, *at).is_empty());
        let last = (1..names.len()).rev().find(|at| !is_blank(at))?;
        let [has_row, has_column] = [rows.text(count - 1, 0), &names[last]].map(is_total);
        // A node may be called "All" too, and then its row does not add up to the corner.
        let cell = |at: usize| entry(&rows.value(count - 1, at)).unwrap_or(0.0);
        let adds_up = cell(last) != 0.0 && ((1..last).map(cell).sum::<f64>() / cell(last) - 1.0).abs() < 1e-3;
        let is_node = has_row && has_column && !adds_up;
        let [size, width] = [count - usize::from(has_row && !is_node), last - usize::from(has_column && !is_node)];
        if names_ends(names.iter().map(String::as_str)) && !is_unlike_edges(rows, 1, size.min(width)) {
            return None;
        }
        let columns: Vec<u32> = rows_named(rows, size).into_iter().take(width).collect::<Option<_>>()?;
        let total = [(size < count).then(|| rows.text(size, 0)), (width < last).then(|| &*names[last])];
        (width == size && HashSet::from_iter(&columns).len() == size).then(|| Self {
            ids: (0..size).map(|row| rows.text(row, 0).to_owned()).collect(),
            columns,
            first: 1,
            total: total.into_iter().flatten().next().map(quoted),
        })
    }

    /// One with names only over its columns, or with none.
    fn bare(rows: &dyn Rows) -> Option<Self> {
        let (names, size) = (rows.names(), Some(rows.count()).filter(|&size| size > 1 && size == rows.names().len())?);
        let ids = if is_unnamed(rows, 0) { (0..size).map(|node| node.to_string()).collect() } else { names.to_vec() };
        // R's V1 and V2 name no ends where they only begin a count of the columns.
        let has_ends = names_ends(names.iter().map(String::as_str)) && !names.iter().any(|name| name == "V3");
        let is_matrix = !has_ends && is_unlike_edges(rows, 0, size);
        is_matrix.then(|| Self { ids, columns: (0..size as u32).collect(), first: 0, total: None })
    }

    /// A table whose header names its rows, or a wide one of numbers, is a matrix with a fault unless it names the ends. Its first
    /// two columns are not edges.
    pub fn refuse_broken(rows: &dyn Rows) -> Result<()> {
        let names = rows.names();
        let is_numeric = |column| (0..rows.count().min(50)).all(|row| entry(&rows.value(row, column)).is_ok());
        let is_wide = names.len() > 3 && (names.len() > 6 || !is_numeric(0)) && (1..names.len()).all(is_numeric);
        if rows.count() == 0 || names_ends(names.iter().map(String::as_str)) || !is_wide && !is_labelled(rows) {
            return Ok(());
        }
        let rowless = rows_named(rows, rows.count().min(2 * names.len())).iter().position(Option::is_none);
        let fault = match rowless.filter(|_| !is_unnamed(rows, 1)) {
            Some(at) => format!("no row is named {}", quoted(&names[at + 1])),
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
        network.warnings.extend(self.total.map(|name| format!("{name} is taken for the totals, and not for a node.")));
        Ok(network)
    }
}
