//! Products of a graph's matrices with tall dense ones.

use rayon::prelude::*;
use semigraph_core::Graph;
use semigraph_core::memory::prefetch;
use semigraph_core::vector::vectorised;

use super::Matrix;

/// A square matrix with an entry for each arc of a graph, and a diagonal.
#[derive(Debug, Clone)]
pub struct SparseMatrix {
    offsets: Vec<usize>,
    targets: Vec<u32>,
    entries: Vec<f64>,
}

impl SparseMatrix {
    /// The matrix with `entry(from, to, weight)` on each arc and `diagonal(vertex)` on the diagonal.
    pub fn new(
        graph: &Graph,
        entry: impl Fn(usize, usize, f64) -> f64,
        diagonal: impl Fn(usize) -> f64,
    ) -> Self {
        let room = graph.arcs() + graph.vertices();
        let (mut targets, mut entries) = (Vec::with_capacity(room), Vec::with_capacity(room));
        let mut offsets = vec![0];
        for from in 0..graph.vertices() {
            targets.extend_from_slice(graph.neighbours(from));
            let arcs = graph.arcs_of(from);
            entries.extend(arcs.map(|(to, weight)| entry(from, to, weight)));
            let own = diagonal(from);
            if own != 0.0 {
                targets.push(from as u32);
                entries.push(own);
            }
            offsets.push(targets.len());
        }
        Self {
            offsets,
            targets,
            entries,
        }
    }

    /// The random walk on the graph with a loop of weight `loops` at each vertex, and the degrees
    /// with those loops. A vertex without arcs has degree 1.
    pub fn walk(graph: &Graph, loops: f64) -> (Self, Vec<f64>) {
        let degrees = degrees_with_loops(graph, loops);
        let step = |from: usize, _, weight: f64| weight / degrees[from];
        (Self::new(graph, step, |at| loops / degrees[at]), degrees)
    }

    /// As [`Self::walk`], but symmetric: D^−½ W D^−½.
    pub fn normalised(graph: &Graph, loops: f64) -> (Self, Vec<f64>) {
        let degrees = degrees_with_loops(graph, loops);
        let scales: Vec<f64> = degrees.iter().map(|degree| degree.sqrt().recip()).collect();
        let entry = |from: usize, to: usize, weight: f64| weight * (scales[from] * scales[to]);
        (Self::new(graph, entry, |at| loops / degrees[at]), degrees)
    }

    /// This matrix times `right`.
    pub fn times(&self, right: &Matrix) -> Matrix {
        /// The multiplications that make a task worth handing to another thread.
        const TASK: usize = 200_000;
        let (rows, columns) = (self.offsets.len() - 1, right.columns());
        let mut result = Matrix::zeros(rows, columns);
        let band = (TASK * rows)
            .div_ceil(self.entries.len() * columns + 1)
            .max(1);
        let bands = result.values.par_chunks_mut((band * columns).max(1));
        bands.enumerate().for_each(|(number, result)| {
            let first = number * band;
            vectorised(
                #[inline(always)]
                || {
                    let done = self.fill::<32>(first, 0, right, result);
                    let done = self.fill::<24>(first, done, right, result);
                    let done = self.fill::<16>(first, done, right, result);
                    let done = self.fill::<8>(first, done, right, result);
                    // A strip is a pass over the arcs, so the usual numbers of classes get one each.
                    let done = self.fill::<6>(first, done, right, result);
                    let done = self.fill::<5>(first, done, right, result);
                    let done = self.fill::<4>(first, done, right, result);
                    let done = self.fill::<3>(first, done, right, result);
                    let done = self.fill::<2>(first, done, right, result);
                    self.fill::<1>(first, done, right, result)
                },
            );
        });
        result
    }

    /// Its entries, zeros included.
    pub(super) fn to_dense(&self) -> Matrix {
        let order = self.offsets.len() - 1;
        let mut dense = Matrix::zeros(order, order);
        for (row, span) in dense.iter_mut().zip(self.offsets.windows(2)) {
            for at in span[0]..span[1] {
                row[self.targets[at] as usize] = self.entries[at];
            }
        }
        dense
    }

    /// Computes the rows from `first` on, in strips of `W` columns from `column` on, and returns
    /// the first column that is left.
    #[inline(always)]
    fn fill<const W: usize>(
        &self,
        first: usize,
        mut column: usize,
        right: &Matrix,
        result: &mut [f64],
    ) -> usize {
        /// How many entries ahead rows start loading, unless they stay in the cache.
        const LOOKAHEAD: usize = 16;
        let (columns, is_cached) = (right.columns(), right.bytes() <= 1 << 20);
        while column + W <= columns {
            let spans = self.offsets[first..].windows(2);
            for (result, span) in result.chunks_exact_mut(columns).zip(spans) {
                let span = span[0]..span[1];
                let mut total = [0.0; W];
                let arcs = self.targets[span.clone()]
                    .iter()
                    .zip(&self.entries[span.clone()]);
                for ((&target, entry), ahead) in arcs.zip(span.start + LOOKAHEAD..) {
                    if let Some(&coming) = self.targets.get(ahead).filter(|_| !is_cached) {
                        for line in (0..W).step_by(8) {
                            prefetch(&right.values, coming as usize * columns + column + line);
                        }
                    }
                    let start = target as usize * columns + column;
                    let strip = &right.values[start..start + W];
                    for lane in 0..W {
                        total[lane] += entry * strip[lane];
                    }
                }
                result[column..column + W].copy_from_slice(&total);
            }
            column += W;
        }
        column
    }
}

fn degrees_with_loops(graph: &Graph, loops: f64) -> Vec<f64> {
    let degrees = graph.degrees().into_iter().map(|degree| degree + loops);
    degrees
        .map(|degree| if degree > 0.0 { degree } else { 1.0 })
        .collect()
}
