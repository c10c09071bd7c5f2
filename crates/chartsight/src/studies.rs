//! Studies, joined to the readers of files and to the models that may answer them.

use std::path::{Path, PathBuf};

use study::{Loader, Predictor, Study};

use crate::format::by_ending;
use crate::{Error, Figure, Graph, Judge, Output, Result, StudyReport, TakeawayModel};

const LOADER: Loader = Loader {
    graph: |path| {
        Graph::open(path, &Default::default()).map(|graph| graph.network().clone()).map_err(|error| error.to_string())
    },
    chart: |path| Figure::load(path).map(|figure| figure.plot).map_err(|error| error.to_string()),
};

/// Makes a study of one of the [`crate::STUDY_KINDS`], with its trials and their pictures.
///
/// ```
/// use chartsight::{Predictor, Trials};
///
/// let folder = tempfile::tempdir().unwrap();
/// let mut study = chartsight::create_study("takeaways", folder.path(), 0)?;
/// study.run(&Predictor::default(), &Trials { limit: Some(5), ..Trials::default() }, &|_| {})?;
/// assert_eq!(study.report(0)?.answers, 5);
/// # Ok::<(), chartsight::Error>(())
/// ```
pub fn create_study(kind: &str, folder: &Path, seed: u64) -> Result<Study> {
    Ok(Study::create(kind, folder, seed, LOADER)?)
}

/// Opens a study's folder.
pub fn open_study(folder: &Path) -> Result<Study> {
    Ok(Study::open(folder, LOADER)?)
}

/// The predictor with whichever trained models a folder holds.
pub fn load_predictor(folder: &Path) -> Result<Predictor> {
    let [has_takeaways, has_preference] = [folder.join(takeaway::FILE).exists(), Judge::is_in(folder)];
    if !has_takeaways && !has_preference {
        return Err(Error::file(folder, "it holds no model of takeaways or of preference"));
    }
    Ok(Predictor {
        name: folder.file_name().unwrap_or_default().to_string_lossy().into(),
        takeaways: if has_takeaways { TakeawayModel::load(folder)? } else { TakeawayModel::embedded() },
        preference: if has_preference { Judge::load(folder)? } else { Judge::default() },
    })
}

fn write(study: &Study, path: &Path, bytes: &[u8]) -> Result<()> {
    Output::new(path, study.files().iter().map(PathBuf::as_path))?.write(bytes)
}

/// Writes a report to an `.html` or `.json` file.
pub fn write_report(study: &Study, report: &StudyReport, path: &Path) -> Result<()> {
    let is_page = by_ending(path, &[(".html", true), (".json", false)])?;
    write(study, path, if is_page { report.to_html() } else { format!("{:#}\n", report.to_json()) }.as_bytes())
}

/// Writes a study's answers to a `.csv` or `.jsonl` file, and only with `has_ids` the ids by which people were recruited.
pub fn export_study(study: &Study, path: &Path, has_ids: bool) -> Result<()> {
    let is_csv = by_ending(path, &[(".csv", true), (".jsonl", false)])?;
    write(study, path, &if is_csv { study.to_csv(has_ids) } else { study.to_json_lines(has_ids) }?)
}
