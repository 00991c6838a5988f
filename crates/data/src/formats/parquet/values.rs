//! From Arrow's types of column to a table's.

use std::borrow::Cow;
use std::sync::Mutex;

use itertools::Itertools;
use polars_arrow::array::{
    Array, BinaryViewArray, BooleanArray, FixedSizeBinaryArray, Float16Array, ListArray,
    PrimitiveArray, StructArray, Utf8ViewArray, get_display,
};
use polars_arrow::datatypes::{ArrowDataType, TimeUnit};
use polars_compute::cast::cast_default;
use semigraph_core::memory::with_room;
use semigraph_core::text::quoted;

use super::damaged;
use crate::error::{Result, message};
use crate::limits::{self, Allowance};
use crate::table::{Column, LONG_INTEGER};
use crate::{DataError, Role};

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

type Speller<'a> = Box<dyn Fn(usize) -> Cow<'a, str> + 'a>;

/// What gives a row of any type as text; blank if it is missing. The library would list the bytes of
/// a string.
pub fn speller(array: &dyn Array) -> Speller<'_> {
    let spell: Speller = if let Some(texts) = typed::<Utf8ViewArray>(array) {
        return Box::new(|row| texts.get(row).unwrap_or_default().into());
    } else if let Some(truths) = typed::<BooleanArray>(array) {
        Box::new(|row| if truths.value(row) { "true" } else { "false" }.into())
    } else if let Some(bytes) = typed::<BinaryViewArray>(array) {
        Box::new(|row| spelled(bytes.value(row)))
    } else if let Some(bytes) = typed::<FixedSizeBinaryArray>(array) {
        Box::new(|row| spelled(bytes.value(row)))
    } else if let Some(lists) = typed::<ListArray<i64>>(array) {
        let item = speller(&**lists.values());
        Box::new(move |row| {
            let (start, end) = lists.offsets().start_end(row);
            format!("[{}]", (start..end).map(&item).join(", ")).into()
        })
    } else if let Some(records) = typed::<StructArray>(array) {
        let values = records.values().iter().map(|values| speller(&**values));
        let fields = records.fields().iter().zip(values).collect_vec();
        Box::new(move |row| {
            let mut pairs = (fields.iter()).map(|(key, it)| format!("{}: {}", key.name, it(row)));
            format!("{{{}}}", pairs.join(", ")).into()
        })
    } else {
        let display = get_display(array, "");
        Box::new(move |row| {
            let mut text = String::new();
            // Writing to a string cannot fail.
            let _ = display(&mut text, row);
            text.into()
        })
    };
    Box::new(move |row| match array.is_null(row) {
        true => "".into(),
        false => spell(row),
    })
}

/// Bytes as the text that they are, or else in hexadecimal: sixteen as a UUID.
fn spelled(bytes: &[u8]) -> Cow<'_, str> {
    let digits = |(at, byte)| match (bytes.len(), at) {
        (16, 4 | 6 | 8 | 10) => format!("-{byte:02x}"),
        _ => format!("{byte:02x}"),
    };
    match str::from_utf8(bytes) {
        Ok(text) if !text.contains(char::is_control) => text.into(),
        _ => bytes.iter().take(64).enumerate().map(digits).collect(),
    }
}

/// A group of rows.
pub struct Group<'a> {
    /// The rows above it.
    pub start: usize,
    /// What text and sparse vectors may still take.
    pub allowance: &'a Mutex<Allowance>,
}

