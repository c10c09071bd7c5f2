//! Sets of drawings, and people's choices among them.

use std::path::{Path, PathBuf};

use indexmap::{IndexMap, IndexSet};
use network::{Network, Sketch};
use rayon::prelude::*;
use serde::Deserialize;

use crate::model::{Vector, qualities};
use crate::{Error, Result};

/// The file of a set's drawings.
pub const DRAWINGS: &str = "drawings.jsonl";
/// The file of its choices.
pub const CHOICES: &str = "choices.csv";
/// The folder of its pictures, each named by its drawing's id.
const PICTURES: &str = "drawings";

#[derive(Default, Deserialize)]
struct Line {
    id: String,
    graph: Option<String>,
    nodes: Vec<[f64; 2]>,
    edges: Vec<[u32; 2]>,
}

pub(crate) struct Drawing {
    pub network: Network,
    /// There are none if only its picture is known.
    pub positions: Vec<[f64; 2]>,
    pub picture: Option<PathBuf>,
    pub sketch: Sketch,
    pub qualities: Vector,
    /// A hash of its coordinates or else of its picture, by which a model knows what it was trained on.
    pub fingerprint: u32,
    graph: Option<String>,
}

/// Some drawings that were shown together, with everyone's choice among them.
pub(crate) struct Trial {
    pub graph: usize,
    pub shown: Vec<usize>,
    /// A person, and the place in `shown` of the drawing that they chose.
    pub votes: Vec<(usize, usize)>,
}

#[derive(Default)]
pub(crate) struct Choices {
    pub drawings: Vec<Drawing>,
    pub trials: Vec<Trial>,
    /// The name of each graph.
    pub graphs: Vec<String>,
    pub people: usize,
    /// The drawings of sets without choices, which their authors made or chose.
    pub exemplars: Vec<usize>,
}

fn fingerprint(bytes: impl IntoIterator<Item = u8>) -> u32 {
    bytes.into_iter().fold(0x811c_9dc5, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193))
}

impl Drawing {
    fn new(Line { graph, nodes, edges, .. }: Line) -> network::Result<Self> {
        let network = Network::from_edges(nodes.len(), edges)?;
        let (sketch, fingerprint) = (
            Sketch::new(&network, &nodes)?,
            fingerprint(nodes.as_flattened().iter().flat_map(|value| value.to_le_bytes())),
        );
        Ok(Self {
            qualities: qualities(&sketch.measures()),
            network,
            positions: nodes,
            picture: None,
            sketch,
            fingerprint,
            graph,
        })
    }
}

/// Gives the drawings their pictures. With no positions for any, each picture is a drawing.
fn add_pictures(drawings: &mut IndexMap<String, Drawing>, folder: &Path) -> Result<()> {
    let (is_bare, inside) = (drawings.is_empty(), std::fs::read_dir(folder).into_iter().flatten().flatten());
    for path in std::collections::BTreeSet::from_iter(
        inside.map(|entry| entry.path()).filter(|path| crate::Portrait::is_file(path)),
    ) {
        let id = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        if is_bare {
            let (bytes, drawing) =
                (std::fs::read(&path).map_err(|error| Error::new(&path, error))?, Drawing::new(Line::default()));
            drawings.insert(
                id.clone(),
                Drawing { fingerprint: fingerprint(bytes), ..drawing.map_err(|error| Error::new(&path, error))? },
            );
        }
        drawings.entry(id).and_modify(|drawing| drawing.picture = Some(path));
    }
    Ok(())
}

fn drawings(path: &Path) -> Result<IndexMap<String, Drawing>> {
    let contents = table::Contents::open(path, &Default::default()).map_err(|error| Error::new(path, error))?;
    let text = contents.text().map_err(|error| Error::new(path, error))?;
    let text = text.ok_or_else(|| Error::new(path, "it must be JSON Lines"))?;
    let read = |line: &str| -> Result<(String, Drawing), Box<dyn std::error::Error + Send + Sync>> {
        let line: Line = serde_json::from_str(line)?;
        Ok((line.id.clone(), Drawing::new(line)?))
    };
    let lines: Vec<(&str, usize)> = text.lines().zip(1..).filter(|(line, _)| !line.trim().is_empty()).collect();
    let (all, mut drawings) = (lines.par_iter().map(|(line, _)| read(line)).collect::<Vec<_>>(), IndexMap::new());
    for (own, (_, number)) in all.into_iter().zip(lines) {
        let fail = |cause: String| Error::new(path, format!("line {number}: {cause}"));
        let (id, drawing) = own.map_err(|cause| fail(cause.to_string()))?;
        if drawings.insert(id.clone(), drawing).is_some() {
            return Err(fail(format!("an earlier drawing has the id \"{id}\" too")));
        }
    }
    Ok(drawings)
}

