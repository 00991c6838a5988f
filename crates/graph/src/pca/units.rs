use std::sync::Arc;

use semigraph_core::Features;

use crate::algebra::CentredRows;

/// The units in which columns are compared.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Units {
    /// The table's own, times one common factor that gives the widest column unit variance.
    Raw,
    /// Each column's standard deviation.
    Standard,
}

/// A column that varies by less than this share of its largest value holds only rounding errors.
const ROUNDING: f64 = 1e-14;

/// The rows with each column centred and brought to its `units`. Constant columns become zero.
pub(super) fn centred(features: Arc<Features>, units: Units) -> CentredRows {
    let rows = features.rows() as f64;
    // Moments are taken in units of each column's largest value, where they cannot overflow.
    let largest = per_column(&features, 1e-290, |most, _, value| value.abs().max(most));
    let stored = per_column(&features, 0.0, |count, _, _| count + 1.0);
    let sums = per_column(&features, 0.0, |sum, at, value| sum + value / largest[at]);
    let squares = per_column(&features, 0.0, |sum, at, value| {
        sum + (value / largest[at] - sums[at] / rows).powi(2)
    });
    let deviation = |at: usize| {
        let left_out = (rows - stored[at]) * (sums[at] / rows).powi(2);
        let relative = ((squares[at] + left_out) / rows).sqrt();
        f64::from(relative > ROUNDING) * relative * largest[at]
    };
    let deviations: Vec<f64> = (0..features.columns()).map(deviation).collect();
    let widest = deviations.iter().copied().fold(0.0, f64::max);
    let scale = |&deviation: &f64| match units {
        _ if deviation == 0.0 => 0.0,
        Units::Raw => 1.0 / widest,
        Units::Standard => 1.0 / deviation,
    };
    let scales: Vec<f64> = deviations.iter().map(scale).collect();
    let shifts = (0..features.columns())
        .map(|at| sums[at] / rows * largest[at] * scales[at])
        .collect();
    CentredRows {
        features,
        scales,
        shifts,
    }
}

/// Folds the stored values of each column; `step` gets the running value, the column and the value.
fn per_column(features: &Features, start: f64, step: impl Fn(f64, usize, f64) -> f64) -> Vec<f64> {
    let mut totals = vec![start; features.columns()];
    for row in 0..features.rows() {
        let entries = features.row(row).entries();
        entries.for_each(|(at, value)| totals[at] = step(totals[at], at, value));
    }
    totals
}
