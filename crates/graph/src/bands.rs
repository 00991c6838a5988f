//! A square sparse matrix in single precision, laid out for many products with a few columns.

use rayon::prelude::*;
use semigraph_core::memory::prefetch;
use semigraph_core::vector::vectorised;

const BAND_ROWS: usize = 2048;
/// This many rows are taken in the order of their lengths, so that the CPU foresees where each ends.
const WINDOW: usize = 512;
/// How many entries ahead a product starts loading rows.
const LOOKAHEAD: usize = 48;
/// Smaller columns stay in the cache without help.
const CACHED_BYTES: usize = 2 << 20;

/// The matrix, in bands of rows.
#[derive(Debug)]
pub(crate) struct Bands(Vec<Band>);

#[derive(Debug)]
struct Band {
    /// Each row's place in the band, and its number of entries.
    rows: Vec<(u32, u32)>,
    entries: Vec<(u32, f32)>,
}

impl Bands {
    /// `write` appends a row's entries to a list, as `(column, value)`.
    pub(crate) fn new(rows: usize, write: impl Fn(usize, &mut Vec<(u32, f32)>) + Sync) -> Self {
        let band = |first: usize| {
            let mut written = Vec::new();
            let span = |row: usize| {
                let start = written.len();
                write(row, &mut written);
                ((row - first) as u32, start..written.len())
            };
            let mut spans: Vec<_> = (first..rows.min(first + BAND_ROWS)).map(span).collect();
            for window in spans.chunks_mut(WINDOW) {
                window.sort_by_key(|(_, span)| span.len());
            }
            let mut entries = Vec::with_capacity(written.len() + LOOKAHEAD);
            for (_, span) in &spans {
                entries.extend_from_slice(&written[span.clone()]);
            }
            entries.extend([(0, 0.0); LOOKAHEAD]);
            let rows = spans.iter().map(|(row, span)| (*row, span.len() as u32));
            let rows = rows.collect();
            Band { rows, entries }
        };
        let firsts = (0..rows).into_par_iter().step_by(BAND_ROWS);
        Self(firsts.map(band).collect())
    }

    /// Adds each row of this matrix × `right` to `start(row)`, and has `finish` put that into the same
    /// row of `result`. Mark both `#[inline(always)]`.
    pub(crate) fn multiply<const W: usize>(
        &self,
        right: &[[f32; W]],
        result: &mut [[f32; W]],
        start: impl Fn(usize) -> [f32; W] + Sync,
        finish: impl Fn(&mut [f32; W], [f32; W]) + Sync,
    ) {
        let is_cached = size_of_val(right) <= CACHED_BYTES;
        let bands = result.par_chunks_mut(BAND_ROWS).zip(&self.0).enumerate();
        bands.with_min_len(4).for_each(|(number, (result, band))| {
            vectorised(
                #[inline(always)]
                || {
                    let mut rest = &band.entries[..];
                    for &(row, length) in &band.rows {
                        let (own, coming) = (&rest[..length as usize], &rest[LOOKAHEAD..]);
                        let mut sums = start(number * BAND_ROWS + row as usize);
                        for (&(column, value), coming) in own.iter().zip(coming) {
                            if !is_cached {
                                prefetch(right, coming.0 as usize);
                            }
                            for (sum, term) in sums.iter_mut().zip(&right[column as usize]) {
                                *sum += value * term;
                            }
                        }
                        finish(&mut result[row as usize], sums);
                        rest = &rest[own.len()..];
                    }
                },
            );
        });
    }
}
