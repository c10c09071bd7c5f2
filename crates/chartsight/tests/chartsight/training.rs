//! The trained models from end to end, on tiny random bases and made-up data.

use std::path::{Path, PathBuf};

use chartsight::{
    DrawingFormat, Graph, Judge, Labelling, Layout, Lessons, Recipe, Request, Selection, Step, T5Plan, Training,
    VisionPlan, evaluate_ask, evaluate_preference, label, load_model, load_preference, make_dataset, prefer,
    prefer_files, train_ask, train_judge, train_t5,
};

use crate::{best, data, example, request, root, summary};

fn base(folder: &Path, files: Vec<neural::File>) -> String {
    std::fs::create_dir(folder.join("base")).unwrap();
    files.iter().for_each(|(name, bytes)| std::fs::write(folder.join("base").join(name), bytes).unwrap());
    folder.join("base").display().to_string()
}

fn shows_a_loss_set_aside(model: &Path) -> bool {
    std::fs::read_to_string(model.join("loss.svg")).unwrap().contains("what is set aside")
}

#[test]
fn a_made_set_is_balanced_split_by_table_and_has_valid_answers() {
    let (folder, sources) = (
        tempfile::tempdir().unwrap(),
        ["penguins", "gapminder", "seattle-weather"].map(|name| root().join(format!("examples/{name}.csv"))),
    );
    let recipe = Recipe { sources: &sources, charts: 60, reworder: None, wordings: 0, seed: 0 };
    let statistics = make_dataset(&recipe, Some(folder.path()), &|_| {}).unwrap();
    assert!(
        statistics.charts == 60
            && statistics.hardness.len() >= 3
            && statistics.marks.values().all(|&count| count <= 24),
        "{statistics:?}"
    );
    let mut splits = std::collections::BTreeSet::new();
    for line in std::fs::read_to_string(folder.path().join("cases.jsonl")).unwrap().lines() {
        let case: serde_json::Value = serde_json::from_str(line).unwrap();
        let table =
            chartsight::Data::open(folder.path().join(case["table"].as_str().unwrap()), &Default::default()).unwrap();
        let steps = Step::ALL.map(|step| (step, case["steps"][step.name()].as_str().unwrap().to_owned())).into();
        let answers = table.propose(&Request { steps, ..request(case["question"].as_str().unwrap()) }).unwrap();
        assert_eq!(answers.proposals[0].chart.view(), case["gold"][0]);
        splits.insert((case["table"].to_string(), case["split"].to_string()));
    }
    assert_eq!((splits.len(), statistics.splits.len()), (3, 2));
    assert!(make_dataset(&recipe, Some(folder.path()), &|_| {}).unwrap_err().to_string().contains("already"));
}

/// Saves that a question means the chart with this mark and encoding.
fn correct(table: &chartsight::Data, folder: &Path, question: &str, [mark, encoding]: [&str; 2]) -> usize {
    table.save_case(folder, &[question.into()], &crate::exactly(table, mark, encoding)).unwrap()
}

