//! The gallery in the docs is also the snapshot suite: a change to drawing shows up as a picture that differs.

use chartsight::{Figure, Format};

use crate::{best, example, root};

pub fn gallery() -> Vec<(String, Figure)> {
    let text = std::fs::read_to_string(root().join("docs/gallery/questions.json")).unwrap();
    let entries: std::collections::BTreeMap<String, Vec<String>> = serde_json::from_str(&text).unwrap();
    entries.into_iter().map(|(name, words)| (name, best(&example(&words[0]), &words[1..].join(" > ")))).collect()
}

#[test]
fn is_as_the_docs_show_it() {
    for (name, figure) in gallery() {
        insta::with_settings!({snapshot_path => "../../../../docs/gallery", prepend_module_to_snapshot => false, omit_expression => true}, {
            insta::assert_binary_snapshot!(&format!("{name}.svg"), figure.export(Format::Svg).unwrap());
        });
    }
}
