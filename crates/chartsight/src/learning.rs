//! Training, loading and evaluating models.

use std::path::Path;
use std::sync::Arc;

use crate::trained::{self, prepare, save};
use crate::{
    Alignment, Choice, ClaimScores, Evaluation, Judge, Model, Output, PreferenceModel, PreferenceTraining, Report,
    Result, Selection, Split, T5Plan, T5Record, TakeawayModel, TakeawayScores, Training, VisionPlan, VisionRecord,
};

pub(crate) fn lines(objects: impl Iterator<Item = serde_json::Value>) -> String {
    objects.map(|object| object.to_string() + "\n").collect()
}

/// The question answerer that `--model` names, or without a name the built-in one.
pub fn load_model(name: Option<&str>) -> Result<Arc<Model>> {
    name.map_or_else(|| Ok(Model::embedded()), |name| Ok(Arc::new(Model::load(&Choice::folder(name)?)?)))
}

/// The T5 that `--model` names, answering together with the built-in model.
pub fn load_together(name: Option<&str>) -> Result<Arc<Model>> {
    Ok(Arc::new(Model::load(&Choice::folder(name.ok_or(ask::Error::NoT5)?)?)?.together()?))
}

/// The judge of drawings that `--model` names, or without a name the built-in one.
pub fn load_preference(name: Option<&str>) -> Result<Judge> {
    name.map_or_else(|| Ok(Judge::default()), |name| Ok(Judge::load(&Choice::folder(name)?)?))
}

/// Trains DINOv2 on the choices under `data`, and writes it to a folder. Run again after a stop, it goes on from its checkpoint.
pub fn train_judge(
    data: &Path,
    folder: &Path,
    plan: &VisionPlan,
    watch: &(dyn Fn(&str) + Sync),
) -> Result<VisionRecord> {
    trained::train(folder, preference::JUDGE_FILE, watch, |run| Ok(preference::Vision::train(data, plan, run)?))
}

/// Fine-tunes a T5 on the six steps, and writes it to a folder. Run again after a stop, it goes on from its checkpoint.
pub fn train_t5(folder: &Path, plan: &T5Plan, watch: &(dyn Fn(&str) + Sync)) -> Result<T5Record> {
    trained::train(folder, ask::T5_FILE, watch, |run| Ok(ask::train_t5(plan, run)?))
}

/// Trains a preference model on the sets under `data`, and writes it to a folder.
pub fn train_preference(data: &Path, folder: &Path, training: &PreferenceTraining) -> Result<PreferenceModel> {
    prepare(folder, preference::FILE)?;
    let model = preference::train(data, training)?;
    save(folder, preference::FILE, model.to_json().as_bytes())?;
    Ok(model)
}

/// Sets a model's choices beside those of the people in the sets under `data`.
pub fn evaluate_preference(model: &Judge, data: &Path, seed: u64) -> Result<Alignment> {
    Ok(preference::evaluate(model, data, seed)?)
}

/// Trains the built-in kind of question answerer on the sets under `data`, and writes it to a folder.
pub fn train_ask(data: &Path, folder: &Path, training: &Training, watch: &(dyn Fn(&str) + Sync)) -> Result<Report> {
    prepare(folder, ask::RANKER_FILE)?;
    let (model, report) = ask::train(data, training, watch)?;
    model.files().iter().try_for_each(|(name, bytes)| save(folder, name, bytes))?;
    Ok(report)
}

/// Scores a model on a set of questions, and writes its answers as JSON Lines if a file is given.
pub fn evaluate_ask(
    model: &Arc<Model>,
    data: &Path,
    selection: &Selection,
    answers: Option<&Path>,
) -> Result<Evaluation> {
    let output = answers.map(|path| Output::new(path, ask::inputs(data)?.iter().map(|own| &**own))).transpose()?;
    let evaluation = ask::evaluate(model, data, selection)?;
    if let Some(output) = output {
        output
            .write(lines(evaluation.predictions.iter().map(|prediction| serde_json::json!(prediction))).as_bytes())?;
    }
    Ok(evaluation)
}

/// The model of takeaways that `--model` names, or without a name the built-in one.
pub fn load_takeaways(name: Option<&str>) -> Result<TakeawayModel> {
    name.map_or_else(|| Ok(TakeawayModel::embedded()), |name| Ok(TakeawayModel::load(&Choice::folder(name)?)?))
}

/// Fits a model of takeaways to people's distributions under `data`, and writes it to a folder.
pub fn train_takeaways(data: &Path, folder: &Path) -> Result<TakeawayModel> {
    let model = takeaway::train(data)?;
    save(folder, takeaway::FILE, model.to_json().as_bytes())?;
    Ok(model)
}

/// Sets a model's predictions, and any other readers under `data`, beside people.
pub fn evaluate_takeaways(model: &TakeawayModel, data: &Path) -> Result<TakeawayScores> {
    Ok(takeaway::evaluate_takeaways(model, data)?)
}

/// Scores the checker on the labelled claims under `data`, and writes its verdicts as JSON Lines if a file is given.
pub fn evaluate_claims(data: &Path, split: Split, seed: u64, verdicts: Option<&Path>) -> Result<Vec<ClaimScores>> {
    let sets = takeaway::evaluate_claims(data, split, seed)?;
    if let Some(path) = verdicts {
        let outcomes = sets.iter().flat_map(|set| &set.outcomes).map(|outcome| serde_json::json!(outcome));
        Output::new(path, sets.iter().map(|set| &*set.path))?.write(lines(outcomes).as_bytes())?;
    }
    Ok(sets)
}
