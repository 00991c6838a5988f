//! A linear discriminant that is refitted to the unlabelled rows.

use semigraph_core::vector::{add_scaled, dot, normalise};
use semigraph_graph::algebra::Matrix;
use semigraph_graph::pca::spread_sample;

use super::ridge::{Equations, with_constant};
use super::task::Model;
use super::{Fitted, Learner, Setting, Task, solve};
use crate::auto::scores::{SHARPNESS, centre_rows, softened, spread};
use crate::auto::space::Coordinates;
use crate::{Labels, MethodError};

/// Starts from ridge regression on these coordinates. Each round shares the rows out among the classes,
/// and estimates the class means and a shrunken covariance from them.
pub(in crate::auto) struct Discriminant(pub Coordinates);

const ROUNDS: usize = 4;
/// A label counts as this many unlabelled rows.
const LABEL_WEIGHT: f64 = 3.0;
/// The share of the covariance that is replaced by a multiple of the identity.
const SHRINKAGE: f64 = 0.5;

/// The rows that stand for all, with a constant.
struct Sample {
    terms: Matrix,
    covariance: Matrix,
}

impl Learner for Discriminant {
    fn fit<'a>(&'a self, task: &'a Task<'a>) -> Result<Fitted<'a>, MethodError> {
        let size = (120 * task.labels.class_count()).clamp(3000, 12_000);
        let points = self.0.of(&spread_sample(self.0.rows(), size));
        let mut covariance = points
            .lower_gram()
            .scaled((1.0 - SHRINKAGE) / points.rows() as f64);
        covariance.add_to_diagonal(SHRINKAGE / points.columns() as f64);
        let sample = Sample {
            terms: with_constant(&points),
            covariance,
        };
        let settings = [true, false].map(|equal_classes| Setting {
            noise: 0,
            equal_classes,
        });
        task.cross_validate(&settings, &|labels| {
            let start = Equations::new(&|rows| self.0.of(rows), labels).coefficients(1.0)?;
            let sums = self.class_sums(labels);
            let model = |setting: &Setting| -> Result<Model<'a>, MethodError> {
                let mut coefficients = start.clone();
                for _ in 0..ROUNDS {
                    task.progress.stop_if_cancelled();
                    coefficients = sample.refit(&coefficients, &sums, setting.equal_classes)?;
                }
                let slope =
                    SHARPNESS / 2.0 / spread(&centre_rows(sample.terms.times(&coefficients)));
                Ok(Box::new(move |rows| {
                    centre_rows(softened(
                        with_constant(&self.0.of(rows)).times(&coefficients),
                        slope,
                    ))
                }))
            };
            settings.iter().map(model).collect()
        })
    }
}

impl Discriminant {
    /// For each class, the weighted sum of its labelled rows and then their weight.
    fn class_sums(&self, labels: &Labels) -> Matrix {
        let mut sums = Matrix::zeros(labels.class_count(), self.0.width() + 1);
        for (row, (_, class)) in with_constant(&self.0.of(labels.rows()))
            .iter()
            .zip(labels.iter())
        {
            add_scaled(&mut sums[class], LABEL_WEIGHT, row);
        }
        sums
    }
}

impl Sample {
    fn refit(
        &self,
        coefficients: &Matrix,
        labelled: &Matrix,
        equal_classes: bool,
    ) -> Result<Matrix, MethodError> {
        let (width, classes) = (self.covariance.rows(), coefficients.columns());
        let mut sums = self
            .shares(coefficients, equal_classes)
            .transposed_times(&self.terms);
        sums.add_scaled(1.0, labelled);
        // Counting the sample's mean as one more member keeps the covariance definite.
        let sizes: Vec<f64> = sums.iter().map(|sum| sum[width] + 1.0).collect();
        let total: f64 = sizes.iter().sum();
        let means = Matrix::from_fn(classes, width, |class, at| sums[class][at] / sizes[class]);
        let weighted = Matrix::from_fn(classes, width, |class, at| {
            means[class][at] * (sizes[class] / total).sqrt()
        });
        let mut within = self.covariance.clone();
        within.add_scaled(SHRINKAGE - 1.0, &weighted.lower_gram());
        // Labels far outside the sample can make the classes vary more than all rows do.
        let directions = solve(&within, &means.transposed())
            .or_else(|_| solve(&self.covariance, &means.transposed()))?;
        let by_class = directions.transposed();
        let constant = |class: usize| {
            f64::from(!equal_classes) * sizes[class].ln()
                - dot(&means[class], &by_class[class]) / 2.0
        };
        let values = directions
            .values
            .into_iter()
            .chain((0..classes).map(constant));
        Ok(Matrix::new(width + 1, classes, values.collect()))
    }

    /// Each row's shares in the classes.
    fn shares(&self, coefficients: &Matrix, equal_classes: bool) -> Matrix {
        let scores = centre_rows(self.terms.times(coefficients));
        let slope = SHARPNESS / spread(&scores);
        let mut shares = softened(
            if equal_classes {
                scores.centred()
            } else {
                scores
            },
            slope,
        );
        for _ in 0..2 * usize::from(equal_classes) {
            let sizes = shares.column_means();
            for row in shares.iter_mut() {
                (row.iter_mut().zip(&sizes)).for_each(|(share, size)| *share /= size + 1e-12);
                normalise(row);
            }
        }
        shares
    }
}
