//! Where readers look, and the study of literacy with made-up readers, which are no evidence about people.

use std::fs;

use chartsight::{
    Bitmap, Format, Gaze, Literacy, LiteracyTest, Question, Recruitment, Response, Venue, Viewed, sal2lit,
};
use serde_json::{Value, json};

use crate::people::{plainly, take_part};
use crate::studies::Folder;
use crate::{best, data, example, spec};

fn look(viewed: &Viewed, question: &str, literacy: Option<(f64, LiteracyTest)>) -> chartsight::Look {
    viewed
        .look(&Gaze {
            question: question.into(),
            literacy: literacy.map(|(level, test)| Literacy { level, test }),
            ..Gaze::default()
        })
        .unwrap()
        .look
}

#[test]
fn a_question_draws_attention_to_what_answers_it() {
    let figure = best(&data("city,rain\nOslo,760\nRome,800\nLima,316\nCairo,25\nParis,640\n"), "rain by city");
    let (scene, viewed) = (figure.plot.scene(), Viewed::Chart(figure.clone().into()));
    let shown = |row: usize| {
        Vec::from_iter(
            scene
                .shapes
                .iter()
                .filter(|own| own.datum == Some(row) && own.role == scene::Role::MarkLabel)
                .map(|own| own.bounds()),
        )
    };
    for (question, city) in
        [("How wet is Lima?", "Lima"), ("Which is the highest?", "Rome"), ("Which has the least?", "Cairo")]
    {
        let look = look(&viewed, question, None);
        let share = |row: &usize| look.share_near(&shown(*row));
        assert_eq!(
            figure.plot.rows()[(0..5).max_by(|a, b| share(a).total_cmp(&share(b))).unwrap()].x,
            city.into(),
            "{question}"
        );
    }
}

#[test]
fn literacy_moves_attention_by_the_published_ratios() {
    let viewed = Viewed::Chart(best(&example("penguins.csv"), "average mass by species and sex").into());
    let published = [
        (LiteracyTest::MiniVlat, [90.0 / 42.0, 128.0 / 60.0, 124.0 / 94.0]),
        (LiteracyTest::Sgl, [55.0 / 68.0, 87.0 / 86.0, 102.0 / 113.0]),
    ];
    for (test, ratios) in published {
        let [experts, novices] = [1.0, 0.0].map(|level| look(&viewed, "", Some((level, test))).shares);
        (0..3).for_each(|part| {
            assert!((experts[part] / experts[3] / (novices[part] / novices[3]) - ratios[part]).abs() < 1e-3)
        });
    }
    assert!(look(&viewed, "", Some((0.5, LiteracyTest::Calvi))).basis.contains("not trained on people"));
}

#[test]
fn a_picture_of_a_chart_is_read_much_as_the_chart_is() {
    let cases = [
        ("penguins.csv", "average mass by species and sex"),
        ("penguins.csv", "mass against flipper length by species"),
        ("gapminder.csv", "top 10 countries by population in 2005"),
        ("seattle-weather.csv", "average wind by month"),
    ];
    for (file, question) in cases {
        let figure = best(&example(file), question);
        let picture = Viewed::Picture(Bitmap::decode(&figure.export(Format::Png).unwrap()).unwrap());
        let [own, seen] = [&Viewed::Chart(figure.into()), &picture].map(|viewed| look(viewed, "", None));
        assert!(attention::Scores::of(&seen.map.resized(own.map.size()), &own.map, &[0]).cc > 0.7, "{question}");
        assert!(
            own.shares.iter().zip(seen.shares).all(|(own, seen)| (own - seen).abs() < 0.2),
            "{question}: {:?} {:?}",
            own.shares,
            seen.shares
        );
    }
}

#[test]
fn any_picture_gives_shares_that_add_up() {
    let mut random = fastrand::Rng::with_seed(4);
    for (case, [width, height]) in
        [[1, 1], [1, 900], [2000, 2], [40, 30], [300, 200], [300, 200]].into_iter().enumerate()
    {
        let pixels =
            (0..width * height).map(|_| if case == 5 { [0; 3] } else { [(); 3].map(|()| random.u8(..)) }).collect();
        let viewed = Viewed::Picture(Bitmap { width, height, pixels });
        let attention = viewed.look(&Gaze { question: "the highest and lowest".into(), ..Gaze::default() }).unwrap();
        assert!(
            (attention.look.shares.iter().sum::<f64>() - 1.0).abs() < 1e-9
                && (attention.look.map.sum() - 1.0).abs() < 1e-3
        );
        assert_eq!(
            Bitmap::decode(&attention.to_grey().unwrap()).map(|grey| [grey.width, grey.height]).unwrap(),
            [width, height]
        );
        viewed.compare(&Gaze::default(), LiteracyTest::Calvi).unwrap();
    }
}

