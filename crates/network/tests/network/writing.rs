use chartsight_network::{Drawing, Layout, Network};
use serde_json::json;

use crate::{draw, edges, parse, with};

const AWKWARD: &str = r#"{"directed": true, "nodes": [
  {"id": "a \"b\" <c> & \\", "label": "=1+1\nsecond \\N line", "zip": "007", "age": 31, "score": 0.5, "ok": true},
  {"id": "node", "age": -2, "score": 3, "ok": false}, {"id": "-日本"}],
  "edges": [{"source": "node", "target": "-日本", "weight": 2.5, "note": "]]> \"/>"}, {"source": "node", "target": "-日本"},
  {"source": "node", "target": "node", "directed": false}]}"#;

#[test]
fn each_file_reads_back_as_the_same_network_in_the_same_places() {
    let original = parse("x.json", AWKWARD).unwrap();
    let drawing = draw(&original, &with(Layout::Fast));
    for write in [Drawing::to_json, Drawing::to_graphml, Drawing::to_gexf, Drawing::to_dot] {
        let text = write(&drawing);
        let again = parse("", &text).unwrap();
        assert_eq!((edges(&again), again.id(0)), (edges(&original), original.id(0)), "{text}");
        assert_eq!(Vec::from_iter(again.positions().into_iter().flatten()), drawing.best().positions);
        for (own, read) in
            [(&original.node_attributes, &again.node_attributes), (&original.edge_attributes, &again.edge_attributes)]
        {
            for ((name, attribute), item) in own.iter().flat_map(|one| (0..3).map(move |item| (one, item))) {
                let found = read.get(name).and_then(|one| one.get(item));
                assert!(found == attribute.get(item) || name == "label" && item > 0, "{name}: {found:?} in {text}");
            }
        }
    }
}

#[test]
fn json_keeps_the_types_of_values() {
    let text = draw(&parse("x.json", AWKWARD).unwrap(), &with(Layout::Fast)).to_json();
    let node = &serde_json::from_str::<serde_json::Value>(&text).unwrap()["nodes"][0];
    assert_eq!(json!([node["zip"], node["age"], node["score"], node["ok"]]), json!(["007", 31, 0.5, true]));
}

#[test]
fn an_attribute_is_kept_whatever_it_is_called() {
    let drawing =
        draw(&parse("", "graph { a [id=7 _id=8 Id=9]; a -- b [source=survey] }").unwrap(), &with(Layout::Fast));
    let json: serde_json::Value = serde_json::from_str(&drawing.to_json()).unwrap();
    assert_eq!(json!(["id", "__id", "_id", "Id"].map(|name| &json["nodes"][0][name])), json!(["a", 7, 8, 9]));
    assert_eq!(json["edges"][0], json!({"source": "a", "target": "b", "_source": "survey"}));
    assert!(drawing.to_csv().starts_with(b"id,x,y,__id,_id,Id,"));
}

#[test]
fn text_stays_text() {
    let drawing = draw(&parse("x.json", AWKWARD).unwrap(), &with(Layout::Fast));
    let csv = String::from_utf8(drawing.to_csv()).unwrap();
    assert!(
        csv.starts_with("id,x,y,label,zip,age,score,ok,degree,community\n")
            && csv.contains("\"'=1+1")
            && csv.contains("\n'-日本,")
            && csv.contains(",-2,")
    );
    let dot = draw(&parse("", r#"graph { a [image="/etc/passwd" URL="javascript:1"] }"#).unwrap(), &with(Layout::Fast))
        .to_dot();
    assert!(dot.contains("\"_image\"=") && dot.contains("\"_URL\"="), "{dot}");
}

#[test]
fn a_drawing_saved_in_format_1_opens_whole() {
    let saved = r#"{"chartsight": 1, "directed": true, "multigraph": false, "graph": {"name":"x","layout":"auto"},
"nodes": [{"id": "a", "x": 0, "y": 1.5, "label": "Ann"}, {"id": "7", "x": 72, "y": 0}],
"edges": [{"source": "7", "target": "a", "weight": 2}, {"source": "a", "target": "a", "directed": false}]}"#;
    let network: Network = parse("x.json", saved).unwrap();
    assert_eq!((edges(&network), network.positions()), ("7>a a-a".into(), vec![Some([0.0, 1.5]), Some([72.0, 0.0])]));
    assert_eq!(network.node_attributes.get("label").unwrap().get(0), Some("Ann"));
    assert_eq!(network.edge_attributes.get("weight").unwrap().number(0), Some(2.0));
}
