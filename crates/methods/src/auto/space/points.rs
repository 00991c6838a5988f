//! A dense table in single precision.

use rayon::prelude::*;
use semigraph_core::Progress;
use semigraph_core::memory::{Aligned, prefetch};
use semigraph_core::vector::vectorised;
use semigraph_graph::algebra::Matrix;
use semigraph_graph::pca::spread_sample;

/// One point per row of the data.
#[derive(Debug)]
pub(in crate::auto) struct Points {
    rows: usize,
    width: usize,
    /// A row of [`LINE`] values then takes one cache line and not two.
    values: Aligned<f32>,
}

pub(super) const LINE: usize = 16;

/// A derived one would not be on huge pages.
impl Clone for Points {
    fn clone(&self) -> Self {
        Self::joined(&[(self, usize::MAX)])
    }
}

/// How many rows stand for all in means and variances.
pub(super) const SAMPLE: usize = 2048;
/// Rows are taken in blocks of a fixed size, so that threads change no bit.
const BLOCK_ROWS: usize = 512;

impl Points {
    /// Has `fill` write each row, which starts as zeros.
    pub fn from_fn(rows: usize, width: usize, fill: &(dyn Fn(usize, &mut [f32]) + Sync)) -> Self {
        let mut points = Self::zeros(rows, width);
        points.change(fill);
        points
    }

    /// Stacks what `compute` gives for each block of rows.
    pub fn from_blocks(
        rows: usize,
        width: usize,
        compute: &(dyn Fn(&[u32]) -> Matrix + Sync),
    ) -> Self {
        let (mut points, rows) = (Self::zeros(rows, width), every_row(rows));
        let blocks = points.values.par_chunks_mut(BLOCK_ROWS * width.max(1));
        (blocks.zip(rows.par_chunks(BLOCK_ROWS))).for_each(|(block, rows)| {
            let pairs = block.iter_mut().zip(compute(rows).values);
            pairs.for_each(|(slot, value)| *slot = value as f32);
        });
        points
    }

    /// The first so many columns of each of `parts`, side by side.
    pub fn joined(parts: &[(&Self, usize)]) -> Self {
        let widths = parts.iter().map(|(part, most)| part.width.min(*most));
        Self::from_fn(parts[0].0.rows, widths.sum(), &|row, slots| {
            let mut first = 0;
            for (part, most) in parts {
                let values = &part.row(row)[..part.width.min(*most)];
                slots[first..][..values.len()].copy_from_slice(values);
                first += values.len();
            }
        })
    }

    pub fn rows(&self) -> usize {
        self.rows
    }

    pub fn width(&self) -> usize {
        self.width
    }

    #[inline(always)]
    pub fn row(&self, row: usize) -> &[f32] {
        &self.values[row * self.width..][..self.width]
    }

    /// Starts loading the beginning of a row.
    #[inline(always)]
    pub fn prefetch(&self, row: usize) {
        for line in 0..self.width.div_ceil(LINE).min(4) {
            prefetch(&self.values, row * self.width + line * LINE);
        }
    }

    /// Calls `change` on each row.
    pub fn change(&mut self, change: &(dyn Fn(usize, &mut [f32]) + Sync)) {
        let rows = self.values.par_chunks_mut(self.width.max(1)).enumerate();
        (rows.with_min_len(BLOCK_ROWS)).for_each(|(row, values)| change(row, values));
    }

    /// Centres the rows and gives them unit length, so that distances measure angles about the mean.
    /// A row of zeros says nothing, and stays.
    pub fn angles(mut self) -> Self {
        let means = self.column_means(&spread_sample(self.rows, SAMPLE), |_, value| value);
        self.change(&|_, row| {
            vectorised(
                #[inline(always)]
                || {
                    if row.iter().all(|&value| value == 0.0) {
                        return;
                    }
                    (row.iter_mut().zip(&means)).for_each(|(value, mean)| *value -= mean);
                    let scale = squared_length(row).sqrt().max(1e-12).recip();
                    row.iter_mut().for_each(|value| *value *= scale);
                },
            );
        });
        self
    }

    /// Gives each column zero mean and unit variance.
    pub fn standardised(mut self) -> Self {
        let rows = every_row(self.rows);
        let means = self.column_means(&rows, |_, value| value);
        let squares = self.column_means(&rows, |column, value| (value - means[column]).powi(2));
        let scale = |square: &f32| square.sqrt().max(1e-6).recip();
        let scales: Vec<f32> = squares.iter().map(scale).collect();
        self.change(&|_, row| {
            for ((value, mean), scale) in row.iter_mut().zip(&means).zip(&scales) {
                *value = (*value - mean) * scale;
            }
        });
        self
    }

    /// Scales it to a mean squared row length of one.
    pub fn normalised(mut self) -> Self {
        let total: f32 = self
            .column_means(&spread_sample(self.rows, SAMPLE), |_, value| value * value)
            .iter()
            .sum();
        let scale = if total > 0.0 {
            total.sqrt().recip()
        } else {
            1.0
        };
        self.change(&|_, row| row.iter_mut().for_each(|value| *value *= scale));
        self
    }

    fn column_means(&self, rows: &[u32], term: impl Fn(usize, f32) -> f32) -> Vec<f32> {
        let mut sums = vec![0.0; self.width];
        for &row in rows {
            for (column, (sum, &value)) in sums.iter_mut().zip(self.row(row as usize)).enumerate() {
                *sum += f64::from(term(column, value));
            }
        }
        let mean = |sum: f64| (sum / rows.len() as f64) as f32;
        sums.into_iter().map(mean).collect()
    }

    fn zeros(rows: usize, width: usize) -> Self {
        Self {
            rows,
            width,
            values: Aligned::zeros(rows * width),
        }
    }
}

#[inline(always)]
fn squared_length(row: &[f32]) -> f32 {
    let (chunks, rest) = row.as_chunks::<8>();
    let mut lanes = [0.0; 8];
    for chunk in chunks {
        (lanes.iter_mut().zip(chunk)).for_each(|(lane, value)| *lane += value * value);
    }
    lanes.iter().sum::<f32>() + rest.iter().map(|value| value * value).sum::<f32>()
}

/// How many columns a copy of so many rows may have.
pub(in crate::auto) fn component_budget(rows: usize) -> usize {
    (40_000_000 / rows.max(1)).clamp(32, 1024)
}

pub(in crate::auto) fn every_row(rows: usize) -> Vec<u32> {
    (0..rows as u32).collect()
}

/// Stacks what `compute` gives for each block of `rows`, of which there is at least one.
pub(in crate::auto) fn in_blocks(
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

/// The sum of what `compute` gives for each block of `rows`, of which there is at least one.
pub(in crate::auto) fn sum_of_blocks(
    rows: &[u32],
    compute: &(dyn Fn(&[u32]) -> Matrix + Sync),
) -> Matrix {
    if rows.len() <= 2 * BLOCK_ROWS {
        return compute(rows);
    }
    let (first, second) = rows.split_at(rows.len() / 2);
    let (mut sum, other) = rayon::join(
        || sum_of_blocks(first, compute),
        || sum_of_blocks(second, compute),
    );
    sum.add_scaled(1.0, &other);
    sum
}
