//! Ranks the layouts, groupings and orders of a chart by how likely a reader is to see a message in them.

use chart::{Arrangement, Datum, Name, Order, Plot, Style};
use foldhash::HashMap;
use rayon::prelude::*;
use serde::Serialize;
use table::Value;

use crate::comparison::Comparison;
use crate::predict::bars::Bars;
use crate::predict::{RIVALS, model};
use crate::{Check, Claim, Model, Result, Sheet, TYPES, Verdict, check};

const WORTH_SORTING: f64 = 1.05;

/// One way to draw a chart's values.
#[derive(Debug, Clone, Serialize)]
pub struct Advice {
    /// The way, in words.
    pub text: String,
    /// `adjacent`, `overlaid`, `stacked` or `vertical`; none for bars that are not in groups of one kind.
    pub layout: Option<&'static str>,
    /// The name of what stands on the axis.
    pub elements: String,
    /// The name of what the colours and panels are.
    pub groups: Option<String>,
    /// `kept`, `descending` or `ascending`.
    pub order: &'static str,
    /// The type of comparison that the message then is.
    #[serde(rename = "type")]
    pub kind: &'static str,
    /// The predicted share of readers' takeaways that are the message.
    pub share: f64,
    /// Whether this is the chart as it stands.
    pub is_current: bool,
}

/// Whether a message is true, and how to show it.
#[derive(Debug, Clone)]
pub struct Counsel {
    /// The verdict on the message.
    pub check: Check,
    /// The best first. There is none unless the message is true and compares bars.
    pub advice: Vec<Advice>,
    /// The chart for each advice or, without any, the chart as it is: with the marks in question emphasised and the message
    /// as its title. There is none unless the message is true.
    pub ways: Vec<Plot>,
}

/// What tells a bar from the others, wherever it is moved.
fn identity(plot: &Plot, swaps: bool) -> impl Iterator<Item = [&Value; 3]> {
    let has_series = plot.has_series();
    plot.rows().iter().map(move |Datum { x, color, facet, .. }| {
        let [group, panel] = if has_series { [color, facet] } else { [facet, &Value::Null] };
        if swaps { [group, x, panel] } else { [x, group, panel] }
    })
}

/// The plot itself, and then each other way: with whether it swaps groups and elements, and its order.
fn variants(plot: &Plot) -> Vec<(Plot, bool, &'static str)> {
    let ways = [false, true].into_iter().flat_map(|swaps| Arrangement::ALL.map(|(_, layout)| (layout, swaps)));
    let moved = ways
        .filter(|&(layout, swaps)| swaps || plot.arrangement() != Some(layout))
        .filter_map(|(layout, swaps)| Some((plot.rearranged(layout, swaps)?, swaps)));
    let mut all = Vec::new();
    for (plot, swaps) in [(plot.clone(), false)].into_iter().chain(moved) {
        let ranked = [(Order::Desc, "descending"), (Order::Asc, "ascending")]
            .map(|(order, name)| Some((plot.ranked(order)?, swaps, name)));
        let others: Vec<_> = ranked
            .into_iter()
            .flatten()
            .filter(|(ranked, ..)| ranked.channels().x.domain != plot.channels().x.domain)
            .collect();
        all.extend([(plot, swaps, "kept")].into_iter().chain(others));
    }
    all
}

/// The type of a comparison in a plot, and its share of all takeaways.
fn chance(plot: &Plot, comparison: &Comparison, model: &Model) -> Option<(usize, f64)> {
    let sheet = Sheet::of_plot(plot);
    let (bars, kind, weights) = (Bars::new(plot, &plot.scene(), &sheet)?, comparison.kind(&sheet)?, model.vector());
    let ((candidates, mut types), features, cells) = (bars.candidates(), bars.features(comparison), comparison.cells());
    types[kind].get_or_insert(features);
    // A rival that brings the same bars together is the message in other words.
    let rivals = candidates.iter().filter(|rival| {
        rival.kind == kind
            && !(rival.comparison.cells().is_subset(&cells)
                && rival.comparison.subject.iter().all(|cell| comparison.subject.contains(cell)))
    });
    let mut pulls: Vec<f64> = rivals.map(|rival| bars.pull(&rival.comparison, &rival.features, &weights)).collect();
    pulls.sort_by(|a, b| b.total_cmp(a));
    let own = bars.pull(comparison, &features, &weights);
    let among_rivals = own / (own + pulls.iter().take(RIVALS - 1).sum::<f64>());
    Some((kind, model::shares(&weights, &types)[kind] * among_rivals * bars.visibility(comparison).max(0.05)))
}

