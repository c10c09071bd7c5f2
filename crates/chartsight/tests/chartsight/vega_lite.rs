//! Vega-Lite specifications.

use chartsight::{Figure, Format, Question, Reach};
use serde_json::{Value, json};

use crate::gallery::gallery;
use crate::{opened, spec};

fn sales(more: Value) -> Value {
    let rows = [("a", "2020-01-15", 1.0, 10), ("a", "2020-02-01", 3.0, 20), ("b", "2021-02-11", 8.5, 30)];
    let rows = rows.map(|(name, day, v, w)| json!({"name": name, "day": day, "v": v, "w": w}));
    let mut chart = json!({"data": {"values": rows}, "mark": "bar", "encoding": {"x": {"field": "name"}, "y": {"field": "v", "aggregate": "sum"}}});
    more.as_object().unwrap().iter().for_each(|(key, value)| chart[key] = value.clone());
    chart
}

fn plotted(more: Value) -> String {
    let rows = spec(sales(more)).plot.rows_by_channel();
    rows.iter().map(|row| format!("{}={}", row["x"], row["y"]).replace('"', "")).collect::<Vec<_>>().join(" ")
}

#[test]
fn encodings_and_transforms_give_the_authors_values() {
    let count = json!({"aggregate": "count"});
    assert_eq!(plotted(json!({})), "a=4 b=8.5");
    assert_eq!(
        plotted(json!({"encoding": {"y": {"field": "name"}, "x": {"field": "v", "aggregate": "mean"}}})),
        "2=a 8.5=b"
    );
    assert_eq!(plotted(json!({"encoding": {"x": {"field": "v", "bin": {"step": 5}}, "y": count}})), "0=2 5=1");
    assert_eq!(
        plotted(json!({"encoding": {"x": {"field": "day", "timeUnit": "year"}, "y": count}})),
        "2020-01-01=2 2021-01-01=1"
    );
    assert_eq!(plotted(json!({"transform": [{"calculate": "datum.w > 10 ? datum.v * 2 : 0", "as": "v"}]})), "a=6 b=17");
    assert_eq!(plotted(json!({"transform": [{"filter": {"field": "w", "range": [15, 25]}}]})), "a=3");
    assert_eq!(plotted(json!({"transform": [{"fold": ["v", "w"], "as": ["name", "v"]}]})), "v=12.5 w=60");
    assert_eq!(
        plotted(json!({"params": [{"name": "least", "value": 2}], "transform": [{"filter": "datum.v > least"}]})),
        "a=3 b=8.5"
    );
    assert_eq!(
        plotted(
            json!({"data": {"url": "rows.csv"}, "encoding": {"x": {"field": "a"}, "y": {"field": "b", "type": "quantitative"}}})
        ),
        "x=1 y=2.5"
    );
}

#[test]
fn what_is_unsupported_is_refused_by_name() {
    let deep = format!("{}1{}", "(".repeat(5000), ")".repeat(5000));
    let cases = [
        (json!({"mark": "geoshape"}), "geoshape"),
        (json!({"transform": [{"regression": "v", "on": "w"}]}), "regression"),
        (json!({"hconcat": []}), "hconcat"),
        (json!({"transform": [{"calculate": "random()", "as": "v"}]}), "random"),
        (json!({"transform": [{"calculate": deep, "as": "v"}]}), "levels deep"),
        (json!({"data": {"url": "http://localhost:9/rows.csv"}}), "--allow-url"),
        (json!({"data": {"url": "lost.csv"}}), "\"lost.csv\" cannot be read"),
        (json!({"data": {"values": "name;v\na;1", "format": {"type": "csv"}}}), "the first has \"name;v\""),
    ];
    for (more, name) in cases {
        let message = opened(&sales(more).to_string()).unwrap_err().to_string();
        assert!(message.contains(name), "{message}");
    }
}

