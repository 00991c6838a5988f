use schemars::JsonSchema;
use semigraph_core::parameters::{ParameterError, Parameters};
use semigraph_core::{Graph, parameter_struct, vector};
use serde::{Deserialize, Serialize};

use super::Need;
use crate::{Distances, GraphError, Metric, Search};

/// The values of `weights`.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Weights {
    /// exp(−4 d² / r²), where r is the reach of the neighbourhood.
    #[default]
    Local,
    /// 1.
    Binary,
    /// exp(−d² / 2σ²).
    Gaussian,
}

parameter_struct! {
    /// The width of Gaussian weights: the keys `sigma` and `scale`, of which one is set once validated.
    #[derive(Copy)]
    pub struct Bandwidth {
        /// The σ of Gaussian weights exp(−d²/2σ²), in the units of the features.
        #[schemars(extend("exclusiveMinimum" = 0))]
        pub sigma: Option<f64>,
        /// Sets σ to this multiple of the median distance to the nearest neighbour; 0.35 unless `sigma`
        /// is given.
        #[schemars(extend("exclusiveMinimum" = 0))]
        pub scale: Option<f64>,
    }
}

impl Parameters for Bandwidth {
    fn validate(self) -> Result<Self, ParameterError> {
        match (self.sigma, self.scale) {
            (Some(_), Some(_)) => Err(ParameterError::new(
                "scale",
                "`sigma` and `scale` both set the width of the weights",
                "remove one of them",
            )),
            (None, None) => Ok(Self {
                sigma: None,
                scale: Some(Self::DEFAULT_SCALE),
            }),
            _ => Ok(self),
        }
    }
}

impl Bandwidth {
    /// About 1/√8, at which Gaussian weights fall as fast as `local` ones.
    const DEFAULT_SCALE: f64 = 0.35;

    pub(super) fn validate_for(self, weights: Weights) -> Result<Self, ParameterError> {
        match weights {
            Weights::Gaussian => self.validate(),
            Weights::Local | Weights::Binary => Ok(Self::default()),
        }
    }

    pub(super) fn need(self, metric: Metric, search: Search) -> Option<Need> {
        self.scale.map(|_| Need::Neighbours(metric, search, 1))
    }

    pub(super) fn gaussian<'a>(
        self,
        distances: &'a Distances<'a>,
        metric: Metric,
        search: Search,
    ) -> Result<Gaussian<'a>, GraphError> {
        let mut gaussian = Gaussian {
            distances,
            metric,
            search,
            sigma: self.sigma.unwrap_or_default(),
        };
        if self.sigma.is_none() {
            let nearest = gaussian.nearest_distances()?;
            if median(&nearest) == 0.0 {
                return Err(GraphError::MostlyDuplicates {
                    suggested: typical(&nearest),
                });
            }
            gaussian.sigma = self.scale.unwrap_or(Self::DEFAULT_SCALE) * median(&nearest);
        }
        Ok(gaussian)
    }
}

/// Gaussian weights on one data set.
pub(super) struct Gaussian<'a> {
    distances: &'a Distances<'a>,
    metric: Metric,
    search: Search,
    sigma: f64,
}

impl Gaussian<'_> {
    #[inline(always)]
    pub(super) fn weight(&self, squared_distance: f64) -> f64 {
        decay(squared_distance, 2.0 * self.sigma * self.sigma)
    }

    /// Turns squared distances into weights.
    pub(super) fn weigh(&self, squared_distances: &mut [f64]) {
        vector::vectorised(
            #[inline(always)]
            || {
                let width = 2.0 * self.sigma * self.sigma;
                let (groups, rest) = squared_distances.as_chunks_mut::<64>();
                for group in groups {
                    group.iter_mut().for_each(|it| *it = exponent(*it, width));
                    *group = vector::decay_each(*group);
                }
                rest.iter_mut().for_each(|it| *it = self.weight(*it));
            },
        );
    }

    /// Refuses a graph in which most of the `joined` rows lost every edge to underflow. A few such
    /// rows are normal at the narrow end of a search; they end up unreached.
    pub(super) fn check(&self, graph: &Graph, joined: usize) -> Result<(), GraphError> {
        let lost = joined - (graph.vertices() - graph.isolated());
        if 2 * lost <= joined {
            return Ok(());
        }
        Err(GraphError::WeightsVanished {
            sigma: self.sigma,
            lost,
            rows: graph.vertices(),
            suggested: typical(&self.nearest_distances()?),
        })
    }

    /// Each row's distance to its nearest neighbour, ascending.
    fn nearest_distances(&self) -> Result<Vec<f64>, GraphError> {
        let space = self.distances.space(self.metric)?;
        let nearest = self.distances.neighbours(self.metric, self.search, 1)?;
        let mut distances: Vec<f64> = (0..space.rows())
            .map(|row| space.distance_at(nearest.of(row)[0].separation))
            .collect();
        distances.sort_unstable_by(f64::total_cmp);
        Ok(distances)
    }
}

/// The `local` weight in a neighbourhood of the given reach.
pub(super) fn local(squared_distance: f64, squared_reach: f64) -> f64 {
    decay(4.0 * squared_distance, squared_reach)
}

/// exp(−`length` / `width`); 1 at length 0 whatever the width.
#[inline(always)]
fn decay(length: f64, width: f64) -> f64 {
    vector::decay(exponent(length, width))
}

#[inline(always)]
fn exponent(length: f64, width: f64) -> f64 {
    if length == 0.0 { 0.0 } else { length / width }
}

fn median(ascending: &[f64]) -> f64 {
    ascending[(ascending.len() - 1) / 2].midpoint(ascending[ascending.len() / 2])
}

/// A σ to suggest: the median of the distances that are not zero.
fn typical(ascending: &[f64]) -> f64 {
    match &ascending[ascending.partition_point(|&distance| distance == 0.0)..] {
        [] => 1.0,
        positive => median(positive),
    }
}
