//! MATLAB's level 5 files (`save -v6` and `-v7`): a 128-byte header, then tagged elements.

use flate2::bufread::ZlibDecoder;

use super::array::{Array, Values, expand, flatten, flipped};
use super::numpy;
use crate::DataError;
use crate::error::{Result, refuse};
use crate::limits::{self, Allowance};

const HEADER: usize = 128;

// Types of element.
const MATRIX: u32 = 14;
const COMPRESSED: u32 = 15;
const UTF8: u32 = 16;

// Classes of array, and the flags of a complex and a logical one.
const CELL: u32 = 1;
const STRUCT: u32 = 2;
const CHAR: u32 = 4;
const SPARSE: u32 = 5;
const NUMERIC: std::ops::RangeInclusive<u32> = 6..=15;
const COMPLEX: u32 = 0x800;
const LOGICAL: u32 = 0x200;

/// Whether the header ends in the version and byte order of a level 5 file.
pub fn recognises(bytes: &[u8]) -> bool {
    matches!(
        bytes.get(HEADER - 4..HEADER),
        Some(b"\0\x01IM" | b"\x01\0MI")
    )
}

/// Reads every variable. The fields of a structure become arrays called `structure.field`.
pub fn read(bytes: &[u8]) -> Result<Vec<Array>> {
    let mut file = Elements {
        bytes: &bytes[HEADER..],
        big_endian: bytes[HEADER - 2] == b'M',
    };
    let mut allowance = Allowance::for_file(bytes.len());
    let mut arrays = Vec::new();
    while !file.bytes.is_empty() {
        match file.next()? {
            (COMPRESSED, packed) => {
                let bytes = allowance.unpack("MATLAB", ZlibDecoder::new(packed.bytes))?;
                let bytes = &bytes[..];
                read_variable(Elements { bytes, ..file }.next()?.1, None, 0, &mut arrays)?;
            }
            (MATRIX, body) => read_variable(body, None, 0, &mut arrays)?,
            _ => return Err(damaged()),
        }
    }
    // MATLAB keeps the insides of its objects in a variable without a name.
    arrays.retain(|array| !array.name.is_empty());
    Ok(arrays)
}

fn read_variable(
    mut body: Elements,
    path: Option<&str>,
    depth: usize,
    arrays: &mut Vec<Array>,
) -> Result<()> {
    const OTHER: &str =
        "is not a real matrix or a list of text; convert it with `double` or `cellstr`";
    if depth > limits::NESTING {
        refuse!(
            "structures or cells are nested more than {} deep; save the matrix on its own",
            limits::NESTING
        );
    }
    if body.bytes.is_empty() {
        arrays.push(Array::from_columns(path.unwrap_or_default(), 0, 0, &[]));
        return Ok(());
    }
    let flags = *body.numbers()?.first().ok_or_else(damaged)? as u32;
    let class = flags & 0xff;
    if class > *NUMERIC.end() {
        // Objects such as tables and strings have a name but no dimensions.
        arrays.push(Array::unreadable(path.unwrap_or(&body.name()?), OTHER));
        return Ok(());
    }
    let sizes: Vec<usize> = body.numbers()?.iter().map(|&size| size as usize).collect();
    let (rows, columns) = flatten(&sizes).ok_or_else(damaged)?;
    let own_name = body.name()?;
    let name = path.unwrap_or(&own_name);
    let array = match class {
        _ if flags & COMPLEX != 0 => Array::unreadable(name, OTHER),
        _ if NUMERIC.contains(&class) => by_column(name, rows, columns, &body.numbers()?)?,
        SPARSE => {
            let (indices, offsets) = (body.numbers()?, body.numbers()?);
            // MATLAB stores a logical matrix's values as bytes, though it declares them as doubles.
            let values = match flags & LOGICAL {
                0 => body.numbers()?,
                _ => vec![1.0; indices.len()],
            };
            let entries = expand(&offsets, &indices, &values).ok_or_else(damaged)?;
            Array::sparse(name, rows, columns, flipped(entries))?
        }
        CHAR => {
            let Values::Dense(codes) = by_column(name, rows, columns, &body.numbers()?)?.values
            else {
                return Err(damaged());
            };
            list(name, codes.chunks(columns.max(1)).map(characters).collect())
        }
        CELL => {
            let mut cells = Vec::new();
            while !body.bytes.is_empty() {
                read_variable(body.next()?.1, Some(""), depth + 1, &mut cells)?;
            }
            let texts: Option<Vec<String>> = cells.into_iter().map(scalar_text).collect();
            texts
                .filter(|_| rows.min(columns) == 1)
                .map_or(Array::unreadable(name, OTHER), |texts| list(name, texts))
        }
        STRUCT if rows * columns == 1 => {
            let length = *body.numbers()?.first().ok_or_else(damaged)? as usize;
            for field in body.next()?.1.bytes.chunks(length.max(1)) {
                let path = format!("{name}.{}", identifier(field));
                read_variable(body.next()?.1, Some(&path), depth + 1, arrays)?;
            }
            return Ok(());
        }
        _ => Array::unreadable(name, OTHER),
    };
    arrays.push(array);
    Ok(())
}

