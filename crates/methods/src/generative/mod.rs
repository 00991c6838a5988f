//! Methods that model how each class's features are distributed, and apply Bayes' rule.

mod mixture;
mod naive_bayes;

pub use mixture::GaussianMixture;
pub use naive_bayes::NaiveBayes;
use semigraph_core::vector::decay;

/// Turns logarithms of weights into shares of one, and returns the logarithm of their sum.
pub(crate) fn softmax(values: &mut [f64]) -> f64 {
    let largest = values.iter().copied().fold(f64::NEG_INFINITY, f64::max);
    values
        .iter_mut()
        .for_each(|value| *value = decay(largest - *value));
    let total: f64 = values.iter().sum();
    values.iter_mut().for_each(|value| *value /= total);
    largest + libm::log(total)
}
