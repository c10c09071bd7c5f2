//! Ollama's own chat. Its OpenAI-compatible one cannot set the size of the context.

use serde_json::{Value as Json, json};

use super::{Provider, Quirks, Written, encoded};
use crate::{Ending, Message, Reply, Request};

pub(super) static PROVIDER: Provider = Provider {
    name: "ollama",
    host: "http://127.0.0.1:11434",
    version: "",
    key_env: None,
    key_header: ["authorization", "Bearer "],
    headers: &[],
    capabilities: Some("/api/show"),
    write,
    read,
};

fn write(model: &str, request: &Request, quirks: &mut Quirks) -> Written {
    let message = |message: &Message| {
        let mut json = json!({"role": message.role, "content": message.text("")});
        if message.pictures().next().is_some() {
            json["images"] = message.pictures().map(encoded).collect();
        }
        json
    };
    // By default a prompt that does not fit is cut without a word. The estimate may be low, and a model's own limit
    // lower still, so the server is also told to fail rather than cut.
    quirks.context = quirks.context.max((request.tokens() * 5 / 4 + request.max_tokens).next_power_of_two()).max(4096);
    let options =
        json!({"temperature": request.temperature, "num_predict": request.max_tokens, "num_ctx": quirks.context});
    let messages = Json::from_iter(request.messages.iter().map(message));
    let mut body = json!({"model": model, "messages": messages, "stream": false, "truncate": false, "shift": false, "options": options});
    request.schema.iter().filter(|_| !quirks.refuses_schema).for_each(|schema| body["format"] = schema.clone());
    ("/api/chat".into(), body)
}

fn read(body: &Json) -> Option<Reply> {
    let ending =
        if body["done_reason"] == "length" || body["done"] == false { Ending::CutOff } else { Ending::Complete };
    let tokens = ["prompt_eval_count", "eval_count"].map(|key| body[key].as_u64());
    Some(Reply { text: body["message"]["content"].as_str()?.into(), ending, tokens, is_untempered: false })
}
