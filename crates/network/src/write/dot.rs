//! DOT.

use std::fmt::{self, Display, Formatter, Write};

use super::{Field, values};
use crate::Drawing;

/// Attributes that would make Graphviz read a file, make a link, or parse a label. They get an underscore before their
/// names, so that they stay data.
const ACTIVE: [&str; 6] = ["image", "shapefile", "fontpath", "url", "href", "target"];

/// A string in which no character is an escape. Graphviz limits the length of one, so a long text is joined of several.
fn quoted(text: &str) -> impl Display {
    fmt::from_fn(move |f| {
        f.write_char('"')?;
        for (at, c) in text.chars().enumerate() {
            f.write_str(if at % 2000 == 1999 { r#"" + ""# } else { "" })?;
            f.write_str(if matches!(c, '"' | '\\') { "\\" } else { "" })?;
            f.write_char(if c == '\0' { ' ' } else { c })?;
        }
        f.write_char('"')
    })
}

fn settings(f: &mut Formatter, fields: &[Field], item: usize) -> fmt::Result {
    for (_, field, value) in values(fields, item) {
        let name = field.name.to_lowercase();
        let is_active =
            ACTIVE.iter().any(|active| name.ends_with(active)) || name == "shape" && value.ends_with("record");
        let name = if name == "label" {
            name
        } else {
            format!("{}{}", if is_active && !name.starts_with('_') { "_" } else { "" }, field.name)
        };
        write!(f, " {}={}", quoted(&name), quoted(&value))?;
    }
    writeln!(f, "];")
}

pub(super) fn write(drawing: &Drawing, f: &mut Formatter) -> fmt::Result {
    let network = &drawing.network;
    let (nodes, edges) =
        (Field::all(&network.node_attributes, &["x", "y", "pos"]), Field::all(&network.edge_attributes, &["pos"]));
    let (kind, link) = if network.is_directed() { ("digraph", "->") } else { ("graph", "--") };
    writeln!(f, "{kind} {} {{\n  layout=nop;", quoted(&network.name))?;
    writeln!(f, "  node [shape=box style=rounded fontsize=9 width=0.1 height=0.1 margin=0.03];")?;
    for node in 0..network.len() {
        let [x, y] = drawing.upright(node);
        write!(f, r#"  {} [pos="{x},{y}""#, quoted(network.id(node)))?;
        settings(f, &nodes, node)?;
    }
    for (index, edge) in network.edges.iter().enumerate() {
        let [source, target] = edge.ends.map(|end| quoted(network.id(end as usize)));
        write!(f, "  {source} {link} {target} [{}", if link == "->" && !edge.directed { "dir=none" } else { "" })?;
        settings(f, &edges, index)?;
    }
    writeln!(f, "}}")
}
