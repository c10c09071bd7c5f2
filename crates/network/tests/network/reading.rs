use crate::{draw, edges, parse, with};

const GRAPHML: &str = r##"<?xml version="1.0"?><!DOCTYPE graphml SYSTEM "graphml.dtd">
<graphml xmlns:y="y"><key id="w" for="edge" attr.name="weight" attr.type="double"><default>1.5</default></key>
<key id="g" for="node" yfiles.type="nodegraphics"/><graph edgedefault="directed">
<node id="a"><data key="g"><y:ShapeNode><y:Geometry x="10" y="20" width="30" height="10"/>
<y:NodeLabel>A &amp; B<y:LabelModel/></y:NodeLabel></y:ShapeNode></data><graph><node id="a::b"/></graph></node>
<edge source="a" target="a::b"><data key="w"><![CDATA[3]]></data></edge><edge source="a" target="a" directed="false"/>
</graph></graphml>"##;
const GEXF: &str = r#"<gexf><graph defaultedgetype="directed"><attributes class="node"><attribute id="0" title="kind">
<default>plain</default></attribute></attributes><nodes><node id="a" label="Ann"><attvalues><attvalue for="0" value="odd"/>
</attvalues><viz:position x="1" y="2"/></node><node id="b"/></nodes><edges><edge source="a" target="b" weight="2"/>
<edge source="b" target="a" type="undirected"/></edges></graph></gexf>"#;
const GML: &str = "Creator \"x\"\ngraph [ # note\n node [ id 1 label \"Caf&#233;\" graphics [ x 3 y 4 ] ] node [ id 2 ]\n edge [ source 1 target 2 value 7 ] directed 1 ]";
const DOT: &str = r#"/* note */ strict digraph "G" { node [shape=record]; a [label="<p> one | two\n\N" pos="1,2!"]
subgraph cluster_x { edge [weight=2] b -> {c; "d" + "e"} } a:p:n -> b -> c [dir=none]; f [label=<<b>bold</b> &amp; more>] size = 3 }"#;
const PAJEK: &str = "% note\r\n*Vertices 3\r\n1 \"Ann Lee\" 0.1 0.2 0.5 box ic Red\r\n*Arcs :1 \"likes\"\r\n1 2 2.5 c Blue\r\n*Edgeslist\r\n3 1 2\r\n";
const MARKET: &str = "%%MatrixMarket matrix coordinate real symmetric\n% note\n3 3 4\n1 1 9\n2 1 0.5\n1 2 0.5\n2 3 2\n";
const JSON: &str = r#"{"directed": true, "links": [{"source": 7, "target": "b", "weight": "2"}], "nodes": [{"id": 7, "x": 1, "y": 2}, {"id": "b"}]}"#;
const SAMPLES: [(&str, &str); 8] = [
    (GRAPHML, "a>a::b a-a"),
    (GEXF, "a>b b-a"),
    (GML, "1>2"),
    (DOT, "b-c b>de a-b"),
    (PAJEK, "1>2 3-1 3-2"),
    (MARKET, "1-2 2-3"),
    (JSON, "7>b"),
    ("# Directed graph\n007 NA {'weight': 2, 'note': 'a, b'}\nNA \"New York\" {}\n", "007>NA NA>New York"),
];

#[test]
fn each_format_is_known_by_its_contents() {
    for (text, expected) in SAMPLES {
        assert_eq!(edges(&parse("stdin", text).unwrap()), expected);
    }
}

#[test]
fn attributes_are_kept() {
    let node = |text, name, at| {
        parse("", text).unwrap().node_attributes.get(name).and_then(|one| one.get(at).map(str::to_owned))
    };
    let edge = |text, name, at| {
        parse("", text).unwrap().edge_attributes.get(name).and_then(|one| one.get(at).map(str::to_owned))
    };
    let found = [
        (node(GRAPHML, "label", 0), "A & B"),
        (edge(GRAPHML, "weight", 0), "3"),
        (edge(GRAPHML, "weight", 1), "1.5"),
        (node(GEXF, "kind", 0), "odd"),
        (node(GEXF, "kind", 1), "plain"),
        (node(GML, "label", 0), "Café"),
        (edge(GML, "value", 0), "7"),
        (node(DOT, "label", 0), "one two a"),
        (node(DOT, "label", 4), "bold & more"),
        (node(DOT, "cluster", 2), "cluster_x"),
        (edge(DOT, "weight", 1), "2"),
        (node(PAJEK, "label", 0), "Ann Lee"),
        (node(PAJEK, "ic", 0), "Red"),
        (edge(PAJEK, "relation", 0), "likes"),
        (node(MARKET, "diagonal", 0), "9"),
        (edge(MARKET, "weight", 0), "0.5"),
        (edge(SAMPLES[7].0, "note", 0), "a, b"),
    ];
    found.iter().for_each(|(found, expected)| assert_eq!(found.as_deref(), Some(*expected)));
    let places = [GRAPHML, GEXF, GML, DOT, JSON].map(|text| parse("", text).unwrap().positions()[0].unwrap());
    assert_eq!(places, [[25.0, 25.0], [1.0, -2.0], [3.0, 4.0], [1.0, -2.0], [1.0, 2.0]]);
}

