//! The participant's side of a study. Anyone who can reach the server can reach this.

use std::net::SocketAddr;

use axum::Json;
use axum::extract::{ConnectInfo, Path};
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{IntoResponse, Response};
use chartsight::{Recruitment, StudyError, Venue};
use serde::Deserialize;
use serde_json::json;

use crate::failure::{Body, Failure, Result};
use crate::{Shared, guard, work};

/// A participant is told nothing of the server's files or the design. The owner's terminal is.
async fn visit<T: Send + 'static>(
    app: Shared,
    study: String,
    call: impl FnOnce(&Venue) -> std::result::Result<T, StudyError> + Send + 'static,
) -> Result<T> {
    work::quick(move || {
        let venue =
            app.studies.venue(&study)?.0.ok_or(Failure(StatusCode::CONFLICT, "this study is not open".into()))?;
        call(&venue).map_err(|error| match error {
            StudyError::Response(_) => Failure::unfit(error),
            StudyError::Closed(_) => Failure(StatusCode::CONFLICT, error.to_string()),
            StudyError::Stranger => Failure(StatusCode::UNAUTHORIZED, error.to_string()),
            _ => {
                eprintln!("error: {study}: {error}");
                Failure::internal("the server could not do that")
            }
        })
    })
    .await
}

fn token(app: &Shared, headers: &HeaderMap) -> Result<String> {
    let token = guard::bearer(headers).unwrap_or_default();
    app.guard.participants.check(&twox_hash::XxHash3_64::oneshot(token.as_bytes())).map(|()| token.to_owned())
}

pub async fn welcome(app: Shared, Path(study): Path<String>) -> Result {
    visit(app, study, |venue| Ok(Json(venue.welcome()))).await
}

pub async fn join(
    app: Shared,
    Path(study): Path<String>,
    ConnectInfo(peer): ConnectInfo<SocketAddr>,
    Body(recruitment): Body<Recruitment>,
) -> Result {
    app.guard.joins.check(&peer.ip())?;
    visit(app, study, move |venue| Ok(Json(json!({"token": venue.join(&recruitment)?})))).await
}

pub async fn page(app: Shared, Path(study): Path<String>, headers: HeaderMap) -> Result {
    let token = token(&app, &headers)?;
    visit(app, study, move |venue| venue.page(&token).map(Json)).await
}

#[derive(Deserialize)]
pub struct Answer {
    number: usize,
    response: chartsight::Response,
}

pub async fn answer(
    app: Shared,
    Path(study): Path<String>,
    headers: HeaderMap,
    Body(Answer { number, response }): Body<Answer>,
) -> Result {
    let token = token(&app, &headers)?;
    visit(app, study, move |venue| venue.answer(&token, number, &response).map(Json)).await
}

pub async fn picture(app: Shared, Path((study, name)): Path<(String, String)>) -> Result<Response> {
    let png = visit(app, study, move |venue| venue.picture(&name)).await?.ok_or(Failure::missing("picture"))?;
    Ok(([(header::CONTENT_TYPE, "image/png"), (header::CACHE_CONTROL, "private, max-age=86400, immutable")], png)
        .into_response())
}
