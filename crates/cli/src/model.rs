//! The flags that name a model, and what may be sent to it.

use std::sync::Arc;
use std::time::Duration;

use chartsight::{Assistant, Chat, Choice, Client, DryRun, Target};
use clap::Args;
use indicatif::ProgressBar;
use serde_json::json;

use crate::{Outcome, terminal};

#[derive(Args)]
#[command(next_help_heading = "Another model")]
pub struct Model {
    /// A folder that `train` wrote, as a path; or PROVIDER/NAME with openai, anthropic, gemini or ollama
    #[arg(long, value_name = "MODEL")]
    model: Option<String>,
    /// The address of the server; with openai/NAME, any that is compatible
    #[arg(long, value_name = "URL", requires = "model")]
    base_url: Option<String>,
    /// The environment variable that holds the key; without it, no key goes to --base-url
    #[arg(long, value_name = "VARIABLE", requires = "model")]
    key_env: Option<String>,
    /// The longest that one request may take
    #[arg(long, default_value_t = 300, value_name = "SECONDS", value_parser = clap::value_parser!(u32).range(1..))]
    timeout: u32,
}

impl Model {
    pub fn choice(&self) -> chartsight::Result<Option<Choice>> {
        let target = |model: &String| Target {
            model: model.clone(),
            base_url: self.base_url.clone(),
            key_env: self.key_env.clone(),
            timeout: Duration::from_secs(self.timeout.into()),
        };
        self.model.as_ref().map(|model| Choice::of(target(model))).transpose()
    }

    /// The name of a folder to load, or else a language model.
    pub fn either(&self) -> chartsight::Result<(Option<&str>, Option<Target>)> {
        Ok(match self.choice()? {
            Some(Choice::Language(target)) => (None, Some(target)),
            _ => (self.model.as_deref(), None),
        })
    }

    /// The language model, for what no trained one can do.
    pub fn language(&self) -> Result<Option<Target>, Box<dyn std::error::Error>> {
        match self.either()? {
            (Some(_), _) => Err("this takes a language model as PROVIDER/NAME, and not a folder".into()),
            (None, target) => Ok(target),
        }
    }
}

/// A client whose retries are told above the progress line.
pub fn client(target: &Target, progress: &ProgressBar) -> chartsight::Result<Client> {
    let progress = progress.downgrade();
    Ok(Client::new(target)?
        .watched(move |retry| progress.upgrade().iter().for_each(|bar| bar.suspend(|| terminal::say("retry", retry)))))
}

#[derive(Args)]
#[command(next_help_heading = "Another model")]
pub struct Sending {
    /// Show what would be sent to the language model, and send nothing
    #[arg(long, requires = "model")]
    dry_run: bool,
    /// Send it the names of the columns, and none of their cells
    #[arg(long, requires = "model")]
    no_values: bool,
}

impl Sending {
    /// The assistant and, in a dry run, what stands in for its model.
    pub fn assistant(
        &self,
        target: &Target,
        progress: &ProgressBar,
    ) -> chartsight::Result<(Assistant, Option<Arc<DryRun>>)> {
        let dry_run = self.dry_run.then(Arc::<DryRun>::default);
        let chat: Arc<dyn Chat> =
            if let Some(dry_run) = &dry_run { dry_run.clone() } else { Arc::new(client(target, progress)?) };
        Ok((Assistant { chat, sends_values: !self.no_values }, dry_run))
    }
}

pub fn show(dry_run: &DryRun, json: bool) -> Outcome {
    let prompts: Vec<String> = dry_run.requests().iter().map(ToString::to_string).collect();
    let text = if prompts.is_empty() { "Nothing would be sent.".into() } else { prompts.join("\n") };
    terminal::tell(json, json!({"prompts": prompts}), text)
}
