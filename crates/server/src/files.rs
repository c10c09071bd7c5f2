//! Files that the user has dropped in. They have no name on disk, and go when the server does.

use std::fs::File;
use std::hash::Hasher;
use std::io::{Seek, Write};
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use axum::Json;
use axum::extract::{Query, Request};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use base64::prelude::{BASE64_STANDARD, Engine};
use futures::StreamExt;
use serde::Deserialize;
use serde_json::json;

use crate::failure::{Failure, Result};
use crate::shelf::Shelf;
use crate::{Shared, guard};

const MOST_BYTES: usize = 1 << 30;

pub struct Upload {
    pub name: String,
    pub bytes: usize,
    file: Mutex<File>,
}

#[derive(Default)]
pub struct Files(Shelf<Upload, 4096>);

impl Files {
    pub fn get(&self, id: &str) -> Result<std::sync::Arc<Upload>> {
        self.0.get(&id, || Err(Failure(StatusCode::GONE, "the server does not have that file; upload it again".into())))
    }
}

impl Upload {
    pub fn read<T>(&self, read: impl FnOnce(&File) -> chartsight::Result<T>) -> Result<T> {
        let mut file = self.file.lock().unwrap_or_else(PoisonError::into_inner);
        file.rewind().map_err(Failure::internal)?;
        Ok(read(&file)?)
    }

    /// Its name without its endings.
    pub fn stem(&self) -> String {
        Path::new(&self.name).file_prefix().unwrap_or_default().to_string_lossy().into()
    }
}

#[derive(Deserialize)]
pub struct Named {
    #[serde(default)]
    name: String,
}

pub async fn upload(app: Shared, Query(Named { name }): Query<Named>, request: Request) -> Result {
    let too_large = || {
        Failure(
            StatusCode::PAYLOAD_TOO_LARGE,
            "the file is over the app's limit of 1 GiB; the command line takes larger ones".into(),
        )
    };
    if guard::text(request.headers(), "content-length").and_then(|length| length.parse().ok()) > Some(MOST_BYTES) {
        return Err(too_large());
    }
    let (mut file, mut hasher, mut bytes) =
        (tempfile::tempfile().map_err(Failure::internal)?, twox_hash::XxHash3_64::new(), 0);
    let mut chunks = request.into_body().into_data_stream();
    while let Some(chunk) = chunks.next().await.transpose().map_err(Failure::unfit)? {
        bytes = Some(bytes + chunk.len()).filter(|&bytes| bytes <= MOST_BYTES).ok_or_else(too_large)?;
        hasher.write(&chunk);
        tokio::task::block_in_place(|| file.write_all(&chunk)).map_err(Failure::internal)?;
    }
    hasher.write(name.as_bytes());
    let id = format!("{:016x}", hasher.finish());
    app.files.0.get(&id, || Ok((Upload { name, bytes, file: file.into() }, bytes)))?;
    Ok(Json(json!({"file": id, "bytes": bytes})))
}

/// A PNG as an address that holds it.
pub fn inline(png: &[u8]) -> String {
    format!("data:image/png;base64,{}", BASE64_STANDARD.encode(png))
}

/// Bytes to save. A browser never shows them as a page of ours. Any warnings come in a header, encoded as a form.
pub fn download(bytes: Vec<u8>, warnings: &[String]) -> Response {
    let warnings: String = url::form_urlencoded::Serializer::new(String::new())
        .extend_pairs(warnings.iter().map(|text| ("text", text)))
        .finish();
    let headers = [(header::CONTENT_TYPE, "application/octet-stream"), (header::CONTENT_DISPOSITION, "attachment")];
    (headers, [("chartsight-warnings", warnings)], bytes).into_response()
}
