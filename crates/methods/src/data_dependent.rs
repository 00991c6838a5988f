use rayon::prelude::*;
use semigraph_core::vector::normalise;
use semigraph_graph::algebra::{Matrix, SparseMatrix};

use crate::lbfgs::{self, Until};
use crate::prelude::*;
use crate::quotas::{self, Quotas};
use crate::reduce::{self, Pieces, Scores};

parameter_struct! {
    /// Data-dependent regularisation (Corduneanu and Jaakkola 2004). This is a reconstruction, made
    /// without the paper's formulas or its authors' program.
    ///
    /// **Rule.** Each row is the centre of a region, which holds its neighbours at their edges' weights
    /// and itself at the largest of those. M has these weights, scaled to sum to 1 in each region. The
    /// rows' class distributions Q minimise Σ M_Ri KL(Qᵢ ‖ (MQ)_R), the information that a row gives
    /// about the class within its regions, while labelled rows keep their class. Then each class's
    /// probabilities are rescaled until it wins its share of the labels among the other rows.
    ///
    /// **Defaults.** Shares are matched, because Q is nearly flat far from the labels.
    ///
    /// **Cost.** Tens to hundreds of gradients, each two passes over the edges per class.
    ///
    /// **Departures.** L-BFGS finds the minimum, in place of the paper's slow propagation. Each
    /// component is solved and matched on its own; one without a label is unreached.
    pub struct DataDependent {
        /// Make each class win its share of the labels among the unlabelled rows.
        pub match_shares: bool = true,
        /// How far a matched share may lie from that of the labels, in standard errors; `label` sets 2.
        #[schemars(range(min = 0, max = 10))]
        pub slack: f64,
    }
}

impl Parameters for DataDependent {}

impl Method for DataDependent {
    const ABOUT: About = About {
        name: "data-dependent",
        version: 1,
        summary: "Data-dependent regularisation, reconstructed: within each small region, a row should say little about the class.",
        assumes: "Few edges cross between classes, and the labels show the classes' true shares.",
        cost: "Tens to hundreds of passes over the edges per class and run; rows × classes memory.",
        source: "Corduneanu and Jaakkola (2004)",
        exact: true,
        quick_rows: |_, _| 3000,
        labelling_defaults: quotas::labelling_defaults,
        ..About::DEFAULT
    };

    fn cost(&self, problem: &Problem) -> MethodCost {
        let (rows, _, classes) = problem.sizes();
        let gradient = problem.arcs * LOOKUP + 2.0 * rows * EXPONENTIAL;
        let per_class = 48.0 * rows * BYTE + (gradient + lbfgs::cost(rows)).repeated(150.0);
        problem.cost(2.0 * problem.copy_of_graph(), classes * per_class)
    }

    fn prepare(&self, setup: Setup<'_>) -> Result<Box<dyn Classifier>, MethodError> {
        let regions = Pieces::new(&*setup.graph()?, |piece| Ok(Regions::new(piece)))?;
        let method = self.clone();
        reduce::classifier(move |labels, progress| {
            regions.score(labels, |regions, labels| {
                let mut scores = regions.solve(labels, progress);
                if method.match_shares {
                    Quotas::new(labels, method.slack).reweigh(&mut scores.values, progress);
                }
                Ok(scores)
            })
        })
    }
}

struct Regions {
    /// M, with a row per region.
    members: SparseMatrix,
    /// Its transpose.
    memberships: SparseMatrix,
    /// Each row's weight in all regions together.
    weights: Vec<f64>,
}

impl Regions {
    /// Every vertex has an edge.
    fn new(graph: &Graph) -> Self {
        let rows = graph.vertices();
        let heaviest = |row| graph.weights(row).iter().copied().fold(0.0, f64::max);
        let centres: Vec<f64> = (0..rows).map(heaviest).collect();
        let degrees = graph.degrees();
        let share = |region: usize, weight: f64| weight / (degrees[region] + centres[region]);
        let centre = |region: usize| share(region, centres[region]);
        let memberships = SparseMatrix::new(graph, |_, to, weight| share(to, weight), centre);
        let ones = Matrix::new(rows, 1, vec![1.0; rows]);
        Self {
            members: SparseMatrix::new(graph, |from, _, weight| share(from, weight), centre),
            weights: memberships.times(&ones).values,
            memberships,
        }
    }

    /// Descends on the square roots of Q, up to a factor per row, which need no constraint.
    fn solve(&self, labels: &Labels, progress: &dyn Progress) -> Scores {
        let (rows, classes) = (labels.row_count(), labels.class_count());
        let uniform = |row: usize, _| (self.weights[row] / classes as f64).sqrt();
        let mut roots = Matrix::from_fn(rows, classes, uniform);
        // The gradient of such a row is exactly zero.
        labels.clamp(&mut roots);
        let until = Until {
            fall: 1e-10,
            ..Until::flatter_than(0.0)
        };
        let (steps, converged) = lbfgs::minimise(&mut roots.values, until, &|roots| {
            progress.stop_if_cancelled();
            self.information(roots, classes)
        });
        Scores::solved(distributions(&roots.values, classes).0).after(steps, converged)
    }

    /// The objective, and its gradient with respect to the `roots`.
    fn information(&self, roots: &[f64], classes: usize) -> (f64, Vec<f64>) {
        let (shares, norms) = distributions(roots, classes);
        let expected = self.memberships.times(&logs(self.members.times(&shares)));
        let (mut gradient, mut value) = (logs(shares.clone()), 0.0);
        let rows = gradient.iter_mut().zip(roots.chunks_exact(classes));
        for (row, (slopes, roots)) in rows.enumerate() {
            let (mut own, factor) = (0.0, 2.0 / norms[row]);
            for ((slope, expected), share) in
                slopes.iter_mut().zip(&expected[row]).zip(&shares[row])
            {
                *slope = self.weights[row] * *slope - expected;
                own += share * *slope;
            }
            for (slope, root) in slopes.iter_mut().zip(roots) {
                *slope = factor * root * (*slope - own);
            }
            value += own;
        }
        (value, gradient.values)
    }
}

/// Q, and the sum of each row's squared `roots`.
fn distributions(roots: &[f64], classes: usize) -> (Matrix, Vec<f64>) {
    let squares = roots.iter().map(|root| root * root).collect();
    let mut shares = Matrix::new(roots.len() / classes, classes, squares);
    let norms = shares.iter_mut().map(normalise).collect();
    (shares, norms)
}

fn logs(mut shares: Matrix) -> Matrix {
    let bands = shares.values.par_chunks_mut(1 << 14);
    bands.for_each(|band| band.iter_mut().for_each(|own| *own = quotas::log(*own)));
    shares
}
