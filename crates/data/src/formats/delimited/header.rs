//! Whether a record near the top is a title, the header, units or data.

use itertools::Itertools;

use super::numbered;
use super::sniff::{Record, is_word};
use crate::ReadOptions;
use crate::error::Result;
use crate::prose::Wording;
use crate::table::{Decimal, without_spread};
use crate::vocabulary::{Names, SOURCE, TARGET, may_name_labels, names_an_id};

/// What the best candidate for the header turned out to be.
#[derive(Clone, Copy, PartialEq)]
pub enum Verdict {
    /// Names: words above numbers, or well-known ones.
    Names,
    /// Names, though only because none of its words recurs.
    Unlike,
    /// Names that are evenly rising numbers.
    Numbers,
    Data,
}

/// What a row of data looks like.
pub struct Shape<'a> {
    /// Whether each column holds mostly numbers.
    numeric: Vec<bool>,
    /// Columns that hold a value in any record.
    used: usize,
    options: &'a ReadOptions,
}

impl<'a> Shape<'a> {
    pub fn of(records: &[&Record], width: usize, options: &'a ReadOptions) -> Self {
        let is_numeric = |column: usize| {
            let cells = records[records.len() / 2..]
                .iter()
                .filter_map(|it| it.fields.get(column));
            cells
                .map(|cell| i32::from(is_number(cell)) - i32::from(is_word(cell)))
                .sum::<i32>()
                > 0
        };
        let used = records.iter().map(|record| filled(record).count()).max();
        Self {
            numeric: (0..width).map(is_numeric).collect(),
            used: used.unwrap_or(0).min(width),
            options,
        }
    }

    /// The position of the record that is most like a header, and whether it is one.
    pub fn header(&self, records: &[&Record]) -> Result<(usize, Verdict)> {
        let width = self.numeric.len();
        let candidates = || (0..records.len()).filter(|&at| self.is_well_filled(records[at]));
        let Some(first) = candidates()
            .next()
            .filter(|_| self.options.header != Some(false))
        else {
            return Ok((0, Verdict::Data));
        };
        let has = |record, test: fn(&str) -> bool| self.numeric_cells(record).any(test);
        let first_data =
            candidates().find(|&at| has(records[at], is_number) && !has(records[at], is_word));
        let above = candidates().take_while(|&at| at < first_data.unwrap_or(first + 1));
        // Titles, group names and units are emptier or more repetitive than the names themselves.
        let best = above.min_by_key(|&at| {
            let record = records[at];
            let names = std::cmp::Reverse(filled(record).unique().count().min(width + 1));
            (
                !self.has_known_name(record),
                record.fields.len() > width + 1,
                has(record, is_number),
                names,
            )
        });
        let at = best.unwrap_or(first);
        let (record, below) = (records[at], &records[at + 1..]);
        let is_known = self.has_known_name(record);
        // Files that were joined end to end repeat their header.
        let others = below
            .iter()
            .copied()
            .filter(|it| !is_known || it.fields != record.fields);
        let is_new = is_new(record, &others.collect_vec());
        // `n.d.,n.d.,dog` and `n.d.,3.5,dog` are rows of data, though not usable ones.
        let is_faulty_row =
            !is_new && !is_known && (has(record, is_number) || !filled(record).all_unique());
        let verdict = if (has(record, is_word) && !is_faulty_row)
            || (is_known && is_new)
            || names_edge_ends(record, below)
        {
            Verdict::Names
        } else if (width > 2 || heads_prose(record, below))
            && !self.numeric.contains(&true)
            && is_new
        {
            // Two columns of text are more likely an edge list, whose first names need not recur.
            Verdict::Unlike
        } else if self.options.header.is_none() && is_new && numbered::names_columns(record, below)?
        {
            Verdict::Numbers
        } else {
            Verdict::Data
        };
        Ok((at, verdict))
    }

