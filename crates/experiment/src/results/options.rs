//! The choices of `[compare]` and `[output]` that most experiments leave at their defaults.

use serde::{Deserialize, Serialize};

/// What becomes of a row that no label's influence reached.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Unreached {
    /// It gets no class, and so is wrong.
    #[default]
    Wrong,
    /// It gets the class with the most labels; the first of them on a tie.
    Majority,
    /// It gets the class of the nearest labelled row, by Euclidean distance.
    Nearest,
}

/// What is written besides the usual files, and how.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Output {
    /// Whether each test row's class is kept.
    pub predictions: bool,
    /// What follows `±` in the tables.
    pub spread: Spread,
    /// The notes under a LaTeX table.
    pub notes: Notes,
}

/// What follows `±`.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Spread {
    /// The standard deviation over the splits; in LaTeX, only if there is room.
    #[default]
    Auto,
    /// The same, always.
    Deviation,
    /// Half the width of the mean's confidence interval.
    Interval,
    /// Nothing.
    None,
}

/// How much a table explains.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Notes {
    /// Every note.
    #[default]
    Full,
    /// A few words for each mark, as in a terminal.
    Brief,
    /// Neither notes nor marks.
    None,
}
