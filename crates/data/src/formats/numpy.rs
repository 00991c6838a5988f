//! NumPy's `.npy`, and the members of `.npz` that SciPy's `save_npz` writes.

use super::array::{Array, Values, expand, flatten, flipped, index};
use crate::DataError;
use crate::error::Result;
use npyz::{NpyFile, NpyHeader, Order, half::f16};
use semigraph_core::memory::with_room;

/// The first bytes of every `.npy` file.
pub const MAGIC: &[u8] = b"\x93NUMPY";

/// Reads one array.
pub fn read_npy(name: &str, bytes: &[u8]) -> Result<Array> {
    let damaged = || DataError::damaged("NumPy", "its header does not describe its values");
    parse(name, bytes).map(from_zero).ok_or_else(damaged)
}

fn from_zero(mut array: Array) -> Array {
    array.counts_from_zero = true;
    array
}

/// Replaces the parts of each sparse matrix, such as `adj_data` and `adj_indptr`, by the matrix.
pub fn join_sparse_parts(mut arrays: Vec<Array>) -> Result<Vec<Array>> {
    const PARTS: [&str; 9] = [
        "data",
        "indices",
        "indptr",
        "row",
        "col",
        "coords",
        "shape",
        "format",
        "_is_array",
    ];
    for prefix in ["", "adj_", "attr_", "adj_matrix.", "attr_matrix."] {
        let part = |part: &str| {
            arrays
                .iter()
                .find(|array| array.name.strip_prefix(prefix) == Some(part))
                .map(|array| &array.values)
        };
        let numbers = |name| match part(name) {
            Some(Values::Dense(numbers)) => Some(&numbers[..]),
            _ => None,
        };
        let (Some(&[rows, columns]), Some(data)) = (numbers("shape"), numbers("data")) else {
            continue;
        };
        let layout = match part("format") {
            Some(Values::Text(layout)) => layout.concat(),
            _ if part("indptr").is_some() => "csr".into(),
            _ => continue,
        };
        let compressed = || expand(numbers("indptr")?, numbers("indices")?, data);
        let listed = || {
            let (rows, columns) = numbers("row")
                .zip(numbers("col"))
                .or_else(|| numbers("coords")?.split_at_checked(data.len()))?;
            let entries = itertools::izip!(rows, columns, data);
            entries
                .map(|(&row, &column, &value)| Some((index(row)?, index(column)?, value)))
                .collect()
        };
        let entries = match &*layout {
            "csr" => compressed(),
            "csc" => compressed().map(flipped),
            "coo" => listed(),
            _ => None,
        };
        let entries = entries.ok_or_else(|| {
            DataError::new(
                "the sparse matrix is not valid CSR, CSC or COO; save it again after `.tocsr()`",
            )
        })?;
        let name = prefix.split_once('_').map_or("matrix", |it| it.0);
        let matrix = Array::sparse(name, rows as usize, columns as usize, entries)?;
        arrays.retain(|array| {
            !array
                .name
                .strip_prefix(prefix)
                .is_some_and(|part| PARTS.contains(&part))
        });
        arrays.push(from_zero(matrix));
    }
    Ok(arrays)
}

fn parse(name: &str, bytes: &[u8]) -> Option<Array> {
    // The library would trust the header's length, and follow brackets to any depth.
    let header = match *bytes.strip_prefix(MAGIC)? {
        [1, _, a, b, ref rest @ ..] => rest.get(..u16::from_le_bytes([a, b]).into())?,
        [_, _, a, b, c, d, ref rest @ ..] => {
            rest.get(..u32::from_le_bytes([a, b, c, d]) as usize)?
        }
        _ => return None,
    };
    if header.iter().filter(|byte| b"{[(".contains(byte)).count() > 3 {
        return Some(Array::unreadable(
            name,
            "has named fields; save it as a plain array or as CSV",
        ));
    }
    let mut data = bytes;
    let file = NpyHeader::from_reader(&mut data).ok()?;
    if file.uses_pickled_array() {
        return Some(Array::unreadable(
            name,
            "holds pickled objects; save it after `.astype(float)` or `.astype(str)`",
        ));
    }
    let sizes: Vec<_> = file.shape().iter().map(|&size| size as usize).collect();
    let (rows, columns) =
        flatten(&sizes).filter(|(rows, columns)| rows * columns <= bytes.len())?;
    let is_by_column = file.order() == Order::Fortran;
    let numbers = |values: Vec<f64>| match is_by_column {
        true => Array::from_columns(name, rows, columns, &values),
        false => Array::new(name, rows, columns, Values::Dense(values)),
    };
    let texts = |texts| Array::new(name, rows, columns, Values::Text(texts));
    // In a vector, integers that an `f64` would round are identifiers.
    let integers =
        |all: Vec<i128>| match rows.min(columns) == 1 && all.iter().any(|it| it.abs() >= 1 << 53) {
            true => texts(all.iter().map(i128::to_string).collect()),
            false => numbers(all.into_iter().map(|it| it as f64).collect()),
        };
    if file.dtype().num_bytes()?.saturating_mul(rows * columns) > bytes.len() {
        return None;
    }
    // Returns the array, if the file has one of these types.
    macro_rules! read {
        ($($type:ty),+ => $convert:expr, $array:expr) => {$(
            if let Ok(values) = NpyFile::with_header(file.clone(), data).data::<$type>() {
                let mut all = with_room(rows * columns);
                for value in values {
                    all.push($convert(value.ok()?));
                }
                return Some($array(all));
            }
        )+};
    }
    read!(f64, f32, f16, bool, u8, i8, u16, i16, u32, i32 => f64::from, numbers);
    read!(u64, i64 => i128::from, integers);
    read!(String => String::from, texts);
    Some(Array::unreadable(
        name,
        "holds neither real numbers nor text; save it after `.astype(float)`",
    ))
}
