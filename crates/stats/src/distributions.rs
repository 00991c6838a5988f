//! Tails and critical values.
//!
//! The normal and the studentised range use `libm`, which gives the same bits everywhere. statrs calls the
//! platform's `exp` and `ln`, so its tails are rounded to hide their last bits.

use std::f64::consts::{FRAC_1_SQRT_2, TAU};

use serde::{Serialize, Serializer};
use statrs::distribution::{ChiSquared, ContinuousCDF, FisherSnedecor};

/// A statistic and its upper chi-squared tail.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct ChiSquaredTest {
    /// Its value.
    pub statistic: f64,
    /// Its degrees of freedom.
    pub df: usize,
    /// The p-value.
    pub p: f64,
}

/// A statistic and its upper F tail.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct FTest {
    /// Its value. Infinity, which JSON lacks, is serialised as `"inf"`.
    #[serde(serialize_with = "number_or_inf")]
    pub statistic: f64,
    /// The numerator's degrees of freedom.
    pub df1: usize,
    /// The denominator's degrees of freedom.
    pub df2: usize,
    /// The p-value.
    pub p: f64,
}

impl ChiSquaredTest {
    /// None without a degree of freedom.
    pub(crate) fn new(statistic: f64, df: usize) -> Option<Self> {
        let p = portable(ChiSquared::new(df as f64).ok()?.sf(statistic));
        Some(Self { statistic, df, p })
    }
}

impl FTest {
    /// None without a degree of freedom on each side.
    pub(crate) fn new(statistic: f64, df1: usize, df2: usize) -> Option<Self> {
        let p = portable(
            FisherSnedecor::new(df1 as f64, df2 as f64)
                .ok()?
                .sf(statistic),
        );
        Some(Self {
            statistic,
            df1,
            df2,
            p,
        })
    }
}

/// The chance that a standard normal lies further from 0 than `z`.
pub(crate) fn two_sided_normal(z: f64) -> f64 {
    libm::erfc(z.abs() * FRAC_1_SQRT_2)
}

/// Where a falling `tail` on the positive numbers crosses `level`.
pub(crate) fn critical_value(tail: impl Fn(f64) -> f64, level: f64) -> f64 {
    let (mut low, mut high) = (0.0, 64.0);
    while high - low > 1e-13 {
        let middle = f64::midpoint(low, high);
        if tail(middle) > level {
            low = middle;
        } else {
            high = middle;
        }
    }
    high
}

/// The range of several standard normals: the studentised range with infinite degrees of freedom.
pub(crate) struct NormalRange {
    others: f64,
    /// Values of the largest normal, each with its normal CDF and its weight in the trapezoid rule.
    nodes: Vec<(f64, f64, f64)>,
}

impl NormalRange {
    /// The integrand is smooth and vanishes at both ends, so this step leaves an error below 1e-12.
    const STEP: f64 = 0.125;

    pub fn new(count: usize) -> Self {
        let others = count as f64 - 1.0;
        let node = |step: i32| {
            let largest = f64::from(step) * Self::STEP;
            let below = normal_cdf(largest);
            let density = libm::exp(-largest * largest / 2.0) / TAU.sqrt();
            (
                largest,
                below,
                Self::STEP * count as f64 * density * libm::pow(below, others),
            )
        };
        let nodes = (-72..288)
            .map(node)
            .skip_while(|&(_, _, weight)| weight < 1e-20)
            .collect();
        Self { others, nodes }
    }

    /// The chance that the range exceeds `range`, summed directly so that small values keep their digits.
    pub fn tail(&self, range: f64) -> f64 {
        let nodes = self
            .nodes
            .iter()
            .take_while(|(largest, ..)| *largest < range / 2.0 + 8.0);
        let terms = nodes.map(|&(largest, below, weight)| {
            let one_is_far = (normal_cdf(largest - range) / below).min(1.0);
            -weight * libm::expm1(self.others * libm::log1p(-one_is_far))
        });
        terms.sum::<f64>().min(1.0)
    }
}

fn normal_cdf(z: f64) -> f64 {
    libm::erfc(-z * FRAC_1_SQRT_2) / 2.0
}

/// Rounds to eleven significant digits.
pub(crate) fn portable(p: f64) -> f64 {
    format!("{p:.10e}").parse().unwrap_or(p)
}

fn number_or_inf<S: Serializer>(value: &f64, serializer: S) -> Result<S::Ok, S::Error> {
    if value.is_finite() {
        serializer.serialize_f64(*value)
    } else {
        serializer.serialize_str("inf")
    }
}
