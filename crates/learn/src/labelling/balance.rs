//! Deciding as if all classes were equally common.

use semigraph_core::vector::normalise;
use serde::{Deserialize, Serialize};

/// How common a method takes each class to be; 0 for one that has no label.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Masses(pub Vec<f64>);

impl Masses {
    /// From the shares of the predicted rows, and the labels of each class.
    ///
    /// A rare class's mean share is the right mass if the shares are true chances. But if all rows
    /// have a small chance of it, half of them would pass that mean. So the mass is at least the share
    /// halfway, in log-odds, between the rows of the class and the others. For true chances whose
    /// log-odds are normal, the two agree. Given labels count only in the mean: their certainty would
    /// lift that point above every predicted row.
    pub fn of<'a>(rows: impl Iterator<Item = &'a [f64]>, per_class: &[usize]) -> Self {
        let mut sums = vec![[0.0; 4]; per_class.len()];
        for shares in rows {
            for (sums, &share) in sums.iter_mut().zip(shares) {
                let odds = share.clamp(1e-4, 1.0 - 1e-4);
                let log_odds = libm::log(odds / (1.0 - odds));
                let terms = [
                    share,
                    share * log_odds,
                    1.0 - share,
                    (1.0 - share) * log_odds,
                ];
                (0..4).for_each(|at| sums[at] += terms[at]);
            }
        }
        let all_labels = per_class.iter().sum::<usize>() as f64;
        let even = 1.0 / per_class.len() as f64;
        let mass = |(&[own, own_odds, other, other_odds], &labels): (&[f64; 4], &usize)| {
            let halfway = (own_odds / own).midpoint(other_odds / other);
            let halfway = 1.0 / (1.0 + libm::exp(-halfway));
            // `max` and `min` pass over the NaN of a class that has no share at all.
            let mean = (own + labels as f64) / (own + other + all_labels);
            f64::from(labels > 0) * mean.max(halfway.min(even))
        };
        Self(sums.iter().zip(per_class).map(mass).collect())
    }

    /// Turns a row's shares into those under equally common classes.
    pub fn even_out(&self, shares: &mut [f64]) {
        for (share, &mass) in shares.iter_mut().zip(&self.0) {
            *share = if mass > 0.0 { *share / mass } else { 0.0 };
        }
        normalise(shares);
    }

    /// The share that a class had before [`Self::even_out`].
    pub fn restored(&self, shares: &[f64], class: usize) -> f64 {
        let total: f64 = shares
            .iter()
            .zip(&self.0)
            .map(|(share, mass)| share * mass)
            .sum();
        shares[class] * self.0[class] / total.max(f64::MIN_POSITIVE)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn masses(chances: impl Iterator<Item = f64>) -> Masses {
        let rows: Vec<[f64; 2]> = chances.map(|chance| [chance, 1.0 - chance]).collect();
        Masses::of(rows.iter().map(|row| &row[..]), &[1, 1])
    }

    #[test]
    fn a_faint_chance_in_every_row_does_not_pass_for_the_rare_class() {
        let faint = (0..990).map(|at| 0.01 + f64::from(at) * 2e-5);
        let masses = masses(faint.chain([0.9; 10]));
        let mut highest = [0.03, 0.97];
        masses.even_out(&mut highest);
        assert!(highest[0] < highest[1], "{masses:?}");
        assert!((masses.restored(&highest, 0) - 0.03).abs() < 1e-12);
    }
}
