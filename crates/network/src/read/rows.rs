//! Tables of edges, of nodes, and of adjacency.

use std::borrow::Cow;

use foldhash::HashSet;

use super::matrix;
use crate::attributes::{number, plain, playing};
use crate::error::quoted;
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

fn is_unnamed(rows: &dyn Rows, column: usize) -> bool {
    rows.names()[column] == format!("Column {}", column + 1)
}

fn column(rows: &dyn Rows, role: &'static str, stated: Option<&str>) -> Result<Option<usize>> {
    let names = || rows.names().iter().map(String::as_str);
    let Some(stated) = stated else { return Ok(playing(role, names()).next()) };
    let found =
        names().position(|name| name == stated).or_else(|| names().position(|name| plain(name) == plain(stated)));
    found.map(Some).ok_or_else(|| Error::unknown("column", stated, names()))
}

/// An adjacency matrix: the id of each row, the node of each column, and the first column of values.
struct Matrix {
    ids: Vec<String>,
    columns: Vec<u32>,
    first: usize,
}

impl Matrix {
    fn of(rows: &dyn Rows) -> Option<Self> {
        let (names, size) = (rows.names(), rows.count());
        let first = names.len().checked_sub(size).filter(|&first| first <= 1 && size > 1)?;
        let in_order = |ids: Vec<String>| Self { ids, columns: (0..size as u32).collect(), first };
        let cell = |row, column| matrix::entry(&rows.value(row, first + column)).ok();
        let is_numeric = || (0..size).all(|row| (0..size).all(|column| cell(row, column).is_some()));
        if first == 1 {
            let ids: indexmap::IndexSet<&str> = (0..size).map(|row| rows.text(row, 0)).collect();
            let columns = names[1..].iter().map(|name| ids.get_index_of(&**name).map(|node| node as u32));
            let columns = columns.collect::<Option<_>>()?;
            return Some(Self { ids: ids.iter().map(|&id| id.to_owned()).collect(), columns, first });
        }
        // Three weighted edges are square too, but their diagonal is not all zero.
        let is_hollow = (0..size).all(|at| cell(at, at) == Some(0.0));
        let has_ends = playing("source", names.iter().map(String::as_str)).next().is_some()
            && playing("target", names.iter().map(String::as_str)).next().is_some();
        (!has_ends && (size > 3 || is_hollow) && is_numeric()).then(|| match is_unnamed(rows, 0) {
            true => in_order((0..size).map(|node| node.to_string()).collect()),
            false => in_order(names.to_vec()),
        })
    }

    fn read(self, rows: &dyn Rows) -> Result<Network> {
        let (mut network, mut entries) = (Network::default(), Vec::new());
        for (row, id) in self.ids.iter().enumerate() {
            network.add_node(id)?;
            for (column, &node) in (self.first..).zip(&self.columns) {
                let value = matrix::entry(&rows.value(row, column)).map_err(|error| rows.place(row, error))?;
                entries.extend((value != 0.0).then_some(([row as u32, node], value)));
            }
        }
        matrix::add(&mut network, entries, false)?;
        Ok(network)
    }
}

impl Columns {
    /// Whether the only row of a table names the two ends, so that the table has no edges.
    pub fn is_header(only: &dyn Rows) -> bool {
        let cells = || (0..only.names().len()).map(|column| only.text(0, column));
        ["source", "target"].iter().all(|role| playing(role, cells()).next().is_some())
    }

    /// Whether what was taken for the header is the first edge: it names no ends, and it holds a number or a node of
    /// a later edge.
    pub fn header_is_data(&self, rows: &dyn Rows) -> bool {
        let names = rows.names();
        let is_known = |role| playing(role, names.iter().map(String::as_str)).next().is_some();
        let is_stated = self.source.is_some() || self.target.is_some();
        if is_stated || names.len() < 2 || is_unnamed(rows, 0) || Matrix::of(rows).is_some() {
            return false;
        }
        let recurs = |row| (0..2).any(|column| names[..2].iter().any(|name| name == rows.text(row, column)));
        let is_usual = is_known("source") && is_known("target") && names[..2].iter().any(|name| name.len() > 1);
        !is_usual && (names.iter().take(3).any(|name| number(name).is_some()) || (0..rows.count()).any(recurs))
    }

