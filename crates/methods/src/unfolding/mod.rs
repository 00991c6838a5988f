mod rods;

use semigraph_graph::algebra::{Coordinates, Spectrum};
use semigraph_graph::{GraphSpec, Knn, Metric, Weights};

use self::rods::{RANK, Rods, STEPS};
use crate::prelude::*;
use crate::{lbfgs, nearest_neighbour};

parameter_struct! {
    /// Maximum variance unfolding (Weinberger and Saul 2006), then the nearest labelled row. This is a
    /// reconstruction, made without the paper's formulas or its authors' program.
    ///
    /// **Rule.** Rods join each row to its k nearest, and those to each other. The rows are pulled as far
    /// apart as the rods allow: coordinates Z minimise −ln V + μ × the mean of (‖zᵢ − zⱼ‖² − tᵢⱼ)² over the
    /// rods, where V is the total variance and t a rod's squared length over the mean of these.
    /// [`NearestNeighbour`](crate::classifiers::NearestNeighbour) labels the rows there.
    ///
    /// **Defaults.** `k` = 3, and every dimension of Z.
    ///
    /// **Cost.** 40 eigenvectors and 600 gradients, which serve every split.
    ///
    /// **Departures.** The paper solves a semidefinite programme with rigid rods. Here Z has 40 columns and
    /// starts from the rods' smoothest eigenvectors, and L-BFGS takes up to 200 steps at each of μ = 1, 10
    /// and 100. The shortest edges that join the components are rods too. Clusters that hang on one such
    /// rod are still moving when the steps end.
    pub struct Mvu {
        /// How many nearest rows each row is held to; at most all the others.
        #[schemars(range(min = 1, max = 100))]
        pub k: usize = 3,
        /// The principal axes of the unfolded rows that are kept; by default all 40.
        #[schemars(range(min = 1, max = 40))]
        pub dimensions: Option<usize>,
        /// The distance between rows.
        #[serde(flatten)]
        pub metric: Metric,
    }
}

impl Parameters for Mvu {
    fn validate(self) -> Result<Self, ParameterError> {
        let metric = self.metric.validate()?;
        Ok(Self { metric, ..self })
    }
}

impl Method for Mvu {
    const ABOUT: About = About {
        name: "mvu",
        version: 1,
        summary: "Maximum variance unfolding, reconstructed: flattens the rows while near ones keep their distance, then takes the nearest labelled row.",
        assumes: "The rows lie on one curved sheet, along which the class changes slowly.",
        cost: "40 eigenvectors and 600 passes over rows × 40 coordinates, once for all splits; about 9 kB of memory per row.",
        source: "Weinberger and Saul (2006)",
        graph: GraphUse::None,
        needs_features: true,
        quick_rows: |_, _| 50_000,
        ..About::DEFAULT
    };

    fn check_size(&self, problem: &Problem) -> Result<(), MethodError> {
        Ok(GraphSpec::from(self.graph(problem.shape.rows)).check_size(problem.shape)?)
    }

    fn cost(&self, problem: &Problem) -> MethodCost {
        let ((rows, labelled, _), shape) = (problem.sizes(), problem.shape);
        let graph = self.graph(shape.rows);
        let (rods, rank) = (rows * (graph.k * (graph.k + 1) / 2) as f64, RANK as f64);
        let search = graph.search.cost(shape, graph.k);
        let step = lbfgs::cost(rows * rank) + rods * (60.0 * BYTE + rank * STREAMED);
        let start = Spectrum::cost(shape.rows, 2.0 * rods, RANK + 1);
        let prepare = search + start + step.repeated(3.0 * STEPS as f64);
        problem.cost(prepare, rows * labelled * (rank + 16.0) * FLOP)
    }

    fn prepare(
        &self,
        Setup { context, .. }: Setup<'_>,
    ) -> Result<Box<dyn Classifier>, MethodError> {
        let graph = self.graph(context.input().shape().rows);
        let unfolded = context.shared(&format!("unfolded {graph:?}"), None, || {
            let rods = Rods::new(context, graph)?;
            let points = rods.unfold(rods.start(context.progress())?, context.progress());
            let explanation = Explanation::Unfolding {
                rods: rods.count(),
                variance: rods.variance(&points),
            };
            let bytes = points.bytes();
            Ok::<_, MethodError>(((points, explanation), bytes))
        })?;
        let (mut points, explanation) = (*unfolded).clone();
        if let Some(dimensions) = self.dimensions {
            points = Coordinates::new(points).principal_components(dimensions)?;
        }
        Ok(Box::new(Prepared {
            nearest: nearest_neighbour::among(points)?,
            explanation,
        }))
    }
}

impl Mvu {
    /// The rods from each row to its nearest, and those that join the components.
    fn graph(&self, rows: usize) -> Knn {
        Knn {
            k: self.k.min(rows.saturating_sub(1)).max(1),
            metric: self.metric,
            weights: Weights::Binary,
            connect: true,
            ..Knn::default()
        }
    }
}

struct Prepared {
    nearest: Box<dyn Classifier>,
    explanation: Explanation,
}

impl Classifier for Prepared {
    fn classify(&self, run: Run<'_>) -> Result<Outcome, MethodError> {
        let mut outcome = self.nearest.classify(run)?;
        outcome.stop = Stop::Completed;
        outcome.explanation = Some(self.explanation.clone());
        Ok(outcome)
    }
}
