//! Studies, with simulated readers. These test the machinery, and are no evidence about any reader.

use std::fs;
use std::sync::Mutex;

use chartsight::{Predictor, Respondent, Study, Trials, open_study};
use llm::{Part, Reply};
use serde_json::{Value, json};
use study::{Question, Reader, ReaderKind};
use tempfile::TempDir;

struct Simulated<F>(&'static str, F);

impl<F: Fn(&Question) -> String + Sync> Respondent for Simulated<F> {
    fn reader(&self) -> Reader {
        Reader { kind: ReaderKind::Model, name: self.0.into(), address: String::new(), parameters: json!({}) }
    }

    fn reply(&self, question: &Question) -> study::Result<Reply> {
        Ok(Reply { text: self.1(question), ..Reply::default() })
    }
}

/// A study with some changes to its usual design.
pub struct Folder(pub TempDir);

pub const FEW_GRAPHS: [(&str, &str); 2] = [("each = 25", "each = 1"), ("pixels = 768", "pixels = 128")];
pub const FEW_DRAWINGS: [(&str, &str); 3] =
    [("count = 40", "count = 6"), ("pixels = 448", "pixels = 128"), ("[0, 1, 5]", "[0, 2]")];

impl Folder {
    pub fn new(kind: &str, changes: &[(&str, &str)]) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        fs::copy(crate::root().join(format!("crates/study/designs/{kind}.toml")), folder.0.path().join("design.toml"))
            .unwrap();
        changes.iter().for_each(|(old, new)| folder.edit(old, new));
        folder
    }

    pub fn edit(&self, old: &str, new: &str) {
        let design = fs::read_to_string(self.0.path().join("design.toml")).unwrap();
        assert!(design.contains(old), "{old}");
        fs::write(self.0.path().join("design.toml"), design.replacen(old, new, 1)).unwrap();
    }

    pub fn study(&self) -> Study {
        open_study(self.0.path()).unwrap()
    }

    pub fn run(&self, name: &'static str, reply: impl Fn(&Question) -> String + Sync) -> study::Result<usize> {
        Ok(self.study().run(&Simulated(name, reply), &Trials::default(), &|_| {})?.answered)
    }

    pub fn report(&self) -> Value {
        self.study().report(0).unwrap().to_json()
    }

    pub fn import(&self, name: &str, text: &str) -> study::Result<[usize; 3]> {
        fs::write(self.0.path().join(name), text).unwrap();
        self.study().import(&[&self.0.path().join(name)]).map(|done| [done.added, done.known, done.corrected])
    }
}

fn letter(question: &Question, says_yes: bool) -> String {
    format!("ANSWER: {} | CONFIDENCE: 3", if says_yes == (question.trial.key["yes"] == "A") { "A" } else { "B" })
}

fn prompt(question: &Question) -> String {
    question.messages.iter().map(|message| message.text("<picture>")).collect()
}

#[test]
fn a_known_bias_and_skill_come_back_inside_their_intervals() {
    let truth = |name: &str| {
        [("novis", [0.0, 0.5]), ("spring", [0.4, -1.2]), ("circular", [1.5, 0.9])]
            .into_iter()
            .find(|(own, _)| *own == name)
            .unwrap()
            .1
    };
    let folder = Folder::new("bridges", &[FEW_GRAPHS[1], ("\"novis-ordered\", \"matrix\", ", "")]);
    let detect = |question: &Question| {
        let ([skill, bias], holds) = (truth(&question.trial.condition), question.trial.key["holds"] == true);
        let mut random = fastrand::Rng::with_seed(u64::from_str_radix(&question.trial.id[1..], 16).unwrap());
        let noise = (-2.0 * (1.0 - random.f64()).ln()).sqrt() * (std::f64::consts::TAU * random.f64()).cos();
        letter(question, noise + skill * if holds { 0.5 } else { -0.5 } > bias)
    };
    assert_eq!(folder.run("detector", detect).unwrap(), 2400);
    let report = folder.report();
    for condition in report["conditions"].as_array().unwrap() {
        for (measure, value) in ["d_prime", "criterion"].into_iter().zip(truth(condition["name"].as_str().unwrap())) {
            let [low, high] = [0, 1].map(|end| condition["intervals"][measure][end].as_f64().unwrap());
            assert!(low < value && value < high && high - low < 0.9, "{measure} of {condition}");
        }
    }
    let spring = &report["conditions"][2]["difference"];
    assert!(
        spring["positive"]["interval"][0].as_f64() > Some(0.4)
            && spring["negative"]["interval"][1].as_f64() < Some(-0.4),
        "{spring}"
    );
}

