//! `chartsight train preference`, `chartsight train judge` and `chartsight eval preference`.

use std::path::PathBuf;
use std::time::Duration;

use chartsight::{Alignment, PreferenceTraining, VisionPlan};
use clap::Args;
use serde_json::json;

use super::{minutes, percent};
use crate::{Outcome, terminal};

#[derive(Args)]
pub struct Train {
    /// A folder with a choices.csv and its drawings, or a folder of such folders
    data: PathBuf,
    /// The folder to write the model to
    #[arg(short, long, value_name = "FOLDER")]
    output: PathBuf,
    /// The most time that fitting may take
    #[arg(long, value_name = "N", value_parser = minutes)]
    minutes: Option<Duration>,
}

#[derive(Args)]
pub struct Judge {
    #[command(flatten)]
    common: Train,
    /// The DINOv2 to begin with: a folder, or a name on Hugging Face
    #[arg(long, default_value = "facebook/dinov2-small", value_name = "NAME")]
    base: String,
    /// How many of its last blocks to train with the head
    #[arg(long, default_value_t = 0, value_name = "N")]
    blocks: usize,
    /// The most parts that the graphs are split into, to score each by a training without it [default: 10, or 3 with --blocks]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(3..))]
    folds: Option<u8>,
    /// The most passes over the graphs [default: 40, or 8 with --blocks]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..))]
    epochs: Option<u16>,
}

pub fn judge(
    Judge { common: Train { data, output, minutes }, base, blocks, folds, epochs }: Judge,
    json: bool,
    seed: u64,
) -> Outcome {
    let (usual, progress) = (if blocks == 0 { (10, 40) } else { (3, 8) }, terminal::progress("Reading the choices"));
    let plan = VisionPlan {
        base,
        blocks,
        folds: folds.unwrap_or(usual.0).into(),
        epochs: epochs.unwrap_or(usual.1).into(),
        budget: minutes,
        seed,
    };
    let mut record =
        chartsight::train_judge(&data, &output, &plan, &|message| progress.set_message(terminal::inert(message)))?;
    progress.finish_and_clear();
    record.held_out.clear();
    let (choices, graphs, alignment) = (record.choices, record.graphs, percent(record.alignment));
    terminal::tell(
        json,
        json!(record),
        format!(
            "Trained on {choices} choices on {graphs} graphs. On graphs left out, its alignment with those choices is {alignment}."
        ),
    )
}

#[derive(Args)]
pub struct Eval {
    /// A folder with a drawings.jsonl and a choices.csv, or a folder of such folders
    data: PathBuf,
    /// A folder that `train preference` or `train judge` wrote, as a path
    #[arg(long, value_name = "./FOLDER")]
    model: Option<String>,
}

pub fn train(Train { data, output, minutes }: Train, json: bool, seed: u64) -> Outcome {
    let progress = terminal::progress("Training");
    let model = chartsight::train_preference(&data, &output, &PreferenceTraining { budget: minutes, seed })?;
    progress.finish_and_clear();
    let (choices, graphs, exemplars) = (model.choices, model.graphs, model.exemplars);
    let weights: String = model.weights.iter().map(|(name, weight)| format!("\n  {name:<28}{weight:.3}")).collect();
    terminal::tell(
        json,
        json!({"choices": choices, "graphs": graphs, "exemplars": exemplars, "weights": model.weights}),
        format!(
            "Trained on {choices} choices on {graphs} graphs, and on {exemplars} authors' drawings. The weights:{weights}"
        ),
    )
}

fn report(alignment: &Alignment) -> String {
    let Alignment { choices, people, held_out, graphs, calibration_error, log_loss, .. } = alignment;
    let row = |name: &str, model: &str, people: &str| format!("{name:<44}{model:>20}{people:>20}");
    let both = |name: &str, model, people| row(name, &percent(model), &percent(people));
    let mut lines = vec![
        format!(
            "{choices} choices by {people} people on {} graphs. Intervals are 95%, resampled by graph.",
            graphs.len()
        ),
        format!(
            "The model was trained on {held_out} of the graphs; each of those is scored by weights fitted without it.\n"
        ),
        row("alignment", "model to people", "people to people"),
        both("all choices", alignment.exact.model_to_people, alignment.exact.people_to_people),
        match alignment.merged {
            Some(merged) => both("near-equal drawings merged", merged.model_to_people, merged.people_to_people),
            None => "near-equal drawings cannot be merged, since none share their node numbers".into(),
        },
        row("picking the least stress", &percent(alignment.least_stress), "") + "\n",
    ];
    lines.extend(alignment.curve.iter().map(|point| {
        let [threshold, kept, mean] = [point.threshold, point.kept, point.confidence].map(|share| share * 100.0);
        let name = format!("confidence ≥ {threshold:.0}%: keeps {kept:>3.0}%, mean {mean:.1}%");
        both(&name, point.agreement.model_to_people, point.agreement.people_to_people)
    }));
    lines.push(format!("\nCalibration error {:.1} points; log loss {log_loss:.3}.", calibration_error * 100.0));
    lines.join("\n")
}

pub fn eval(Eval { data, model }: Eval, json: bool, seed: u64) -> Outcome {
    let progress = terminal::progress("Measuring the drawings");
    let alignment = chartsight::evaluate_preference(&chartsight::load_preference(model.as_deref())?, &data, seed)?;
    progress.finish_and_clear();
    terminal::tell(json, json!(alignment), report(&alignment))
}
