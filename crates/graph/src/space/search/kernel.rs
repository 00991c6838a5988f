//! The matrix product at the heart of the search, fused with selection: estimates are compared with
//! their limits as they are computed, and only the few that pass are handed on.

use rayon::prelude::*;
use semigraph_core::vector::InstructionSet;

use super::points::{Form, Points};
use super::scrambled;
use super::simd::SearchSimd;
use super::sink::{Limits, Sink};

/// The targets that are compared with a query at once.
pub(super) const PANEL: usize = 64;
/// The targets that one task packs; their panels stay in the second-level cache.
pub(super) const BLOCK: usize = 4 * PANEL;

/// Whose limits a pair is held against.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Sides {
    Query,
    /// The target's too, so that one product serves both.
    Both,
    /// Nothing is offered. The query's limit falls to an estimate that so many targets are within.
    Tighten(usize),
}

/// Offers each of `queries` every one of `targets`, on all threads.
pub(super) fn sweep_all(
    (points, queries): (&Points, &[u32]),
    (others, targets): (&Points, &[u32]),
    sink: &dyn Sink,
) {
    // In sorted data every target would otherwise be nearer than the one before.
    let blocks = scrambled(targets.chunks(BLOCK).collect(), 0);
    blocks.into_par_iter().for_each(|targets| {
        let block = Block::new(others, targets);
        let shares = queries.par_chunks(16 * PANEL);
        shares.for_each(|queries| block.sweep(points, queries, Sides::Query, sink));
    });
}

/// Targets, packed for the kernel.
pub(super) struct Block<'a>(Vec<Panel<'a>>);

impl<'a> Block<'a> {
    pub(super) fn new(points: &Points, targets: &'a [u32]) -> Self {
        let panel = |targets| Panel::new(points, targets);
        Self(targets.chunks(PANEL).map(panel).collect())
    }

    /// Offers `sink` every pair of one of `queries` and one target.
    pub(super) fn sweep(&self, points: &Points, queries: &[u32], sides: Sides, sink: &dyn Sink) {
        let sweep = Sweep {
            points,
            queries,
            panels: &self.0,
            sides,
            sink,
            limits: sink.limits(),
        };
        // The constants are the vectors per pass, chosen to fill the registers.
        match points.layout.instructions {
            #[cfg(target_arch = "x86_64")]
            InstructionSet::V3(lanes) => lanes.vectorize(On::<_, 2, 8>(lanes, sweep)),
            #[cfg(target_arch = "x86_64")]
            InstructionSet::V4(lanes) => lanes.vectorize(On::<_, 4, 4>(lanes, sweep)),
            _ => sweep.run::<_, 2, 8>(pulp::Scalar128b),
        }
    }
}

/// A sweep for pulp to run. A closure would not be inlined, and so not use the instruction set.
#[cfg(target_arch = "x86_64")]
struct On<'a, L, const DENSE: usize, const SPARSE: usize>(L, Sweep<'a>);

#[cfg(target_arch = "x86_64")]
impl<L: SearchSimd, const DENSE: usize, const SPARSE: usize> pulp::NullaryFnOnce
    for On<'_, L, DENSE, SPARSE>
{
    type Output = ();

    #[inline(always)]
    fn call(self) {
        self.1.run::<L, DENSE, SPARSE>(self.0);
    }
}

/// One value per target of a panel.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Line([f32; PANEL]);

impl Line {
    const ZERO: Self = Self([0.0; PANEL]);

    #[inline(always)]
    fn vectors<L: SearchSimd>(&self) -> &[L::f32s] {
        bytemuck::cast_slice(&self.0)
    }

    #[inline(always)]
    fn vectors_mut<L: SearchSimd>(&mut self) -> &mut [L::f32s] {
        bytemuck::cast_slice_mut(&mut self.0)
    }

    /// Keeps the lesser value in each place, and never a NaN of `other`.
    #[inline(always)]
    fn lower_to(&mut self, other: &Self) {
        for (own, &other) in self.0.iter_mut().zip(&other.0) {
            *own = if other < *own { other } else { *own };
        }
    }

    /// The least of its values that `count` of them are within.
    #[inline(always)]
    fn bound_on(&self, count: usize) -> f32 {
        let mut ranks = [0_u32; PANEL];
        for &value in &self.0 {
            (ranks.iter_mut().zip(&self.0))
                .for_each(|(rank, &own)| *rank += u32::from(value <= own));
        }
        // Estimates below zero count as zero, and the bits of the others order as they do.
        let bits = |(rank, own): (u32, f32)| match rank >= count as u32 {
            true => own.to_bits().cast_signed().max(0),
            false => f32::INFINITY.to_bits().cast_signed(),
        };
        let least = ranks
            .into_iter()
            .zip(self.0)
            .map(bits)
            .fold(i32::MAX, i32::min);
        f32::from_bits(least.cast_unsigned())
    }

