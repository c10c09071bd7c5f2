//! The library, from a question to a file.

mod claims;
mod databases;
mod drawing;
mod exploring;
mod exports;
mod folders;
mod gallery;
mod looking;
mod networks;
mod people;
mod plots;
mod problems;
mod questions;
mod steps;
mod studies;
mod takeaways;
mod training;
mod vega_lite;

use std::path::PathBuf;

use chartsight::{Data, Figure, Request, Step};

fn root() -> PathBuf {
    PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("../..")
}

fn example(name: &str) -> Data {
    Data::open(root().join("examples").join(name), &Default::default()).unwrap()
}

fn data(csv: &str) -> Data {
    Data::read("data", csv.as_bytes(), &Default::default()).unwrap()
}

/// The chart of a file with this text, beside a small `rows.csv`.
fn opened(text: &str) -> chartsight::Result<Figure> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("rows.csv"), "a,b\nx,1\ny,2.5\n").unwrap();
    std::fs::write(folder.path().join("chart.json"), text).unwrap();
    Figure::load(folder.path().join("chart.json"))
}

fn spec(spec: serde_json::Value) -> Figure {
    opened(&spec.to_string()).unwrap()
}

/// A question, with its follow-ups after ` > `.
fn request(turns: &str) -> Request {
    Request { turns: turns.split(" > ").map(str::to_owned).collect(), ..Request::default() }
}

fn best(data: &Data, turns: &str) -> Figure {
    data.chart(&request(turns)).unwrap().charts.into_iter().next().unwrap_or_else(|| panic!("no chart for {turns}"))
}

fn given(steps: &[(Step, &str)]) -> Request {
    Request { steps: steps.iter().map(|(step, text)| (*step, (*text).to_owned())).collect(), ..Request::default() }
}

/// The chart with this mark and encoding, whatever the model thinks.
fn exactly(data: &Data, mark: &str, encoding: &str) -> Figure {
    data.chart(&given(&[(Step::Mark, mark), (Step::Encoding, encoding), (Step::Sort, "none")]))
        .unwrap()
        .charts
        .remove(0)
}

/// The mark, encoding, filter and sort on one line.
fn summary(figure: &Figure) -> String {
    let steps =
        [Step::Mark, Step::Encoding, Step::Filter, Step::Sort].map(|step| figure.steps[step as usize].1.as_str());
    steps.into_iter().filter(|&answer| answer != "none").collect::<Vec<_>>().join(" | ")
}

/// The plotted rows as `x=y`.
fn values(figure: &Figure) -> Vec<String> {
    figure.plot.rows().iter().map(|datum| format!("{}={}", datum.x, datum.y)).collect()
}
