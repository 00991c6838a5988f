//! What a model remembers of its rows, and how new rows draw on that.

use semigraph_core::vector::{add_scaled, argmax};
use semigraph_graph::algebra::Matrix;

/// One entry for each remembered row.
#[derive(Debug, Clone)]
pub(super) struct Memory {
    /// All zero for an unreached vertex.
    pub shares: Matrix,
    /// Before the familiarity lowers it.
    pub confidence: Vec<f64>,
    pub familiarity: Vec<f64>,
}

/// What is known of one row, in a form that can be averaged: the classes' shares, the chance that
/// each class is right, and the familiarity. They stand side by side in a row of a [`Matrix`].
pub(super) struct Record<'a> {
    pub shares: &'a mut [f64],
    pub chances: &'a mut [f64],
    pub familiarity: &'a mut f64,
}

impl<'a> Record<'a> {
    pub fn of(row: &'a mut [f64]) -> Self {
        let (familiarity, rest) = row.split_last_mut().expect("a record is not empty");
        let (shares, chances) = rest.split_at_mut(rest.len() / 2);
        Self {
            shares,
            chances,
            familiarity,
        }
    }
}

impl Memory {
    pub fn blank_records(&self, rows: usize) -> Matrix {
        Matrix::zeros(rows, 2 * self.shares.columns() + 1)
    }

    /// Adds a remembered row to a record: its shares with one weight, and the rest with another.
    pub fn add(&self, row: usize, (weight, trust): (f64, f64), record: &mut Record) {
        let (shares, confidence) = (&self.shares[row], self.confidence[row]);
        add_scaled(record.shares, weight, shares);
        if trust > 0.0 && shares.iter().any(|&share| share > 0.0) {
            let (class, doubt) = (
                argmax(shares),
                (1.0 - confidence) / (shares.len() - 1) as f64,
            );
            for (other, chance) in record.chances.iter_mut().enumerate() {
                *chance += trust * if other == class { confidence } else { doubt };
            }
            *record.familiarity += trust * self.familiarity[row];
        }
    }
}
