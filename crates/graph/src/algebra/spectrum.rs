//! The smoothest functions on a graph.

use semigraph_core::cost::{BYTE, FLOP, LOOKUP, SCATTERED};
use semigraph_core::vector::{add_scaled, vectorised};
use semigraph_core::{Cost, Graph, Progress};

use super::{Eigenpairs, Matrix, SparseMatrix};
use crate::GraphError;

/// The leading eigenpairs of S = D^−½ W D^−½ on a connected, undirected graph. One minus a value is
/// an eigenvalue of the normalised Laplacian, and D^−½ times a vector solves Lv = λDv.
#[derive(Debug, Clone, PartialEq)]
pub struct Spectrum {
    /// The first is always 1 and √d, even if the graph is so nearly split that others equal 1 too.
    pub pairs: Eigenpairs,
    /// The diagonal of D.
    pub degrees: Vec<f64>,
}

impl Spectrum {
    /// The first `count` pairs, or all if there are fewer, once each vertex has a loop of weight
    /// `loops`.
    pub fn new(
        graph: &Graph,
        loops: f64,
        count: usize,
        progress: &dyn Progress,
    ) -> Result<Self, GraphError> {
        let order = graph.vertices();
        let others = count.min(order).saturating_sub(1).max(1);
        let (matrix, degrees) = SparseMatrix::normalised(graph, loops);
        let volume: f64 = degrees.iter().sum();
        let entry = |degree: &f64| (degree / volume).sqrt();
        let first: Vec<f64> = degrees.iter().map(entry).collect();
        // Subtracting a multiple of its projector moves the known pair out of the way.
        let set_aside = |result: &mut Matrix, shift: f64, overlaps: &[f64]| {
            vectorised(
                #[inline(always)]
                || {
                    for (row, entry) in result.iter_mut().zip(&first) {
                        add_scaled(row, -shift * entry, overlaps);
                    }
                },
            );
        };
        let rest = if is_dense(order, graph.arcs() as f64, others) {
            let mut dense = matrix.to_dense();
            set_aside(&mut dense, 3.0, &first);
            Eigenpairs::of(&dense, others)?
        } else {
            Eigenpairs::leading(order, others, -1.0, &|right| {
                progress.stop_if_cancelled();
                let mut result = matrix.times(right);
                let mut overlaps = vec![0.0; right.columns()];
                vectorised(
                    #[inline(always)]
                    || {
                        for (row, &entry) in right.iter().zip(&first) {
                            add_scaled(&mut overlaps, entry, row);
                        }
                    },
                );
                set_aside(&mut result, 2.0, &overlaps);
                result
            })?
        };
        let count = count.min(order);
        let pairs = Eigenpairs {
            values: [1.0].into_iter().chain(rest.values).take(count).collect(),
            vectors: Matrix::from_fn(order, count, |row, column| match column {
                0 => first[row],
                _ => rest.vectors[row][column - 1],
            }),
            converged: rest.converged,
        };
        Ok(Self { pairs, degrees })
    }

    /// The cost of computing and holding `count` pairs.
    pub fn cost(vertices: usize, arcs: f64, count: usize) -> Cost {
        let (order, count) = (vertices as f64, count.min(vertices));
        if is_dense(vertices, arcs, count) {
            return Eigenpairs::cost(vertices);
        }
        let block = Eigenpairs::block_for(count) as f64;
        let per_column = arcs * SCATTERED + 2.0 * order * block * LOOKUP;
        (12.0 * arcs + 56.0 * order * block) * BYTE + block * per_column
    }

    /// The leading `count` solutions of Lv = λDv, scaled so that vᵀDv = 1.
    pub fn embedding(&self, count: usize) -> Matrix {
        let vectors = &self.pairs.vectors;
        let entry = |row: usize, column: usize| vectors[row][column] / self.degrees[row].sqrt();
        Matrix::from_fn(vectors.rows(), count.min(vectors.columns()), entry)
    }
}

impl Eigenpairs {
    /// The cost of diagonalising a dense matrix of this order.
    pub fn cost(order: usize) -> Cost {
        let order = order as f64;
        56.0 * order * order * BYTE + 15.0 * order.powi(3) * FLOP
    }
}

/// Whether diagonalising the whole matrix is the quicker way.
fn is_dense(order: usize, arcs: f64, count: usize) -> bool {
    let iterating = 60.0 * arcs * Eigenpairs::block_for(count) as f64;
    Eigenpairs::is_small(order, count) || iterating > (order as f64).powi(3)
}
