//! The size of a problem, and the refusals and costs that several methods share.

use semigraph_core::{Cost, Shape};
use semigraph_graph::GraphError;
use semigraph_graph::algebra::Matrix;

use crate::MethodError;

/// The size of a classification problem.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Problem {
    /// The data set's size.
    pub shape: Shape,
    /// The arcs expected in the method's graph; 0 without one.
    pub arcs: f64,
    /// The number of labelled rows.
    pub labelled: usize,
    /// The number of classes.
    pub classes: usize,
}

/// What a method needs, its graph aside.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct MethodCost {
    /// [`Method::prepare`], and holding its result.
    pub prepare: Cost,
    /// The time of one run, and the memory of one batch of runs with their outcomes.
    pub run: Cost,
}

impl Problem {
    /// The rows, the labels and the classes, for estimates.
    pub(crate) fn sizes(&self) -> (f64, f64, f64) {
        (
            self.shape.rows as f64,
            self.labelled as f64,
            self.classes as f64,
        )
    }

    /// The cost of a run that needs this much beside its scores.
    pub(crate) fn run_cost(&self, bytes: f64, seconds: f64) -> Cost {
        let (rows, _, classes) = self.sizes();
        Cost {
            bytes: bytes + 32.0 * rows * classes,
            seconds: seconds + 1e-8 * rows * classes,
        }
    }

    /// The cost of a preparation that copies the features.
    pub(crate) fn copy_of_features(&self) -> Cost {
        let entries = self.shape.entries() as f64;
        Cost {
            bytes: 8.0 * entries,
            seconds: 5e-9 * entries,
        }
    }

    /// The cost of a preparation that copies the graph.
    pub(crate) fn copy_of_graph(&self) -> Cost {
        Cost {
            bytes: 24.0 * self.arcs,
            seconds: 1e-8 * self.arcs,
        }
    }
}

/// Refuses a network.
pub(crate) fn needs_features(problem: &Problem) -> Result<(), MethodError> {
    match problem.shape.has_features() {
        true => Ok(()),
        false => Err(GraphError::NeedsFeatures.into()),
    }
}

/// Refuses a dense matrix over all pairs of more than [`Matrix::MOST_ORDER`] `things`.
pub(crate) fn all_pairs(
    method: &str,
    count: usize,
    things: &str,
    instead: &str,
) -> Result<(), MethodError> {
    if count <= Matrix::MOST_ORDER {
        return Ok(());
    }
    Err(MethodError::Unsuitable(format!(
        "{method} holds a matrix over all pairs of {things}, {:.1} GB for these {count}, and the limit is {} {things}; use {instead}",
        8e-9 * (count as f64).powi(2),
        Matrix::MOST_ORDER
    )))
}
