//! JSON Lines, or one JSON array, with an object for each row.

use std::borrow::Cow;

use serde_json::{Deserializer, Value};

use super::records::Records;
use crate::error::{Result, refuse};
use crate::table::Table;
use crate::{Line, lines};

const EXPECTED: &str = "this JSON is not an object for each row, one a line or all in an array; \
                        save a frame with orient=\"records\", and a network as GraphML";

/// Whether the first line that is no remark starts an object, or an array of objects or arrays.
pub fn recognises(text: &str) -> bool {
    let lines = lines::numbered(text).map(|(_, line)| line.trim());
    let mut letters = lines.filter(|line| !is_remark(line)).flat_map(str::chars);
    let first = letters.next();
    let second = letters.find(|letter| !letter.is_whitespace());
    matches!(first.zip(second), Some(('{', '"') | ('[', '{' | '[')))
}

/// Reads the rows. An inner object becomes columns `name.key`, and a list of numbers `name[0]` and so on.
pub fn read(text: &str) -> Result<Table> {
    // Lines stand for rows, if each row turns out to have a line of its own.
    let (mut others, mut filled) = (Vec::new(), 0);
    for (_, line) in lines::numbered(text) {
        match line.trim() {
            "" => others.push((filled, Line::Blank)),
            line if is_remark(line) => others.push((filled, Line::Comment)),
            _ => filled += 1,
        }
    }
    let mut plain = Cow::from(text);
    if others.iter().any(|it| it.1 == Line::Comment) {
        let lines = lines::numbered(text).map(|(_, line)| line);
        let lines = lines.map(|line| if is_remark(line.trim()) { "" } else { line });
        plain = lines.flat_map(|line| [line, "\n"]).collect();
    }
    let (mut records, mut is_array) = (Records::new(text.len()), false);
    for value in Deserializer::from_str(&plain).into_iter() {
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
        for row in rows {
            let Value::Object(cells) = row else {
                refuse!("{EXPECTED}")
            };
            for (name, value) in &cells {
                add(&mut records, name, value)?;
            }
            records.rows += 1;
        }
    }
    if records.rows == 1 && !is_array {
        refuse!("{EXPECTED}");
    }
    Ok(Table {
        other_lines: (!is_array && filled == records.rows).then_some(others),
        ..records.into_table()?
    })
}

/// A comment or the fence of a block of code. No line of JSON starts like one.
fn is_remark(line: &str) -> bool {
    ["#", "//", "```"].iter().any(|mark| line.starts_with(mark))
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
