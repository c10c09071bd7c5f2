//! From a question to ranked charts, step by step.
//!
//! The method is ChartGPT's (Tian and others, 2024): six [`Step`]s, each answered given the ones before, and a beam
//! search over them. A question is first read against the table's profile (`reading`). For each step, `options`
//! lists the answers that are valid for this table, an [`Answerer`] scores them, and `search` keeps the best that
//! honour what was said outright.

mod asker;
mod cases;
mod consultant;
mod context;
mod dataset;
mod error;
mod eval;
mod features;
mod follow_up;
mod glossary;
mod judgement;
mod language;
mod model;
mod options;
mod ranker;
mod reading;
mod schema;
mod search;
mod step;
mod suggest;
mod train;
mod tuned;
mod weights;

pub use asker::{Answers, Asker, Inspiration, Proposal, Request};
pub use cases::{FILE as CASES_FILE, inputs};
pub use consultant::Consultant;
pub use context::{Answerer, Context};
pub use dataset::{Recipe, Statistics, amended, correction, dataset};
pub use error::Error;
pub use eval::{Evaluation, Prediction, Scores, Selection, evaluate};
pub use model::{Model, RANKER_FILE};
pub use step::config::{Config, Setting};
pub use step::write::name as term;
pub use step::{Answer, Draft, Step};
pub use train::{Report, Source, T5Plan, T5Record, Training, train, train_t5};
pub use tuned::T5_FILE;

/// The result of asking, training or evaluating.
pub type Result<T, E = Error> = std::result::Result<T, E>;
