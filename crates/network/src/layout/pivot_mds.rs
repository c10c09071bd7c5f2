//! PivotMDS (Brandes and Pich, 2007): classical scaling from the distances to a few pivots.

use nalgebra::DMatrix;
use rayon::prelude::*;

use super::Job;
use crate::distance::Distances;
use crate::graph::Graph;
use crate::plane::{self, Vec2};

const PIVOTS: usize = 50;
/// The matrix is worked on this many nodes at a time, and never held whole.
const CHUNK: usize = 1024;

/// Places the nodes by some of the rows, at the scale that suits those rows' distances best.
pub(super) fn project(distances: &Distances, random: &mut fastrand::Rng) -> Vec<Vec2> {
    let (nodes, mut rows) = (distances.nodes, Vec::from_iter(0..distances.sources.len()));
    if distances.is_complete() {
        random.shuffle(&mut rows);
    }
    rows.truncate(PIVOTS);
    let mean_square = |&row: &usize| {
        distances.lengths(row).map(|length| f64::from(length / distances.reach).powi(2)).sum::<f64>() / nodes as f64
    };
    let means: Vec<f32> = rows.par_iter().map(|row| mean_square(row) as f32).collect();
    // The squared distances, centred over the nodes and then over the pivots.
    let centred = |chunk: usize| {
        let span = chunk * CHUNK..nodes.min((chunk + 1) * CHUNK);
        let mut matrix = DMatrix::zeros(span.len(), rows.len());
        for ((mut column, &row), mean) in matrix.column_iter_mut().zip(&rows).zip(&means) {
            let cells = &distances.row(row).as_flattened()[span.clone()];
            let square = |cell: u16| (f32::from(cell) * distances.unit / distances.reach).powi(2);
            column.as_mut_slice().iter_mut().zip(cells).for_each(|(entry, &cell)| *entry = square(cell) - mean);
        }
        let mean = matrix.column_mean();
        matrix.column_iter_mut().for_each(|mut column| column -= &mean);
        matrix
    };
    let chunks = || (0..nodes.div_ceil(CHUNK)).into_par_iter().map(centred);
    let products: Vec<DMatrix<f64>> = chunks().map(|matrix| matrix.tr_mul(&matrix).cast()).collect();
    let eigen = products.into_iter().sum::<DMatrix<f64>>().symmetric_eigen();
    let mut order = Vec::from_iter(0..rows.len());
    order.sort_by(|&a, &b| eigen.eigenvalues[b].total_cmp(&eigen.eigenvalues[a]));
    // An axis grows with the root of its singular value, as in classical scaling.
    let axis =
        |at: usize| (eigen.eigenvectors.column(at) / eigen.eigenvalues[at].max(1e-6).sqrt().sqrt()).cast::<f32>();
    let (across, down) = (axis(order[0]), axis(order[1]));
    let place = |matrix: DMatrix<f32>| {
        let (x, y) = (&matrix * &across, &matrix * &down);
        x.iter().zip(&y).map(|(&x, &y)| Vec2::new(x, y)).collect::<Vec<_>>()
    };
    let mut positions: Vec<Vec2> = chunks().flat_map_iter(place).collect();

    let (mut drawn, mut wanted) = (1e-12, 0.0);
    for &row in rows.iter().take(4) {
        let from = positions[distances.sources[row] as usize];
        drawn += positions.iter().map(|point| f64::from((point - from).norm())).sum::<f64>();
        wanted += distances.lengths(row).map(f64::from).sum::<f64>();
    }
    // Nodes that are equally far from every pivot would coincide, and no force could tell them apart.
    positions.iter_mut().for_each(|point| *point = *point * (wanted / drawn) as f32 + plane::random(random) * 0.01);
    positions
}

pub(super) fn layout(graph: &Graph, job: &mut Job) -> Vec<Vec2> {
    project(&Distances::sampled(graph, PIVOTS, &mut job.random), &mut job.random)
}
