//! `chartsight train ask` and `chartsight eval ask`.

use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use chartsight::{Scores, Selection, Training};
use clap::Args;
use serde_json::json;

use super::minutes;
use crate::{Outcome, terminal};

#[derive(Args)]
pub struct Train {
    /// A folder with a cases.jsonl, or a folder of such folders; only the train split is used
    data: PathBuf,
    /// The folder to write the model to
    #[arg(short, long, value_name = "FOLDER")]
    output: PathBuf,
    /// Distil new word vectors from this BERT encoder: a folder, or a name on Hugging Face
    #[arg(long, value_name = "NAME")]
    base: Option<String>,
    /// Leave out the cases on tables whose file name holds this text
    #[arg(long, value_name = "TEXT")]
    without: Vec<String>,
    /// How many questions to make up
    #[arg(long, value_name = "N", default_value_t = Training::default().generated)]
    generated: usize,
    /// The most time that fitting may take
    #[arg(long, value_name = "N", value_parser = minutes)]
    minutes: Option<Duration>,
}

#[derive(Args)]
pub struct Eval {
    /// A cases.jsonl, or the folder that holds it
    data: PathBuf,
    /// Score only this split [default: all but train]
    #[arg(long, value_name = "NAME")]
    split: Option<String>,
    /// Let x and y swap for any mark
    #[arg(long)]
    free_axes: bool,
    /// Compare time units too
    #[arg(long)]
    time_units: bool,
    /// A folder that `train ask` wrote, as a path
    #[arg(long, value_name = "./FOLDER")]
    model: Option<String>,
    /// Write the answers as JSON Lines
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

pub fn train(Train { data, output, base, without, generated, minutes }: Train, json: bool, seed: u64) -> Outcome {
    let progress = terminal::progress("Training");
    let training = Training { base, without, generated, budget: minutes, seed };
    let report = chartsight::train_ask(&data, &output, &training, &|message| progress.set_message(message.to_owned()))?;
    progress.finish_and_clear();
    let (cases, generated, loss) = (report.cases, report.generated, report.validation_loss);
    let text = format!("Trained on {cases} cases and {generated} made-up questions; the validation loss is {loss:.3}.");
    terminal::print(&if json { json!(report).to_string() } else { text })?;
    Ok(ExitCode::SUCCESS)
}

pub fn eval(Eval { data, split, free_axes, time_units, model, output }: Eval, json: bool) -> Outcome {
    let progress = terminal::progress("Asking the questions");
    let model = chartsight::load_model(model.as_deref())?;
    let evaluation =
        chartsight::evaluate_ask(&model, &data, &Selection { split, free_axes, time_units }, output.as_deref())?;
    progress.finish_and_clear();
    let line = |name: &str, scores: &Scores| {
        let pairs = [scores.consistency, scores.rouge_l, scores.bleu]
            .map(|[one, three]| format!("{:>8.1}% /{:>5.1}%", one * 100.0, three * 100.0));
        format!("{name:<14}{:>6}{}", scores.cases, pairs.concat())
    };
    let header = format!("{:<14}{:>6}{:>17}{:>17}{:>17}", "top 1 / top 3", "cases", "consistency", "ROUGE-L", "BLEU");
    let table = [header, line("all", &evaluation.all), line("without pies", &evaluation.without_pies)].join("\n");
    terminal::print(&if json { json!(evaluation).to_string() } else { table })?;
    Ok(ExitCode::SUCCESS)
}
