//! The error to expect, from the labels that the folds hid.

use semigraph_methods::{Labels, MethodError};

use super::held_out::HeldOut;

/// The normal quantile of a two-sided 95% interval.
const Z: f64 = 1.959_963_984_540_054;
/// Folds share labels, so their mistakes vary more than independent ones would, by about this factor.
const VARIANCE_INFLATION: f64 = 1.4;

/// The cross-validated error of the method and of a supervised baseline, on the same hidden labels.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Estimate {
    /// The method's error.
    pub method: ErrorRate,
    /// The error of copying the nearest labelled row or vertex.
    pub baseline: ErrorRate,
    /// How the two compare.
    pub verdict: Verdict,
    /// The parts that the labels were dealt into.
    pub folds: usize,
    /// The classes with a single label, which cannot be hidden and so are not tested.
    pub untested_classes: usize,
}

/// Mistakes among hidden labels.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct ErrorRate {
    /// The labels that were not recovered.
    pub wrong: usize,
    /// The labels that were hidden and predicted; at least 1.
    pub tested: usize,
    /// A 95% interval for the error on the predicted rows.
    pub interval: (f64, f64),
}

/// The method against the baseline, by McNemar's test at the 5% level.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Verdict {
    /// The method makes fewer mistakes.
    Better,
    /// These labels cannot tell.
    Unclear,
    /// The baseline makes fewer mistakes.
    Worse,
}

/// Why there is no estimate.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum NoEstimate {
    /// None was asked for.
    #[error("it was skipped")]
    Skipped,
    /// No label can be hidden without losing its class.
    #[error("each class has only one label; give a few classes a second")]
    OneLabelPerClass,
    /// Every hidden label became unreached.
    #[error("no path joins the labelled vertices; label more of them")]
    Unreached,
    /// The method failed on a fold.
    #[error("the method failed with some labels hidden: {0}")]
    Failed(MethodError),
}

impl Estimate {
    pub(super) fn new(rows: &[HeldOut], folds: usize, given: &Labels) -> Result<Self, NoEstimate> {
        if rows.is_empty() {
            return Err(NoEstimate::Unreached);
        }
        let count = |test: fn(&&HeldOut) -> bool| rows.iter().filter(test).count();
        let untested_classes = given.per_class().iter().filter(|&&held| held == 1).count();
        let folds = folds.min(given.count() - untested_classes);
        let rate = |wrong| ErrorRate::new(wrong, rows.len(), folds);
        let method = rate(count(|row| !row.is_right()));
        let baseline = rate(count(|row| row.baseline != Some(row.given)));
        let disputed = count(|row| row.is_right() != (row.baseline == Some(row.given)));
        // The 1 is the correction for continuity.
        let lead = method.wrong.abs_diff(baseline.wrong) as f64 - 1.0;
        let verdict = match method.wrong < baseline.wrong {
            _ if lead <= Z * (disputed as f64).sqrt() => Verdict::Unclear,
            true => Verdict::Better,
            false => Verdict::Worse,
        };
        Ok(Self {
            method,
            baseline,
            verdict,
            folds,
            untested_classes,
        })
    }
}

impl ErrorRate {
    /// The share of wrong labels.
    pub fn share(self) -> f64 {
        self.wrong as f64 / self.tested as f64
    }

    fn new(wrong: usize, tested: usize, folds: usize) -> Self {
        let (low, high) = wilson(wrong, tested, Z * VARIANCE_INFLATION.sqrt());
        // The run on all labels may beat the folds, by as much as it has more labels.
        let kept = 1.0 - 1.0 / folds as f64;
        Self {
            wrong,
            tested,
            interval: (low * kept, high),
        }
    }
}

/// Wilson's interval for the normal quantile `z`, with the correction for continuity.
fn wilson(wrong: usize, tested: usize, z: f64) -> (f64, f64) {
    let (wrong, tested) = (wrong as f64, tested as f64);
    let bound = |side: f64| {
        let corrected = wrong + side / 2.0;
        if !(0.0..=tested).contains(&corrected) {
            return wrong / tested;
        }
        let spread = (corrected * (1.0 - corrected / tested) + z * z / 4.0).sqrt();
        (corrected + z * z / 2.0 + side * z * spread) / (tested + z * z)
    };
    (bound(-1.0), bound(1.0))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The figures are those of SciPy's `binomtest(k, n).proportion_ci(method="wilsoncc")`.
    #[test]
    fn intervals_agree_with_scipy() {
        for (wrong, tested, low, high) in [
            (81, 263, 0.2535, 0.3682),
            (0, 20, 0.0, 0.2005),
            (1, 29, 0.0018, 0.1963),
            (29, 29, 0.8544, 1.0),
        ] {
            let found = wilson(wrong, tested, Z);
            assert!(
                (found.0 - low).abs() + (found.1 - high).abs() < 1e-4,
                "{found:?}"
            );
        }
    }
}
