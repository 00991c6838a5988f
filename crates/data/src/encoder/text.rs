//! Prose as the tf-idf weights of its words, and of the runs of characters within them.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::f64::consts::FRAC_1_SQRT_2;

use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;
use xxhash_rust::xxh3::xxh3_64;

use crate::prose;

/// The terms are learnt from about this many bytes at most, which bounds the memory for counting.
const SAMPLE_BYTES: u64 = 16 << 20;

/// The terms of a column, each with its inverse document frequency, in the order of the features.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Terms {
    words: Vec<(String, f64)>,
    runs: Vec<(String, f64)>,
}

/// The two blocks of features.
#[derive(Clone, Copy)]
enum Block {
    Words,
    /// Two to five characters, where a space stands before and after each word.
    Runs,
}

impl Terms {
    /// Keeps the commonest terms among those that two rows share. The texts take `bytes` in all.
    pub fn fit<'a>(rows: usize, bytes: usize, text: impl Fn(usize) -> Cow<'a, str> + Sync) -> Self {
        // Every so manieth row could fall in step with the classes.
        let is_drawn = |&row: &usize| {
            xxh3_64(&(row as u64).to_le_bytes()) % (bytes as u64).max(1) < SAMPLE_BYTES
        };
        let drawn = (0..rows).into_par_iter().filter(is_drawn);
        let texts: Vec<_> = drawn.map(|row| normalised(&text(row))).collect();
        Self {
            words: Block::Words.commonest(&texts, 1 << 15),
            runs: Block::Runs.commonest(&texts, 1 << 16),
        }
    }

    /// How many features they give.
    pub fn count(&self) -> usize {
        self.words.len() + self.runs.len()
    }

    /// What appends a text's features to a row, if the first of them is feature `start`.
    pub fn weigher(&self, start: usize) -> impl Fn(&str, &mut Vec<(u32, f64)>) + Sync {
        let blocks = [
            (Block::Words, &self.words, start as u32),
            (Block::Runs, &self.runs, (start + self.words.len()) as u32),
        ];
        let blocks = blocks.map(|(block, terms, start)| {
            let places: FxHashMap<_, _> = terms.iter().map(|it| &*it.0).zip(0_u32..).collect();
            (block, terms, start, places)
        });
        move |text, row| {
            let text = normalised(text);
            let mut found: Vec<u32> = Vec::with_capacity(4 * text.len());
            for (block, terms, start, places) in &blocks {
                block.visit(&text, |term| found.extend(places.get(term)));
                found.sort_unstable();
                let first = row.len();
                row.extend(found.drain(..).dedup_with_count().map(|(count, place)| {
                    let frequency = 1.0
                        + if count > 1 {
                            libm::log(count as f64)
                        } else {
                            0.0
                        };
                    (start + place, frequency * terms[place as usize].1)
                }));
                let squares: f64 = row[first..].iter().map(|it| it.1 * it.1).sum();
                let scale = FRAC_1_SQRT_2 / squares.sqrt();
                row[first..].iter_mut().for_each(|it| it.1 *= scale);
            }
        }
    }
}

impl Block {
    /// Visits each term of a [`normalised`] text.
    #[inline]
    fn visit<'a>(self, text: &'a str, mut visit: impl FnMut(&'a str)) {
        if let Self::Words = self {
            return prose::words(text).for_each(visit);
        }
        for (start, _) in text.char_indices() {
            let rest = &text[start..];
            for (at, letter) in rest.char_indices().take(5).skip(1) {
                visit(&rest[..at + letter.len_utf8()]);
                if letter == ' ' {
                    break;
                }
            }
        }
    }

    /// At `most` so many terms, sorted, with their smoothed inverse document frequencies.
    fn commonest(self, texts: &[String], most: usize) -> Vec<(String, f64)> {
        // For each term, how many rows have it and the last of them.
        type Counts<'a> = FxHashMap<&'a str, (u32, u32)>;
        let parts = texts.par_chunks(texts.len() / rayon::current_num_threads() + 1);
        let parts = parts.map(|texts| {
            let mut counts = Counts::default();
            for (row, text) in (1..).zip(texts) {
                self.visit(text, |term| {
                    let (count, last) = counts.entry(term).or_default();
                    (*count, *last) = (*count + u32::from(*last != row), row);
                });
            }
            counts
        });
        let counts = parts.reduce_with(|mut all, part| {
            for (term, (count, _)) in part {
                all.entry(term).or_default().0 += count;
            }
            all
        });
        let shared = counts.into_iter().flatten().filter(|it| it.1.0 > 1);
        let mut kept = shared.map(|it| (Reverse(it.1.0), it.0)).collect_vec();
        if kept.len() > most {
            kept.select_nth_unstable(most);
            kept.truncate(most);
        }
        kept.sort_unstable_by_key(|it| it.1);
        let rarity = |count: u32| 1.0 + libm::log((1 + texts.len()) as f64 / f64::from(1 + count));
        let weighted = |(Reverse(count), term): (_, &str)| (term.into(), rarity(count));
        kept.into_iter().map(weighted).collect()
    }
}

/// In lower case and one Unicode form, with a single space before, between and after the words.
fn normalised(text: &str) -> String {
    let lower = match text.is_ascii() {
        true => text.to_ascii_lowercase(),
        false => text.nfkc().collect::<String>().to_lowercase(),
    };
    let mut spaced = String::with_capacity(lower.len() + 2);
    spaced.push(' ');
    spaced.extend(lower.split_whitespace().flat_map(|word| [word, " "]));
    spaced
}
