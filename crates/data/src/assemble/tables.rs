//! A table with a row for each example.

use std::borrow::Cow;

use itertools::Itertools;
use semigraph_core::Input;

use super::{Job, features, leaks, margins, roles};
use crate::DataSet;
use crate::error::{Result, refuse};
use crate::table::{Profile, Table};
use crate::vocabulary::{ANSWER, LABEL, LIKELY_LABEL};

/// Sets the labels and ids aside, and makes features of the other columns.
pub fn assemble(mut table: Table, mut profiles: Vec<Profile>, mut job: Job) -> Result<DataSet> {
    if margins::trim(&mut table, &profiles, &mut job)? {
        profiles = table.profiles();
    }
    job.empty_rows = std::mem::take(&mut table.empty_rows);
    if table.rows() == 0 {
        refuse!("the table has no rows below its header");
    }
    let label = label_column(&table, &profiles, &mut job)?;
    if label != Some(table.width - 1) {
        table.require_full_rows()?;
    }
    build(table, profiles, label, None, job)
}

/// As [`assemble`], for a bare matrix whose labels may have come in another array.
pub fn assemble_matrix(table: Table, labels: Option<Vec<Cow<str>>>, job: Job) -> Result<DataSet> {
    let profiles = table.profiles();
    if labels.is_none() {
        return assemble(table, profiles, job);
    }
    build(table, profiles, None, labels, job)
}

fn build(
    table: Table,
    profiles: Vec<Profile>,
    label: Option<usize>,
    labels: Option<Vec<Cow<str>>>,
    mut job: Job,
) -> Result<DataSet> {
    let options = job.options;
    let stated_id = options
        .id
        .as_ref()
        .filter(|_| job.array_ids.is_none())
        .map(|name| table.find("id", name))
        .transpose()?;
    let ignored: Vec<usize> = options
        .ignore
        .iter()
        .map(|name| table.find("ignore", name))
        .try_collect()?;
    if label.is_some() && label == stated_id {
        refuse!("one column cannot be both the `label` and the `id`");
    }

    let is_free =
        |column: &usize| ![label, stated_id].contains(&Some(*column)) && !ignored.contains(column);
    // Beside a labels file, a column such as `class` is most likely an older copy of it.
    let is_answer =
        |name: &str| ANSWER.hold(name) || (job.labels_file.is_some() && LABEL.hold(name));
    let has_labels = label.is_some() || job.labels_file.is_some();
    let (answers, mut columns): (Vec<_>, Vec<_>) =
        (0..table.width).filter(is_free).partition(|&column| {
            table.is_named(column, is_answer)
                || (has_labels && leaks::is_named_like_labels(&table, column, &profiles[column]))
        });
    let (mut identifiers, names_rows) =
        roles::find_ids(&table, &profiles, &columns, options.id.is_some());
    let identifying = identifiers.iter().copied().sorted().collect_vec();
    columns.retain(|column| identifying.binary_search(column).is_err());
    let id =
        stated_id.or_else(|| (names_rows && options.id.is_none()).then(|| identifiers.remove(0)));
    if let (Some(column), None) = (id, stated_id) {
        job.notes.push(format!(
            "Column {} names the rows and is not a feature.",
            table.title(column)
        ));
    }
    job.note_list(
        "Left out as identifiers",
        identifiers.iter().map(|&column| table.item(column)),
    );
    job.note_list(
        "Left out because they may hold the answer",
        answers.iter().map(|&column| table.item(column)),
    );

    let ids = id
        .map(|column| table.strings(column))
        .or(job.array_ids.take());
    let classes = match label.filter(|_| job.labels_file.is_none()) {
        Some(column) => job.classes(table.rows(), |row| table.tidied(row, column))?,
        None => job.classes_of_rows(table.rows(), ids.as_deref(), labels)?,
    };
    leaks::screen(&table, &mut columns, &classes, &mut job);
    if matches!(columns[..], [0, _, ..]) && roles::starts_with_distinct_integers(&table, &profiles)
    {
        job.notes.push(format!("Column {} is a feature, though its whole numbers never repeat; name it in `id` or `ignore` if it identifies the rows.", table.title(0)));
    }
    let features = features::from_columns(table, profiles, &columns, &mut job)?;
    Ok(job.finish(Input::from(features), classes, ids))
}

fn label_column(table: &Table, profiles: &[Profile], job: &mut Job) -> Result<Option<usize>> {
    match (&job.options.label, job.labels_file) {
        // The name may be meant for the labels file; a namesake here must still not be a feature.
        (Some(name), Some(_)) => {
            return Ok(table
                .find("label", name)
                .ok()
                .filter(|&column| table.is_named(column, |own| own.eq_ignore_ascii_case(name))));
        }
        (Some(name), None) => return table.find("label", name).map(Some),
        (None, Some(_)) => return Ok(None),
        (None, None) => {}
    }
    let column = match roles::find_label(table, profiles) {
        Err(error) if job.needs_own_labels() => return Err(error),
        // Without need, only a name is reason enough to take a column from the features.
        found => found.ok().filter(|&column| {
            job.needs_own_labels()
                || table.is_named(column, |name| LABEL.hold(name) || LIKELY_LABEL.hold(name))
        }),
    };
    job.notes
        .extend(column.map(|column| format!("The labels are in column {}.", table.title(column))));
    Ok(column)
}
