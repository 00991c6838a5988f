//! Shifts each class's scores until the class wins its share of the unlabelled rows.
//!
//! This matches counts of rows, where class mass normalisation matches mean scores.

use std::ops::RangeInclusive;

use itertools::Itertools;
use semigraph_core::parameters::Settings;
use semigraph_core::vector::{add_scaled, argmax, softmax};
use semigraph_graph::algebra::Matrix;

use crate::prelude::*;

/// Ties can keep a quota from being met.
const MOST_SWEEPS: usize = 50;

/// The logarithm of a probability, which stays finite at 0.
pub(crate) fn log(probability: f64) -> f64 {
    libm::log(probability.max(1e-300))
}

/// A few labels tell little of the classes' shares, so labelling allows for their sampling error.
pub(crate) fn labelling_defaults(_: &Problem) -> Settings {
    Settings::from_iter([("slack".into(), 2.0.into())])
}

/// How many of the unlabelled rows each class is to win.
pub(crate) struct Quotas {
    unlabelled: Vec<u32>,
    counts: Vec<RangeInclusive<usize>>,
}

impl Quotas {
    /// The classes' shares of the labels, rounded by largest remainder, and widened to Wilson's
    /// interval of `slack` standard errors.
    pub(crate) fn new(labels: &Labels, slack: f64) -> Self {
        let mut given = labels.rows().iter().peekable();
        let unlabelled = (0..labels.row_count() as u32)
            .filter(|row| given.next_if_eq(&row).is_none())
            .collect_vec();
        let (rows, total, per_class) = (unlabelled.len(), labels.count(), labels.per_class());
        let mut quotas = per_class.iter().map(|own| own * rows / total).collect_vec();
        let left = rows - quotas.iter().sum::<usize>();
        let shortfall = |&class: &usize| total - per_class[class] * rows % total;
        for class in (0..quotas.len()).sorted_by_key(shortfall).take(left) {
            quotas[class] += 1;
        }
        // Both the labels and the unlabelled rows are samples.
        let spread = slack * slack * (1.0 / total as f64 + 1.0 / rows.max(1) as f64);
        let widened = |(quota, own): (usize, usize)| {
            let share = own as f64 / total as f64;
            let shift = spread * (0.5 - share);
            let radius = (spread * (share * (1.0 - share) + spread / 4.0)).sqrt();
            let in_rows = |gap: f64| (gap / (1.0 + spread) * rows as f64).round() as usize;
            quota.saturating_sub(in_rows(radius - shift))
                ..=rows.min(quota + in_rows(radius + shift))
        };
        let counts = quotas.into_iter().zip(per_class).map(widened).collect();
        Self { unlabelled, counts }
    }

    /// Adds an offset per class to the unlabelled rows' `scores`, so that the quotas are met.
    pub(crate) fn shift(&self, scores: &mut Matrix, progress: &dyn Progress) {
        let offsets = self.offsets(&scores.select(&self.unlabelled), progress);
        for &row in &self.unlabelled {
            add_scaled(&mut scores[row as usize], 1.0, &offsets);
        }
    }

    /// The same for probabilities, whose logarithms are shifted.
    pub(crate) fn reweigh(&self, probabilities: &mut Matrix, progress: &dyn Progress) {
        let mut scores = probabilities.clone();
        scores.values.iter_mut().for_each(|own| *own = log(*own));
        self.shift(&mut scores, progress);
        for row in self.unlabelled.iter().map(|&row| row as usize) {
            softmax(&mut scores[row]);
            probabilities[row].copy_from_slice(&scores[row]);
        }
    }

    /// Sets each class's offset in turn, to the one nearest 0 that meets its quota.
    fn offsets(&self, scores: &Matrix, progress: &dyn Progress) -> Vec<f64> {
        let (rows, classes) = (scores.rows(), scores.columns());
        let mut offsets = vec![0.0; classes];
        // Each row's best shifted score among the classes after a given one, and among those before.
        let (mut later, mut earlier) = (scores.clone(), vec![0.0; rows]);
        for _ in 0..MOST_SWEEPS {
            let mut wins = vec![0; classes];
            for (later, scores) in later.iter_mut().zip(scores.iter()) {
                later.copy_from_slice(scores);
                add_scaled(later, 1.0, &offsets);
                wins[argmax(later)] += 1;
                let mut best = f64::NEG_INFINITY;
                for score in later.iter_mut().rev() {
                    (*score, best) = (best, best.max(*score));
                }
            }
            let mut outcomes = self.counts.iter().zip(&wins);
            if outcomes.all(|(quota, wins)| quota.contains(wins)) {
                break;
            }
            earlier.fill(f64::NEG_INFINITY);
            for (class, quota) in self.counts.iter().enumerate() {
                progress.stop_if_cancelled();
                let margin = |row: usize| scores[row][class] - earlier[row].max(later[row][class]);
                let margins = &mut (0..rows).map(margin).collect_vec();
                let mut offset: f64 = 0.0;
                if *quota.start() > 0 {
                    offset = offset.max(-cut(margins, *quota.start()));
                }
                if *quota.end() < rows {
                    offset = offset.min(-cut(margins, *quota.end()));
                }
                offsets[class] = offset;
                for (best, scores) in earlier.iter_mut().zip(scores.iter()) {
                    *best = best.max(scores[class] + offset);
                }
            }
        }
        offsets
    }
}

