//! Turns columns into numbers between which distance means something. Labels never get here.

use itertools::Itertools;
use rayon::prelude::*;
use semigraph_core::Features;
use semigraph_core::memory::zeros;

use super::kinds::Kind;
use super::levels::Levels;
use super::{Job, scaling, units};
use crate::error::{Result, refuse};
use crate::limits;
use crate::table::{Profile, Table};
use crate::wording::{counted, quoted};

/// Numeric columns in their order, then a block of indicators for each categorical one.
pub fn from_columns(
    mut table: Table,
    mut profiles: Vec<Profile>,
    columns: &[usize],
    job: &mut Job,
) -> Result<Features> {
    let (mut numeric, mut categorical, mut unused) = (Vec::new(), Vec::new(), Vec::new());
    let mut with_units = Vec::new();
    for &column in columns {
        units::unquote(&mut table, column, &mut profiles[column]);
        let unit = units::convert(&mut table, column, &mut profiles[column])?;
        with_units.extend(unit.map(|unit| format!("{} in {}", table.title(column), quoted(&unit))));
        match Kind::of(&table, column, &profiles[column])? {
            Kind::Numbers => numeric.push(column),
            Kind::Categories(levels) => categorical.push((column, levels)),
            Kind::Unused(reason) => unused.push((reason, column)),
        }
    }
    job.note_list("Read as numbers with a unit", with_units);
    // A trailing separator makes a column without name or values, which nobody thinks of as one.
    unused.retain(|&(_, column)| {
        profiles[column].filled() > 0 || table.is_named(column, |name| !name.is_empty())
    });
    for group in unused
        .iter()
        .sorted()
        .collect_vec()
        .chunk_by(|a, b| a.0 == b.0)
    {
        job.note_list(
            &format!("Left out {}", group[0].0),
            group.iter().map(|(_, column)| table.item(*column)),
        );
    }
    if numeric.is_empty() && categorical.is_empty() {
        refuse!(
            "no column can serve as a feature: each is the labels, an id, constant, a date or free text. {}",
            job.notes.join(" ")
        );
    }
    job.notes.extend(note_on_gaps(&table, &profiles, &numeric));
    let sizes = categorical.iter().map(|(column, levels)| {
        format!(
            "{} ({})",
            table.title(*column),
            counted(levels.count(), "value")
        )
    });
    job.note_list("Encoded as categories", sizes);
    job.note_list(
        "Merged categories that differ only in spelling",
        categorical.iter().flat_map(|(_, levels)| levels.merges()),
    );

    let scales = scaling::of_table(&table, &profiles, &numeric, !categorical.is_empty(), job);
    let rows = table.rows();
    let mut cells = only(table, &numeric);
    scaling::apply(&scales, &mut cells);
    if categorical.is_empty() {
        return Ok(Features::dense(rows, numeric.len(), cells)?);
    }
    with_indicators(
        rows,
        &cells,
        &categorical
            .into_iter()
            .map(|(_, levels)| levels)
            .collect_vec(),
    )
}

fn note_on_gaps(table: &Table, profiles: &[Profile], numeric: &[usize]) -> Option<String> {
    let gaps = |&column: &usize| table.rows() - profiles[column].numbers;
    let gappy = numeric
        .iter()
        .copied()
        .filter(|column| gaps(column) > 0)
        .collect_vec();
    let worst = gappy.iter().copied().max_by_key(gaps)?;
    let most = format!("{} in column {}", gaps(&worst), table.title(worst));
    let all: usize = gappy.iter().map(gaps).sum();
    let places = match gappy.len() {
        1 => most,
        columns => format!("{all} in {columns} columns, at most {most}"),
    };
    Some(format!(
        "Filled missing numbers with their column's mean: {places}."
    ))
}

/// The ascending `columns` of a table, row after row, in the table's own memory.
fn only(table: Table, columns: &[usize]) -> Vec<f64> {
    let (rows, mut cells) = (table.rows(), table.cells);
    let runs = columns
        .chunk_by(|column, next| column + 1 == *next)
        .collect_vec();
    let mut end = 0;
    for start in (0..rows).map(|row| row * table.width) {
        for run in &runs {
            cells.copy_within(start + run[0]..start + run[0] + run.len(), end);
            end += run.len();
        }
    }
    cells.truncate(end);
    cells.shrink_to_fit();
    cells
}

/// Appends the indicators. Two rows in different categories are then as far apart as two random
/// values of a standardised column are on average: a squared distance of 2.
fn with_indicators(rows: usize, numbers: &[f64], categorical: &[Levels]) -> Result<Features> {
    let numeric = numbers.len() / rows;
    let width = numeric + categorical.iter().map(Levels::count).sum::<usize>();
    let stored = numeric + categorical.len();
    let entries = |row: usize| {
        let mut start = numeric;
        let indicators = categorical.iter().map(move |levels| {
            let column = start + levels.codes[row].map_or(levels.names.len(), |code| code as usize);
            start += levels.count();
            (column, 1.0)
        });
        numbers[row * numeric..][..numeric]
            .iter()
            .copied()
            .enumerate()
            .chain(indicators)
    };
    // Dense rows are faster to search, until they are mostly zeros.
    if width > (4 * stored).max(64) {
        let (columns, values) = (0..rows)
            .flat_map(entries)
            .map(|(column, value)| (column as u32, value))
            .unzip();
        return Ok(Features::sparse(
            width,
            (0..=rows).map(|row| row * stored).collect(),
            columns,
            values,
        )?);
    }
    limits::check_table(rows, width)?;
    let mut values = zeros(rows * width);
    let slots = values
        .par_chunks_mut(width)
        .with_min_len(1 << 10)
        .enumerate();
    slots.for_each(|(row, slots)| entries(row).for_each(|(column, value)| slots[column] = value));
    Ok(Features::dense(rows, width, values)?)
}
