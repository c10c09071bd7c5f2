//! A language model in `chart`, `check` and `prefer`.

use std::fs;

use serde_json::json;

use crate::server::{Request, Server, fails, says};
use crate::{PENGUINS, json_of, run};

/// The step that a request is about.
fn step(request: &Request) -> String {
    request.body["messages"][1]["content"]
        .as_str()
        .unwrap()
        .split("Step, ")
        .nth(1)
        .unwrap()
        .split(':')
        .next()
        .unwrap()
        .into()
}

#[test]
fn a_model_answers_the_steps_in_whatever_form() {
    let server = Server::new(|request, _| match &*step(request) {
        _ if request.body.get("response_format").is_some() => fails(400, "", "response_format is not supported"),
        "columns" if request.body["messages"].as_array().unwrap().len() == 2 => says("Insel, Gewicht"),
        "columns" => says("```json\n{\"answer\": [\"island\", \"Body Mass (g)\"]}\n```"),
        "filter" => says("Filter: Sex = female"),
        "aggregate" => says("<think>hm</think>`max(Body Mass (g))`"),
        "mark" => says("{\"answer\": \"point\"}"),
        "encoding" => says("x=Island, y=max(Body Mass (g))"),
        _ => says("y asc."),
    });
    let reply =
        json_of(".".as_ref(), &server.with("openai/m", &["chart", PENGUINS, "Wo leben die dicksten Weibchen?"]));
    let steps = json!({"columns": "Island, Body Mass (g)", "filter": "Sex = 'FEMALE'", "aggregate": "max(Body Mass (g))", "mark": "point", "encoding": "x=Island, y=max(Body Mass (g))", "sort": "y asc"});
    assert_eq!(
        (&reply["charts"][0]["steps"], &reply["charts"][0]["rows"][2]["y"]),
        (&steps, &json!(5200)),
        "{}",
        reply["warnings"]
    );
    assert!(!reply["warnings"].to_string().contains("the model"), "{}", reply["warnings"]);
}

#[test]
fn nonsense_is_set_aside_with_a_warning() {
    let (server, question) =
        (Server::new(|_, _| says("import os; os.remove('x')")), ["chart", PENGUINS, "which species is heaviest?"]);
    let reply = json_of(".".as_ref(), &server.with("openai/m", &question));
    assert_eq!(reply["charts"][0], json_of(".".as_ref(), &question)["charts"][0]);
    assert!(
        reply["warnings"][0].as_str().unwrap().contains("not valid for this table") && server.requests().len() <= 12
    );
}

#[test]
fn only_what_is_shown_is_sent() {
    let server = Server::new(|_, _| says(""));
    let question = server.with("openai/m", &["chart", PENGUINS, "body mass by species on bisco", "only the males"]);
    let shown = json_of(".".as_ref(), &[&question[..], &["--dry-run"]].concat())["prompts"].clone();
    assert!(server.requests().is_empty());
    json_of(".".as_ref(), &question);
    let sent = Vec::from_iter(
        server.requests().iter().map(|request| request.body["messages"][1]["content"].as_str().unwrap().to_owned()),
    );
    assert!(
        sent.len() == shown.as_array().unwrap().len()
            && sent.iter().enumerate().all(|(at, text)| shown[at].as_str().unwrap().contains(text))
    );
    assert!(sent[0].contains("3750") && sent[0].contains("3800") && !sent[0].contains("3250"));

    json_of(".".as_ref(), &[&question[..], &["--no-values"]].concat());
    json_of(".".as_ref(), &server.with("openai/m", &["check", PENGUINS, "One kind dwarfs the rest", "--no-values"]));
    for body in server.requests()[sent.len()..].iter().map(|request| request.body.to_string()) {
        assert!(
            ["Adelie", "Gentoo", "Torgersen", "Biscoe", "MALE", "3750"].iter().all(|cell| !body.contains(cell)),
            "{body}"
        );
    }
}

