//! Writes Parquet with polars's own writer. Its data frame is left out, which would double the time
//! of a first build.

use std::io::{self, Write};
use std::sync::Arc;

use polars_arrow::array::{Array, PrimitiveArray, Utf8ViewArray};
use polars_arrow::datatypes::{ArrowDataType, ArrowSchema, Field as ArrowField};
use polars_arrow::record_batch::RecordBatchT;
use polars_parquet::write::{
    CompressionOptions, FileWriter, StatisticsOptions, Version, WriteOptions, get_dtype_encoding,
    row_group_iter,
};

use super::{Cells, Field, is_whole};

const ROWS_PER_GROUP: usize = 1 << 18;

/// The named columns of a stretch of rows.
type Stretch<'a> = &'a dyn Fn(std::ops::Range<usize>) -> Vec<(String, Box<dyn Array>)>;

/// A Parquet file of so many rows, whose `columns` are asked for a stretch at a time.
pub fn write_parquet(rows: usize, columns: Stretch) -> io::Result<Vec<u8>> {
    let field = |(name, array): (String, Box<dyn Array>)| {
        ArrowField::new(name.into(), array.dtype().clone(), true)
    };
    let schema: ArrowSchema = columns(0..0).into_iter().map(field).collect();
    let options = WriteOptions {
        statistics: StatisticsOptions::default(),
        compression: CompressionOptions::Zstd(None),
        version: Version::V1,
        data_page_size: None,
    };
    // Without the Arrow schema, pyarrow reads plain strings; it cannot filter the views that this would name.
    // Only time zones and durations are lost without it, and pandas cannot read lists of views at all.
    let is_timed = |field: &ArrowField| {
        matches!(
            field.dtype,
            ArrowDataType::Timestamp(_, Some(_)) | ArrowDataType::Duration(_)
        )
    };
    let metadata = (!schema.iter_values().any(is_timed)
        || schema.iter_values().any(|field| field.dtype.is_nested()))
    .then(Vec::new);
    let encode = || {
        let mut writer = FileWriter::try_new(Vec::new(), schema.clone(), options)?;
        let schema = Arc::new(schema);
        for start in (0..rows).step_by(ROWS_PER_GROUP) {
            let stretch = start..rows.min(start + ROWS_PER_GROUP);
            let arrays = columns(stretch.clone()).into_iter().map(|column| column.1);
            let batch = RecordBatchT::try_new(stretch.len(), schema.clone(), arrays.collect())?;
            let encodings = (schema.iter_values()).map(|field| get_dtype_encoding(field.dtype()));
            let types = writer.parquet_schema().fields().to_vec();
            let group = row_group_iter(batch, encodings.collect(), types, options);
            writer.write(stretch.len() as u64, group)?;
        }
        writer.end(metadata).map(|_| writer.into_inner())
    };
    encode().map_err(io::Error::other)
}

pub(super) fn write(fields: Vec<Field>, out: &mut dyn Write) -> io::Result<()> {
    let columns: Vec<_> = fields.into_iter().map(typed).collect();
    let rows = columns.first().map_or(0, |column| column.1.len());
    let stretch = |rows: std::ops::Range<usize>| {
        let sliced = |(name, array): &(String, Box<dyn Array>)| {
            (name.clone(), array.sliced(rows.start, rows.len()))
        };
        columns.iter().map(sliced).collect()
    };
    out.write_all(&write_parquet(rows, &stretch)?)?;
    out.flush()
}

fn typed(field: Field) -> (String, Box<dyn Array>) {
    let array = match field.cells {
        Cells::Arrow(array) => array,
        Cells::Written(texts, _) => {
            let cells =
                (0..texts.rows()).map(|row| Some(texts.get(row)).filter(|it| !it.is_empty()));
            Utf8ViewArray::from_slice(cells.collect::<Vec<_>>()).boxed()
        }
        Cells::Numbers(numbers) => {
            let cells = numbers.iter().map(|&it| Some(it).filter(|it| !it.is_nan()));
            // A confidence that happens to be 1 in every row is no integer.
            match field.role.is_some() && cells.clone().flatten().all(is_whole) {
                true => PrimitiveArray::from_iter(cells.map(|it| Some(it? as i64))).boxed(),
                false => PrimitiveArray::from_iter(cells).boxed(),
            }
        }
    };
    (field.name, array)
}
