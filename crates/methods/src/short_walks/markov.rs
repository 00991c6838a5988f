use semigraph_core::Part;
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
    /// **Cost.** With few labels, one pass over the edges per step and label, then rows × labels for each
    /// round of EM. With many, two passes per step and class in each round.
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
/// The most chances, one for each row and label, that are held.
const MOST_HELD: f64 = 1.25e8;
/// The labels whose walks are taken together.
const STRIP: usize = 32;

impl Parameters for MarkovWalks {}

impl Method for MarkovWalks {
    const ABOUT: About = About {
        name: "markov-walks",
        version: 1,
        summary: "Explains each row as the end of a short random walk, and fits the classes of the starting points to the labels.",
        assumes: "A walk of `steps` steps spreads within a class but seldom leaves it.",
        cost: "Time in proportion to edges × steps × labels, or × classes × rounds of EM if that is less; memory to rows × classes, and at most 1 GB more.",
        source: "Szummer and Jaakkola (2001)",
        quick_rows: |_, _| 1500,
        ..About::DEFAULT
    };

    fn cost(&self, problem: &Problem) -> MethodCost {
        let (rows, labelled, classes) = problem.sizes();
        let walk = self.steps.unwrap_or(12) as f64 * problem.arcs;
        let origins = match are_origins_held(rows, labelled, classes, walk) {
            true => labelled * (15.0 * walk * FLOP + rows * (8.0 * BYTE + 200.0 * STREAMED)),
            false => 200.0 * classes * walk * STREAMED,
        };
        let held = 8.0 * rows * (5.0 * classes + 3.0 * STRIP as f64) * BYTE;
        problem.cost(problem.copy_of_graph(), origins + held)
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
            let sizes = [
                labels.row_count(),
                labels.count(),
                labels.class_count(),
                steps * graph.arcs(),
            ];
            let [rows, labelled, classes, walk] = sizes.map(|size| size as f64);
            let is_held = are_origins_held(rows, labelled, classes, walk);
            let origins = Origins::new(
                &walked,
                &degrees,
                labels,
                is_held,
                &Part::of(progress, 0..1, 3),
            );
            Ok(scores(
                &origins,
                &Part::of(progress, usize::from(is_held)..3, 3),
            ))
        })
    }
}

/// Whether R fits, and a round of EM reads it sooner than it takes two walks along `walk` arcs.
fn are_origins_held(rows: f64, labelled: f64, classes: f64, walk: f64) -> bool {
    rows * labelled <= MOST_HELD.min(walk * (2.0 + classes))
}

/// R: for each label, the chance of each start.
struct Origins<'a> {
    /// Multiplies by Pᵗ.
    walked: &'a dyn Fn(Matrix) -> Matrix,
    degrees: &'a [f64],
    labels: &'a Labels,
    form: Form,
}

enum Form {
    /// A row for each label.
    Held(Matrix),
    /// Products with R are walks. These are Pᵗ D⁻¹ 1, by which they are divided.
    Walked(Matrix),
}

fn scores(origins: &Origins<'_>, progress: &dyn Progress) -> Scores {
    let labels = origins.labels;
    let (rows, classes) = (labels.row_count(), labels.class_count());
    let mut beliefs = Matrix::new(classes, rows, vec![1.0 / classes as f64; classes * rows]);
    let (mut likelihood, mut rounds, mut converged) = (f64::NEG_INFINITY, 0, false);
    while !converged && rounds < MOST_ROUNDS {
        progress.stop_if_cancelled();
        let before = improve(&mut beliefs, origins);
        let (gain, enough) = (before - likelihood, TOLERANCE * labels.count() as f64);
        converged = gain < enough;
        (likelihood, rounds) = (before, rounds + 1);
        // The gain falls about as the square of the rounds.
        progress.advance(
            (enough / gain)
                .sqrt()
                .max(rounds as f64 / MOST_ROUNDS as f64)
                .min(1.0),
        );
    }
    let sums = origins.expected(&beliefs, classes + 1);
    let posterior = |row: usize, class: usize| sums[row][class] / sums[row][classes];
    Scores::solved(Matrix::from_fn(rows, classes, posterior)).after(rounds, converged)
}

