//! NumPy's `.npy`, and the members of `.npz` that SciPy's `save_npz` writes.

use super::array::{Array, Values, expand, flatten, flipped, index};
use crate::DataError;
use crate::error::Result;
use crate::table::LONG_INTEGER;
use npyz::{DType, Deserialize, NpyHeader, Order, TypeChar, TypeRead, half::f16};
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
    let dtype = file.dtype();
    let data = data.get(..dtype.num_bytes()?.checked_mul(rows * columns)?)?;
    let texts = |texts| Array::new(name, rows, columns, Values::Text(texts));
    let Some(numbers) = decode(&dtype, data) else {
        let problem = "holds neither real numbers nor text; save it after `.astype(float)`";
        let strings = each(&dtype, data, |text: String| text);
        return Some(strings.map_or(Array::unreadable(name, problem), texts));
    };
    let is_float = matches!(&dtype, DType::Plain(it) if it.type_char() == TypeChar::Float);
    if !is_float && rows.min(columns) == 1 && numbers.iter().any(|it| it.abs() >= LONG_INTEGER) {
        let signed = each(&dtype, data, |it: i64| it.to_string());
        return (signed.or_else(|| each(&dtype, data, |it: u64| it.to_string()))).map(texts);
    }
    Some(match file.order() {
        Order::Fortran => Array::from_columns(name, rows, columns, &numbers),
        Order::C => Array::new(name, rows, columns, Values::Dense(numbers)),
    })
}

/// The numbers in `bytes`, of a type as NumPy names it, such as `>f4`.
pub fn numbers(kind: &str, bytes: &[u8]) -> Option<Vec<f64>> {
    decode(&DType::Plain(kind.parse().ok()?), bytes)
}

fn decode(dtype: &DType, bytes: &[u8]) -> Option<Vec<f64>> {
    macro_rules! first_of {
        ($($type:ty),+) => { None $(.or_else(|| each(dtype, bytes, |it: $type| it as f64)))+ };
    }
    first_of!(f32, u8, i8, u16, i16, u32, i32, u64, i64)
        .or_else(|| each(dtype, bytes, |it: f64| it))
        .or_else(|| each(dtype, bytes, f16::to_f64))
        .or_else(|| each(dtype, bytes, |it: bool| f64::from(it)))
}

/// The converted values, if they are of type `T`.
fn each<T: Deserialize, U>(
    dtype: &DType,
    bytes: &[u8],
    convert: impl Fn(T) -> U,
) -> Option<Vec<U>> {
    let (reader, size) = (T::reader(dtype).ok()?, dtype.num_bytes()?.max(1));
    let mut values = with_room(bytes.len() / size);
    for value in bytes.chunks_exact(size) {
        values.push(convert(reader.read_one(value).ok()?));
    }
    Some(values)
}
