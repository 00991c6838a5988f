//! Rows and columns, from any format or from memory.

mod column;
mod fields;
mod naming;
mod number;
mod profile;
mod texts;

use std::borrow::Cow;
use std::ops::Range;

pub use column::Column;
pub use fields::Fields;
use itertools::Itertools;
pub use naming::uneven_row;
pub use number::{Decimal, LONG_INTEGER, rounding, without_spread};
pub use profile::Profile;
use rayon::prelude::*;
use semigraph_core::memory::zeros;
pub use texts::Texts;

use crate::error::{Result, refuse};
use crate::vocabulary::means_missing;
use crate::{Account, DataError, Line, Note, Part, Place, Reason, Role, limits};

/// Columns of numbers and text, of equal length.
///
/// ```
/// use semigraph_data::{Column, DataSet, ReadOptions, Table};
///
/// let table = Table::new([
///     Column::numbers("weight", [3.1, f64::NAN, 27.5]),
///     Column::texts("coat", ["short", "long", "long"]),
///     Column::texts("label", ["cat", "", "dog"]),
/// ])?;
/// let set = DataSet::from_table(table, &ReadOptions::default())?;
/// assert_eq!(set.labels, [Some(0), None, Some(1)]);
/// assert_eq!(set.input.shape().columns(), 3);
/// # Ok::<(), semigraph_data::DataError>(())
/// ```
#[derive(Debug, Clone, Default)]
pub struct Table {
    pub(crate) columns: Vec<Column>,
    pub(crate) rows: usize,
    /// Every cell's number or NaN, row after row, so that it can become the features in place.
    pub(crate) numbers: Vec<f64>,
    pub(crate) has_header: bool,
    /// If the file has lines: those that start no row, each with the number of rows above it.
    pub(crate) other_lines: Option<Vec<(usize, Line)>>,
    pub(crate) source: Option<Source>,
    pub(crate) decimal: Decimal,
    /// The first row that stops before the last column.
    pub(crate) short_row: Option<usize>,
    /// Whether the file declares that its rows are edges between two kinds of vertex.
    pub(crate) is_bipartite: bool,
    /// Whether it declares that they are edges with a direction.
    pub(crate) is_directed: bool,
    /// Whether the rows are the vertices of a network file: their ids, then their attributes.
    pub(crate) holds_attributes: bool,
    /// Whether it is a frame of pandas, whose users count its rows from 0.
    pub(crate) counts_from_zero: bool,
    pub(crate) notes: Vec<Note>,
}

/// The text of a table, in which to look up how numbers are spelled. Few columns ever need that.
#[derive(Debug, Clone)]
pub struct Source {
    pub text: String,
    pub separator: u8,
    /// The offset of each row.
    pub starts: Vec<usize>,
}

/// One value of a table.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Cell<'a> {
    Number(f64),
    /// A blank, or a word such as `NA`.
    Missing,
    Text(&'a str),
}

/// The rows that one thread takes at a time. Sums depend on it, and stored trials on the sums.
const BLOCK: usize = 1 << 12;

impl Table {
    /// A table of at least one column.
    pub fn new(columns: impl IntoIterator<Item = Column>) -> Result<Self, DataError> {
        let columns = columns.into_iter().collect_vec();
        let lengths = columns
            .iter()
            .map(|own| own.numbers.len().max(own.texts.rows()));
        match lengths.clone().all_equal_value() {
            Ok(rows) => Self::from_columns(rows, columns),
            Err(_) => refuse!(
                "a table needs columns of one length, but has {:?}",
                lengths.unique().collect_vec()
            ),
        }
    }

    /// A table whose columns may stop early. One with several numbers a row becomes `name[0]` and so on.
    pub(crate) fn from_columns(rows: usize, columns: Vec<Column>) -> Result<Self> {
        Self::from_stretches(&[0, rows], columns, &|_| Ok(Vec::new()))
    }

