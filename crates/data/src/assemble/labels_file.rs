//! Labels that come in a file of their own.

use std::path::{Path, PathBuf};

use itertools::Itertools;
use semigraph_core::text::{counted, quoted};

use super::{SUGGESTIONS, earlier_output, roles};
use crate::error::{Result, message, refuse};
use crate::formats::{self, Array, Content};
use crate::spelling::{first_repeat, plain_name, positions, unprotected};
use crate::table::Table;
use crate::vocabulary::{
    LABEL, LIKELY_ID, LIKELY_LABEL, NODE, ROW, are_of_one_series, is_unnamed, names_an_id,
};
use crate::{DataError, Format, Line, Matching, ReadOptions, Role};

/// Either pairs of a name and its label, or a list with one label for each row.
#[derive(Clone, Default)]
pub struct LabelsFile {
    pub path: PathBuf,
    /// The row or vertex that each label belongs to; `None` for a list.
    pub names: Option<Vec<String>>,
    pub labels: Vec<String>,
    /// The name of the column of names, if it has one.
    heading: Option<String>,
    /// Whether the option `label` named its column or array.
    pub has_stated_label: bool,
    /// How many labels were left out, because an earlier run had predicted them.
    pub predictions: usize,
    /// Whether an earlier run wrote it, and so numbered the rows as this one does.
    is_output: bool,
    lines: Vec<usize>,
    /// Whether the first row may be a header that went unrecognised.
    may_have_header: bool,
}

/// The rows of the data that labels are for.
#[derive(Default)]
pub struct Rows<'a> {
    pub count: usize,
    pub ids: Option<&'a [String]>,
    /// The empty lines that move a later row, each with the rows above it.
    empty: Vec<(usize, usize, Line)>,
    /// Whether the data come from a program that numbers rows from 0.
    pub counts_from_zero: bool,
}

impl<'a> Rows<'a> {
    pub fn new(count: usize, ids: Option<&'a [String]>) -> Self {
        Self {
            count,
            ids,
            ..Self::default()
        }
    }

    pub fn of(table: &Table, ids: Option<&'a [String]>) -> Self {
        let moves_a_row = |&(_, above, line): &(usize, usize, Line)| {
            above < table.rows && (line == Line::Empty || (line == Line::Blank && above > 0))
        };
        let empty = table.lines().filter(moves_a_row).collect();
        Self {
            count: table.rows,
            ids,
            empty,
            counts_from_zero: table.counts_from_zero,
        }
    }
}

impl LabelsFile {
    /// Reads it. `label` and `id` pick its columns if it has them.
    pub fn read(path: &Path, options: &ReadOptions) -> Result<Self> {
        let read = |bytes: Vec<u8>| {
            let own = ReadOptions {
                label: options.label.clone(),
                id: options.id.clone(),
                encoding: formats::side_encoding(&bytes, options),
                ..ReadOptions::default()
            };
            match formats::parse(bytes, &own)?.content {
                Content::Table(table) => Self::from_table(&table, options),
                Content::Arrays(arrays) => Self::from_arrays(&arrays, options),
                Content::Network(_) => {
                    refuse!(labels " must be a table of names and labels, or a list of labels, not a network")
                }
            }
        };
        let file = formats::load(path)
            .and_then(read)
            .map_err(|error| error.in_file(path))?;
        Ok(Self {
            path: path.into(),
            ..file
        })
    }

    fn from_arrays(arrays: &[Array], options: &ReadOptions) -> Result<Self> {
        let stated = options
            .label
            .as_ref()
            .and_then(|name| Array::find(arrays, "label", name).ok());
        let named = arrays
            .iter()
            .positions(|it| arrays.len() == 1 || it.is_called_label());
        let Some(at) = stated.or(named.exactly_one().ok()) else {
            refuse!("it is unclear which array holds the labels; set " label " to one of " {Array::titles(arrays)})
        };
        Ok(Self {
            labels: arrays[at].texts()?,
            has_stated_label: stated.is_some(),
            ..Self::default()
        })
    }

