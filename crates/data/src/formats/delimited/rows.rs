//! The rows below the header, read in blocks on every thread.
//!
//! A block starts at a line, which is not the start of a record if a quoted field holds a line
//! break. The block before it shows that, and it is then read again from the right place.

use std::ops::Range;

use itertools::Itertools;
use rayon::prelude::*;
use semigraph_core::memory::zeros;

use super::sniff::Record;
use crate::error::Result;
use crate::table::{Column, Decimal, Fields, uneven_row};
use crate::{DataError, Line, limits, lines};

/// The bytes that start no comment and no empty line. Comparisons would branch on a number's sign.
static STARTS_A_ROW: [bool; 256] = {
    let (mut table, mut byte) = ([false; 256], 0_u8);
    while byte.is_ascii() {
        table[byte as usize] = byte.is_ascii_alphanumeric() || byte == b'-';
        byte += 1;
    }
    table
};

/// What some rows hold; the fields are those of a `Table`. A block leaves its numbers and starts
/// to the whole.
#[derive(Default)]
pub struct Rows {
    pub columns: Vec<Column>,
    pub numbers: Vec<f64>,
    pub starts: Vec<usize>,
    pub other_lines: Vec<(usize, Line)>,
    pub short_row: Option<usize>,
    count: usize,
    /// Where the last record ends, which may be inside a later block.
    end: usize,
}

/// A text whose records have `width` fields.
#[derive(Clone, Copy)]
pub struct Reader<'a> {
    pub text: &'a str,
    pub separator: u8,
    pub decimal: Decimal,
    pub width: usize,
    /// The line of names, which recurs where files were joined end to end.
    pub header: Option<&'a str>,
}

