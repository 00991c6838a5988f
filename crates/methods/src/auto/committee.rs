//! A rule that weighs fits by their errors on the validated labels and by their plausibility.

use itertools::Itertools;
use semigraph_core::vector::{add_scaled, dot, logarithm, softmax_rows};
use semigraph_graph::algebra::Matrix;

use super::learners::{Setting, one_hot};
use super::probe::Plausibility;
use super::scores::quota_likeness;
use super::views::View;
use crate::Labels;

/// One view's regression under one setting.
pub(super) struct Fit<'a> {
    pub view: &'a View,
    pub setting: Setting,
    /// How many fits its view has.
    pub siblings: usize,
    pub plausibility: Plausibility,
    /// Its scores for each validated label, made without that label.
    pub validation: Matrix,
    pub errors: Errors,
}

/// How wrong a fit is.
pub(super) struct Errors {
    /// The mean soft error, and the log of the mean squared one.
    of_all: [f64; 2],
    /// The same with each validated label's own errors left out.
    of_others: Vec<[f64; 2]>,
}

impl Errors {
    pub fn new(validation: &Matrix, validated: &Labels) -> Self {
        let (soft, squared) = (
            soft_errors(validation, validated),
            squared_errors(validation, validated),
        );
        let (count, totals) = (
            soft.len() as f64,
            [&soft, &squared].map(|it| it.iter().sum::<f64>()),
        );
        let without = |(soft, squared): (f64, f64)| {
            let squared = (totals[1] - squared) / count;
            [
                (totals[0] - soft) / count,
                logarithm(squared + LEAST_SQUARED_ERROR),
            ]
        };
        Self {
            of_all: without((0.0, 0.0)),
            of_others: soft.into_iter().zip(squared).map(without).collect(),
        }
    }
}

/// What each piece of evidence adds to the log of a fit's weight. `docs/auto.md` defines the terms.
pub(super) struct Committee {
    /// Which of a view's priors counts.
    pub seat: usize,
    soft_error: f64,
    squared_error: f64,
    mismatch: f64,
    collapse: f64,
    gap: f64,
    noises: [f64; 3],
    equal_classes: f64,
    /// The power that turns its scores into chances, unless the labels tell better.
    pub sharpness: f64,
}

/// A committee's weights.
pub(super) struct Verdict {
    /// One per fit; they add up to one.
    pub weights: Vec<f64>,
    /// The mean's scores for each validated label, under weights that ignore that label's errors.
    pub validation: Matrix,
}

/// Takes classes for clusters: it trusts gaps, and backs the best few fits.
pub(super) const CLUSTERS: Committee = Committee {
    seat: 0,
    soft_error: 7.5,
    squared_error: 0.45,
    mismatch: 4.0,
    collapse: 1.8,
    gap: 2.0,
    noises: [0.0, 0.9, -0.7],
    equal_classes: -0.4,
    sharpness: 2.0,
};

/// Expects classes that overlap and columns that are irrelevant: it averages widely.
pub(super) const COLUMNS: Committee = Committee {
    seat: 1,
    soft_error: 2.1,
    squared_error: 0.5,
    mismatch: 0.25,
    collapse: 0.0,
    gap: 0.2,
    noises: [0.0, -0.5, -1.8],
    equal_classes: -1.2,
    sharpness: 1.25,
};

/// The only one for a network.
pub(super) const NETWORK: Committee = Committee {
    seat: 0,
    soft_error: 1.6,
    squared_error: 1.6,
    mismatch: 0.8,
    collapse: 0.0,
    gap: 0.45,
    noises: [0.0, -1.0, -0.7],
    equal_classes: -1.0,
    sharpness: 2.0,
};

/// The slope of the sigmoid that turns a label's margin into a soft error.
const MARGIN_SLOPE: f64 = 8.0;
/// Squared errors below about this are all as good.
const LEAST_SQUARED_ERROR: f64 = 0.05;

impl Committee {
    /// Weighs `fits` to `labels`, which were tried on the `validated` ones.
    pub fn weigh(&self, fits: &[Fit<'_>], labels: &Labels, validated: &Labels) -> Verdict {
        let (count, fairness) = (
            validated.count() as f64,
            (1.0 - quota_likeness(labels, 1.0)).powi(2),
        );
        let priors = fits
            .iter()
            .map(|fit| self.prior(fit, fairness))
            .collect_vec();
        // A row for each validated label, and a last one under all of them.
        let mut weights = Matrix::from_fn(validated.count() + 1, fits.len(), |at, fit| {
            let errors = &fits[fit].errors;
            let [soft, squared] = errors.of_others.get(at).unwrap_or(&errors.of_all);
            // A mean error is known to about 1/√labels, so that is the unit in which it counts.
            priors[fit] - count.sqrt() * (self.soft_error * soft + self.squared_error * squared)
        });
        softmax_rows(&mut weights.values, fits.len());
        let mut validation = Matrix::zeros(validated.count(), validated.class_count());
        for (at, scores) in validation.iter_mut().enumerate() {
            for (fit, &weight) in fits.iter().zip(&weights[at]).filter(|it| *it.1 > 1e-9) {
                add_scaled(scores, weight, &fit.validation[at]);
            }
        }
        Verdict {
            weights: weights[validated.count()].into(),
            validation,
        }
    }

    /// `fairness` is how far the labels' counts can speak for the sizes of the classes.
    fn prior(&self, fit: &Fit<'_>, fairness: f64) -> f64 {
        let Plausibility { mismatch, gap } = fit.plausibility;
        let setting = self.noises[fit.setting.noise]
            + f64::from(fit.setting.equal_classes) * self.equal_classes;
        // Bounded, so that a clear gap can overrule it: labels may have been picked for a rare class.
        let collapse = -(-2.0 * mismatch).exp_m1();
        let plausibility =
            self.gap * gap - self.mismatch * fairness * mismatch - self.collapse * collapse;
        fit.view.priors[self.seat] - (fit.siblings as f64).ln() + setting + plausibility
    }
}

/// For each label, near 0 if its class wins clearly, and near 1 if it loses clearly.
fn soft_errors(scores: &Matrix, labels: &Labels) -> Vec<f64> {
    let error = |(scores, (_, class)): (&[f64], (usize, usize))| {
        let rivals = scores[..class].iter().chain(&scores[class + 1..]);
        let margin = scores[class] - rivals.copied().fold(f64::MIN, f64::max);
        1.0 / (1.0 + (MARGIN_SLOPE * margin).exp())
    };
    scores.iter().zip(labels.iter()).map(error).collect()
}

/// For each label, its squared error over that of always giving the labels' shares.
pub(super) fn squared_errors(scores: &Matrix, labels: &Labels) -> Vec<f64> {
    let share = |count: usize| count as f64 / labels.count() as f64;
    let baseline = 1.02
        - labels
            .per_class()
            .into_iter()
            .map(|count| share(count).powi(2))
            .sum::<f64>();
    let mut residuals = one_hot(labels);
    residuals.add_scaled(-1.0, scores);
    residuals
        .iter()
        .map(|row| dot(row, row) / baseline)
        .collect()
}
