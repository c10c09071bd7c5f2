//! What misleads.

use chartsight::{Figure, Question};
use serde_json::{Value, json};

use crate::gallery::gallery;
use crate::{data, exactly, spec};

fn kinds(figure: &Figure) -> Vec<&'static str> {
    figure.read(&Question::default()).unwrap().problems.iter().map(|problem| problem.kind).collect()
}

/// A sound chart, with one thing set.
fn changed(mark: &str, path: &[&str], value: Value) -> Figure {
    let rows = [("x", 2000, 91, 0.7), ("y", 2001, 95, 0.8), ("x", 2002, 99, 0.9), ("y", 2010, 93, 0.6)];
    let rows =
        rows.map(|(name, year, amount, rate)| json!({"name": name, "year": year, "amount": amount, "tax rate": rate}));
    let encoding = json!({"x": {"field": "name", "type": "nominal"}, "y": {"field": "amount", "aggregate": "sum", "type": "quantitative"}});
    let mut chart = json!({"data": {"values": rows}, "mark": mark, "encoding": encoding});
    *path.iter().fold(&mut chart, |inner, key| &mut inner[key]) = value;
    spec(chart)
}

#[test]
fn each_fault_is_found_alone() {
    let colored = |range: [&str; 2]| json!({"field": "name", "type": "nominal", "scale": {"range": range}});
    let slices = |field: &str, aggregate: &str| json!({"theta": {"field": field, "aggregate": aggregate, "type": "quantitative"}, "color": {"field": "name", "type": "nominal"}});
    let cases = [
        (vec![], changed("bar", &["title"], json!("Sound"))),
        (vec!["cut_axis"], changed("bar", &["encoding", "y", "scale"], json!({"domain": [180, 200]}))),
        (vec!["cut_axis"], changed("bar", &["encoding", "y", "scale"], json!({"zero": false}))),
        (vec![], changed("line", &["encoding", "y", "scale"], json!({"zero": false}))),
        (vec!["inverted_axis"], changed("line", &["encoding", "y", "scale"], json!({"reverse": true}))),
        (vec!["inverted_axis"], changed("line", &["encoding", "y", "scale"], json!({"domain": [200, 0]}))),
        (vec!["uneven_intervals"], changed("line", &["encoding", "x"], json!({"field": "year", "type": "ordinal"}))),
        (vec![], changed("line", &["encoding", "x"], json!({"field": "year", "type": "quantitative"}))),
        (vec![], changed("arc", &["encoding"], slices("amount", "sum"))),
        (vec!["pie_not_whole"], changed("arc", &["encoding"], slices("amount", "max"))),
        (vec!["sum_of_rates"], changed("bar", &["encoding", "y", "field"], json!("tax rate"))),
        (vec!["few_rows"], changed("bar", &["encoding", "y", "aggregate"], json!("mean"))),
        (vec!["color_blind"], changed("bar", &["encoding", "color"], colored(["#d62728", "#2ca02c"]))),
        (vec!["color_blind"], changed("bar", &["encoding", "color"], colored(["red", "green"]))),
        (vec![], changed("bar", &["encoding", "color"], colored(["navy", "orange"]))),
        (vec!["low_contrast"], changed("bar", &["encoding", "color"], json!({"value": "#f4f4f4"}))),
        (vec!["low_contrast"], changed("bar", &["config", "axis", "labelColor"], json!("#ccc"))),
        (vec!["small_text"], changed("bar", &["config", "axis", "labelFontSize"], json!(6))),
    ];
    for (at, (expected, figure)) in cases.iter().enumerate() {
        assert_eq!(&kinds(figure), expected, "case {at}");
    }
    let cut = cases[1].1.read(&Question::default()).unwrap().problems.remove(0).text;
    assert_eq!(cut, "The axis starts at 180, so the largest value looks 1.3 times the smallest when it is 1.01 times.");
}

#[test]
fn percentages_must_make_a_whole_and_points_must_be_seen() {
    let pie = |last: u32| {
        exactly(&data(&format!("party,support\nRed,60%\nBlue,{last}%\n")), "arc", "x=party, y=sum(support)")
    };
    assert_eq!((kinds(&pie(40)), kinds(&pie(70))), (vec![], vec!["pie_not_whole"]));
    let crowd: String = (0..300).map(|at| format!("{}.5,{}.5\n", at % 4, at % 5)).collect();
    assert_eq!(kinds(&exactly(&data(&format!("a,b\n{crowd}")), "point", "x=a, y=b")), ["overplotting"]);
}

#[test]
fn our_own_defaults_do_not_mislead() {
    let series: String = (0..20).map(|at| format!("x{},s{},{}\n", at % 2, at / 2, at + 1)).collect();
    assert!(kinds(&exactly(&data(&format!("a,b,v\n{series}")), "bar", "x=a, y=sum(v), color=b")).is_empty());
    for (name, figure) in gallery() {
        assert!(kinds(&figure).iter().all(|kind| *kind == "few_rows"), "{name}");
    }
}
