//! Labels that come in a file of their own.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::spelling::{canonical_name, fold, number_names};
use super::{arrays, roles};
use crate::error::{Result, refuse};
use crate::formats::{
    Content, {self},
};
use crate::table::{EmptyRow, Table};
use crate::vocabulary::{
    LABEL, LIKELY_ID, LIKELY_LABEL, NODE, ROW, are_of_one_series, is_unnamed, names_an_id,
};
use crate::wording::{counted, quoted};
use crate::{DataError, Format, ReadOptions};

/// Either pairs of a name and its label, or a list with one label for each row.
pub struct LabelsFile {
    /// Where it was read.
    pub path: PathBuf,
    /// The row or vertex that each label belongs to; `None` for a list.
    pub names: Option<Vec<String>>,
    /// What the heading of the names, `node` or `row`, says that the data are.
    pub subject: Option<Format>,
    /// Whether the names are a saved index, which pandas counts from 0 and R from 1.
    has_index: bool,
    labels: Vec<String>,
    lines: Vec<usize>,
    /// Whether the first row may be a header that went unrecognised.
    may_have_header: bool,
}

impl LabelsFile {
    /// Reads it. `label` and `id` pick its columns if it has them.
    pub fn read(path: &Path, options: &ReadOptions) -> Result<Self> {
        let empty = Self {
            path: path.into(),
            names: None,
            subject: None,
            has_index: false,
            labels: Vec::new(),
            lines: Vec::new(),
            may_have_header: false,
        };
        let own_options = ReadOptions {
            label: options.label.clone(),
            id: options.id.clone(),
            ..ReadOptions::default()
        };
        let read = |bytes: &[u8]| match formats::parse(bytes, &own_options, &mut Vec::new())? {
            Content::Table(table) => empty.with_table(&table, options),
            Content::Arrays(found) => Ok(Self {
                labels: arrays::labels_in(&found, options)?,
                ..empty
            }),
            Content::Network(_) => refuse!(
                "`labels` must be a table of names and labels, or a list of labels, not a network"
            ),
        };
        formats::load(path)
            .and_then(|bytes| read(&bytes))
            .map_err(|error| error.in_file(path))
    }

    fn with_table(self, table: &Table, options: &ReadOptions) -> Result<Self> {
        let asked = |option, name: &Option<String>| {
            name.as_ref().and_then(|name| table.find(option, name).ok())
        };
        let named = |test: &dyn Fn(&str) -> bool| {
            (0..table.width).find(|&column| table.is_named(column, test))
        };
        let label = match (&options.label, table.width) {
            (Some(name), 3..) => table.find("label", name)?,
            (None, 3..) => roles::find_label(table, &table.profiles())?,
            _ => asked("label", &options.label)
                .or_else(|| named(&|name| LABEL.hold(name) || LIKELY_LABEL.hold(name)))
                .unwrap_or(table.width - 1),
        };
        let by_name =
            named(&|name| !name.is_empty() && (names_an_id(name) || LIKELY_ID.hold(name)));
        let id = asked("id", &options.id)
            .into_iter()
            .chain(by_name)
            .chain(0..table.width)
            .find(|&column| column != label);
        let heading = id.and_then(|column| table.name(column));
        let subjects = [(NODE, Format::Network), (ROW, Format::Table)];
        Ok(Self {
            names: id.map(|column| table.strings(column)),
            subject: subjects
                .iter()
                .find(|(names, _)| heading.is_some_and(|name| names.hold(name)))
                .map(|&(_, format)| format),
            has_index: heading.is_some_and(|name| is_unnamed(name) || name == "index"),
            labels: table.strings(label),
            lines: table.lines(),
            may_have_header: table.header.is_none() && !table.places.is_empty(),
            ..self
        })
    }

    /// The number of labels, if this is a plain list.
    pub fn list_length(&self) -> Option<usize> {
        self.names.is_none().then_some(self.labels.len())
    }

