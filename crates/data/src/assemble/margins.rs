//! Rows at the top and bottom of a table of examples that look like data and are not.

use crate::error::{Result, refuse};
use crate::table::{Cell, Table, rounding};
use crate::vocabulary::{SUMMARY, TOTAL};
use crate::{Line, Note, ReadOptions};

/// The most rows of sums, means and the like below one table.
const LONGEST_FOOTER: usize = 8;
/// A first row of `0,1,2` that is likelier than this among the others may well be one of them.
const LIKELY: f64 = 0.02;

/// Removes pandas's default header and any summaries.
pub fn trim(table: &mut Table, options: &ReadOptions) -> Result<()> {
    if table.other_lines.is_none() || table.rows == 0 {
        return Ok(());
    }
    if let footer @ 1.. = footer(table) {
        cut(table, false, footer);
    }
    if options.header.is_none() && table.rows > 0 && has_default_header(table)? {
        table.notes.push(Note::NumbersAsNames);
        cut(table, true, 0);
    }
    Ok(())
}

/// Makes the first row the header, if it is one, and leaves out the last `footer` rows.
pub fn cut(table: &mut Table, has_header: bool, footer: usize) {
    for column in (0..table.width()).filter(|_| has_header) {
        table.columns[column].name = table.value(0, column).into();
    }
    table.has_header |= has_header;
    table.keep_rows(has_header.into()..table.rows - footer);
}

/// Whether a table without a header starts as pandas names its columns, with `0,1` or `0,1,2`.
/// Longer runs were recognised on reading; these could also have been an edge.
pub fn starts_by_counting(table: &Table) -> bool {
    let counts = |column: usize| table.written_rows(column, 0..1).get(0) == column.to_string();
    !table.has_header
        && table.source.as_ref().is_none_or(|it| it.separator != b' ')
        && table.width() > 1
        && (0..table.width()).all(counts)
}

fn has_default_header(table: &Table) -> Result<bool> {
    let rows = table.rows;
    let holds = |row, column, value: usize| table.number(row, column) == value as f64;
    // In the second case, the first column numbers the rows from 0.
    if !starts_by_counting(table) || (0..rows).all(|row| holds(row, 0, row)) {
        return Ok(false);
    }
    let share =
        |column| (1..rows).filter(|&row| holds(row, column, column)).count() as f64 / rows as f64;
    if (0..table.width()).map(share).product::<f64>() > LIKELY {
        refuse!(at table.line(0), "this row may be pandas's default column names or data; set " header " to true or false");
    }
    Ok(true)
}

/// How many of the last rows summarise the others.
fn footer(table: &Table) -> usize {
    let rows = table.rows;
    let is_gap = |&&(above, line): &&(usize, Line)| {
        above < rows && matches!(line, Line::Blank | Line::Empty)
    };
    let mut gaps = table
        .other_lines
        .iter()
        .flatten()
        .rev()
        .filter(is_gap)
        .map(|it| it.0);
    let below_gap = gaps.next().filter(|&start| {
        // In a double-spaced file, a gap sets nothing apart.
        rows - start <= LONGEST_FOOTER && start > 1 && gaps.all(|earlier| earlier + 1 != start)
    });
    let is_footer = |start, is_set_apart: bool| {
        let is_total = |row| is_called(table, start, row, |name| TOTAL.hold(name));
        let is_summary = |row| {
            let is_named = is_called(table, start, row, |name| SUMMARY.hold(name));
            (is_named && is_set_apart) || is_borne_out(table, start, row, is_named || is_set_apart)
        };
        (start..rows).all(|row| is_total(row) || is_summary(row))
            && (start..rows).any(|row| is_total(row) || is_borne_out(table, start, row, true))
    };
    match below_gap {
        Some(start) if is_footer(start, true) => rows - start,
        _ => usize::from(is_footer(rows - 1, false)),
    }
}

/// Whether a row starts with a word that passes `test`, and that the first `body` rows do not have.
fn is_called(table: &Table, body: usize, row: usize, test: impl Fn(&str) -> bool) -> bool {
    let first = (0..table.width()).find(|&column| table.cell(row, column) != Cell::Missing);
    first.is_some_and(|column| {
        let cell = table.cell(row, column);
        matches!(cell, Cell::Text(name) if test(name))
            && (0..body).all(|above| table.cell(above, column) != cell)
    })
}

/// Whether each number of a row is the sum of the first `body` rows or, if that is allowed, their
/// mean. A row of data can hold the means, where they filled its gaps.
fn is_borne_out(table: &Table, body: usize, row: usize, may_be_means: bool) -> bool {
    let (mut telling, mut texts) = (0, 0);
    for column in 0..table.width() {
        let (number, profile) = (table.number(row, column), table.profile(column));
        if number.is_nan() {
            texts += usize::from(table.cell(row, column) != Cell::Missing);
            continue;
        }
        let below = (body..table.rows)
            .map(|row| table.number(row, column))
            .filter(|it| !it.is_nan());
        let (sum, count) = (
            profile.sum - below.clone().sum::<f64>(),
            profile.numbers - below.count(),
        );
        let tolerance = rounding(number).min(profile.range() / 20.0) + 1e-9 * number.abs();
        let is = |figure: f64| (number - figure).abs() <= tolerance;
        if !is(sum) && !(may_be_means && is(sum / count as f64)) {
            return false;
        }
        telling += usize::from(count > 2 && number != 0.0 && profile.range() > 0.0);
    }
    // Without a gap or a name, one sum could be chance.
    texts <= usize::from(may_be_means) && telling > usize::from(!may_be_means)
}
