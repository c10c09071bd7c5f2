//! Nodes and links in JSON, as NetworkX, D3, Cytoscape, graphology, vis.js, JGF and Chartsight write them.

use indexmap::IndexMap;
use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Map, Value};

use super::Syntax;
use crate::{Attributes, Error, Network, Result};

/// The version of the JSON that a drawing is saved as.
pub(crate) const VERSION: u64 = 1;
const NODES: [&str; 3] = ["nodes", "vertices", "positions"];
const EDGES: [&str; 2] = ["edges", "links"];
/// Objects whose fields belong to the node or edge that holds them.
const WRAPPERS: [&str; 4] = ["data", "attributes", "metadata", "position"];

/// Values stay unparsed until their turn, so a large file is never a tree in memory, and each knows its line.
type Object<'a> = IndexMap<String, &'a RawValue>;
type Fields = Map<String, Value>;

/// Records that are not a network's are a table of edges.
pub(super) fn syntax(text: &str) -> Syntax {
    let first = serde_json::Deserializer::from_str(text).into_iter::<&RawValue>().next().and_then(Result::ok);
    let Some(first) = first.map(RawValue::get) else { return Syntax::Json };
    let is_network = match serde_json::from_str::<Object>(first) {
        Ok(object) => {
            let has = |key: &&str| object.contains_key(*key);
            NODES.iter().chain(&EDGES).chain(&["graph", "graphs", "elements"]).any(has)
        }
        Err(_) => serde_json::from_str::<Vec<&RawValue>>(first).is_ok_and(|items| {
            items.first().is_none_or(|item| {
                serde_json::from_str::<Object>(item.get()).is_ok_and(|item| item.contains_key("data"))
            })
        }),
    };
    if is_network { Syntax::Json } else { Syntax::Table }
}

fn text_of(value: Value) -> String {
    match value {
        Value::String(text) => text,
        Value::Null => String::new(),
        other => other.to_string(),
    }
}

fn take(fields: &mut Fields, names: &[&str]) -> Option<Value> {
    names.iter().find_map(|name| fields.shift_remove(*name))
}

fn keep(attributes: &mut Attributes, item: u32, fields: Fields) -> Result<()> {
    for (name, value) in fields {
        let attribute = attributes.column(&name)?;
        attribute.is_text |= value.is_string();
        attribute.set(item, &text_of(value));
    }
    Ok(())
}

/// The fields of a node or an edge. An array holds the values of `positional`, and a bare value is an id.
fn fields(value: Value, positional: &[&str]) -> Fields {
    match value {
        Value::Object(mut fields) => {
            for wrapper in WRAPPERS {
                if let Some(inner) = fields.get_mut(wrapper).and_then(Value::as_object_mut).map(std::mem::take) {
                    fields.shift_remove(wrapper);
                    fields.extend(inner);
                }
            }
            fields
        }
        Value::Array(values) => positional.iter().map(|&name| name.to_owned()).zip(values).collect(),
        id => Fields::from_iter([("id".to_owned(), id)]),
    }
}

struct Json<'a> {
    text: &'a str,
    network: Network,
    declared: usize,
    /// Whether any node has a number for its id. If none has, a number in a link counts the nodes from 0.
    has_numeric_ids: bool,
}

