//! Columns as points along one swept quantity.

use semigraph_core::parameters::Value;
use serde::{Deserialize, Serialize};

use super::{ComputedRow, Score};

/// The columns that a curve joins.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Curve {
    /// The swept key: `labelled`, `wrong`, `count`, or a parameter of a generator or a method.
    pub over: String,
    /// One for each combination of everything else that varies.
    pub sweeps: Vec<Sweep>,
}

/// Columns that differ only in the swept key.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Sweep {
    /// What they have in common.
    pub name: String,
    /// Each value, with the index of its column. Numbers ascend; wrong labels are in percent.
    pub points: Vec<(Value, usize)>,
}

/// The share of wrong labels at which a method gives way.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum CriticalPoint {
    /// At this percentage, and at no lower one that was tried.
    At(f64),
    /// At none that was tried.
    Never,
}

impl Curve {
    /// The key of the share of wrong labels.
    pub const WRONG: &str = "wrong";
}

impl Sweep {
    /// The part of its accuracy with clean labels below which a method has given way.
    pub const CRITICAL_SHARE: f64 = 0.9;

    /// For a sweep over wrong labels; `None` if it does not start at 0 or a cell on the way failed.
    pub fn critical_point(&self, row: &ComputedRow) -> Option<CriticalPoint> {
        let point = |(share, column): &(Value, usize)| {
            let accuracy = row.cells[*column].mean(Score::Accuracy)?;
            Some((share.as_f64()?, accuracy.value))
        };
        let (_, clean) = point(self.points.first()?).filter(|&(share, _)| share == 0.0)?;
        for each in &self.points {
            let (share, accuracy) = point(each)?;
            if accuracy < Self::CRITICAL_SHARE * clean {
                return Some(CriticalPoint::At(share));
            }
        }
        Some(CriticalPoint::Never)
    }
}
