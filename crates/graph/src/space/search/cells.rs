//! Divides points into cells of a few hundred by a few rounds of k-means.

use semigraph_core::Buckets;

use super::kernel::sweep_all;
use super::points::Points;
use super::shortlists::{Exclude, Shortlists};
use super::{indices, scrambled};

pub(super) struct Cells {
    pub(super) centres: Points,
    /// The cells that have members.
    pub(super) used: Vec<u32>,
    pub(super) members: Buckets<u32>,
    /// By point: its cell, and the estimate to that cell's centre.
    pub(super) homes: Vec<(u32, f32)>,
}

impl Cells {
    /// Divides `rows` into cells of more than `least` members, if there are that many rows.
    pub(super) fn new(points: &Points, rows: &[u32], least: usize) -> Self {
        const ROUNDS: usize = 4;
        const SAMPLE_PER_CELL: usize = 32;
        let count = (rows.len() / (8 * least).max(256)).clamp(1, 4 * rows.len().isqrt());
        let mut sample = scrambled(rows.to_vec(), 1);
        sample.truncate(SAMPLE_PER_CELL * count);
        let seeds = (0..count as u32).zip(sample.iter().copied());
        let mut cells = Self {
            centres: means(points, &Buckets::new(count, seeds), count),
            used: indices(count),
            members: Buckets::new(0, std::iter::empty()),
            homes: vec![(0, 0.0); points.count()],
        };
        sample.sort_unstable();
        for _ in 0..ROUNDS {
            cells.assign(points, &sample, &sample);
            cells.close_small(0);
            cells.centres = means(points, &cells.members, count);
        }
        cells.assign(points, rows, rows);
        let homeless = cells.close_small(least);
        cells.assign(points, &homeless, rows);
        cells
    }

    /// Moves each of `moving` to its nearest centre, and lists the members among `all`.
    fn assign(&mut self, points: &Points, moving: &[u32], all: &[u32]) {
        let nearest = Shortlists::new(points.count(), moving, 1, Exclude::Nothing);
        sweep_all((points, moving), (&self.centres, &self.used), &nearest);
        for &row in moving {
            if let Some(best) = nearest.of(row).next() {
                self.homes[row as usize] = (best.point(), best.estimate());
            }
        }
        let by_cell = all.iter().map(|&row| (self.homes[row as usize].0, row));
        self.members = Buckets::new(self.centres.count(), by_cell);
    }

    /// Closes the cells of at most `size` members, unless none would remain, and gives those members.
    fn close_small(&mut self, size: usize) -> Vec<u32> {
        let members = |cell: u32| self.members.get(cell as usize);
        let is_small = |&&cell: &&u32| members(cell).len() <= size;
        let (small, large): (Vec<u32>, Vec<u32>) = self.used.iter().partition(is_small);
        if large.is_empty() {
            return Vec::new();
        }
        self.used = large;
        small.into_iter().flat_map(members).copied().collect()
    }
}

/// The mean of each group. A sparse mean keeps its largest values only, so that it stays sparse.
fn means(points: &Points, groups: &Buckets<u32>, count: usize) -> Points {
    const MOST_SPARSE_VALUES: usize = 1024;
    Points::new(points.layout, count, |group, entries| {
        let members = groups.get(group);
        let mut sums = vec![0.0; points.layout.columns];
        for &member in members {
            points.for_each(member, |column, value| sums[column] += value);
        }
        let mean = (0..)
            .zip(sums)
            .map(|(column, sum)| (column, sum / members.len().max(1) as f32));
        entries.extend(mean.filter(|entry| points.is_dense() || entry.1 != 0.0));
        if !points.is_dense() && entries.len() > MOST_SPARSE_VALUES {
            entries.sort_by(|a, b| b.1.abs().total_cmp(&a.1.abs()));
            entries.truncate(MOST_SPARSE_VALUES);
            entries.sort_unstable_by_key(|entry| entry.0);
        }
    })
}
