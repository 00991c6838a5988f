//! Ridge regression of several targets at once, on dense or sparse features.

use semigraph_core::vector::add_scaled;
use semigraph_core::{Features, Progress};

use super::{Matrix, features_times, features_transposed_times};

/// Conjugate gradients stop after so many steps, or when the residual has shrunk by this factor.
const MOST_STEPS: usize = 30;
const TOLERANCE: f64 = 1e-3;

/// A linear map from features to targets.
#[derive(Debug, Clone, PartialEq)]
pub struct Ridge {
    /// A row for each column of the features, then one of intercepts.
    pub weights: Matrix,
}

impl Ridge {
    /// Least squares, with `penalty` on the squared weights. It counts in units of the features'
    /// total variance if that is below 1. The intercepts are free.
    pub fn fit(
        features: &Features,
        targets: &Matrix,
        penalty: f64,
        progress: &dyn Progress,
    ) -> Self {
        let (rows, columns, width) = (features.rows(), features.columns(), targets.columns());
        let mean = features_transposed_times(
            features,
            &Matrix::from_fn(rows, 1, |_, _| 1.0 / rows as f64),
        );
        let squares = |values: &[f64]| values.iter().map(|value| value * value).sum::<f64>();
        let variance = squares(features.values()) / rows as f64 - squares(&mean.values);
        let penalty = penalty * variance.clamp(f64::MIN_POSITIVE, 1.0);
        // Centring the outputs does for centring the features, which would fill their zeros.
        let centred = |mut outputs: Matrix| {
            let means = outputs.column_means();
            outputs
                .iter_mut()
                .for_each(|row| add_scaled(row, -1.0, &means));
            outputs
        };
        let mut residual = features_transposed_times(features, &centred(targets.clone()));
        let (mut weights, mut direction) = (Matrix::zeros(columns, width), residual.clone());
        let mut sizes = inner(&residual, &residual);
        let enough = TOLERANCE * TOLERANCE * sizes.iter().sum::<f64>();
        for _ in 0..MOST_STEPS {
            progress.stop_if_cancelled();
            if sizes.iter().sum::<f64>() <= enough {
                break;
            }
            let mut image =
                features_transposed_times(features, &centred(features_times(features, &direction)));
            image.add_scaled(penalty, &direction);
            let steps = ratios(&sizes, &inner(&direction, &image));
            update(&mut weights, &direction, &steps, |old, step, along| {
                old + step * along
            });
            update(&mut residual, &image, &steps, |old, step, along| {
                old - step * along
            });
            let earlier = std::mem::replace(&mut sizes, inner(&residual, &residual));
            update(
                &mut direction,
                &residual,
                &ratios(&sizes, &earlier),
                |old, turn, new| new + turn * old,
            );
        }
        let mut intercepts = targets.column_means();
        add_scaled(
            &mut intercepts,
            -1.0,
            &mean.transposed_times(&weights).values,
        );
        weights.values.extend(intercepts);
        Self {
            weights: Matrix::new(columns + 1, width, weights.values),
        }
    }

    /// The targets of these rows.
    pub fn predict(&self, features: &Features) -> Matrix {
        let mut outputs = features_times(features, &self.weights);
        let intercepts = &self.weights[features.columns()];
        outputs
            .iter_mut()
            .for_each(|row| add_scaled(row, 1.0, intercepts));
        outputs
    }
}

/// The inner product of each pair of columns.
fn inner(a: &Matrix, b: &Matrix) -> Vec<f64> {
    let mut sums = vec![0.0; a.columns()];
    for (a, b) in a.iter().zip(b.iter()) {
        sums.iter_mut()
            .zip(a.iter().zip(b))
            .for_each(|(sum, (a, b))| *sum += a * b);
    }
    sums
}

/// 0 for a target that is solved already.
fn ratios(above: &[f64], below: &[f64]) -> Vec<f64> {
    let ratio = |(above, below): (&f64, &f64)| Some(above / below).filter(|it| it.is_finite());
    above
        .iter()
        .zip(below)
        .map(|pair| ratio(pair).unwrap_or(0.0))
        .collect()
}

fn update(old: &mut Matrix, other: &Matrix, factors: &[f64], new: impl Fn(f64, f64, f64) -> f64) {
    for (old, other) in old.iter_mut().zip(other.iter()) {
        for ((old, &factor), &other) in old.iter_mut().zip(factors).zip(other) {
            *old = new(*old, factor, other);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// With x = 0, 2, 4 the centred squares sum to 8, so a penalty of 2 shrinks each slope by 8/10.
    #[test]
    fn slopes_shrink_as_the_closed_form_says() {
        let features = Features::from_rows([[0.0], [2.0], [4.0]]).unwrap();
        let targets = Matrix::new(3, 2, vec![1.0, 5.0, 3.0, 5.0, 5.0, 5.0]);
        let found = Ridge::fit(&features, &targets, 2.0, &()).predict(&features);
        for (found, expected) in found.values.iter().zip([1.4, 5.0, 3.0, 5.0, 4.6, 5.0]) {
            assert!((found - expected).abs() < 1e-9, "{found}");
        }
    }
}
