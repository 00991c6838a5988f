//! Excel workbooks. A sheet's titles, header and gaps are found as those of a text table are.

use std::io::Cursor;

use calamine::{DataRef, Reader, SheetType, SheetVisible, Xlsx, XlsxError};
use itertools::Itertools;
use semigraph_core::text::quoted;

use super::delimited::{Layout, Record, SAMPLE_RECORDS};
use crate::error::{Result, listed, refuse};
use crate::limits::Allowance;
use crate::table::{Column, Decimal, Table};
use crate::{DataError, Line, Note, ReadOptions};

/// Excel's own limit.
const ROWS: u32 = 1 << 20;

/// A filled cell.
struct Cell {
    row: usize,
    column: u32,
    text: String,
    /// Whether the sheet holds it as a number, which no decimal mark concerns.
    is_number: bool,
}

/// Reads the sheet that `options` names, or else the visible one with the most cells.
pub fn read(bytes: &[u8], options: &ReadOptions) -> Result<Table> {
    let mut allowance = Allowance::for_file(bytes.len());
    let mut workbook = Xlsx::new(Cursor::new(bytes)).map_err(damaged)?;
    let mut sheets = workbook.sheets_metadata().to_vec();
    sheets.retain(|sheet| sheet.typ == SheetType::WorkSheet);
    let mut largest = None::<(&str, Vec<Cell>)>;
    for sheet in sheets.iter().filter(|sheet| match &options.sheet {
        Some(wanted) => sheet.name.to_lowercase() == wanted.to_lowercase(),
        None => sheet.visible == SheetVisible::Visible,
    }) {
        let cells = read_cells(&mut workbook, &sheet.name, &mut allowance)?;
        if largest.as_ref().is_none_or(|it| cells.len() > it.1.len()) {
            largest = Some((&sheet.name, cells));
        }
    }
    let Some((name, cells)) = largest else {
        refuse!(sheet " is " {quoted(options.sheet.as_deref().unwrap_or_default())}
            ", but the sheets are " {listed(sheets.iter().map(|sheet| &sheet.name))})
    };
    let mut table = as_table(cells, options, &mut allowance)?;
    let was_chosen = sheets.len() > 1 && options.sheet.is_none();
    table
        .notes
        .extend(was_chosen.then(|| Note::Sheet(name.into())));
    Ok(table)
}

/// The cells are streamed, because a sheet's declared range can be huge.
fn read_cells(
    workbook: &mut Xlsx<Cursor<&[u8]>>,
    sheet: &str,
    allowance: &mut Allowance,
) -> Result<Vec<Cell>> {
    let mut reader = workbook.worksheet_cells_reader(sheet).map_err(damaged)?;
    let mut cells = Vec::new();
    while let Some(cell) = reader.next_cell().map_err(damaged)? {
        let (text, is_number) = match cell.get_value() {
            DataRef::Empty => continue,
            DataRef::Int(number) => (number.to_string(), true),
            DataRef::Float(number) => (number.to_string(), true),
            DataRef::DateTime(time) if time.is_duration() => (time.as_f64().to_string(), true),
            DataRef::DateTime(time) => {
                let (year, month, day, hour, minute, second, _) = time.to_ymd_hms_milli();
                (
                    format!("{year}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}"),
                    false,
                )
            }
            DataRef::Bool(truth) => (truth.to_string().to_uppercase(), false),
            DataRef::Error(error) => (error.to_string(), false),
            DataRef::SharedString(text) => (text.to_string(), false),
            DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => {
                (text.clone(), false)
            }
        };
        allowance.spend(text.len() as u64)?;
        let (row @ ..ROWS, column) = cell.get_position() else {
            return Err(DataError::damaged(
                "Excel",
                "a cell lies below the last row",
            ));
        };
        let row = row as usize;
        cells.extend((!text.trim().is_empty()).then_some(Cell {
            row,
            column,
            text,
            is_number,
        }));
    }
    Ok(cells)
}

/// A line stands for a row of the sheet, so that messages give its number. Empty columns are left out.
fn as_table(
    mut cells: Vec<Cell>,
    options: &ReadOptions,
    allowance: &mut Allowance,
) -> Result<Table> {
    cells.sort_by_key(|cell| (cell.row, cell.column));
    let used = cells
        .iter()
        .map(|cell| cell.column)
        .unique()
        .sorted()
        .collect_vec();
    let position = |cell: &Cell| used.partition_point(|&column| column < cell.column);
    let rows = cells.chunk_by(|a, b| a.row == b.row);
    allowance.spend_cells(rows.clone().count() * used.len())?;
    let sample = rows.clone().take(SAMPLE_RECORDS).map(|row| {
        let mut fields = vec!["".into(); used.len()];
        row.iter()
            .for_each(|cell| fields[position(cell)] = cell.text.trim().into());
        Record {
            lines: row[0].row..row[0].row + 1,
            fields,
            ..Record::default()
        }
    });
    let layout = Layout::find(&sample.collect_vec(), b',', options)?;

    let body = rows.filter(|row| row[0].row >= layout.above.len());
    let texts = body
        .clone()
        .take(SAMPLE_RECORDS)
        .flatten()
        .filter(|cell| !cell.is_number);
    let decimal = Decimal::stated(options.decimal)?
        .unwrap_or_else(|| Decimal::of(texts.map(|cell| &*cell.text)));
    let (mut columns, mut others, mut rows) = (vec![Column::default(); used.len()], Vec::new(), 0);
    for row in body {
        let gap = row[0].row - layout.above.len() - others.len() - rows;
        match used.len() {
            // In a single column, an empty row is a blank cell.
            1 => rows += gap,
            _ => others.resize(others.len() + gap, (rows, Line::Blank)),
        }
        for cell in row {
            let decimal = if cell.is_number {
                Decimal::Point
            } else {
                decimal
            };
            columns[position(cell)].set(rows, &cell.text, decimal);
        }
        rows += 1;
    }
    Ok(layout.complete(Table::from_columns(rows, columns)?, others, decimal))
}

fn damaged(cause: XlsxError) -> DataError {
    DataError::damaged("Excel", cause)
}
