use std::sync::Arc;

use rand::{RngExt, SeedableRng};
use rand_xoshiro::SplitMix64;
use semigraph_core::Features;

use super::Moments;
use super::spread_sample;
use crate::GraphError;
use crate::algebra::{CentredRows, Eigenpairs, Matrix};

/// The directions in which a table's rows vary most. Sparse data stays sparse.
///
/// The axes are fitted to some thousands of rows. They are exact for those rows when as many
/// are asked for as the table has rows or columns. Otherwise they come from a few rounds of subspace
/// iteration, and the last ones are only rough: ask for more than must be accurate.
#[derive(Debug, Clone)]
pub struct PrincipalComponents {
    rows: CentredRows,
    /// One axis per column.
    axes: Matrix,
    variances: Vec<f64>,
}

const SAMPLE: usize = 4096;
const ROUNDS: usize = 3;
/// Components with less than this share of the first one's variance are rounding errors.
const NEGLIGIBLE: f64 = 1e-11;

impl PrincipalComponents {
    /// The first `count` > 0 components of the columns times their `scales`, or fewer if the rows span fewer
    /// dimensions. The widest column should then have a variance of about one.
    pub fn new(
        features: &Arc<Features>,
        moments: &Moments,
        scales: &[f64],
        count: usize,
    ) -> Result<Self, GraphError> {
        let (rows, columns) = (
            moments.centre(features.clone(), scales.into()),
            features.columns(),
        );
        // A sparse row says less about the axes.
        let sample = spread_sample(features.rows(), SAMPLE << usize::from(rows.is_sparse()));
        let count = count.min(columns).min(sample.len());
        let is_complete = count == columns || count == sample.len();
        let mut random = SplitMix64::seed_from_u64(1);
        let mut directions = Matrix::from_fn(columns, count, |_, _| random.random::<f64>() - 0.5);
        for _ in 0..if is_complete { 1 } else { 1 + ROUNDS } {
            let basis = rows.project(&sample, &directions).orthonormal();
            directions = rows.combine(&sample, &basis);
        }
        let pairs = Eigenpairs::of(&directions.lower_gram(), count)?;
        let least = NEGLIGIBLE * pairs.values[0].max(1.0);
        let squares = &pairs.values[..pairs.values.partition_point(|&square| square > least)];
        let rotation = Matrix::from_fn(count, squares.len(), |at, axis| {
            pairs.vectors[at][axis] / squares[axis].sqrt()
        });
        let variance = |square: &f64| square / sample.len() as f64;
        Ok(Self {
            rows,
            axes: directions.times(&rotation),
            variances: squares.iter().map(variance).collect(),
        })
    }

    /// The variance along each component, descending and positive.
    pub fn variances(&self) -> &[f64] {
        &self.variances
    }

    /// The coordinates of these rows.
    ///
    /// # Panics
    /// If there is no component.
    pub fn project(&self, rows: &[u32]) -> Matrix {
        self.rows.project(rows, &self.axes)
    }
}
