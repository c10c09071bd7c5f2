//! Anthropic's messages.

use serde_json::{Value as Json, json};

use super::{Provider, Quirks, Written, parts, split, words};
use crate::{Ending, Message, Reply, Request};

pub(super) static PROVIDER: Provider = Provider {
    name: "anthropic",
    host: "https://api.anthropic.com",
    version: "/v1",
    key_env: Some("ANTHROPIC_API_KEY"),
    key_header: ["x-api-key", ""],
    headers: &[["anthropic-version", "2023-06-01"]],
    capabilities: None,
    write,
    read,
};

fn write(model: &str, request: &Request, quirks: &mut Quirks) -> Written {
    let picture =
        |data: String| json!({"type": "image", "source": {"type": "base64", "media_type": "image/png", "data": data}});
    let message = |message: &Message| json!({"role": message.role, "content": parts(message, |text| json!({"type": "text", "text": text}), picture)});
    let (system, messages) = split(request);
    let mut body =
        json!({"model": model, "max_tokens": request.max_tokens, "messages": Json::from_iter(messages.map(message))});
    system.into_iter().for_each(|system| body["system"] = system.into());
    if !quirks.refuses_temperature {
        body["temperature"] = request.temperature.into();
    }
    ("/messages".into(), body)
}

fn read(body: &Json) -> Option<Reply> {
    let ending = match body["stop_reason"].as_str() {
        Some("max_tokens" | "model_context_window_exceeded") => Ending::CutOff,
        Some("refusal") => Ending::Refused,
        _ => Ending::Complete,
    };
    let tokens = ["input_tokens", "output_tokens"].map(|key| body["usage"][key].as_u64());
    Some(Reply { text: words(body.get("content")?), ending, tokens, is_untempered: false })
}
