//! From Arrow's types of column to a table's.

use std::sync::Mutex;

use itertools::Itertools;
use polars_arrow::array::{
    Array, BinaryViewArray, FixedSizeBinaryArray, Float16Array, ListArray, PrimitiveArray,
    StructArray, Utf8ViewArray, get_display,
};
use polars_arrow::datatypes::{ArrowDataType, Field, TimeUnit};
use polars_compute::cast::cast_default;
use semigraph_core::memory::with_room;
use semigraph_core::text::quoted;

use super::damaged;
use crate::Role;
use crate::error::{Result, refuse};
use crate::limits::{self, Allowance};
use crate::table::Column;

type Parts = [Box<dyn Array>];

/// The role of a type that cannot be a feature.
pub fn role(dtype: &ArrowDataType) -> Option<Role> {
    use ArrowDataType::*;
    match dtype {
        Boolean | Utf8View | Struct(_) => None,
        LargeList(item) | FixedSizeList(item, _) if is_numeric(&item.dtype) => None,
        Date32 | Date64 | Timestamp(..) | Time32(_) | Time64(_) => Some(Role::Time),
        _ => (!is_numeric(dtype)).then_some(Role::Unreadable),
    }
}

/// Whether it holds plain numbers.
pub fn is_number(array: &dyn Array) -> bool {
    is_numeric(array.dtype()) && !matches!(array.dtype(), ArrowDataType::Duration(_))
}

/// A row of any type as text; blank if it is missing. The library would list the bytes of a string.
pub fn spell(array: &dyn Array, row: usize) -> String {
    if array.is_null(row) {
        String::new()
    } else if let Ok(bytes) = typed::<BinaryViewArray>(array) {
        spelled(bytes.value(row))
    } else if let Ok(texts) = typed::<Utf8ViewArray>(array) {
        texts.value(row).into()
    } else if let Ok(lists) = typed::<ListArray<i64>>(array) {
        let items = lists.value(row);
        format!(
            "[{}]",
            (0..items.len()).map(|at| spell(&*items, at)).join(", ")
        )
    } else if let Ok(records) = typed::<StructArray>(array) {
        let fields = records.fields().iter().zip(records.values());
        let mut pairs =
            fields.map(|(field, values)| format!("{}: {}", field.name, spell(&**values, row)));
        format!("{{{}}}", pairs.join(", "))
    } else {
        let mut text = String::new();
        // Writing to a string cannot fail.
        let _ = get_display(array, "")(&mut text, row);
        text
    }
}

fn is_numeric(dtype: &ArrowDataType) -> bool {
    use ArrowDataType::*;
    matches!(
        dtype,
        Int8 | Int16 | Int32 | Int64 | Int128 | UInt8 | UInt16 | UInt32 | UInt64
    ) || matches!(
        dtype,
        Float16 | Float32 | Float64 | Decimal(..) | Duration(_) | Null
    )
}

/// The column in these `parts`, or a column `name.key` for each key of a structure. Text may take what
/// `allowance` has left.
pub fn columns(field: &Field, parts: &Parts, allowance: &Mutex<Allowance>) -> Result<Vec<Column>> {
    let ArrowDataType::Struct(keys) = &field.dtype else {
        return Ok(vec![column(field, parts, allowance)?]);
    };
    let structures: Vec<_> = parts
        .iter()
        .map(|it| typed::<StructArray>(&**it))
        .try_collect()?;
    let values = |at: usize| {
        structures
            .iter()
            .map(|it| it.values()[at].clone())
            .collect_vec()
    };
    let find = |name: &str| keys.iter().position(|key| key.name == name).map(values);
    if let [Some(_), Some(sizes), indices, Some(values)] =
        ["type", "size", "indices", "values"].map(find)
    {
        return Ok(vec![vectors(
            &field.name,
            &sizes,
            indices,
            &values,
            allowance,
        )?]);
    }
    let mut all = Vec::new();
    for (at, key) in keys.iter().enumerate() {
        let key = Field {
            name: format!("{}.{}", field.name, key.name).into(),
            ..key.clone()
        };
        match role(&key.dtype) {
            None => all.extend(columns(&key, &values(at), allowance)?),
            role => all.push(Column::named(&key.name).declared(role)),
        }
    }
    Ok(all)
}