#[test]
fn a_folder_of_points_is_joined_to_its_own_questions_and_scores() {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("images")).unwrap();
    let picture = Bitmap { width: 9, height: 9, pixels: vec![[255; 3]; 81] };
    fs::write(folder.path().join("images/bar.png"), picture.to_png().unwrap()).unwrap();
    let files = [
        ("points.csv", "Image,Task,Participant,X,Y,Correct\nbar.png,a,p1,1,2,Yes\nbar.png,a,p2,3,4,no\n"),
        ("tasks.csv", "image,task,question\nbar.png,a,Which is highest?\nbar.png,b,Which is lowest?\n"),
        ("scores.csv", ",participant,vlat,Remarks\n0,p2,0.5,late\n1,p1,0.75,\n"),
    ];
    let read = |file: &str, old: &str, new: &str| {
        for (name, text) in files {
            fs::write(folder.path().join(name), if name == file { text.replace(old, new) } else { text.into() })
                .unwrap();
        }
        attention::Cohort::of_folder(folder.path())
    };
    let cohort = read("", "", "").unwrap();
    assert_eq!(cohort.cases[0].question, "Which is highest?");
    assert_eq!(Vec::from_iter(cohort.cases[0].viewings.iter().map(|own| own.is_correct)), [Some(true), Some(false)]);
    assert_eq!(json!(Vec::from_iter(cohort.scores)), json!([["vlat", [0.75, 0.5]]]));
    let faults = [
        ("points.csv", "p2", "", "row 2 of the data has no participant"),
        ("points.csv", ",a,", ",,", "bar.png has several tasks"),
        ("tasks.csv", "bar", "pie", "no row has the image"),
        ("scores.csv", ",p", ",P", "no participant in it has any point"),
    ];
    for (file, old, new, expected) in faults {
        let message = read(file, old, new).unwrap_err().to_string();
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn the_panels_of_a_comparison_have_a_greatest_size() {
    let viewed = Viewed::Picture(Bitmap { width: 5, height: 5000, pixels: vec![[255; 3]; 25_000] });
    let (_, png) = viewed.compare(&Gaze::default(), LiteracyTest::Calvi).unwrap();
    assert_eq!(Bitmap::decode(&png).unwrap().width, 3 * 4);
}

#[test]
fn the_start_of_a_cut_axis_is_likely_to_be_missed() {
    let bars = |domain: Value| {
        let encoding = json!({"x": {"field": "a", "type": "nominal"}, "y": {"field": "b", "type": "quantitative", "scale": {"domain": domain}}});
        let missed = spec(json!({"data": {"values": [{"a": "x", "b": 92}, {"a": "y", "b": 99}]}, "mark": "bar", "encoding": encoding})).read(&Question::default()).unwrap().missed;
        Vec::from_iter(missed.iter().map(|one| one.kind))
    };
    assert_eq!([bars(json!([90, 100])), bars(json!([0, 100]))], [vec!["cut_axis"], vec![]]);
}

#[test]
fn clicks_come_alike_from_each_form_of_revisit_and_from_a_table() {
    let (records, circles) = (
        json!([{"x": 30, "y": 15, "multiplier": 0.75}, {"x": 150, "y": 75.75, "multiplier": 0.75}]),
        json!({"circles": [{"x": 40, "y": 20}, {"x": 200, "y": 101}], "multiplier": 0.75}),
    );
    let node = |record: &Value, next: &[&str]| json!({"children": next, "createdOn": 1000, "state": {"val": {"clickRecord": record}}});
    let graph = json!({"root": "r", "nodes": {"b": node(&records[1], &["r"]), "r": node(&json!({"timestamp": 1}), &["a"]), "a": node(&records[0], &["b"])}});
    let forms = [
        json!({"answer": {"bar": "Mill"}, "provenanceGraph": graph}),
        json!({"answer": {"bar": "Mill", "clicks": records.to_string()}}),
        json!({"answer": {"circles": circles.to_string(), "q": "Mill"}}),
    ];
    let (folder, mut people) = (Folder::new("literacy", &[]), Vec::new());
    for (id, mut trial) in forms.into_iter().enumerate() {
        (trial["startTime"], trial["endTime"]) = (1000.into(), 10_000.into());
        let others = [
            json!({"answer": {"self-1": "6 (very good)"}, "endTime": 1}),
            json!({"answer": {"pie": "Skip"}, "endTime": 1}),
            json!({"answer": {}, "timedOut": true, "endTime": 1}),
        ];
        people.push(json!({"participantId": format!("private-{id}"), "answers": {"about_you_0": others[0], "bar_1": trial, "pie_2": others[1], "line_3": others[2]}}));
    }
    assert_eq!(
        [(); 2].map(|()| folder.import("revisit.json", &json!(people).to_string()).unwrap()),
        [[12, 0, 0], [0, 12, 0]]
    );
    let points =
        "image,participant,order,x,y,duration_ms,task,correct\nbar,7,2,200,101,4000,q,1\nbar,7,1,40,20,5000,q,1\n";
    assert!(
        folder
            .import("far.csv", &points.replace("200", "2000"))
            .unwrap_err()
            .to_string()
            .contains("outside the picture")
    );
    folder.import("points.csv", points).unwrap();
    let (rows, of) = (folder.rows(), |rows: &[Value], name: &str, keys: &[&str]| {
        Vec::from_iter(
            rows.iter()
                .filter(|row| row["name"] == name)
                .map(|row| Value::from_iter(keys.iter().map(|key| row[key].clone()))),
        )
    });
    assert_eq!(
        of(&rows, "bar", &["correct", "clicks", "seconds"]),
        vec![json!([true, [[40.0, 20.0, 0.0], [200.0, 101.0, 0.0]], 9.0]); 4]
    );
    assert_eq!(
        [("self-1", "rating"), ("pie", "status"), ("line", "status")]
            .map(|(name, key)| of(&rows, name, &[key])[2][0].clone()),
        [json!(6), json!("refused"), json!("cut_off")]
    );
    assert!(
        !json!(rows).to_string().contains("private")
            && folder.report()["literacy"]["people"].as_array().unwrap().len() == 4
    );
}

#[test]
fn a_study_gives_a_report_a_model_and_a_short_test_that_tells_a_newcomers_level() {
    let (folder, mut random) = (Folder::new("literacy", &[]), fastrand::Rng::with_seed(1));
    let design: String = fs::read_to_string(folder.0.path().join("design.toml")).unwrap();
    let answer = |question: &str| {
        design.split(question).nth(1)?.lines().nth(2)?.strip_prefix("answer = ")?.parse::<Value>().ok()
    };
    // Experts are right and read the title; novices guess and look elsewhere.
    let mut visit = |venue: &Venue, is_expert: bool| {
        take_part(venue, Recruitment::default(), |page| {
            let (screen, own) = (&page["screen"], plainly(page));
            screen["picture"]["name"]
                .as_str()
                .into_iter()
                .for_each(|name| assert!(venue.picture(name).unwrap().is_some()));
            let options = screen["input"]["options"].as_array().cloned().unwrap_or_default();
            let right = screen["question"]
                .as_str()
                .and_then(answer)
                .and_then(|answer| options.iter().position(|option| *option == answer));
            let clicks = (0..12)
                .filter(|_| screen["has_bubble"] == true)
                .map(|_| [300.0 * random.f32(), 40.0 * random.f32() + if is_expert { 0.0 } else { 150.0 }, 0.0])
                .collect();
            let rating = (screen["input"]["type"] == "scale").then(|| random.usize(..3) + 3 * usize::from(is_expert));
            let is_sure = screen["has_bubble"] != true || is_expert && random.f64() < 0.9;
            let guess = right.map(|right| if is_sure { right } else { random.usize(..options.len()) });
            Response { choice: rating.or(guess).or(own.choice), clicks, ..own }
        })
    };
    let venue = folder.venue();
    (0..30).for_each(|person| assert_eq!(visit(&venue, person % 2 == 0).last().unwrap()["trials"], 38));
    let found = folder.report()["literacy"].take();
    let titles =
        [0, 1].map(|side| found["attention"]["tests"]["basic"]["contrast"]["measures"][side][3].as_f64().unwrap());
    assert!(
        titles[0] > 0.2 && titles[1] == 0.0 && found["tests"]["tests"]["basic"]["is_corrected"] == true,
        "{titles:?}"
    );

    let model = folder.0.path().join("model");
    assert!(chartsight::estimate_literacy(folder.0.path(), None).unwrap_err().to_string().contains("train literacy"));
    let record = chartsight::train_literacy(
        folder.0.path(),
        &model,
        &sal2lit::Plan { levels: 2, charts: 1, weights: Vec::new(), seed: 0 },
    )
    .unwrap();
    assert!(record.tests.values().all(|test| test.accuracy.value > 0.9), "{record:?}");
    let short = model.join(chartsight::SHORT_TEST);
    let venue = Venue::new(chartsight::open_study(&short).unwrap()).unwrap();
    [true, false].into_iter().for_each(|is_expert| assert_eq!(visit(&venue, is_expert).last().unwrap()["trials"], 1));
    let told = chartsight::estimate_literacy(&short, model.to_str()).unwrap();
    assert_eq!([0, 1].map(|person| told["people"][person]["tests"]["misleading"]["level"].clone()), [2, 1]);
    fs::write(model.join("literacy.safetensors"), "cut").unwrap();
    assert!(
        chartsight::estimate_literacy(&short, model.to_str()).unwrap_err().to_string().contains("literacy.safetensors")
    );
}
