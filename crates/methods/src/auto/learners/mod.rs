//! Regressions of the one-hot labels, each with scores for labels that it has not seen.

mod diffusion;
mod discriminant;
mod feature_kernel;
mod forest;
mod graph_kernel;
mod panel;
mod process;
mod ridge;
mod row_kernel;
mod selection;
mod smoother;
mod task;

pub(super) use diffusion::{Diffusion, coarse_vertices};
pub(super) use discriminant::Discriminant;
pub(super) use feature_kernel::{FeatureKernel, Likeness, MOST_FITTED};
pub(super) use forest::Forest;
pub(super) use graph_kernel::{GraphKernel, variance_columns};
pub(super) use panel::LANES;
pub(super) use process::MOST_LABELS;
pub(super) use row_kernel::linear_model;
pub(super) use selection::Selection;
use semigraph_graph::algebra::Matrix;
pub(super) use smoother::{Reach, USUAL_STEPS};
pub(super) use task::{MOST_VALIDATED, Task, one_hot};

use crate::MethodError;

/// One way to learn from the labels.
pub(super) trait Learner: Send + Sync {
    /// Fits the task's labels under each of its settings.
    fn fit<'a>(&'a self, task: &'a Task<'a>) -> Result<Fitted<'a>, MethodError>;
}

/// A learner's fits.
pub(super) struct Fitted<'a> {
    pub trials: Vec<Trial>,
    pub predict: Predictor<'a>,
}

/// Gives the scores of every row, from a weight for each trial.
pub(super) type Predictor<'a> = Box<dyn Fn(&[f64]) -> Matrix + Send + Sync + 'a>;

/// One fit. A row's scores are about its chances of the classes, less their mean.
pub(super) struct Trial {
    pub setting: Setting,
    /// Its scores for each validated label, made without that label.
    pub validation: Matrix,
    /// The same with a label of each class hidden at once, where that gives a fairer estimate of the error.
    pub stratified: Option<Matrix>,
    /// Its scores on the rows of the probe.
    pub probed: Matrix,
}

/// What a fit assumes.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Setting {
    /// Which of the variances of the labels' noise, from the least.
    pub noise: usize,
    /// Whether it takes the classes to be of equal size.
    pub equal_classes: bool,
}

/// The solution of a symmetric positive definite system.
pub(super) fn solve(matrix: &Matrix, right: &Matrix) -> Result<Matrix, MethodError> {
    matrix.solve_definite(right).ok_or_else(singular)
}

/// The inverse of a symmetric positive definite matrix.
pub(super) fn invert(matrix: &Matrix) -> Result<Matrix, MethodError> {
    matrix.definite_inverse().ok_or_else(singular)
}

fn singular() -> MethodError {
    MethodError::Unsuitable("a kernel matrix is singular; try the method `poisson`".into())
}

/// The sum of `terms` times their `weights`.
fn weighted_sum(terms: &[Matrix], weights: &[f64]) -> Matrix {
    let mut sum = Matrix::zeros(terms[0].rows(), terms[0].columns());
    (terms.iter().zip(weights)).for_each(|(term, &weight)| sum.add_scaled(weight, term));
    sum
}