/// Spark's vectors. A sparse one has its size, and the indices of its values.
fn vectors(
    name: &str,
    sizes: &Parts,
    indices: Option<Vec<Box<dyn Array>>>,
    values: &Parts,
    allowance: &Mutex<Allowance>,
) -> Result<Column> {
    let mut declared = Vec::new();
    (sizes.iter()).for_each(|part| append_numbers(&**part, &mut declared));
    let ((indices, counts), (values, lengths)) =
        (items(&indices.unwrap_or_default())?, items(values)?);
    let (mut indices, mut values, mut column) =
        (indices.into_iter(), values.into_iter(), Column::named(name));
    for (row, (size, length)) in declared.into_iter().zip(lengths).enumerate() {
        let size = if size.is_nan() { length } else { size as usize };
        require_length(&mut column, row, size)?;
        allowance
            .lock()
            .map_err(damaged)?
            .spend_cells(size.min(limits::CELLS))?;
        let (start, is_sparse) = (
            column.numbers.len(),
            counts.get(row).is_some_and(|&it| it > 0),
        );
        column.numbers.resize(start + size, 0.0);
        for (at, value) in values.by_ref().take(length).enumerate() {
            let at = if is_sparse {
                indices.next().map_or(size, |it| it as usize)
            } else {
                at
            };
            *column.numbers[start..]
                .get_mut(at)
                .ok_or_else(|| damaged("an index lies outside its vector"))? = value;
        }
    }
    Ok(column)
}

fn column(field: &Field, parts: &Parts, allowance: &Mutex<Allowance>) -> Result<Column> {
    use ArrowDataType::*;
    let mut column = Column::named(&field.name);
    if matches!(field.dtype, LargeList(_) | FixedSizeList(..)) && role(&field.dtype).is_none() {
        let lengths;
        (column.numbers, lengths) = items(parts)?;
        for (row, length) in lengths.into_iter().enumerate() {
            require_length(&mut column, row, length)?;
        }
        column.length.take_if(|length| *length == 1);
        return Ok(column);
    }
    if is_numeric(&field.dtype) {
        column.numbers = with_room(parts.iter().map(|part| part.len()).sum());
        (parts.iter()).for_each(|part| append_numbers(&**part, &mut column.numbers));
        // Larger integers are identifiers, whose digits must survive.
        let is_long = matches!(field.dtype, Int64 | UInt64 | Int128 | Decimal(_, 0));
        if !is_long
            || !column
                .numbers
                .iter()
                .any(|number| number.abs() >= (1_u64 << 53) as f64)
        {
            return Ok(column);
        }
        column.numbers.clear();
    }
    let (mut row, mut text) = (0, String::new());
    for part in parts.iter().map(|part| &**part) {
        if let Some(texts) = part.as_any().downcast_ref::<Utf8ViewArray>() {
            let size = texts.total_bytes_len();
            allowance.lock().map_err(damaged)?.spend(size as u64)?;
            for text in texts.iter() {
                column.texts.set(row, text.unwrap_or_default());
                row += 1;
            }
            continue;
        }
        let (display, mut size) = (get_display(part, ""), 0);
        for at in 0..part.len() {
            text.clear();
            match field.dtype {
                _ if part.is_null(at) => {}
                BinaryView => text = spelled(typed::<BinaryViewArray>(part)?.value(at)),
                FixedSizeBinary(_) => {
                    text = spelled(typed::<FixedSizeBinaryArray>(part)?.value(at))
                }
                _ => display(&mut text, at).map_err(damaged)?,
            }
            size += text.len() as u64;
            if size > 1 << 20 {
                allowance
                    .lock()
                    .map_err(damaged)?
                    .spend(std::mem::take(&mut size))?;
            }
            column.texts.set(row, &text);
            row += 1;
        }
    }
    Ok(column)
}

