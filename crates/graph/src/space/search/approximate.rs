//! Approximate search: each row is compared with its own cell and with the cells nearly as close.
//!
//! Row x visits the cell of centre c if e(x, c) ≤ e(x, own centre) + margin × e(x, last candidate in
//! its own cell), where e is the estimate, and a visit serves the cell's members too. The margin is
//! the least that finds [`AIM`] of the true neighbours of one sample of rows; a second sample
//! measures the recall. Estimates have the same bits everywhere, so the result has too.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU64, AtomicUsize};

use rayon::prelude::*;

use super::cells::Cells;
use super::kernel::{BLOCK, Block, PANEL, Sides, sweep_all};
use super::shortlists::{Exclude, Shortlists};
use super::sink::{Limits, Sink, Within};
use super::{Remaining, Searcher, indices, scrambled};
use crate::Neighbour;

/// The recall that the margin is set for.
const AIM: f64 = 0.975;
/// A result whose sampled recall is lower is thrown away.
const LEAST_RECALL: f64 = 0.95;
/// The rows of each sample.
const SAMPLE: usize = 500;
/// How far the sample looks for rows that tie with the k-th neighbour, any of which is as good.
const TIES: usize = 80;
/// Visiting more than this share of the rows is no faster than exact search, which visits half.
const MOST_VISITED: f64 = 0.35;

impl Searcher<'_> {
    /// About the `k` nearest others of each of `rows` (ascending) among `rows`, and the sampled
    /// recall; `None` if only exact search will do.
    pub(super) fn approximate_among(
        &self,
        rows: &[u32],
        k: usize,
        progress: Remaining,
    ) -> Option<(Vec<Neighbour>, f64)> {
        if rows.len() < 4 * SAMPLE.max(8 * k) {
            return None;
        }
        let shortlists = self.shortlists(rows, k, Exclude::Itself);
        let cells = Cells::new(&self.sketch.points, rows, 2 * k + 2);
        progress.report(0.1);
        self.sweep_cells(&cells, &shortlists);
        let plan = Plan {
            searcher: self,
            cells: &cells,
            reaches: (0..self.space.rows() as u32)
                .map(|row| shortlists.limits().of(row))
                .collect(),
        };

        let mut places = scrambled(indices(rows.len()), 2);
        places.truncate(2 * SAMPLE);
        let sample: Vec<u32> = places.iter().map(|&place| rows[place as usize]).collect();
        let truth = self.nearest_with_ties(&sample, rows, k);
        let limits = plan.limits(plan.margin(&sample[..SAMPLE], &truth, k));
        if plan.mean_visited(&sample, &limits) > MOST_VISITED * rows.len() as f64 {
            return None;
        }
        plan.visit(rows, &limits, &shortlists, progress.after(0.15));

        let lists = self.measured(rows, k, &shortlists);
        let checked = places.iter().zip(truth).skip(SAMPLE);
        let found = checked.map(|(&place, truth)| {
            let (list, last) = (&lists[place as usize * k..][..k], truth[k - 1].separation);
            list.iter().filter(|found| found.separation <= last).count()
        });
        let recall = found.sum::<usize>() as f64 / (SAMPLE * k) as f64;
        (recall >= LEAST_RECALL).then_some((lists, recall))
    }

    /// For each of `sample`, its `k` nearest among `rows` and some more, which include its [`TIES`].
    fn nearest_with_ties(&self, sample: &[u32], rows: &[u32], k: usize) -> Vec<Vec<Neighbour>> {
        let lists = self.exact_between(sample, rows, k + 1, Exclude::Itself);
        let mut lists: Vec<Vec<Neighbour>> = lists.chunks(k + 1).map(Vec::from).collect();
        let is_tied =
            |(_, list): &(u32, &mut Vec<Neighbour>)| list[k].separation == list[k - 1].separation;
        let (tied, short): (Vec<u32>, Vec<_>) = sample
            .iter()
            .copied()
            .zip(&mut lists)
            .filter(is_tied)
            .unzip();
        if !tied.is_empty() {
            let long = self.exact_between(&tied, rows, k + TIES, Exclude::Itself);
            (short.into_iter().zip(long.chunks(k + TIES)))
                .for_each(|(short, long)| *short = long.into());
        }
        lists
    }

    /// Offers each row the members of its own cell.
    pub(super) fn sweep_cells(&self, cells: &Cells, shortlists: &Shortlists) {
        let sweep = |&cell: &u32| self.sweep_among(cells.members.get(cell as usize), shortlists);
        cells.used.par_iter().for_each(sweep);
    }
}

