//! Parquet, through the decoder of polars. Its data frames would need a feature, and a build of much
//! code, for each type of column.

mod sizes;
mod values;

use std::fmt::Display;
use std::io::Cursor;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Mutex;

use itertools::{Itertools, chain};
use polars_arrow::array::{Array, PrimitiveArray, new_empty_array};
use polars_arrow::compute::concatenate::concatenate_unchecked;
use polars_arrow::datatypes::{ArrowDataType, Field};
use polars_buffer::Buffer;
use polars_parquet::read::schema::parquet_to_arrow_schema;
use polars_parquet::read::{
    BasicDecompressor, ColumnChunkMetadata, FileMetadata, PageReader, RowGroupMetadata,
    column_iter_to_arrays, infer_schema, read_metadata,
};
use rayon::prelude::*;
use serde_json::Value;
use values::Group;
pub use values::{is_number, speller};

use crate::error::Result;
use crate::limits::Allowance;
use crate::spelling::tidy;
use crate::table::{Column, Table};
use crate::vocabulary::{may_name_labels, names_an_id};
use crate::{DataError, ReadOptions, Role};

/// Whether the bytes start as Parquet does, and are no text.
pub fn recognises(bytes: &[u8]) -> bool {
    bytes.starts_with(b"PAR1") && bytes.contains(&0)
}

/// Every column in its own type, of a file that [`read`] has accepted.
pub fn arrays(bytes: Vec<u8>) -> Result<Vec<(String, Box<dyn Array>)>> {
    let bytes = &Buffer::from(bytes);
    let metadata = read_metadata(&mut Cursor::new(&bytes[..])).map_err(damaged)?;
    let whole = |field: &Field| {
        // A period only looks like a date.
        let field = match &field.dtype {
            ArrowDataType::Extension(extension) => field.with_dtype(extension.inner.clone()),
            _ => plain(field),
        };
        let array = decode(bytes, &metadata.row_groups, &field)?;
        Ok((field.name.to_string(), array))
    };
    let mut columns: Vec<_> = fields(&metadata)?
        .iter()
        .map(whole)
        .collect::<Result<_>>()?;
    let range =
        range_index(&declared(&metadata, "pandas")).filter(|range| *range != (None, 0.0, 1.0));
    if let Some((name, start, step)) = range {
        let numbers = (0..metadata.num_rows).map(|row| (start + step * row as f64) as i64);
        let index = PrimitiveArray::from_values(numbers).boxed();
        columns.insert(0, (name.unwrap_or("index".into()), index));
    }
    Ok(columns)
}

/// Reads every column, with the index of pandas and the class names of Hugging Face.
pub fn read(bytes: Vec<u8>, options: &ReadOptions) -> Result<Table> {
    let bytes = &Buffer::from(bytes);
    let metadata = read_metadata(&mut Cursor::new(&bytes[..])).map_err(damaged)?;
    let mut allowance = Allowance::for_file(bytes.len());
    sizes::check(bytes, &metadata, &mut allowance)?;
    let fields = fields(&metadata)?.iter().map(plain).collect_vec();
    let [pandas, hugging_face] = ["pandas", "huggingface"].map(|key| declared(&metadata, key));
    let index = pandas["index_columns"]
        .as_array()
        .map_or_default(Vec::as_slice);

    // The default index names nothing.
    let range = range_index(&pandas);
    let counts_from_zero = range == Some((None, 0.0, 1.0));

    let groups = metadata.row_groups.iter().filter(|it| it.num_rows() > 0);
    let groups = groups.collect_vec();
    let mut bounds = vec![0; groups.len().max(1) + 1];
    for (at, group) in groups.iter().enumerate() {
        bounds[at + 1] = bounds[at] + group.num_rows();
    }
    let allowance = &Mutex::new(allowance);
    let read_field = |at: usize, position: usize| {
        let (field, start): (&Field, _) = (&fields[position], bounds[at]);
        let name = field.name.as_str();
        let is = |wanted: &String| {
            wanted.eq_ignore_ascii_case(name) || wanted.parse() == Ok(position + 1)
        };
        let role = values::role(&field.dtype);
        let is_index = index.iter().any(|level| level == name);
        // Dates, bytes and the like are spelled out only where they may name or label the rows.
        let is_needed = role.is_none()
            || is_index
            || names_an_id(name)
            || may_name_labels(name)
            || chain!(&options.id, &options.label, &options.categorical).any(is);
        if !is_needed || options.ignore.iter().any(|wanted| wanted == name) {
            return Ok(vec![Column::unread(name, role)]);
        }
        let array = decode(bytes, groups.get(at).copied(), field)?;
        if array.len() != bounds[at + 1] - start {
            return Err(damaged("its columns differ in length"));
        }
        let mut columns = Group { start, allowance }.columns(name, &*array)?;
        let Some(column) = columns.pop_if(|it| it.name == tidy(name) && it.length.is_none()) else {
            return Ok(columns);
        };
        let class_names = hugging_face["info"]["features"][name]["names"].as_array();
        let Some(names) = class_names.filter(|_| role.is_none()) else {
            return Ok(vec![
                column.declared(is_index.then_some(Role::Identifier).or(role)),
            ]);
        };
        let class = |&code: &f64| names.get(code as usize).filter(|_| code >= 0.0)?.as_str();
        let classes = column
            .numbers
            .iter()
            .map(|code| class(code).unwrap_or_default());
        Ok(vec![Column::texts(name, classes).declared(Role::Label)])
    };
    let read_group = |at: usize| {
        let fields = (0..fields.len()).into_par_iter();
        let fields: Vec<_> = fields.map(|field| read_field(at, field)).collect();
        let mut columns: Vec<_> = fields.into_iter().flatten_ok().try_collect()?;
        if let Some((name, start, step)) = range.as_ref().filter(|_| !counts_from_zero) {
            let numbers = (bounds[at]..bounds[at + 1]).map(|row| start + step * row as f64);
            let index = Column::numbers(name.as_deref().unwrap_or_default(), numbers);
            columns.push(index.declared(Role::Identifier));
        }
        Result::<_>::Ok(columns)
    };
    let first = read_group(0)?;
    let lengths = first.iter().map(|column| column.length).collect_vec();
    let later = |at: usize| {
        let columns = read_group(at)?;
        match (columns.iter().zip(&lengths)).find(|(it, length)| it.length != **length) {
            Some((column, _)) => Err(values::uneven_list(column, bounds[at])),
            None => Ok(columns),
        }
    };
    Ok(Table {
        counts_from_zero,
        ..Table::from_stretches(&bounds, first, &later)?
    })
}

