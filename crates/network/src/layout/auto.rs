//! The candidates that the default layout chooses among.

use rayon::prelude::*;

use super::anchor::Anchored;
use super::refine::{MOST_EXACT_NODES, Refinement};
use super::sgd::Descent;
use super::{Job, sfdp, sgd, to_unit_edges};
use crate::graph::Graph;
use crate::measure::crossings;
use crate::plane::Vec2;

/// The names of the candidates for a network of some size. Small ones can afford more.
pub(super) fn names(nodes: usize) -> &'static [&'static str] {
    let all = &["sgd", "sgd, refined", "sgd 2, refined", "sgd 3, refined", "sgd 4, refined", "sfdp"];
    if nodes <= MOST_EXACT_NODES { all } else { &all[..2] }
}

/// Starts are cheap beside refining, so many are made, and the few with the least stress and crossings go on.
const STARTS: usize = 32;
const REFINED: usize = 4;
const EVENNESS: f32 = 0.6;
/// The work of refining a network of up to a hundred nodes, which takes about ten milliseconds.
const WORK: usize = 5_000_000;

/// A layout of one component for each of the [`names`] of a network of `all` nodes.
pub(super) fn candidates(graph: &Graph, all: usize, anchored: Option<&Anchored>, job: &mut Job) -> Vec<Vec<Vec2>> {
    let (distances, nodes) = (&sgd::suitable(graph, job), graph.len());
    let fixed = anchored.map_or(&[][..], |anchored| &anchored.fixed);
    let hold = |positions: Vec<Vec2>, job: &mut Job| match anchored {
        Some(anchored) => anchored.settle(graph, distances, positions, job),
        None => positions,
    };
    let refine = |start: &[Vec2], work: usize, evenness: f32, mut job: Job| {
        // Where crossings are too many to weigh one by one, softer edges still let crumpled parts lie flat.
        let relaxed = Descent { graph, distances, reach: 2.0, stiffness: 0.2, fixed };
        let refined = Refinement { graph, distances, fixed, work, evenness }.run(start, &mut job.random);
        refined.unwrap_or_else(|| relaxed.run(start, &mut job))
    };
    if all > MOST_EXACT_NODES {
        let first = hold(sgd::best(graph, distances, job), job);
        // Beyond a thousand nodes it keeps in step with the first, so that both take under three times as long.
        let work = if all > 1000 { 3 * nodes * distances.sources.len().max(400) } else { 8 * WORK * nodes / all };
        let second = refine(&first, work, EVENNESS, job.fork());
        return vec![first, second];
    }

    let count = (500_000 / nodes.pow(2)).clamp(REFINED, STARTS);
    let starts: Vec<_> =
        sgd::descents(graph, distances, count, job).into_iter().map(|start| (start.1, job.fork())).collect();
    let judge = |(positions, mut job): (Vec<Vec2>, Job)| {
        let positions = hold(positions, &mut job);
        (distances.stress(&positions), crossings::count(graph, &positions), positions)
    };
    let mut starts: Vec<_> = starts.into_par_iter().map(judge).collect();
    starts.sort_by(|a, b| a.0.total_cmp(&b.0));
    let (stress, crossings, first) = starts[0].clone();
    let cost = |start: &(f32, f32, Vec<Vec2>)| start.0 / (stress + 0.1) + 0.2 * start.1 / (crossings + 1.0);
    starts.sort_by(|a, b| cost(a).total_cmp(&cost(b)));
    let work = WORK * nodes / all * nodes.max(100) / 100;
    let chosen: Vec<_> = starts.iter().take(REFINED).map(|start| (&start.2, job.fork())).collect();
    // A tree has no cycles to strain, so one of its candidates can afford edges of nearly one length.
    let evenness = |at: usize| if at + 1 == REFINED && graph.edge_count() < nodes { 20.0 * EVENNESS } else { EVENNESS };
    let refined: Vec<_> =
        chosen.into_par_iter().enumerate().map(|(at, (start, job))| refine(start, work, evenness(at), job)).collect();
    let last = to_unit_edges(graph, sfdp::layout(graph, job));
    let last = anchored.iter().fold(last, |positions, anchored| anchored.warp(graph, positions));
    [vec![first], refined, vec![last]].concat()
}
