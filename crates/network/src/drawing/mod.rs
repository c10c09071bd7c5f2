//! From a network and its options to placed candidates.

mod frame;
mod separate;

use std::sync::Arc;

use frame::Frame;
use rayon::prelude::*;
use scene::Point;

use crate::layout::whole::Problem;
use crate::layout::{Job, Piece};
use crate::options::Variable;
use crate::picture::{Categories, Fit, Look, Names};
use crate::{Facts, Layout, Measures, Network, Options, Result, Watcher, community, lengths, measure};

/// One way of placing a network's nodes.
#[derive(Debug, Clone)]
pub struct Candidate {
    /// The method that made it.
    pub name: &'static str,
    /// The layout that it is a candidate of.
    pub layout: Layout,
    /// The place of each node, with y growing downwards. An edge is about 72 long, unless pins set another scale.
    pub positions: Vec<Point>,
    /// Its measures, if there are several candidates or they were asked for. A matrix has none.
    pub measures: Option<Measures>,
    /// The share of people who are predicted to choose it, once the candidates are ranked.
    pub share: Option<f64>,
    pub(crate) piece: Piece,
    /// The radius of each node, in the units of `piece`.
    pub(crate) radii: Vec<f32>,
}

/// A network that has been laid out.
#[derive(Debug, Clone)]
pub struct Drawing {
    /// The network.
    pub network: Arc<Network>,
    /// What is true of it.
    pub facts: Facts,
    /// At least one; the first is the one that is pictured and written.
    pub candidates: Vec<Candidate>,
    /// What was passed over or assumed, in reading and in drawing.
    pub warnings: Vec<String>,
    pub(crate) look: Look,
    /// The length of an ideal edge among the positions.
    pub(crate) unit: f64,
}

impl Drawing {
    /// The candidate that is pictured and written.
    pub fn best(&self) -> &Candidate {
        &self.candidates[0]
    }

    /// Orders the candidates by a share for each that has measures.
    pub fn rank(&mut self, shares: &[f64]) {
        let measured = self.candidates.iter_mut().filter(|candidate| candidate.measures.is_some());
        measured.zip(shares).for_each(|(candidate, &share)| candidate.share = Some(share));
        self.candidates.sort_by(|a, b| b.share.unwrap_or(0.0).total_cmp(&a.share.unwrap_or(0.0)));
    }
}

impl Network {
    /// Makes the candidates. The result depends on the network and the options alone, and not on the number of threads.
    pub fn draw(self: &Arc<Self>, options: &Options, watch: Watcher) -> Result<Drawing> {
        let layouts = if options.layouts.is_empty() { &[Layout::Auto][..] } else { &options.layouts };
        let (graph, strengths) = lengths::graphs(self, options)?;
        let (names, order, members) = (Names::of(self, options)?, self.variable(&options.order)?, graph.components());
        Look::check(self, options)?;
        let frame = Frame::of(self, &graph, options, layouts)?;
        let groups = || match order {
            None | Some(Variable::Community) => (community::detect(&strengths).0, false),
            Some(Variable::None) => (vec![0; self.len()], true),
            Some(Variable::Id) => (Vec::from_iter(0..self.len() as u32), true),
            Some(Variable::Degree) => ((0..self.len()).map(|node| graph.degree(node) as u32).collect(), true),
            Some(Variable::Attribute(_, attribute)) => (Categories::sorted(attribute, self.len()).of_node, true),
        };
        let width = |node: usize| names.room(self, node);
        let problem = Problem { network: self, graph: &graph, anchors: &frame.anchors, groups: &groups, width: &width };
        layouts.iter().try_for_each(|&layout| problem.check(layout, &members))?;

        let solve = |&layout: &Layout| {
            let pieces =
                problem.solve(layout, &members, &mut Job { random: fastrand::Rng::with_seed(options.seed), watch })?;
            Ok(pieces.into_iter().map(|(name, piece)| (name, layout, piece)).collect::<Vec<_>>())
        };
        let (pieces, facts) =
            rayon::join(|| layouts.iter().map(solve).collect::<Result<Vec<_>>>(), || Facts::of(self, &strengths));
        let look = Look::new(self, &facts, names, options)?;
        let finish = |(name, layout, mut piece): (&'static str, Layout, Piece)| {
            let fit = Fit::of(&piece, layout, &look);
            let radii = fit.radii(&piece, layout, &look);
            if !options.keep_overlaps && !layout.is_rigid() {
                separate::nodes(&mut piece.positions, &radii, 1.0 / fit.scale as f32, |node| frame.is_fixed(node));
            }
            Candidate {
                name,
                layout,
                positions: frame.outside(&piece.positions),
                measures: None,
                share: None,
                piece,
                radii,
            }
        };
        let mut candidates: Vec<Candidate> = pieces?.concat().into_par_iter().map(finish).collect();
        if options.measure || candidates.len() > 1 {
            watch("Measuring");
            let drawn: Vec<_> = candidates.iter_mut().filter(|candidate| candidate.layout != Layout::Matrix).collect();
            let placed: Vec<_> = drawn.iter().map(|candidate| &candidate.piece.positions[..]).collect();
            let measures = measure::all(&graph.reweighted(|_| 1.0), &placed);
            drawn.into_iter().zip(measures).for_each(|(candidate, measures)| candidate.measures = Some(measures));
        }
        let warnings = [self.warnings.clone(), self.stray_values(options)?].concat();
        Ok(Drawing { network: self.clone(), facts, candidates, warnings, look, unit: frame.unit })
    }
}
