//! Turns columns into numbers between which distance means something. Labels never get here.

mod kinds;
mod quantities;
mod scaling;
mod sparse;

use std::collections::HashMap;

use itertools::Itertools;
use kinds::Kind;
use rayon::prelude::*;
use semigraph_core::Features;
use semigraph_core::memory::zeros;
use semigraph_core::text::quoted;
use serde::{Deserialize, Serialize};

use crate::error::{Result, refuse};
use crate::numbering::Numbering;
use crate::spelling::fold;
use crate::table::Table;
use crate::{DataError, Note, ReadOptions, Reason, Role, Spellings, limits};

/// The way from a table's columns to features: the numeric columns in their order, then a block of
/// indicators for each categorical one. It can be stored with serde, and applied to new rows.
///
/// ```
/// use semigraph_data::{Column, Encoder, ReadOptions, Table};
///
/// let mut seen = Table::new([Column::texts("coat", ["short", "long", "long"])])?;
/// let encoder = Encoder::fit(&mut seen, &ReadOptions::default())?;
/// let new = Table::new([Column::texts("coat", ["Long", "curly"])])?;
/// assert_eq!(encoder.transform(new)?.values(), [0.0, 1.0, 0.0, 0.0]);
/// # Ok::<(), semigraph_data::DataError>(())
/// ```
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Encoder {
    numeric: Vec<Numeric>,
    categorical: Vec<Categorical>,
    spellings: Spellings,
}

/// A value becomes `(value - centre) / spread`, and a missing one counts as the mean.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
struct Numeric {
    name: String,
    position: usize,
    unit: String,
    mean: f64,
    centre: f64,
    spread: f64,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
struct Categorical {
    name: String,
    position: usize,
    /// The value of each indicator; a blank stands for a missing one.
    levels: Vec<String>,
}

impl Encoder {
    /// Learns the kind, scale and categories of every column that has no other role. Numbers that
    /// the table holds as text, such as `70 kg`, are converted in place.
    pub fn fit(table: &mut Table, options: &ReadOptions) -> Result<Self, DataError> {
        table.obey(options)?;
        Self::fit_remaining(table, options)
    }

    /// As [`Self::fit`], once the options have given their roles.
    pub(crate) fn fit_remaining(table: &mut Table, options: &ReadOptions) -> Result<Self> {
        let spellings = options.spellings;
        let mut encoder = Self {
            spellings,
            ..Self::default()
        };
        let (mut units, mut merges) = (Vec::new(), Vec::new());
        for position in 0..table.width() {
            let unit = match table.role(position) {
                None => quantities::convert(table, position)?,
                Some(Role::Categories(_)) => String::new(),
                Some(_) => continue,
            };
            let own = &table.columns[position];
            let (name, mean) = (own.name.clone(), own.profile.mean());
            let stated = own.role.map(|(_, reason)| reason);
            let stated = stated.or(own.is_kept.then_some(Reason::Option));
            let (role, reason) = match Kind::of(table, position, spellings)? {
                Kind::Numbers => {
                    units
                        .extend((!unit.is_empty()).then(|| (table.handle(position), unit.clone())));
                    let (centre, spread) = (0.0, 1.0);
                    encoder.numeric.push(Numeric {
                        name,
                        position,
                        unit,
                        mean,
                        centre,
                        spread,
                    });
                    (Role::Numbers, stated)
                }
                Kind::Categories(found) => {
                    let (count, mut levels) = (found.count(), found.names);
                    levels.resize(count, String::new());
                    merges.extend(found.merges);
                    encoder.categorical.push(Categorical {
                        name,
                        position,
                        levels,
                    });
                    (Role::Categories(count), stated)
                }
                Kind::Unused(..) if stated == Some(Reason::Option) => {
                    refuse!("column " {table.titles([position])} " cannot be a feature as it is: it is \
                        constant, or holds dates or free text. Leave it out of " keep ", or name it in "
                        categorical " if its values differ")
                }
                Kind::Unused(role, reason) => (role, Some(reason)),
            };
            table.assign(position, role, reason.unwrap_or(Reason::Values));
        }
        if encoder.numeric.is_empty() && encoder.categorical.is_empty() {
            return Err(kinds::no_features(table));
        }
        table.notes.extend(Note::about(Note::Units, units));
        table
            .notes
            .extend(Note::about(Note::MergedCategories, merges));
        let has_categories = !encoder.categorical.is_empty();
        scaling::fit(&mut encoder.numeric, table, has_categories, options.scaling);
        Ok(encoder)
    }