#[test]
fn a_model_restates_a_sentence_but_never_decides_it() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("t.csv"), "brand,sales\nAcme,31337\nBolt,9\n").unwrap();
    let cases = [
        ("Acme trounces Bolt.", "Acme has higher sales than Bolt.", "true"),
        ("Bolt trounces Acme.", "Bolt has higher sales than Acme.", "false"),
        ("Bolt trounces Acme.", "Acme has higher sales than Bolt.", "unclear"),
        ("Acme lags woefully behind Bolt.", "Acme has higher sales than Bolt.", "unclear"),
        ("Bolt shifted 12.", "Sales for Bolt is 9.", "unclear"),
        ("Bolt trounces Acme.", "True.", "unclear"),
        ("Bolt beats Acme.", "Acme has higher sales than Bolt.", "false"),
    ];
    let server = Server::new(move |_, number| says(cases[number].1));
    for (sentence, _, verdict) in cases {
        assert_eq!(
            json_of(folder.path(), &server.with("openai/m", &["check", "t.csv", sentence]))["verdict"],
            verdict,
            "{sentence}"
        );
    }
    assert!(
        server.requests().len() == 6
            && server.requests().iter().all(|request| !request.body.to_string().contains("31337"))
    );
}

#[test]
fn a_judge_that_likes_the_first_place_favours_no_drawing() {
    let folder = tempfile::tempdir().unwrap();
    for (name, nodes) in [("a.json", [[0, 0], [1, 1], [1, 0]]), ("b.json", [[0, 0], [5, 0], [1, 1]])] {
        fs::write(folder.path().join(name), json!({"nodes": nodes, "edges": [[0, 1], [1, 2]]}).to_string()).unwrap();
    }
    let server = Server::new(|_, number| says(["CHOICE: 1", "CHOICE: 1", "CHOICE: 2", "CHOICE: 1", "?", "?"][number]));
    let arguments = server.with("openai/m", &["prefer", "a.json", "b.json"]);
    assert_eq!(
        [(); 2].map(|()| json_of(folder.path(), &arguments)["shares"].clone()),
        [json!([0.5, 0.5]), json!([0.0, 1.0])]
    );
    assert_eq!(run(folder.path(), &arguments).0, 1);
    assert_eq!(server.requests()[0].body.to_string().matches("data:image/png").count(), 2);
}

#[test]
fn rewordings_that_lose_the_filter_or_the_point_are_dropped() {
    let folder = tempfile::tempdir().unwrap();
    let question = "a bar chart of the average body mass by species where the island is Dream";
    json_of(folder.path(), &["chart", PENGUINS, question, "--save-case", "cases"]);
    let rewordings = [
        "weight of each species on Dream",
        "weight of each species",
        "a pie of total mass by species on Dream",
        "tell me a joke",
    ];
    let server = Server::new(move |_, _| says(&json!({"questions": rewordings}).to_string()));
    let made = json_of(folder.path(), &server.with("openai/m", &["dataset", "cases", "-o", "set", "--wordings", "4"]));
    assert_eq!(made["dropped"], json!({"asks for another chart": 1, "loses the filter": 1, "not about the table": 1}));
    assert_eq!(made["wordings"]["original"], json!({"questions": 1, "columns": 0.5, "aggregate": 1.0, "mark": 1.0}));
    assert_eq!(made["wordings"]["abstract"], json!({"questions": 1, "columns": 0.5, "aggregate": 0.0, "mark": 0.0}));
    // That question holds a cell, so it is not sent.
    json_of(folder.path(), &server.with("openai/m", &["dataset", "cases", "-o", "other", "--no-values"]));
    assert_eq!(server.requests().len(), 1);
}

#[test]
fn a_made_up_question_that_names_a_value_is_not_sent_without_values() {
    let (folder, server) = (tempfile::tempdir().unwrap(), Server::new(|_, _| says("")));
    let arguments = server.with("openai/m", &["dataset", PENGUINS, "-o", "set", "--dry-run"]);
    let names_value = |more: &[&str]| {
        let prompts = json_of(folder.path(), &[&arguments[..], more].concat())["prompts"].to_string().to_lowercase();
        assert!(prompts.contains("the question:"));
        ["adelie", "gentoo", "chinstrap", "biscoe", "torgersen", "dream", "male"]
            .iter()
            .any(|own| prompts.contains(own))
    };
    assert!(names_value(&[]) && !names_value(&["--no-values"]));
}
