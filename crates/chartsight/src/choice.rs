//! What `--model` names.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::trained::is_unfinished;
use crate::{Chat, Error, Result, Target};

/// A model of the user's choice.
#[derive(Debug, Clone)]
pub enum Choice {
    /// A folder that `train` wrote.
    Folder(PathBuf),
    /// A language model.
    Language(Target),
}

impl Choice {
    /// A name is a folder only if it is written as a path, and otherwise must be of a known provider. So a slip of the
    /// hand is an error, and never a request.
    ///
    /// ```
    /// use chartsight::Choice;
    ///
    /// assert!(matches!(Choice::of("./mine".into()), Ok(Choice::Folder(_))));
    /// assert!(matches!(Choice::of("ollama/qwen2.5vl".into()), Ok(Choice::Language(_))));
    /// assert!(Choice::of("models/mine".into()).is_err());
    /// ```
    pub fn of(target: Target) -> Result<Self> {
        if target.model.starts_with('.') || Path::new(&target.model).is_absolute() {
            return Ok(Self::Folder(target.model.into()));
        }
        target.address()?;
        Ok(Self::Language(target))
    }

    /// The folder, for what only a trained model can do.
    pub(crate) fn folder(name: &str) -> Result<PathBuf> {
        match Self::of(name.into()) {
            Ok(Self::Folder(folder)) if is_unfinished(&folder) => Err(Error::file(
                &folder,
                "its training is not finished; the same `chartsight train` command goes on with it",
            )),
            Ok(Self::Folder(folder)) => Ok(folder),
            _ => Err(Error::UnknownModel(name.to_owned())),
        }
    }
}

/// A language model, with what it may be told.
#[derive(Clone)]
pub struct Assistant {
    /// The model.
    pub chat: Arc<dyn Chat>,
    /// Whether it may be sent any of a table's cells: two rows for a chart, and the labels for a sentence.
    pub sends_values: bool,
}
