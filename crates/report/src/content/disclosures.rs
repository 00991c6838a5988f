//! What a reader must know before trusting an error: how it was selected, where it came from, what went wrong.

use itertools::Itertools;
use semigraph_core::text::{counted, listed};
use semigraph_experiment::results::{
    Cell, ComputedRow, Measurement, Results, Score, SelectBy, TaskKind,
};

use crate::document::{Block, ReportTable, clipped, significant};
use crate::wording::LISTED;

const TEST_SELECTED: char = 't';
const CROSS_VALIDATED: char = 'v';
const QUOTED: char = 'q';
const UNREACHED: char = 'u';
const FAILED: char = 'f';
/// Characters of a reason that a note quotes.
const REASON: usize = 200;

/// Something that may have happened in some of a cell's runs.
struct Trouble {
    mark: char,
    meaning: &'static str,
    /// How often it happened, and out of how many chances.
    count: fn(&Measurement) -> (u64, u64),
}

const TROUBLES: [Trouble; 3] = [
    Trouble {
        mark: UNREACHED,
        meaning: "Unreached test rows, which no label's influence got to, count as errors. Their share",
        count: |cell| (cell.unreached, cell.tested),
    },
    Trouble {
        mark: 'n',
        meaning: "Some runs did not converge before their iteration cap. Their share",
        count: |cell| (cell.not_converged, cell.runs),
    },
    Trouble {
        mark: 'c',
        meaning: "Some runs collapsed: a labelled class won no unlabelled row. Their share",
        count: |cell| (cell.collapsed, cell.runs),
    },
];

/// Adds the marks and their notes to a `table` that has the rows of [`Results::table`].
pub(super) fn disclose(table: &mut ReportTable, results: &Results) {
    disclose_selection(table, results);
    for row in &results.rows {
        if let Some(note) = &row.note {
            table.note(None, format!("{}: {}", row.name, sentence(note)));
        }
    }
    let source = results.published.as_deref().unwrap_or("a published table");
    if !results.quoted.is_empty() {
        for row in &mut table.rows[results.rows.len()..] {
            row.entries[0].marks.insert(QUOTED);
        }
        table.note(QUOTED, format!("Quoted from {source}, not recomputed."));
    }
    for trouble in TROUBLES {
        let mark = trouble.mark;
        let shares = mark_cells(table, results, mark, |cell| {
            let (found, chances) = (trouble.count)(cell.measurement()?);
            (found > 0).then(|| 100.0 * found as f64 / chances.max(found) as f64)
        });
        if !shares.is_empty() {
            let meaning = match (mark, results.task) {
                (UNREACHED, TaskKind::Communities) => {
                    "Vertices without a community count as errors. Their share"
                }
                _ => trouble.meaning,
            };
            table.note(
                mark,
                format!("{meaning}: {}.", by_row(results, &shares, percent)),
            );
        }
    }
    let dropped = |cell: &Cell| cell.measurement()?.dropped.clone();
    let counts = mark_cells(table, results, 'd', |cell| {
        Some(dropped(cell)?.candidates as f64)
    });
    if let Some(first) = find(results, dropped).next() {
        let counts = by_row(results, &counts, |count| count.to_string());
        let reason = sentence(&clipped(&first.what.reason, REASON));
        table.note('d', format!("Candidates that failed in the search were dropped: {counts}. The first reason: {reason}"));
    }
    let failed = mark_cells(table, results, FAILED, Cell::failure);
    if let Some(first) = failed.first() {
        let cells = listed(failed.iter().map(|found| found.place(results)), LISTED);
        table.note(
            FAILED,
            format!(
                "Failed, and so missing: {cells}. The first reason: {}",
                sentence(&clipped(first.what, REASON))
            ),
        );
    }
    if results.rows.iter().any(|row| row.printed.is_some()) {
        table.note(None, format!("Printed values are from {source} and are not ranked; the difference is computed minus printed."));
    }
}

/// The marks on names, for where the main table's notes are out of sight.
pub(super) fn in_brief(results: &Results) -> Vec<String> {
    let selection = results
        .rows
        .iter()
        .any(searched)
        .then(|| match results.selection.by {
            SelectBy::CrossValidation => {
                format!("[{CROSS_VALIDATED}] Parameters selected by cross-validation.")
            }
            _ => format!("[{TEST_SELECTED}] Parameters selected by test error."),
        });
    let quoted =
        (!results.quoted.is_empty()).then(|| format!("[{QUOTED}] Quoted, not recomputed."));
    selection.into_iter().chain(quoted).collect()
}

/// What must travel with the conclusion when it is quoted.
pub(super) fn caveats(results: &Results) -> Vec<String> {
    let mut caveats = Vec::new();
    if columns_share_data(results) {
        caveats.push("Columns share a data set and so are not independent blocks, as the tests assume; read the p-values as descriptive.".into());
    }
    let tuned = results.rows.iter().filter(|row| searched(row)).count();
    if tuned > 0 && results.selection.by != SelectBy::CrossValidation {
        caveats.push(format!(
            "The parameters of {} were selected by test error, which flatters the result.",
            counted(tuned, "computed method")
        ));
    }
    if !results.quoted.is_empty() {
        caveats.push(format!(
            "The errors of {} are quoted, not recomputed.",
            counted(results.quoted.len(), "method")
        ));
    }
    if results.score == Score::Seconds {
        caveats.push("The times are those of one machine.".into());
    }
    if find(results, Cell::failure).next().is_some() {
        caveats.push("Failed cells count as missing, not as losses.".into());
    }
    caveats
}

