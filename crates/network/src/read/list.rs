//! Lists in plain text, as SNAP, KONECT, NetworkX and igraph write them.

use super::{Columns, Rows, lines, words};
use crate::attributes::{number, playing};
use crate::network::{MOST_EDGES, check_size};
use crate::{Error, Network, Result};

const COMMENTS: &[char] = &['#', '%'];

/// A line without the dictionary of attributes that NetworkX puts at its end, and that dictionary's inside.
fn without_dictionary(line: &str) -> (&str, &str) {
    let split = line.strip_suffix('}').and_then(|open| open.split_once(" {").or_else(|| open.split_once("\t{")));
    split.unwrap_or((line, ""))
}

/// The keys and values in the text of a Python dictionary.
fn entries(dictionary: &str) -> impl Iterator<Item = (&str, &str)> {
    let (mut quote, mut depth) = (None, 0);
    let parts = dictionary.split(move |c| {
        match (c, quote) {
            ('\'' | '"', None) => quote = Some(c),
            (_, Some(open)) if c == open => quote = None,
            ('(' | '[' | '{', None) => depth += 1,
            (')' | ']' | '}', None) => depth -= 1,
            _ => {}
        }
        c == ',' && quote.is_none() && depth == 0
    });
    fn bare(text: &str) -> &str {
        text.trim().trim_matches(['\'', '"'])
    }
    parts.filter_map(|part| part.split_once(':')).map(|(key, value)| (bare(key), bare(value)))
}

fn cells(line: &str, has_tabs: bool) -> impl Iterator<Item = &str> {
    let tabbed = has_tabs.then(|| line.split('\t').map(|cell| cell.trim().trim_matches('"')));
    tabbed.into_iter().flatten().chain((!has_tabs).then(|| words(line)).into_iter().flatten())
}

/// Whether the cells of a text are set apart by spaces or tabs. What is named as a table is left to the reader of
/// tables if it has tabs, since it may have titles and notes too.
pub(super) fn is_spaced(text: &str, is_named_table: bool) -> bool {
    let sample: Vec<&str> = lines(text, COMMENTS).take(50).map(|line| without_dictionary(line).0).collect();
    let mostly = |marks: &[char]| sample.iter().filter(|line| line.contains(marks)).count() * 2 > sample.len();
    let is_quoted_apart = |line: &&str| words(line).count() > 1 && line.starts_with('"') && line.contains("\" ");
    if mostly(&['\t']) {
        !is_named_table || text.trim_start().starts_with(COMMENTS)
    } else {
        !mostly(&[',', ';', '|']) || sample.iter().all(is_quoted_apart)
    }
}

struct List<'a> {
    text: &'a str,
    names: Vec<String>,
    cells: Vec<&'a str>,
    /// Where each row begins among the cells, and where the last ends.
    starts: Vec<usize>,
    /// One if the first line is a header.
    skipped: usize,
}

impl Rows for List<'_> {
    fn names(&self) -> &[String] {
        &self.names
    }

    fn count(&self) -> usize {
        self.starts.len() - 1 - self.skipped
    }

    fn text(&self, row: usize, column: usize) -> &str {
        let row = row + self.skipped;
        self.cells[self.starts[row]..self.starts[row + 1]].get(column).copied().unwrap_or_default()
    }

    fn place(&self, row: usize, error: Error) -> Error {
        error.on(self.text, self.cells[self.starts[row + self.skipped]])
    }
}

