//! Products with centred rows. Centring would fill the zeros of sparse data, so it is done afterwards.

use std::sync::Arc;

use faer::{Col, ColRef, Mat, MatRef, Scale};
use rayon::prelude::*;
use semigraph_core::Features;

use super::Matrix;

/// Features seen through the map x ↦ x × scale − shift of each column.
#[derive(Debug, Clone)]
pub(crate) struct CentredRows {
    pub features: Arc<Features>,
    pub scales: Vec<f64>,
    pub shifts: Vec<f64>,
}

/// Rows are multiplied in blocks of a fixed size, so that threads change no bit.
const BLOCK_ROWS: usize = 512;

impl CentredRows {
    /// The products of `rows` with each row of `directions`.
    pub fn project(&self, rows: &[u32], directions: MatRef<'_, f64>) -> Matrix {
        let count = directions.nrows();
        let offset = directions * ColRef::from_slice(&self.shifts);
        let mut scores = vec![0.0; rows.len() * count];
        let blocks = scores.par_chunks_mut(BLOCK_ROWS * count);
        let blocks = blocks.zip(rows.par_chunks(BLOCK_ROWS));
        blocks.for_each(|(scores, rows)| {
            let mut scores = faer::MatMut::from_column_major_slice_mut(scores, count, rows.len());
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
        Matrix::new(rows.len(), count, scores)
    }

    /// One sum of `rows` for each row of `weights`.
    pub fn combine(&self, rows: &[u32], weights: MatRef<'_, f64>) -> Mat<f64> {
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
        for (mut sum, &shift) in sums.col_iter_mut().zip(&self.shifts) {
            sum -= Scale(shift) * &totals;
        }
        sums
    }

    /// Rows of a dense table, centred, as columns.
    fn dense_block(&self, rows: &[u32]) -> Mat<f64> {
        let (scales, shifts) = (&self.scales, &self.shifts);
        let (values, columns) = (self.features.values(), self.features.columns());
        Mat::from_fn(columns, rows.len(), |column, at| {
            values[rows[at] as usize * columns + column] * scales[column] - shifts[column]
        })
    }

    /// The stored values of a sparse row, scaled but not shifted.
    fn scaled_entries(&self, row: u32) -> impl Iterator<Item = (usize, f64)> + '_ {
        let entries = self.features.row(row as usize).entries();
        entries.map(|(column, value)| (column, value * self.scales[column]))
    }
}
