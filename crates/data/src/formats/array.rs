use crate::error::{Result, refuse};
use crate::limits;
use crate::spelling::tidy;
use crate::vocabulary::{LABEL, LIKELY_LABEL, Names};
use itertools::Itertools;
use semigraph_core::Mention;
use semigraph_core::memory::with_room;
use semigraph_core::text::{listed, quoted};

/// A matrix or vector from a numerical format. Further dimensions are flattened into the columns.
pub struct Array {
    /// Its name in the file.
    pub name: String,
    /// The first dimension.
    pub rows: usize,
    /// The product of the others.
    pub columns: usize,
    /// Its content.
    pub values: Values,
    /// The line of the first negative value, which matters only if this is a network.
    pub negative_line: Option<usize>,
    /// Whether it comes from NumPy, whose users count its rows from 0.
    pub counts_from_zero: bool,
}

/// The content of an [`Array`].
pub enum Values {
    /// Numbers, row after row.
    Dense(Vec<f64>),
    /// Entries inside the array's bounds, by row and then by column.
    Sparse(Vec<Entry>),
    /// Strings.
    Text(Vec<String>),
    /// Something that cannot be read, and why.
    Unreadable(&'static str),
}

/// The row, column and value of one entry.
pub type Entry = (u32, u32, f64);

impl Array {
    /// An array whose values fit its shape.
    pub fn new(name: &str, rows: usize, columns: usize, values: Values) -> Self {
        Self {
            name: name.into(),
            rows,
            columns,
            values,
            negative_line: None,
            counts_from_zero: false,
        }
    }

    /// An array that is an error only if it is needed.
    pub fn unreadable(name: &str, reason: &'static str) -> Self {
        Self::new(name, 0, 0, Values::Unreadable(reason))
    }

    /// A dense array from values whose first index runs fastest.
    pub fn from_columns(name: &str, rows: usize, columns: usize, values: &[f64]) -> Self {
        let by_row = (0..values.len()).map(|at| values[at % columns * rows + at / columns]);
        Self::new(name, rows, columns, Values::Dense(by_row.collect()))
    }

    /// A sparse array, if every entry lies inside it. Repeats add up, as in SciPy and MATLAB.
    pub fn sparse(
        name: &str,
        rows: usize,
        columns: usize,
        mut entries: Vec<Entry>,
    ) -> Result<Self> {
        limits::check_sparse_side(rows, entries.len())?;
        if let Some(&(row, column, _)) = entries
            .iter()
            .find(|entry| entry.0 as usize >= rows || entry.1 as usize >= columns)
        {
            let (row, column) = (u64::from(row) + 1, u64::from(column) + 1);
            refuse!(
                "row {row}, column {column} lies outside a matrix of {rows} by {columns}; save the file again"
            );
        }
        entries.sort_by_key(|&(row, column, _)| (row, column));
        entries.dedup_by(|later, kept| {
            let repeats = (later.0, later.1) == (kept.0, kept.1);
            kept.2 += if repeats { later.2 } else { 0.0 };
            repeats
        });
        Ok(Self::new(name, rows, columns, Values::Sparse(entries)))
    }

    /// A structure's field goes by its own name.
    pub fn short_name(&self) -> &str {
        self.name.rsplit('.').next().unwrap_or_default()
    }

    /// The position of the array that `option` asks for.
    pub fn find(arrays: &[Self], option: &'static str, wanted: &str) -> Result<usize> {
        let by_field = arrays
            .iter()
            .positions(|it| it.short_name().eq_ignore_ascii_case(wanted));
        match arrays
            .iter()
            .position(|it| it.name == wanted)
            .or(by_field.exactly_one().ok())
        {
            Some(position) => Ok(position),
            None => {
                refuse!({Mention::Option(option)} " is " {quoted(wanted)} ", but the arrays are " {Self::titles(arrays)})
            }
        }
    }

    /// Some arrays in a message.
    pub fn titles(arrays: &[Self]) -> String {
        let title = |it: &Self| match it.values {
            Values::Unreadable(_) => format!("{} (unreadable)", quoted(&it.name)),
            _ => format!("{} ({} by {})", quoted(&it.name), it.rows, it.columns),
        };
        listed(arrays.iter().map(title), 8)
    }

    /// Whether its name is that of labels.
    pub fn is_called_label(&self) -> bool {
        let names = [LABEL, LIKELY_LABEL, Names("nodelabel nodelabels")];
        names.iter().any(|names| names.hold(self.short_name()))
    }

    /// Whether it may have the two ends of an edge in each row or, as in PyTorch Geometric, each column.
    pub fn may_list_edges(&self) -> bool {
        (self.rows == 2) != (self.columns == 2) && matches!(self.values, Values::Dense(_))
    }

