//! DINOv2's embeddings of a study's drawings. They are kept in its folder, since they are slow to make, and so that its prompts are
//! the same on a machine that rounds otherwise.

use std::collections::BTreeMap;
use std::path::Path;

use preference::{Eye, Portrait};
use rayon::prelude::*;
use serde_json::json;

use super::drawings::Drawings;
use crate::plan::name_of;
use crate::{Error, Result};

const FILE: &str = "embeddings.json";

/// For each graph, that of each drawing; with no encoder, none.
pub(super) fn of(graphs: &[Drawings], encoder: &str, folder: &Path) -> Result<Vec<Vec<Vec<f32>>>> {
    if encoder.is_empty() {
        return Ok(vec![Vec::new(); graphs.len()]);
    }
    let (path, key) =
        (folder.join(FILE), |all: &Drawings| name_of('e', [encoder.as_bytes(), json!(all).to_string().as_bytes()]));
    let kept = std::fs::read(&path).ok().and_then(|bytes| serde_json::from_slice(&bytes).ok());
    let mut kept: BTreeMap<String, Vec<Vec<f32>>> = kept.unwrap_or_default();
    let missing = Vec::from_iter(graphs.iter().filter(|all| !kept.contains_key(&key(all))));
    if !missing.is_empty() {
        let eye = Eye::load(&if encoder.starts_with('.') {
            folder.join(encoder).to_string_lossy().into()
        } else {
            encoder.to_owned()
        })?;
        let embed = |all: &Drawings| {
            let portraits =
                Vec::from_iter(all.points.iter().map(|points| Portrait::of_drawing(&all.graph.network(), points)));
            Ok((key(all), eye.embed(&portraits)?))
        };
        kept.extend(missing.into_par_iter().map(embed).collect::<Result<Vec<_>>>()?);
        let file = serde_json::to_vec(&kept)?;
        std::fs::write(&path, file).map_err(|error| Error::file(&path, error))?;
    }
    Ok(graphs.iter().map(|all| kept[&key(all)].clone()).collect())
}

/// The mean of a graph's embeddings at unit length, so that near ones are those of a high cosine.
pub(super) fn direction(embeddings: &[Vec<f32>]) -> Vec<f64> {
    let sums = Vec::from_iter(
        (0..embeddings[0].len())
            .map(|at| embeddings.iter().filter_map(|own| own.get(at)).map(|&own| f64::from(own)).sum::<f64>()),
    );
    let length = sums.iter().map(|sum| sum * sum).sum::<f64>().sqrt().max(f64::MIN_POSITIVE);
    sums.iter().map(|sum| sum / length).collect()
}
