//! `chartsight prefer`.

use std::path::PathBuf;

use chartsight::{Graph, Measures};

use crate::model::{self, Model};
use crate::{Outcome, terminal};

#[derive(clap::Args)]
pub struct Arguments {
    /// Files of one network with positions: what `draw` writes, or {"nodes": [[x, y], …], "edges": [[i, j], …]}. A
    /// judge that `train judge` made also takes PNGs and JPEGs
    #[arg(value_name = "DRAWING", required = true)]
    drawings: Vec<PathBuf>,
    #[command(flatten)]
    model: Model,
}

/// A column for each drawing: its name, its share and its measures.
pub fn table(drawings: Vec<(String, Option<f64>, Option<Measures>)>) -> String {
    let rows = if drawings.iter().all(|own| own.2.is_some()) { usize::MAX } else { 2 };
    let names = ["", "Predicted share"].into_iter().chain(Measures::default().written().map(|(name, _)| name));
    let mut lines: Vec<String> = names.take(rows).map(|name| format!("{name:<20}")).collect();
    for (name, share, measures) in drawings {
        let (width, share) =
            (name.chars().count().max(7) + 2, share.map_or("–".into(), |share| format!("{:.0}%", share * 100.0)));
        let cells = [terminal::inert(&name), share]
            .into_iter()
            .chain(measures.unwrap_or_default().written().map(|(_, value)| value));
        lines.iter_mut().zip(cells).for_each(|(line, cell)| *line += &format!("{cell:>width$}"));
    }
    lines.join("\n")
}

pub fn run(Arguments { drawings, model }: Arguments, json: bool) -> Outcome {
    let progress = terminal::progress("Measuring the drawings");
    let preferences = match model.either()? {
        (_, Some(target)) => {
            let graphs = drawings.iter().map(Graph::open_drawing).collect::<Result<Vec<_>, _>>()?;
            chartsight::prefer_with(&graphs, &model::client(&target, &progress)?)?
        }
        (folder, None) => chartsight::prefer_files(&drawings, &chartsight::load_preference(folder)?)?,
    };
    progress.finish_and_clear();
    preferences.warnings.iter().for_each(|warning| terminal::say("warning", warning));
    let row = |at: usize| {
        (drawings[at].display().to_string(), Some(preferences.shares[at]), preferences.measures.get(at).copied())
    };
    let mut ranked = Vec::from_iter((0..drawings.len()).map(row));
    ranked.sort_by(|a, b| b.1.unwrap_or(0.0).total_cmp(&a.1.unwrap_or(0.0)));
    terminal::tell(json, preferences.to_json(), format!("{}\n\n{}", table(ranked), preferences.basis))
}
