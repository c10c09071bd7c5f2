//! `chartsight train` and `chartsight eval`.

mod ask;
mod preference;

use std::time::Duration;

use clap::Subcommand;

use crate::Outcome;

#[derive(Subcommand)]
pub enum Train {
    /// The model that answers the six steps
    Ask(ask::Train),
    /// The model of which drawing of a network people prefer
    Preference(preference::Train),
}

#[derive(Subcommand)]
pub enum Eval {
    /// Consistency, ROUGE-L and BLEU of the charts for a set of questions
    Ask(ask::Eval),
    /// Alignment of a preference model with people, beside that of people with each other
    Preference(preference::Eval),
}

fn minutes(text: &str) -> Result<Duration, &'static str> {
    text.parse::<f64>()
        .ok()
        .and_then(|minutes| Duration::try_from_secs_f64(minutes * 60.0).ok())
        .ok_or("give a number of minutes")
}

pub fn train(arguments: Train, json: bool, seed: u64) -> Outcome {
    match arguments {
        Train::Ask(arguments) => ask::train(arguments, json, seed),
        Train::Preference(arguments) => preference::train(arguments, json, seed),
    }
}

pub fn eval(arguments: Eval, json: bool, seed: u64) -> Outcome {
    match arguments {
        Eval::Ask(arguments) => ask::eval(arguments, json),
        Eval::Preference(arguments) => preference::eval(arguments, json, seed),
    }
}
