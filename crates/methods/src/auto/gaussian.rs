//! With few labels: a Gaussian-process regression per view, judged by leaving each label out.

use std::borrow::Cow;

use semigraph_core::Progress;
use semigraph_core::vector::add_scaled;
use semigraph_graph::algebra::Matrix;

use super::blend::{Blend, Fit, Prediction};
use super::probe::Probe;
use super::view::{View, one_hot, solve};
use crate::{Labels, MethodError};

/// The variances of the noise, with their log priors. The kernel has unit mean variance.
const NOISES: [(f64, f64); 2] = [(0.1, 0.0), (1.0, -0.7)];
/// The prior variances of the constant term, with their log priors. Zero presumes equal classes.
const CONSTANTS: [(f64, f64); 2] = [(0.0, 0.0), (2.0, 0.9)];

/// Whether one kernel column per label is within reach.
pub(super) fn is_affordable(rows: usize, labels: usize) -> bool {
    labels <= 256 || (labels <= 1000 && labels * rows <= 12_000_000)
}

/// A view's kernel with one column per labelled row, on those rows and then on the probe's. It is
/// the costly part of a run, and holds all that a fold needs.
#[derive(Clone)]
pub(super) struct Columns {
    width: usize,
    values: Vec<f32>,
}

impl Columns {
    pub(super) fn new(
        view: &View,
        labelled: &[u32],
        probe: &Probe,
        progress: &dyn Progress,
    ) -> Self {
        let rows = [labelled, &probe.rows].concat();
        let kernel = view.kernel.between(&rows, labelled, progress);
        Self {
            width: labelled.len(),
            values: kernel.values.iter().map(|&value| value as f32).collect(),
        }
    }

    fn select(&self, rows: &[usize], columns: &[usize]) -> Matrix {
        let entry =
            |row: usize, at: usize| self.values[rows[row] * self.width + columns[at]].into();
        Matrix::from_fn(rows.len(), columns.len(), entry)
    }
}

/// Scores every row or, if `targets` are only some of the rows `labelled`, just those. `known` holds
/// their columns for each view, or nothing.
pub(super) fn predict(
    views: &[View],
    probe: &Probe,
    targets: &Labels,
    (labelled, known): (&[u32], &[Columns]),
    progress: &dyn Progress,
) -> Result<Prediction, MethodError> {
    let (labels, classes, values) = (targets.count(), targets.class_count(), one_hot(targets));
    let place = |row: &u32| labelled.partition_point(|other| other < row);
    let places: Vec<usize> = targets.rows().iter().map(place).collect();
    let probed: Vec<usize> = (labelled.len()..).take(probe.rows.len()).collect();
    let columns_of = |view: usize| match known.get(view) {
        Some(columns) => Cow::Borrowed(columns),
        None => Cow::Owned(Columns::new(&views[view], labelled, probe, progress)),
    };
    let (mut fits, mut posteriors) = (Vec::new(), Vec::new());
    for (number, view) in views.iter().enumerate() {
        progress.stop_if_cancelled();
        let columns = columns_of(number);
        let [gram, on_probe] = [&places, &probed].map(|rows| columns.select(rows, &places));
        // Labelled rows that all sit at the mean have no variance to scale by.
        let scale = labels as f64 / gram.trace().max(1e-9);
        for (noise, noise_prior) in NOISES {
            let mut covariance = Matrix::from_fn(labels, labels, |a, b| {
                (gram[a][b] + gram[b][a]) * (scale / 2.0)
            });
            covariance.add_to_diagonal(noise);
            let precision = solve(&covariance, &Matrix::identity(labels))?;
            for (constant, constant_prior) in CONSTANTS {
                let (mut posterior, left_out) = Posterior::new(&precision, constant, &values);
                posterior.coefficients = posterior.coefficients.scaled(scale);
                let mut scores = on_probe.times(&posterior.coefficients);
                add_to_rows(&mut scores, &posterior.constant);
                let plausibility = probe.plausibility(&scores, targets);
                fits.push(Fit {
                    view: number,
                    prior: view.prior + noise_prior + constant_prior + plausibility,
                    validation: left_out,
                });
                posteriors.push(posterior);
            }
        }
    }
    let blend = Blend::new(fits, targets);
    let is_fold = labels < labelled.len();
    let mut scores = Matrix::zeros(
        if is_fold {
            labelled.len()
        } else {
            targets.row_count()
        },
        classes,
    );
    for (number, view) in blend.used(views) {
        let mut coefficients = Matrix::zeros(labels, classes);
        let mut constant = Matrix::zeros(1, classes);
        for (fit, weight) in blend.fits_of(number) {
            coefficients.add_scaled(weight, &posteriors[fit].coefficients);
            constant.add_scaled(weight, &posteriors[fit].constant);
        }
        let all = Vec::from_iter(0..labelled.len());
        let part = match is_fold {
            true => columns_of(number)
                .select(&all, &places)
                .times(&coefficients),
            false => view.kernel.expand(targets.rows(), &coefficients, progress),
        };
        scores.add_scaled(1.0, &part);
        add_to_rows(&mut scores, &constant);
    }
    Ok(blend.conclude(scores, views, &targets.per_class(), false))
}

