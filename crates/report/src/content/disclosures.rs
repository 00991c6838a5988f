//! What a reader must know before trusting an error: how it was selected, where it came from, what went wrong.

use itertools::Itertools;
use semigraph_core::text::{counted, listed};
use semigraph_experiment::results::{
    Cell, Column, ComputedRow, Measurement, Results, Score, SelectBy, TaskKind, Unreached,
};

use crate::document::{Block, ReportTable, clipped, significant};
use crate::wording::LISTED;

const TEST_SELECTED: char = 't';
const CROSS_VALIDATED: char = 'v';
const QUOTED: char = 'q';
const IMPORTED: char = 'i';
const UNREACHED: char = 'u';
const FAILED: char = 'f';
/// Characters of a reason that a note quotes.
const REASON: usize = 200;

/// Something that may have happened in some of a cell's runs.
struct Trouble {
    mark: char,
    brief: &'static str,
    meaning: String,
    /// How often it happened, and out of how many chances.
    count: fn(&Measurement) -> (u64, u64),
}

fn troubles(results: &Results) -> [Trouble; 3] {
    let (fate, brief) = match results.unreached {
        Unreached::Wrong => ("count as errors", "Unreached rows count as errors."),
        Unreached::Majority => (
            "get the class with the most labels",
            "Unreached rows get the commonest label.",
        ),
        Unreached::Nearest => (
            "get the class of the nearest labelled row",
            "Unreached rows get the nearest label.",
        ),
    };
    [
        Trouble {
            mark: UNREACHED,
            brief,
            meaning: match results.task {
                TaskKind::Classification => {
                    format!("Unreached test rows, which no label's influence got to, {fate}")
                }
                TaskKind::Communities => "Vertices without a community count as errors".into(),
            },
            count: |cell| (cell.unreached, cell.tested),
        },
        Trouble {
            mark: 'n',
            brief: "Some runs did not converge.",
            meaning: "Some runs did not converge before their iteration cap".into(),
            count: |cell| (cell.not_converged, cell.runs),
        },
        Trouble {
            mark: 'c',
            brief: "In some runs a class won no row.",
            meaning: "Some runs collapsed: a labelled class won no unlabelled row".into(),
            count: |cell| (cell.collapsed, cell.runs),
        },
    ]
}

