//! Exact search by comparing all pairs.
//!
//! Estimates shortlist a few more candidates than are wanted, and exact separations order them. The
//! result is certain if the last estimate on the shortlist rules out everything that is not on it.
//! The other queries, those with many near ties, take a second sweep that measures every contender.

use std::sync::Mutex;

use rayon::prelude::*;

use super::kernel::{BLOCK, Block, PANEL, Sides, sweep_all};
use super::shortlists::{Exclude, Shortlists};
use super::sink::{Limits, Sink};
use super::{Remaining, Searcher, offer, places};
use crate::Neighbour;
use crate::memo::lock;

impl Searcher<'_> {
    /// The `k` nearest others of each of `rows` among `rows`, list after list.
    pub(super) fn exact_among(
        &self,
        rows: &[u32],
        k: usize,
        progress: Remaining,
    ) -> Vec<Neighbour> {
        let shortlists = self.shortlists(rows, k, Exclude::Itself);
        // Adjacent rows go first: in sorted data they are the nearest, and set tight limits.
        rows.par_chunks(BLOCK)
            .for_each(|rows| self.sweep_among(rows, &shortlists));
        self.sweep_blocks(rows, Sides::Both, &shortlists, progress);
        self.certified(rows, rows, k, Exclude::Itself, &shortlists)
    }

    /// The `k` nearest of `targets` to each of `queries`, filled up with [`Neighbour::NONE`].
    pub(super) fn exact_between(
        &self,
        queries: &[u32],
        targets: &[u32],
        k: usize,
        exclude: Exclude,
    ) -> Vec<Neighbour> {
        let (points, shortlists) = (&self.sketch.points, self.shortlists(queries, k, exclude));
        sweep_all((points, queries), (points, targets), &shortlists);
        self.certified(queries, targets, k, exclude, &shortlists)
    }

    /// Offers each of a few `rows` all of them, on this thread.
    pub(super) fn sweep_among(&self, rows: &[u32], sink: &dyn Sink) {
        let points = &self.sketch.points;
        // An empty list takes whatever comes, and most of that would be pushed out again.
        if let Some(count) = sink.most_kept().filter(|&count| count <= PANEL / 2) {
            let targets = &rows[..rows.len().min(2 * BLOCK)];
            Block::new(points, targets).sweep(points, rows, Sides::Tighten(count), sink);
        }
        for (number, targets) in rows.chunks(PANEL).enumerate() {
            let block = Block::new(points, targets);
            block.sweep(points, targets, Sides::Query, sink);
            block.sweep(points, &rows[..number * PANEL], Sides::Both, sink);
        }
    }

    /// Sweeps each [`BLOCK`] of `rows` with all the rows before it.
    pub(super) fn sweep_blocks(
        &self,
        rows: &[u32],
        sides: Sides,
        sink: &dyn Sink,
        progress: Remaining,
    ) {
        let points = &self.sketch.points;
        let blocks = rows.len().div_ceil(BLOCK);
        let count_done = progress.counter(blocks * blocks.saturating_sub(1) / 2);
        let later = rows.chunks(BLOCK).enumerate().skip(1);
        later.par_bridge().for_each(|(number, targets)| {
            Block::new(points, targets).sweep(points, &rows[..number * BLOCK], sides, sink);
            count_done(number);
        });
    }

    /// Lists long enough that, ties aside, they prove who the `k` nearest are.
    pub(super) fn shortlists<'a>(
        &self,
        queries: &[u32],
        k: usize,
        exclude: Exclude<'a>,
    ) -> Shortlists<'a> {
        let spare = if self.sketch.is_exact { 0 } else { 2 + k / 8 };
        Shortlists::new(self.space.rows(), queries, k + spare, exclude)
    }

    /// The `k` nearest candidates of each query by exact separation.
    pub(super) fn measured(
        &self,
        queries: &[u32],
        k: usize,
        shortlists: &Shortlists,
    ) -> Vec<Neighbour> {
        let mut lists = vec![Neighbour::NONE; queries.len() * k];
        let by_query = lists.par_chunks_mut(k).zip(queries).with_min_len(64);
        by_query.for_each(|(list, &query)| {
            if !self.sketch.is_exact {
                (shortlists.of(query)).for_each(|it| self.space.prefetch(it.point() as usize));
            }
            for candidate in shortlists.of(query) {
                let (estimate, row) = (candidate.estimate(), candidate.point());
                let separation = if self.sketch.is_exact {
                    f64::from(estimate) / self.sketch.unit
                } else if estimate <= self.bound(list) {
                    self.space.separation(query as usize, row as usize)
                } else {
                    break;
                };
                offer(list, Neighbour { separation, row });
            }
        });
        lists
    }

    fn certified(
        &self,
        queries: &[u32],
        targets: &[u32],
        k: usize,
        exclude: Exclude,
        shortlists: &Shortlists,
    ) -> Vec<Neighbour> {
        let mut lists = self.measured(queries, k, shortlists);
        if self.sketch.is_exact {
            return lists;
        }
        let in_doubt = |(query, list): &(u32, &mut [Neighbour])| {
            let last = shortlists.limits().of(*query);
            last.is_finite() && last <= self.bound(list)
        };
        let by_query = queries.iter().copied().zip(lists.chunks_mut(k));
        let (doubtful, doubtful_lists): (Vec<u32>, Vec<_>) = by_query.filter(in_doubt).unzip();
        if !doubtful.is_empty() {
            let sink = Measuring::new(self, &doubtful, doubtful_lists, exclude);
            let points = &self.sketch.points;
            sweep_all((points, &doubtful), (points, targets), &sink);
        }
        lists
    }

    /// The largest estimate of a row that could still enter `list`.
    fn bound(&self, list: &[Neighbour]) -> f32 {
        self.sketch
            .bound(self.space, list[list.len() - 1].separation)
    }
}

/// A sink that measures each contender and puts it on the query's final list.
struct Measuring<'a> {
    searcher: &'a Searcher<'a>,
    exclude: Exclude<'a>,
    limits: Limits,
    /// By row: the place of its list.
    places: Vec<u32>,
    lists: Vec<Mutex<&'a mut [Neighbour]>>,
}

impl<'a> Measuring<'a> {
    fn new(
        searcher: &'a Searcher,
        queries: &[u32],
        lists: Vec<&'a mut [Neighbour]>,
        exclude: Exclude<'a>,
    ) -> Self {
        let limits = Limits::equal(searcher.space.rows(), f32::INFINITY);
        for (&query, list) in queries.iter().zip(&lists) {
            limits.lower(query, searcher.bound(list));
        }
        let places = places(searcher.space.rows(), queries);
        let lists = lists.into_iter().map(Mutex::new).collect();
        Self {
            searcher,
            exclude,
            limits,
            places,
            lists,
        }
    }
}

impl Sink for Measuring<'_> {
    fn limits(&self) -> &Limits {
        &self.limits
    }

    fn take(&self, point: u32, row: u32, _: f32) {
        if self.exclude.pair(point, row) {
            return;
        }
        let separation = self.searcher.space.separation(point as usize, row as usize);
        let mut list = lock(&self.lists[self.places[point as usize] as usize]);
        if offer(&mut list, Neighbour { separation, row }) {
            self.limits.lower(point, self.searcher.bound(&list));
        }
    }

    fn ignores(&self, queries: &[u32], targets: &[u32]) -> bool {
        self.exclude.all_pairs(queries, targets)
    }
}
