//! Multinomial logistic regression on features that may first be propagated.

use std::sync::Arc;

use semigraph_core::Features;
use semigraph_core::vector::{add_scaled, dot, multiply, softmax};
use semigraph_graph::algebra::{Matrix, SparseMatrix, features_times, features_transposed_times};
use semigraph_graph::pca::Moments;

use crate::lbfgs::{self, Until};
use crate::prelude::*;

/// Features, centred and scaled by one factor to a total variance of 1.
pub(super) struct Logistic {
    features: Arc<Features>,
    means: Matrix,
    scale: f64,
    penalty: f64,
}

/// A symmetric matrix, and how often it multiplies the features.
pub(super) type Propagation<'a> = Option<(&'a SparseMatrix, u32)>;

const UNTIL: Until = Until::flatter_than(1e-5);

impl Logistic {
    pub fn new(features: Arc<Features>, penalty: f64) -> Self {
        let Moments {
            means, deviations, ..
        } = Moments::of(&features);
        let total = deviations
            .iter()
            .fold(0.0, |total: f64, &own| total.hypot(own));
        Self {
            means: Matrix::new(1, means.len(), means),
            scale: if total > 0.0 { total.recip() } else { 0.0 },
            features,
            penalty,
        }
    }

    /// What a run costs, if each product is propagated so many times.
    pub fn cost(problem: &Problem, steps: u32) -> Cost {
        let (rows, _, classes) = problem.sizes();
        let weights = (problem.shape.columns() as f64 + 1.0) * classes;
        let product = classes * (problem.shape.entries() as f64 + f64::from(steps) * problem.arcs);
        (200.0 * weights + 24.0 * rows * classes) * BYTE + 100.0 * product * LOOKUP
    }

    /// Every row's chances of the classes, and how the fit ended.
    pub fn fit(&self, propagation: Propagation<'_>, run: Run<'_>) -> (Matrix, Stop, u64) {
        let (columns, classes) = (self.features.columns(), run.labels.class_count());
        // Without propagation the other rows play no part in the fit.
        let labelled: Vec<usize> = run.labels.iter().map(|(row, _)| row).collect();
        let selected = propagation
            .is_none()
            .then(|| self.features.select(&labelled));
        let fitted = selected.as_ref().unwrap_or(&self.features);
        let objective = |point: &[f64]| {
            run.progress.stop_if_cancelled();
            let logits = self.logits(fitted, point, propagation);
            let (mut residuals, mut loss) = (Matrix::zeros(logits.rows(), classes), 0.0);
            for (at, (row, class)) in run.labels.iter().enumerate() {
                let place = if selected.is_some() { at } else { row };
                residuals[place].copy_from_slice(&logits[place]);
                loss += softmax(&mut residuals[place]) - logits[place][class];
                residuals[place][class] -= 1.0;
            }
            let intercepts = totals(&residuals);
            let residuals = propagated(residuals, propagation).scaled(self.scale);
            let mut gradient = features_transposed_times(fitted, &residuals);
            gradient.add_scaled(-1.0, &self.means.transposed_times(&totals(&residuals)));
            let weights = &point[..columns * classes];
            add_scaled(&mut gradient.values, self.penalty, weights);
            gradient.values.extend(intercepts.values);
            let count = labelled.len() as f64;
            multiply(&mut gradient.values, count.recip());
            (
                (loss + self.penalty / 2.0 * dot(weights, weights)) / count,
                gradient.values,
            )
        };
        let mut point = vec![0.0; (columns + 1) * classes];
        let (iterations, converged) = lbfgs::minimise(&mut point, UNTIL, &objective);
        let mut chances = self.logits(&self.features, &point, propagation);
        chances.iter_mut().for_each(|row| _ = softmax(row));
        (chances, Stop::of_rule(converged), iterations)
    }

    /// `point` holds the weights, column after column of the features, and then the intercepts.
    fn logits(&self, features: &Features, point: &[f64], propagation: Propagation<'_>) -> Matrix {
        let (columns, classes) = (features.columns(), point.len() / (features.columns() + 1));
        let (weights, intercepts) = point.split_at(columns * classes);
        let weights = Matrix::new(columns, classes, weights.into()).scaled(self.scale);
        let (mut outputs, offsets) = (
            features_times(features, &weights),
            self.means.times(&weights),
        );
        outputs
            .iter_mut()
            .for_each(|row| add_scaled(row, -1.0, &offsets.values));
        let mut logits = propagated(outputs, propagation);
        logits
            .iter_mut()
            .for_each(|row| add_scaled(row, 1.0, intercepts));
        logits
    }
}

fn propagated(values: Matrix, propagation: Propagation<'_>) -> Matrix {
    let Some((matrix, steps)) = propagation else {
        return values;
    };
    (0..steps).fold(values, |values, _| matrix.times(&values))
}

/// The sum of the rows.
fn totals(values: &Matrix) -> Matrix {
    Matrix::new(1, values.columns(), values.column_means()).scaled(values.rows() as f64)
}
