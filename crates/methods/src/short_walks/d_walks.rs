use std::cell::Cell;

use semigraph_core::vector::add_scaled;
use semigraph_graph::algebra::{Matrix, SparseMatrix};

use super::{FARTHEST, steps_to_labels};
use crate::prelude::*;
use crate::reduce::{self, Scores};

parameter_struct! {
    /// Discriminative random walks (Callut, Françoisse, Saerens and Dupont 2008).
    ///
    /// **Rule.** A D-walk of a class starts at one of its labels and ends on first reaching one again.
    /// A vertex's betweenness is the expected number of visits that such a walk pays it, given that the
    /// walk ends within `length` steps. A class scores its betweenness times its share of the labels.
    ///
    /// **Defaults.** A length of 10, or twice the steps that the farthest vertex needs to a label, so
    /// that every vertex can be visited.
    ///
    /// **Cost.** Two passes over the edges per step and class.
    ///
    /// **Departures.** Undirected graphs only. A vertex that no such walk visits is unreached.
    pub struct DWalks {
        /// The most steps of a walk; by default 10, or what it takes to visit every row, up to 200.
        #[schemars(range(min = 2, max = 10_000))]
        pub length: Option<usize>,
    }
}

impl Parameters for DWalks {}

impl Method for DWalks {
    const ABOUT: About = About {
        name: "d-walks",
        version: 1,
        summary: "Gives each row the class whose short walks from label to label visit it most often.",
        assumes: "A row lies on short paths between labels of its class, so labels should not be scarce.",
        cost: "Time in proportion to edges × length × classes; memory to rows × length.",
        source: "Callut, Françoisse, Saerens and Dupont (2008)",
        ..About::DEFAULT
    };

    fn cost(&self, problem: &Problem) -> MethodCost {
        let (rows, _, classes) = problem.sizes();
        let length = |default: usize| self.length.unwrap_or(default) as f64;
        let held = 8.0 * rows * length(2 * FARTHEST) * BYTE;
        let passes = 2.0 * length(20) * classes * problem.arcs * LOOKUP;
        problem.cost(problem.copy_of_graph(), held + passes)
    }

    fn prepare(&self, setup: Setup<'_>) -> Result<Box<dyn Classifier>, MethodError> {
        let (graph, length) = (setup.graph()?, self.length);
        let (walk, degrees) = SparseMatrix::walk(&graph, 0.0);
        reduce::classifier(move |labels, progress| {
            let length = length.unwrap_or_else(|| (2 * steps_to_labels(&graph, labels)).max(10));
            let (done, all) = (Cell::new(0), 2 * length * labels.class_count());
            let step = |column: &Matrix| {
                progress.stop_if_cancelled();
                progress.advance(done.replace(done.get() + 1) as f64 / all as f64);
                walk.times(column)
            };
            Ok(Scores::solved(scores(&step, &degrees, labels, length)))
        })
    }
}

/// Multiplies by P.
type Step<'a> = &'a dyn Fn(&Matrix) -> Matrix;

fn scores(walk: Step, degrees: &[f64], labels: &Labels, length: usize) -> Matrix {
    let mut scores = Matrix::zeros(labels.row_count(), labels.class_count());
    for class in 0..labels.class_count() {
        let own = labels.iter().filter(|label| label.1 == class);
        let ends: Vec<usize> = own.map(|label| label.0).collect();
        let prior = ends.len() as f64 / labels.count() as f64;
        let visits = betweenness(walk, degrees, &ends, length);
        for (scores, visits) in scores.iter_mut().zip(visits) {
            scores[class] = prior * visits;
        }
    }
    for (row, class) in labels.iter() {
        scores[row].fill(0.0);
        scores[row][class] = 1.0;
    }
    scores
}

fn betweenness(walk: Step, degrees: &[f64], ends: &[usize], length: usize) -> Vec<f64> {
    let rows = degrees.len();
    let at_ends = |value: &dyn Fn(usize) -> f64| {
        let mut column = Matrix::zeros(rows, 1);
        ends.iter().for_each(|&end| column.values[end] = value(end));
        column
    };
    // One step of the walks that have not ended, and the sum that arrives at the ends.
    let step = |column: &mut Matrix| {
        *column = walk(column);
        ends.iter()
            .map(|&end| std::mem::take(&mut column.values[end]))
            .sum::<f64>()
    };
    // `within[t]` is each vertex's chance to reach an end in at most t + 1 steps.
    let mut within: Vec<Vec<f64>> = Vec::with_capacity(length);
    let (mut backward, mut completed) = (at_ends(&|_| 1.0), 0.0);
    for _ in 0..length {
        completed += step(&mut backward);
        let mut total = backward.values.clone();
        if let Some(earlier) = within.last() {
            add_scaled(&mut total, 1.0, earlier);
        }
        within.push(total);
    }
    let mut visits = vec![0.0; rows];
    if completed == 0.0 {
        return visits;
    }
    // The chance to be at a vertex, over its degree.
    let mut forward = at_ends(&|end| degrees[end].recip());
    for remaining in within.iter().rev().skip(1) {
        step(&mut forward);
        for (row, visits) in visits.iter_mut().enumerate() {
            *visits += degrees[row] * forward.values[row] * remaining[row] / completed;
        }
    }
    visits
}