impl Group<'_> {
    /// The column of an array, or a column `name.key` for each key of a structure.
    pub fn columns(&self, name: &str, array: &dyn Array) -> Result<Vec<Column>> {
        let Some(structure) = typed::<StructArray>(array) else {
            return Ok(vec![self.column(name, array)?]);
        };
        let keys = structure.fields().iter().zip(structure.values());
        let find = |name: &str| keys.clone().find(|it| it.0.name == name).map(|it| &**it.1);
        if let [Some(_), Some(sizes), indices, Some(values)] =
            ["type", "size", "indices", "values"].map(find)
        {
            return Ok(vec![self.vectors(name, sizes, indices, values)?]);
        }
        let mut all = Vec::new();
        for (key, values) in keys {
            let name = format!("{name}.{}", key.name);
            match role(&key.dtype) {
                None => all.extend(self.columns(&name, &**values)?),
                role => all.push(Column::unread(&name, role)),
            }
        }
        Ok(all)
    }

    fn column(&self, name: &str, array: &dyn Array) -> Result<Column> {
        use ArrowDataType::*;
        let (mut column, dtype) = (Column::named(name), array.dtype());
        if matches!(dtype, LargeList(_) | FixedSizeList(..)) && role(dtype).is_none() {
            let lengths;
            (column.numbers, lengths) = items(array)?;
            for (row, length) in lengths.into_iter().enumerate() {
                self.require_length(&mut column, row, length)?;
            }
            column.length.take_if(|length| *length == 1);
            return Ok(column);
        }
        if is_numeric(dtype) {
            let numbers = numbers(array);
            let may_be_long = matches!(dtype, Int64 | UInt64 | Int128 | Decimal(_, 0));
            if !may_be_long || !numbers.iter().any(|it| it.abs() >= LONG_INTEGER) {
                return Ok(Column { numbers, ..column });
            }
        }
        let (spell, mut paid) = (speller(array), 0);
        for row in 0..array.len() {
            column.texts.set(row, &spell(row));
            let unpaid = column.texts.bytes() - paid;
            if unpaid > 1 << 20 || row + 1 == array.len() {
                let mut allowance = self.allowance.lock().map_err(damaged)?;
                allowance.spend(unpaid as u64)?;
                paid += unpaid;
            }
        }
        Ok(column)
    }

    /// Spark's vectors. A sparse one has its size, and the indices of its values.
    fn vectors(
        &self,
        name: &str,
        sizes: &dyn Array,
        indices: Option<&dyn Array>,
        values: &dyn Array,
    ) -> Result<Column> {
        let (indices, counts) = indices.map(items).transpose()?.unwrap_or_default();
        let (values, lengths) = items(values)?;
        let (mut indices, mut values) = (indices.into_iter(), values.into_iter());
        let mut column = Column::named(name);
        for (row, size, length) in itertools::izip!(0.., numbers(sizes), lengths) {
            let size = if size.is_nan() { length } else { size as usize };
            self.require_length(&mut column, row, size)?;
            (self.allowance.lock().map_err(damaged)?).spend_cells(size.min(limits::CELLS))?;
            let start = column.numbers.len();
            column.numbers.resize(start + size, 0.0);
            for (at, value) in values.by_ref().take(length).enumerate() {
                let at = match counts.get(row) {
                    Some(1..) => indices.next().map_or(size, |it| it as usize),
                    _ => at,
                };
                let slot = column.numbers[start..].get_mut(at);
                *slot.ok_or_else(|| damaged("an index lies outside its vector"))? = value;
            }
        }
        Ok(column)
    }

    fn require_length(&self, column: &mut Column, row: usize, length: usize) -> Result<()> {
        match length > 0 && length == *column.length.get_or_insert(length) {
            true => Ok(()),
            false => Err(uneven_list(column, self.start + row)),
        }
    }
}

/// The error for a row whose list does not fit its column.
pub fn uneven_list(column: &Column, row: usize) -> DataError {
    DataError::new(
        message!("row " {(row + 1).to_string()} ": the list in column " {quoted(&column.name)} " is missing or \
        differs in length from the first; complete it, or name the column in " ignore),
    )
}

/// Decimals become the nearest `f64`, and durations seconds.
fn numbers(array: &dyn Array) -> Vec<f64> {
    let mut numbers = with_room(array.len());
    // The library's casts are built without optimisation, and lack decimals.
    macro_rules! append {
        ($($type:ty),+) => {$(
            if let Some(typed) = typed::<PrimitiveArray<$type>>(array) {
                numbers.extend(typed.values().iter().map(|&it| it as f64));
            }
        )+};
    }
    append!(f64, f32, i8, i16, i32, i64, i128, u8, u16, u32, u64);
    if let Some(halves) = typed::<Float16Array>(array) {
        numbers.extend(halves.values().iter().map(|&it| f64::from(it)));
    }
    numbers.resize(array.len(), f64::NAN);
    let places = match array.dtype() {
        ArrowDataType::Decimal(_, places) => *places.min(&99),
        ArrowDataType::Duration(TimeUnit::Millisecond) => 3,
        ArrowDataType::Duration(TimeUnit::Microsecond) => 6,
        ArrowDataType::Duration(TimeUnit::Nanosecond) => 9,
        _ => 0,
    };
    if places > 0 {
        let unit = (0..places).fold(1.0, |unit, _| unit * 10.0);
        numbers.iter_mut().for_each(|it| *it /= unit);
    }
    let missing = array.validity().into_iter().flatten().positions(|it| !it);
    missing.for_each(|at| numbers[at] = f64::NAN);
    numbers
}

/// The numbers of all lists, and the length of each; 0 if it is missing.
fn items(array: &dyn Array) -> Result<(Vec<f64>, Vec<usize>)> {
    let item = array.dtype().inner_dtype().cloned().unwrap_or_default();
    let lists = cast_default(array, &ListArray::<i64>::default_datatype(item)).map_err(damaged)?;
    let lists = typed::<ListArray<i64>>(&*lists).ok_or_else(|| damaged("a list is none"))?;
    let (offsets, values) = (lists.offsets(), lists.values());
    let lengths = offsets.lengths().enumerate();
    let lengths = lengths.map(|(at, length)| if lists.is_null(at) { 0 } else { length });
    let values = values.sliced(*offsets.first() as usize, offsets.range() as usize);
    Ok((numbers(&*values), lengths.collect()))
}

fn typed<T: 'static>(array: &dyn Array) -> Option<&T> {
    array.as_any().downcast_ref()
}