impl<'a> Origins<'a> {
    fn new(
        walked: &'a dyn Fn(Matrix) -> Matrix,
        degrees: &'a [f64],
        labels: &'a Labels,
        is_held: bool,
        progress: &dyn Progress,
    ) -> Self {
        let rows = labels.row_count();
        let form = if is_held {
            let mut origins = Matrix::zeros(labels.count(), rows);
            let strips = origins.values.chunks_mut(STRIP * rows);
            for (done, (strip, ends)) in strips.zip(labels.rows().chunks(STRIP)).enumerate() {
                progress.advance((done * STRIP) as f64 / labels.count() as f64);
                let at_end = |row: usize, label: usize| f64::from(ends[label] as usize == row);
                let arrivals = walked(Matrix::from_fn(rows, ends.len(), at_end));
                strip.copy_from_slice(&arrivals.transposed().values);
            }
            origins
                .iter_mut()
                .for_each(|chances| _ = normalise(chances));
            Form::Held(origins)
        } else {
            Form::Walked(walked(Matrix::from_fn(rows, 1, |row, _| {
                degrees[row].recip()
            })))
        };
        Self {
            walked,
            degrees,
            labels,
            form,
        }
    }

    /// For each row, the weight of the starts that believe in each class. A further column is the
    /// weight of all starts.
    fn expected(&self, beliefs: &Matrix, columns: usize) -> Matrix {
        let rows = beliefs.columns();
        (self.walked)(Matrix::from_fn(rows, columns, |row, class| {
            beliefs.values.get(class * rows + row).unwrap_or(&1.0) / self.degrees[row]
        }))
    }

    /// The log-likelihood of `beliefs`, and its gradient.
    #[inline(always)]
    fn support(&self, beliefs: &Matrix) -> (f64, Matrix) {
        let (classes, rows, mut likelihood) = (beliefs.rows(), beliefs.columns(), 0.0);
        let support = match &self.form {
            Form::Held(origins) => {
                let mut support = Matrix::zeros(classes, rows);
                for (chances, (_, class)) in origins.iter().zip(self.labels.iter()) {
                    let chance = dot(chances, &beliefs[class]);
                    add_scaled(&mut support[class], chance.recip(), chances);
                    likelihood += libm::log(chance);
                }
                support
            }
            Form::Walked(totals) => {
                let (sums, mut ends) = (
                    self.expected(beliefs, classes),
                    Matrix::zeros(rows, classes),
                );
                for (row, class) in self.labels.iter() {
                    ends[row][class] = (self.degrees[row] * sums[row][class]).recip();
                    likelihood += libm::log(sums[row][class] / totals.values[row]);
                }
                (self.walked)(ends).transposed()
            }
        };
        (likelihood, support)
    }
}

/// One round of EM on `beliefs`, which has a row per class. Returns the log-likelihood before it.
fn improve(beliefs: &mut Matrix, origins: &Origins<'_>) -> f64 {
    /// Beliefs that tend to zero stop here, short of the slow subnormal numbers.
    const FAINTEST: f64 = 1e-60;
    vectorised(
        #[inline(always)]
        || {
            let (likelihood, support) = origins.support(beliefs);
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
        let (walk, degrees) = SparseMatrix::walk(&path, 1.0);
        let walked = |start| walk.times(&walk.times(&start));
        for is_held in [true, false] {
            let origins = Origins::new(&walked, &degrees, &labels, is_held, &());
            let mut beliefs = Matrix::new(2, 4, vec![0.5; 8]);
            let likelihoods: Vec<f64> = (0..50).map(|_| improve(&mut beliefs, &origins)).collect();
            assert!(likelihoods.is_sorted_by(|a, b| *a <= b + 1e-15));
            assert!((likelihoods[49] + 0.296840).abs() < 1e-6);
            for (belief, expected) in beliefs[0].iter().zip([1.0, 1.0, 0.0, 0.0]) {
                assert!((belief - expected).abs() < 1e-9);
            }
        }
    }

    #[test]
    fn walking_gives_what_the_held_chances_give() {
        let edge = |at: u32| (at % 150, at * at % 149, f64::from(1 + at % 7));
        let graph = Graph::undirected(150, (0..400).map(edge)).unwrap();
        let labels = Labels::new(150, 3, (0..70).map(|at| (2 * at, at % 3))).unwrap();
        let (walk, degrees) = SparseMatrix::walk(&graph, 1.0);
        let walked = |start| walk.times(&walk.times(&start));
        let [held, free] = [true, false]
            .map(|is_held| scores(&Origins::new(&walked, &degrees, &labels, is_held, &()), &()));
        assert_eq!(held.iterations, free.iterations);
        for (held, free) in held.values.values.iter().zip(&free.values.values) {
            assert!((held - free).abs() < 1e-9, "{held} and {free}");
        }
    }
}
