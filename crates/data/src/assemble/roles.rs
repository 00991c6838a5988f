//! Which column of a table holds the labels, and which only name the rows.

use std::collections::HashSet;

use itertools::Itertools;
use rayon::prelude::*;

use crate::error::{Result, refuse};
use crate::numbering::Numbering;
use crate::table::Table;
use crate::vocabulary::{
    ID, LABEL, LIKELY_ID, LIKELY_LABEL, is_unnamed, may_name_an_id, names_an_id,
};
use crate::{Reason, Role};

/// More different values than this do not look like classes.
const MOST_CLASSES: usize = 1000;

/// The label column among those that are `eligible`: as the file declares, by its name, or else by
/// its blanks. An unclear case is an error.
pub fn find_label(table: &Table, eligible: impl Fn(usize) -> bool) -> Result<(usize, Reason)> {
    let declared = table.select(|column| table.role(column) == Some(Role::Label));
    let is_open = |column| match declared[..] {
        // The option `categorical` may be meant for the labels.
        [] if matches!(table.role(column), Some(Role::Categories(_))) => {
            table.is_open(column) || table.is_named(column, |name| LABEL.hold(name))
        }
        [] => table.is_open(column),
        _ => declared.contains(&column),
    };
    let columns =
        |test: &dyn Fn(usize) -> bool| table.select(|it| is_open(it) && test(it) && eligible(it));
    if let ([_], &[column]) = (&declared[..], &columns(&|_| true)[..]) {
        return Ok((column, Reason::File));
    }
    let could_be_classes = |column| could_be_classes(table, column);
    let has_blanks = |column| table.profile(column).filled() < table.rows;
    let gappy = columns(&|column| is_gappy(table, column) && could_be_classes(column));

    let mut named = columns(&|column| table.is_named(column, |name| LABEL.hold(name)));
    if named.is_empty() {
        let has_x = table.width() > 2
            && !table
                .named(|name| name.eq_ignore_ascii_case("x"))
                .is_empty();
        let is_likely =
            |name: &str| LIKELY_LABEL.hold(name) && !(has_x && name.eq_ignore_ascii_case("y"));
        named = columns(&|column| table.is_named(column, is_likely) && could_be_classes(column));
    }
    let is_undisputed = |column| {
        gappy.is_empty() || table.is_named(column, |name| name.eq_ignore_ascii_case("label"))
    };
    let partial = named
        .iter()
        .copied()
        .filter(|&it| has_blanks(it))
        .collect_vec();
    let candidates = match (&named[..], &partial[..], &gappy[..]) {
        (&[column], ..) if is_undisputed(column) => return Ok((column, Reason::Name)),
        (_, &[column], _) if is_undisputed(column) || gappy.contains(&column) => {
            return Ok((column, Reason::Name));
        }
        ([], _, &[column]) => return Ok((column, Reason::Values)),
        ([], _, []) => {
            let possible = columns(&could_be_classes);
            let texts = possible.iter().filter(|&&it| table.profile(it).texts > 0);
            let is_outer = |column| column == 0 || column + 1 == table.width();
            match (texts.exactly_one(), &possible[..]) {
                // The layout of the UCI files: no header, and numbers beside one column of text.
                (Ok(&column), _) if !table.has_header && is_outer(column) => {
                    return Ok((column, Reason::Position));
                }
                (_, &[column]) if is_outer(column) || has_blanks(column) => {
                    return Ok((column, Reason::Values));
                }
                _ => possible.clone(),
            }
        }
        _ => named
            .iter()
            .chain(&gappy)
            .copied()
            .sorted()
            .dedup()
            .collect(),
    };
    if candidates.is_empty() {
        refuse!("none of the columns (" {table.titles(0..table.width())} ") looks like labels; name one in "
            label ", or a file of labels in " labels);
    }
    refuse!("it is unclear which column holds the labels; set " label " to it. Candidates: " {table.titles(candidates)})
}

/// Whether a quarter of a column is blank. A feature lacks a few values; labels worth completing lack many.
pub fn is_gappy(table: &Table, column: usize) -> bool {
    4 * table.profile(column).filled() <= 3 * table.rows
}

/// Whether a column has few enough values, and no measurements.
pub fn could_be_classes(table: &Table, column: usize) -> bool {
    // Where only a few rows are labelled, each may have a class of its own.
    let distinct = count_classes(table, column, (table.rows / 2).max(2));
    distinct > usize::from(table.profile(column).filled() == table.rows)
}

/// How many values a column has, or 0 if they are measurements, ids or more than `most`.
pub fn count_classes(table: &Table, column: usize, most: usize) -> usize {
    if table.profile(column).is_measured() || table.is_named(column, names_an_id) {
        return 0;
    }
    let mut values = HashSet::new();
    let filled = (0..table.rows).map(|row| table.value(row, column));
    for (seen, value) in filled.filter(|value| !value.is_empty()).enumerate() {
        values.insert(value);
        if values.len() > most.min(MOST_CLASSES) {
            return 0;
        }
        if seen > 20 * MOST_CLASSES && values.len() > 1 {
            break;
        }
    }
    values.len()
}

