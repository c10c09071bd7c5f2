//! A study's folder.

use std::path::{Path, PathBuf};

use rayon::prelude::*;
use scene::number::counted;

use crate::design::{Design, FILE as DESIGN, Kind};
use crate::picture::Picture;
use crate::plan::{Loader, Plan, Sources};
use crate::records::Records;
use crate::store::Store;
use crate::{Error, Result};

const STORE: &str = "answers.sqlite";
pub(crate) const PICTURES: &str = "stimuli";

/// A design, and the store of its answers.
pub struct Study {
    pub(crate) folder: PathBuf,
    pub(crate) store: Store,
    load: Loader,
}

/// The trials of the design as it now stands.
pub(crate) struct Prepared {
    pub design: Design,
    pub plan: Plan,
    /// How they differ from those that answers were stored for.
    pub change: Option<String>,
    /// The number of answers to trials that are no longer among them.
    pub orphans: usize,
    is_stored: bool,
}

/// The bytes of a picture, which is drawn if its file is not there.
pub(crate) fn png(folder: &Path, picture: &Picture) -> Result<Vec<u8>> {
    let (folder, path) = (folder.join(PICTURES), folder.join(PICTURES).join(&picture.name));
    if let Ok(bytes) = std::fs::read(&path) {
        return Ok(bytes);
    }
    let bytes = picture.png()?;
    // It gets its name only when it is whole.
    let write = || -> std::io::Result<()> {
        std::fs::create_dir_all(&folder)?;
        let mut file = tempfile::Builder::new().make_in(&folder, |path| std::fs::File::create_new(path))?;
        std::io::Write::write_all(&mut file, &bytes)?;
        Ok(file.persist(&path).map(drop)?)
    };
    write().map_err(|error| Error::file(&path, error)).map(|()| bytes)
}

impl Study {
    /// Makes a study of one of the [`crate::KINDS`] in a folder that has none, with its trials and their pictures.
    pub fn create(kind: &str, folder: &Path, seed: u64, load: Loader) -> Result<Self> {
        let design = Design::parse(&Kind::named(kind)?.template.replacen("seed = 0", &format!("seed = {seed}"), 1))?;
        if [DESIGN, STORE].iter().any(|file| folder.join(file).exists()) {
            return Err(Error::file(folder, "there is a study there already; choose another folder"));
        }
        std::fs::create_dir_all(folder)
            .and_then(|()| std::fs::write(folder.join(DESIGN), design.text))
            .map_err(|error| Error::file(folder, error))?;
        let study = Self::open(folder, load)?;
        study.adopt(false)?.plan.pictures().par_iter().try_for_each(|picture| png(folder, picture).map(drop))?;
        Ok(study)
    }

    /// Opens a study's folder.
    pub fn open(folder: &Path, load: Loader) -> Result<Self> {
        if ![DESIGN, STORE].iter().any(|file| folder.join(file).is_file()) {
            return Err(Error::file(folder, "there is no study there; `chartsight study new` makes one"));
        }
        Ok(Self { folder: folder.to_owned(), store: Store::open(&folder.join(STORE))?, load })
    }

    /// Its design and its store, which nothing may be written over.
    pub fn files(&self) -> [PathBuf; 2] {
        [DESIGN, STORE].map(|file| self.folder.join(file))
    }

    /// The number of its current trials.
    pub fn trials(&self) -> Result<usize> {
        Ok(self.store.current()?.len())
    }

    /// The most tokens that its design gives a reply.
    pub fn max_tokens(&self) -> Result<usize> {
        Ok(self.design()?.common.max_tokens)
    }

    pub(crate) fn design(&self) -> Result<Design> {
        Design::open(&self.folder)
    }

    /// How people take part, as the design's file now says or, if that cannot be read, as it last did.
    pub(crate) fn protocol(&self) -> Result<crate::people::protocol::Protocol> {
        Ok(self
            .design()
            .map(Some)
            .or_else(|_| self.store.design())?
            .and_then(|design| design.people)
            .unwrap_or_default())
    }

    /// All that is stored at one moment or, with `only_people`, all but the answers of models and of those who are left out.
    pub(crate) fn records(&self, only_people: bool) -> Result<Records> {
        let mut records = self.store.records(only_people)?;
        records.folder.clone_from(&self.folder);
        records.exclude(self.protocol()?.exclude);
        if only_people {
            records.answers = std::mem::take(&mut records.answers)
                .into_iter()
                .filter(|answer| !records.is_excluded(answer))
                .collect();
        }
        Ok(records)
    }

    /// The design that the stored trials came from, and a warning if the file is no longer that.
    pub(crate) fn stored_design(&self) -> Result<(Design, Option<String>)> {
        let Some(stored) = self.store.design()? else { return Ok((self.design()?, None)) };
        let warning = match self.design().and_then(|design| design.differences(&stored)) {
            Ok(keys) if keys.is_empty() => None,
            Ok(keys) => Some(format!(
                "The design has changed in {} since the last run. This is of the design as it was then.",
                keys.join(", ")
            )),
            Err(error) => Some(format!(
                "This is of the design as it was at the last run, since the file cannot be used: {error}."
            )),
        };
        Ok((stored, warning))
    }

    pub(crate) fn prepare(&self) -> Result<Prepared> {
        let (design, stored, current) = (self.design()?, self.store.design()?, self.store.current()?);
        let answers: usize = current.values().sum();
        if stored.as_ref().is_some_and(|stored| stored.kind.name != design.kind.name) {
            return Err(Error::Design("a study cannot change its kind; make a new one".into()));
        }
        let plan = (design.kind.plan)(
            &design,
            &Sources { folder: &self.folder, load: self.load, people: &self.records(true)? },
        )?;
        let keys = stored.as_ref().map(|stored| design.differences(stored)).transpose()?;
        let is_same = current.len() == plan.trials.len() && plan.trials.keys().all(|id| current.contains_key(id));
        let change = match keys.as_deref() {
            None => None,
            Some([]) => (!is_same).then(|| {
                "the trials have changed with their graphs' files, people's examples or this program's version".into()
            }),
            Some(keys) => Some(format!("the design has changed in {}", keys.join(", "))),
        };
        let orphans = current.iter().filter(|(id, _)| !plan.trials.contains_key(*id)).map(|(_, answers)| answers).sum();
        Ok(Prepared {
            is_stored: keys.is_some() && change.is_none(),
            change: change.filter(|_| answers > 0),
            orphans,
            design,
            plan,
        })
    }

    /// Stores the trials of the design as it now stands, unless that would set answers aside without the user's leave.
    pub(crate) fn adopt(&self, accepts_changes: bool) -> Result<Prepared> {
        let prepared = self.prepare()?;
        if let Some(what) = prepared.change.clone().filter(|_| prepared.orphans > 0 && !accepts_changes) {
            return Err(Error::Changed {
                what,
                answers: counted(prepared.orphans, "answer") + if prepared.orphans == 1 { " was" } else { " were" },
            });
        } else if !prepared.is_stored {
            self.store.adopt(&prepared.design, &prepared.plan)?;
        }
        Ok(prepared)
    }
}
