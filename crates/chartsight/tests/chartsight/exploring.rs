//! What the web app asks of the library.

use chartsight::{Question, Request, Value};
use serde_json::json;

use crate::{best, data, exactly, example, spec};

#[test]
fn a_charts_settings_give_that_chart() {
    let cases = [
        (
            "penguins.csv",
            "mass by species and sex|histogram of flipper length in 8 bins|beak length divided by beak depth by island|share of species|min and max body mass by island",
        ),
        (
            "seattle-weather.csv",
            "precipitation by month since 2014|wind against temp_max on a log scale|100% stacked weather by year",
        ),
        ("gapminder.csv", "top 5 countries by life expectancy|box plot of fertility|regions with more than 100 rows"),
    ];
    for (table, question) in
        cases.into_iter().flat_map(|(file, all)| all.split('|').map(move |question| (example(file), question)))
    {
        for figure in table.chart(&question.into()).unwrap().charts {
            let again =
                table.chart(&Request { steps: figure.config().unwrap().steps(), ..Request::default() }).unwrap();
            assert_eq!(again.charts[0].plot.rows(), figure.plot.rows(), "{question}: {:?}", figure.steps);
        }
    }
}

#[test]
fn pages_of_a_streamed_table_are_its_rows() {
    let (count, mut random) = (300_000, fastrand::Rng::with_seed(1));
    let table = data(
        &("n,note\n".to_owned()
            + &(0..count).map(|row| format!("{row},{}\n", "x".repeat(20 + row % 30))).collect::<String>()),
    );
    assert_eq!(table.overview().unwrap()["rows"], count);
    for from in (0..20).map(|_| random.usize(..count)).chain([0, count - 3, count + 1]) {
        let firsts = Vec::from_iter(table.rows(from, 30_000).unwrap().into_iter().map(|row| row[0].clone()));
        assert!(
            firsts == Vec::from_iter((from..count.min(from + 30_000)).map(|row| Value::from(row as f64))),
            "{from}"
        );
    }
}

#[test]
fn each_row_has_its_place_and_its_details() {
    let table = data("year,kind,n\n2020,a,1\n2021,a,5\n2022,a,2\n2020,b,3\n2021,b,1\n2022,b,4\n");
    for mark in ["line", "stacked area", "grouped bar", "point"] {
        let figure = exactly(&table, mark, "x=year, y=sum(n), color=kind");
        let (page, rows) = (figure.to_marks(), figure.plot.rows());
        let at = |year: f64, kind: &str| {
            rows.iter().position(|datum| datum.x == year.into() && datum.color == kind.into()).unwrap()
        };
        let place = |row: usize, axis: usize| page["places"][row][axis].as_f64().unwrap();
        assert!(
            place(at(2020.0, "a"), 0) < place(at(2021.0, "a"), 0)
                && place(at(2020.0, "a"), 1) > place(at(2021.0, "a"), 1),
            "{mark}"
        );
        assert_eq!(page["details"][at(2022.0, "b")], json!([["Year", "2022"], ["Kind", "b"], ["N", "4"]]));
    }
}

#[test]
fn each_problem_has_a_fix_that_keeps_to_the_data() {
    let crowd: String = (0..400).map(|at| format!("{}.5,{}.5,g{},{}%\n", at % 5, at % 7, at % 15, at % 90)).collect();
    let table = data(&format!("a,b,group,rate\n{crowd}9.5,9.5,lone,5%\n"));
    let own = [
        ("point", "x=a, y=b"),
        ("bar", "x=group, y=sum(rate)"),
        ("bar", "x=group, y=mean(a)"),
        ("line", "x=b, y=mean(a), color=group"),
    ]
    .map(|(mark, encoding)| (exactly(&table, mark, encoding), Some(&table)));
    let values = json!({"values": [{"a": 2000, "b": 92, "c": "x"}, {"a": 2001, "b": 99, "c": "y"}, {"a": 2010, "b": 95, "c": "y"}]});
    let colored = json!({"x": {"field": "a", "type": "ordinal"}, "y": {"field": "b", "type": "quantitative", "scale": {"reverse": true, "zero": false}, "axis": {"labelFontSize": 5}}, "color": {"field": "c", "type": "nominal", "scale": {"range": ["#fefefe", "#fdfdfd"]}}});
    let (foreign, mut kinds) =
        (spec(json!({"data": values, "mark": "bar", "encoding": colored})), std::collections::BTreeSet::new());
    for (figure, table) in own.iter().chain([&(foreign, None)]) {
        for problem in figure.read(&Question::default()).unwrap().problems {
            let fixes = figure.fixes(&problem, *table);
            assert!(!fixes.is_empty(), "{problem:?}");
            fixes
                .iter()
                .filter_map(|fix| fix.repair)
                .for_each(|repair| assert_eq!(crate::values(&figure.repaired(repair)), crate::values(figure)));
            kinds.insert(problem.kind);
        }
    }
    assert_eq!(kinds.len(), 9, "{kinds:?}");
}

#[test]
fn what_is_suggested_is_understood() {
    let table = example("penguins.csv");
    let questions = table.overview().unwrap()["questions"].take();
    assert!(questions.as_array().unwrap().len() >= 3);
    let follow_ups = table.follow_ups(&["average mass by species".into()], &best(&table, "average mass by species"));
    assert!(
        follow_ups.contains(&"use the median".into()) && follow_ups.iter().any(|idea| idea.starts_with("split by")),
        "{follow_ups:?}"
    );
}
