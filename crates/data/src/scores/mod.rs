//! Tables of methods by data sets.

mod summaries;

use std::collections::HashMap;
use std::path::Path;

use itertools::Itertools;
use semigraph_core::text::quoted;
use semigraph_stats::ScoreTable;
pub use summaries::tidy_scores;

use crate::error::{Result, refuse};
use crate::formats::{self, Content};
use crate::spelling::unprotected;
use crate::table::{Cell, Decimal, Table, without_spread};
use crate::vocabulary::Names;
use crate::{Account, DataError, Methods, Note, ReadOptions, ScoreOptions};

/// Headings and names of methods.
const METHOD: [Names; 2] = [
    Names(
        "method methods algorithm algorithms classifier classifiers model models learner approach",
    ),
    Names("svm knn 1nn tree forest rf xgboost lightgbm mlp logistic bayes lgc gcn baseline ours"),
];
/// Headings and names of data sets.
const DATA_SET: [Names; 2] = [
    Names("dataset datasets data set sets problem task benchmark instance corpus"),
    Names("iris wine glass sonar ecoli yeast mnist cifar10 usps coil cora citeseer pubmed adult"),
];

/// Reads a table with a row for each method and a column for each data set; `-` is standard input.
///
/// A blank, `NA` or `-` is a missing score, and of `mean ± sd` the mean counts.
pub fn read_score_table(path: &Path) -> Result<ScoreTable, DataError> {
    formats::load(path)
        .and_then(parse)
        .map_err(|error| error.in_file(path))
}

/// Reads a table of scores in any layout: methods in rows or in columns, or one score per line.
/// Summaries beside the scores are left out.
pub fn read_scores(
    path: &Path,
    options: &ScoreOptions,
) -> Result<(ScoreTable, Account), DataError> {
    let read = |bytes| {
        let mut table = table(bytes, options)?;
        let (mut scores, headings) = match name_columns(&table) {
            Some(names) => (
                from_lines(&mut table, names, options)?,
                names.map(|it| table.handle(it)),
            ),
            None if options.score.is_some() => {
                refuse!(score " applies only to a table with one score per line")
            }
            None => (from_grid(&table)?, [table.handle(0), String::new()]),
        };
        let lines = table.lines().map(|(line, _, role)| (line, role)).collect();
        let mut notes = table.notes;
        let are_scores = |name: &String| name.contains('.') && name.parse::<f64>().is_ok();
        notes.extend(
            scores
                .columns
                .iter()
                .all(are_scores)
                .then_some(Note::ScoresAsNames),
        );
        let methods = options
            .methods
            .map_or_else(|| find_methods(&scores, &headings, &mut notes), Ok)?;
        if methods == Methods::Columns {
            scores = summaries::turned(&scores);
        }
        notes.extend(Note::about(Note::Summaries, tidy_scores(&mut scores)));
        Ok((
            scores,
            Account {
                parts: Vec::new(),
                lines,
                notes,
            },
        ))
    };
    formats::load(path)
        .and_then(read)
        .map_err(|error| error.in_file(path))
}

pub(crate) fn parse(bytes: Vec<u8>) -> Result<ScoreTable> {
    from_grid(&table(bytes, &ScoreOptions::default())?)
}

fn table(bytes: Vec<u8>, options: &ScoreOptions) -> Result<Table> {
    let (decimal, encoding) = (options.decimal, options.encoding.clone());
    // Parquet and JSON have a header without being told.
    let is_declared = [&b"PAR1"[..], b"{", b"[{", b"[\n"]
        .iter()
        .any(|start| bytes.starts_with(start));
    let header = (!is_declared).then_some(true);
    match formats::parse(
        bytes,
        &ReadOptions {
            header,
            decimal,
            encoding,
            ..ReadOptions::default()
        },
    )? {
        Content::Table(table) if table.width() > 1 && table.rows > 0 => {
            table.require_full_rows().map(|()| table)
        }
        _ => refuse!(
            "expected a header that names the data sets, then a row for each method: its name and its scores"
        ),
    }
}

fn from_grid(table: &Table) -> Result<ScoreTable> {
    let (methods, mut rows) = (names(table, 0)?, HashMap::new());
    for (row, name) in methods.iter().enumerate() {
        if let Some(earlier) = rows.insert(name, row) {
            let line = table.line(earlier).unwrap_or(earlier + 1);
            return Err(table.error(row, 0, format!("is already on line {line}; rename one")));
        }
    }
    let line = table.line(0).map(|first| first - 1);
    let name = |column: usize| unprotected(&table.columns[column].name).to_owned();
    let columns =
        table.select(|it| it > 0 && (!name(it).is_empty() || table.profile(it).filled() > 0));
    if let Some(column) = columns.iter().find(|&&it| name(it).is_empty()) {
        refuse!(at line, "column {} has scores but no name; name it in the header", column + 1);
    }
    if let Some(name) = columns.iter().map(|&it| name(it)).duplicates().next() {
        refuse!(at line, "two columns are called {}; rename one", quoted(&name));
    }
    let scores = |row| {
        columns
            .iter()
            .map(|&column| score(table, row, column))
            .collect()
    };
    Ok(ScoreTable {
        methods,
        scores: (0..table.rows).map(scores).try_collect()?,
        columns: columns.into_iter().map(name).collect(),
    })
}

