//! The input of an analysis, and what makes it malformed.

use serde::{Deserialize, Serialize};

/// The most rows that a table may have: every pair of them is compared.
pub const MAX_METHODS: usize = 500;
/// The most cells, empty ones included, that a table may have.
pub const MAX_CELLS: usize = 1_000_000;

/// Scores of methods (rows) on data sets (columns). Cells may be missing.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ScoreTable {
    /// The name of each row.
    pub methods: Vec<String>,
    /// The name of each column.
    pub columns: Vec<String>,
    /// `scores[method][column]`.
    pub scores: Vec<Vec<Option<f64>>>,
}

/// How to compare the rows of a table.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Comparison {
    /// The row that the others are tested against; without one, all pairs are compared.
    pub control: Option<usize>,
    /// The significance level.
    pub alpha: f64,
    /// Whether scores are accuracies rather than errors.
    pub higher_is_better: bool,
    /// Starts the shuffles of the permutation test.
    pub seed: u64,
}

/// Why a table cannot be analysed.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum StatsError {
    /// The table is past [`MAX_METHODS`] or [`MAX_CELLS`].
    #[error(
        "the table has {methods} methods and {columns} data sets, past the limit of {MAX_METHODS} methods and \
         {MAX_CELLS} cells; check that methods are rows and data sets are columns, or compare fewer"
    )]
    TooLarge {
        /// Its rows.
        methods: usize,
        /// Its columns.
        columns: usize,
    },
    /// The names and the rows of scores differ in number.
    #[error(
        "the table names {names} methods but has {rows} rows of scores; give each row one name"
    )]
    RowCount {
        /// How many names.
        names: usize,
        /// How many rows.
        rows: usize,
    },
    /// A row is longer or shorter than the header.
    #[error(
        "the row {method:?} has {found} cells for {expected} columns; give it one per column, empty if missing"
    )]
    RowLength {
        /// The row's name.
        method: String,
        /// Its cells.
        found: usize,
        /// The table's columns.
        expected: usize,
    },
    /// A score is infinite or not a number.
    #[error(
        "the score of {method:?} on {column:?} is {score}; give a finite number, or leave the cell empty"
    )]
    NotFinite {
        /// The row's name.
        method: String,
        /// The column's name.
        column: String,
        /// What the cell holds.
        score: f64,
    },
    /// The significance level is no probability.
    #[error("the significance level is {0}; give a number between 0 and 1, such as 0.05 for 5%")]
    Level(f64),
    /// The region of equivalence has no width.
    #[error("the region of equivalence is {0}; give a number above 0, in the unit of the scores")]
    Rope(f64),
    /// The control is not a row.
    #[error(
        "the control has index {control}, but the table has {methods} rows; choose one of them"
    )]
    Control {
        /// Its index, from 0.
        control: usize,
        /// The table's rows.
        methods: usize,
    },
}

impl ScoreTable {
    /// Refuses what no analysis could make sense of.
    pub(crate) fn check(&self, comparison: &Comparison) -> Result<(), StatsError> {
        let (methods, columns) = (self.methods.len(), self.columns.len());
        if methods > MAX_METHODS || methods.saturating_mul(columns) > MAX_CELLS {
            return Err(StatsError::TooLarge { methods, columns });
        }
        if self.scores.len() != methods {
            return Err(StatsError::RowCount {
                names: methods,
                rows: self.scores.len(),
            });
        }
        if !(comparison.alpha > 0.0 && comparison.alpha < 1.0) {
            return Err(StatsError::Level(comparison.alpha));
        }
        if let Some(control) = comparison.control.filter(|&control| control >= methods) {
            return Err(StatsError::Control { control, methods });
        }
        for (method, row) in self.methods.iter().zip(&self.scores) {
            if row.len() != columns {
                return Err(StatsError::RowLength {
                    method: method.clone(),
                    found: row.len(),
                    expected: columns,
                });
            }
            for (column, score) in self.columns.iter().zip(row) {
                if let Some(score) = score.filter(|score| !score.is_finite()) {
                    return Err(StatsError::NotFinite {
                        method: method.clone(),
                        column: column.clone(),
                        score,
                    });
                }
            }
        }
        Ok(())
    }
}