    fn from_table(table: &Table, options: &ReadOptions) -> Result<Self> {
        let named = |test: fn(&str) -> bool| table.named(test).first().copied();
        if earlier_output::are_suggestions(table) {
            return Ok(Self::from_suggestions(table));
        }
        let status = earlier_output::status(table).map(|column| table.strings(column));
        let by_name = named(|name| LABEL.hold(name) || LIKELY_LABEL.hold(name));
        // Where the file makes its labels plain, a position is meant for the data.
        let is_plain = table.width() < 3 || named(|name| LABEL.hold(name)).is_some();
        let stated = options
            .label
            .as_ref()
            .filter(|name| !is_plain || name.parse::<usize>().is_err());
        let stated = stated.and_then(|name| table.find("label", name).ok());
        let label = match stated {
            Some(column) => column,
            None if table.width() < 3 => by_name.unwrap_or(table.width() - 1),
            None => roles::find_label(table, |_| true)?.0,
        };
        let ids = itertools::chain!(
            options
                .id
                .as_ref()
                .filter(|_| status.is_none())
                .and_then(|name| table.find("id", name).ok()),
            table.select(|column| table.role(column) == Some(Role::Identifier)),
            named(|name| names_an_id(name) || LIKELY_ID.hold(name)),
            // A filled table without ids has the rows of the data, in their order.
            (0..table.width()).filter(|_| status.is_none() || table.width() < 4),
        );
        let id = { ids }.find(|&column| column != label);
        let mut file = Self {
            names: id.map(|column| table.strings(column)),
            labels: table.strings(label),
            heading: id
                .filter(|_| table.has_header)
                .map(|it| table.columns[it].name.clone()),
            has_stated_label: stated.is_some(),
            is_output: status.is_some(),
            lines: (0..table.rows).filter_map(|row| table.line(row)).collect(),
            may_have_header: !table.has_header && table.other_lines.is_some(),
            ..Self::default()
        };
        for (at, status) in status.iter().flatten().enumerate() {
            file.predictions += usize::from(status != "given");
            file.labels[at] = if status == "given" {
                unprotected(&file.labels[at]).into()
            } else {
                String::new()
            };
            file.names
                .iter_mut()
                .for_each(|names| names[at] = unprotected(&names[at]).into());
        }
        Ok(file)
    }

    /// What the heading of the names, `node` or `row`, says that the data are.
    pub fn subject(&self) -> Option<Format> {
        let network = self
            .is_headed(|name| NODE.hold(name))
            .then_some(Format::Network);
        network.or(self
            .is_headed(|name| ROW.hold(name))
            .then_some(Format::Table))
    }

    fn is_headed(&self, test: impl Fn(&str) -> bool) -> bool {
        self.heading.as_deref().is_some_and(test)
    }

    /// Replaces the names by what `spell` makes of their heading and them.
    pub fn rename(&mut self, spell: impl Fn(&str, Vec<String>) -> Vec<String>) {
        let heading = self.heading.as_deref().unwrap_or_default();
        self.names = self.names.take().map(|names| spell(heading, names));
    }

    /// Makes a list name the vertices of an edge list, if the rows of its features have these `names`.
    pub fn name_after(&mut self, names: Option<&[String]>) -> Result<()> {
        let places = match names {
            Some(names) => self.in_order(&Rows::new(names.len(), None)),
            None => Err(DataError::new(
                "an edge list gives its vertices no order, so this file needs two columns: node and label",
            )),
        };
        let places = places.map_err(|error| error.in_file(&self.path))?;
        let pairs = places.into_iter().zip(std::mem::take(&mut self.labels));
        let named = pairs.filter_map(|(row, label)| Some((names?[row?].clone(), label)));
        let (names, labels) = named.unzip();
        (self.names, self.labels, self.lines) = (Some(names), labels, Vec::new());
        Ok(())
    }

    /// The other columns are the data's own, so nothing in them may be taken for labels or ids.
    fn from_suggestions(table: &Table) -> Self {
        let [names, labels] = [0, SUGGESTIONS.len() - 1].map(|column| {
            let cells = table.strings(column);
            cells.iter().map(|cell| unprotected(cell).into()).collect()
        });
        Self {
            names: Some(names),
            labels,
            is_output: true,
            lines: (0..table.rows).filter_map(|row| table.line(row)).collect(),
            ..Self::default()
        }
    }

    /// The names that are not among the `known`, leaving out a first row that is a header.
    pub fn unknown_names(&self, known: &[String]) -> Vec<&str> {
        let names = self.names.as_deref().unwrap_or_default();
        let unknown = positions(known, names)
            .into_iter()
            .positions(|row| row.is_none());
        unknown
            .filter(|&at| !self.is_header(at))
            .map(|at| &*names[at])
            .collect()
    }

    /// The row that each label is for, if any. Rows without ids go by their number.
    pub fn rows(&self, rows: &Rows) -> Result<(Vec<Option<usize>>, Matching)> {
        let Some(names) = &self.names else {
            return Ok((self.in_order(rows)?, Matching::Order));
        };
        let (found, matching) = if let Some(ids) = rows.ids {
            if let Some(row) = first_repeat(ids) {
                refuse!(
                    "two rows of the data have the id {}, so labels cannot be matched to them; make the ids unique",
                    quoted(&ids[row])
                );
            }
            (positions(ids, names), Matching::Name)
        } else {
            let numbers = names
                .iter()
                .map(|name| plain_name(name).parse::<usize>().ok());
            let first = self.first_number(numbers.clone().flatten(), rows)?;
            let row =
                |number: Option<usize>| number?.checked_sub(first).filter(|&row| row < rows.count);
            (numbers.map(row).collect(), Matching::Number(first))
        };
        let Some(at) = (0..names.len()).find(|&at| found[at].is_none() && !self.is_header(at))
        else {
            return Ok((found, matching));
        };
        let (line, name) = (self.lines.get(at).copied(), quoted(&names[at]));
        match (matching, rows.ids) {
            (Matching::Number(first), _) => {
                refuse!(at line, "{name} is not the number of a row; rows without an id are \
                counted from {first}. If the data are an edge list, set " (format = "network"))
            }
            (_, ids) => {
                refuse!(at line, "the data has no row or vertex called {name}; its first is {}", quoted(ids.map_or("", |ids| &ids[0])))
            }
        }
    }

