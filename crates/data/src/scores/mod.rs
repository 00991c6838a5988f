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
use crate::numbering::Numbering;
use crate::spelling::{Levels, unprotected};
use crate::table::{Cell, Decimal, Table, without_spread};
use crate::vocabulary::{Names, is_unnamed, names_an_id};
use crate::{
    Account, DataError, Methods, Note, ReadOptions, Reason, Role, ScoreOptions, Spellings,
};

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
/// Whole numbers that describe a method or a data set, and are no scores.
const FACTS: Names = Names(
    "year n size instances samples examples rows features attributes classes dimensions nodes edges \
     params parameters",
);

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
    formats::load(path)
        .and_then(|bytes| parse_scores(bytes, options))
        .map_err(|error| error.in_file(path))
}

/// As [`read_scores`], from the contents of a file.
pub fn parse_scores(
    bytes: Vec<u8>,
    options: &ScoreOptions,
) -> Result<(ScoreTable, Account), DataError> {
    let mut table = table(bytes, options)?;
    for name in &options.ignore {
        table.state("ignore", name, Role::Unused)?;
    }
    let (mut scores, headings) = match name_columns(&table) {
        Some(names) => (
            from_lines(&mut table, names, options)?,
            names.map(|it| table.handle(it)),
        ),
        None if options.score.is_some() => {
            refuse!(score " applies only to a table with one score per line")
        }
        None => {
            let names = name_column(&mut table);
            (
                from_grid(&table, names)?,
                [table.handle(names), String::new()],
            )
        }
    };
    let mut account = Account::default();
    table.record(&mut account);
    account.parts.retain(|part| part.reason != Reason::Position);
    let notes = &mut account.notes;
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
        .map_or_else(|| find_methods(&scores, &headings, notes), Ok)?;
    if methods == Methods::Columns {
        scores = summaries::turned(&scores);
    }
    notes.extend(Note::about(Note::Summaries, tidy_scores(&mut scores)));
    Ok((scores, account))
}

pub(crate) fn parse(bytes: Vec<u8>) -> Result<ScoreTable> {
    let mut table = table(bytes, &ScoreOptions::default())?;
    let names = name_column(&mut table);
    from_grid(&table, names)
}

fn table(bytes: Vec<u8>, options: &ScoreOptions) -> Result<Table> {
    let mut options = ReadOptions {
        header: Some(true),
        decimal: options.decimal,
        encoding: options.encoding.clone(),
        ..ReadOptions::default()
    };
    let parsed = formats::parse(bytes, &options)?;
    // Parquet and JSON have a header without being told.
    options.header = None;
    match parsed.alone(&options)? {
        Content::Table(table) if table.width() > 1 && table.rows > 0 => {
            table.require_full_rows().map(|()| table)
        }
        _ => refuse!(
            "expected a header that names the data sets, then a row for each method: its name and its scores"
        ),
    }
}

/// The column that names a grid's rows. An index before it and columns of remarks are left out.
fn name_column(table: &mut Table) -> usize {
    let open = table.select(|it| table.role(it) != Some(Role::Unused));
    let words = open
        .iter()
        .copied()
        .filter(|&it| holds_words(table, it))
        .collect_vec();
    let is_headed = |name: &str| METHOD[0].hold_word_of(name) || DATA_SET[0].hold_word_of(name);
    let is_key = |column: usize| table.strings(column).iter().all_unique();
    let first = open.first().copied().unwrap_or(0);
    let headed = open.iter().copied().filter(|&it| {
        table.is_named(it, is_headed)
            && (it == first || table.profile(it).texts > 0 && score(table, 0, it).is_err())
    });
    // Names that repeat are a mistake to report, unless another column has a better claim.
    let full = words
        .iter()
        .copied()
        .filter(|&it| table.profile(it).texts == table.rows && is_key(it));
    let is_scored = (0..table.rows).all(|row| score(table, row, first).is_ok());
    let names = { headed.chain(full.filter(|_| is_scored)) }
        .next()
        .unwrap_or(first);
    for column in open.into_iter().filter(|&it| it != names) {
        let (own, name) = (table.profile(column), &table.columns[column].name);
        let counts =
            own.is_whole(table.rows) && own.least <= 1.0 && own.range() + 1.0 == table.rows as f64;
        let is_index = counts || is_unnamed(name) || names_an_id(name);
        if table.role(column) == Some(Role::Identifier) || (column < names && is_index) {
            table.assign(column, Role::Identifier, Reason::Values);
        } else if FACTS.hold(name) && own.texts == 0 && !own.fractional {
            table.assign(column, Role::Unused, Reason::Name);
        } else if words.contains(&column) {
            table.assign(column, Role::Unused, Reason::Values);
        }
    }
    if names > first {
        table.assign(names, Role::Id, Reason::Values);
    }
    names
}

