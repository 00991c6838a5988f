//! Small operations on a matrix with one score per row and class.

use semigraph_core::vector::{dot, softmax_rows};
use semigraph_graph::algebra::Matrix;

use crate::Labels;

/// The slope of a softmax that shares a row out among the classes, on scores of unit spread.
pub(super) const SHARPNESS: f64 = 3.0;

/// Takes from each row its mean.
pub(super) fn centre_rows(mut scores: Matrix) -> Matrix {
    for row in scores.iter_mut() {
        let mean = row.iter().sum::<f64>() / row.len() as f64;
        row.iter_mut().for_each(|score| *score -= mean);
    }
    scores
}

/// The standard deviation of the scores about the means of their classes; never zero.
pub(super) fn spread(scores: &Matrix) -> f64 {
    let means = scores.column_means();
    let mean_square = dot(&scores.values, &scores.values) / scores.values.len() as f64;
    (mean_square - dot(&means, &means) / means.len() as f64)
        .max(1e-18)
        .sqrt()
}

/// Each row's softmax at this slope.
pub(super) fn softened(scores: Matrix, slope: f64) -> Matrix {
    let mut shares = scores.scaled(slope);
    let classes = shares.columns();
    softmax_rows(&mut shares.values, classes);
    shares
}

/// 1 if every class has as many labels as any other, and less by a factor of e for each `tolerance` of χ².
pub(super) fn quota_likeness(labels: &Labels, tolerance: f64) -> f64 {
    let mean = labels.count() as f64 / labels.class_count() as f64;
    let square = |count: usize| (count as f64 - mean).powi(2) / mean;
    (-labels.per_class().into_iter().map(square).sum::<f64>() / tolerance).exp()
}
