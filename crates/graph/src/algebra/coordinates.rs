//! Rows as centred vectors of unit total variance, so that no parameter depends on the data's units.

use std::sync::Arc;

use semigraph_core::vector::{add_scaled, dot, vectorised};
use semigraph_core::{Buckets, Features};

use super::{CentredRows, Eigenpairs, Matrix};
use crate::{Context, GraphError, Metric};

/// Rows less their mean, divided by the root of the columns' summed sample variances.
#[derive(Debug)]
pub struct Coordinates {
    storage: Storage,
    squared_norms: Vec<f64>,
    unit: f64,
}

#[derive(Debug)]
enum Storage {
    Dense(Matrix),
    Sparse {
        centred: CentredRows,
        mean: Vec<f64>,
        /// Each row times the mean, less half the mean's squared length.
        overlaps: Vec<f64>,
    },
}

type Product<'a> = Box<dyn Fn(&Matrix) -> Matrix + 'a>;

/// Multiplies any rows by a fixed set of rows.
pub(super) type InnerProducts<'a> = Box<dyn Fn(&[u32]) -> Matrix + Sync + 'a>;

impl Context<'_> {
    /// The features as [`Coordinates`].
    pub fn coordinates(&self) -> Result<Arc<Coordinates>, GraphError> {
        self.shared("coordinates", None, || {
            // This refuses magnitudes whose squares would overflow.
            self.space(Metric::EUCLIDEAN)?;
            let features = self.features()?;
            let (rows, columns) = (features.rows(), features.columns());
            let coordinates = match features.is_sparse() {
                true => Coordinates::sparse(features.clone()),
                false => Coordinates::new(Matrix::new(rows, columns, features.values().to_vec())),
            };
            Ok((coordinates, size_of_val(features.values())))
        })
    }
}

impl Coordinates {
    /// Centres and scales `points`.
    pub fn new(points: Matrix) -> Self {
        // The second pass removes the rounding of the first, so that equal rows become zero.
        let mut points = points.centred().centred();
        let norms = (0..points.rows()).map(|row| dot(&points[row], &points[row]));
        let (squared_norms, unit) = normalise(norms.collect(), 0.0);
        points.values.iter_mut().for_each(|value| *value /= unit);
        Self {
            storage: Storage::Dense(points),
            squared_norms,
            unit,
        }
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.squared_norms.len()
    }

    /// The number of columns.
    pub fn columns(&self) -> usize {
        match &self.storage {
            Storage::Dense(points) => points.columns(),
            Storage::Sparse { mean, .. } => mean.len(),
        }
    }

    /// The length, in the data's own units, that counts as 1.
    pub fn unit(&self) -> f64 {
        self.unit
    }

    /// Σ `factor(i, xᵢ·weights)` xᵢ over the rows, in one pass: the gradient of a linear model.
    pub fn sweep(&self, weights: &[f64], mut factor: impl FnMut(usize, f64) -> f64) -> Vec<f64> {
        let mut sum = vec![0.0; weights.len()];
        match &self.storage {
            Storage::Dense(points) => vectorised(
                #[inline(always)]
                || {
                    // A few rows at a time, so that their factors are computed side by side.
                    const BAND: usize = 4;
                    for first in (0..points.rows()).step_by(BAND) {
                        let band = first..points.rows().min(first + BAND);
                        let mut factors = [0.0; BAND];
                        for (slot, row) in factors.iter_mut().zip(band.clone()) {
                            *slot = dot(&points[row], weights);
                        }
                        for (slot, row) in factors.iter_mut().zip(band.clone()) {
                            *slot = factor(row, *slot);
                        }
                        for (&factor, row) in factors.iter().zip(band) {
                            add_scaled(&mut sum, factor, &points[row]);
                        }
                    }
                },
            ),
            Storage::Sparse { centred, mean, .. } => {
                let features = &centred.features;
                let (at_mean, mut total) = (dot(mean, weights), 0.0);
                for row in 0..self.rows() {
                    let output = (sparse_dot(features, row, weights) - at_mean) / self.unit;
                    let factor = factor(row, output) / self.unit;
                    let entries = features.row(row).entries();
                    entries.for_each(|(at, value)| sum[at] += factor * value);
                    total += factor;
                }
                add_scaled(&mut sum, -total, mean);
            }
        }
        sum
    }

