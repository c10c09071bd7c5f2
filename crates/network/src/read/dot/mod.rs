//! Graphviz's DOT language. A cluster becomes an attribute of its nodes, and ports are dropped.

mod token;

use std::borrow::Cow;
use std::rc::Rc;

use foldhash::HashMap;
use indexmap::{IndexMap, IndexSet};
use token::{Token, Tokens};

use crate::error::quoted;
use crate::network::check_size;
use crate::{Error, Network, Result};

/// Defaults are copied to every node and edge, so a small file could otherwise fill the memory.
const MOST_COPIED_BYTES: usize = 1 << 29;
/// What an earlier layout left on an edge.
const STALE: [&str; 5] = ["pos", "lp", "xlp", "head_lp", "tail_lp"];

type Settings<'a> = IndexMap<Cow<'a, str>, Token<'a>>;

#[derive(Clone, Default)]
struct Scope<'a> {
    node: Rc<Settings<'a>>,
    edge: Rc<Settings<'a>>,
    depth: usize,
    /// The innermost cluster that is open, and its depth.
    cluster: Option<(Rc<str>, usize)>,
}

struct Dot<'a> {
    tokens: Tokens<'a>,
    /// The next token, and the text from it on.
    ahead: (Token<'a>, &'a str),
    network: Network,
    /// The edges of a strict graph by their ends.
    strict: Option<HashMap<[u32; 2], u32>>,
    subgraphs: HashMap<String, IndexSet<u32>>,
    /// Each node's label, and whether its shape is a record, which decides how the label is read.
    labels: HashMap<u32, (Option<Token<'a>>, bool)>,
    /// The depth of each node's cluster.
    clustered: HashMap<u32, usize>,
    copied: usize,
}

fn text<'a>(token: &Token<'a>) -> Option<Cow<'a, str>> {
    match token {
        Token::Word(text) | Token::Html(text) => Some(Cow::Borrowed(text)),
        Token::Quoted(text) if text.contains("\\\\") => Some(text.replace("\\\\", "\\").into()),
        Token::Quoted(text) => Some(text.clone()),
        _ => None,
    }
}

impl<'a> Dot<'a> {
    fn new(text: &'a str) -> Self {
        let (strict, subgraphs, labels, clustered, network) = Default::default();
        Self {
            tokens: Tokens { rest: text },
            ahead: (Token::End, text),
            network,
            strict,
            subgraphs,
            labels,
            clustered,
            copied: 0,
        }
    }

