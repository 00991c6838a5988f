//! The operator R ≈ (L + ε)⁻¹ for a graph's normalised Laplacian L, without its constant mode.
//!
//! R is a fixed polynomial in L, the result of a set number of Chebyshev steps. It is therefore
//! exactly linear and symmetric, costs the same for every input and cannot fail to converge. On
//! every eigenvector it is within 9% of the true inverse, which is as good a kernel.

use rayon::prelude::*;
use semigraph_core::memory::{filled, prefetch, with_room};
use semigraph_core::vector::vectorised;
use semigraph_core::{Graph, Progress};
use semigraph_graph::BreadthFirst;

use super::panel::{FloatRow, add_outer, weighted_total};

/// How far a label's influence goes.
#[derive(Debug, Clone, Copy)]
pub(in crate::auto) enum Reach {
    /// A few edges.
    Short,
    /// Across the graph, as far as that is affordable.
    Long,
    /// A few edges, changing sign at each, for networks that join unlike vertices.
    Alternating,
}

/// R for one graph. Panels hold the vertices in breadth-first order, which keeps neighbours close
/// in memory.
pub(super) struct Smoother {
    /// Where each vertex stands in a panel.
    places: Vec<u32>,
    offsets: Vec<usize>,
    /// The entries of I − L.
    arcs: Vec<(u32, f32)>,
    /// The unit vector D^½ 1, on which L is zero.
    constant_mode: Vec<f32>,
    steps: usize,
}

/// The steps of [`Reach::Long`] on all but long, thin graphs; they give ε = 0.005.
pub(in crate::auto) const USUAL_STEPS: usize = 32;
const SHORT_STEPS: usize = 8;
/// Steps × arcs beyond which a long graph gets no more steps.
const STEP_BUDGET: usize = 40_000_000;
const MOST_STEPS: usize = 512;
/// ε × steps², which sets the polynomial's distance from the inverse.
const ACCURACY: f64 = 5.12;
const BLOCK_ROWS: usize = 16_384;
/// How many arcs ahead a sweep starts loading rows.
const LOOKAHEAD: usize = 32;

impl Smoother {
    /// Where a vertex's volume exceeds its degree, a loop makes up the rest.
    pub(super) fn new(graph: &Graph, volumes: &[f64], reach: Reach) -> Self {
        let mut search = BreadthFirst::new(graph, &[]);
        let order: Vec<usize> = std::iter::from_fn(|| search.expand_or_jump()).collect();
        let (places, depth) = (search.places().to_vec(), search.depth() as usize);
        let roots: Vec<f64> = volumes.iter().copied().map(f64::sqrt).collect();
        let largest = roots.iter().copied().fold(f64::MIN_POSITIVE, f64::max);
        let squares = roots.iter().map(|root| (root / largest).powi(2));
        let length = largest * squares.sum::<f64>().max(1.0).sqrt();
        // Flushing tiny values keeps slow subnormal numbers out of the sweeps.
        let single = |value: f64| if value > 1e-12 { value as f32 } else { 0.0 };
        let is_alternating = matches!(reach, Reach::Alternating);
        let sign = if is_alternating { -1.0 } else { 1.0 };
        let (mut offsets, mut arcs) = (vec![0], with_room(graph.arcs() + order.len() + LOOKAHEAD));
        for &vertex in &order {
            arcs.extend(graph.arcs_of(vertex).map(|(target, weight)| {
                let entry = weight / roots[vertex] / roots[target];
                (places[target], sign * single(entry))
            }));
            let stays = 1.0 - graph.weights(vertex).iter().sum::<f64>() / volumes[vertex];
            arcs.extend((stays > 1e-6).then_some((places[vertex], stays as f32)));
            offsets.push(arcs.len());
        }
        arcs.extend([(0, 0.0); LOOKAHEAD]);
        let affordable = (STEP_BUDGET / graph.arcs().max(1)).clamp(USUAL_STEPS, MOST_STEPS);
        let mode = |&vertex: &usize| f32::from(!is_alternating) * single(roots[vertex] / length);
        Self {
            constant_mode: order.iter().map(mode).collect(),
            steps: match reach {
                Reach::Short | Reach::Alternating => SHORT_STEPS,
                Reach::Long => (2 * depth).clamp(USUAL_STEPS, affordable),
            },
            places,
            offsets,
            arcs,
        }
    }

