//! What the splits of one data set say: a mean's confidence interval, and paired tests.

use statrs::distribution::{ContinuousCDF, StudentsT};

use crate::distributions::portable;
use crate::pairwise::holm;

/// One method's scores against those of a reference on the same splits.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct PairedTest {
    /// The mean of its scores less the reference's.
    pub difference: f64,
    /// The two-sided p-value of Student's paired t-test.
    pub p: f64,
    /// Adjusted by Holm's rule, over the methods that were tested together.
    pub p_holm: f64,
}

/// The arithmetic mean.
pub fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

/// The sample standard deviation; none of a single value.
pub fn deviation(values: &[f64]) -> Option<f64> {
    let mean = mean(values);
    let squares: f64 = values
        .iter()
        .map(|value| (value - mean) * (value - mean))
        .sum();
    (values.len() > 1).then(|| (squares / (values.len() as f64 - 1.0)).sqrt())
}

/// Half the width of Student's confidence interval of level `1 - alpha`, for the mean of `count`
/// values with this `deviation`; none of a single value.
pub fn margin(deviation: f64, count: usize, alpha: f64) -> Option<f64> {
    let quantile = student(count)?.inverse_cdf(1.0 - alpha / 2.0);
    Some(portable(quantile) * deviation / (count as f64).sqrt())
}

/// Tests each of `others` against `reference`, whose length they share; none with a single split.
pub fn paired_tests(reference: &[f64], others: &[&[f64]]) -> Option<Vec<PairedTest>> {
    let student = student(reference.len())?;
    let test = |other: &&[f64]| {
        let gaps: Vec<f64> = other.iter().zip(reference).map(|(a, b)| a - b).collect();
        let difference = mean(&gaps);
        let p = match (difference, deviation(&gaps)?) {
            (0.0, _) => 1.0,
            (_, 0.0) => 0.0,
            (_, spread) => {
                let t = difference.abs() * (gaps.len() as f64).sqrt() / spread;
                portable(2.0 * student.sf(t))
            }
        };
        Some((difference, p))
    };
    let (differences, raw): (Vec<f64>, Vec<f64>) =
        others.iter().map(test).collect::<Option<_>>()?;
    let adjusted = differences.into_iter().zip(&raw).zip(holm(&raw));
    let test = |((difference, &p), p_holm)| PairedTest {
        difference,
        p,
        p_holm,
    };
    Some(adjusted.map(test).collect())
}

fn student(count: usize) -> Option<StudentsT> {
    StudentsT::new(0.0, 1.0, count as f64 - 1.0).ok()
}
