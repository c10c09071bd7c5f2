//! A drawing's network with its positions, in the formats that other tools open.

mod csv;
mod dot;
mod gexf;
mod graphml;
mod json;

use std::borrow::Cow;
use std::fmt::{self, Formatter};

use crate::attributes::{Kind, plain};
use crate::{Attribute, Attributes, Drawing};

/// An attribute to write.
struct Field<'a> {
    name: Cow<'a, str>,
    kind: Kind,
    attribute: &'a Attribute,
}

impl<'a> Field<'a> {
    /// All attributes but those that the format writes in its own way, such as the positions.
    fn all(attributes: &'a Attributes, taken: &[&str]) -> Vec<Self> {
        let kept = attributes.iter().filter(|(name, _)| !taken.contains(&&*plain(name)));
        kept.map(|(name, attribute)| Self { name: name.into(), kind: attribute.kind(), attribute }).collect()
    }

    /// The same, in a format that sets them beside `reserved` names of its own. One of such a name gets an underscore before it.
    fn beside(attributes: &'a Attributes, taken: &[&str], reserved: &[&str]) -> Vec<Self> {
        let mut fields = Self::all(attributes, taken);
        for field in fields.iter_mut().filter(|field| reserved.contains(&&*field.name)) {
            while attributes.iter().any(|(name, _)| name == field.name) {
                field.name.to_mut().insert(0, '_');
            }
        }
        fields
    }

    fn get(&self, item: usize) -> Option<Cow<'a, str>> {
        let value = self.attribute.get(item)?;
        Some(if self.kind == Kind::Boolean { value.to_lowercase().into() } else { value.into() })
    }

    /// The type's name in GraphML and GEXF.
    fn xml_type(&self) -> &'static str {
        ["long", "double", "boolean", "string"][self.kind as usize]
    }
}

/// The fields that an item has a value for, with their places among all.
fn values<'a>(fields: &'a [Field], item: usize) -> impl Iterator<Item = (usize, &'a Field<'a>, Cow<'a, str>)> {
    fields.iter().enumerate().filter_map(move |(at, field)| Some((at, field, field.get(item)?)))
}

impl Drawing {
    fn text(&self, write: fn(&Self, &mut Formatter) -> fmt::Result) -> String {
        fmt::from_fn(|f| write(self, f)).to_string()
    }

    /// A node's position with y growing upwards, as Gephi and Graphviz have it.
    fn upright(&self, node: usize) -> scene::Point {
        let [x, y] = self.best().positions[node];
        [x, 0.0 - y]
    }

    /// A node's radius in the units of the positions.
    fn radius(&self, node: usize) -> f64 {
        (f64::from(self.best().radii[node]) * self.unit * 1e3).round() / 1e3
    }

    /// The ids that the file gave its edges, if it gave each its own.
    fn edge_ids(&self) -> Option<&Attribute> {
        let (ids, count) = (self.network.edge_attributes.get("id")?, self.network.edges.len());
        ((0..count).filter_map(|edge| ids.get(edge)).collect::<foldhash::HashSet<_>>().len() == count).then_some(ids)
    }

    /// GraphML, with positions both as Gephi and as yEd read them.
    pub fn to_graphml(&self) -> String {
        self.text(graphml::write)
    }

    /// GEXF 1.2.
    pub fn to_gexf(&self) -> String {
        self.text(gexf::write)
    }

    /// DOT, which any Graphviz command draws with the nodes where they are.
    pub fn to_dot(&self) -> String {
        self.text(dot::write)
    }

    /// Node-link JSON.
    pub fn to_json(&self) -> String {
        self.text(json::write)
    }
}
