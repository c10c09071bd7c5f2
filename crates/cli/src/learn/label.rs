//! `chartsight label`.

use std::path::PathBuf;

use chartsight::{Graph, Labelling, Layout};
use serde_json::json;

use crate::model::{self, Model};
use crate::{Outcome, terminal};

#[derive(clap::Args)]
pub struct Arguments {
    /// A folder of networks, in any format that `draw` reads
    graphs: PathBuf,
    /// The folder to write the drawings and the choices to
    #[arg(short, long, value_name = "FOLDER")]
    output: PathBuf,
    /// The least confidence of a choice that is kept, from 0 to 1
    #[arg(long, default_value_t = 0.3, value_name = "SHARE")]
    threshold: f64,
    /// The layouts to choose among
    #[arg(long, default_value = "eight", value_name = "NAME,…", value_delimiter = ',', value_parser = crate::draw::layouts)]
    layout: Vec<Vec<Layout>>,
    #[command(flatten)]
    model: Model,
}

pub fn run(Arguments { graphs, output, threshold, layout, model }: Arguments, json: bool, seed: u64) -> Outcome {
    let (progress, (folder, target)) = (terminal::progress("Loading the judge"), model.either()?);
    let (trained, client) =
        (chartsight::load_preference(folder)?, target.map(|target| model::client(&target, &progress)).transpose()?);
    let judge = |drawings: &[Graph]| {
        client
            .as_ref()
            .map_or_else(|| chartsight::prefer(drawings, &trained), |chat| chartsight::prefer_with(drawings, chat))
    };
    let labelling = Labelling { judge: &judge, layouts: layout.concat(), threshold, seed };
    let labels = chartsight::label(&graphs, &output, &labelling, &|message| progress.set_message(message.to_owned()))?;
    progress.finish_and_clear();
    labels.warnings.iter().for_each(|warning| terminal::say("warning", warning));
    terminal::tell(
        json,
        json!(labels),
        format!(
            "Kept the choices on {} of {} graphs. They are model-labelled.\n{}",
            labels.kept, labels.graphs, labels.basis
        ),
    )
}
