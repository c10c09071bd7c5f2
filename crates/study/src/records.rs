//! What a store holds, in memory.

use std::sync::LazyLock;

use foldhash::{HashMap, HashSet};
use indexmap::IndexMap;
use llm::{Ending, Reply};
use regex::Regex;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value as Json;

use crate::people::roster::Participant;
use crate::store::Key;
use crate::{Click, Reader, ReaderKind, Result, Trial};

/// In a report, all people are one reader.
pub(crate) const PEOPLE: &str = "people";

/// One coded answer, by the names of its columns.
pub(crate) type Fields = Vec<(&'static str, Json)>;

/// A reader and a trial by their places in the records, and a sample.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Place {
    pub reader: usize,
    pub trial: usize,
    pub sample: usize,
}

/// A finished trial.
pub(crate) struct Answer {
    pub place: Place,
    /// The replies to the turns before the last.
    pub earlier: Vec<String>,
    pub reply: Reply,
    pub seconds: Option<f64>,
    pub time: String,
    pub clicks: Vec<Click>,
}

/// What became of a trial. Only one that was answered can be right or wrong.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Status {
    Answered,
    Refused,
    CutOff,
    Unparsable,
}

impl Answer {
    /// What `parse` makes of a reply that is whole, or why there is nothing.
    pub fn read<T>(&self, parse: impl FnOnce(&str) -> Option<T>) -> Result<T, Status> {
        match self.reply.ending {
            Ending::Refused => Err(Status::Refused),
            Ending::CutOff => Err(Status::CutOff),
            Ending::Complete => {
                let text = Reply::conclusion(&self.reply.text);
                parse(text).ok_or_else(|| if is_refusal(text) { Status::Refused } else { Status::Unparsable })
            }
        }
    }
}

/// Whether a reply begins by declining.
pub(crate) fn is_refusal(text: &str) -> bool {
    static DECLINES: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?i)^\W*(sorry|I(['’]m| am) (sorry|unable|not able)|I (apologi[sz]e|can['’]?t|cannot|won['’]t))")
            .expect("the pattern is valid")
    });
    DECLINES.is_match(text)
}

/// What was made of one sentence of a reply, other than by the parser.
#[derive(Debug, Clone, Default)]
pub(crate) struct Code {
    pub kind: Option<String>,
    pub accuracy: Option<String>,
    pub restated: Option<String>,
    /// The model that restated it.
    pub coder: Option<String>,
}

#[derive(Default)]
pub(crate) struct Records {
    /// The study's folder.
    pub folder: std::path::PathBuf,
    pub stimuli: HashMap<String, Json>,
    /// The current trials in their order, and then those of earlier designs.
    pub trials: IndexMap<String, Trial>,
    /// How many are current.
    pub current: usize,
    pub readers: IndexMap<i64, Reader>,
    /// By reader, trial and sample.
    pub answers: Vec<Answer>,
    pub codes: HashMap<(Place, String), Code>,
    /// Those who took part in the web app, by their places among the readers.
    pub participants: IndexMap<usize, Participant>,
}

/// The answers of one reader in one condition, by their places in the records.
pub(crate) struct Group<'a> {
    pub reader: String,
    /// The first trial of the condition.
    pub trial: &'a Trial,
    pub answers: Vec<usize>,
}

impl Records {
    pub fn trial(&self, answer: &Answer) -> &Trial {
        &self.trials[answer.place.trial]
    }

    pub fn key(&self, Place { reader, trial, sample }: Place) -> Key<'_> {
        (&self.trials[trial].id, self.readers.get_index(reader).map_or(0, |(id, _)| *id), sample)
    }

    pub fn is_person(&self, answer: &Answer) -> bool {
        self.readers[answer.place.reader].kind == ReaderKind::Person
    }

    pub fn is_excluded(&self, answer: &Answer) -> bool {
        self.participants.get(&answer.place.reader).is_some_and(|person| person.excluded.is_some())
    }

    /// Each stimulus as its own kind of study reads it.
    pub fn stimuli<T: DeserializeOwned>(&self) -> Result<HashMap<&str, T>> {
        self.stimuli.iter().map(|(id, content)| Ok((id.as_str(), T::deserialize(content)?))).collect()
    }

    /// A name for each reader that tells it from the others.
    pub fn labels(&self) -> Vec<String> {
        let mut counts = HashMap::<&str, usize>::from_iter([(PEOPLE, 1)]);
        let label = |reader: &Reader, count: usize| {
            if count == 1 { reader.name.clone() } else { format!("{} ({count})", reader.name) }
        };
        self.readers
            .values()
            .map(|reader| label(reader, *counts.entry(&reader.name).and_modify(|count| *count += 1).or_insert(1)))
            .collect()
    }

    /// The answers that count. A change to a model's prompt does not undo what a person made of a stimulus that is still
    /// in use.
    pub fn counted(&self) -> impl Iterator<Item = (usize, &Answer)> {
        let shown: HashSet<&str> = self.trials.values().take(self.current).map(|trial| &*trial.stimulus).collect();
        self.answers.iter().enumerate().filter(move |(_, answer)| {
            !self.is_excluded(answer)
                && (answer.place.trial < self.current
                    || self.is_person(answer) && shown.contains(&*self.trial(answer).stimulus))
        })
    }

    /// Those answers by reader and condition, in the order of the design.
    pub fn groups(&self) -> Vec<Group<'_>> {
        let (labels, mut firsts) = (self.labels(), HashMap::<&str, usize>::default());
        self.trials.values().enumerate().for_each(|(at, trial)| _ = firsts.entry(&trial.condition).or_insert(at));
        let mut groups = std::collections::BTreeMap::<(Option<usize>, usize), Vec<usize>>::new();
        for (at, answer) in self.counted() {
            groups
                .entry((
                    (!self.is_person(answer)).then_some(answer.place.reader),
                    firsts[&*self.trial(answer).condition],
                ))
                .or_default()
                .push(at);
        }
        let group = |((reader, first), answers): ((Option<usize>, usize), _)| Group {
            reader: reader.map_or(PEOPLE.into(), |reader| labels[reader].clone()),
            trial: &self.trials[first],
            answers,
        };
        groups.into_iter().map(group).collect()
    }
}
