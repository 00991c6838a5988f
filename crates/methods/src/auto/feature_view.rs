//! Linear and Gaussian kernels on principal components.

use std::sync::Arc;

use rayon::prelude::*;
use semigraph_core::vector::{add_scaled, divide, dot};
use semigraph_core::{Features, InputError, Progress};
use semigraph_graph::algebra::{Matrix, gaussian};
use semigraph_graph::pca::{PrincipalComponents, spread_sample};

use super::view::{ViewKernel, every_row, one_hot, solve};
use crate::{Labels, MethodError};

/// Rescaled principal components, of unit mean square length. They are computed on demand, so that
/// a view holds no copy of the table.
pub(super) struct Coordinates {
    components: Arc<PrincipalComponents>,
    scales: Vec<f64>,
    unit_length: bool,
}

/// x·y or, with a sharpness s, exp(−s‖x − y‖² / mean ‖x − y‖²).
pub(super) struct FeatureKernel {
    coordinates: Coordinates,
    sharpness: Option<f64>,
    rows: usize,
    /// Each row's mean Gaussian kernel value, less half the mean of all; empty if linear.
    offsets: Vec<f64>,
}

/// How many rows stand for all in centring a Gaussian kernel.
pub(super) fn reference_rows(rows: usize) -> usize {
    if rows <= 50_000 { 512 } else { 128 }
}

/// With many labels, a Gaussian kernel's fit is a sum over at most this many of them…
pub(super) const MOST_CENTRES: usize = 1000;
/// …and is fitted to at most this many.
pub(super) const MOST_FITTED: usize = 20_000;
const RIDGES: [f64; 2] = [0.03, 1.0];
/// Rows are taken in blocks of a fixed size, so that threads change no bit.
const BLOCK_ROWS: usize = 1024;

impl Coordinates {
    /// The first `count` components, each divided by its standard deviation to the power `whitening`.
    pub(super) fn new(
        components: Arc<PrincipalComponents>,
        count: usize,
        whitening: f64,
        unit_length: bool,
    ) -> Self {
        let variances = &components.variances()[..count];
        let whitened = variances
            .iter()
            .map(|variance| variance.powf(1.0 - whitening));
        let total: f64 = whitened.sum();
        let scale = |variance: &f64| (variance.powf(-whitening) / total).sqrt();
        Self {
            scales: variances.iter().map(scale).collect(),
            components,
            unit_length,
        }
    }

    /// The coordinates of all rows.
    pub(super) fn table(&self, rows: usize) -> Result<Features, InputError> {
        Features::dense(rows, self.scales.len(), self.of(&every_row(rows)).values)
    }

    fn of(&self, rows: &[u32]) -> Matrix {
        let mut values = self.components.project(rows, self.scales.len());
        for row in values.iter_mut() {
            for (value, scale) in row.iter_mut().zip(&self.scales) {
                *value *= scale;
            }
            if self.unit_length {
                // A row at the mean has no direction, only rounding errors, and stays there.
                let length = row.iter().map(|value| value * value).sum::<f64>().sqrt();
                divide(row, length.max(1e-9));
            }
        }
        values
    }
}

impl FeatureKernel {
    pub(super) fn new(
        coordinates: Coordinates,
        sharpness: Option<f64>,
        rows: usize,
        progress: &dyn Progress,
    ) -> Self {
        let mut kernel = Self {
            coordinates,
            sharpness,
            rows,
            offsets: Vec::new(),
        };
        if sharpness.is_some() {
            let sample = spread_sample(rows, reference_rows(rows));
            let reference = kernel.coordinates.of(&sample);
            let average = Matrix::from_fn(sample.len(), 1, |_, _| 1.0 / sample.len() as f64);
            let means = in_blocks(&every_row(rows), progress, &|rows| {
                kernel.uncentred(rows, &reference).times(&average)
            });
            let total: f64 = sample.iter().map(|&row| means[row as usize][0]).sum();
            let half_mean = total / sample.len() as f64 / 2.0;
            kernel.offsets = means.values.iter().map(|mean| mean - half_mean).collect();
        }
        kernel
    }

