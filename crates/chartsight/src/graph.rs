//! A loaded network, and the drawings of it.

use std::borrow::Cow;
use std::io::Read;
use std::panic;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use network::{Rows, Watcher};
use table::{Cells, Contents};

use crate::{Columns, DrawOptions, Drawing, Error, Judge, Network, ReadOptions, Result, Syntax};

/// How to read a network. The default works out everything that the file itself settles.
#[derive(Debug, Clone, Default)]
pub struct GraphOptions {
    /// The format, if neither the file's name nor its first line tells.
    pub syntax: Option<Syntax>,
    /// The columns of a table that hold the ends of the edges.
    pub columns: Columns,
    /// Whether all edges have a direction, or none has, whatever the file says.
    pub directed: Option<bool>,
    /// How to read a table, and the encoding of any text.
    pub table: ReadOptions,
}

/// A network, ready to be drawn.
#[derive(Debug, Clone)]
pub struct Graph {
    network: Arc<Network>,
    /// What errors call it.
    name: String,
    model: Option<Judge>,
    /// Whether it was read from a table of positions, which cannot hold the edges.
    pub(crate) is_node_table: bool,
}

struct Table(Cells);

impl Rows for Table {
    fn names(&self) -> &[String] {
        &self.0.names
    }

    fn count(&self) -> usize {
        self.0.rows
    }

    fn text(&self, row: usize, column: usize) -> &str {
        self.0.text(row, column)
    }

    fn value(&self, row: usize, column: usize) -> Cow<'_, str> {
        self.0.value(row, column)
    }
}

/// A failure of either reader, before it is told which file it is about.
enum Fault {
    Table(table::Error),
    Network(network::Error),
}

impl From<table::Error> for Fault {
    fn from(error: table::Error) -> Self {
        Self::Table(error)
    }
}

impl From<network::Error> for Fault {
    fn from(error: network::Error) -> Self {
        Self::Network(error)
    }
}

impl Fault {
    fn of(self, name: &str) -> Error {
        match self {
            Self::Table(cause) => Error::Table { name: name.to_owned(), cause },
            Self::Network(cause) => Error::Network { name: name.to_owned(), cause },
        }
    }
}

impl Table {
    fn new(contents: &Contents, options: &ReadOptions) -> table::Result<Self> {
        let cells = contents.cells(options)?;
        cells.doubts.iter().flatten().next().cloned().map_or(Ok(Self(cells)), Err)
    }

    /// Reads a table of edges. Whether its first row is a header depends on the names of the nodes, which the reader
    /// of tables knows nothing of.
    fn edges(contents: &Contents, options: &GraphOptions) -> Result<Network, Fault> {
        let headless = ReadOptions { header_row: Some(0), ..options.table.clone() };
        let (table, is_stated) = (Self::new(contents, &options.table), options.table.header_row.is_some());
        let Self(mut cells) = match table {
            Ok(table) if is_stated || !options.columns.header_is_data(&table) => table,
            Ok(_) => Self::new(contents, &headless)?,
            Err(table::Error::Empty) => match Self::new(contents, &headless) {
                Ok(only) if !is_stated && !Columns::is_header(&only) => only,
                _ => return Ok(Network::default()),
            },
            Err(error) => return Err(error.into()),
        };
        let mut warnings = std::mem::take(&mut cells.warnings);
        let mut network = Network::from_rows(&Self(cells), &options.columns)?;
        warnings.retain(|warning| !warning.contains("looks like data"));
        network.warnings.splice(..0, warnings);
        Ok(network)
    }
}

/// In a list that people typed, "Ann" and "ann." may be one node. In a list of genes or keys they are two.
fn look_alikes(network: &Network) -> Option<String> {
    let mut seen = std::collections::HashMap::new();
    let mut names = (0..network.len()).map(|node| network.id(node)).filter(|id| id.contains(char::is_alphabetic));
    let key = |id: &str| table::fold(id.trim_end_matches('.')).split_whitespace().collect::<Vec<_>>().join(" ");
    let [one, other] = names.find_map(|id| Some([seen.insert(key(id), id)?, id]))?;
    Some(format!("Nodes such as \"{one}\" and \"{other}\" are kept apart; if they are one, spell them alike."))
}