#[test]
fn data_outside_the_folder_need_leave() {
    let folder = tempfile::tempdir().unwrap();
    let (inner, server) = (folder.path().join("inner"), std::net::TcpListener::bind("127.0.0.1:0").unwrap());
    std::fs::create_dir(&inner).unwrap();
    std::fs::write(folder.path().join("rows.csv"), "name,v\nz,7\n").unwrap();
    let address = format!("http://{}/rows.csv", server.local_addr().unwrap());
    let serving = std::thread::spawn(move || {
        use std::io::{BufRead, Write};
        let (mut stream, _) = server.accept().unwrap();
        std::io::BufReader::new(&stream).lines().find(|line| line.as_ref().unwrap().is_empty());
        stream.write_all(b"HTTP/1.1 200 OK\r\nContent-Length: 11\r\n\r\nname,v\nz,7\n").unwrap();
    });
    for url in ["../rows.csv", &address] {
        std::fs::write(inner.join("chart.json"), sales(json!({"data": {"url": url}})).to_string()).unwrap();
        assert!(Figure::load(inner.join("chart.json")).unwrap_err().to_string().contains("--allow-url"));
        assert_eq!(crate::values(&Figure::open(inner.join("chart.json"), Reach::Anywhere).unwrap()), ["z=7"]);
    }
    serving.join().unwrap();
}

#[test]
fn it_is_saved_and_drawn_the_same() {
    let figure = spec(sales(
        json!({"layer": [{"mark": "bar"}, {"mark": {"type": "text", "dy": -6}, "encoding": {"text": {"field": "v", "aggregate": "sum"}}}]}),
    ));
    let saved = opened(&String::from_utf8(figure.export(Format::Chart).unwrap()).unwrap()).unwrap();
    assert_eq!(saved.export(Format::Svg).unwrap(), figure.export(Format::Svg).unwrap());
}

#[test]
fn our_own_exports_come_back_with_their_values() {
    for (name, figure) in gallery().into_iter().filter(|(name, _)| !["box-plot", "heat-map"].contains(&&**name)) {
        let back = opened(&String::from_utf8(figure.export(Format::VegaLite).unwrap()).unwrap())
            .unwrap_or_else(|error| panic!("{name}: {error}"));
        let values = |figure: &Figure| {
            let is_shared = figure.plot.rows()[0].share.is_some() && name != "pie";
            let mut all: Vec<f64> = figure
                .plot
                .rows()
                .iter()
                .filter_map(|datum| if is_shared { datum.share } else { datum.y.number() })
                .collect();
            all.sort_by(f64::total_cmp);
            all
        };
        let (ours, theirs) = (values(&figure), values(&back));
        assert!(
            ours.len() == theirs.len() && ours.iter().zip(theirs).all(|(a, b)| (a - b).abs() <= a.abs() * 1e-9),
            "{name}"
        );
    }
}

#[test]
fn an_edited_specification_is_read_or_refused() {
    let whole = sales(json!({
        "transform": [{"filter": {"field": "w", "gt": 1}}, {"calculate": "datum.v + 1", "as": "u"}],
        "encoding": {
            "x": {"field": "name", "type": "nominal", "sort": "-y"},
            "y": {"field": "u", "type": "quantitative", "aggregate": "sum", "stack": "zero", "scale": {"domain": [0, 20], "type": "linear"}},
            "color": {"field": "day", "timeUnit": "year", "type": "ordinal", "scale": {"range": ["red", "blue"]}},
            "column": {"field": "w", "bin": {"maxbins": 2}},
        },
    }));
    fn pointers(json: &Value, path: String, all: &mut Vec<String>) {
        json.as_object().into_iter().flatten().for_each(|(key, inner)| pointers(inner, format!("{path}/{key}"), all));
        json.as_array()
            .into_iter()
            .flatten()
            .enumerate()
            .for_each(|(at, inner)| pointers(inner, format!("{path}/{at}"), all));
        all.push(path);
    }
    let (mut all, mut random, mut accepted) = (Vec::new(), fastrand::Rng::with_seed(5), 0);
    pointers(&whole, String::new(), &mut all);
    let values = json!([
        null,
        0,
        -1,
        1e300,
        1e-300,
        "",
        [],
        {},
        true,
        "v",
        "day",
        "quantitative",
        "temporal",
        "log",
        "line",
        "arc",
        "point",
        "boxplot",
        "rect",
        "area",
        "normalize"
    ]);
    for _ in 0..1500 {
        let mut edited = whole.clone();
        for _ in 0..random.usize(1..4) {
            let path = if random.u8(..5) == 0 { "/mark" } else { &all[random.usize(..all.len())] };
            edited.pointer_mut(path).into_iter().for_each(|place| *place = values[random.usize(..21)].clone());
        }
        if let Ok(figure) = opened(&edited.to_string()) {
            figure.read(&Question::default()).unwrap();
            assert!(!String::from_utf8(figure.export(Format::Svg).unwrap()).unwrap().contains("NaN"), "{edited}");
            [Format::VegaLite, Format::Matplotlib, Format::Ggplot]
                .into_iter()
                .for_each(|format| drop(figure.export(format)));
            accepted += 1;
        }
    }
    assert!(accepted > 200, "{accepted}");
}

