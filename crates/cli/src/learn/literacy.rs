//! `chartsight train literacy`, `chartsight eval literacy` and `chartsight literacy`.

use std::path::PathBuf;

use chartsight::{SHORT_TEST, sal2lit};
use clap::Args;
use serde_json::{Value, json};

use super::percent;
use crate::Outcome;
use crate::terminal::{self, tell};

#[derive(Args)]
pub struct Train {
    /// A literacy study's folder, or one with points.csv, scores.csv and images
    data: PathBuf,
    /// The folder to write the model to
    #[arg(short, long, value_name = "FOLDER")]
    output: PathBuf,
    /// The number of levels to tell apart
    #[arg(long, default_value_t = 2, value_parser = clap::value_parser!(u8).range(2..=5))]
    levels: u8,
    /// The most charts to choose
    #[arg(long, default_value_t = 3, value_parser = clap::value_parser!(u8).range(1..))]
    charts: u8,
    /// How much a test counts in choosing them [default: 1]; may be given several times
    #[arg(long, value_name = "TEST=NUMBER", value_parser = weight)]
    weight: Vec<(String, f64)>,
}

#[derive(Args)]
pub struct Eval {
    /// A table with participant, test, item and correct, or a folder that has it as responses.csv
    data: PathBuf,
}

#[derive(Args)]
pub struct Estimate {
    /// A table with image, participant, x and y; or a study's folder, such as the model's short test
    clicks: PathBuf,
    /// A folder that `train literacy` wrote, as a path
    #[arg(long, value_name = "./FOLDER")]
    model: Option<String>,
}

fn weight(text: &str) -> Result<(String, f64), &'static str> {
    let pair = text
        .rsplit_once('=')
        .and_then(|(test, weight)| Some((test.into(), weight.parse().ok().filter(|own| (0.0..1e6).contains(own))?)));
    pair.ok_or("write it as TEST=NUMBER")
}

pub fn train(Train { data, output, levels, charts, weight }: Train, json: bool, seed: u64) -> Outcome {
    let progress = terminal::progress("Choosing the charts and training, once for each fold");
    let record = chartsight::train_literacy(
        &data,
        &output,
        &sal2lit::Plan { levels: levels.into(), charts: charts.into(), weights: weight, seed },
    )?;
    progress.finish_and_clear();
    let mut text = format!(
        "Trained on {} people. The charts: {}.\nAccuracy on people left out of all of it:",
        record.people,
        Vec::from_iter(record.charts.keys().cloned()).join(", ")
    );
    for (name, sal2lit::Accuracy { accuracy, chance, importance }) in &record.tests {
        let leading = importance.iter().max_by(|a, b| a.1.total_cmp(b.1)).map_or("", |(name, _)| name);
        text += &format!(
            "\n  {name:<14}{}, where chance is {:.1}%; it rests most on {leading}",
            percent(Some(*accuracy)),
            chance * 100.0
        );
    }
    if output.join(SHORT_TEST).exists() {
        text += &format!("\nTo give the short test: chartsight serve --studies {}", output.display());
    }
    tell(json, json!(record), text)
}

pub fn eval(Eval { data }: Eval, json: bool) -> Outcome {
    let all = chartsight::evaluate_literacy(&data)?;
    let mut text = format!("{:<14}people   mean     SD   skew  degree     R²  items by component", "test");
    for (name, own) in &all.tests {
        let ([mean, spread, skew], degree) = (own.moments, own.polynomial.len().checked_sub(1));
        let fit = degree.map_or(String::new(), |degree| format!("{degree}{:>7.3}", own.r_squared[degree]));
        text +=
            &format!("\n{name:<14}{:>6}{mean:>7.3}{spread:>7.3}{skew:>7.3}{fit:>15}  {:?}", own.people, own.components);
    }
    tell(
        json,
        json!(all),
        text + &format!("\nEach polynomial is on the first test. The eigenvalues: {:.4?}", all.eigenvalues),
    )
}

pub fn estimate(Estimate { clicks, model }: Estimate, json: bool) -> Outcome {
    let (object, mut text) = (chartsight::estimate_literacy(&clicks, model.as_deref())?, String::new());
    let share = |own: &Value| own.as_f64().unwrap_or(0.0) * 100.0;
    for person in object["people"].as_array().into_iter().flatten() {
        let levels = person["tests"]
            .as_object()
            .into_iter()
            .flatten()
            .map(|(test, own)| format!("{test} {} of {}", own["level"], object["levels"]));
        let missing =
            person["missing"].as_str().map(|chart| format!("no estimate, since they have no points on {chart}"));
        text += &format!(
            "{}: {}\n",
            person["participant"].as_str().unwrap_or_default(),
            Vec::from_iter(levels.chain(missing)).join(", ")
        );
    }
    for (test, own) in object["tests"].as_object().into_iter().flatten() {
        text += &format!(
            "In {test} the model was right of {:.0}% of the people left out of training, where chance is {:.0}%.\n",
            share(&own["accuracy"]["value"]),
            share(&own["chance"])
        );
    }
    tell(json, object, text)
}
