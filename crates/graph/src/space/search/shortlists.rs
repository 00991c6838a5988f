//! The best candidates so far for each query. They are the least of a total order, so it does not
//! matter in which order, on which thread or how often candidates arrive.

use std::sync::Mutex;

use super::places;
use super::sink::{Estimated, Limits, Sink, Slot};
use crate::memo::lock;

/// Which targets a query may not choose.
#[derive(Clone, Copy)]
pub(super) enum Exclude<'a> {
    Nothing,
    Itself,
    /// Those with its own number in this list.
    OwnGroup(&'a [u32]),
}

impl Exclude<'_> {
    #[inline(always)]
    pub(super) fn pair(self, point: u32, other: u32) -> bool {
        match self {
            Self::Nothing => false,
            Self::Itself => point == other,
            Self::OwnGroup(groups) => groups[point as usize] == groups[other as usize],
        }
    }

    pub(super) fn all_pairs(self, queries: &[u32], targets: &[u32]) -> bool {
        let mut all = queries.iter().chain(targets);
        matches!(self, Self::OwnGroup(_)) && all.all(|&point| self.pair(point, queries[0]))
    }
}

/// A sink that keeps each query's candidates of least estimate.
pub(super) struct Shortlists<'a> {
    exclude: Exclude<'a>,
    /// By point: the last candidate on its list, or a bound on the one that will be.
    limits: Limits,
    /// By point: the place of its list; empty if every point has one.
    places: Vec<u32>,
    length: usize,
    /// The lists lie in one piece beside their locks, which saves each insertion two cache misses.
    lists: Vec<Slot>,
    locks: Vec<Mutex<()>>,
}

impl<'a> Shortlists<'a> {
    /// Empty lists of `length` for `queries`, which are among `points` points.
    pub(super) fn new(points: usize, queries: &[u32], length: usize, exclude: Exclude<'a>) -> Self {
        let (count, places) = match 2 * queries.len() > points {
            true => (points, Vec::new()),
            false => (queries.len(), places(points, queries)),
        };
        Self {
            exclude,
            limits: Limits::equal(points, f32::INFINITY),
            places,
            length,
            lists: (0..count * length)
                .map(|_| Slot::new(Estimated::NONE))
                .collect(),
            locks: (0..count).map(|_| Mutex::new(())).collect(),
        }
    }

    /// The candidates of a query, best first, once the sweeps are over.
    pub(super) fn of(&self, query: u32) -> impl Iterator<Item = Estimated> {
        let held = self.list(query).1.iter().map(Slot::get);
        held.take_while(|&candidate| candidate < Estimated::NONE)
    }

    #[inline(always)]
    fn list(&self, query: u32) -> (&Mutex<()>, &[Slot]) {
        let place = *self.places.get(query as usize).unwrap_or(&query) as usize;
        let list = &self.lists[place * self.length..][..self.length];
        (&self.locks[place], list)
    }
}

impl Sink for Shortlists<'_> {
    fn limits(&self) -> &Limits {
        &self.limits
    }

    fn take(&self, point: u32, other: u32, estimate: f32) {
        let (candidate, last) = (Estimated::new(estimate, other), self.limits.slot(point));
        if candidate >= last.get() || self.exclude.pair(point, other) {
            return;
        }
        let (mutex, list) = self.list(point);
        let _guard = lock(mutex);
        // Whole passes, since a loop that ends early would be mispredicted at each insertion.
        if list
            .iter()
            .fold(true, |is_new, held| is_new & (held.get() != candidate))
        {
            let mut before = Estimated::FIRST;
            for slot in list {
                let held = slot.get();
                slot.set(held.min(candidate).max(before));
                before = held;
            }
            last.lower(list[self.length - 1].get());
        }
    }

    fn most_kept(&self) -> Option<usize> {
        (!matches!(self.exclude, Exclude::OwnGroup(_))).then_some(self.length + 1)
    }

    fn ignores(&self, queries: &[u32], targets: &[u32]) -> bool {
        self.exclude.all_pairs(queries, targets)
    }
}