    /// The kernel between `rows` and `points`, before centring.
    fn uncentred(&self, rows: &[u32], points: &Matrix) -> Matrix {
        let own = self.coordinates.of(rows);
        let mut values = own.times_transposed(points);
        if let Some(sharpness) = self.sharpness {
            let norms: Vec<f64> = points.iter().map(|point| dot(point, point)).collect();
            for (values, own) in values.iter_mut().zip(own.iter()) {
                // The cap keeps slow subnormal numbers out of later products.
                gaussian(values, dot(own, own), &norms, sharpness / 2.0, 100.0);
            }
        }
        values
    }

    /// The kernel between `rows` and `centres`, whose coordinates are `points`.
    fn centred(&self, rows: &[u32], centres: &[u32], points: &Matrix) -> Matrix {
        let mut values = self.uncentred(rows, points);
        if self.sharpness.is_some() {
            for (values, &row) in values.iter_mut().zip(rows) {
                for (value, &centre) in values.iter_mut().zip(centres) {
                    *value -= self.offsets[row as usize] + self.offsets[centre as usize];
                }
            }
        }
        values
    }
}

impl ViewKernel for FeatureKernel {
    fn between(&self, rows: &[u32], centres: &[u32], progress: &dyn Progress) -> Matrix {
        let points = self.coordinates.of(centres);
        in_blocks(rows, progress, &|rows| self.centred(rows, centres, &points))
    }

    fn expand(&self, centres: &[u32], coefficients: &Matrix, progress: &dyn Progress) -> Matrix {
        let points = self.coordinates.of(centres);
        in_blocks(&every_row(self.rows), progress, &|rows| {
            self.centred(rows, centres, &points).times(coefficients)
        })
    }

    /// Ridge regression, with a free constant, on the coordinates or on the kernel's values at
    /// some of the labelled rows.
    fn regress(
        &self,
        targets: &Labels,
        rows: &[u32],
        progress: &dyn Progress,
    ) -> Result<[Matrix; 2], MethodError> {
        let targets = &targets.select(&spread_sample(targets.count(), MOST_FITTED));
        let (points, penalty) = if self.sharpness.is_some() {
            let centres = targets.select(&spread_sample(targets.count(), MOST_CENTRES));
            let points = self.coordinates.of(centres.rows());
            let penalty = self.uncentred(centres.rows(), &points);
            (points, penalty)
        } else {
            let axes = Matrix::identity(self.coordinates.scales.len());
            (axes.clone(), axes)
        };
        let terms = points.rows();
        let design = |rows: &[u32]| {
            let kernel = self.uncentred(rows, &points);
            let with_constant: Vec<&[f64]> = kernel.iter().flat_map(|row| [row, &[1.0]]).collect();
            Matrix::new(rows.len(), terms + 1, with_constant.concat())
        };
        let fitted = in_blocks(targets.rows(), progress, &design);
        let mut gram = fitted.lower_gram();
        let moments = fitted.transposed_times(&one_hot(targets));
        // Equal centres would make the system singular.
        gram.add_to_diagonal(1e-11 * gram.trace());
        let [light, heavy] = RIDGES.map(|ridge| {
            let mut system = gram.clone();
            for (row, penalty) in system.iter_mut().zip(penalty.iter()) {
                add_scaled(row, ridge, penalty);
            }
            solve(&system, &moments)
        });
        let (fits, classes) = ([light?, heavy?], targets.class_count());
        let entry = |term: usize, at: usize| fits[at / classes][term][at % classes];
        let coefficients = Matrix::from_fn(terms + 1, 2 * classes, entry);
        let both = in_blocks(rows, progress, &|rows| design(rows).times(&coefficients));
        Ok([0, classes].map(|first| both.column_range(first, classes)))
    }
}

/// Stacks what `compute` gives for each block of `rows`, of which there is at least one.
fn in_blocks(
    rows: &[u32],
    progress: &dyn Progress,
    compute: &(dyn Fn(&[u32]) -> Matrix + Sync),
) -> Matrix {
    let block = |rows| {
        progress.stop_if_cancelled();
        compute(rows).values
    };
    let blocks: Vec<Vec<f64>> = rows.par_chunks(BLOCK_ROWS).map(block).collect();
    let values = blocks.concat();
    Matrix::new(rows.len(), values.len() / rows.len(), values)
}
