//! The researcher's side of studies.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::SystemTime;

use axum::Json;
use axum::extract::{Path, Query};
use axum::http::header;
use axum::response::{Html, IntoResponse, Response};
use chartsight::{STUDY_KINDS, Study, Venue};
use serde::Deserialize;
use serde_json::json;

use crate::failure::{Body, Failure, Result};
use crate::{Shared, files, work};

const DESIGN: &str = "design.toml";
/// A report has its style and figures inline, and no script.
const REPORT_POLICY: &str =
    "default-src 'none'; style-src 'unsafe-inline'; img-src data:; sandbox; frame-ancestors 'none'";

/// A study as its design stood at some time. An edit that cannot be used leaves the last good one open.
#[derive(Default)]
struct Opened {
    edited: Option<SystemTime>,
    venue: Option<Arc<Venue>>,
    problem: Option<String>,
    /// The file that the venue writes to.
    store: Option<PathBuf>,
}

pub struct Studies {
    folder: PathBuf,
    opened: Mutex<HashMap<String, Arc<Mutex<Opened>>>>,
}

/// A name is never a path.
fn is_name(name: &str) -> bool {
    (1..=60).contains(&name.len()) && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte))
}

impl Studies {
    pub fn new(folder: PathBuf) -> Self {
        Self { folder, opened: Mutex::default() }
    }

    fn study(&self, name: &str) -> Result<Study> {
        Ok(chartsight::open_study(&self.find(name)?.0)?)
    }

    /// A study's folder, and when its design was last edited.
    fn find(&self, name: &str) -> Result<(PathBuf, SystemTime)> {
        let edited = |folder: PathBuf| {
            Some((folder.clone(), folder.join(DESIGN).metadata().and_then(|file| file.modified()).ok()?))
        };
        is_name(name).then(|| self.folder.join(name)).and_then(edited).ok_or(Failure::missing("study"))
    }

    /// Where people take part in a study, and why its design's file cannot be used.
    pub fn venue(&self, name: &str) -> Result<(Option<Arc<Venue>>, Option<String>)> {
        let (_, edited) = self.find(name)?;
        let opened = self.opened.lock().unwrap_or_else(PoisonError::into_inner).entry(name.into()).or_default().clone();
        let mut opened = opened.lock().unwrap_or_else(PoisonError::into_inner);
        // An owner may clear a pilot by deleting its store, and answers written to a deleted file would be lost.
        if opened.store.as_ref().is_some_and(|store| !store.exists()) {
            *opened = Opened::default();
        }
        if opened.edited.replace(edited) != Some(edited) {
            match self.study(name).and_then(|study| Ok((study.files(), Venue::new(study)?))) {
                Ok(([_, store], venue)) => {
                    (opened.venue, opened.store, opened.problem) = (Some(venue.into()), Some(store), None)
                }
                Err(Failure(_, problem)) => opened.problem = Some(problem),
            }
        }
        Ok((opened.venue.clone(), opened.problem.clone()))
    }

    /// Has the next request try again a design that could not be used, whose cause may lie in another file.
    fn retry(&self, name: &str) {
        let opened = self.opened.lock().unwrap_or_else(PoisonError::into_inner).get(name).cloned();
        opened
            .iter()
            .filter_map(|opened| opened.lock().ok())
            .filter(|opened| opened.problem.is_some())
            .for_each(|mut opened| opened.edited = None);
    }
}

pub async fn list(app: Shared) -> Result {
    let names = std::fs::read_dir(&app.studies.folder)
        .into_iter()
        .flatten()
        .flatten()
        .filter_map(|entry| entry.file_name().into_string().ok());
    let names = std::collections::BTreeSet::from_iter(names.filter(|name| app.studies.find(name).is_ok()));
    Ok(Json(
        json!({"studies": names, "kinds": STUDY_KINDS, "is_open": app.guard.is_open, "public_url": app.guard.public_url.as_ref().map(|url| url.as_str())}),
    ))
}

#[derive(Deserialize)]
pub struct New {
    name: String,
    kind: String,
}

pub async fn create(app: Shared, Body(New { name, kind }): Body<New>) -> Result {
    if !is_name(&name) {
        return Err(Failure::unfit("a study's name is up to 60 letters, digits, hyphens and underscores"));
    }
    work::long(&work::OTHERS, move |_| Ok(Json(json!({"name": name, "trials": chartsight::create_study(&kind, &app.studies.folder.join(&name), 0)?.trials()?})))).await
}

pub async fn roster(app: Shared, Path(name): Path<String>) -> Result {
    work::quick(move || {
        app.studies.retry(&name);
        let ((venue, problem), study) = (app.studies.venue(&name)?, app.studies.study(&name)?);
        let mut roster = study.roster()?;
        (roster["title"], roster["problem"]) =
            (json!(venue.map(|venue| venue.welcome()["title"].take())), json!(problem));
        roster["design"] = std::path::absolute(&study.files()[0]).map_err(Failure::internal)?.to_string_lossy().into();
        Ok(Json(roster))
    })
    .await
}

#[derive(Deserialize)]
pub struct Form {
    format: Option<String>,
    #[serde(default)]
    ids: bool,
}

pub async fn report(
    app: Shared,
    Path(name): Path<String>,
    Query(Form { format, .. }): Query<Form>,
) -> Result<Response> {
    let report = work::long(&work::OTHERS, move |_| Ok(app.studies.study(&name)?.report(0)?)).await?;
    match format.as_deref() {
        None | Some("html") => {
            Ok(([(header::CONTENT_SECURITY_POLICY, REPORT_POLICY)], Html(report.to_html())).into_response())
        }
        Some("json") => Ok(Json(report.to_json()).into_response()),
        Some(_) => Err(Failure::unfit("the format is html or json")),
    }
}

pub async fn export(
    app: Shared,
    Path(name): Path<String>,
    Query(Form { format, ids }): Query<Form>,
) -> Result<Response> {
    let bytes = work::long(&work::OTHERS, move |_| match format.as_deref() {
        None | Some("csv") => Ok(app.studies.study(&name)?.to_csv(ids)?),
        Some("jsonl") => Ok(app.studies.study(&name)?.to_json_lines(ids)?),
        Some(_) => Err(Failure::unfit("the format is csv or jsonl")),
    });
    Ok(files::download(bytes.await?, &[]))
}

pub async fn forget(app: Shared, Path((study, name)): Path<(String, String)>) -> Result {
    work::quick(move || Ok(Json(json!({"answers": app.studies.study(&study)?.forget(&name)?})))).await
}