    pub(super) fn vertices(&self) -> usize {
        self.places.len()
    }

    /// Where `vertex` stands in a panel.
    pub(super) fn place(&self, vertex: usize) -> usize {
        self.places[vertex] as usize
    }

    /// R × `panel`.
    pub(super) fn apply(&self, mut panel: Vec<FloatRow>, progress: &dyn Progress) -> Vec<FloatRow> {
        remove_mode(&mut panel, &self.constant_mode);
        let radius = 1.0 / (1.0 + self.shift());
        let mut previous = filled(FloatRow::default(), panel.len());
        let first = |source: &FloatRow| FloatRow(source.0.map(|value| value * radius as f32));
        let mut current = with_room(panel.len());
        current.extend(panel.iter().map(first));
        let mut momentum = 2.0;
        for _ in 1..self.steps {
            progress.stop_if_cancelled();
            momentum = 1.0 / (1.0 - radius * radius * momentum / 4.0);
            let factors = [(momentum * radius) as f32, (1.0 - momentum) as f32];
            self.step(&mut previous, &panel, &current, factors);
            std::mem::swap(&mut previous, &mut current);
        }
        // R would magnify what rounding has put back of the constant mode.
        remove_mode(&mut current, &self.constant_mode);
        current
    }

    /// Writes (L + ε) × `panel` to `result`.
    pub(super) fn apply_inverse(&self, panel: &[FloatRow], result: &mut [FloatRow]) {
        result.copy_from_slice(panel);
        self.step(result, panel, panel, [-1.0, 2.0 + self.shift() as f32]);
    }

    /// The passes over the arcs in one product.
    pub(super) fn steps(&self) -> usize {
        self.steps
    }

    /// ε.
    fn shift(&self) -> f64 {
        ACCURACY / (self.steps * self.steps) as f64
    }

    fn step(
        &self,
        next: &mut [FloatRow],
        sources: &[FloatRow],
        current: &[FloatRow],
        factors: [f32; 2],
    ) {
        let blocks = next.par_chunks_mut(BLOCK_ROWS).enumerate();
        blocks.for_each(|(number, block)| {
            let first = number * BLOCK_ROWS;
            let (offsets, sources) = (&self.offsets[first..], &sources[first..]);
            vectorised(
                #[inline(always)]
                || sweep(block, offsets, &self.arcs, sources, current, factors),
            );
        });
    }
}

/// Removes from each column its component along the unit vector `mode`.
fn remove_mode(panel: &mut [FloatRow], mode: &[f32]) {
    add_outer(panel, mode, weighted_total(panel, mode), -1.0);
}

/// One Chebyshev step on a `block` of rows, which holds the previous iterate and gets the next.
#[inline(always)]
fn sweep(
    block: &mut [FloatRow],
    offsets: &[usize],
    arcs: &[(u32, f32)],
    sources: &[FloatRow],
    current: &[FloatRow],
    [forward, backward]: [f32; 2],
) {
    for ((row, source), span) in block.iter_mut().zip(sources).zip(offsets.windows(2)) {
        let mut sums = source.0;
        let coming = &arcs[span[0] + LOOKAHEAD..];
        for (&(target, weight), coming) in arcs[span[0]..span[1]].iter().zip(coming) {
            prefetch(current, coming.0 as usize);
            for (sum, value) in sums.iter_mut().zip(&current[target as usize].0) {
                *sum += weight * value;
            }
        }
        for (value, sum) in row.0.iter_mut().zip(&sums) {
            *value = forward * sum + backward * *value;
        }
    }
}
