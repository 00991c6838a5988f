//! Neighbour search.
//!
//! A [`sketch`] of the features, on a [`grid`] if one is fine enough, gives quick estimates that
//! never exceed the true separations, and the [`kernel`] sweeps rows past each other to fill
//! [`shortlists`]. [`exact`] sweeps all pairs, [`approximate`] those in nearby [`cells`]; few columns
//! go to a [`tree`] instead. [`radius`] and [`bridges`] use the same parts for `epsilon` and
//! `connect`.

mod approximate;
mod bridges;
mod cells;
mod duplicates;
mod exact;
mod grid;
mod kernel;
mod points;
mod progress;
mod radius;
mod shortlists;
mod simd;
mod sink;
mod sketch;
#[cfg(test)]
mod tests;
mod tree;

use schemars::JsonSchema;
use semigraph_core::cost::{BYTE, FLOP, SCATTERED};
use semigraph_core::{Cost, Features, Shape};
use serde::{Deserialize, Serialize};

pub(crate) use self::bridges::bridges;
use self::duplicates::Duplicates;
pub(crate) use self::progress::Remaining;
pub(crate) use self::radius::within;
use self::shortlists::Exclude;
pub(crate) use self::sketch::Sketch;
use self::tree::Tree;
use crate::{GraphError, Metric, MetricName, Neighbour, Neighbours, Space};

/// The values of `search`.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Search {
    /// Exact where that is quick, approximate beyond.
    #[default]
    Auto,
    /// The true nearest rows.
    Exact,
    /// At least 95% of the true nearest rows; all of them where that is no slower.
    Approximate,
}

impl Search {
    /// Up to this many rows, the exact search takes about a second at most.
    const QUICK_ROWS: usize = 20_000;

    /// The search for one who waits for the result: approximate as soon as that can pay.
    pub fn for_labelling(rows: usize) -> Self {
        match rows > Self::QUICK_ROWS {
            true => Self::Approximate,
            false => Self::Auto,
        }
    }

    /// The cost of finding and holding `k` neighbours of every row.
    pub fn cost(self, shape: Shape, k: usize) -> Cost {
        let (rows, entries) = (shape.rows as f64, shape.entries() as f64);
        let compared = match self.approximate_length(shape, Metric::EUCLIDEAN, k) {
            _ if tree::suits(shape.rows, shape.columns()) => 0.0,
            None => rows / 2.0,
            Some(_) => (rows / 2.0).min(30_000.0),
        };
        let held = rows * (160.0 + 40.0 * k as f64) + 8.0 * entries;
        held * BYTE + compared * work_per_query(shape) * FLOP + 15.0 * rows * k as f64 * SCATTERED
    }

    /// The length of the lists that an approximate search for `k` finds; `None` if it is exact.
    ///
    /// Longer approximate lists need not start like shorter ones, so this depends on `k` alone and
    /// not on what else was asked for.
    pub(crate) fn approximate_length(
        self,
        shape: Shape,
        metric: Metric,
        k: usize,
    ) -> Option<usize> {
        let wanted = match self {
            Self::Auto => !is_quick(shape, shape.rows),
            Self::Exact => false,
            Self::Approximate => true,
        };
        // The estimates bound a Minkowski distance, but do not rank by it.
        let possible = metric.metric != MetricName::Minkowski;
        (wanted && possible).then(|| k.next_multiple_of(10).min(shape.rows.saturating_sub(1)))
    }
}

/// For each row, the lowest row that equals it.
pub fn originals(features: &Features) -> Vec<u32> {
    Duplicates::of(features).originals
}

impl Space {
    /// The `k` nearest of `targets` to each of `queries`, list after list, filled up with
    /// [`Neighbour::NONE`].
    ///
    /// # Panics
    ///
    /// If either holds a row that the features lack.
    pub fn nearest_among(&self, queries: &[u32], targets: &[u32], k: usize) -> Vec<Neighbour> {
        Searcher::new(self).exact_between(queries, targets, k, Exclude::Nothing)
    }

