//! Numbers that a table holds as text: `70.1 kg`, `10.2 ± 0.2`, and those stored as strings.

use itertools::Itertools;

use super::kinds::FEW_LEVELS;
use crate::error::{Result, message};
use crate::table::{Decimal, Table, without_spread};

/// Turns a column of quantities in one unit into numbers, and returns the unit, which may be blank.
///
/// Measurements in several units are an error, unless they are few enough to be categories.
pub fn convert(table: &mut Table, column: usize) -> Result<String> {
    let quantities = table
        .texts(column)
        .map(|(row, text)| Some((row, split(text)?)));
    let quantities = quantities.collect::<Option<Vec<_>>>().unwrap_or_default();
    let profile = table.profile(column);
    let unit = quantities.first().map_or("", |(_, (_, unit))| unit);
    if !unit.is_empty() && profile.texts <= profile.numbers {
        return Ok(String::new());
    }
    let written = quantities.iter().map(|(_, (number, _))| *number);
    let decimal = match table.decimal {
        // A text file's first rows have had their say on its bare numbers.
        Decimal::Unknown if !unit.is_empty() || profile.numbers == 0 => {
            Decimal::of(written.clone())
        }
        known => known,
    };
    let parse = |&(row, (number, own)): &(usize, (&str, &str))| {
        let number = decimal.parse(number).filter(|_| own == unit);
        number.map(|number| (row, number)).ok_or(row)
    };
    let numbers: Vec<_> = match quantities.iter().map(parse).try_collect() {
        Ok(numbers) => numbers,
        Err(_) if unit.is_empty() || written.unique().count() <= FEW_LEVELS => {
            return Ok(String::new());
        }
        Err(row) => {
            let problem = message!("has another unit or decimal mark than the rest; write all of \
                them one way, or name the column in " ignore);
            return Err(table.error(row, column, problem));
        }
    };
    let (unit, width) = (unit.to_owned(), table.width());
    let profile = &mut table.columns[column].profile;
    for (row, number) in numbers {
        table.numbers[row * width + column] = number;
        profile.texts -= 1;
        profile.add(number);
    }
    Ok(unit)
}

/// The number and the short word after it, if any. `12B` is a name, not a quantity.
fn split(text: &str) -> Option<(&str, &str)> {
    if Decimal::either_reads(text) {
        return Some((text, ""));
    }
    let start = text.find(|letter: char| letter.is_alphabetic() || letter == '°');
    let (number, unit) = text.split_at(start.unwrap_or(text.len()));
    let is_unit = unit.chars().count() <= 6
        && unit
            .chars()
            .all(|letter| letter.is_alphabetic() || "°/²³".contains(letter));
    let is_name = !number.contains([' ', '\u{a0}', '.', ','])
        && (unit.len() == 1 || ["st", "nd", "rd", "th"].contains(&unit));
    let number = without_spread(number.trim());
    (is_unit && !is_name && Decimal::either_reads(number)).then_some((number, unit))
}
