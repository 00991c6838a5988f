//! Ridge regression: the Gaussian process solved in its terms, for labels that outnumber them.

use semigraph_core::vector::add_scaled;
use semigraph_graph::algebra::Matrix;

use super::process::{CONSTANT, NOISES};
use super::{Fitted, Setting, Task, Trial, one_hot, singular, solve, weighted_sum};
use crate::auto::space::{every_row, in_blocks, sum_of_blocks};
use crate::{Labels, MethodError};

/// Gives the terms of some rows.
pub(super) type Design<'a> = dyn Fn(&[u32]) -> Matrix + Send + Sync + 'a;

/// The normal equations of a regression on some terms and a constant.
pub(super) struct Equations {
    gram: Matrix,
    moments: Matrix,
}

impl Equations {
    pub fn new(design: &Design<'_>, labels: &Labels) -> Self {
        let values = one_hot(labels);
        // One pass gives both sides: the moments are stacked under the Gram matrix.
        let mut both = sum_of_blocks(&every_row(labels.count()), &|places| {
            let terms = with_constant(&design(labels.select(places).rows()));
            let moments = values.select(places).transposed_times(&terms);
            Matrix::new(
                terms.columns() + moments.rows(),
                terms.columns(),
                [terms.lower_gram().values, moments.values].concat(),
            )
        });
        let terms = both.columns();
        let moments = Matrix::new(
            labels.class_count(),
            terms,
            both.values.split_off(terms * terms),
        );
        Self {
            gram: Matrix::new(terms, terms, both.values),
            moments: moments.transposed(),
        }
    }

    /// The coefficients when each has a prior variance of one.
    pub fn coefficients(&self, noise: f64) -> Result<Matrix, MethodError> {
        let penalty = Matrix::identity(self.gram.rows() - 1);
        solve(&self.system(&penalty, noise), &self.moments)
    }

    /// `penalty` is the prior precision of the terms' coefficients.
    fn system(&self, penalty: &Matrix, noise: f64) -> Matrix {
        let (mut system, last) = (self.gram.clone(), penalty.rows());
        // Equal terms would make the system singular.
        system.add_to_diagonal(1e-11 * self.gram.trace());
        for (row, penalty) in system.iter_mut().zip(penalty.iter()) {
            add_scaled(row, noise, penalty);
        }
        system[last][last] += noise / CONSTANT;
        system
    }
}

/// Fits `labels`, which include the validated ones; those are left out in turn, by their leverages.
pub(super) fn fit<'a>(
    design: Box<Design<'a>>,
    penalty: &Matrix,
    labels: &Labels,
    task: &'a Task<'a>,
) -> Result<Fitted<'a>, MethodError> {
    let equations = Equations::new(&*design, labels);
    let terms = move |rows: &[u32]| with_constant(&design(rows));
    let [validated, probed] =
        [task.validated.rows(), task.probe].map(|rows| in_blocks(rows, task.progress, &terms));
    let values = one_hot(&task.validated);
    let (mut trials, mut solutions) = (Vec::new(), Vec::new());
    for (noise, variance) in NOISES.into_iter().enumerate() {
        task.progress.stop_if_cancelled();
        let system = equations.system(penalty, variance);
        let coefficients = solve(&system, &equations.moments)?;
        let leverages = system.leverages(validated.clone()).ok_or_else(singular)?;
        let mut validation = validated.times(&coefficients);
        for (at, scores) in validation.iter_mut().enumerate() {
            let rest = (1.0 - leverages[at]).max(1e-9);
            for (score, value) in scores.iter_mut().zip(&values[at]) {
                *score = value - (value - *score) / rest;
            }
        }
        trials.push(Trial {
            setting: Setting {
                noise,
                equal_classes: false,
            },
            validation,
            stratified: None,
            probed: probed.times(&coefficients),
        });
        solutions.push(coefficients);
    }
    let predict = move |weights: &[f64]| {
        let coefficients = weighted_sum(&solutions, weights);
        in_blocks(&task.all_rows(), task.progress, &|rows| {
            terms(rows).times(&coefficients)
        })
    };
    Ok(Fitted {
        trials,
        predict: Box::new(predict),
    })
}

/// `terms` with a last column of ones.
pub(super) fn with_constant(terms: &Matrix) -> Matrix {
    let parts: Vec<&[f64]> = terms.iter().flat_map(|row| [row, &[1.0]]).collect();
    Matrix::new(terms.rows(), terms.columns() + 1, parts.concat())
}
