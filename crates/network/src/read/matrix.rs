//! The edges that the entries of a square matrix stand for.

use rayon::slice::ParallelSliceMut;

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
