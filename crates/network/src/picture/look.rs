//! The colour and size of each node, the weight of each edge, and the legend that explains them.

use indexmap::IndexMap;
use scene::number::{counted, round_step, value};
use scene::palette::{ORDERED, PALETTE, REST, ramp};
use scene::{Color, Legend, Rect, Shape};

use super::Names;
use crate::attributes::{Kind, number};
use crate::options::Variable;
use crate::{Attribute, Error, Facts, Highlight, Network, Options, Result};

/// The colour of what is pointed out.
pub(super) const ALERT: Color = PALETTE[3];
pub(super) const EDGE: Color = Color::hex(0x8c959f);

/// The values of an attribute as groups.
pub(crate) struct Categories {
    names: Vec<String>,
    /// The group of each node; one past the last for a node with no value.
    pub of_node: Vec<u32>,
}

impl Categories {
    /// In the order of the values, numbers first.
    pub fn sorted(attribute: &Attribute, nodes: usize) -> Self {
        let mut groups: IndexMap<&str, Option<f64>> = attribute.values().map(|text| (text, number(text))).collect();
        groups.sort_by(|a, x, b, y| x.unwrap_or(f64::INFINITY).total_cmp(&y.unwrap_or(f64::INFINITY)).then(a.cmp(b)));
        let group =
            |node| attribute.get(node).and_then(|text| groups.get_index_of(text)).unwrap_or(groups.len()) as u32;
        Self { of_node: (0..nodes).map(group).collect(), names: groups.keys().map(|&name| name.to_owned()).collect() }
    }
}

#[derive(Debug, Clone)]
enum Key {
    Name(String),
    Dot(String, Color),
    Line(String, Color, f64),
    Ramp([f64; 2]),
}

#[derive(Debug, Clone)]
pub(crate) struct Look {
    pub title: String,
    pub width: Option<f64>,
    pub names: Names,
    pub colors: Vec<Color>,
    /// Each node's area as a share of the largest; empty if all are alike.
    pub sizes: Vec<f32>,
    /// Each edge's weight as a share of the heaviest, whatever its sign; empty if all are alike.
    pub weights: Vec<f32>,
    pub highlight: Option<Highlight>,
    /// Whether an edge within a colour takes that colour.
    pub tints_edges: bool,
    pub notes: Vec<String>,
    keys: Vec<Key>,
    /// The name and the greatest value of what sizes the nodes.
    size: Option<(String, f64)>,
}

/// The width of an edge as a multiple of the thinnest.
pub(super) fn thickness(share: f32) -> f64 {
    0.7 + 4.3 * f64::from(share.abs())
}

/// Whether some nodes have many times the edges of the rest, as in social networks and unlike in meshes.
fn has_hubs(facts: &Facts) -> bool {
    let most = facts.degrees.iter().max().map_or(0.0, |&most| f64::from(most));
    most >= 12.0 && most >= 3.5 * facts.mean_degree()
}

/// Whether the communities are clearly more modular than those that would be found in a random graph of the same
/// degrees (Reichardt and Bornholdt, 2006). Colouring others would show structure that is not there. The palette must
/// also suffice for nearly all nodes.
fn has_communities(facts: &Facts) -> bool {
    let roots: f64 = facts.degrees.iter().map(|&degree| f64::from(degree).sqrt()).sum();
    let colored = facts.community.iter().filter(|&&group| (group as usize) < PALETTE.len()).count();
    colored * 10 >= facts.community.len() * 8
        && facts.modularity > 0.1 + 0.97 * roots / facts.degrees.len() as f64 / facts.mean_degree()
}

impl Look {
    /// Refuses what cannot be shown, before the layout is made.
    pub fn check(network: &Network, options: &Options) -> Result<()> {
        network.variable(&options.color)?;
        match network.variable(&options.size)? {
            Some(Variable::Attribute(name, attribute))
                if !attribute.is_numeric() || attribute.values().filter_map(number).any(|size| size < 0.0) =>
            {
                Error::invalid(format!("\"{name}\" holds text or negative numbers, so it cannot be a size"))
            }
            Some(Variable::Id | Variable::Community) => {
                Error::invalid("a size is an attribute of numbers, \"degree\" or \"none\"")
            }
            _ => Ok(()),
        }
    }