/// Bytes as the text that they are, or else in hexadecimal: sixteen as a UUID.
fn spelled(bytes: &[u8]) -> String {
    let digits = |(at, byte)| match (bytes.len(), at) {
        (16, 4 | 6 | 8 | 10) => format!("-{byte:02x}"),
        _ => format!("{byte:02x}"),
    };
    match str::from_utf8(bytes) {
        Ok(text) if !text.contains(char::is_control) => text.into(),
        _ => bytes.iter().take(64).enumerate().map(digits).collect(),
    }
}

/// Decimals become the nearest `f64`, and durations seconds.
fn append_numbers(array: &dyn Array, numbers: &mut Vec<f64>) {
    let start = numbers.len();
    // The library's casts are built without optimisation, and lack decimals.
    macro_rules! append {
        ($($type:ty),+) => {$(
            if let Some(typed) = array.as_any().downcast_ref::<PrimitiveArray<$type>>() {
                numbers.extend(typed.values().iter().map(|&it| it as f64));
            }
        )+};
    }
    append!(f64, f32, i8, i16, i32, i64, i128, u8, u16, u32, u64);
    if let Some(halves) = array.as_any().downcast_ref::<Float16Array>() {
        numbers.extend(halves.values().iter().map(|&it| f64::from(it)));
    }
    numbers.resize(start + array.len(), f64::NAN);
    let places = match array.dtype() {
        ArrowDataType::Decimal(_, places) => *places.min(&99),
        ArrowDataType::Duration(TimeUnit::Millisecond) => 3,
        ArrowDataType::Duration(TimeUnit::Microsecond) => 6,
        ArrowDataType::Duration(TimeUnit::Nanosecond) => 9,
        _ => 0,
    };
    if places > 0 {
        let unit = (0..places).fold(1.0, |unit, _| unit * 10.0);
        numbers[start..].iter_mut().for_each(|it| *it /= unit);
    }
    let missing = array.validity().into_iter().flatten().positions(|it| !it);
    missing.for_each(|at| numbers[start + at] = f64::NAN);
}

/// The numbers of all lists, and the length of each; 0 if it is missing.
fn items(parts: &Parts) -> Result<(Vec<f64>, Vec<usize>)> {
    let (mut numbers, mut lengths) = (Vec::new(), Vec::new());
    for part in parts {
        let item = part.dtype().inner_dtype().cloned().unwrap_or_default();
        let lists =
            cast_default(&**part, &ListArray::<i64>::default_datatype(item)).map_err(damaged)?;
        let lists = typed::<ListArray<i64>>(&*lists)?;
        let own = lists.offsets().lengths().enumerate();
        lengths.extend(own.map(|(at, length)| if lists.is_null(at) { 0 } else { length }));
        let (first, count) = (
            *lists.offsets().first() as usize,
            lists.offsets().range() as usize,
        );
        append_numbers(&*lists.values().sliced(first, count), &mut numbers);
    }
    Ok((numbers, lengths))
}

fn require_length(column: &mut Column, row: usize, length: usize) -> Result<()> {
    if length == 0 || length != *column.length.get_or_insert(length) {
        refuse!("row " {(row + 1).to_string()} ": the list in column " {quoted(&column.name)} " is missing or \
            differs in length from the first; complete it, or name the column in " ignore);
    }
    Ok(())
}

fn typed<T: 'static>(array: &dyn Array) -> Result<&T> {
    let typed = array.as_any().downcast_ref();
    typed.ok_or_else(|| damaged("a column is not of its declared type"))
}
