//! Which methods differ: rank tests against a control or between all pairs, and their critical differences.

use std::f64::consts::SQRT_2;

use rayon::prelude::*;
use serde::Serialize;

use crate::distributions::{NormalRange, critical_value, two_sided_normal};
use crate::ranks::Ranks;

/// One method's ranks against the control's.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct ControlTest {
    /// Its row.
    pub method: usize,
    /// The columns that hold both.
    pub blocks: usize,
    /// Positive if the control ranks better.
    pub z: f64,
    /// The two-sided p-value of this test alone.
    pub p: f64,
    /// Adjusted by Bonferroni's rule.
    pub p_bonferroni: f64,
    /// Adjusted by Holm's rule, which decides.
    pub p_holm: f64,
}

/// The ranks of two methods against each other.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct PairTest {
    /// The earlier row.
    pub first: usize,
    /// The later row.
    pub second: usize,
    /// The columns that hold both.
    pub blocks: usize,
    /// Positive if the first ranks better.
    pub z: f64,
    /// The two-sided p-value of this test alone.
    pub p: f64,
    /// Adjusted through the studentised range, which decides.
    pub p_nemenyi: f64,
}

/// The gap between two mean ranks that is significant at the chosen level.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct CriticalDifference {
    /// Bonferroni–Dunn with a control, else Nemenyi.
    pub test: PostHocTest,
    /// The gap.
    pub value: f64,
    /// Whether cells are missing, so that no one gap holds for every pair.
    pub nominal: bool,
}

/// A family of comparisons that has a critical difference.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum PostHocTest {
    /// Each method against one control.
    BonferroniDunn,
    /// All pairs.
    Nemenyi,
}

/// A critical difference at the two levels that papers report.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct UsualLevels {
    /// At 10%.
    #[serde(rename = "0.10")]
    pub ten_percent: f64,
    /// At 5%.
    #[serde(rename = "0.05")]
    pub five_percent: f64,
}

impl PostHocTest {
    pub(crate) fn critical_difference(self, ranks: &Ranks, alpha: f64) -> f64 {
        let k = ranks.methods() as f64;
        let z = match self {
            Self::BonferroniDunn => critical_value(two_sided_normal, alpha / (k - 1.0)),
            Self::Nemenyi => {
                let range = NormalRange::new(ranks.methods());
                critical_value(|z| range.tail(z * SQRT_2), alpha)
            }
        };
        z * (k * (k + 1.0) / (6.0 * ranks.blocks() as f64)).sqrt()
    }

    pub(crate) fn at_usual_levels(self, ranks: &Ranks) -> UsualLevels {
        UsualLevels {
            ten_percent: self.critical_difference(ranks, 0.10),
            five_percent: self.critical_difference(ranks, 0.05),
        }
    }
}

/// Tests every method that shares a block with `control`.
pub(crate) fn versus_control(ranks: &Ranks, control: usize) -> Vec<ControlTest> {
    let others = (0..ranks.methods()).filter(|&method| method != control);
    let gaps: Vec<_> = others
        .filter_map(|method| Some((method, rank_gap(ranks, control, method)?)))
        .collect();
    let raw: Vec<_> = gaps
        .iter()
        .map(|&(_, (_, z))| two_sided_normal(z))
        .collect();
    let test = |((&(method, (blocks, z)), &p), p_holm)| ControlTest {
        method,
        blocks,
        z,
        p,
        p_bonferroni: f64::min(1.0, p * raw.len() as f64),
        p_holm,
    };
    gaps.iter().zip(&raw).zip(holm(&raw)).map(test).collect()
}

/// Tests every pair that shares a block.
pub(crate) fn all_pairs(ranks: &Ranks) -> Vec<PairTest> {
    let range = &NormalRange::new(ranks.methods());
    let with_later = |first| {
        (first + 1..ranks.methods()).filter_map(move |second| {
            let (blocks, z) = rank_gap(ranks, first, second)?;
            Some(PairTest {
                first,
                second,
                blocks,
                z,
                p: two_sided_normal(z),
                p_nemenyi: range.tail(z.abs() * SQRT_2),
            })
        })
    };
    (0..ranks.methods())
        .into_par_iter()
        .flat_map_iter(with_later)
        .collect()
}

/// Holm's step-down adjustment, in the order given.
pub(crate) fn holm(raw: &[f64]) -> Vec<f64> {
    let mut order: Vec<_> = (0..raw.len()).collect();
    order.sort_by(|&a, &b| raw[a].total_cmp(&raw[b]));
    let mut adjusted = vec![0.0; raw.len()];
    let mut largest = 0.0;
    for (smaller, &index) in order.iter().enumerate() {
        largest = f64::max(largest, raw[index] * (raw.len() - smaller) as f64);
        adjusted[index] = largest.min(1.0);
    }
    adjusted
}

/// How many blocks hold both methods, and by how many standard errors `second` trails `first` in them.
///
/// Two untied ranks among `n` differ with variance `n (n + 1) / 6` when no method is better.
fn rank_gap(ranks: &Ranks, first: usize, second: usize) -> Option<(usize, f64)> {
    let (mut blocks, mut doubled_gap, mut six_variances) = (0, 0, 0);
    for ((&a, &b), &size) in ranks.doubled[first]
        .iter()
        .zip(&ranks.doubled[second])
        .zip(&ranks.sizes)
    {
        if a.min(b) > 0 {
            blocks += 1;
            doubled_gap += b as i32 - a as i32;
            six_variances += size * (size + 1);
        }
    }
    (blocks > 0).then(|| {
        (
            blocks,
            f64::from(doubled_gap) / 2.0 / (f64::from(six_variances) / 6.0).sqrt(),
        )
    })
}
