//! A file's first records, and which character separates their cells.

use std::borrow::Cow;
use std::ops::Range;

use itertools::Itertools;
use semigraph_core::text::quoted;

use crate::error::{Result, refuse};
use crate::table::{Decimal, Fields, without_spread};
use crate::vocabulary::means_missing;
use crate::{ReadOptions, lines};

/// The cells of one or more lines.
#[derive(Default)]
pub struct Record<'a> {
    /// Counted from 0.
    pub lines: Range<usize>,
    pub fields: Vec<Cow<'a, str>>,
    pub mark: Mark,
}

/// How a record starts with `#` or `%`.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Mark {
    #[default]
    None,
    /// As in `#N/A`, `#7` or `%fat`.
    Joined,
    /// As in `# made by hand`.
    SetOff,
}

impl<'a> Record<'a> {
    /// The record at which `fields` stands, on this `line`.
    pub fn read(text: &str, fields: &mut Fields<'a>, line: usize) -> Self {
        let mark = match text.as_bytes()[fields.at..] {
            [b'#' | b'%'] | [b'#' | b'%', ..=b' ' | b'#' | b'%', ..] => Mark::SetOff,
            [b'`', b'`', b'`', ..] | [b's', b'e', b'p', b'=', _, b'\r' | b'\n', ..] => Mark::SetOff,
            [b'#' | b'%', ..] => Mark::Joined,
            _ => Mark::None,
        };
        let cells = fields.collect();
        Self {
            lines: line..line + 1 + fields.breaks,
            fields: cells,
            mark,
        }
    }

    /// A line with a mark is a comment only if it does not fit the table.
    pub fn is_comment(&self, width: usize, separator: u8) -> bool {
        let has_spaces = separator == b' ';
        match (self.mark, self.fields.len()) {
            (Mark::None, _) => false,
            (Mark::SetOff, cells) => cells != width || width == 1 || has_spaces,
            (Mark::Joined, cells) => cells != width && (cells == 1 || has_spaces),
        }
    }

    pub fn is_blank(&self) -> bool {
        let is_blank = |letter: char| letter.is_whitespace() || letter == '\u{1a}';
        self.fields.iter().all(|field| field.chars().all(is_blank))
    }
}

/// In order of preference: a comma or a space is more often part of a value than the others.
const SEPARATORS: [u8; 5] = *b"\t;|, ";
/// How many records show a table's layout.
pub const SAMPLE_RECORDS: usize = 200;
const SAMPLE_BYTES: usize = 1 << 18;
const FEWEST_RECORDS: usize = 8;

/// The separator that gives the most regular table, and the first records that are not blank.
pub fn sniff<'a>(text: &'a str, options: &ReadOptions) -> Result<(u8, Vec<Record<'a>>)> {
    let split_by = |separator| (separator, sample(text, separator));
    match (
        options.separator.as_deref().map(str::as_bytes),
        text.as_bytes(),
    ) {
        (Some(b"tab" | b"\\t"), _) => return Ok(split_by(b'\t')),
        (Some(b"space"), _) => return Ok(split_by(b' ')),
        (Some(&[one]), _) if !one.is_ascii_alphanumeric() && !b"\"\r\n.+-".contains(&one) => {
            return Ok(split_by(one));
        }
        (Some(other), _) => refuse!(separator " is " {quoted(&String::from_utf8_lossy(other))}
            ", but must be tab, space, or one sign that no number has"),
        // Excel's hint, as in `sep=;`.
        (None, &[b's', b'e', b'p', b'=', one, ..]) if SEPARATORS.contains(&one) => {
            return Ok(split_by(one));
        }
        (None, _) => {}
    }
    let (mut best, mut best_score) = (split_by(b','), 0.0);
    for candidate in SEPARATORS.map(split_by) {
        let records = plain(&candidate.1);
        let is_decimal = || options.decimal == Some(',') || has_commas_only_in_numbers(&best.1);
        // A list such as `0,1,1` or `[0 1 1]` in a cell, below a header that it would not split.
        let has_one_name = records.first().is_some_and(|first| first.fields.len() == 1);
        let is_inside_cells = || {
            let mut widths = best.1.iter().map(|record| record.fields.len());
            has_one_name && widths.all_equal()
        };
        let score = match candidate.0 {
            _ if best_score > 0.0 && is_inside_cells() => continue,
            b',' if best_score > 0.0 && is_decimal() => continue,
            b' ' if best_score == 0.0 && is_one_number_and_rare_label(&records) => 1.0,
            // One column of sentences, which have as many words as they like.
            b' ' if has_one_name && regularity(&records) < 0.75 => continue,
            _ => regularity(&records),
        };
        if score > best_score {
            (best, best_score) = (candidate, score);
        }
    }
    Ok(best)
}