    /// The error for the label `at`, whose `row` has another already. The data may have a `column` of labels.
    pub fn conflict(
        &self,
        at: usize,
        row: usize,
        earlier: &str,
        column: Option<&str>,
    ) -> DataError {
        let name = self
            .names
            .as_ref()
            .map_or(format!("row {}", row + 1), |names| quoted(&names[at]));
        let own = column.map_or("the data's own labels".into(), |name| {
            format!("the column {}, which was read as labels too,", quoted(name))
        });
        let problem = message!("{name} is labelled both " {quoted(earlier)} " and " {quoted(&self.labels[at])}
            "; keep one, or name {own} in " ignore);
        DataError::new(problem)
            .at(self.lines.get(at).copied())
            .in_file(&self.path)
    }

    /// The number of the first row. Numbers that could mean two different rows are an error.
    fn first_number(&self, numbers: impl Iterator<Item = usize>, rows: &Rows) -> Result<usize> {
        let Some((least, most)) = numbers.minmax().into_option().filter(|_| !self.is_output) else {
            return Ok(1);
        };
        // pandas counts a saved index from 0, and R from 1.
        let has_index = self.is_headed(|name| is_unnamed(name) || name == "index");
        let may_count_from_zero = has_index
            || (rows.counts_from_zero && self.subject() != Some(Format::Table))
            || (least == 0 && self.subject() == Some(Format::Network));
        let first = usize::from(!may_count_from_zero || least > 0);
        if let Some((line, ..)) = rows
            .empty
            .first()
            .filter(|(_, above, _)| most >= above + first)
        {
            refuse!("line {line} of the data is empty, and these row numbers may or may not count it; \
                remove the empty rows, or name the rows in a column and set " id " to it");
        }
        if may_count_from_zero && least > 0 && most < rows.count {
            refuse!("these row numbers may count from 0, as in pandas, or from 1, as in R; count from 1 and \
                call their column \"row\", or name the data's rows in a column and set " id " to it");
        }
        Ok(first)
    }

    /// The rows of a list, which may have a header, and entries for the rows that were skipped as empty.
    fn in_order(&self, rows: &Rows) -> Result<Vec<Option<usize>>> {
        let listed = self.labels.len();
        let sizes = format!(
            "it lists {} for {}",
            counted(listed, "label"),
            counted(rows.count, "row")
        );
        let empty = if listed > rows.count {
            &rows.empty[..]
        } else {
            &[]
        };
        if let Some((line, ..)) = empty.first()
            && (listed < rows.count + empty.len() || empty.iter().any(|it| it.2 == Line::Blank))
        {
            refuse!(
                "{sizes}, and may or may not count the empty line {line} of the data; remove the empty rows from both files"
            );
        }
        let mut places = (0..rows.count).map(|row| (row, Some(row))).collect_vec();
        places.extend(empty.iter().map(|it| (it.1, None)));
        let mut places = places.into_iter().sorted().map(|it| it.1).collect_vec();
        let filled = self
            .labels
            .iter()
            .rposition(|it| !it.is_empty())
            .map_or(0, |last| last + 1);
        if listed == places.len() + 1 && !self.labels[0].is_empty() && self.is_header(0) {
            if filled < listed {
                refuse!(at 1, "{} may be a header or the first label; call the header \"label\", or remove the last blank line", quoted(&self.labels[0]));
            }
            places.insert(0, None);
        }
        if !(filled..=listed).contains(&places.len()) {
            refuse!(
                "{sizes}; give one for each row, blank if unknown, or two columns: id and label"
            );
        }
        Ok(places)
    }

    /// A header's name is not a number, and its label is one that no other row has.
    fn is_header(&self, at: usize) -> bool {
        at == 0
            && self.may_have_header
            && !self.labels[1..].contains(&self.labels[0])
            && self.names.as_ref().is_none_or(|names| {
                let stands_apart = names.len() > 2
                    && !names[1..]
                        .iter()
                        .any(|name| are_of_one_series(&names[0], name));
                names[0].parse::<f64>().is_err()
                    && (stands_apart || !self.labels[1..].iter().all_unique())
            })
    }
}
