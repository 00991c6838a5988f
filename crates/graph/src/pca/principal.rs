use std::sync::Arc;

use faer::{Col, ColRef, Mat, MatMut, MatRef, Scale};
use rayon::prelude::*;
use semigraph_core::{Features, Row};

use super::units::{Centring, Units};
use super::{orthonormal, random_block, spread_sample};
use crate::GraphError;
use crate::algebra::{Eigenpairs, product};

/// The directions in which a table's rows vary most. Sparse data stays sparse.
///
/// The axes are fitted to at most [`Self::SAMPLE`] rows. They are exact for those rows when as many
/// are asked for as the table has rows or columns. Otherwise they come from a few rounds of subspace
/// iteration, and the last ones are only rough: ask for more than must be accurate.
#[derive(Debug, Clone)]
pub struct PrincipalComponents {
    table: Table,
    /// One axis per row.
    axes: Mat<f64>,
    variances: Vec<f64>,
}

/// Features seen through their centring.
#[derive(Debug, Clone)]
struct Table {
    features: Arc<Features>,
    centring: Centring,
}

const ROUNDS: usize = 4;
/// Components with less than this share of the first one's variance are rounding errors.
const NEGLIGIBLE: f64 = 1e-11;
/// Rows are multiplied in blocks of a fixed size, so that threads change no bit.
const BLOCK_ROWS: usize = 512;

impl PrincipalComponents {
    /// The most rows to which the axes are fitted.
    pub const SAMPLE: usize = 8192;

    /// The first `count` components, or fewer if the rows span fewer dimensions.
    pub fn new(features: Arc<Features>, units: Units, count: usize) -> Result<Self, GraphError> {
        let columns = features.columns();
        let sample = spread_sample(features.rows(), Self::SAMPLE);
        let count = count.min(columns).min(sample.len());
        let centring = Centring::new(&features, units);
        let table = Table { features, centring };
        if count == 0 {
            let (axes, variances) = (Mat::zeros(0, columns), Vec::new());
            return Ok(Self {
                table,
                axes,
                variances,
            });
        }
        let is_complete = count == columns || count == sample.len();
        let mut directions = random_block(count, columns);
        for _ in 0..if is_complete { 1 } else { 1 + ROUNDS } {
            let scores = table.project(&sample, directions.as_ref());
            let basis = orthonormal(MatRef::from_row_major_slice(&scores, sample.len(), count));
            directions = table.combine(&sample, basis.transpose());
        }
        let pairs = Eigenpairs::of(&product(directions.as_ref(), directions.transpose()), count)?;
        let least = NEGLIGIBLE * pairs.values[0].max(1.0);
        let squares = &pairs.values[..pairs.values.partition_point(|&square| square > least)];
        let rotation = Mat::from_fn(squares.len(), count, |axis, at| {
            pairs.vectors[at][axis] / squares[axis].sqrt()
        });
        Ok(Self {
            table,
            axes: rotation * directions,
            variances: squares
                .iter()
                .map(|square| square / sample.len() as f64)
                .collect(),
        })
    }

    /// The variance along each component, descending and positive.
    pub fn variances(&self) -> &[f64] {
        &self.variances
    }

    /// The first `count` coordinates of these rows, row after row.
    ///
    /// # Panics
    /// If there are fewer components than `count`, or it is zero.
    pub fn project(&self, rows: &[u32], count: usize) -> Vec<f64> {
        self.table.project(rows, self.axes.subrows(0, count))
    }
}

impl Table {
    /// The products of `rows` with each row of `directions`, row after row.
    fn project(&self, rows: &[u32], directions: MatRef<'_, f64>) -> Vec<f64> {
        let count = directions.nrows();
        let offset = directions * ColRef::from_slice(&self.centring.shifts);
        let mut scores = vec![0.0; rows.len() * count];
        let blocks = scores.par_chunks_mut(BLOCK_ROWS * count);
        blocks
            .zip(rows.par_chunks(BLOCK_ROWS))
            .for_each(|(scores, rows)| {
                let mut scores = MatMut::from_column_major_slice_mut(scores, count, rows.len());
                if !self.features.is_sparse() {
                    return scores.copy_from(directions * self.dense_block(rows));
                }
                for (mut score, &row) in scores.col_iter_mut().zip(rows) {
                    score -= &offset;
                    for (column, value) in self.scaled_entries(row) {
                        faer::zip!(&mut score, directions.col(column))
                            .for_each(|faer::unzip!(sum, term)| *sum += value * *term);
                    }
                }
            });
        scores
    }

    /// One sum of `rows` for each row of `weights`.
    fn combine(&self, rows: &[u32], weights: MatRef<'_, f64>) -> Mat<f64> {
        let mut sums = Mat::zeros(weights.nrows(), self.features.columns());
        if !self.features.is_sparse() {
            for (number, rows) in rows.chunks(BLOCK_ROWS).enumerate() {
                let weights = weights.subcols(number * BLOCK_ROWS, rows.len());
                sums += weights * self.dense_block(rows).transpose();
            }
            return sums;
        }
        let weights = weights.to_owned();
        for (weights, &row) in weights.col_iter().zip(rows) {
            for (column, value) in self.scaled_entries(row) {
                faer::zip!(sums.col_mut(column), weights)
                    .for_each(|faer::unzip!(sum, term)| *sum += value * *term);
            }
        }
        let totals = &weights * Col::<f64>::ones(rows.len());
        for (mut sum, &shift) in sums.col_iter_mut().zip(&self.centring.shifts) {
            sum -= Scale(shift) * &totals;
        }
        sums
    }

    /// Rows of a dense table, centred, as columns.
    fn dense_block(&self, rows: &[u32]) -> Mat<f64> {
        let Centring { scales, shifts } = &self.centring;
        let (values, columns) = (self.features.values(), self.features.columns());
        Mat::from_fn(columns, rows.len(), |column, at| {
            values[rows[at] as usize * columns + column] * scales[column] - shifts[column]
        })
    }

    /// The stored values of a sparse row, scaled but not shifted.
    fn scaled_entries(&self, row: u32) -> impl Iterator<Item = (usize, f64)> + '_ {
        let Row::Sparse(columns, values) = self.features.row(row as usize) else {
            unreachable!("dense tables go through `dense_block`")
        };
        let columns = columns.iter().map(|&column| column as usize);
        columns
            .zip(values)
            .map(|(column, value)| (column, value * self.centring.scales[column]))
    }
}
