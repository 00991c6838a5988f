//! Equal rows are searched once. Otherwise a group of them would cost the square of its size.

use rayon::prelude::*;
use semigraph_core::{Buckets, Features, Row};

use super::{mix, offer};
use crate::Neighbour;

pub(super) struct Duplicates {
    /// The lowest row of each group of equal rows, ascending.
    pub(super) distinct: Vec<u32>,
    /// By row: the lowest row that equals it.
    pub(super) originals: Vec<u32>,
}

impl Duplicates {
    pub(super) fn of(features: &Features) -> Self {
        let rows = (0..features.rows()).into_par_iter().with_min_len(256);
        let keyed = |row| (hash(features.row(row)), row as u32);
        let mut hashed: Vec<(u64, u32)> = rows.map(keyed).collect();
        hashed.par_sort_unstable();
        let mut originals = vec![0; features.rows()];
        for group in hashed.chunk_by(|a, b| a.0 == b.0) {
            let first = group[0].1;
            for &(_, row) in group {
                // A row that only shares the hash counts as distinct, which is always safe.
                let equal =
                    row == first || features.row(row as usize) == features.row(first as usize);
                originals[row as usize] = if equal { first } else { row };
            }
        }
        let distinct = (0..)
            .zip(&originals)
            .filter(|(row, original)| row == *original);
        Self {
            distinct: distinct.map(|(row, _)| row).collect(),
            originals,
        }
    }

    /// The `k` nearest of every row, from the `k` nearest of each distinct row among those.
    pub(super) fn expand(&self, lists: Vec<Neighbour>, k: usize) -> Vec<Neighbour> {
        let rows = self.originals.len();
        if self.distinct.len() == rows {
            return lists;
        }
        let copies = Buckets::new(rows, self.originals.iter().copied().zip(0..));
        let mut expanded = vec![Neighbour::NONE; rows * k];
        let by_row = expanded.par_chunks_mut(k).zip(&self.originals).enumerate();
        by_row.for_each(|(row, (list, &original))| {
            let place = self.distinct.partition_point(|&other| other < original);
            let own = Neighbour {
                separation: 0.0,
                row: original,
            };
            let found = lists[place * k..][..k]
                .iter()
                .take_while(|&&other| other != Neighbour::NONE);
            for group in [&own].into_iter().chain(found) {
                for &copy in copies.get(group.row as usize) {
                    let mut other = *group;
                    other.row = copy;
                    if copy as usize != row && !offer(list, other) {
                        break;
                    }
                }
            }
        });
        expanded
    }
}

fn hash(row: Row) -> u64 {
    // Adding zero turns -0.0 into 0.0. The terms are independent, so that they overlap in the CPU.
    let term = |(column, value): (usize, f64)| {
        let salt = (column as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        mix((value + 0.0).to_bits().wrapping_add(salt))
    };
    row.entries().map(term).fold(0, u64::wrapping_add)
}