    /// A bit for each value that is within its `limit`, which is given vector by vector.
    #[inline(always)]
    fn within<L: SearchSimd>(&self, lanes: L, limit: impl Fn(usize) -> L::f32s) -> u64 {
        let mut bits = 0;
        for (at, &vector) in self.vectors::<L>().iter().enumerate() {
            bits |= lanes.at_most(vector, limit(at)) << (at * L::F32_LANES);
        }
        bits
    }
}

/// Up to [`PANEL`] targets, column by column.
struct Panel<'a> {
    targets: &'a [u32],
    /// NaN where there is no target, which is within no limit.
    offsets: Line,
    lines: Vec<Line>,
    /// In a sparse layout, the line of each column; unused columns share line 0, which is all zeros.
    line_of: Vec<u32>,
}

impl<'a> Panel<'a> {
    fn new(points: &Points, targets: &'a [u32]) -> Self {
        let columns = points.layout.width();
        let (mut lines, mut line_of) = match points.is_dense() {
            true => (vec![Line::ZERO; columns], Vec::new()),
            false => (vec![Line::ZERO], vec![0; columns]),
        };
        let mut offsets = Line([f32::NAN; PANEL]);
        for (lane, &target) in targets.iter().enumerate() {
            offsets.0[lane] = points.offsets[target as usize];
            points.for_each_word(target, |column, value| {
                let line = line_of.get_mut(column).map_or(column, |line| {
                    if *line == 0 {
                        *line = lines.len() as u32;
                        lines.push(Line::ZERO);
                    }
                    *line as usize
                });
                lines[line].0[lane] = value;
            });
        }
        Self {
            targets,
            offsets,
            lines,
            line_of,
        }
    }

    /// The overlaps of [`TILE`] dense queries with the targets.
    #[inline(always)]
    fn dense_overlaps<L: SearchSimd, const N: usize, const TERM: u8>(
        &self,
        lanes: L,
        queries: [&[f32]; TILE],
        overlaps: &mut [Line; TILE],
    ) {
        let [a, b, c, d] = queries;
        for first in (0..PANEL / L::F32_LANES).step_by(N) {
            let mut sums = [[lanes.splat_f32s(0.0); N]; TILE];
            for ((((line, a), b), c), d) in self.lines.iter().zip(a).zip(b).zip(c).zip(d) {
                let (targets, values) = (&line.vectors::<L>()[first..][..N], [*a, *b, *c, *d]);
                for query in 0..TILE {
                    let value = lanes.splat_f32s(values[query]);
                    for at in 0..N {
                        sums[query][at] =
                            add_term::<L, TERM>(lanes, value, targets[at], sums[query][at]);
                    }
                }
            }
            for query in 0..TILE {
                overlaps[query].vectors_mut::<L>()[first..][..N].copy_from_slice(&sums[query]);
            }
        }
    }

    /// The overlaps of one sparse query with the targets; its zeros cost nothing.
    #[inline(always)]
    fn sparse_overlaps<L: SearchSimd, const N: usize, const TERM: u8>(
        &self,
        lanes: L,
        points: &Points,
        query: u32,
        overlaps: &mut Line,
    ) {
        for first in (0..PANEL / L::F32_LANES).step_by(N) {
            let mut sums = [lanes.splat_f32s(0.0); N];
            for (&column, &value) in points.places(query).iter().zip(points.words(query)) {
                let line = &self.lines[self.line_of[column as usize] as usize];
                let (targets, value) =
                    (&line.vectors::<L>()[first..][..N], lanes.splat_f32s(value));
                for at in 0..N {
                    sums[at] = add_term::<L, TERM>(lanes, value, targets[at], sums[at]);
                }
            }
            overlaps.vectors_mut::<L>()[first..][..N].copy_from_slice(&sums);
        }
    }
}

/// What an overlap sums. A const parameter cannot be an enum.
const PRODUCTS: u8 = 0;
const PAIRS: u8 = 1;
const MINIMA: u8 = 2;

#[inline(always)]
fn add_term<L: SearchSimd, const TERM: u8>(
    lanes: L,
    a: L::f32s,
    b: L::f32s,
    sum: L::f32s,
) -> L::f32s {
    match TERM {
        PRODUCTS => lanes.mul_add_f32s(a, b, sum),
        PAIRS => lanes.add_pair_products(a, b, sum),
        _ => lanes.add_f32s(lanes.min_f32s(a, b), sum),
    }
}

/// The dense queries that share each load of a panel.
const TILE: usize = 4;

struct Sweep<'a> {
    panels: &'a [Panel<'a>],
    points: &'a Points,
    queries: &'a [u32],
    sides: Sides,
    sink: &'a dyn Sink,
    limits: &'a Limits,
}

