//! `chartsight chart`.

use std::path::PathBuf;
use std::process::ExitCode;

use chartsight::{Data, Figure, Inspiration, Request, Step};

use crate::flags::{self, Finish, Read, Write, one_of};
use crate::model::{self, Model, Sending};
use crate::{Outcome, terminal};

#[derive(clap::Args)]
pub struct Arguments {
    /// A CSV, TSV, workbook, JSON, Parquet or SQLite file; a folder or a quoted pattern of files; a postgres:// or trino://
    /// address; or - for standard input
    data: PathBuf,
    /// A question, then any follow-ups; with none, the table's most telling charts
    #[arg(value_name = "QUESTION")]
    turns: Vec<String>,
    #[command(flatten)]
    write: Write,
    /// How many charts to propose
    #[arg(long, default_value_t = 3, value_name = "N", value_parser = clap::value_parser!(u8).range(1..=50))]
    top: u8,
    /// Which of them -o writes
    #[arg(long, default_value_t = 1, value_name = "N", value_parser = clap::value_parser!(u8).range(1..=50))]
    pick: u8,
    /// Give the answer to columns, filter, aggregate, mark, encoding or sort
    #[arg(long = "step", value_name = "NAME=ANSWER", value_parser = step)]
    steps: Vec<(Step, String)>,
    /// How far the charts after the first may stray from the question
    #[arg(long, default_value = "close", value_name = "LEVEL", value_parser = one_of([("exact", Inspiration::Exact), ("close", Inspiration::Close), ("related", Inspiration::Related)]))]
    inspiration: Inspiration,
    /// Save the question with this chart in a set of cases, to train on
    #[arg(long, value_name = "FOLDER")]
    save_case: Option<PathBuf>,
    #[command(flatten)]
    model: Model,
    /// Have a T5 and the built-in model answer together
    #[arg(long, requires = "model")]
    together: bool,
    #[command(flatten)]
    sending: Sending,
    #[command(flatten)]
    read: Read,
    #[command(flatten)]
    finish: Finish,
}

fn step(text: &str) -> Result<(Step, String), String> {
    let (name, answer) = text.split_once('=').ok_or("write it as NAME=ANSWER, such as filter=\"Year >= 2008\"")?;
    Ok((name.parse::<Step>().map_err(|error| error.to_string())?, answer.to_owned()))
}

/// A chart's title, steps, sketch, notes and likeliest takeaway.
pub fn sketch(heading: &str, figure: &Figure) -> String {
    let steps = figure.steps.iter().map(|(step, answer)| format!("   {step:<10} {answer}"));
    let picture = figure
        .plot
        .preview()
        .into_iter()
        .chain(figure.plot.notes().iter().cloned())
        .chain(figure.takeaway().map(|top| top.text))
        .map(|line| format!("   {line}"));
    let lines =
        [format!("{heading}{}", figure.plot.title())].into_iter().chain(steps).chain([String::new()]).chain(picture);
    lines.map(|line| terminal::inert(&line)).collect::<Vec<_>>().join("\n")
}

pub fn run(arguments: Arguments, json: bool) -> Outcome {
    let Arguments {
        data,
        turns,
        write,
        top,
        pick,
        steps,
        inspiration,
        save_case,
        model,
        together,
        sending,
        read,
        finish,
    } = arguments;
    let outputs = write.check(&[&data])?;
    let progress = terminal::progress(&format!("Reading {}", data.display()));
    let (folder, target) = model.either()?;
    let (assistant, dry_run) = target.map(|target| sending.assistant(&target, &progress)).transpose()?.unzip();
    let model = if together { chartsight::load_together(folder) } else { chartsight::load_model(folder) }?;
    let data = assistant
        .into_iter()
        .fold(flags::open(&data, &read.into(), &progress)?.with_model(model), Data::with_assistant);
    let request = Request { turns, steps, top: top.max(pick).into(), inspiration };
    let mut answers = data.propose(&request)?;
    if let Some(dry_run) = dry_run.flatten() {
        progress.finish_and_clear();
        return model::show(&dry_run, json);
    }
    let mut picked = usize::from(pick) - 1;
    if picked >= answers.proposals.len() && !answers.proposals.is_empty() {
        return Err(format!("there is no chart {pick} to pick; the last is {}", answers.proposals.len()).into());
    }
    // Rows are computed only for the charts that are shown.
    if !json && !outputs.is_empty() {
        answers.proposals = answers.proposals.into_iter().skip(std::mem::take(&mut picked)).take(1).collect();
    }
    let mut charts = data.plot(answers, &finish.into())?;
    if let Some(figure) = charts.charts.get(picked) {
        outputs.write(figure, &mut charts.warnings)?;
        save_case.map(|folder| data.save_case(&folder, &request.turns, figure)).transpose()?;
    }
    progress.finish_and_clear();

    charts.warnings.iter().for_each(|warning| terminal::say("warning", warning));
    if json {
        terminal::print(&charts.to_json().to_string())?;
    } else if outputs.is_empty() && !charts.charts.is_empty() {
        let sketches: Vec<String> =
            charts.charts.iter().zip(1..).map(|(figure, rank)| sketch(&format!("{rank}. "), figure)).collect();
        terminal::print(&sketches.join("\n\n"))?;
    } else if let Some(figure) = charts.charts.first() {
        terminal::say("wrote", figure.plot.title());
    }
    Ok(if charts.charts.len() > picked { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
