//! The error to expect, from the labels that the folds hid.

use std::cmp::Reverse;

use itertools::Itertools;
use semigraph_methods::MethodError;

use super::facts::Facts;
use super::held_out::HeldOut;

/// The normal quantile of a two-sided 95% interval.
const Z: f64 = 1.959_963_984_540_054;
/// Folds share labels, so their mistakes vary more than independent ones would, by about this factor.
const VARIANCE_INFLATION: f64 = 1.4;

/// The cross-validated error of the method and of two baselines, on the same hidden labels.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Estimate {
    /// The method's error.
    pub method: ErrorRate,
    /// The error of copying the nearest labelled row or vertex.
    pub baseline: ErrorRate,
    /// How the method compares with that.
    pub verdict: Verdict,
    /// Always guessing the class with the most labels.
    pub commonest: Guess,
    /// The parts that the labels were dealt into; `None` if the method hid them itself.
    pub folds: Option<usize>,
    /// The classes of which no label was hidden, as when there is only one.
    pub untested_classes: usize,
}

/// The baseline that gives every row one class.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Guess {
    /// That class.
    pub class: usize,
    /// Its error.
    pub error: ErrorRate,
    /// How the method compares with it.
    pub verdict: Verdict,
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
    share: f64,
}

/// How well one class's labels were recovered.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Recall {
    /// The hidden labels that got their class back.
    pub found: usize,
    /// The labels that were hidden and predicted.
    pub tested: usize,
}

/// The method against a baseline, by McNemar's test at the 5% level.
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
    /// If the classes are `balanced`, each tested one weighs the same.
    pub(super) fn new(
        rows: &[HeldOut],
        folds: Option<usize>,
        facts: &Facts,
        balanced: bool,
    ) -> Result<Self, NoEstimate> {
        if rows.is_empty() {
            return Err(NoEstimate::Unreached);
        }
        let (given, recalls) = (&facts.given, Recall::of_classes(rows, facts.given.len()));
        let weight = |recall: &Recall| {
            if balanced {
                1.0 / recall.tested as f64
            } else {
                1.0
            }
        };
        let hideable = given.iter().filter(|&&labels| labels > 1).sum();
        let trial = Trial {
            rows,
            weights: recalls.iter().map(weight).collect(),
            folds: folds.map_or(hideable, |folds| folds.min(hideable)),
        };
        let untested =
            (0..given.len()).filter(|&class| given[class] > 0 && recalls[class].tested == 0);
        let untested_share = |counts: &[usize]| {
            let part: usize = untested.clone().map(|class| counts[class]).sum();
            part as f64 / counts.iter().sum::<usize>().max(1) as f64
        };
        let unknown = match balanced {
            true => untested_share(&given.iter().map(|&labels| labels.min(1)).collect_vec()),
            false => untested_share(given).max(untested_share(&facts.predicted)),
        };
        let mut method = trial.error(&HeldOut::is_right);
        // For all that the folds show, every row of an untested class may be wrong.
        method.interval.1 += unknown * (1.0 - method.interval.1);

        let class = (0..given.len()).min_by_key(|&class| Reverse(given[class]));
        let class = class.unwrap_or_default();
        let nearest = |row: &HeldOut| row.baseline == Some(row.given);
        let commonest = |row: &HeldOut| row.given as usize == class;
        Ok(Self {
            method,
            baseline: trial.error(&nearest),
            verdict: trial.verdict(&nearest),
            commonest: Guess {
                class,
                error: trial.error(&commonest),
                verdict: trial.verdict(&commonest),
            },
            folds: folds.map(|_| trial.folds),
            untested_classes: untested.count(),
        })
    }
}

impl ErrorRate {
    /// The share of wrong labels or, if the classes were balanced, its mean over the classes.
    pub fn share(self) -> f64 {
        self.share
    }
}

impl Recall {
    pub(super) fn of_classes(rows: &[HeldOut], classes: usize) -> Vec<Self> {
        let mut recalls = vec![Self::default(); classes];
        for row in rows {
            recalls[row.given as usize].tested += 1;
            recalls[row.given as usize].found += usize::from(row.is_right());
        }
        recalls
    }
}

/// The hidden labels, and the weight of one of each class.
struct Trial<'a> {
    rows: &'a [HeldOut],
    weights: Vec<f64>,
    folds: usize,
}

type Test<'a> = &'a dyn Fn(&HeldOut) -> bool;

impl Trial<'_> {
    fn error(&self, is_right: Test) -> ErrorRate {
        let (all, squares) = self.weigh(&|_| true);
        let share = self.weigh(&|row| !is_right(row)).0 / all;
        // Unequal weights tell as much as this many equal ones (Kish).
        let effective = all * all / squares;
        let (low, high) = wilson(share * effective, effective, Z * VARIANCE_INFLATION.sqrt());
        // The run on all labels may beat the folds, by as much as it has more labels.
        let kept = 1.0 - 1.0 / self.folds as f64;
        ErrorRate {
            wrong: self.rows.iter().filter(|row| !is_right(row)).count(),
            tested: self.rows.len(),
            interval: (low * kept, high),
            share,
        }
    }

    fn verdict(&self, baseline_is_right: Test) -> Verdict {
        let wins = self.weigh(&|row| row.is_right() && !baseline_is_right(row));
        let losses = self.weigh(&|row| !row.is_right() && baseline_is_right(row));
        let variance = wins.1 + losses.1;
        let continuity = variance / (wins.0 + losses.0);
        match (wins.0 - losses.0).abs() - continuity > Z * variance.sqrt() {
            false => Verdict::Unclear,
            true if wins.0 > losses.0 => Verdict::Better,
            true => Verdict::Worse,
        }
    }

    /// The sum of some rows' weights, and that of their squares.
    fn weigh(&self, counts: Test) -> (f64, f64) {
        let rows = self.rows.iter().filter(|row| counts(row));
        let weights = rows.map(|row| self.weights[row.given as usize]);
        weights.fold((0.0, 0.0), |sums, weight| {
            (sums.0 + weight, sums.1 + weight * weight)
        })
    }
}

/// Wilson's interval for the normal quantile `z`, with the correction for continuity.
fn wilson(wrong: f64, tested: f64, z: f64) -> (f64, f64) {
    let bound = |side: f64| {
        let corrected = wrong + side / 2.0;
        if !(0.0..=tested).contains(&corrected) {
            return corrected.clamp(0.0, tested) / tested;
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
            let found = wilson(f64::from(wrong), f64::from(tested), Z);
            assert!(
                (found.0 - low).abs() + (found.1 - high).abs() < 1e-4,
                "{found:?}"
            );
        }
    }
}
