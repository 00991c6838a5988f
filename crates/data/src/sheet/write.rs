//! Columns in the format that a file's name asks for.

use std::borrow::Cow;
use std::io::{self, BufWriter, Write};
use std::path::Path;

use itertools::Itertools;
use semigraph_core::text::text_cell;
use serde_json::Value;

use super::{Cell, Cells, Field, is_whole, parquet, xlsx};

/// How a table is written.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TableFormat {
    /// Text with a header. A cell that a spreadsheet would run as a formula gets an apostrophe.
    Delimited {
        /// An ASCII character.
        separator: u8,
        /// Whether [`Field::numbers`] get a comma for their point.
        decimal_comma: bool,
    },
    /// An object on each line.
    JsonLines,
    /// Parquet.
    Parquet,
    /// An Excel workbook.
    Workbook,
}

impl TableFormat {
    /// Commas and decimal points.
    pub const CSV: Self = Self::Delimited {
        separator: b',',
        decimal_comma: false,
    };

    /// The format for a file's extension, if there is one; CSV for a name without.
    pub fn of(path: &Path) -> Option<Self> {
        let Some(extension) = path.extension() else {
            return Some(Self::CSV);
        };
        Some(match extension.to_ascii_lowercase().to_str()? {
            "csv" | "txt" => Self::CSV,
            "tsv" => Self::Delimited {
                separator: b'\t',
                decimal_comma: false,
            },
            "jsonl" => Self::JsonLines,
            "parquet" => Self::Parquet,
            "xlsx" => Self::Workbook,
            _ => return None,
        })
    }
}

/// Writes columns of equal length. Where a format needs different names, repeats get `_2` and so on.
pub fn write_table(
    mut fields: Vec<Field>,
    format: TableFormat,
    out: &mut dyn Write,
) -> io::Result<()> {
    let mut taken = std::collections::HashSet::new();
    for field in &mut fields {
        let name = field.name.clone();
        for copy in 2.. {
            if taken.insert(field.name.clone()) {
                break;
            }
            field.name = format!("{name}_{copy}");
        }
        if let Cells::Arrow(array) = &field.cells
            && format != TableFormat::Parquet
        {
            field.cells = Cells::spelled(&**array, 0..array.len());
        }
        if !matches!(format, TableFormat::Delimited { .. })
            && let Some(numbers) = field.cells.parsed()
        {
            field.cells = numbers;
        }
    }
    let rows = fields
        .iter()
        .map(|field| field.cells.rows())
        .max()
        .unwrap_or(0);
    match format {
        TableFormat::Delimited {
            separator,
            decimal_comma,
        } => delimited(&fields, rows, separator, decimal_comma, out),
        TableFormat::JsonLines => json_lines(&fields, rows, out),
        TableFormat::Parquet => parquet::write(fields, out),
        TableFormat::Workbook => xlsx::write(&fields, rows, out),
    }
}

fn delimited(
    fields: &[Field],
    rows: usize,
    separator: u8,
    decimal_comma: bool,
    out: &mut dyn Write,
) -> io::Result<()> {
    // The caller must see a closed pipe as such.
    let cause = |error: csv::Error| match error.kind() {
        csv::ErrorKind::Io(cause) => io::Error::new(cause.kind(), error),
        _ => error.into(),
    };
    let mut writer = csv::WriterBuilder::new()
        .delimiter(separator)
        .from_writer(out);
    let names = fields
        .iter()
        .map(|field| text_cell(&field.name).into_owned());
    writer.write_record(names).map_err(cause)?;
    for row in 0..rows {
        for field in fields {
            let text: Cow<str> = match field.cell(row) {
                Cell::Missing => "".into(),
                Cell::Number(number) if decimal_comma => {
                    number.to_string().replace('.', ",").into()
                }
                Cell::Number(number) => number.to_string().into(),
                Cell::Text(text) => text_cell(text),
            };
            writer.write_field(&*text).map_err(cause)?;
        }
        writer.write_record(None::<&[u8]>).map_err(cause)?;
    }
    writer.flush()
}

fn json_lines(fields: &[Field], rows: usize, out: &mut dyn Write) -> io::Result<()> {
    let keys = fields
        .iter()
        .map(|field| Value::from(&*field.name).to_string());
    let (keys, mut out) = (keys.collect_vec(), BufWriter::new(out));
    for row in 0..rows {
        let pair = |(key, field): (&String, &Field)| {
            let value = match field.cell(row) {
                Cell::Missing => Value::Null,
                Cell::Number(number) if is_whole(number) => (number as i64).into(),
                Cell::Number(number) => number.into(),
                Cell::Text(text) => text.into(),
            };
            format!("{key}:{value}")
        };
        writeln!(out, "{{{}}}", keys.iter().zip(fields).map(pair).join(","))?;
    }
    out.flush()
}
