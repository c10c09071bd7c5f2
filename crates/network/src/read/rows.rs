//! Tables of edges, of nodes, and of adjacency.

use std::borrow::Cow;

use foldhash::HashSet;

use super::matrix::{self, Matrix};
use crate::attributes::{number, plain, playing, usual};
use crate::error::quoted;
use crate::network::check_size;
use crate::{Error, Network, Result};

/// A table as plain rows.
pub trait Rows {
    /// The names of its columns. One that the file leaves unnamed is "Column N", from 1.
    fn names(&self) -> &[String];
    /// The number of rows under the header.
    fn count(&self) -> usize;
    /// A cell as it is written.
    fn text(&self, row: usize, column: usize) -> &str;
    /// A cell with any number in it written plainly.
    fn value(&self, row: usize, column: usize) -> Cow<'_, str> {
        self.text(row, column).into()
    }
    /// An error, placed at a row.
    fn place(&self, row: usize, error: Error) -> Error {
        Error::Row { row: row + 1, cause: error.to_string() }
    }
}

/// What a user can say of a table when its header does not.
#[derive(Debug, Clone, Default)]
pub struct Columns {
    /// The column that edges start from.
    pub source: Option<String>,
    /// The column that edges lead to.
    pub target: Option<String>,
}

pub(super) fn is_unnamed(rows: &dyn Rows, column: usize) -> bool {
    rows.names()[column] == format!("Column {}", column + 1)
}

fn column(rows: &dyn Rows, role: &'static str, stated: Option<&str>) -> Result<Option<usize>> {
    let names = || rows.names().iter().map(String::as_str);
    let Some(stated) = stated else { return Ok(playing(role, names()).next()) };
    let found =
        names().position(|name| name == stated).or_else(|| names().position(|name| plain(name) == plain(stated)));
    found.map(Some).ok_or_else(|| Error::unknown("column", stated, names()))
}

/// Whether a header names both ends of an edge.
pub(super) fn names_ends<'a>(names: impl Iterator<Item = &'a str> + Clone) -> bool {
    ["source", "target"].iter().all(|role| playing(role, names.clone()).next().is_some())
}

/// The columns of two names that go together as the ends.
fn paired(names: &[String]) -> Option<[usize; 2]> {
    let place = |usual: &str| names.iter().position(|name| plain(name) == usual);
    usual("ends")
        .filter_map(|pair| pair.split_once(' '))
        .find_map(|(source, target)| Some([place(source)?, place(target)?]))
}

impl Columns {
    pub(super) fn are_stated(&self) -> bool {
        self.source.is_some() || self.target.is_some()
    }

    /// Whether the only row of a table names the two ends, so that the table has no edges.
    pub fn is_header(only: &dyn Rows) -> bool {
        names_ends((0..only.names().len()).map(|column| only.text(0, column)))
    }

    /// Whether what was taken for the header is the first edge: it names no ends, and it holds a number or a node of
    /// a later edge.
    pub fn header_is_data(&self, rows: &dyn Rows) -> bool {
        let names = rows.names();
        let is_matrix = || matrix::is_labelled(rows) || Matrix::of(rows).is_some();
        if self.are_stated() || names.len() < 2 || is_unnamed(rows, 0) || is_matrix() {
            return false;
        }
        let recurs = |row| (0..2).any(|column| names[..2].iter().any(|name| name == rows.text(row, column)));
        let is_usual = names_ends(names.iter().map(String::as_str)) && names[..2].iter().any(|name| name.len() > 1);
        !is_usual && (names.iter().take(3).any(|name| number(name).is_some()) || (0..rows.count()).any(recurs))
    }

    /// The columns of the two ends. Where no name tells, they are the first two that do not number the rows.
    fn ends(&self, rows: &dyn Rows, warnings: &mut Vec<String>) -> Result<[usize; 2]> {
        let names = rows.names();
        if let Some(ends) = paired(names).filter(|_| !self.are_stated()) {
            return Ok(ends);
        }
        let taken = |ends: [usize; 2]| {
            let [source, target] = ends.map(|at| quoted(&names[at]));
            format!("Edges are taken to join the columns {source} and {target}; --source and --target name others")
        };
        let stated = [&self.source, &self.target].map(Option::is_some);
        let [source, target] =
            [column(rows, "source", self.source.as_deref())?, column(rows, "target", self.target.as_deref())?];
        if let (Some(source), Some(target), true) = (source, target, source != target) {
            // After two other columns, "start" and "end" are as likely to be times.
            if source.min(target) > 1 && !self.are_stated() {
                warnings.push(taken([source, target]) + ".");
            }
            return Ok([source, target]);
        }
        let [source, target] = [source.filter(|_| stated[0]), target.filter(|_| stated[1])];
        let weight = names.iter().position(|name| plain(name) == "weight");
        let has_index = names.len() > 2 && (plain(&names[0]) == "id" || is_unnamed(rows, 0) && !is_unnamed(rows, 1));
        let mut free =
            (usize::from(has_index)..names.len()).filter(|&at| ![source, target, weight].contains(&Some(at)));
        let (Some(source), Some(target)) = (source.or_else(|| free.next()), target.or_else(|| free.next())) else {
            return Error::invalid("a list of edges needs two columns, one for each end");
        };
        if !is_unnamed(rows, source) {
            warnings.push(taken([source, target]) + ", and --header-row 0 makes that row an edge.");
        }
        Ok([source, target])
    }
}

