//! Studies against servers that fail as real ones do, and an agent's client that leaves at once.

use std::fs;
use std::path::Path;
use std::time::Duration;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::server::{Server, fails, says};
use crate::{KEY, command, json_of, run};

const ANSWER: &str = "ANSWER: A | CONFIDENCE: 4";

/// A folder with a study `s` of two graphs of 76 nodes, and so 40 trials.
fn bridges() -> TempDir {
    let (folder, design) = (tempfile::tempdir().unwrap(), include_str!("../../../study/designs/bridges.toml"));
    fs::create_dir(folder.path().join("s")).unwrap();
    fs::write(
        folder.path().join("s/design.toml"),
        design.replace("each = 25", "each = 1").replace("[[12, 18], [32, 38]]", "[[38, 38]]").replace("768", "128"),
    )
    .unwrap();
    folder
}

fn study(folder: &Path, server: &Server, model: &str, more: &[&str]) -> (i32, String, String) {
    run(folder, &server.with(model, &[&["study", "run", "s"], more].concat()))
}

/// The first reader's answered, refused, cut-off and unparsable trials.
fn tally(folder: &Path) -> [u64; 4] {
    let report = json_of(folder, &["study", "report", "s"]);
    ["answered", "refused", "cut_off", "unparsable"].map(|status| report["readers"][0][status].as_u64().unwrap_or(0))
}

#[test]
fn three_commands_give_a_report() {
    let (folder, server) = (tempfile::tempdir().unwrap(), Server::new(|_, _| says(ANSWER)));
    let folder = folder.path();
    assert_eq!(json_of(folder, &["study", "new", "bridges", "s"])["trials"], 4000);
    assert_eq!(run(folder, &["study", "new", "bridges", "s"]).0, 1);
    let forecast = json_of(folder, &server.with("openai/m", &["study", "run", "s", "--dry-run"]));
    assert!(
        forecast["calls"] == 4000
            && forecast["tokens"].as_u64() > Some(4000 * 2 * 24 * 24)
            && server.requests().is_empty()
    );
    assert_eq!(study(folder, &server, "openai/m", &["--only", "graph=g1", "--only", "graph=g2"]).0, 0);

    let report = json_of(folder, &["study", "report", "s"]);
    assert_eq!((&report["answers"], report["conditions"].as_array().unwrap().len()), (&json!(40), 5));
    // Always choosing A is right half the time, since each question is asked with both orders.
    assert!(
        report["conditions"]
            .as_array()
            .unwrap()
            .iter()
            .all(|one| one["accuracy"] == 0.5 && one["reader"] == "openai/m" && one["chose_first"] == 1.0)
    );
    assert!(!folder.join("s/report.html").exists());
    assert_eq!(run(folder, &["study", "report", "s"]).0, 0);
    let page = fs::read_to_string(folder.join("s/report.html")).unwrap();
    assert!(page.contains("<svg") && page.contains("GPT-4.1") && !page.contains("<script") && !page.contains("src="));
}

#[test]
fn a_rate_limit_is_waited_out_and_a_loaded_server_tried_again() {
    let (folder, replies) =
        (
            bridges(),
            |_: &_, number| {
                if number == 0 { fails(429, "retry-after: 1\r\n", "Rate limit reached") } else { says(ANSWER) }
            },
        );
    let server = Server::new(replies);
    let (status, _, messages) = study(folder.path(), &server, "openai/m", &["--limit", "2", "--concurrency", "1"]);
    assert!(status == 0 && messages.contains("429") && messages.contains("trying again"), "{messages}");
    let requests = server.requests();
    assert!(requests.len() == 3 && requests[1].time - requests[0].time >= Duration::from_secs(1));

    let server = Server::new(|request, number| match number {
        _ if !request.body["max_tokens"].is_u64()
            || !request.head.contains("anthropic-version")
            || !request.body["system"].is_string() =>
        {
            fails(400, "", "max_tokens: Field required")
        }
        0 => fails(529, "", "Overloaded"),
        _ => (200, "", json!({"content": [{"type": "text", "text": ANSWER}], "stop_reason": "end_turn"})),
    });
    assert_eq!(study(folder.path(), &server, "anthropic/m", &["--limit", "2"]).0, 0);
    assert!(server.requests().len() == 3 && server.requests()[0].head.starts_with("post /v1/messages "));
}

