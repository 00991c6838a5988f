//! The leading columns of some points, rescaled on demand, so that views can share one table.

use std::sync::Arc;

use itertools::izip;
use semigraph_core::vector::{dot, vectorised};
use semigraph_core::{Features, InputError};
use semigraph_graph::algebra::{Eigenpairs, Matrix};
use semigraph_graph::pca::spread_sample;

use super::points::SAMPLE;
use super::{Points, every_row, sum_of_blocks};
use crate::MethodError;

/// Centred coordinates with a mean squared row length of one.
#[derive(Debug, Clone)]
pub(in crate::auto) struct Coordinates {
    points: Arc<Points>,
    scales: Vec<f64>,
    unit_length: bool,
    means: Vec<f64>,
    gain: f64,
}

/// Components with less than this share of the first one's variance are rounding errors.
const NEGLIGIBLE: f64 = 1e-11;

impl Coordinates {
    /// The first `most` columns.
    pub fn new(points: &Arc<Points>, most: usize) -> Self {
        Self::scaled(points, vec![1.0; points.width().min(most)], false)
    }

    /// The first `most` columns, with each row brought to unit length.
    pub fn angles(points: &Arc<Points>, most: usize) -> Self {
        Self::scaled(points, vec![1.0; points.width().min(most)], true)
    }

    /// The first `most` columns, each divided by its standard deviation to this `power`.
    pub fn whitened(points: &Arc<Points>, most: usize, power: f64) -> Self {
        let sample = Self::new(points, most).sample();
        let mut squares = vec![NEGLIGIBLE; sample.columns()];
        for row in sample.iter() {
            (squares.iter_mut().zip(row)).for_each(|(sum, value)| *sum += value * value);
        }
        let scale = |square: &f64| square.powf(-power / 2.0);
        Self::scaled(points, squares.iter().map(scale).collect(), false)
    }

    /// One column for each of `scales`, multiplied by it.
    pub fn scaled(points: &Arc<Points>, scales: Vec<f64>, unit_length: bool) -> Self {
        let mut coordinates = Self {
            points: points.clone(),
            means: vec![0.0; scales.len()],
            scales,
            unit_length,
            gain: 1.0,
        };
        let sample = coordinates.sample();
        let means = sample.column_means();
        let mean_square = dot(&sample.values, &sample.values) / sample.rows() as f64;
        let variance = mean_square - dot(&means, &means);
        if variance > NEGLIGIBLE * mean_square {
            coordinates.gain = variance.sqrt().recip();
        }
        coordinates.means = means;
        coordinates
    }

    /// The points that it rescales.
    pub fn source(&self) -> &Arc<Points> {
        &self.points
    }

    pub fn rows(&self) -> usize {
        self.points.rows()
    }

    pub fn width(&self) -> usize {
        self.scales.len()
    }

    /// The coordinates of some rows.
    pub fn of(&self, rows: &[u32]) -> Matrix {
        let mut values = Vec::with_capacity(rows.len() * self.width());
        vectorised(
            #[inline(always)]
            || {
                for &row in rows {
                    let start = values.len();
                    values.resize(start + self.width(), 0.0);
                    let (own, point) = (&mut values[start..], self.points.row(row as usize));
                    for (slot, &value, scale) in izip!(&mut *own, point, &self.scales) {
                        *slot = f64::from(value) * scale;
                    }
                    // A row at the mean has no direction, only rounding errors, and stays there.
                    let stretch = match self.unit_length {
                        true => dot(own, own).sqrt().max(1e-6).recip(),
                        false => 1.0,
                    };
                    for (slot, mean) in own.iter_mut().zip(&self.means) {
                        *slot = (*slot * stretch - mean) * self.gain;
                    }
                }
            },
        );
        Matrix::new(rows.len(), self.width(), values)
    }

    /// A copy of all rows.
    pub fn points(&self) -> Points {
        Points::from_blocks(self.rows(), self.width(), &|rows| self.of(rows))
    }

    /// A table for a neighbour search among `rows`, or all rows, in the first `most` coordinates.
    pub fn table(&self, rows: Option<&[u32]>, most: usize) -> Result<Features, InputError> {
        let scales = self.scales.iter().copied().take(most).collect();
        let leading = Self::scaled(&self.points, scales, self.unit_length);
        let values = leading.of(rows.unwrap_or(&every_row(self.rows())));
        Features::dense(values.rows(), values.columns(), values.values)
    }

    /// The first `most` principal components, or as many as the rows span.
    pub fn components(&self, most: usize) -> Result<Arc<Points>, MethodError> {
        let sample = spread_sample(self.rows(), 4 * SAMPLE);
        let pairs = Eigenpairs::of(
            &sum_of_blocks(&sample, &|rows| self.of(rows).lower_gram()),
            most,
        )?;
        let least = NEGLIGIBLE * pairs.values[0];
        let count = pairs.values.partition_point(|&value| value > least);
        let axes = pairs.vectors.column_range(0, count.max(1));
        let project = |rows: &[u32]| self.of(rows).times(&axes);
        Ok(Points::from_blocks(self.rows(), axes.columns(), &project).into())
    }

    fn sample(&self) -> Matrix {
        self.of(&spread_sample(self.rows(), SAMPLE))
    }
}
