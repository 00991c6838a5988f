//! What the methods that solve one linear system have in common.

use std::sync::Arc;

use semigraph_graph::algebra::Matrix;
use semigraph_graph::solve::{Diffusion, Role, Seeds, Size, Solution};

use crate::prelude::*;

/// Their time and memory, in words.
pub(crate) const COST: &str = "On a dense or small graph, one factorisation (cubic time, quadratic memory) for all splits; \
    otherwise some 20 to 300 passes over the edges per run, in linear memory.";

/// A classifier that prepares I − αP once and applies `rule` in each run.
pub(crate) fn classifier(
    setup: Setup<'_>,
    alpha: f64,
    rule: impl Fn(&Diffusion, Run<'_>) -> Result<Outcome, MethodError> + Send + Sync + 'static,
) -> Result<Box<dyn Classifier>, MethodError> {
    let system = Diffusion::cancellable(&*setup.graph()?, alpha, None, setup.context.progress())?;
    Ok(Box::new(Linear {
        system: Arc::new(system),
        rule: Arc::new(rule),
        least_precise: 0,
    }))
}

/// The cost of such a classifier, whose runs pin this many rows.
pub(crate) fn cost(problem: &Problem, directed: bool, pins: usize) -> MethodCost {
    let vertices = problem.shape.rows as f64;
    let size = Size {
        vertices,
        arcs: problem.arcs,
        directed,
    };
    let solve = size.solve(problem.classes, pins);
    let held = 8.0 * (vertices + (problem.labelled * problem.classes) as f64);
    let (prepare, run) = (size.preparation(), solve + held * BYTE);
    MethodCost { prepare, run }
}

/// The labelled rows of Y: `value(row)` for the row's class and zero for the others.
pub(crate) fn one_hot(labels: &Labels, value: impl Fn(usize) -> f64) -> Matrix {
    let mut values = Matrix::zeros(labels.count(), labels.class_count());
    for (slots, (row, class)) in values.iter_mut().zip(labels.iter()) {
        slots[class] = value(row);
    }
    values
}

/// Solves with `values`, one row per label, in this `role` on the labelled rows.
pub(crate) fn solve(
    system: &Diffusion,
    run: Run<'_>,
    values: &Matrix,
    role: Role,
) -> Result<Solution, MethodError> {
    let seeds = Seeds {
        rows: run.labels.rows(),
        values: &values.values,
        columns: values.columns(),
    };
    Ok(system.solve(seeds, role, run.progress)?)
}

/// Decides from a solution. The solver leaves exact zeros where no label's influence arrives.
pub(crate) fn decide(solution: Solution, labels: &Labels) -> Outcome {
    let stop = match solution.iterations {
        None => Stop::Solved,
        Some(_) => Stop::of_rule(solution.converged),
    };
    let iterations = solution.iterations.unwrap_or(0);
    Outcome::decide(solution.values, labels, |_| true, stop, iterations)
}

/// Decides from a solution whose exact scores are not negative, after rescaling if asked.
pub(crate) fn finish(mut solution: Solution, labels: &Labels, class_mass: bool) -> Outcome {
    // Rounding may leave a score just below zero.
    for score in &mut solution.values {
        *score = score.max(0.0);
    }
    if class_mass {
        normalise_class_mass(&mut solution.values, labels);
    }
    decide(solution, labels)
}

/// Class mass normalisation (Zhu and Ghahramani 2002): rescales each class's scores so that their
/// mean over the unlabelled rows is the class's share of the labels. Labelled rows keep theirs.
pub(crate) fn normalise_class_mass(scores: &mut [f64], labels: &Labels) {
    let mut given = labels.rows().iter().peekable();
    let mut unlabelled: Vec<&mut [f64]> = (0..)
        .zip(scores.chunks_exact_mut(labels.class_count()))
        .filter_map(|(row, scores)| given.next_if_eq(&&row).is_none().then_some(scores))
        .collect();
    let mut masses = vec![0.0; labels.class_count()];
    for scores in &unlabelled {
        for (mass, score) in masses.iter_mut().zip(scores.iter()) {
            *mass += score;
        }
    }
    let rows_per_label = unlabelled.len() as f64 / labels.count() as f64;
    let per_class = labels.per_class();
    for scores in &mut unlabelled {
        for ((score, &mass), &count) in scores.iter_mut().zip(&masses).zip(&per_class) {
            if mass > 0.0 {
                *score = *score / mass * count as f64 * rows_per_label;
            }
        }
    }
}

type Rule = dyn Fn(&Diffusion, Run<'_>) -> Result<Outcome, MethodError> + Send + Sync;

#[derive(Clone)]
struct Linear {
    system: Arc<Diffusion>,
    rule: Arc<Rule>,
    /// A run with fewer labels is a fold, and is solved roughly.
    least_precise: usize,
}

impl Classifier for Linear {
    fn classify(&self, run: Run<'_>) -> Result<Outcome, MethodError> {
        match run.labels.count() < self.least_precise {
            true => (self.rule)(&self.system.rough(), run),
            false => (self.rule)(&self.system, run),
        }
    }

    fn for_folds(&self, labelled: &[u32], _: &dyn Progress) -> Option<Box<dyn Classifier + '_>> {
        Some(Box::new(Self {
            least_precise: labelled.len(),
            ..self.clone()
        }))
    }
}
