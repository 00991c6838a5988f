//! Products of dense or sparse features with a matrix of few columns.

use rayon::prelude::*;
use semigraph_core::Features;
use semigraph_core::vector::{add_scaled, vectorised};

use super::Matrix;

/// `features` × `weights`.
pub fn features_times(features: &Features, weights: &Matrix) -> Matrix {
    rows_times(features.rows(), |row| features.row(row).entries(), weights)
}

/// The transpose of `features` × `outputs`.
pub fn features_transposed_times(features: &Features, outputs: &Matrix) -> Matrix {
    rows_transposed_times(
        features.columns(),
        |row| features.row(row).entries(),
        outputs,
    )
}

/// A matrix, whose rows `entries` gives as `(column, value)`, × `weights`.
pub(super) fn rows_times<E: Iterator<Item = (usize, f64)>>(
    rows: usize,
    entries: impl Fn(usize) -> E + Sync,
    weights: &Matrix,
) -> Matrix {
    let mut outputs = Matrix::zeros(rows, weights.columns());
    let rows = outputs.values.par_chunks_mut(weights.columns()).enumerate();
    rows.with_min_len(256).for_each(|(row, output)| {
        vectorised(
            #[inline(always)]
            || {
                for (column, value) in entries(row) {
                    add_scaled(output, value, &weights[column]);
                }
            },
        );
    });
    outputs
}

/// The transpose of such a matrix × `outputs`.
pub(super) fn rows_transposed_times<E: Iterator<Item = (usize, f64)>>(
    columns: usize,
    entries: impl Fn(usize) -> E,
    outputs: &Matrix,
) -> Matrix {
    let mut sums = Matrix::zeros(columns, outputs.columns());
    vectorised(
        #[inline(always)]
        || {
            for (row, output) in outputs.iter().enumerate() {
                for (column, value) in entries(row) {
                    add_scaled(&mut sums[column], value, output);
                }
            }
        },
    );
    sums
}
