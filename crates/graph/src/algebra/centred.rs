//! Products with centred rows. Centring would fill the zeros of sparse data, so it is done afterwards.

use std::sync::Arc;

use rayon::prelude::*;
use semigraph_core::Features;
use semigraph_core::vector::add_scaled;

use super::Matrix;
use super::products::{rows_times, rows_transposed_times};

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
    /// Whether the rows are so sparse that filling in their zeros would slow the products down.
    pub fn is_sparse(&self) -> bool {
        16 * self.features.values().len() < self.features.rows() * self.features.columns()
    }

    /// The products of `rows` with each column of `directions`.
    pub fn project(&self, rows: &[u32], directions: &Matrix) -> Matrix {
        if !self.is_sparse() {
            let mut scores = Matrix::zeros(rows.len(), directions.columns());
            let blocks = (scores.values).par_chunks_mut(BLOCK_ROWS * directions.columns());
            (blocks.zip(rows.par_chunks(BLOCK_ROWS))).for_each(|(scores, rows)| {
                scores.copy_from_slice(&self.dense_block(rows).times(directions).values)
            });
            return scores;
        }
        let mut scores = rows_times(rows.len(), |at| self.scaled_entries(rows[at]), directions);
        let offset = Matrix::new(1, self.shifts.len(), self.shifts.clone()).times(directions);
        (scores.iter_mut()).for_each(|score| add_scaled(score, -1.0, &offset.values));
        scores
    }

    /// One sum of `rows`, as a column, for each column of `weights`.
    pub fn combine(&self, rows: &[u32], weights: &Matrix) -> Matrix {
        if !self.is_sparse() {
            return self.combine_dense(rows, &weights.values);
        }
        let entries = |at: usize| self.scaled_entries(rows[at]);
        let mut sums = rows_transposed_times(self.features.columns(), entries, weights);
        let means = weights.column_means();
        for (sum, shift) in sums.iter_mut().zip(&self.shifts) {
            add_scaled(sum, -shift * rows.len() as f64, &means);
        }
        sums
    }

    fn combine_dense(&self, rows: &[u32], weights: &[f64]) -> Matrix {
        let (count, half) = (weights.len() / rows.len(), rows.len() / 2);
        if rows.len() <= BLOCK_ROWS {
            return self.dense_block(rows).transposed_times(&Matrix::new(
                rows.len(),
                count,
                weights.into(),
            ));
        }
        let (mut sums, rest) = rayon::join(
            || self.combine_dense(&rows[..half], &weights[..half * count]),
            || self.combine_dense(&rows[half..], &weights[half * count..]),
        );
        sums.add_scaled(1.0, &rest);
        sums
    }

    fn dense_block(&self, rows: &[u32]) -> Matrix {
        let mut block = Matrix::zeros(rows.len(), self.shifts.len());
        for (values, &row) in block.iter_mut().zip(rows) {
            self.scaled_entries(row)
                .for_each(|(column, value)| values[column] = value);
            add_scaled(values, -1.0, &self.shifts);
        }
        block
    }

    /// The stored values of a row, scaled but not shifted.
    #[inline(always)]
    fn scaled_entries(&self, row: u32) -> impl Iterator<Item = (usize, f64)> + '_ {
        let entries = self.features.row(row as usize).entries();
        entries.map(|(column, value)| (column, value * self.scales[column]))
    }
}
