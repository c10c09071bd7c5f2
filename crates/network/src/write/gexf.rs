//! GEXF 1.2, which both Gephi and NetworkX read.

use std::fmt::{self, Formatter};

use scene::Escaped;

use super::{Field, values};
use crate::Drawing;

fn attvalues(f: &mut Formatter, fields: &[Field], item: usize) -> fmt::Result {
    if values(fields, item).next().is_some() {
        f.write_str("<attvalues>")?;
        values(fields, item)
            .try_for_each(|(at, _, value)| write!(f, r#"<attvalue for="{at}" value="{}"/>"#, Escaped(&value)))?;
        f.write_str("</attvalues>")?;
    }
    Ok(())
}

pub(super) fn write(drawing: &Drawing, f: &mut Formatter) -> fmt::Result {
    let (network, edge_ids) = (&drawing.network, drawing.edge_ids());
    let weights = network.edge_attributes.get("weight").filter(|weights| weights.strays().next().is_none());
    let nodes = Field::all(&network.node_attributes, &["x", "y", "label", "vizsize", "vizcolor"]);
    let taken = [Some("label"), edge_ids.map(|_| "id"), weights.map(|_| "weight")];
    let edges = Field::all(&network.edge_attributes, &Vec::from_iter(taken.into_iter().flatten()));
    let (directed, [node_labels, edge_labels]) =
        (network.is_directed(), [&network.node_attributes, &network.edge_attributes].map(|all| all.get("label")));
    writeln!(f, r#"<?xml version="1.0" encoding="UTF-8"?>"#)?;
    writeln!(
        f,
        r#"<gexf xmlns="http://www.gexf.net/1.2draft" xmlns:viz="http://www.gexf.net/1.2draft/viz" version="1.2">"#
    )?;
    writeln!(f, r#"<graph mode="static" defaultedgetype="{}">"#, if directed { "directed" } else { "undirected" })?;
    for (class, fields) in [("node", &nodes), ("edge", &edges)].into_iter().filter(|(_, fields)| !fields.is_empty()) {
        writeln!(f, r#"<attributes class="{class}">"#)?;
        for (at, field) in fields.iter().enumerate() {
            writeln!(f, r#"<attribute id="{at}" title="{}" type="{}"/>"#, Escaped(&field.name), field.xml_type())?;
        }
        writeln!(f, "</attributes>")?;
    }
    writeln!(f, "<nodes>")?;
    for node in 0..network.len() {
        let label = node_labels
            .and_then(|labels| labels.get(node))
            .map_or_else(|| drawing.look.names.call(network, node), str::to_owned);
        write!(f, r#"<node id="{}" label="{}">"#, Escaped(network.id(node)), Escaped(&label))?;
        attvalues(f, &nodes, node)?;
        let ([x, y], [r, g, b], size) = (drawing.upright(node), drawing.look.colors[node].0, drawing.radius(node));
        writeln!(
            f,
            r#"<viz:color r="{r}" g="{g}" b="{b}"/><viz:position x="{x}" y="{y}" z="0"/><viz:size value="{size}"/></node>"#
        )?;
    }
    writeln!(f, "</nodes>\n<edges>")?;
    for (index, edge) in network.edges.iter().enumerate() {
        let [source, target] = edge.ends.map(|end| Escaped(network.id(end as usize)));
        let id = edge_ids.and_then(|ids| ids.get(index)).map_or(index.to_string(), str::to_owned);
        write!(f, r#"<edge id="{}" source="{source}" target="{target}""#, Escaped(&id))?;
        for (name, attribute) in [("weight", weights), ("label", edge_labels)] {
            attribute
                .and_then(|own| own.get(index))
                .map_or(Ok(()), |value| write!(f, r#" {name}="{}""#, Escaped(value)))?;
        }
        f.write_str(if edge.directed == directed { ">" } else { r#" type="undirected">"# })?;
        attvalues(f, &edges, index)?;
        writeln!(f, "</edge>")?;
    }
    writeln!(f, "</edges>\n</graph>\n</gexf>")
}
