//! The `chartsight` command. Each subcommand parses its arguments, calls the library and prints.

mod chart;
mod check;
mod draw;
mod flags;
mod learn;
mod look;
mod model;
mod prefer;
mod read;
mod render;
mod serve;
mod study;
mod terminal;

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

/// The system's allocator hands large buffers back at once, and a scan then spends its time on page faults.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

type Outcome = Result<ExitCode, Box<dyn std::error::Error>>;

/// Charts from plain questions, and drawings of networks: offline, in milliseconds, with every number computed.
#[derive(Parser)]
#[command(name = "chartsight", version)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
    /// Print one JSON object on standard output
    #[arg(long, global = true)]
    json: bool,
    /// Seed whatever is random: layouts, training and intervals
    #[arg(long, global = true, default_value_t = 0, value_name = "N")]
    seed: u64,
}

#[derive(Subcommand)]
enum Command {
    /// Answer a question about a table with charts
    Chart(chart::Arguments),
    /// Draw a saved chart or a Vega-Lite specification
    Render(render::Arguments),
    /// Predict what readers take away from a chart, and find what misleads them
    Read(read::Arguments),
    /// Say whether a sentence is true of a table or a chart
    Check(check::Arguments),
    /// Predict where readers look at a chart or a picture of one
    Look(look::Arguments),
    /// Estimate literacy from where people looked, with a model that you have trained
    Literacy(learn::literacy::Estimate),
    /// Draw a network, and state its facts
    Draw(Box<draw::Arguments>),
    /// Predict which of several drawings of one network people prefer
    Prefer(prefer::Arguments),
    /// Put a paper's trials to models and people, and report on them
    #[command(subcommand)]
    Study(study::Command),
    /// Open the web app
    Serve(serve::Arguments),
    /// Offer the tools to an AI agent, by the Model Context Protocol on standard input and output
    Mcp(serve::Roots),
    /// Make a set of questions with their charts, to train on
    Dataset(learn::dataset::Arguments),
    /// Have a judge choose among the drawings of many networks, to train on
    Label(learn::label::Arguments),
    /// Train a model
    #[command(subcommand)]
    Train(learn::Train),
    /// Score a model on a set of cases
    #[command(subcommand)]
    Eval(learn::Eval),
    /// Print a script that completes these commands in a shell
    Completions { shell: clap_complete::Shell },
}

fn completions(shell: clap_complete::Shell) -> Outcome {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), "chartsight", &mut script);
    terminal::print(&String::from_utf8(script)?)?;
    Ok(ExitCode::SUCCESS)
}

fn main() -> ExitCode {
    let Arguments { command, json, seed } = Arguments::try_parse().unwrap_or_else(|error| {
        // A misplaced address would be quoted with its password.
        let plain = chartsight::redacted(&error.to_string());
        if error.use_stderr() && plain != error.to_string() {
            eprint!("{plain}");
            std::process::exit(error.exit_code());
        }
        error.exit()
    });
    // It fails where a signal is ignored, as under nohup, and then that stays so.
    _ = ctrlc::try_set_handler(|| {
        chartsight::stop_writing();
        std::process::exit(130);
    });
    let outcome = match command {
        Command::Chart(arguments) => chart::run(arguments, json),
        Command::Render(arguments) => render::run(arguments, json),
        Command::Read(arguments) => read::run(arguments, json),
        Command::Check(arguments) => check::run(arguments, json),
        Command::Look(arguments) => look::run(arguments, json),
        Command::Literacy(arguments) => learn::literacy::estimate(arguments, json),
        Command::Draw(arguments) => draw::run(*arguments, json, seed),
        Command::Prefer(arguments) => prefer::run(arguments, json),
        Command::Study(command) => study::run(command, json, seed),
        Command::Serve(arguments) => serve::run(arguments, json),
        Command::Mcp(roots) => serve::mcp(roots),
        Command::Completions { shell } => completions(shell),
        Command::Dataset(arguments) => learn::dataset::run(arguments, json, seed),
        Command::Label(arguments) => learn::label::run(arguments, json, seed),
        Command::Train(arguments) => learn::train(arguments, json, seed),
        Command::Eval(arguments) => learn::eval(arguments, json, seed),
    };
    outcome.unwrap_or_else(|error| {
        terminal::say("error", &error.to_string());
        if json {
            _ = terminal::print(&serde_json::json!({"error": chartsight::redacted(&error.to_string())}).to_string());
        }
        ExitCode::FAILURE
    })
}
