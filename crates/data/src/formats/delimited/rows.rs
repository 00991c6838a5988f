//! The rows below the header, read in blocks on every thread.
//!
//! A block starts at a line, which is not the start of a record if a quoted field holds a line
//! break. The block before it shows that, and it is then read again from the right place.

use std::ops::Range;

use rayon::prelude::*;
use semigraph_core::memory::zeros;

use super::{is_blank, may_be_comment};
use crate::error::Result;
use crate::table::{After, Cell, Dialect, Place, uneven_row};
use crate::{limits, lines};

/// What the rows of a text hold; the fields are those of a `Table`.
pub struct Rows {
    pub cells: Vec<f64>,
    pub places: Vec<u64>,
    pub has_odd_numbers: Vec<bool>,
    /// The offset of each record without a value, and the number of rows above it.
    pub empty: Vec<(usize, usize)>,
}

/// A text whose records have `width` fields.
#[derive(Clone, Copy)]
pub struct Reader<'a> {
    pub text: &'a str,
    pub dialect: Dialect,
    pub width: usize,
}

/// What one block held.
struct Block {
    rows: usize,
    /// Where its last record ends, which may be inside a later block.
    end: usize,
    has_odd_numbers: Vec<bool>,
    empty: Vec<(usize, usize)>,
}