    /// The same from the stretches of rows between the `bounds`. The `later` ones have columns like
    /// the `first`, and are asked for by their number, so that few are held at a time.
    pub(crate) fn from_stretches(
        bounds: &[usize],
        first: Vec<Column>,
        later: &(dyn Fn(usize) -> Result<Vec<Column>> + Sync),
    ) -> Result<Self> {
        let width = first.iter().map(|own| own.length.unwrap_or(1)).sum();
        let rows = bounds[bounds.len() - 1];
        limits::check_table(rows, width)?;
        if width == 0 {
            refuse!("the table has no columns");
        }
        let mut numbers = zeros(rows * width);
        let (mut free, mut first) = (&mut numbers[..], Some(first));
        let take = |span: &[usize]| {
            let cells = free.split_off_mut(..(span[1] - span[0]) * width)?;
            Some((first.take(), cells))
        };
        let fill = |(at, (given, cells)): (usize, (Option<_>, _))| {
            let mut columns = given.map_or_else(|| later(at), Ok)?;
            interleave(&mut columns, width, cells);
            Ok((bounds[at], columns))
        };
        let stretches = bounds.windows(2).filter_map(take).collect_vec();
        let stretches: Vec<Result<_>> = stretches.into_par_iter().enumerate().map(fill).collect();
        let mut columns = Vec::with_capacity(width);
        for column in Column::joined(stretches.into_iter().try_collect()?) {
            let named = |place| Column::named(&format!("{}[{place}]", column.name));
            match column.length {
                Some(length) => columns.extend((0..length).map(named)),
                None => columns.push(column),
            }
        }
        Ok(Self {
            has_header: true,
            ..Self::from_rows(columns, numbers)
        })
    }

    /// A table without a header, from its numbers row after row.
    pub(crate) fn from_rows(columns: Vec<Column>, numbers: Vec<f64>) -> Self {
        let rows = numbers.len() / columns.len();
        let mut table = Self {
            columns,
            rows,
            numbers,
            ..Self::default()
        };
        table.measure();
        table
    }

    pub(crate) fn width(&self) -> usize {
        self.columns.len()
    }

    /// A cell's number, or NaN.
    #[inline]
    pub(crate) fn number(&self, row: usize, column: usize) -> f64 {
        self.numbers[row * self.width() + column]
    }

