use semigraph_core::vector::{add_scaled, dot, normalise, vectorised};
use semigraph_graph::algebra::{Matrix, SparseMatrix};

use super::steps_to_labels;
use crate::prelude::*;
use crate::reduce::{self, Scores};

parameter_struct! {
    /// Markov random walks (Szummer and Jaakkola 2001), fitted by maximum likelihood.
    ///
    /// **Rule.** Each vertex gets a loop of weight 1. Rᵢₖ is the chance that a walk of `steps` steps
    /// which ends at k began at i, and each start i carries a distribution Qᵢ over the classes. EM finds
    /// the Q that maximises Σ ln Σᵢ Qᵢ(yₖ)Rᵢₖ over the labelled k. Row k scores Σᵢ QᵢRᵢₖ.
    ///
    /// **Defaults.** 8 steps, or as many as the farthest vertex needs to a label.
    ///
    /// **Cost.** One pass over the edges per step and label, then rows × labels for each round of EM.
    ///
    /// **Departures.** The weights are the graph's; the paper's fall with the distance, not its square.
    /// A start from which no label is in reach adds nothing to the scores instead of the same to every
    /// class, so a row with only such starts is unreached.
    pub struct MarkovWalks {
        /// The steps of a walk; by default 8, or what it takes to reach every row, up to 100.
        #[schemars(range(min = 1, max = 10_000))]
        pub steps: Option<usize>,
    }
}

const MOST_ROUNDS: u64 = 1_000;
/// The gain in log-likelihood per label below which EM stops.
const TOLERANCE: f64 = 1e-7;

impl Parameters for MarkovWalks {}

impl Method for MarkovWalks {
    const ABOUT: About = About {
        name: "markov-walks",
        version: 1,
        summary: "Explains each row as the end of a short random walk, and fits the classes of the starting points to the labels.",
        assumes: "A walk of `steps` steps spreads within a class but seldom leaves it.",
        cost: "Time in proportion to edges × steps × labels; rows × labels memory.",
        source: "Szummer and Jaakkola (2001)",
        quick_rows: |_, _| 1500,
        ..About::DEFAULT
    };

    fn cost(&self, problem: &Problem) -> MethodCost {
        let (rows, labelled, _) = problem.sizes();
        let steps = self.steps.unwrap_or(12) as f64;
        let per_label =
            15.0 * steps * problem.arcs * FLOP + rows * (16.0 * BYTE + 200.0 * STREAMED);
        problem.cost(problem.copy_of_graph(), labelled * per_label)
    }

    fn prepare(&self, setup: Setup<'_>) -> Result<Box<dyn Classifier>, MethodError> {
        let (graph, steps) = (setup.graph()?, self.steps);
        let (walk, degrees) = SparseMatrix::walk(&graph, 1.0);
        reduce::classifier(move |labels, progress| {
            let steps = steps.unwrap_or_else(|| steps_to_labels(&graph, labels).max(8));
            let walked = |start| {
                (0..steps).fold(start, |now: Matrix, _| {
                    progress.stop_if_cancelled();
                    walk.times(&now)
                })
            };
            Ok(scores(&walked, &degrees, labels, progress))
        })
    }
}

/// `walked` multiplies by Pᵗ.
fn scores(
    walked: &dyn Fn(Matrix) -> Matrix,
    degrees: &[f64],
    labels: &Labels,
    progress: &dyn Progress,
) -> Scores {
    let (rows, classes) = (labels.row_count(), labels.class_count());
    let origins = origins(walked, labels);
    let mut beliefs = Matrix::new(classes, rows, vec![1.0 / classes as f64; classes * rows]);
    let (mut likelihood, mut rounds, mut converged) = (f64::NEG_INFINITY, 0, false);
    while !converged && rounds < MOST_ROUNDS {
        progress.stop_if_cancelled();
        let before = improve(&mut beliefs, &origins, labels.classes());
        converged = before - likelihood < TOLERANCE * labels.count() as f64;
        (likelihood, rounds) = (before, rounds + 1);
    }
    // The last column is the weight of all starts.
    let sums = walked(Matrix::from_fn(rows, classes + 1, |row, class| {
        beliefs.values.get(class * rows + row).unwrap_or(&1.0) / degrees[row]
    }));
    let posterior = |row: usize, class: usize| sums[row][class] / sums[row][classes];
    Scores::solved(Matrix::from_fn(rows, classes, posterior)).after(rounds, converged)
}

/// For each label, the chance of each start.
fn origins(walked: &dyn Fn(Matrix) -> Matrix, labels: &Labels) -> Matrix {
    let ends = labels.rows();
    let at_end = |row: usize, label: usize| f64::from(ends[label] as usize == row);
    let arrivals = walked(Matrix::from_fn(labels.row_count(), ends.len(), at_end));
    let mut origins = arrivals.transposed();
    for chances in origins.iter_mut() {
        normalise(chances);
    }
    origins
}

/// One round of EM on `beliefs`, which has a row per class. Returns the log-likelihood before it.
fn improve(beliefs: &mut Matrix, origins: &Matrix, classes: &[u32]) -> f64 {
    /// Beliefs that tend to zero stop here, short of the slow subnormal numbers.
    const FAINTEST: f64 = 1e-60;
    vectorised(
        #[inline(always)]
        || {
            let mut support = Matrix::zeros(beliefs.rows(), beliefs.columns());
            let mut likelihood = 0.0;
            for (chances, &class) in origins.iter().zip(classes) {
                let chance = dot(chances, &beliefs[class as usize]);
                add_scaled(&mut support[class as usize], chance.recip(), chances);
                likelihood += libm::log(chance);
            }
            let mut totals = vec![0.0; beliefs.columns()];
            for (beliefs, support) in beliefs.iter_mut().zip(support.iter()) {
                for ((belief, support), total) in beliefs.iter_mut().zip(support).zip(&mut totals) {
                    *belief *= support;
                    *total += *belief;
                }
            }
            for beliefs in beliefs.iter_mut() {
                for (belief, &total) in beliefs.iter_mut().zip(&totals) {
                    *belief = if *belief > 0.0 {
                        (*belief / total).max(FAINTEST)
                    } else {
                        0.0
                    };
                }
            }
            likelihood
        },
    )
}

#[cfg(test)]
mod tests {
    use semigraph_core::Graph;

    use super::*;

    #[test]
    fn the_likelihood_on_a_path_rises_to_its_known_maximum() {
        let path = Graph::undirected(4, [(0, 1, 1.0), (1, 2, 1.0), (2, 3, 1.0)]).unwrap();
        let labels = Labels::new(4, 2, [(0, 0), (3, 1)]).unwrap();
        let (walk, _) = SparseMatrix::walk(&path, 1.0);
        let origins = origins(&|start| walk.times(&walk.times(&start)), &labels);
        let mut beliefs = Matrix::new(2, 4, vec![0.5; 8]);
        let round = |_| improve(&mut beliefs, &origins, labels.classes());
        let likelihoods: Vec<f64> = (0..50).map(round).collect();
        assert!(likelihoods.is_sorted_by(|a, b| *a <= b + 1e-15));
        assert!((likelihoods[49] + 0.296840).abs() < 1e-6);
        for (belief, expected) in beliefs[0].iter().zip([1.0, 1.0, 0.0, 0.0]) {
            assert!((belief - expected).abs() < 1e-9);
        }
    }
}
