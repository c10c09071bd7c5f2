//! The design file, and the kinds of study that it may be of.

use std::path::Path;

use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::people::protocol::Protocol;
use crate::plan::{Plan, Sources};
use crate::records::{Fields, Records};
use crate::{Error, Predictor, Question, Report, Result, Trial, bridges, custom, literacy, preference, takeaways};

pub(crate) const FILE: &str = "design.toml";
const FORMAT: u32 = 1;
const MOST_TRIALS: usize = 500_000;

/// The cells of an imported row, by their columns' names.
pub(crate) type Cells<'a> = &'a dyn Fn(&str) -> Option<String>;

/// What one kind of study does.
pub(crate) struct Kind {
    pub name: &'static str,
    /// The design that a new study starts with.
    pub template: &'static str,
    /// Whether its trials are items, which may have clicks.
    pub has_items: bool,
    pub plan: fn(&Design, &Sources) -> Result<Plan>,
    /// The built-in predictor's reply.
    pub predict: fn(&Predictor, &Question) -> Result<String>,
    /// The coded answers in each stored reply.
    pub code: fn(&Records) -> Result<Vec<Vec<Fields>>>,
    /// The reply that an imported row's coded answer stands for.
    pub reply: fn(&Trial, Cells) -> Result<String, &'static str>,
    /// What a trial's condition is to a person, who has no prompt.
    pub for_people: fn(&Trial) -> &str,
    pub report: fn(&Records, u64, &mut Report) -> Result<()>,
}

const ALL: [&Kind; 5] = [&bridges::KIND, &takeaways::KIND, &preference::KIND, &literacy::KIND, &custom::KIND];

/// The names of the kinds of study.
pub const KINDS: [&str; 5] = [ALL[0].name, ALL[1].name, ALL[2].name, ALL[3].name, ALL[4].name];

impl Kind {
    pub fn named(name: &str) -> Result<&'static Self> {
        choose("kind of study", name, &ALL.map(|kind| (kind.name, kind)))
    }
}

/// The place of a name among those that are known.
pub(crate) fn place_of<'a>(what: &str, name: &str, known: impl IntoIterator<Item = &'a str>) -> Result<usize> {
    let known = Vec::from_iter(known);
    known.iter().position(|own| *own == name).ok_or_else(|| {
        let hint = table::did_you_mean(name, indexmap::IndexSet::<&str>::from_iter(known.iter().copied()));
        Error::Design(format!("there is no {what} \"{name}\"{hint}"))
    })
}

/// The choice with a name.
pub(crate) fn choose<T: Clone>(what: &str, name: &str, choices: &[(&str, T)]) -> Result<T> {
    place_of(what, name, choices.iter().map(|(own, _)| *own)).map(|at| choices[at].1.clone())
}

/// Refuses a number outside its limits.
pub(crate) fn within(what: &str, number: usize, limits: std::ops::RangeInclusive<usize>) -> Result<usize> {
    if limits.contains(&number) {
        Ok(number)
    } else {
        Err(Error::Design(format!("{what} must be from {} to {}, and is {number}", limits.start(), limits.end())))
    }
}

/// Refuses a design whose factors, each of some size, make no trials or too many.
pub(crate) fn check_size(sizes: &[usize]) -> Result<usize> {
    within("the number of trials", sizes.iter().fold(1, |all: usize, size| all.saturating_mul(*size)), 1..=MOST_TRIALS)
}

/// What every design has.
#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Common {
    #[serde(rename = "format")]
    _format: u32,
    kind: String,
    pub seed: u64,
    pub samples: usize,
    pub max_tokens: usize,
}

pub(crate) struct Design {
    pub text: String,
    pub kind: &'static Kind,
    pub common: Common,
    pub people: Option<Protocol>,
}

/// The text without some of its sections.
fn read<T: DeserializeOwned>(text: &str, without: &[&str]) -> Result<T> {
    let value = toml::de::DeTable::parse(text).and_then(|mut table| {
        without.iter().for_each(|name| _ = table.get_mut().remove(*name));
        T::deserialize(toml::de::Deserializer::from(table))
    });
    value.map_err(|error| {
        let line = error
            .span()
            .and_then(|span| text.get(..span.start))
            .map(|before| format!("line {}: ", before.matches('\n').count() + 1));
        Error::Design(line.unwrap_or_default() + error.message())
    })
}

impl Design {
    /// The one in a study's folder.
    pub fn open(folder: &Path) -> Result<Self> {
        let path = folder.join(FILE);
        Self::parse(&std::fs::read_to_string(&path).map_err(|error| Error::file(&path, error))?)
    }

    pub fn parse(text: &str) -> Result<Self> {
        #[derive(Deserialize)]
        struct Head<T, People> {
            study: T,
            people: Option<People>,
        }
        #[derive(Deserialize)]
        struct Version {
            format: u32,
        }
        // An editor's line endings are no change to a prompt.
        let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n");
        match read::<Head<Version, serde::de::IgnoredAny>>(&text, &[])?.study.format {
            FORMAT => {}
            other => {
                return Err(Error::Design(format!(
                    "it is in format {other}, and this version of Chartsight reads format {FORMAT}"
                )));
            }
        }
        let Head::<Common, Protocol> { study: common, people } = read(&text, &[])?;
        people.iter().try_for_each(Protocol::check)?;
        within("samples", common.samples, 1..=10_000)?;
        within("max_tokens", common.max_tokens, 1..=1_000_000)?;
        Ok(Self { kind: Kind::named(&common.kind)?, common, people, text })
    }

    /// The sections that are its kind's own.
    pub fn own<T: DeserializeOwned>(&self) -> Result<T> {
        read(&self.text, &["study", "people"])
    }

    /// The keys whose values differ from another design's. How people take part is no change to the trials.
    pub fn differences(&self, other: &Self) -> Result<Vec<String>> {
        fn compare(path: &str, tables: [&toml::Table; 2], found: &mut Vec<String>) {
            for key in indexmap::IndexSet::<&String>::from_iter(tables.iter().flat_map(|table| table.keys())) {
                match tables.map(|table| table.get(key)) {
                    [Some(toml::Value::Table(one)), Some(toml::Value::Table(other))] => {
                        compare(&format!("{path}{key}."), [one, other], found)
                    }
                    [one, other] => found.extend((one != other).then(|| format!("{path}{key}"))),
                }
            }
        }
        let mut found = Vec::new();
        compare("", [&read(&self.text, &["people"])?, &read(&other.text, &["people"])?], &mut found);
        Ok(found)
    }
}