    /// The rows along their `count` directions of greatest variance, or as many as have any.
    pub fn principal_components(&self, count: usize) -> Result<Matrix, GraphError> {
        let columns = self.columns();
        let all: Vec<u32> = (0..self.rows() as u32).collect();
        let (times, transposed_times): (Product, Product) = match &self.storage {
            Storage::Dense(points) => (
                Box::new(|right| points.times(right)),
                Box::new(|right| points.transposed_times(right)),
            ),
            Storage::Sparse { centred, .. } => (
                Box::new(|right| centred.project(&all, right)),
                Box::new(|right| centred.combine(&all, right)),
            ),
        };
        let scatter = |right: &Matrix| transposed_times(&times(right));
        let pairs = match &self.storage {
            _ if !Eigenpairs::is_small(columns, count) => {
                Eigenpairs::leading(columns, count, 0.0, &scatter)?
            }
            Storage::Dense(points) => Eigenpairs::of(&points.transposed_times(points), count)?,
            Storage::Sparse { .. } => {
                let unit = |at| Matrix::from_fn(columns, 1, |row, _| f64::from(row == at));
                let values = (0..columns).flat_map(|at| scatter(&unit(at)).values);
                Eigenpairs::of(&Matrix::new(columns, columns, values.collect()), count)?
            }
        };
        Ok(times(
            &pairs.vectors.column_range(0, pairs.rank(1e-14).max(1)),
        ))
    }

    pub(super) fn squared_norms(&self) -> &[f64] {
        &self.squared_norms
    }

    /// A function from rows to their inner products with `others`.
    pub(super) fn inner_products<'a>(&'a self, others: &'a [u32]) -> InnerProducts<'a> {
        let (features, overlaps) = match &self.storage {
            Storage::Dense(points) => {
                let others = points.select(others);
                return Box::new(move |rows| points.select(rows).times_transposed(&others));
            }
            Storage::Sparse {
                centred, overlaps, ..
            } => (&centred.features, overlaps),
        };
        let listed = others.iter().zip(0u32..).flat_map(|(&other, place)| {
            let entries = features.row(other as usize).entries();
            entries.map(move |(at, value)| (at as u32, (place, value)))
        });
        let by_column = Buckets::new(self.columns(), listed);
        Box::new(move |rows| {
            let mut result = Matrix::zeros(rows.len(), others.len());
            for (sums, &row) in result.iter_mut().zip(rows) {
                for (at, value) in features.row(row as usize).entries() {
                    for &(place, other) in by_column.get(at) {
                        sums[place as usize] += value * other;
                    }
                }
                for (sum, &other) in sums.iter_mut().zip(others) {
                    *sum -= overlaps[row as usize] + overlaps[other as usize];
                    *sum /= self.unit * self.unit;
                }
            }
            result
        })
    }

    fn sparse(features: Arc<Features>) -> Self {
        let rows = 0..features.rows();
        let mut mean = vec![0.0; features.columns()];
        for (at, value) in rows.clone().flat_map(|row| features.row(row).entries()) {
            mean[at] += value / rows.len() as f64;
        }
        let at_mean = dot(&mean, &mean);
        let overlap = |row| sparse_dot(&features, row, &mean) - at_mean / 2.0;
        let overlaps: Vec<f64> = rows.clone().map(overlap).collect();
        let norm = |row: usize| {
            let squares = features.row(row).entries().map(|entry| entry.1 * entry.1);
            (squares.sum::<f64>() - 2.0 * overlaps[row]).max(0.0)
        };
        let (squared_norms, unit) = normalise(rows.map(norm).collect(), 1e-12 * at_mean);
        let centred = CentredRows {
            scales: vec![unit.recip(); mean.len()],
            shifts: mean.iter().map(|mean| mean / unit).collect(),
            features,
        };
        Self {
            storage: Storage::Sparse {
                centred,
                mean,
                overlaps,
            },
            squared_norms,
            unit,
        }
    }
}

/// Squared norms in units of the total variance, and its root; 1 if it does not exceed `noise`.
fn normalise(mut squared_norms: Vec<f64>, noise: f64) -> (Vec<f64>, f64) {
    let variance = squared_norms.iter().sum::<f64>() / (squared_norms.len().max(2) - 1) as f64;
    let variance = if variance > noise { variance } else { 1.0 };
    squared_norms.iter_mut().for_each(|norm| *norm /= variance);
    (squared_norms, variance.sqrt())
}

fn sparse_dot(features: &Features, row: usize, other: &[f64]) -> f64 {
    let entries = features.row(row).entries();
    entries.map(|(at, value)| value * other[at]).sum()
}
