//! Which of several drawings people prefer.

use std::path::PathBuf;

use preference::{Placed, Portrait};
use rayon::prelude::*;
use serde_json::json;

use crate::{Chat, Error, Graph, Judge, Measures, Result, Sketch};

/// A prediction for some drawings, in the order in which they were given.
#[derive(Debug, Clone)]
pub struct Preferences {
    /// The share of people who would choose each.
    pub shares: Vec<f64>,
    /// The greatest share, which is the chance that a person chooses as the model does.
    pub confidence: f64,
    /// The measures of each, unless any is only a picture.
    pub measures: Vec<Measures>,
    /// What the prediction rests on.
    pub basis: String,
    /// Why the comparison may mean little.
    pub warnings: Vec<String>,
}

/// Compares drawings of one graph. Each must give all its nodes positions.
///
/// ```
/// use chartsight::{Graph, Judge, prefer};
///
/// let square = |nodes: &str| {
///     let json = format!(r#"{{"nodes": {nodes}, "edges": [[0, 1], [1, 2], [2, 3], [3, 0]]}}"#);
///     Graph::read("square.json", json.as_bytes(), &Default::default())
/// };
/// let drawings = [square("[[0, 0], [1, 1], [1, 0], [0, 1]]")?, square("[[0, 0], [1, 0], [1, 1], [0, 1]]")?];
/// assert!(prefer(&drawings, &Judge::default())?.shares[1] > 0.8);
/// # Ok::<(), chartsight::Error>(())
/// ```
pub fn prefer(drawings: &[Graph], judge: &Judge) -> Result<Preferences> {
    let (positions, sketches): (Vec<_>, Vec<_>) =
        drawings.par_iter().map(Graph::placed).collect::<Vec<_>>().into_iter().collect::<Result<_>>()?;
    let measures: Vec<Measures> = sketches.par_iter().map(Sketch::measures).collect();
    let placed =
        |at: usize| Placed { network: drawings[at].network(), positions: &positions[at], measures: measures[at] };
    let shares = judge.shares(&Vec::from_iter((0..drawings.len()).map(placed)))?;
    let differ = sketches.windows(2).any(|pair| pair[0].size() != pair[1].size());
    let warning = "The drawings differ in their numbers of nodes or edges, and the model is for drawings of one graph.";
    Ok(Preferences {
        measures,
        warnings: Vec::from_iter(differ.then(|| warning.to_owned())),
        ..Preferences::new(shares, judge.basis())
    })
}

/// The same from files, of which any may be a PNG or JPEG if the judge sees.
pub fn prefer_files(paths: &[PathBuf], judge: &Judge) -> Result<Preferences> {
    if !paths.iter().any(|path| Portrait::is_file(path)) {
        let drawings: Vec<Result<Graph>> = paths.par_iter().map(Graph::open_drawing).collect();
        return prefer(&drawings.into_iter().collect::<Result<Vec<_>>>()?, judge);
    }
    let portrait = |path: &PathBuf| match Portrait::is_file(path) {
        true => Ok(Portrait::open(path)?),
        false => Graph::open_drawing(path).and_then(|own| Ok(Portrait::of_drawing(own.network(), &own.placed()?.0))),
    };
    Ok(Preferences::new(judge.see(&paths.iter().map(portrait).collect::<Result<Vec<_>>>()?)?, judge.basis()))
}

impl Graph {
    fn placed(&self) -> Result<(Vec<scene::Point>, Sketch)> {
        if self.is_node_table {
            let cause = "a table of nodes has no edges; save the drawing as JSON, GraphML, GEXF or DOT";
            return Err(self.fault(network::Error::Invalid(cause.into())));
        }
        Ok((
            self.network().positions().into_iter().flatten().collect(),
            Sketch::of(self.network()).map_err(|cause| self.fault(cause))?,
        ))
    }
}

/// The same, with a language model as the judge. It sees pictures of the drawings, once with each in each place.
pub fn prefer_with(drawings: &[Graph], judge: &dyn Chat) -> Result<Preferences> {
    let Preferences { measures, mut warnings, .. } = prefer(drawings, &Judge::default())?;
    let votes = study::judge(&Vec::from_iter(drawings.iter().map(Graph::network)), judge)?;
    let all = Some(votes.iter().sum::<usize>()).filter(|&all| all > 0).ok_or(Error::NoChoice)?;
    warnings.extend(
        (all < votes.len()).then(|| format!("Only {all} of the model's {} replies held a choice.", votes.len())),
    );
    let shares: Vec<f64> = votes.iter().map(|&own| own as f64 / all as f64).collect();
    let basis =
        "The shares are a language model's choices, with the drawings in each order by turns. They are not people's."
            .into();
    Ok(Preferences { measures, warnings, ..Preferences::new(shares, basis) })
}

impl Preferences {
    fn new(shares: Vec<f64>, basis: String) -> Self {
        Self {
            confidence: shares.iter().copied().fold(0.0, f64::max),
            shares,
            measures: Vec::new(),
            basis,
            warnings: Vec::new(),
        }
    }

    /// The JSON that `chartsight prefer --json` prints.
    pub fn to_json(&self) -> serde_json::Value {
        let Self { shares, confidence, measures, basis, warnings } = self;
        json!({"shares": shares, "confidence": confidence, "measures": measures, "basis": basis, "warnings": warnings})
    }
}
