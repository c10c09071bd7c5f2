//! Networks from tables, and the joining of layouts to the preference model.

use chartsight::{DrawOptions, Drawing, DrawingFormat, Graph, GraphOptions, Layout, PreferenceModel, prefer};

use crate::root;

fn read(name: &str, bytes: &[u8]) -> chartsight::Result<Graph> {
    Graph::read(name, bytes, &GraphOptions::default())
}

/// Each edge as `a-b` or `a>b`, with its weight.
fn edges(graph: &Graph) -> String {
    let (network, weights) = (graph.network(), graph.network().edge_attributes.get("weight"));
    let edge = |at: usize| {
        let edge = network.edges()[at];
        let ends = edge.ends.map(|end| network.id(end as usize)).join(if edge.directed { ">" } else { "-" });
        ends + &weights.and_then(|weights| weights.number(at)).map_or(String::new(), |weight| format!(":{weight}"))
    };
    (0..network.edges().len()).map(edge).collect::<Vec<_>>().join(" ")
}

fn florence(options: &DrawOptions) -> Drawing {
    Graph::open(root().join("examples/florentine-families.csv"), &GraphOptions::default())
        .unwrap()
        .draw(options)
        .unwrap()
}

#[test]
fn a_table_as_people_save_it_gives_the_same_edges() {
    let utf16: Vec<u8> =
        "\u{feff}from\tto\tweight\n007\tNA\t1.5\nNA\tna\t2\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let files: [&[u8]; 8] = [
        b"source,target,weight\n007,NA,1.5\nNA,na,2\n",
        b"\xef\xbb\xbfWeight;TARGET;Source\r\n1,5;NA;007\r\n;;\r\n\r\n2;na;NA\r\n",
        b"Who knows whom\n\nSource, Target, Weight\n007, NA, 1.5\nNA, na, 2\n\nSource: a survey\n",
        b"007,NA,1.5\nNA,na,2\n",
        b",person,friend,weight\n0,007,NA,1.5\n1,NA,na,2\n",
        b"Source,Target,Type,Weight\n007,NA,Undirected,1.5\nNA,na,Undirected,2\n",
        br#"[{"source": "007", "target": "NA", "weight": 1.5}, {"source": "NA", "target": "na", "weight": 2}]"#,
        &utf16,
    ];
    for file in files {
        for name in ["x.csv", "stdin"] {
            let graph = read(name, file).unwrap_or_else(|error| panic!("{error}: {}", String::from_utf8_lossy(file)));
            assert_eq!(edges(&graph), "007-NA:1.5 NA-na:2", "{name}: {}", String::from_utf8_lossy(file));
        }
    }
}

#[test]
fn the_first_row_is_an_edge_unless_it_is_a_header() {
    let cases = [
        ("a,b\nb,c\na,b\n", "a-b b-c a-b"),
        ("1,2,3\n2,3,1\n3,1,2\n", "1-2:3 2-3:1 3-1:2"),
        ("2001,2002\n5,6\n", "2001-2002 5-6"),
        ("u,v\nv,w\n", "u-v v-w"),
        ("u,v\n1,2\n", "1-2"),
        ("a,b\n", "a-b"),
        ("source,target\n", ""),
        ("", ""),
        ("Source,Target,Type\na,b,Directed\nb,c,Undirected\nd,,\n", "a>b b-c"),
        (",b,a,c\na,2,0,\nb,0,2,x\nc,1,,0\n", "a-b:2 b-c:1"),
        (",0,1,2\n0,0,1,0\n1,0,0,1\n2,0,0,0\n", "0>1 1>2"),
        ("0,1,2\n1,0,0\n2,0,0\n", "0-1:1 0-2:2"),
    ];
    for (text, expected) in cases {
        assert_eq!(edges(&read("x.csv", text.as_bytes()).unwrap()), expected, "{text}");
    }
}

