//! The two columns of a table that may be the ends of edges, with their names numbered.

use std::borrow::Cow;

use rayon::prelude::*;
use semigraph_core::memory::zeros;

use super::spelling::canonical_name;
use crate::numbering::Numbering;
use crate::table::{Cell, Profile, Table};
use crate::vocabulary::{ID, SOURCE, TARGET};

/// The names in the columns of source and target.
pub struct Ends {
    /// Each row's source and target, as positions in [`Self::names`].
    pub pairs: Vec<[u32; 2]>,
    /// The different names; one may be blank.
    pub names: Vec<String>,
}

impl Ends {
    /// Numbers the names.
    pub fn of(table: &Table, profiles: &[Profile]) -> Self {
        let (columns, count) = (columns(table), 2 * table.rows());
        // Such numbers can stand for their spelling, and a bit for each takes little memory.
        let are_indices = columns.iter().all(|&column| {
            let profile = &profiles[column];
            profile.is_whole(table.rows())
                && !table.has_odd_numbers(column)
                && profile.least >= 0.0
                && profile.most < 64.0 * count as f64
        });
        if are_indices {
            let [source, target] = columns.map(|column| profiles[column].most as usize);
            return Self::of_indices(table, columns, source.max(target));
        }
        // Among numbers `NA` is a gap; among words it may be a name.
        let are_numbers = columns.map(|column| profiles[column].texts == 0);
        let name = |at: usize| match table.cell(at / 2, columns[at % 2]) {
            Cell::Missing(_) if are_numbers == [true; 2] => Cow::from(""),
            _ => canonical_name(table.tidied(at / 2, columns[at % 2])),
        };
        let Numbering { codes, firsts } = Numbering::of(count, name);
        let firsts = firsts.into_par_iter().with_min_len(1 << 12);
        Self {
            pairs: bytemuck::cast_vec(codes),
            names: firsts.map(name).map(Cow::into_owned).collect(),
        }
    }

    /// Ranks the numbers by counting bits, which for millions of vertices still fit the cache.
    fn of_indices(table: &Table, columns: [usize; 2], most: usize) -> Self {
        let end = |row: &[f64], side: usize| row[columns[side]] as i64 as usize;
        let mut present = vec![0_u64; most / 64 + 1];
        for row in table.cells.chunks_exact(table.width) {
            for end in [end(row, 0), end(row, 1)] {
                present[end / 64] |= 1 << (end % 64);
            }
        }
        let (mut numbers, mut words) = (Vec::new(), Vec::with_capacity(present.len()));
        for (start, bits) in (0_usize..).step_by(64).zip(present) {
            words.push((numbers.len() as u32, bits));
            let mut rest = bits;
            while rest != 0 {
                numbers.push(start + rest.trailing_zeros() as usize);
                rest &= rest - 1;
            }
        }
        let rank = |end: usize| {
            let (before, bits) = words[end / 64];
            before + (bits & ((1 << (end % 64)) - 1)).count_ones()
        };
        let mut pairs = zeros(table.rows());
        let rows = (&mut pairs, table.cells.par_chunks_exact(table.width)).into_par_iter();
        rows.with_min_len(1 << 14)
            .for_each(|(pair, row)| *pair = [rank(end(row, 0)), rank(end(row, 1))]);
        let numbers = numbers.par_iter().with_min_len(1 << 12);
        Self {
            pairs,
            names: numbers.map(usize::to_string).collect(),
        }
    }

    /// Whether a name of one row stands in no other.
    pub fn is_lone(&self, code: u32) -> bool {
        self.pairs
            .iter()
            .filter(|pair| pair.contains(&code))
            .nth(1)
            .is_none()
    }

    /// Whether a name is both a source and a target.
    pub fn meet(&self) -> bool {
        let mut seen = vec![[false; 2]; self.names.len()];
        (0..).zip(self.pairs.as_flattened()).any(|(at, &code)| {
            seen[code as usize][at % 2] = true;
            seen[code as usize] == [true; 2]
        })
    }

    /// Whether two rows have the same source.
    pub fn sources_repeat(&self) -> bool {
        let mut seen = vec![false; self.names.len()];
        let mut sources = self.pairs.iter().map(|pair| pair[0] as usize);
        sources.any(|source| std::mem::replace(&mut seen[source], true))
    }
}

/// The columns of source and target: named ones in a narrow table, or else the first two after any index.
pub fn columns(table: &Table) -> [usize; 2] {
    let named = [SOURCE, TARGET].map(|names| {
        (0..table.width).find(|&column| table.is_named(column, |name| names.hold(name)))
    });
    if let ([Some(source), Some(target)], ..=3) = (named, table.width) {
        return [source, target];
    }
    let first = usize::from(table.width > 2 && is_index(table, 0));
    [first, first + 1]
}

/// Whether a column is the index that pandas or R put before the edges.
pub fn is_index(table: &Table, column: usize) -> bool {
    column == 0 && table.is_named(0, |name| name.is_empty() || ID.hold(name))
}
