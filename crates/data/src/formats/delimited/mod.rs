//! CSV, TSV and whitespace-separated text.

mod layout;
mod numbered;
mod rows;
mod sniff;

use std::borrow::Cow;

use layout::Layout;

use crate::error::{Result, refuse};
use crate::table::{Decimal, Dialect, EmptyRow, Table};
use crate::wording::{NUMBERS_AS_NAMES, counted};
use crate::{ReadOptions, lines};

/// Reads a table. Without a `separator`, the first lines decide it.
pub fn read<'a>(
    text: Cow<'a, str>,
    separator: Option<u8>,
    options: &ReadOptions,
    notes: &mut Vec<String>,
) -> Result<Table<'a>> {
    let (mut dialect, sample) = sniff::sniff(&text, separator, options.decimal);
    let layout = Layout::find(&sample, dialect.separator, options)?;
    if layout.has_numbers_for_names {
        notes.push(NUMBERS_AS_NAMES.into());
    }
    let body = sample.iter().filter(|record| record.start >= layout.body);
    dialect.decimal = match options.decimal {
        None => Decimal::of(body.flat_map(|record| &record.fields).map(|field| &**field)),
        Some('.') => Decimal::Point,
        Some(',') => Decimal::Comma,
        Some(other) => refuse!("`decimal` is {other:?}, but must be \".\" or \",\""),
    };
    if dialect.decimal == Decimal::Comma {
        notes.push("Read commas in numbers as decimal marks.".into());
    }
    if layout.skipped > 0 {
        notes.push(format!(
            "Skipped {} of titles or units above the data.",
            counted(layout.skipped, "line")
        ));
    }

    let width = layout.width;
    let start = records(&text, dialect, layout.body).nth(layout.rows_before_body);
    let reader = rows::Reader {
        text: &text,
        dialect,
        width,
    };
    let rows = reader.read(start.map_or(text.len(), |(start, _)| start), lines::BLOCK)?;
    let empty_rows = empty_rows(&text, dialect, &layout, &rows);
    if let Some(first) = empty_rows.first() {
        notes.push(format!(
            "Skipped {}, starting at line {}; row numbers count only the others.",
            counted(empty_rows.len(), "empty row"),
            first.line
        ));
    }
    Ok(Table {
        header: layout.header,
        header_line: layout.header_line,
        width,
        cells: rows.cells,
        text,
        dialect,
        places: rows.places,
        odd_columns: rows.has_odd_numbers,
        empty_rows,
    })
}

/// The offset and the raw text of each record from `next` on.
fn records(text: &str, dialect: Dialect, mut next: usize) -> impl Iterator<Item = (usize, &str)> {
    std::iter::from_fn(move || {
        let start = Some(next).filter(|&start| start < text.len())?;
        let end = dialect.record_end(text, start);
        next = lines::after(text.as_bytes(), end);
        Some((start, &text[start..end]))
    })
}

fn is_blank(raw: &str, dialect: Dialect) -> bool {
    raw.chars().all(|letter| {
        letter.is_whitespace()
            || matches!(letter, '"' | '\u{1a}')
            || letter == char::from(dialect.separator)
    })
}

fn may_be_comment(raw: &str) -> bool {
    raw.starts_with(['#', '%']) || raw.starts_with("```")
}

/// The empty rows that move a later row: not the blank lines above the data, nor anything below them.
fn empty_rows(text: &str, dialect: Dialect, layout: &Layout, rows: &rows::Rows) -> Vec<EmptyRow> {
    let may_start_empty = layout.header.is_none() && layout.width > 1;
    let top = records(text, dialect, 0)
        .take_while(|(_, raw)| may_start_empty && is_blank(raw, dialect))
        .map(|(start, _)| (start, 0));
    let mut line_at = lines::counter(text);
    top.chain(rows.empty.iter().copied())
        .filter(|&(_, rows_above)| rows_above < rows.places.len())
        .map(|(start, rows_above)| EmptyRow {
            line: line_at(start),
            rows_above,
            has_cells: dialect.fields(text, start).nth(1).is_some(),
        })
        .filter(|row| row.has_cells || row.rows_above > 0)
        .collect()
}
