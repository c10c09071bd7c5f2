//! Training on where people looked, and telling literacy from it.

use std::path::Path;

use attention::{Cohort, Item, Lit2Sal, Sal2Lit, Tests, lit2sal, sal2lit};
use serde_json::json;

use crate::trained::{self, prepare, save};
use crate::{Choice, Error, LookModel, LookPredictor, LookScores, Result, open_study};

/// The name of the folder of the short test, in a model's own.
pub const SHORT_TEST: &str = "short-test";

fn is_study(data: &Path) -> bool {
    data.join("design.toml").exists()
}

/// A study's folder, a folder of points with their pictures, or a table of points alone.
fn cohort(data: &Path) -> Result<Cohort> {
    Ok(match () {
        () if is_study(data) => open_study(data)?.cohort()?,
        () if data.is_dir() => Cohort::of_folder(data)?,
        () => Cohort::of_points(data)?,
    })
}

fn with_pictures(data: &Path) -> Result<Cohort> {
    if data.is_dir() {
        cohort(data)
    } else {
        Err(Error::file(data, "give a study's folder, or a folder with points.csv and images"))
    }
}

/// The model of attention in the folder that `--model` names, or without a name the built-in one.
pub fn load_look(name: Option<&str>) -> Result<LookPredictor> {
    name.map_or_else(|| Ok(LookPredictor::default()), |name| Ok(LookPredictor::load(&Choice::folder(name)?)?))
}

/// Fits the weights of the cues to the points under `data`, blurred by `sigma` pixels, and writes them to a folder.
pub fn train_look(data: &Path, folder: &Path, sigma: f64) -> Result<LookModel> {
    prepare(folder, attention::FILE)?;
    let model = attention::train(with_pictures(data)?, sigma)?;
    save(folder, attention::FILE, format!("{:#}\n", json!(model)).as_bytes())?;
    Ok(model)
}

/// Scores a model of attention on the points under `data`.
pub fn evaluate_attention(model: &LookPredictor, data: &Path, sigma: f64, seed: u64) -> Result<LookScores> {
    Ok(attention::evaluate(with_pictures(data)?, model, sigma, seed)?)
}

/// Trains Lit2Sal, and writes it to a folder.
pub fn train_attention(
    data: &Path,
    folder: &Path,
    plan: &lit2sal::Plan,
    watch: &(dyn Fn(&str) + Sync),
) -> Result<lit2sal::Record> {
    trained::train(folder, lit2sal::FILES[0], watch, |run| {
        let (model, history) = Lit2Sal::train(&with_pictures(data)?, plan, run)?;
        Ok((lit2sal::FILES.into_iter().zip(model.files()?).rev().collect(), model.record, history))
    })
}

/// Trains Sal2Lit, and writes it to a folder. From a study, its charts also become a study of their own in [`SHORT_TEST`].
pub fn train_literacy(data: &Path, folder: &Path, plan: &sal2lit::Plan) -> Result<sal2lit::Record> {
    if folder.join(SHORT_TEST).join("answers.sqlite").exists() {
        return Err(Error::file(
            folder,
            "its short test has been opened, and needs the model that is there; choose another folder",
        ));
    }
    let cohort = with_pictures(data)?;
    let model = Sal2Lit::train(&cohort, plan)?;
    sal2lit::FILES.iter().zip(model.files()?).try_for_each(|(name, bytes)| save(folder, name, &bytes))?;
    let chosen = Vec::from_iter(cohort.cases.iter().filter(|case| model.record.charts.contains_key(&case.name)));
    study::short_test(&chosen, data)?
        .iter()
        .try_for_each(|(name, bytes)| save(&folder.join(SHORT_TEST), name, bytes))?;
    Ok(model.record)
}

/// The JSON that `chartsight literacy --json` prints: each person's level in each test, or the chart that they lack.
pub fn estimate_literacy(clicks: &Path, model: Option<&str>) -> Result<serde_json::Value> {
    let (model, cohort) = (Sal2Lit::load(&Choice::folder(model.ok_or(Error::NoLiteracyModel)?)?)?, cohort(clicks)?);
    let (record, all) = (&model.record, model.estimate(&cohort)?);
    if all.iter().all(|own| own.is_err()) {
        return Err(Error::file(
            clicks,
            format!(
                "nobody has points on each chart that the model needs: {}",
                Vec::from_iter(record.charts.keys().cloned()).join(", ")
            ),
        ));
    }
    let person = |(name, levels): (&String, Result<Vec<sal2lit::Level>, &str>)| match levels {
        Ok(levels) => {
            json!({"participant": name, "tests": serde_json::Value::from_iter(record.tests.keys().zip(levels.iter().map(|level| json!(level))))})
        }
        Err(chart) => json!({"participant": name, "missing": chart}),
    };
    let accuracy = serde_json::Value::from_iter(
        record.tests.iter().map(|(name, own)| (name, json!({"accuracy": own.accuracy, "chance": own.chance}))),
    );
    Ok(
        json!({"people": Vec::from_iter(cohort.people.iter().zip(all).map(person)), "levels": record.levels, "trained_on": record.people, "tests": accuracy}),
    )
}

/// The scores and their relations in a table of answers, or in the `responses.csv` of a folder.
pub fn evaluate_literacy(data: &Path) -> Result<Tests> {
    Ok(Tests::of(&Item::read(&if data.is_dir() { data.join("responses.csv") } else { data.into() })?))
}