#[test]
fn a_node_is_in_the_first_or_the_deepest_cluster_that_names_it() {
    let text = "graph { a -- b -- c -- d; subgraph cluster_x { a; b; subgraph cluster_y { b } b } subgraph cluster_z { a -- c } }";
    let network = parse("", text).unwrap();
    let clusters = [0, 1, 2, 3].map(|node| network.node_attributes.get("cluster").unwrap().get(node));
    assert_eq!(clusters, [Some("cluster_x"), Some("cluster_y"), Some("cluster_z"), None]);
}

#[test]
fn what_a_format_does_not_foresee_spoils_nothing_beside_it() {
    for text in
        [r#"graph { a [label="R&D&nbsp;&#233; &x;"] }"#, r#"graph [ node [ id 1 label "R&D&nbsp;&#233; &x;" ] ]"#]
    {
        assert_eq!(parse("", text).unwrap().node_attributes.get("label").unwrap().get(0), Some("R&D é &x;"));
    }
    let timed = parse("", "*Vertices 1\n1 \"a\" ic Red [1-3, 5, 7]").unwrap();
    assert_eq!(Vec::from_iter(timed.node_attributes.iter().map(|(name, _)| name)), ["label", "ic"]);
    assert_eq!(edges(&parse("", &GEXF.replace("=\"directed", "=\"Directed")).unwrap()), "a>b b-a");
    let unknown = parse("", r#"{"nodes": ["a", "b"], "connections": [["a", "b"]]}"#).unwrap();
    assert!(unknown.warnings[0].contains("only nodes are drawn"));
}

#[test]
fn dialects_give_the_same_network() {
    let files = [
        (
            "d3.json",
            r#"{"nodes": [{"name": "a"}, {"name": "b"}, {"name": "c"}], "links": [{"source": 0, "target": 1}, {"source": 1, "target": 2}]}"#,
        ),
        (
            "x.cyjs",
            r#"{"elements": {"nodes": [{"data": {"id": "a"}}], "edges": [{"data": {"source": "a", "target": "b"}}, {"data": {"source": "b", "target": "c"}}]}}"#,
        ),
        (
            "flat.json",
            r#"[{"data": {"id": "a"}}, {"data": {"id": "e", "source": "a", "target": "b"}}, {"data": {"source": "b", "target": "c"}}]"#,
        ),
        ("jgf.json", r#"{"graph": {"nodes": {"a": {}, "b": {}}, "edges": [{"from": "a", "to": "b"}, ["b", "c"]]}}"#),
        (
            "nx.json",
            r#"{"nodes": [{"id": "a"}, {"id": "b"}, {"id": "c"}], "adjacency": [[{"id": "b"}], [{"id": "a"}, {"id": "c"}], [{"id": "b"}]]}"#,
        ),
        (
            "x.json",
            r#"{"edges": [{"from": "a", "to": "b", "source": "survey"}, {"source": "b", "target": "c", "to": 1, "from": 2}]}"#,
        ),
        ("x.txt", "Source Target\ra b\r\rb  c\r"),
        ("x.edges", "% sym\na\tb\t1\nb\tc\t2\n"),
        ("x.adjlist", "a b\nb c\nc\n"),
        ("x.sif", "a pp b\nb pp c\n"),
        ("x.txt", "  a b c\na 0 1 0\nb 1 0 1\nc 0 1 0\n"),
        ("x.txt", "a b c\n0 1 0\n1 0 1\n0 1 0\n"),
    ];
    for (name, text) in files {
        assert_eq!(edges(&parse(name, text).unwrap()), "a-b b-c", "{text}");
    }
}

#[test]
fn a_matrix_is_directed_only_if_it_is_not_symmetric() {
    let general = "%%MatrixMarket matrix coordinate pattern general\n";
    let cases = [
        ("0 1 0\n0 0 1\n0 1 0\n".to_owned(), "0>1 1>2 2>1"),
        ("0 0.3\n0.30000000000000004 0\n".into(), "0-1"),
        ("1 2 3\n2 3 1\n3 1 2\n".into(), "1-2 2-3 3-1"),
        (format!("{general}2 2 2\n1 2\n2 1\n"), "1-2"),
        (format!("{general}2 3 2\n1 1\n2 3\n"), "1-3 2-5"),
        ("%%MatrixMarket matrix array real symmetric\n3 3\n0\n1\n0\n0\n4\n0\n".into(), "1-2 2-3"),
        ("*Vertices 3 1\n*Matrix\n1 1\n".into(), "1-2 1-3"),
    ];
    for (text, expected) in cases {
        assert_eq!(edges(&parse("x", &text).unwrap()), expected);
    }
}

#[test]
fn a_broken_file_gets_its_line_and_cause() {
    let cases = [
        ("x.graphml", "<graphml>\n<graph>\n<edge source='a'/>", "line 3: <edge> has no \"target\""),
        ("x.graphml", "<graphml>\n<graph>\n<node id='a'/>", "line 3: it is cut off"),
        ("x.graphml", "<graphml><graph>\n<hyperedge/>", "line 2: hyperedges"),
        ("x.gexf", "<gexf>\n<graph></nodes>", "line 2: this is not valid XML"),
        ("x.gml", "graph [\nnode [ id 1 ]\nedge [\nsource 1 ]\n]", "line 3: this edge has no target"),
        ("x.gml", "graph [\nnode [ id 1 ]", "line 2: it is cut off"),
        ("x.dot", "graph {\na -- b\nb -> c }", "line 3: a graph joins its nodes with --"),
        ("x.dot", "graph {\na [label=\"b]\n}", "line 2: a quote is never closed"),
        ("x.net", "*Vertices 2\n*Edges\n1 3", "line 3: \"3\" is not a number from 1 to 2"),
        ("x.net", "*Vertices 2\n*Edges\n1 2 1,5", "line 3: \"1,5\" is not a number"),
        ("x.mtx", "%%MatrixMarket\n2 2 2\n1 2", "line 2: the header gives 2 entries, but the file ends after 1"),
        ("x.json", "{\"nodes\": [1,\n2,\n]}", "line 3: this JSON cannot be read"),
        ("x.json", "{\"nodes\": [[0, 0]],\n\"edges\": [[0, 4]]}", "line 2: there is no node 4"),
        ("x.json", "{\"chartsight\": 2, \"nodes\": []}", "it is in format 2"),
        ("x.txt", "Oslo Rome\nRome Lima\nLima New York\n", "line 3: it has 3 words where others have 2"),
        (
            "x.txt",
            "- a b c\na 0 1 0\nb 1 0 1\nd 0 1 0\n",
            "it looks like an adjacency matrix, but no row is named \"c\"",
        ),
    ];
    for (name, text, expected) in cases {
        let message = parse(name, text).unwrap_err().to_string();
        assert!(message.starts_with(expected), "{message}");
    }
}

#[test]
fn what_would_fill_the_memory_or_the_stack_is_refused() {
    let many = (0..8000).map(|node| format!("n{node} ")).collect::<String>();
    let cases = [
        (
            "x.graphml",
            "<!DOCTYPE g [<!ENTITY a 'aa'><!ENTITY b '&a;&a;'>]><graphml>&b;</graphml>".to_owned(),
            "entities",
        ),
        ("x.graphml", format!("<graphml>{}", "<graph>".repeat(100_000)), "levels of nesting"),
        ("x.gml", format!("graph [ {}", "a [ ".repeat(100_000)), "levels of nesting"),
        ("x.dot", format!("graph {}", "{".repeat(100_000)), "levels of nesting"),
        ("x.json", format!("{{\"nodes\": [{}{}]}}", "[".repeat(100_000), "]".repeat(100_000)), "recursion limit"),
        ("x.mtx", "1000000000000 1000000000000 1\n1 2\n".into(), "10,000,000 nodes"),
        (
            "x.mtx",
            "%%MatrixMarket matrix array real skew-symmetric\n99999999999999999999999 99999999999999999999999\n".into(),
            "10,000,000 nodes",
        ),
        ("x.gml", format!("graph [ node [ {}", "long_key [ ".repeat(40)), "256 bytes"),
        ("x.net", format!("*Vertices 2\n*Arcs :1 \"{many}\"\n1 2"), "256 bytes"),
        ("x.sif", format!("a\t{many}\tb"), "256 bytes"),
        ("x.net", "*Vertices 1000000000000\n".into(), "10,000,000 nodes"),
        ("x.dot", format!("graph {{ {{{many}}} -- {{{many}}} }}"), "50,000,000 edges"),
    ];
    for (name, text, expected) in cases {
        let message = parse(name, &text).unwrap_err().to_string();
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn no_damage_causes_a_panic() {
    let (mut random, mut drawn) = (fastrand::Rng::with_seed(1), 0);
    let pieces = [
        "\"",
        "[",
        "]",
        "{",
        "}",
        "<",
        ">",
        "\n",
        " ",
        "\t",
        "0",
        "-1",
        "1e308",
        "é",
        "\\",
        "*Matrix\n",
        "--",
        ":",
        "nan",
    ];
    for (text, _) in SAMPLES.iter().cycle().take(6000) {
        let mut damaged: Vec<String> = text.chars().map(String::from).collect();
        for _ in 0..random.usize(1..4) {
            let at = random.usize(..damaged.len());
            damaged[at] = if random.bool() { String::new() } else { pieces[random.usize(..pieces.len())].into() };
        }
        if let Ok(network) = parse("", &damaged.concat()) {
            let options = with(chartsight_network::Layout::Fast);
            drawn += usize::from(
                std::sync::Arc::new(network)
                    .draw(&options, &|_| {})
                    .is_ok_and(|drawing| !drawing.scene().to_svg().contains("NaN")),
            );
        }
    }
    assert!(drawn > 1000 && draw(&Default::default(), &Default::default()).best().positions.is_empty());
}
