//! The trials that a design gives.

use std::hash::Hasher;
use std::path::Path;

use indexmap::IndexMap;
use network::Network;
use serde::Serialize;
use serde_json::Value as Json;

use crate::picture::Picture;
use crate::prompt::{Piece, Script};
use crate::records::Records;
use crate::screen::Screen;
use crate::{Error, Result};

/// An opaque name for some content. It begins with a letter, so that no spreadsheet takes it for a number.
pub(crate) fn name_of<'a>(letter: char, parts: impl IntoIterator<Item = &'a [u8]>) -> String {
    let mut hasher = twox_hash::XxHash3_64::new();
    parts.into_iter().for_each(|part| [part, &[0xff]].iter().for_each(|bytes| hasher.write(bytes)));
    format!("{letter}{:016x}", hasher.finish())
}

/// Random numbers for one purpose, so that a change to one part of a design leaves the others as they were.
pub(crate) fn random(seed: u64, purpose: &str) -> fastrand::Rng {
    fastrand::Rng::with_seed(twox_hash::XxHash3_64::oneshot_with_seed(seed, purpose.as_bytes()))
}

/// A graph or a chart that trials are about.
#[derive(Debug, Clone)]
pub struct Stimulus {
    /// A hash of its content.
    pub id: String,
    /// All that is needed to code answers about it.
    pub content: Json,
}

impl Stimulus {
    pub(crate) fn new(content: &impl Serialize) -> Self {
        let content = serde_json::json!(content);
        Self { id: name_of('s', [content.to_string().as_bytes()]), content }
    }
}

/// One question, whoever answers it.
#[derive(Debug, Clone)]
pub struct Trial {
    /// A hash of all that it shows and is coded by, so that a changed trial is another trial.
    pub id: String,
    /// The id of its stimulus.
    pub stimulus: String,
    /// The trials of one condition are reported together.
    pub condition: String,
    /// Its level of each factor.
    pub factors: IndexMap<String, String>,
    /// What a reader is not shown: the right answer, or the order of the options.
    pub key: Json,
}

impl Trial {
    pub(crate) fn new(
        stimulus: &Stimulus,
        condition: String,
        factors: &[(&str, &dyn ToString)],
        key: Json,
        script: Script,
    ) -> (Self, Script) {
        let factors: IndexMap<String, String> =
            factors.iter().map(|(name, level)| (name.to_string(), level.to_string())).collect();
        let about = serde_json::json!([stimulus.id, factors, key, script.temperature]).to_string();
        let shown = script.prompts().flat_map(|prompt| &prompt.0).map(|piece| match piece {
            Piece::Words(words) => words.as_bytes(),
            Piece::Picture(picture) => picture.name.as_bytes(),
        });
        (
            Self {
                id: name_of('t', shown.chain([about.as_bytes()])),
                stimulus: stimulus.id.clone(),
                condition,
                factors,
                key,
            },
            script,
        )
    }

    /// Its level of a factor, or nothing.
    pub fn level(&self, factor: &str) -> &str {
        self.factors.get(factor).map_or("", String::as_str)
    }
}

#[derive(Default)]
pub(crate) struct Plan {
    pub stimuli: IndexMap<String, Stimulus>,
    pub trials: IndexMap<String, (Trial, Script)>,
    /// What people try before their trials.
    pub practice: Vec<Screen>,
}

impl Plan {
    pub fn add(&mut self, stimulus: Stimulus, trials: Vec<(Trial, Script)>) {
        self.stimuli.insert(stimulus.id.clone(), stimulus);
        self.trials.extend(trials.into_iter().map(|pair| (pair.0.id.clone(), pair)));
    }

    pub fn pictures(&self) -> Vec<&Picture> {
        let pictures =
            self.trials.values().flat_map(|(_, script)| script.prompts()).flat_map(crate::prompt::Prompt::pictures);
        IndexMap::<_, _>::from_iter(pictures.map(|picture| (&picture.name, &**picture))).into_values().collect()
    }
}

/// Reads the user's own files.
#[derive(Clone, Copy)]
pub struct Loader {
    /// Reads a network.
    pub graph: fn(&Path) -> Result<Network, String>,
    /// Reads a saved chart or a specification.
    pub chart: fn(&Path) -> Result<chart::Plot, String>,
}

/// What a plan may draw on beside its design.
pub(crate) struct Sources<'a> {
    pub folder: &'a Path,
    pub load: Loader,
    /// The store, with people's answers alone.
    pub people: &'a Records,
}

impl Sources<'_> {
    pub fn graph(&self, file: &str) -> Result<Network> {
        (self.load.graph)(&self.folder.join(file)).map_err(Error::Design)
    }

    pub fn chart(&self, file: &str) -> Result<chart::Plot> {
        (self.load.chart)(&self.folder.join(file)).map_err(Error::Design)
    }

    pub fn image(&self, file: &str) -> Result<Picture> {
        let path = self.folder.join(file);
        let bytes = std::fs::read(&path).map_err(|error| Error::file(&path, error))?;
        Picture::of_pixels(&scene::Bitmap::decode(&bytes).map_err(|error| Error::file(&path, error))?)
    }
}