#[test]
fn a_matrix_as_people_save_it_gives_the_same_edges() {
    let files = [
        "Name,1,2,3,\n1,0,2,0,\n2,2,0,1,\n3,0,1,0,\n",
        "Name,1,2,3\n1,0,2,0\n2,2,0,1\n3,0,1,0\nTotal,2,3,1\n",
        "Row Labels,1,2,3,Grand Total\n1,,2,,2\n2,2,,1,3\n3,,1,,1\nGrand Total,2,3,1,6\n",
        "\"\",V1,V2,V3\n1,0,2,0\n2,2,0,1\n3,0,1,0\n",
        "\"\",X1,X2,X3\n1,0,2,0\n2,2,0,1\n3,0,1,0\n",
    ];
    let found = |text: &str| read("x.csv", text.as_bytes()).map(|graph| edges(&graph));
    files.iter().for_each(|file| assert_eq!(found(file).unwrap(), "1-2:2 2-3:1", "{file}"));
    assert_eq!(found("V1,V2,V3\n0,2,0\n2,0,1\n0,1,0\n").unwrap(), "V1-V2:2 V2-V3:1");
    assert_eq!(found("V1,V2,V3\n1,2,5\n2,3,1\n3,1,1\n").unwrap(), "1-2 2-3 3-1");
    assert_eq!(found(",V1,V2,V3\n1,1,2,5\n2,2,3,1\n3,3,1,1\n").unwrap(), "1-2 2-3 3-1");
    assert_eq!(found(",AML,ALL\nAML,0,2\nALL,2,0\n").unwrap(), "AML-ALL:2");
    assert_eq!(found(",BO.LI,CY\nBo Li,0,2\nCy,2,0\n").unwrap(), "Bo Li-Cy:2");
    let refusal = found("Name,a,b,c,Remarks\na,0,2,0,new\nb,2,0,1,\nc,0,1,0,left\n").unwrap_err().to_string();
    assert!(refusal.contains("no row is named \"Remarks\""), "{refusal}");
}

#[test]
fn other_columns_are_not_silently_taken_for_the_ends() {
    assert_eq!(edges(&read("x.csv", b"from,to,source\nAnn,Bo,survey\n").unwrap()), "Ann-Bo");
    let timed = read("x.csv", b"person,friend,start,end\nAnn,Bo,2001,2004\n").unwrap();
    assert!(timed.network().warnings[0].contains("\"start\" and \"end\"; --source"));
}

#[test]
fn what_is_doubtful_in_a_table_is_named() {
    let file = "from,to,weight\nZoë,Al,2\nZoe\u{308},Bo,#REF!\nal,Bo,3\nBo,Cy,4\nCy,Di,5\nDi,Al,6\nEd,,\n";
    let drawing = read("x.csv", file.as_bytes()).unwrap().draw(&DrawOptions::default()).unwrap();
    assert_eq!(drawing.facts.degrees, [2, 2, 3, 1, 2, 2, 0]);
    for part in ["1 row with only one end", "\"Al\" and \"al\"", "\"weight\" has 1 value that cannot be read"] {
        assert!(drawing.warnings.iter().any(|warning| warning.contains(part)), "{:?}", drawing.warnings);
    }
    assert!(read("x.csv", b"source,weight\na,1\nb,2\n").unwrap_err().to_string().contains("needs two columns"));
}

#[test]
fn a_file_is_read_in_the_encoding_that_it_declares() {
    let file = b"<?xml version='1.0' encoding='ISO-8859-1'?><graphml><graph><node id='caf\xe9'/></graph></graphml>";
    assert_eq!(read("x", file).unwrap().network().id(0), "café");
    assert_eq!(read("x", b"graph { charset=\"Latin-1\"; caf\xe9 }").unwrap().network().id(0), "café");
    assert!(
        read("x.net", b"*Vertices 1\n1 \"caf\xe9\"\n")
            .unwrap_err()
            .to_string()
            .starts_with("x.net: line 2 is not UTF-8")
    );
}

