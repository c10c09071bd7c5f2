//! The command, as a script calls it.

mod models;
mod server;
mod studies;

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};

use serde_json::{Value, json};

const PENGUINS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples/penguins.csv");

/// What every provider's variable, and `MY_KEY`, holds in these tests.
const KEY: &str = "sk-made-up-0123456789";

fn command(folder: &Path, arguments: &[&str]) -> Command {
    let names_provider = arguments
        .iter()
        .any(|one| ["openai/", "anthropic/", "gemini/", "ollama/"].iter().any(|name| one.starts_with(name)));
    assert!(!names_provider || arguments.contains(&"--base-url"), "a test may only ask its own server");
    let mut command = Command::new(env!("CARGO_BIN_EXE_chartsight"));
    let keys = ["OPENAI_API_KEY", "ANTHROPIC_API_KEY", "GEMINI_API_KEY", "MY_KEY"].map(|name| (name, KEY));
    command.current_dir(folder).args(arguments).envs(keys);
    command
}

/// The exit status, standard output and standard error. Standard input is the file `input`, if there is one.
fn run(folder: &Path, arguments: &[&str]) -> (i32, String, String) {
    let input = fs::File::open(folder.join("input")).map_or(Stdio::null(), Stdio::from);
    let output = command(folder, arguments).stdin(input).output().unwrap();
    (
        output.status.code().unwrap(),
        String::from_utf8(output.stdout).unwrap(),
        String::from_utf8(output.stderr).unwrap(),
    )
}

fn json_of(folder: &Path, arguments: &[&str]) -> Value {
    let (status, output, messages) = run(folder, &[arguments, &["--json"]].concat());
    assert_eq!(status, 0, "{messages}");
    serde_json::from_str(&output).unwrap()
}

#[test]
fn json_follows_the_contract_and_writes_no_file() {
    let folder = tempfile::tempdir().unwrap();
    let arguments = ["chart", PENGUINS, "average body mass by species on Dream, ascending"];
    let reply = json_of(folder.path(), &arguments);
    let chart = &reply["charts"][0];
    let expected = json!({
        "mark": "bar",
        "x": {"column": "Species", "aggregate": null},
        "y": {"column": "Body Mass (g)", "aggregate": "mean"},
        "color": null,
        "facet": null,
        "filter": [[{"column": "Island", "op": "=", "value": "Dream"}]],
        "sort": {"by": "y", "order": "asc"},
    });
    expected.as_object().unwrap().iter().for_each(|(key, value)| assert_eq!(chart.get(key), Some(value)));
    assert_eq!(
        chart["rows"][0],
        json!({"x": "Adelie", "y": 206_550.0 / 56.0, "color": null, "facet": null, "count": 56})
    );
    assert_eq!((reply["charts"].as_array().unwrap().len(), &reply["warnings"]), (3, &json!([])));
    assert_eq!(json_of(folder.path(), &arguments), reply);
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);
}

#[test]
fn the_status_tells_bad_input_from_bad_arguments() {
    let folder = tempfile::tempdir().unwrap();
    for (arguments, status, message) in [
        (&["chart", PENGUINS, "tell me a joke"][..], 1, "nothing to do with this table"),
        (&["chart", "nowhere.csv", "x"], 1, "nowhere.csv"),
        (&["chart", PENGUINS, "mass", "--step", "filter=Iland = Dream"], 1, "did you mean \"Island\"?"),
        (&["chart", PENGUINS, "mass", "--model", "acme/gpt"], 1, "is not a model"),
        (&["chart", PENGUINS, "mass", "--step", "filtre=x"], 2, "did you mean \"filter\"?"),
        (&["chart", PENGUINS, "mass", "-o", "chart.gif"], 2, ".svg"),
    ] {
        let (actual, _, messages) = run(folder.path(), arguments);
        assert!(actual == status && messages.contains(message), "{arguments:?}: {actual} {messages}");
    }
}

#[test]
fn the_terminal_shows_steps_and_a_sketch() {
    let (_, output, _) = run(Path::new("."), &["chart", PENGUINS, "which species is heaviest?"]);
    assert!(
        output.contains("encoding   x=Species, y=mean(Body Mass (g))")
            && output.contains("█ 5,076")
            && output.contains("\n3. "),
        "{output}"
    );
}

#[test]
fn a_chart_is_finished_saved_and_drawn_again_from_new_data() {
    let folder = tempfile::tempdir().unwrap();
    let at = |name: &str| folder.path().join(name);
    fs::write(at("input"), "shop,sales\nA,1\nA,2\nB,5\n").unwrap();
    fs::write(at("next.csv"), "Shop;Sales\nA;1,5\nC;9\n").unwrap();
    let finish = ["--title", "Our shops", "--colors", "tomato", "--width", "500", "-o", "a.chart.json", "-o", "a.svg"];
    json_of(folder.path(), &[&["chart", "-", "total sales by shop"][..], &finish].concat());
    assert_eq!(json_of(folder.path(), &["render", "a.chart.json", "-o", "b.svg"])["rows"][1]["y"], 3);
    let svg = fs::read_to_string(at("b.svg")).unwrap();
    assert!(
        svg == fs::read_to_string(at("a.svg")).unwrap()
            && svg.contains("Our shops")
            && svg.contains("#ff6347")
            && svg.contains("width=\"500\"")
    );
    assert_eq!(json_of(folder.path(), &["render", "a.chart.json", "--data", "next.csv"])["rows"][1]["y"], 1.5);
}

