//! People in studies, simulated. These test the machinery, and are no evidence about anyone.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use chartsight::{Recruitment, Response, StudyError, Venue};
use serde_json::{Value, json};

use crate::studies::{FEW_DRAWINGS, FEW_GRAPHS, Folder};

impl Folder {
    pub fn venue(&self) -> Venue {
        Venue::new(self.study()).unwrap()
    }

    pub fn rows(&self) -> Vec<Value> {
        String::from_utf8(self.study().to_json_lines(false).unwrap())
            .unwrap()
            .lines()
            .map(|line| line.parse().unwrap())
            .collect()
    }
}

/// Passes the check, and otherwise takes the first option.
pub fn plainly(page: &Value) -> Response {
    let is_check = page["screen"]["question"].as_str().is_some_and(|question| question.contains("third"));
    let (choice, text) = (Some(if is_check { 2 } else { 0 }), "I cannot tell.".into());
    Response { choice, confidence: Some(3), text, seconds: 4.0, ..Response::default() }
}

/// Every page of one visit.
pub fn take_part(venue: &Venue, recruitment: Recruitment, mut respond: impl FnMut(&Value) -> Response) -> Vec<Value> {
    let token = venue.join(&recruitment).unwrap();
    let mut pages = vec![venue.page(&token).unwrap()];
    while let Some(page) = pages.last().filter(|page| page["type"] != "end") {
        pages.push(venue.answer(&token, pages.len() - 1, &respond(page)).unwrap());
    }
    pages
}

fn counts(rows: &[Value], keys: &[&str]) -> BTreeSet<usize> {
    let mut counts = BTreeMap::<Vec<String>, usize>::new();
    rows.iter().for_each(|row| *counts.entry(keys.iter().map(|key| row[key].to_string()).collect()).or_default() += 1);
    counts.into_values().collect()
}

fn prolific(id: &str, visit: &str) -> Recruitment {
    Recruitment { prolific_pid: Some(id.into()), study_id: None, session_id: Some(visit.into()) }
}

#[test]
fn conditions_are_balanced_and_no_page_gives_its_answer_away() {
    let [folder, twin] =
        [(); 2].map(|()| Folder::new("bridges", &[FEW_GRAPHS[0], FEW_GRAPHS[1], ("trials = 24", "trials = 6")]));
    let visits = |folder: &Folder| {
        let venue = folder.venue();
        [(); 4].map(|()| {
            take_part(&venue, Recruitment::default(), plainly)
                .iter()
                .map(|page| page["screen"].to_string())
                .collect::<String>()
        })
    };
    let seen = visits(&folder);
    assert!(seen == visits(&twin) && seen[0] != seen[1]);
    let rows = folder.rows();
    assert_eq!(
        [&["reader", "graph"][..], &["reader", "condition"], &["graph"]].map(|keys| counts(&rows, keys)),
        [1, 2, 3].map(|count| [count].into())
    );
    for secret in ["holds", "answer", "circular", "spring", rows[0]["trial"].as_str().unwrap()] {
        assert!(!seen.concat().contains(secret), "{secret}");
    }
    folder.run("m", |_| "ANSWER: A".into()).unwrap();
    let readers = BTreeSet::from_iter(
        folder.report()["conditions"].as_array().unwrap().iter().map(|one| one["reader"].to_string()),
    );
    assert_eq!(Vec::from_iter(readers), ["\"m\"", "\"people\""]);
}

#[test]
fn each_graph_gets_its_labels_before_another_is_begun() {
    let folder = Folder::new(
        "preference",
        &[&FEW_DRAWINGS[..], &[("trials = 20", "trials = 2"), ("labels = 5", "labels = 3")]].concat(),
    );
    // Everyone likes the picture with the least name, wherever it is shown. A restart forgets nothing.
    let choose = |page: &Value| match page["screen"]["input"]["pictures"].as_array() {
        Some(all) => Response { choice: (0..8).min_by_key(|&at| all[at]["name"].as_str()), ..plainly(page) },
        None => plainly(page),
    };
    (0..6).for_each(|_| _ = take_part(&folder.venue(), Recruitment::default(), choose));
    let rows = folder.rows();
    assert_eq!((rows.len(), counts(&rows, &["graph"])), (12, [3].into()));
    assert!(counts(&rows, &["graph", "position"]).contains(&1));
    assert_eq!(folder.report()["people_to_people"]["merged"]["value"], 1.0);
}

#[test]
fn there_is_no_going_back_or_answering_twice() {
    let folder = Folder::new(
        "takeaways",
        &[("practice = true", "practice = false"), ("participants = 1000", "participants = 2")],
    );
    let venue = folder.venue();
    let token = venue.join(&prolific("p", "1")).unwrap();
    let say = |number: usize, text: &str| {
        venue
            .answer(&token, number, &Response { text: text.into(), ..Response::default() })
            .map(|page| page["number"].clone())
    };
    assert_eq!(
        [say(0, ""), say(2, "early"), say(1, "1. first\nsecond"), say(1, "again")].map(Result::unwrap),
        [1, 1, 2, 2]
    );
    assert!(matches!(say(2, " "), Err(StudyError::Response(_))));
    assert_eq!(Vec::from_iter(folder.rows().iter().map(|row| row["text"].clone())), ["first", "second"]);
    assert_eq!(venue.join(&prolific("p", "1")).unwrap(), token);
    let joins = [prolific("p", "2"), prolific("q", "1"), prolific("r", "1")].map(|ids| venue.join(&ids).is_ok());
    assert_eq!(joins, [false, true, false]);
    assert!(matches!(venue.page("guess"), Err(StudyError::Stranger)));
}

