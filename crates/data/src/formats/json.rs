//! JSON Lines, or one JSON array, with an object for each row.

use serde_json::{Deserializer, Value};

use super::records::Records;
use crate::error::{Result, refuse};
use crate::table::Table;
use crate::{Line, lines};

const EXPECTED: &str = "this JSON is not an object for each row, one a line or all in an array; \
                        save a frame with orient=\"records\", and a network as GraphML";

/// Whether the text starts with an object or an array of objects or arrays.
pub fn recognises(text: &str) -> bool {
    let second = |first| text.strip_prefix(first).map_or("", str::trim_start);
    second('{').starts_with('"') || second('[').starts_with(['{', '['])
}

/// Reads the rows. An inner object becomes columns `name.key`, and a list of numbers `name[0]` and so on.
pub fn read(text: &str) -> Result<Table> {
    let mut records = Records::new(text.len());
    let mut values = Deserializer::from_str(text).into_iter();
    let (mut others, mut line_at) = (Some(Vec::new()), lines::counter(text));
    let mut is_array = false;
    while let Some(value) = values.next() {
        let rows = match value {
            Ok(Value::Array(rows)) => {
                is_array = true;
                rows
            }
            Ok(row) => vec![row],
            Err(cause) => {
                refuse!(at cause.line(), "this is not valid JSON ({cause}); a missing value is written null")
            }
        };
        let line = line_at(values.byte_offset());
        for row in rows {
            let Value::Object(cells) = row else {
                refuse!("{EXPECTED}")
            };
            // Lines stand for rows only while each row has a line of its own.
            others.take_if(|others| is_array || line <= records.rows + others.len());
            if let Some(others) = &mut others {
                others.resize(line - records.rows - 1, (records.rows, Line::Blank));
            }
            for (name, value) in &cells {
                add(&mut records, name, value)?;
            }
            records.rows += 1;
        }
    }
    if records.rows == 1 && !is_array {
        refuse!("{EXPECTED}");
    }
    let filled = lines::numbered(text).filter(|(_, line)| !line.trim().is_empty());
    let other_lines = others.filter(|_| filled.count() == records.rows);
    Ok(Table {
        other_lines,
        ..records.into_table()?
    })
}

fn add(records: &mut Records, name: &str, value: &Value) -> Result<()> {
    let row = records.rows;
    match value {
        Value::Object(cells) => {
            for (key, value) in cells {
                add(records, &format!("{name}.{key}"), value)?;
            }
        }
        Value::Array(items) if items.iter().all(|item| item.is_number() || item.is_null()) => {
            for (place, item) in items.iter().enumerate() {
                add(records, &format!("{name}[{place}]"), item)?;
            }
        }
        Value::Null => records.column(name)?.texts.set(row, ""),
        Value::String(text) => records.column(name)?.texts.set(row, text),
        // Larger integers are identifiers, whose digits must survive.
        _ => match value
            .as_f64()
            .filter(|number| value.is_f64() || number.abs() < 1e15)
        {
            Some(number) => records.column(name)?.set_number(row, number),
            None => records.column(name)?.texts.set(row, &value.to_string()),
        },
    }
    Ok(())
}
