//! What the weights of a network mean for its layout and its communities.

use crate::error::quoted;
use crate::graph::Graph;
use crate::{Error, Network, Options, Result, Weights};

/// No edge is meant to be longer or shorter than the median one by more than this factor.
const MOST_RATIO: f32 = 100.0;

/// The graph of ideal lengths, and the graph of strengths.
pub(crate) fn graphs(network: &Network, options: &Options) -> Result<(Graph, Graph)> {
    let (nodes, ends) = (network.len(), network.edges.iter().map(|edge| edge.ends));
    let Some((name, attribute)) = network.weights(options.weight.as_deref())? else {
        if options.weights != Weights::Width && !network.edges.is_empty() {
            return Error::invalid("the edges have no weights; --weight names the attribute that holds them");
        }
        let counts = network.counted();
        return Ok((counts.clone().reweighted(|_| 1.0), counts));
    };
    let weights = attribute.weights(network.edges.len());
    let negative = weights.iter().position(|&weight| weight < 0.0);
    if let Some(edge) = negative.filter(|_| options.weights != Weights::Width) {
        let [from, to] = network.edges[edge].ends.map(|end| quoted(network.id(end as usize)));
        return Error::invalid(format!(
            "\"{name}\" is negative from {from} to {to}, so it is neither a strength nor a length"
        ));
    }
    let mut positive: Vec<f64> = weights.iter().copied().filter(|&weight| weight > 0.0).collect();
    let middle = positive.len() / 2;
    let median = if positive.is_empty() { 1.0 } else { *positive.select_nth_unstable_by(middle, f64::total_cmp).1 };
    let limited = |ratio: f32, most: f32| ratio.clamp(1.0 / most, most);
    // Signed weights say nothing of how close two nodes are.
    let ratio = |weight: &f64| if negative.is_some() { 1.0 } else { limited((weight / median) as f32, 1e9) };
    let ratios = ends.clone().zip(weights.iter().map(ratio));
    if options.weights == Weights::Length {
        let lengths = Graph::weighted(nodes, ratios, f32::min).reweighted(|ratio| limited(ratio, MOST_RATIO));
        return Ok((lengths.clone(), lengths.reweighted(f32::recip)));
    }
    let strengths = Graph::weighted(nodes, ratios, |a, b| a + b);
    let length = |ratio: f32| {
        if options.weights == Weights::Strength { limited(1.0 / ratio.sqrt(), MOST_RATIO.sqrt()) } else { 1.0 }
    };
    Ok((strengths.clone().reweighted(length), strengths))
}