/// Answers from the words of the prompt alone, by all the shortest paths with one edge or node taken out.
fn solve(task: &str, text: &str) -> bool {
    let rows = text
        .lines()
        .filter(|line| line.starts_with(['0', '1']))
        .map(|line| Vec::from_iter(line.split(' ').map(|cell| cell == "1")));
    let (matrix, far): (Vec<Vec<bool>>, usize) = (rows.collect(), 999);
    let all = || 0..matrix.len();
    let steps = |is_gone: &dyn Fn(usize, usize) -> bool| {
        let mut steps = Vec::from_iter(all().map(|a| {
            Vec::from_iter(all().map(|b| {
                if a == b {
                    0
                } else if matrix[a][b] && !is_gone(a, b) {
                    1
                } else {
                    far
                }
            }))
        }));
        all().for_each(|by| {
            all().for_each(|a| all().for_each(|b| steps[a][b] = steps[a][b].min(steps[a][by] + steps[by][b])))
        });
        steps
    };
    let mut edges = all().flat_map(|a| all().map(move |b| (a, b))).filter(|&(a, b)| a < b && matrix[a][b]);
    let is_bridge = |(a, b): (usize, usize)| steps(&|c, d| (c.min(d), c.max(d)) == (a, b))[a][b] >= far;
    let whole = steps(&|_, _| false);
    match task {
        "bridge" => edges.any(is_bridge),
        "connected" => whole[0].iter().all(|&own| own < far),
        "cycle" => !edges.all(is_bridge),
        "cut-node" => all().any(|gone| {
            steps(&|a, b| a == gone || b == gone)[(gone + 1) % matrix.len()].iter().filter(|&&own| own >= far).count()
                > 1
        }),
        "bipartite" => edges.all(|(a, b)| whole[0][a] != whole[0][b]),
        _ => {
            let named = Vec::from_iter(
                text.split("node ").filter_map(|rest| rest.split([' ', '?']).next()?.parse::<usize>().ok()),
            );
            whole[named[0]][named[1]] <= 3
        }
    }
}

#[test]
fn every_task_has_the_answer_that_its_prompt_gives_and_half_are_yes() {
    let changes = [
        ("each = 25", "each = 2"),
        FEW_GRAPHS[1],
        ("[[12, 18], [32, 38]]", "[[8, 11]]"),
        ("files = []", "files = [\"own.txt\"]"),
        ("shots = [0]", "shots = [0, 3]"),
        ("[\"bridge\"]", "[\"bridge\", \"connected\", \"cycle\", \"cut-node\", \"bipartite\", \"distance\"]"),
        ("\"matrix\", \"circular\", \"spring\"]", "\"proof\", \"facts\", \"neato\"]"),
    ];
    let folder = Folder::new("bridges", &changes);
    fs::write(folder.0.path().join("own.txt"), "a b\nb c\nc a\nc d\nd e\ne f\nf f\n").unwrap();
    let solver = |question: &Question| {
        let (task, texts) =
            (question.trial.level("task"), Vec::from_iter(question.messages.iter().map(|message| message.text(""))));
        if question.trial.level("wording") == "1" && texts.len() > 2 {
            assert!(texts[2].starts_with(&letter(question, solve(task, &texts[1]))[..9]) && texts[1] != texts[7]);
        }
        letter(question, solve(task, &texts[texts.len() - 1]))
    };
    assert_eq!(folder.run("solver", solver).unwrap(), 6 * 5 * 5 * 2 * 4);
    assert!(
        folder.report()["conditions"]
            .as_array()
            .unwrap()
            .iter()
            .all(|one| one["positive"] == 1.0 && one["negative"] == 1.0)
    );
}

