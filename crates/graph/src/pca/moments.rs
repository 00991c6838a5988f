use std::sync::Arc;

use rayon::prelude::*;
use semigraph_core::{Features, Row};

use crate::algebra::CentredRows;

/// A column that varies by less than this share of its largest value holds only rounding errors.
const ROUNDING: f64 = 1e-14;

/// What each column of a table holds.
#[derive(Debug, Clone)]
pub struct Moments {
    /// The means.
    pub means: Vec<f64>,
    /// The standard deviations; zero for a constant column.
    pub deviations: Vec<f64>,
    /// The least and the greatest values.
    pub extremes: Vec<(f64, f64)>,
    /// Whether it has no value between those.
    pub two_valued: Vec<bool>,
    /// How many values are not zero.
    pub stored: Vec<f64>,
}

impl Moments {
    /// Those of all rows.
    pub fn of(features: &Features) -> Self {
        let rows = features.rows() as f64;
        let tally = |(low, high, held, stored): (f64, f64, f64, f64), _, value: f64| {
            (
                low.min(value),
                high.max(value),
                held + 1.0,
                stored + f64::from(value != 0.0),
            )
        };
        let tallies = per_column(features, (f64::MAX, f64::MIN, 0.0, 0.0), tally);
        let with_zeros = |&(low, high, held, _): &(f64, f64, f64, f64)| match held < rows {
            true => (low.min(0.0), high.max(0.0)),
            false => (low, high),
        };
        let extremes: Vec<(f64, f64)> = tallies.iter().map(with_zeros).collect();
        // Moments are taken in units of each column's largest value, where they cannot overflow.
        let largest = extremes
            .iter()
            .map(|(low, high)| high.max(-low).max(1e-290));
        let largest: Vec<f64> = largest.collect();
        let is_extreme = |at: usize, value: f64| value == extremes[at].0 || value == extremes[at].1;
        let sums = per_column(features, (0.0, true), |(sum, is_two), at, value| {
            (sum + value / largest[at], is_two & is_extreme(at, value))
        });
        let relative: Vec<f64> = sums.iter().map(|sum| sum.0 / rows).collect();
        let squares = per_column(features, 0.0, |sum, at, value| {
            sum + (value / largest[at] - relative[at]).powi(2)
        });
        let deviation = |at: usize| {
            let left_out = (rows - tallies[at].2) * relative[at].powi(2);
            let relative = ((squares[at] + left_out) / rows).sqrt();
            f64::from(relative > ROUNDING) * relative * largest[at]
        };
        let is_two_valued =
            |at: usize| sums[at].1 && (tallies[at].2 == rows || is_extreme(at, 0.0));
        let columns = 0..features.columns();
        Self {
            means: columns
                .clone()
                .map(|at| relative[at] * largest[at])
                .collect(),
            deviations: columns.clone().map(deviation).collect(),
            two_valued: columns.map(is_two_valued).collect(),
            stored: tallies.iter().map(|tally| tally.3).collect(),
            extremes,
        }
    }

    /// The rows with each column centred and multiplied by its scale.
    pub(super) fn centre(&self, features: Arc<Features>, scales: Vec<f64>) -> CentredRows {
        let shifts = self
            .means
            .iter()
            .zip(&scales)
            .map(|(mean, scale)| mean * scale);
        CentredRows {
            features,
            shifts: shifts.collect(),
            scales,
        }
    }
}

/// Folds the stored values of each column; `step` gets the running value, the column and the value.
fn per_column<T: Copy + Send>(
    features: &Features,
    start: T,
    step: impl Fn(T, usize, f64) -> T + Sync,
) -> Vec<T> {
    let mut totals = vec![start; features.columns()];
    let parts = if features.is_sparse() {
        1
    } else {
        rayon::current_num_threads()
    };
    let width = features.columns().div_ceil(parts).max(8);
    totals
        .par_chunks_mut(width)
        .enumerate()
        .for_each(|(part, shared)| {
            // A copy, so that no two threads write to one cache line.
            let (first, mut totals) = (part * width, shared.to_vec());
            for row in 0..features.rows() {
                match features.row(row) {
                    Row::Dense(values) => {
                        for ((total, &value), at) in
                            totals.iter_mut().zip(&values[first..]).zip(first..)
                        {
                            *total = step(*total, at, value);
                        }
                    }
                    row => row
                        .entries()
                        .for_each(|(at, value)| totals[at] = step(totals[at], at, value)),
                }
            }
            shared.copy_from_slice(&totals);
        });
    totals
}