impl List<'_> {
    /// Takes the first line for a header if it names the ends, has words over numbers, or heads a matrix.
    fn find_header(&mut self, is_stated: bool) {
        let mut first: Vec<String> = self.cells[..self.starts[1]].iter().map(|&cell| cell.to_owned()).collect();
        let names = |role| playing(role, first.iter().map(String::as_str)).any(|at| first[at].len() > 1);
        let heads_numbers = |column| {
            let is_number = |row| number(self.text(row, column)).is_some();
            self.count() > 2
                && !self.text(0, column).is_empty()
                && !is_number(0)
                && (1..self.count().min(50)).all(is_number)
        };
        let lacks_corner = first.len() + 1 == self.names.len()
            && self.count() == self.names.len()
            && (1..self.count()).all(|row| first[row - 1] == self.text(row, 0));
        let is_wordy = first.iter().all(|cell| number(cell).is_none());
        if is_stated
            || lacks_corner
            || names("source") && names("target")
            || is_wordy && (1..first.len().min(4)).any(heads_numbers)
        {
            if lacks_corner {
                first.insert(0, self.names[0].clone());
            }
            self.names.splice(..first.len(), first);
            self.skipped = 1;
        }
    }
}

pub(super) fn read(text: &str, columns: &Columns) -> Result<Network> {
    let lines = || lines(text, COMMENTS).map(without_dictionary);
    // A line takes many times its length in memory, so a text that could hold too many is counted first, less a header.
    if text.len() / 4 > MOST_EDGES {
        check_size(0, lines().skip(1).count())?;
    }
    let has_tabs = lines().take(50).any(|(line, _)| line.contains('\t'));
    let mut list = List { text, names: Vec::new(), cells: Vec::new(), starts: vec![0], skipped: 0 };
    for (line, _) in lines() {
        list.cells.extend(cells(line, has_tabs && line.contains('\t')));
        list.starts.push(list.cells.len());
    }
    let width = |row: usize| list.starts[row + 1] - list.starts[row];
    let Some(widest) = (0..list.count()).max_by_key(|&row| width(row)) else { return Ok(Network::default()) };
    list.names = (1..=width(widest).max(2)).map(|column| format!("Column {column}")).collect();
    // Words to spare are the sign of names with spaces in them, or of a list of neighbours.
    let narrowest = (1..list.count()).map(width).filter(|&width| width > 1).min().unwrap_or(usize::MAX);
    let is_ragged = |&row: &usize| {
        width(row) > narrowest
            && (width(row) > narrowest + 1 || number(list.text(row, width(row) - 1)).is_none() || narrowest > 2)
    };
    if let Some(row) = (0..list.count()).find(is_ragged).filter(|_| !has_tabs) {
        let cause = format!(
            "it has {} words where others have {narrowest}; put names that hold spaces in quotes, or give --format \
             adjlist if it lists a node's neighbours",
            width(row)
        );
        return Err(list.place(row, Error::Invalid(cause)));
    }
    list.find_header(columns.are_stated());

    let mut network = Network::from_rows(&list, columns)?;
    let edges = lines().skip(list.skipped).enumerate().filter(|(row, _)| !list.text(*row, 1).is_empty());
    if text.contains('{') {
        for (edge, (_, (_, dictionary))) in (0..).zip(edges) {
            entries(dictionary).try_for_each(|(name, value)| network.edge_attributes.set(edge, name, value))?;
        }
    }
    let first = text.trim_start();
    if first.starts_with("# Directed") || first.starts_with("% asym") {
        network.set_directed(true);
    }
    Ok(network)
}

/// Reads lines of a node and its neighbours, between which SIF puts the kind of their relation.
pub(super) fn read_neighbours(text: &str, has_relation: bool) -> Result<Network> {
    let (mut network, has_tabs) = (Network::default(), text.contains('\t'));
    for line in lines(text, &['#']) {
        let mut cells = cells(line, has_tabs).filter(|cell| !cell.is_empty());
        let Some(source) = cells.next() else { continue };
        network.add_node(source)?;
        let relation = has_relation.then(|| cells.next()).flatten();
        relation.map(super::check_name).transpose().map_err(|error| error.on(text, line))?;
        for target in cells {
            let edge = network.join(source, target, false)?;
            relation.map_or(Ok(()), |relation| network.edge_attributes.set(edge, "interaction", relation))?;
        }
    }
    Ok(network)
}
