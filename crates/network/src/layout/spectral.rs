//! The spectral layout (Hall, 1970): the Laplacian's eigenvectors of the second and third least eigenvalues. They are
//! found exactly on a coarse graph, and improved on each finer one by LOBPCG (Knyazev, 2001).

use nalgebra::DMatrix;

use super::{Job, coarsen};
use crate::graph::Graph;
use crate::plane::Vec2;

const MOST_DENSE_NODES: usize = 120;
/// More vectors than are wanted, so that close eigenvalues do not slow the search.
const VECTORS: usize = 4;

type Matrix = DMatrix<f64>;

fn laplacian_times(graph: &Graph, vectors: &Matrix) -> Matrix {
    let product = |vector: &[f64], node: usize| -> f64 {
        graph.arcs(node).map(|(other, weight)| f64::from(weight) * (vector[node] - vector[other])).sum()
    };
    let columns = vectors.as_slice().chunks(graph.len());
    let entries = columns.flat_map(|vector| (0..graph.len()).map(move |node| product(vector, node)));
    Matrix::from_iterator(graph.len(), vectors.ncols(), entries)
}

/// The eigenvalues of a symmetric matrix from the least, with their vectors.
fn ascending(matrix: Matrix) -> (Vec<f64>, Matrix) {
    let eigen = matrix.symmetric_eigen();
    let mut order = Vec::from_iter(0..eigen.eigenvalues.len());
    order.sort_by(|&a, &b| eigen.eigenvalues[a].total_cmp(&eigen.eigenvalues[b]));
    (order.iter().map(|&at| eigen.eigenvalues[at]).collect(), eigen.eigenvectors.select_columns(&order))
}

fn improve(graph: &Graph, mut vectors: Matrix, job: &Job) -> Matrix {
    let degrees: Vec<f64> =
        (0..graph.len()).map(|node| graph.weights(node).iter().map(|&w| f64::from(w)).sum()).collect();
    let most_rounds = (5_000_000 / graph.len()).clamp(12, 1000);
    let mut search = Matrix::zeros(graph.len(), 0);
    for round in 0..most_rounds {
        job.report(graph, round, most_rounds);
        let mut basis =
            Matrix::from_vec(graph.len(), VECTORS + search.ncols(), [vectors.as_slice(), search.as_slice()].concat());
        for mut column in basis.column_iter_mut() {
            column.add_scalar_mut(-column.mean());
            column.try_normalize_mut(1e-200);
        }
        // The Rayleigh-Ritz step, in as many directions of the basis as are independent.
        let (sizes, axes) = ascending(basis.tr_mul(&basis));
        let first = sizes.partition_point(|&size| size < 1e-10).min(sizes.len() - VECTORS);
        let whitening = Matrix::from_fn(sizes.len(), sizes.len() - first, |row, at| {
            axes[(row, first + at)] / sizes[first + at].max(1e-10).sqrt()
        });
        let (values, ritz) = ascending(whitening.tr_mul(&basis.tr_mul(&laplacian_times(graph, &basis))) * &whitening);
        let mix = whitening * ritz.columns(0, VECTORS);
        let others = basis.ncols() - VECTORS;
        let step = basis.columns(VECTORS, others) * mix.rows(VECTORS, others);
        vectors = basis.columns(0, VECTORS) * mix.rows(0, VECTORS) + &step;

        let mut residual = laplacian_times(graph, &vectors);
        residual
            .column_iter_mut()
            .zip(vectors.column_iter())
            .zip(&values)
            .for_each(|((mut own, vector), value)| own.axpy(-value, &vector, 1.0));
        if (0..2).all(|at| residual.column(at).norm() < 0.01 * values[at]) {
            break;
        }
        residual
            .column_iter_mut()
            .for_each(|mut own| own.iter_mut().zip(&degrees).for_each(|(entry, degree)| *entry /= degree));
        search = Matrix::from_vec(graph.len(), 2 * VECTORS, [residual.as_slice(), step.as_slice()].concat());
    }
    vectors
}

pub(super) fn layout(graph: &Graph, job: &mut Job) -> Vec<Vec2> {
    let graph = &graph.strengths();
    let mut levels = coarsen::levels(graph, MOST_DENSE_NODES, &mut job.random);
    let coarsest = levels.last().map_or(graph, |level| &level.graph);
    let (_, all) = ascending(laplacian_times(coarsest, &Matrix::identity(coarsest.len(), coarsest.len())));
    let mut vectors = all.columns(1, VECTORS.min(coarsest.len() - 1)).into_owned();
    while let Some(level) = levels.pop() {
        let spread =
            Matrix::from_fn(level.parents.len(), VECTORS, |node, at| vectors[(level.parents[node] as usize, at)]);
        vectors = improve(levels.last().map_or(graph, |level| &level.graph), spread, job);
    }
    vectors.row_iter().map(|row| Vec2::new(row[0] as f32, row[1] as f32)).collect()
}
