use schemars::JsonSchema;
use semigraph_core::parameters::{ParameterError, Parameters, Settings, settings_of};
use semigraph_core::{Cost, Graph, Shape};
use serde::{Deserialize, Serialize};

use super::{Bandwidth, Builder, Need, connect};
use crate::{Context, GraphError, Metric, Search, Separations, search};

/// The `rbf` graph joins all rows, with Gaussian weights.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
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
    fn settings(&self) -> Settings {
        settings_of(self)
    }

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
        let arcs = self.expected_arcs(shape.rows);
        Cost {
            bytes: Graph::BYTES_PER_ARC * arcs,
            seconds: 4e-9 * arcs,
        }
    }

    fn build(&self, context: &Context) -> Result<Graph, GraphError> {
        let space = context.space(self.metric)?;
        let separations = context.separations(self.metric)?;
        let gaussian = self
            .bandwidth
            .gaussian(context, self.metric, Search::Exact)?;
        let rows = space.rows();
        let graph = Graph::filled(rows, rows, false, |row, targets, weights| {
            for (other, &separation) in separations.row(row).iter().enumerate() {
                targets[other] = other as u32;
                weights[other] = space.squared_distance_at(separation);
            }
            gaussian.weigh(weights);
        });
        gaussian.check(&graph, rows)?;
        Ok(connect::if_asked(
            self.connect,
            graph,
            &space,
            Search::Exact,
            None,
        ))
    }
}
