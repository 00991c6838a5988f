//! The diffusion kernel of a graph.

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use semigraph_core::memory::filled;
use semigraph_core::{Graph, Progress};

use super::panel::{
    FloatRow, LANES, MOST_ITERATIONS, Operator, by_panels, combine, conjugate_gradients,
};
use super::smoother::{Reach, Smoother, remove_mode};

/// The covariance (L + ε)⁻², rescaled to a correlation and centred.
///
/// Without the rescaling, labels in small or loosely attached clusters would count for more than
/// the others.
pub(in crate::auto) struct GraphKernel {
    smoother: Smoother,
    /// One over each vertex's standard deviation, in panel order.
    scales: Vec<f32>,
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
    pub fn new(graph: &Graph, reach: Reach, progress: &dyn Progress) -> Self {
        let smoother = Smoother::new(graph, reach);
        let scale = |variance: f32| {
            if variance > 0.0 {
                variance.sqrt().recip()
            } else {
                0.0
            }
        };
        Self {
            scales: variances(&smoother, progress)
                .into_iter()
                .map(scale)
                .collect(),
            smoother,
        }
    }

    /// A panel of every vertex, which is zero but on `centres`.
    fn scattered(&self, centres: &[u32], entries: &[FloatRow]) -> Vec<FloatRow> {
        let mut panel = filled(FloatRow::default(), self.rows());
        for (&vertex, entry) in centres.iter().zip(entries) {
            panel[self.smoother.place(vertex as usize)] = *entry;
        }
        panel
    }

    fn rescaled(&self, mut panel: Vec<FloatRow>) -> Vec<FloatRow> {
        for (row, scale) in panel.iter_mut().zip(&self.scales) {
            row.0 = row.0.map(|value| value * scale);
        }
        panel
    }
}

impl Operator for GraphKernel {
    fn rows(&self) -> usize {
        self.smoother.vertices()
    }

    fn times(
        &self,
        rows: &[u32],
        centres: &[u32],
        entries: &[FloatRow],
        progress: &dyn Progress,
    ) -> Vec<FloatRow> {
        let uniform = (self.rows() as f32).sqrt().recip();
        let mut panel = self.scattered(centres, entries);
        remove_mode(&mut panel, |_| uniform);
        let once = self.smoother.apply(self.rescaled(panel), progress);
        let mut panel = self.rescaled(self.smoother.apply(once, progress));
        remove_mode(&mut panel, |_| uniform);
        let row = |&row: &u32| panel[self.smoother.place(row as usize)];
        rows.iter().map(row).collect()
    }

    /// The prior's precision (L + ε)² is sparse, and each label adds to its diagonal. More labels
    /// therefore take fewer iterations.
    fn regress(
        &self,
        centres: &[u32],
        seen: &[FloatRow],
        values: &[FloatRow],
        noise: f32,
        progress: &dyn Progress,
    ) -> Vec<FloatRow> {
        let mut diagonal = self.rescaled(self.rescaled(self.scattered(centres, seen)));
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
        let right = self.rescaled(self.scattered(centres, values));
        let panel = self.rescaled(conjugate_gradients(
            &mut times, &diagonal, right, TOLERANCE, progress,
        ));
        (0..self.rows())
            .map(|row| panel[self.smoother.place(row)])
            .collect()
    }

    fn is_regression_cheaper(&self, labels: usize, panels: usize) -> bool {
        let iterations = (20 + 6 * (self.rows() / labels).isqrt()).min(MOST_ITERATIONS);
        // An iteration also passes over five panels, and folds judge a fit less well.
        self.rows() > SMALL
            && 3 * panels * iterations < labels.div_ceil(LANES) * self.smoother.steps()
    }
}

/// The diagonal of R², in panel order: exact on a small graph, otherwise estimated from R times
/// random signs.
fn variances(smoother: &Smoother, progress: &dyn Progress) -> Vec<f32> {
    let vertices = smoother.vertices();
    let columns = variance_columns(vertices);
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
        let panel = smoother.apply((0..vertices).map(row).collect(), progress);
        let square = |row: &FloatRow| row.0.iter().map(|value| value * value).sum::<f32>();
        panel.iter().map(square).collect()
    });
    (0..vertices)
        .map(|place| squares.iter().map(|panel| panel[place]).sum())
        .collect()
}
