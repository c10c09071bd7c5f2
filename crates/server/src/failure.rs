//! Errors as responses, and requests' JSON with errors in the same form.

use axum::extract::{FromRequest, Request};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use serde::de::DeserializeOwned;

/// A status, and a message for the user.
#[derive(Debug, Clone)]
pub struct Failure(pub StatusCode, pub String);

pub type Result<T = axum::Json<serde_json::Value>, E = Failure> = std::result::Result<T, E>;

impl Failure {
    pub fn missing(what: &str) -> Self {
        Self(StatusCode::NOT_FOUND, format!("there is no such {what}"))
    }

    pub fn unfit(cause: impl ToString) -> Self {
        Self(StatusCode::UNPROCESSABLE_ENTITY, cause.to_string())
    }

    pub fn internal(cause: impl ToString) -> Self {
        Self(StatusCode::INTERNAL_SERVER_ERROR, cause.to_string())
    }
}

impl From<chartsight::Error> for Failure {
    fn from(error: chartsight::Error) -> Self {
        Self::unfit(error)
    }
}

impl From<chartsight::StudyError> for Failure {
    fn from(error: chartsight::StudyError) -> Self {
        Self::unfit(error)
    }
}

impl IntoResponse for Failure {
    fn into_response(self) -> Response {
        let wait = (self.0 == StatusCode::TOO_MANY_REQUESTS).then_some([(header::RETRY_AFTER, "1")]);
        (self.0, wait, axum::Json(serde_json::json!({"error": self.1}))).into_response()
    }
}

/// A request's JSON.
pub struct Body<T>(pub T);

impl<T: DeserializeOwned, S: Send + Sync> FromRequest<S> for Body<T> {
    type Rejection = Failure;

    async fn from_request(request: Request, state: &S) -> Result<Self> {
        let read = tokio::time::timeout(crate::IDLE, axum::Json::from_request(request, state)).await;
        let read =
            read.map_err(|_| Failure(StatusCode::REQUEST_TIMEOUT, "the request took too long to arrive".into()))?;
        read.map(|axum::Json(body)| Self(body)).map_err(|rejection| match rejection.status() {
            status @ StatusCode::PAYLOAD_TOO_LARGE => {
                Failure(status, "the request's JSON is over the limit of 1 MiB".into())
            }
            status => Failure(status, rejection.body_text()),
        })
    }
}
