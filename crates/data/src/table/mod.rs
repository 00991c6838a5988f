//! Rows and columns as a file has them, before any column has a meaning.

mod dialect;
mod digits;
mod naming;
mod number;
mod packed;
mod profile;

use std::borrow::Cow;
use std::ops::Range;

pub use dialect::{After, Dialect};
pub use naming::uneven_row;
pub use number::Decimal;
pub use packed::{Cell, Place};
pub use profile::Profile;
use rayon::prelude::*;

use crate::lines;

/// A grid of numbers and text.
///
/// Every cell is one `f64`, so a table of numbers becomes a feature matrix in place. A cell that is
/// not a number is a NaN that holds the offset of its field in [`Self::text`].
pub struct Table<'a> {
    /// The column names, if the file has any.
    pub header: Option<Vec<String>>,
    /// The line of the names, in a text file.
    pub header_line: Option<usize>,
    /// The number of columns; at least 1.
    pub width: usize,
    /// Packed [`Cell`]s, row after row.
    pub cells: Vec<f64>,
    /// The fields that cells point to.
    pub text: Cow<'a, str>,
    /// How those fields are written.
    pub dialect: Dialect,
    /// Each row's packed [`Place`]; empty if the file is not text.
    pub places: Vec<u64>,
    /// See [`Self::has_odd_numbers`]; empty if the file is not text.
    pub odd_columns: Vec<bool>,
    /// The rows without any value that stood among the others.
    pub empty_rows: Vec<EmptyRow>,
}

/// A row that was skipped because it has no value.
#[derive(Debug, Clone, Copy)]
pub struct EmptyRow {
    /// The line, counted from 1.
    pub line: usize,
    /// How many rows with values stand above it.
    pub rows_above: usize,
    /// Whether it is written as `,,,` and not as a blank line.
    pub has_cells: bool,
}

impl Table<'_> {
    /// A bare matrix, row after row.
    pub fn from_numbers(width: usize, mut cells: Vec<f64>) -> Self {
        cells
            .iter_mut()
            .for_each(|cell| *cell = Cell::from_number(*cell).pack());
        Self {
            header: None,
            header_line: None,
            width,
            cells,
            text: "".into(),
            dialect: Dialect::PLAIN,
            places: Vec::new(),
            odd_columns: Vec::new(),
            empty_rows: Vec::new(),
        }
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.cells.len() / self.width
    }

    /// One cell.
    #[inline]
    pub fn cell(&self, row: usize, column: usize) -> Cell {
        Cell::unpack(self.cells[row * self.width + column])
    }

    /// A cell's field, or a number's shortest spelling.
    #[inline(always)]
    pub fn value(&self, row: usize, column: usize) -> Cow<'_, str> {
        match self.cell(row, column) {
            Cell::Number(number) => number.to_string().into(),
            cell if cell == Cell::BLANK => "".into(),
            Cell::Missing(offset) | Cell::Text(offset) => self.dialect.field(&self.text, offset).0,
        }
    }

    /// A cell as the file spells it, such as `01` or `1.0`.
    #[inline(always)]
    pub fn written(&self, row: usize, column: usize) -> Cow<'_, str> {
        match self.cell(row, column) {
            Cell::Number(_) if !self.places.is_empty() => self.written_number(row, column),
            _ => self.value(row, column),
        }
    }

    fn written_number(&self, row: usize, column: usize) -> Cow<'_, str> {
        let place = Place::unpack(self.places[row]);
        let (start, skipped) = match place.last {
            Some(last) if column + 1 == self.width && last > place.first => (last, 0),
            _ => (place.first, column),
        };
        let mut fields = self.dialect.fields(&self.text, start);
        fields.nth(skipped).unwrap_or_default()
    }

    /// A cell as the file spells it, without stray spaces.
    #[inline(always)]
    pub fn tidied(&self, row: usize, column: usize) -> Cow<'_, str> {
        narrowed(self.written(row, column), tidy)
    }

    /// A whole column of [`Self::tidied`] cells.
    pub fn strings(&self, column: usize) -> Vec<String> {
        let rows = (0..self.rows()).into_par_iter().with_min_len(1 << 12);
        rows.map(|row| self.tidied(row, column).into()).collect()
    }

    /// Whether a column may have numbers that are not written like `-12` or `0.5`.
    pub fn has_odd_numbers(&self, column: usize) -> bool {
        self.odd_columns.get(column) == Some(&true)
    }

    /// The line of a row, if the file has lines.
    pub fn line(&self, row: usize) -> Option<usize> {
        self.place(row)
            .map(|place| lines::line_at(&self.text, place.first))
    }

    /// The line of every row; nothing if the file has no lines.
    pub fn lines(&self) -> Vec<usize> {
        let starts = self.places.iter().map(|&place| Place::unpack(place).first);
        starts.map(lines::counter(&self.text)).collect()
    }

    /// Where a row stands, if the file is text.
    #[inline]
    pub fn place(&self, row: usize) -> Option<Place> {
        self.places.get(row).copied().map(Place::unpack)
    }

    /// Drops the other rows of a text file.
    pub fn keep_rows(&mut self, rows: Range<usize>) {
        self.cells.truncate(rows.end * self.width);
        self.cells.drain(..rows.start * self.width);
        self.places.truncate(rows.end);
        self.places.drain(..rows.start);
        self.empty_rows.retain_mut(|empty| {
            let is_inside = rows.contains(&empty.rows_above);
            empty.rows_above = empty.rows_above.saturating_sub(rows.start);
            is_inside && (empty.has_cells || empty.rows_above > 0)
        });
    }
}

/// Text without the spaces and invisible marks that stray around a value.
#[inline]
pub fn tidy(text: &str) -> &str {
    if let ([first, ..], [.., last]) = (text.as_bytes(), text.as_bytes())
        && first.is_ascii_graphic()
        && last.is_ascii_graphic()
    {
        return text;
    }
    text.trim_matches(|letter: char| {
        letter.is_whitespace() || matches!(letter, '\0' | '\u{200b}' | '\u{feff}')
    })
}

/// The `part` of a text, copied only if the text is owned.
#[inline(always)]
pub fn narrowed(text: Cow<'_, str>, part: impl Fn(&str) -> &str) -> Cow<'_, str> {
    match text {
        Cow::Borrowed(text) => part(text).into(),
        Cow::Owned(text) => part(&text).to_owned().into(),
    }
}
