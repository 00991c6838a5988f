//! The kinds of graph, a file each: its parameters and how it is built.

mod connect;
mod epsilon;
mod given;
mod knn;
mod lnp;
mod nonnegative;
mod rbf;
mod weights;

pub use epsilon::Epsilon;
pub use given::Given;
pub use knn::{Knn, Symmetry};
pub use lnp::Lnp;
pub use rbf::Rbf;
use semigraph_core::parameters::Settings;
use semigraph_core::{Cost, Graph, Shape};
pub use weights::{Bandwidth, Weights};

use crate::{Context, GraphError, Metric, Search};

/// What a kind of graph that is built from features provides.
pub(crate) trait Builder {
    /// Every resolved parameter.
    fn settings(&self) -> Settings;

    /// Refuses, before any work, a number of rows that it cannot be built on.
    fn check_size(&self, rows: usize) -> Result<(), GraphError>;

    /// The work that it shares with other graphs.
    fn needs(&self, shape: Shape) -> Vec<Need>;

    /// About how many arcs it will have.
    fn expected_arcs(&self, rows: usize) -> f64;

    /// The cost of building and holding it, beyond its needs.
    fn cost(&self, shape: Shape) -> Cost {
        let arcs = self.expected_arcs(shape.rows);
        Cost {
            bytes: 40.0 * arcs,
            seconds: 4e-8 * arcs,
        }
    }

    /// Builds it.
    fn build(&self, context: &Context) -> Result<Graph, GraphError>;
}

/// Work that a [`Context`] does once for all graphs.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Need {
    Separations(Metric),
    Neighbours(Metric, Search, usize),
}

impl Need {
    /// Whether doing this does `other` too.
    pub(crate) fn serves(self, other: Self, shape: Shape) -> bool {
        let lists = |need| match need {
            Self::Separations(_) => None,
            Self::Neighbours(metric, search, k) => {
                Some(((metric, search.approximate_length(shape, metric, k)), k))
            }
        };
        match (lists(self), lists(other)) {
            (Some((kind, k)), Some((other_kind, other_k))) => kind == other_kind && k >= other_k,
            _ => self == other,
        }
    }
}