    #[inline]
    pub(crate) fn cell(&self, row: usize, column: usize) -> Cell<'_> {
        let own = &self.columns[column];
        // A column's numbers lie far apart in memory, so a column of text does not look at them.
        let number = if own.profile.numbers > 0 {
            self.number(row, column)
        } else {
            f64::NAN
        };
        match (number, &own.texts) {
            (number, _) if !number.is_nan() => Cell::Number(number),
            (_, texts) if means_missing(texts.get(row)) => Cell::Missing,
            (_, texts) => Cell::Text(texts.get(row)),
        }
    }

    /// A cell's text or a number's shortest spelling; blank if it is missing.
    #[inline]
    pub(crate) fn value(&self, row: usize, column: usize) -> Cow<'_, str> {
        match self.cell(row, column) {
            Cell::Number(number) => number.to_string().into(),
            Cell::Missing => "".into(),
            Cell::Text(text) => text.into(),
        }
    }

    /// Some rows of a column as the file spells them, such as `01` or `1.0`.
    pub(crate) fn written_rows(&self, column: usize, rows: Range<usize>) -> Texts {
        let own = &self.columns[column];
        let source = self.source.as_ref().filter(|_| own.is_spelled);
        let mut source = source.map(|it| (Fields::new(&it.text, it.separator), &it.starts));
        let written = |row| match (own.texts.get(row), self.number(row, column), &mut source) {
            (text, number, _) if number.is_nan() || !text.is_empty() => text.into(),
            (_, _, Some((fields, starts))) => {
                fields.record(starts[row]).nth(column).unwrap_or_default()
            }
            (_, number, None) => Cow::from(number.to_string()),
        };
        rows.map(written).collect()
    }

    /// A whole column as the file spells it.
    pub(crate) fn written(&self, column: usize) -> Cow<'_, Texts> {
        if self.columns[column].profile.numbers == 0 {
            return Cow::Borrowed(&self.columns[column].texts);
        }
        let starts = (0..self.rows).into_par_iter().step_by(BLOCK);
        let block = |start| self.written_rows(column, start..self.rows.min(start + BLOCK));
        let blocks: Vec<_> = starts.map(block).collect();
        Cow::Owned(Texts::joined((0..).step_by(BLOCK).zip(&blocks)))
    }

    /// [`Self::written`], as a string for each row.
    pub(crate) fn strings(&self, column: usize) -> Vec<String> {
        let texts = self.written(column);
        let rows = (0..self.rows).into_par_iter().with_min_len(BLOCK);
        rows.map(|row| texts.get(row).into()).collect()
    }

    /// The line of a row, if the file has lines.
    pub(crate) fn line(&self, row: usize) -> Option<usize> {
        let others = self.other_lines.as_ref()?;
        Some(row + 1 + others.partition_point(|&(above, _)| above <= row))
    }

    /// Each line that starts no row: its number, the rows above it and its role.
    pub(crate) fn lines(&self) -> impl Iterator<Item = (usize, usize, Line)> {
        let others = self.other_lines.iter().flatten().enumerate();
        others.map(|(earlier, &(above, role))| (earlier + above + 1, above, role))
    }

    /// Counts the rows before these as a header, and those after them as summaries.
    pub(crate) fn keep_rows(&mut self, kept: Range<usize>) {
        if let Some(others) = &mut self.other_lines {
            others.extend((0..kept.start).map(|row| (row, Line::Header)));
            others.extend((kept.end..self.rows).map(|row| (row, Line::Summary)));
            others.sort_by_key(|&(above, _)| above);
            for (above, _) in others {
                *above = (*above).clamp(kept.start, kept.end) - kept.start;
            }
        }
        self.numbers.truncate(kept.end * self.width());
        self.numbers.drain(..kept.start * self.columns.len());
        self.columns
            .iter_mut()
            .for_each(|own| own.texts.skip(kept.start));
        if let Some(source) = &mut self.source {
            source.starts.drain(..kept.start);
        }
        let short_row = self.short_row.filter(|&row| row < kept.end);
        self.short_row = short_row.map(|row| row.saturating_sub(kept.start));
        self.rows = kept.len();
        self.measure();
    }

    /// Adds blank rows, and forgets how the file spelled its numbers.
    pub(crate) fn pad(&mut self, extra: usize) -> Result<()> {
        (self.rows, self.source) = (self.rows + extra, None);
        limits::check_table(self.rows, self.width())?;
        self.numbers.reserve_exact(extra * self.width());
        self.numbers.resize(self.rows * self.width(), f64::NAN);
        Ok(())
    }

    /// Adds its columns, lines and notes to an account. A column without a role is unused.
    pub(crate) fn record(&mut self, account: &mut Account) {
        for (position, column) in (1..).zip(&self.columns).skip(self.holds_attributes.into()) {
            let (role, reason) = column.role.unwrap_or((Role::Unused, Reason::Position));
            let missing = usize::from(!column.is_unread) * (self.rows - column.profile.filled());
            account.parts.push(Part {
                place: if self.holds_attributes {
                    Place::Vertices
                } else {
                    Place::Column(position)
                },
                name: column.name.clone(),
                role,
                reason,
                missing,
            });
        }
        account
            .lines
            .extend(self.lines().map(|(line, _, role)| (line, role)));
        account.notes.append(&mut self.notes);
    }
}

/// Moves the numbers of the `columns` into rows of `width` cells.
fn interleave(columns: &mut [Column], width: usize, cells: &mut [f64]) {
    // Tiles keep both the reading and the writing within the cache.
    const TILE: usize = 64;
    let tiles = cells.par_chunks_mut(TILE * width).enumerate();
    tiles.for_each(|(tile, cells)| {
        let mut start = 0;
        for column in &*columns {
            let length = column.length.unwrap_or(1);
            let rest = column.numbers.get(tile * TILE * length..);
            let mut values = rest.unwrap_or_default().iter();
            let mut next = || *values.next().unwrap_or(&f64::NAN);
            let rows = cells.chunks_exact_mut(width);
            match length {
                1 => rows.for_each(|row| row[start] = next()),
                _ => rows.for_each(|row| row[start..start + length].fill_with(&mut next)),
            }
            start += length;
        }
    });
    columns.iter_mut().for_each(|it| it.numbers = Vec::new());
}
