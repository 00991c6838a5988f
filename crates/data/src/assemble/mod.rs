//! From a file's content to a [`DataSet`]: which part is the labels, the ids, the features or the edges.

mod arrays;
mod attributes;
mod classes;
mod edge_list;
mod ends;
mod labels_file;
mod leaks;
mod margins;
mod networks;
mod roles;
mod table_or_network;
mod tables;

use std::path::Path;

use itertools::Itertools;
use labels_file::LabelsFile;
use semigraph_core::Input;

use crate::classes::Classes;
use crate::error::{Result, refuse};
use crate::formats::{self, Content};
use crate::table::Table;
use crate::{Account, DataError, DataSet, Encoder, Note, ReadOptions};

impl DataSet {
    /// Reads a user's table or network; `-` is standard input. A file without labels is an error.
    pub fn read(path: &Path, options: &ReadOptions) -> Result<Self, DataError> {
        read(path, options, true).map_err(|error| error.in_file(path))
    }

    /// As [`Self::read`], but a file without labels gives a set whose rows are all unlabelled.
    pub fn read_with_optional_labels(
        path: &Path,
        options: &ReadOptions,
    ) -> Result<Self, DataError> {
        read(path, options, false).map_err(|error| error.in_file(path))
    }

    /// Treats a table from memory as [`Self::read_with_optional_labels`] treats one from a file.
    pub fn from_table(table: Table, options: &ReadOptions) -> Result<Self, DataError> {
        assemble(Content::Table(table), options, false)
    }
}

fn read(path: &Path, options: &ReadOptions, needs_labels: bool) -> Result<DataSet> {
    if path == "-" && options.labels.iter().any(|labels| labels == path) {
        refuse!("cannot hold both the data and " labels "; put one of them in a file");
    }
    assemble(
        formats::parse(formats::load(path)?, options)?,
        options,
        needs_labels,
    )
}

fn assemble(content: Content, options: &ReadOptions, needs_labels: bool) -> Result<DataSet> {
    let files = options
        .labels
        .iter()
        .map(|path| LabelsFile::read(path, options));
    let files: Vec<_> = files.try_collect()?;
    let job = Job {
        options: options.clone(),
        needs_labels,
        files: &files,
        account: Account::default(),
    };
    match content {
        Content::Table(mut table) => {
            table.obey(options)?;
            let mut ends = None;
            match table_or_network::describes_network(&table, &mut ends, &job)? {
                true => edge_list::assemble(table, ends, job),
                false => tables::assemble(table, None, None, job),
            }
        }
        Content::Arrays(arrays) => arrays::assemble(arrays, job),
        Content::Network(network) => attributes::assemble(network, job),
    }
}

/// What the user asked for, and what there is to tell them.
struct Job<'a> {
    /// Without those that an earlier step has used up.
    options: ReadOptions,
    needs_labels: bool,
    files: &'a [LabelsFile],
    account: Account,
}

impl Job<'_> {
    /// Whether the data itself has to supply the labels.
    fn needs_own_labels(&self) -> bool {
        self.needs_labels && self.files.is_empty()
    }

    /// What the option `label` has `found` in the data. It may be meant for a file of labels instead.
    fn stated_label<T>(&self, found: Result<T>) -> Result<Option<T>> {
        match found {
            Err(_) if self.files.iter().any(|file| file.has_stated_label) => Ok(None),
            found => found.map(Some),
        }
    }

    fn note(&mut self, note: impl Into<Option<Note>>) {
        self.account.notes.extend(note.into());
    }

    fn finish(
        self,
        input: Input,
        classes: Classes,
        ids: Option<Vec<String>>,
        encoder: Option<Encoder>,
    ) -> DataSet {
        DataSet {
            input,
            labels: classes.labels,
            classes: classes.names,
            ids,
            account: self.account,
            encoder,
        }
    }
}
