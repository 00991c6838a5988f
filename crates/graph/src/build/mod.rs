//! The kinds of graph, a file each: its parameters and how it is built.

mod epsilon;
mod knn;
mod lnp;
mod nonnegative;
mod rbf;
mod weights;

pub use epsilon::Epsilon;
pub use knn::{Knn, Symmetry};
pub use lnp::Lnp;
pub use rbf::Rbf;
use semigraph_core::cost::{BYTE, SCATTERED};
use semigraph_core::parameters::Parameters;
use semigraph_core::{Cost, Graph, Shape, parameter_struct};
pub use weights::{Bandwidth, Weights};

use crate::components::DisjointSets;
use crate::{Distances, GraphError, Metric, Neighbours, Search, Space, search};

parameter_struct! {
    /// The `given` graph has no parameters.
    pub struct Given {}
}

impl Parameters for Given {}

/// What a kind of graph that is built from features provides.
pub(crate) trait Builder {
    /// Refuses, before any work, a number of rows that it cannot be built on.
    fn check_size(&self, rows: usize) -> Result<(), GraphError>;

    /// The work that it shares with other graphs.
    fn needs(&self, shape: Shape) -> Vec<Need>;

    /// About how many arcs it will have.
    fn expected_arcs(&self, rows: usize) -> f64;

    /// The cost of building and holding it, beyond its needs.
    fn cost(&self, shape: Shape) -> Cost {
        self.expected_arcs(shape.rows) * (40.0 * BYTE + 2.0 * SCATTERED)
    }

    /// Builds it.
    fn build(&self, distances: &Distances) -> Result<Graph, GraphError>;
}

/// `graph`, with the edges that let every vertex reach every other.
fn connected(graph: Graph, space: &Space, search: Search, known: Option<&Neighbours>) -> Graph {
    let sets = match graph.is_directed() {
        true => DisjointSets::strong(&graph),
        false => DisjointSets::of(&graph),
    };
    graph.bridged(&search::bridges(space, sets, search, known))
}

/// Work that [`Distances`] does once for all graphs.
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
