//! Ridge regression of several targets at once, on dense or sparse features.

use semigraph_core::vector::add_scaled;
use semigraph_core::{Features, Progress};

use super::conjugate::{Approximation, Direction, inner_product};
use super::panel::{Panel, PanelRow};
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
        let right = features_transposed_times(features, &centred(targets.clone()));
        let normal = |direction: &Matrix| {
            progress.stop_if_cancelled();
            let outputs = centred(features_times(features, direction));
            let mut image = features_transposed_times(features, &outputs);
            image.add_scaled(penalty, direction);
            image
        };
        let mut weights = match width {
            ..=4 => solve::<4>(&normal, right),
            _ => solve::<16>(&normal, right),
        };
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

/// Solves `operator`(X) = `right` by conjugate gradients, `W` columns at a time.
fn solve<const W: usize>(operator: &dyn Fn(&Matrix) -> Matrix, mut right: Matrix) -> Matrix {
    let (rows, ones) = (right.rows(), vec![1.0; right.rows()]);
    for first in (0..right.columns()).step_by(W) {
        let count = W.min(right.columns() - first);
        let copy = |from: &Matrix, to: &mut [PanelRow<W>]| {
            (to.iter_mut().zip(from.iter()))
                .for_each(|(to, from)| to[..count].copy_from_slice(from));
        };
        let on_panels = |input: &[PanelRow<W>], image: &mut [PanelRow<W>]| {
            copy(
                &operator(&Matrix::from_fn(rows, count, |row, lane| input[row][lane])),
                image,
            );
            inner_product(&ones, image, Some(input))
        };
        let mut now = Approximation::<W>::new(&ones);
        copy(&right.column_range(first, count), &mut now.residual);
        let (mut direction, mut scratch) = (Direction::new(rows), Panel::zeros(rows));
        let mut energy = now.energy();
        let enough = TOLERANCE * TOLERANCE * energy.iter().sum::<f64>();
        for _ in 0..MOST_STEPS {
            if energy.iter().sum::<f64>() <= enough {
                break;
            }
            direction.turn(energy, |row| now.residual[row]);
            energy = direction.descend(&mut now, &on_panels, &mut scratch);
        }
        for (row, found) in right.iter_mut().zip(now.values.iter()) {
            row[first..first + count].copy_from_slice(&found[..count]);
        }
    }
    right
}

#[cfg(test)]
mod tests {
    use super::*;

    /// With x = 0, 2, 4 the centred squares sum to 8, so a penalty of 2 shrinks each slope by 8/10.
    #[test]
    fn slopes_shrink_as_the_closed_form_says() {
        let features = Features::from_rows([[0.0], [2.0], [4.0]]).unwrap();
        for width in [2, 21] {
            let line = |slope: f64| {
                Matrix::from_fn(3, width, |row, at| {
                    5.0 + slope * at as f64 * (row as f64 - 1.0)
                })
            };
            let found = Ridge::fit(&features, &line(1.0), 2.0, &()).predict(&features);
            for (found, expected) in found.values.iter().zip(line(0.8).values) {
                assert!((found - expected).abs() < 1e-9, "{found}");
            }
        }
    }
}
