//! Random choices that the detectors share.

use crate::walk::Rng;

/// A position drawn in proportion to `weights`; `None` if all are 0.
#[inline(always)]
pub(super) fn draw(
    weights: impl Iterator<Item = f64>,
    uniform: u32,
    sums: &mut Vec<f64>,
) -> Option<usize> {
    let mut total = 0.0;
    sums.clear();
    sums.extend(weights.map(|weight| {
        total += weight;
        total
    }));
    (total > 0.0)
        .then(|| sums.partition_point(|&sum| sum <= f64::from(uniform) / Rng::RANGE * total))
}

/// `count` distinct numbers below `range`, drawn uniformly.
pub(super) fn distinct(count: usize, range: usize, rng: &mut Rng) -> Vec<u32> {
    let mut all: Vec<u32> = (0..range as u32).collect();
    for first in 0..count {
        let (ahead, _) = Rng::index(rng.pair().0, (range - first) as u32);
        all.swap(first, first + ahead);
    }
    all.truncate(count);
    all
}
