//! Products of dense or sparse features with a matrix of few columns.

use rayon::prelude::*;
use semigraph_core::Features;
use semigraph_core::vector::{add_scaled, vectorised};

use super::Matrix;

/// `features` × `weights`.
pub fn features_times(features: &Features, weights: &Matrix) -> Matrix {
    let mut outputs = Matrix::zeros(features.rows(), weights.columns());
    let rows = outputs.values.par_chunks_mut(weights.columns()).enumerate();
    rows.with_min_len(256).for_each(|(row, output)| {
        vectorised(
            #[inline(always)]
            || {
                for (column, value) in features.row(row).entries() {
                    add_scaled(output, value, &weights[column]);
                }
            },
        );
    });
    outputs
}

/// The transpose of `features` × `outputs`.
pub fn features_transposed_times(features: &Features, outputs: &Matrix) -> Matrix {
    let mut sums = Matrix::zeros(features.columns(), outputs.columns());
    vectorised(
        #[inline(always)]
        || {
            for (row, output) in outputs.iter().enumerate() {
                for (column, value) in features.row(row).entries() {
                    add_scaled(&mut sums[column], value, output);
                }
            }
        },
    );
    sums
}