    /// The name of each column.
    pub fn names<'r>(&self, header: &'r Record, below: &[&Record]) -> Vec<&'r str> {
        let mut names = header.fields.iter().map(|name| &**name).collect_vec();
        let mut firsts = below.iter().map(|record| &record.fields[0]);
        // R leaves the column of row names out of the header; otherwise the extra column is the last.
        // Row names are text or whole numbers: a fraction suggests a split decimal comma instead.
        if names.len() + 1 == self.numeric.len()
            && below.iter().any(|it| {
                it.fields
                    .get(names.len())
                    .is_some_and(|last| !last.is_empty())
            })
            && (!self.numeric[0] || firsts.clone().all(|name| name.parse::<u64>().is_ok()))
            && firsts.all_unique()
        {
            names.insert(0, "");
        }
        while names.len() > self.numeric.len() && names.pop_if(|name| name.is_empty()).is_some() {}
        names
    }

    /// Whether a record above data without a header is none of them.
    pub fn is_title(&self, record: &Record) -> bool {
        !self.is_well_filled(record) && !filled(record).any(is_number)
    }

    /// Whether the first of the records below the header holds units, or dashes under the names.
    pub fn starts_with_units(&self, records: &[&Record]) -> bool {
        const UNITS: Names = Names("mm cm m km mg g kg ml l ms s min h c k v mv hz ppm unit units");
        let record = records[0];
        let words = self
            .numeric_cells(record)
            .filter(|cell| is_word(cell))
            .collect_vec();
        // One word throughout is a stand-in for missing values, unless it looks like a unit.
        let is_unit =
            |word: &&str| UNITS.hold_word_of(word) || word.contains(['(', '[', '%', '°', '$', '€']);
        // `<0.1` is a measurement, though not one that can be used.
        let is_value = |cell: &str| {
            is_number(without_spread(
                cell.trim_start_matches(['<', '>', '≤', '≥', '=', '~']),
            ))
        };
        filled(record).all(|cell| cell.chars().all(|letter| matches!(letter, '-' | '=')))
            || (words.len() > 1
                && (!words.iter().all_equal() || words.iter().any(is_unit))
                && is_new(record, &records[1..])
                && !self.numeric_cells(record).any(is_value))
    }

    pub fn has_known_name(&self, record: &Record) -> bool {
        let ReadOptions {
            label,
            id,
            weight,
            ignore,
            keep,
            categorical,
            text,
            ..
        } = self.options;
        let asked = || itertools::chain!(label, id, weight, ignore, keep, categorical, text);
        filled(record).filter(|name| is_word(name)).any(|name| {
            // `y`, `node1` and `id_7` are as likely to be values.
            let is_plain = name.len() > 1 && !name.contains(|letter: char| letter.is_ascii_digit());
            let is_end = [SOURCE, TARGET, Names("node")]
                .iter()
                .any(|names| names.hold(name));
            (is_plain && (is_end || may_name_labels(name) || names_an_id(name)))
                || asked().any(|wanted| wanted.eq_ignore_ascii_case(name))
        })
    }

    fn is_well_filled(&self, record: &Record) -> bool {
        let filled = filled(record).count();
        let is_lone_title = filled == 1 && self.used > 1 && !record.fields[0].is_empty();
        2 * filled >= self.used && record.fields.len() + 1 >= self.numeric.len() && !is_lone_title
    }

    fn numeric_cells<'r>(&'r self, record: &'r Record) -> impl Iterator<Item = &'r str> {
        let cells = record.fields.iter().zip(&self.numeric);
        cells
            .filter(|(_, numeric)| **numeric)
            .map(|(field, _)| &**field)
    }
}

/// Whether none of a record's words recurs below it.
fn is_new(record: &Record, below: &[&Record]) -> bool {
    let mut words = record
        .fields
        .iter()
        .enumerate()
        .filter(|(_, name)| is_word(name));
    !words.any(|(column, name)| below.iter().any(|it| it.fields.get(column) == Some(name)))
}

/// Whether a record has a single word above a column of prose.
fn heads_prose(record: &Record, below: &[&Record]) -> bool {
    record.fields.iter().enumerate().any(|(column, name)| {
        let texts = below
            .iter()
            .filter_map(|it| Some(&**it.fields.get(column)?));
        !Wording::of([&**name].into_iter()).reaches(2.0) && Wording::of(texts).is_prose(name)
    })
}

/// Whether a record is `node1,node2` or the like, and the vertices are not called `node3` and so on.
fn names_edge_ends(record: &Record, below: &[&Record]) -> bool {
    let [source, target, ..] = &record.fields[..] else {
        return false;
    };
    let stem = source.trim_end_matches('1');
    SOURCE.hold(source)
        && TARGET.hold(target)
        && !below.iter().any(|other| other.fields[0].starts_with(stem))
}

fn filled<'r>(record: &'r Record) -> impl Iterator<Item = &'r str> {
    record
        .fields
        .iter()
        .map(|field| field.trim())
        .filter(|field| !field.is_empty())
}

fn is_number(cell: &str) -> bool {
    Decimal::either_reads(cell)
}