/// A value midway between the `count` largest `margins` and the rest. Equal margins cannot be parted,
/// so they all stay on their side of 0.
fn cut(margins: &mut [f64], count: usize) -> f64 {
    if count < margins.len() {
        margins.select_nth_unstable_by(count, |a, b| b.total_cmp(a));
    }
    let (winners, losers) = margins.split_at(count);
    let mut above = winners.iter().copied().reduce(f64::min);
    let mut below = losers.first().copied();
    if let Some(tie) = above.filter(|_| above == below) {
        let others = margins.iter().copied();
        match tie < 0.0 {
            true => above = others.filter(|&own| own > tie).reduce(f64::min),
            false => below = others.filter(|&own| own < tie).reduce(f64::max),
        }
    }
    match (above, below) {
        (Some(above), Some(below)) => above.midpoint(below),
        (Some(least), None) => least - 1.0,
        (None, most) => most.unwrap_or_default() + 1.0,
    }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;
    use rand::SeedableRng;
    use rand_xoshiro::Xoshiro256PlusPlus;

    use super::*;

    /// The winners among `scores`, which stand for the rows after some labels of these classes.
    fn winners(classes: &[u32], slack: f64, scores: &Matrix) -> Vec<usize> {
        let rows = classes.len() + scores.rows();
        let labels = Labels::new(rows, scores.columns(), (0..).zip(classes.to_vec())).unwrap();
        let mut values = vec![0.0; classes.len() * scores.columns()];
        values.extend(&scores.values);
        let mut all = Matrix::new(rows, scores.columns(), values);
        Quotas::new(&labels, slack).reweigh(&mut all, &());
        all.iter().skip(classes.len()).map(argmax).collect()
    }

    fn of_two(first: &[f64]) -> Matrix {
        Matrix::from_fn(first.len(), 2, |row, class| {
            [first[row], 1.0 - first[row]][class]
        })
    }

    #[test]
    fn the_least_sure_rows_change_sides() {
        let scores = of_two(&[0.9, 0.8, 0.7, 0.6]);
        assert_eq!(winners(&[0, 1], 0.0, &scores), [0, 0, 1, 1]);
        assert_eq!(winners(&[0, 1, 1, 1], 0.0, &scores), [0, 1, 1, 1]);
    }

    #[test]
    fn equal_rows_keep_their_class() {
        let scores = of_two(&[1.0, 1.0, 0.0, 0.0]);
        assert_eq!(winners(&[0, 0, 0, 1], 0.0, &scores), [0, 0, 1, 1]);
        assert_eq!(winners(&[0, 1, 1, 1], 0.0, &scores), [0, 0, 1, 1]);
    }

    #[test]
    fn many_classes_meet_their_quotas() {
        for seed in 0..20 {
            let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
            let scores = Matrix::from_fn(100, 4, |_, class| {
                random.random::<f64>().powi(1 + class as i32)
            });
            let wins = winners(&[0, 1, 1, 2, 3, 3, 3], 0.0, &scores);
            let wins = wins.into_iter().counts();
            assert_eq!([0, 1, 2, 3].map(|class| wins[&class]), [14, 29, 14, 43]);
        }
    }

    /// For a half among 50 observations, Wilson's interval of two standard errors ends at 0.636.
    #[test]
    fn slack_moves_no_more_rows_than_it_must() {
        let classes = (0..100).map(|row| row % 2).collect_vec();
        for (lowest, expected) in [(0.5, 64), (0.445, 60)] {
            let first = (0..100).map(|row| lowest + (f64::from(row) + 0.5) * 0.001375);
            let wins = winners(&classes, 2.0, &of_two(&first.collect_vec()));
            assert_eq!(wins.iter().filter(|&&class| class == 0).count(), expected);
        }
    }
}
