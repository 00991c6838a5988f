//! Methods that model how each class's features are distributed, and apply Bayes' rule, and one that
//! models how variables change over time.

mod dependence;
mod mixture;
mod naive_bayes;
pub mod temporal;

pub use mixture::GaussianMixture;
pub use naive_bayes::NaiveBayes;