#[test]
fn the_second_chart_can_be_picked() {
    let folder = tempfile::tempdir().unwrap();
    let second = json_of(folder.path(), &["chart", PENGUINS, "flipper length by island"])["charts"][1]["rows"].clone();
    run(folder.path(), &["chart", PENGUINS, "flipper length by island", "--pick", "2", "-o", "a.chart.json"]);
    assert_eq!(json_of(folder.path(), &["render", "a.chart.json"])["rows"], second);
}

#[test]
fn an_input_is_never_written_over() {
    let folder = tempfile::tempdir().unwrap();
    let (table, text) = (folder.path().join("sales.csv"), "shop,sales\nA,1\nB,5\n");
    fs::write(&table, text).unwrap();
    for name in ["link.csv", "input"] {
        fs::hard_link(&table, folder.path().join(name)).unwrap();
    }
    for (input, output) in [("sales.csv", "./sales.csv"), ("sales.csv", "link.csv"), ("-", "sales.csv")] {
        let (status, _, messages) = run(folder.path(), &["chart", input, "sales by shop", "-o", output]);
        assert!(status == 1 && messages.contains("is an input"), "{messages}");
    }
    assert_eq!(fs::read_to_string(table).unwrap(), text);
}

#[test]
fn a_model_is_trained_used_and_scored() {
    let folder = tempfile::tempdir().unwrap();
    let field = |column: &str, aggregate: Option<&str>| json!({"column": column, "aggregate": aggregate});
    let case = |(id, split, mark): (usize, &str, &str)| {
        let gold = json!({"mark": mark, "x": field("Island", None), "y": field("Body Mass (g)", Some("mean"))});
        json!({"id": id.to_string(), "table": PENGUINS, "question": "average body mass by island", "split": split, "gold": [gold]}).to_string() + "\n"
    };
    fs::write(
        folder.path().join("cases.jsonl"),
        [(0, "train", "bar"), (1, "test", "bar"), (2, "test", "arc")].map(case).concat(),
    )
    .unwrap();
    assert_eq!(json_of(folder.path(), &["train", "ask", ".", "-o", "model", "--generated", "1500"])["cases"], 1);
    let scores = json_of(folder.path(), &["eval", "ask", ".", "--model", "./model"]);
    assert_eq!(scores["without_pies"]["consistency"], json!([1.0, 1.0]));
    // The pie differs from the answer in one of eight words.
    assert_eq!((&scores["all"]["consistency"][0], &scores["all"]["rouge_l"][0]), (&json!(0.5), &json!(15.0 / 16.0)));
}

#[test]
fn draw_and_prefer_follow_the_contract() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("input"), "digraph { a -> b -> c -> a; c -> d; e }").unwrap();
    let reply = json_of(folder.path(), &["draw", "-", "--pin", "a=-5,2"]);
    let found = json!([reply["nodes"], reply["edges"], reply["directed"], reply["layout"], reply["positions"]["a"]]);
    assert_eq!(found, json!([5, 4, true, "auto", [-5, 2]]));
    let facts = &reply["facts"];
    assert_eq!(
        json!([facts["components"], facts["bridges"], facts["cut_nodes"], facts["degrees"]["c"]]),
        json!([2, [["c", "d"]], ["c"], 3])
    );
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);

    let files = ["-o", "good.json", "-o", "x.png", "-o", "x.pdf", "--contact-sheet", "all.svg"];
    assert_eq!(
        json_of(folder.path(), &[&["draw", "input", "--layout", "eight,auto"], &files[..]].concat())["candidates"]
            .as_array()
            .unwrap()
            .len(),
        14
    );
    for (name, start) in [("x.png", &b"\x89PNG"[..]), ("x.pdf", b"%PDF"), ("all.svg", b"<svg")] {
        assert!(fs::read(folder.path().join(name)).unwrap().starts_with(start));
    }
    let bad = json!({"nodes": [[0, 0], [9, 9], [9, 8.5], [0, 0.2], [4, 4]], "edges": [[0, 1], [1, 2], [2, 0], [2, 3]]});
    fs::write(folder.path().join("bad.json"), bad.to_string()).unwrap();
    let reply = json_of(folder.path(), &["prefer", "bad.json", "good.json"]);
    assert!(
        reply["shares"][1].as_f64().unwrap() > 0.8
            && reply["confidence"] == reply["shares"][1]
            && reply["warnings"] == json!([])
    );
}