/// Whether a column has words and nothing like a score, as names and remarks do.
fn holds_words(table: &Table, column: usize) -> bool {
    let texts = || table.texts(column).map(|(_, text)| text);
    let is_like_score = |text: &str| {
        let rest =
            text.trim_start_matches(|letter: char| !letter.is_alphanumeric() && letter != '\\');
        let digits = rest.trim_end_matches(|letter: char| !letter.is_alphanumeric());
        rest.starts_with('\\')
            || Decimal::either_reads(without_spread(rest))
            || Decimal::either_reads(digits)
    };
    table.profile(column).numbers == 0 && texts().next().is_some() && !texts().any(is_like_score)
}

fn from_grid(table: &Table, first: usize) -> Result<ScoreTable> {
    let (methods, mut rows) = (names(table, first)?, HashMap::new());
    for (row, name) in methods.iter().enumerate() {
        if let Some(earlier) = rows.insert(name, row) {
            let line = table.line(earlier).unwrap_or(earlier + 1);
            return Err(table.error(row, first, format!("is already on line {line}; rename one")));
        }
    }
    let line = table.line(0).map(|first| first - 1);
    let name = |column: usize| unprotected(&table.columns[column].name).to_owned();
    let columns = table.select(|it| {
        it != first && table.is_open(it) && (!name(it).is_empty() || table.profile(it).filled() > 0)
    });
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
    let headed = [METHOD, DATA_SET].map(|[headings, _]| {
        table.select(|it| {
            table.is_open(it) && table.is_named(it, |name| headings.hold_word_of(name))
        })
    });
    let is_text = |column| {
        table.is_open(column)
            && table.profile(column).texts == table.rows
            && score(table, 0, column).is_err()
    };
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
    let candidates = table
        .select(|it| !columns.contains(&it) && table.is_open(it) && !table.is_named(it, is_other));
    let numeric = (candidates
        .iter()
        .copied()
        .filter(|&it| !holds_words(table, it)))
    .collect_vec();
    let column = match (&options.score, &numeric[..]) {
        (Some(name), _) => table.find("score", name)?,
        (None, &[column]) => column,
        _ => {
            refuse!("it is unclear which column holds the scores; set " score " to one of " {table.titles(0..table.width())})
        }
    };
    let (firsts, seconds) = (levels(table, columns[0])?, levels(table, columns[1])?);
    let mut cells = HashMap::<_, Vec<f64>>::new();
    for (row, pair) in firsts.iter().zip(&seconds).enumerate() {
        cells
            .entry(pair)
            .or_default()
            .extend(score(table, row, column)?);
    }
    let repeats = cells.values().map(Vec::len).max().unwrap_or(0);
    // A column such as `metric` or `budget` tells apart lines that are no repeats.
    let is_setting = |&other: &usize| {
        let values = table.strings(other);
        let lines = itertools::izip!(&firsts, &seconds, &values);
        values.iter().unique().count() <= repeats && lines.unique().count() > cells.len()
    };
    if let Some(other) = candidates
        .into_iter()
        .filter(|&it| it != column)
        .find(is_setting)
    {
        refuse!("lines with the same method and data set differ in column " {table.titles([other])}
            "; keep the lines of one value, or name the column in " ignore " to average over it");
    }
    table.notes.extend((repeats > 1).then_some(Note::Averaged));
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

/// [`names`] that recur, so that a slip must not make a new one.
fn levels(table: &mut Table, column: usize) -> Result<Vec<String>> {
    let written = names(table, column)?;
    let name = |row: usize| written[row].as_str().into();
    let numbering = Numbering::of(table.rows, &name);
    let levels = Levels::of(&numbering, &name, &|_| false, Spellings::Auto);
    (table.notes).extend(Note::about(Note::MergedCategories, levels.merges));
    let name = |&code: &u32| Some(levels.names[levels.codes[code as usize]? as usize].clone());
    Ok(numbering.codes.iter().filter_map(name).collect())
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
            "is not a plain number; write it like 1234.5, leave the cell blank, or leave the column out",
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
