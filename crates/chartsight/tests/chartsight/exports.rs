//! Files that leave the program, and saved charts that come back.

use chartsight::{Figure, Format, Style};

use crate::gallery::gallery;
use crate::{best, data, exactly, opened, root, values};

fn text(figure: &Figure, format: Format) -> String {
    String::from_utf8(figure.export(format).unwrap()).unwrap()
}

#[test]
fn a_saved_chart_draws_the_same_picture() {
    for (name, figure) in gallery() {
        let saved = opened(&text(&figure, Format::Chart)).unwrap();
        for format in [Format::Svg, Format::Csv, Format::VegaLite, Format::Chart] {
            assert_eq!(text(&saved, format), text(&figure, format), "{name}");
        }
    }
}

/// The fixture is never made again: it stands for the files that users have.
#[test]
fn format_1_opens_whole() {
    let figure = Figure::load(root().join("crates/chartsight/tests/chartsight/fixtures/format-1.chart.json")).unwrap();
    assert_eq!(values(&figure), ["2024-01-01=3", "2024-02-01=4"]);
    assert_eq!(
        (figure.plot.title(), figure.plot.chart().style.source.as_deref()),
        ("Northern sales", Some("The tills"))
    );
    let next = data("day,shop,sales\n2024-03-01,North,5\n2024-03-20,North,6\n2024-03-20,South,50\n");
    assert_eq!(values(&figure.replot(&next, &Style::default()).unwrap().charts[0]), ["2024-03-01=11"]);
}

#[test]
fn a_newer_or_foreign_file_is_refused_by_name() {
    let json = text(&gallery()[0].1, Format::Chart);
    assert!(opened(&json.replace("\"version\": 2", "\"version\": 3")).unwrap_err().to_string().contains("upgrade"));
    assert!(opened("name,sales").unwrap_err().to_string().contains("neither a saved chart"));
}

#[test]
fn an_edited_file_draws_or_is_refused() {
    let (mut random, mut drawn) = (fastrand::Rng::with_seed(11), 0);
    for (_, figure) in gallery() {
        let json = text(&figure, Format::Chart);
        let lines: Vec<&str> = json.lines().collect();
        for _ in 0..60 {
            let at = random.usize(..lines.len().min(160));
            let Some((key, old)) = lines[at].split_once(": ").filter(|(_, old)| !old.ends_with(['{', '['])) else {
                continue;
            };
            let value = random
                .choice([
                    "null",
                    "0",
                    "-1",
                    "1e308",
                    "true",
                    "\"x\"",
                    "[]",
                    "\"arc\"",
                    "\"rect\"",
                    "\"boxplot\"",
                    "\"time\"",
                    "\"text\"",
                ])
                .unwrap();
            let edited = format!(
                "{}\n{key}: {value}{}\n{}",
                lines[..at].join("\n"),
                if old.ends_with(',') { "," } else { "" },
                lines[at + 1..].join("\n")
            );
            if let Ok(figure) = opened(&edited) {
                drawn +=
                    [Format::Svg, Format::Csv, Format::VegaLite].map(|format| figure.export(format).unwrap()).len()
                        + figure.plot.preview().len().min(1);
            }
        }
    }
    assert!(drawn > 100);
}

#[test]
fn a_saved_top_of_none_is_plotted_again() {
    let table = data("shop,sales\nA,1\nB,3\nC,2\n");
    let saved = text(&best(&table, "top 2 shops by sales"), Format::Chart).replace("\"limit\": 2", "\"limit\": 0");
    assert_eq!(values(&opened(&saved).unwrap().replot(&table, &Style::default()).unwrap().charts[0]), ["B=3"]);
}

#[test]
fn a_picture_of_too_many_pixels_is_refused() {
    let scene = scene::Scene { width: 720.0, height: 100_000.0, ..Default::default() };
    assert!(scene.to_png(2.0).unwrap_err().to_string().contains("250 million"));
}

#[test]
fn a_wide_table_may_gain_a_period() {
    let figure = best(&data("shop,2020,2021\nA,1,2\nB,3,4\n"), "total by year");
    let next = figure.replot(&data("shop,2020,2021,2022\nA,1,2,5\nB,3,4,6\n"), &Style::default()).unwrap();
    assert_eq!(values(&next.charts[0]), ["2020=4", "2021=6", "2022=11"]);
}

#[test]
fn no_export_holds_the_source_table() {
    let figure = best(
        &data("name,team,pay\nAlice Secret,A,1111\nBob Secret,A,3333\nEve Secret,B,5\nMal Secret,B,7\n"),
        "average pay by team",
    );
    for format in [Format::Svg, Format::Csv, Format::VegaLite, Format::Chart] {
        let text = text(&figure, format);
        assert!(
            !text.contains("Secret") && !text.contains("1111") && text.replace(',', "").contains("2222"),
            "{format:?}"
        );
    }
}

#[test]
fn text_stays_text() {
    let figure = exactly(&data("@who,n\n=1+1,-3\n<script>&\u{1b}[2J,2\n"), "bar", "x=@who, y=n");
    assert_eq!(text(&figure, Format::Csv), "'@who,N,Rows\n<script>&\u{1b}[2J,2,1\n'=1+1,-3,1\n");
    assert!(
        text(&figure, Format::Svg).contains("&lt;script&gt;&amp; [2J")
            && !text(&figure, Format::Svg).contains("<script")
    );
    assert!(!figure.plot.preview().concat().contains('\u{1b}'));
    assert!(
        figure.export(Format::Png).unwrap().starts_with(b"\x89PNG")
            && figure.export(Format::Pdf).unwrap().starts_with(b"%PDF")
    );
}

#[test]
fn the_svg_tells_a_screen_reader_its_values() {
    let svg = text(&exactly(&data("shop,sales\nA,1200\nB,30\n"), "bar", "x=shop, y=sales"), Format::Svg);
    assert!(svg.contains(
        "<desc>A has higher sales than B (1,200 against 30). Bar chart. Sales by shop. A: 1,200; B: 30.</desc>"
    ));
}

#[test]
fn labels_in_code_stay_strings() {
    let figure = exactly(&data("name,v\n\"a\"\"); system(\"\"x\"\") #\",3\nb\\,4\n"), "bar", "x=name, y=sum(v)");
    for format in [Format::Matplotlib, Format::Ggplot] {
        let code = text(&figure, format);
        assert!(code.contains(r#""a\"); system(\"x\") #""#) && code.contains(r#""b\\""#), "{code}");
    }
}

#[test]
fn a_scene_graph_ties_each_bar_to_its_values() {
    let figure = exactly(&data("name,v\na,3\nb,6\n"), "bar", "x=name, y=sum(v)");
    let graph: serde_json::Value = serde_json::from_str(&text(&figure, Format::SceneGraph)).unwrap();
    let marks = graph["groups"].as_array().unwrap().iter().find(|group| group["role"] == "mark").unwrap();
    let per_unit =
        |at: usize| marks["items"][at]["height"].as_f64().unwrap() / marks["items"][at]["datum"]["y"].as_f64().unwrap();
    assert!((per_unit(0) - per_unit(1)).abs() < 0.01 && per_unit(0) > 10.0);
}
