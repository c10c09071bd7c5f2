//! `chartsight train ask`, `chartsight train t5` and `chartsight eval ask`.

use std::path::PathBuf;
use std::time::Duration;

use chartsight::{Lessons, Scores, Selection, T5Plan, T5Record, Training};
use clap::Args;
use serde_json::json;

use super::minutes;
use crate::{Outcome, terminal};

#[derive(Args)]
struct Common {
    /// The folder to write the model to
    #[arg(short, long, value_name = "FOLDER")]
    output: PathBuf,
    /// Leave out the cases on tables whose file name holds this text
    #[arg(long, value_name = "TEXT")]
    without: Vec<String>,
    /// The most time that fitting may take
    #[arg(long, value_name = "N", value_parser = minutes)]
    minutes: Option<Duration>,
}

#[derive(Args)]
pub struct Train {
    /// A folder with a cases.jsonl, or a folder of such folders; only the train split is used
    data: PathBuf,
    #[command(flatten)]
    common: Common,
    /// Distil new word vectors from this BERT encoder: a folder, or a name on Hugging Face
    #[arg(long, value_name = "NAME")]
    base: Option<String>,
    /// How many questions to make up
    #[arg(long, value_name = "N", default_value_t = Training::default().generated)]
    generated: usize,
}

#[derive(Args)]
pub struct T5 {
    /// Each a folder with a cases.jsonl, or a folder of such folders; only the train split is used
    #[arg(required = true)]
    data: Vec<PathBuf>,
    #[command(flatten)]
    common: Common,
    /// The T5 to begin with: a folder, or a name on Hugging Face
    #[arg(long, default_value = "google/flan-t5-small", value_name = "NAME")]
    base: String,
    /// Train additions of this rank in place of the weights, which a large base may need
    #[arg(long, value_name = "RANK", num_args = 0..=1, default_missing_value = "16", value_parser = clap::value_parser!(u16).range(1..=512))]
    lora: Option<u16>,
    /// How many questions to make up
    #[arg(long, value_name = "N", default_value_t = 1000)]
    generated: usize,
    /// The most passes over the questions
    #[arg(long, default_value_t = 2, value_name = "N", value_parser = clap::value_parser!(u16).range(1..))]
    epochs: u16,
    /// The questions in a step
    #[arg(long, default_value_t = 12, value_name = "N", value_parser = clap::value_parser!(u16).range(1..))]
    batch: u16,
    /// The learning rate at the start [default: 0.0005, or 0.002 with --lora]
    #[arg(long, value_name = "NUMBER")]
    rate: Option<f32>,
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
    /// A folder that `train ask` or `train t5` wrote, as a path
    #[arg(long, value_name = "./FOLDER")]
    model: Option<String>,
    /// Have a T5 and the built-in model answer together
    #[arg(long, requires = "model")]
    together: bool,
    /// Write the answers as JSON Lines
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

pub fn t5(T5 { data, common, base, lora, generated, epochs, batch, rate }: T5, json: bool, seed: u64) -> Outcome {
    let (Common { output, without, minutes }, progress) = (common, terminal::progress("Training"));
    let source = Lessons { data, without, generated, seed };
    let plan = T5Plan {
        source,
        base,
        lora: lora.map(usize::from),
        epochs: epochs.into(),
        batch: batch.into(),
        rate,
        budget: minutes,
    };
    let record = chartsight::train_t5(&output, &plan, &|message| progress.set_message(terminal::inert(message)))?;
    progress.finish_and_clear();
    let T5Record { cases, generated, epochs, seconds, validation_loss: loss, .. } = record;
    let mut text = format!(
        "Trained on {cases} cases and {generated} made-up questions, for {epochs:.1} passes in {seconds:.0} s; the validation loss is {loss:.3}."
    );
    if let Some(Scores { cases, consistency, .. }) = record.held_out {
        let [one, three] = consistency.map(|share| share * 100.0);
        text += &format!(
            "\nOf the {cases} cases set aside, its first chart is right for {one:.1}% and one of three for {three:.1}%."
        );
    }
    terminal::tell(json, json!(record), text)
}

pub fn train(
    Train { data, common: Common { output, without, minutes }, base, generated }: Train,
    json: bool,
    seed: u64,
) -> Outcome {
    let progress = terminal::progress("Training");
    let training = Training { base, without, generated, budget: minutes, seed };
    let report = chartsight::train_ask(&data, &output, &training, &|message| progress.set_message(message.to_owned()))?;
    progress.finish_and_clear();
    let (cases, generated, loss) = (report.cases, report.generated, report.validation_loss);
    let text = format!("Trained on {cases} cases and {generated} made-up questions; the validation loss is {loss:.3}.");
    terminal::tell(json, json!(report), text)
}

pub fn eval(Eval { data, split, free_axes, time_units, model, together, output }: Eval, json: bool) -> Outcome {
    let progress = terminal::progress("Asking the questions");
    let model =
        if together { chartsight::load_together(model.as_deref()) } else { chartsight::load_model(model.as_deref()) }?;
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
    terminal::tell(json, json!(evaluation), table)
}
