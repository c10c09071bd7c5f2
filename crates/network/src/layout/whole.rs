//! Lays out a whole network: each component by itself, and then all side by side.

use foldhash::HashSet;
use rayon::prelude::*;
use scene::number::grouped;

use super::anchor::{Anchor, Anchored};
use super::{Job, Layout, Piece, Route, auto, layered, order, orient, pack, sgd, to_unit_edges};
use crate::graph::Graph;
use crate::plane::Vec2;
use crate::{Error, Network, Result};

/// The gap between components, in lengths of an edge.
const GAP: f32 = 0.9;

/// All that a layout may need to know.
pub(crate) struct Problem<'a> {
    pub network: &'a Network,
    /// Its weights are ideal lengths.
    pub graph: &'a Graph,
    /// One for each node, or none at all.
    pub anchors: &'a [Option<Anchor>],
    /// The group of each node in a circle or a matrix, and whether the groups must come in their own order.
    pub groups: &'a (dyn Fn() -> (Vec<u32>, bool) + Sync),
    /// The room that a node and its label take in a layer.
    pub width: &'a (dyn Fn(usize) -> f32 + Sync),
}

/// The candidates for one component, and whether they stand where anchors put them.
type Component = (Vec<Piece>, bool);

fn is_minor(members: &[Vec<u32>], component: usize) -> bool {
    members[component].len() * 30 <= members[0].len()
}

