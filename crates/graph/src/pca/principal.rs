use std::sync::Arc;

use faer::Mat;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::SplitMix64;
use semigraph_core::Features;

use super::spread_sample;
use super::units::{Units, centred};
use crate::GraphError;
use crate::algebra::{CentredRows, Eigenpairs, Matrix, product};

/// The directions in which a table's rows vary most. Sparse data stays sparse.
///
/// The axes are fitted to at most [`Self::SAMPLE`] rows. They are exact for those rows when as many
/// are asked for as the table has rows or columns. Otherwise they come from a few rounds of subspace
/// iteration, and the last ones are only rough: ask for more than must be accurate.
#[derive(Debug, Clone)]
pub struct PrincipalComponents {
    rows: CentredRows,
    /// One axis per row.
    axes: Mat<f64>,
    variances: Vec<f64>,
}

const ROUNDS: usize = 4;
/// Components with less than this share of the first one's variance are rounding errors.
const NEGLIGIBLE: f64 = 1e-11;

impl PrincipalComponents {
    /// The most rows to which the axes are fitted.
    pub const SAMPLE: usize = 8192;

    /// The first `count` components, or fewer if the rows span fewer dimensions.
    pub fn new(features: Arc<Features>, units: Units, count: usize) -> Result<Self, GraphError> {
        let columns = features.columns();
        let sample = spread_sample(features.rows(), Self::SAMPLE);
        let count = count.min(columns).min(sample.len());
        let table = centred(features, units);
        if count == 0 {
            return Ok(Self {
                rows: table,
                axes: Mat::zeros(0, columns),
                variances: Vec::new(),
            });
        }
        let is_complete = count == columns || count == sample.len();
        let mut random = SplitMix64::seed_from_u64(1);
        let mut directions = Mat::from_fn(count, columns, |_, _| random.random::<f64>() - 0.5);
        for _ in 0..if is_complete { 1 } else { 1 + ROUNDS } {
            let scores = table.project(&sample, directions.as_ref());
            let basis = scores.view().qr().compute_thin_Q();
            directions = table.combine(&sample, basis.transpose());
        }
        let pairs = Eigenpairs::of(&product(directions.as_ref(), directions.transpose()), count)?;
        let least = NEGLIGIBLE * pairs.values[0].max(1.0);
        let squares = &pairs.values[..pairs.values.partition_point(|&square| square > least)];
        let rotation = Mat::from_fn(squares.len(), count, |axis, at| {
            pairs.vectors[at][axis] / squares[axis].sqrt()
        });
        let variance = |square: &f64| square / sample.len() as f64;
        Ok(Self {
            rows: table,
            axes: rotation * directions,
            variances: squares.iter().map(variance).collect(),
        })
    }

    /// The variance along each component, descending and positive.
    pub fn variances(&self) -> &[f64] {
        &self.variances
    }

    /// The first `count` coordinates of these rows.
    ///
    /// # Panics
    /// If there are fewer components than `count`, or it is zero.
    pub fn project(&self, rows: &[u32], count: usize) -> Matrix {
        self.rows.project(rows, self.axes.subrows(0, count))
    }
}
