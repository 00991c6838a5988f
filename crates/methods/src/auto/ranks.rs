//! Values replaced by their ranks, which no unit, skew or outlier can distort.

use rayon::prelude::*;
use semigraph_core::{Features, InputError};

/// The mid-rank of each value in its column, less that of zero, so that sparse data stays sparse.
pub(super) fn ranked(features: &Features) -> Result<Features, InputError> {
    let (rows, columns) = (features.rows(), features.columns());
    let mut sorted = vec![Vec::new(); columns];
    for (column, value) in (0..rows).flat_map(|row| features.row(row).entries()) {
        if value != 0.0 {
            sorted[column].push(value);
        }
    }
    sorted
        .par_iter_mut()
        .for_each(|values| values.sort_unstable_by(f64::total_cmp));
    let rank = |(column, value): (usize, f64)| {
        let others = &sorted[column];
        let twice_rank = |value: f64| {
            others.partition_point(|&other| other < value)
                + others.partition_point(|&other| other <= value)
        };
        if value == 0.0 {
            return 0.0;
        }
        let zeros = ((rows - others.len()) as f64).copysign(value);
        (twice_rank(value) as f64 - twice_rank(0.0) as f64 + zeros) / 2.0
    };
    let values = (0..rows).into_par_iter();
    let values = values.flat_map_iter(|row| features.row(row).entries().map(rank));
    features.with_values(values.collect())
}