    /// The names that are not among the `known`, leaving out a first row that is a header.
    pub fn unknown_names(&self, known: &[String]) -> Vec<Cow<'_, str>> {
        let names = self.names.as_deref().unwrap_or_default();
        let numbering = number_names(known, names);
        let codes = &numbering.codes[known.len()..];
        (0..names.len())
            .filter(|&at| {
                numbering.firsts[codes[at] as usize] >= known.len() && !self.is_header(at)
            })
            .map(|at| canonical_name(names[at].as_str().into()))
            .collect()
    }

    /// A label for each row. Rows without `ids` go by their number. A note says how they were matched.
    pub fn for_rows(
        &self,
        rows: usize,
        ids: Option<&[String]>,
        empty_rows: &[EmptyRow],
        notes: &mut Vec<String>,
    ) -> Result<Vec<Cow<'_, str>>> {
        let Some(names) = &self.names else {
            return self.in_order(rows, empty_rows, notes);
        };
        let first_number = if ids.is_some() {
            1
        } else {
            self.first_number(names, rows, empty_rows)?
        };
        notes.push(match ids {
            Some(_) => "Matched the labels by name.".into(),
            None => format!("Matched the labels by row number, counted from {first_number}."),
        });
        let by_id = ids.map(|ids| number_names(ids, names));
        let repeat = by_id
            .as_ref()
            .and_then(|numbering| numbering.first_repeat());
        if let Some(id) = ids.zip(repeat).and_then(|(ids, row)| ids.get(row)) {
            refuse!(
                "two rows of the data have the id {}, so labels cannot be matched to them; make the ids unique",
                quoted(id)
            );
        }
        let find = |at: usize| match &by_id {
            Some(numbering) => Some(numbering.codes[rows + at] as usize),
            None => canonical_name(names[at].as_str().into())
                .parse::<usize>()
                .ok()?
                .checked_sub(first_number),
        };
        let mut labels = vec![Cow::from(""); rows];
        for (at, (name, label)) in names.iter().zip(&self.labels).enumerate() {
            let line = self.lines.get(at).copied();
            match (find(at).filter(|&row| row < rows), ids) {
                (None, _) if self.is_header(at) => notes.push(format!(
                    "Read {} and {} as the header of the labels file.",
                    quoted(name),
                    quoted(label)
                )),
                (None, Some([first, ..])) => {
                    refuse!(at line, "the data has no row or vertex called {}; its first is {}", quoted(name), quoted(first))
                }
                (None, _) => {
                    refuse!(at line, "{} is not a number from {first_number} to {}; rows without an id are counted from {first_number}. If the data are an edge list, set `format` to \"network\"", quoted(name), rows + first_number - 1)
                }
                (Some(row), _) if labels[row].is_empty() => labels[row] = label.into(),
                (Some(row), _) if label.is_empty() || fold(label) == fold(&labels[row]) => {}
                (Some(row), _) => {
                    refuse!(at line, "{} is labelled both {} and {}; keep one", quoted(name), quoted(&labels[row]), quoted(label))
                }
            }
        }
        Ok(labels)
    }

    /// The number of the first row. Numbers that could mean two different rows are an error.
    fn first_number(
        &self,
        names: &[String],
        rows: usize,
        empty_rows: &[EmptyRow],
    ) -> Result<usize> {
        let numbers = names
            .iter()
            .filter_map(|name| canonical_name(name.into()).parse::<usize>().ok());
        let Some((least, most)) = numbers.minmax().into_option() else {
            return Ok(1);
        };
        let first = usize::from(!self.has_index || least > 0);
        if let Some(empty) = empty_rows
            .first()
            .filter(|empty| most >= empty.rows_above + first)
        {
            refuse!(
                "line {} of the data is empty, and these row numbers may or may not count it; remove the empty rows, or name the rows in a column and set `id` to it",
                empty.line
            );
        }
        if self.has_index && least > 0 && most < rows {
            refuse!(
                "these row numbers may count from 0, as in pandas, or from 1, as in R; count from 1 and call their column \"row\", or name the data's rows in a column and set `id` to it"
            );
        }
        Ok(first)
    }

    /// The labels of a list, which may have entries for the rows that were skipped as empty.
    fn in_order(
        &self,
        rows: usize,
        empty_rows: &[EmptyRow],
        notes: &mut Vec<String>,
    ) -> Result<Vec<Cow<'_, str>>> {
        let listed = self.labels.len();
        if empty_rows.is_empty() || listed <= rows {
            notes.push("Matched the labels to the rows in order.".into());
            return self.as_list(rows);
        }
        if listed < rows + empty_rows.len() || empty_rows.iter().any(|empty| !empty.has_cells) {
            refuse!(
                "it lists {} for {}, and may or may not count the empty line {} of the data; remove the empty rows from both files",
                counted(listed, "label"),
                counted(rows, "row"),
                empty_rows[0].line
            );
        }
        notes.push(
            "Matched the labels to the rows in order, leaving out those of the empty rows.".into(),
        );
        let mut skipped = empty_rows
            .iter()
            .enumerate()
            .map(|(earlier, empty)| empty.rows_above + earlier)
            .peekable();
        let labels = self
            .as_list(rows + empty_rows.len())?
            .into_iter()
            .enumerate();
        Ok(labels
            .filter(|(at, _)| skipped.next_if_eq(at).is_none())
            .map(|(_, label)| label)
            .collect())
    }

    /// A header's name is not a number, and its label is one that no other row has.
    fn is_header(&self, at: usize) -> bool {
        let is_word = |text: &String| text.parse::<f64>().is_err();
        at == 0
            && self.may_have_header
            && !self.labels[1..].contains(&self.labels[0])
            && self.names.as_ref().is_none_or(|names| {
                let stands_apart = names.len() > 2
                    && !names[1..]
                        .iter()
                        .any(|name| are_of_one_series(&names[0], name));
                is_word(&names[0]) && (stands_apart || !self.labels[1..].iter().all_unique())
            })
    }

    fn as_list(&self, rows: usize) -> Result<Vec<Cow<'_, str>>> {
        let filled = self
            .labels
            .iter()
            .rposition(|label| !label.is_empty())
            .map_or(0, |last| last + 1);
        let has_header =
            self.labels.len() == rows + 1 && !self.labels[0].is_empty() && self.is_header(0);
        if has_header && filled <= rows {
            refuse!(at 1, "{} may be a header or the first label; call the header \"label\", or remove the last blank line", quoted(&self.labels[0]));
        }
        let start = usize::from(has_header);
        match self.labels.get(start..start + rows) {
            Some(labels) if filled <= start + rows => Ok(labels.iter().map(Cow::from).collect()),
            _ => Err(DataError::new(format!(
                "it lists {} for {}; give one for each row, blank if unknown, or two columns: id and label",
                counted(self.labels.len(), "label"),
                counted(rows, "row")
            ))),
        }
    }
}
