//! A Gaussian process on the labels, solved exactly and judged by leaving each label out.

use semigraph_core::Progress;
use semigraph_graph::algebra::Matrix;

use super::{Fitted, Setting, Task, Trial, one_hot, solve, weighted_sum};
use crate::MethodError;
use crate::auto::scores::shifted;

/// A positive semi-definite kernel, centred over the rows of the data set.
pub(super) trait Kernel: Sync {
    /// Its values between `rows` and `centres`, one column per centre.
    fn between(&self, rows: &[u32], centres: &[u32], progress: &dyn Progress) -> Matrix;

    /// Its values between `rows` and `centres`, times `coefficients`.
    fn expand(
        &self,
        rows: &[u32],
        centres: &[u32],
        coefficients: &Matrix,
        progress: &dyn Progress,
    ) -> Matrix;
}

/// The time is cubic in the labels. With more, each kernel solves the same model in a cheaper way.
pub(in crate::auto) const MOST_LABELS: usize = 1000;
/// The variances of the noise. The kernel has unit mean variance.
pub(super) const NOISES: [f64; 3] = [0.1, 1.0, 4.0];
/// The prior variance of the constant term, unless the classes are taken to be equal.
pub(super) const CONSTANT: f64 = 2.0;

pub(super) fn fit<'a>(
    kernel: &'a dyn Kernel,
    task: &'a Task<'a>,
) -> Result<Fitted<'a>, MethodError> {
    let (centres, values) = (task.labels.rows(), one_hot(task.labels));
    let labels = centres.len();
    let mut columns = kernel
        .between(&[task.probe, centres].concat(), centres, task.progress)
        .values;
    let gram = Matrix::new(labels, labels, columns.split_off(task.probe.len() * labels));
    let on_probe = Matrix::new(task.probe.len(), labels, columns);
    // Labelled rows that all sit at the mean have no variance to scale by.
    let scale = labels as f64 / gram.trace().max(1e-9);
    let (mut trials, mut coefficients, mut constants) = (Vec::new(), Vec::new(), Vec::new());
    for (noise, variance) in NOISES.into_iter().enumerate() {
        task.progress.stop_if_cancelled();
        let entry = |a: usize, b: usize| (gram[a][b] + gram[b][a]) * (scale / 2.0);
        let mut covariance = Matrix::from_fn(labels, labels, entry);
        covariance.add_to_diagonal(variance);
        let precision = solve(&covariance, &Matrix::identity(labels))?;
        for (equal_classes, constant) in [(true, 0.0), (false, CONSTANT)] {
            let (posterior, validation) = Posterior::new(&precision, constant, &values);
            let scaled = posterior.coefficients.scaled(scale);
            trials.push(Trial {
                setting: Setting {
                    noise,
                    equal_classes,
                },
                validation,
                probed: shifted(on_probe.times(&scaled), &posterior.constant.values),
            });
            coefficients.push(scaled);
            constants.push(posterior.constant);
        }
    }
    let predict = move |weights: &[f64]| {
        let coefficients = weighted_sum(&coefficients, weights);
        let scores = kernel.expand(&task.all_rows(), centres, &coefficients, task.progress);
        shifted(scores, &weighted_sum(&constants, weights).values)
    };
    Ok(Fitted {
        trials,
        predict: Box::new(predict),
    })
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
