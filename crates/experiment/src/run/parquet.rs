//! Rows of results as the columns of a Parquet file.

use std::ops::Range;
use std::path::Path;

use polars_arrow::array::{Array, BooleanArray, PrimitiveArray, Utf8ViewArray};
use semigraph_data::write_parquet;

use crate::{ExperimentError, OutputFile};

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
    let named = |column: Series| (column.name.into(), column.values);
    let stretch = |stretch: Range<usize>| columns(&rows[stretch]).into_iter().map(named).collect();
    let bytes =
        write_parquet(rows.len(), &stretch).map_err(ExperimentError::writing(Path::new(name)))?;
    Ok(OutputFile::new(name, bytes))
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
