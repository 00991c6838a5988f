//! From a file's content to a [`DataSet`]: which part is the labels, the ids, the features or the edges.

mod arrays;
mod attributes;
mod classes;
mod edge_list;
mod ends;
mod examples;
mod features_file;
mod labels_file;
mod leaks;
mod margins;
mod networks;
mod roles;
mod table_or_network;

use std::path::Path;

use examples::Examples;
use itertools::Itertools;
use labels_file::LabelsFile;
use networks::Draft;
use semigraph_core::Input;

use crate::classes::Classes;
use crate::error::{Result, message, refuse};
use crate::formats::{self, Content, Parsed};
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
        assemble(table.into(), options, false)
    }
}

fn read(path: &Path, options: &ReadOptions, needs_labels: bool) -> Result<DataSet> {
    let others = options.labels.iter().chain(&options.features);
    if others.filter(|other| *other == "-").count() + usize::from(path == "-") > 1 {
        refuse!("standard input can hold only one of the data, " labels " and " features "; put the others in files");
    }
    assemble(
        formats::parse(formats::load(path)?, options)?,
        options,
        needs_labels,
    )
}

fn assemble(data: Parsed, options: &ReadOptions, needs_labels: bool) -> Result<DataSet> {
    let files = (options.labels.iter()).map(|path| LabelsFile::read(path, options));
    let files: Vec<_> = files.try_collect()?;
    let mut job = Job {
        options: options.clone(),
        needs_labels,
        seeks_labels: true,
        describes_vertices: false,
        files: &files,
        account: Account::default(),
    };
    let Some(path) = &options.features else {
        return match subject(data.alone(options)?, &mut job)? {
            Subject::Examples(examples) => examples.finish(job),
            Subject::Network(network) => network.finish(None, job),
        };
    };

    let in_file = |error: DataError| error.in_file(path);
    let (data, features) = data.beside(path, options)?;
    let own_options = features_file::take_options(&mut job.options, &data, &features);
    (job.needs_labels, job.seeks_labels) = (false, own_options.label.is_none());
    let Subject::Network(network) = subject(data, &mut job)? else {
        refuse!(features " describes the vertices of a network, and this is a table; set "
            (format = "network") " if it is one, or join the two tables");
    };
    job.needs_labels = needs_labels;
    let own_job = &mut Job {
        options: own_options,
        needs_labels: needs_labels && network.labels.is_none(),
        seeks_labels: network.labels.is_none(),
        describes_vertices: true,
        files: &files,
        account: Account::default(),
    };
    let Subject::Examples(examples) = subject(features, own_job).map_err(in_file)? else {
        return Err(in_file(DataError::new(
            message!(features " must be a table or a matrix, not a network"),
        )));
    };
    network.finish(Some((examples, path, own_job)), job)
}

/// What a file describes.
enum Subject {
    Examples(Examples),
    Network(Box<Draft>),
}

fn subject(content: Content, job: &mut Job) -> Result<Subject> {
    match content {
        Content::Table(mut table) => {
            table.obey(&job.options)?;
            let mut ends = None;
            match table_or_network::describes_network(&table, &mut ends, job)? {
                true => edge_list::draft(table, ends, job).map(Subject::from),
                false => examples::of_table(table, None, None, job).map(Subject::Examples),
            }
        }
        Content::Arrays(arrays) => arrays::subject(arrays, job),
        Content::Network(network) => attributes::draft(network, job).map(Subject::from),
    }
}

impl From<Draft> for Subject {
    fn from(network: Draft) -> Self {
        Self::Network(network.into())
    }
}

/// What the user asked of one file, and what there is to tell them.
struct Job<'a> {
    /// Without those that an earlier step has used up.
    options: ReadOptions,
    needs_labels: bool,
    /// False where another file has the data's own labels.
    seeks_labels: bool,
    /// Whether the file is that of the option `features`.
    describes_vertices: bool,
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
