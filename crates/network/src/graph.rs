//! The simple undirected graph that layouts and measures work on.

/// Adjacency lists end to end, each sorted, with a weight for every edge.
#[derive(Debug, Clone, Default)]
pub(crate) struct Graph {
    starts: Vec<u32>,
    targets: Vec<u32>,
    weights: Vec<f32>,
}

impl Graph {
    /// Drops loops, and makes parallel edges one whose weight is theirs merged.
    pub(crate) fn weighted(
        nodes: usize,
        edges: impl Iterator<Item = ([u32; 2], f32)> + Clone,
        merge: fn(f32, f32) -> f32,
    ) -> Self {
        let edges = edges.filter(|([a, b], _)| a != b);
        let mut ends = vec![0u32; nodes + 1];
        edges.clone().flat_map(|(ends, _)| ends).for_each(|end| ends[end as usize + 1] += 1);
        (0..nodes).for_each(|node| ends[node + 1] += ends[node]);
        let mut arcs = vec![(0, 0.0); ends[nodes] as usize];
        for ([a, b], weight) in edges {
            for (from, to) in [(a, b), (b, a)] {
                arcs[ends[from as usize] as usize] = (to, weight);
                ends[from as usize] += 1;
            }
        }
        let (mut graph, mut start) = (Self::with_room(nodes, arcs.len()), 0);
        for &end in &ends[..nodes] {
            graph.push(&mut arcs[start..end as usize], merge);
            start = end as usize;
        }
        graph
    }

    fn with_room(nodes: usize, arcs: usize) -> Self {
        let mut starts = Vec::with_capacity(nodes + 1);
        starts.push(0);
        Self { starts, targets: Vec::with_capacity(arcs), weights: Vec::with_capacity(arcs) }
    }

    fn push(&mut self, arcs: &mut [(u32, f32)], merge: fn(f32, f32) -> f32) {
        arcs.sort_by_key(|(target, _)| *target);
        for run in arcs.chunk_by(|a, b| a.0 == b.0) {
            self.targets.push(run[0].0);
            self.weights.push(run[1..].iter().fold(run[0].1, |merged, arc| merge(merged, arc.1)));
        }
        self.starts.push(self.targets.len() as u32);
    }

    pub(crate) fn len(&self) -> usize {
        self.starts.len().saturating_sub(1)
    }

    pub(crate) fn edge_count(&self) -> usize {
        self.targets.len() / 2
    }

    #[inline]
    fn span(&self, node: usize) -> std::ops::Range<usize> {
        self.starts[node] as usize..self.starts[node + 1] as usize
    }

    #[inline]
    pub(crate) fn neighbours(&self, node: usize) -> &[u32] {
        &self.targets[self.span(node)]
    }

    #[inline]
    pub(crate) fn weights(&self, node: usize) -> &[f32] {
        &self.weights[self.span(node)]
    }

    pub(crate) fn degree(&self, node: usize) -> usize {
        self.span(node).len()
    }

    pub(crate) fn joins(&self, a: usize, b: usize) -> bool {
        self.neighbours(a).binary_search(&(b as u32)).is_ok()
    }

    /// Each neighbour with the weight of the edge to it.
    #[inline]
    pub(crate) fn arcs(&self, node: usize) -> impl Iterator<Item = (usize, f32)> + Clone {
        self.neighbours(node).iter().zip(self.weights(node)).map(|(&target, &weight)| (target as usize, weight))
    }

    /// Each edge once, from its lower end.
    pub(crate) fn edges(&self) -> impl Iterator<Item = ([usize; 2], f32)> + Clone {
        (0..self.len()).flat_map(|a| self.arcs(a).filter(move |(b, _)| a < *b).map(move |(b, weight)| ([a, b], weight)))
    }

    pub(crate) fn is_unweighted(&self) -> bool {
        self.weights.iter().all(|&weight| weight == 1.0)
    }

    pub(crate) fn reweighted(mut self, change: impl Fn(f32) -> f32) -> Self {
        self.weights.iter_mut().for_each(|weight| *weight = change(*weight));
        self
    }

    /// For a graph of lengths, how hard each edge pulls.
    pub(crate) fn strengths(&self) -> Self {
        self.clone().reweighted(|length| length.powi(-2))
    }

    /// The graph of `count` groups of nodes, in which an edge weighs as much as all those between its groups.
    pub(crate) fn quotient(&self, group: &[u32], count: usize) -> Self {
        Self::weighted(count, self.edges().map(|(ends, weight)| (ends.map(|end| group[end]), weight)), |a, b| a + b)
    }

    /// The nodes of each component, the largest first. They are in breadth-first order, which keeps neighbours near
    /// each other in memory.
    pub(crate) fn components(&self) -> Vec<Vec<u32>> {
        let (mut is_seen, mut components) = (vec![false; self.len()], Vec::new());
        for root in 0..self.len() {
            if std::mem::replace(&mut is_seen[root], true) {
                continue;
            }
            let (mut nodes, mut next) = (vec![root as u32], 0);
            while let Some(&node) = nodes.get(next) {
                let neighbours = self.neighbours(node as usize).iter();
                nodes.extend(neighbours.filter(|&&other| !std::mem::replace(&mut is_seen[other as usize], true)));
                next += 1;
            }
            components.push(nodes);
        }
        components.sort_by_key(|nodes| std::cmp::Reverse(nodes.len()));
        components
    }

    /// A component as a graph of its own. `place` gives each node's number in it.
    pub(crate) fn component(&self, nodes: &[u32], place: &[u32]) -> Self {
        let room = nodes.iter().map(|&node| self.degree(node as usize)).sum();
        let (mut graph, mut arcs) = (Self::with_room(nodes.len(), room), Vec::new());
        for &node in nodes {
            arcs.clear();
            arcs.extend(self.arcs(node as usize).map(|(target, weight)| (place[target], weight)));
            graph.push(&mut arcs, f32::min);
        }
        graph
    }
}