impl Network {
    /// Reads a table with an edge in each row, or an adjacency matrix.
    pub fn from_rows(rows: &dyn Rows, columns: &Columns) -> Result<Self> {
        check_size(0, rows.count())?;
        if !columns.are_stated() {
            match Matrix::of(rows) {
                Some(matrix) => return matrix.read(rows).map(Self::finish),
                None => Matrix::refuse_broken(rows)?,
            }
        }
        let (mut network, names) = (Self::default(), rows.names());
        let ends = columns.ends(rows, &mut network.warnings)?;
        // Gephi gives the direction of each edge in a column.
        let is_directed = |cell: &str| match &*cell.to_lowercase() {
            "directed" | "true" => Some(true),
            "undirected" | "mutual" | "false" | "" => Some(false),
            _ => None,
        };
        let direction = (0..names.len()).find(|&at| {
            ["type", "directed"].contains(&&*plain(&names[at]))
                && (0..rows.count()).all(|row| is_directed(rows.text(row, at)).is_some())
        });
        let is_weight = |at: usize| {
            at == 2 && is_unnamed(rows, at) && (0..rows.count()).any(|row| number(&rows.value(row, at)).is_some())
        };
        let others = (0..names.len()).filter(|at| !ends.contains(at) && Some(*at) != direction);
        let others: Vec<(usize, &str)> =
            others.map(|at| (at, if is_weight(at) { "weight" } else { &names[at] })).collect();
        others.iter().try_for_each(|(_, name)| network.edge_attributes.column(name).map(drop))?;
        for row in 0..rows.count() {
            let mut add = || match ends.map(|at| rows.text(row, at)) {
                ["", ""] => Error::invalid("this edge has neither end"),
                ["", id] | [id, ""] => network.add_node(id).map(drop),
                [source, target] => {
                    let directed = direction.is_some_and(|at| is_directed(rows.text(row, at)) == Some(true));
                    let edge = network.join(source, target, directed)?;
                    // An empty cell takes no room, or one wide line would make all the others as large.
                    let mut filled = others.iter().filter(|(at, _)| !rows.text(row, *at).is_empty());
                    filled.try_for_each(|&(at, name)| network.edge_attributes.set(edge, name, &rows.value(row, at)))
                }
            };
            add().map_err(|error| rows.place(row, error))?;
        }
        if let lone @ 1.. = rows.count() - network.edges.len() {
            let lone = scene::number::counted(lone, "row");
            network.warnings.push(format!("No edge is drawn for {lone} with only one end; the nodes are kept."));
        }
        Ok(network.finish())
    }

    /// Whether what was taken for the header of a table of nodes is its first node, which then has no other row.
    pub fn is_named_by_header(&self, rows: &dyn Rows) -> bool {
        let is_node = |first: &String| {
            self.find(first).is_some()
                && playing("id", [&**first].into_iter()).next().is_none()
                && (0..rows.count()).all(|row| rows.text(row, 0) != first)
        };
        rows.names().first().is_some_and(is_node)
    }

    /// Adds the nodes of a table, with its other columns as their attributes. The ids are in the column that matches
    /// the most nodes, and among equals in the one that is called so.
    pub fn with_nodes(mut self, rows: &dyn Rows) -> Result<Self> {
        let names = rows.names();
        let matches = |&at: &usize| {
            (0..rows.count()).filter_map(|row| self.find(rows.text(row, at))).collect::<HashSet<_>>().len()
        };
        // R and pandas count the rows in a column without a name, and such a count can match as many by chance.
        let named = (0..names.len()).filter(|&at| !is_unnamed(rows, at));
        let likeliest: Vec<usize> =
            playing("id", names.iter().map(String::as_str)).chain(named).chain(0..names.len()).collect();
        let key = likeliest.into_iter().rev().max_by_key(matches).unwrap_or(0);
        if !self.is_empty() && matches(&key) == 0 {
            return Error::invalid(format!("no column holds the ids of the nodes, such as {}", quoted(self.id(0))));
        }
        self.is_y_up &= !names.iter().any(|name| plain(name) == "y");
        let (mut seen, mut repeated) = (HashSet::default(), None);
        for row in (0..rows.count()).filter(|&row| !rows.text(row, key).is_empty()) {
            // A CSV file of ours has an apostrophe before what a spreadsheet would run.
            let id = rows.text(row, key);
            let node = self.add_node(id.strip_prefix('\'').filter(|bare| scene::inert(bare) == id).unwrap_or(id))?;
            repeated = repeated.or((!seen.insert(node)).then_some(id));
            for at in (0..names.len()).filter(|&at| at != key) {
                self.node_attributes.set(node, &names[at], &rows.value(row, at))?;
            }
        }
        self.warnings
            .extend(repeated.map(|id| format!("Nodes such as {} have several rows; the last stands.", quoted(id))));
        Ok(self.finish())
    }
}
