//! A table with a row for each example.

use super::labels_file::Rows;
use super::{Job, leaks, margins, roles};
use crate::error::{Result, refuse};
use crate::options::Scope;
use crate::table::{Table, Texts};
use crate::vocabulary::{ANSWER, may_name_labels};
use crate::{DataSet, Encoder, Note, Reason, Role};

/// Sets the labels and ids aside, and makes features of the other columns. A matrix may have had
/// its `labels` and `ids` in other arrays.
pub fn assemble(
    mut table: Table,
    labels: Option<Texts>,
    ids: Option<Vec<String>>,
    mut job: Job,
) -> Result<DataSet> {
    job.options
        .forbid(&[Scope::Edges, Scope::EdgeList], "a table of examples")?;
    margins::trim(&mut table, &job.options)?;
    if table.rows == 0 {
        refuse!("the table has no rows below its header");
    }
    let stated_id = job
        .options
        .id
        .as_ref()
        .map(|name| table.state("id", name, Role::Id));
    let stated_id = stated_id.transpose()?;
    let categorical =
        table.select(|column| matches!(table.role(column), Some(Role::Categories(_))));
    let label = match labels {
        Some(_) => None,
        None => label_column(&mut table, &job)?,
    };
    set_answers_aside(&mut table, label);
    // Only a label may be left off a row.
    if !matches!(
        table.role(table.width() - 1),
        Some(Role::Label | Role::Answer | Role::Unused)
    ) {
        table.require_full_rows()?;
    }
    let found_id = roles::find_ids(&mut table, stated_id.is_some() || ids.is_some());
    let ids = ids.or(stated_id.or(found_id).map(|column| table.strings(column)));

    let own = label
        .map(|column| table.written(column).into_owned())
        .or(labels);
    let is_declared = |column| {
        categorical.contains(&column)
            || table.columns[column].role == Some((Role::Label, Reason::File))
    };
    let classes = job.classes(
        &Rows::of(&table, ids.as_deref()),
        own,
        label.is_some_and(is_declared),
    )?;
    leaks::screen(&mut table, label, &classes);
    let encoder = Encoder::fit_remaining(&mut table, &job.options)?;
    if table.columns[0].role == Some((Role::Numbers, Reason::Values))
        && roles::may_start_with_ids(&table)
    {
        table.notes.push(Note::NeverRepeats(table.handle(0)));
    }
    table.record(&mut job.account);
    table.source = None;
    let features = encoder.transform(table)?;
    Ok(job.finish(features.into(), classes, ids, Some(encoder)))
}

fn label_column(table: &mut Table, job: &Job) -> Result<Option<usize>> {
    if let Some(name) = &job.options.label {
        // A position that a file of labels has too is meant for it, unless it has classes here.
        let is_for_file =
            job.files.iter().any(|file| file.has_stated_label) && name.parse::<usize>().is_ok();
        let found = job.stated_label(table.find("label", name))?;
        let found = found.filter(|&column| !is_for_file || roles::could_be_classes(table, column));
        return found
            .map(|_| table.state("label", name, Role::Label))
            .transpose();
    }
    let found = match roles::find_label(table, |column| job.is_continued(table, column)) {
        Err(error) if job.needs_own_labels() => return Err(error),
        found => found.ok(),
    };
    Ok(found
        .inspect(|&(column, reason)| table.assign(column, Role::Label, reason))
        .map(|it| it.0))
}

/// Leaves out the columns that have the name of labels, or were declared as such, and are not them.
fn set_answers_aside(table: &mut Table, label: Option<usize>) {
    for column in (0..table.width()).filter(|&column| Some(column) != label) {
        let is_named = || {
            table.is_named(column, |name| ANSWER.hold(name))
                || (table.is_named(column, may_name_labels)
                    && roles::could_be_classes(table, column))
        };
        if table.role(column) == Some(Role::Label) {
            table.assign(column, Role::Answer, Reason::File);
        } else if table.is_open(column) && is_named() {
            table.assign(column, Role::Answer, Reason::Name);
        }
    }
}