    fn next(&mut self) -> Result<Token<'a>> {
        self.ahead.1 = self.tokens.rest.trim_start();
        Ok(std::mem::replace(&mut self.ahead.0, self.tokens.next()?))
    }

    fn is_keyword(&self, keyword: &str) -> bool {
        matches!(self.ahead.0, Token::Word(word) if word.eq_ignore_ascii_case(keyword))
    }

    fn eat_keyword(&mut self, keyword: &str) -> Result<bool> {
        Ok(self.is_keyword(keyword) && self.next().map(|_| true)?)
    }

    fn eat(&mut self, mark: char) -> Result<bool> {
        Ok(self.ahead.0 == Token::Mark(mark) && self.next().map(|_| true)?)
    }

    fn unexpected<T>(&self, wanted: &str) -> Result<T> {
        match self.ahead.1.split_whitespace().next().filter(|_| self.ahead.0 != Token::End) {
            Some(found) => Error::invalid(format!("{wanted} should stand here, not {}", quoted(found))),
            None => Error::invalid(format!("it is cut off where {wanted} should stand")),
        }
    }

    fn id(&mut self) -> Result<Cow<'a, str>> {
        let Some(id) = text(&self.ahead.0) else { return self.unexpected("a name") };
        self.next().map(|_| id)
    }

    fn optional_id(&mut self) -> Result<Option<Cow<'a, str>>> {
        text(&self.ahead.0).map(|_| self.id()).transpose()
    }

    /// Adds any `[name=value, …]` that follow.
    fn settings(&mut self, settings: &mut Settings<'a>) -> Result<()> {
        while self.eat('[')? {
            while !self.eat(']')? {
                let name = self.id()?;
                let value = match self.eat('=')? {
                    true if text(&self.ahead.0).is_none() => return self.unexpected("a value"),
                    true => self.next()?,
                    false => Token::Word("true"),
                };
                settings.insert(name, value);
                _ = self.eat(',')? || self.eat(';')?;
            }
        }
        Ok(())
    }

    fn charge(&mut self, bytes: usize) -> Result<()> {
        self.copied = self.copied.saturating_add(bytes);
        if self.copied > MOST_COPIED_BYTES {
            return Err(Error::Limit { what: "bytes of attributes", limit: MOST_COPIED_BYTES });
        }
        Ok(())
    }

    fn set_node(&mut self, node: u32, settings: &Settings<'a>) -> Result<()> {
        for (name, token) in settings {
            let value = text(token).unwrap_or_default();
            self.charge(value.len() + 24)?;
            let attributes = &mut self.network.node_attributes;
            match (&**name, value.trim_end_matches('!').split(',').collect::<Vec<_>>().as_slice()) {
                ("label", _) => self.labels.entry(node).or_default().0 = Some(token.clone()),
                ("pos", [x, y, ..]) => {
                    attributes.set(node, "x", x)?;
                    attributes.set(node, "y", y)?;
                    if value.ends_with('!') {
                        attributes.set(node, "pin", "true")?;
                    }
                }
                _ => attributes.set(node, name, &value)?,
            }
            if name == "shape" {
                self.labels.entry(node).or_default().1 = value.ends_with("record");
            }
        }
        Ok(())
    }

    /// As in Graphviz, a node is in the first cluster that names it, new or not, unless a deeper one does too.
    fn enter_cluster(&mut self, node: u32, scope: &Scope) -> Result<()> {
        match &scope.cluster {
            Some((name, depth)) if self.clustered.get(&node) < Some(depth) => {
                self.clustered.insert(node, *depth);
                self.charge(name.len() + 24)?;
                self.network.node_attributes.set(node, "cluster", name)
            }
            _ => Ok(()),
        }
    }

    fn edge(&mut self, ends: [u32; 2], settings: [&Settings<'a>; 2]) -> Result<()> {
        let directed = self.network.directed;
        let key = if directed { ends } else { [ends[0].min(ends[1]), ends[0].max(ends[1])] };
        let edge = match self.strict.as_ref().and_then(|edges| edges.get(&key)) {
            Some(&edge) => edge,
            None => self.network.add_edge(ends, directed)?,
        };
        self.strict.iter_mut().for_each(|edges| _ = edges.insert(key, edge));
        for (name, token) in settings.into_iter().flatten().filter(|(name, _)| !STALE.contains(&&***name)) {
            let value =
                if name == "label" { token::label(token, "", false).into() } else { text(token).unwrap_or_default() };
            self.charge(value.len() + 24)?;
            match (&**name, &*value) {
                ("dir", "none" | "forward") => self.network.edges[edge as usize].directed = value == "forward",
                _ => self.network.edge_attributes.set(edge, name, &value)?,
            }
        }
        Ok(())
    }

    /// One end of an edge statement: a subgraph, or nodes of which the first may have been read already.
    fn end(&mut self, mut first: Option<Cow<'a, str>>, scope: &Scope<'a>) -> Result<Vec<u32>> {
        if first.is_none() && (self.eat_keyword("subgraph")? || self.ahead.0 == Token::Mark('{')) {
            let name = self.optional_id()?;
            let mut members = IndexSet::new();
            if self.eat('{')? {
                members = self.block(Scope { depth: scope.depth + 1, ..scope.clone() }, name.as_deref())?;
            }
            let Some(name) = name else { return Ok(members.into_iter().collect()) };
            let all = self.subgraphs.entry(name.into_owned()).or_default();
            all.extend(members);
            let all: Vec<u32> = all.iter().copied().collect();
            return self.charge(all.len() * 8).map(|()| all);
        }
        let mut nodes = Vec::new();
        loop {
            let (id, known) = (first.take().map_or_else(|| self.id(), Ok)?, self.network.len());
            let node = self.network.add_node(&id)?;
            if self.network.len() > known {
                self.set_node(node, &scope.node)?;
            }
            self.enter_cluster(node, scope)?;
            nodes.push(node);
            while self.eat(':')? {
                self.id()?;
            }
            if !self.eat(',')? {
                return Ok(nodes);
            }
        }
    }

    /// A statement about nodes or edges.
    fn chain(&mut self, first: Option<Cow<'a, str>>, scope: &Scope<'a>, members: &mut IndexSet<u32>) -> Result<()> {
        let mut ends = vec![self.end(first, scope)?];
        while let Token::Link(link) = self.ahead.0 {
            if (link == "->") != self.network.directed {
                return Error::invalid("a graph joins its nodes with --, and a digraph with ->");
            }
            self.next()?;
            ends.push(self.end(None, scope)?);
        }
        members.extend(ends.iter().flatten());
        let mut settings = Settings::new();
        self.settings(&mut settings)?;
        if let [nodes] = &ends[..] {
            return nodes.iter().try_for_each(|&node| self.set_node(node, &settings));
        }
        for pair in ends.windows(2) {
            check_size(0, self.network.edges.len() + pair[0].len() * pair[1].len())?;
            for &source in &pair[0] {
                pair[1].iter().try_for_each(|&target| self.edge([source, target], [&scope.edge, &settings]))?;
            }
        }
        Ok(())
    }

    /// The statements up to the closing brace. Returns the nodes that they name.
    fn block(&mut self, mut scope: Scope<'a>, name: Option<&str>) -> Result<IndexSet<u32>> {
        super::check_depth(scope.depth)?;
        if let Some(cluster) = name.filter(|name| name.starts_with("cluster") && scope.depth > 0) {
            scope.cluster = Some((cluster.into(), scope.depth));
        }
        let mut members = IndexSet::new();
        while !self.eat('}')? {
            if self.eat(';')? {
            } else if self.eat_keyword("node")? {
                self.settings(Rc::make_mut(&mut scope.node))?;
            } else if self.eat_keyword("edge")? {
                self.settings(Rc::make_mut(&mut scope.edge))?;
            } else if self.eat_keyword("graph")? {
                self.settings(&mut Settings::new())?;
            } else if self.is_keyword("subgraph") || self.ahead.0 == Token::Mark('{') {
                self.chain(None, &scope, &mut members)?;
            } else {
                let Some(first) = self.optional_id()? else { return self.unexpected("a statement or }") };
                if self.eat('=')? { drop(self.id()?) } else { self.chain(Some(first), &scope, &mut members)? }
            }
        }
        Ok(members)
    }

    /// Reads up to and over the first brace.
    fn head(&mut self) -> Result<()> {
        self.next()?;
        self.strict = self.eat_keyword("strict")?.then(HashMap::default);
        self.network.directed = self.eat_keyword("digraph")?;
        if !self.network.directed && !self.eat_keyword("graph")? {
            return self.unexpected("\"graph\" or \"digraph\"");
        }
        self.optional_id()?;
        if self.eat('{')? { Ok(()) } else { self.unexpected("{") }
    }
}

pub(super) fn begins(text: &str) -> bool {
    Dot::new(text).head().is_ok()
}

pub(super) fn read(text: &str) -> Result<Network> {
    let mut file = Dot::new(text);
    file.head().and_then(|()| file.block(Scope::default(), None)).map_err(|error| error.on(text, file.ahead.1))?;
    let Dot { mut network, labels, ahead, .. } = file;
    for (node, (token, is_record)) in labels {
        let id = network.id(node as usize);
        if let Some(label) = token.map(|token| token::label(&token, id, is_record)).filter(|label| label != id) {
            network.node_attributes.set(node, "label", &label)?;
        }
    }
    if ![Token::End, Token::Mark(';')].contains(&ahead.0) {
        network.warnings.push("The file goes on after its first graph, which is the one drawn.".into());
    }
    Ok(Network { is_y_up: true, ..network })
}
