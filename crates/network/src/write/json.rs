//! Node-link JSON, as NetworkX and D3 read it, and the report that `--json` prints.

use std::fmt::{self, Display, Formatter};

use serde_json::{Value, json};

use super::{Field, values};
use crate::attributes::Kind;
use crate::read::JSON_VERSION;
use crate::{Candidate, Drawing};

fn string(text: &str) -> Value {
    text.into()
}

/// Items with something between each two. They are written one by one, so a million are never a tree in memory.
fn joined<T: Display>(between: &str, items: impl Iterator<Item = T> + Clone) -> impl Display {
    fmt::from_fn(move |f| {
        items.clone().enumerate().try_for_each(|(at, item)| write!(f, "{}{item}", if at == 0 { "" } else { between }))
    })
}

fn rest(fields: &[Field], item: usize) -> impl Display {
    fmt::from_fn(move |f| {
        values(fields, item).try_for_each(|(_, field, value)| match field.kind {
            Kind::Text => write!(f, ", {}: {}", string(&field.name), string(&value)),
            _ => write!(f, ", {}: {value}", string(&field.name)),
        })
    })
}

pub(super) fn write(drawing: &Drawing, f: &mut Formatter) -> fmt::Result {
    let (network, directed) = (&drawing.network, drawing.network.is_directed());
    let nodes = Field::beside(&network.node_attributes, &["x", "y"], &["id"]);
    let edges = Field::beside(&network.edge_attributes, &[], &["source", "target", "directed"]);
    let node = |node: usize| {
        let [x, y] = drawing.best().positions[node];
        format!(r#"{{"id": {}, "x": {x}, "y": {y}{}}}"#, string(network.id(node)), rest(&nodes, node))
    };
    let edge = |(index, edge): (usize, &crate::Edge)| {
        let [source, target] = edge.ends.map(|end| string(network.id(end as usize)));
        let direction = if edge.directed == directed { "" } else { r#", "directed": false"# };
        format!(r#"{{"source": {source}, "target": {target}{direction}{}}}"#, rest(&edges, index))
    };
    let key = |edge: &crate::Edge| {
        if directed || edge.ends[0] < edge.ends[1] { edge.ends } else { [edge.ends[1], edge.ends[0]] }
    };
    let multigraph = network.edges.iter().map(key).collect::<foldhash::HashSet<_>>().len() < network.edges.len();
    let graph = json!({"name": network.name, "layout": drawing.best().layout.name()});
    writeln!(
        f,
        r#"{{"chartsight": {JSON_VERSION}, "directed": {directed}, "multigraph": {multigraph}, "graph": {graph},"#
    )?;
    writeln!(f, "\"nodes\": [\n{}\n],", joined(",\n", (0..network.len()).map(node)))?;
    writeln!(f, "\"edges\": [\n{}\n]}}", joined(",\n", network.edges.iter().enumerate().map(edge)))
}

impl Drawing {
    /// The object that `chartsight draw --json` prints.
    pub fn report(&self, warnings: &[String]) -> String {
        let (network, facts, best) = (&self.network, &self.facts, self.best());
        let ids: Vec<String> = (0..network.len()).map(|node| string(network.id(node)).to_string()).collect();
        let ids = &ids;
        let pair = |edge: usize| {
            let [a, b] = network.edges[edge].ends.map(|end| &ids[end as usize]);
            fmt::from_fn(move |f| write!(f, "[{a},{b}]"))
        };
        let position = |(id, [x, y]): (&String, &scene::Point)| format!("{id}:[{x},{y}]");
        let mut members = vec![Vec::new(); facts.communities()];
        facts.community.iter().zip(ids).for_each(|(&group, id)| members[group as usize].push(id));
        let candidate = |one: &Candidate| json!({"name": one.name, "share": one.share, "measures": one.measures});
        let object = |fields: &[(&str, &dyn Display)]| {
            format!(
                "{{{}}}",
                joined(",", fields.iter().map(|(name, value)| fmt::from_fn(move |f| write!(f, "\"{name}\":{value}"))))
            )
        };
        let facts = object(&[
            ("components", &facts.components),
            ("bridges", &format_args!("[{}]", joined(",", facts.bridges.iter().map(|&edge| pair(edge))))),
            ("cut_nodes", &format_args!("[{}]", joined(",", facts.cut_nodes.iter().map(|&node| &ids[node])))),
            (
                "communities",
                &format_args!("[{}]", joined(",", members.iter().map(|ids| format!("[{}]", joined(",", ids.iter()))))),
            ),
            ("modularity", &json!(facts.modularity)),
            (
                "degrees",
                &format_args!(
                    "{{{}}}",
                    joined(",", ids.iter().zip(&facts.degrees).map(|(id, degree)| format!("{id}:{degree}")))
                ),
            ),
            ("description", &string(&self.description())),
        ]);
        object(&[
            ("nodes", &network.len()),
            ("edges", &network.edges.len()),
            ("directed", &network.is_directed()),
            ("layout", &string(best.layout.name())),
            ("positions", &format_args!("{{{}}}", joined(",", ids.iter().zip(&best.positions).map(position)))),
            ("links", &format_args!("[{}]", joined(",", (0..network.edges.len()).map(pair)))),
            ("facts", &facts),
            ("candidates", &Value::from_iter(self.candidates.iter().map(candidate))),
            ("warnings", &json!(warnings)),
        ])
    }
}
