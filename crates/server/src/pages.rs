//! The web app's own files, which are in the program.

use std::borrow::Cow;

use axum::http::{HeaderMap, StatusCode, Uri, header};
use axum::response::{IntoResponse, Response};
use rust_embed::{Embed, EmbeddedFile};

use crate::failure::{Failure, Result};

#[derive(Embed)]
#[folder = "../../web"]
struct Web;

#[derive(Embed)]
#[folder = "../../examples"]
struct Examples;

const FONTS: [&str; 2] = ["/base/inter-400.ttf", "/base/inter-600.ttf"];

fn find(path: &str) -> Option<(String, Cow<'static, [u8]>)> {
    if let Some(face) = FONTS.iter().position(|font| *font == path) {
        return Some(("font/ttf".into(), chartsight::FONT_FILES[face].into()));
    }
    let EmbeddedFile { data, metadata } = match path.strip_prefix("/examples/") {
        Some(name) => Examples::get(name),
        None => Web::get(if path == "/" { "index.html" } else { path.strip_prefix('/')? }),
    }?;
    Some((metadata.mimetype().into(), data))
}

fn serve(path: &str, headers: &HeaderMap) -> Result<Response> {
    let (kind, bytes) = find(path).ok_or(Failure::missing("page"))?;
    let tag = format!("\"{:x}\"", twox_hash::XxHash3_64::oneshot(&bytes));
    let (status, bytes) = if crate::guard::text(headers, "if-none-match") == Some(&tag) {
        (StatusCode::NOT_MODIFIED, Cow::default())
    } else {
        (StatusCode::OK, bytes)
    };
    Ok((status, [(header::CONTENT_TYPE, kind), (header::ETAG, tag), (header::CACHE_CONTROL, "no-cache".into())], bytes)
        .into_response())
}

pub async fn file(uri: Uri, headers: HeaderMap) -> Result<Response> {
    serve(uri.path(), &headers)
}

pub async fn participant(headers: HeaderMap) -> Result<Response> {
    serve("/participant/index.html", &headers)
}
