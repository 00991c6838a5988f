//! Turns columns into numbers between which distance means something. Labels never get here.

mod kinds;
mod quantities;
mod scaling;
mod sparse;
mod text;

use std::collections::HashMap;
use std::ops::Range;

use itertools::Itertools;
use kinds::Kind;
use rayon::prelude::*;
use semigraph_core::memory::zeros;
use semigraph_core::text::quoted;
use semigraph_core::{Features, Measure};
use serde::{Deserialize, Serialize};
use text::Terms;

use crate::error::{Result, refuse};
use crate::spelling::fold;
use crate::table::Table;
use crate::{DataError, Note, ReadOptions, Reason, Role, Spellings, limits};

/// The way from a table's columns to features: the numeric columns in their order, then a block of
/// indicators for each categorical one, then the terms of each column of prose. It can be stored with
/// serde, and applied to new rows.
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
    textual: Vec<Textual>,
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

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
struct Textual {
    name: String,
    position: usize,
    terms: Terms,
}

impl Encoder {
    /// Learns the kind, scale, categories or terms of every column that has no other role. Numbers that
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
                Some(Role::Categories(_) | Role::Text | Role::Codes) => String::new(),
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
                Kind::Text(terms) => {
                    encoder.textual.push(Textual {
                        name,
                        position,
                        terms,
                    });
                    (Role::Text, stated)
                }
                Kind::Unused(..) if stated == Some(Reason::Option) => {
                    refuse!("column " {table.titles([position])} " cannot be a feature as it is: it is \
                        constant, or holds dates or values that hardly repeat. Leave it out, or name it in "
                        categorical " if its values differ, or in " text " if they have parts in common")
                }
                Kind::Unused(role, reason) => (role, Some(reason)),
            };
            table.assign(position, role, reason.unwrap_or(Reason::Values));
        }
        if encoder.columns().next().is_none() && !table.holds_attributes {
            return Err(kinds::no_features(table));
        }
        table.notes.extend(Note::about(Note::Units, units));
        table
            .notes
            .extend(Note::about(Note::MergedCategories, merges));
        let is_mixed = !encoder.are_all_numeric();
        scaling::fit(&mut encoder.numeric, table, is_mixed, options.scaling);
        Ok(encoder)
    }

    /// The name of each column that it uses, which may be blank, and the features made from it.
    pub fn columns(&self) -> impl Iterator<Item = (&str, Range<usize>)> {
        self.sources().scan(0, |end, (name, _, count, _)| {
            *end += count;
            Some((&**name, *end - count..*end))
        })
    }

    /// As [`Self::columns`], but one without a name goes by its position, from 1.
    pub fn named_columns(&self) -> impl Iterator<Item = (String, Range<usize>)> {
        let columns = self.columns().zip(self.sources());
        columns.map(|((name, features), (_, position, ..))| match name {
            "" => ((position + 1).to_string(), features),
            name => (name.into(), features),
        })
    }

    /// The features of a table, in its own memory where that is possible.
    ///
    /// Columns are matched by name, or by position if they had none. A category or a term that
    /// was not seen before sets no feature.
    pub fn transform(&self, mut table: Table) -> Result<Features, DataError> {
        let mut columns = self.locate(&table)?;
        let others = columns.split_off(self.numeric.len());
        let (categorical, textual) = others.split_at(self.categorical.len());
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
        let (rows, numeric) = (table.rows, columns.len());
        if others.is_empty() {
            let numbers = self.scaled(table, &columns);
            return Ok(self.measured(Features::dense(rows, numeric, numbers)?));
        }
        let (mut width, mut indicators, mut weighers) = (numeric, Vec::new(), Vec::new());
        for (Categorical { levels, .. }, &column) in self.categorical.iter().zip(categorical) {
            indicators.push(self.indicators(levels, width, &table, column));
            width += levels.len();
        }
        for Textual { terms, .. } in &self.textual {
            weighers.push(terms.weigher(width));
            width += terms.count();
        }
        // Two rows in different categories, or without a term in common, are as far apart as two
        // random values of a standardised column are on average: a squared distance of 2.
        let fill = |row: usize, entries: &mut Vec<(u32, f64)>| {
            let numbers = self.numeric.iter().zip(&columns);
            entries.extend((0..).zip(numbers.map(|(own, &at)| own.scale(table.number(row, at)))));
            entries.extend(indicators.iter().filter_map(|set| Some((set[row]?, 1.0))));
            for (weigh, &column) in weighers.iter().zip(textual) {
                weigh(&table.value(row, column), entries);
            }
        };
        // Dense rows are faster to search, until they are mostly zeros.
        let is_dense = textual.is_empty() && width <= (4 * (numeric + others.len())).max(64);
        let matrix = if is_dense { dense } else { sparse::matrix };
        Ok(self.measured(matrix(rows, width, &fill)?))
    }

    /// Gives its columns their roles in a table of new rows, and notes the categories that are new.
    pub(crate) fn claim(&self, table: &mut Table) -> Result<()> {
        let (mut categorical, mut unseen) = (self.categorical.iter(), Vec::new());
        for (column, (.., count, measure)) in self.locate(table)?.into_iter().zip(self.sources()) {
            if table.columns[column]
                .role
                .is_some_and(|role| role.1 == Reason::Option)
            {
                refuse!("the model needs column " {table.titles([column])} "; leave it out of " ignore);
            }
            let role = match measure {
                Measure::Quantity { .. } => Role::Numbers,
                Measure::Term => Role::Text,
                Measure::Indicator => Role::Categories(count),
            };
            if let Some(own) = categorical
                .by_ref()
                .take((measure == Measure::Indicator).into())
                .next()
            {
                let features = self.indicators(&own.levels, 0, table, column);
                let values = features
                    .iter()
                    .positions(Option::is_none)
                    .map(|row| table.value(row, column));
                let first = { values }.find(|value| !value.is_empty());
                unseen.extend(first.map(|value| (value.into(), table.handle(column))));
            }
            table.assign(column, role, Reason::Name);
        }
        table
            .notes
            .extend(Note::about(Note::UnseenCategories, unseen));
        Ok(())
    }

    /// Makes it fit a table that lacks the column at `position`, which it does not use.
    pub(crate) fn close_gap(&mut self, position: usize) {
        let positions = itertools::chain!(
            self.numeric.iter_mut().map(|it| &mut it.position),
            self.categorical.iter_mut().map(|it| &mut it.position),
            self.textual.iter_mut().map(|it| &mut it.position),
        );
        positions.for_each(|own| *own -= usize::from(*own > position));
    }

    /// Each column's name and position, and how many features of which measure it gives.
    fn sources(&self) -> impl Iterator<Item = (&String, usize, usize, Measure)> {
        itertools::chain!(
            (self.numeric.iter()).map(|it| (
                &it.name,
                it.position,
                1,
                Measure::Quantity { unit: it.spread }
            )),
            (self.categorical.iter()).map(|it| (
                &it.name,
                it.position,
                it.levels.len(),
                Measure::Indicator
            )),
            (self.textual.iter()).map(|it| (
                &it.name,
                it.position,
                it.terms.count(),
                Measure::Term
            )),
        )
    }

    fn are_all_numeric(&self) -> bool {
        self.categorical.is_empty() && self.textual.is_empty()
    }

    fn measured(&self, features: Features) -> Features {
        if self.are_all_numeric() && self.numeric.iter().all(|own| own.spread == 1.0) {
            return features;
        }
        let measures =
            (self.sources()).flat_map(|(.., count, measure)| std::iter::repeat_n(measure, count));
        features.with_measures(measures.collect_vec())
    }

    /// Where a table has the columns, in the order of their features.
    fn locate(&self, table: &Table) -> Result<Vec<usize>> {
        let by_name: HashMap<_, _> = table.columns.iter().map(|own| &own.name).zip(0..).collect();
        let locate =
            |(name, position, ..): (&String, usize, _, _)| match table.columns.get(position) {
                Some(there) if there.name == *name || name.is_empty() => Ok(position),
                _ if name.is_empty() => {
                    refuse!("the table has no column {}", position.saturating_add(1))
                }
                _ => match by_name.get(name) {
                    Some(&column) => Ok(column),
                    None => refuse!("the table has no column {}", quoted(name)),
                },
            };
        let columns: Vec<_> = self.sources().map(locate).try_collect()?;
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
        let written = table.numbering(column);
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
                    *slot = own.scale(given[column]);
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

impl Numeric {
    #[inline]
    fn scale(&self, number: f64) -> f64 {
        (if number.is_nan() { self.mean } else { number } - self.centre) / self.spread
    }
}

/// What appends the entries of a row, in ascending columns.
type Fill<'a> = &'a (dyn Fn(usize, &mut Vec<(u32, f64)>) + Sync);

fn dense(rows: usize, width: usize, fill: Fill) -> Result<Features> {
    limits::check_table(rows, width)?;
    let mut values = zeros(rows * width);
    let slots = values.par_chunks_mut(width).with_min_len(1 << 10);
    slots
        .enumerate()
        .for_each_init(Vec::new, |entries, (row, slots)| {
            fill(row, entries);
            entries
                .drain(..)
                .for_each(|(column, value)| slots[column as usize] = value);
        });
    Ok(Features::dense(rows, width, values)?)
}
