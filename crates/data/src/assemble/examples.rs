//! A table or matrix with a row for each example or vertex, on its way to features.

use semigraph_core::{Features, Message};

use super::labels_file::Rows;
use super::{Job, earlier_output, leaks, margins, new_rows, roles};
use crate::classes::Classes;
use crate::error::{Result, refuse};
use crate::options::Scope;
use crate::table::{Cell, Table, Texts};
use crate::vocabulary::{ANSWER, NODE, may_name_labels};
use crate::{DataError, DataSet, Encoder, Note, Reason, Role};

/// Rows whose labels and ids are set aside.
pub struct Examples {
    pub values: Values,
    /// The ids, if an array beside the values has them.
    pub id_array: Option<Vec<String>>,
    pub labels: Option<Texts>,
    /// Whether an option or the file says that the labels are classes.
    pub are_classes: bool,
}

pub enum Values {
    Table(Box<Table>),
    Sparse(Features),
}

/// Features, with what made them.
pub struct Encoded {
    pub features: Features,
    pub encoder: Encoder,
    /// Whether each row lacks every value.
    pub blank: Vec<bool>,
}

impl Examples {
    /// A data set without a network.
    pub fn finish(mut self, mut job: Job) -> Result<DataSet> {
        let scopes = [Scope::Edges, Scope::EdgeList, Scope::Network];
        job.options.forbid(&scopes, "a table of examples")?;
        let (ids, labels) = (self.ids(), self.labels.take());
        let rows = match &self.values {
            Values::Table(table) => Rows::of(table, ids.as_deref()),
            Values::Sparse(matrix) => Rows::new(matrix.rows(), ids.as_deref()),
        };
        let classes = job.classes(&rows, labels, self.are_classes)?;
        let Encoded {
            features, encoder, ..
        } = self.encode(&classes, 0, &mut job)?;
        Ok(job.finish(features.into(), classes, ids, Some(encoder)))
    }

    pub fn rows(&self) -> usize {
        match &self.values {
            Values::Table(table) => table.rows,
            Values::Sparse(matrix) => matrix.rows(),
        }
    }

    /// The names of the rows, if they have any.
    pub fn ids(&self) -> Option<Vec<String>> {
        match &self.values {
            Values::Table(table) if self.id_array.is_none() => table
                .with_role(Role::Id)
                .map(|column| table.strings(column)),
            _ => self.id_array.clone(),
        }
    }

    pub fn at_row(&self, row: usize, problem: Message) -> DataError {
        match &self.values {
            Values::Table(table) => table.at_row(row, DataError::new(problem)),
            Values::Sparse(_) => Table::default().at_row(row, DataError::new(problem)),
        }
    }

    /// The features of the rows, which have these `classes`, and then of so many `extra` blank rows.
    /// A network's own attributes may give no feature at all.
    pub fn encode(self, classes: &Classes, extra: usize, job: &mut Job) -> Result<Encoded> {
        let rows = self.rows();
        let mut blank = [vec![false; rows], vec![true; extra]].concat();
        let mut table = match self.values {
            Values::Table(table) => *table,
            Values::Sparse(matrix) => {
                let encoder = match job.precedent() {
                    Some((_, encoder)) => encoder.clone(),
                    None => {
                        Encoder::fit_sparse(&matrix, job.options.scaling, &mut job.account.notes)
                    }
                };
                let features = encoder.padded_sparse(&matrix, extra)?;
                return Ok(Encoded {
                    features,
                    encoder,
                    blank,
                });
            }
        };
        let encoder = match job.precedent() {
            Some(precedent) => new_rows::encoder(&mut table, precedent)?,
            None => {
                let label = table.with_role(Role::Label);
                leaks::screen(&mut table, label, classes);
                Encoder::fit_remaining(&mut table, &job.options)?
            }
        };
        if table.columns[0].role == Some((Role::Numbers, Reason::Values))
            && roles::may_start_with_ids(&table)
        {
            table.notes.push(Note::NeverRepeats(table.handle(0)));
        }
        table.record(&mut job.account);
        job.keep_sheet(&mut table);
        let used = table.select(|column| table.role(column).is_some_and(Role::is_feature));
        if used
            .iter()
            .all(|&column| table.profile(column).filled() < rows)
        {
            for (row, blank) in blank[..rows].iter_mut().enumerate() {
                *blank = used.iter().all(|&it| table.cell(row, it) == Cell::Missing);
            }
        }
        table.pad(extra)?;
        let features = match used.is_empty() {
            true => Features::dense(table.rows, 0, Vec::new())?,
            false => encoder.transform(table)?,
        };
        Ok(Encoded {
            features,
            encoder,
            blank,
        })
    }
}

/// Gives the labels and ids their columns. A matrix may have had its `labels` and `ids` in other arrays.
pub fn of_table(
    mut table: Table,
    labels: Option<Texts>,
    ids: Option<Vec<String>>,
    job: &mut Job,
) -> Result<Examples> {
    margins::trim(&mut table, &job.options)?;
    if table.rows == 0 {
        refuse!("the table has no rows below its header");
    }
    if let Some(name) = &job.options.id {
        table.state("id", name, Role::Id)?;
    }
    let has_names = |table: &Table| ids.is_some() || table.with_role(Role::Id).is_some();
    for column in table.select(|it| job.describes_vertices && table.is_open(it)) {
        // A column of vertices is better than any other id, and Gephi calls their names `Label`.
        if !has_names(&table) && table.is_named(column, |name| NODE.hold(name)) {
            table.assign(column, Role::Id, Reason::Name);
        } else if table.is_named(column, |name| name == "Label")
            && job.options.label.is_none()
            && table.profile(column).texts == table.rows
            && roles::is_unique(&table, column)
        {
            table.assign(column, Role::Identifier, Reason::Name);
        }
    }
    let categorical =
        table.select(|column| matches!(table.role(column), Some(Role::Categories(_))));
    if let Some(precedent) = job.precedent() {
        new_rows::give_roles(&mut table, precedent, &job.options)?;
    }
    let label = match labels.is_none() && job.seeks_labels {
        true if job.precedent().is_some() && job.options.label.is_none() => {
            table.with_role(Role::Label)
        }
        true => label_column(&mut table, job)?,
        false => None,
    };
    job.label_column = label.map(|column| table.handle(column));
    let own = label.map(|column| table.written(column).into_owned());
    let labels = earlier_output::given_labels(&mut table, own.or(labels), job);
    set_answers_aside(&mut table, label);
    // Only a label may be left off a row.
    if !matches!(
        table.role(table.width() - 1),
        Some(Role::Label | Role::Answer | Role::Unused)
    ) {
        table.require_full_rows()?;
    }
    let has_names = has_names(&table);
    roles::find_ids(&mut table, has_names);

    let is_declared = |column| {
        categorical.contains(&column)
            || table.columns[column].role == Some((Role::Label, Reason::File))
    };
    Ok(Examples {
        id_array: ids,
        labels,
        are_classes: label.is_some_and(is_declared) || job.precedent().is_some(),
        values: Values::Table(table.into()),
    })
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
pub fn set_answers_aside(table: &mut Table, label: Option<usize>) {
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