impl Reader<'_> {
    /// Reads from the record at `start` to the end, in blocks of about `size` bytes.
    pub fn read(self, start: usize, size: usize) -> Result<Rows> {
        let width = self.width;
        let spans = lines::blocks(self.text.as_bytes(), start, size);
        let rooms: Vec<_> = spans.par_iter().map(|span| self.most_rows(span)).collect();
        let room = rooms.iter().sum();
        limits::check_table(room, width)?;
        let (mut numbers, mut starts) = (zeros(room * width), zeros(room));

        let (mut free_numbers, mut free_starts) = (&mut numbers[..], &mut starts[..]);
        let take = |&room: &usize| {
            free_numbers
                .split_off_mut(..room * width)
                .zip(free_starts.split_off_mut(..room))
        };
        let parts = (&spans, rooms.iter().filter_map(take).collect_vec()).into_par_iter();
        let guesses: Vec<_> = parts
            .with_max_len(1)
            .map(|(span, (numbers, starts))| self.read_block(span.clone(), numbers, starts).ok())
            .collect();

        let (mut all, mut part) = (self.no_rows(start), 0);
        let mut stretches = vec![(0, std::mem::take(&mut all.columns))];
        for (span, room, guess) in itertools::izip!(spans, rooms, guesses) {
            // An error is found again here, so that its line is counted only once.
            let block = match guess.filter(|_| span.start == all.end) {
                Some(block) => block,
                None => self
                    .read_block(
                        all.end..span.end,
                        &mut numbers[part * width..],
                        &mut starts[part..],
                    )
                    .map_err(|(at, error)| error.at(lines::line_at(self.text, at)))?,
            };
            let (rows, own) = (all.count, part..part + block.count);
            if rows < part {
                numbers.copy_within(own.start * width..own.end * width, rows * width);
                starts.copy_within(own, rows);
            }
            stretches.push((rows, block.columns));
            let others = block.other_lines.iter();
            (all.other_lines).extend(others.map(|&(above, line)| (rows + above, line)));
            all.short_row = all.short_row.or(block.short_row.map(|row| rows + row));
            (all.end, all.count, part) = (block.end, rows + block.count, part + room);
        }
        numbers.truncate(all.count * width);
        starts.truncate(all.count);
        Ok(Rows {
            columns: Column::joined(stretches),
            numbers,
            starts,
            ..all
        })
    }

    fn no_rows(self, end: usize) -> Rows {
        Rows {
            columns: vec![Column::default(); self.width],
            end,
            ..Rows::default()
        }
    }

    /// A row needs a line, and a byte for each cell but the last. The latter keeps the table's
    /// size within the file's.
    fn most_rows(self, span: &Range<usize>) -> usize {
        let bytes = &self.text.as_bytes()[span.clone()];
        let is_open = !matches!(bytes.last(), Some(b'\n' | b'\r'));
        (lines::breaks(bytes) + usize::from(is_open)).min(bytes.len() / (self.width - 1).max(1) + 1)
    }

    /// Reads the records that start in `span`. An error comes with the offset of its record.
    fn read_block(
        self,
        span: Range<usize>,
        numbers: &mut [f64],
        starts: &mut [usize],
    ) -> Result<Rows, (usize, DataError)> {
        let mut rows = self.no_rows(span.start);
        let mut fields = Fields::new(self.text, self.separator);
        while rows.end < span.end {
            let start = rows.end;
            if let Some(line) = self.other_line(start, &mut fields) {
                rows.other_lines
                    .extend(std::iter::repeat_n((rows.count, line), 1 + fields.breaks));
            } else {
                let row = &mut numbers[rows.count * self.width..][..self.width];
                self.read_row(fields.record(start), row, &mut rows)
                    .map_err(|error| (start, error))?;
                if fields.breaks > 0 && self.are_rows(&self.text[start..fields.at], row) {
                    let problem = "a quote here joins this row to the next; remove it, or write it as \"\"\"\"";
                    return Err((start, DataError::new(problem)));
                }
                starts[rows.count] = start;
                rows.count += 1;
                rows.other_lines.extend(std::iter::repeat_n(
                    (rows.count, Line::Continued),
                    fields.breaks,
                ));
            }
            rows.end = fields.at;
        }
        Ok(rows)
    }

    /// The role of the record at `start`, if it is no row.
    #[inline]
    fn other_line<'a>(self, start: usize, fields: &mut Fields<'a>) -> Option<Line> {
        let bytes = self.text.as_bytes();
        let header = self.header.filter(|it| it.as_bytes()[0] == bytes[start]);
        let after = header.and_then(|it| self.text[start..].strip_prefix(it));
        if after.is_some_and(|rest| rest.is_empty() || rest.starts_with(['\r', '\n'])) {
            fields.record(start).for_each(drop);
            return Some(Line::Header);
        }
        let lead = bytes.get(start + usize::from(bytes[start] == b'"'));
        if lead.is_some_and(|&lead| STARTS_A_ROW[usize::from(lead)]) {
            return None;
        }
        let record = Record::read(self.text, fields.record(start), 0);
        match record.fields.len() {
            _ if record.is_comment(self.width, self.separator) => Some(Line::Comment),
            // In a single column, a blank line is a blank cell.
            _ if self.width == 1 || !record.is_blank() => None,
            1 => Some(Line::Blank),
            _ => Some(Line::Empty),
        }
    }

    #[inline]
    fn read_row(self, fields: &mut Fields, numbers: &mut [f64], rows: &mut Rows) -> Result<()> {
        for (position, (slot, column)) in numbers.iter_mut().zip(&mut rows.columns).enumerate() {
            if !fields.has_ended {
                if !column.is_spelled
                    && let Some(number) = fields.integer()
                {
                    *slot = number;
                    continue;
                }
                if self.decimal != Decimal::Comma
                    && let Some(number) = fields.number()
                {
                    (*slot, column.is_spelled) = (number, true);
                    continue;
                }
            }
            let field = match fields.next() {
                Some(field) => field,
                None if position + 1 < self.width => return Err(uneven_row(position, self.width)),
                None => {
                    rows.short_row.get_or_insert(rows.count);
                    "".into()
                }
            };
            *slot = f64::NAN;
            if !field.is_empty() {
                match self.decimal.parse(&field) {
                    Some(number) => (*slot, column.is_spelled) = (number, true),
                    None => column.texts.set(rows.count, &field),
                }
            }
        }
        if fields.has_ended {
            return Ok(());
        }
        match fields
            .enumerate()
            .filter(|(_, field)| !field.is_empty())
            .last()
        {
            Some((extra, _)) => Err(uneven_row(self.width + extra + 1, self.width)),
            None => Ok(()),
        }
    }

    /// Whether each line of a record is a row in its own right, with numbers where the record has them.
    fn are_rows(self, record: &str, numbers: &[f64]) -> bool {
        let fits = |(cell, number): (&str, &f64)| {
            number.is_nan() || self.decimal.parse(cell.trim()).is_some()
        };
        let is_row = |(_, line): (usize, &str)| {
            let cells = line.split(char::from(self.separator));
            cells.clone().count() == self.width && cells.zip(numbers).all(fits)
        };
        numbers.iter().any(|number| !number.is_nan()) && lines::numbered(record).all(is_row)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { cases: 1000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn the_size_of_the_blocks_changes_nothing(
            text in r#"((((1|2\.5|07|é||"|"a\n1,2,3\n"|"\r\n"""),){2}(x|4)?|#|,| |1,2)(\n|\r\n|\r)){0,8}1?,?"#,
            size in 1..20_usize,
        ) {
            let read = |size| {
                let rows = Reader { text: &text, separator: b',', decimal: Decimal::Point, width: 3, header: None }.read(0, size)?;
                let texts = |own: &Column| (0..rows.count).map(|row| own.texts.get(row)).join("|");
                let texts = rows.columns.iter().map(texts).collect_vec();
                Result::<_>::Ok((format!("{:?}", rows.numbers), texts, rows.starts, rows.other_lines, rows.short_row))
            };
            prop_assert_eq!(read(size), read(lines::BLOCK));
        }
    }
}
