//! What a user can ask of a drawing.

use scene::Point;
use scene::number::counted;

use crate::attributes::plain;
use crate::error::quoted;
use crate::{Attribute, Error, Layout, Network, Result};

/// What the weight of an edge means for the layout. It is shown by the edge's width in any case.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Weights {
    /// Nothing: all edges are meant to be equally long.
    #[default]
    Width,
    /// A heavier edge is shorter, by the root of its weight.
    Strength,
    /// The weight is the edge's length.
    Length,
}

/// A fact to point out in the picture.
#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Highlight {
    /// The bridges, and the parts that they hold together.
    Bridges,
    /// The nodes that hold a component together.
    CutNodes,
}

/// A node that stays in one place.
#[derive(Debug, Clone, PartialEq)]
pub struct Pin {
    /// The node's id.
    pub id: String,
    /// The place, with y growing downwards; or none for where the earlier drawing or the network's file has it.
    pub at: Option<Point>,
}

/// How to draw a network. The default needs no tuning.
///
/// `color`, `size`, `label` and `order` name an attribute of the nodes, or `degree`, `community`, `id` or `none`.
#[derive(Debug, Clone, Default)]
pub struct Options {
    /// The layouts to make candidates with; none means [`Layout::Auto`].
    pub layouts: Vec<Layout>,
    /// Seeds all that is random.
    pub seed: u64,
    /// The attribute that holds the weights, if it is not called so.
    pub weight: Option<String>,
    /// What the weights mean.
    pub weights: Weights,
    /// Nodes to keep in place, beside those that the file pins.
    pub pins: Vec<Pin>,
    /// An earlier drawing whose shape to keep.
    pub earlier: Option<Network>,
    /// Whether to leave overlapping nodes where the layout put them.
    pub keep_overlaps: bool,
    /// Whether to measure a lone candidate. Several are always measured.
    pub measure: bool,
    /// What orders a circle or a matrix.
    pub order: Option<String>,
    /// What colours the nodes.
    pub color: Option<String>,
    /// What sizes the nodes.
    pub size: Option<String>,
    /// What labels the nodes.
    pub label: Option<String>,
    /// A fact to point out.
    pub highlight: Option<Highlight>,
    /// The title, in place of the network's name.
    pub title: Option<String>,
    /// The width of the picture in pixels.
    pub width: Option<u32>,
}

/// Something that each node has.
#[derive(Clone, Copy)]
pub(crate) enum Variable<'a> {
    None,
    Id,
    Degree,
    Community,
    Attribute(&'a str, &'a Attribute),
}

impl Network {
    /// A warning for each attribute that is used for its numbers and has cells that are none.
    pub(crate) fn stray_values(&self, options: &Options) -> Result<Vec<String>> {
        let mut used = Vec::from_iter(self.weights(options.weight.as_deref())?.map(|weights| (weights, "1")));
        for variable in [self.variable(&options.color)?, self.variable(&options.size)?] {
            if let Some(Variable::Attribute(name, attribute)) = variable {
                used.extend(attribute.is_numeric().then_some(((name, attribute), "missing")));
            }
        }
        let warning = |((name, attribute), fate): ((&str, &Attribute), &str)| {
            let (example, count) = (quoted(attribute.strays().next()?), counted(attribute.strays().count(), "value"));
            Some(format!(
                "\"{name}\" has {count} that cannot be read as a number, such as {example}; each is taken as {fate}."
            ))
        };
        Ok(used.into_iter().filter_map(warning).collect())
    }

    /// An attribute of the file comes before what is computed under the same name.
    pub(crate) fn variable(&self, name: &Option<String>) -> Result<Option<Variable<'_>>> {
        let Some(name) = name else { return Ok(None) };
        let built_in = [
            ("degree", Variable::Degree),
            ("community", Variable::Community),
            ("id", Variable::Id),
            ("none", Variable::None),
        ];
        let own = self.node_attributes.named(name).map(|(name, attribute)| Variable::Attribute(name, attribute));
        let found = own.or_else(|| built_in.iter().find(|(own, _)| *own == plain(name)).map(|(_, variable)| *variable));
        let choices = built_in.iter().map(|(name, _)| *name).chain(self.node_attributes.iter().map(|(name, _)| name));
        found.map(Some).ok_or_else(|| Error::unknown("node attribute", name, choices))
    }
}