fn load(name: &str, mut contents: Contents, options: &GraphOptions, is_drawing: bool) -> Result<Graph, Fault> {
    if let Some(encoding) = network::declared_encoding(contents.bytes()).filter(|_| contents.text().is_err()) {
        contents =
            Contents::read(contents.bytes(), &ReadOptions { encoding: Some(encoding), ..ReadOptions::default() })?;
    }
    let ReadOptions { sheet, delimiter, header_row, .. } = &options.table;
    let text = contents.text()?;
    let syntax = text.map(|text| match options.syntax.unwrap_or_else(|| Syntax::of(name, text)) {
        Syntax::Text | Syntax::Json if sheet.is_some() => Syntax::Table,
        Syntax::Text if delimiter.is_some() || header_row.is_some() => Syntax::Table,
        syntax => syntax,
    });
    let text = text.zip(syntax.filter(|syntax| *syntax != Syntax::Table));
    let mut network = match text {
        Some((text, syntax)) => Network::parse(text, syntax, &options.columns)?,
        None if is_drawing => Network::default().with_nodes(&Table::new(&contents, &options.table)?)?,
        None => Table::edges(&contents, options)?,
    };
    if matches!(syntax, None | Some(Syntax::Table | Syntax::Text)) {
        network.warnings.extend(look_alikes(&network));
    }
    options.directed.iter().for_each(|&directed| network.set_directed(directed));
    let file = Path::new(name).file_name().unwrap_or_default().to_string_lossy();
    network.name =
        Path::new(file.trim_end_matches(".gz")).file_stem().unwrap_or_default().to_string_lossy().into_owned();
    Ok(Graph { name: name.to_owned(), is_node_table: is_drawing && text.is_none(), ..network.into() })
}

impl Graph {
    fn new(name: &str, contents: table::Result<Contents>, options: &GraphOptions, is_drawing: bool) -> Result<Self> {
        contents
            .map_err(Fault::from)
            .and_then(|contents| load(name, contents, options, is_drawing))
            .map_err(|fault| fault.of(name))
    }

    /// Opens an edge list or adjacency matrix in text or in any table, or GraphML, GEXF, GML, DOT, Pajek, Matrix Market
    /// or node-link JSON; any of them also gzipped.
    pub fn open(path: impl AsRef<Path>, options: &GraphOptions) -> Result<Self> {
        Self::new(&path.as_ref().display().to_string(), Contents::open(path.as_ref(), &options.table), options, false)
    }

    /// Reads the same formats from a stream. The name is the title, and its ending may tell the format.
    ///
    /// ```
    /// let graph = chartsight::Graph::read("friends", "Ann Bo\nBo Cy\n".as_bytes(), &Default::default())?;
    /// assert_eq!((graph.network().len(), graph.network().edges().len()), (3, 2));
    /// # Ok::<(), chartsight::Error>(())
    /// ```
    pub fn read(name: &str, stream: impl Read, options: &GraphOptions) -> Result<Self> {
        Self::new(name, Contents::read(stream, &options.table), options, false)
    }

    /// Opens a file of positions. It differs from [`Self::open`] in taking a table for one of nodes.
    pub fn open_drawing(path: impl AsRef<Path>) -> Result<Self> {
        let options = GraphOptions::default();
        Self::new(&path.as_ref().display().to_string(), Contents::open(path.as_ref(), &options.table), &options, true)
    }

