//! Labels at scale: a judge chooses among the drawings of many graphs, and its sure choices are kept to train on.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;

use preference::{CHOICES, DRAWINGS};
use serde_json::json;

use crate::learning::lines;
use crate::trained::save;
use crate::{DrawOptions, Error, Graph, GraphOptions, Layout, Preferences, Result};

/// How to label.
pub struct Labelling<'a> {
    /// Says which of some drawings of one graph it prefers, as [`crate::prefer`] and [`crate::prefer_with`] do.
    pub judge: &'a dyn Fn(&[Graph]) -> Result<Preferences>,
    /// The layouts to choose among.
    pub layouts: Vec<Layout>,
    /// The least confidence of a choice that is kept.
    pub threshold: f64,
    /// Seeds the layouts.
    pub seed: u64,
}

/// What labelling did.
#[derive(Debug, Clone, Default, serde::Serialize)]
pub struct Labels {
    /// The number of graphs that were judged.
    pub graphs: usize,
    /// The number of choices that were kept.
    pub kept: usize,
    /// What the choices rest on.
    pub basis: String,
    /// The files that were passed over, and why.
    pub warnings: Vec<String>,
}

/// Each drawing's JSON by the name of its layout. They are not ranked, so no other model's order tells on the judge.
fn drawings(path: &Path, labelling: &Labelling) -> Result<BTreeMap<&'static str, serde_json::Value>> {
    let options = DrawOptions { layouts: labelling.layouts.clone(), seed: labelling.seed, ..DrawOptions::default() };
    let graph = Graph::open(path, &GraphOptions::default())?;
    let drawing = Arc::new(graph.network().clone()).draw(&options, &|_| {}).map_err(|cause| graph.fault(cause))?;
    let edges = Vec::from_iter(drawing.network.edges().iter().map(|edge| edge.ends));
    let rounded = |points: &[scene::Point]| {
        Vec::from_iter(points.iter().map(|point| point.map(|at| (at * 100.0).round() / 100.0)))
    };
    let all = BTreeMap::from_iter(
        drawing.candidates.iter().map(|own| (own.name, json!({"nodes": rounded(&own.positions), "edges": edges}))),
    );
    if all.len() < 2 || edges.is_empty() {
        Err(Error::file(path, "it has no two drawings to choose between"))
    } else {
        Ok(all)
    }
}

/// Labels each graph in a folder, and writes a set that `train preference` and `train judge` take.
pub fn label(graphs: &Path, folder: &Path, labelling: &Labelling, watch: &dyn Fn(&str)) -> Result<Labels> {
    if [CHOICES, DRAWINGS].iter().any(|file| folder.join(file).exists()) {
        return Err(Error::file(folder, "it holds a set of choices already; choose another folder"));
    }
    let inside =
        std::fs::read_dir(graphs).map_err(|error| Error::file(graphs, error))?.flatten().map(|entry| entry.path());
    let paths = BTreeSet::from_iter(inside.filter(|path| path.is_file()));
    let (mut labels, mut kept, mut rows, mut most) = (Labels::default(), Vec::new(), Vec::new(), 0);
    for (path, number) in paths.iter().zip(1..) {
        watch(&format!("Judging graph {number} of {}", paths.len()));
        let Ok(all) =
            drawings(path, labelling).inspect_err(|error| labels.warnings.push(format!("{error}; it is passed over.")))
        else {
            continue;
        };
        // The judge gets just what is stored, and so what a training will see.
        let read =
            all.values().map(|json| Graph::read("drawing.json", json.to_string().as_bytes(), &GraphOptions::default()));
        let Preferences { shares, confidence, basis, .. } = match (labelling.judge)(&read.collect::<Result<Vec<_>>>()?)
        {
            Ok(preferences) => preferences,
            Err(Error::NoChoice) => {
                labels.warnings.push(format!("{}: {}.", path.display(), Error::NoChoice));
                continue;
            }
            // What a language model has been paid for is kept.
            Err(error) if !rows.is_empty() => {
                labels.warnings.push(format!("It stopped at {}: {error}.", path.display()));
                break;
            }
            Err(error) => return Err(error),
        };
        (labels.graphs, labels.basis) = (labels.graphs + 1, basis);
        if let Some(chosen) = shares.iter().position(|&share| share == confidence && share >= labelling.threshold) {
            let ids = Vec::from_iter(all.keys().map(|name| format!("g{number}-{name}")));
            rows.push((format!("model,{},{confidence:.4},{}", ids[chosen], ids.join(",")), ids.len()));
            most = ids.len().max(most);
            let graph = path.file_name().unwrap_or_default().to_string_lossy();
            kept.extend(
                all.values()
                    .zip(ids)
                    .map(|(own, id)| json!({"id": id, "graph": graph, "nodes": own["nodes"], "edges": own["edges"]})),
            );
        }
    }
    if rows.is_empty() {
        let first = labels.warnings.first().map(|warning| format!(" {warning}")).unwrap_or_default();
        return Err(Error::file(
            graphs,
            format!(
                "{} graphs were judged, and none with a confidence of {} or more.{first}",
                labels.graphs, labelling.threshold
            ),
        ));
    }
    let header =
        format!("participant,chosen,confidence{}\n", String::from_iter((1..=most).map(|at| format!(",option{at}"))));
    save(folder, DRAWINGS, lines(kept.into_iter()).as_bytes())?;
    save(
        folder,
        CHOICES,
        (header + &String::from_iter(rows.iter().map(|(row, count)| format!("{row}{}\n", ",".repeat(most - count)))))
            .as_bytes(),
    )?;
    Ok(Labels { kept: rows.len(), ..labels })
}
