//! `chartsight render`.

use std::path::PathBuf;
use std::process::ExitCode;

use chartsight::{Charts, Figure};
use serde_json::json;

use crate::flags::{self, Finish, Read, Write};
use crate::{Outcome, terminal};

#[derive(clap::Args)]
pub struct Arguments {
    /// A .chart.json file
    chart: PathBuf,
    /// Plot this table in place of the saved rows
    #[arg(long, value_name = "FILE")]
    data: Option<PathBuf>,
    #[command(flatten)]
    write: Write,
    #[command(flatten)]
    read: Read,
    #[command(flatten)]
    finish: Finish,
}

pub fn run(Arguments { chart, data, write, read, finish }: Arguments, json: bool) -> Outcome {
    let outputs = write.check(&[&chart, data.as_ref().unwrap_or(&chart)])?;
    let (saved, style) = (Figure::load(&chart)?, finish.into());
    let Charts { charts, mut warnings } = match data {
        Some(path) => {
            let progress = terminal::progress(&format!("Reading {}", path.display()));
            saved.replot(&flags::open(&path, &saved.read_options(&read.into()), &progress)?, &style)?
        }
        None => Charts { charts: vec![saved.styled(&style)?], warnings: Vec::new() },
    };
    let figure = &charts[0];
    outputs.write(figure, &mut warnings)?;
    warnings.iter().for_each(|warning| terminal::say("warning", warning));
    if json {
        let plot = &figure.plot;
        terminal::print(
            &json!({"title": plot.title(), "rows": plot.rows_view(), "notes": plot.notes(), "warnings": warnings})
                .to_string(),
        )?;
    } else if outputs.is_empty() {
        terminal::print(&crate::chart::sketch("", figure))?;
    }
    Ok(ExitCode::SUCCESS)
}