impl Sweep<'_> {
    #[inline(always)]
    fn run<L: SearchSimd, const DENSE: usize, const SPARSE: usize>(&self, lanes: L) {
        match self.points.layout {
            layout if layout.paired => self.sum::<L, DENSE, SPARSE, PAIRS>(lanes),
            layout if layout.form == Form::SparseMinima => {
                self.sum::<L, DENSE, SPARSE, MINIMA>(lanes)
            }
            _ => self.sum::<L, DENSE, SPARSE, PRODUCTS>(lanes),
        }
    }

    #[inline(always)]
    fn sum<L: SearchSimd, const DENSE: usize, const SPARSE: usize, const TERM: u8>(
        &self,
        lanes: L,
    ) {
        let points = self.points;
        let mut overlaps = [Line::ZERO; TILE];
        let mut limits = Line([f32::NEG_INFINITY; PANEL]);
        let mut least = Vec::new();
        for queries in self.queries.chunks(2 * PANEL) {
            if let Sides::Tighten(_) = self.sides {
                least.resize(queries.len(), Line([f32::INFINITY; PANEL]));
            }
            for panel in self.panels {
                if self.sink.ignores(queries, panel.targets) {
                    continue;
                }
                if self.sides == Sides::Both {
                    for (limit, &target) in limits.0.iter_mut().zip(panel.targets) {
                        *limit = self.limits.of(target);
                    }
                }
                let mut least = least.iter_mut();
                for tile in queries.chunks(TILE) {
                    if points.is_dense() {
                        let mut values = [points.words(tile[0]); TILE];
                        for (values, &query) in values.iter_mut().zip(tile).skip(1) {
                            *values = points.words(query);
                        }
                        panel.dense_overlaps::<L, DENSE, TERM>(lanes, values, &mut overlaps);
                    }
                    for (&query, overlaps) in tile.iter().zip(&mut overlaps) {
                        if !points.is_dense() {
                            panel
                                .sparse_overlaps::<L, SPARSE, TERM>(lanes, points, query, overlaps);
                        }
                        let any = self.estimate::<L, TERM>(lanes, query, panel, overlaps, &limits);
                        if let Some(least) = least.next() {
                            least.lower_to(overlaps);
                        } else if any {
                            self.select(lanes, query, panel, overlaps, &mut limits);
                        }
                    }
                }
            }
            if let Sides::Tighten(count) = self.sides {
                for (&query, least) in queries.iter().zip(least.drain(..)) {
                    self.limits.lower(query, least.bound_on(count));
                }
            }
        }
    }

    /// Turns a query's overlaps into estimates, and tells whether any is within a limit.
    #[inline(always)]
    fn estimate<L: SearchSimd, const TERM: u8>(
        &self,
        lanes: L,
        query: u32,
        panel: &Panel,
        estimates: &mut Line,
        limits: &Line,
    ) -> bool {
        let own = lanes.splat_f32s(self.points.offsets[query as usize]);
        let limit = lanes.splat_f32s(self.limits.of(query));
        let mut any = 0;
        for (at, slot) in estimates.vectors_mut::<L>().iter_mut().enumerate() {
            let overlap = match TERM {
                PAIRS => lanes.to_floats(*slot),
                _ => *slot,
            };
            let offsets = lanes.add_f32s(own, panel.offsets.vectors::<L>()[at]);
            *slot = lanes.mul_add_f32s(lanes.splat_f32s(-2.0), overlap, offsets);
            any |= lanes.at_most(*slot, lanes.max_f32s(limit, limits.vectors::<L>()[at]));
        }
        any != 0
    }

    /// Hands on the estimates that are within a limit.
    #[inline(always)]
    fn select<L: SearchSimd>(
        &self,
        lanes: L,
        query: u32,
        panel: &Panel,
        estimates: &Line,
        limits: &mut Line,
    ) {
        let limit = lanes.splat_f32s(self.limits.of(query));
        let mut for_query = estimates.within(lanes, |_| limit);
        let mut for_targets = estimates.within(lanes, |at| limits.vectors::<L>()[at]);
        while for_query != 0 {
            let lane = for_query.trailing_zeros() as usize;
            self.sink
                .take(query, panel.targets[lane], estimates.0[lane]);
            let limit = lanes.splat_f32s(self.limits.of(query));
            for_query &= (for_query - 1) & estimates.within(lanes, |_| limit);
        }
        while for_targets != 0 {
            let lane = for_targets.trailing_zeros() as usize;
            self.sink
                .take(panel.targets[lane], query, estimates.0[lane]);
            limits.0[lane] = self.limits.of(panel.targets[lane]);
            for_targets &= for_targets - 1;
        }
    }
}
