//! A Gaussian process on the labels, solved exactly and judged by leaving each label out.

use semigraph_core::Progress;
use semigraph_core::vector::add_scaled;
use semigraph_graph::algebra::Matrix;

use super::{Fitted, Setting, Task, Trial, invert, one_hot, solve, weighted_sum};
use crate::MethodError;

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
    let symmetric = Matrix::from_fn(labels, labels, |a, b| {
        (gram[a][b] + gram[b][a]) * (scale / 2.0)
    });
    let (mut trials, mut coefficients, mut constants) = (Vec::new(), Vec::new(), Vec::new());
    for (noise, variance) in NOISES.into_iter().enumerate() {
        task.progress.stop_if_cancelled();
        let mut covariance = symmetric.clone();
        covariance.add_to_diagonal(variance);
        let precision = invert(&covariance)?;
        let plain = Posterior::new(precision, &values);
        let probed = on_probe.times(&plain.coefficients).scaled(scale);
        let (with_constant, sums) = plain.with_constant(CONSTANT);
        // The constant term changes the coefficients by one outer product.
        let mut shifted = probed.clone().shifted(&with_constant.constant.values);
        shifted.add_scaled(
            -scale,
            &on_probe.times(&sums).times(&with_constant.constant),
        );
        for (equal_classes, posterior, probed) in
            [(true, plain, probed), (false, with_constant, shifted)]
        {
            trials.push(Trial {
                setting: Setting {
                    noise,
                    equal_classes,
                },
                validation: posterior.left_out(&values),
                stratified: (task.strata.as_ref())
                    .map(|groups| posterior.left_out_in(groups, &values))
                    .transpose()?,
                probed,
            });
            coefficients.push(posterior.coefficients.scaled(scale));
            constants.push(posterior.constant);
        }
    }
    let predict = move |weights: &[f64]| {
        let coefficients = weighted_sum(&coefficients, weights);
        let scores = kernel.expand(&task.all_rows(), centres, &coefficients, task.progress);
        scores.shifted(&weighted_sum(&constants, weights).values)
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
    /// The inverse of the labels' covariance.
    precision: Matrix,
}

impl Posterior {
    fn new(precision: Matrix, values: &Matrix) -> Self {
        Self {
            coefficients: precision.times(values),
            constant: Matrix::zeros(1, values.columns()),
            precision,
        }
    }

    /// The posterior if a constant term has this `variance`, which is an update of rank one; and the
    /// sums of the rows of this precision.
    fn with_constant(&self, variance: f64) -> (Self, Matrix) {
        let ones = Matrix::from_fn(self.precision.rows(), 1, |_, _| 1.0);
        let sums = self.precision.times(&ones);
        let shrinkage = variance / (1.0 + variance * sums.values.iter().sum::<f64>());
        let constant = ones.transposed_times(&self.coefficients).scaled(shrinkage);
        let (mut coefficients, mut precision) = (self.coefficients.clone(), self.precision.clone());
        for (at, &sum) in sums.values.iter().enumerate() {
            add_scaled(&mut coefficients[at], -sum, &constant.values);
            add_scaled(&mut precision[at], -shrinkage * sum, &sums.values);
        }
        let posterior = Self {
            coefficients,
            constant,
            precision,
        };
        (posterior, sums)
    }

    /// Its prediction for each label from the others (Rasmussen and Williams 2006, equation 5.12).
    fn left_out(&self, values: &Matrix) -> Matrix {
        Matrix::from_fn(values.rows(), values.columns(), |at, class| {
            values[at][class] - self.coefficients[at][class] / self.precision[at][at]
        })
    }

    /// The same from those outside the label's group.
    fn left_out_in(&self, groups: &[Vec<u32>], values: &Matrix) -> Result<Matrix, MethodError> {
        let mut predictions = values.clone();
        for group in groups {
            let entry = |a: usize, b: usize| self.precision[group[a] as usize][group[b] as usize];
            let block = Matrix::from_fn(group.len(), group.len(), entry);
            let residuals = solve(&block, &self.coefficients.select(group))?;
            for (&at, residual) in group.iter().zip(residuals.iter()) {
                add_scaled(&mut predictions[at as usize], -1.0, residual);
            }
        }
        Ok(predictions)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn left_out_predictions_equal_refits() {
        let kernel = |a: u32, b: u32| (-(f64::from(a) - f64::from(b)).powi(2) / 5.0).exp();
        let covariance = |among: &[u32], constant: f64| {
            let entry = |a: usize, b: usize| kernel(among[a], among[b]) + 0.1 * f64::from(a == b);
            Matrix::from_fn(among.len(), among.len(), |a, b| entry(a, b) + constant)
        };
        let values = Matrix::new(5, 1, vec![0.5, 0.5, -0.5, 0.5, -0.5]);
        let plain = Posterior::new(invert(&covariance(&[0, 1, 2, 3, 4], 0.0)).unwrap(), &values);
        let groups = [vec![0, 2], vec![1], vec![3, 4]];
        let (posterior, _) = plain.with_constant(2.0);
        let left_out = posterior.left_out_in(&groups, &values).unwrap();
        assert!((posterior.left_out(&values)[1][0] - left_out[1][0]).abs() < 1e-12);
        for group in &groups {
            let others: Vec<u32> = (0..5).filter(|at| !group.contains(at)).collect();
            let weights = solve(&covariance(&others, 2.0), &values.select(&others)).unwrap();
            for &hidden in group {
                let terms = others.iter().zip(&weights.values);
                let refit: f64 = terms
                    .map(|(&at, weight)| (kernel(hidden, at) + 2.0) * weight)
                    .sum();
                assert!((left_out[hidden as usize][0] - refit).abs() < 1e-12);
            }
        }
    }
}
