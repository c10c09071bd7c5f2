//! The order within each layer: barycentres and swaps of neighbours, swept down and up (Gansner and others, 1993).

use super::Hierarchy;

impl Hierarchy {
    /// Fills the layers by a depth-first search from one side, which leaves a tree without crossings.
    fn fill(&mut self, rank: &[usize], from: usize) {
        self.layers.iter_mut().for_each(Vec::clear);
        let mut is_seen = vec![false; rank.len()];
        let mut stack: Vec<usize> = (0..rank.len()).rev().filter(|&item| self.sides[from][item].is_empty()).collect();
        while let Some(item) = stack.pop() {
            if !std::mem::replace(&mut is_seen[item], true) {
                self.layers[rank[item]].push(item);
                stack.extend(self.sides[1 - from][item].iter().rev());
            }
        }
    }

    /// Counts inversions between each two layers with a Fenwick tree (Barth, Jünger and Mutzel, 2002).
    fn crossings(&self, place: &[usize]) -> usize {
        let mut total = 0;
        for pair in self.layers.windows(2) {
            let (mut tree, mut seen) = (vec![0; pair[1].len() + 1], 0);
            for &item in &pair[0] {
                let ends = || self.sides[1][item].iter().map(|&below| place[below] + 1);
                for end in ends() {
                    let lower = std::iter::successors(Some(end), |at| Some(at & (at - 1)).filter(|&at| at > 0));
                    total += seen - lower.map(|at| tree[at]).sum::<usize>();
                }
                for mut at in ends() {
                    seen += 1;
                    while at < tree.len() {
                        tree[at] += 1;
                        at += 1 << at.trailing_zeros();
                    }
                }
            }
        }
        total
    }

    /// Orders a layer by the mean place of each item's neighbours on one side, then swaps neighbours where that helps.
    fn reorder(&mut self, layer: usize, side: usize, place: &mut [usize], swaps_ties: bool) {
        let (sides, items) = (&self.sides, &mut self.layers[layer]);
        let mean = |item: &usize| {
            let others = &sides[side][*item];
            (others.iter().map(|&other| place[other]).sum::<usize>() as f32 / others.len() as f32).to_bits()
        };
        // An item with no neighbour on that side keeps its place.
        let mut moving: Vec<usize> = items.iter().copied().filter(|&item| !sides[side][item].is_empty()).collect();
        moving.sort_by_cached_key(mean);
        items
            .iter_mut()
            .filter(|item| !sides[side][**item].is_empty())
            .zip(moving)
            .for_each(|(slot, item)| *slot = item);
        for at in (0..4).flat_map(|_| 1..items.len()).collect::<Vec<_>>() {
            let (left, right) = (items[at - 1], items[at]);
            let gain = |side: &Vec<Vec<usize>>| -> i64 {
                let pairs = side[left].iter().take(64).flat_map(|&a| side[right].iter().take(64).map(move |&b| (a, b)));
                pairs.map(|(a, b)| place[a].cmp(&place[b]) as i64).sum()
            };
            let gains = sides.each_ref().map(gain);
            if gains[0] + gains[1] > 0 || swaps_ties && gains[0] + gains[1] == 0 && gains[1 - side] > 0 {
                items.swap(at - 1, at);
            }
        }
        items.iter().enumerate().for_each(|(at, &item)| place[item] = at);
    }

    pub(super) fn untangle(&mut self, rank: &[usize]) {
        let (mut best, count) = ((usize::MAX, Vec::new()), self.layers.len());
        let mut place = vec![0; rank.len()];
        for from in 0..2 {
            self.fill(rank, from);
            self.layers.iter().flat_map(|items| items.iter().enumerate()).for_each(|(at, &item)| place[item] = at);
            for sweep in 0..(2_000_000 / rank.len()).clamp(3, 24) {
                let crossings = self.crossings(&place);
                if crossings < best.0 {
                    best = (crossings, self.layers.clone());
                }
                if best.0 == 0 {
                    break;
                }
                let side = (sweep + from) % 2;
                (0..count).for_each(|at| {
                    self.reorder(if side == 0 { at } else { count - 1 - at }, side, &mut place, sweep % 4 > 1)
                });
            }
        }
        self.layers = best.1;
    }
}
