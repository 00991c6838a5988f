//! The diffusion kernel of a graph.

use std::sync::Arc;

use faer::{Mat, MatRef};
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use rayon::prelude::*;
use semigraph_core::Graph;
use semigraph_graph::solve::{Diffusion, Seeds};

use super::feature_view::every_row;
use super::smoother::{LANES, Lanes, Reach, Smoother, remove_mode, zero_panel};
use super::targets::Targets;
use super::view::Kernel;
use crate::MethodError;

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
    pub(super) fn new(graph: Arc<Graph>, reach: Reach) -> Self {
        let smoother = Smoother::new(&graph, reach);
        let scale = |variance: f32| {
            if variance > 0.0 {
                variance.sqrt().recip()
            } else {
                0.0
            }
        };
        Self {
            scales: variances(&smoother).into_iter().map(scale).collect(),
            graph,
            reach,
            smoother,
        }
    }

    /// The kernel times `columns` vectors, on `rows`. `entry` gives the vectors' values on
    /// `centres`, by position and column; elsewhere they are zero.
    fn times(
        &self,
        rows: &[u32],
        centres: &[u32],
        columns: usize,
        entry: impl Fn(usize, usize) -> f64 + Sync,
    ) -> Mat<f64> {
        let vertices = self.smoother.vertices();
        let centre = |panel: &mut [Lanes]| remove_mode(panel, |_| (vertices as f32).sqrt().recip());
        let rescale = |panel: &mut [Lanes]| {
            for (row, scale) in panel.iter_mut().zip(&self.scales) {
                row.0 = row.0.map(|value| value * scale);
            }
        };
        let products = panels(vertices, columns).map(|span| {
            let mut panel = zero_panel(vertices);
            for (at, &vertex) in centres.iter().enumerate() {
                let row = &mut panel[self.smoother.place(vertex as usize)];
                for (value, column) in row.0.iter_mut().zip(span.clone()) {
                    *value = entry(at, column) as f32;
                }
            }
            centre(&mut panel);
            rescale(&mut panel);
            let mut panel = self.smoother.apply(self.smoother.apply(panel));
            rescale(&mut panel);
            centre(&mut panel);
            let row = |&row: &u32| panel[self.smoother.place(row as usize)];
            rows.iter().map(row).collect()
        });
        let products: Vec<Vec<Lanes>> = products.collect();
        Mat::from_fn(rows.len(), columns, |row, column| {
            products[column / LANES][row].0[column % LANES].into()
        })
    }
}

impl Kernel for GraphKernel {
    fn between(&self, rows: &[u32], centres: &[u32]) -> Mat<f64> {
        self.times(rows, centres, centres.len(), |at, column| {
            f64::from(at == column)
        })
    }

    fn expand(&self, centres: &[u32], coefficients: MatRef<'_, f64>) -> Mat<f64> {
        let rows = every_row(self.smoother.vertices());
        self.times(&rows, centres, coefficients.ncols(), |at, class| {
            coefficients[(at, class)]
        })
    }

    /// Label propagation, plain and recentred. Where labels are sparse the plain solution is almost
    /// constant, and only its small variation tells the classes apart.
    fn regress(&self, targets: &Targets, rows: &[u32]) -> Result<[Mat<f64>; 2], MethodError> {
        let (classes, pins) = (targets.class_count(), targets.values());
        let pins: Vec<f64> = pins
            .row_iter()
            .flat_map(|row| row.iter().copied())
            .collect();
        let alpha = match self.reach {
            Reach::Short => 0.9,
            Reach::Long => 0.999,
        };
        let solution = Diffusion::new(&self.graph, alpha)?
            .rough()
            .interpolate(Seeds {
                rows: &targets.rows,
                values: &pins,
                columns: classes,
            })?;
        let vertices = self.graph.vertices();
        let plain = MatRef::from_row_major_slice(&solution.values, vertices, classes);
        let means: Vec<f64> = plain
            .col_iter()
            .map(|class| class.sum() / vertices as f64)
            .collect();
        let deviations = solution.values.iter().zip(means.iter().cycle());
        let spread = deviations
            .map(|(value, mean)| (value - mean).abs())
            .sum::<f64>()
            / vertices as f64;
        let shares = targets.shares();
        let spread_of_labels: f64 = shares.iter().map(|share| 2.0 * share * (1.0 - share)).sum();
        let gain = 0.7 * spread_of_labels / spread.max(1e-9);
        let plain = Mat::from_fn(rows.len(), classes, |at, class| {
            plain[(rows[at] as usize, class)]
        });
        let recentred = Mat::from_fn(rows.len(), classes, |at, class| {
            gain * (plain[(at, class)] - means[class]) + shares[class] - 1.0 / classes as f64
        });
        Ok([plain, recentred])
    }
}

/// The diagonal of R², in panel order: exact on a small graph, otherwise estimated from R times
/// random signs.
fn variances(smoother: &Smoother) -> Vec<f32> {
    let vertices = smoother.vertices();
    let columns = variance_columns(vertices);
    let is_exact = vertices <= columns;
    let squares = panels(vertices, columns.min(vertices)).map(|span| {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(span.start as u64);
        let row = |place: usize| {
            let signs: u32 = random.random();
            Lanes(std::array::from_fn(|lane| match is_exact {
                true => f32::from(place == span.start + lane),
                false => (signs >> lane & 1) as f32 * 2.0 - 1.0,
            }))
        };
        let panel = smoother.apply((0..vertices).map(row).collect());
        let square = |row: &Lanes| row.0.iter().map(|value| value * value).sum::<f32>();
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
    let together = if vertices > MOST_VERTICES_FOR_PARALLEL_PANELS {
        count
    } else {
        1
    };
    let numbers = (0..count).into_par_iter().with_min_len(together.max(1));
    numbers.map(move |number| number * LANES..columns.min((number + 1) * LANES))
}
