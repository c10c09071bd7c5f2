//! What nodes are called in a picture.

use scene::LABEL;

use super::fit::LAYERED_SCALE;
use crate::options::Variable;
use crate::{Error, Network, Options, Result};

/// Beyond this many nodes, names that only count them are clutter.
const MOST_NUMBERED: usize = 60;
const LONGEST: f64 = 170.0;

#[derive(Debug, Clone)]
pub(crate) struct Names {
    /// The attribute that holds them; a node without it goes by its id.
    attribute: Option<String>,
    pub is_shown: bool,
    /// About the widest label, in pixels; nothing if none is shown.
    pub widest: f64,
}

impl Names {
    pub fn of(network: &Network, options: &Options) -> Result<Self> {
        let usual = network.node_attributes.playing("label").next().map(|(name, _)| name);
        let (attribute, is_shown) = match network.variable(&options.label)? {
            None => (usual, None),
            Some(Variable::None) => (usual, Some(false)),
            Some(Variable::Id) => (None, Some(true)),
            Some(Variable::Attribute(name, _)) => (Some(name), Some(true)),
            Some(_) => return Error::invalid("a label is an attribute of the nodes, \"id\" or \"none\""),
        };
        let mut names = Self { attribute: attribute.map(str::to_owned), is_shown: true, widest: 0.0 };
        let sample: Vec<String> =
            (0..network.len()).step_by(network.len() / 200 + 1).map(|node| names.label(network, node)).collect();
        let is_counter = |name: &String| {
            name.ends_with(|c: char| c.is_ascii_digit())
                && name.trim_end_matches(|c: char| c.is_ascii_digit()).len() < 2
        };
        names.is_shown = is_shown.unwrap_or(network.len() <= MOST_NUMBERED || !sample.iter().all(is_counter));
        names.widest = sample.iter().filter(|_| names.is_shown).map(|name| LABEL.width(name)).fold(0.0, f64::max);
        Ok(names)
    }

    /// A node's name in full.
    pub fn call(&self, network: &Network, node: usize) -> String {
        let own = self.attribute.as_ref().and_then(|name| network.node_attributes.get(name)?.get(node));
        own.unwrap_or(network.id(node)).to_owned()
    }

    /// A node's name on one short line.
    pub fn label(&self, network: &Network, node: usize) -> String {
        LABEL.truncate(&self.call(network, node).split_whitespace().take(60).collect::<Vec<_>>().join(" "), LONGEST)
    }

    /// The width that a node and its label take in a layer, in lengths of an edge.
    pub fn room(&self, network: &Network, node: usize) -> f32 {
        let label = if self.is_shown && network.len() <= super::labels::MOST_LABELS {
            LABEL.width(&self.label(network, node))
        } else {
            0.0
        };
        ((label + 26.0).max(30.0) / LAYERED_SCALE) as f32
    }
}