    pub fn new(network: &Network, facts: &Facts, names: Names, options: &Options) -> Result<Self> {
        let mut look = Self {
            title: options
                .title
                .clone()
                .or(Some(network.name.clone()).filter(|name| !name.is_empty()))
                .unwrap_or("Network".into()),
            width: options.width.map(|width| f64::from(width.clamp(300, 5000))),
            names,
            colors: vec![PALETTE[0]; network.len()],
            sizes: Vec::new(),
            weights: Vec::new(),
            highlight: options.highlight,
            tints_edges: false,
            notes: Vec::new(),
            keys: Vec::new(),
            size: None,
        };
        let degree = |node: usize| Some(f64::from(facts.degrees[node]));
        let color = network.variable(&options.color)?;
        let is_telling = options.highlight.is_none() && has_hubs(facts) && has_communities(facts);
        match color.unwrap_or(if is_telling { Variable::Community } else { Variable::None }) {
            Variable::None => {}
            Variable::Degree => look.color_by_number("Degree", &degree),
            Variable::Id => look
                .color_by_group("Id", &Vec::from_iter(0..network.len() as u32), &|node| Some(network.id(node).into())),
            Variable::Community => look.color_by_community(network, facts),
            Variable::Attribute(name, attribute) => {
                let Categories { names, of_node } = Categories::sorted(attribute, network.len());
                // A few whole numbers are more often the numbers of classes than amounts.
                let is_class =
                    attribute.kind() == Kind::Integer && names.len() <= 20 && names.len() * 3 <= network.len();
                match attribute.is_numeric() && !is_class {
                    true => look.color_by_number(name, &|node| attribute.number(node)),
                    false => look.color_by_group(name, &of_node, &|group| names.get(group).cloned()),
                }
            }
        }
        look.point_out(facts, color.is_none());
        look.weigh_edges(network, options)?;
        match network.variable(&options.size)?.unwrap_or(if has_hubs(facts) {
            Variable::Degree
        } else {
            Variable::None
        }) {
            Variable::Degree => look.size_by("Degree", &degree),
            Variable::Attribute(name, attribute) => look.size_by(name, &|node| attribute.number(node)),
            _ => {}
        }
        Ok(look)
    }

