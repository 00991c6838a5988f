//! Rows in words of 32 bits, as the kernel reads them.

use std::ops::Range;

use rayon::prelude::*;
use semigraph_core::vector::InstructionSet;

/// The *estimate* for two points is the sum of their offsets minus twice their overlap.
#[derive(Debug, Clone)]
pub(super) struct Points {
    pub(super) layout: Layout,
    /// Each point's overlap with itself, or a little less.
    pub(super) offsets: Vec<f32>,
    words: Vec<f32>,
    /// Of a sparse layout: where each point starts, and the place of each word.
    starts: Vec<usize>,
    places: Vec<u32>,
}

/// What points must share to be compared.
#[derive(Debug, Clone, Copy)]
pub(super) struct Layout {
    pub(super) columns: usize,
    pub(super) form: Form,
    /// Whether a word holds two adjacent columns as 16-bit integers, or else one as a float.
    pub(super) paired: bool,
    pub(super) instructions: InstructionSet,
}

/// How points are stored, and what their overlap sums.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Form {
    /// Products, so that the estimate is the squared Euclidean distance.
    DenseProducts,
    /// The same, with zeros left out.
    SparseProducts,
    /// Minima of values that are never negative, so that the estimate is the Manhattan distance.
    SparseMinima,
}

impl Layout {
    /// The words of a dense point.
    #[inline(always)]
    pub(super) fn width(self) -> usize {
        self.columns.div_ceil(1 + usize::from(self.paired))
    }

    #[inline(always)]
    fn overlap(self, a: f32, b: f32) -> f64 {
        let product = |half: usize| i32::from(halves(a)[half]) * i32::from(halves(b)[half]);
        match self.form {
            Form::SparseMinima => a.min(b).into(),
            _ if self.paired => (product(0) + product(1)).into(),
            _ => f64::from(a) * f64::from(b),
        }
    }
}

impl Points {
    /// `write` appends a point's values to an empty list as `(column, value)`: columns ascending,
    /// all of them in a dense layout. A paired layout rounds them.
    pub(super) fn new(
        layout: Layout,
        count: usize,
        write: impl Fn(usize, &mut Vec<(u32, f32)>) + Sync,
    ) -> Self {
        const PIECE: usize = 128;
        let mut all = Self::empty(layout);
        if all.is_dense() {
            all.words.reserve_exact(count * layout.width());
        }
        let piece = |first: usize| {
            let (mut points, mut entries) = (Self::empty(layout), Vec::new());
            for point in first..count.min(first + PIECE) {
                entries.clear();
                write(point, &mut entries);
                points.push(&mut entries);
            }
            points
        };
        // In batches, so that the pieces never add up to a second copy.
        let firsts: Vec<usize> = (0..count).step_by(PIECE).collect();
        for batch in firsts.chunks(4 * rayon::current_num_threads()) {
            let pieces: Vec<Self> = batch.par_iter().copied().map(piece).collect();
            pieces.into_iter().for_each(|piece| all.append(piece));
        }
        all
    }

    pub(super) fn count(&self) -> usize {
        self.offsets.len()
    }

    #[inline(always)]
    pub(super) fn is_dense(&self) -> bool {
        self.layout.form == Form::DenseProducts
    }

    /// The stored words of a point.
    #[inline(always)]
    pub(super) fn words(&self, point: u32) -> &[f32] {
        &self.words[self.span(point)]
    }

    /// Their places, in a sparse layout.
    #[inline(always)]
    pub(super) fn places(&self, point: u32) -> &[u32] {
        &self.places[self.span(point)]
    }

    /// Calls `visit` with the place of each stored word, and the word.
    #[inline(always)]
    pub(super) fn for_each_word(&self, point: u32, mut visit: impl FnMut(usize, f32)) {
        let words = self.words(point).iter();
        if self.is_dense() {
            words.enumerate().for_each(|(at, &word)| visit(at, word));
        } else {
            let words = words.zip(self.places(point));
            words.for_each(|(&word, &place)| visit(place as usize, word));
        }
    }

    /// Calls `visit` with the column and the value of each stored value.
    #[inline(always)]
    pub(super) fn for_each(&self, point: u32, mut visit: impl FnMut(usize, f32)) {
        if !self.layout.paired {
            return self.for_each_word(point, visit);
        }
        self.for_each_word(point, |place, word| {
            for (column, half) in (2 * place..self.layout.columns).zip(halves(word)) {
                visit(column, half.into());
            }
        });
    }

    /// The estimate for one pair; the kernel's agrees up to rounding.
    pub(super) fn estimate(&self, point: u32, others: &Self, other: u32) -> f32 {
        let mut overlap = 0.0;
        self.for_each_word(point, |place, word| {
            let at = match others.is_dense() {
                true => Ok(place),
                false => others.places(other).binary_search(&(place as u32)),
            };
            if let Ok(at) = at {
                overlap += self.layout.overlap(word, others.words(other)[at]);
            }
        });
        self.offsets[point as usize] + others.offsets[other as usize] - 2.0 * overlap as f32
    }

    #[inline(always)]
    fn span(&self, point: u32) -> Range<usize> {
        let point = point as usize;
        match self.is_dense() {
            true => point * self.layout.width()..(point + 1) * self.layout.width(),
            false => self.starts[point]..self.starts[point + 1],
        }
    }

    fn empty(layout: Layout) -> Self {
        Self {
            layout,
            offsets: Vec::new(),
            words: Vec::new(),
            starts: vec![0],
            places: Vec::new(),
        }
    }

    fn push(&mut self, entries: &mut Vec<(u32, f32)>) {
        if self.layout.paired {
            pair_up(entries);
        }
        let own = |&(_, word): &(u32, f32)| self.layout.overlap(word, word);
        let own_overlap: f64 = entries.iter().map(own).sum();
        self.offsets.push(own_overlap as f32);
        self.words.extend(entries.iter().map(|entry| entry.1));
        if !self.is_dense() {
            self.places.extend(entries.iter().map(|entry| entry.0));
            self.starts.push(self.words.len());
        }
    }

    fn append(&mut self, more: Self) {
        let before = self.words.len();
        self.starts
            .extend(more.starts[1..].iter().map(|start| before + start));
        self.offsets.extend(more.offsets);
        self.words.extend(more.words);
        self.places.extend(more.places);
    }
}

#[inline(always)]
fn halves(word: f32) -> [i16; 2] {
    [word.to_bits() as i16, (word.to_bits() >> 16) as i16]
}

/// Turns values by column into words by place.
fn pair_up(entries: &mut Vec<(u32, f32)>) {
    /// Adding this leaves the nearest whole number in the low bits.
    const ROUNDER: f32 = (3 << 22) as f32;
    let (mut count, mut last, mut word) = (0, u32::MAX, 0);
    for at in 0..entries.len() {
        let (column, value) = entries[at];
        let half = ((value + ROUNDER).to_bits() & 0xffff) << (16 * (column % 2));
        // Without a branch, which sparse rows would mispredict.
        let is_new = column / 2 != last;
        (last, word) = (column / 2, half | (word * u32::from(!is_new)));
        count += usize::from(is_new);
        entries[count - 1] = (last, f32::from_bits(word));
    }
    entries.truncate(count);
}
