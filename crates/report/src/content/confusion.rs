//! Confusion matrices.

use std::iter::once;

use itertools::iproduct;
use semigraph_experiment::results::{ComputedRow, Results};

use crate::document::{Block, ReportTable, RowKind};

/// A page shows no confusion matrix of more classes, and no more matrices, than these.
const MOST_CLASSES: usize = 30;
const MOST_MATRICES: usize = 200;

pub(super) fn matrices(results: &Results) -> Vec<Block> {
    if !results.output.predictions {
        return Vec::new();
    }
    let cells = iproduct!(0..results.columns.len(), &results.rows);
    let matrices = cells.filter_map(|(column, row)| matrix(results, row, column));
    let note = format!(
        "A row is a true class and a column a predicted one, summed over the reported runs. At most {MOST_MATRICES} \
         matrices of up to {MOST_CLASSES} classes are shown; predictions.parquet has every prediction."
    );
    let lead = [Block::Heading("Confusion matrices"), Block::Paragraph(note)];
    lead.into_iter()
        .chain(matrices.take(MOST_MATRICES).map(Block::Table))
        .collect()
}

fn matrix(results: &Results, row: &ComputedRow, column: usize) -> Option<ReportTable> {
    let (counts, column) = (
        &row.cells[column].measurement()?.confusion,
        &results.columns[column],
    );
    let names =
        Some(&results.data[column.data].class_names).filter(|names| names.len() <= MOST_CLASSES)?;
    let unreached = counts
        .iter()
        .any(|count| count.1.is_none())
        .then_some((None, "unreached"));
    let classes = (0..)
        .map(Some)
        .zip(names.iter().map(String::as_str))
        .chain(unreached);
    let headers = once("True class").chain(classes.clone().map(|class| class.1));
    let mut table = ReportTable::new(format!("{} on {}.", row.name, column.name), headers);
    for (truth, name) in (0..).zip(names) {
        let count = |(class, _)| {
            let found = counts
                .iter()
                .find(|count| (count.0, count.1) == (truth, class));
            found.map_or(0, |count| count.2).to_string()
        };
        table.push(RowKind::Plain, name.as_str(), classes.clone().map(count));
    }
    Some(table)
}
