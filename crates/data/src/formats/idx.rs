//! MNIST's IDX format: two zero bytes, the type, the number of dimensions, then big-endian sizes and values.

use super::array::{Array, Values, flatten};
use super::numpy;
use crate::DataError;
use crate::error::Result;

/// Whether the bytes start like an IDX file.
pub fn recognises(bytes: &[u8]) -> bool {
    matches!(bytes, [0, 0, 8..=14, 1..=255, ..])
}

/// Reads its one array.
pub fn read(bytes: &[u8]) -> Result<Array> {
    parse(bytes)
        .ok_or_else(|| DataError::damaged("IDX", "it does not hold the values that it declares"))
}

fn parse(bytes: &[u8]) -> Option<Array> {
    let (&[_, _, code, rank], rest) = bytes.split_first_chunk()?;
    let (kind, size) = match code {
        8 => ('u', 1),
        9 => ('i', 1),
        11 => ('i', 2),
        12 => ('i', 4),
        13 => ('f', 4),
        14 => ('f', 8),
        _ => return None,
    };
    let (sizes, data) = rest.split_at_checked(4 * usize::from(rank))?;
    let sizes = numpy::numbers(">u4", sizes)?;
    let (rows, columns) = flatten(&Vec::from_iter(sizes.iter().map(|&it| it as usize)))?;
    let data = data.get(..(rows * columns).checked_mul(size)?)?;
    let values = numpy::numbers(&format!(">{kind}{size}"), data)?;
    Some(Array::new("array", rows, columns, Values::Dense(values)))
}