/// Decides which cells each row visits.
struct Plan<'a> {
    searcher: &'a Searcher<'a>,
    cells: &'a Cells,
    /// By row: the estimate of its last candidate within its own cell.
    reaches: Vec<f32>,
}

impl Plan<'_> {
    /// The least margin at which [`AIM`] of the `k` nearest of `sample` are met.
    fn margin(&self, sample: &[u32], truth: &[Vec<Neighbour>], k: usize) -> f32 {
        let by_row = sample.par_iter().zip(truth).flat_map_iter(|(&row, truth)| {
            let last = truth[k - 1].separation;
            let wanted = truth.iter().take_while(|other| other.separation <= last);
            let to_meet = |other: &Neighbour| {
                self.to_visit(row, other.row)
                    .min(self.to_visit(other.row, row))
            };
            let mut margins: Vec<f32> = wanted.map(to_meet).collect();
            let closer = truth.partition_point(|other| other.separation < last);
            margins[closer..].sort_unstable_by(f32::total_cmp);
            margins.into_iter().take(k)
        });
        let mut margins: Vec<f32> = by_row.collect();
        let place = (AIM * margins.len() as f64) as usize;
        *margins.select_nth_unstable_by(place, f32::total_cmp).1
    }

    /// The margin at which `row` visits the cell of `other`.
    fn to_visit(&self, row: u32, other: u32) -> f32 {
        let (own, nearest) = self.cells.homes[row as usize];
        let (cell, _) = self.cells.homes[other as usize];
        if cell == own {
            return 0.0;
        }
        let points = &self.searcher.sketch.points;
        let estimate = points.estimate(row, &self.cells.centres, cell);
        ((estimate - nearest) / self.reaches[row as usize]).max(0.0)
    }

    /// By row: the largest estimate of a centre whose cell it visits.
    fn limits(&self, margin: f32) -> Limits {
        let rows = self.cells.homes.iter().zip(&self.reaches);
        // `max` replaces the NaN of zero times infinity.
        Limits::new(rows.map(|(home, reach)| home.1 + (margin * reach).max(0.0)))
    }

    /// How many rows one of `sample` is compared with, on average.
    fn mean_visited(&self, sample: &[u32], limits: &Limits) -> f64 {
        let visited = AtomicUsize::new(0);
        self.for_each_visit(sample, &self.cells.used, limits, |_, cell| {
            visited.fetch_add(self.cells.members.get(cell as usize).len(), Relaxed);
        });
        visited.into_inner() as f64 / sample.len() as f64
    }

    /// Compares every cell with its visitors. One word per row notes its visits to 64 cells at a time.
    fn visit(&self, rows: &[u32], limits: &Limits, shortlists: &Shortlists, progress: Remaining) {
        let points = &self.searcher.sketch.points;
        let count_done = progress.counter(self.cells.used.len());
        let same_word = |a: &u32, b: &u32| a / PANEL as u32 == b / PANEL as u32;
        for cells in self.cells.used.chunk_by(same_word) {
            let visits: Vec<AtomicU64> = (0..points.count()).map(|_| 0.into()).collect();
            let bit = |cell: u32| 1 << (cell % PANEL as u32);
            self.for_each_visit(rows, cells, limits, |row, cell| {
                visits[row as usize].fetch_or(bit(cell), Relaxed);
            });
            let visits = (0..).zip(visits.into_iter().map(AtomicU64::into_inner));
            let visits: Vec<(u32, u64)> = visits.filter(|visit| visit.1 != 0).collect();
            cells.par_iter().with_max_len(1).for_each(|&cell| {
                let visitors = visits.iter().filter(|visit| visit.1 & bit(cell) != 0);
                let visitors: Vec<u32> = visitors.map(|visit| visit.0).collect();
                let members = self.cells.members.get(cell as usize);
                members.par_chunks(2 * BLOCK).for_each(|members| {
                    Block::new(points, members).sweep(points, &visitors, Sides::Both, shortlists);
                });
                count_done(1);
            });
        }
    }

    /// Calls `visit` with each of `rows` and each of `cells`, its own aside, that it visits.
    fn for_each_visit(
        &self,
        rows: &[u32],
        cells: &[u32],
        limits: &Limits,
        visit: impl Fn(u32, u32) + Sync,
    ) {
        let sink = Within(limits, |row: u32, cell: u32| {
            if cell != self.cells.homes[row as usize].0 {
                visit(row, cell);
            }
        });
        let points = &self.searcher.sketch.points;
        sweep_all((points, rows), (&self.cells.centres, cells), &sink);
    }
}
