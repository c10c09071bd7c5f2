//! A trial as a person sees it, and their response as the reply that is stored.

use std::sync::Arc;

use llm::{Ending, Reply};
use serde::Deserialize;
use serde_json::{Value as Json, json};

use crate::picture::Picture;
use crate::{Error, Result, choices, letters};

const LONGEST_TEXT: usize = 5000;
const MOST_CLICKS: usize = 5000;

/// The x and y of a click in the picture's own pixels, and the milliseconds since the picture appeared.
pub type Click = [f32; 3];

/// How a person answers.
#[derive(Clone, Default)]
pub(crate) enum Input {
    #[default]
    Text,
    /// Options, and whether a confidence from 1 to 5 is asked too.
    Choice(Vec<String>, bool),
    /// The steps of a rating, from the lowest.
    Scale(Vec<String>),
    Drawings(Vec<Arc<Picture>>),
}

#[derive(Clone, Default)]
pub(crate) struct Screen {
    pub question: String,
    pub picture: Option<Arc<Picture>>,
    /// Words that go with the picture.
    pub note: String,
    pub matrix: crate::prompt::Prompt,
    pub input: Input,
    /// The right option, which is never sent.
    pub answer: Option<usize>,
    /// Whether the picture is blurred but for a bubble at the last click.
    pub has_bubble: bool,
    /// The time limit. A trial that has one may be skipped.
    pub seconds: Option<u32>,
    /// Parts come in order, and the trials within one at random.
    pub part: u32,
}

/// What a person did on one page.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Response {
    /// The place of their choice among the options as they were shown, from 0.
    pub choice: Option<usize>,
    /// From 1 to 5.
    pub confidence: Option<u8>,
    /// Whether they found a choice of drawing hard.
    pub is_hard: bool,
    /// What they wrote.
    pub text: String,
    /// What they said of themselves, by the name of each question.
    pub demographics: indexmap::IndexMap<String, String>,
    /// Where they looked.
    pub clicks: Vec<Click>,
    /// How long they took.
    pub seconds: f64,
}

fn view(picture: &Picture) -> Json {
    json!({"name": picture.name, "width": picture.size()[0], "height": picture.size()[1]})
}

impl Screen {
    pub fn pictures(&self) -> impl Iterator<Item = &Arc<Picture>> {
        self.picture.iter().chain(if let Input::Drawings(all) = &self.input { &all[..] } else { &[] })
    }

    /// The number of its options.
    pub fn options(&self) -> usize {
        match &self.input {
            Input::Text => 0,
            Input::Choice(options, _) | Input::Scale(options) => options.len(),
            Input::Drawings(pictures) => pictures.len(),
        }
    }

    /// What is sent to the browser. Drawings are shown in `order`.
    pub fn view(&self, order: &[u32]) -> Json {
        let input = match &self.input {
            Input::Text => json!({"type": "text", "longest": LONGEST_TEXT}),
            Input::Choice(options, asks) => json!({"type": "choice", "options": options, "asks_confidence": asks}),
            Input::Scale(options) => json!({"type": "scale", "options": options}),
            Input::Drawings(all) => {
                json!({"type": "drawings", "pictures": Json::from_iter(order.iter().map(|&at| view(&all[at as usize])))})
            }
        };
        let Self { question, picture, note, matrix, has_bubble, seconds, .. } = self;
        json!({"question": question, "picture": picture.as_deref().map(view), "note": note, "matrix": matrix.words(), "input": input, "has_bubble": has_bubble, "seconds": seconds})
    }

    /// The reply that a response stands for, in the form in which a model would give it.
    pub fn reply(&self, response: &Response, order: &[u32]) -> Result<Reply> {
        let Response { choice, confidence, is_hard, text, clicks, seconds, .. } = response;
        let size = self
            .picture
            .as_ref()
            .filter(|_| self.has_bubble)
            .map_or([-1.0; 2], |picture| picture.size().map(|side| side as f32));
        let is_inside = |&[x, y, time]: &Click| {
            (0.0..=size[0]).contains(&x) && (0.0..=size[1]).contains(&y) && (0.0..1e9).contains(&time)
        };
        if clicks.len() > MOST_CLICKS || !clicks.iter().all(is_inside) || !(0.0..1e8).contains(seconds) {
            return Err(Error::Response("its clicks or its time are out of range"));
        }
        let text = match (&self.input, *choice) {
            (Input::Text, _) if text.chars().count() > LONGEST_TEXT => {
                return Err(Error::Response("it is over 5,000 characters"));
            }
            (Input::Text, _) if !text.trim().is_empty() => text.trim().into(),
            (_, Some(choice)) if choice >= self.options() => return Err(Error::Response("there is no such option")),
            (Input::Choice(_, true), Some(_)) if !confidence.is_some_and(|level| (1..=5).contains(&level)) => {
                return Err(Error::Response("it needs a confidence from 1 to 5"));
            }
            (Input::Drawings(_), Some(shown)) => choices::write_seen(order[shown] as usize, shown, *is_hard),
            (input, Some(choice)) => {
                letters::write(choice, confidence.filter(|_| matches!(input, Input::Choice(_, true))))
            }
            (_, None) => {
                let limit = self.seconds.ok_or(Error::Response("it is empty"))?;
                let ending = if *seconds >= f64::from(limit) { Ending::CutOff } else { Ending::Refused };
                return Ok(Reply { ending, ..Reply::default() });
            }
        };
        Ok(Reply { text, ..Reply::default() })
    }
}
