//! GraphML.

use std::fmt::{self, Formatter};

use scene::Escaped;

use super::{Field, values};
use crate::Drawing;

fn data(f: &mut Formatter, prefix: char, fields: &[Field], item: usize) -> fmt::Result {
    values(fields, item)
        .try_for_each(|(at, _, value)| write!(f, r#"<data key="{prefix}{at}">{}</data>"#, Escaped(&value)))
}

pub(super) fn write(drawing: &Drawing, f: &mut Formatter) -> fmt::Result {
    let (network, edge_ids) = (&drawing.network, drawing.edge_ids());
    let nodes = Field::all(&network.node_attributes, &["x", "y"]);
    let edges = Field::all(&network.edge_attributes, if edge_ids.is_some() { &["id"] } else { &[] });
    writeln!(f, r#"<?xml version="1.0" encoding="UTF-8"?>"#)?;
    writeln!(
        f,
        r#"<graphml xmlns="http://graphml.graphdrawing.org/xmlns" xmlns:y="http://www.yworks.com/xml/graphml">"#
    )?;
    writeln!(f, r#"<key id="shape" for="node" yfiles.type="nodegraphics"/>"#)?;
    ["x", "y"]
        .iter()
        .try_for_each(|axis| writeln!(f, r#"<key id="{axis}" for="node" attr.name="{axis}" attr.type="double"/>"#))?;
    for (domain, fields) in [("node", &nodes), ("edge", &edges)] {
        for (at, field) in fields.iter().enumerate() {
            let (prefix, name, kind) = (&domain[..1], Escaped(&field.name), field.xml_type());
            writeln!(f, r#"<key id="{prefix}{at}" for="{domain}" attr.name="{name}" attr.type="{kind}"/>"#)?;
        }
    }
    let directed = network.is_directed();
    writeln!(f, r#"<graph edgedefault="{}">"#, if directed { "directed" } else { "undirected" })?;
    for node in 0..network.len() {
        let ([x, y], radius, color) = (drawing.upright(node), drawing.radius(node), drawing.look.colors[node]);
        let (left, top, side) = ((x - radius) as f32, (-y - radius) as f32, 2.0 * radius);
        write!(f, r#"<node id="{}"><data key="shape"><y:ShapeNode>"#, Escaped(network.id(node)))?;
        write!(f, r#"<y:Geometry x="{left}" y="{top}" width="{side}" height="{side}"/><y:Fill color="{color}"/>"#)?;
        let label = drawing.look.names.call(network, node);
        write!(f, r#"<y:NodeLabel modelName="sides" modelPosition="e">{}</y:NodeLabel>"#, Escaped(&label))?;
        write!(f, r#"<y:Shape type="ellipse"/></y:ShapeNode></data><data key="x">{x}</data><data key="y">{y}</data>"#)?;
        data(f, 'n', &nodes, node)?;
        writeln!(f, "</node>")?;
    }
    for (index, edge) in network.edges.iter().enumerate() {
        let [source, target] = edge.ends.map(|end| Escaped(network.id(end as usize)));
        write!(f, r#"<edge source="{source}" target="{target}""#)?;
        edge_ids.and_then(|ids| ids.get(index)).map_or(Ok(()), |id| write!(f, r#" id="{}""#, Escaped(id)))?;
        f.write_str(if edge.directed == directed { ">" } else { r#" directed="false">"# })?;
        data(f, 'e', &edges, index)?;
        writeln!(f, "</edge>")?;
    }
    writeln!(f, "</graph>\n</graphml>")
}
