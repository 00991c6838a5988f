use semigraph_core::parameters::{ParameterError, Parameters};
use semigraph_core::{Cost, Graph, Shape, parameter_struct};

use super::weights::local;
use super::{Bandwidth, Builder, Need, Weights, connected};
use crate::{Distances, GraphError, Metric, Search, search};

parameter_struct! {
    /// The `epsilon` graph joins rows that lie within a radius of each other.
    pub struct Epsilon {
        /// Rows no farther apart than this are joined; it must be given.
        #[schemars(extend("exclusiveMinimum" = 0))]
        pub radius: Option<f64>,
        /// `local` weights fall with the distance relative to the radius, `binary` ones are 1,
        /// `gaussian` ones follow `sigma` or `scale`.
        pub weights: Weights,
        /// The width of `gaussian` weights.
        #[serde(flatten)]
        pub bandwidth: Bandwidth,
        /// The distance between rows.
        #[serde(flatten)]
        pub metric: Metric,
        /// Add the shortest edges that join the graph's components.
        pub connect: bool,
    }
}

impl Epsilon {
    /// The most edges that a radius may give.
    pub const MOST_EDGES: usize = crate::limits::MOST_EDGES;

    fn radius(&self) -> Result<f64, ParameterError> {
        self.radius.ok_or_else(|| {
            ParameterError::new(
                "radius",
                "an `epsilon` graph needs a `radius`",
                "give one in the units of the features, or use `knn`",
            )
        })
    }
}

impl Parameters for Epsilon {
    fn validate(self) -> Result<Self, ParameterError> {
        self.radius()?;
        Ok(Self {
            bandwidth: self.bandwidth.validate_for(self.weights)?,
            metric: self.metric.validate()?,
            ..self
        })
    }
}

impl Builder for Epsilon {
    fn check_size(&self, rows: usize) -> Result<(), GraphError> {
        search::check_size(1, rows)
    }

    fn needs(&self, _: Shape) -> Vec<Need> {
        Vec::from_iter(self.bandwidth.need(self.metric, Search::Exact))
    }

    /// A guess: the number depends on the values.
    fn expected_arcs(&self, rows: usize) -> f64 {
        rows as f64 * rows.min(50) as f64
    }

    fn cost(&self, shape: Shape) -> Cost {
        Search::Exact.cost(shape, shape.rows.min(50))
    }

    fn build(&self, distances: &Distances) -> Result<Graph, GraphError> {
        let (space, radius) = (distances.space(self.metric)?, self.radius()?);
        let mut edges =
            search::within(&space, radius, search::Remaining::all(distances.progress()))?;
        let mut joined = vec![false; space.rows()];
        for &(a, b, _) in &edges {
            (joined[a as usize], joined[b as usize]) = (true, true);
        }
        let mut join = |weight: &dyn Fn(f64) -> f64| {
            for edge in &mut edges {
                edge.2 = weight(space.squared_distance_at(edge.2));
            }
            Graph::merging(space.rows(), &edges, |edge| edge[0].1)
        };
        let graph = match self.weights {
            Weights::Binary => join(&|_| 1.0),
            Weights::Local => join(&|length| local(length, radius * radius)),
            Weights::Gaussian => {
                let gaussian = self
                    .bandwidth
                    .gaussian(distances, self.metric, Search::Exact)?;
                let graph = join(&|length| gaussian.weight(length));
                gaussian.check(&graph, joined.iter().filter(|&&joined| joined).count())?;
                graph
            }
        };
        Ok(match self.connect {
            true => connected(graph, &space, Search::Auto, None),
            false => graph,
        })
    }
}
