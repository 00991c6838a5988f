//! The operator R ≈ (L + ε)⁻¹ for a graph's normalised Laplacian L, without its constant mode.
//!
//! R is a fixed polynomial in L, the result of a set number of Chebyshev steps. It is therefore
//! exactly linear and symmetric, costs the same for every input and cannot fail to converge. On
//! every eigenvector it is within 9% of the true inverse, which is as good a kernel.

use rayon::prelude::*;
use semigraph_core::Graph;
use semigraph_core::memory::{prefetch, with_room};

/// How many columns are smoothed together. Columns never mix, so their grouping changes no bit.
pub(super) const LANES: usize = 16;

/// One row of a panel of columns, on a cache line of its own.
#[derive(Debug, Clone, Copy, Default)]
#[repr(align(64))]
pub(super) struct Lanes(pub(super) [f32; LANES]);

/// How far a label's influence goes.
#[derive(Debug, Clone, Copy)]
pub(super) enum Reach {
    /// A few edges.
    Short,
    /// Across the graph, as far as that is affordable.
    Long,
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
pub(super) const USUAL_STEPS: usize = 32;
const SHORT_STEPS: usize = 8;
/// Steps × arcs beyond which a long graph gets no more steps.
const STEP_BUDGET: usize = 100_000_000;
const MOST_STEPS: usize = 512;
/// ε × steps², which sets the polynomial's distance from the inverse.
const ACCURACY: f64 = 5.12;
const BLOCK_ROWS: usize = 16_384;
/// How many arcs ahead a sweep starts loading rows.
const LOOKAHEAD: usize = 32;

impl Smoother {
    pub(super) fn new(graph: &Graph, reach: Reach) -> Self {
        let (order, depth) = breadth_first(graph);
        let mut places = vec![0; order.len()];
        for (place, &vertex) in (0..).zip(&order) {
            places[vertex] = place;
        }
        let roots: Vec<f64> = graph.degrees().into_iter().map(f64::sqrt).collect();
        let length = faer::ColRef::from_slice(&roots)
            .norm_l2()
            .max(f64::MIN_POSITIVE);
        // Flushing tiny values keeps slow subnormal numbers out of the sweeps.
        let single = |value: f64| if value > 1e-12 { value as f32 } else { 0.0 };
        let (mut offsets, mut arcs) = (vec![0], with_room(graph.arcs() + LOOKAHEAD));
        for &vertex in &order {
            arcs.extend(graph.arcs_of(vertex).map(|(target, weight)| {
                (
                    places[target],
                    single(weight / roots[vertex] / roots[target]),
                )
            }));
            offsets.push(arcs.len());
        }
        arcs.extend([(0, 0.0); LOOKAHEAD]);
        let affordable = (STEP_BUDGET / graph.arcs().max(1)).clamp(USUAL_STEPS, MOST_STEPS);
        Self {
            constant_mode: order
                .iter()
                .map(|&vertex| single(roots[vertex] / length))
                .collect(),
            steps: match reach {
                Reach::Short => SHORT_STEPS,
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
    pub(super) fn apply(&self, mut panel: Vec<Lanes>) -> Vec<Lanes> {
        remove_mode(&mut panel, |place| self.constant_mode[place]);
        let radius = 1.0 / (1.0 + ACCURACY / (self.steps * self.steps) as f64);
        let mut previous = zero_panel(panel.len());
        let first = |source: &Lanes| Lanes(source.0.map(|value| value * radius as f32));
        let mut current = with_room(panel.len());
        current.extend(panel.iter().map(first));
        let mut momentum = 2.0;
        for _ in 1..self.steps {
            momentum = 1.0 / (1.0 - radius * radius * momentum / 4.0);
            let factors = [(momentum * radius) as f32, (1.0 - momentum) as f32];
            let blocks = previous.par_chunks_mut(BLOCK_ROWS).enumerate();
            blocks.for_each(|(number, block)| {
                pulp::Arch::new().dispatch(Sweep {
                    offsets: &self.offsets[number * BLOCK_ROWS..],
                    arcs: &self.arcs,
                    sources: &panel[number * BLOCK_ROWS..],
                    current: &current,
                    factors,
                    block,
                });
            });
            std::mem::swap(&mut previous, &mut current);
        }
        // R would magnify what rounding has put back of the constant mode.
        remove_mode(&mut current, |place| self.constant_mode[place]);
        current
    }
}

pub(super) fn zero_panel(vertices: usize) -> Vec<Lanes> {
    let mut panel = with_room(vertices);
    panel.resize(vertices, Lanes::default());
    panel
}

/// Removes from each column its component along the unit vector `mode`.
pub(super) fn remove_mode(panel: &mut [Lanes], mode: impl Fn(usize) -> f32) {
    let mut amounts = [0.0; LANES];
    for (place, row) in panel.iter().enumerate() {
        let weight = f64::from(mode(place));
        for (amount, value) in amounts.iter_mut().zip(row.0) {
            *amount += weight * f64::from(value);
        }
    }
    let amounts = amounts.map(|amount| amount as f32);
    for (place, row) in panel.iter_mut().enumerate() {
        let weight = mode(place);
        for (value, amount) in row.0.iter_mut().zip(amounts) {
            *value -= weight * amount;
        }
    }
}

/// One Chebyshev step on a block of rows, which holds the previous iterate and gets the next.
struct Sweep<'a> {
    offsets: &'a [usize],
    arcs: &'a [(u32, f32)],
    sources: &'a [Lanes],
    current: &'a [Lanes],
    factors: [f32; 2],
    block: &'a mut [Lanes],
}

impl pulp::WithSimd for Sweep<'_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: pulp::Simd>(self, _: S) {
        let [forward, backward] = self.factors;
        let rows = self.block.iter_mut().zip(self.sources);
        for ((row, source), span) in rows.zip(self.offsets.windows(2)) {
            let mut sums = source.0;
            let coming = &self.arcs[span[0] + LOOKAHEAD..];
            for (&(target, weight), coming) in self.arcs[span[0]..span[1]].iter().zip(coming) {
                prefetch(self.current, coming.0 as usize);
                for (sum, value) in sums.iter_mut().zip(&self.current[target as usize].0) {
                    *sum += weight * value;
                }
            }
            for (value, sum) in row.0.iter_mut().zip(&sums) {
                *value = forward * sum + backward * *value;
            }
        }
    }
}

/// The vertices in breadth-first order, and the most edges between one and its component's first.
fn breadth_first(graph: &Graph) -> (Vec<usize>, usize) {
    let mut levels = vec![None; graph.vertices()];
    let mut order = Vec::with_capacity(graph.vertices());
    let mut unvisited = 0..graph.vertices();
    for next in 0..graph.vertices() {
        if next == order.len() {
            order.extend(unvisited.find(|&vertex| levels[vertex].is_none()));
        }
        let level = *levels[order[next]].get_or_insert(0);
        for &other in graph.neighbours(order[next]) {
            if levels[other as usize].is_none() {
                levels[other as usize] = Some(level + 1);
                order.push(other as usize);
            }
        }
    }
    (order, levels.into_iter().flatten().max().unwrap_or(0))
}