#[test]
fn a_stimulus_never_gives_its_answer_away() {
    for folder in
        [Folder::new("bridges", &FEW_GRAPHS), Folder::new("preference", &FEW_DRAWINGS), Folder::new("takeaways", &[])]
    {
        let inspect = |question: &Question| {
            for png in question
                .messages
                .iter()
                .flat_map(|message| &message.parts)
                .filter_map(|part| if let Part::Picture(png) = part { Some(png) } else { None })
            {
                let next = |&at: &usize| {
                    Some(at + 12 + u32::from_be_bytes(png[at..at + 4].try_into().unwrap()) as usize)
                        .filter(|&next| next < png.len())
                };
                assert!(
                    std::iter::successors(Some(8), next)
                        .all(|at| [b"IHDR", b"IDAT", b"IEND"].iter().any(|kind| png[at + 4..].starts_with(*kind)))
                );
            }
            let (text, names) =
                (prompt(question), ["bridge", "neato", "kamada", "spectral", "spring", ".png", &question.trial.id]);
            assert!(
                names.iter().all(|name| !text.contains(name))
                    && (question.trial.level("shots") != "0" || !text.contains("higher")),
                "{text}"
            );
            "Yes.".into()
        };
        folder.run("inspector", inspect).unwrap();
        let names = Vec::from_iter(
            fs::read_dir(folder.0.path().join("stimuli"))
                .unwrap()
                .map(|file| file.unwrap().file_name().into_string().unwrap()),
        );
        assert!(
            !names.is_empty()
                && names.iter().all(|name| name.len() == 21 && u64::from_str_radix(&name[1..17], 16).is_ok()),
            "{names:?}"
        );
    }
}

#[test]
fn a_changed_design_is_noticed_and_loses_nothing() {
    let (folder, yes) = (Folder::new("bridges", &FEW_GRAPHS), |question: &Question| letter(question, true));
    assert_eq!(folder.run("m", yes).unwrap(), 160);
    folder.edit("# Edit anything", "# A comment is no change\r\n#");
    assert_eq!(folder.run("m", yes).unwrap(), 0);
    folder.edit("each = 1", "each = 2");
    let grown = folder.study().run(&Simulated("m", yes), &Trials::default(), &|_| {}).unwrap();
    assert!(grown.answered == 160 && grown.warnings[0].contains("graphs.each"), "{grown:?}");

    folder.edit("as a picture:", "drawn:");
    assert!(folder.run("m", yes).unwrap_err().to_string().contains("prompts.picture since 192 answers were stored"));
    assert!(
        folder.report()["answers"] == 320
            && folder.report()["warnings"][0].as_str().unwrap().contains("prompts.picture")
    );
    let accepted = Trials { accepts_changes: true, ..Trials::default() };
    assert_eq!(folder.study().run(&Simulated("m", yes), &accepted, &|_| {}).unwrap().answered, 192);
    assert_eq!(
        (
            folder.report()["answers"].as_u64(),
            folder.study().to_json_lines(false).unwrap().split(|&byte| byte == b'\n').count()
        ),
        (Some(320), 320 + 192 + 1)
    );
}

#[test]
fn a_wrong_design_is_refused_by_name() {
    let cases = [
        ("bridges", "each = 25", "eachh = 25", "line 13"),
        ("bridges", "each = 25", "each = 99999999", "number of trials"),
        ("bridges", "[graphs]", "[graph]", "line 11"),
        ("bridges", "each = 25\nsizes = [[12, 18], [32, 38]]", "each = 501\nsizes = [[250, 250]]", "cells"),
        ("bridges", "shots = [0]", &format!("shots = {:?}", [20; 26]), "solved examples"),
        ("bridges", "samples = 1 ", "samples = 251 ", "a million answers"),
        ("bridges", "\"spring\"]", "\"sprung\"]", "spring"),
        ("bridges", "{aid}\"", "{answer}\"", "{answer}"),
        ("bridges", "[12, 18]", "[18, 12]", "least size"),
        ("bridges", "format = 1", "format = 2", "format 2"),
        ("bridges", "files = []", "files = [\"none.gml\"]", "none.gml"),
        ("takeaways", "[88, 182, 108]", "[88]", "each element"),
        ("takeaways", "[0.0, 0.7]", "[nan]", "temperature"),
        ("preference", "count = 40", "count = 3", "shots"),
        ("preference", "\"fdp\"", "\"neato\"", "different layouts"),
    ];
    for (kind, old, new, word) in cases {
        let message = Folder::new(kind, &[(old, new)]).run("m", |_| unreachable!()).unwrap_err().to_string();
        assert!(message.contains(word), "{message}");
    }
}

