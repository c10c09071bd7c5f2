//! Charts from plain questions, offline.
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

mod data;
mod error;
mod figure;
mod learning;
mod output;

pub use ask::{
    Answerer, Answers, Evaluation, Inspiration, Model, Proposal, Report, Request, Scores, Selection, Step, Training,
};
pub use chart::{Axis, Chart, Datum, Orientation, Plot, Style};
pub use data::{Charts, Data};
pub use error::Error;
pub use figure::Figure;
pub use learning::{evaluate_ask, load_model, train_ask};
pub use output::{Format, Output};
pub use scene::Color;
pub use table::{DateOrder, Decimal, Kind, Profile, ReadOptions, Value};

/// The result of any call of this library.
pub type Result<T, E = Error> = std::result::Result<T, E>;
