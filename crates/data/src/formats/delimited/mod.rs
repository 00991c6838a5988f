//! CSV, TSV and whitespace-separated text.

mod declared;
mod header;
mod layout;
mod numbered;
mod rows;
mod sniff;

pub use layout::Layout;
pub use sniff::{Record, SAMPLE_RECORDS};

use crate::error::Result;
use crate::table::{Decimal, Source, Table};
use crate::{Line, ReadOptions, lines};

/// Reads a table.
pub fn read(text: String, options: &ReadOptions) -> Result<Table> {
    let (separator, sample) = sniff::sniff(&text, options)?;
    let declared = declared::layout(&text, &sample).filter(|_| options.header.is_none());
    let layout = declared.map_or_else(|| Layout::find(&sample, separator, options), Ok)?;
    let body = sample
        .iter()
        .filter(|record| record.lines.start >= layout.above.len());
    let cells = body.flat_map(|record| &record.fields).map(|field| &**field);
    let decimal = Decimal::stated(options.decimal)?.unwrap_or_else(|| Decimal::of(cells));

    let width = layout.columns.len();
    let header = layout.above.iter().position(|&line| line == Line::Header);
    let header = header
        .and_then(|at| lines::numbered(&text).nth(at))
        .map(|it| it.1);
    let reader = rows::Reader {
        text: &text,
        separator,
        decimal,
        width,
        header: header.filter(|names| width > 1 && names.contains(char::is_alphabetic)),
    };
    let start = lines::start_of(&text, layout.above.len());
    // Each block keeps something for every column.
    let rows = reader.read(start, lines::BLOCK.max(256 * width))?;
    let table = Table {
        short_row: rows.short_row,
        source: Some(Source {
            text,
            separator,
            starts: rows.starts,
        }),
        ..Table::from_rows(rows.columns, rows.numbers)
    };
    Ok(layout.complete(table, rows.other_lines, decimal))
}
