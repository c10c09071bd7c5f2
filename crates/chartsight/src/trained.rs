//! The folder that a training writes.

use std::path::Path;

use neural::{File, History, Run};
use serde_json::json;

use crate::{Error, Output, Plot, Result};

/// Models that are written in a pretrained one's own files.
const FINE_TUNED: [&str; 2] = [ask::T5_FILE, preference::JUDGE_FILE];
/// Models of which one folder can hold only one, since the same flag names either or their files have the same names.
const RIVALS: [[&str; 2]; 4] = [
    [ask::RANKER_FILE, ask::T5_FILE],
    [preference::FILE, preference::JUDGE_FILE],
    [attention::FILE, attention::lit2sal::FILES[0]],
    FINE_TUNED,
];
const MOST_POINTS: usize = 200;

pub(crate) fn save(folder: &Path, name: &str, bytes: &[u8]) -> Result<()> {
    let path = folder.join(name);
    std::fs::create_dir_all(path.with_file_name("")).map_err(|error| Error::file(folder, error))?;
    Output::new(&path, [])?.write(bytes)
}

/// Makes the folder for the model that is known by the file `record`, before any long work.
pub(crate) fn prepare(folder: &Path, record: &str) -> Result<()> {
    let has = |file: &str| folder.join(file).exists();
    let is_taken =
        RIVALS.iter().filter(|pair| pair.contains(&record)).flatten().any(|&other| other != record && has(other));
    // A pretrained model's own folder has the files that a fine-tuned one would replace.
    if is_taken || FINE_TUNED.contains(&record) && has("config.json") && !has(record) {
        return Err(Error::file(folder, "it holds another kind of model; choose another folder"));
    }
    std::fs::create_dir_all(folder).map_err(|error| Error::file(folder, error))
}

/// Whether a folder holds a stopped training and no model. A training writes its record after its weights, and its checkpoints
/// stay if another model is then trained there.
pub(crate) fn is_unfinished(folder: &Path) -> bool {
    let mut records = RIVALS.into_iter().flatten().chain([takeaway::FILE, attention::sal2lit::FILES[0]]);
    folder.join(neural::CHECKPOINTS).exists() && !records.any(|record| folder.join(record).exists())
}

fn curve(History { epochs, steps, steps_in_pass, sets_none_aside, .. }: &History) -> Result<String> {
    let (size, pass) = (steps.len().div_ceil(MOST_POINTS).max(steps_in_pass / 12).max(1), |steps: usize| {
        steps as f64 / *steps_in_pass as f64
    });
    let row = |series: &str, step: usize, loss: f64| json!({"Passes": pass(step.min(steps.len())), "Loss": loss, "On": series});
    let learnt = steps
        .chunks(size)
        .zip(1..)
        .map(|(own, at)| row("what it learns from", at * size, f64::from(own.iter().sum::<f32>()) / own.len() as f64));
    let label = if *sets_none_aside { "all of that, after each pass" } else { "what is set aside" };
    let checked = epochs.iter().map(|epoch| row(label, epoch.number * steps_in_pass, epoch.validation_loss));
    let number = |field: &str| json!({"field": field, "type": "quantitative"});
    let spec = json!({
        "data": {"values": Vec::from_iter(learnt.chain(checked))},
        "mark": "line",
        "encoding": {"x": number("Passes"), "y": number("Loss"), "color": {"field": "On", "type": "nominal", "sort": null}},
    });
    Ok(Plot::from_vega_lite(&spec, &|_| Err("its data are inline".into()))?
        .headlined("The loss as it trained")
        .scene()
        .to_svg())
}

/// Runs a training with its checkpoints in the folder, and writes its files and its loss curve there.
pub(crate) fn train<Record>(
    folder: &Path,
    record: &str,
    watch: &(dyn Fn(&str) + Sync),
    train: impl FnOnce(&Run) -> Result<(Vec<File>, Record, History)>,
) -> Result<Record> {
    prepare(folder, record)?;
    let run = Run { folder: Some(folder), writing: Some(&crate::output::WRITING), watch, ..Run::default() };
    let (files, record, history) = train(&run)?;
    files.iter().try_for_each(|(name, bytes)| save(folder, name, bytes))?;
    run.finish();
    save(folder, "loss.svg", curve(&history)?.as_bytes())?;
    Ok(record)
}
