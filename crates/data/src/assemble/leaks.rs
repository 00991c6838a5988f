//! Columns that may be copies of the labels.

use std::collections::HashMap;

use crate::classes::Classes;
use crate::table::{Cell, Table};
use crate::{Note, Reason, Role};

/// How often chance alone may cost a table one of its columns.
const FALSE_ALARMS: f64 = 0.01;

/// Leaves out the indicators of the `label` column and the columns that only labelled rows fill, and
/// notes those that repeat the classes.
///
/// The latter stay: a real feature may be perfect, and the labels' values must not choose features.
pub fn screen(table: &mut Table, label: Option<usize>, classes: &Classes) {
    let labels = &classes.labels;
    let labelled = labels.iter().flatten().count();
    let share = labelled as f64 / labels.len() as f64;
    let prefix = label.map(|column| format!("{}_", table.columns[column].name));
    let is_indicator = |name: &str| {
        let class = prefix.as_ref().and_then(|prefix| name.strip_prefix(prefix));
        class.is_some_and(|class| classes.names.iter().any(|own| own == class))
    };
    let (columns, mut copies) = (table.select(|column| table.is_open(column)), Vec::new());
    let is_unlikely = |rows| columns.len() as f64 * share.powf(rows as f64) < FALSE_ALARMS;
    for &column in columns.iter().filter(|_| labelled > 0) {
        if table.is_named(column, is_indicator) && !table.profile(column).fractional {
            table.assign(column, Role::Answer, Reason::Name);
        } else if filled_labelled_rows(table, column, labels).is_some_and(is_unlikely) {
            table.assign(column, Role::Leak, Reason::Values);
        } else if (2..=labelled / 2).contains(&classes.names.len())
            && repeats_classes(table, column, classes)
        {
            copies.push(table.handle(column));
        }
    }
    table.notes.extend(Note::about(Note::MatchLabels, copies));
}

/// How many rows have a value other than a blank, 0, -1 or false, if all of them are labelled.
fn filled_labelled_rows(table: &Table, column: usize, labels: &[Option<u32>]) -> Option<usize> {
    // A real feature may hold both 0 and -1, so the unlabelled rows must agree on one.
    let filler = table.cell(labels.iter().position(Option::is_none)?, column);
    let is_filler = |row: usize| match (table.cell(row, column), filler) {
        (Cell::Missing, _) => true,
        (Cell::Number(number @ (0.0 | -1.0)), Cell::Number(filler)) => number == filler,
        (Cell::Text(text), Cell::Text(_)) => text.eq_ignore_ascii_case("false"),
        _ => false,
    };
    let mut filled = (0..table.rows).filter(|&row| !is_filler(row));
    filled.try_fold(0, |count, row| labels[row].map(|_| count + 1))
}

/// Whether each class has one value in this column, and no two have the same.
fn repeats_classes(table: &Table, column: usize, classes: &Classes) -> bool {
    let mut owners = HashMap::new();
    let mut labelled = (0..)
        .zip(&classes.labels)
        .filter_map(|(row, label)| Some((row, (*label)?)));
    labelled.all(|(row, class)| {
        *owners.entry(table.value(row, column)).or_insert(class) == class
            && owners.len() <= classes.names.len()
    })
}
