//! Turns blended scores into chances.

use itertools::Itertools;
use rayon::prelude::*;
use semigraph_core::vector::{decay, dot, logarithm, softmax, softmax_rows, vectorised};
use semigraph_graph::algebra::Matrix;
use semigraph_graph::pca::spread_sample;

use super::scores::{SHARPNESS, softened, spread};
use crate::Labels;

/// Raises rough chances to a power. Below one, they fade into the labels' shares, so that a blend
/// that predicts nothing gives the commonest class.
pub(super) struct Calibration {
    sharpness: f64,
    log_shares: Vec<f64>,
}

/// The log prior of a sharpness is minus this × ln²(sharpness / the usual one).
const CERTAINTY: f64 = 2.0;
/// The width, times √classes, of the bend that keeps a rough chance positive.
const BEND: f64 = 0.15;
/// The validated labels times the classes that the fit looks at.
const MOST_SCORES: usize = 50_000;

impl Calibration {
    /// The mean sharpness given the `validation` scores of the `validated` among `labels`.
    pub fn fit(validation: &Matrix, validated: &Labels, labels: &Labels, usual: f64) -> Self {
        let (counts, classes) = (labels.per_class(), labels.class_count());
        let log_share =
            |&count: &usize| ((count + 1) as f64 / (labels.count() + classes) as f64).ln();
        let at = |sharpness| Self {
            sharpness,
            log_shares: counts.iter().map(log_share).collect(),
        };
        let mut chosen = spread_sample(validated.count(), MOST_SCORES / classes + 1);
        let class_of = |at: &u32| validated.classes()[*at as usize] as usize;
        // Nothing can predict the only label of a class, so it says nothing.
        chosen.retain(|at| counts[class_of(at)] > 1);
        let mut logs = validation.select(&chosen);
        log_chances(&mut logs.values, classes);
        let grid = (-25..=25).map(|step| f64::from(step) / 10.0).collect_vec();
        let log_posterior = |log_ratio: &f64| {
            let mut chances = logs.clone();
            at(usual * log_ratio.exp()).sharpen(&mut chances.values);
            let likelihood =
                |(chances, at): (&[f64], &u32)| logarithm(chances[class_of(at)] + 1e-4);
            chances.iter().zip(&chosen).map(likelihood).sum::<f64>()
                - CERTAINTY * log_ratio * log_ratio
        };
        let mut posterior = grid.iter().map(log_posterior).collect_vec();
        softmax(&mut posterior);
        at(usual * dot(&posterior, &grid).exp())
    }

    pub fn apply(&self, mut scores: Matrix) -> Matrix {
        let classes = self.log_shares.len();
        scores
            .values
            .par_chunks_mut(256 * classes)
            .for_each(|rows| {
                log_chances(rows, classes);
                self.sharpen(rows);
            });
        scores
    }

    /// `logs` are some rows.
    fn sharpen(&self, logs: &mut [f64]) {
        let (fading, classes) = ((1.0 - self.sharpness).max(0.0), self.log_shares.len());
        for row in logs.chunks_exact_mut(classes) {
            for (log, share) in row.iter_mut().zip(&self.log_shares) {
                *log = self.sharpness * *log + fading * share;
            }
        }
        softmax_rows(logs, classes);
    }
}

/// The logarithm of each score as a chance, but for a constant.
fn log_chances(scores: &mut [f64], classes: usize) {
    let (mean, scale) = (1.0 / classes as f64, (classes as f64).sqrt() / BEND);
    vectorised(
        #[inline(always)]
        || {
            for score in scores {
                let scaled = (*score + mean) * scale;
                let bend = logarithm(1.0 + decay(scaled.abs()));
                *score = logarithm(scaled.max(0.0) + bend + 1e-9);
            }
        },
    );
}

/// Labels that were picked so many to a class say nothing of the classes' sizes. This moves the scores
/// half-way towards the sizes that they imply themselves (Saerens, Latinne and Decaestecker 2002).
/// `doubt` is how likely it is that the labels were so picked.
pub(super) fn correct_sizes(scores: Matrix, labels: &Labels, doubt: f64) -> Matrix {
    let classes = labels.class_count() as f64;
    let sample = scores.select(&spread_sample(scores.rows(), 5000));
    let spread = spread(&sample);
    let (sizes, step) = (
        softened(sample, SHARPNESS / spread).column_means(),
        0.5 * spread * doubt,
    );
    let shift = |(size, count): (f64, usize)| {
        step * ((size + 0.1 / classes) / (count as f64 / labels.count() as f64 + 0.1 / classes))
            .ln()
    };
    let shifts = sizes
        .into_iter()
        .zip(labels.per_class())
        .map(shift)
        .collect_vec();
    scores.shifted(&shifts)
}
