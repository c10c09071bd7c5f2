//! The one client for language models, local or remote.
//!
//! A [`Request`] is the same for every provider. A file in `provider` writes it in that provider's form and reads the
//! [`Reply`], and [`Client`] sends it, waits out what passes and stops at what does not.

mod client;
mod fault;
mod message;
mod provider;
mod target;

pub use client::Client;
pub use message::{Ending, Message, Part, Reply, Request, Role};
pub use target::Target;

/// Anything that answers a request.
pub trait Chat: Send + Sync {
    /// The reply. One that was refused or cut off is a reply, and not an error.
    fn chat(&self, request: &Request) -> Result<Reply>;
}

/// Keeps what would be sent, and sends nothing. Every reply is a refusal.
#[derive(Default)]
pub struct DryRun(std::sync::Mutex<Vec<Request>>);

impl DryRun {
    /// The requests so far.
    pub fn requests(&self) -> Vec<Request> {
        self.0.lock().expect("no holder panics").clone()
    }
}

impl Chat for DryRun {
    fn chat(&self, request: &Request) -> Result<Reply> {
        self.0.lock().expect("no holder panics").push(request.clone());
        Ok(Reply { ending: Ending::Refused, ..Reply::default() })
    }
}

/// A model that cannot be named, reached or asked. No message holds a key.
#[derive(Debug, Clone, thiserror::Error)]
#[allow(missing_docs, reason = "the messages are the documentation")]
pub enum Error {
    #[error(
        "\"{0}\" is not a model; give a trained model's folder as a path, such as ./mine, or PROVIDER/NAME with openai, anthropic, gemini or ollama"
    )]
    Unknown(String),
    #[error("--base-url {0}")]
    Address(&'static str),
    #[error("the environment variable {0} holds no usable key")]
    NoKey(String),
    #[error("--key-env takes the name of an environment variable that is set, and not the key itself")]
    NoVariable,
    /// This request failed, and another may not.
    #[error("{address} {cause}")]
    Failed { address: String, cause: String },
    /// No request can succeed until the user acts.
    #[error("{address} {cause}")]
    Stopped { address: String, cause: String },
}

/// The result of any call of this crate.
pub type Result<T, E = Error> = std::result::Result<T, E>;
