//! Training and evaluation, on made-up choices that test the machinery and say nothing of people.

use std::path::Path;
use std::sync::Arc;

use chartsight_preference::{FILE, Model, Training, evaluate, train};
use network::{Layout, Measures, Network, Options};
use serde_json::json;

fn write(folder: &Path, name: &str, lines: &[String]) {
    std::fs::write(folder.join(name), lines.join("\n")).unwrap();
}

/// Twelve graphs in the paper's eight layouts, among which each of six voters chooses by `pick`.
fn study(pick: impl Fn(usize, &[Measures]) -> usize) -> tempfile::TempDir {
    let (folder, mut random) = (tempfile::tempdir().unwrap(), fastrand::Rng::with_seed(1));
    let options: Vec<String> = (1..=8).map(|at| format!("option{at}")).collect();
    let (mut drawings, mut choices) = (Vec::new(), vec![format!("participant,chosen,{}", options.join(","))]);
    for graph in 0..12 {
        let edges: Vec<[u32; 2]> =
            (1..24).map(|at| [random.u32(..at.min(20)), if at < 20 { at } else { random.u32(..20) }]).collect();
        let network = Arc::new(Network::from_edges(20, edges.clone()).unwrap());
        let drawn = network
            .draw(&Options { layouts: Layout::COMPARED.into(), ..Options::default() }, &|_| {})
            .unwrap()
            .candidates;
        let ids: Vec<String> = drawn.iter().map(|one| format!("{graph} {}", one.name)).collect();
        drawings.extend(drawn.iter().zip(&ids).map(|(one, id)| {
            json!({"id": id, "graph": graph.to_string(), "nodes": one.positions, "edges": edges}).to_string()
        }));
        let measures: Vec<Measures> = drawn.iter().map(|one| one.measures.unwrap()).collect();
        choices.extend((0..6).map(|voter| format!("{voter},{},{}", ids[pick(voter, &measures)], ids.join(","))));
    }
    write(folder.path(), "drawings.jsonl", &drawings);
    write(folder.path(), "choices.csv", &choices);
    folder
}

#[test]
fn training_finds_what_the_voters_went_by_and_is_scored_on_unseen_graphs() {
    let data = study(|_, all| {
        (0..8).max_by(|&a, &b| all[a].neighbourhood_preservation.total_cmp(&all[b].neighbourhood_preservation)).unwrap()
    });
    let model = train(data.path(), &Training::default()).unwrap();
    assert_eq!(model.weights.iter().max_by(|a, b| a.1.total_cmp(b.1)).unwrap().0, "neighbourhood_preservation");
    std::fs::write(data.path().join(FILE), model.to_json()).unwrap();
    let [own, built_in] = [Model::load(data.path()).unwrap(), Model::embedded()]
        .map(|model| evaluate(&chartsight_preference::Judge::Geometry(model.clone()), data.path(), 0).unwrap());
    assert_eq!((own.choices, own.people, own.held_out, built_in.held_out), (72, 6, 12, 0));
    assert!(own.log_loss < built_in.log_loss && own.exact.people_to_people.unwrap().value == 1.0);
    assert!(own.curve[0].kept == 1.0 && own.curve.is_sorted_by(|a, b| a.kept > b.kept && a.confidence < b.confidence));
}

#[test]
fn merging_near_equal_drawings_raises_alignment() {
    // Half choose neato and half Kamada-Kawai, so 6 of each 15 pairs agree.
    let found =
        evaluate(&chartsight_preference::Judge::Geometry(Model::embedded()), study(|voter, _| voter % 2).path(), 0)
            .unwrap();
    let [exact, merged] =
        [found.exact, found.merged.unwrap()].map(|agreement| agreement.people_to_people.unwrap().value);
    assert!(exact == 0.4 && merged > 0.45 && merged < 1.0, "{exact} {merged}");
}

#[test]
fn authors_drawings_alone_can_be_learnt_from() {
    let folder = tempfile::tempdir().unwrap();
    let ring = |count: u32| {
        let nodes: Vec<_> =
            (0..count).map(|at| (std::f64::consts::TAU * f64::from(at) / f64::from(count)).sin_cos()).collect();
        json!({"id": count.to_string(), "nodes": nodes, "edges": Vec::from_iter((0..count).map(|at| [at, (at + 1) % count]))}).to_string()
    };
    write(folder.path(), "drawings.jsonl", &Vec::from_iter((5..40).map(ring)));
    let model = train(folder.path(), &Training::default()).unwrap();
    assert!(
        model.exemplars == 35 && model.weights["symmetry"] > model.weights["crossings"] + 0.02,
        "{:?}",
        model.weights
    );
}

#[test]
fn a_fault_in_a_set_names_its_row_whatever_the_separator() {
    let data = study(|_, _| 0);
    for (row, cause) in [
        ("1,0 neato,0 fdp,0 sfdp", "must be one of"),
        ("1,0 neato,9 fdp,0 neato", "one \"graph\""),
        ("1,x,0 fdp,x", "no drawing \"x\""),
    ] {
        write(data.path(), "choices.csv", &["Participant;Left;Right;Chosen".into(), " ".into(), row.replace(',', ";")]);
        let message = train(data.path(), &Training::default()).unwrap_err().to_string();
        assert!(message.contains("choices.csv: row 1 under the header: ") && message.contains(cause), "{message}");
    }
}

#[test]
fn two_drawings_cannot_share_an_id() {
    let folder = tempfile::tempdir().unwrap();
    let line = |y: u32| json!({"id": "a", "nodes": [[0, 0], [1, y]], "edges": [[0, 1]]}).to_string();
    write(folder.path(), "drawings.jsonl", &[format!("\u{feff}{}", line(0)), line(1)]);
    let message = train(folder.path(), &Training::default()).unwrap_err().to_string();
    assert!(message.contains("line 2: an earlier drawing has the id \"a\""), "{message}");
}

#[test]
fn a_model_in_format_1_scores_as_it_did() {
    let folder = tempfile::tempdir().unwrap();
    let load = |version: u32| {
        let names = "stress crossings crossing_angle angular_resolution edge_length_spread neighbourhood_preservation node_occlusion edge_occlusion symmetry lapse";
        let weights: serde_json::Map<_, _> = names.split(' ').map(|name| (name.into(), json!(0.1))).collect();
        let file = json!({"chartsight.preference": version, "choices": 5, "graphs": 1, "exemplars": 0, "weights": weights, "folds": [{"without": [1], "weights": {}}]});
        write(folder.path(), FILE, &[file.to_string()]);
        Model::load(folder.path())
    };
    let other = Measures {
        edges: 10,
        stress: 0.05,
        crossings: 2.0,
        crossing_angle: 20.0,
        angular_resolution: 0.5,
        edge_length_spread: 0.25,
        neighbourhood_preservation: 0.5,
        node_occlusion: 0.25,
        edge_occlusion: 0.25,
        symmetry: 0.25,
        estimated: false,
    };
    let lead: f64 = 0.1 * (-4.0 * 2f64.ln() + 1.0 + 3.0 - 1.5 + 3.0 - 1.5 - 1.5 + 1.0);
    let share = load(1).unwrap().shares(&[other, Measures { edges: 10, ..Measures::default() }])[0];
    assert!((share - (0.05 + 0.9 / (1.0 + (-lead).exp()))).abs() < 1e-12);
    assert!(load(2).unwrap_err().to_string().contains("it is in format 2"));
}
