//! What the splits of each column show: paired tests and confidence intervals.

use std::borrow::Cow;
use std::collections::HashMap;
use std::iter::once;

use itertools::{Itertools, iproduct};
use semigraph_experiment::results::Results;

use crate::document::{MISSING, ReportTable, RowKind};
use crate::scores::Wording;
use crate::spreadsheet::{text_cell, to_csv};
use crate::wording::level;

/// Marks the cells of a `table` with the rows of [`Results::table`] that differ from their column's reference.
pub(super) fn mark_differences(table: &mut ReportTable, results: &Results) {
    let (tests, comparison) = (results.cell_tests(), results.comparison);
    if tests.is_empty() {
        return;
    }
    let mut used = Vec::new();
    for each in tests
        .iter()
        .filter(|each| each.test.p_holm <= comparison.alpha)
    {
        let is_better = (each.test.difference > 0.0) == comparison.higher_is_better;
        let (mark, side) = if is_better {
            ('b', "Better")
        } else {
            ('w', "Worse")
        };
        table.rows[each.row].entries[each.column + 1]
            .marks
            .insert(mark);
        used.push((mark, side));
    }
    let of_control = tests
        .iter()
        .filter(|each| Some(each.reference) == comparison.control)
        .count();
    let control = comparison
        .control
        .map_or_default(|row| table.rows[row].entries[0].text.clone());
    let best = match results.quoted.iter().all(|row| row.is_imported()) {
        true => "the column's best",
        false => "the column's best unquoted row",
    };
    let reference = match of_control {
        0 => best.into(),
        _ if of_control == tests.len() => control,
        _ => format!("{control} (where that is missing, than {best})"),
    };
    let level = level(comparison.alpha);
    for (mark, side) in used.into_iter().sorted().dedup() {
        let brief = format!("{side} than {reference} over the splits.");
        table.detail(mark, &brief, &brief);
    }
    let limits = format!(
        "Each cell that has a score for every split was compared with {reference} by a paired t-test at the {level} \
         level, with Holm's correction within its column. Unless a generator draws them, the splits share their rows, \
         so this shows what holds for other labels on the same data, not what holds on new data."
    );
    table.detail(None, limits, "");
}

/// The confidence interval of each mean of the ranked score, in file order.
pub(super) fn intervals(results: &Results) -> Option<ReportTable> {
    let (score, confidence) = (results.score, level(1.0 - results.comparison.alpha));
    let Wording { name, decimals, .. } = Wording::of(score, results.task);
    let caption =
        format!("{name}: Student's {confidence} confidence interval of the mean over the splits.");
    let scores = results.table();
    let mut table = ReportTable::new(caption, once("Method".into()).chain(scores.columns));
    for (row, name) in scores.methods.into_iter().enumerate() {
        let shown = |column| {
            Some(format!(
                "{:.decimals$}",
                interval(results, row, column)?.iter().format(" to ")
            ))
        };
        let cells = (0..results.columns.len()).map(shown).collect_vec();
        if cells.iter().any(Option::is_some) {
            table.push(
                RowKind::Plain,
                name,
                cells.into_iter().map(|cell| cell.unwrap_or(MISSING.into())),
            );
        }
    }
    (!table.rows.is_empty()).then_some(table)
}

/// Each cell's interval and paired test, for programs.
pub(crate) fn intervals_csv(results: &Results) -> String {
    let (table, decimals) = (results.table(), results.score.decimals());
    let tests = results
        .cell_tests()
        .into_iter()
        .map(|each| ((each.row, each.column), each));
    let tests: HashMap<_, _> = tests.collect();
    let number =
        |value: Option<f64>| Cow::from(value.map_or_default(|value| format!("{value:.decimals$}")));
    let line = |(row, column): (usize, usize)| {
        let (ends, each) = (interval(results, row, column), tests.get(&(row, column)));
        let p = |p: Option<f64>| Cow::from(p.map_or_default(|p| format!("{p:.4e}")));
        [
            text_cell(&table.methods[row]),
            text_cell(&table.columns[column]),
            number(table.scores[row][column]),
            number(ends.map(|ends| ends[0])),
            number(ends.map(|ends| ends[1])),
            text_cell(each.map_or("", |each| &table.methods[each.reference])),
            number(each.map(|each| each.test.difference)),
            p(each.map(|each| each.test.p)),
            p(each.map(|each| each.test.p_holm)),
        ]
    };
    let header = [
        "method",
        "column",
        "mean",
        "low",
        "high",
        "reference",
        "difference",
        "p",
        "p_holm",
    ];
    let lines = iproduct!(0..table.methods.len(), 0..table.columns.len()).map(line);
    to_csv(once(header.map(Cow::from)).chain(lines))
}

/// Cut to the values that the score can take.
fn interval(results: &Results, row: usize, column: usize) -> Option<[f64; 2]> {
    let score = results.score;
    let (low, high) = Wording::of(score, results.task).range;
    let (mean, margin) = (
        results.mean(row, column, score)?.value,
        results.margin(row, column, score)?,
    );
    Some([mean - margin, mean + margin].map(|end| end.clamp(low, high)))
}
