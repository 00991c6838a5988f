//! A column of text, in which a value that recurs is mostly stored once.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;
use semigraph_core::memory::{with_room, zeros};

use crate::numbering::Numbering;
use crate::spelling::tidy;

/// How many earlier entries a new row may be found among.
const RECENT: usize = 1 << 8;

/// A tidy string for each row. Rows past the last that was set are blank.
///
/// Labels and categories have few values, so most work on them is done for each entry, not each row.
#[derive(Debug, Clone, Default)]
pub struct Texts {
    /// The entry of each row, counted from 1; 0 for a blank. Two entries may be equal.
    codes: Vec<u32>,
    text: String,
    /// Where each entry ends in the text.
    ends: Vec<usize>,
    /// By a hash of the text, the last entry that was added.
    recent: Vec<u32>,
    bytes: usize,
}

impl Texts {
    /// Puts each part from its row on.
    pub fn joined<'a>(parts: impl Iterator<Item = (usize, &'a Self)> + Clone) -> Self {
        let parts = parts.filter(|(_, part)| part.rows() > 0);
        let sum = |size: fn(&Self) -> usize| parts.clone().map(|it| size(it.1)).sum();
        let rows = parts.clone().last().map_or(0, |it| it.0 + it.1.rows());
        let mut all = Self {
            codes: with_room(rows),
            text: String::from_utf8(with_room(sum(|it| it.text.len()))).unwrap_or_default(),
            ends: with_room(sum(|it| it.ends.len())),
            recent: Vec::new(),
            bytes: sum(Self::bytes),
        };
        for (row, part) in parts {
            let (entries, start) = (all.ends.len() as u32, all.text.len());
            let moved = |&code: &u32| if code == 0 { 0 } else { entries + code };
            all.codes.resize(row, 0);
            all.codes.extend(part.codes.iter().map(moved));
            all.ends.extend(part.ends.iter().map(|end| start + end));
            all.text.push_str(&part.text);
        }
        all
    }

    /// The rows up to the last that was set.
    pub fn rows(&self) -> usize {
        self.codes.len()
    }

    /// The size of all that was set.
    pub fn bytes(&self) -> usize {
        self.bytes
    }

    /// One row.
    #[inline]
    pub fn get(&self, row: usize) -> &str {
        self.entry(self.code(row))
    }

    /// Fills a row, unless it or a later one is filled.
    #[inline]
    pub fn set(&mut self, row: usize, text: &str) {
        if self.rows() <= row {
            let code = if text.is_empty() { 0 } else { self.store(text) };
            self.codes.resize(row, 0);
            self.codes.push(code);
        }
    }

    /// Fills any row.
    pub fn replace(&mut self, row: usize, text: &str) {
        self.codes.resize(self.rows().max(row + 1), 0);
        self.codes[row] = self.store(text);
    }

    /// Drops the first rows.
    pub fn skip(&mut self, rows: usize) {
        self.codes.drain(..rows.min(self.rows()));
    }

    /// Numbers the values of so many rows.
    pub fn numbering(&self, rows: usize) -> Numbering {
        let entries = Numbering::of(self.ends.len() + 1, &|code| self.entry(code).into());
        let mut numbers = vec![None; entries.distinct()];
        let (mut codes, mut firsts) = (zeros(rows), Vec::new());
        for (row, code) in codes.iter_mut().enumerate() {
            *code = *numbers[entries.codes[self.code(row)] as usize].get_or_insert_with(|| {
                firsts.push(row);
                firsts.len() as u32 - 1
            });
        }
        Numbering { codes, firsts }
    }

    #[inline]
    fn code(&self, row: usize) -> usize {
        self.codes.get(row).map_or(0, |&code| code as usize)
    }

    #[inline]
    fn entry(&self, code: usize) -> &str {
        match code {
            0 => "",
            1 => &self.text[..self.ends[0]],
            _ => &self.text[self.ends[code - 2]..self.ends[code - 1]],
        }
    }

    /// The entry of a text, which is new unless a recent one has it.
    fn store(&mut self, text: &str) -> u32 {
        let text = tidy(text);
        self.bytes += text.len();
        // Looking is wasted on names that hardly repeat.
        if self.ends.len() < RECENT.max(self.rows() / 2) {
            self.recent.resize(RECENT, 0);
            let slot = FxBuildHasher.hash_one(text) as usize % RECENT;
            if self.entry(self.recent[slot] as usize) == text {
                return self.recent[slot];
            }
            self.recent[slot] = self.ends.len() as u32 + 1;
        }
        self.text.push_str(text);
        self.ends.push(self.text.len());
        self.ends.len() as u32
    }
}

impl<S: AsRef<str>> FromIterator<S> for Texts {
    fn from_iter<I: IntoIterator<Item = S>>(rows: I) -> Self {
        let mut texts = Self::default();
        for (row, text) in rows.into_iter().enumerate() {
            texts.set(row, text.as_ref());
        }
        texts
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn joined_parts_give_back_their_rows_however_often_values_repeat() {
        for values in [3, 300, 5000] {
            let name = |row: usize| match row * row % values {
                0 => String::new(),
                value => format!("é{value}"),
            };
            let mut rows: Vec<String> = (0..3000).map(name).collect();
            let parts: Vec<Texts> = rows.chunks(700).map(Texts::from_iter).collect();
            let mut texts = Texts::joined((0..).step_by(700).zip(&parts));
            assert_eq!(texts.bytes(), rows.concat().len());

            texts.skip(2);
            texts.replace(1, " new");
            rows.drain(..2);
            rows[1] = "new".into();
            rows.push(String::new());
            assert!((0..).zip(&rows).all(|(row, text)| texts.get(row) == text));
            let own = texts.numbering(rows.len());
            let plain = Numbering::of(rows.len(), &|row| rows[row].as_str().into());
            assert!(own.codes == plain.codes && own.firsts == plain.firsts);
        }
    }
}
