//! Fits the views, and weighs them by one committee or two.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use itertools::Itertools;
use rayon::prelude::*;
use semigraph_core::vector::{add_scaled, multiply};
use semigraph_graph::algebra::Matrix;

use super::committee::{CLUSTERS, COLUMNS, Errors, Fit, NETWORK, Verdict, squared_errors};
use super::learners::{Predictor, Task, Trial};
use super::views::{Catalogue, Sort, View};
use crate::{Labels, MethodError};

/// A weighted mean of fits.
pub(super) struct Blend<'a> {
    /// Those that weigh enough to be evaluated.
    members: Vec<Member<'a>>,
    /// The weight of every view.
    pub weights: Vec<f64>,
    /// Its scores for each validated label, under weights that ignore that label's errors.
    pub validation: Matrix,
    /// The power that turns its scores into chances, unless the labels tell better.
    pub sharpness: f64,
}

struct Member<'a> {
    view: &'a View,
    /// One per trial.
    weights: Vec<f64>,
    predict: Predictor<'a>,
}

/// The log odds that classes are clusters, on columns in one unit and on mixed ones.
const ODDS_IF_EVEN: f64 = 3.5;
const ODDS_IF_MIXED: f64 = -3.0;
/// They rise by this × √labels × the lead of that committee in mean squared error.
const ODDS_PER_LEAD: f64 = 1.2;
/// A view with less than this share of the heaviest one's weight is not worth evaluating.
const NEGLIGIBLE: f64 = 0.03;
/// On more rows, views are fitted one at a time to save memory; each then uses all threads.
const MOST_ROWS_FOR_PARALLEL_VIEWS: usize = 100_000;

impl<'a> Blend<'a> {
    pub fn new(
        views: &'a [View],
        catalogue: &Catalogue,
        task: &'a Task<'a>,
    ) -> Result<Self, MethodError> {
        let (done, all) = (
            AtomicUsize::new(0),
            views.iter().map(View::effort).sum::<usize>(),
        );
        let fit = |view: &'a View| {
            task.progress.stop_if_cancelled();
            let fitted = view.learner.fit(task)?;
            let done = view.effort() + done.fetch_add(view.effort(), Relaxed);
            task.progress.advance(done as f64 / all as f64);
            let siblings = fitted.trials.len();
            let judge = |trial: Trial| Fit {
                view,
                siblings,
                setting: trial.setting,
                plausibility: catalogue.probe.plausibility(&trial.probed, task.labels),
                errors: Errors::new(&trial.validation, &task.validated),
                validation: trial.stratified.unwrap_or(trial.validation),
            };
            Ok((
                fitted.trials.into_iter().map(judge).collect_vec(),
                (siblings, fitted.predict),
            ))
        };
        let together = if task.labels.row_count() > MOST_ROWS_FOR_PARALLEL_VIEWS {
            views.len()
        } else {
            1
        };
        let fitted: Result<(Vec<_>, Vec<_>), MethodError> = views
            .par_iter()
            .with_min_len(together)
            .with_max_len(together)
            .map(fit)
            .collect();
        let (fits, predictors) = fitted?;
        let fits = fits.into_iter().flatten().collect_vec();
        let (verdict, sharpness) = weigh(&fits, catalogue.sort, task.labels, &task.validated);

        let mut rest = verdict.weights.into_iter();
        let member = |(view, (trials, predict))| Member {
            view,
            weights: rest.by_ref().take(trials).collect(),
            predict,
        };
        let mut members = views.iter().zip(predictors).map(member).collect_vec();
        let weights = members.iter().map(Member::weight).collect_vec();
        let least = NEGLIGIBLE * weights.iter().copied().fold(0.0, f64::max);
        members.retain(|member| member.weight() >= least);
        let kept: f64 = members.iter().map(Member::weight).sum();
        (members.iter_mut()).for_each(|member| multiply(&mut member.weights, kept.recip()));
        Ok(Self {
            members,
            weights,
            validation: verdict.validation,
            sharpness,
        })
    }

    /// The scores of every row.
    pub fn scores(&self) -> Matrix {
        let parts = self
            .members
            .iter()
            .map(|member| (member.predict)(&member.weights));
        let add = |mut sum: Matrix, part: Matrix| {
            sum.add_scaled(1.0, &part);
            sum
        };
        parts.reduce(add).expect("the heaviest view is a member")
    }

    /// The views that count, with their weights.
    pub fn members(&self) -> impl Iterator<Item = (&'a View, f64)> {
        self.members
            .iter()
            .map(|member| (member.view, member.weight()))
    }
}

impl Member<'_> {
    fn weight(&self) -> f64 {
        self.weights.iter().sum()
    }
}

/// The verdict for this sort of data, and its usual sharpness.
fn weigh(fits: &[Fit<'_>], sort: Sort, labels: &Labels, validated: &Labels) -> (Verdict, f64) {
    let prior = match sort {
        Sort::Network => return (NETWORK.weigh(fits, labels, validated), NETWORK.sharpness),
        Sort::Even => ODDS_IF_EVEN,
        Sort::Mixed => ODDS_IF_MIXED,
    };
    let [clusters, mut both] = [CLUSTERS, COLUMNS].map(|it| it.weigh(fits, labels, validated));
    let [own, other] = [&clusters, &both].map(|it| squared_errors(&it.validation, validated));
    let leads = other
        .iter()
        .zip(own)
        .map(|(other, own)| other - own)
        .collect_vec();
    let total: f64 = leads.iter().sum();
    let share = |lead: f64| {
        1.0 / (1.0 + (-prior - ODDS_PER_LEAD * lead / (leads.len() as f64).sqrt()).exp())
    };
    let mix = |both: &mut [f64], clusters: &[f64], share: f64| {
        multiply(both, 1.0 - share);
        add_scaled(both, share, clusters);
    };
    for (at, scores) in both.validation.iter_mut().enumerate() {
        mix(scores, &clusters.validation[at], share(total - leads[at]));
    }
    mix(&mut both.weights, &clusters.weights, share(total));
    (
        both,
        COLUMNS.sharpness + share(total) * (CLUSTERS.sharpness - COLUMNS.sharpness),
    )
}
