//! The parameters behind each cell.

use std::iter::once;

use itertools::Itertools;
use semigraph_core::text::counted;
use semigraph_experiment::results::{Cell, Choice, ComputedRow, Measurement, Results};
use serde_json::Value;

use super::disclosures::searched;
use crate::document::{Block, MISSING, ReportTable, RowKind, setting};
use crate::figure::profiles;

/// Numbers past which only their count and range are given.
const LISTED_VALUES: usize = 6;

/// What the search chose: a line for each parameter that it varied, under each row that had a search.
pub(super) fn chosen(results: &Results) -> Vec<Block> {
    let headers = once("Method").chain(results.columns.iter().map(|column| column.name.as_str()));
    let mut table = ReportTable::new("", headers);
    let mut splits_disagree = false;
    for row in results.rows.iter().filter(|row| searched(row)) {
        table.push(RowKind::Plain, row.name.as_str(), None::<String>);
        let mut add_line = |name: &str, show: &dyn Fn(&Choice, usize) -> Option<String>| {
            let cells = row.cells.iter().zip(&results.columns);
            let shown = cells
                .map(|(cell, column)| show(cell.measurement()?.chosen.first()?, column.splits));
            table.push(
                RowKind::Detail,
                name,
                shown.map(|text| text.unwrap_or(MISSING.into())),
            );
        };
        for key in varied(row) {
            add_line(key, &|choice, _| choice.settings.get(key).map(setting));
        }
        if measurements(row).any(|cell| cell.chosen.len() > 1) {
            splits_disagree = true;
            add_line("chosen in splits", &|choice, splits| {
                Some(format!("{}/{splits}", choice.splits.len()))
            });
        }
    }
    if splits_disagree {
        table.note(None, "Where splits chose differently, the most frequent choice is shown; manifest.json has them all.");
    }
    if table.rows.is_empty() {
        Vec::new()
    } else {
        vec![Block::Heading("Chosen parameters"), Block::Table(table)]
    }
}

/// Each row's method, and the values that its candidates take.
pub(super) fn grids(results: &Results) -> Vec<Block> {
    let describe = |row: &ComputedRow| {
        let settings = row.grid.iter().filter_map(|(key, values)| {
            Some(format!("; {key}: {}", alternatives(values.as_array()?)))
        });
        format!(
            "{}: {}, {}, {} per split{}.",
            row.name,
            row.program.as_ref().unwrap_or(&row.kind),
            counted(row.candidates, "candidate"),
            counted(row.repeats as usize, "run"),
            settings.format(""),
        )
    };
    vec![
        Block::Heading("Settings tried"),
        Block::List(results.rows.iter().map(describe).collect()),
    ]
}

fn alternatives(values: &[Value]) -> String {
    let numbers: Option<Vec<f64>> = values.iter().map(Value::as_f64).collect();
    match numbers.and_then(|numbers| numbers.into_iter().minmax().into_option()) {
        Some((low, high)) if values.len() > LISTED_VALUES => {
            format!(
                "{} values from {} to {}",
                values.len(),
                setting(&low.into()),
                setting(&high.into())
            )
        }
        _ => values.iter().map(setting).join(", "),
    }
}

/// The keys that were searched, or whose values differ between choices.
fn varied(row: &ComputedRow) -> Vec<&str> {
    let keys = choices(row)
        .flat_map(|choice| choice.settings.keys())
        .unique();
    let differing = keys.filter(|&key| {
        !choices(row)
            .map(|choice| choice.settings.get(key))
            .all_equal()
    });
    profiles::searched(row)
        .chain(differing)
        .map(String::as_str)
        .unique()
        .collect()
}

fn measurements(row: &ComputedRow) -> impl Iterator<Item = &Measurement> {
    row.cells.iter().filter_map(Cell::measurement)
}

fn choices(row: &ComputedRow) -> impl Iterator<Item = &Choice> {
    measurements(row).flat_map(|cell| &cell.chosen)
}
