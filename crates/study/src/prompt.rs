//! Prompts, and the templates that they are filled from.

use std::sync::{Arc, LazyLock};

use llm::{Message, Part, Role};
use regex::Regex;

use crate::picture::Picture;
use crate::screen::Screen;
use crate::{Error, Result};

/// Pieces are shared, since one matrix or picture stands in many trials.
#[derive(Clone)]
pub(crate) enum Piece {
    Words(Arc<str>),
    Picture(Arc<Picture>),
}

/// Words and pictures in order.
#[derive(Clone, Default)]
pub(crate) struct Prompt(pub Vec<Piece>);

impl From<&str> for Prompt {
    fn from(words: &str) -> Self {
        Self(vec![Piece::Words(words.into())])
    }
}

impl From<String> for Prompt {
    fn from(words: String) -> Self {
        words.as_str().into()
    }
}

impl From<Picture> for Prompt {
    fn from(picture: Picture) -> Self {
        Self(vec![Piece::Picture(picture.into())])
    }
}

impl FromIterator<Prompt> for Prompt {
    fn from_iter<I: IntoIterator<Item = Prompt>>(prompts: I) -> Self {
        Self(prompts.into_iter().flat_map(|prompt| prompt.0).collect())
    }
}

impl Prompt {
    /// Puts values in the place of a template's `{names}`. What they hold is never taken for a template itself.
    pub fn fill(template: &str, values: &[(&str, &Prompt)]) -> Result<Self> {
        static NAME: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\{[a-z_]+\}").expect("the pattern is valid"));
        let (mut pieces, mut done) = (Vec::new(), 0);
        for found in NAME.find_iter(template) {
            let Some((_, value)) = values.iter().find(|(name, _)| *name == found.as_str().trim_matches(['{', '}']))
            else {
                let names: String = values.iter().map(|(name, _)| format!(" {{{name}}}")).collect();
                return Err(Error::Design(format!(
                    "a prompt has {}, which stands for nothing there; it may have{}",
                    found.as_str(),
                    if names.is_empty() { " no name in braces" } else { &names }
                )));
            };
            pieces.extend(
                [Piece::Words(template[done..found.start()].into())].into_iter().chain(value.0.iter().cloned()),
            );
            done = found.end();
        }
        pieces.push(Piece::Words(template[done..].into()));
        Ok(Self(pieces))
    }

    /// Its words without its pictures.
    pub fn words(&self) -> String {
        self.0.iter().filter_map(|piece| if let Piece::Words(words) = piece { Some(&**words) } else { None }).collect()
    }

    pub fn pictures(&self) -> impl Iterator<Item = &Arc<Picture>> {
        self.0.iter().filter_map(|piece| if let Piece::Picture(picture) = piece { Some(picture) } else { None })
    }

    /// `png` gives the bytes of each picture.
    pub fn message(&self, role: Role, png: &dyn Fn(&Picture) -> Result<Vec<u8>>) -> Result<Message> {
        let mut parts = Vec::new();
        for piece in &self.0 {
            match (piece, parts.last_mut()) {
                (Piece::Words(words), Some(Part::Text(text))) => *text += words,
                (Piece::Words(words), _) => parts.push(Part::Text(words.to_string())),
                (Piece::Picture(picture), _) => parts.push(Part::Picture(png(picture)?.into())),
            }
        }
        Ok(Message { role, parts })
    }
}

/// All that a reader is shown in one trial.
#[derive(Clone, Default)]
pub(crate) struct Script {
    /// The system message and any solved examples.
    pub lead: Vec<(Role, Prompt)>,
    /// Each of these is answered before the next is shown.
    pub turns: Vec<Prompt>,
    pub temperature: f64,
    /// The same for a person, if it is a trial that people take.
    pub screen: Option<Arc<Screen>>,
}

impl Script {
    /// A system message, unless it is blank, and then each example with its reply.
    pub fn new(system: &str, examples: Vec<[Prompt; 2]>, turns: Vec<Prompt>, temperature: f64) -> Result<Self> {
        if !(0.0..=2.0).contains(&temperature) {
            return Err(Error::Design(format!("a temperature must be from 0 to 2, and is {temperature}")));
        }
        let system = Some((Role::System, Prompt::fill(system, &[])?)).filter(|_| !system.trim().is_empty());
        let solved = examples.into_iter().flat_map(|pair| [Role::User, Role::Assistant].into_iter().zip(pair));
        Ok(Self { lead: system.into_iter().chain(solved).collect(), turns, temperature, screen: None })
    }

    pub fn showing(self, screen: Option<Arc<Screen>>) -> Self {
        Self { screen, ..self }
    }

    pub fn prompts(&self) -> impl Iterator<Item = &Prompt> {
        self.lead.iter().map(|(_, prompt)| prompt).chain(&self.turns)
    }
}
