//! What can go wrong.

use std::path::{Path, PathBuf};

/// Any failure. Its message names the file, the cause and the way out.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages are the documentation")]
pub enum Error {
    #[error("{name}: {cause}")]
    Table { name: String, cause: table::Error },
    #[error("{name}: {cause}")]
    Network { name: String, cause: network::Error },
    #[error("it was stopped, since nobody waits for it")]
    Stopped,
    #[error(
        "literacy is told only by a model trained on your own participants, and is never guessed. Collect them with `chartsight study new literacy studies/mine` and `chartsight serve`, train with `chartsight train literacy studies/mine -o ./model`, and give --model ./model"
    )]
    NoLiteracyModel,
    #[error(transparent)]
    Attention(#[from] attention::Error),
    #[error(transparent)]
    Preference(#[from] preference::Error),
    #[error(transparent)]
    Takeaway(#[from] takeaway::Error),
    #[error("a Vega-Lite specification names its own data; change its \"data\" to draw other rows")]
    Imported,
    #[error(
        "these bars cannot be laid out as {0}: that takes plain bars in at most ten groups of one kind and, to stack them, values that add up"
    )]
    Layout(&'static str),
    #[error(transparent)]
    Study(#[from] study::Error),
    #[error(transparent)]
    Model(#[from] llm::Error),
    #[error("the model chose no drawing in any of its replies")]
    NoChoice,
    #[error(transparent)]
    Ask(#[from] ask::Error),
    #[error(transparent)]
    Chart(#[from] chart::Error),
    #[error(transparent)]
    Scene(#[from] scene::Error),
    #[error("{}: {cause}", path.display())]
    File { path: PathBuf, cause: String },
    #[error("{}: the name must end in one of {endings}", path.display())]
    UnknownFormat { path: PathBuf, endings: String },
    #[error("{} is an input, and is not written over; choose another name", .0.display())]
    WouldOverwrite(PathBuf),
    #[error("\"{0}\" is not a model; give the folder that `chartsight train` wrote, as a path such as ./{0}")]
    UnknownModel(String),
}

impl Error {
    pub(crate) fn file(path: &Path, cause: impl std::fmt::Display) -> Self {
        Self::File { path: path.to_owned(), cause: cause.to_string() }
    }
}
