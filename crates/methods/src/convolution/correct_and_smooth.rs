use semigraph_core::vector::add_scaled;
use semigraph_graph::algebra::{Matrix, SparseMatrix};

use super::logistic::Logistic;
use crate::prelude::*;

parameter_struct! {
    /// Correct and smooth (Huang et al. 2021), on logistic regression.
    ///
    /// **Rule.** Logistic regression on the features gives each row its chances. Its errors on the labelled
    /// rows spread over the graph, are scaled to their mean size there, and correct the chances. Those,
    /// with the given labels in their rows, spread once more. Spreading repeats F ← αSF + (1 − α)F₀
    /// with S = D^−½ W D^−½.
    ///
    /// **Defaults.** Both α are 0.8, for 50 steps. The graph is the network or, for a table, its
    /// 10-nearest-neighbour graph.
    ///
    /// **Cost.** The regression, and 100 passes over the edges.
    ///
    /// **Departures.** The features are centred and scaled by one factor to a total variance of 1, and get
    /// no spectral embedding. No α is tuned on further labels.
    #[derive(Copy)]
    pub struct CorrectAndSmooth {
        /// The α with which errors spread.
        #[schemars(range(min = 0), extend("exclusiveMaximum" = 1))]
        pub correction: f64 = 0.8,
        /// The α with which the corrected chances spread.
        #[schemars(range(min = 0), extend("exclusiveMaximum" = 1))]
        pub smoothing: f64 = 0.8,
        /// The weight of half the squared coefficients against the summed loss: scikit-learn's 1/C.
        #[schemars(range(min = 0.000_001, max = 1_000_000))]
        pub penalty: f64 = 0.1,
    }
}

const STEPS: u32 = 50;
/// An error that would have to grow by more than this has not really arrived, and is not scaled.
const LARGEST_SCALE: f64 = 1000.0;

impl Parameters for CorrectAndSmooth {}

impl Method for CorrectAndSmooth {
    const ABOUT: About = About {
        name: "correct-and-smooth",
        summary: "Logistic regression on the features, whose errors and then whose chances spread over the graph.",
        assumes: "Joined rows tend to share a class, and the features alone already say something of it.",
        cost: "Some dozens of passes over the labelled features and 100 over the edges; linear memory.",
        source: "Huang, He, Singh, Lim and Benson (2021)",
        graph: GraphUse::Binary,
        needs_features: true,
        ..About::DEFAULT
    };

    fn cost(&self, problem: &Problem) -> MethodCost {
        problem.cost(problem.copy_of_graph(), Logistic::cost(problem, 1))
    }

    fn prepare(&self, setup: Setup<'_>) -> Result<Box<dyn Classifier>, MethodError> {
        Ok(Box::new(Prepared {
            logistic: Logistic::new(setup.context.features()?.clone(), self.penalty),
            matrix: SparseMatrix::normalised(&*setup.graph()?, 0.0).0,
            settings: *self,
        }))
    }
}

struct Prepared {
    logistic: Logistic,
    matrix: SparseMatrix,
    settings: CorrectAndSmooth,
}

impl Classifier for Prepared {
    fn classify(&self, run: Run<'_>) -> Result<Outcome, MethodError> {
        let (mut chances, stop, iterations) = self.logistic.fit(None, run);
        let mut errors = Matrix::zeros(chances.rows(), chances.columns());
        for (row, class) in run.labels.iter() {
            add_scaled(&mut errors[row], -1.0, &chances[row]);
            errors[row][class] += 1.0;
        }
        let size = |values: &[f64]| values.iter().map(|value| value.abs()).sum::<f64>();
        let usual = size(&errors.values) / run.labels.count() as f64;
        let errors = self.spread(errors, self.settings.correction, -1.0, run);
        for (chances, errors) in chances.iter_mut().zip(errors.iter()) {
            let scale = Some(usual / size(errors)).filter(|&scale| scale <= LARGEST_SCALE);
            add_scaled(chances, scale.unwrap_or(1.0), errors);
        }
        for (row, class) in run.labels.iter() {
            chances[row].fill(0.0);
            chances[row][class] = 1.0;
        }
        let scores = self.spread(chances, self.settings.smoothing, 0.0, run);
        Ok(Outcome::decide(
            scores.values,
            run.labels,
            |_| true,
            stop,
            iterations,
        ))
    }
}

impl Prepared {
    /// Each step keeps the values from `least` to 1.
    fn spread(&self, start: Matrix, alpha: f64, least: f64, run: Run<'_>) -> Matrix {
        let step = |current: Matrix, _| {
            run.progress.stop_if_cancelled();
            let mut next = self.matrix.times(&current).scaled(alpha);
            next.add_scaled(1.0 - alpha, &start);
            (next.values.iter_mut()).for_each(|value| *value = value.clamp(least, 1.0));
            next
        };
        (0..STEPS).fold(start.clone(), step)
    }
}
