//! Quadratic criteria that come down to the linear systems of other methods.

mod criterion;
mod discrete;

pub use criterion::QuadraticCriterion;
pub use discrete::DiscreteRegularisation;