#[test]
fn a_table_of_nodes_adds_attributes_and_lone_nodes() {
    let folder = tempfile::tempdir().unwrap();
    let with = |table: &str| {
        std::fs::write(folder.path().join("nodes.csv"), table).unwrap();
        read("x", b"Ann Bo\n").unwrap().with_nodes(folder.path().join("nodes.csv"), &Default::default())
    };
    let graph = with("Id;Person;Pay\n1;Bo;1.200,50\n2;Cy;n/a\n3;Ann;900,25\n").unwrap();
    let pay = graph.network().node_attributes.get("pay").unwrap();
    assert_eq!(
        (graph.network().id(2), [0, 1, 2].map(|node| pay.get(node))),
        ("Cy", [Some("900.25"), Some("1200.5"), None])
    );
    assert_eq!(
        with("Ann,red\nBo,blue\n").unwrap().network().node_attributes.get("Column 2").unwrap().get(0),
        Some("red")
    );
    let warnings = with("Name,Team\nann,red\nBo,red\nBo,blue\n").unwrap().network().warnings.join(" ");
    assert!(warnings.contains("\"Bo\" have several rows") && warnings.contains("\"Ann\" and \"ann\""), "{warnings}");
    std::fs::write(folder.path().join("r.csv"), "\"\",person,team\n1,2,blue\n2,1,red\n").unwrap();
    let counted = read("x", b"1 2\n").unwrap().with_nodes(folder.path().join("r.csv"), &Default::default()).unwrap();
    assert_eq!(counted.network().node_attributes.get("team").unwrap().get(0), Some("red"));
    assert!(
        with("Id,Pay\nx,1\n")
            .unwrap_err()
            .to_string()
            .contains("no column holds the ids of the nodes, such as \"Ann\"")
    );
}

#[test]
fn auto_returns_the_candidate_that_the_model_ranks_first() {
    let drawing = florence(&DrawOptions::default());
    let shares =
        PreferenceModel::embedded().shares(&Vec::from_iter(drawing.candidates.iter().map(|one| one.measures.unwrap())));
    assert!(
        shares.len() > 2
            && shares.is_sorted_by(|a, b| a >= b)
            && (shares[0] - drawing.best().share.unwrap()).abs() < 1e-9
    );
    assert_eq!(drawing.best().measures.unwrap().crossings, 0.0);
}

#[test]
fn whatever_draw_saves_can_be_compared_and_started_from() {
    let folder = tempfile::tempdir().unwrap();
    let drawings = [Layout::Spectral, Layout::Auto]
        .map(|layout| florence(&DrawOptions { layouts: vec![layout], ..Default::default() }));
    for name in ["x.json", "x.graphml", "x.gexf", "x.dot", "x.csv", "report.json"] {
        let path = folder.path().join(name);
        let saved = drawings.each_ref().map(|drawing| {
            let format = DrawingFormat::of(&path).unwrap();
            std::fs::write(
                &path,
                if name == "report.json" { drawing.report(&[]).into() } else { drawing.export(format).unwrap() },
            )
            .unwrap();
            Graph::open_drawing(&path).unwrap()
        });
        let again = florence(&DrawOptions { earlier: Some(saved[1].network().clone()), seed: 5, ..Default::default() });
        assert_eq!(again.best().positions, drawings[1].best().positions, "{name}");
        match prefer(&saved, &Default::default()) {
            Ok(found) => assert!(found.shares[1] > 0.8 && found.confidence == found.shares[1] && name != "x.csv"),
            Err(error) => assert!(name == "x.csv" && error.to_string().contains("no edges"), "{error}"),
        }
    }
}

#[test]
fn the_model_has_learnt_more_than_stress() {
    let best = florence(&DrawOptions::default()).best().measures.unwrap();
    let worse = [
        chartsight::Measures { stress: best.stress + 0.1, ..best },
        chartsight::Measures { crossings: 5.0, ..best },
        chartsight::Measures { edge_occlusion: 0.3, ..best },
        chartsight::Measures { node_occlusion: 0.3, ..best },
        chartsight::Measures { angular_resolution: best.angular_resolution - 0.3, ..best },
    ];
    worse.iter().for_each(|&worse| assert!(PreferenceModel::embedded().shares(&[best, worse])[0] > 0.55, "{worse:?}"));
}
