//! Averages of points over the neighbours in a graph.

use std::convert::identity;

use itertools::Itertools;
use semigraph_core::vector::vectorised;
use semigraph_core::{Graph, Progress};

use super::Points;
use super::points::LINE;

/// A sparse matrix with a row and a column per vertex.
#[derive(Debug)]
pub(in crate::auto) struct Averaging {
    offsets: Vec<usize>,
    arcs: Vec<(u32, f32)>,
}

/// So many values of a table stay in the last-level cache.
const CACHED_VALUES: usize = 1 << 21;

impl Averaging {
    /// D⁻¹A: the mean over a vertex's neighbours, or zero if it has none.
    pub fn mean(graph: &Graph) -> Self {
        let mut averaging = Self::sum(&[(graph, 1.0)], 0.0);
        averaging.rescale(|own, _| own.recip());
        averaging
    }

    /// D^−½ B D^−½, where B sums `graphs` times their factors and loops of weight `own`. Each graph's
    /// weights are taken relative to their mean.
    pub fn symmetric(graphs: &[(&Graph, f64)], own: f32) -> Self {
        let mut averaging = Self::sum(graphs, own);
        averaging.rescale(|own, other| (own * other).sqrt().recip());
        averaging
    }

    /// It times `points`.
    pub fn times(&self, points: &Points) -> Points {
        let mut result = Points::from_fn(points.rows(), points.width(), &|_, _| ());
        self.step(points, points, 0.0, &mut result);
        result
    }

    /// Personalised PageRank: `steps` times, average and then take the share `restart` from `start`.
    pub fn spread(&self, start: &Points, walk: (f32, usize), progress: &dyn Progress) -> Points {
        // A few columns at a time, which stay in the cache through all the steps.
        let width = (CACHED_VALUES / start.rows() / LINE).max(1) * LINE;
        let spread_from = |first: usize| {
            let count = width.min(start.width() - first);
            let part = Points::from_fn(start.rows(), count, &|row, slots| {
                slots.copy_from_slice(&start.row(row)[first..first + count]);
            });
            self.spread_with(&part, walk, identity, progress)
        };
        let parts = (0..start.width())
            .step_by(width)
            .map(spread_from)
            .collect_vec();
        Points::joined(&parts.iter().map(|part| (part, usize::MAX)).collect_vec())
    }

    /// The same, where `between` changes the points after each step.
    pub fn spread_with(
        &self,
        start: &Points,
        (restart, steps): (f32, usize),
        between: fn(Points) -> Points,
        progress: &dyn Progress,
    ) -> Points {
        let (mut current, mut next) = (start.clone(), start.clone());
        for _ in 0..steps {
            progress.stop_if_cancelled();
            self.step(&current, start, restart, &mut next);
            (current, next) = (between(next), current);
        }
        current
    }

    fn step(&self, current: &Points, start: &Points, restart: f32, next: &mut Points) {
        next.change(&|row, sums| {
            let arcs = &self.arcs[self.offsets[row]..self.offsets[row + 1]];
            vectorised(
                #[inline(always)]
                || {
                    // The next row's neighbours lie anywhere in memory.
                    let coming = self.offsets[row + 1]
                        ..*self.offsets.get(row + 2).unwrap_or(&self.arcs.len());
                    (self.arcs[coming].iter().take(32))
                        .for_each(|arc| current.prefetch(arc.0 as usize));
                    let done = add_up::<64>(arcs, current, sums, 0);
                    let done = add_up::<LINE>(arcs, current, sums, done);
                    let done = add_up::<8>(arcs, current, sums, done);
                    add_up::<1>(arcs, current, sums, done);
                    for (sum, start) in sums.iter_mut().zip(start.row(row)) {
                        *sum += restart * (start - *sum);
                    }
                },
            );
        });
    }

    fn sum(graphs: &[(&Graph, f64)], own: f32) -> Self {
        let factor = |(graph, factor): &(&Graph, f64)| {
            let arcs = graph.arcs() as f64;
            let weights = (0..graph.vertices()).flat_map(|vertex| graph.weights(vertex));
            factor / weights.map(|weight| weight / arcs).sum::<f64>()
        };
        let factors: Vec<f64> = graphs.iter().map(factor).collect();
        let (mut offsets, mut arcs) = (vec![0], Vec::new());
        for vertex in 0..graphs[0].0.vertices() {
            arcs.extend((own > 0.0).then_some((vertex as u32, own)));
            for ((graph, _), factor) in graphs.iter().zip(&factors) {
                // The floor keeps slow subnormal numbers out of the products.
                let arc =
                    |(to, weight): (usize, f64)| (to as u32, (weight * factor).max(1e-9) as f32);
                arcs.extend(graph.arcs_of(vertex).map(arc));
            }
            offsets.push(arcs.len());
        }
        Self { offsets, arcs }
    }

    /// Multiplies each arc by a `factor` of the degrees at its two ends.
    fn rescale(&mut self, factor: fn(f32, f32) -> f32) {
        let spans = || self.offsets.windows(2).map(|span| span[0]..span[1]);
        let degree = |span: std::ops::Range<usize>| self.arcs[span].iter().map(|arc| arc.1).sum();
        let degrees: Vec<f32> = spans().map(degree).collect();
        for (span, &own) in spans().zip(&degrees) {
            for (to, weight) in &mut self.arcs[span] {
                *weight *= factor(own, degrees[*to as usize]);
            }
        }
    }
}

/// Sums the neighbours' columns from `first` on, `N` at a time in registers, and returns where it stopped.
#[inline(always)]
fn add_up<const N: usize>(
    arcs: &[(u32, f32)],
    points: &Points,
    sums: &mut [f32],
    mut first: usize,
) -> usize {
    while first + N <= sums.len() {
        let mut lanes = [0.0; N];
        for &(to, weight) in arcs {
            let values = &points.row(to as usize)[first..first + N];
            (lanes.iter_mut().zip(values)).for_each(|(lane, value)| *lane += weight * value);
        }
        sums[first..first + N].copy_from_slice(&lanes);
        first += N;
    }
    first
}
