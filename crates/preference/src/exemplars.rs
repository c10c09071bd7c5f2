//! Sets a drawing that its author made or chose against shaken and automatic ones.
//!
//! Choices between drawings that differ mostly in stress teach little else. These comparisons differ in crossings,
//! symmetry and spacing too. Nobody was asked about them, so their shares are assumed, and they weigh less.

use std::sync::Arc;

use network::{Layout, Options, Sketch};

use crate::choices::Drawing;
use crate::model::qualities;
use crate::train::Example;

/// How far nodes are shaken, in lengths of an edge.
const SHAKES: [f64; 2] = [0.15, 0.4];
const LAYOUTS: [Layout; 2] = [Layout::Fast, Layout::Sfdp];
/// The assumed share of people who would choose the author's drawing, and what the comparison counts for beside one
/// person's choice. A figure is often drawn to make a point and not to please, so little is assumed against layouts.
const OVER_SHAKEN: [f64; 2] = [0.9, 0.2];
const OVER_AUTOMATIC: [f64; 2] = [0.6, 0.05];

pub(crate) fn examples(exemplar: &Drawing, seed: u64) -> Vec<Example> {
    let (mut random, edge) = (fastrand::Rng::with_seed(seed), exemplar.sketch.edge_length());
    let shaken = SHAKES.map(|reach| {
        exemplar.sketch.moved(|point| point.map(|value| value + (random.f64() * 2.0 - 1.0) * reach * edge))
    });
    let options = Options { layouts: LAYOUTS.into(), seed, ..Options::default() };
    let automatic =
        Arc::new(exemplar.network.clone()).draw(&options, &|_| {}).into_iter().flat_map(|drawing| drawing.candidates);
    let rivals = shaken.iter().map(|sketch| (Sketch::measures(sketch), OVER_SHAKEN));
    let rivals = rivals.chain(automatic.filter_map(|candidate| Some((candidate.measures?, OVER_AUTOMATIC))));
    let example = |(measures, [share, weight]): (_, [f64; 2])| Example {
        drawings: vec![exemplar.qualities, qualities(&measures)],
        shares: vec![share, 1.0 - share],
        weight,
    };
    rivals.map(example).collect()
}
