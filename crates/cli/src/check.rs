//! `chartsight check`.

use std::path::PathBuf;
use std::process::ExitCode;

use chartsight::{Figure, Verdict};

use crate::flags::{self, Open, Read};
use crate::{Outcome, terminal};

#[derive(clap::Args)]
pub struct Arguments {
    /// A table, a .chart.json file or a Vega-Lite specification
    #[arg(value_name = "DATA_OR_CHART")]
    file: PathBuf,
    /// A sentence or a whole caption
    #[arg(allow_hyphen_values = true)]
    sentence: String,
    /// What the table shows, in the words that the sentence may use
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    title: Option<String>,
    /// End with status 1 unless the verdict is true
    #[arg(long)]
    strict: bool,
    #[command(flatten)]
    open: Open,
    #[command(flatten)]
    read: Read,
}

pub fn run(Arguments { file, sentence, title, strict, open, read }: Arguments, json: bool) -> Outcome {
    let check = if chartsight::is_chart(&file) {
        Figure::open(&file, open.reach())?.check(&sentence, title.as_deref())?
    } else {
        let progress = terminal::progress(&format!("Reading {}", file.display()));
        let data = flags::open(&file, &read.into(), &progress)?;
        data.warnings().iter().for_each(|warning| terminal::say("warning", warning));
        data.check(&sentence, title.as_deref())?
    };
    let parts = check
        .parts
        .iter()
        .filter(|_| check.parts.len() > 1)
        .map(|part| format!("  {:<8}“{}” {}", part.verdict.name(), part.text, part.evidence));
    let head = check.verdict.name().to_owned()
        + &if check.parts.len() > 1 { String::new() } else { format!(": {}", check.evidence) };
    let lines: Vec<String> = [head].into_iter().chain(parts).map(|line| terminal::inert(&line)).collect();
    terminal::print(&if json { serde_json::json!(check).to_string() } else { lines.join("\n") })?;
    Ok(if strict && check.verdict != Verdict::True { ExitCode::FAILURE } else { ExitCode::SUCCESS })
}