    /// The nearest row of each group to every row: row after row, one entry per group. A row may be
    /// its own nearest; an empty group gives [`Neighbour::NONE`].
    ///
    /// # Panics
    ///
    /// If a group holds a row that the features lack.
    pub fn nearest_in_groups(&self, groups: &[Vec<u32>]) -> Vec<Neighbour> {
        let rows = indices(self.rows());
        let mut nearest = vec![Neighbour::NONE; rows.len() * groups.len()];
        for (number, group) in groups.iter().enumerate() {
            let found = self.nearest_among(&rows, group, 1);
            for (row, found) in nearest.chunks_exact_mut(groups.len()).zip(found) {
                row[number] = found;
            }
        }
        nearest
    }
}

/// Refuses a `k` that `rows` rows cannot supply, or that would not fit in memory.
pub(crate) fn check_size(k: usize, rows: usize) -> Result<(), GraphError> {
    if k == 0 || k >= rows {
        return Err(GraphError::TooFewRows { k, rows });
    }
    if k.saturating_mul(rows) > Neighbours::MOST_ENTRIES {
        return Err(GraphError::TooManyNeighbours { k, rows });
    }
    Ok(())
}

/// The `k` nearest others of every row; only nearly so if `approximate` allows it and that pays.
pub(crate) fn neighbours(
    space: &Space,
    k: usize,
    approximate: bool,
    progress: Remaining,
) -> Neighbours {
    progress.report(0.0);
    let duplicates = Duplicates::of(space.features());
    let rows = &duplicates.distinct;
    let (lists, recall) = if tree::suits(rows.len(), space.features().columns()) {
        (Tree::new(space, rows).nearest(rows, k), None)
    } else {
        let searcher = Searcher::new(space);
        let attempt = approximate.then(|| searcher.approximate_among(rows, k, progress));
        match attempt.flatten() {
            Some((lists, recall)) => (lists, Some(recall)),
            None => (searcher.exact_among(rows, k, progress), None),
        }
    };
    let lists = duplicates.expand(lists, k);
    progress.report(1.0);
    Neighbours::new(lists, k, recall)
}

/// A space with its sketch.
struct Searcher<'a> {
    space: &'a Space,
    sketch: &'a Sketch,
}

impl<'a> Searcher<'a> {
    fn new(space: &'a Space) -> Self {
        let sketch = space.sketch();
        Self { space, sketch }
    }
}

/// Whether comparing this many queries with every row takes no more than a few seconds.
fn is_quick(shape: Shape, queries: usize) -> bool {
    shape.rows <= Search::QUICK_ROWS || queries as f64 * work_per_query(shape) <= 5e11
}

/// In multiplications; selection costs about 16 per pair.
fn work_per_query(shape: Shape) -> f64 {
    shape.entries() as f64 + 16.0 * shape.rows as f64
}

/// Puts `other` in its place on an ordered list, and tells whether that changed the list.
#[inline]
fn offer(list: &mut [Neighbour], other: Neighbour) -> bool {
    let last = list.len() - 1;
    if other.order(&list[last]).is_ge() {
        return false;
    }
    let place = list.partition_point(|held| held.order(&other).is_lt());
    let is_new = list[place] != other;
    if is_new {
        list.copy_within(place..last, place + 1);
        list[place] = other;
    }
    is_new
}

fn indices(count: usize) -> Vec<u32> {
    (0..count as u32).collect()
}

/// For each number below `count`, its place in `list`; 0 if it is not there.
fn places(count: usize, list: &[u32]) -> Vec<u32> {
    let mut places = vec![0; count];
    (0..)
        .zip(list)
        .for_each(|(place, &item)| places[item as usize] = place);
    places
}

/// Up to `count` of the numbers below `rows`, evenly spaced.
fn spread(rows: usize, count: usize) -> impl Iterator<Item = usize> {
    (0..rows).step_by(rows.div_ceil(count).max(1))
}

/// `items` in an order that looks random and depends on `seed` and their number alone.
fn scrambled<T>(mut items: Vec<T>, seed: u64) -> Vec<T> {
    for place in 1..items.len() {
        let other = mix(seed << 32 | place as u64) % (place as u64 + 1);
        items.swap(place, other as usize);
    }
    items
}

/// The output function of SplitMix64.
#[inline]
fn mix(bits: u64) -> u64 {
    let bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ (bits >> 31)
}
