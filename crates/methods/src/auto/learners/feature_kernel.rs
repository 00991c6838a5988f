//! Linear, Gaussian and Laplace kernels on coordinates.

use itertools::Itertools;
use semigraph_core::Progress;
use semigraph_core::vector::{decay, dot, vectorised};
use semigraph_graph::algebra::{Matrix, gaussian};
use semigraph_graph::pca::spread_sample;

use super::process::{self, Kernel, MOST_LABELS};
use super::{Fitted, Learner, Task, ridge};
use crate::MethodError;
use crate::auto::space::{Coordinates, in_blocks};

/// A kernel on coordinates.
pub(in crate::auto) struct FeatureKernel {
    pub coordinates: Coordinates,
    pub likeness: Likeness,
}

/// How alike two points are.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(in crate::auto) enum Likeness {
    /// x·y.
    Linear,
    /// exp(−s‖x − y‖² / mean ‖x − y‖²), for this sharpness s.
    Gaussian(f64),
    /// exp(−‖x − y‖₁ / 2√columns). It is nearly a sum of one rough function per column.
    Laplace,
}

/// How many rows stand for all in centring a kernel.
const REFERENCE_ROWS: usize = 64;
/// With many labels, a curved kernel's fit is a sum over at most this many of them…
const MOST_CENTRES: usize = MOST_LABELS;
/// …and is fitted to about this many.
pub(in crate::auto) const MOST_FITTED: usize = 20_000;
/// The cap on an exponent keeps slow subnormal numbers out of later products.
const LARGEST_EXPONENT: f64 = 100.0;

impl FeatureKernel {
    /// The kernel between two sets of points, before centring.
    fn uncentred(&self, own: &Matrix, points: &Matrix) -> Matrix {
        match self.likeness {
            Likeness::Linear => own.times_transposed(points),
            Likeness::Gaussian(sharpness) => {
                let mut values = own.times_transposed(points);
                let norms = points.iter().map(|point| dot(point, point)).collect_vec();
                for (values, own) in values.iter_mut().zip(own.iter()) {
                    gaussian(
                        values,
                        dot(own, own),
                        &norms,
                        sharpness / 2.0,
                        LARGEST_EXPONENT,
                    );
                }
                values
            }
            Likeness::Laplace => laplace(own, &points.transposed()),
        }
    }

    /// What gives the centred kernel between some rows and `centres`.
    fn centred(&self, centres: &[u32]) -> impl Fn(&[u32]) -> Matrix + Sync {
        // Coordinates are centred already.
        let count = if self.likeness == Likeness::Linear {
            0
        } else {
            REFERENCE_ROWS
        };
        let reference = self
            .coordinates
            .of(&spread_sample(self.coordinates.rows(), count));
        let points = self.coordinates.of(centres);
        let overall = mean(&self.uncentred(&reference, &reference).values);
        let means = move |points: &Matrix| {
            let values = (count > 0).then(|| self.uncentred(points, &reference));
            values.iter().flat_map(Matrix::iter).map(mean).collect_vec()
        };
        let of_centres = means(&points);
        move |rows| {
            let own = self.coordinates.of(rows);
            let mut values = self.uncentred(&own, &points);
            for (values, own) in values.iter_mut().zip(means(&own)) {
                (values.iter_mut().zip(&of_centres))
                    .for_each(|(value, other)| *value += overall - own - other);
            }
            values
        }
    }
}

impl Kernel for FeatureKernel {
    fn between(&self, rows: &[u32], centres: &[u32], progress: &dyn Progress) -> Matrix {
        in_blocks(rows, progress, &self.centred(centres))
    }

    fn expand(
        &self,
        rows: &[u32],
        centres: &[u32],
        coefficients: &Matrix,
        progress: &dyn Progress,
    ) -> Matrix {
        if self.likeness == Likeness::Linear {
            let directions = self.coordinates.of(centres).transposed_times(coefficients);
            return in_blocks(rows, progress, &|rows| {
                self.coordinates.of(rows).times(&directions)
            });
        }
        let centred = self.centred(centres);
        in_blocks(rows, progress, &|rows| centred(rows).times(coefficients))
    }
}

impl Learner for FeatureKernel {
    fn fit<'a>(&'a self, task: &'a Task<'a>) -> Result<Fitted<'a>, MethodError> {
        let (labels, width) = (task.labels, self.coordinates.width());
        if self.likeness == Likeness::Linear && labels.count() > width.max(MOST_LABELS / 4) {
            let design = Box::new(|rows: &[u32]| self.coordinates.of(rows));
            return ridge::fit(design, &Matrix::identity(width), labels, task);
        }
        if labels.count() <= MOST_LABELS {
            return process::fit(self, task);
        }
        let centres = labels.select(&spread_sample(labels.count(), MOST_CENTRES));
        let points = self.coordinates.of(centres.rows());
        let among = self.uncentred(&points, &points);
        let variance = (1.0 - mean(&among.values)).max(1e-6);
        let validated = task
            .fold_of
            .iter()
            .positions(Option::is_some)
            .map(|at| at as u32);
        let fitted = spread_sample(labels.count(), MOST_FITTED)
            .into_iter()
            .merge(validated)
            .dedup();
        let design =
            Box::new(move |rows: &[u32]| self.uncentred(&self.coordinates.of(rows), &points));
        ridge::fit(
            design,
            &among.scaled(variance),
            &labels.select(&fitted.collect_vec()),
            task,
        )
    }
}

/// The Laplace kernel between the rows of `own` and the columns of `points`.
fn laplace(own: &Matrix, points: &Matrix) -> Matrix {
    let rate = 0.5 / (own.columns() as f64).sqrt();
    let mut values = Matrix::zeros(own.rows(), points.columns());
    vectorised(
        #[inline(always)]
        || {
            for (sums, own) in values.iter_mut().zip(own.iter()) {
                for (own, others) in own.iter().zip(points.iter()) {
                    (sums.iter_mut().zip(others))
                        .for_each(|(sum, other)| *sum += (own - other).abs());
                }
                sums.iter_mut()
                    .for_each(|sum| *sum = decay((rate * *sum).min(LARGEST_EXPONENT)));
            }
        },
    );
    values
}

fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len().max(1) as f64
}
