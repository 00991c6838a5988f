//! Weights the classes until each wins a prescribed share of the rows.

use semigraph_core::vector::divide;
use semigraph_graph::algebra::Matrix;

const STEP: f64 = 0.1;
const TOLERANCE: f64 = 1e-3;
const MOST_PASSES: usize = 10_000;
/// How far the weights may drift against each other before all rows are looked at again.
const DRIFT: f64 = 1.03;

/// The weights of the classes, which carry over from one projection to the next.
pub(super) struct Volumes {
    /// The wanted shares; zero for a class that takes no part.
    shares: Vec<f64>,
    /// How far each may be missed.
    slacks: Vec<f64>,
    pub(super) weights: Vec<f64>,
}

/// The rows as they stood under some weights. Only the close ones can change within [`DRIFT`].
struct Standings {
    weights: Vec<f64>,
    decided: Vec<usize>,
    close: Matrix,
}

impl Volumes {
    pub(super) fn new(slacks: Vec<f64>, shares: Vec<f64>) -> Self {
        Self {
            weights: vec![1.0; shares.len()],
            shares,
            slacks,
        }
    }

    /// Adjusts the weights to `scores`, which are not negative; rows of zeros do not count. Few rows
    /// may allow no weights within the tolerance, and the cap then ends the search.
    pub(super) fn fit(&mut self, scores: &Matrix) {
        let taking_part = self.shares.iter().position(|&share| share > 0.0);
        let pivot = taking_part.unwrap_or(0);
        let mut standings = Standings::take(scores, &self.weights);
        let total = (standings.decided.iter().sum::<usize>() + standings.close.rows()) as f64;
        let (mut counts, mut next) = (standings.decided.clone(), self.weights.clone());
        for _ in 0..MOST_PASSES {
            if !standings.holds_for(&self.weights) {
                standings = Standings::take(scores, &self.weights);
            }
            counts.copy_from_slice(&standings.decided);
            for row in standings.close.iter() {
                counts[self.winner(row)] += 1;
            }
            let mut worst: f64 = 0.0;
            for (class, weight) in next.iter_mut().enumerate() {
                let excess = counts[class] as f64 / total - self.shares[class];
                let excess = excess - excess.clamp(-self.slacks[class], self.slacks[class]);
                *weight = self.weights[class] - STEP * excess;
                worst = worst.max(excess.abs());
            }
            let unit = next[pivot];
            divide(&mut next, unit);
            // Shares that the graph's components rule out would drive the weights without bound.
            if !next.iter().all(|weight| (1e-12..1e12).contains(weight)) {
                return;
            }
            std::mem::swap(&mut self.weights, &mut next);
            if worst <= TOLERANCE {
                return;
            }
        }
    }

    /// The class with the largest weighted score, the lowest on a tie.
    pub(super) fn winner(&self, scores: &[f64]) -> usize {
        leaders(scores, &self.weights).0
    }
}

impl Standings {
    fn take(scores: &Matrix, weights: &[f64]) -> Self {
        let (mut decided, mut close) = (vec![0; weights.len()], Vec::new());
        for (row, scores) in (0..).zip(scores.iter()) {
            let (winner, first, second) = leaders(scores, weights);
            if first > second * DRIFT * (1.0 + 1e-9) {
                decided[winner] += 1;
            } else if first > 0.0 {
                close.push(row);
            }
        }
        Self {
            weights: weights.to_vec(),
            decided,
            close: scores.select(&close),
        }
    }

    fn holds_for(&self, weights: &[f64]) -> bool {
        let pairs = weights.iter().zip(&self.weights);
        let changes = pairs.map(|(now, then)| now / then);
        let widen = |(least, most): (f64, f64), change: f64| (least.min(change), most.max(change));
        let (least, most) = changes.fold((f64::INFINITY, 0.0), widen);
        most <= DRIFT * least
    }
}

/// The winning class, its weighted score, and the runner-up's.
#[inline]
fn leaders(scores: &[f64], weights: &[f64]) -> (usize, f64, f64) {
    let (mut winner, mut first, mut second) = (0, 0.0, 0.0);
    for (class, (score, weight)) in scores.iter().zip(weights).enumerate() {
        let weighted = score * weight;
        if weighted > first {
            (winner, first, second) = (class, weighted, first);
        } else if weighted > second {
            second = weighted;
        }
    }
    (winner, first, second)
}
