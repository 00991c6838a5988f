//! The encoder of a sparse matrix, which stays sparse.

use itertools::Itertools;
use rayon::prelude::*;
use semigraph_core::Features;

use super::{Encoder, Fill, Numeric, scaling};
use crate::error::{Result, refuse};
use crate::table::Profile;
use crate::{DataError, Note, Scaling, limits};

impl Encoder {
    /// Learns which columns to keep, and their scales. Means stay, which keeps the zeros and
    /// changes no Euclidean distance.
    pub(crate) fn fit_sparse(matrix: &Features, scaling: Scaling, notes: &mut Vec<Note>) -> Self {
        let (rows, stored) = (matrix.rows(), matrix.values().len());
        // Hashed features can have billions of columns, and later steps keep a number for each.
        let mut positions = Vec::new();
        if matrix.columns() > stored.max(limits::COLUMNS) {
            let used = (0..rows).flat_map(|row| matrix.row(row).entries());
            positions.extend(used.map(|entry| entry.0).sorted_unstable().dedup());
            notes.push(Note::EmptyColumns(matrix.columns() - positions.len()));
        } else {
            positions.extend(0..matrix.columns());
        }
        let plain = |position| Numeric {
            position,
            spread: 1.0,
            ..Numeric::default()
        };
        let numeric = positions.into_iter().map(plain).collect();
        let mut encoder = Self {
            numeric,
            ..Self::default()
        };
        let columns = encoder.numeric.len();
        // Rare words and the like would be blown up by their small deviation.
        if scaling == Scaling::None || (scaling == Scaling::Auto && 2 * stored <= rows * columns) {
            return encoder;
        }

        let all = || (0..rows).flat_map(|row| encoder.kept(matrix, row));
        let (mut profiles, mut squares) = (vec![Profile::default(); columns], Vec::new());
        all().for_each(|(column, value)| profiles[column].add(value));
        for profile in &mut profiles {
            let zeros = rows - profile.numbers;
            if zeros > 0 {
                profile.add(0.0);
            }
            profile.numbers = rows;
            squares.push(zeros as f64 * (profile.mean() / profile.range()).powi(2));
        }
        if scaling == Scaling::Auto && !scaling::are_uneven(profiles.iter().map(Profile::range)) {
            return encoder;
        }
        notes.push(Note::Standardised(scaling));
        for (column, value) in all() {
            squares[column] +=
                ((value - profiles[column].mean()) / profiles[column].range()).powi(2);
        }
        for (own, profile, squares) in itertools::izip!(&mut encoder.numeric, profiles, squares) {
            if profile.range() > 0.0 {
                own.spread = scaling::spread(profile.range(), squares, rows);
            }
        }
        encoder
    }

    /// The features of new rows of a sparse matrix. Columns that it had not kept are left out.
    pub fn transform_sparse(&self, matrix: &Features) -> Result<Features, DataError> {
        self.padded_sparse(matrix, 0)
    }

    /// The features of a sparse matrix, and then so many `extra` empty rows.
    pub(crate) fn padded_sparse(&self, matrix: &Features, extra: usize) -> Result<Features> {
        let is_columnar = |own: &Numeric| own.centre != 0.0 || !own.name.is_empty();
        if !self.are_all_numeric() || self.numeric.iter().any(is_columnar) {
            refuse!("the features were made from a table, so new rows must be a table too");
        }
        let kept = self.numeric.iter().map(|own| (own.position, own.spread));
        if extra == 0 && matrix.is_sparse() && kept.eq((0..matrix.columns()).map(|at| (at, 1.0))) {
            return Ok(matrix.clone());
        }
        let fill = |row, entries: &mut Vec<_>| {
            let scaled = |(at, value): (usize, f64)| (at as u32, value / self.numeric[at].spread);
            if row < matrix.rows() {
                entries.extend(self.kept(matrix, row).map(scaled));
            }
        };
        Ok(self.measured(self::matrix(
            matrix.rows() + extra,
            self.numeric.len(),
            &fill,
        )?))
    }

    /// A row's entries, with columns numbered as features.
    fn kept(&self, matrix: &Features, row: usize) -> impl Iterator<Item = (usize, f64)> {
        matrix
            .row(row)
            .entries()
            .filter_map(|(position, value)| match self.numeric.get(position) {
                Some(own) if own.position == position => Some((position, value)),
                _ => Some((
                    self.numeric
                        .binary_search_by_key(&position, |own| own.position)
                        .ok()?,
                    value,
                )),
            })
    }
}

/// A sparse matrix, filled on every core.
pub(super) fn matrix(rows: usize, width: usize, fill: Fill) -> Result<Features> {
    const BLOCK: usize = 256;
    let block = |start: usize| {
        let (mut entries, mut ends) = (Vec::new(), Vec::new());
        for row in start..rows.min(start + BLOCK) {
            fill(row, &mut entries);
            ends.push(entries.len());
        }
        (entries, ends)
    };
    let (mut offsets, mut stored) = (vec![0], (Vec::new(), Vec::new()));
    // A few blocks at a time, so that the matrix is never held twice.
    for starts in (0..rows)
        .step_by(BLOCK)
        .collect_vec()
        .chunks(4 * rayon::current_num_threads())
    {
        for (entries, ends) in starts.par_iter().map(|&at| block(at)).collect::<Vec<_>>() {
            offsets.extend(ends.iter().map(|end| stored.0.len() + end));
            stored.extend(entries);
        }
    }
    Ok(Features::sparse(width, offsets, stored.0, stored.1)?)
}