pub(super) fn columns_share_data(results: &Results) -> bool {
    !results
        .columns
        .iter()
        .map(|column| &results.data[column.data].hash)
        .all_unique()
}

/// Every failed cell with its whole reason.
pub(super) fn failures(results: &Results) -> Vec<Block> {
    let items = find(results, Cell::failure)
        .map(|found| format!("{}: {}", found.place(results), found.what))
        .collect_vec();
    if items.is_empty() {
        Vec::new()
    } else {
        vec![Block::Heading("Failed cells"), Block::List(items)]
    }
}

/// Whether a row had candidates to choose from.
pub(super) fn searched(row: &ComputedRow) -> bool {
    row.candidates > 1
}

/// How the searched rows were selected, and their mark.
fn selection(results: &Results) -> (char, String) {
    match results.selection.by {
        SelectBy::Test => (
            TEST_SELECTED,
            "Parameters were selected by test error, once per column. This flatters a method: expect a higher error on new data.".into(),
        ),
        SelectBy::TestPerSplit => (
            TEST_SELECTED,
            "Parameters were selected by test error, anew for each split. This flatters a method greatly: expect a higher error on new data.".into(),
        ),
        SelectBy::CrossValidation => (
            CROSS_VALIDATED,
            format!("Parameters were selected by cross-validation ({} folds) on each split's labelled rows; no test label was used.", results.selection.folds),
        ),
    }
}

fn disclose_selection(table: &mut ReportTable, results: &Results) {
    let (mark, meaning) = selection(results);
    let (tuned, untuned): (Vec<_>, Vec<_>) = results
        .rows
        .iter()
        .enumerate()
        .partition(|(_, row)| searched(row));
    for &(index, _) in &tuned {
        table.rows[index].entries[0].marks.insert(mark);
    }
    if !tuned.is_empty() {
        table.note(mark, meaning);
    }
    let lone_labels = results
        .columns
        .iter()
        .filter(|column| column.labelled <= results.data[column.data].classes);
    let lone_labels = lone_labels.map(|column| &column.name).collect_vec();
    if mark == CROSS_VALIDATED && !tuned.is_empty() && !lone_labels.is_empty() {
        let columns = listed(lone_labels, LISTED);
        table.note(None, format!("On {columns} no class has a label to spare, so nothing was validated: each row took its first candidate."));
    }
    if !untuned.is_empty() && results.task == TaskKind::Classification {
        let names = listed(untuned.iter().map(|(_, row)| &row.name), LISTED);
        table.note(
            None,
            format!(
                "No test label was used for {names}: with one candidate, nothing was selected."
            ),
        );
    }
}

/// Something in one cell.
struct Found<T> {
    row: usize,
    column: usize,
    what: T,
}

impl<T> Found<T> {
    fn place(&self, results: &Results) -> String {
        format!(
            "{} on {}",
            results.rows[self.row].name, results.columns[self.column].name
        )
    }
}

fn find<'a, T>(
    results: &'a Results,
    test: impl Fn(&'a Cell) -> Option<T>,
) -> impl Iterator<Item = Found<T>> {
    let places = (0..results.rows.len()).cartesian_product(0..results.columns.len());
    places.filter_map(move |(row, column)| {
        Some(Found {
            row,
            column,
            what: test(&results.rows[row].cells[column])?,
        })
    })
}

fn mark_cells<'a, T>(
    table: &mut ReportTable,
    results: &'a Results,
    mark: char,
    test: impl Fn(&'a Cell) -> Option<T>,
) -> Vec<Found<T>> {
    let found = find(results, test).collect_vec();
    for Found { row, column, .. } in &found {
        table.rows[*row].entries[column + 1].marks.insert(mark);
    }
    found
}

/// `2% for LP on COIL and up to 9% for LNP (on Text)`: the largest amount in each row, and where.
fn by_row(results: &Results, amounts: &[Found<f64>], show: fn(f64) -> String) -> String {
    let describe = |cells: &[Found<f64>]| {
        let worst = cells.iter().min_by(|a, b| b.what.total_cmp(&a.what))?;
        let (name, column) = (
            &results.rows[worst.row].name,
            &results.columns[worst.column].name,
        );
        Some(match cells {
            [_] => format!("{} for {name} on {column}", show(worst.what)),
            _ => format!("up to {} for {name} (on {column})", show(worst.what)),
        })
    };
    listed(
        amounts.chunk_by(|a, b| a.row == b.row).filter_map(describe),
        LISTED,
    )
}

fn percent(share: f64) -> String {
    format!("{}%", significant(share, 3))
}

fn sentence(text: &str) -> String {
    format!("{}.", text.trim_end_matches('.'))
}
