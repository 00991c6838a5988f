//! Whether a column holds numbers, categories, prose, or nothing that measures a distance.

use bytesize::ByteSize;
use itertools::Itertools;

use super::text::Terms;
use crate::error::{Result, message, refuse};
use crate::limits::{MAGNITUDE, PROSE};
use crate::spelling::Levels;
use crate::table::{Decimal, Profile, Table};
use crate::vocabulary::{Names, names_a_date};
use crate::{DataError, Reason, Role, Spellings};

/// Up to this many different values always count as categories.
pub const FEW_LEVELS: usize = 20;

/// What a column is good for.
pub enum Kind {
    Numbers,
    Categories(Levels),
    Text(Terms),
    Unused(Role, Reason),
}

impl Kind {
    /// Tells it from the values, unless an option or the file has said. A stray word among numbers
    /// is an error.
    pub fn of(table: &Table, column: usize, spellings: Spellings) -> Result<Self> {
        let unused = |role| Ok(Self::Unused(role, Reason::Values));
        let (rows, profile) = (table.rows, table.profile(column));
        let value = |row| table.value(row, column);
        let levels = |written| Levels::of(&written, &value, &str::is_empty, spellings);
        let categories = |levels: Levels| match levels.count() {
            ..=1 => unused(Role::Constant),
            _ => Ok(Self::Categories(levels)),
        };
        // One value or a blank.
        let is_tick_box = profile.texts == 0
            && profile.numbers < rows
            && [profile.least, profile.most] == [1.0; 2];
        match table.role(column) {
            Some(Role::Codes) if !table.is_prose(column, 0.0) => {
                return Ok(Self::Unused(Role::Codes, Reason::File));
            }
            Some(Role::Text | Role::Codes) => return Self::text(table, column),
            None if !is_tick_box => {}
            _ => return categories(levels(table.numbering(column))),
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

        let (profile, sample) = as_in_text_file(table, column);
        let most_are = |test: fn(&str) -> bool| {
            2 * sample.iter().filter(|text| test(text)).count() > sample.len()
        };
        if profile.texts >= profile.numbers && most_are(is_date) {
            return unused(Role::Time);
        }
        if table.holds_vectors(column) {
            refuse!("column " {table.titles([column])} " holds lists of numbers as text; give each number a column, \
                save the table as Parquet or JSON, or name the column in " ignore);
        }
        // Merging so many spellings, each so rare, would only confirm that they are no categories.
        let written = Some(table.numbering(column));
        let levels = written
            .filter(|all| all.distinct() <= (profile.filled() / 2).max(10_000))
            .map(levels);
        let distinct = levels.as_ref().map_or(rows, |levels| levels.names.len());
        // `2, 3, 4, more` and `5007, PC 1000` are codes; a stray word among measurements is a mistake.
        let are_codes = (distinct <= FEW_LEVELS || most_are(is_serial))
            && !profile.fractional
            && 20 * profile.texts >= profile.filled()
            && profile.texts > 1;
        let is_numeral = |text: &str| Decimal::either_reads(text) || text.parse::<f64>().is_ok();
        if (profile.numbers > profile.texts && !are_codes) || most_are(is_numeral) {
            require_numbers(table, column)?;
        }
        let is_free =
            distinct == rows || (distinct > FEW_LEVELS && 2 * distinct > profile.filled());
        // The more that values repeat, the longer they must be to be more than names of categories.
        let words = match distinct {
            _ if 2 * distinct > profile.filled() => 0.0,
            ..=FEW_LEVELS => 7.0,
            _ => 4.0,
        };
        match levels {
            _ if distinct > 1 && table.is_prose(column, words) => Self::text(table, column),
            Some(levels) if !is_free || levels.count() == 1 => categories(levels),
            _ => unused(Role::Codes),
        }
    }

    fn text(table: &Table, column: usize) -> Result<Self> {
        let bytes = table.columns[column].texts.bytes();
        if bytes > PROSE {
            refuse!("the text in column " {table.titles([column])} " passes the limit of "
                {ByteSize(PROSE as u64).to_string()} "; use part of the rows, or name the column in " ignore);
        }
        let terms = Terms::fit(table.rows, bytes, |row| table.value(row, column));
        Ok(match terms.count() {
            0 => Self::Unused(Role::Codes, Reason::Values),
            _ => Self::Text(terms),
        })
    }
}

/// A column's profile and first words. Numbers among words count as numbers, though a typed format
/// has to hold them as text.
fn as_in_text_file(table: &Table, column: usize) -> (Profile, Vec<&str>) {
    const SAMPLE: usize = 100;
    let (mut profile, mut words) = (*table.profile(column), Vec::new());
    for (seen, (_, text)) in (1..).zip(table.texts(column)) {
        match table.decimal.parse(text) {
            Some(number) => {
                profile.texts -= 1;
                profile.add(number);
            }
            None if words.len() < SAMPLE => words.push(text),
            None => {}
        }
        if seen == SAMPLE && words.len() == SAMPLE {
            break;
        }
    }
    (profile, words)
}

/// Refuses text, and numbers too large to compute with.
pub fn require_numbers(table: &Table, column: usize) -> Result<()> {
    let advice =
        || message!("correct it, leave it blank, or name the column in " ignore " or " categorical);
    // Parquet may hold a column's numbers as text too.
    let stray = table
        .texts(column)
        .find_or_first(|(_, text)| table.decimal.parse(text).is_none());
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
        (Role::Codes, "names or codes that hardly repeat"),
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
        ". Add one, or name one in " keep ", " categorical " or " text),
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
