//! The takeaways that people are likely to write.

pub(crate) mod bars;
mod candidates;
pub(crate) mod model;
mod prominence;

use bars::Bars;
use chart::Plot;
use indexmap::IndexMap;
pub use model::{FILE, Model};
use scene::Scene;
use serde::Serialize;

use crate::{Claim, Sheet, TYPES, Verdict};

/// A type's share is divided among so many of its comparisons, the best that are true of so many that are tried.
pub(crate) const RIVALS: usize = 6;
const MOST_TRIED: usize = 16;

/// Something true that a reader may take away.
#[derive(Debug, Clone, Serialize)]
pub struct Takeaway {
    /// As a sentence.
    pub text: String,
    /// `C1` to `C12`, or `other`.
    #[serde(rename = "type")]
    pub kind: &'static str,
    /// Its predicted share of all the takeaways that readers write.
    pub share: f64,
    /// What it says.
    #[serde(skip)]
    pub claim: Claim,
}

/// What readers will take away from a chart.
#[derive(Debug, Clone, Serialize)]
pub struct Reading {
    /// The likeliest first.
    pub takeaways: Vec<Takeaway>,
    /// The share of each type, among those takeaways and the less likely ones.
    pub types: IndexMap<&'static str, f64>,
    /// What the prediction rests on.
    pub basis: String,
}

/// True claims, each with its type and share.
type Shares = Vec<(Claim, &'static str, f64)>;

fn is_true(sheet: &Sheet, claim: &Claim) -> bool {
    sheet.evaluate(claim).verdict == Verdict::True
}

fn of_bars(bars: &Bars, model: &Model) -> Shares {
    let ((candidates, mut types), weights) = (bars.candidates(), model.vector());
    let mut pulls: Vec<_> = candidates
        .into_iter()
        .map(|candidate| (bars.pull(&candidate.comparison, &candidate.features, &weights), candidate))
        .collect();
    pulls.sort_by(|a, b| b.0.total_cmp(&a.0));
    let kept: [Vec<_>; 12] = std::array::from_fn(|kind| {
        let own = pulls.iter().filter(|(_, candidate)| candidate.kind == kind).take(MOST_TRIED);
        own.filter(|(_, candidate)| is_true(bars.sheet, &candidate.claim)).take(RIVALS).collect()
    });
    types.iter_mut().zip(&kept).for_each(|(features, kept)| *features = features.filter(|_| !kept.is_empty()));
    let each = kept.iter().zip(model::shares(&weights, &types)).zip(TYPES).flat_map(|((kept, share), name)| {
        let all: f64 = kept.iter().map(|(pull, _)| pull).sum();
        kept.iter().map(move |(pull, candidate)| (candidate.claim.clone(), name, share * pull / all))
    });
    each.collect()
}

fn by_prominence(plot: &Plot, sheet: &Sheet) -> Shares {
    let mut claims = prominence::prominent(plot, sheet);
    claims.retain(|(claim, weight)| *weight > 0.0 && is_true(sheet, claim));
    let all: f64 = claims.iter().map(|(_, weight)| weight).sum();
    claims.into_iter().map(|(claim, weight)| (claim, "other", weight / all)).collect()
}

/// The `most` likeliest takeaways from a plot as it is drawn in a scene. The evaluator has found each one true.
pub fn read(plot: &Plot, scene: &Scene, model: &Model, most: usize) -> Reading {
    let sheet = Sheet::of_plot(plot);
    let (mut shares, basis) = match Bars::new(plot, scene, &sheet) {
        _ if sheet.cells.is_empty() => {
            (Shares::new(), "The chart shows no single values that a takeaway could name.".into())
        }
        Some(bars) => {
            let is_like_stimuli =
                sheet.cells.len() == 6 && sheet.dimensions[crate::comparison::ELEMENTS].labels.len() == 3;
            let basis = format!(
                "The shares of the types are predicted from the picture, by a model fitted to {} takeaways that people wrote of two groups of three bars in {} layouts{}. Within a type, large differences and long bars are assumed to lead.",
                scene::number::value(model.takeaways as f64),
                model.layouts,
                if is_like_stimuli { "" } else { ", and carried over to these bars" }
            );
            (of_bars(&bars, model), basis)
        }
        None => (
            by_prominence(plot, &sheet),
            "Ranked by prominence alone: no human data stands behind these shares.".into(),
        ),
    };
    shares.sort_by(|a, b| b.2.total_cmp(&a.2));
    let share =
        |name: &str| shares.iter().filter(|(_, kind, _)| *kind == name).fold(0.0, |all, (.., share)| all + share);
    let types = TYPES.into_iter().chain(["other"]).map(|name| (name, share(name))).collect();
    let takeaways = shares
        .into_iter()
        .take(most)
        .map(|(claim, kind, share)| Takeaway { text: sheet.say(&claim), kind, share, claim })
        .collect();
    Reading { takeaways, types, basis }
}
