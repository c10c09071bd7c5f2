//! `chartsight check`.

use std::path::PathBuf;
use std::process::ExitCode;

use chartsight::{Data, Figure, Verdict};

use crate::flags::{self, Open, Read};
use crate::model::{self, Model, Sending};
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
    model: Model,
    #[command(flatten)]
    sending: Sending,
    #[command(flatten)]
    read: Read,
}

pub fn run(Arguments { file, sentence, title, strict, open, model, sending, read }: Arguments, json: bool) -> Outcome {
    let progress = terminal::progress(&format!("Reading {}", file.display()));
    let (assistant, dry_run) =
        model.language()?.map(|target| sending.assistant(&target, &progress)).transpose()?.unzip();
    let (check, warnings) = if chartsight::is_chart(&file) {
        (Figure::open(&file, open.reach())?.check_with(&sentence, title.as_deref(), assistant.as_ref())?, Vec::new())
    } else {
        let data = assistant.into_iter().fold(flags::open(&file, &read.into(), &progress)?, Data::with_assistant);
        (data.check(&sentence, title.as_deref())?, data.warnings().to_vec())
    };
    progress.finish_and_clear();
    warnings.iter().for_each(|warning| terminal::say("warning", warning));
    if let Some(dry_run) = dry_run.flatten() {
        return model::show(&dry_run, json);
    }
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
