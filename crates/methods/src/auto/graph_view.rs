//! The diffusion kernel of a graph.

use std::sync::Arc;

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use rayon::prelude::*;
use semigraph_core::memory::filled;
use semigraph_core::{Graph, Progress};
use semigraph_graph::algebra::Matrix;
use semigraph_graph::solve::{Diffusion, Role, Seeds};

use super::smoother::{FloatRow, LANES, Reach, Smoother, remove_mode};
use super::view::{ViewKernel, every_row, one_hot, shares};
use crate::{Labels, MethodError};

/// The covariance (L + ε)⁻², rescaled to a correlation and centred.
///
/// Without the rescaling, labels in small or loosely attached clusters would count for more than
/// the others.
pub(super) struct GraphKernel {
    graph: Arc<Graph>,
    reach: Reach,
    smoother: Smoother,
    /// One over each vertex's standard deviation, in panel order.
    scales: Vec<f32>,
}

/// Above this many vertices one panel at a time is shared among the threads, to save memory.
const MOST_VERTICES_FOR_PARALLEL_PANELS: usize = 50_000;

/// How many random columns estimate the variances; small graphs can afford more.
pub(super) fn variance_columns(vertices: usize) -> usize {
    if vertices <= 5000 { 256 } else { 64 }
}

impl GraphKernel {
    pub(super) fn new(graph: Arc<Graph>, reach: Reach, progress: &dyn Progress) -> Self {
        let smoother = Smoother::new(&graph, reach);
        let scale = |variance: f32| {
            if variance > 0.0 {
                variance.sqrt().recip()
            } else {
                0.0
            }
        };
        let variances = variances(&smoother, progress);
        Self {
            scales: variances.into_iter().map(scale).collect(),
            graph,
            reach,
            smoother,
        }
    }

    /// The kernel, on `rows`, times columns that hold `entries` on `centres` and are zero elsewhere.
    fn times(
        &self,
        rows: &[u32],
        centres: &[u32],
        entries: &Matrix,
        progress: &dyn Progress,
    ) -> Matrix {
        let (vertices, columns) = (self.smoother.vertices(), entries.columns());
        let centre =
            |panel: &mut [FloatRow]| remove_mode(panel, |_| (vertices as f32).sqrt().recip());
        let rescale = |panel: &mut [FloatRow]| {
            for (row, scale) in panel.iter_mut().zip(&self.scales) {
                row.0 = row.0.map(|value| value * scale);
            }
        };
        let products = panels(vertices, columns).map(|span| {
            let mut panel = filled(FloatRow::default(), vertices);
            for (at, &vertex) in centres.iter().enumerate() {
                let row = &mut panel[self.smoother.place(vertex as usize)];
                for (value, column) in row.0.iter_mut().zip(span.clone()) {
                    *value = entries[at][column] as f32;
                }
            }
            centre(&mut panel);
            rescale(&mut panel);
            let mut panel = self
                .smoother
                .apply(self.smoother.apply(panel, progress), progress);
            rescale(&mut panel);
            centre(&mut panel);
            let row = |&row: &u32| panel[self.smoother.place(row as usize)];
            rows.iter().map(row).collect()
        });
        let products: Vec<Vec<FloatRow>> = products.collect();
        Matrix::from_fn(rows.len(), columns, |row, column| {
            products[column / LANES][row].0[column % LANES].into()
        })
    }
}

impl ViewKernel for GraphKernel {
    fn between(&self, rows: &[u32], centres: &[u32], progress: &dyn Progress) -> Matrix {
        self.times(rows, centres, &Matrix::identity(centres.len()), progress)
    }

    fn expand(&self, centres: &[u32], coefficients: &Matrix, progress: &dyn Progress) -> Matrix {
        let rows = every_row(self.smoother.vertices());
        self.times(&rows, centres, coefficients, progress)
    }

    /// Label propagation, plain and recentred. Where labels are sparse the plain solution is almost
    /// constant, and only its small variation tells the classes apart.
    fn regress(
        &self,
        targets: &Labels,
        rows: &[u32],
        progress: &dyn Progress,
    ) -> Result<[Matrix; 2], MethodError> {
        let (classes, pins) = (targets.class_count(), one_hot(targets));

        let alpha = match self.reach {
            Reach::Short => 0.9,
            Reach::Long => 0.999,
        };
        let pins = Seeds {
            rows: targets.rows(),
            values: &pins.values,
            columns: classes,
        };
        let system = Diffusion::cancellable(&self.graph, alpha, None, progress)?;
        let solution = system.rough().solve(pins, Role::Pins, progress)?;
        let plain = Matrix::new(self.graph.vertices(), classes, solution.values);
        let means = plain.column_means();
        let pairs = plain.values.iter().zip(means.iter().cycle());
        let deviations = pairs.map(|(value, mean)| (value - mean).abs());
        let spread = deviations.sum::<f64>() / plain.rows() as f64;
        let shares = shares(targets);
        let spread_of_labels: f64 = shares.iter().map(|share| 2.0 * share * (1.0 - share)).sum();
        let gain = 0.7 * spread_of_labels / spread.max(1e-9);
        let plain = plain.select(rows);
        let recentred = Matrix::from_fn(rows.len(), classes, |at, class| {
            gain * (plain[at][class] - means[class]) + shares[class] - 1.0 / classes as f64
        });
        Ok([plain, recentred])
    }
}

/// The diagonal of R², in panel order: exact on a small graph, otherwise estimated from R times
/// random signs.
fn variances(smoother: &Smoother, progress: &dyn Progress) -> Vec<f32> {
    let vertices = smoother.vertices();
    let columns = variance_columns(vertices);
    let is_exact = vertices <= columns;
    let squares = panels(vertices, columns.min(vertices)).map(|span| {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(span.start as u64);
        let row = |place: usize| {
            let signs: u32 = random.random();
            FloatRow(std::array::from_fn(|lane| match is_exact {
                true => f32::from(place == span.start + lane),
                false => (signs >> lane & 1) as f32 * 2.0 - 1.0,
            }))
        };
        let panel = smoother.apply((0..vertices).map(row).collect(), progress);
        let square = |row: &FloatRow| row.0.iter().map(|value| value * value).sum::<f32>();
        panel.iter().map(square).collect::<Vec<f32>>()
    });
    let squares: Vec<Vec<f32>> = squares.collect();
    (0..vertices)
        .map(|place| squares.iter().map(|panel| panel[place]).sum())
        .collect()
}

/// The columns of each panel.
fn panels(
    vertices: usize,
    columns: usize,
) -> impl IndexedParallelIterator<Item = std::ops::Range<usize>> {
    let count = columns.div_ceil(LANES);
    let is_large = vertices > MOST_VERTICES_FOR_PARALLEL_PANELS;
    let together = if is_large { count } else { 1 };
    let numbers = (0..count).into_par_iter().with_min_len(together.max(1));
    numbers.map(move |number| number * LANES..columns.min((number + 1) * LANES))
}
