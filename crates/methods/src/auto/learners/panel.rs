//! Kernels that are applied to sixteen columns at a time, and are never written out.
//!
//! With few labels they give the exact Gaussian process its columns. With many, conjugate gradients
//! find the same posterior mean, once for all labels and once without each fold.

use std::ops::Range;

use itertools::{Itertools, izip};
use rayon::prelude::*;
use semigraph_core::Progress;
use semigraph_core::memory::filled;
use semigraph_core::vector::vectorised;
use semigraph_graph::algebra::Matrix;

use super::process::{self, Kernel, MOST_LABELS};
use super::{Fitted, Learner, Setting, Task, Trial, one_hot};
use crate::MethodError;

/// How many columns go together. Columns never mix, so their grouping changes no bit.
pub(in crate::auto) const LANES: usize = 16;

/// One row of a panel of columns, on a cache line of its own.
#[derive(Debug, Clone, Copy, Default)]
#[repr(align(64))]
pub(super) struct FloatRow(pub(super) [f32; LANES]);

impl FloatRow {
    /// Adds `factor` × `term`.
    #[inline(always)]
    pub(super) fn add(&mut self, factor: f32, term: &Self) {
        (self.0.iter_mut().zip(&term.0)).for_each(|(sum, term)| *sum += factor * term);
    }
}

/// A [`Kernel`] by its products with panels.
pub(super) trait Operator: Send + Sync {
    /// The rows of the data set.
    fn rows(&self) -> usize;

    /// Its values between `rows` and `centres`, times `entries`.
    fn times(
        &self,
        rows: &[u32],
        centres: &[u32],
        entries: &[FloatRow],
        progress: &dyn Progress,
    ) -> Vec<FloatRow>;

    /// The posterior mean of every row, under the variance `noise`, given the `values` of those
    /// `centres` at which `seen` is 1. The other values are zero.
    fn regress(
        &self,
        centres: &[u32],
        seen: &[FloatRow],
        values: &[FloatRow],
        noise: f32,
        progress: &dyn Progress,
    ) -> Vec<FloatRow>;

    /// Whether to regress so many panels, though the labels are few enough for the exact solution.
    fn is_regression_cheaper(&self, _labels: usize, _panels: usize) -> bool {
        false
    }
}

/// Between the two least noises of the exact solution; each further one would cost as much again.
const NOISE: f32 = 0.3;
/// Above this many rows one panel at a time is shared among the threads, to save memory.
const MOST_ROWS_FOR_PARALLEL_PANELS: usize = 250_000;
pub(super) const MOST_ITERATIONS: usize = 400;

impl<T: Operator> Kernel for T {
    fn between(&self, rows: &[u32], centres: &[u32], progress: &dyn Progress) -> Matrix {
        self.expand(rows, centres, &Matrix::identity(centres.len()), progress)
    }

    fn expand(
        &self,
        rows: &[u32],
        centres: &[u32],
        coefficients: &Matrix,
        progress: &dyn Progress,
    ) -> Matrix {
        let products = by_panels(self.rows(), coefficients.columns(), &|span| {
            let entries = panel(centres.len(), span, &|at, column| coefficients[at][column]);
            self.times(rows, centres, &entries, progress)
        });
        let entry =
            |row: usize, column: usize| products[column / LANES][row].0[column % LANES].into();
        Matrix::from_fn(rows.len(), coefficients.columns(), entry)
    }
}

impl<T: Operator> Learner for T {
    fn fit<'a>(&'a self, task: &'a Task<'a>) -> Result<Fitted<'a>, MethodError> {
        let (labels, columns) = (
            task.labels.count(),
            task.labels.class_count() * (1 + task.folds),
        );
        match labels > MOST_LABELS || self.is_regression_cheaper(labels, columns.div_ceil(LANES)) {
            true => Ok(fit_iteratively(self, task)),
            false => process::fit(self, task),
        }
    }
}

/// The columns are the classes of the fit to all labels, and then those of each fold.
fn fit_iteratively<'a>(operator: &dyn Operator, task: &Task<'_>) -> Fitted<'a> {
    let (centres, classes) = (task.labels.rows(), task.labels.class_count());
    let values = one_hot(task.labels);
    let means = values.column_means();
    let is_seen =
        |at: usize, column: usize| task.fold_of[at].is_none_or(|fold| fold + 1 != column / classes);
    let found = by_panels(operator.rows(), classes * (1 + task.folds), &|span| {
        let seen = panel(centres.len(), span.clone(), &|at, column| {
            is_seen(at, column).into()
        });
        let centred = panel(centres.len(), span.clone(), &|at, column| {
            f64::from(is_seen(at, column))
                * (values[at][column % classes] - means[column % classes])
        });
        let all = operator.regress(centres, &seen, &centred, NOISE, task.progress);
        let validated = task.validated.rows().iter().map(|&row| all[row as usize]);
        // Only the first fit is needed on every row.
        let others = if span.start < classes { &all[..] } else { &[] };
        validated.chain(others.iter().copied()).collect()
    });
    let score = |place: usize, column: usize| {
        f64::from(found[column / LANES][place].0[column % LANES]) + means[column % classes]
    };
    let folds = task.fold_of.iter().flatten().collect_vec();
    let scores = Matrix::from_fn(operator.rows(), classes, |row, class| {
        score(folds.len() + row, class)
    });
    let trial = Trial {
        setting: Setting::default(),
        validation: Matrix::from_fn(folds.len(), classes, |at, class| {
            score(at, (1 + folds[at]) * classes + class)
        }),
        stratified: None,
        probed: scores.select(task.probe),
    };
    Fitted {
        trials: vec![trial],
        predict: Box::new(move |weights| scores.clone().scaled(weights[0])),
    }
}

