//! The diffusion kernel of a graph.

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use semigraph_core::memory::filled;
use semigraph_core::vector::vectorised;
use semigraph_core::{Graph, Progress};

use super::panel::{
    FloatRow, LANES, MOST_ITERATIONS, Operator, add_outer, by_panels, combine, conjugate_gradients,
    weighted_total,
};
use super::smoother::{Reach, Smoother};
use crate::auto::space::every_row;
use crate::communities::Coarsening;
use crate::communities::sums::Sums;

/// The covariance (L + ε)⁻², rescaled to a correlation and centred.
///
/// Without the rescaling, labels in small or loosely attached clusters would count for more than
/// the others.
pub(in crate::auto) struct GraphKernel {
    smoother: Smoother,
    /// A row's value is a weighted sum over some vertices of the smoother's graph: these are its terms.
    offsets: Vec<usize>,
    terms: Vec<Term>,
    /// For each place in a panel, its weight in the mean of all rows.
    means: Vec<f32>,
}

#[derive(Clone, Copy)]
struct Term {
    place: u32,
    weight: f32,
    /// The shares of a row's terms add up to one.
    share: f32,
}

/// On a graph of at most so many vertices, the exact solution is quick enough.
const SMALL: usize = 5000;
/// The smooth part of the solution hardly shows in the residual, so that must get small.
const TOLERANCE: f64 = 1e-3;

/// How many random columns estimate the variances; small graphs can afford more.
pub(in crate::auto) fn variance_columns(vertices: usize) -> usize {
    (400_000 / vertices.max(1))
        .clamp(32, 256)
        .next_multiple_of(2 * LANES)
}

impl GraphKernel {
    /// The kernel on the graph's own vertices.
    pub fn new(graph: &Graph, reach: Reach, progress: &dyn Progress) -> Self {
        let smoother = Smoother::new(graph, &graph.degrees(), reach);
        let term = |row| Term {
            place: smoother.place(row) as u32,
            weight: 1.0,
            share: 1.0,
        };
        let terms = (0..graph.vertices()).map(term).collect();
        Self::rescaled(smoother, (0..=graph.vertices()).collect(), terms, progress)
    }

    /// The kernel on a coarser graph. A row takes the mean over the groups of its neighbours, which
    /// mends most of what the grouping got wrong.
    pub fn coarse(graph: &Graph, coarsening: &Coarsening, progress: &dyn Progress) -> Self {
        let Coarsening {
            groups, volumes, ..
        } = coarsening;
        let smoother = Smoother::new(&coarsening.graph, volumes, Reach::Long);
        // The normalised Laplacian holds values times the roots of the volumes.
        let scales: Vec<f32> = volumes.iter().map(|it| it.sqrt().recip() as f32).collect();
        let (mut offsets, mut terms, mut sums) = (vec![0], Vec::new(), Sums::new(volumes.len()));
        for row in 0..graph.vertices() {
            let degree: f64 = graph.weights(row).iter().sum();
            sums.add_all((graph.arcs_of(row)).map(|(other, weight)| (groups[other], weight)));
            sums.drain(|group, weight| {
                let (group, share) = (group as usize, (weight / degree) as f32);
                terms.push(Term {
                    place: smoother.place(group) as u32,
                    weight: share * scales[group],
                    share,
                });
            });
            offsets.push(terms.len());
        }
        Self::rescaled(smoother, offsets, terms, progress)
    }

    fn rescaled(
        smoother: Smoother,
        offsets: Vec<usize>,
        terms: Vec<Term>,
        progress: &dyn Progress,
    ) -> Self {
        let mut kernel = Self {
            means: vec![0.0; smoother.vertices()],
            smoother,
            offsets,
            terms,
        };
        let (variances, rows) = (kernel.variances(progress), kernel.rows() as f32);
        for (&[start, end], variance) in kernel.offsets.array_windows().zip(variances) {
            let scale = if variance > 0.0 {
                variance.sqrt().recip()
            } else {
                0.0
            };
            for term in &mut kernel.terms[start..end] {
                term.weight *= scale;
                kernel.means[term.place as usize] += term.weight / rows;
            }
        }
        kernel
    }

    /// Each row's variance: exact on a small graph, otherwise estimated from R times random signs.
    fn variances(&self, progress: &dyn Progress) -> Vec<f32> {
        let (vertices, rows) = (self.smoother.vertices(), every_row(self.rows()));
        let columns = variance_columns(rows.len());
        let is_exact = vertices <= columns;
        let size = (columns as f32).sqrt().recip();
        let squares = by_panels(vertices, columns.min(vertices), &|span| {
            let mut random = Xoshiro256PlusPlus::seed_from_u64(span.start as u64);
            let row = |place: usize| {
                let signs: u32 = random.random();
                FloatRow(std::array::from_fn(|lane| match is_exact {
                    true => f32::from(place == span.start + lane),
                    false => ((signs >> lane & 1) as f32 * 2.0 - 1.0) * size,
                }))
            };
            let panel = (self.smoother).apply((0..vertices).map(row).collect(), progress);
            let square = |row: &FloatRow| row.0.iter().map(|value| value * value).sum::<f32>();
            let of_block = |rows| self.gathered(rows, &panel, FloatRow::default());
            rows.chunks(1024)
                .flat_map(of_block)
                .map(|row| square(&row))
                .collect()
        });
        (0..rows.len())
            .map(|row| squares.iter().map(|panel| panel[row]).sum())
            .collect()
    }