/// The rows of a table by the names of its columns in lower case, each with its number.
fn rows(path: &Path) -> Result<Vec<(usize, IndexMap<String, String>)>> {
    let cells = match table::Cells::open(path) {
        Err(table::Error::Empty) => return Ok(Vec::new()),
        cells => cells.map_err(|error| Error::new(path, error))?,
    };
    let row = |row: usize| {
        let all =
            cells.names.iter().enumerate().map(|(at, name)| (name.to_lowercase(), cells.text(row, at).to_owned()));
        (row + 1, all.filter(|(_, cell)| !cell.is_empty()).collect())
    };
    Ok((0..cells.rows).map(row).collect())
}

impl Choices {
    /// Reads a folder that has a `drawings.jsonl`, or each such folder in it. For a model that `sees`, pictures will do.
    pub fn read(data: &Path, sees: bool) -> Result<Self> {
        let inside = std::fs::read_dir(data).map_err(|error| Error::new(data, error))?;
        let mut folders: Vec<PathBuf> = inside.flatten().map(|entry| entry.path()).chain([data.to_owned()]).collect();
        folders.retain(|folder| folder.join(DRAWINGS).is_file() || sees && folder.join(PICTURES).is_dir());
        folders.sort();
        if folders.is_empty() {
            return Err(Error::new(data, format!("there is no {DRAWINGS} in this folder or in any that it holds")));
        }
        let mut all = Self::default();
        for folder in folders {
            let mut drawings = Some(folder.join(DRAWINGS))
                .filter(|path| path.is_file())
                .map_or(Ok(IndexMap::new()), |path| drawings(&path))?;
            add_pictures(&mut drawings, &folder.join(PICTURES))?;
            if folder.join("drawings.csv").is_file() {
                for (_, mut row) in rows(&folder.join("drawings.csv"))? {
                    if let (Some(graph), Some(drawing)) =
                        (row.swap_remove("graph"), row.get("id").and_then(|id| drawings.get_mut(id)))
                    {
                        drawing.graph = Some(graph);
                    }
                }
            }
            match folder.join(CHOICES) {
                path if path.is_file() => all.add_choices(&path, &drawings)?,
                _ => all.exemplars.extend(all.drawings.len()..all.drawings.len() + drawings.len()),
            }
            all.drawings.extend(drawings.into_values());
        }
        Ok(all)
    }

    fn add_choices(&mut self, path: &Path, drawings: &IndexMap<String, Drawing>) -> Result<()> {
        let (mut people, mut graphs) = (IndexSet::new(), IndexSet::new());
        let mut trials = IndexMap::<Vec<usize>, Trial>::new();
        for (number, row) in rows(path)? {
            let fail = |cause: String| Error::new(path, format!("row {number} under the header: {cause}"));
            let find = |id: &String| {
                drawings.get_index_of(id).ok_or_else(|| fail(format!("there is no drawing \"{id}\" in {DRAWINGS}")))
            };
            let cell = |name: &str| row.get(name).ok_or_else(|| fail(format!("it has no \"{name}\"")));
            let is_shown = |name: &str| ["left", "right"].contains(&name) || name.starts_with("option");
            let mut shown =
                row.iter().filter(|(name, _)| is_shown(name)).map(|(_, id)| find(id)).collect::<Result<Vec<_>>>()?;
            let (chosen, person) = (find(cell("chosen")?)?, people.insert_full(cell("participant")?.clone()).0);
            shown.sort_unstable();
            let Some(place) = shown.iter().position(|&drawing| drawing == chosen).filter(|_| shown.len() > 1) else {
                return Err(fail("the chosen drawing must be one of several in \"left\" and \"right\", or \"option1\", \"option2\", …".into()));
            };
            let graph = &drawings[chosen].graph;
            let Some(graph) = graph.as_ref().filter(|_| shown.iter().all(|&other| drawings[other].graph == *graph))
            else {
                return Err(fail(format!(
                    "its drawings must all have one \"graph\", in {DRAWINGS} or in drawings.csv"
                )));
            };
            let graph = self.graphs.len() + graphs.insert_full(graph.clone()).0;
            let new = |shown: &Vec<usize>| Trial {
                graph,
                shown: shown.iter().map(|at| self.drawings.len() + at).collect(),
                votes: Vec::new(),
            };
            trials.entry(shown).or_insert_with_key(new).votes.push((self.people + person, place));
        }
        self.people += people.len();
        self.graphs.extend(graphs);
        self.trials.extend(trials.into_values());
        Ok(())
    }

    /// The same, for what needs choices.
    pub fn made(data: &Path, sees: bool) -> Result<Self> {
        Some(Self::read(data, sees)?)
            .filter(|own| !own.trials.is_empty())
            .ok_or_else(|| Error::new(data, "there is no choices.csv with any choice in it"))
    }

    pub fn count(&self) -> usize {
        self.trials.iter().map(|trial| trial.votes.len()).sum()
    }

    pub fn qualities(&self, trial: &Trial) -> Vec<Vector> {
        trial.shown.iter().map(|&drawing| self.drawings[drawing].qualities).collect()
    }

    pub fn fingerprints(&self, trial: &Trial) -> Vec<u32> {
        trial.shown.iter().map(|&drawing| self.drawings[drawing].fingerprint).collect()
    }
}