#[test]
fn a_spent_quota_a_bad_key_or_a_redirect_stops_the_run() {
    let daily = json!({"error": {"message": "Quota exceeded", "details": [{"violations": [{"quotaId": "RequestsPerDay"}]}, {"retryDelay": "3s"}]}});
    let faults = [
        (429, "retry-after: 1\r\n", json!({"error": {"code": "insufficient_quota"}})),
        (429, "", daily),
        fails(401, "", &format!("Incorrect key {KEY}")),
        fails(307, "location: /elsewhere\r\n", "Moved"),
    ];
    for fault in faults {
        let (folder, code) = (bridges(), fault.0.to_string());
        let server = Server::new(move |_, number| if number < 3 { says(ANSWER) } else { fault.clone() });
        let (status, _, messages) =
            study(folder.path(), &server, "openai/m", &["--concurrency", "1", "--key-env", "MY_KEY"]);
        assert!(status == 1 && messages.contains(&code) && !messages.contains(KEY), "{messages}");
        assert_eq!((server.requests().len(), tally(folder.path())), (4, [3, 0, 0, 0]));
    }
}

#[test]
fn a_key_goes_only_where_it_is_sent_and_is_never_stored() {
    let (folder, server) = (bridges(), Server::new(|request, _| says(&format!("{ANSWER} {}", request.head))));
    for model in ["openai/m", "anthropic/m", "gemini/m", "ollama/m"] {
        study(folder.path(), &server, model, &["--limit", "1"]);
    }
    assert!(server.requests().len() >= 4 && server.requests().iter().all(|request| !request.head.contains(KEY)));
    assert_eq!(study(folder.path(), &server, "openai/m", &["--limit", "2", "--key-env", "MY_KEY"]).0, 0);
    assert!(server.requests().last().unwrap().head.contains(&format!("authorization: bearer {KEY}")));
    for file in fs::read_dir(folder.path().join("s")).unwrap().flatten().filter_map(|file| fs::read(file.path()).ok()) {
        assert!(!String::from_utf8_lossy(&file).contains(KEY));
    }
    let asked = server.requests().len();
    for (model, more) in [("gpt-4", &[][..]), ("acme/m", &[]), ("./missing", &[]), ("openai/m", &["--key-env", KEY])] {
        let (status, _, messages) = study(folder.path(), &server, model, more);
        assert!(status == 1 && !messages.contains(KEY) && server.requests().len() == asked, "{model}: {messages}");
    }
}

#[test]
fn a_reasoning_model_is_asked_without_what_it_refuses() {
    let server = Server::new(|request, _| {
        match ["temperature", "max_tokens"].map(|key| request.body.get(key).is_some()) {
            [_, true] => fails(
                400,
                "",
                "Unsupported parameter: 'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead.",
            ),
            [true, _] => fails(400, "", "Unsupported value: 'temperature' does not support 0 with this model."),
            _ => says(ANSWER),
        }
    });
    let folder = bridges();
    assert_eq!((study(folder.path(), &server, "openai/o3", &["--limit", "2"]).0, server.requests().len()), (0, 2));
    assert_eq!(
        (
            study(folder.path(), &server, "openai/new", &["--limit", "3", "--concurrency", "1"]).0,
            server.requests().len()
        ),
        (0, 2 + 2 + 3)
    );
    assert!(json_of(folder.path(), &["study", "report", "s"])["warnings"].to_string().contains("takes no temperature"));
}

#[test]
fn what_is_refused_cut_off_or_unparsable_is_not_wrong() {
    let candidate = |text: &str, reason: &str| json!({"candidates": [{"content": {"parts": [{"text": text}]}, "finishReason": reason}]});
    let replies = [
        json!({"promptFeedback": {"blockReason": "SAFETY"}}),
        candidate(ANSWER, "MAX_TOKENS"),
        candidate("Graphs are nice.", "STOP"),
        candidate("I'm sorry, I can't.", "STOP"),
    ];
    let (folder, server) = (bridges(), Server::new(move |_, number| (200, "", replies[number % 4].clone())));
    assert_eq!(study(folder.path(), &server, "gemini/m", &[]).0, 0);
    assert!(server.requests()[0].head.starts_with("post /v1beta/models/m:generatecontent "));
    assert_eq!(tally(folder.path()), [0, 20, 10, 10]);
    assert!(
        json_of(folder.path(), &["study", "report", "s"])["conditions"]
            .as_array()
            .unwrap()
            .iter()
            .all(|one| one["accuracy"].is_null())
    );
}

#[test]
fn ollama_gets_room_for_the_whole_matrix_and_no_picture_that_it_would_drop() {
    let reply = |request: &crate::server::Request, _| {
        (
            200,
            "",
            if request.head.contains("/api/show") {
                json!({"capabilities": ["completion"]})
            } else {
                json!({"message": {"content": ANSWER}, "done_reason": "stop"})
            },
        )
    };
    let (folder, server) = (bridges(), Server::new(reply));
    let (status, _, messages) =
        study(folder.path(), &server, "ollama/m", &["--only", "configuration=novis", "--only", "configuration=spring"]);
    assert!(
        status == 1 && messages.contains("cannot see pictures") && tally(folder.path()) == [8, 0, 0, 0],
        "{messages}"
    );
    for body in
        server.requests().into_iter().filter(|request| request.head.contains("/api/chat")).map(|request| request.body)
    {
        assert!(
            body["options"]["num_ctx"].as_u64() > Some(2 * 76 * 76 + 1024)
                && body["truncate"] == false
                && body["stream"] == false
        );
    }
}