fn by_column(name: &str, rows: usize, columns: usize, values: &[f64]) -> Result<Array> {
    (values.len() == rows * columns)
        .then(|| Array::from_columns(name, rows, columns, values))
        .ok_or_else(damaged)
}

fn list(name: &str, texts: Vec<String>) -> Array {
    Array::new(name, texts.len(), 1, Values::Text(texts))
}

fn scalar_text(cell: Array) -> Option<String> {
    match cell.values {
        Values::Text(texts) if texts.len() <= 1 => Some(texts.concat()),
        Values::Dense(numbers) if numbers.len() <= 1 => {
            Some(numbers.iter().map(f64::to_string).collect())
        }
        _ => None,
    }
}

/// Text from character codes, without its padding.
fn characters(codes: &[f64]) -> String {
    let letter = |&code: &f64| char::from_u32(code as u32).unwrap_or(char::REPLACEMENT_CHARACTER);
    codes
        .iter()
        .map(letter)
        .take_while(|&it| it != '\0')
        .collect()
}

/// MATLAB's names have at most 63 characters.
fn identifier(bytes: &[u8]) -> String {
    String::from_utf8_lossy(&bytes[..bytes.len().min(63)])
        .trim_end_matches('\0')
        .into()
}

fn damaged() -> DataError {
    DataError::damaged("MATLAB", "a variable does not hold what it declares")
}

/// The elements that are still to be read.
#[derive(Clone, Copy)]
struct Elements<'a> {
    bytes: &'a [u8],
    big_endian: bool,
}

impl Elements<'_> {
    /// The type and content of the next element.
    fn next(&mut self) -> Result<(u32, Self)> {
        let word = |at: usize| -> Result<u32> {
            let &word = self
                .bytes
                .get(at..)
                .and_then(<[u8]>::first_chunk)
                .ok_or_else(damaged)?;
            Ok(if self.big_endian {
                u32::from_be_bytes(word)
            } else {
                u32::from_le_bytes(word)
            })
        };
        let tag = word(0)?;
        // Up to four bytes of content may share one word with their size and type.
        let (kind, start, size) = if tag >> 16 != 0 {
            (tag & 0xffff, 4, tag >> 16)
        } else {
            (tag, 8, word(4)?)
        };
        let end = start + size as usize;
        let bytes = self.bytes.get(start..end).ok_or_else(damaged)?;
        let padded = if kind == COMPRESSED {
            end
        } else {
            end.next_multiple_of(8)
        };
        self.bytes = self.bytes.get(padded..).unwrap_or_default();
        Ok((kind, Self { bytes, ..*self }))
    }

    fn name(&mut self) -> Result<String> {
        Ok(identifier(self.next()?.1.bytes))
    }

    /// The next element as numbers; text gives its character codes.
    fn numbers(&mut self) -> Result<Vec<f64>> {
        let (kind, Self { bytes, big_endian }) = self.next()?;
        let kind = match kind {
            1 => "i1",
            2 => "u1",
            3 => "i2",
            4 | 17 => "u2",
            5 => "i4",
            6 | 18 => "u4",
            7 => "f4",
            9 => "f8",
            12 => "i8",
            13 => "u8",
            UTF8 => {
                let text = String::from_utf8_lossy(bytes);
                return Ok(text.chars().map(|it| u32::from(it).into()).collect());
            }
            _ => return Err(damaged()),
        };
        let order = if big_endian { '>' } else { '<' };
        numpy::numbers(&format!("{order}{kind}"), bytes).ok_or_else(damaged)
    }
}
