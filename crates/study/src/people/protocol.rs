//! The `[people]` section of a design.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use crate::design::within;
use crate::screen::{Input, Screen};
use crate::{Error, Result};

/// How people take part.
#[derive(Debug, Clone, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Protocol {
    pub title: String,
    pub consent: String,
    pub instructions: String,
    pub practice: bool,
    /// The most who may join.
    pub participants: usize,
    /// How many stimuli each sees, if not all.
    pub trials: Option<usize>,
    /// How many people a stimulus goes to before another is begun.
    pub labels: usize,
    pub only: IndexMap<String, Vec<String>>,
    pub between: Vec<String>,
    /// The radius of a bubble and the sigma of the blur around it, in a picture's pixels.
    pub bubble: u32,
    pub blur: u32,
    pub completion_code: String,
    pub completion_url: String,
    pub checks: Vec<Check>,
    pub demographics: Vec<Demographic>,
    pub exclude: Exclusion,
}

impl Default for Protocol {
    fn default() -> Self {
        let (
            consent,
            instructions,
            trials,
            only,
            between,
            completion_code,
            completion_url,
            checks,
            demographics,
            exclude,
        ) = Default::default();
        let (title, practice, participants, labels, bubble, blur) = ("A study".into(), true, 10_000, 1, 32, 12);
        Self {
            title,
            consent,
            instructions,
            practice,
            participants,
            trials,
            labels,
            only,
            between,
            bubble,
            blur,
            completion_code,
            completion_url,
            checks,
            demographics,
            exclude,
        }
    }
}

/// A question that anyone who reads it gets right.
#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Check {
    question: String,
    options: Vec<String>,
    answer: String,
}

/// Without options, it takes any short text.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Demographic {
    pub name: String,
    question: String,
    #[serde(default)]
    pub options: Vec<String>,
}

/// Who is left out of the report.
#[derive(Debug, Clone, Copy, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Exclusion {
    /// Those who fail so many checks.
    pub failed_checks: Option<usize>,
    /// Those whose median time for a trial is under so many seconds.
    pub faster_than: Option<f64>,
    pub unfinished: bool,
}

impl Check {
    pub fn screen(&self) -> Screen {
        let answer = self.options.iter().position(|option| *option == self.answer);
        Screen {
            question: self.question.clone(),
            input: Input::Choice(self.options.clone(), false),
            answer,
            ..Screen::default()
        }
    }
}

impl Protocol {
    pub fn check(&self) -> Result<()> {
        within("people.participants", self.participants, 0..=100_000)?;
        within("people.trials", self.trials.unwrap_or(1), 1..=2000)?;
        within("people.labels", self.labels, 1..=1000)?;
        within("people.bubble", self.bubble as usize, 4..=500)?;
        within("people.blur", self.blur as usize, 1..=200)?;
        within("people.exclude.failed_checks", self.exclude.failed_checks.unwrap_or(1), 1..=self.checks.len().max(1))?;
        self.checks.iter().try_for_each(|check| {
            within("a check's number of options", check.options.len(), 2..=crate::letters::MOST_OPTIONS).map(drop)
        })?;
        let fault = match self.checks.iter().find(|check| check.screen().answer.is_none()) {
            Some(check) => format!("the answer \"{}\" of a check is none of its options", check.answer),
            None if self.consent.trim().is_empty() => "[people] needs a consent".into(),
            None if !self.completion_url.is_empty() && !self.completion_url.starts_with("https://") => {
                "people.completion_url must begin with https://".into()
            }
            None => return Ok(()),
        };
        Err(Error::Design(fault))
    }
}
