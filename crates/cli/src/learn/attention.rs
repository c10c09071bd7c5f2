//! `chartsight train look`, `chartsight train attention` and `chartsight eval attention`.

use std::path::PathBuf;
use std::process::ExitCode;

use chartsight::{LookScores, SaliencyScores, lit2sal};
use clap::Args;
use serde_json::json;

use crate::{Outcome, terminal};

#[derive(Args)]
pub struct Points {
    /// A study's folder, or one with points.csv, images and perhaps tasks.csv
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
pub struct Train {
    /// A study's folder, or one with points.csv, images, and perhaps tasks.csv and scores.csv
    data: PathBuf,
    /// The folder to write the model to
    #[arg(short, long, value_name = "FOLDER")]
    output: PathBuf,
    /// The Swin that encodes pictures: a folder, or a name on Hugging Face
    #[arg(long, default_value = lit2sal::BASES[0], value_name = "NAME")]
    base: String,
    /// The BERT that encodes questions
    #[arg(long, default_value = lit2sal::BASES[1], value_name = "NAME")]
    text_base: String,
    /// The test whose scores to learn from [default: the first, if there are any]
    #[arg(long, value_name = "NAME")]
    test: Option<String>,
    /// The most passes over the charts
    #[arg(long, default_value_t = 100, value_parser = clap::value_parser!(u16).range(1..))]
    epochs: u16,
    /// Stop training after this long
    #[arg(long, value_parser = super::minutes)]
    minutes: Option<std::time::Duration>,
}

pub fn train(Train { data, output, base, text_base, test, epochs, minutes }: Train, json: bool, seed: u64) -> Outcome {
    // The model must find a folder again from wherever it is used.
    let bases = [base, text_base]
        .map(|name| std::fs::canonicalize(&name).map_or(name, |folder| folder.to_string_lossy().into()));
    let (plan, progress) = (
        lit2sal::Plan { bases, test, epochs: epochs.into(), budget: minutes, seed },
        terminal::progress("Reading the points"),
    );
    let record =
        chartsight::train_attention(&data, &output, &plan, &|message| progress.set_message(terminal::inert(message)))?;
    progress.finish_and_clear();
    let rows = [
        ("people left out of training", Some(record.held_out)),
        ("the same, with no literacy given", record.test.as_ref().map(|_| record.without_literacy)),
    ];
    terminal::print(&if json {
        json!(record).to_string()
    } else {
        table(&format!("{} people, {} passes", record.people, record.epochs), &rows)
    })?;
    Ok(ExitCode::SUCCESS)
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
    table(&format!("{cases} cases"), &rows)
}

fn table(heading: &str, rows: &[(&str, Option<SaliencyScores>)]) -> String {
    let line = |(name, scores): (&str, Option<SaliencyScores>)| {
        scores.map(|SaliencyScores { cc, nss, auc, sim, kl }| {
            format!("\n{name:<36}{cc:>7.3}{nss:>7.3}{auc:>7.3}{sim:>7.3}{kl:>7.3}")
        })
    };
    format!("{heading:<36}     CC    NSS    AUC    SIM     KL")
        + &String::from_iter(rows.iter().copied().filter_map(line))
}

pub fn eval(Eval { points: Points { data, sigma }, model }: Eval, json: bool, seed: u64) -> Outcome {
    let progress = terminal::progress("Scoring the maps");
    let scores = chartsight::evaluate_attention(&chartsight::load_look(model.as_deref())?, &data, sigma.into(), seed)?;
    progress.finish_and_clear();
    terminal::print(&if json { json!(scores).to_string() } else { report(&scores) })?;
    Ok(ExitCode::SUCCESS)
}
