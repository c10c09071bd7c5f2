//! OpenAI's chat completions, which most other servers speak too.

use serde_json::{Value as Json, json};

use super::{Provider, Quirks, REASONING_TOKENS, Written, parts, words};
use crate::{Ending, Message, Reply, Request};

pub(super) static PROVIDER: Provider = Provider {
    name: "openai",
    host: "https://api.openai.com",
    version: "/v1",
    key_env: Some("OPENAI_API_KEY"),
    key_header: ["authorization", "Bearer "],
    headers: &[],
    capabilities: None,
    write,
    read,
};

fn write(model: &str, request: &Request, quirks: &mut Quirks) -> Written {
    // Any other model that refuses these says so, and is asked again without.
    if matches!(model.as_bytes(), [b'o', b'1'..=b'9', ..]) || model.starts_with("gpt-5") {
        (quirks.refuses_temperature, quirks.refuses_max_tokens) = (true, true);
    }
    let message = |message: &Message| {
        let picture =
            |data: String| json!({"type": "image_url", "image_url": {"url": format!("data:image/png;base64,{data}")}});
        let content = if message.pictures().next().is_none() {
            message.text("").into()
        } else {
            Json::from(parts(message, |text| json!({"type": "text", "text": text}), picture))
        };
        json!({"role": message.role, "content": content})
    };
    let mut body = json!({"model": model, "messages": Json::from_iter(request.messages.iter().map(message))});
    if quirks.refuses_max_tokens {
        body["max_completion_tokens"] = (request.max_tokens + REASONING_TOKENS).into();
    } else {
        body["max_tokens"] = request.max_tokens.into();
    }
    if !quirks.refuses_temperature {
        body["temperature"] = request.temperature.into();
    }
    if let Some(schema) = request.schema.as_ref().filter(|_| !quirks.refuses_schema) {
        body["response_format"] =
            json!({"type": "json_schema", "json_schema": {"name": "answer", "strict": true, "schema": schema}});
    }
    ("/chat/completions".into(), body)
}

fn read(body: &Json) -> Option<Reply> {
    let choice = body["choices"].get(0)?;
    let (content, refusal) =
        (&choice["message"]["content"], choice["message"]["refusal"].as_str().filter(|refusal| !refusal.is_empty()));
    let ending = match choice["finish_reason"].as_str() {
        _ if refusal.is_some() => Ending::Refused,
        Some("content_filter") => Ending::Refused,
        Some("length") => Ending::CutOff,
        Some("error") => return None,
        _ => Ending::Complete,
    };
    let text = refusal.or(content.as_str()).map_or_else(|| words(content), str::to_owned);
    Some(Reply {
        text,
        ending,
        tokens: ["prompt_tokens", "completion_tokens"].map(|key| body["usage"][key].as_u64()),
        is_untempered: false,
    })
}