/// What `work` gives for each panel of so many `columns` on a data set of so many `rows`.
pub(super) fn by_panels<T: Send>(
    rows: usize,
    columns: usize,
    work: &(dyn Fn(Range<usize>) -> Vec<T> + Sync),
) -> Vec<Vec<T>> {
    let count = columns.div_ceil(LANES);
    let together = if rows > MOST_ROWS_FOR_PARALLEL_PANELS {
        count.max(1)
    } else {
        1
    };
    let numbers = (0..count).into_par_iter().with_min_len(together);
    numbers
        .map(|number| work(number * LANES..columns.min((number + 1) * LANES)))
        .collect()
}

fn panel(rows: usize, span: Range<usize>, entry: &dyn Fn(usize, usize) -> f64) -> Vec<FloatRow> {
    let row = |row: usize| {
        let mut values = FloatRow::default();
        (values.0.iter_mut().zip(span.clone()))
            .for_each(|(value, column)| *value = entry(row, column) as f32);
        values
    };
    (0..rows).map(row).collect()
}

/// Solves a positive definite system for each column of `right`, to a relative residual of `tolerance`.
/// `times` writes the system's product with its first argument, and `diagonal` preconditions it.
pub(super) fn conjugate_gradients(
    times: &mut dyn FnMut(&[FloatRow], &mut [FloatRow]),
    diagonal: &[FloatRow],
    right: Vec<FloatRow>,
    tolerance: f64,
    progress: &dyn Progress,
) -> Vec<FloatRow> {
    let mut residual = right;
    let [mut solution, mut direction, mut image] =
        [(); 3].map(|()| filled(FloatRow::default(), residual.len()));
    let (mut first, mut previous) = (None, [f64::INFINITY; LANES]);
    for _ in 0..MOST_ITERATIONS {
        progress.stop_if_cancelled();
        combine(
            &mut image,
            &residual,
            diagonal,
            |_, _, residual, diagonal| residual / diagonal,
        );
        let sizes = inner_products(&residual, &image);
        let first = *first.get_or_insert(sizes);
        // A finished column stays as it is, so that it does not depend on the others.
        let is_open: [bool; LANES] =
            std::array::from_fn(|lane| sizes[lane] > tolerance * tolerance * first[lane]);
        if !is_open.contains(&true) {
            break;
        }
        let ratios = |under: [f64; LANES]| -> [f32; LANES] {
            std::array::from_fn(|lane| match is_open[lane] && under[lane] > 0.0 {
                true => (sizes[lane] / under[lane]) as f32,
                false => 0.0,
            })
        };
        let kept = ratios(previous);
        combine(&mut direction, &image, &image, |lane, own, new, _| {
            new + kept[lane] * own
        });
        times(&direction, &mut image);
        let steps = ratios(inner_products(&direction, &image));
        combine(
            &mut solution,
            &direction,
            &direction,
            |lane, own, along, _| own + steps[lane] * along,
        );
        combine(&mut residual, &image, &image, |lane, own, along, _| {
            own - steps[lane] * along
        });
        previous = sizes;
    }
    solution
}

/// Sets each entry of `target` from its lane, its own value and those of `a` and `b`.
pub(super) fn combine(
    target: &mut [FloatRow],
    a: &[FloatRow],
    b: &[FloatRow],
    rule: impl Fn(usize, f32, f32, f32) -> f32,
) {
    vectorised(
        #[inline(always)]
        || {
            for (target, a, b) in izip!(target, a, b) {
                target.0 =
                    std::array::from_fn(|lane| rule(lane, target.0[lane], a.0[lane], b.0[lane]));
            }
        },
    );
}

/// The sum of the rows of `panel` times their `weights`.
pub(super) fn weighted_total(panel: &[FloatRow], weights: &[f32]) -> FloatRow {
    vectorised(
        #[inline(always)]
        || {
            let mut sums = [0.0; LANES];
            for (row, &weight) in panel.iter().zip(weights) {
                for (sum, value) in sums.iter_mut().zip(row.0) {
                    *sum += f64::from(weight) * f64::from(value);
                }
            }
            FloatRow(sums.map(|sum| sum as f32))
        },
    )
}

/// Adds to each row of `panel` its weight × `sign` × `term`.
pub(super) fn add_outer(panel: &mut [FloatRow], weights: &[f32], term: FloatRow, sign: f32) {
    vectorised(
        #[inline(always)]
        || (panel.iter_mut().zip(weights)).for_each(|(row, weight)| row.add(sign * weight, &term)),
    );
}

fn inner_products(a: &[FloatRow], b: &[FloatRow]) -> [f64; LANES] {
    vectorised(
        #[inline(always)]
        || {
            let mut sums = [0.0; LANES];
            for (a, b) in a.iter().zip(b) {
                for (sum, &a, &b) in izip!(&mut sums, &a.0, &b.0) {
                    *sum += f64::from(a) * f64::from(b);
                }
            }
            sums
        },
    )
}
