//! `chartsight prefer`.

use std::path::PathBuf;
use std::process::ExitCode;

use chartsight::{Graph, Measures};

use crate::model::{self, Model};
use crate::{Outcome, terminal};

#[derive(clap::Args)]
pub struct Arguments {
    /// Files of one network with positions: what `draw` writes, or {"nodes": [[x, y], …], "edges": [[i, j], …]}
    #[arg(value_name = "DRAWING", required = true)]
    drawings: Vec<PathBuf>,
    #[command(flatten)]
    model: Model,
}

/// A column for each drawing: its name, its share and its measures.
pub fn table(drawings: Vec<(String, Option<f64>, Measures)>) -> String {
    let names = ["", "Predicted share"].into_iter().chain(Measures::default().written().map(|(name, _)| name));
    let mut lines: Vec<String> = names.map(|name| format!("{name:<20}")).collect();
    for (name, share, measures) in drawings {
        let (width, share) =
            (name.chars().count().max(7) + 2, share.map_or("–".into(), |share| format!("{:.0}%", share * 100.0)));
        let cells = [terminal::inert(&name), share].into_iter().chain(measures.written().map(|(_, value)| value));
        lines.iter_mut().zip(cells).for_each(|(line, cell)| *line += &format!("{cell:>width$}"));
    }
    lines.join("\n")
}

pub fn run(Arguments { drawings, model }: Arguments, json: bool) -> Outcome {
    let progress = terminal::progress("Measuring the drawings");
    let ((folder, judge), graphs) =
        (model.either()?, drawings.iter().map(Graph::open_drawing).collect::<Result<Vec<_>, _>>()?);
    let preferences = match judge {
        Some(target) => chartsight::prefer_with(&graphs, &model::client(&target, &progress)?)?,
        None => chartsight::prefer(&graphs, &chartsight::load_preference(folder)?)?,
    };
    progress.finish_and_clear();
    preferences.warnings.iter().for_each(|warning| terminal::say("warning", warning));
    let each = drawings.iter().zip(&preferences.shares).zip(&preferences.measures);
    let mut ranked: Vec<_> =
        each.map(|((path, &share), &measures)| (path.display().to_string(), Some(share), measures)).collect();
    ranked.sort_by(|a, b| b.1.unwrap_or(0.0).total_cmp(&a.1.unwrap_or(0.0)));
    terminal::print(&if json {
        preferences.to_json().to_string()
    } else {
        format!("{}\n\n{}", table(ranked), preferences.basis)
    })?;
    Ok(ExitCode::SUCCESS)
}
