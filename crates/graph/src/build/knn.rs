use rayon::prelude::*;
use schemars::JsonSchema;
use semigraph_core::parameters::{ParameterError, Parameters};
use semigraph_core::{Graph, Shape, parameter_struct};
use serde::{Deserialize, Serialize};

use super::weights::local;
use super::{Bandwidth, Builder, Need, Weights, connected};
use crate::{Distances, GraphError, Metric, Search, search};

parameter_struct! {
    /// The `knn` graph joins each row to its k nearest rows.
    pub struct Knn {
        /// How many nearest rows each row chooses.
        #[schemars(range(min = 1))]
        pub k: usize = 10,
        /// `union` joins two rows if either chooses the other, `mutual` only if both do.
        pub symmetry: Symmetry,
        /// `local` weights fall with the distance relative to that of the k-th neighbour, `binary` ones
        /// are 1, `gaussian` ones follow `sigma` or `scale`.
        pub weights: Weights,
        /// The width of `gaussian` weights.
        #[serde(flatten)]
        pub bandwidth: Bandwidth,
        /// The distance between rows.
        #[serde(flatten)]
        pub metric: Metric,
        /// How neighbours are found: `auto` is `exact` while that is quick and `approximate` beyond.
        pub search: Search,
        /// Add the shortest edges that join the graph's components.
        pub connect: bool,
    }
}

/// The values of `symmetry`.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Symmetry {
    /// Either row chooses the other.
    #[default]
    Union,
    /// Both rows choose each other.
    Mutual,
}

impl Parameters for Knn {
    fn validate(self) -> Result<Self, ParameterError> {
        Ok(Self {
            bandwidth: self.bandwidth.validate_for(self.weights)?,
            metric: self.metric.validate()?,
            ..self
        })
    }
}

impl Builder for Knn {
    fn check_size(&self, rows: usize) -> Result<(), GraphError> {
        search::check_size(self.k, rows)
    }

    fn needs(&self, _: Shape) -> Vec<Need> {
        let own = Need::Neighbours(self.metric, self.search, self.k);
        let width = self.bandwidth.need(self.metric, self.search);
        width.into_iter().chain([own]).collect()
    }

    fn expected_arcs(&self, rows: usize) -> f64 {
        let per_choice = match self.symmetry {
            Symmetry::Union => 1.5,
            Symmetry::Mutual => 0.6,
        };
        rows as f64 * (per_choice * self.k as f64).min(rows as f64)
    }

    fn build(&self, distances: &Distances) -> Result<Graph, GraphError> {
        let space = distances.space(self.metric)?;
        let neighbours = distances.neighbours(self.metric, self.search, self.k)?;
        let join = |weight: &(dyn Fn(f64, f64) -> f64 + Sync)| {
            let mut choices = vec![(0, 0, 0.0); space.rows() * self.k];
            let rows = choices.par_chunks_mut(self.k).enumerate();
            rows.for_each(|(row, choices)| {
                let list = neighbours.of(row);
                let reach = space.squared_distance_at(list[self.k - 1].separation);
                for (choice, other) in choices.iter_mut().zip(list) {
                    let length = space.squared_distance_at(other.separation);
                    *choice = (row as u32, other.row, weight(length, reach));
                }
            });
            Graph::merging(space.rows(), &choices, |choices| self.edge_weight(choices))
        };
        let graph = match self.weights {
            Weights::Binary => join(&|_, _| 1.0),
            Weights::Local => join(&local),
            Weights::Gaussian => {
                let gaussian = self
                    .bandwidth
                    .gaussian(distances, self.metric, self.search)?;
                let graph = join(&|length, _| gaussian.weight(length));
                gaussian.check(&graph, space.rows() - join(&|_, _| 1.0).isolated())?;
                graph
            }
        };
        match self.connect {
            true => self.joined(graph, distances),
            false => Ok(graph),
        }
    }
}

impl Knn {
    /// The same graph without `connect`.
    pub fn apart(&self) -> Self {
        Self {
            connect: false,
            ..self.clone()
        }
    }

    /// Its graph with `connect`, from the one without.
    pub(crate) fn joined(&self, apart: Graph, distances: &Distances) -> Result<Graph, GraphError> {
        let space = distances.space(self.metric)?;
        let neighbours = distances.neighbours(self.metric, self.search, self.k)?;
        Ok(connected(apart, &space, self.search, Some(&neighbours)))
    }

    /// The weight between two rows, from the one or two choices that they made of each other.
    fn edge_weight(&self, choices: &[(u32, f64)]) -> f64 {
        match (self.symmetry, self.weights, choices) {
            (Symmetry::Mutual, _, [_]) => 0.0,
            (_, Weights::Local, _) => choices.iter().map(|choice| choice.1).sum::<f64>() / 2.0,
            _ => choices[0].1,
        }
    }
}
