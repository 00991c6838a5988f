//! A data set whose features, network and labels come from memory, each by itself.

use semigraph_core::Features;
use semigraph_core::text::counted;

use super::draft::Draft;
use super::examples::{self, Examples, Values};
use super::{Extras, Job, assemble};
use crate::error::{Result, refuse};
use crate::formats::Entry;
use crate::limits::{self, MAGNITUDE};
use crate::options::Scope;
use crate::table::{Column, Table, Texts};
use crate::{DataError, DataSet, Note, ReadOptions, Schema};

/// The rows of a data set, before they are encoded.
#[derive(Debug, Clone)]
pub enum Rows {
    /// Its columns get their roles as those of a file do.
    Table(Box<Table>),
    /// The width of a matrix of features, and its values row after row; NaN is missing.
    Dense(usize, Vec<f64>),
    /// A matrix of features.
    Sparse(Features),
}

/// What a program has of a data set: rows, a network or both. All are in one order.
#[derive(Debug, Clone, Default)]
pub struct Parts {
    /// A table that comes alone may also list edges.
    pub rows: Option<Rows>,
    /// The adjacency matrix.
    pub network: Option<Features>,
    /// The names of the classes, which are taken as they are, and each row's index into them.
    /// Without these, a table may have a column of labels.
    pub labels: Option<(Vec<String>, Vec<Option<u32>>)>,
    /// The names of the rows.
    pub ids: Option<Vec<String>>,
}

/// What rows are read for.
#[derive(Debug, Clone, Copy)]
pub enum Purpose<'a> {
    /// Some must have labels.
    Labelling,
    /// None need have one.
    Grouping,
    /// They are new rows for a model.
    Predicting(&'a Schema),
}

impl DataSet {
    /// Encodes data from memory as [`Self::read`] and its kin encode that of a file.
    pub fn from_parts(
        parts: Parts,
        options: &ReadOptions,
        purpose: Purpose,
    ) -> Result<Self, DataError> {
        let Parts {
            rows,
            network,
            labels,
            ids,
        } = parts;
        let needs_labels = matches!(purpose, Purpose::Labelling);
        let extras = match purpose {
            Purpose::Predicting(schema) => Extras::like(schema),
            _ => Extras::default(),
        };
        let counts = [
            rows.as_ref().map(Rows::count),
            network.as_ref().map(Features::rows),
            network.as_ref().map(Features::columns),
            labels.as_ref().map(|labels| labels.1.len()),
            ids.as_ref().map(Vec::len),
        ];
        let Some(count @ 1..) = counts[0].or(counts[1]) else {
            refuse!("the data has no rows");
        };
        if let Some(other) = counts.into_iter().flatten().find(|&other| other != count) {
            refuse!(
                "one part of the data has {} and another has {other}",
                counted(count, "row")
            );
        }
        let rows = match rows {
            Some(Rows::Table(table)) if network.is_none() && labels.is_none() => {
                let mut set = assemble((*table).into(), options, needs_labels, extras)?;
                if set.input.network().is_none() {
                    set.ids = ids.or(set.ids);
                }
                return Ok(set);
            }
            rows => rows,
        };

        if options.features.is_some() || !options.labels.is_empty() {
            refuse!(labels " and " features " name files, which do not go with this data; leave them out");
        }
        if options.label.is_some() && (labels.is_some() || !matches!(rows, Some(Rows::Table(_)))) {
            refuse!(label " names a column of a table whose labels are not given apart; leave it out");
        }
        let idle = [
            Scope::Workbook,
            Scope::Arrays,
            Scope::Grid,
            Scope::TextTable,
            Scope::Text,
            Scope::Edges,
            Scope::EdgeList,
        ];
        options.forbid(&idle, "this data")?;
        let mut job = Job::new(options.clone(), needs_labels, &[], extras);
        job.seeks_labels = labels.is_none();
        // The classes go by their numbers, so that no rule about spellings touches their names.
        let (names, codes) = labels.unzip();
        let numbers: Vec<String> = (0..names.as_ref().map_or(0, Vec::len))
            .map(|it| it.to_string())
            .collect();
        let number = |code: &Option<u32>| {
            code.and_then(|it| numbers.get(it as usize))
                .map_or("", |it| it)
        };
        let labels: Option<Texts> = codes.map(|codes| codes.iter().map(number).collect());
        let examples = rows.map(|rows| rows.examples(&mut job)).transpose()?;
        let mut set = match (examples, network) {
            (features, Some(matrix)) => {
                let edges = Draft::of_adjacency(count, edges(&matrix)?, &mut job);
                job.account.notes.retain(|note| *note != Note::Adjacency);
                Draft {
                    names: ids,
                    labels,
                    features,
                    ..edges
                }
                .finish(None, job)?
            }
            (examples, None) => {
                let examples = examples.expect("there are rows");
                Examples {
                    id_array: ids,
                    labels,
                    ..examples
                }
                .finish(job)?
            }
        };
        if let Some(names) = names {
            let name = |number: &String| Some(names[number.parse::<usize>().ok()?].clone());
            set.classes = set.classes.iter().filter_map(name).collect();
        }
        Ok(set)
    }
}

impl Rows {
    fn count(&self) -> usize {
        match self {
            Self::Table(table) => table.rows,
            Self::Dense(width, values) => values.len().checked_div(*width).unwrap_or(0),
            Self::Sparse(matrix) => matrix.rows(),
        }
    }

    fn examples(self, job: &mut Job) -> Result<Examples> {
        let values = match self {
            Self::Table(mut table) => {
                table.obey(&job.options)?;
                return examples::of_table(*table, None, None, job);
            }
            Self::Dense(width, values) => {
                limits::check_table(values.len() / width, width)?;
                let mut table = Table::from_rows(vec![Column::default(); width], values);
                table.obey(&job.options)?;
                if let Some(precedent) = job.precedent() {
                    super::new_rows::give_roles(&mut table, precedent, &job.options)?;
                }
                Values::Table(table.into())
            }
            Self::Sparse(matrix) => {
                super::arrays::forbid_columns(&job.options, "a sparse matrix")?;
                if matrix.values().iter().any(|value| value.abs() > MAGNITUDE) {
                    refuse!("the matrix has a number larger than {MAGNITUDE:e}; correct it");
                }
                Values::Sparse(matrix)
            }
        };
        Ok(Examples {
            values,
            id_array: None,
            labels: None,
            are_classes: true,
        })
    }
}

fn edges(matrix: &Features) -> Result<Vec<Entry>> {
    let mut edges = Vec::new();
    for from in 0..matrix.rows() {
        for (to, weight) in matrix.row(from).entries().filter(|entry| entry.1 != 0.0) {
            if !(0.0..=MAGNITUDE).contains(&weight) {
                refuse!(
                    "an edge has the weight {weight:?}; weights measure similarity, from 0 to {MAGNITUDE:e}"
                );
            }
            edges.push((from as u32, to as u32, weight));
        }
    }
    Ok(edges)
}
