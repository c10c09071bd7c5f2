//! Packs the boxes of components, the largest first, each as high as the skyline of the others allows.

use crate::plane::Vec2;

const ASPECT: f32 = 1.4;

fn skyline(sizes: &[Vec2], order: &[usize], width: f32) -> (Vec<Vec2>, Vec2) {
    // Each ledge runs from its x to that of the next, at its y.
    let (mut ledges, mut corners, mut extent) = (vec![Vec2::zeros()], vec![Vec2::zeros(); sizes.len()], Vec2::zeros());
    for &index in order {
        let size = sizes[index];
        let under =
            |first: usize| ledges[first..].iter().take_while(|ledge| ledge.x < ledges[first].x + size.x - 1e-3).count();
        let height =
            |first: usize| ledges[first..first + under(first)].iter().fold(0.0, |most: f32, ledge| most.max(ledge.y));
        let fitting = (0..ledges.len()).take_while(|&first| first == 0 || ledges[first].x + size.x <= width);
        let first = fitting.min_by_key(|&first| height(first).to_bits()).unwrap_or(0);
        let (corner, end) = (Vec2::new(ledges[first].x, height(first)), first + under(first).max(1));
        let rest = Vec2::new(corner.x + size.x, ledges[end - 1].y);
        let is_covered = ledges.get(end).is_some_and(|next| next.x <= rest.x + 1e-3);
        ledges.splice(
            first..end,
            std::iter::once(Vec2::new(corner.x, corner.y + size.y)).chain((!is_covered).then_some(rest)),
        );
        ledges.dedup_by(|next, last| next.y == last.y);
        (corners[index], extent) = (corner, extent.sup(&(corner + size)));
    }
    (corners, extent)
}

/// The top left corner of each box, at the width that lets the whole be shown largest on a landscape page.
pub(super) fn corners(sizes: &[Vec2]) -> Vec<Vec2> {
    let mut order = Vec::from_iter(0..sizes.len());
    order.sort_by(|&a, &b| sizes[b].product().total_cmp(&sizes[a].product()));
    let area: f64 = sizes.iter().map(|size| f64::from(size.product())).sum();
    let (even, widest) = ((area as f32 * ASPECT).sqrt(), sizes.iter().fold(0.0, |most: f32, size| most.max(size.x)));
    let shares: &[f32] = if sizes.len() > 5000 { &[1.0] } else { &[1.0, 0.9, 1.1, 1.2, 1.35] };
    let tries = shares.iter().map(|share| skyline(sizes, &order, (even * share).max(widest)));
    tries.min_by_key(|(_, extent)| extent.x.max(extent.y * ASPECT).to_bits()).unwrap_or_default().0
}