#[test]
fn draw_tells_bad_input_from_bad_arguments() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("x.csv"), "source,target\na,b\n").unwrap();
    fs::write(folder.path().join("x.gml"), "graph [\nnode [").unwrap();
    let cases: [(&[&str], i32, &str); 7] = [
        (&["draw", "x.gml"], 1, "x.gml: line 2: it is cut off"),
        (&["draw", "x.csv", "-o", "x.csv"], 1, "is an input"),
        (&["draw", "x.csv", "--pin", "a"], 1, "no position to be pinned at"),
        (&["draw", "x.csv", "--pin", "a=0,0", "--layout", "circular"], 1, "cannot keep nodes"),
        (&["prefer", "x.gml"], 1, "x.gml: line 2"),
        (&["draw", "x.csv", "--layout", "best"], 2, "the choices are auto, fast"),
        (&["draw", "x.csv", "-o", "x.jpg"], 2, ".graphml"),
    ];
    for (arguments, expected, message) in cases {
        let (status, _, messages) = run(folder.path(), arguments);
        assert!(status == expected && messages.contains(message), "{arguments:?}: {messages}");
    }
}

#[test]
fn a_specification_is_read_and_its_caption_checked() {
    let folder = tempfile::tempdir().unwrap();
    let (folder, rows) = (folder.path(), "store,brand,sales\nNorth,A,3\nNorth,B,5\nSouth,A,4\nSouth,B,9\n");
    let encoding =
        json!({"x": {"field": "store"}, "y": {"field": "sales", "type": "quantitative"}, "color": {"field": "brand"}});
    fs::write(folder.join("rows.csv"), rows).unwrap();
    fs::write(
        folder.join("spec.json"),
        json!({"data": {"url": "rows.csv"}, "mark": "bar", "encoding": encoding}).to_string(),
    )
    .unwrap();

    assert_eq!(json_of(folder, &["render", "spec.json"])["rows"][1], json!({"x": "North", "y": 5, "color": "B"}));
    let reply = json_of(folder, &["read", "spec.json", "--want", "B beats A in every store", "-o", "best.svg"]);
    assert!(reply["takeaways"][0]["text"].is_string() && reply["types"]["C1"].as_f64() > Some(0.2));
    assert_eq!((&reply["problems"], &reply["advice"][0]["layout"]), (&json!([]), &json!("overlaid")));
    assert!(fs::read_to_string(folder.join("best.svg")).unwrap().contains("B beats A in every store"));
    assert_eq!(run(folder, &["read", "spec.json", "--want", "A beats B", "-o", "false.svg"]).0, 1);
    assert!(!folder.join("false.svg").exists());
    assert_eq!(run(folder, &["render", "spec.json", "-o", "rows.csv"]).0, 1);
    assert_eq!(fs::read_to_string(folder.join("rows.csv")).unwrap(), rows);

    for file in ["rows.csv", "spec.json"] {
        assert_eq!(json_of(folder, &["check", file, "A beats B in North"])["verdict"], "false");
        let statuses = ["B beats A in North", "A beats B in North", "B is cheaper"]
            .map(|text| run(folder, &["check", file, text, "--strict"]).0);
        assert_eq!(statuses, [0, 1, 1]);
    }
}

#[test]
fn a_password_is_in_no_message_wherever_the_address_is_put() {
    let address = "mysql://me:hunter2@localhost/db";
    for arguments in
        [&["chart", address][..], &["draw", address], &["render", address], &["check", "a", "b", address], &[address]]
    {
        let (status, output, messages) = run(".".as_ref(), &[arguments, &["--json"]].concat());
        assert!(
            status > 0 && messages.contains("mysql://localhost/db") && !(output + &messages).contains("hunter2"),
            "{messages}"
        );
    }
}

#[test]
fn completions_know_the_commands_and_their_flags() {
    for shell in ["bash", "zsh", "fish"] {
        let (status, script, _) = run(".".as_ref(), &["completions", shell]);
        assert!(status == 0 && script.contains("dataset") && script.contains("contact-sheet"));
    }
}

#[cfg(unix)]
#[test]
fn an_interrupt_at_any_moment_leaves_only_whole_files() {
    let folder = tempfile::tempdir().unwrap();
    let names = Vec::from_iter((0..200).map(|at| format!("{at}.svg")));
    let arguments = Vec::from_iter(
        ["chart", PENGUINS, "beak length vs depth"].into_iter().chain(names.iter().flat_map(|name| ["-o", name])),
    );
    for wait in 0..12 {
        let mut child = command(folder.path(), &arguments).stderr(Stdio::null()).spawn().unwrap();
        std::thread::sleep(std::time::Duration::from_millis(30 + 7 * wait));
        Command::new("sh").args(["-c", &format!("kill -TERM {}", child.id())]).status().unwrap();
        child.wait().unwrap();
    }
    for file in fs::read_dir(folder.path()).unwrap().map(|entry| entry.unwrap().path()) {
        assert!(
            file.extension().is_some() && fs::read_to_string(&file).unwrap().trim_end().ends_with("</svg>"),
            "{file:?}"
        );
    }
}