#[test]
fn an_export_imports_whole_however_it_was_saved() {
    let replies = [
        "=1+1",
        "ANSWER: B | CONFIDENCE: 2\n\"quoted\"; and more",
        "- Company A beats Company B in Store 2.\n- Store 9 is a nice cafe\u{301}, <b>really</b>",
        "CHOICE: 4 | CONFIDENCE: 0.8",
        "",
    ];
    for (kind, changes) in [("bridges", &FEW_GRAPHS[..]), ("takeaways", &[]), ("preference", &FEW_DRAWINGS)] {
        let first = Folder::new(kind, changes);
        let count =
            first.run("<m>", |question| replies[usize::from(question.trial.id.as_bytes()[9]) % 5].into()).unwrap();
        let [csv, lines] = [first.study().to_csv(false), first.study().to_json_lines(false)]
            .map(|bytes| String::from_utf8(bytes.unwrap()).unwrap());
        assert!(csv.contains(",'=1+1,") && !first.study().report(0).unwrap().to_html().contains("<m>"));
        assert_eq!(first.import("same.csv", &csv).unwrap(), [0, count, 0], "{kind}");
        // R writes NA in each empty cell.
        let filled = csv.replace(",,", ",NA,").replace(",,", ",NA,");
        assert_eq!(first.import("r.csv", &filled).unwrap(), [0, count, 0], "{kind}");
        for (name, text) in [("a.csv", format!("\u{feff}{}\r\n\r\n", csv.replace('\n', "\r\n"))), ("a.jsonl", lines)] {
            let second = Folder::new(kind, changes);
            assert_eq!(second.import(name, &text).unwrap(), [count, 0, 0], "{kind} {name}");
            assert_eq!(second.report(), first.report(), "{kind} {name}");
        }
    }
}

#[test]
fn imported_numbers_are_read_as_people_save_them_and_nothing_is_guessed() {
    let folder = Folder::new("bridges", &FEW_GRAPHS);
    let tables = [
        "reader,graph,answer,confidence,seconds\na,g1,yes,4.0,\"1,234.5\"\na,g2,yes,NA,NA\n",
        "reader;graph;answer;confidence;seconds\nb;g1;yes;4;1.234,5\nb;g2;yes;;2,5\n",
        "reader,graph,order,reply,seconds\nc,g1,no-first,ANSWER: B,\"12,345\"\n",
    ];
    tables.iter().for_each(|table| _ = folder.import("p.csv", table).unwrap());
    assert_eq!(
        Value::from_iter(folder.rows().iter().map(|row| json!([row["answer"], row["confidence"], row["seconds"]]))),
        json!([["yes", 4, 1234.5], ["yes", null, null], ["yes", 4, 1234.5], ["yes", null, 2.5], ["yes", null, 12.345]])
    );
    for (table, word) in [
        ("reader,graph,answer,seconds\nd,g1,yes,soon\n", "its seconds"),
        ("reader,graph,answer,seconds\nd,g1,yes,-3\n", "its seconds"),
        ("reader,graph,reply\nd,g1,ANSWER: A\n", "in which order"),
    ] {
        let message = folder.import("p.csv", table).unwrap_err().to_string();
        assert!(message.contains(word), "{message}");
    }
}