fn fields(metadata: &FileMetadata) -> Result<Vec<Field>> {
    // polars panics on Arrow's newer types, such as list views. Parquet's own then serve.
    let schema = catch_unwind(AssertUnwindSafe(|| infer_schema(metadata)));
    let schema = schema.unwrap_or_else(|_| Ok(parquet_to_arrow_schema(metadata.schema().fields())));
    Ok(schema.map_err(damaged)?.iter_values().cloned().collect())
}

/// The JSON that a program has stored under its `key`.
fn declared(metadata: &FileMetadata, key: &str) -> Value {
    let pair = metadata
        .key_value_metadata()
        .iter()
        .flatten()
        .find(|it| it.key == key);
    pair.and_then(|it| serde_json::from_str(it.value.as_ref()?).ok())
        .unwrap_or_default()
}

/// An evenly rising index is stored only as its name, start and step.
fn range_index(pandas: &Value) -> Option<(Option<String>, f64, f64)> {
    let index = &pandas["index_columns"][0];
    Some((
        index["name"].as_str().map(String::from),
        index["start"].as_f64()?,
        index["step"].as_f64()?,
    ))
}

/// A field that asks for a category's values in place of their codes.
fn plain(field: &Field) -> Field {
    let dtype = match field.dtype.to_storage() {
        ArrowDataType::Dictionary(_, values, _) => values,
        // The numbers inside pandas's periods only count days or months.
        _ if matches!(&field.dtype, ArrowDataType::Extension(extension) if extension.name == "pandas.period") => {
            &ArrowDataType::Date64
        }
        ArrowDataType::Struct(fields) => &ArrowDataType::Struct(fields.iter().map(plain).collect()),
        dtype => dtype,
    };
    Field::new(field.name.clone(), dtype.clone(), field.is_nullable)
}

/// One column of some groups of rows.
fn decode<'a>(
    bytes: &Buffer<u8>,
    groups: impl IntoIterator<Item = &'a RowGroupMetadata>,
    field: &Field,
) -> Result<Box<dyn Array>> {
    let pages = |chunk: &ColumnChunkMetadata| {
        let range = chunk.byte_range();
        let packed = bytes
            .clone()
            .sliced(range.start as usize..range.end as usize);
        let reader = PageReader::new(Cursor::new(packed), chunk, Vec::new(), usize::MAX);
        BasicDecompressor::new(reader, Vec::new())
    };
    let mut arrays = Vec::new();
    for group in groups.into_iter().filter(|group| group.num_rows() > 0) {
        let chunks = group.columns_under_root_iter(&field.name).into_iter();
        let (pages, types) = (chunks.flatten())
            .map(|chunk| (pages(chunk), &chunk.descriptor().descriptor.primitive_type))
            .unzip();
        let decoded = column_iter_to_arrays(pages, types, field.clone(), None);
        arrays.extend(decoded.map_err(damaged)?.0);
    }
    match arrays[..] {
        [] => Ok(new_empty_array(field.dtype.clone())),
        _ => concatenate_unchecked(&arrays).map_err(damaged),
    }
}

fn damaged(cause: impl Display) -> DataError {
    DataError::damaged(
        "Parquet",
        cause.to_string().lines().next().unwrap_or_default(),
    )
}
