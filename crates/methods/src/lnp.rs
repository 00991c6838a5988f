use semigraph_graph::solve::Solution;

use crate::linear;
use crate::prelude::*;

parameter_struct! {
    /// Linear neighbourhood propagation (Wang and Zhang 2008).
    ///
    /// **Rule.** The `lnp` graph writes each row as a convex combination of its neighbours, and the same
    /// weights W combine their scores: F = (I − αW)⁻¹Y, with Y one-hot on the labelled rows. The largest
    /// score wins.
    ///
    /// **Defaults.** `alpha` = 0.8 on the `lnp` graph of 10 neighbours. The paper has 0.99, at which the
    /// walk along W forgets its start. The arcs lead mostly to a few central rows, so the class with
    /// a label among those then wins everywhere.
    ///
    /// **Cost.** One [`Diffusion`](semigraph_graph::solve::Diffusion) system, which serves every split. It is not symmetric.
    ///
    /// **Departures.** Any other graph, such as a network, is taken with its rows scaled to sum to 1.
    /// Given labels stay, and the constant factor 1 − α is left out. Scores flow against the arcs, so a
    /// row from which no path leads to a label is unreached, even if a label has an arc to it.
    pub struct Lnp {
        /// The share of a row's scores that comes from the neighbours that reconstruct it.
        #[schemars(extend("exclusiveMinimum" = 0, "exclusiveMaximum" = 1))]
        pub alpha: f64 = 0.8,
        /// Rescale each class's scores to its share of the labels.
        pub class_mass: bool,
    }
}

impl Parameters for Lnp {}

impl Method for Lnp {
    const ABOUT: About = About {
        name: "lnp",
        version: 2,
        summary: "Linear neighbourhood propagation: spreads the labels with the weights that reconstruct each row from its neighbours.",
        assumes: "The rows lie on a locally flat manifold, along which the class changes slowly.",
        cost: linear::COST,
        source: "Wang and Zhang (2008)",
        graph: GraphUse::Directed,
        ..About::DEFAULT
    };

    fn cost(&self, problem: &Problem) -> MethodCost {
        linear::cost(problem, !problem.shape.has_network(), 0)
    }

    fn prepare(&self, setup: Setup<'_>) -> Result<Box<dyn Classifier>, MethodError> {
        linear::classifier(setup, self.alpha, self.clone())
    }
}

impl linear::Rule for Lnp {
    fn decide(&self, solution: Solution, labels: &Labels, _: &[f64]) -> Outcome {
        linear::finish(solution, labels, self.class_mass)
    }
}
