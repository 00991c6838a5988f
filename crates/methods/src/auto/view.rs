//! What the two ways of fitting need from a view.

use semigraph_core::Progress;
use semigraph_graph::algebra::Matrix;

use crate::{Labels, MethodError};

/// One notion of which rows are alike.
pub(super) struct View {
    /// What the explanation calls it.
    pub(super) name: String,
    /// The log of its weight before any label is seen.
    pub(super) prior: f64,
    pub(super) kernel: Box<dyn ViewKernel>,
}

/// A positive semi-definite kernel, centred over the rows of the data set.
pub(super) trait ViewKernel: Send + Sync {
    /// Its values between `rows` and `centres`, one column per centre.
    fn between(&self, rows: &[u32], centres: &[u32], progress: &dyn Progress) -> Matrix;

    /// Its values between every row and `centres`, times `coefficients`.
    fn expand(&self, centres: &[u32], coefficients: &Matrix, progress: &dyn Progress) -> Matrix;

    /// Two estimates of [`one_hot`] at `rows`, at a cost that grows no faster than the
    /// number of labels.
    fn regress(
        &self,
        targets: &Labels,
        rows: &[u32],
        progress: &dyn Progress,
    ) -> Result<[Matrix; 2], MethodError>;
}

/// The solution of a symmetric positive definite system.
pub(super) fn solve(matrix: &Matrix, right: &Matrix) -> Result<Matrix, MethodError> {
    matrix.solve_definite(right).ok_or_else(|| {
        MethodError::Unsuitable("a kernel matrix is singular; try the method `poisson`".into())
    })
}

/// One-hot rows less their mean, so that a prediction of zero favours no class.
pub(super) fn one_hot(labels: &Labels) -> Matrix {
    let mean = 1.0 / labels.class_count() as f64;
    let entry = |at: usize, class| f64::from(labels.classes()[at] as usize == class) - mean;
    Matrix::from_fn(labels.count(), labels.class_count(), entry)
}

/// Each class's share of the labels.
pub(super) fn shares(labels: &Labels) -> Vec<f64> {
    let share = |count| count as f64 / labels.count() as f64;
    labels.per_class().into_iter().map(share).collect()
}

pub(super) fn every_row(rows: usize) -> Vec<u32> {
    (0..rows as u32).collect()
}
