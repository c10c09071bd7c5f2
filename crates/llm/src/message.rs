//! Requests and replies, apart from any provider.

use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

/// What providers charge for a picture of up to about 800 pixels a side.
const PICTURE_TOKENS: usize = 800;

/// Who speaks.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[allow(missing_docs, reason = "the names say it all")]
pub enum Role {
    System,
    User,
    Assistant,
}

/// A piece of a message.
#[derive(Debug, Clone, PartialEq)]
pub enum Part {
    /// Words.
    Text(String),
    /// The bytes of a PNG.
    Picture(Arc<[u8]>),
}

/// One turn of a conversation.
#[derive(Debug, Clone, PartialEq)]
#[allow(missing_docs, reason = "the names say it all")]
pub struct Message {
    pub role: Role,
    pub parts: Vec<Part>,
}

impl Message {
    /// A message of words alone.
    pub fn new(role: Role, text: impl Into<String>) -> Self {
        Self { role, parts: vec![Part::Text(text.into())] }
    }

    /// Its words, with `picture` in the place of each picture.
    pub fn text(&self, picture: &str) -> String {
        self.parts.iter().map(|part| if let Part::Text(text) = part { text } else { picture }).collect()
    }

    pub(crate) fn pictures(&self) -> impl Iterator<Item = &[u8]> {
        self.parts.iter().filter_map(|part| if let Part::Picture(png) = part { Some(&**png) } else { None })
    }
}

/// A conversation, to be continued.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Request {
    /// Any system message, and then the turns.
    pub messages: Vec<Message>,
    /// Left out where the model refuses one.
    pub temperature: f64,
    /// The most that the reply may take. Models that reason first are given more for that.
    pub max_tokens: usize,
    /// A JSON schema for the reply. A server may ignore it.
    pub schema: Option<serde_json::Value>,
}

impl Request {
    /// An estimate of the prompt's tokens: one for each digit or sign and for a space before a digit, and one for every
    /// four letters and spaces.
    pub fn tokens(&self) -> usize {
        let quarters = |text: &str| {
            text.bytes()
                .zip(text.bytes().skip(1).chain([0]))
                .map(
                    |(byte, next)| {
                        if byte.is_ascii_alphabetic() || byte == b' ' && !next.is_ascii_digit() { 1 } else { 4 }
                    },
                )
                .sum::<usize>()
        };
        let part = |part: &Part| if let Part::Text(text) = part { quarters(text).div_ceil(4) } else { PICTURE_TOKENS };
        self.messages.iter().map(|message| 4 + message.parts.iter().map(part).sum::<usize>()).sum()
    }
}

impl fmt::Display for Request {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.messages.iter().try_for_each(|message| {
            writeln!(f, "[{}]\n{}", format!("{:?}", message.role).to_lowercase(), message.text("<picture>"))
        })?;
        self.schema.iter().try_for_each(|schema| writeln!(f, "[schema]\n{schema}"))
    }
}

/// How a reply ended.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Ending {
    /// The model had finished.
    #[default]
    Complete,
    /// It ran out of tokens.
    CutOff,
    /// It or its provider declined.
    Refused,
}

/// What a model said.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Reply {
    /// Its words, as they came.
    pub text: String,
    /// How it ended.
    pub ending: Ending,
    /// The tokens of the prompt and of the reply, where the server says.
    pub tokens: [Option<u64>; 2],
    /// Whether the model took no temperature, and so used its own.
    pub is_untempered: bool,
}

impl Reply {
    /// Its words without the reasoning that some models write first.
    pub fn conclusion(text: &str) -> &str {
        text.rsplit("</think>").next().unwrap_or(text).trim()
    }
}