#[test]
fn items_and_their_answers_come_from_other_programs() {
    let changes = [
        ("drawing = [", "Graph-Layout = ["),
        ("{drawing}", "{Graph-Layout}"),
        ("items = []", "items = [\"items.csv\"]"),
    ];
    let folder = Folder::new("custom", &changes);
    fs::write(folder.0.path().join("items.csv"), "name,type,question,seconds\nwhy,text,Why?,30.0\nhow,text,How?,\n")
        .unwrap();
    folder.import("p.csv", "reader,name,Graph-Layout,answer\np,rings,circular,Yes\n").unwrap();
    assert_eq!(folder.rows()[0]["condition"], "rings, circular");
    let titled = folder.0.path().join("titled.csv");
    fs::write(&titled, "Pilot\n\nreader,name,Graph-Layout,answer\np,rings,circular,Yes\n").unwrap();
    assert!(folder.study().import(&[&titled]).unwrap().warnings.concat().contains("\"Pilot\" above it"));
    let people = [json!(false), json!(true), json!({"reason": "Too fast", "timestamp": 5})].map(|rejected| {
        json!({"participantId": rejected.to_string(), "rejected": rejected, "answers": {"why_1": {"answer": {"why": "So."}, "endTime": 1}}})
    });
    assert_eq!(folder.import("revisit.json", &format!("\u{feff}{}", json!(people))).unwrap(), [1, 0, 0]);
}

#[test]
fn takeaways_are_coded_and_a_researcher_has_the_last_word() {
    struct Coder;
    impl llm::Chat for Coder {
        fn chat(&self, request: &llm::Request) -> llm::Result<Reply> {
            Ok(Reply {
                text: if request.to_string().contains("trounces") {
                    "A has a higher revenue than B for store 2."
                } else {
                    "NONE"
                }
                .into(),
                ..Reply::default()
            })
        }
    }
    let (folder, only) = (
        Folder::new("takeaways", &[]),
        [("experiment", "layouts"), ("layout", "adjacent"), ("context", "1"), ("shots", "1")],
    );
    let reply = "Here:\n1. Company B outperforms Company A in Store 1.\n2. In store 1, A has less revenue than B.\n3. Store 3 is Company A's best store.\n4. Strategy matters.\n5. A trounces B in Store 2.";
    let trials = Trials { only: only.map(|(factor, level)| (factor.into(), level.into())).into(), ..Trials::default() };
    folder.study().run(&Simulated("m", |_: &Question| reply.into()), &trials, &|_| {}).unwrap();
    let shares = || {
        ["accuracy", "inaccurate", "ambiguous", "unread", "clusters"]
            .map(|measure| folder.report()["conditions"][0][measure].as_f64().unwrap())
    };
    assert_eq!(shares(), [0.4, 0.2, 0.4, 0.4, 4.0]);
    assert_eq!(folder.report()["conditions"][0]["types"]["C12"], 1.0 / 3.0);
    assert!(folder.report()["warnings"].to_string().contains("synthetic"));

    let oldest = String::from_utf8(folder.study().to_csv(false).unwrap()).unwrap();
    assert_eq!([(); 2].map(|()| folder.study().restate(&Coder, "coder", &|_, _| {}).unwrap()), [2, 0]);
    assert_eq!(shares(), [0.6, 0.2, 0.2, 0.2, 4.0]);
    let csv = String::from_utf8(folder.study().to_csv(false).unwrap()).unwrap();
    assert!(
        folder
            .import("bad.csv", &csv.replace("matters.,,ambiguous", "matters.,C13,ambiguous"))
            .unwrap_err()
            .to_string()
            .contains("row 4")
    );
    assert_eq!(
        folder.import("codes.csv", &csv.replace("matters.,,ambiguous", "matters.,Other,Inaccurate")).unwrap(),
        [0, 1, 1]
    );
    assert_eq!(
        (shares(), folder.report()["conditions"][0]["types"]["other"].as_f64()),
        ([0.6, 0.4, 0.0, 0.0, 4.0], Some(0.2))
    );
    // Only what was edited in an older export counts, so neither the model's work nor the researcher's is undone.
    assert_eq!(folder.import("old.csv", &oldest).unwrap(), [0, 1, 0]);
    assert_eq!(folder.import("old.csv", &oldest.replacen(",inaccurate,", ",accurate,", 1)).unwrap(), [0, 1, 1]);
    assert_eq!(shares(), [0.8, 0.2, 0.0, 0.0, 4.0]);
}