#[test]
fn a_request_that_hangs_is_given_up_and_sent_again() {
    let hang = |_: &_, number| {
        std::thread::sleep(Duration::from_secs(if number == 0 { 30 } else { 0 }));
        says(ANSWER)
    };
    let (folder, server) = (bridges(), Server::new(hang));
    assert_eq!(
        (study(folder.path(), &server, "openai/m", &["--limit", "1", "--timeout", "1"]).0, server.requests().len()),
        (0, 2)
    );
}

#[test]
fn a_run_that_is_killed_resumes_at_its_very_turn() {
    let folder = tempfile::tempdir().unwrap();
    let (folder, (reached, waiting)) = (folder.path(), std::sync::mpsc::channel());
    json_of(folder, &["study", "new", "takeaways", "s"]);
    let server = Server::new(move |_, number| {
        if number == 7 {
            reached.send(()).unwrap();
            std::thread::sleep(Duration::from_secs(30));
        }
        says(&format!("1. Reply number {number}."))
    });
    let arguments = server
        .with("openai/m", &["study", "run", "s", "--only", "strategy=guided", "--limit", "5", "--concurrency", "1"]);
    let mut child = command(folder, &arguments).spawn().unwrap();
    waiting.recv().unwrap();
    child.kill().and_then(|()| child.wait()).unwrap();
    assert_eq!(
        json_of(folder, &arguments),
        json!({"resumed": 2, "missing": 3, "answered": 3, "failed": 0, "warnings": []})
    );

    // Five trials of three turns, of which only the one that was open is sent twice.
    let requests = server.requests();
    assert!(
        requests.len() == 16
            && requests[7].body == requests[8].body
            && requests[8].body["messages"][2]["content"] == "1. Reply number 6."
    );
    json_of(folder, &["study", "export", "s", "-o", "all.jsonl"]);
    let rows: Vec<Value> = fs::read_to_string(folder.join("all.jsonl"))
        .unwrap()
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect();
    let mut texts = Vec::from_iter(rows.iter().map(|row| row["text"].as_str().unwrap()));
    texts.sort_unstable();
    assert_eq!(texts, [12, 15, 2, 5, 9].map(|number| format!("Reply number {number}.")));
}

#[test]
fn another_model_address_or_parameter_is_another_reader() {
    let (folder, servers) = (bridges(), [(); 2].map(|()| Server::new(|_, _| says(ANSWER))));
    for (server, model, tokens) in
        [(0, "openai/a", "9"), (0, "openai/a", "9"), (0, "openai/b", "9"), (1, "openai/a", "9"), (0, "openai/a", "10")]
    {
        assert_eq!(study(folder.path(), &servers[server], model, &["--max-tokens", tokens]).0, 0);
    }
    let report = json_of(folder.path(), &["study", "report", "s"]);
    assert_eq!(servers.map(|server| server.requests().len()), [120, 40]);
    assert_eq!(
        Vec::from_iter(report["readers"].as_array().unwrap().iter().map(|reader| &reader["name"])),
        ["openai/a", "openai/b", "openai/a (2)", "openai/a (3)"]
    );
}

#[test]
fn a_client_that_says_nothing_ends_the_tools_quietly() {
    assert_eq!(run(tempfile::tempdir().unwrap().path(), &["mcp"]), (0, String::new(), String::new()));
}

/// Set `CHARTSIGHT_MODEL` to a model that sees pictures and, if it needs one, `CHARTSIGHT_BASE_URL`.
#[test]
#[ignore = "it needs a real server"]
fn a_real_model_answers_a_slice_of_each_design() {
    let (model, address) = (std::env::var("CHARTSIGHT_MODEL").unwrap(), std::env::var("CHARTSIGHT_BASE_URL").ok());
    for (kind, only) in [
        ("bridges", ["graph=g1", "configuration=spring"]),
        ("takeaways", ["representation=image", "shots=0"]),
        ("preference", ["input=images", "shots=0"]),
    ] {
        let folder = tempfile::tempdir().unwrap();
        json_of(folder.path(), &["study", "new", kind, "s"]);
        let mut real = std::process::Command::new(env!("CARGO_BIN_EXE_chartsight"));
        real.current_dir(&folder).args([
            "study",
            "run",
            "s",
            "--model",
            &model,
            "--only",
            only[0],
            "--only",
            only[1],
            "--limit",
            "2",
            "--concurrency",
            "1",
            "--max-tokens",
            "100",
        ]);
        assert!(real.args(address.iter().flat_map(|address| ["--base-url", address])).status().unwrap().success());
        assert_eq!(tally(folder.path()).iter().sum::<u64>(), 2, "{kind}");
    }
}
