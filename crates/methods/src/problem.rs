//! The size of a problem, and the refusals and costs that several methods share.

use semigraph_core::cost::{BYTE, LOOKUP};
use semigraph_core::{Cost, Shape};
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
        let counts = [self.shape.rows, self.labelled, self.classes];
        counts.map(|count| count as f64).into()
    }

    /// The cost of a method whose `run` needs this much beside its scores.
    pub(crate) fn cost(&self, prepare: Cost, run: Cost) -> MethodCost {
        let (rows, _, classes) = self.sizes();
        let run = run + rows * classes * (32.0 * BYTE + 10.0 * LOOKUP);
        MethodCost { prepare, run }
    }

    /// The cost of a preparation that copies the features.
    pub(crate) fn copy_of_features(&self) -> Cost {
        self.shape.entries() as f64 * (8.0 * BYTE + 5.0 * LOOKUP)
    }

    /// The cost of a preparation that copies the graph.
    pub(crate) fn copy_of_graph(&self) -> Cost {
        self.arcs * (24.0 * BYTE + 10.0 * LOOKUP)
    }

    /// Refuses a dense matrix over all pairs of too many rows.
    pub(crate) fn check_rows(&self, method: &str, instead: &str) -> Result<(), MethodError> {
        all_pairs(method, self.shape.rows, "rows", instead)
    }

    /// Refuses one over all pairs of too many labels.
    pub(crate) fn check_labels(&self, method: &str, instead: &str) -> Result<(), MethodError> {
        all_pairs(method, self.labelled, "labels", instead)
    }
}

fn all_pairs(method: &str, count: usize, things: &str, instead: &str) -> Result<(), MethodError> {
    if count <= Matrix::MOST_ORDER {
        return Ok(());
    }
    Err(MethodError::Unsuitable(format!(
        "{method} holds a matrix over all pairs of {things}, {:.1} GB for these {count}, and the limit is {} {things}; use {instead}",
        8e-9 * (count as f64).powi(2),
        Matrix::MOST_ORDER
    )))
}