#[test]
fn peoples_sentences_take_the_place_of_synthetic_ones() {
    let (folder, seen) = (Folder::new("takeaways", &[]), Mutex::new(0));
    assert!(
        folder
            .import("p.csv", "reader,layout,text\np1,adjacent,Hello\n")
            .unwrap_err()
            .to_string()
            .contains("which stimulus")
    );
    let people = "Participant;Layout;Context;Data;Text\np1;Adjacent;2;2;Band X rules {chart} everywhere\np1;adjacent;2;2;Band X is highest for Country A\n";
    assert_eq!([(); 2].map(|()| folder.import("p.csv", people).unwrap()), [[2, 0, 0], [0, 2, 0]]);
    let read = |question: &Question| {
        let has_people = question.trial.level("examples") == "people";
        assert_eq!(prompt(question).contains("- Band X rules {chart} everywhere"), has_people);
        *seen.lock().unwrap() += usize::from(has_people);
        if question.trial.level("context") == "1" {
            "Store 2 is highest for A."
        } else {
            "Band X is highest for Country A"
        }
        .into()
    };
    folder.run("m", read).unwrap();
    assert!(
        *seen.lock().unwrap() > 0
            && folder.report()["conditions"]
                .as_array()
                .unwrap()
                .iter()
                .any(|one| one["people"] == "this study" && one["tvd"] == 0.0)
    );
}

#[test]
fn choices_are_set_against_peoples() {
    let folder = Folder::new("preference", &FEW_DRAWINGS);
    let choice =
        |person: usize, graph: usize| if person == 3 || person == 2 && graph > 3 { "spectral" } else { "Kamada-Kawai" };
    let rows: String = (1..=3)
        .flat_map(|person| (1..=6).map(move |graph| format!("p{person},g{graph},{}\n", choice(person, graph))))
        .collect();
    assert!(
        folder
            .import("p.csv", &format!("reader,graph,choice\n{rows}p4,g1,pretty\n"))
            .unwrap_err()
            .to_string()
            .contains("row 19")
    );
    assert_eq!(folder.import("p.csv", &format!("reader,graph,choice\n{rows}")).unwrap(), [18, 0, 0]);
    let choose = |question: &Question| {
        let place =
            question.trial.key["order"].as_array().unwrap().iter().position(|layout| layout == "kamada-kawai").unwrap();
        assert!(question.trial.level("examples") != "synthetic");
        format!("CHOICE: {} | CONFIDENCE: {}", place + 1, if question.trial.level("graph") < "g4" { 0.9 } else { 0.1 })
    };
    folder.run("m", choose).unwrap();
    let report = folder.report();
    let model = &report["conditions"][1];
    // Of the three pairs of people, one agrees on each graph. The model agrees with two, and then with one.
    assert_eq!(
        [
            &report["people_to_people"]["exact"]["value"],
            &model["alignment"],
            &model["filtered"][0]["alignment"]["value"]
        ],
        [1.0 / 3.0, 0.5, 2.0 / 3.0]
    );
    assert!(
        model["shares"]["kamada-kawai"] == 1.0
            && model["filtered"][0]["kept"] == 0.5
            && model["tests"]["people"]["pairs"] == 3
            && report["aligned_with"] == "people"
    );
}

#[test]
fn the_predictor_answers_every_design() {
    for folder in
        [Folder::new("bridges", &FEW_GRAPHS), Folder::new("takeaways", &[]), Folder::new("preference", &FEW_DRAWINGS)]
    {
        folder.study().run(&Predictor::default(), &Trials::default(), &|_| {}).unwrap();
        assert!(folder.report()["conditions"].as_array().unwrap().iter().all(|one| one["accuracy"] == 1.0));
    }
}

#[test]
fn stores_of_format_1_open_whole() {
    for (kind, answers, accuracy) in [("bridges", 3, 2.0 / 3.0), ("takeaways", 2, 0.5), ("preference", 2, 1.0)] {
        let folder = tempfile::tempdir().unwrap();
        fs::copy(
            crate::root().join(format!("crates/chartsight/tests/chartsight/fixtures/format-1-{kind}.sqlite")),
            folder.path().join("answers.sqlite"),
        )
        .unwrap();
        let report = open_study(folder.path()).unwrap().report(0).unwrap().to_json();
        assert_eq!(
            (report["answers"].as_u64(), report["conditions"][0]["accuracy"].as_f64()),
            (Some(answers), Some(accuracy)),
            "{kind}"
        );
    }
}
