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

mod choice;
mod data;
mod drawing;
mod error;
mod figure;
mod graph;
mod learning;
mod output;
mod prefer;
mod reading;
mod source;
mod studies;

pub use ask::{
    Answerer, Answers, Evaluation, Inspiration, Model, Proposal, Report, Request, Scores, Selection, Step, Training,
};
pub use chart::{Arrangement, Axis, Chart, Datum, Orientation, Plot, Style};
pub use choice::{Assistant, Choice};
pub use data::{Charts, Data};
pub use drawing::{Drawing, DrawingFormat};
pub use error::Error;
pub use figure::Figure;
pub use graph::{Graph, GraphOptions};
pub use learning::{
    evaluate_ask, evaluate_claims, evaluate_preference, evaluate_takeaways, load_model, load_preference,
    load_takeaways, train_ask, train_preference, train_takeaways,
};
pub use llm::{Chat, Client, DryRun, Target};
pub use network::{
    Candidate, Columns, Facts, Highlight, Layout, Measures, Network, Options as DrawOptions, Pin, Sketch, Syntax,
    Weights,
};
pub use output::{Format, Output};
pub use prefer::{Preferences, prefer, prefer_with};
pub use preference::{Alignment, Estimate, Model as PreferenceModel, Training as PreferenceTraining};
pub use reading::{Question, Reading};
pub use scene::Color;
pub use source::{Reach, is_chart};
pub use studies::{Study, create_study, export_study, load_predictor, open_study, write_report};
pub use study::{
    KINDS as STUDY_KINDS, LanguageModel, Predictor, Progress, Report as StudyReport, Respondent, Selection as Trials,
};
pub use table::{DateOrder, Decimal, Kind, Profile, ReadOptions, Value};
pub use takeaway::{
    Advice, Check, ClaimScores, Model as TakeawayModel, Part, Problem, Split, Takeaway, TakeawayScores, Verdict,
};

/// The result of any call of this library.
pub type Result<T, E = Error> = std::result::Result<T, E>;