fn describe(plot: &Plot, order: &'static str, (kind, share): (usize, f64), is_current: bool) -> Advice {
    let (channels, layout) = (plot.channels(), plot.arrangement());
    let name = |channel: &chart::Channel| Name::of(&channel.title).phrase;
    let (elements, groups) = (
        name(&channels.x),
        channels.color.as_ref().filter(|_| plot.has_series()).or(channels.facet.as_ref()).map(name),
    );
    let group = groups.as_deref().unwrap_or_default();
    let way = match layout {
        Some(Arrangement::Adjacent) => {
            format!("Adjacent: a panel for each {group} side by side, with {elements} on the axis")
        }
        Some(Arrangement::Vertical) => {
            format!("Vertical: a panel for each {group} one above the other, with {elements} on the axis")
        }
        Some(Arrangement::Overlaid) => format!("Overlaid: a colour for each {group}, side by side at each {elements}"),
        Some(Arrangement::Stacked) => format!("Stacked: a colour for each {group}, stacked at each {elements}"),
        None => format!("Bars by {elements}"),
    };
    let text = way
        + &if order == "kept" { String::new() } else { format!(", in {order} order") }
        + if is_current { " (as it is now)." } else { "." };
    Advice {
        text,
        layout: layout.map(Arrangement::name),
        elements,
        groups,
        order,
        kind: TYPES[kind],
        share,
        is_current,
    }
}

/// Says whether a message is true of a plot, and how readers would best see it.
pub fn advise(plot: &Plot, message: &str, model: &Model) -> Result<Counsel> {
    let sheet = Sheet::of_plot(plot);
    let check = check(&sheet, message)?;
    if check.verdict != Verdict::True {
        return Ok(Counsel { check, advice: Vec::new(), ways: Vec::new() });
    }
    let claim = Claim::All(check.parts.iter().filter_map(|part| part.claim.clone()).collect());
    let rows = Vec::from_iter((0..sheet.cells.len()).filter(|_| sheet.cells.len() == plot.rows().len()));
    let (wanted, identities) = (sheet.comparison(&claim, &rows), Vec::from_iter(identity(plot, false)));
    let judge = |(at, (variant, swaps, order)): (usize, (Plot, bool, &'static str))| {
        let places: HashMap<[&Value; 3], usize> = identity(&variant, swaps).zip(0..).collect();
        let moved = |row: usize| places.get(&identities[row]).copied().unwrap_or(row);
        let comparison = Comparison {
            subject: wanted.subject.iter().map(|&row| moved(row)).collect(),
            pairs: wanted.pairs.iter().map(|pair| pair.map(moved)).collect(),
            ..wanted
        };
        let advice = describe(&variant, order, chance(&variant, &comparison, model)?, at == 0);
        drop(places);
        Some((advice, variant, comparison))
    };
    let mut ranked: Vec<_> = variants(plot).into_par_iter().enumerate().filter_map(judge).collect();
    // Each order follows the layout that it is of, and is given only where it does better.
    let mut kept = 0.0;
    ranked.retain(|(advice, ..)| {
        kept = if advice.order == "kept" { advice.share } else { kept };
        advice.order == "kept" || advice.share > kept * WORTH_SORTING
    });
    ranked.sort_by(|a, b| b.0.share.total_cmp(&a.0.share));
    let (advice, mut ways): (Vec<_>, Vec<_>) =
        ranked.into_iter().map(|(advice, plot, comparison)| (advice, (plot, comparison))).unzip();
    ways.extend(advice.is_empty().then(|| (plot.clone(), wanted)));
    let title = Style { title: Some(message.trim().trim_end_matches('.').to_owned()), ..Style::default() };
    let finish = |(plot, comparison): (Plot, Comparison)| {
        let marked = comparison.marked(plot.rows().len());
        Ok(plot.emphasised(|row| marked.is_empty() || marked.contains(&row)).styled(&title)?)
    };
    Ok(Counsel { check, advice, ways: ways.into_iter().map(finish).collect::<Result<_>>()? })
}