#[test]
fn people_may_go_on_joining_once_their_words_are_in_models_prompts() {
    let folder = Folder::new("takeaways", &[]);
    folder.run("m", |_| "A leads.".into()).unwrap();
    (0..8).for_each(|_| _ = take_part(&folder.venue(), Recruitment::default(), plainly));
    let people = Vec::from_iter(folder.rows().into_iter().filter(|row| row["reader_kind"] == "person"));
    assert_eq!([counts(&people, &["reader", "layout"]), counts(&people, &["layout"])], [[2].into(), [4].into()]);
    assert!(people.iter().all(|row| row["status"] == "answered"));
}

#[test]
fn an_edit_may_take_away_only_what_nobody_has_answered() {
    let folder = Folder::new("custom", &[]);
    take_part(&folder.venue(), Recruitment::default(), plainly);
    let seen = folder.rows().iter().find(|row| row["name"] == "sales").unwrap()["bars"].to_string();
    folder.edit("[\"adjacent\", \"stacked\"]", &format!("[{seen}]"));
    assert!(Venue::new(folder.study()).is_ok());
    folder.edit("[\"spring\", \"circular\"]", "[\"spring\"]");
    assert!(matches!(Venue::new(folder.study()), Err(StudyError::Changed { .. })));
}

#[test]
fn the_rules_leave_people_out_of_the_report_and_deletion_leaves_no_trace() {
    let folder = Folder::new("custom", &[("faster_than = 0.0", "faster_than = 2.0")]);
    let venue = folder.venue();
    type Way = fn(&Value) -> Response;
    let ways: [(&str, Way); 3] = [
        ("careful-id", plainly),
        ("careless-id", |page| Response { choice: Some(1), text: "a private remark".into(), ..plainly(page) }),
        ("hasty-id", |page| Response { seconds: 1.0, ..plainly(page) }),
    ];
    ways.into_iter().for_each(|(id, respond)| _ = take_part(&venue, prolific(id, "1"), respond));
    let report = folder.report();
    assert_eq!(
        [
            &report["answers"],
            &report["participants"]["left out: failed checks"],
            &report["participants"]["left out: too fast"]
        ],
        [7, 1, 1]
    );
    assert_eq!(counts(&folder.rows(), &["excluded"]), [7].into());
    folder.edit("faster_than = 2.0", "faster_than = 0.5");
    assert_eq!((&folder.report()["answers"], &folder.report()["warnings"]), (&json!(14), &json!([])));

    let holds = |text: &str| {
        fs::read_dir(folder.0.path())
            .unwrap()
            .flatten()
            .flat_map(|file| fs::read(file.path()))
            .any(|bytes| bytes.windows(text.len()).any(|own| own == text.as_bytes()))
    };
    assert!(holds("careless-id") && holds("a private remark") && folder.study().forget("nobody").is_err());
    assert_eq!(folder.study().forget("careless-id").unwrap(), 7);
    assert!(!holds("careless-id") && !holds("a private remark") && holds("careful-id") && folder.rows().len() == 14);
}

#[test]
fn ones_own_images_and_questions_come_from_a_table() {
    let folder = Folder::new("custom", &[("items = []", "items = [\"mine/items.csv\"]")]);
    let png = scene::Bitmap { width: 3, height: 2, pixels: vec![[9, 99, 199]; 6] }.to_png().unwrap();
    fs::create_dir(folder.0.path().join("mine")).unwrap();
    fs::write(folder.0.path().join("mine/blue.png"), [&png[..], b"the answer is blue"].concat()).unwrap();
    let write = |answer: &str| {
        fs::write(
            folder.0.path().join("mine/items.csv"),
            format!(
                "Name;Image;Question;Options;Answer;Bubble\nhue;blue.png;Which {{hue}}?;Blue | Red;{answer};TRUE\n"
            ),
        )
        .unwrap()
    };
    write("Bleu");
    assert!(
        Venue::new(folder.study())
            .err()
            .unwrap()
            .to_string()
            .contains("in the item \"hue\", there is no option \"Bleu\"; did you mean \"Blue\"?")
    );
    write("Blue");
    let (venue, mut name) = (folder.venue(), String::new());
    take_part(&venue, Recruitment::default(), |page| match page["screen"]["question"] == "Which {hue}?" {
        true => {
            name = page["screen"]["picture"]["name"].as_str().unwrap().into();
            Response { clicks: vec![[2.5, 1.0, 40.0]], ..plainly(page) }
        }
        false => plainly(page),
    });
    assert!(!name.contains("blue") && venue.picture(&name).unwrap() == Some(png));
    folder.run("m", |_| "ANSWER: B | CHOICE: 2".into()).unwrap();
    let own = Vec::from_iter(
        folder.rows().into_iter().filter(|row| row["name"] == "hue").map(|row| json!([row["correct"], row["clicks"]])),
    );
    assert_eq!(own, [json!([true, [[2.5, 1.0, 40.0]]]), json!([false, null])]);

    let copy = Folder::new(
        "custom",
        &[("items = []", &format!("items = ['{}']", folder.0.path().join("mine/items.csv").display()))],
    );
    copy.import("all.csv", &String::from_utf8(folder.study().to_csv(false).unwrap()).unwrap()).unwrap();
    assert_eq!(copy.report()["conditions"], folder.report()["conditions"]);
}
