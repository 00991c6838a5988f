use semigraph_graph::algebra::SparseMatrix;

use super::logistic::Logistic;
use crate::prelude::*;

parameter_struct! {
    /// Simple graph convolution (Wu et al. 2019).
    ///
    /// **Rule.** Logistic regression on SᴷX, where X holds the features and S = D^−½ (W + I) D^−½.
    ///
    /// **Defaults.** Two steps, as in the paper. With none it is plain logistic regression. The graph is
    /// the network or, for a table, its 10-nearest-neighbour graph.
    ///
    /// **Cost.** Some dozens of passes over the features and the edges. SᴷX is never formed.
    ///
    /// **Departures.** The features are centred and scaled by one factor to a total variance of 1. The
    /// fit is by L-BFGS, and the penalty is not tuned on further labels.
    #[derive(Copy)]
    pub struct Sgc {
        /// K, the number of times that the features are propagated.
        #[schemars(range(min = 0, max = 100))]
        pub steps: u32 = 2,
        /// The weight of half the squared coefficients against the summed loss: scikit-learn's 1/C.
        #[schemars(range(min = 0.000_001, max = 1_000_000))]
        pub penalty: f64 = 0.1,
    }
}

impl Parameters for Sgc {}

impl Method for Sgc {
    const ABOUT: About = About {
        name: "sgc",
        summary: "Simple graph convolution: logistic regression on features that were averaged over the graph.",
        assumes: "Joined rows tend to share a class, and a hyperplane parts the classes' averaged features.",
        cost: "Some dozens of passes over the features and the edges; linear memory.",
        source: "Wu, Souza, Zhang, Fifty, Yu and Weinberger (2019)",
        graph: GraphUse::Binary,
        needs_features: true,
        ..About::DEFAULT
    };

    fn cost(&self, problem: &Problem) -> MethodCost {
        problem.cost(problem.copy_of_graph(), Logistic::cost(problem, self.steps))
    }

    fn prepare(&self, setup: Setup<'_>) -> Result<Box<dyn Classifier>, MethodError> {
        Ok(Box::new(Prepared {
            logistic: Logistic::new(setup.context.features()?.clone(), self.penalty),
            matrix: SparseMatrix::normalised(&*setup.graph()?, 1.0).0,
            steps: self.steps,
        }))
    }
}

struct Prepared {
    logistic: Logistic,
    matrix: SparseMatrix,
    steps: u32,
}

impl Classifier for Prepared {
    fn classify(&self, run: Run<'_>) -> Result<Outcome, MethodError> {
        let propagation = (self.steps > 0).then_some((&self.matrix, self.steps));
        let (chances, stop, iterations) = self.logistic.fit(propagation, run);
        Ok(Outcome::decide(
            chances.values,
            run.labels,
            |_| true,
            stop,
            iterations,
        ))
    }
}
