//! Network files, as the tools that write them really do.

mod dot;
mod gexf;
mod gml;
mod graphml;
mod json;
mod list;
mod market;
mod matrix;
mod pajek;
mod rows;
mod xml;

pub(crate) use json::VERSION as JSON_VERSION;
pub use rows::{Columns, Rows};

use crate::{Error, Network, Result};

/// Files in use nest less than ten deep.
const MOST_DEPTH: usize = 100;
/// A name that is written once is copied to all that stands under it, so a small file could otherwise fill the memory.
const LONGEST_NAME: usize = 256;

/// A format that networks are read from.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Syntax {
    /// GraphML.
    GraphMl,
    /// GEXF.
    Gexf,
    /// GML.
    Gml,
    /// Graphviz's language.
    Dot,
    /// Pajek's `.net`.
    Pajek,
    /// Matrix Market.
    Market,
    /// Nodes and links in JSON.
    Json,
    /// An edge on each line, its cells set apart by spaces or tabs; or a matrix written so.
    Text,
    /// A node and its neighbours on each line.
    AdjacencyList,
    /// Cytoscape's simple interaction format.
    Sif,
    /// A table, which is read as [`Rows`].
    Table,
}

/// The lines that hold anything but a comment, trimmed.
fn lines<'a>(text: &'a str, comments: &'a [char]) -> impl Iterator<Item = &'a str> + Clone {
    text.split(['\n', '\r']).map(str::trim).filter(move |line| !line.is_empty() && !line.starts_with(comments))
}

/// The words of a line. Quotes make one word of several.
fn words(line: &str) -> impl Iterator<Item = &str> + Clone {
    let mut rest = line;
    std::iter::from_fn(move || {
        rest = rest.trim_ascii_start();
        let quoted = rest.strip_prefix('"').and_then(|inside| {
            let is_last = |&(at, _): &(usize, &str)| inside[at + 1..].chars().next().is_none_or(char::is_whitespace);
            inside.match_indices('"').find(is_last).map(|(at, _)| (&inside[..at], &inside[at + 1..]))
        });
        let bare = || rest.split_at(rest.bytes().position(|byte| byte.is_ascii_whitespace()).unwrap_or(rest.len()));
        let (word, after) = quoted.or_else(|| (!rest.is_empty()).then(bare))?;
        rest = after;
        Some(word)
    })
}

/// A count in a header. One too large for any integer is simply large, so that it meets the limit on size.
fn count(word: &str) -> Option<usize> {
    (!word.is_empty() && word.bytes().all(|byte| byte.is_ascii_digit())).then(|| word.parse().unwrap_or(usize::MAX / 4))
}

/// The node that a file numbers from 1 to `nodes`.
fn numbered(word: Option<&str>, nodes: usize) -> Result<u32> {
    let Some(word) = word else { return Error::invalid("an edge needs two ends") };
    match count(word) {
        Some(number) if (1..=nodes).contains(&number) => Ok(number as u32 - 1),
        _ => Error::invalid(format!("{} is not a number from 1 to {nodes}", crate::error::quoted(word))),
    }
}

fn check_depth(depth: usize) -> Result<()> {
    if depth > MOST_DEPTH { Err(Error::Limit { what: "levels of nesting", limit: MOST_DEPTH }) } else { Ok(()) }
}

fn check_name(name: &str) -> Result<&str> {
    let error = Error::Limit { what: "bytes in the name of a key or a relation", limit: LONGEST_NAME };
    if name.len() > LONGEST_NAME { Err(error) } else { Ok(name) }
}

/// The encoding that a file names for itself: in an XML declaration, or as the one other `charset` that DOT has.
pub fn declared_encoding(bytes: &[u8]) -> Option<String> {
    let head = crate::attributes::plain(&String::from_utf8_lossy(&bytes[..bytes.len().min(4096)]));
    let is_latin = ["charsetlatin1", "charsetiso88591"].iter().any(|setting| head.contains(setting));
    xml::declared_encoding(bytes).or(is_latin.then(|| "latin1".into()))
}

impl Syntax {
    /// The format of a text, by the ending of its file's name or, where that does not tell, by how it begins.
    pub fn of(name: &str, text: &str) -> Self {
        let name = name.to_lowercase();
        let first = lines(text, &['#', '%']).next().unwrap_or_default();
        match name.trim_end_matches(".gz").rsplit('.').next().unwrap_or_default() {
            _ if first.starts_with('<') && xml::root(text).is_some_and(|root| root == "gexf") => Self::Gexf,
            _ if first.starts_with('<') && xml::root(text).is_some_and(|root| root == "graphml") => Self::GraphMl,
            "graphml" | "xml" | "xgmml" => Self::GraphMl,
            "gexf" => Self::Gexf,
            "gml" => Self::Gml,
            "gv" | "dot" => Self::Dot,
            "net" | "paj" => Self::Pajek,
            "mtx" => Self::Market,
            "adjlist" => Self::AdjacencyList,
            "sif" => Self::Sif,
            "json" | "cyjs" | "jsonl" | "ndjson" => json::syntax(text),
            _ if market::begins(text) => Self::Market,
            _ if pajek::begins(first) => Self::Pajek,
            _ if gml::begins(text) => Self::Gml,
            _ if dot::begins(text) => Self::Dot,
            _ if first.starts_with(['{', '[']) && !first[1..].starts_with(char::is_alphanumeric) => json::syntax(text),
            ending if list::is_spaced(text, ["csv", "tsv"].contains(&ending)) => Self::Text,
            _ => Self::Table,
        }
    }
}

impl Network {
    /// Reads a text in any format but [`Syntax::Table`].
    pub fn parse(text: &str, syntax: Syntax, columns: &Columns) -> Result<Self> {
        let network = match syntax {
            Syntax::GraphMl => graphml::read(text),
            Syntax::Gexf => gexf::read(text),
            Syntax::Gml => gml::read(text),
            Syntax::Dot => dot::read(text),
            Syntax::Pajek => pajek::read(text),
            Syntax::Market => market::read(text),
            Syntax::Json => json::read(text),
            Syntax::Text | Syntax::Table => list::read(text, columns),
            Syntax::AdjacencyList => list::read_neighbours(text, false),
            Syntax::Sif => list::read_neighbours(text, true),
        };
        network.map(Self::finish)
    }

    /// Says so if edges named nodes that the file's list of `declared` nodes lacks.
    fn note_undeclared(&mut self, declared: usize) {
        if let Some(extra @ 1..) = self.len().checked_sub(declared) {
            let nodes = scene::number::counted(extra, "node");
            self.warnings.push(format!("The edges name {nodes} that the list of nodes lacks; all are drawn."));
        }
    }
}
