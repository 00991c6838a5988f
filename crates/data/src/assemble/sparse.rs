//! Features from a sparse matrix.

use itertools::Itertools;
use semigraph_core::Features;

use super::{Job, scaling};
use crate::error::{Result, refuse};
use crate::formats::Entry;
use crate::limits;
use crate::wording::counted;

/// Sorts, checks and scales the entries.
pub fn features(
    rows: usize,
    mut columns: usize,
    mut entries: Vec<Entry>,
    job: &mut Job,
) -> Result<Features> {
    if !job.options.ignore.is_empty() || job.options.id.is_some() {
        refuse!("`ignore` and `id` do not apply to a sparse matrix; leave them out");
    }
    entries.sort_by_key(|&(row, column, _)| (row, column));
    // SciPy and MATLAB add up repeated entries.
    entries.dedup_by(|later, kept| {
        let repeats = (later.0, later.1) == (kept.0, kept.1);
        kept.2 += if repeats { later.2 } else { 0.0 };
        repeats
    });
    entries.retain(|entry| entry.2 != 0.0);
    if let Some((row, column, value)) = entries
        .iter()
        .find(|entry| entry.2.is_nan() || entry.2.abs() > limits::MAGNITUDE)
    {
        refuse!(
            "row {}, column {} is {value:?}; a sparse matrix must hold numbers of at most {:e}",
            row + 1,
            u64::from(*column) + 1,
            limits::MAGNITUDE
        );
    }
    // Hashed features can have billions of columns, and later steps keep a number for each.
    if columns > entries.len().max(limits::COLUMNS) {
        let used = entries
            .iter()
            .map(|entry| entry.1)
            .sorted_unstable()
            .dedup()
            .collect_vec();
        entries
            .iter_mut()
            .for_each(|entry| entry.1 = used.partition_point(|&column| column < entry.1) as u32);
        job.notes.push(format!(
            "Left out {}.",
            counted(columns - used.len(), "empty column")
        ));
        columns = used.len();
    }
    scaling::rescale_sparse(&mut entries, rows, columns, job);
    let offsets = (0..=rows)
        .map(|row| entries.partition_point(|entry| (entry.0 as usize) < row))
        .collect();
    let (indices, values) = entries
        .into_iter()
        .map(|(_, column, value)| (column, value))
        .unzip();
    Ok(Features::sparse(columns, offsets, indices, values)?)
}
