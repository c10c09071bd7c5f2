//! GraphML, with the labels, places and colours that yEd keeps in elements of its own.

use indexmap::IndexMap;

use super::xml::{self, Element, Handler, Item};
use crate::attributes::number;
use crate::{Attributes, Error, Network, Result};

#[derive(Default)]
struct Key {
    name: String,
    domain: String,
    is_text: bool,
    default: Option<String>,
}

#[derive(Default)]
struct GraphMl {
    network: Network,
    keys: IndexMap<String, Key>,
    /// The key whose definition or data is open.
    key: String,
    /// Whether edges are directed, for each graph that is open.
    graphs: Vec<bool>,
    finished_graphs: usize,
    items: Vec<Item>,
    declared: usize,
    /// yEd may give an item several labels, of which the first is its name.
    is_labelled: bool,
}

impl GraphMl {
    fn set(&mut self, name: &str, value: &str) -> Result<()> {
        self.items.last().map_or(Ok(()), |item| item.set(&mut self.network, name, value))
    }
}

impl Handler for GraphMl {
    const ROOT: &'static str = "graphml";

    fn open(&mut self, element: &Element) -> Result<()> {
        match element.name {
            "graph" => {
                let stated = element.is("edgedefault", &["directed"]);
                self.graphs.push(stated.or(self.graphs.last().copied()).unwrap_or(false));
                self.network.directed |= self.finished_graphs == 0 && self.graphs[0];
            }
            _ if self.finished_graphs > 0 => {}
            "key" => {
                self.key = element.need("id")?.to_owned();
                let key = Key {
                    name: element.get("attr.name").unwrap_or(&self.key).to_owned(),
                    domain: element.get("for").unwrap_or("all").to_owned(),
                    is_text: element.get("attr.type") == Some("string"),
                    default: None,
                };
                self.keys.insert(self.key.clone(), key);
            }
            "data" => self.key = element.need("key")?.to_owned(),
            "node" => {
                self.items.push(Item::Node(self.network.add_node(element.need("id")?)?));
                (self.declared, self.is_labelled) = (self.declared + 1, false);
            }
            "edge" => {
                let stated = element.is("directed", &["true", "1"]);
                let directed = stated.or(self.graphs.last().copied()).unwrap_or(false);
                self.items.push(Item::Edge(self.network.join(
                    element.need("source")?,
                    element.need("target")?,
                    directed,
                )?));
                self.is_labelled = false;
                element.get("id").map_or(Ok(()), |id| self.set("id", id))?;
            }
            "hyperedge" => return Error::invalid("hyperedges cannot be drawn; make each a node with plain edges"),
            "Geometry" => {
                for (corner, size, sign) in [("x", "width", 1.0), ("y", "height", -1.0)] {
                    let [start, size] = [corner, size].map(|name| element.get(name).and_then(number));
                    let middle = start.map(|start| sign * (start + size.unwrap_or(0.0) / 2.0) + 0.0);
                    middle.map_or(Ok(()), |middle| self.set(corner, &middle.to_string()))?;
                }
            }
            "Fill" => element.get("color").map_or(Ok(()), |color| self.set("viz color", color))?,
            _ => {}
        }
        Ok(())
    }

    fn close(&mut self, name: &str, text: &str) -> Result<()> {
        match (name, text, self.items.last()) {
            ("graph", ..) => {
                self.graphs.pop();
                self.finished_graphs += usize::from(self.graphs.is_empty());
            }
            _ if self.finished_graphs > 0 => {}
            ("node" | "edge", ..) => drop(self.items.pop()),
            ("default", text, _) => self.keys.entry(self.key.clone()).or_default().default = Some(text.trim().into()),
            ("data", text, Some(item)) if !text.trim().is_empty() => {
                let key = self.keys.get(&self.key);
                let value = if key.is_some_and(|key| key.is_text) { text } else { text.trim() };
                item.set(&mut self.network, key.map_or(&self.key, |key| &key.name), value)?;
            }
            ("NodeLabel" | "EdgeLabel", text, _) if !text.trim().is_empty() && !self.is_labelled => {
                self.is_labelled = true;
                self.set("label", text.trim())?;
            }
            ("desc", text, _) => self.set("description", text.trim())?,
            _ => {}
        }
        Ok(())
    }
}

fn declare(attributes: &mut Attributes, key: &Key) -> Result<()> {
    let attribute = attributes.column(&key.name)?;
    attribute.is_text |= key.is_text;
    attribute.default = attribute.default.take().or(key.default.clone());
    Ok(())
}

pub(super) fn read(text: &str) -> Result<Network> {
    let mut file = GraphMl { network: Network { is_y_up: true, ..Network::default() }, ..GraphMl::default() };
    xml::walk(text, &mut file)?;
    let GraphMl { mut network, keys, declared, finished_graphs, .. } = file;
    for key in keys.values() {
        for (domain, attributes) in [("node", &mut network.node_attributes), ("edge", &mut network.edge_attributes)] {
            if [domain, "all"].contains(&&*key.domain) {
                declare(attributes, key)?;
            }
        }
    }
    network.note_undeclared(declared);
    if finished_graphs > 1 {
        network.warnings.push(format!("The file holds {finished_graphs} graphs; the first is drawn."));
    }
    Ok(network)
}
