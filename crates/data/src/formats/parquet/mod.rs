//! Parquet, through the decoder of polars. Its data frames would need a feature, and a build of much
//! code, for each type of column.

mod sizes;
mod values;

use std::fmt::Display;
use std::io::Cursor;

use itertools::Itertools;
use polars_arrow::array::Array;
use polars_arrow::datatypes::{ArrowDataType, Field};
use polars_parquet::read::{
    BasicDecompressor, ColumnChunkMetadata, FileMetadata, PageReader, column_iter_to_arrays,
    infer_schema, read_metadata,
};
use rayon::prelude::*;
use values::{Kind, Texts};

use crate::error::{Result, refuse};
use crate::limits::{
    Allowance, {self},
};
use crate::table::{Cell, Table};
use crate::wording::{listed, quoted};
use crate::{DataError, ReadOptions};

/// Reads the columns of numbers and text. A column of equally long lists becomes one column a place.
pub fn read(
    bytes: &[u8],
    options: &ReadOptions,
    notes: &mut Vec<String>,
) -> Result<Table<'static>> {
    let metadata = read_metadata(&mut Cursor::new(bytes)).map_err(damaged)?;
    let mut allowance = Allowance::for_file(bytes.len());
    sizes::check(bytes, &metadata, &mut allowance)?;
    let schema = infer_schema(&metadata).map_err(damaged)?;
    let is_ignored = |field: &Field| options.ignore.iter().any(|name| *name == *field.name);
    let mut fields = schema.iter_values().map(plain).collect_vec();
    for (kind, what) in [
        (Kind::Time, "dates and times"),
        (
            Kind::Other,
            "columns that hold neither numbers, text nor lists of numbers",
        ),
    ] {
        let unread = fields.extract_if(.., |field| {
            Kind::of(&field.dtype) == kind && !is_ignored(field)
        });
        let names = listed(unread.map(|field| quoted(&field.name)));
        notes.extend((!names.is_empty()).then(|| format!("Left out {what}: {names}.")));
    }
    if fields.iter().all(is_ignored) {
        refuse!("no column holds numbers or text");
    }

    let decoded: Vec<_> = fields
        .par_iter()
        .map(|field| {
            (!is_ignored(field))
                .then(|| decode(bytes, &metadata, field))
                .transpose()
        })
        .collect::<Result<_>>()?;
    let rows = metadata.num_rows;
    let mut texts = Texts {
        text: String::new(),
        allowance,
    };
    let (mut names, mut columns) = (Vec::new(), Vec::new());
    for (field, arrays) in fields.iter().zip(decoded) {
        // An ignored column stays, as blanks, so that `ignore` still finds it.
        let (cells, width) = match arrays {
            Some(arrays) => values::cells(field, &arrays, &mut texts)?,
            None => (vec![Cell::BLANK.pack(); rows], 1),
        };
        if cells.len() != rows * width {
            return Err(damaged("its columns differ in length"));
        }
        names.extend((0..width).map(|place| match width {
            1 => field.name.to_string(),
            _ => format!("{}[{place}]", field.name),
        }));
        columns.push((cells, width));
    }
    limits::check_table(rows, names.len())?;
    let mut cells = Vec::with_capacity(rows * names.len());
    for row in 0..rows {
        for (column, width) in &columns {
            cells.extend(column[row * width..][..*width].iter().copied());
        }
    }
    let empty = Table::from_numbers(names.len(), Vec::new());
    Ok(Table {
        header: Some(names),
        cells,
        text: texts.text.into(),
        ..empty
    })
}

/// A field that asks for a category's values in place of their codes.
fn plain(field: &Field) -> Field {
    let dtype = match field.dtype.to_storage() {
        ArrowDataType::Dictionary(_, values, _) => values,
        // The numbers inside pandas's periods only count days or months.
        _ if matches!(&field.dtype, ArrowDataType::Extension(extension) if extension.name == "pandas.period") => {
            &ArrowDataType::Date64
        }
        dtype => dtype,
    };
    Field::new(field.name.clone(), dtype.clone(), field.is_nullable)
}

/// The parts of one column.
fn decode(bytes: &[u8], metadata: &FileMetadata, field: &Field) -> Result<Vec<Box<dyn Array>>> {
    let pages = |chunk: &ColumnChunkMetadata| {
        let range = chunk.byte_range();
        let packed = bytes[range.start as usize..range.end as usize].to_vec();
        let reader = PageReader::new(Cursor::new(packed.into()), chunk, Vec::new(), usize::MAX);
        BasicDecompressor::new(reader, Vec::new())
    };
    let mut arrays = Vec::new();
    for group in metadata
        .row_groups
        .iter()
        .filter(|group| group.num_rows() > 0)
    {
        let chunks = group
            .columns_under_root_iter(&field.name)
            .into_iter()
            .flatten();
        let (pages, types) = chunks
            .map(|chunk| (pages(chunk), &chunk.descriptor().descriptor.primitive_type))
            .unzip();
        arrays.extend(
            column_iter_to_arrays(pages, types, field.clone(), None)
                .map_err(damaged)?
                .0,
        );
    }
    Ok(arrays)
}

fn damaged(cause: impl Display) -> DataError {
    DataError::damaged(
        "Parquet",
        cause.to_string().lines().next().unwrap_or_default(),
    )
}