    #[inline(always)]
    fn terms(&self, row: u32) -> &[Term] {
        &self.terms[self.offsets[row as usize]..self.offsets[row as usize + 1]]
    }

    /// A panel of every vertex, to which each of `centres` adds its entry times the `factor` of each term.
    fn scattered(
        &self,
        centres: &[u32],
        entries: &[FloatRow],
        factor: fn(&Term) -> f32,
    ) -> Vec<FloatRow> {
        let mut panel = filled(FloatRow::default(), self.smoother.vertices());
        for (&centre, entry) in centres.iter().zip(entries) {
            for term in self.terms(centre) {
                panel[term.place as usize].add(factor(term), entry);
            }
        }
        panel
    }

    /// The values of `rows` under a `panel` of every vertex, less `mean`.
    fn gathered(&self, rows: &[u32], panel: &[FloatRow], mean: FloatRow) -> Vec<FloatRow> {
        let mut values = filled(FloatRow(mean.0.map(|it| -it)), rows.len());
        vectorised(
            #[inline(always)]
            || {
                for (value, &row) in values.iter_mut().zip(rows) {
                    let mut sum = *value;
                    for term in self.terms(row) {
                        sum.add(term.weight, &panel[term.place as usize]);
                    }
                    *value = sum;
                }
            },
        );
        values
    }
}

impl Operator for GraphKernel {
    fn rows(&self) -> usize {
        self.offsets.len() - 1
    }

    fn times(
        &self,
        rows: &[u32],
        centres: &[u32],
        entries: &[FloatRow],
        progress: &dyn Progress,
    ) -> Vec<FloatRow> {
        let mut panel = self.scattered(centres, entries, |term| term.weight);
        let total = weighted_total(entries, &vec![1.0; entries.len()]);
        add_outer(&mut panel, &self.means, total, -1.0);
        let panel = (self.smoother).apply(self.smoother.apply(panel, progress), progress);
        self.gathered(rows, &panel, weighted_total(&panel, &self.means))
    }

    /// The prior's precision (L + ε)² is sparse, and each label adds to its diagonal: it counts as
    /// its share of a label at each of its terms. More labels therefore take fewer iterations.
    fn regress(
        &self,
        centres: &[u32],
        seen: &[FloatRow],
        values: &[FloatRow],
        noise: f32,
        progress: &dyn Progress,
    ) -> Vec<FloatRow> {
        let mut diagonal =
            self.scattered(centres, seen, |term| term.weight * term.weight / term.share);
        let mut between = diagonal.clone();
        combine(&mut diagonal, &between, &between, |_, own, _, _| {
            own + noise
        });
        let mut times = |panel: &[FloatRow], result: &mut [FloatRow]| {
            self.smoother.apply_inverse(panel, &mut between);
            self.smoother.apply_inverse(&between, result);
            combine(result, panel, &diagonal, |_, own, value, diagonal| {
                noise * own + (diagonal - noise) * value
            });
        };
        let right = self.scattered(centres, values, |term| term.weight);
        let panel = conjugate_gradients(&mut times, &diagonal, right, TOLERANCE, progress);
        self.gathered(&every_row(self.rows()), &panel, FloatRow::default())
    }

    fn is_regression_cheaper(&self, labels: usize, panels: usize) -> bool {
        let vertices = self.smoother.vertices();
        let iterations = (20 + 6 * (vertices / labels).isqrt()).min(MOST_ITERATIONS);
        // An iteration also passes over five panels, and folds judge a fit less well.
        vertices > SMALL && 3 * panels * iterations < labels.div_ceil(LANES) * self.smoother.steps()
    }
}

#[cfg(test)]
mod tests {
    use semigraph_graph::algebra::Matrix;

    use super::*;
    use crate::auto::learners::process::Kernel;

    /// A square lattice, whose values fall off with the distance.
    #[test]
    fn the_coarse_kernel_is_symmetric_centred_and_like_the_whole_one() {
        let right = (0..1600)
            .filter(|at| at % 40 < 39)
            .map(|at| (at, at + 1, 1.0));
        let down = (0..1560).map(|at| (at, at + 40, 1.0));
        let graph = Graph::undirected(1600, right.chain(down)).unwrap();
        let (rows, centres) = (every_row(1600), [85, 410, 820, 1333]);
        let whole = GraphKernel::new(&graph, Reach::Long, &()).between(&rows, &centres, &());
        let coarse = GraphKernel::coarse(&graph, &Coarsening::new(&graph, &()), &());
        let coarse = coarse.between(&rows, &centres, &());
        let among = coarse.select(&centres);
        let is_near = |(a, b): (&f64, f64)| (a - b).abs() < 1e-3;
        assert!(
            among
                .values
                .iter()
                .zip(among.transposed().values)
                .all(is_near)
        );
        assert!(coarse.column_means().iter().all(|mean| mean.abs() < 1e-3));
        let product = |a: &Matrix, b: &Matrix| a.transposed_times(b).trace();
        let lengths = (product(&whole, &whole) * product(&coarse, &coarse)).sqrt();
        // Not equal: a step on the coarse graph goes farther, and so does a label's influence.
        let cosine = product(&whole, &coarse) / lengths;
        assert!(cosine > 0.9, "{cosine}");
    }
}