impl Problem<'_> {
    fn component(
        &self,
        layout: Layout,
        nodes: &[u32],
        graph: &Graph,
        arcs: &HashSet<[u32; 2]>,
        job: &mut Job,
    ) -> Result<Component> {
        let anchored = Anchored::new(nodes.iter().map(|&node| self.anchors.get(node as usize).copied().flatten()));
        if layout == Layout::Layered {
            let points = |from: usize, to: usize| arcs.contains(&[nodes[from], nodes[to]]);
            let widths = nodes.iter().map(|&node| (self.width)(node as usize)).collect();
            return Ok((vec![layered::layout(graph, &points, widths)?], false));
        }
        let mut layouts = match layout.method() {
            _ if graph.len() < 3 => vec![[0.0].iter().chain(graph.weights(0)).map(|&x| Vec2::new(x, 0.0)).collect()],
            None => auto::candidates(graph, self.graph.len(), anchored.as_ref(), job),
            Some((method, _)) if layout.is_stress() => vec![method(graph, job)],
            Some((method, _)) => vec![to_unit_edges(graph, method(graph, job))],
        };
        for positions in &mut layouts {
            match &anchored {
                None => orient::level(graph, positions),
                Some(anchored) if graph.len() < 3 || !layout.is_stress() => {
                    *positions = anchored.warp(graph, std::mem::take(positions))
                }
                Some(_) if layout == Layout::Auto => {}
                Some(anchored) => {
                    *positions = anchored.settle(graph, &sgd::suitable(graph, job), std::mem::take(positions), job)
                }
            }
        }
        Ok((layouts.into_iter().map(Piece::from).collect(), anchored.is_some()))
    }

    /// How far to shrink the minor components. A dense giant is drawn with its nodes far closer than an edge is long,
    /// and at the same scale a swarm of pairs and triangles would take the page from it.
    fn minor_scale(&self, layout: Layout, members: &[Vec<u32>], pieces: &[(&Piece, bool)]) -> f32 {
        let area = |at: usize| {
            pieces[at]
                .0
                .bounds()
                .into_iter()
                .reduce(|low, high| high - low)
                .unwrap_or_default()
                .add_scalar(GAP)
                .product()
        };
        let minor: f32 = (0..members.len()).filter(|&at| is_minor(members, at)).map(area).sum();
        let may_shrink = minor > 0.0 && !layout.is_rigid() && self.anchors.is_empty() && self.graph.is_unweighted();
        if may_shrink { (0.4 * area(0) / minor).sqrt().clamp(0.25, 1.0) } else { 1.0 }
    }

    /// Packs the components that are free to move, under any that are not.
    fn assemble(&self, layout: Layout, members: &[Vec<u32>], components: &[Component], candidate: usize) -> Piece {
        let pieces =
            components.iter().map(|(pieces, is_anchored)| (&pieces[candidate.min(pieces.len() - 1)], *is_anchored));
        let pieces: Vec<(&Piece, bool)> = pieces.collect();
        let minor_scale = self.minor_scale(layout, members, &pieces);
        let scale = |at: usize| if is_minor(members, at) { minor_scale } else { 1.0 };
        let room = |at: usize| {
            let widths =
                members[at].iter().take_while(|_| layout == Layout::Layered).map(|&node| (self.width)(node as usize));
            let (gap, [low, high]) = (Vec2::new(widths.fold(GAP, f32::max), GAP), pieces[at].0.bounds());
            ((low - gap / 2.0) * scale(at), (high - low + gap) * scale(at))
        };
        let (lows, sizes): (Vec<Vec2>, Vec<Vec2>) = (0..pieces.len()).filter(|&at| !pieces[at].1).map(room).unzip();
        let anchored = pieces.iter().filter(|(_, is_anchored)| *is_anchored);
        let [low, high] = crate::plane::bounds(anchored.flat_map(|(piece, _)| piece.bounds()));
        let origin = Vec2::new(low.x - GAP / 2.0, high.y + GAP / 2.0);
        let mut shifts = pack::corners(&sizes).into_iter().zip(lows).map(|(corner, low)| origin + corner - low);

        let mut whole = Piece::from(vec![Vec2::zeros(); self.graph.len()]);
        for (at, (nodes, (piece, is_anchored))) in members.iter().zip(pieces.iter().copied()).enumerate() {
            let shift = if is_anchored { Vec2::zeros() } else { shifts.next().unwrap_or_default() };
            let place = |point: &Vec2| point * scale(at) + shift;
            nodes.iter().zip(&piece.positions).for_each(|(&node, point)| whole.positions[node as usize] = place(point));
            whole.routes.extend(piece.routes.iter().map(|Route { ends, bends }| Route {
                ends: ends.map(|end| nodes[end] as usize),
                bends: bends.iter().map(place).collect(),
            }));
        }
        whole
    }

    /// Refuses what a layout cannot do, before any work begins.
    pub fn check(&self, layout: Layout, members: &[Vec<u32>]) -> Result<()> {
        let (name, largest) = (layout.name(), members.first().map_or(0, Vec::len));
        match layout.method() {
            None if layout.is_rigid() && !self.anchors.is_empty() => Error::invalid(format!(
                "the {name} layout cannot keep nodes where they were; choose another, or drop --pin and --from"
            )),
            Some((_, most)) if largest > most => {
                let [most, largest] = [most, largest].map(|count| grouped(&count.to_string()));
                Error::invalid(format!(
                    "{name} compares all pairs, so it takes components of up to {most} nodes, and one has {largest}; \
                     --fast has no such limit"
                ))
            }
            _ => Ok(()),
        }
    }

    /// The named drawings that a layout makes: several for [`Layout::Auto`], and one for any other.
    pub fn solve(&self, layout: Layout, members: &[Vec<u32>], job: &mut Job) -> Result<Vec<(&'static str, Piece)>> {
        if let Layout::Circular | Layout::Matrix = layout {
            let (groups, is_ranked) = (self.groups)();
            let place = if layout == Layout::Circular { order::circle } else { order::diagonal };
            return Ok(vec![(layout.name(), place(&order::grouped(self.graph, &groups, is_ranked)).into())]);
        }
        let directed = self.network.edges.iter().filter(|edge| edge.directed);
        let arcs =
            if layout == Layout::Layered { directed.map(|edge| edge.ends).collect() } else { HashSet::default() };
        let mut place = vec![0; self.graph.len()];
        members.iter().flat_map(|nodes| nodes.iter().zip(0..)).for_each(|(&node, at)| place[node as usize] = at);
        let jobs: Vec<Job> = members.iter().map(|_| job.fork()).collect();
        let solve = |(nodes, mut job): (&Vec<u32>, Job)| {
            self.component(layout, nodes, &self.graph.component(nodes, &place), &arcs, &mut job)
        };
        let components = members.par_iter().zip(jobs).map(solve).collect::<Result<Vec<_>>>()?;
        let own = [layout.name()];
        let names = if layout == Layout::Auto { auto::names(self.graph.len()) } else { &own };
        Ok(names
            .iter()
            .enumerate()
            .map(|(candidate, &name)| (name, self.assemble(layout, members, &components, candidate)))
            .collect())
    }
}
