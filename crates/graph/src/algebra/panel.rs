//! Tall matrices of a few columns, and passes over their rows on threads and vector units.
//!
//! A column is a vector lane, and rows are summed in fixed blocks in a fixed order, so neither the
//! instruction set nor the number of threads changes a bit.

use std::array::from_fn;
use std::ops::{Deref, DerefMut};

use rayon::prelude::*;
use semigraph_core::memory::Aligned;
use semigraph_core::vector::vectorised;

/// One row.
pub(crate) type PanelRow<const W: usize> = [f64; W];

/// The most columns that are solved together.
pub(crate) const WIDEST: usize = 32;

/// The rows in one task.
pub(crate) const BLOCK_ROWS: usize = 4096;

/// A matrix whose rows straddle no more cache lines than they must.
#[derive(Debug)]
pub(crate) struct Panel<const W: usize>(Aligned);

/// The number of lanes in which `columns` are solved.
pub(crate) fn width_for(columns: usize) -> usize {
    let fitting = [2, 4, 8, 12, 16, 20, 28]
        .into_iter()
        .find(|&width| width >= columns);
    fitting.unwrap_or(WIDEST)
}

/// Calls `step` with each row's number and that row of every output, and adds up what it returns.
/// Mark `step` `#[inline(always)]`, or it is not compiled for the vector unit.
pub(crate) fn pass<const W: usize, const N: usize>(
    outputs: [&mut [PanelRow<W>]; N],
    step: impl Fn(usize, [&mut PanelRow<W>; N]) -> PanelRow<W> + Sync,
) -> PanelRow<W> {
    let count = outputs[0].len().div_ceil(BLOCK_ROWS);
    let mut chunks = outputs.map(|output| output.chunks_mut(BLOCK_ROWS));
    let blocks: Vec<[&mut [PanelRow<W>]; N]> = (0..count)
        .map(|_| from_fn(|output| chunks[output].next().expect("outputs of equal length")))
        .collect();
    let sum_block = |(number, mut block): (usize, [&mut [PanelRow<W>]; N])| {
        vectorised(
            #[inline(always)]
            || {
                let mut total = [0.0; W];
                for row in 0..block[0].len() {
                    let rows = block.each_mut().map(|output| &mut output[row]);
                    add_scaled(&mut total, 1.0, &step(number * BLOCK_ROWS + row, rows));
                }
                total
            },
        )
    };
    let totals: Vec<PanelRow<W>> = blocks.into_par_iter().enumerate().map(sum_block).collect();
    total(&totals)
}

/// The sum of these rows, in their order.
pub(crate) fn total<const W: usize>(rows: &[PanelRow<W>]) -> PanelRow<W> {
    from_fn(|lane| rows.iter().map(|row| row[lane]).sum())
}

/// The row whose lanes `value` gives. Unlike [`from_fn`] it is always inlined.
#[inline(always)]
pub(crate) fn each<const W: usize>(value: impl Fn(usize) -> f64) -> PanelRow<W> {
    let mut row = [0.0; W];
    for (lane, slot) in row.iter_mut().enumerate() {
        *slot = value(lane);
    }
    row
}

#[inline(always)]
pub(crate) fn add_scaled<const W: usize>(sum: &mut PanelRow<W>, factor: f64, term: &PanelRow<W>) {
    *sum = each(|lane| sum[lane] + factor * term[lane]);
}

/// Σ weight × `matrix[target]`.
#[inline(always)]
pub(crate) fn gather<const W: usize>(
    (targets, weights): (&[u32], &[f64]),
    matrix: &[PanelRow<W>],
) -> PanelRow<W> {
    let mut total = [0.0; W];
    for (&target, &weight) in targets.iter().zip(weights) {
        add_scaled(&mut total, weight, &matrix[target as usize]);
    }
    total
}

/// The largest absolute value.
#[inline(always)]
pub(crate) fn magnitude(values: &[f64]) -> f64 {
    values.iter().fold(0.0, |most, value| value.abs().max(most))
}

/// A sum in eight interleaved parts, which the compiler can vectorise.
pub(crate) fn sum(values: &[f64]) -> f64 {
    let (rows, rest) = values.as_chunks::<8>();
    let mut parts = [0.0; 8];
    for row in rows {
        add_scaled(&mut parts, 1.0, row);
    }
    parts.iter().chain(rest).sum()
}

impl<const W: usize> Panel<W> {
    pub(crate) fn zeros(rows: usize) -> Self {
        Self(Aligned::zeros(rows * W))
    }
}

impl<const W: usize> Deref for Panel<W> {
    type Target = [PanelRow<W>];

    #[inline(always)]
    fn deref(&self) -> &Self::Target {
        self.0.as_chunks().0
    }
}

impl<const W: usize> DerefMut for Panel<W> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut Self::Target {
        self.0.as_chunks_mut().0
    }
}
