//! Training, loading and evaluating models.

use std::path::Path;
use std::sync::Arc;

use crate::{Error, Evaluation, Model, Output, Report, Result, Selection, Training};

/// The model that `--model` names, or without a name the built-in one.
pub fn load_model(name: Option<&str>) -> Result<Arc<Model>> {
    match name {
        None => Ok(Model::embedded()),
        Some(name) if name.starts_with('.') || Path::new(name).is_absolute() => {
            Ok(Arc::new(Model::load(name.as_ref())?))
        }
        Some(name) => Err(Error::UnknownModel(name.to_owned())),
    }
}

/// Trains the question answerer on the sets under `data`, and writes it to a folder.
pub fn train_ask(data: &Path, folder: &Path, training: &Training, watch: &(dyn Fn(&str) + Sync)) -> Result<Report> {
    std::fs::create_dir_all(folder).map_err(|error| Error::file(folder, error))?;
    let (model, report) = ask::train(data, training, watch)?;
    model.files().iter().try_for_each(|(name, bytes)| Output::new(&folder.join(name), [])?.write(bytes))?;
    Ok(report)
}

/// Scores a model on a set of questions, and writes its answers as JSON Lines if a file is given.
pub fn evaluate_ask(
    model: &Arc<Model>,
    data: &Path,
    selection: &Selection,
    answers: Option<&Path>,
) -> Result<Evaluation> {
    let output = answers.map(|path| Output::new(path, [data, &data.join("cases.jsonl")])).transpose()?;
    let evaluation = ask::evaluate(model, data, selection)?;
    if let Some(output) = output {
        let lines: String =
            evaluation.predictions.iter().map(|prediction| serde_json::json!(prediction).to_string() + "\n").collect();
        output.write(lines.as_bytes())?;
    }
    Ok(evaluation)
}
