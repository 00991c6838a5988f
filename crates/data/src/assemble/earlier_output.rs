//! Tables that an earlier run wrote, whose predictions must not pass for given labels.

use super::Job;
use crate::table::{Table, Texts};
use crate::{Note, Reason, Role};

/// The first columns of a file of suggestions. A user fills in the last.
pub const SUGGESTIONS: [&str; 4] = ["id", "guess", "confidence", "label"];

/// The column that says where each label came from. Beside a user's own `status`, it is `status_2`.
pub fn status(table: &Table) -> Option<usize> {
    let named = table.named(|name| name.split('_').next() == Some("status"));
    named.into_iter().rfind(|&column| {
        let is_ours =
            |row| ["given", "predicted", "unreached"].contains(&&*table.value(row, column));
        (0..table.rows).any(is_ours)
    })
}

/// Whether the table starts as a file of suggestions does.
pub fn are_suggestions(table: &Table) -> bool {
    (SUGGESTIONS.iter().enumerate()).all(|(at, head)| table.is_named(at, |name| name == *head))
}

/// Sets aside the columns that filling a table has added, and blanks the labels that it has.
pub fn given_labels(table: &mut Table, labels: Option<Texts>, job: &mut Job) -> Option<Texts> {
    let follows_confidence = |&status: &usize| {
        status > 0 && table.is_named(status - 1, |name| name.starts_with("confidence"))
    };
    let Some(status) = status(table).filter(follows_confidence) else {
        return labels;
    };
    for column in [status - 1, status] {
        table.assign(column, Role::Output, Reason::Name);
    }
    let labels = labels?;
    let is_given = |row| table.value(row, status) == "given";
    job.note(Note::Predictions(
        (0..table.rows).filter(|&row| !is_given(row)).count(),
    ));
    let kept = |row| {
        if is_given(row) {
            crate::spelling::unprotected(labels.get(row))
        } else {
            ""
        }
    };
    Some((0..table.rows).map(kept).collect())
}
