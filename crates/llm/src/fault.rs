//! What an error from a server calls for.

use std::time::{Duration, SystemTime};

use serde_json::Value as Json;

use crate::provider::Quirks;

/// What to do about a failed request.
#[derive(Debug, PartialEq)]
pub(crate) enum Remedy {
    /// Send it again, after as long as the server says if it does.
    Wait(Option<Duration>),
    /// Send it again in another form.
    Adapt(Quirks),
    /// Take it as the reply of a model that declines.
    Refusal,
    /// Give this request up.
    Skip,
    /// Give all up.
    Stop,
}

/// The pause in a `Retry-After` header, which is seconds or a date, or in the body as Gemini gives it.
pub(crate) fn pause(header: Option<&str>, body: &Json) -> Option<Duration> {
    let delay =
        body["error"]["details"].as_array().into_iter().flatten().find_map(|detail| detail["retryDelay"].as_str());
    let text = header.or(delay)?.trim();
    let date = || {
        Some(
            SystemTime::from(chrono::DateTime::parse_from_rfc2822(text).ok()?)
                .duration_since(SystemTime::now())
                .unwrap_or_default(),
        )
    };
    text.trim_end_matches('s').parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok()).or_else(date)
}

pub(crate) fn remedy(status: u16, body: &str, pause: Option<Duration>, quirks: Quirks) -> Remedy {
    let body = body.to_lowercase();
    let says = |phrases: &[&str]| phrases.iter().any(|phrase| body.contains(phrase));
    // Gemini speaks of "your current quota" for a minute's limit too, but then says how long to wait.
    let is_spent = says(&["insufficient_quota", "perday", "spend_limit", "credit balance"])
        || says(&["your current quota"]) && pause.is_none();
    let is_unsupported =
        says(&["unsupported", "not support", "deprecated", "unknown", "unrecognized", "invalid", "not allowed"]);
    let adapted = Quirks {
        refuses_temperature: quirks.refuses_temperature || says(&["temperature"]) && is_unsupported,
        refuses_max_tokens: quirks.refuses_max_tokens || says(&["max_completion_tokens"]),
        refuses_schema: quirks.refuses_schema || says(&["response_format", "schema"]),
        ..quirks
    };
    match status {
        _ if is_spent || says(&["api_key_invalid"]) => Remedy::Stop,
        400 | 422 if adapted != quirks => Remedy::Adapt(adapted),
        400 if says(&["content_policy", "content_filter"]) => Remedy::Refusal,
        400 | 413 | 422 => Remedy::Skip,
        // Ollama gives a prompt that is too long, or a picture for a model of text, the status of its own failures.
        500 if says(&["context length", "image input", "multimodal"]) => Remedy::Skip,
        408 | 409 | 429 | 500.. => Remedy::Wait(pause),
        _ => Remedy::Stop,
    }
}

/// The server's own words for an error.
pub(crate) fn explanation(body: &str, json: &Json) -> String {
    let message = [&json["error"]["message"], &json["error"], &json["detail"], &json["message"]]
        .into_iter()
        .find_map(Json::as_str);
    message.unwrap_or(body).split_whitespace().collect::<Vec<_>>().join(" ").chars().take(300).collect()
}
