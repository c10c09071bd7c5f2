//! `chartsight train look` and `chartsight eval attention`.

use std::path::PathBuf;
use std::process::ExitCode;

use chartsight::{LookScores, SaliencyScores};
use clap::Args;
use serde_json::json;

use crate::{Outcome, terminal};

#[derive(Args)]
pub struct Points {
    /// A folder with points.csv, images and perhaps tasks.csv
    data: PathBuf,
    /// The sigma by which points are blurred into a map
    #[arg(long, default_value_t = 19, value_name = "PIXELS", value_parser = clap::value_parser!(u8).range(1..))]
    sigma: u8,
}

#[derive(Args)]
pub struct Look {
    #[command(flatten)]
    points: Points,
    /// The folder to write the model to
    #[arg(short, long, value_name = "FOLDER")]
    output: PathBuf,
}

#[derive(Args)]
pub struct Eval {
    #[command(flatten)]
    points: Points,
    /// A folder that `train look` or `train attention` wrote, as a path
    #[arg(long, value_name = "./FOLDER")]
    model: Option<String>,
}

pub fn look(Look { points: Points { data, sigma }, output }: Look, json: bool) -> Outcome {
    let model = chartsight::train_look(&data, &output, sigma.into())?;
    let weights: String = model.weights.iter().map(|(name, weight)| format!("\n  {name:<28}{weight:>7.3}")).collect();
    terminal::print(&if json {
        json!(model).to_string()
    } else {
        format!("Fitted to {} charts. The weights:{weights}", model.charts)
    })?;
    Ok(ExitCode::SUCCESS)
}

fn report(LookScores { cases, prediction, left_out, floor, ceiling }: &LookScores) -> String {
    let rows = [
        ("the model", Some(*prediction)),
        ("cues fitted to the other pictures", *left_out),
        ("floor: the other pictures' mean map", Some(*floor)),
        ("ceiling: people with each other", *ceiling),
    ];
    let line = |(name, scores): (&str, Option<SaliencyScores>)| {
        scores.map(|SaliencyScores { cc, nss, auc, sim, kl }| {
            format!("\n{name:<36}{cc:>7.3}{nss:>7.3}{auc:>7.3}{sim:>7.3}{kl:>7.3}")
        })
    };
    format!("{:<36}     CC    NSS    AUC    SIM     KL", format!("{cases} cases"))
        + &String::from_iter(rows.into_iter().filter_map(line))
}

pub fn eval(Eval { points: Points { data, sigma }, model }: Eval, json: bool, seed: u64) -> Outcome {
    let progress = terminal::progress("Scoring the maps");
    let scores = chartsight::evaluate_attention(
        model.as_deref().map(chartsight::load_look).transpose()?,
        &data,
        sigma.into(),
        seed,
    )?;
    progress.finish_and_clear();
    terminal::print(&if json { json!(scores).to_string() } else { report(&scores) })?;
    Ok(ExitCode::SUCCESS)
}
