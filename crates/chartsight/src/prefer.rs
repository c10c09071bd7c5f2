//! Which of several drawings people prefer.

use serde_json::json;

use crate::{Chat, Error, Graph, Measures, PreferenceModel, Result, Sketch};

/// A prediction for some drawings, in the order in which they were given.
#[derive(Debug, Clone)]
pub struct Preferences {
    /// The share of people who would choose each.
    pub shares: Vec<f64>,
    /// The greatest share, which is the chance that a person chooses as the model does.
    pub confidence: f64,
    /// The measures of each.
    pub measures: Vec<Measures>,
    /// What the prediction rests on.
    pub basis: String,
    /// Why the comparison may mean little.
    pub warnings: Vec<String>,
}

/// Compares drawings of one graph. Each must give all its nodes positions.
///
/// ```
/// use chartsight::{Graph, PreferenceModel, prefer};
///
/// let square = |nodes: &str| {
///     let json = format!(r#"{{"nodes": {nodes}, "edges": [[0, 1], [1, 2], [2, 3], [3, 0]]}}"#);
///     Graph::read("square.json", json.as_bytes(), &Default::default())
/// };
/// let drawings = [square("[[0, 0], [1, 1], [1, 0], [0, 1]]")?, square("[[0, 0], [1, 0], [1, 1], [0, 1]]")?];
/// assert!(prefer(&drawings, &PreferenceModel::embedded())?.shares[1] > 0.8);
/// # Ok::<(), chartsight::Error>(())
/// ```
pub fn prefer(drawings: &[Graph], model: &PreferenceModel) -> Result<Preferences> {
    let sketch = |drawing: &Graph| Sketch::of(drawing.network()).map_err(|cause| drawing.fault(cause));
    if let Some(table) = drawings.iter().find(|drawing| drawing.is_node_table) {
        let cause = "a table of nodes has no edges; save the drawing as JSON, GraphML, GEXF or DOT";
        return Err(table.fault(network::Error::Invalid(cause.into())));
    }
    let sketches = drawings.iter().map(sketch).collect::<Result<Vec<_>>>()?;
    let measures: Vec<Measures> = sketches.iter().map(Sketch::measures).collect();
    let shares = model.shares(&measures);
    let differ = sketches.windows(2).any(|pair| pair[0].size() != pair[1].size());
    let warning = "The drawings differ in their numbers of nodes or edges, and the model is for drawings of one graph.";
    Ok(Preferences {
        confidence: shares.iter().copied().fold(0.0, f64::max),
        shares,
        measures,
        basis: model.basis(),
        warnings: Vec::from_iter(differ.then(|| warning.to_owned())),
    })
}

/// The same, with a language model as the judge. It sees pictures of the drawings, once with each in each place.
pub fn prefer_with(drawings: &[Graph], judge: &dyn Chat) -> Result<Preferences> {
    let Preferences { measures, mut warnings, .. } = prefer(drawings, &PreferenceModel::embedded())?;
    let votes = study::judge(&Vec::from_iter(drawings.iter().map(Graph::network)), judge)?;
    let all = Some(votes.iter().sum::<usize>()).filter(|&all| all > 0).ok_or(Error::NoChoice)?;
    warnings.extend(
        (all < votes.len()).then(|| format!("Only {all} of the model's {} replies held a choice.", votes.len())),
    );
    let shares: Vec<f64> = votes.iter().map(|&own| own as f64 / all as f64).collect();
    let basis =
        "The shares are a language model's choices, with the drawings in each order by turns. They are not people's."
            .into();
    Ok(Preferences { confidence: shares.iter().copied().fold(0.0, f64::max), shares, measures, basis, warnings })
}

impl Preferences {
    /// The JSON that `chartsight prefer --json` prints.
    pub fn to_json(&self) -> serde_json::Value {
        let Self { shares, confidence, measures, basis, warnings } = self;
        json!({"shares": shares, "confidence": confidence, "measures": measures, "basis": basis, "warnings": warnings})
    }
}
