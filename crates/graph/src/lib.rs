//! Neighbour search, graph builders, solvers and algebra. This crate knows no files and no labels.

pub mod algebra;
mod bands;
mod breadth_first;
mod build;
mod components;
mod confinement;
mod context;
mod distances;
mod error;
pub mod layout;
mod limits;
mod memo;
mod metric;
mod neighbours;
pub mod pca;

mod separations;

mod shared;
pub mod solve;
mod space;
mod spec;

pub use breadth_first::BreadthFirst;
pub use build::{Bandwidth, Epsilon, Given, Knn, Lnp, Rbf, Symmetry, Weights};
pub use components::Components;
pub use confinement::Confinement;
pub use context::Context;
pub use distances::Distances;
pub use error::GraphError;
pub use metric::{Metric, MetricName};
pub use neighbours::{Neighbour, Neighbours};
pub use semigraph_core::Graph;
pub use separations::Separations;
pub use space::Space;
use space::search;
pub use space::search::{Search, originals};
pub use spec::{GRAPHS, GraphKind, GraphSpec};
