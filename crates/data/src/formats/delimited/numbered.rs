//! Headers whose names are numbers: pandas's `0,1,2`, years or wavelengths.

use itertools::Itertools;

use super::sniff::{Record, is_word};
use crate::error::{Result, refuse};
use crate::table::Decimal;

/// Fewer rows say too little about what a row of data looks like.
const FEWEST_ROWS: usize = 10;

/// Whether the evenly rising numbers of `record` name the columns. An unclear case is an error.
pub fn names_columns(record: &Record, below: &[&Record]) -> Result<bool> {
    let names = numbers(record);
    let width = record.fields.len();
    let has_corner = record.fields[0].is_empty();
    let has_words = record.fields.iter().any(|field| is_word(field));
    if !rises_evenly(&names) {
        return Ok(false);
    }
    let counts = names[0].1 == 0.0 && names[1].1 == 1.0;
    if counts && (names.len() > 3 || (has_corner && width > 2)) {
        return Ok(true);
    }
    if below.len() < FEWEST_ROWS {
        return Ok(false);
    }
    let values = |column: usize| {
        below
            .iter()
            .filter_map(move |row| Decimal::parse_either(row.fields.get(column)?))
    };
    // `0 1 2` is also an edge, but vertices are not fractions.
    let is_measured = |&(column, _): &(usize, f64)| {
        2 * values(column).filter(|value| value.fract() != 0.0).count() > below.len()
    };
    let is_far_out = |&(column, name): &(usize, f64)| {
        values(column)
            .minmax()
            .into_option()
            .is_some_and(|(least, most)| name < 2.0 * least - most || name > 2.0 * most - least)
    };
    if counts && names[..2].iter().any(is_measured) {
        return Ok(true);
    }
    if names.len() < 3 || width < 4 || below.iter().any(|row| rises_evenly(&numbers(row))) {
        return Ok(false);
    }
    if names.iter().all(is_far_out) || (counts && has_words) {
        return Ok(true);
    }
    if has_words {
        refuse!(at record.lines.start + 1, "this row's numbers rise evenly and its words occur nowhere below, so it may be names or data; set " header " to true or false");
    }
    Ok(false)
}

/// The numbers of a record, with their columns.
fn numbers(record: &Record) -> Vec<(usize, f64)> {
    let fields = record.fields.iter().enumerate();
    fields
        .filter_map(|(column, field)| Some((column, Decimal::parse_either(field)?)))
        .collect()
}

fn rises_evenly(numbers: &[(usize, f64)]) -> bool {
    let mut steps = numbers.windows(2).map(|pair| pair[1].1 - pair[0].1);
    steps
        .next()
        .is_some_and(|first| first > 0.0 && steps.all(|step| (step - first).abs() < 1e-6 * first))
}
