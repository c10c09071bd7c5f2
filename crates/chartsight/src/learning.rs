//! Training, loading and evaluating models.

use std::path::Path;
use std::sync::Arc;

use crate::{
    Alignment, Error, Evaluation, Model, Output, PreferenceModel, PreferenceTraining, Report, Result, Selection,
    Training,
};

/// The folder that `--model` names.
fn folder(name: &str) -> Result<&Path> {
    let is_path = name.starts_with('.') || Path::new(name).is_absolute();
    if is_path { Ok(name.as_ref()) } else { Err(Error::UnknownModel(name.to_owned())) }
}

/// The question answerer that `--model` names, or without a name the built-in one.
pub fn load_model(name: Option<&str>) -> Result<Arc<Model>> {
    name.map_or_else(|| Ok(Model::embedded()), |name| Ok(Arc::new(Model::load(folder(name)?)?)))
}

/// The preference model that `--model` names, or without a name the built-in one.
pub fn load_preference(name: Option<&str>) -> Result<PreferenceModel> {
    name.map_or_else(|| Ok(PreferenceModel::embedded()), |name| Ok(PreferenceModel::load(folder(name)?)?))
}

/// Trains a preference model on the sets under `data`, and writes it to a folder.
pub fn train_preference(data: &Path, folder: &Path, training: &PreferenceTraining) -> Result<PreferenceModel> {
    let model = preference::train(data, training)?;
    std::fs::create_dir_all(folder).map_err(|error| Error::file(folder, error))?;
    Output::new(&folder.join(preference::FILE), [])?.write(model.to_json().as_bytes())?;
    Ok(model)
}

/// Sets a model's choices beside those of the people in the sets under `data`.
pub fn evaluate_preference(model: &PreferenceModel, data: &Path, seed: u64) -> Result<Alignment> {
    Ok(preference::evaluate(model, data, seed)?)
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
