//! `chartsight train takeaways`, `chartsight eval takeaways` and `chartsight eval claims`.

use std::path::PathBuf;
use std::process::ExitCode;

use chartsight::{ClaimScores, Split, TakeawayScores};
use clap::Args;
use serde_json::json;

use super::percent;
use crate::flags::one_of;
use crate::{Outcome, terminal};

#[derive(Args)]
pub struct Train {
    /// A folder with a distributions.csv and a stimuli.csv, or the folder around it
    data: PathBuf,
    /// The folder to write the model to
    #[arg(short, long, value_name = "FOLDER")]
    output: PathBuf,
}

#[derive(Args)]
pub struct Eval {
    /// A folder with a distributions.csv and a stimuli.csv, or the folder around it
    data: PathBuf,
    /// A folder that `train takeaways` wrote, as a path
    #[arg(long, value_name = "./FOLDER")]
    model: Option<String>,
}

#[derive(Args)]
pub struct Claims {
    /// A .jsonl file of labelled claims, or a folder of them
    data: PathBuf,
    /// The third of the charts that is set aside, the rest, or all
    #[arg(long, default_value = "held-out", value_parser = one_of([("held-out", Split::HeldOut), ("tuning", Split::Tuning), ("all", Split::All)]))]
    split: Split,
    /// Write each claim's verdict and evidence to a file, as JSON Lines
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

pub fn train(Train { data, output }: Train, json: bool) -> Outcome {
    let model = chartsight::train_takeaways(&data, &output)?;
    let weights: String = model.weights.iter().map(|(name, weight)| format!("\n  {name:<24}{weight:>7.3}")).collect();
    let report =
        format!("Trained on {} takeaways in {} layouts. The weights:{weights}", model.takeaways, model.layouts);
    terminal::print(&if json { json!(model).to_string() } else { report })?;
    Ok(ExitCode::SUCCESS)
}

fn report(TakeawayScores { parameters, held_out_tvd, against_people, between_charts }: &TakeawayScores) -> String {
    let mut lines =
        vec![format!("TVD from people on a layout left out of fitting: {held_out_tvd:.3}, with {parameters} weights.")];
    for (heading, scores) in [("against people", against_people), ("between the two charts", between_charts)] {
        for (measure, place) in
            [("TVD", 0), ("precision@3", 1), ("Spearman", 2)].into_iter().filter(|_| !scores.is_empty())
        {
            let layouts: String =
                against_people[0].keys().chain(&["mean"]).map(|layout| format!("{layout:>10}")).collect();
            lines.push(format!("\n{:<36}{layouts}", format!("{measure} {heading}")));
            for (reader, own) in scores {
                let value = |layout| {
                    own.get(layout).and_then(|one| [Some(one.tvd), Some(one.precision_at_3), one.spearman][place])
                };
                let values = Vec::from_iter(against_people[0].keys().map(value));
                let known = Vec::from_iter(values.iter().flatten().copied());
                let mean = (!known.is_empty()).then(|| known.iter().sum::<f64>() / known.len() as f64);
                let cell = |value: &Option<f64>| value.map_or(format!("{:>10}", "-"), |value| format!("{value:>10.4}"));
                let cells: String = values.iter().chain([&mean]).map(cell).collect();
                lines.push(format!("  {:<34}{cells}", terminal::inert(reader)));
            }
        }
    }
    lines.join("\n")
}

pub fn eval(Eval { data, model }: Eval, json: bool) -> Outcome {
    let scores = chartsight::evaluate_takeaways(&chartsight::load_takeaways(model.as_deref())?, &data)?;
    terminal::print(&if json { json!(scores).to_string() } else { report(&scores) })?;
    Ok(ExitCode::SUCCESS)
}

pub fn claims(Claims { data, split, output }: Claims, json: bool, seed: u64) -> Outcome {
    let progress = terminal::progress("Checking the claims");
    let sets = chartsight::evaluate_claims(&data, split, seed, output.as_deref())?;
    progress.finish_and_clear();
    let line =
        |ClaimScores { name, claims, charts, coverage, accuracy, wrongly_true, wrongly_false, .. }: &ClaimScores| {
            format!(
                "{}: {claims} claims on {charts} charts\n  a verdict on  {}\n  right in      {}\n  {wrongly_true} called true are labelled false, and {wrongly_false} called false are labelled true",
                terminal::inert(name),
                percent(*coverage),
                percent(*accuracy)
            )
        };
    terminal::print(&if json {
        json!({"sets": sets}).to_string()
    } else {
        sets.iter().map(line).collect::<Vec<_>>().join("\n")
    })?;
    Ok(ExitCode::SUCCESS)
}
