//! Charts from plain questions, and drawings of networks, offline.
//!
//! ```
//! use chartsight::{Data, Format, ReadOptions};
//!
//! let csv = "city,rain\nOslo,760\nRome,800\nLima,16\n";
//! let data = Data::read("rain", csv.as_bytes(), &ReadOptions::default())?;
//! let charts = data.chart(&"which city is wettest?".into())?;
//!
//! let best = &charts.charts[0];
//! assert_eq!(best.plot.title(), "Rain by city");
//! assert!(best.export(Format::Svg)?.starts_with(b"<svg"));
//! # Ok::<(), chartsight::Error>(())
//! ```
//!
//! Most programs need only four types:
//!
//! | type | is | and can |
//! | --- | --- | --- |
//! | [`Data`] | a table in a file, a folder or a database | [chart](Data::chart) a question, and [check](Data::check) a sentence |
//! | [`Figure`] | one chart with its rows | be [exported](Figure::export), [read](Figure::read) as people would, and [plotted anew](Figure::replot) |
//! | [`Graph`] | a network | be [drawn](Graph::draw), and state its [facts](Graph::facts) |
//! | [`Drawing`] | its layouts, the preferred one first | be [exported](Drawing::export) |
//!
//! [`Viewed`] predicts where readers look, [`create_study`] begins an experiment, and the `train_` and `evaluate_` functions are the
//! commands of those names.

mod cases;
mod choice;
mod data;
mod drawing;
mod error;
mod explore;
mod figure;
mod fixes;
mod format;
mod graph;
mod labels;
mod learning;
mod literacy;
mod looking;
mod output;
mod prefer;
mod reading;
mod source;
mod studies;
mod trained;

pub use ask::{
    Answerer, Answers, Config, Evaluation, Inspiration, Model, Proposal, Recipe, Report, Request, Scores, Selection,
    Setting, Source as Lessons, Statistics, Step, T5Plan, T5Record, Training,
};
pub use attention::{
    Evaluation as LookScores, Literacy, Look, Model as LookModel, Predictor as LookPredictor, Scores as SaliencyScores,
    Test as LiteracyTest, lit2sal, sal2lit,
};
pub use cases::make_dataset;
pub use chart::{Arrangement, Axis, Chart, Datum, Orientation, Plot, Repair, Style};
pub use choice::{Assistant, Choice};
pub use data::{Charts, Data};
pub use drawing::{Drawing, DrawingFormat};
pub use error::Error;
pub use figure::Figure;
pub use fixes::Fix;
pub use format::Format;
pub use graph::{Graph, GraphOptions};
pub use labels::{Labelling, Labels, label};
pub use learning::{
    evaluate_ask, evaluate_claims, evaluate_preference, evaluate_takeaways, load_model, load_preference,
    load_takeaways, load_together, train_ask, train_judge, train_preference, train_t5, train_takeaways,
};
pub use literacy::{
    SHORT_TEST, estimate_literacy, evaluate_attention, evaluate_literacy, load_look, train_attention, train_literacy,
    train_look,
};
pub use llm::{Chat, Client, DryRun, Target};
pub use looking::{Attention, Gaze, Missed, Viewed};
pub use network::{
    Candidate, Columns, Facts, Highlight, Layout, Live, Measures, Network, Options as DrawOptions, Pin, Sketch, Syntax,
    Weights,
};
pub use output::{Output, stop_writing};
pub use prefer::{Preferences, prefer, prefer_files, prefer_with};
pub use preference::{
    Alignment, Estimate, Judge, Model as PreferenceModel, Training as PreferenceTraining, VisionPlan, VisionRecord,
};
pub use reading::{Question, Reading};
pub use scene::{Bitmap, Color, FONT_FILES};
pub use source::{Reach, is_chart};
pub use studies::{create_study, export_study, load_predictor, open_study, write_report};
pub use study::{
    Error as StudyError, KINDS as STUDY_KINDS, LanguageModel, Predictor, Progress, Recruitment, Report as StudyReport,
    Respondent, Response, Selection as Trials, Study, Venue, secret,
};
pub use table::{DateOrder, Decimal, Kind, Profile, ReadOptions, Value, files as table_files, redacted};
pub use takeaway::{
    Advice, Check, ClaimScores, Model as TakeawayModel, Part, Problem, Split, Takeaway, TakeawayScores, Verdict,
};

/// The result of any call of this library.
pub type Result<T, E = Error> = std::result::Result<T, E>;
