//! `chartsight study`.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use chartsight::{Choice, LanguageModel, Predictor, Progress, Respondent, STUDY_KINDS, Trials};
use clap::{Args, Subcommand};
use serde_json::{Value, json};

use crate::model::{self, Model};
use crate::{Outcome, terminal};

const MOST_ROWS: usize = 25;

#[derive(Subcommand)]
pub enum Command {
    /// Make a study's folder, with a design that you can edit
    New {
        #[arg(value_parser = STUDY_KINDS)]
        kind: String,
        folder: PathBuf,
    },
    /// Have a model answer the trials that it has not yet
    Run(Run),
    /// Compute the report, and write report.html and report.json to the folder
    Report {
        folder: PathBuf,
        /// Write it to this .html or .json file instead; may be given several times
        #[arg(short, long, value_name = "FILE")]
        output: Vec<PathBuf>,
    },
    /// Write the answers, one to a row
    Export {
        folder: PathBuf,
        /// A .csv or .jsonl file
        #[arg(short, long, value_name = "FILE")]
        output: PathBuf,
        /// Add the ids by which participants were recruited
        #[arg(long)]
        with_ids: bool,
    },
    /// Delete all that is stored of one participant
    Forget {
        folder: PathBuf,
        /// Their participant number or Prolific id
        name: String,
    },
    /// Add answers from tables, or take an edited export's codes as corrections
    Import {
        folder: PathBuf,
        #[arg(required = true, value_name = "FILE")]
        files: Vec<PathBuf>,
    },
    /// Have a model restate the takeaways that the parser cannot read
    #[command(mut_arg("model", |model| model.required(true)))]
    Code {
        folder: PathBuf,
        #[command(flatten)]
        model: Model,
    },
}

#[derive(Args)]
#[command(mut_arg("model", |model| model.required_unless_present_any(["predictor", "dry_run"])))]
pub struct Run {
    folder: PathBuf,
    /// Have the built-in predictor answer
    #[arg(long, conflicts_with = "model")]
    predictor: bool,
    /// Show the prompts, the number of calls and an estimate of the tokens, and send nothing
    #[arg(long)]
    dry_run: bool,
    /// Only the trials with this level of a factor; may be given several times
    #[arg(long, value_name = "FACTOR=LEVEL", value_parser = |text: &str| text.split_once('=').map(|(factor, level)| (factor.to_owned(), level.to_owned())).ok_or("write it as FACTOR=LEVEL"))]
    only: Vec<(String, String)>,
    /// Only so many trials, drawn at random
    #[arg(long, value_name = "N")]
    limit: Option<usize>,
    /// The most requests that are open at once
    #[arg(long, default_value_t = 4, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=256))]
    concurrency: u16,
    /// The most tokens in a reply [default: the design's]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    max_tokens: Option<u32>,
    /// Go on although trials that have answers have changed
    #[arg(long)]
    accept_changes: bool,
    #[command(flatten)]
    model: Model,
}

/// Prints a result in the form that was asked for, after its warnings.
fn tell(json: bool, object: Value, text: &str) -> Outcome {
    object["warnings"]
        .as_array()
        .into_iter()
        .flatten()
        .filter_map(Value::as_str)
        .for_each(|warning| terminal::say("warning", warning));
    terminal::print(&if json { object.to_string() } else { terminal::lines(text) })?;
    Ok(ExitCode::SUCCESS)
}

