//! All pairs of rows within a distance.

use std::sync::Mutex;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use rayon::prelude::*;

use super::kernel::{BLOCK, Block, Sides};
use super::sink::{Limits, Sink};
use super::tree::{self, Tree, Visitor};
use super::{Remaining, Searcher, indices};
use crate::limits::MOST_EDGES;
use crate::memo::lock;
use crate::{GraphError, Neighbour, Space};

/// The pairs no farther apart than `radius`, each once, with their separations.
pub(crate) fn within(
    space: &Space,
    radius: f64,
    progress: Remaining,
) -> Result<Vec<(u32, u32, f64)>, GraphError> {
    progress.report(0.0);
    let rows = indices(space.rows());
    let pairs = Pairs {
        space,
        radius,
        limit: space.separation_at(radius) * (1.0 + 1e-12),
        count: 0.into(),
        by_row: rows.iter().map(|_| Mutex::default()).collect(),
    };
    if tree::suits(rows.len(), space.features().columns()) {
        let tree = Tree::new(space, &rows);
        tree.rows()
            .for_each(|row| tree.visit(row, &mut Around(&pairs, row)));
    } else {
        let searcher = Searcher::new(space);
        let points = &searcher.sketch.points;
        let bound = searcher.sketch.bound(space, pairs.limit);
        let sink = Swept(&pairs, Limits::equal(rows.len(), bound));
        let own_block = |rows| Block::new(points, rows).sweep(points, rows, Sides::Query, &sink);
        rows.par_chunks(BLOCK).for_each(own_block);
        searcher.sweep_blocks(&rows, Sides::Query, &sink, progress);
    }
    progress.report(1.0);
    if pairs.too_many() {
        return Err(GraphError::TooManyEdges { radius });
    }
    let mut all = Vec::with_capacity(pairs.count.into_inner());
    for (row, found) in (0..).zip(pairs.by_row) {
        let pair = |other: &Neighbour| (row, other.row, other.separation);
        all.extend(lock(&found).iter().map(pair));
    }
    Ok(all)
}

struct Pairs<'a> {
    space: &'a Space,
    radius: f64,
    /// A little above the separation at the radius.
    limit: f64,
    count: AtomicUsize,
    by_row: Vec<Mutex<Vec<Neighbour>>>,
}

impl Pairs<'_> {
    fn add(&self, row: u32, other: Neighbour) {
        if self.space.distance_at(other.separation) <= self.radius {
            lock(&self.by_row[row as usize]).push(other);
            self.count.fetch_add(1, Relaxed);
        }
    }

    fn too_many(&self) -> bool {
        self.count.load(Relaxed) > MOST_EDGES
    }
}

/// Collects the pairs of one row from a tree.
struct Around<'a>(&'a Pairs<'a>, u32);

impl Visitor for Around<'_> {
    fn limit(&self) -> f64 {
        self.0.limit
    }

    fn take(&mut self, other: Neighbour) {
        if self.1 < other.row {
            self.0.add(self.1, other);
        }
    }

    fn ignores(&self, _: usize) -> bool {
        self.0.too_many()
    }
}

/// Collects the pairs from the kernel.
struct Swept<'a>(&'a Pairs<'a>, Limits);

impl Sink for Swept<'_> {
    fn limits(&self) -> &Limits {
        &self.1
    }

    fn take(&self, point: u32, row: u32, _: f32) {
        if point < row {
            let separation = self.0.space.separation(point as usize, row as usize);
            self.0.add(point, Neighbour { separation, row });
        }
    }

    fn ignores(&self, _: &[u32], _: &[u32]) -> bool {
        self.0.too_many()
    }
}
