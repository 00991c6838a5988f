//! Products with a matrix whose entries lie all over it, as those of a social network do.
//!
//! Row by row, each entry would cost a trip to main memory. Here a band of the result stays in the
//! cache, while the entries come in the order of their columns and so read the input once through.

use rayon::prelude::*;
use semigraph_core::Buckets;
use semigraph_core::memory::prefetch;
use semigraph_core::vector::vectorised;

use crate::algebra::panel::{PanelRow, add_scaled};

/// The rows of a band.
pub(super) const BAND_ROWS: usize = 1 << 17;
/// The order of so many neighbouring columns does not matter.
const NEAR_COLUMNS: u32 = 1 << 10;
/// How many entries ahead a product starts loading rows.
const LOOKAHEAD: usize = 24;

/// By band, the entries as `(row in the band, column, value)`.
#[derive(Debug)]
pub(super) struct Scattered(Vec<Vec<(u32, u32, f64)>>);

impl Scattered {
    /// The square matrix in which `entries` gives each row's columns and values.
    pub(super) fn new<'a>(
        rows: usize,
        entries: impl Fn(usize) -> (&'a [u32], &'a [f64]) + Sync,
    ) -> Self {
        let band = |first: usize| {
            let of_row = |row: usize| {
                let ((columns, values), place) = (entries(row), (row - first) as u32);
                let entries = columns.iter().zip(values);
                entries.map(move |(&at, &value)| (at / NEAR_COLUMNS, (place, at, value)))
            };
            let all = (first..rows.min(first + BAND_ROWS)).flat_map(of_row);
            Buckets::new(rows.div_ceil(NEAR_COLUMNS as usize), all).into_items()
        };
        let firsts = (0..rows).into_par_iter().step_by(BAND_ROWS);
        Self(firsts.map(band).collect())
    }

    /// Sets `result` to the product's rows in the band of this `number`.
    pub(super) fn multiply<const W: usize>(
        &self,
        number: usize,
        input: &[PanelRow<W>],
        result: &mut [PanelRow<W>],
    ) {
        let entries = &self.0[number][..];
        result.fill([0.0; W]);
        vectorised(
            #[inline(always)]
            || {
                for (at, &(row, column, value)) in entries.iter().enumerate() {
                    if let Some(&(row, column, _)) = entries.get(at + LOOKAHEAD) {
                        prefetch(input, column as usize);
                        prefetch(result, row as usize);
                    }
                    add_scaled(&mut result[row as usize], value, &input[column as usize]);
                }
            },
        );
    }
}
