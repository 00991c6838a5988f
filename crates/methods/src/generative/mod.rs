//! Methods that model how each class's features are distributed, and apply Bayes' rule.

mod mixture;
mod naive_bayes;

pub use mixture::GaussianMixture;
pub use naive_bayes::NaiveBayes;