/// The posterior mean: the kernel's columns times `coefficients`, plus `constant`.
struct Posterior {
    coefficients: Matrix,
    constant: Matrix,
}

impl Posterior {
    /// The posterior, and its prediction for each label from the others (Rasmussen and Williams
    /// 2006, equation 5.12). `precision` inverts the labels' covariance without the constant term,
    /// whose `variance` is a rank-one update.
    fn new(precision: &Matrix, variance: f64, values: &Matrix) -> (Self, Matrix) {
        let sums = precision.times(&Matrix::from_fn(values.rows(), 1, |_, _| 1.0));
        let shrinkage = variance / (1.0 + variance * sums.values.iter().sum::<f64>());
        let constant = sums.transposed_times(values).scaled(shrinkage);
        let mut coefficients = precision.times(values);
        coefficients.add_scaled(-1.0, &sums.times(&constant));
        let left_out = Matrix::from_fn(values.rows(), values.columns(), |at, class| {
            let own = precision[at][at] - shrinkage * sums[at][0] * sums[at][0];
            values[at][class] - coefficients[at][class] / own
        });
        let posterior = Self {
            coefficients,
            constant,
        };
        (posterior, left_out)
    }
}

fn add_to_rows(scores: &mut Matrix, constant: &Matrix) {
    for row in scores.iter_mut() {
        add_scaled(row, 1.0, &constant.values);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn left_out_predictions_equal_refits() {
        let kernel = |a: usize, b: usize| (-(a as f64 - b as f64).powi(2) / 5.0).exp();
        let covariance = |a, b| kernel(a, b) + 0.1 * f64::from(a == b);
        let values = Matrix::from_fn(5, 1, |at, _| [0.5, 0.5, -0.5, 0.5, -0.5][at]);
        let precision = solve(&Matrix::from_fn(5, 5, covariance), &Matrix::identity(5)).unwrap();
        let (_, left_out) = Posterior::new(&precision, 2.0, &values);
        for hidden in 0..5 {
            let other = |at: usize| at + usize::from(at >= hidden);
            let rest = Matrix::from_fn(4, 4, |a, b| covariance(other(a), other(b)) + 2.0);
            let weights =
                solve(&rest, &Matrix::from_fn(4, 1, |at, _| values[other(at)][0])).unwrap();
            let refit: f64 = (0..4)
                .map(|at| (kernel(hidden, other(at)) + 2.0) * weights[at][0])
                .sum();
            assert!((left_out[hidden][0] - refit).abs() < 1e-12);
        }
    }
}
