//! From a file's content to a [`DataSet`]: which part is the labels, the ids, the features or the edges.

mod arrays;
mod attributes;
mod classes;
mod draft;
mod earlier_output;
mod edge_list;
mod ends;
mod examples;
mod features_file;
mod labels_file;
mod leaks;
mod margins;
mod networks;
mod new_rows;
mod parts;
mod roles;
mod table_or_network;

use std::cell::Cell;
use std::path::Path;

use draft::Draft;
pub use earlier_output::SUGGESTIONS;
use examples::Examples;
use itertools::Itertools;
use labels_file::LabelsFile;
pub use parts::{Parts, Purpose, Rows};
use semigraph_core::Input;

use crate::classes::Classes;
use crate::error::{Result, message, refuse};
use crate::formats::{self, Content, Parsed, parquet};
use crate::options::Scope;
use crate::table::Table;
use crate::{Account, DataError, DataSet, Encoder, Format, Note, ReadOptions, Schema, Sheet};

impl DataSet {
    /// Reads a user's table or network; `-` is standard input. A file without labels is an error.
    pub fn read(path: &Path, options: &ReadOptions) -> Result<Self, DataError> {
        read(path, options, true, Extras::default()).map_err(|error| error.in_file(path))
    }

    /// As [`Self::read`], but a file without labels gives a set whose rows are all unlabelled.
    pub fn read_with_optional_labels(
        path: &Path,
        options: &ReadOptions,
    ) -> Result<Self, DataError> {
        read(path, options, false, Extras::default()).map_err(|error| error.in_file(path))
    }

    /// Treats a table from memory as [`Self::read_with_optional_labels`] treats one from a file.
    pub fn from_table(table: Table, options: &ReadOptions) -> Result<Self, DataError> {
        assemble(table.into(), options, false, Extras::default())
    }

    /// Reads new rows as those of `schema` were read. They need no labels.
    pub fn read_like(
        path: &Path,
        options: &ReadOptions,
        schema: &Schema,
    ) -> Result<Self, DataError> {
        read(path, options, false, Extras::like(schema)).map_err(|error| error.in_file(path))
    }

    /// As [`Self::read`] or, with a schema, as [`Self::read_like`]. A table of examples also comes
    /// as it was written.
    pub fn read_with_sheet(
        path: &Path,
        options: &ReadOptions,
        schema: Option<&Schema>,
    ) -> Result<(Self, Option<Sheet>), DataError> {
        let sheet = Cell::new(None);
        let extras = Extras {
            schema,
            sheet: Some(&sheet),
        };
        let set =
            read(path, options, schema.is_none(), extras).map_err(|error| error.in_file(path))?;
        let sheet = sheet.take().filter(|_| set.input.network().is_none());
        Ok((set, sheet))
    }
}

/// What only some callers ask for.
#[derive(Clone, Copy, Default)]
struct Extras<'a> {
    /// How the rows are to be read, in place of any guess.
    schema: Option<&'a Schema>,
    /// Where a table of examples is to be left as it was written.
    sheet: Option<&'a Cell<Option<Sheet>>>,
}

impl<'a> Extras<'a> {
    fn like(schema: &'a Schema) -> Self {
        Self {
            schema: Some(schema),
            sheet: None,
        }
    }
}

fn read(path: &Path, options: &ReadOptions, needs_labels: bool, extras: Extras) -> Result<DataSet> {
    let others = options.labels.iter().chain(&options.features);
    if others.filter(|other| *other == "-").count() + usize::from(path == "-") > 1 {
        refuse!("standard input can hold only one of the data, " labels " and " features "; put the others in files");
    }
    let bytes = formats::load(path)?;
    let typed = (extras.sheet).filter(|_| parquet::recognises(&bytes));
    let typed = typed.map(|place| (place, bytes.clone()));
    let headed = extras
        .schema
        .and_then(|schema| new_rows::headed(&bytes, schema, options));
    let set = assemble(
        formats::parse(bytes, headed.as_ref().unwrap_or(options))?,
        options,
        needs_labels,
        extras,
    )?;
    if let Some((place, bytes)) = typed
        && let Some(sheet) = place.take()
    {
        let arrays = formats::contain("Parquet", || parquet::arrays(bytes))?;
        place.set(Some(sheet.with_arrays(arrays)));
    }
    Ok(set)
}

fn assemble(
    data: Parsed,
    options: &ReadOptions,
    needs_labels: bool,
    extras: Extras,
) -> Result<DataSet> {
    let files = (options.labels.iter()).map(|path| LabelsFile::read(path, options));
    let files: Vec<_> = files.try_collect()?;
    let mut job = Job::new(options.clone(), needs_labels, &files, extras);
    if let Some(schema) = extras.schema {
        options.forbid(&[Scope::Columns, Scope::Features], "a model's new rows")?;
        let format = match (schema.has_features, schema.has_network, &data.content) {
            (_, _, Content::Network(_)) | (true, true, _) => None,
            (_, false, _) => Some(Format::Table),
            (false, true, _) => Some(Format::Network),
        };
        job.options.format = options.format.or(format);
    }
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
    let lacks_labels = needs_labels && network.labels.is_none();
    let own_job = &mut Job {
        seeks_labels: network.labels.is_none(),
        describes_vertices: true,
        ..Job::new(own_options, lacks_labels, &files, extras)
    };
    let Subject::Examples(examples) = subject(features, own_job).map_err(in_file)? else {
        return Err(in_file(DataError::new(
            message!(features " must be a table or a matrix, not a network"),
        )));
    };
    network.finish(Some((*examples, path, own_job)), job)
}

/// What a file describes.
enum Subject {
    Examples(Box<Examples>),
    Network(Box<Draft>),
}

fn subject(content: Content, job: &mut Job) -> Result<Subject> {
    match content {
        Content::Table(mut table) => {
            table.obey(&job.options)?;
            let mut ends = None;
            match table_or_network::describes_network(&table, &mut ends, job)? {
                true => edge_list::draft(table, ends, job).map(Subject::from),
                false => examples::of_table(table, None, None, job).map(Subject::from),
            }
        }
        Content::Arrays(arrays) => arrays::subject(arrays, job),
        Content::Network(network) => attributes::draft(network, job).map(Subject::from),
    }
}

impl From<Examples> for Subject {
    fn from(examples: Examples) -> Self {
        Self::Examples(examples.into())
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
    /// The name of the column that the data's own labels were taken from.
    label_column: Option<String>,
    files: &'a [LabelsFile],
    account: Account,
    extras: Extras<'a>,
}

impl<'a> Job<'a> {
    fn new(
        options: ReadOptions,
        needs_labels: bool,
        files: &'a [LabelsFile],
        extras: Extras<'a>,
    ) -> Self {
        Self {
            options,
            needs_labels,
            label_column: None,
            seeks_labels: true,
            describes_vertices: false,
            files,
            account: Account::default(),
            extras,
        }
    }

    /// The schema of new rows with its encoder, which takes the place of a fitted one.
    fn precedent(&self) -> Option<new_rows::Precedent<'a>> {
        let schema = self.extras.schema?;
        Some((schema, schema.encoder.as_ref()?))
    }

    /// The last use of a table's text.
    fn keep_sheet(&self, table: &mut Table) {
        if let Some(place) = self.extras.sheet {
            place.set(Some(Sheet::of(table)));
        }
        table.source = None;
    }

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
