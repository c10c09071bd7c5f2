//! The place of each node along its layer.

use super::Hierarchy;

impl Hierarchy {
    /// For a tree that hangs from `side`: each subtree gets a strip of its own, with its root over its children.
    fn tidy(&self, side: usize) -> Vec<f32> {
        let mut layers: Vec<&Vec<usize>> = self.layers.iter().collect();
        if side == 1 {
            layers.reverse();
        }
        let (children, mut strips) = (&self.sides[1 - side], self.widths.clone());
        let below = |strips: &[f32], item: usize| children[item].iter().map(|&child| strips[child]).sum::<f32>();
        layers.iter().rev().copied().flatten().for_each(|&item| strips[item] = strips[item].max(below(&strips, item)));
        let (mut across, mut used) = (vec![0.0; strips.len()], vec![0.0; strips.len()]);
        for &item in layers.iter().skip(1).copied().flatten() {
            let parent = self.sides[side][item][0];
            if used[parent] == 0.0 {
                used[parent] = (strips[parent] - below(&strips, parent)) / 2.0;
            }
            across[item] = across[parent] - strips[parent] / 2.0 + used[parent] + strips[item] / 2.0;
            used[parent] += strips[item];
        }
        for &item in layers.iter().rev().copied().flatten().filter(|&&item| !children[item].is_empty()) {
            let places = || children[item].iter().map(|&child| across[child]);
            let (middle, slack) = (
                (places().fold(f32::MAX, f32::min) + places().fold(f32::MIN, f32::max)) / 2.0,
                (strips[item] - self.widths[item]) / 2.0,
            );
            across[item] = middle.clamp(across[item] - slack, across[item] + slack);
        }
        across
    }

    /// Puts a layer's items as near to their neighbours as their order and widths allow, by pooling adjacent violators.
    /// Edges between bends weigh the most, so that long edges run straight.
    fn settle(&self, items: &[usize], across: &mut [f32]) {
        let (mut pools, mut offsets, mut offset): (Vec<(f32, f32, usize)>, _, _) = (Vec::new(), Vec::new(), 0.0);
        for &item in items {
            // A node stands at the left of its room, and its label after it.
            let own = offset + (self.widths[item] / 2.0).min(0.2);
            offsets.push(own);
            let (mut sum, mut weight, mut count) = (0.0, 0.0, 1);
            for &other in self.sides.iter().flat_map(|side| &side[item]) {
                let pull = [1.0, 2.0, 8.0][usize::from(item >= self.nodes) + usize::from(other >= self.nodes)];
                (sum, weight) = (sum + pull * (across[other] - own), weight + pull);
            }
            while let Some(last) = pools.pop_if(|last| last.0 / last.1 >= sum / weight) {
                (sum, weight, count) = (sum + last.0, weight + last.1, count + last.2);
            }
            pools.push((sum, weight, count));
            offset += self.widths[item];
        }
        let starts = pools.into_iter().flat_map(|(sum, weight, count)| std::iter::repeat_n(sum / weight, count));
        items.iter().zip(starts).zip(offsets).for_each(|((&item, start), offset)| across[item] = start + offset);
    }

    pub(super) fn space(&self) -> Vec<f32> {
        if let Some(side) = (0..2).find(|&side| self.sides[side].iter().all(|parents| parents.len() < 2)) {
            return self.tidy(side);
        }
        let mut across = vec![0.0; self.widths.len()];
        for _ in 0..(5_000_000 / across.len()).clamp(4, 100) {
            self.layers.iter().chain(self.layers.iter().rev()).for_each(|items| self.settle(items, &mut across));
        }
        across
    }
}
