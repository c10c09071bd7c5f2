//! Each provider's form of a request and of a reply.

mod anthropic;
mod gemini;
mod ollama;
mod openai;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::Value as Json;

use crate::{Message, Part, Reply, Request, Role};

/// Models that reason first count that against the reply's tokens.
const REASONING_TOKENS: usize = 8192;

pub(crate) static PROVIDERS: [&Provider; 4] =
    [&openai::PROVIDER, &anthropic::PROVIDER, &gemini::PROVIDER, &ollama::PROVIDER];

/// What a client has learnt of its model.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(crate) struct Quirks {
    pub refuses_temperature: bool,
    pub refuses_max_tokens: bool,
    pub refuses_schema: bool,
    /// The largest context that was asked for. Asking for another size would load the model again.
    pub context: usize,
}

/// The path after the address, and the body.
type Written = (String, Json);

pub(crate) struct Provider {
    pub name: &'static str,
    pub host: &'static str,
    /// The path that an address without one gets.
    pub version: &'static str,
    pub key_env: Option<&'static str>,
    /// The header of the key, and what stands before the key in it.
    pub key_header: [&'static str; 2],
    pub headers: &'static [[&'static str; 2]],
    /// Where a server that would drop pictures without a word lists what a model can do.
    pub capabilities: Option<&'static str>,
    pub write: fn(model: &str, &Request, &mut Quirks) -> Written,
    /// Nothing if the body is not a reply of this provider's.
    pub read: fn(&Json) -> Option<Reply>,
}

fn encoded(png: &[u8]) -> String {
    BASE64_STANDARD.encode(png)
}

/// A message's parts. Blank text is left out, since some providers refuse it.
fn parts(message: &Message, text: fn(&str) -> Json, picture: fn(String) -> Json) -> Vec<Json> {
    let written = message.parts.iter().filter_map(|part| match part {
        Part::Text(words) => (!words.trim().is_empty()).then(|| text(words)),
        Part::Picture(png) => Some(picture(encoded(png))),
    });
    written.collect()
}

/// The system message's words, and the other messages.
fn split(request: &Request) -> (Option<String>, impl Iterator<Item = &Message>) {
    let system = request.messages.iter().find(|message| message.role == Role::System);
    (system.map(|message| message.text("")), request.messages.iter().filter(|message| message.role != Role::System))
}

/// The words in a list of parts, without those that are the model's reasoning.
fn words(parts: &Json) -> String {
    parts
        .as_array()
        .into_iter()
        .flatten()
        .filter(|part| part["thought"] != true)
        .filter_map(|part| part["text"].as_str())
        .collect()
}
