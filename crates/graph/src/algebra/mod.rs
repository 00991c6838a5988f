//! Matrices that methods share: kernels, eigenvectors, and products with a graph.
//!
//! Work is cut into blocks of a fixed size, so results do not depend on the number of threads.

mod centred;
pub(crate) mod conjugate;
mod coordinates;
mod eigen;
mod kernel;
mod matrix;
pub(crate) mod panel;
mod paths;
mod products;
mod ridge;
mod sparse;
mod spectrum;

pub(crate) use centred::CentredRows;
pub use coordinates::Coordinates;
pub use eigen::Eigenpairs;
pub use kernel::{Kernel, KernelMatrix, KernelName, gaussian};
pub use matrix::{Lu, Matrix, Whitening};
pub use paths::shorten_paths;
pub use products::{features_times, features_transposed_times};
pub use ridge::Ridge;
pub use sparse::SparseMatrix;
pub use spectrum::Spectrum;
