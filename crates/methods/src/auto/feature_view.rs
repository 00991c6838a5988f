//! Linear and Gaussian kernels on principal components.

use std::sync::Arc;

use faer::{Mat, MatRef};
use rayon::prelude::*;
use semigraph_core::vector::{decay, vectorised};
use semigraph_core::{Features, InputError};
use semigraph_graph::pca::{PrincipalComponents, spread_sample};

use super::targets::Targets;
use super::view::{Kernel, solve};
use crate::MethodError;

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
        let total: f64 = variances
            .iter()
            .map(|variance| variance.powf(1.0 - whitening))
            .sum();
        let scale = |variance: &f64| (variance.powf(-whitening) / total).sqrt();
        Self {
            scales: variances.iter().map(scale).collect(),
            components,
            unit_length,
        }
    }

    /// The coordinates of all rows.
    pub(super) fn table(&self, rows: usize) -> Result<Features, InputError> {
        Features::dense(rows, self.scales.len(), self.values(&every_row(rows)))
    }

    fn of(&self, rows: &[u32]) -> Mat<f64> {
        MatRef::from_row_major_slice(&self.values(rows), rows.len(), self.scales.len()).to_owned()
    }

    fn values(&self, rows: &[u32]) -> Vec<f64> {
        let mut values = self.components.project(rows, self.scales.len());
        for row in values.chunks_exact_mut(self.scales.len()) {
            for (value, scale) in row.iter_mut().zip(&self.scales) {
                *value *= scale;
            }
            if self.unit_length {
                // A row at the mean has no direction, only rounding errors, and stays there.
                let length = row.iter().map(|value| value * value).sum::<f64>().sqrt();
                row.iter_mut().for_each(|value| *value /= length.max(1e-9));
            }
        }
        values
    }
}

impl FeatureKernel {
    pub(super) fn new(coordinates: Coordinates, sharpness: Option<f64>, rows: usize) -> Self {
        let mut kernel = Self {
            coordinates,
            sharpness,
            rows,
            offsets: Vec::new(),
        };
        if sharpness.is_some() {
            let sample = spread_sample(rows, reference_rows(rows));
            let reference = kernel.coordinates.of(&sample);
            let average = Mat::full(sample.len(), 1, 1.0 / sample.len() as f64);
            let means = in_blocks(&every_row(rows), |rows| {
                kernel.uncentred(rows, &reference) * &average
            });
            let total: f64 = sample.iter().map(|&row| means[(row as usize, 0)]).sum();
            let half_mean = total / sample.len() as f64 / 2.0;
            kernel.offsets = means.col(0).iter().map(|mean| mean - half_mean).collect();
        }
        kernel
    }

    /// The kernel between `rows` and `points`, before centring.
    fn uncentred(&self, rows: &[u32], points: &Mat<f64>) -> Mat<f64> {
        let own = self.coordinates.of(rows);
        let mut values = &own * points.transpose();
        if let Some(sharpness) = self.sharpness {
            let halves = |points: &Mat<f64>| -> Vec<f64> {
                points
                    .row_iter()
                    .map(|row| row.squared_norm_l2() / 2.0)
                    .collect()
            };
            let own = halves(&own);
            for (column, other) in halves(points).into_iter().enumerate() {
                vectorised(
                    #[inline(always)]
                    || {
                        for (value, own) in values.col_as_slice_mut(column).iter_mut().zip(&own) {
                            // The upper bound keeps slow subnormal numbers out of later products.
                            *value = decay((sharpness * (own + other - *value)).clamp(0.0, 100.0));
                        }
                    },
                );
            }
        }
        values
    }

    /// The kernel between `rows` and `centres`, whose coordinates are `points`.
    fn centred(&self, rows: &[u32], centres: &[u32], points: &Mat<f64>) -> Mat<f64> {
        let mut values = self.uncentred(rows, points);
        if self.sharpness.is_some() {
            for (column, &centre) in centres.iter().enumerate() {
                for (value, &row) in values.col_as_slice_mut(column).iter_mut().zip(rows) {
                    *value -= self.offsets[row as usize] + self.offsets[centre as usize];
                }
            }
        }
        values
    }
}

impl Kernel for FeatureKernel {
    fn between(&self, rows: &[u32], centres: &[u32]) -> Mat<f64> {
        let points = self.coordinates.of(centres);
        in_blocks(rows, |rows| self.centred(rows, centres, &points))
    }

    fn expand(&self, centres: &[u32], coefficients: MatRef<'_, f64>) -> Mat<f64> {
        let points = self.coordinates.of(centres);
        in_blocks(&every_row(self.rows), |rows| {
            self.centred(rows, centres, &points) * coefficients
        })
    }

    /// Ridge regression, with a free constant, on the coordinates or on the kernel's values at
    /// some of the labelled rows.
    fn regress(&self, targets: &Targets, rows: &[u32]) -> Result<[Mat<f64>; 2], MethodError> {
        let targets = targets.select(&spread_sample(targets.count(), MOST_FITTED));
        let (points, penalty) = if self.sharpness.is_some() {
            let centres = targets
                .select(&spread_sample(targets.count(), MOST_CENTRES))
                .rows;
            let points = self.coordinates.of(&centres);
            let penalty = self.uncentred(&centres, &points);
            (points, penalty)
        } else {
            let axes = Mat::identity(self.coordinates.scales.len(), self.coordinates.scales.len());
            (axes.clone(), axes)
        };
        let terms = points.nrows();
        let design = |rows: &[u32]| {
            let mut design = self.uncentred(rows, &points);
            design.resize_with(rows.len(), terms + 1, |_, _| 1.0);
            design
        };
        let fitted = in_blocks(&targets.rows, design);
        let (gram, moments) = (
            fitted.transpose() * &fitted,
            fitted.transpose() * targets.values(),
        );
        // Equal centres would make the system singular.
        let jitter = 1e-11 * gram.diagonal().column_vector().sum();
        let classes = targets.class_count();
        let mut coefficients = Mat::zeros(terms + 1, RIDGES.len() * classes);
        for (at, ridge) in RIDGES.into_iter().enumerate() {
            let mut system = &gram + Mat::<f64>::identity(terms + 1, terms + 1) * jitter;
            let mut penalised = system.submatrix_mut(0, 0, terms, terms);
            penalised += &penalty * ridge;
            coefficients
                .subcols_mut(at * classes, classes)
                .copy_from(solve(&system, &moments)?);
        }
        let both = in_blocks(rows, |rows| design(rows) * &coefficients);
        Ok([0, classes].map(|start| both.subcols(start, classes).to_owned()))
    }
}

pub(super) fn every_row(rows: usize) -> Vec<u32> {
    (0..rows as u32).collect()
}

/// Stacks what `compute` gives for each block of `rows`, of which there is at least one.
fn in_blocks(rows: &[u32], compute: impl Fn(&[u32]) -> Mat<f64> + Sync + Send) -> Mat<f64> {
    let blocks: Vec<Mat<f64>> = rows.par_chunks(BLOCK_ROWS).map(compute).collect();
    Mat::from_fn(rows.len(), blocks[0].ncols(), |row, column| {
        blocks[row / BLOCK_ROWS][(row % BLOCK_ROWS, column)]
    })
}
