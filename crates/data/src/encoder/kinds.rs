//! Whether a column holds numbers, categories, or nothing that measures a distance.

use itertools::Itertools;

use crate::error::{Result, message};
use crate::limits::MAGNITUDE;
use crate::numbering::Numbering;
use crate::spelling::Levels;
use crate::table::{Cell, Decimal, Table};
use crate::vocabulary::{Names, names_a_date};
use crate::{DataError, Reason, Role, Spellings};

/// Up to this many different values always count as categories.
pub const FEW_LEVELS: usize = 20;

/// What a column is good for.
pub enum Kind {
    Numbers,
    Categories(Levels),
    Unused(Role, Reason),
}

impl Kind {
    /// Tells it from the values, unless they are known to be categories. A stray word among numbers
    /// is an error.
    pub fn of(table: &Table, column: usize, spellings: Spellings) -> Result<Self> {
        let unused = |role| Ok(Self::Unused(role, Reason::Values));
        let (rows, profile) = (table.rows, table.profile(column));
        let value = |row| table.value(row, column);
        let levels = |written| Levels::of(written, value, str::is_empty, spellings);
        let categories = |levels: Levels| match levels.count() {
            ..=1 => unused(Role::Constant),
            _ => Ok(Self::Categories(levels)),
        };
        // One value or a blank.
        let is_tick_box = profile.texts == 0
            && profile.numbers < rows
            && [profile.least, profile.most] == [1.0; 2];
        if table.role(column).is_some() || is_tick_box {
            return categories(levels(Numbering::of(rows, value)));
        }
        if profile.texts == 0 {
            if table.is_named(column, names_a_date) && !table.columns[column].is_kept {
                return Ok(Self::Unused(Role::Time, Reason::Name));
            }
            require_numbers(table, column)?;
            return match profile.range() > 0.0 {
                true => Ok(Self::Numbers),
                false => unused(Role::Constant),
            };
        }

        let sample = texts(table, column).take(100).collect_vec();
        let most_are = |test: fn(&str) -> bool| {
            2 * sample.iter().filter(|(_, text)| test(text)).count() > sample.len()
        };
        if profile.texts >= profile.numbers && most_are(is_date) {
            return unused(Role::Time);
        }
        // Merging so many spellings, each so rare, would only confirm free text.
        let written = Some(Numbering::of(rows, value));
        let levels = written
            .filter(|all| all.distinct() <= (profile.filled() / 2).max(10_000))
            .map(levels);
        let distinct = levels.as_ref().map_or(rows, |levels| levels.names.len());
        // `2, 3, 4, more` and `5007, PC 1000` are codes; a stray word among measurements is a mistake.
        let are_codes = (distinct <= FEW_LEVELS || most_are(is_serial))
            && !profile.fractional
            && 20 * profile.texts >= profile.filled()
            && profile.texts > 1;
        if (profile.numbers > profile.texts && !are_codes) || most_are(Decimal::either_reads) {
            require_numbers(table, column)?;
        }
        let is_free =
            distinct == rows || (distinct > FEW_LEVELS && 2 * distinct > profile.filled());
        match levels {
            Some(levels) if !is_free || levels.count() == 1 => categories(levels),
            _ => unused(Role::Text),
        }
    }
}

/// The cells of a column that are text, with their rows.
pub fn texts(table: &Table, column: usize) -> impl Iterator<Item = (usize, &str)> + Clone {
    let cells = (0..table.rows).filter_map(move |row| match table.cell(row, column) {
        Cell::Text(text) => Some((row, text)),
        _ => None,
    });
    cells.take(table.profile(column).texts)
}

/// Refuses text, and numbers too large to compute with.
pub fn require_numbers(table: &Table, column: usize) -> Result<()> {
    let advice =
        || message!("correct it, leave it blank, or name the column in " ignore " or " categorical);
    // Parquet may hold a column's numbers as text too.
    let stray = texts(table, column).find_or_first(|(_, text)| table.decimal.parse(text).is_none());
    if let Some((row, _)) = stray {
        return Err(table.not_a_number(row, column, advice()));
    }
    let profile = table.profile(column);
    let is_too_large = profile.most.max(-profile.least) > MAGNITUDE;
    let mut rows = (0..table.rows).take_while(|_| is_too_large);
    match rows.find(|&row| table.number(row, column).abs() > MAGNITUDE) {
        Some(row) => Err(table.error(
            row,
            column,
            message!("is larger than {MAGNITUDE:e}; " {advice()}),
        )),
        None => Ok(()),
    }
}

/// The error for a table whose columns all have other roles.
pub fn no_features(table: &Table) -> DataError {
    let causes = [
        (Role::Id, "the id"),
        (Role::Identifier, "identifiers"),
        (Role::Answer, "perhaps the answer"),
        (Role::Leak, "filled only in labelled rows"),
        (Role::Constant, "constant"),
        (Role::Time, "dates"),
        (Role::Text, "free text"),
        (
            Role::Unreadable,
            "neither numbers, text nor lists of numbers",
        ),
    ];
    let causes = causes.into_iter().filter_map(|(role, cause)| {
        let columns = table.select(|column| table.role(column) == Some(role));
        (!columns.is_empty()).then(|| format!("; {}: {cause}", table.titles(columns)))
    });
    DataError::new(
        message!("no column can serve as a feature" {causes.format("").to_string()}
        ". Add one, or name one in " keep " or " categorical),
    )
}

/// Whether text is like `PC 1000` or `A/5 21171`.
fn is_serial(text: &str) -> bool {
    text.starts_with(char::is_alphabetic) && text.contains(|letter: char| letter.is_ascii_digit())
}

/// Whether text is like `2024-01-31`, `31/1/24 9:00`, `31 Jan 2024` or `12:30`.
fn is_date(text: &str) -> bool {
    const MONTHS: Names = Names(
        "jan feb mar apr may jun jul aug sep sept oct nov dec january february march april june \
         july august september october november december",
    );
    let runs = |test: fn(char) -> bool| {
        text.split(move |letter| !test(letter))
            .filter(|run| !run.is_empty())
    };
    let lengths = runs(|letter| letter.is_ascii_digit())
        .map(str::len)
        .collect_vec();
    let has_day = matches!(
        lengths[..],
        [4, 1 | 2, 1 | 2, ..] | [1 | 2, 1 | 2, 2 | 4, ..]
    );
    let has_only_marks = runs(char::is_alphabetic).all(|word| Names("t z am pm utc").hold(word));
    let has_month = runs(char::is_alphabetic).any(|word| MONTHS.hold(word));
    !Decimal::either_reads(text)
        && lengths.len() >= 2
        && text.len() <= 40
        && (has_month || (has_only_marks && (has_day || (text.contains(':') && lengths[1] == 2))))
}
