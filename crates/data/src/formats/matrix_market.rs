//! Matrix Market, in its coordinate and array layouts.

use itertools::Itertools;
use semigraph_core::text::quoted;

use super::array::{Array, flipped};
use crate::error::{Result, refuse};
use crate::lines;

/// Whether the text starts with the banner.
pub fn recognises(text: &str) -> bool {
    text.starts_with('%')
        && text
            .trim_start_matches('%')
            .get(..12)
            .is_some_and(|word| word.eq_ignore_ascii_case("MatrixMarket"))
}

/// Reads its one matrix.
pub fn read(text: &str) -> Result<Array> {
    let mut lines = lines::numbered(text)
        .map(|(number, line)| (number, line.trim()))
        .filter(|(_, line)| !line.is_empty());
    let banner = lines.next().unwrap_or_default().1.to_lowercase();
    let (is_sparse, is_pattern, is_symmetric) = match banner.split_whitespace().collect_vec()[..] {
        [
            _,
            "matrix",
            layout @ ("coordinate" | "array"),
            field @ ("real" | "double" | "integer" | "unsigned-integer" | "pattern"),
            symmetry @ ("general" | "symmetric"),
        ] => (
            layout == "coordinate",
            field == "pattern",
            symmetry == "symmetric",
        ),
        _ => {
            refuse!(at 1, "only real, integer or pattern matrices that are general or symmetric can be read; the banner \
                            should be like \"%%MatrixMarket matrix coordinate real general\"")
        }
    };
    let mut lines = lines.filter(|(_, line)| !line.starts_with('%'));
    let Some((size_line, sizes)) = lines.next() else {
        refuse!("the file ends before the matrix's size; save it again")
    };
    let sizes: Option<Vec<usize>> = sizes
        .split_whitespace()
        .map(|size| size.parse::<u32>().ok().map(|size| size as usize))
        .collect();
    let (rows, columns, declared) = match (sizes.as_deref(), is_sparse) {
        (Some(&[rows, columns, ..]), _) if is_symmetric && rows != columns => {
            refuse!(at size_line, "a symmetric matrix must be square")
        }
        (Some(&[rows, columns, entries]), true) => (rows, columns, entries),
        (Some(&[side, _]), false) if is_symmetric => (side, side, side * (side + 1) / 2),
        (Some(&[rows, columns]), false) => (rows, columns, rows * columns),
        _ => {
            refuse!(at size_line, "expected the numbers of rows, columns and, for coordinates, entries")
        }
    };

    let (mut entries, mut negative_line) = (Vec::new(), None);
    let (mut next_row, mut next_column) = (0, 0);
    for (number, line) in lines {
        let mut words = line.split_ascii_whitespace();
        let mut index = |size| {
            words
                .next()?
                .parse::<u32>()
                .ok()?
                .checked_sub(1)
                .filter(|&index| (index as usize) < size)
        };
        let position = if is_sparse {
            index(rows).zip(index(columns))
        } else {
            Some((next_row, next_column))
        };
        let value = if is_pattern {
            Some(1.0)
        } else {
            words.next().and_then(|word| word.parse::<f64>().ok())
        };
        let (Some((row, column)), Some(value), None) = (position, value, words.next()) else {
            refuse!(at number, "{} is not an entry of this {rows} by {columns} matrix; rows and columns count from 1", quoted(line));
        };
        negative_line = negative_line.or((value < 0.0).then_some(number));
        entries.push((row, column, value));
        next_row += 1;
        if !is_sparse && next_row as usize == rows {
            next_column += 1;
            next_row = if is_symmetric { next_column } else { 0 };
        }
    }
    if entries.len() != declared {
        refuse!(at size_line, "{declared} entries are declared, but {} follow; the file may be cut short", entries.len());
    }
    if is_symmetric {
        let mirrored = entries.iter().filter(|entry| entry.0 != entry.1);
        entries.extend(flipped(mirrored.copied().collect()));
    }
    let array = if is_sparse {
        Array::sparse("matrix", rows, columns, entries).map_err(|error| error.at(size_line))?
    } else {
        entries.sort_by_key(|entry| entry.1 as usize * rows + entry.0 as usize);
        let values = entries.iter().map(|entry| entry.2).collect_vec();
        Array::from_columns("matrix", rows, columns, &values)
    };
    Ok(Array {
        negative_line,
        ..array
    })
}
