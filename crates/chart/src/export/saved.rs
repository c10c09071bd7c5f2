//! The `.chart.json` file.

use serde::{Deserialize, Serialize};
use table::ReadOptions;

use crate::{Error, Plot, Result};

const FORMAT: &str = "chartsight.chart";
/// Format 2 only adds fields to format 1, each with a default that draws as before.
const VERSION: u64 = 2;

/// A chart as it is stored: its plot, and how to read another file of the same kind for it.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Saved {
    /// The conventions that the user stated for the table: types, the order of dates and the decimal mark.
    pub read: ReadOptions,
    /// The chart and its plotted rows.
    #[serde(flatten)]
    pub plot: Plot,
}

#[derive(Serialize)]
struct Versioned<'a> {
    format: &'a str,
    version: u64,
    #[serde(flatten)]
    content: &'a Saved,
}

/// What stands beside the plot. It is read apart, since a flattened plot would be held in memory twice.
#[derive(Deserialize)]
struct Head {
    format: String,
    version: u64,
    #[serde(default)]
    read: serde_json::Value,
}

impl Saved {
    /// Keeps of `options` only what will hold for next month's file, and only for the columns that are plotted.
    pub fn new(plot: Plot, options: &ReadOptions) -> Self {
        let used: Vec<String> = plot.chart.columns().iter().map(|name| table::words(name).concat()).collect();
        let types =
            options.types.iter().filter(|(name, _)| used.contains(&table::words(name).concat())).cloned().collect();
        Self {
            read: ReadOptions { types, dates: options.dates, decimal: options.decimal, ..ReadOptions::default() },
            plot,
        }
    }

    /// The file's text.
    pub fn to_json(&self) -> String {
        let file = Versioned { format: FORMAT, version: VERSION, content: self };
        serde_json::to_string_pretty(&file).expect("a chart has only string keys") + "\n"
    }

    /// Reads a file's text.
    pub fn from_json(text: &str) -> Result<Self> {
        let text = text.trim_start_matches('\u{feff}');
        let not_saved = |error: serde_json::Error| Error::NotSaved(error.to_string());
        let Head { format, version, read } = serde_json::from_str(text).map_err(not_saved)?;
        if format != FORMAT {
            return Err(Error::NotSaved(format!("its format is \"{format}\"")));
        } else if version > VERSION {
            return Err(Error::Newer { found: version, known: VERSION });
        }
        let mut plot: Plot = serde_json::from_str(text).map_err(not_saved)?;
        plot.restore()?;
        Ok(Self { read: serde_json::from_value(read).map_err(not_saved)?, plot })
    }
}
