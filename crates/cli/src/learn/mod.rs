//! `chartsight train` and `chartsight eval`.

mod ask;
mod attention;
pub mod dataset;
pub mod label;
pub mod literacy;
mod preference;
mod takeaways;

use std::time::Duration;

use chartsight::Estimate;
use clap::Subcommand;

use crate::Outcome;

#[derive(Subcommand)]
pub enum Train {
    /// The model that answers the six steps
    Ask(ask::Train),
    /// FLAN-T5, fine-tuned to answer them instead
    T5(ask::T5),
    /// The model of which drawing of a network people prefer
    Preference(preference::Train),
    /// DINOv2, to tell that from pictures alone
    Judge(preference::Judge),
    /// The model of what readers take away from bars
    Takeaways(takeaways::Train),
    /// The weights of the cues by which `look` predicts attention
    Look(attention::Look),
    /// Lit2Sal, which predicts attention from a picture, a question and a literacy
    Attention(attention::Train),
    /// Sal2Lit, which tells literacy from where someone looked
    Literacy(literacy::Train),
}

#[derive(Subcommand)]
pub enum Eval {
    /// Consistency, ROUGE-L and BLEU of the charts for a set of questions
    Ask(ask::Eval),
    /// Alignment of a preference model with people, beside that of people with each other
    Preference(preference::Eval),
    /// TVD, precision@3 and Spearman of predicted takeaways against people's
    Takeaways(takeaways::Eval),
    /// Coverage and accuracy of `check` on labelled claims
    Claims(takeaways::Claims),
    /// CC, NSS, AUC, SIM and KL of predicted attention, with the floor and the ceiling
    Attention(attention::Eval),
    /// Scores, polynomial fits and components of answers to tests of literacy
    Literacy(literacy::Eval),
}

fn minutes(text: &str) -> Result<Duration, &'static str> {
    text.parse::<f64>()
        .ok()
        .and_then(|minutes| Duration::try_from_secs_f64(minutes * 60.0).ok())
        .ok_or("give a number of minutes")
}

fn percent(estimate: Option<Estimate>) -> String {
    let Some(Estimate { value, interval }) = estimate else { return "–".into() };
    let interval = interval.map(|[low, high]| format!(" ({:.1}–{:.1})", low * 100.0, high * 100.0));
    format!("{:.1}%{}", value * 100.0, interval.unwrap_or_default())
}

pub fn train(arguments: Train, json: bool, seed: u64) -> Outcome {
    match arguments {
        Train::Ask(arguments) => ask::train(arguments, json, seed),
        Train::T5(arguments) => ask::t5(arguments, json, seed),
        Train::Judge(arguments) => preference::judge(arguments, json, seed),
        Train::Preference(arguments) => preference::train(arguments, json, seed),
        Train::Attention(arguments) => attention::train(arguments, json, seed),
        Train::Literacy(arguments) => literacy::train(arguments, json, seed),
        Train::Look(arguments) => attention::look(arguments, json),
        Train::Takeaways(arguments) => takeaways::train(arguments, json),
    }
}

pub fn eval(arguments: Eval, json: bool, seed: u64) -> Outcome {
    match arguments {
        Eval::Ask(arguments) => ask::eval(arguments, json),
        Eval::Preference(arguments) => preference::eval(arguments, json, seed),
        Eval::Takeaways(arguments) => takeaways::eval(arguments, json),
        Eval::Attention(arguments) => attention::eval(arguments, json, seed),
        Eval::Literacy(arguments) => literacy::eval(arguments, json),
        Eval::Claims(arguments) => takeaways::claims(arguments, json, seed),
    }
}
