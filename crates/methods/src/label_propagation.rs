use semigraph_graph::solve::{Role, Solution};

use crate::linear;
use crate::prelude::*;

parameter_struct! {
    /// Label propagation (Zhu and Ghahramani 2002), also called the harmonic solution or Laplace learning.
    ///
    /// **Rule.** Labelled rows keep their one-hot scores, and every other row's scores are the weighted
    /// mean of its neighbours'. A score is then the chance that a random walk from the row meets a label
    /// of that class first. The largest score wins.
    ///
    /// **Defaults.** A 10-nearest-neighbour graph with local weights.
    ///
    /// **Cost.** One [`Diffusion`](semigraph_graph::solve::Diffusion) system, which serves every split.
    ///
    /// **Departures.** The walk ends with probability 10⁻⁹ at each step: unlabelled rows solve
    /// ((1 + η)D − W)F = 0 with η = 10⁻⁹. Without this leak, the scores of a cluster that hangs on by
    /// vanishing weights would depend on the solver's rounding. The fixed point is solved for, not
    /// approached by the paper's iteration. A row with no label in its component is unreached.
    pub struct LabelPropagation {
        /// Rescale each class's scores to its share of the labels.
        pub class_mass: bool,
    }
}

const LEAK: f64 = 1e-9;

impl Parameters for LabelPropagation {}

impl Method for LabelPropagation {
    const ABOUT: About = About {
        name: "label-propagation",
        version: 1,
        summary: "Gives each row the class whose labels a random walk from it most likely meets first.",
        assumes: "Few edges cross between classes, and labels are not scarce: with very few, one class takes most rows.",
        cost: linear::COST,
        source: "Zhu and Ghahramani (2002)",
        ..About::DEFAULT
    };

    fn cost(&self, problem: &Problem) -> MethodCost {
        linear::cost(problem, false, problem.labelled)
    }

    fn prepare(&self, setup: Setup<'_>) -> Result<Box<dyn Classifier>, MethodError> {
        linear::classifier(setup, 1.0 / (1.0 + LEAK), self.clone())
    }
}

impl linear::Rule for LabelPropagation {
    fn role(&self) -> Role {
        Role::Pins
    }

    fn decide(&self, solution: Solution, labels: &Labels, _: &[f64]) -> Outcome {
        linear::finish(solution, labels, self.class_mass)
    }
}
