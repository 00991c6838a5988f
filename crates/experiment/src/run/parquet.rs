//! Writes columns as Parquet with polars's own writer. Its data frame is left out, which would
//! double the time of a first build.

use std::io;
use std::path::Path;
use std::sync::Arc;

use polars_arrow::array::{Array, BooleanArray, PrimitiveArray, Utf8ViewArray};
use polars_arrow::datatypes::{ArrowSchema, Field};
use polars_arrow::record_batch::RecordBatchT;
use polars_error::PolarsResult;
use polars_parquet::write::{
    CompressionOptions, FileWriter, StatisticsOptions, Version, WriteOptions, get_dtype_encoding,
    row_group_iter,
};

use crate::{ExperimentError, OutputFile};

const ROWS_PER_GROUP: usize = 1 << 18;

pub(super) struct Series {
    name: &'static str,
    values: Box<dyn Array>,
}

/// A type that a column can hold.
pub(super) trait Scalar: Sized {
    fn array(cells: Vec<Option<Self>>) -> Box<dyn Array>;
}

impl Series {
    pub fn new<T: Copy, C: Scalar>(
        name: &'static str,
        rows: &[T],
        cell: impl Fn(T) -> Option<C>,
    ) -> Self {
        Self {
            name,
            values: C::array(rows.iter().copied().map(cell).collect()),
        }
    }
}

/// The file whose columns `columns` makes of any stretch of `rows`.
pub(super) fn write<T>(
    name: &str,
    rows: &[T],
    columns: impl Fn(&[T]) -> Vec<Series>,
) -> Result<OutputFile, ExperimentError> {
    let failed = |error| ExperimentError::writing(Path::new(name))(io::Error::other(error));
    Ok(OutputFile::new(
        name,
        encode(rows, columns).map_err(failed)?,
    ))
}

fn encode<T>(rows: &[T], columns: impl Fn(&[T]) -> Vec<Series>) -> PolarsResult<Vec<u8>> {
    let field =
        |column: Series| Field::new(column.name.into(), column.values.dtype().clone(), true);
    let schema: ArrowSchema = columns(&[]).into_iter().map(field).collect();
    let options = WriteOptions {
        statistics: StatisticsOptions::default(),
        compression: CompressionOptions::Zstd(None),
        version: Version::V1,
        data_page_size: None,
    };
    let mut writer = FileWriter::try_new(Vec::new(), schema.clone(), options)?;
    let schema = Arc::new(schema);
    for rows in rows.chunks(ROWS_PER_GROUP) {
        let arrays = columns(rows).into_iter().map(|column| column.values);
        let batch = RecordBatchT::try_new(rows.len(), schema.clone(), arrays.collect())?;
        let encodings = schema
            .iter_values()
            .map(|field| get_dtype_encoding(field.dtype()));
        let types = writer.parquet_schema().fields().to_vec();
        writer.write(
            rows.len() as u64,
            row_group_iter(batch, encodings.collect(), types, options),
        )?;
    }
    // Without the Arrow schema, pyarrow reads plain strings; it cannot filter the views that this would name.
    writer.end(Some(Vec::new()))?;
    Ok(writer.into_inner())
}

macro_rules! cells {
    ($($cell:ty => $array:expr),*) => {$(
        impl Scalar for $cell {
            fn array(cells: Vec<Option<Self>>) -> Box<dyn Array> {
                Box::new($array(cells))
            }
        }
    )*};
}
cells!(
    i64 => PrimitiveArray::from,
    u64 => PrimitiveArray::from,
    f64 => PrimitiveArray::from,
    bool => BooleanArray::from,
    &str => Utf8ViewArray::from_slice
);
