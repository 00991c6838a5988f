//! The squared Euclidean distances from a few rows to one other, with a vector lane for each row.
//!
//! The sums run in the order of [`Space::sum`](super::Space), and so have its bits: the further terms
//! of sparse rows are zeros.

use std::ops::Range;

use semigraph_core::{Features, Row};

use super::{LANES, sum_of_lanes};

/// The rows of a band.
pub(crate) const BAND: usize = 16;

/// Some rows, stored by column.
pub(crate) struct Band {
    /// The columns in which any of them stores a value, ascending.
    columns: Vec<usize>,
    values: Vec<[f64; BAND]>,
}

impl Band {
    pub(crate) fn new(features: &Features, rows: Range<usize>) -> Self {
        let entries = rows.clone().flat_map(|row| features.row(row).entries());
        let mut columns: Vec<usize> = entries.map(|(column, _)| column).collect();
        columns.sort();
        columns.dedup();
        let mut values = vec![[0.0; BAND]; columns.len()];
        for (at, row) in rows.enumerate() {
            for (column, value) in features.row(row).entries() {
                values[columns.partition_point(|&other| other < column)][at] = value;
            }
        }
        Self { columns, values }
    }

    #[inline(always)]
    pub(crate) fn squared_distances(&self, other: Row<'_>) -> [f64; BAND] {
        let mut lanes = [[0.0; BAND]; LANES];
        match other {
            Row::Dense(other) => {
                for (lane, total) in lanes.iter_mut().enumerate() {
                    let mut sums = [0.0; BAND];
                    for column in (lane..other.len()).step_by(LANES) {
                        add_squares(&mut sums, &self.values[column], other[column]);
                    }
                    *total = sums;
                }
            }
            Row::Sparse(columns, values) => {
                let mut at = 0;
                for (&column, &value) in columns.iter().zip(values) {
                    let column = column as usize;
                    while let Some(&earlier) = self.columns.get(at).filter(|&&own| own < column) {
                        add_squares(&mut lanes[earlier % LANES], &self.values[at], 0.0);
                        at += 1;
                    }
                    let is_shared = self.columns.get(at) == Some(&column);
                    let own = if is_shared {
                        &self.values[at]
                    } else {
                        &[0.0; BAND]
                    };
                    add_squares(&mut lanes[column % LANES], own, value);
                    at += usize::from(is_shared);
                }
                for (column, own) in self.columns[at..].iter().zip(&self.values[at..]) {
                    add_squares(&mut lanes[column % LANES], own, 0.0);
                }
            }
        }
        let mut totals = [0.0; BAND];
        for (at, total) in totals.iter_mut().enumerate() {
            let [a, b, c, d, e, f, g, h] = &lanes;
            *total = sum_of_lanes([a[at], b[at], c[at], d[at], e[at], f[at], g[at], h[at]]);
        }
        totals
    }
}

#[inline(always)]
fn add_squares(sums: &mut [f64; BAND], own: &[f64; BAND], other: f64) {
    for (sum, own) in sums.iter_mut().zip(own) {
        *sum += (own - other) * (own - other);
    }
}
