//! What the methods that solve one linear system have in common.

use std::sync::Arc;

use semigraph_graph::algebra::Matrix;
use semigraph_graph::solve::{Diffusion, Role, Seeds, Size, Solution};

use crate::prelude::*;

/// Their time and memory, in words.
pub(crate) const COST: &str = "On a dense or small graph, one factorisation (cubic time, quadratic memory) for all splits; \
    otherwise some 20 to 300 passes over the edges per run, in linear memory.";

/// The runs that share their passes over the system.
const BATCH: usize = 16;

/// What a method puts into the system, and what it makes of the solution. Both get the diagonal of D.
pub(crate) trait Rule: Send + Sync + 'static {
    /// What the labels are to the system.
    fn role(&self) -> Role {
        Role::Sources
    }

    /// A row of values for each label.
    fn seeds(&self, labels: &Labels, _degrees: &[f64]) -> Matrix {
        one_hot(labels, |_| 1.0)
    }

    fn decide(&self, solution: Solution, labels: &Labels, degrees: &[f64]) -> Outcome;
}

/// A classifier that prepares I − αP once and applies `rule` in each run.
pub(crate) fn classifier(
    setup: Setup<'_>,
    alpha: f64,
    rule: impl Rule,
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

#[derive(Clone)]
struct Linear {
    system: Arc<Diffusion>,
    rule: Arc<dyn Rule>,
    /// A run with fewer labels is a fold, and is solved roughly.
    least_precise: usize,
}

impl Linear {
    fn is_fold(&self, run: &Run<'_>) -> bool {
        run.labels.count() < self.least_precise
    }

    /// Solves folds, or other runs, together.
    fn solve(&self, runs: &[Run<'_>]) -> Result<Vec<Outcome>, MethodError> {
        let (rule, degrees) = (&self.rule, self.system.degrees());
        let values: Vec<_> = runs
            .iter()
            .map(|run| rule.seeds(run.labels, degrees))
            .collect();
        let seeds = runs.iter().zip(&values).map(|(run, values)| Seeds {
            rows: run.labels.rows(),
            values: &values.values,
            columns: values.columns(),
        });
        let rough = self.is_fold(&runs[0]).then(|| self.system.rough());
        let system = rough.as_ref().unwrap_or(&self.system);
        let solutions =
            system.solve_all(&seeds.collect::<Vec<_>>(), rule.role(), runs[0].progress)?;
        let decide = |(solution, run): (_, &Run<'_>)| rule.decide(solution, run.labels, degrees);
        Ok(solutions.into_iter().zip(runs).map(decide).collect())
    }
}

impl Classifier for Linear {
    fn classify(&self, run: Run<'_>) -> Result<Outcome, MethodError> {
        Ok(self.solve(&[run])?.remove(0))
    }

    fn batch_size(&self) -> usize {
        match self.system.shares_passes(self.rule.role()) {
            true => BATCH,
            false => 1,
        }
    }

    fn classify_batch(&self, runs: &[Run<'_>]) -> Vec<Result<Outcome, MethodError>> {
        let solve = |runs: &[Run<'_>]| match self.solve(runs) {
            Ok(outcomes) => outcomes.into_iter().map(Ok).collect(),
            Err(error) if runs.len() == 1 => vec![Err(error)],
            // One run's failure must not cost the others.
            Err(_) => runs.iter().map(|&run| self.classify(run)).collect(),
        };
        let alike = runs.chunk_by(|a, b| self.is_fold(a) == self.is_fold(b));
        alike.flat_map(solve).collect()
    }

    fn for_folds(&self, labelled: &[u32], _: &dyn Progress) -> Option<Box<dyn Classifier + '_>> {
        Some(Box::new(Self {
            least_precise: labelled.len(),
            ..self.clone()
        }))
    }
}
