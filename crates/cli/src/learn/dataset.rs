//! `chartsight dataset`.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::path::PathBuf;

use chartsight::{Recipe, Statistics};
use serde_json::json;

use crate::model::{self, Model, Sending};
use crate::{Outcome, terminal};

#[derive(clap::Args)]
pub struct Arguments {
    /// Tables, folders of tables, or sets of cases such as nvBench's
    #[arg(required = true, value_name = "SOURCE")]
    sources: Vec<PathBuf>,
    /// The folder to write the set to
    #[arg(short, long, value_name = "FOLDER")]
    output: PathBuf,
    /// The most charts
    #[arg(long, default_value_t = 600, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=100_000))]
    charts: u32,
    /// How many rewordings of each question to ask a language model for
    #[arg(long, default_value_t = 2, value_name = "N", value_parser = clap::value_parser!(u8).range(1..=10))]
    wordings: u8,
    #[command(flatten)]
    model: Model,
    #[command(flatten)]
    sending: Sending,
}

fn counted<K: Display>(heading: &str, counts: &BTreeMap<K, usize>) -> String {
    let all = Vec::from_iter(counts.iter().map(|(name, count)| format!("{name} {count}")));
    format!("\n  {heading:<12}{}", if all.is_empty() { "none".into() } else { all.join(", ") })
}

fn report(all: &Statistics) -> String {
    let Statistics { tables, domains, mean_columns, mean_rows, charts, .. } = all;
    let mut text = format!(
        "{charts} charts of {tables} tables in {domains} domains, with a mean of {mean_columns:.1} columns and {mean_rows:.0} rows."
    );
    for (heading, counts) in [
        ("columns", &all.column_types),
        ("marks", &all.marks),
        ("hardness", &all.hardness),
        ("with", &all.operations),
        ("splits", &all.splits),
    ] {
        text += &counted(heading, counts);
    }
    text += &(counted("dropped", &all.dropped) + "\n\nnamed outright  questions   columns aggregate      mark");
    for (name, own) in &all.wordings {
        let shares = [own.columns, own.aggregate, own.mark]
            .map(|share| format!("{:>10}", share.map_or("–".into(), |own| format!("{:.0}%", own * 100.0))));
        text += &format!("\n{name:<15}{:>10}{}", own.questions, shares.concat());
    }
    text
}

pub fn run(
    Arguments { sources, output, charts, wordings, model, sending }: Arguments,
    json: bool,
    seed: u64,
) -> Outcome {
    let progress = terminal::progress("Choosing the charts");
    let (assistant, dry_run) =
        model.language()?.map(|target| sending.assistant(&target, &progress)).transpose()?.unzip();
    let reworder = assistant.as_ref().map(|own| (&*own.chat, own.sends_values));
    let recipe = Recipe { sources: &sources, charts: charts as usize, reworder, wordings: wordings.into(), seed };
    let dry_run = dry_run.flatten();
    let statistics = chartsight::make_dataset(&recipe, dry_run.is_none().then_some(&output), &|message| {
        progress.set_message(message.to_owned())
    })?;
    progress.finish_and_clear();
    dry_run.map_or_else(
        || terminal::tell(json, json!(statistics), report(&statistics)),
        |dry_run| model::show(&dry_run, json),
    )
}
