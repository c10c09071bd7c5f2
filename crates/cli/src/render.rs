//! `chartsight render`.

use std::path::PathBuf;
use std::process::ExitCode;

use chartsight::{Arrangement, Charts};
use serde_json::json;

use crate::flags::{self, Finish, Open, Read, Write, one_of};
use crate::{Outcome, terminal};

#[derive(clap::Args)]
pub struct Arguments {
    /// A .chart.json file or a Vega-Lite specification
    chart: PathBuf,
    /// Plot this table in place of the saved rows
    #[arg(long, value_name = "FILE")]
    data: Option<PathBuf>,
    /// How bars in groups are laid out
    #[arg(long, value_name = "NAME", value_parser = one_of(Arrangement::ALL))]
    layout: Option<Arrangement>,
    #[command(flatten)]
    write: Write,
    #[command(flatten)]
    open: Open,
    #[command(flatten)]
    read: Read,
    #[command(flatten)]
    finish: Finish,
}

pub fn run(Arguments { chart, data, layout, write, open, read, finish }: Arguments, json: bool) -> Outcome {
    let ((saved, outputs), style) = (open.figure(&chart, &write, data.as_deref().as_slice())?, finish.into());
    let Charts { mut charts, mut warnings } = match data {
        Some(path) => {
            let progress = terminal::progress(&format!("Reading {}", path.display()));
            saved.replot(&flags::open(&path, &saved.read_options(&read.into()), &progress)?, &style)?
        }
        None => Charts { warnings: saved.plot.warnings().to_vec(), charts: vec![saved.styled(&style)?] },
    };
    let figure = &layout.into_iter().try_fold(charts.remove(0), |figure, layout| figure.laid_out(layout))?;
    outputs.write(figure, &mut warnings)?;
    warnings.iter().for_each(|warning| terminal::say("warning", warning));
    if json {
        let plot = &figure.plot;
        terminal::print(
            &json!({"title": plot.title(), "rows": plot.rows_by_channel(), "notes": plot.notes(), "warnings": warnings})
                .to_string(),
        )?;
    } else if outputs.is_empty() {
        terminal::print(&crate::chart::sketch("", figure))?;
    }
    Ok(ExitCode::SUCCESS)
}
