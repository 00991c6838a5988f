//! Methods that fit a smooth function of the features: a hyperplane or a kernel expansion.

mod laplacian_rls;
mod lds;
pub(crate) mod smo;
mod svm;
mod tsvm;

pub use laplacian_rls::LaplacianRls;
pub use lds::Lds;
pub use svm::Svm;
pub use tsvm::{Margin, Tsvm};