#[test]
fn a_correction_teaches_a_teams_own_word() {
    let folder = tempfile::tempdir().unwrap();
    let table = data(
        "office,f1,f2,f3,f4\nOslo,1.5,2.5,3.5,40.5\nOslo,2.5,1.5,4.5,50.5\nRome,3.5,7.5,1.5,20.5\nRome,9.5,8.5,2.5,10.5\n",
    );
    let (cases, model) = (folder.path().join("cases"), folder.path().join("model"));
    assert_eq!(
        ["f3", "f4"].map(|name| correct(
            &table,
            &cases,
            "total zorp by office",
            ["bar", &format!("x=office, y=sum({name})")]
        )),
        [1, 1]
    );
    std::fs::create_dir_all(model.join(neural::CHECKPOINTS)).unwrap();
    assert!(load_model(model.to_str()).err().unwrap().to_string().contains("not finished"));
    train_ask(&cases, &model, &Training { generated: 1500, ..Training::default() }, &|_| {}).unwrap();
    let table = table.with_model(load_model(model.to_str()).unwrap());
    assert_eq!(summary(&best(&table, "average Zorp per office as bars")), "bar | x=office, y=mean(f4)");

    std::fs::write(model.join("glossary.json"), r#"{"format": 1, "phrases": {"ARR": ["f3"]}}"#).unwrap();
    let table = table.with_model(load_model(model.to_str()).unwrap());
    assert_eq!(
        summary(&best(&table, "bar chart of total arr by office where ARR is over 2")),
        "bar | x=office, y=sum(f3) | f3 > 2"
    );
    let text = std::fs::read_to_string(cases.join("cases.jsonl")).unwrap();
    std::fs::write(cases.join("cases.jsonl"), text.replace("x=office", "x=branch")).unwrap();
    assert!(train_ask(&cases, &model, &Training::default(), &|_| {}).unwrap_err().to_string().contains("no case has"));
}

#[test]
fn no_case_is_lost_to_another_writer_an_encoding_or_an_evaluation() {
    let (folder, table) = (tempfile::tempdir().unwrap(), data("pub,ale\nA,1.5\nB,2.5\nA,4.5\n"));
    let (set, file) = (folder.path().join("set"), folder.path().join("set/cases.jsonl"));
    let add = |at: usize| correct(&table, &set, &format!("ale by pub {at}"), ["bar", "x=pub, y=sum(ale)"]);
    std::thread::scope(|scope| (0..8).for_each(|at| _ = scope.spawn(move || add(at))));
    let text = format!("\u{feff}{}", std::fs::read_to_string(&file).unwrap());
    let selection = Selection { split: Some("train".into()), ..Selection::default() };
    let evaluate = |answers| evaluate_ask(&chartsight::Model::embedded(), folder.path(), &selection, answers);
    for bytes in [text.encode_utf16().flat_map(u16::to_le_bytes).collect(), text.into_bytes()] {
        std::fs::write(&file, bytes).unwrap();
        assert!(evaluate(Some(&file)).unwrap_err().to_string().contains("is an input"));
        assert_eq!((evaluate(None).unwrap().all.cases, add(0)), (8, 8));
    }
}

#[test]
fn a_tiny_t5_fits_a_few_cases_and_only_ever_answers_validly() {
    let (folder, table) = (tempfile::tempdir().unwrap(), data("pub,ale\nA,1.5\nB,2.5\nA,4.5\nB,9.5\nA,7.5\n"));
    let (cases, model) = (folder.path().join("cases"), folder.path().join("model"));
    // The built-in model would give none of these.
    correct(&table, &cases, "ale by pub", ["point", "x=pub, y=mean(ale)"]);
    correct(&table, &cases, "show me how many there are for each pub", ["arc", "x=pub, y=count()"]);
    let source = Lessons { data: vec![cases.clone()], ..Lessons::default() };
    let plan = T5Plan {
        source,
        base: base(folder.path(), neural::tiny::t5()),
        lora: None,
        epochs: 40,
        batch: 4,
        rate: Some(0.01),
        budget: None,
    };
    assert!(train_t5(plan.base.as_ref(), &plan, &|_| {}).unwrap_err().to_string().contains("another kind of model"));
    let loss = train_t5(&model, &plan, &|_| {}).unwrap().validation_loss;
    assert!(loss < 0.5, "{loss}");
    let tuned = load_model(model.to_str()).unwrap();
    let score = |model| {
        evaluate_ask(model, &cases, &Selection { split: Some("train".into()), ..Selection::default() }, None)
            .unwrap()
            .all
            .consistency[0]
    };
    assert_eq!([score(&tuned), score(&chartsight::Model::embedded())], [1.0, 0.0]);
    for (_, words) in crate::gallery::questions().into_iter().take(6) {
        for load in [load_model, chartsight::load_together] {
            let table = example(&words[0]).with_model(load(model.to_str()).unwrap());
            let figure = best(&table, &words[1..].join(" > "));
            let again =
                example(&words[0]).chart(&Request { steps: figure.steps.clone(), ..Request::default() }).unwrap();
            assert_eq!(again.charts[0].plot.rows(), figure.plot.rows());
        }
    }
    assert!(!shows_a_loss_set_aside(&model));
    std::fs::remove_file(model.join("t5.json")).unwrap();
    assert!(load_model(model.to_str()).err().unwrap().to_string().contains("t5.json"));
}

#[test]
fn one_judges_labels_train_the_others() {
    let (folder, mut random) = (tempfile::tempdir().unwrap(), fastrand::Rng::with_seed(3));
    let [graphs, labels, model] = ["graphs", "labels", "model"].map(|name| folder.path().join(name));
    std::fs::create_dir(&graphs).unwrap();
    for at in 0..12 {
        let tree = String::from_iter((1..14 + at).map(|node| format!("n{} n{node}\n", random.usize(..node))));
        std::fs::write(graphs.join(format!("{at}.txt")), tree).unwrap();
    }
    std::fs::write(graphs.join("broken.gml"), "graph [ node [").unwrap();
    let judge = |drawings: &[Graph]| prefer(drawings, &Judge::default());
    let labelling = Labelling { judge: &judge, layouts: vec![Layout::Fast, Layout::Spectral], threshold: 0.6, seed: 0 };
    assert!(
        label(
            &graphs,
            &labels,
            &Labelling { threshold: 1.0, layouts: labelling.layouts.clone(), ..labelling },
            &|_| {}
        )
        .is_err()
    );
    let made = label(&graphs, &labels, &labelling, &|_| {}).unwrap();
    assert_eq!((made.graphs, made.kept, made.warnings.len()), (12, 12, 1));
    assert_eq!(
        chartsight::train_preference(&labels, &folder.path().join("geometry"), &Default::default()).unwrap().choices,
        12
    );

    let base = base(folder.path(), neural::tiny::dinov2());
    for blocks in [0, 1] {
        let record = train_judge(
            &labels,
            &model,
            &VisionPlan { base: base.clone(), blocks, folds: 3, epochs: 20, budget: None, seed: 0 },
            &|_| {},
        )
        .unwrap();
        assert_eq!(shows_a_loss_set_aside(&model), blocks > 0);
        let alignment = evaluate_preference(&load_preference(model.to_str()).unwrap(), &labels, 0).unwrap();
        assert_eq!((alignment.held_out, alignment.exact.model_to_people), (12, record.alignment));
        assert!(record.alignment.unwrap().value > 0.8, "{blocks}: {:?}", record.alignment);
    }
    let (vision, graph) =
        (load_preference(model.to_str()).unwrap(), Graph::open(graphs.join("3.txt"), &Default::default()).unwrap());
    let saved = |(at, format): (usize, DrawingFormat)| {
        let path = folder.path().join(format!("{at}.{format:?}"));
        let drawing = graph
            .draw(&chartsight::DrawOptions { layouts: vec![labelling.layouts[at]], ..Default::default() })
            .unwrap();
        std::fs::write(&path, drawing.export(format).unwrap()).unwrap();
        path
    };
    let files: [PathBuf; 3] = [(0, DrawingFormat::Json), (1, DrawingFormat::Json), (1, DrawingFormat::Png)].map(saved);
    assert!(prefer_files(&files[..2], &vision).unwrap().shares[0] > 0.5);
    assert!((prefer_files(&files, &vision).unwrap().shares.iter().sum::<f64>() - 1.0).abs() < 1e-9);
    assert!(prefer_files(&files, &Judge::default()).unwrap_err().to_string().contains("train judge"));
    let ranked = graph.clone().with_model(vision).draw(&chartsight::DrawOptions {
        layouts: labelling.layouts.iter().rev().copied().collect(),
        ..Default::default()
    });
    assert_eq!(ranked.unwrap().best().layout, Layout::Fast);
}

#[test]
fn a_study_keeps_the_embeddings_that_its_prompts_show() {
    let folder = tempfile::tempdir().unwrap();
    let (study, design) = (folder.path().join("study"), folder.path().join("study/design.toml"));
    chartsight::create_study("preference", &study, 0).unwrap();
    let base = base(&study, neural::tiny::dinov2());
    let text = std::fs::read_to_string(&design)
        .unwrap()
        .replace("count = 40", "count = 6")
        .replace("encoder = \"\"", "encoder = \"./base\"");
    std::fs::write(&design, text).unwrap();
    let run = || {
        chartsight::open_study(&study)
            .unwrap()
            .run(&chartsight::Predictor::default(), &Default::default(), &|_| {})
            .unwrap()
    };
    run();
    let kept: std::collections::BTreeMap<String, Vec<Vec<f32>>> =
        serde_json::from_slice(&std::fs::read(study.join("embeddings.json")).unwrap()).unwrap();
    assert!(kept.len() == 6 && kept.values().all(|own| own.len() == 8 && own[0].len() == 16 && own[0] != own[7]));
    std::fs::remove_dir_all(base).unwrap();
    run();
}