    /// Adds a table of nodes with their attributes.
    pub fn with_nodes(self, path: impl AsRef<Path>, options: &ReadOptions) -> Result<Self> {
        let add = |network: Network| -> Result<Network, Fault> {
            let contents = Contents::open(path.as_ref(), options)?;
            let mut table = Table::new(&contents, options)?;
            if options.header_row.is_none() && network.is_named_by_header(&table) {
                table = Table::new(&contents, &ReadOptions { header_row: Some(0), ..options.clone() })?;
            }
            let known = network.len();
            let mut network = network.with_nodes(&table)?;
            let alike = (network.len() > known).then(|| look_alikes(&network)).flatten();
            let alike = alike.filter(|warning| !network.warnings.contains(warning));
            network.warnings.extend(table.0.warnings.into_iter().chain(alike));
            Ok(network)
        };
        let network =
            add(Arc::unwrap_or_clone(self.network)).map_err(|fault| fault.of(&path.as_ref().display().to_string()))?;
        Ok(Self { network: network.into(), ..self })
    }

    /// Ranks candidates with a model of the user's own.
    pub fn with_model(self, model: Judge) -> Self {
        Self { model: Some(model), ..self }
    }

    /// Its nodes, edges and attributes.
    pub fn network(&self) -> &Network {
        &self.network
    }

    /// What is true of it, as JSON, without laying it out.
    ///
    /// ```
    /// let graph = chartsight::Graph::read("kite", "a b\nb c\nc a\nc d\n".as_bytes(), &Default::default())?;
    /// assert_eq!(graph.facts()["bridges"], serde_json::json!([["c", "d"]]));
    /// # Ok::<(), chartsight::Error>(())
    /// ```
    pub fn facts(&self) -> serde_json::Value {
        self.network.facts().to_json(&self.network)
    }

    pub(crate) fn fault(&self, cause: network::Error) -> Error {
        Fault::from(cause).of(&self.name)
    }

    /// Lays it out, and ranks the candidates by what people prefer.
    ///
    /// ```
    /// use chartsight::{DrawingFormat, Graph};
    ///
    /// let dot = "graph { a -- b -- c -- a; c -- d }";
    /// let drawing = Graph::read("kite", dot.as_bytes(), &Default::default())?.draw(&Default::default())?;
    /// assert_eq!(drawing.facts.bridges, [3]);
    /// assert!(drawing.export(DrawingFormat::Svg)?.starts_with(b"<svg"));
    /// # Ok::<(), chartsight::Error>(())
    /// ```
    pub fn draw(&self, options: &DrawOptions) -> Result<Drawing> {
        self.draw_watched(options, &|_| {})
    }

    /// The same, but it gives up soon after `stop` is set.
    pub fn draw_until(&self, options: &DrawOptions, stop: &AtomicBool) -> Result<Drawing> {
        struct Stopped;
        // Unwinding leaves every loop of every layout, on every thread, and a layout changes nothing but its own.
        let watch = |_: &str| {
            if stop.load(Ordering::Relaxed) {
                panic::resume_unwind(Box::new(Stopped));
            }
        };
        let drawn = panic::catch_unwind(panic::AssertUnwindSafe(|| self.draw_watched(options, &watch)));
        drawn.unwrap_or_else(
            |cause| if cause.is::<Stopped>() { Err(Error::Stopped) } else { panic::resume_unwind(cause) },
        )
    }

    /// The same, telling `watch` now and then how long work is going.
    pub fn draw_watched(&self, options: &DrawOptions, watch: Watcher) -> Result<Drawing> {
        let mut drawing = self.network.draw(options, watch).map_err(|cause| self.fault(cause))?;
        if drawing.candidates.len() > 1 {
            let placed = drawing.candidates.iter().filter_map(|own| {
                Some(preference::Placed { network: &self.network, positions: &own.positions, measures: own.measures? })
            });
            drawing.rank(&self.model.clone().unwrap_or_default().shares(&Vec::from_iter(placed))?);
        }
        Ok(Drawing(drawing))
    }
}

impl From<Network> for Graph {
    fn from(network: Network) -> Self {
        Self { name: "the network".into(), network: network.into(), model: None, is_node_table: false }
    }
}
