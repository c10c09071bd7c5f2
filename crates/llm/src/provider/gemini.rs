//! Gemini's generateContent.

use serde_json::{Value as Json, json};

use super::{Provider, Quirks, REASONING_TOKENS, Written, parts, split, words};
use crate::{Ending, Message, Reply, Request, Role};

pub(super) static PROVIDER: Provider = Provider {
    name: "gemini",
    host: "https://generativelanguage.googleapis.com",
    version: "/v1beta",
    key_env: Some("GEMINI_API_KEY"),
    key_header: ["x-goog-api-key", ""],
    headers: &[],
    capabilities: None,
    write,
    read,
};

fn write(model: &str, request: &Request, quirks: &mut Quirks) -> Written {
    let picture = |data: String| json!({"inlineData": {"mimeType": "image/png", "data": data}});
    let message = |message: &Message| json!({"role": if message.role == Role::User { "user" } else { "model" }, "parts": parts(message, |text| json!({"text": text}), picture)});
    let (system, messages) = split(request);
    let mut config = json!({"maxOutputTokens": request.max_tokens + REASONING_TOKENS});
    if !quirks.refuses_temperature {
        config["temperature"] = request.temperature.into();
    }
    if let Some(schema) = request.schema.clone().filter(|_| !quirks.refuses_schema) {
        (config["responseMimeType"], config["responseJsonSchema"]) = ("application/json".into(), schema);
    }
    let mut body = json!({"contents": Json::from_iter(messages.map(message)), "generationConfig": config});
    system.into_iter().for_each(|system| body["systemInstruction"] = json!({"parts": [{"text": system}]}));
    let name: String = url::form_urlencoded::byte_serialize(model.trim_start_matches("models/").as_bytes()).collect();
    (format!("/models/{name}:generateContent"), body)
}

fn read(body: &Json) -> Option<Reply> {
    ["candidates", "promptFeedback", "usageMetadata"].iter().find_map(|key| body.get(key))?;
    let candidate = &body["candidates"][0];
    // A blocked prompt has no candidates at all.
    let ending = match candidate["finishReason"].as_str() {
        Some("STOP") => Ending::Complete,
        None if !candidate.is_null() => Ending::Complete,
        Some("MAX_TOKENS") => Ending::CutOff,
        _ => Ending::Refused,
    };
    let tokens = ["promptTokenCount", "candidatesTokenCount"].map(|key| body["usageMetadata"][key].as_u64());
    Some(Reply { text: words(&candidate["content"]["parts"]), ending, tokens, is_untempered: false })
}
