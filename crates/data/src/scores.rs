//! Tables of methods by data sets.

use std::collections::HashMap;
use std::path::Path;

use itertools::Itertools;
use semigraph_stats::ScoreTable;

use crate::error::{Result, refuse};
use crate::formats::{
    Content, {self},
};
use crate::table::{Cell, Table, tidy};
use crate::vocabulary::TOTAL;
use crate::wording::quoted;
use crate::{DataError, ReadOptions};

/// Reads a table of methods by data sets; `-` is standard input.
///
/// The first row names the data sets and the first column the methods. A blank, `NA` or `-` is a
/// missing score.
pub fn read_score_table(path: &Path) -> std::result::Result<ScoreTable, DataError> {
    formats::load(path)
        .and_then(|bytes| parse(&bytes))
        .map_err(|error| error.in_file(path))
}

/// Removes the summaries that a paper's table carries beside its scores, which would count as one
/// more data set or method. Returns what the user should hear.
pub fn tidy_scores(table: &mut ScoreTable) -> Vec<String> {
    const MEANS: [&str; 3] = ["mean", "average", "avg"];
    const OTHERS: [&str; 9] = [
        "rank", "ranks", "ranking", "median", "total", "overall", "std", "sd", "wins",
    ];
    const FILLERS: [&str; 4] = ["error", "accuracy", "acc", "score"];
    let is_made_of = |name: &str, summaries: &[&str]| {
        let name = name.to_lowercase();
        let words = name.split(|sign: char| !sign.is_alphanumeric());
        let mut words = words
            .filter(|word| !word.is_empty() && !FILLERS.contains(word))
            .peekable();
        words.peek().is_some() && words.all(|word| summaries.contains(&word))
    };
    let mut notes = Vec::new();
    if table
        .columns
        .iter()
        .all(|name| name.contains('.') && name.parse::<f64>().is_ok())
    {
        notes.push("The first row was read as the header, but it looks like scores; if it is, add a header above it.".into());
    }
    for column in (0..table.columns.len()).rev() {
        if is_made_of(&table.columns[column], &[&MEANS[..], &OTHERS].concat()) {
            let name = quoted(&table.columns.remove(column));
            for scores in &mut table.scores {
                scores.remove(column);
            }
            notes.push(format!(
                "Left out column {name} as a summary; rename it if it is a data set."
            ));
        }
    }
    // A method may well be called "Mean", so the figures must bear the name out.
    if let (Some(name), Some((last, others))) = (table.methods.last(), table.scores.split_last()) {
        let is_borne_out = |is_mean: bool| {
            last.iter().enumerate().all(|(column, score)| {
                let scores = others.iter().filter_map(|scores| scores[column]);
                let count = if is_mean { scores.clone().count() } else { 1 };
                let figure = scores.sum::<f64>() / count as f64;
                score.is_none_or(|score| (score - figure).abs() <= 0.02 * figure.abs())
            })
        };
        let is_mean = is_made_of(name, &MEANS);
        if (is_mean || TOTAL.hold(name)) && is_borne_out(is_mean) {
            let figure = if is_mean { "mean" } else { "sum" };
            notes.push(format!(
                "Left out row {}, which is the {figure} of the others.",
                quoted(name)
            ));
            table.methods.pop();
            table.scores.pop();
        }
    }
    notes
}

pub(crate) fn parse(bytes: &[u8]) -> Result<ScoreTable> {
    let options = ReadOptions {
        header: Some(true),
        ..ReadOptions::default()
    };
    let table = match formats::parse(bytes, &options, &mut Vec::new())? {
        Content::Table(table) if table.width > 1 && table.rows() > 0 => table,
        _ => refuse!(
            "expected a header that names the data sets, then a row for each method: its name and its scores"
        ),
    };
    table.require_full_rows()?;
    let columns = score_columns(&table)?;
    let score = |row, column| match table.cell(row, column) {
        Cell::Number(score) if score.is_finite() => Ok(Some(score)),
        Cell::Missing(_) => Ok(None),
        _ => Err(table.error(
            row,
            column,
            "is not a plain number; write it like 1234.5, or leave the cell blank",
        )),
    };
    Ok(ScoreTable {
        methods: methods(&table)?,
        scores: (0..table.rows())
            .map(|row| {
                columns
                    .iter()
                    .map(|&(column, _)| score(row, column))
                    .collect()
            })
            .try_collect()?,
        columns: columns.into_iter().map(|(_, name)| name).collect(),
    })
}

fn methods(table: &Table) -> Result<Vec<String>> {
    let names = (0..table.rows())
        .map(|row| unprotected(&table.written(row, 0)))
        .collect_vec();
    let mut rows = HashMap::new();
    for (row, name) in names.iter().enumerate() {
        if name.is_empty() {
            refuse!(at table.line(row), "row {} has no name in the first column; name the method", row + 1);
        }
        if let Some(earlier) = rows.insert(name, row) {
            let line = table.line(earlier).unwrap_or(earlier + 1);
            return Err(table.error(
                row,
                0,
                &format!("already names the method on line {line}; rename one"),
            ));
        }
    }
    Ok(names)
}

fn score_columns(table: &Table) -> Result<Vec<(usize, String)>> {
    let line = table.header_line;
    let mut columns = Vec::new();
    for (column, name) in table
        .header
        .iter()
        .flatten()
        .map(|name| unprotected(name))
        .enumerate()
        .skip(1)
    {
        if !name.is_empty() {
            columns.push((column, name));
        } else if (0..table.rows()).any(|row| !matches!(table.cell(row, column), Cell::Missing(_)))
        {
            refuse!(at line, "column {} has scores but no name; name its data set in the header", column + 1);
        }
    }
    if let Some(name) = columns.iter().map(|(_, name)| name).duplicates().next() {
        refuse!(at line, "two columns are called {}; rename one", quoted(name));
    }
    Ok(columns)
}

/// Removes the apostrophe that keeps a spreadsheet from running a name as a formula.
fn unprotected(name: &str) -> String {
    let name = tidy(name);
    name.strip_prefix('\'')
        .filter(|rest| rest.starts_with(['=', '+', '-', '@', '\t', '\r']))
        .unwrap_or(name)
        .into()
}