    /// The columns of the two ends. Where no name tells, they are the first two that do not number the rows.
    fn ends(&self, rows: &dyn Rows, warnings: &mut Vec<String>) -> Result<[usize; 2]> {
        let names = rows.names();
        let stated = [&self.source, &self.target].map(Option::is_some);
        let [source, target] =
            [column(rows, "source", self.source.as_deref())?, column(rows, "target", self.target.as_deref())?];
        if let (Some(source), Some(target), true) = (source, target, source != target) {
            return Ok([source, target]);
        }
        let [source, target] = [source.filter(|_| stated[0]), target.filter(|_| stated[1])];
        let has_index = names.len() > 2 && (plain(&names[0]) == "id" || is_unnamed(rows, 0) && !is_unnamed(rows, 1));
        let mut free = (usize::from(has_index)..names.len()).filter(|&at| ![source, target].contains(&Some(at)));
        let (Some(source), Some(target)) = (source.or_else(|| free.next()), target.or_else(|| free.next())) else {
            return Error::invalid("a list of edges needs two columns, one for each end");
        };
        if !is_unnamed(rows, source) {
            let [source, target] = [source, target].map(|at| quoted(&names[at]));
            warnings.push(format!(
                "Edges are taken to join the columns {source} and {target}; --source and --target name others, and \
                 --header-row 0 makes that row an edge."
            ));
        }
        Ok([source, target])
    }
}

impl Network {
    /// Reads a table with an edge in each row, or an adjacency matrix.
    pub fn from_rows(rows: &dyn Rows, columns: &Columns) -> Result<Self> {
        if let Some(matrix) = Matrix::of(rows).filter(|_| columns.source.is_none() && columns.target.is_none()) {
            return matrix.read(rows).map(Self::finish);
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
        for row in 0..rows.count() {
            let mut add = || match ends.map(|at| rows.text(row, at)) {
                ["", ""] => Error::invalid("this edge has neither end"),
                ["", id] | [id, ""] => network.add_node(id).map(drop),
                [source, target] => {
                    let directed = direction.is_some_and(|at| is_directed(rows.text(row, at)) == Some(true));
                    let edge = network.join(source, target, directed)?;
                    others
                        .iter()
                        .try_for_each(|&(at, name)| network.edge_attributes.set(edge, name, &rows.value(row, at)))
                }
            };
            add().map_err(|error| rows.place(row, error))?;
        }
        Ok(network.finish())
    }

    /// Adds the nodes of a table, with its other columns as their attributes. The ids are in the column that matches
    /// the most nodes, and among equals in the one that is called so.
    pub fn with_nodes(mut self, rows: &dyn Rows) -> Result<Self> {
        let names = rows.names();
        let matches = |&at: &usize| {
            (0..rows.count()).filter_map(|row| self.find(rows.text(row, at))).collect::<HashSet<_>>().len()
        };
        let likeliest: Vec<usize> = playing("id", names.iter().map(String::as_str)).chain(0..names.len()).collect();
        let key = likeliest.into_iter().rev().max_by_key(matches).unwrap_or(0);
        if !self.is_empty() && matches(&key) == 0 {
            return Error::invalid(format!("no column holds the ids of the nodes, such as {}", quoted(self.id(0))));
        }
        self.is_y_up &= !names.iter().any(|name| plain(name) == "y");
        for row in (0..rows.count()).filter(|&row| !rows.text(row, key).is_empty()) {
            // A CSV file of ours has an apostrophe before what a spreadsheet would run.
            let id = rows.text(row, key);
            let node = self.add_node(id.strip_prefix('\'').filter(|bare| scene::inert(bare) == id).unwrap_or(id))?;
            for at in (0..names.len()).filter(|&at| at != key) {
                self.node_attributes.set(node, &names[at], &rows.value(row, at))?;
            }
        }
        Ok(self.finish())
    }
}
