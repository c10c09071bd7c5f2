//! GEXF 1.1 to 1.3. Of a value that changes over time, the last is kept.

use foldhash::HashMap;

use super::xml::{self, Element, Handler, Item};
use crate::attributes::number;
use crate::{Attribute, Network, Result};

#[derive(Default)]
struct Gexf {
    network: Network,
    /// The title of each attribute by its id, for nodes and then for edges.
    titles: [HashMap<String, String>; 2],
    /// Whether the attributes being defined are those of edges, and the title of the latest.
    defining: (bool, String),
    items: Vec<Item>,
    declared: usize,
}

impl Gexf {
    fn defined(&mut self) -> Result<&mut Attribute> {
        let (is_edge, title) = &self.defining;
        if *is_edge { &mut self.network.edge_attributes } else { &mut self.network.node_attributes }.column(title)
    }

    /// Opens a node or an edge, and keeps what its tag says beyond the `known` attributes.
    fn begin(&mut self, item: Item, element: &Element, known: &[&str]) -> Result<()> {
        self.items.push(item);
        let mut others = element.attributes.iter().filter(|(name, _)| !known.contains(name));
        others.try_for_each(|(name, value)| item.set(&mut self.network, name, value))
    }
}

impl Handler for Gexf {
    const ROOT: &'static str = "gexf";

    fn open(&mut self, element: &Element) -> Result<()> {
        let network = &mut self.network;
        match (element.name, self.items.last()) {
            ("graph", _) => network.directed = element.is("defaultedgetype", &["directed"]) == Some(true),
            ("attributes", _) => self.defining.0 = element.get("class") == Some("edge"),
            ("attribute", _) => {
                let id = element.need("id")?;
                self.defining.1 = element.get("title").unwrap_or(id).to_owned();
                self.titles[usize::from(self.defining.0)].insert(id.to_owned(), self.defining.1.clone());
                self.defined()?.is_text = element.get("type") == Some("string");
            }
            ("node", _) => {
                let node = network.add_node(element.need("id")?)?;
                self.declared += 1;
                self.begin(Item::Node(node), element, &["id"])?;
            }
            ("edge", _) => {
                let directed = element.is("type", &["directed"]).unwrap_or(network.directed);
                let edge = network.join(element.need("source")?, element.need("target")?, directed)?;
                self.begin(Item::Edge(edge), element, &["source", "target", "type"])?;
            }
            ("attvalue", Some(item)) => {
                let id = element.get("id").map_or_else(|| element.need("for"), Ok)?;
                let title = self.titles[usize::from(matches!(item, Item::Edge(_)))].get(id);
                item.set(network, title.map_or(id, String::as_str), element.get("value").unwrap_or_default())?;
            }
            ("position", Some(item)) => {
                ["x", "y"].iter().try_for_each(|axis| item.set(network, axis, element.need(axis)?))?
            }
            ("size" | "thickness", Some(item)) => {
                item.set(network, &format!("viz {}", element.name), element.need("value")?)?
            }
            ("color", Some(item)) => {
                let channels = ["r", "g", "b"].map(|name| element.get(name).and_then(number).unwrap_or(0.0) as u8);
                item.set(network, "viz color", element.get("hex").unwrap_or(&scene::Color(channels).to_string()))?;
            }
            _ => {}
        }
        Ok(())
    }

    fn close(&mut self, name: &str, text: &str) -> Result<()> {
        match name {
            "node" | "edge" => drop(self.items.pop()),
            "default" => self.defined()?.default = Some(text.trim().to_owned()),
            _ => {}
        }
        Ok(())
    }
}

pub(super) fn read(text: &str) -> Result<Network> {
    let mut file = Gexf { network: Network { is_y_up: true, ..Network::default() }, ..Gexf::default() };
    xml::walk(text, &mut file)?;
    file.network.note_undeclared(file.declared);
    Ok(file.network)
}
