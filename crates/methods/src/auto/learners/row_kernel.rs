//! The linear kernel on the rows of a wide table, which stay sparse.

use std::sync::Arc;

use itertools::Itertools;
use semigraph_core::Progress;
use semigraph_core::memory::filled;
use semigraph_core::vector::vectorised;

use super::panel::{FloatRow, LANES, Operator, combine, conjugate_gradients};
use super::{FeatureKernel, Learner, Likeness, MOST_LABELS};
use crate::auto::space::{Columns, Coordinates, component_budget, every_row};

/// The linear kernel on all the columns that have a weight.
pub(in crate::auto) fn linear_model(columns: Arc<Columns>, weights: Vec<f64>) -> Arc<dyn Learner> {
    let chosen = weights
        .iter()
        .positions(|&weight| weight > 0.0)
        .collect_vec();
    let most = component_budget(columns.features.rows()).min(MOST_LABELS);
    if columns.features.is_sparse() || chosen.len() > most {
        return Arc::new(RowKernel::new(columns, weights));
    }
    // On a copy, matrix products do the work, and many labels need no iteration.
    let points = Arc::new(columns.points(&chosen, &weights));
    Arc::new(FeatureKernel {
        coordinates: Coordinates::new(&points, usize::MAX),
        likeness: Likeness::Linear,
    })
}

/// The inner product of the weighted and centred rows, scaled to a mean variance of one.
struct RowKernel {
    columns: Arc<Columns>,
    weights: Vec<f64>,
}

const TOLERANCE: f64 = 1e-2;

impl RowKernel {
    fn new(columns: Arc<Columns>, mut weights: Vec<f64>) -> Self {
        let deviations = columns.moments.deviations.iter().zip(&weights);
        let variance: f64 = deviations.map(|(a, b)| (a * b).powi(2)).sum();
        let scale = variance.max(1e-30).sqrt().recip();
        weights.iter_mut().for_each(|weight| *weight *= scale);
        Self { columns, weights }
    }

    /// Visits a row's stored values, weighted but not centred.
    #[inline(always)]
    fn visit(&self, row: u32, mut visit: impl FnMut(usize, f32)) {
        for (column, value) in self.columns.features.row(row as usize).entries() {
            visit(column, (value * self.weights[column]) as f32);
        }
    }
}

impl Operator for RowKernel {
    fn rows(&self) -> usize {
        self.columns.features.rows()
    }

    fn times(
        &self,
        rows: &[u32],
        centres: &[u32],
        entries: &[FloatRow],
        progress: &dyn Progress,
    ) -> Vec<FloatRow> {
        progress.stop_if_cancelled();
        let mut direction = filled(FloatRow::default(), self.weights.len());
        let mut products = vec![FloatRow::default(); rows.len()];
        vectorised(
            #[inline(always)]
            || {
                let [mut total, mut offset] = [FloatRow::default(); 2];
                for (&centre, entry) in centres.iter().zip(entries) {
                    if entry.0 != [0.0; LANES] {
                        self.visit(centre, |column, value| direction[column].add(value, entry));
                        total.add(1.0, entry);
                    }
                }
                let means = self.columns.moments.means.iter().zip(&self.weights);
                for (part, (mean, weight)) in direction.iter_mut().zip(means) {
                    let shift = -(mean * weight) as f32;
                    part.add(shift, &total);
                    offset.add(shift, part);
                }
                for (product, &row) in products.iter_mut().zip(rows) {
                    let mut sum = offset;
                    self.visit(row, |column, value| sum.add(value, &direction[column]));
                    *product = sum;
                }
            },
        );
        products
    }

    fn regress(
        &self,
        centres: &[u32],
        seen: &[FloatRow],
        values: &[FloatRow],
        noise: f32,
        progress: &dyn Progress,
    ) -> Vec<FloatRow> {
        let mut times = |panel: &[FloatRow], result: &mut [FloatRow]| {
            result.copy_from_slice(&self.times(centres, centres, panel, progress));
            combine(result, seen, panel, |_, own, seen, value| {
                seen * own + noise * value
            });
        };
        let diagonal = vec![FloatRow([1.0; LANES]); centres.len()];
        let coefficients =
            conjugate_gradients(&mut times, &diagonal, values.into(), TOLERANCE, progress);
        self.times(&every_row(self.rows()), centres, &coefficients, progress)
    }
}
