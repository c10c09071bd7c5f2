//! The gallery in the docs is also the snapshot suite: a change to drawing shows up as a picture that differs.

use chartsight::{DrawOptions, DrawingFormat, Figure, Format, Graph, Highlight, Layout};

use crate::{best, example, root};

/// Each picture's name, with its table and its turns.
pub fn questions() -> std::collections::BTreeMap<String, Vec<String>> {
    serde_json::from_str(&std::fs::read_to_string(root().join("docs/gallery/questions.json")).unwrap()).unwrap()
}

pub fn gallery() -> Vec<(String, Figure)> {
    questions().into_iter().map(|(name, words)| (name, best(&example(&words[0]), &words[1..].join(" > ")))).collect()
}

fn networks() -> [(String, Vec<u8>); 6] {
    let draw = |file: &str, layout: Layout, highlight: Option<Highlight>| {
        let options = DrawOptions { layouts: vec![layout], highlight, ..DrawOptions::default() };
        Graph::open(root().join("examples").join(file), &Default::default()).unwrap().draw(&options).unwrap()
    };
    let (families, novel) = ("florentine-families.csv", "les-miserables.csv");
    let picture = |file, layout, highlight| draw(file, layout, highlight).export(DrawingFormat::Svg).unwrap();
    let pictures = [
        ("network", picture(novel, Layout::Auto, None)),
        ("network-bridges", picture(families, Layout::Auto, Some(Highlight::Bridges))),
        ("network-circular", picture(families, Layout::Circular, None)),
        ("network-layered", picture("crates.dot", Layout::Layered, None)),
        ("network-matrix", picture(novel, Layout::Matrix, None)),
        (
            "network-sheet",
            draw(families, Layout::Auto, None).export_sheet(DrawingFormat::Svg, &mut Vec::new()).unwrap(),
        ),
    ];
    pictures.map(|(name, svg)| (name.to_owned(), svg))
}

#[test]
fn is_as_the_docs_show_it() {
    let charts = gallery().into_iter().map(|(name, figure)| (name, figure.export(Format::Svg).unwrap()));
    for (name, svg) in charts.chain(networks()) {
        insta::with_settings!({snapshot_path => "../../../../docs/gallery", prepend_module_to_snapshot => false, omit_expression => true}, {
            insta::assert_binary_snapshot!(&format!("{name}.svg"), svg);
        });
    }
}
