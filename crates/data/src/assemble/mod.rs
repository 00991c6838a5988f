//! From a file's content to a [`DataSet`]: which part is the labels, the ids, the features or the edges.

mod adjacency;
mod arrays;
mod classes;
mod edge_list;
mod ends;
mod features;
mod kinds;
mod labels_file;
mod leaks;
mod levels;
mod margins;
mod networks;
mod roles;
mod scaling;
mod sparse;
mod spelling;
mod table_or_network;
mod tables;
mod units;

use std::cell::OnceCell;
use std::path::Path;

use labels_file::LabelsFile;
use semigraph_core::{Input, InputError};

use crate::classes::Classes;
use crate::error::{Result, refuse};
use crate::formats::{
    Content, {self},
};
use crate::table::EmptyRow;
use crate::wording::listed;
use crate::{DataError, DataSet, Format, ReadOptions};

/// Whether a file must have labels.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Labels {
    /// At least one row has a label.
    Required,
    /// Labels are read if it is clear where they are.
    Optional,
}

/// Reads a data set.
pub fn read(path: &Path, options: &ReadOptions, labels: Labels) -> Result<DataSet> {
    read_unnamed(path, options, labels).map_err(|error| error.in_file(path))
}

fn read_unnamed(path: &Path, options: &ReadOptions, labels: Labels) -> Result<DataSet> {
    if path == "-" && options.labels.as_deref() == Some(path) {
        refuse!("cannot hold both the data and `labels`; put one of them in a file");
    }
    let bytes = formats::load(path)?;
    let mut notes = Vec::new();
    let content = formats::parse(&bytes, options, &mut notes)?;
    let labels_file = options
        .labels
        .as_deref()
        .map(|path| LabelsFile::read(path, options))
        .transpose()?;
    let job = Job {
        options,
        labels,
        labels_file: labels_file.as_ref(),
        array_ids: None,
        empty_rows: Vec::new(),
        notes,
    };
    match content {
        Content::Table(table) => {
            let (profiles, ends) = (table.profiles(), OnceCell::new());
            if table_or_network::describes_network(&table, &profiles, &ends, &job)? {
                edge_list::assemble(table, &profiles, ends.into_inner(), job)
            } else {
                drop(ends);
                tables::assemble(table, profiles, job)
            }
        }
        Content::Arrays(arrays) => arrays::assemble(arrays, job),
        Content::Network(_) if options.format == Some(Format::Table) => {
            refuse!("this is a network, but `format` is \"table\"; leave `format` out")
        }
        Content::Network(network) => networks::assemble(network, job),
    }
}

/// What the user asked for, and what there is to tell them.
struct Job<'a> {
    options: &'a ReadOptions,
    labels: Labels,
    labels_file: Option<&'a LabelsFile>,
    /// The rows' names, if they came in an array of their own.
    array_ids: Option<Vec<String>>,
    /// The rows that a table of examples lost.
    empty_rows: Vec<EmptyRow>,
    notes: Vec<String>,
}

impl Job<'_> {
    /// Whether the data itself has to supply the labels.
    fn needs_own_labels(&self) -> bool {
        self.labels == Labels::Required && self.labels_file.is_none()
    }

    /// Notes that `what` applies to `items`, if there are any.
    fn note_list(&mut self, what: &str, items: impl IntoIterator<Item = String>) {
        let items = listed(items);
        if !items.is_empty() {
            self.notes.push(format!("{what}: {items}."));
        }
    }

    fn finish(self, input: Input, classes: Classes, ids: Option<Vec<String>>) -> DataSet {
        DataSet {
            input,
            labels: classes.labels,
            classes: classes.names,
            ids,
            notes: self.notes,
        }
    }
}

impl From<InputError> for DataError {
    fn from(error: InputError) -> Self {
        Self::new(error.to_string())
    }
}