fn answer(
    Run { folder, dry_run, only, limit, concurrency, max_tokens, accept_changes, model, .. }: Run,
    json: bool,
) -> Outcome {
    let (choice, mut study) = (model.choice()?, chartsight::open_study(&folder)?);
    let trials = Trials { only, limit, concurrency: concurrency.into(), accepts_changes: accept_changes };
    let (max_tokens, bar) = (
        max_tokens.map_or_else(|| study.max_tokens(), |tokens| Ok(tokens as usize))?,
        terminal::progress("Making the trials"),
    );
    let predictor = if let Some(Choice::Folder(folder)) = &choice {
        chartsight::load_predictor(folder)?
    } else {
        Predictor::default()
    };
    let target = if let Some(Choice::Language(target)) = &choice { Some(target) } else { None };
    if dry_run {
        let forecast = study.forecast(
            &target.map_or(Ok(predictor.reader()), |target| LanguageModel::reader_for(target, max_tokens))?,
            &trials,
        )?;
        bar.finish_and_clear();
        let prompts: String =
            forecast.prompts.iter().map(|(condition, prompt)| format!("=== {condition} ===\n{prompt}\n")).collect();
        let text = format!(
            "{prompts}{} trials to answer, in {} calls, with about {} tokens in their prompts.",
            forecast.trials, forecast.calls, forecast.tokens
        );
        return tell(json, json!(forecast), &text);
    }
    let respondent: Box<dyn Respondent> = match target {
        Some(target) => Box::new(LanguageModel::new(model::client(target, &bar)?, target, max_tokens)?),
        None => Box::new(predictor),
    };
    let count = |Progress { resumed, missing, answered, failed, .. }: &Progress| {
        format!(
            "{} of {} answered{}",
            resumed + answered,
            resumed + missing,
            if *failed > 0 { format!("; {failed} failed, and the next run asks them again") } else { String::new() }
        )
    };
    let progress = study.run(&*respondent, &trials, &|progress| bar.set_message(count(progress)))?;
    bar.finish_and_clear();
    tell(json, json!(progress), &format!("{}.", count(&progress)))?;
    Ok(if progress.failed > 0 { ExitCode::FAILURE } else { ExitCode::SUCCESS })
}

fn aligned(rows: &[Vec<String>]) -> String {
    let shown = &rows[..rows.len().min(MOST_ROWS + 1)];
    let width = |column: usize| shown.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
    let line = |row: &Vec<String>| {
        row.iter()
            .enumerate()
            .map(|(column, cell)| format!("{cell:<0$}  ", width(column)))
            .collect::<String>()
            .trim_end()
            .to_owned()
            + "\n"
    };
    shown
        .iter()
        .map(line)
        .chain((rows.len() > shown.len()).then(|| format!("and {} more\n", rows.len() - shown.len())))
        .collect()
}

fn report(folder: &Path, mut output: Vec<PathBuf>, json: bool, seed: u64) -> Outcome {
    let (study, bar) = (chartsight::open_study(folder)?, terminal::progress("Computing the report"));
    let report = study.report(seed)?;
    if output.is_empty() && !json {
        output = ["report.html", "report.json"].map(|name| folder.join(name)).into();
    }
    output.iter().try_for_each(|path| chartsight::write_report(&study, &report, path))?;
    bar.finish_and_clear();
    output.iter().for_each(|path| terminal::say("wrote", &path.display().to_string()));
    let (heading, rows) = report.summary();
    tell(json, report.to_json(), &format!("{heading}\n{}", aligned(rows)))
}

pub fn run(command: Command, json: bool, seed: u64) -> Outcome {
    match command {
        Command::New { kind, folder } => {
            let bar = terminal::progress("Making the trials");
            let study = chartsight::create_study(&kind, &folder, seed)?;
            bar.finish_and_clear();
            let (trials, [design, _]) = (study.trials()?, study.files());
            tell(
                json,
                json!({"study": kind, "trials": trials, "design": design.to_string_lossy()}),
                &format!("Made {trials} trials from {}, which you can edit.", design.display()),
            )
        }
        Command::Run(arguments) => answer(arguments, json),
        Command::Report { folder, output } => report(&folder, output, json, seed),
        Command::Export { folder, output, with_ids } => {
            chartsight::export_study(&chartsight::open_study(&folder)?, &output, with_ids)?;
            tell(json, json!({"file": output.to_string_lossy()}), &format!("Wrote {}.", output.display()))
        }
        Command::Forget { folder, name } => {
            let answers = chartsight::open_study(&folder)?.forget(&name)?;
            tell(json, json!({"answers": answers}), &format!("The participant is deleted. Answers deleted: {answers}."))
        }
        Command::Import { folder, files } => {
            let done = chartsight::open_study(&folder)?.import(&Vec::from_iter(files.iter().map(PathBuf::as_path)))?;
            tell(
                json,
                json!(done),
                &format!(
                    "Answers added: {}. Already there: {}. Codes corrected: {}. With clicks: {}.",
                    done.added, done.known, done.corrected, done.looks
                ),
            )
        }
        Command::Code { folder, model } => {
            let (target, bar) = (model.language()?.ok_or("name a model")?, terminal::progress("Restating"));
            let watch = |done, all| bar.set_message(format!("{done} of {all} restated"));
            let count =
                chartsight::open_study(&folder)?.restate(&model::client(&target, &bar)?, &target.model, &watch)?;
            bar.finish_and_clear();
            tell(json, json!({"restated": count}), &format!("Takeaways restated: {count}."))
        }
    }
}