    /// The matrix of the edges that it lists, between `vertices` or as many as it names from 0.
    pub fn into_adjacency(self, vertices: Option<usize>) -> Result<Self> {
        let pairs = if self.rows == 2 {
            self.transposed()?
        } else {
            self
        };
        let ends = match &pairs.values {
            Values::Dense(ends) => ends.iter().map(|&end| index(end)).collect(),
            _ => None,
        };
        let Some::<Vec<u32>>(ends) = ends else {
            refuse!(
                "the edges in {} must join vertices that are numbered from 0",
                quoted(&pairs.name)
            )
        };
        let side =
            vertices.unwrap_or_else(|| ends.iter().max().map_or(0, |&last| last as usize + 1));
        let entries = ends.into_iter().tuples().map(|(from, to)| (from, to, 1.0));
        Self::sparse(&pairs.name, side, side, entries.collect())
    }

    /// Whether it has at most one row or one column.
    pub fn is_vector(&self) -> bool {
        self.rows.min(self.columns) <= 1
    }

    /// A vector's values, or the position, counted from 0, of the 1 in each row of an indicator matrix.
    pub fn texts(&self) -> Result<Vec<String>> {
        self.require_readable()?;
        let text = |number: f64| {
            if number.is_nan() {
                String::new()
            } else {
                (number + 0.0).to_string()
            }
        };
        match &self.values {
            Values::Text(texts) => return Ok(texts.iter().map(|text| tidy(text).into()).collect()),
            Values::Dense(numbers) if self.is_vector() => {
                return Ok(numbers.iter().copied().map(text).collect());
            }
            _ => {}
        }
        let mut labels = vec![String::new(); self.rows];
        for (row, column, value) in self.entries() {
            let label = &mut labels[row as usize];
            if !label.is_empty() || (value != 1.0 && self.columns > 1) {
                refuse!(
                    "row {} of {} is neither one label nor a single 1 among zeros; give each row one class",
                    row + 1,
                    quoted(&self.name)
                );
            }
            *label = text(if self.columns > 1 {
                column.into()
            } else {
                value
            });
        }
        Ok(labels)
    }

    /// The values that are not zero.
    pub fn entries(&self) -> Vec<Entry> {
        let is_stored = |entry: &Entry| entry.2 != 0.0;
        match &self.values {
            Values::Sparse(entries) => entries.iter().copied().filter(is_stored).collect(),
            Values::Dense(values) => {
                let entry = |(at, &value): (usize, &f64)| {
                    (
                        (at / self.columns) as u32,
                        (at % self.columns) as u32,
                        value,
                    )
                };
                values
                    .iter()
                    .enumerate()
                    .map(entry)
                    .filter(is_stored)
                    .collect()
            }
            _ => Vec::new(),
        }
    }

    /// With rows and columns exchanged.
    pub fn transposed(self) -> Result<Self> {
        let (rows, columns) = (self.columns, self.rows);
        match self.values {
            Values::Dense(values) => Ok(Self::from_columns(&self.name, rows, columns, &values)),
            Values::Sparse(entries) => Self::sparse(&self.name, rows, columns, flipped(entries)),
            _ => Ok(self),
        }
    }

    /// Refuses an array that cannot be read.
    pub fn require_readable(&self) -> Result<()> {
        match self.values {
            Values::Unreadable(reason) => refuse!("{} {reason}", quoted(&self.name)),
            _ => Ok(()),
        }
    }
}

/// The entries with rows and columns exchanged.
pub fn flipped(entries: Vec<Entry>) -> Vec<Entry> {
    let flip = |(row, column, value)| (column, row, value);
    entries.into_iter().map(flip).collect()
}

/// Rows and columns of an array with these dimensions, if their product can be counted.
pub fn flatten(dimensions: &[usize]) -> Option<(usize, usize)> {
    let (&rows, rest) = dimensions.split_first().unwrap_or((&1, &[]));
    let columns = rest
        .iter()
        .try_fold(1_usize, |product, &size| product.checked_mul(size))?;
    rows.checked_mul(columns).map(|_| (rows, columns))
}

/// The entries of a compressed matrix as (compressed index, other index, value). Slots past the last
/// offset are spare capacity.
pub fn expand(offsets: &[f64], indices: &[f64], values: &[f64]) -> Option<Vec<Entry>> {
    let mut entries = with_room(values.len());
    if offsets.first() != Some(&0.0) || !offsets.is_sorted() {
        return None;
    }
    for (outer, span) in (0..).zip(offsets.windows(2)) {
        let span = span[0] as usize..span[1] as usize;
        for (&inner, &value) in indices.get(span.clone())?.iter().zip(values.get(span)?) {
            entries.push((outer, index(inner)?, value));
        }
    }
    Some(entries)
}

/// A number as an index, if it is one.
pub fn index(number: f64) -> Option<u32> {
    Some(number as u32).filter(|&index| f64::from(index) == number)
}