#[test]
fn a_date_with_its_day_first_needs_a_pattern() {
    let rows = json!([{"day": "03/02/2024", "v": 1}, {"day": "15/02/2024", "v": 2}]);
    let on = |x: Value| json!({"x": x, "y": {"field": "v", "aggregate": "sum"}});
    let (by_day, by_month) =
        (on(json!({"field": "day", "type": "temporal"})), on(json!({"field": "month", "type": "temporal"})));
    let month = json!([{"timeUnit": "yearmonth", "field": "day", "as": "month"}]);
    for more in [
        json!({"data": {"values": rows}, "encoding": by_day}),
        json!({"data": {"values": rows}, "encoding": by_month, "transform": month}),
    ] {
        assert!(opened(&sales(more).to_string()).unwrap_err().to_string().contains("day first"));
    }
    let parsed = json!({"values": rows, "format": {"parse": {"day": "date:'%d/%m/%Y'"}}});
    assert_eq!(plotted(json!({"data": parsed, "encoding": by_day})), "2024-02-03=1 2024-02-15=2");
}

#[test]
fn an_expression_may_be_as_deep_as_the_limit() {
    let deep = format!("{}1{}", "abs(".repeat(199), ")".repeat(199));
    assert_eq!(plotted(json!({"transform": [{"calculate": deep, "as": "v"}]})), "a=2 b=1");
}

#[test]
fn cells_are_counted_before_they_are_parsed_and_over_all_layers() {
    let refusal = |text: &str| opened(text).unwrap_err().to_string();
    assert!(refusal(&format!("[{}", "{},".repeat(2_600_000))).contains("10 million cells"));
    let row = Value::from_iter((0..1000).map(|at| (format!("c{at}"), 1)));
    let layers = vec![json!({"mark": "bar", "encoding": {"y": {"aggregate": "count"}}}); 50];
    assert!(
        refusal(&json!({"data": {"values": vec![row; 201]}, "layer": layers}).to_string()).contains("10 million cells")
    );
}

#[test]
fn a_legend_skips_no_name_without_saying_so() {
    let legend = |count: usize| {
        let rows = Value::from_iter((0..count).map(|at| json!({"name": format!("n{at}"), "v": at})));
        let encoding = json!({"x": {"field": "v", "type": "quantitative"}, "color": {"field": "name"}});
        let scene = spec(json!({"data": {"values": rows}, "mark": "point", "encoding": encoding})).plot.scene();
        let keys = scene.shapes.into_iter().filter(|shape| shape.role == scene::Role::Legend);
        Vec::from_iter(keys.filter_map(|shape| {
            if let scene::Geometry::Text(text) = shape.geometry { Some(text.content) } else { None }
        }))
    };
    assert_eq!(legend(20).len(), 21);
    assert_eq!(legend(45)[31..], ["and 15 more"]);
}

#[test]
fn csv_has_both_ends_of_a_range() {
    let encoding = json!({"x": {"field": "name"}, "y": {"field": "v", "type": "quantitative"}, "y2": {"field": "w"}});
    let csv = spec(sales(json!({"encoding": encoding}))).export(Format::Csv).unwrap();
    assert_eq!(String::from_utf8(csv).unwrap(), "name,v,From,To,Rows\na,1,10,1,1\na,3,20,3,1\nb,8.5,30,8.5,1\n");
}