/// The two columns of names, if the table has one score per line.
fn name_columns(table: &Table) -> Option<[usize; 2]> {
    let headed =
        [METHOD, DATA_SET].map(|[headings, _]| table.named(|name| headings.hold_word_of(name)));
    let is_text =
        |column| table.profile(column).texts == table.rows && score(table, 0, column).is_err();
    let columns = match headed.each_ref().map(Vec::as_slice) {
        [&[methods], &[sets]] if methods != sets => [methods.min(sets), methods.max(sets)],
        _ => table.select(is_text).try_into().ok()?,
    };
    let repeats = |&column: &usize| !table.strings(column).iter().all_unique();
    (table.width() > 2 && columns.iter().all(repeats)).then_some(columns)
}

/// A row for each name in the first of the `columns`, and a column for each in the second.
fn from_lines(
    table: &mut Table,
    columns: [usize; 2],
    options: &ScoreOptions,
) -> Result<ScoreTable> {
    const OTHER: Names =
        Names("fold split run seed repeat repetition trial id index unnamed sd std se");
    let is_other = |name: &str| name.is_empty() || OTHER.hold_word_of(name);
    let candidates = table.select(|it| !columns.contains(&it) && !table.is_named(it, is_other));
    let column = match (&options.score, &candidates[..]) {
        (Some(name), _) => table.find("score", name)?,
        (None, &[column]) => column,
        _ => {
            refuse!("it is unclear which column holds the scores; set " score " to one of " {table.titles(0..table.width())})
        }
    };
    let (firsts, seconds) = (names(table, columns[0])?, names(table, columns[1])?);
    let mut cells = HashMap::<_, Vec<f64>>::new();
    for (row, pair) in firsts.iter().zip(&seconds).enumerate() {
        cells
            .entry(pair)
            .or_default()
            .extend(score(table, row, column)?);
    }
    table.notes.extend(
        cells
            .values()
            .any(|all| all.len() > 1)
            .then_some(Note::Averaged),
    );
    let [methods, columns] =
        [&firsts, &seconds].map(|names| names.iter().unique().cloned().collect_vec());
    crate::limits::Allowance::for_file(table.rows)
        .spend_cells(2 * methods.len() * columns.len())?;
    let mean = |pair| {
        cells
            .get(&pair)
            .filter(|all| !all.is_empty())
            .map(|all| summaries::mean(all))
    };
    let scores = methods
        .iter()
        .map(|first| columns.iter().map(|second| mean((first, second))).collect())
        .collect();
    Ok(ScoreTable {
        methods,
        columns,
        scores,
    })
}

fn names(table: &Table, column: usize) -> Result<Vec<String>> {
    let names = table.strings(column);
    match names.iter().position(String::is_empty) {
        Some(row) => Err(table.error(row, column, "is no name; give one")),
        None => Ok(names.iter().map(|name| unprotected(name).into()).collect()),
    }
}

fn score(table: &Table, row: usize, column: usize) -> Result<Option<f64>> {
    let score = match table.cell(row, column) {
        Cell::Missing => return Ok(None),
        Cell::Number(score) => Some(score),
        Cell::Text(text) => {
            let mean = without_spread(text.trim_matches('$'));
            let mark = Some(table.decimal).filter(|&it| it != Decimal::Unknown);
            mark.unwrap_or_else(|| Decimal::of([mean].into_iter()))
                .parse(mean)
        }
    };
    let problem = || {
        table.error(
            row,
            column,
            "is not a plain number; write it like 1234.5, or leave the cell blank",
        )
    };
    score
        .filter(|score| score.is_finite())
        .map(Some)
        .ok_or_else(problem)
}

/// Where the methods are, by the `headings` of the rows and the columns and by well-known names.
/// Without either they are in the rows, unless the scores suggest otherwise.
fn find_methods(
    table: &ScoreTable,
    headings: &[String; 2],
    notes: &mut Vec<Note>,
) -> Result<Methods> {
    let shows = |[own, known]: [Names; 2], side: usize| {
        let names = [&table.methods, &table.columns][side];
        own.hold_word_of(&headings[side]) || names.iter().any(|name| known.hold(name))
    };
    // Data sets tend to differ far more than methods do.
    let spread = |table: &ScoreTable| {
        let means = table
            .scores
            .iter()
            .map(|row| summaries::mean(&row.iter().flatten().copied().collect_vec()));
        summaries::deviation(&means.filter(|mean| !mean.is_nan()).collect_vec())
    };
    let looks_turned = || {
        table.methods.len() > table.columns.len()
            && spread(table) > 2.0 * spread(&summaries::turned(table))
    };
    let methods = match (
        shows(METHOD, 0) || shows(DATA_SET, 1),
        shows(METHOD, 1) || shows(DATA_SET, 0),
    ) {
        (true, false) => return Ok(Methods::Rows),
        (false, true) => Methods::Columns,
        // A corner such as `method \ data set` names the rows first.
        (true, true)
            if headings[0]
                .split(['/', '\\'])
                .next()
                .is_some_and(|it| METHOD[0].hold(it)) =>
        {
            return Ok(Methods::Rows);
        }
        (false, false) if !looks_turned() => Methods::Rows,
        _ => {
            refuse!("it is unclear whether the methods are like " {quoted(&table.methods[0])} " or like "
            {quoted(table.columns.first().map_or("", |it| it))} "; set " (methods = "rows") " for the first, or "
            (methods = "columns") " for the second")
        }
    };
    notes.push(Note::Methods(methods));
    Ok(methods)
}
