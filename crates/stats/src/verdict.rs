//! The test that decides whether the methods differ at all.

use serde::Serialize;

use crate::distributions::ChiSquaredTest;
use crate::friedman::FriedmanTests;
use crate::permutation::PermutationTest;

/// The verdict on whether the methods differ at all.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct Omnibus {
    /// The test. The shape of the table chooses it, never its result.
    pub test: OmnibusTest,
    /// Its statistic.
    pub statistic: f64,
    /// The degrees of freedom of its chi-squared tail; none if `p` is the exact permutation value.
    pub df: Option<usize>,
    /// The p-value.
    pub p: f64,
    /// Whether `p` is at most the level.
    pub rejects: bool,
}

/// A test of whether the methods differ at all.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum OmnibusTest {
    /// Friedman's, corrected for ties, on a complete table.
    Friedman,
    /// Skillings and Mack's, when cells are missing.
    SkillingsMack,
}

impl Omnibus {
    /// The chi-squared tail is poorest on small tables, which are those whose exact p-value is known. A sampled
    /// p-value never decides, so that no verdict depends on the seed.
    pub(crate) fn choose(
        friedman: &FriedmanTests,
        skillings_mack: Option<ChiSquaredTest>,
        permutation: Option<PermutationTest>,
        alpha: f64,
    ) -> Option<Self> {
        let (test, tail) = match friedman.friedman_tie_corrected {
            Some(friedman) => (OmnibusTest::Friedman, friedman),
            None => (OmnibusTest::SkillingsMack, skillings_mack?),
        };
        let exact = permutation.filter(|permutation| permutation.exact);
        let (df, p) = exact.map_or((Some(tail.df), tail.p), |exact| (None, exact.p));
        Some(Self {
            test,
            statistic: tail.statistic,
            df,
            p,
            rejects: p <= alpha,
        })
    }
}
