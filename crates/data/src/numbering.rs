//! Numbers for the distinct values of a long list, such as the ends of millions of edges.

use std::borrow::Cow;

use rayon::prelude::*;
use semigraph_core::memory::{prefetch, zeros};
use xxhash_rust::xxh3::xxh3_128;

/// Distinct values, numbered from 0 in order of appearance.
pub struct Numbering {
    /// The number of the value at each position.
    pub codes: Vec<u32>,
    /// The position at which each number first appears.
    pub firsts: Vec<usize>,
}

/// The texts that are hashed while the previous ones are looked up.
const BATCH: usize = 1 << 16;

impl Numbering {
    /// Numbers `count` texts.
    ///
    /// Texts are told apart by 96 bits of a hash, which spares a visit to the earlier text. Among a
    /// billion different texts, the chance that any two are confused is below 10⁻¹¹.
    pub fn of<'a>(count: usize, text: &(dyn Fn(usize) -> Cow<'a, str> + Sync)) -> Self {
        let hash = |start: usize, hashes: &mut Vec<u128>| {
            (start.min(count)..count.min(start + BATCH))
                .into_par_iter()
                .with_min_len(1 << 12)
                .map(|position| xxh3_128(text(position).as_bytes()))
                .collect_into_vec(hashes)
        };
        let mut numbering = Self {
            codes: zeros(count),
            firsts: Vec::new(),
        };
        let mut slots = Slots::new(6);
        let (mut batch, mut next) = (Vec::new(), Vec::new());
        hash(0, &mut batch);
        for start in (0..count).step_by(BATCH) {
            rayon::join(
                || numbering.add(start, &batch, &mut slots),
                || hash(start + BATCH, &mut next),
            );
            std::mem::swap(&mut batch, &mut next);
        }
        numbering
    }

    /// How many values differ.
    pub fn distinct(&self) -> usize {
        self.firsts.len()
    }

    fn add(&mut self, start: usize, hashes: &[u128], slots: &mut Slots) {
        const AHEAD: usize = 24;
        for (at, &hash) in hashes.iter().enumerate() {
            if let Some(&later) = hashes.get(at + AHEAD) {
                prefetch(&slots.entries, slots.home(later));
            }
            if 2 * self.firsts.len() >= slots.entries.len() {
                *slots = slots.grown();
            }
            let entry = slots.entry(hash);
            if *entry == 0 {
                self.firsts.push(start + at);
                *entry = hash >> 32 << 32 | self.firsts.len() as u128;
            }
            self.codes[start + at] = *entry as u32 - 1;
        }
    }
}

/// A hash table with linear probing. Unlike `HashMap`, it can fetch an entry before it is needed.
struct Slots {
    /// 96 bits of hash, then the code plus 1; or 0.
    entries: Vec<u128>,
    bits: u32,
}

impl Slots {
    fn new(bits: u32) -> Self {
        Self {
            entries: zeros(1 << bits),
            bits,
        }
    }

    #[inline]
    fn home(&self, hash: u128) -> usize {
        ((hash >> 64) as u64 >> (64 - self.bits)) as usize
    }

    /// The entry with this hash, or else the empty one where it belongs.
    #[inline]
    fn entry(&mut self, hash: u128) -> &mut u128 {
        let mut at = self.home(hash);
        while (self.entries[at] ^ hash) >> 32 != 0 && self.entries[at] != 0 {
            at = (at + 1) & (self.entries.len() - 1);
        }
        &mut self.entries[at]
    }

    fn grown(&self) -> Self {
        // While the table is small, room is cheaper than collisions.
        let mut grown = Self::new(self.bits + if self.bits < 22 { 2 } else { 1 });
        for &entry in self.entries.iter().filter(|&&entry| entry != 0) {
            *grown.entry(entry) = entry;
        }
        grown
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use super::*;

    #[test]
    fn codes_agree_with_a_hash_map_over_several_batches() {
        let (count, bound) = (2 * BATCH + 7, 90_001);
        let value = |position: usize| position * position % bound;
        let (mut seen, mut firsts) = (HashMap::new(), Vec::new());
        let mut code = |position| {
            *seen.entry(value(position)).or_insert_with(|| {
                firsts.push(position);
                firsts.len() as u32 - 1
            })
        };
        let codes: Vec<u32> = (0..count).map(&mut code).collect();
        let numbering = Numbering::of(count, &|position| value(position).to_string().into());
        assert!(numbering.codes == codes && numbering.firsts == firsts);
    }
}
