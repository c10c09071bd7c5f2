//! Answers that the user gives.

use chartsight::{Request, Step};

use crate::gallery::gallery;
use crate::{data, example, given, request, summary, values};

fn with(question: &str, step: Step, text: &str) -> chartsight::Result<chartsight::Figure> {
    let request = Request { steps: vec![(step, text.into())], ..request(question) };
    Ok(example("gapminder.csv").chart(&request)?.charts.remove(0))
}

#[test]
fn a_given_step_holds_and_the_later_ones_are_redone() {
    for (step, text, expected) in [
        (Step::Filter, "Year >= 2000", "bar | x=region, y=mean(fertility) | year >= 2000"),
        (
            Step::Filter,
            "country in (kenya, 'Hong Kong, China') and not year < 2005",
            "bar | x=region, y=mean(fertility) | country = 'Kenya' and year >= 2005 or country = 'Hong Kong, China' and year >= 2005",
        ),
        (Step::Columns, "year, life expectancy", "line | x=year, y=mean(life_expectancy)"),
        (Step::Aggregate, "max(fertility)", "bar | x=region, y=max(fertility)"),
        (Step::Mark, "boxplot", "boxplot | x=region, y=fertility"),
        (Step::Encoding, "x=fertility, y=population / 1000, log=y", "point | x=fertility, y=population / 1000, log=y"),
        (Step::Sort, "bottom 2", "bar | x=region, y=mean(fertility) | y asc limit 2"),
    ] {
        assert_eq!(summary(&with("fertility by region", step, text).unwrap()), expected);
    }
}

#[test]
fn of_two_answers_to_a_step_the_last_holds_with_a_warning() {
    let steps = ["year > 1990", "year < 2000"].map(|text| (Step::Filter, text.into())).into();
    let charts = example("gapminder.csv").chart(&Request { steps, ..request("fertility by region") }).unwrap();
    assert_eq!(charts.charts[0].steps[Step::Filter as usize].1, "year < 2000");
    assert_eq!(charts.warnings, ["The filter step has several answers, so only the last holds."]);
}

#[test]
fn mistakes_are_named() {
    let product =
        |from: usize| Vec::from_iter((from..from + 10).map(|at| format!("(year > {at} or fertility > {at})")));
    let ands = Vec::from_iter((0..20).map(|at| format!("year != {at}")));
    for (step, text, message) in [
        (Step::Filter, "Yaer >= 2000", "did you mean \"year\"?"),
        (Step::Filter, "country = Keyna", "did you mean \"Kenya\"?"),
        (Step::Filter, "year >= soon", "holds numbers"),
        (Step::Filter, &"(".repeat(100), "nests"),
        (Step::Filter, &[product(0), ands].concat().join(" and "), "more than 20000 comparisons"),
        (Step::Filter, &[0, 10].map(|from| product(from).join(" and ")).join(" or "), "more than 20000 comparisons"),
        (Step::Aggregate, "mean(country)", "holds text"),
        (Step::Aggregate, "meen(fertility)", "did you mean \"mean\"?"),
        (Step::Mark, "lien", "did you mean \"line\"?"),
        (Step::Encoding, "x=region", "both x and y"),
    ] {
        let error = with("fertility by region", step, text).unwrap_err().to_string();
        assert!(error.contains(message), "{text}: {error}");
    }
}

#[test]
fn printed_steps_read_back_as_the_same_chart() {
    let entries: serde_json::Value =
        serde_json::from_str(include_str!("../../../../docs/gallery/questions.json")).unwrap();
    for (name, figure) in gallery() {
        let request = Request { steps: figure.steps.clone(), ..Request::default() };
        assert_eq!(
            example(entries[&name][0].as_str().unwrap()).chart(&request).unwrap().charts[0].plot,
            figure.plot,
            "{name}"
        );
    }
}

#[test]
fn odd_names_and_values_stay_names_and_values() {
    let table = data("\"a, \"\"b\"\"\",count,x / y\nO'Neil,1,2\nx'); drop table t,3,4\n");
    let steps = [
        (Step::Filter, "\"a, \"\"b\"\"\" = 'O''Neil'"),
        (Step::Encoding, "x=count, y=sum(x / y)"),
        (Step::Mark, "bar"),
    ];
    let figure = table.chart(&given(&steps)).unwrap().charts.remove(0);
    assert_eq!(values(&figure), ["1=2"]);
    assert_eq!(
        table.chart(&Request { steps: figure.steps.clone(), ..Request::default() }).unwrap().charts[0].plot,
        figure.plot
    );
}

#[test]
fn any_text_is_parsed_or_refused() {
    let pieces = [
        "year",
        "country",
        "fertility",
        "mean",
        "bin",
        "count",
        "month",
        "(",
        ")",
        ",",
        "=",
        ">=",
        "'",
        "\"",
        " and ",
        " or ",
        " not ",
        " in ",
        " is ",
        "null",
        "x",
        "y",
        "color",
        "5",
        "-",
        "/",
        " ",
        "é",
        "İ",
        "bar",
        "desc",
        "top ",
        "having ",
    ];
    let (table, mut random, mut parsed) = (example("gapminder.csv"), fastrand::Rng::with_seed(8), 0);
    for _ in 0..4000 {
        let text: String = (0..random.usize(1..8)).map(|_| pieces[random.usize(..pieces.len())]).collect();
        let request = Request { steps: vec![(Step::ALL[random.usize(..6)], text)], ..request("fertility by region") };
        parsed += usize::from(table.chart(&request).is_ok());
    }
    assert!((20..2000).contains(&parsed), "{parsed}");
}

#[test]
fn a_share_stands_only_where_it_is_computed() {
    let data = crate::data("shop,sales,cost\nA,1,5\nA,2,6\nB,9,7\nC,8,1\n");
    let chart = |encoding: &str| data.chart(&crate::given(&[(Step::Mark, "point"), (Step::Encoding, encoding)]));
    assert!(chart("x=share(sales), y=mean(cost), color=shop").is_err());
    assert!(chart("x=shop, y=mean(cost), size=share(sales)").is_err());
    let shares = chart("x=mean(cost), y=share(sales), color=shop").unwrap().charts.remove(0);
    assert!(shares.plot.rows().iter().any(|datum| datum.share == Some(0.45)));
}
