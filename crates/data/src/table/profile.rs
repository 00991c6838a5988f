use itertools::Itertools;
use rayon::prelude::*;

use super::{BLOCK, Cell, Table};
use crate::numbering::Numbering;
use crate::prose::Wording;
use crate::vocabulary::means_missing;

/// What one pass over a column shows.
#[derive(Debug, Clone, Copy)]
pub struct Profile {
    /// Cells that are numbers.
    pub numbers: usize,
    /// Cells that are text.
    pub texts: usize,
    /// Whether any number has a fraction.
    pub fractional: bool,
    pub least: f64,
    pub most: f64,
    pub sum: f64,
}

impl Default for Profile {
    fn default() -> Self {
        Self {
            numbers: 0,
            texts: 0,
            fractional: false,
            least: f64::INFINITY,
            most: f64::NEG_INFINITY,
            sum: 0.0,
        }
    }
}

impl Profile {
    /// Cells that are not missing.
    pub fn filled(&self) -> usize {
        self.numbers + self.texts
    }

    /// Whether all of the `rows` cells are whole numbers.
    pub fn is_whole(&self, rows: usize) -> bool {
        self.numbers == rows && !self.fractional
    }

    /// Whether it has fractions and no text.
    pub fn is_measured(&self) -> bool {
        self.fractional && self.texts == 0
    }

    /// The distance between the extreme numbers.
    pub fn range(&self) -> f64 {
        self.most - self.least
    }

    /// The mean of the numbers.
    pub fn mean(&self) -> f64 {
        self.sum / self.numbers as f64
    }

    /// Counts one number.
    #[inline]
    pub fn add(&mut self, number: f64) {
        self.numbers += 1;
        // `fract` would be a function call on x86-64. Adding 2⁵² rounds to a whole number.
        const WHOLE: f64 = (1_u64 << 52) as f64;
        let size = number.abs();
        self.fractional = self.fractional || (size < WHOLE && size + WHOLE - WHOLE != size);
        // `min` and `max` would look out for NaN.
        if number < self.least {
            self.least = number;
        }
        if number > self.most {
            self.most = number;
        }
        self.sum += number;
    }

    fn merge(&mut self, other: Self) {
        self.numbers += other.numbers;
        self.texts += other.texts;
        self.fractional |= other.fractional;
        self.least = self.least.min(other.least);
        self.most = self.most.max(other.most);
        self.sum += other.sum;
    }
}

impl Table {
    /// The profile of a column.
    pub(crate) fn profile(&self, column: usize) -> &Profile {
        &self.columns[column].profile
    }

    /// The cells of a column that are text, with their rows.
    pub(crate) fn texts(&self, column: usize) -> impl Iterator<Item = (usize, &str)> + Clone {
        let cells = (0..self.rows).filter_map(move |row| match self.cell(row, column) {
            Cell::Text(text) => Some((row, text)),
            _ => None,
        });
        cells.take(self.profile(column).texts)
    }

    /// Numbers the values of a column. Each way to write a missing one may get a number of its own.
    pub(crate) fn numbering(&self, column: usize) -> Numbering {
        let own = &self.columns[column];
        match own.profile.numbers {
            0 => own.texts.numbering(self.rows),
            _ => Numbering::of(self.rows, &|row| self.value(row, column)),
        }
    }

    /// Whether a column is prose, with at least so many `words` in a text on average.
    pub(crate) fn is_prose(&self, column: usize, words: f64) -> bool {
        let texts = self.texts(column).map(|(_, text)| text);
        let wording = Wording::of(texts.take(BLOCK).unique().take(500));
        let (own, profile) = (&self.columns[column], self.profile(column));
        profile.texts > profile.numbers && wording.is_prose(&own.name) && wording.reaches(words)
    }

    /// Whether a column has long lists of numbers as text, as pandas writes embeddings.
    pub(crate) fn holds_vectors(&self, column: usize) -> bool {
        let is_vector = |(_, text): (usize, &str)| {
            let items = text
                .split([',', ' ', '[', ']', '\n'])
                .filter(|it| !it.is_empty());
            items.take(8).filter(|it| it.parse::<f64>().is_ok()).count() == 8
        };
        let profile = self.profile(column);
        profile.texts > profile.numbers && self.texts(column).take(20).all(is_vector)
    }

    /// Gives every column its profile.
    pub(super) fn measure(&mut self) {
        let add = |profile: &mut Profile, row, column: usize, number: f64| match number.is_nan() {
            true => {
                profile.texts += usize::from(!means_missing(self.columns[column].texts.get(row)))
            }
            false => profile.add(number),
        };
        let profiles = self.fold_columns(add, Profile::merge);
        for (column, profile) in self.columns.iter_mut().zip(profiles) {
            column.profile = profile;
        }
    }

    /// Folds each cell's row, column and number into a total for the column. Blocks of rows are
    /// fixed, so sums do not depend on the number of threads.
    pub(crate) fn fold_columns<T: Copy + Default + Send + Sync>(
        &self,
        add: impl Fn(&mut T, usize, usize, f64) + Sync,
        merge: impl Fn(&mut T, T),
    ) -> Vec<T> {
        let empty = || vec![T::default(); self.width()];
        let fold_block = |(block, numbers): (usize, &[f64])| {
            let mut totals = empty();
            // A total stays in registers for the rows of a tile, which stay in the cache.
            const TILE: usize = 16;
            let tiles = numbers.chunks(TILE * self.width());
            for (start, tile) in (block * BLOCK..).step_by(TILE).zip(tiles) {
                for (column, total) in totals.iter_mut().enumerate() {
                    let (mut own, mut row, mut at) = (*total, start, column);
                    while let Some(&number) = tile.get(at) {
                        add(&mut own, row, column, number);
                        (row, at) = (row + 1, at + self.width());
                    }
                    *total = own;
                }
            }
            totals
        };
        let blocks = self.numbers.par_chunks(self.width() * BLOCK).enumerate();
        let mut totals = empty();
        for block in blocks.map(fold_block).collect::<Vec<_>>() {
            let pairs = totals.iter_mut().zip(block);
            pairs.for_each(|(total, part)| merge(total, part));
        }
        totals
    }
}
