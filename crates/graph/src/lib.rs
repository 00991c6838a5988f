//! Neighbour search, graph builders, solvers and algebra. This crate knows no files and no labels.

pub mod algebra;
mod bands;
mod build;
mod components;
mod confinement;
mod context;
mod error;
pub mod layout;
mod memo;
mod metric;
mod neighbours;
pub mod pca;
mod search;
mod separations;
mod shared;
pub mod solve;
mod space;
mod spec;

pub use build::{Bandwidth, Epsilon, Given, Knn, Lnp, Rbf, Symmetry, Weights};
pub use components::Components;
pub use confinement::Confinement;
pub use context::Context;
pub use error::GraphError;
pub use metric::{Metric, MetricName};
pub use neighbours::{Neighbour, Neighbours};
pub use search::{Search, originals};
pub use semigraph_core::Graph;
pub use separations::Separations;
pub use space::Space;
pub use spec::{GRAPHS, GraphKind, GraphSpec};