    /// The features of a table, in its own memory where that is possible.
    ///
    /// Columns are matched by name, or by position if they had none. A category that was not seen
    /// before sets no indicator.
    pub fn transform(&self, mut table: Table) -> Result<Features, DataError> {
        let mut columns = self.locate(&table)?;
        let categorical = columns.split_off(self.numeric.len());
        for (numeric, &column) in self.numeric.iter().zip(&columns) {
            let unit = quantities::convert(&mut table, column)?;
            if !unit.is_empty() && unit != numeric.unit {
                refuse!(
                    "column {} is in {}, which it was not before; convert it",
                    table.titles([column]),
                    quoted(&unit)
                );
            }
            kinds::require_numbers(&table, column)?;
        }
        let (mut width, mut indicators) = (columns.len(), Vec::new());
        for (Categorical { levels, .. }, column) in self.categorical.iter().zip(categorical) {
            indicators.push(self.indicators(levels, width, &table, column));
            width += levels.len();
        }
        let rows = table.rows;
        let numbers = self.scaled(table, &columns);
        match indicators[..] {
            [] => Ok(Features::dense(rows, width, numbers)?),
            _ => with_indicators(width, &numbers, columns.len(), &indicators),
        }
    }

    /// Where a table has the numeric columns, then the categorical ones.
    fn locate(&self, table: &Table) -> Result<Vec<usize>> {
        let by_name: HashMap<_, _> = table.columns.iter().map(|own| &own.name).zip(0..).collect();
        let numeric = self.numeric.iter().map(|own| (&own.name, own.position));
        let categorical = self.categorical.iter().map(|own| (&own.name, own.position));
        let locate = |(name, position): (&String, usize)| match table.columns.get(position) {
            Some(there) if there.name == *name || name.is_empty() => Ok(position),
            _ if name.is_empty() => {
                refuse!("the table has no column {}", position.saturating_add(1))
            }
            _ => match by_name.get(name) {
                Some(&column) => Ok(column),
                None => refuse!("the table has no column {}", quoted(name)),
            },
        };
        let columns: Vec<_> = numeric.chain(categorical).map(locate).try_collect()?;
        match columns.iter().duplicates().next() {
            Some(&column) => refuse!("the table has only one column {}", table.titles([column])),
            None => Ok(columns),
        }
    }

    /// The feature that each row sets, if the first of the `levels` is feature `start`.
    fn indicators(
        &self,
        levels: &[String],
        start: usize,
        table: &Table,
        column: usize,
    ) -> Vec<Option<u32>> {
        let key = |level: &str| (level.is_empty(), fold(level, self.spellings));
        let known: HashMap<_, _> = levels
            .iter()
            .map(|level| key(level))
            .zip(start as u32..)
            .collect();
        let written = Numbering::of(table.rows, |row| table.value(row, column));
        let feature = |&row: &usize| known.get(&key(&table.value(row, column))).copied();
        let features = written.firsts.iter().map(feature).collect_vec();
        written
            .codes
            .iter()
            .map(|&code| features[code as usize])
            .collect()
    }

    /// The numeric features, row after row, from the table's `columns`.
    fn scaled(&self, table: Table, columns: &[usize]) -> Vec<f64> {
        let (rows, width, kept) = (table.rows, table.width(), columns.len());
        let is_unchanged = |(at, (own, &column)): (usize, (&Numeric, &usize))| {
            (
                column,
                own.centre,
                own.spread,
                table.profile(column).numbers,
            ) == (at, 0.0, 1.0, rows)
        };
        let are_unchanged = self
            .numeric
            .iter()
            .zip(columns)
            .enumerate()
            .all(is_unchanged);
        let mut numbers = table.numbers;
        if !are_unchanged {
            let rows = numbers.par_chunks_mut(width).with_min_len(1 << 8);
            rows.for_each_init(Vec::new, |given, row| {
                row.clone_into(given);
                for ((slot, own), &column) in row.iter_mut().zip(&self.numeric).zip(columns) {
                    let number = Some(given[column]).filter(|number| !number.is_nan());
                    *slot = (number.unwrap_or(own.mean) - own.centre) / own.spread;
                }
            });
        }
        for row in (1..rows).filter(|_| kept < width) {
            numbers.copy_within(row * width..row * width + kept, row * kept);
        }
        numbers.truncate(rows * kept);
        numbers.shrink_to_fit();
        numbers
    }
}

/// Appends the indicators. Two rows in different categories are then as far apart as two random
/// values of a standardised column are on average: a squared distance of 2.
fn with_indicators(
    width: usize,
    numbers: &[f64],
    numeric: usize,
    indicators: &[Vec<Option<u32>>],
) -> Result<Features> {
    let rows = indicators[0].len();
    let entries = |row: usize| {
        let ones = indicators
            .iter()
            .filter_map(move |set| Some((set[row]?, 1.0)));
        (0..)
            .zip(numbers[row * numeric..][..numeric].iter().copied())
            .chain(ones)
    };
    // Dense rows are faster to search, until they are mostly zeros.
    if width > (4 * (numeric + indicators.len())).max(64) {
        let (mut offsets, mut stored) = (vec![0], (Vec::new(), Vec::new()));
        for row in 0..rows {
            stored.extend(entries(row));
            offsets.push(stored.0.len());
        }
        return Ok(Features::sparse(width, offsets, stored.0, stored.1)?);
    }
    limits::check_table(rows, width)?;
    let mut values = zeros(rows * width);
    let slots = values.par_chunks_mut(width).with_min_len(1 << 10);
    slots.enumerate().for_each(|(row, slots)| {
        entries(row).for_each(|(column, value)| slots[column as usize] = value)
    });
    Ok(Features::dense(rows, width, values)?)
}