impl<'a> Json<'a> {
    fn parse<T: Deserialize<'a>>(&self, part: &'a str) -> Result<T> {
        serde_json::from_str(part).map_err(|error| {
            let cause = error.to_string();
            let cause = cause.split(" at line ").next().unwrap_or_default();
            let line = part.split_inclusive('\n').nth(error.line().saturating_sub(1)).unwrap_or(&part[part.len()..]);
            Error::Invalid(format!("this JSON cannot be read: {cause}")).on(self.text, line)
        })
    }

    /// Visits the items of an array, or those of an object with their keys.
    fn each(
        &mut self,
        list: &'a RawValue,
        visit: impl Fn(&mut Self, Option<String>, Value) -> Result<()>,
    ) -> Result<()> {
        let items: Vec<(Option<String>, &RawValue)> = match list.get().starts_with('{') {
            true => self.parse::<Object>(list.get())?.into_iter().map(|(key, item)| (Some(key), item)).collect(),
            false => self.parse::<Vec<&RawValue>>(list.get())?.into_iter().map(|item| (None, item)).collect(),
        };
        items.into_iter().try_for_each(|(key, item)| {
            visit(self, key, self.parse(item.get())?).map_err(|error| error.on(self.text, item.get()))
        })
    }

    fn node(&mut self, key: Option<String>, mut fields: Fields) -> Result<()> {
        let id = key.map(Value::String).or_else(|| take(&mut fields, &["id", "key"]));
        self.has_numeric_ids |=
            id.as_ref().is_some_and(|id| id.is_number() || id.as_str().and_then(super::count).is_some());
        let name = || fields.get("name")?.as_str().filter(|name| self.network.find(name).is_none()).map(str::to_owned);
        let id = id.map(text_of).or_else(name).unwrap_or_else(|| self.declared.to_string());
        let node = self.network.add_node(&id)?;
        self.declared += 1;
        keep(&mut self.network.node_attributes, node, fields)
    }

    fn end(&mut self, end: Option<Value>) -> Result<u32> {
        match end.map(|end| end.get("id").or(end.get("index")).cloned().unwrap_or(end)) {
            None | Some(Value::Null) => Error::invalid("an edge needs a \"source\" and a \"target\""),
            Some(Value::Number(place)) if self.declared > 0 && !self.has_numeric_ids => match place.as_u64() {
                Some(node) if node < self.network.len() as u64 => Ok(node as u32),
                _ => Error::invalid(format!(
                    "there is no node {place}; they are numbered from 0 to {}",
                    self.network.len() - 1
                )),
            },
            Some(id) => self.network.add_node(&text_of(id)),
        }
    }

    fn edge(&mut self, mut fields: Fields) -> Result<()> {
        // Beside "from" and "to", a lone "source" tells where the edge was found.
        let has = |names: [&str; 2]| names.iter().all(|name| fields.contains_key(*name));
        let first = usize::from(has(["from", "to"]) && !has(["source", "target"]));
        let [source, target] = [["source", "from"], ["target", "to"]].map(|names| take(&mut fields, &names[first..]));
        let ends = [self.end(source)?, self.end(target)?];
        let stated = take(&mut fields, &["directed"]).and_then(|directed| directed.as_bool());
        let stated = stated.or_else(|| take(&mut fields, &["undirected"])?.as_bool().map(|undirected| !undirected));
        let edge = self.network.add_edge(ends, stated.unwrap_or(self.network.directed))?;
        keep(&mut self.network.edge_attributes, edge, fields)
    }

    /// Cytoscape's one list, in which an element is an edge if it has a source.
    fn elements(&mut self, list: &'a RawValue) -> Result<()> {
        self.each(list, |file, key, value| match fields(value, &[]) {
            fields if fields.contains_key("source") && fields.contains_key("target") => file.edge(fields),
            fields => file.node(key, fields),
        })
    }

    fn graph(&mut self, part: &'a RawValue, depth: usize) -> Result<()> {
        super::check_depth(depth)?;
        if part.get().starts_with('[') {
            return self.elements(part);
        }
        let object: Object = self.parse(part.get())?;
        let value = |key: &str| {
            object.get(key).and_then(|raw| serde_json::from_str::<Value>(raw.get()).ok()).unwrap_or_default()
        };
        if let Some(version) = value("chartsight").as_u64().filter(|&version| version > VERSION) {
            return Error::invalid(format!(
                "it is in format {version}, and this version of Chartsight reads format {VERSION}"
            ));
        }
        self.network.directed |= value("directed") == true || value("options")["type"] == "directed";
        let list = |keys: &[&str]| {
            keys.iter().filter_map(|key| object.get(*key)).find(|raw| raw.get().starts_with(['[', '{']))
        };
        let (nodes, edges) = (list(&NODES), list(&EDGES));
        if nodes.is_none() && edges.is_none() {
            let graphs = object.get("graphs").map(|graphs| self.parse::<Vec<&RawValue>>(graphs.get())).transpose()?;
            if let Some(count @ 2..) = graphs.as_ref().map(Vec::len) {
                self.network.warnings.push(format!("The file holds {count} graphs; the first is drawn."));
            }
            let inner = graphs.and_then(|graphs| graphs.first().copied()).or(list(&["elements", "graph"]).copied());
            let missing = || Error::Invalid("there is no list of \"nodes\" or \"edges\"".into());
            return self.graph(inner.ok_or_else(missing)?, depth + 1);
        }
        if edges.is_none() && !object.contains_key("adjacency") {
            self.network.warnings.push("There is no list of \"edges\" or \"links\", so only nodes are drawn.".into());
        }
        nodes
            .map_or(Ok(()), |nodes| self.each(nodes, |file, key, value| file.node(key, fields(value, &["x", "y"]))))?;
        let positional = ["source", "target", "weight"];
        edges.map_or(Ok(()), |edges| self.each(edges, |file, _, value| file.edge(fields(value, &positional))))?;
        // NetworkX's other form lists the neighbours of each node, and so an undirected edge twice.
        for (node, neighbours) in
            value("adjacency").as_array().into_iter().flatten().enumerate().take(self.network.len())
        {
            for neighbour in neighbours.as_array().into_iter().flatten() {
                let mut fields = fields(neighbour.clone(), &[]);
                let ends = [node as u32, self.end(take(&mut fields, &["id"]))?];
                if self.network.directed || ends[0] <= ends[1] {
                    let edge = self.network.add_edge(ends, self.network.directed)?;
                    keep(&mut self.network.edge_attributes, edge, fields)?;
                }
            }
        }
        Ok(())
    }
}

pub(super) fn read(text: &str) -> Result<Network> {
    let mut file = Json { text, network: Network::default(), declared: 0, has_numeric_ids: false };
    file.graph(file.parse(text)?, 0)?;
    if file.declared > 0 {
        file.network.note_undeclared(file.declared);
    }
    Ok(file.network)
}