    fn color_by_number(&mut self, name: &str, of: &dyn Fn(usize) -> Option<f64>) {
        let values = || (0..self.colors.len()).map(of);
        let Some(ends) = values().flatten().map(|value| [value; 2]).reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])])
        else {
            return;
        };
        let color =
            |value: Option<f64>| value.map_or(REST, |value| ramp(&ORDERED, (value - ends[0]) / (ends[1] - ends[0])));
        self.colors = values().map(color).collect();
        self.keys.extend([Key::Name(name.into()), Key::Ramp(ends)]);
        self.keys.extend(self.colors.contains(&REST).then(|| Key::Dot("No value".into(), REST)));
    }

    /// The largest groups get colours, in the order of their numbers. A group without a name stands for no value.
    fn color_by_group(&mut self, name: &str, groups: &[u32], name_of: &dyn Fn(usize) -> Option<String>) {
        let mut sizes = vec![0; groups.iter().max().map_or(0, |&last| last as usize + 1)];
        groups.iter().for_each(|&group| sizes[group as usize] += 1);
        let mut shown: Vec<usize> = (0..sizes.len()).filter(|&group| sizes[group] > 0).collect();
        shown.sort_by_key(|&group| std::cmp::Reverse(sizes[group]));
        let is_missing = shown.iter().max().copied().filter(|&last| name_of(last).is_none());
        shown.retain(|&group| Some(group) != is_missing);
        let others = shown.len().saturating_sub(PALETTE.len());
        shown.truncate(PALETTE.len());
        shown.sort_unstable();
        self.colors = groups
            .iter()
            .map(|&group| shown.binary_search(&(group as usize)).map_or(REST, |place| PALETTE[place]))
            .collect();
        self.keys.push(Key::Name(name.into()));
        self.keys.extend(
            shown.iter().zip(PALETTE).map(|(&group, color)| Key::Dot(name_of(group).unwrap_or_default(), color)),
        );
        let rest = [(others > 0).then(|| counted(others, "other")), is_missing.map(|_| "No value".into())];
        let rest = rest.into_iter().flatten().collect::<Vec<_>>().join(", or ").replace("or N", "or n");
        self.keys.extend((!rest.is_empty()).then_some(Key::Dot(rest, REST)));
        self.tints_edges = true;
    }

    /// Where nodes have names, a community goes by that of its busiest one.
    fn color_by_community(&mut self, network: &Network, facts: &Facts) {
        let mut hubs: Vec<Option<usize>> = vec![None; facts.communities()];
        for (node, &group) in facts.community.iter().enumerate() {
            let hub = &mut hubs[group as usize];
            *hub = hub.filter(|&hub| facts.degrees[hub] >= facts.degrees[node]).or(Some(node));
        }
        let names = self.names.clone();
        let name = |group: usize| {
            Some(
                hubs[group].filter(|_| names.is_shown).map_or((group + 1).to_string(), |hub| names.label(network, hub)),
            )
        };
        self.color_by_group(
            if names.is_shown { "Detected community of" } else { "Detected community" },
            &facts.community,
            &name,
        );
    }

    fn point_out(&mut self, facts: &Facts, may_color: bool) {
        match self.highlight {
            None => {}
            Some(Highlight::CutNodes) => {
                if may_color {
                    self.colors.fill(REST);
                }
                facts.cut_nodes.iter().for_each(|&node| self.colors[node] = ALERT);
                self.keys.push(Key::Dot(counted(facts.cut_nodes.len(), "cut node"), ALERT));
                self.notes.push("Removing a cut node splits its component.".into());
            }
            Some(Highlight::Bridges) if facts.bridges.is_empty() => {
                self.keys.push(Key::Name("No bridge".into()));
                self.notes.push("Every edge lies on a cycle, so no single edge's removal splits a component.".into());
            }
            Some(Highlight::Bridges) => {
                self.keys.push(Key::Line(counted(facts.bridges.len(), "bridge"), ALERT, 3.0));
                self.notes.push("Removing a bridge splits its component; every other edge lies on a cycle.".into());
                if may_color {
                    let mut sizes = vec![0; facts.sides.len()];
                    facts.sides.iter().for_each(|&side| sizes[side as usize] += 1);
                    let (mut colors, mut next) = (vec![REST; sizes.len()], [0, 2, 6, 4, 5, 7].into_iter().cycle());
                    (0..sizes.len())
                        .filter(|&side| sizes[side] > 1)
                        .for_each(|side| colors[side] = PALETTE[next.next().unwrap_or(0)]);
                    self.colors = facts.sides.iter().map(|&side| colors[side as usize]).collect();
                    self.tints_edges = true;
                    self.notes.push(
                        "Each coloured part stays in one piece without the bridges; a grey node has only bridges."
                            .into(),
                    );
                }
            }
        }
    }

    fn weigh_edges(&mut self, network: &Network, options: &Options) -> Result<()> {
        let Some((name, attribute)) = network.weights(options.weight.as_deref())? else { return Ok(()) };
        let weights = attribute.weights(network.edges.len());
        let (least, most) = weights
            .iter()
            .fold((f64::MAX, 0.0f64), |(least, most), weight| (least.min(weight.abs()), most.max(weight.abs())));
        if weights.iter().any(|&weight| weight != weights[0]) {
            self.weights = weights.iter().map(|weight| (weight / most) as f32).collect();
            self.keys.push(Key::Name(name.into()));
            let line = |weight: f64| Key::Line(value(weight), EDGE, thickness((weight / most) as f32));
            self.keys.extend([line(least)].into_iter().chain((most > least).then(|| line(most))));
            self.keys.extend(
                weights.iter().any(|&weight| weight < 0.0).then(|| Key::Line("negative".into(), PALETTE[8], 1.5)),
            );
        }
        Ok(())
    }

    fn size_by(&mut self, name: &str, of: &dyn Fn(usize) -> Option<f64>) {
        let values = || (0..self.colors.len()).map(|node| of(node).unwrap_or(0.0));
        let most = values().fold(0.0, f64::max);
        if most > 0.0 {
            (self.sizes, self.size) =
                (values().map(|value| (value / most) as f32).collect(), Some((name.into(), most)));
        }
    }

    /// Draws the keys at the top of `room`, and returns their height. `largest` is the radius of the largest node, or
    /// zero where sizes are not shown.
    pub(super) fn legend(&self, room: Rect, largest: f64, shapes: &mut Vec<Shape>) -> f64 {
        let mut legend = Legend::new(room, shapes);
        for key in &self.keys {
            match key {
                Key::Name(name) => legend.name(name),
                Key::Dot(label, color) => legend.dot(label, *color),
                Key::Line(label, color, width) => legend.line(label, *color, *width),
                Key::Ramp(ends) => legend.ramp(&ORDERED, ends.map(value)),
            }
        }
        if let Some((name, most)) = self.size.as_ref().filter(|_| largest > 0.0) {
            let large = round_step(most * 0.45, 1.0);
            let sizes = [large / 5.0, large].into_iter().filter(|&size| name != "Degree" || size.fract() == 0.0);
            legend.sizes(name, sizes.map(|size| (value(size), largest * (size / most).sqrt())));
        }
        legend.height()
    }
}
