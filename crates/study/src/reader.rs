//! Who answers.

use llm::{Chat, Client, Message, Reply, Request, Target};
use serde::{Deserialize, Serialize};
use serde_json::{Value as Json, json};

use crate::design::Kind;
use crate::plan::name_of;
use crate::{Result, Stimulus, Trial};

/// A kind of reader.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[allow(missing_docs, reason = "the names say it all")]
pub enum ReaderKind {
    Model,
    Predictor,
    Person,
}

/// Two readers are one only if all of this is the same. It never holds a key.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Reader {
    /// Its kind.
    pub kind: ReaderKind,
    /// A model's name, or a person's pseudonym.
    pub name: String,
    /// Where a model is served.
    pub address: String,
    /// Whatever else bears on its answers.
    pub parameters: Json,
}

/// One turn of a trial, as it is put to a reader.
pub struct Question<'a> {
    /// The trial. Its key is for predictors and simulations; a model is given only the messages.
    pub trial: &'a Trial,
    /// What it is about.
    pub stimulus: &'a Stimulus,
    /// The conversation so far.
    pub messages: &'a [Message],
    /// The temperature that the design sets.
    pub temperature: f64,
    /// Which of this reader's answers to this trial it is, from 0.
    pub sample: usize,
    /// Whether this turn's reply is the one that is coded.
    pub is_last: bool,
    pub(crate) kind: &'static Kind,
}

/// Anything that answers trials.
pub trait Respondent: Sync {
    /// Who it is.
    fn reader(&self) -> Reader;
    /// Its reply.
    fn reply(&self, question: &Question) -> Result<Reply>;
    /// Whether it reads [`Question::messages`]. If not, none are made, and no picture is loaded for them.
    fn reads_messages(&self) -> bool {
        true
    }
}

/// A language model.
pub struct LanguageModel {
    client: Client,
    reader: Reader,
    max_tokens: usize,
}

impl LanguageModel {
    /// `client` must be for `target`.
    pub fn new(client: Client, target: &Target, max_tokens: usize) -> Result<Self> {
        Ok(Self { client, reader: Self::reader_for(target, max_tokens)?, max_tokens })
    }

    /// Who a model is. That needs no key.
    pub fn reader_for(target: &Target, max_tokens: usize) -> Result<Reader> {
        Ok(Reader {
            kind: ReaderKind::Model,
            name: target.model.clone(),
            address: target.address()?,
            parameters: json!({"max_tokens": max_tokens}),
        })
    }
}

impl Respondent for LanguageModel {
    fn reader(&self) -> Reader {
        self.reader.clone()
    }

    fn reply(&self, question: &Question) -> Result<Reply> {
        let request = Request {
            messages: question.messages.to_vec(),
            temperature: question.temperature,
            max_tokens: self.max_tokens,
            schema: None,
        };
        Ok(self.client.chat(&request)?)
    }
}

/// Chartsight's own models of people. It computes the answers to questions about graphs.
pub struct Predictor {
    /// What reports call it.
    pub name: String,
    /// What people take away.
    pub takeaways: takeaway::Model,
    /// Which drawing they prefer.
    pub preference: preference::Judge,
}

impl Default for Predictor {
    fn default() -> Self {
        Self {
            name: "predictor".into(),
            takeaways: takeaway::Model::embedded(),
            preference: preference::Judge::default(),
        }
    }
}

impl Respondent for Predictor {
    fn reader(&self) -> Reader {
        let weights = json!([self.takeaways.weights, self.preference.identity()]).to_string();
        Reader {
            kind: ReaderKind::Predictor,
            name: self.name.clone(),
            address: String::new(),
            parameters: json!({"weights": name_of('w', [weights.as_bytes()])}),
        }
    }

    fn reads_messages(&self) -> bool {
        false
    }

    fn reply(&self, question: &Question) -> Result<Reply> {
        Ok(Reply {
            text: if question.is_last { (question.kind.predict)(self, question)? } else { "Go on.".into() },
            ..Reply::default()
        })
    }
}
