//! Weighs fits by their validation errors, and turns their mean into probabilities .

use semigraph_core::vector::{add_scaled, argmax, multiply, softmax};
use semigraph_graph::algebra::Matrix;

use super::view::View;
use crate::{Explanation, Labels};

/// One view's regression under one setting.
pub(super) struct Fit {
    pub(super) view: usize,
    /// The log of its weight before validation.
    pub(super) prior: f64,
    /// Its scores for each validation label, made without that label.
    pub(super) validation: Matrix,
}

/// The weights of the fits.
pub(super) struct Blend {
    /// Each fit's view and weight; the weights add up to one.
    weights: Vec<(usize, f64)>,
    /// The blend's scores for each validation label, under weights that ignore that label's error.
    validation: Matrix,
    truth: Vec<u32>,
}

/// The result of a run.
pub(super) struct Prediction {
    /// One row per row of the data, one column per labelled class.
    pub(super) probabilities: Matrix,
    pub(super) explanation: Explanation,
}

/// The slope of the sigmoid that turns a label's margin into a soft error.
const MARGIN_SLOPE: f64 = 8.0;
/// A fit's log weight falls by this × √labels × its mean soft error.
const ERROR_WEIGHT: f64 = 7.0;
/// A view with less than this share of the heaviest one's weight is not worth evaluating.
const NEGLIGIBLE: f64 = 0.02;
/// Probabilities are a softmax of the scores; this is its slope when no label tells better.
const USUAL_SLOPE: f64 = 4.0;
/// The log prior of a slope is minus this × ln²(slope / usual slope).
const SLOPE_CERTAINTY: f64 = 2.0;

impl Blend {
    /// Weighs `fits`, which were validated on `labels`.
    pub(super) fn new(fits: Vec<Fit>, labels: &Labels) -> Self {
        // The mean error is known to about 1/√labels, so that is the unit in which it counts.
        let rate = ERROR_WEIGHT / (labels.count() as f64).sqrt();
        let penalties = |fit: &Fit| -> Vec<f64> {
            let rows = fit.validation.iter().zip(labels.iter());
            rows.map(|(scores, (_, class))| rate * soft_error(scores, class))
                .collect()
        };
        let penalties: Vec<Vec<f64>> = fits.iter().map(penalties).collect();
        let evidence =
            |(fit, penalties): (&Fit, &Vec<f64>)| fit.prior - penalties.iter().sum::<f64>();
        let mut evidence: Vec<f64> = fits.iter().zip(&penalties).map(evidence).collect();
        let mut validation = Matrix::zeros(labels.count(), labels.class_count());
        for (at, scores) in validation.iter_mut().enumerate() {
            let mut weights: Vec<f64> = penalties.iter().map(|of_fit| of_fit[at]).collect();
            add_scaled(&mut weights, 1.0, &evidence);
            softmax(&mut weights);
            for (fit, weight) in fits.iter().zip(weights) {
                add_scaled(scores, weight, &fit.validation[at]);
            }
        }
        softmax(&mut evidence);
        Self {
            weights: fits.iter().map(|fit| fit.view).zip(evidence).collect(),
            validation,
            truth: labels.classes().into(),
        }
    }

    /// The views that weigh enough to be evaluated, with their numbers.
    pub(super) fn used<'a>(&self, views: &'a [View]) -> impl Iterator<Item = (usize, &'a View)> {
        let all = (0..views.len()).map(|view| self.weight_of(view));
        let least = NEGLIGIBLE * all.fold(0.0, f64::max);
        let views = views.iter().enumerate();
        views.filter(move |&(number, _)| self.weight_of(number) >= least)
    }

    /// The number and the weight of each of the view's fits.
    pub(super) fn fits_of(&self, view: usize) -> impl Iterator<Item = (usize, f64)> + '_ {
        let fits = self.weights.iter().enumerate();
        let own = fits.filter(move |(_, fit)| fit.0 == view);
        own.map(|(number, fit)| (number, fit.1))
    }

    /// Calibrates and explains the blended `scores`. `per_class` counts all the given labels, and
    /// `held_out` tells whether the validation labels were, or were left out in turn.
    pub(super) fn conclude(
        &self,
        mut scores: Matrix,
        views: &[View],
        per_class: &[usize],
        held_out: bool,
    ) -> Prediction {
        // Nothing can predict the only label of a class, so it says nothing about the error.
        let truth = self.truth.iter().map(|&class| class as usize);
        let mut trials: Vec<_> = self.validation.iter().zip(truth).collect();
        trials.retain(|&(_, class)| per_class[class] > 1);
        let slope = calibrated_slope(&trials);
        scores.iter_mut().for_each(|row| sharpen(row, slope));
        let named = |(number, view): (usize, &View)| (view.name.clone(), self.weight_of(number));
        let mut weights: Vec<_> = self.used(views).map(named).collect();
        weights.sort_by(|a, b| b.1.total_cmp(&a.1));
        let is_wrong = |&&(scores, class): &&(&[f64], usize)| argmax(scores) != class;
        let explanation = Explanation::Views {
            weights,
            wrong: trials.iter().filter(is_wrong).count(),
            tested: trials.len(),
            held_out,
        };
        Prediction {
            probabilities: scores,
            explanation,
        }
    }

    fn weight_of(&self, view: usize) -> f64 {
        self.fits_of(view).map(|fit| fit.1).sum()
    }
}

/// Near 0 if `class` wins clearly, near 1 if it loses clearly.
fn soft_error(scores: &[f64], class: usize) -> f64 {
    let rivals = (0..scores.len()).filter(|&other| other != class);
    let margin = scores[class] - rivals.map(|other| scores[other]).fold(f64::MIN, f64::max);
    1.0 / (1.0 + (MARGIN_SLOPE * margin).exp())
}

/// The most probable slope given the validation labels, under a log-normal prior.
fn calibrated_slope(trials: &[(&[f64], usize)]) -> f64 {
    let log_posterior = |log_ratio: f64| {
        let slope = USUAL_SLOPE * log_ratio.exp();
        let likelihood = |&(scores, class): &(&[f64], usize)| {
            let mut chances = scores.to_vec();
            sharpen(&mut chances, slope);
            chances[class].max(1e-6).ln()
        };
        trials.iter().map(likelihood).sum::<f64>() - SLOPE_CERTAINTY * log_ratio * log_ratio
    };
    let grid = (-20..=30).map(|step| f64::from(step) / 10.0);
    let best = grid
        .map(|at| (at, log_posterior(at)))
        .max_by(|a, b| a.1.total_cmp(&b.1));
    USUAL_SLOPE * best.map_or(1.0, |(log_ratio, _)| log_ratio.exp())
}

/// Turns scores into probabilities.
fn sharpen(scores: &mut [f64], slope: f64) {
    multiply(scores, slope);
    softmax(scores);
}