/// Adds the marks and their notes to a `table` that has the rows of [`Results::table`].
pub(super) fn disclose(table: &mut ReportTable, results: &Results) {
    disclose_selection(table, results);
    for row in &results.rows {
        if let Some(note) = &row.note {
            table.note(None, format!("{}: {}", row.name, sentence(note)));
        }
    }
    for (quoted, row) in results
        .quoted
        .iter()
        .zip(&mut table.rows[results.rows.len()..])
    {
        row.entries[0].marks.insert(if quoted.is_imported() {
            IMPORTED
        } else {
            QUOTED
        });
    }
    if let Some(source) = results
        .published
        .as_ref()
        .filter(|_| quoted_rows(results) > 0)
    {
        table.detail(
            QUOTED,
            format!("Quoted from {source}, not recomputed."),
            "Quoted, not recomputed.",
        );
    }
    if let Some(source) = &results.imported {
        table.detail(
            IMPORTED,
            format!("Imported from {source}: computed elsewhere, split by split."),
            "Imported.",
        );
    }
    for note in protocol(results) {
        table.note(None, note);
    }
    for trouble in troubles(results) {
        let mark = trouble.mark;
        let shares = mark_cells(table, results, mark, |cell| {
            let (found, chances) = (trouble.count)(cell.measurement()?);
            (found > 0).then(|| 100.0 * found as f64 / chances.max(found) as f64)
        });
        if !shares.is_empty() {
            let shares = by_row(results, &shares, percent);
            table.detail(
                mark,
                format!("{}. Their share: {shares}.", trouble.meaning),
                trouble.brief,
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
        table.detail(
            FAILED,
            format!(
                "Failed, and so missing: {cells}. The first reason: {}",
                sentence(&clipped(first.what, REASON))
            ),
            "Failed.",
        );
    }
}

/// Where the columns were not all treated alike, or not as their source has them.
pub(super) fn protocol(results: &Results) -> Vec<String> {
    let mut notes = Vec::new();
    let (scaled, unscaled): (Vec<_>, Vec<_>) = results
        .data
        .iter()
        .filter(|data| data.features.is_some())
        .partition(|data| data.is_scaled());
    if !scaled.is_empty() {
        let [scaled, unscaled] =
            [scaled, unscaled].map(|sets| listed(sets.iter().map(|data| &data.name), LISTED));
        notes.push(match unscaled.is_empty() {
            true => format!("The features of {scaled} were standardised."),
            false => format!(
                "The features of {scaled} were standardised, and those of {unscaled} were not."
            ),
        });
    }
    let official = results.columns.iter().filter(|column| column.official);
    let is_drawn = |column: &Column| !column.official && column.supplied.is_none();
    if official.clone().next().is_some() && results.columns.iter().any(is_drawn) {
        let official = listed(official.map(|column| &column.name), LISTED);
        notes.push(format!("Official splits are used for {official}, and seeded draws elsewhere; `splits` under [data] draws them all."));
    }
    notes
}

fn quoted_rows(results: &Results) -> usize {
    results
        .quoted
        .iter()
        .filter(|row| !row.is_imported())
        .count()
}

/// The marks on names, for where the main table's notes are out of sight.
pub(super) fn in_brief(results: &Results) -> Vec<String> {
    let (mark, brief, _) = selection(results);
    let notes = [
        (results.rows.iter().any(searched), mark, brief),
        (quoted_rows(results) > 0, QUOTED, "Quoted, not recomputed."),
        (results.imported.is_some(), IMPORTED, "Imported."),
    ];
    let used = notes.into_iter().filter(|note| note.0);
    used.map(|(_, mark, brief)| format!("[{mark}] {brief}"))
        .collect()
}

/// What must travel with the conclusion when it is quoted.
pub(super) fn caveats(results: &Results) -> Vec<String> {
    let mut caveats = Vec::new();
    if columns_share_data(results) {
        caveats.push("Columns share a data set and so are not independent blocks, as the tests assume; read the p-values as descriptive.".into());
    }
    let tuned = results.rows.iter().filter(|row| searched(row)).count();
    if tuned > 0 && !results.selection.by.validates() {
        caveats.push(format!(
            "The parameters of {} were selected by test error, which flatters the result.",
            counted(tuned, "computed method")
        ));
    }
    if !results.quoted.is_empty() {
        caveats.push(format!(
            "The scores of {} were not computed here.",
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

/// Every whole reason for a failure, with its cells.
pub(super) fn failures(results: &Results) -> Vec<Block> {
    let failed = find(results, Cell::failure).collect_vec();
    let item = |cells: &[Found<&str>]| {
        let places = cells.iter().map(|found| found.place(results));
        format!("{}: {}", listed(places, LISTED), cells[0].what)
    };
    let items = failed.chunk_by(|a, b| a.what == b.what).map(item);
    match failed.is_empty() {
        true => Vec::new(),
        false => vec![Block::Heading("Failed cells"), Block::List(items.collect())],
    }
}

/// Whether a row had candidates to choose from.
pub(super) fn searched(row: &ComputedRow) -> bool {
    row.candidates > 1
}

/// The mark of the searched rows, and how they were selected, in brief and in full.
fn selection(results: &Results) -> (char, &'static str, String) {
    let by_test = |when: &str, much: &str| {
        let meaning = format!(
            "Parameters were selected by test error, {when}. This flatters a method{much}: expect a higher error on new data."
        );
        (TEST_SELECTED, "Parameters selected by test error.", meaning)
    };
    let validated = |brief, how: &str| {
        (
            CROSS_VALIDATED,
            brief,
            format!("Parameters were selected by {how}; no test label was used."),
        )
    };
    match results.selection.by {
        SelectBy::Test => by_test("once per column", ""),
        SelectBy::TestPerSplit => by_test("anew for each split", " greatly"),
        SelectBy::Validation => validated(
            "Parameters selected by validation error.",
            "the error on each split's validation rows",
        ),
        SelectBy::CrossValidation => {
            let how = format!(
                "cross-validation ({} folds) on each split's labelled rows",
                results.selection.folds
            );
            validated("Parameters selected by cross-validation.", &how)
        }
    }
}

fn disclose_selection(table: &mut ReportTable, results: &Results) {
    let (mark, brief, meaning) = selection(results);
    let (tuned, untuned): (Vec<_>, Vec<_>) = results
        .rows
        .iter()
        .enumerate()
        .partition(|(_, row)| searched(row));
    for &(index, _) in &tuned {
        table.rows[index].entries[0].marks.insert(mark);
    }
    if !tuned.is_empty() {
        table.detail(mark, meaning, brief);
    }
    let lone_labels = results
        .columns
        .iter()
        .filter(|column| column.labelled <= results.data[column.data].classes);
    let lone_labels = lone_labels.map(|column| &column.name).collect_vec();
    if results.selection.by == SelectBy::CrossValidation
        && !tuned.is_empty()
        && !lone_labels.is_empty()
    {
        let columns = listed(lone_labels, LISTED);
        table.note(None, format!("On {columns} no class has a label to spare, so nothing was validated: each row took its first candidate."));
    }
    if !untuned.is_empty() && results.task == TaskKind::Classification {
        let names = listed(untuned.iter().map(|(_, row)| &row.name), LISTED);
        let note = format!(
            "No test label was used for {names}: with one candidate, nothing was selected."
        );
        table.detail(None, note, "");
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
