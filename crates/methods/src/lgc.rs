use semigraph_core::parameters::Settings;
use semigraph_core::vector::multiply;
use semigraph_graph::algebra::Matrix;
use semigraph_graph::solve::Solution;

use crate::linear;
use crate::prelude::*;

parameter_struct! {
    /// Local and global consistency (Zhou et al. 2004; Silva 2011, equation 3.4).
    ///
    /// **Rule.** Each row takes the share α of its scores from its neighbours and the rest from its own
    /// label. The scores are the fixed point F = (I − αS)⁻¹Y, where S = D^−½ W D^−½ and Y is one-hot on
    /// the labelled rows. The largest score wins.
    ///
    /// **Defaults.** `alpha` = 0.99, as in the paper, on a 10-nearest-neighbour graph with local weights.
    /// Labelling lowers it to the share of the rows that are unlabelled, but not below 0.9.
    ///
    /// **Cost.** One [`Diffusion`](semigraph_graph::solve::Diffusion) system, which serves every split.
    ///
    /// **Departures.** Given labels stay, where the paper lets a labelled row be outvoted. The constant
    /// factor 1 − α is left out. A row with no label in its component is unreached.
    pub struct Lgc {
        /// The share of a row's scores that comes from its neighbours; labels carry farther near 1.
        #[schemars(extend("exclusiveMinimum" = 0, "exclusiveMaximum" = 1))]
        pub alpha: f64 = 0.99,
        /// Rescale each class's scores to its share of the labels.
        pub class_mass: bool,
    }
}

impl Parameters for Lgc {}

impl Method for Lgc {
    const ABOUT: About = About {
        name: "lgc",
        version: 1,
        summary: "Local and global consistency: spreads the labels over the degree-normalised graph, fading with distance.",
        assumes: "Rows that are joined by many short paths share a class, and the classes have similar numbers of labels.",
        cost: linear::COST,
        source: "Zhou, Bousquet, Lal, Weston and Schölkopf (2004)",
        // A walk lasts 1/(1 − α) steps. One that passes many labels only counts which class has most.
        labelling_defaults: |problem| {
            let percent = 100 * problem.labelled / problem.shape.rows.max(1);
            let alpha = (100 - percent.clamp(1, 10)) as f64 / 100.0;
            Settings::from_iter([("alpha".into(), alpha.into())])
        },
        ..About::DEFAULT
    };

    fn cost(&self, problem: &Problem) -> MethodCost {
        linear::cost(problem, false, 0)
    }

    fn prepare(&self, setup: Setup<'_>) -> Result<Box<dyn Classifier>, MethodError> {
        linear::classifier(setup, self.alpha, self.clone())
    }
}

/// (I − αS)⁻¹ = D^½ (I − αP)⁻¹ D^−½.
impl linear::Rule for Lgc {
    fn seeds(&self, labels: &Labels, degrees: &[f64]) -> Matrix {
        linear::one_hot(labels, |row| degrees[row].sqrt().recip())
    }

    fn decide(&self, mut solution: Solution, labels: &Labels, degrees: &[f64]) -> Outcome {
        let rows = solution.values.chunks_exact_mut(labels.class_count());
        for (scores, degree) in rows.zip(degrees) {
            multiply(scores, degree.sqrt());
        }
        linear::finish(solution, labels, self.class_mass)
    }
}