impl Reader<'_> {
    /// Reads from the record at `start` to the end, in blocks of about `size` bytes.
    pub fn read(self, start: usize, size: usize) -> Result<Rows> {
        let width = self.width;
        let spans = lines::blocks(self.text.as_bytes(), start, size);
        let rooms: Vec<_> = spans.par_iter().map(|span| self.most_rows(span)).collect();
        let room = rooms.iter().sum();
        limits::check_table(room, width)?;
        let (mut cells, mut places) = (zeros(room * width), zeros(room));

        let (mut free_cells, mut free_places) = (&mut cells[..], &mut places[..]);
        let take = |&room: &usize| {
            free_cells
                .split_off_mut(..room * width)
                .zip(free_places.split_off_mut(..room))
        };
        let parts: Vec<_> = rooms.iter().filter_map(take).collect();
        let guesses: Vec<_> = (&spans, parts)
            .into_par_iter()
            .with_max_len(1)
            .map(|(span, (cells, places))| self.read_block(span.clone(), cells, places).ok())
            .collect();

        let (mut has_odd_numbers, mut empty) = (vec![false; width], Vec::new());
        let (mut next, mut rows, mut part) = (start, 0, 0);
        for ((span, room), guess) in spans.into_iter().zip(rooms).zip(guesses) {
            // An error is found again here, so that its line is counted only once.
            let block = match guess.filter(|_| span.start == next) {
                Some(block) => block,
                None => self
                    .read_block(
                        next..span.end,
                        &mut cells[part * width..],
                        &mut places[part..],
                    )
                    .map_err(|(at, fields)| {
                        uneven_row(fields, width).at(lines::line_at(self.text, at))
                    })?,
            };
            if rows < part {
                cells.copy_within(part * width..(part + block.rows) * width, rows * width);
                places.copy_within(part..part + block.rows, rows);
            }
            empty.extend(block.empty.iter().map(|&(at, above)| (at, rows + above)));
            for (anywhere, here) in has_odd_numbers.iter_mut().zip(block.has_odd_numbers) {
                *anywhere |= here;
            }
            (next, rows, part) = (block.end, rows + block.rows, part + room);
        }
        cells.truncate(rows * width);
        places.truncate(rows);
        Ok(Rows {
            cells,
            places,
            has_odd_numbers,
            empty,
        })
    }

    /// A row needs a line, and a byte for each cell but the last. The latter keeps the table's
    /// size within the file's.
    fn most_rows(self, span: &Range<usize>) -> usize {
        let bytes = &self.text.as_bytes()[span.clone()];
        let is_open = !matches!(bytes.last(), Some(b'\n' | b'\r'));
        (lines::breaks(bytes) + usize::from(is_open)).min(bytes.len() / (self.width - 1).max(1) + 1)
    }

    /// Reads the records that start in `span`. An error is an uneven row's offset and its number of fields.
    fn read_block(
        self,
        span: Range<usize>,
        cells: &mut [f64],
        places: &mut [u64],
    ) -> std::result::Result<Block, (usize, usize)> {
        let (mut start, mut rows) = (span.start, 0);
        let (mut has_odd_numbers, mut empty) = (vec![false; self.width], Vec::new());
        while start < span.end {
            let end = match self.skipped(start) {
                Some((end, is_empty)) => {
                    empty.extend(is_empty.then_some((start, rows)));
                    end
                }
                None => {
                    let row = &mut cells[rows * self.width..][..self.width];
                    let read = self.read_row(start, row, &mut has_odd_numbers);
                    let (place, end) = read.map_err(|fields| (start, fields))?;
                    places[rows] = place.pack();
                    rows += 1;
                    end
                }
            };
            start = lines::after(self.text.as_bytes(), end);
        }
        Ok(Block {
            rows,
            end: start,
            has_odd_numbers,
            empty,
        })
    }

    /// If the record at `start` is no row: its end, and whether it is empty rather than a comment.
    #[inline]
    fn skipped(self, start: usize) -> Option<(usize, bool)> {
        let (text, dialect) = (self.text, self.dialect);
        let bytes = text.as_bytes();
        let lead = bytes.get(start + usize::from(bytes[start] == b'"'));
        if lead.is_some_and(|&lead| lead > b',' && lead.is_ascii() && !b";|`".contains(&lead)) {
            return None;
        }
        let end = dialect.record_end(text, start);
        let raw = &text[start..end];
        // A row such as `#7,1.5,a` is data, and in a single column a blank line is a blank cell.
        let is_comment = may_be_comment(raw)
            && (dialect.fields(text, start).count() != self.width
                || (dialect.separator == b' ' && raw[1..].starts_with([' ', '\t'])));
        (is_comment || (self.width > 1 && is_blank(raw, dialect))).then_some((end, !is_comment))
    }

    /// Fills `row`, and returns its place and its end, or else the wrong number of its fields.
    #[inline]
    fn read_row(
        self,
        first: usize,
        row: &mut [f64],
        has_odd_numbers: &mut [bool],
    ) -> std::result::Result<(Place, usize), usize> {
        let (text, dialect) = (self.text, self.dialect);
        let (mut after, mut last) = (After::Field(first), first);
        for (column, slot) in row.iter_mut().enumerate() {
            last = match after {
                After::Field(start) => start,
                After::End(end) if column + 1 == self.width => {
                    *slot = Cell::BLANK.pack();
                    return Ok((Place { first, last: None }, end));
                }
                After::End(_) => return Err(column),
            };
            (*slot, after) = dialect.plain_cell(text, last).unwrap_or_else(|| {
                let (cell, after) = dialect.cell(text, last);
                has_odd_numbers[column] |= matches!(cell, Cell::Number(_));
                (cell.pack(), after)
            });
        }
        let end = match after {
            After::End(end) => end,
            After::Field(extra) if dialect.fields(text, extra).all(|field| field.is_empty()) => {
                dialect.record_end(text, extra)
            }
            After::Field(extra) => return Err(self.width + dialect.fields(text, extra).count()),
        };
        let last = Some(last);
        Ok((Place { first, last }, end))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { cases: 2000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn the_size_of_the_blocks_changes_nothing(
            text in r#"((((1|2\.5|07|é||"|"a\n1,2,3\n"|"\r\n"""),){2}(x|4)?|#|,| |1,2)(\n|\r\n|\r)){0,8}1?,?"#,
            size in 1..20_usize,
        ) {
            let read = |size| {
                let rows = Reader { text: &text, dialect: Dialect::PLAIN, width: 3 }.read(0, size)?;
                let cells: Vec<_> = rows.cells.into_iter().map(f64::to_bits).collect();
                Result::Ok((cells, rows.places, rows.has_odd_numbers, rows.empty))
            };
            prop_assert_eq!(read(size), read(lines::BLOCK));
        }
    }
}