/// Marks the columns that identify rows. Unless the rows have names, the best unique one names them.
pub fn find_ids(table: &mut Table, has_names: bool) {
    let candidates =
        table.select(|it| table.is_open(it) || table.role(it) == Some(Role::Identifier));
    let unnamed = (0..table.width())
        .take_while(|&it| table.is_named(it, is_unnamed))
        .count();
    let mut unique = Vec::new();
    for &column in &candidates {
        let (rows, profile) = (table.rows, table.profile(column));
        let named = |test: fn(&str) -> bool| table.is_named(column, test);
        let is_unique = || profile.filled() == rows && is_unique(table, column);
        let has_others = candidates.len() > 1;
        // The lowest rank names the rows, and text does so better than numbers.
        let by_values = 3 + u8::from(profile.texts == 0);
        let (rank, reason) = if table.role(column) == Some(Role::Identifier) {
            (if named(is_unnamed) { 2 } else { 0 }, Reason::File)
        } else if named(|name| name.eq_ignore_ascii_case("id")) {
            (0, Reason::Name)
        } else if named(|name| ID.hold(name)) || (named(names_an_id) && !profile.is_measured()) {
            (1 + u8::from(named(|name| ID.hold(name))), Reason::Name)
        } else if (column < unnamed && profile.filled() > 0)
            || named(|name| name.starts_with("Unnamed: 0") || name.starts_with("__index_level_"))
        {
            (by_values, Reason::Position)
        } else if profile.is_measured()
            || table.is_prose(column, 0.0)
            || table.holds_vectors(column)
        {
            continue;
        } else if (named(|name| LIKELY_ID.hold(name) || ["", "#"].contains(&name))
            || (rows >= 20 && profile.is_whole(rows) && named(may_name_an_id)))
            && is_unique()
        {
            (by_values, Reason::Name)
        } else if column == 0 && has_others && profile.texts == rows && is_unique() {
            (by_values, Reason::Values)
        } else if has_others && profile.is_whole(rows) && counts_rows(table, column, has_names) {
            (5, Reason::Values)
        } else {
            continue;
        };
        unique.extend(is_unique().then_some((rank, column, reason)));
        table.assign(column, Role::Identifier, reason);
    }
    let best = unique.into_iter().min_by_key(|it| it.0);
    if let Some((_, column, reason)) = best.filter(|_| !has_names) {
        table.assign(column, Role::Id, reason);
    }
}

/// Whether the first of several features has whole numbers that never repeat, as an identifier has.
pub fn may_start_with_ids(table: &Table) -> bool {
    (1..table.width()).any(|column| table.role(column).is_some_and(Role::is_feature))
        && table.rows >= 20
        && table.profile(0).is_whole(table.rows)
        && is_unique(table, 0)
}

/// Whether a column of whole numbers counts the rows. The fewer the rows, the stronger the sign has to be.
fn counts_rows(table: &Table, column: usize, has_names: bool) -> bool {
    let (rows, range) = (table.rows, table.profile(column).range());
    let is_gapless = range + 1.0 == rows as f64;
    if range + 1.0 < rows as f64 || (has_names && !is_gapless) {
        return false;
    }
    // What is left of the row numbers after a filter is still dense; a sorted measurement is not.
    let is_dense_first = |spread: f64| column == 0 && rows >= 20 && range < spread * rows as f64;
    let rises = || {
        (0..rows)
            .map(|row| table.number(row, column))
            .is_sorted_by(|a, b| a < b)
    };
    let is_unnamed_first = column == 0 && !table.has_header && table.other_lines.is_some();
    let is_likely =
        (is_gapless && rows >= 20) || is_dense_first(2.0) || (is_unnamed_first && rows >= 100);
    (((is_gapless && rows >= 4 && (column == 0 || rows >= 10)) || is_dense_first(4.0)) && rises())
        || (is_likely && is_unique(table, column))
}

/// Whether no value of a column repeats.
pub fn is_unique(table: &Table, column: usize) -> bool {
    let (rows, profile) = (table.rows, table.profile(column));
    // Beyond fifteen digits, different numbers can share one `f64`.
    if profile.is_whole(rows) && profile.most.max(-profile.least) < 1e15 {
        let mut numbers = (0..rows)
            .map(|row| table.number(row, column) as i64)
            .collect_vec();
        numbers.par_sort_unstable();
        return numbers.is_sorted_by(|a, b| a < b);
    }
    // Most columns repeat themselves early.
    let texts = table.written(column);
    let is_unique = |rows| Numbering::of(rows, &|row| texts.get(row).into()).distinct() == rows;
    is_unique(rows.min(1 << 12)) && is_unique(rows)
}