/// The records that are unlikely to be comments.
pub fn plain<'s, 'a>(sample: &'s [Record<'a>]) -> Vec<&'s Record<'a>> {
    let first = sample.iter().position(|it| it.mark == Mark::None);
    let later = sample[first.unwrap_or(0)..].iter();
    later.filter(|it| it.mark != Mark::SetOff).collect()
}

/// The commonest number of fields; the largest on a tie.
pub fn usual_width(records: &[&Record]) -> usize {
    let counts = records.iter().map(|record| record.fields.len()).counts();
    let usual = counts
        .into_iter()
        .max_by_key(|&(width, count)| (count, width));
    usual.map_or(1, |(width, _)| width)
}

/// Whether a cell is neither a number nor missing.
pub fn is_word(cell: &str) -> bool {
    !means_missing(cell.trim()) && !Decimal::either_reads(cell)
}

fn sample(text: &str, separator: u8) -> Vec<Record<'_>> {
    let mut fields = Fields::new(text, separator);
    let (mut sample, mut line_at) = (Vec::new(), lines::counter(text));
    let (mut count, mut bytes) = (0, 0);
    while fields.at < text.len()
        && count < SAMPLE_RECORDS
        && (bytes <= SAMPLE_BYTES || count < FEWEST_RECORDS)
    {
        let start = fields.at;
        let record = Record::read(text, fields.record(start), line_at(start) - 1);
        if !record.is_blank() {
            if record.mark != Mark::SetOff {
                (count, bytes) = (count + 1, bytes + fields.at - start);
            }
            sample.push(record);
        }
    }
    sample
}

/// Whether another separator splits the later records and leaves every comma inside a number.
fn has_commas_only_in_numbers(sample: &[Record]) -> bool {
    let later = &sample[sample.len() / 2..];
    let mut cells = later.iter().flat_map(|record| &record.fields);
    later
        .iter()
        .any(|record| record.fields.iter().skip(1).any(|field| !field.is_empty()))
        && cells.all(|field| !field.contains(',') || Decimal::either_reads(field))
}

/// Whether the records below the first are a number each, some of them with a label after it.
fn is_one_number_and_rare_label(sample: &[&Record]) -> bool {
    let Some((first, rest)) = sample.split_first() else {
        return false;
    };
    let has_names = first.fields.len() == 2 && !Decimal::either_reads(&first.fields[0]);
    // Without a header, `1 000` is more likely one number.
    let is_label =
        |field: &Cow<str>| has_names || field.len() != 3 || !Decimal::either_reads(field);
    rest.iter()
        .all(|record| record.fields.len() <= 2 && Decimal::either_reads(&record.fields[0]))
        && rest
            .iter()
            .any(|record| record.fields.get(1).is_some_and(is_label))
}

/// The share of records of the usual width plus the share of their cells that are numbers or blank;
/// 0 if the separator does not split most records.
fn regularity(records: &[&Record]) -> f64 {
    let split = records
        .iter()
        .copied()
        .filter(|record| record.fields.len() > 1)
        .collect_vec();
    if split.is_empty() || 2 * split.len() < records.len() {
        return 0.0;
    }
    let width = usual_width(&split);
    let regular = split
        .iter()
        .filter(|record| record.fields.len() == width)
        .collect_vec();
    let cells = regular.iter().flat_map(|record| &record.fields);
    let numbers = cells
        .filter(|field| field.is_empty() || Decimal::either_reads(without_spread(field)))
        .count();
    regular.len() as f64 / records.len() as f64 + numbers as f64 / (regular.len() * width) as f64
}
