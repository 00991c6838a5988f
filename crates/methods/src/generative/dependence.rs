//! The G test of conditional independence between discrete variables.

use statrs::distribution::{Discrete, Hypergeometric};
use statrs::function::gamma::gamma_ur;

/// How strongly two variables depend on each other, given a third.
#[derive(Debug, Clone, Copy)]
pub(super) struct Dependence {
    /// Their conditional mutual information, in nats.
    pub(super) information: f64,
    /// The chance of as much if they are independent; 1 without any degree of freedom.
    pub(super) tail: f64,
    /// G.
    pub(super) statistic: f64,
    pub(super) freedom: usize,
}

impl Dependence {
    /// From one `[condition, x, y]` per observation.
    pub(super) fn of(observations: impl Iterator<Item = [usize; 3]>) -> Self {
        Self::visiting(observations, &mut |_, _| ())
    }

    /// As [`Self::of`], for many conditions with few observations each. There G exceeds χ² on average, so
    /// it is scaled to the same mean for the tail. Also tells whether the cells average under five observations.
    pub(super) fn corrected(observations: impl Iterator<Item = [usize; 3]>) -> (Self, bool) {
        let (mut expected, mut counted, mut cells) = (0.0, 0, 0);
        let mut test = Self::visiting(observations, &mut |per_x, per_y| {
            let total: usize = per_x.iter().sum();
            for (&x, &y) in itertools::iproduct!(per_x, per_y) {
                expected += expected_term(total as u64, x as u64, y as u64);
            }
            (counted, cells) = (counted + total, cells + per_x.len() * per_y.len());
        });
        test.tail = tail(
            test.statistic * test.freedom as f64 / expected,
            test.freedom,
        );
        (test, counted < 5 * cells)
    }

    /// `visit` gets the counts of x's and of y's values under each condition in which both vary.
    fn visiting(
        observations: impl Iterator<Item = [usize; 3]>,
        visit: &mut dyn FnMut(&[usize], &[usize]),
    ) -> Self {
        let mut all: Vec<[usize; 3]> = observations.collect();
        all.sort_unstable();
        let (mut statistic, mut freedom) = (0.0, 0);
        for given in all.chunk_by(|a, b| a[0] == b[0]) {
            let mut per_y = vec![0; given.iter().map(|seen| seen[2] + 1).max().unwrap_or(0)];
            given.iter().for_each(|seen| per_y[seen[2]] += 1);
            let mut per_x = Vec::new();
            for same_x in given.chunk_by(|a, b| a[1] == b[1]) {
                per_x.push(same_x.len());
                for cell in same_x.chunk_by(|a, b| a == b) {
                    let ratio = (cell.len() * given.len()) as f64
                        / (same_x.len() * per_y[cell[0][2]]) as f64;
                    statistic += 2.0 * cell.len() as f64 * libm::log(ratio);
                }
            }
            per_y.retain(|&count| count > 0);
            if per_x.len() > 1 && per_y.len() > 1 {
                freedom += (per_x.len() - 1) * (per_y.len() - 1);
                visit(&per_x, &per_y);
            }
        }
        Self {
            information: statistic / (2 * all.len()) as f64,
            tail: tail(statistic, freedom),
            statistic,
            freedom,
        }
    }
}

/// A cell's mean part of G over all tables with the same margins, of which it has `x` and `y`.
fn expected_term(total: u64, x: u64, y: u64) -> f64 {
    let (whole, mean) = (total as f64, x as f64 * y as f64 / total as f64);
    if mean > 30.0 {
        // The count's variance over its mean, which is the first term of a series.
        return (total - x) as f64 * (total - y) as f64 / (whole * (whole - 1.0));
    }
    let counts = Hypergeometric::new(total, x, y).expect("a margin is part of the total");
    let term = |count: u64| {
        libm::exp(counts.ln_pmf(count)) * 2.0 * count as f64 * libm::log(count as f64 / mean)
    };
    let likely = (3.0 * mean) as u64 + 12;
    ((x + y).saturating_sub(total).max(1)..=x.min(y).min(likely))
        .map(term)
        .sum()
}

/// The upper tail of χ².
fn tail(statistic: f64, freedom: usize) -> f64 {
    if freedom == 0 || statistic <= 0.0 {
        return 1.0;
    }
    gamma_ur(freedom as f64 / 2.0, statistic / 2.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tail_matches_the_table() {
        assert!((tail(3.841459, 1) - 0.05).abs() < 1e-7);
    }

    /// With margins of 2 and 2, two tables in six are diagonal, and have G = 8 ln 2; the others have 0.
    #[test]
    fn the_mean_of_g_is_exact_for_small_tables_and_that_of_chi_squared_for_large() {
        let mean = |half: u64| 4.0 * expected_term(2 * half, half, half);
        assert!((mean(2) - 8.0 * std::f64::consts::LN_2 / 3.0).abs() < 1e-12);
        assert!((mean(60) - mean(61)).abs() < 0.01 && (mean(5000) - 1.0).abs() < 1e-3);
    }

    #[test]
    fn the_inputs_of_xor_depend_on_each_other_only_given_the_class() {
        let bits = || (0..80).map(|row| (row & 1, row >> 1 & 1));
        let alone = Dependence::of(bits().map(|(a, b)| [0, a, a ^ b]));
        assert_eq!((alone.information, alone.tail), (0.0, 1.0));
        let jointly = Dependence::of(bits().map(|(a, b)| [a ^ b, a, b]));
        assert!((jointly.information - std::f64::consts::LN_2).abs() < 1e-12);
        assert!(jointly.tail < 1e-20);
    }
}
