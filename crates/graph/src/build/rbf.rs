use semigraph_core::cost::{BYTE, EXPONENTIAL};
use semigraph_core::parameters::{ParameterError, Parameters};
use semigraph_core::{Cost, Graph, Shape, parameter_struct};

use super::{Bandwidth, Builder, Need, connected};
use crate::{Distances, GraphError, Metric, Search, Separations, search};

parameter_struct! {
    /// The `rbf` graph joins all rows, with Gaussian weights.
    pub struct Rbf {
        /// The width of the weights.
        #[serde(flatten)]
        pub bandwidth: Bandwidth,
        /// The distance between rows.
        #[serde(flatten)]
        pub metric: Metric,
        /// Add the shortest edges that join the components which vanishing weights leave.
        pub connect: bool,
    }
}

impl Parameters for Rbf {
    fn validate(self) -> Result<Self, ParameterError> {
        Ok(Self {
            bandwidth: self.bandwidth.validate()?,
            metric: self.metric.validate()?,
            ..self
        })
    }
}

impl Builder for Rbf {
    fn check_size(&self, rows: usize) -> Result<(), GraphError> {
        search::check_size(1, rows).and(Separations::check_size(rows))
    }

    fn needs(&self, _: Shape) -> Vec<Need> {
        let width = self.bandwidth.need(self.metric, Search::Exact);
        let all_pairs = Need::Separations(self.metric);
        width.into_iter().chain([all_pairs]).collect()
    }

    fn expected_arcs(&self, rows: usize) -> f64 {
        rows as f64 * (rows as f64 - 1.0)
    }

    fn cost(&self, shape: Shape) -> Cost {
        self.expected_arcs(shape.rows) * (Graph::BYTES_PER_ARC * BYTE + 0.7 * EXPONENTIAL)
    }

    fn build(&self, distances: &Distances) -> Result<Graph, GraphError> {
        let space = distances.space(self.metric)?;
        let separations = distances.separations(self.metric)?;
        let gaussian = self
            .bandwidth
            .gaussian(distances, self.metric, Search::Exact)?;
        let rows = space.rows();
        let graph = Graph::filled(rows, rows - 1, false, &|row, targets, weights| {
            distances.progress().stop_if_cancelled();
            let (start, separations) = (weights.len(), separations.row(row));
            for others in [0..row, row + 1..rows] {
                targets.extend(others.start as u32..others.end as u32);
                weights.extend_from_slice(&separations[others]);
            }
            if self.metric != Metric::EUCLIDEAN {
                (weights[start..].iter_mut()).for_each(|it| *it = space.squared_distance_at(*it));
            }
            gaussian.weigh(&mut weights[start..]);
        });
        gaussian.check(&graph, rows)?;
        Ok(match self.connect {
            true => connected(graph, &space, Search::Exact, None),
            false => graph,
        })
    }
}
