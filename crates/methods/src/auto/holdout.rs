//! With many labels: cheap regressions per view, judged on labels that were held out.

use semigraph_core::Progress;
use semigraph_graph::algebra::Matrix;

use super::blend::{Blend, Fit, Prediction};
use super::view::{View, every_row};
use crate::{Labels, MethodError};

/// More held-out labels than this would hardly sharpen the weights.
const MOST_HELD_OUT: usize = 2000;

pub(super) fn predict(
    views: &[View],
    targets: &Labels,
    scored: &[u32],
    progress: &dyn Progress,
) -> Result<Prediction, MethodError> {
    let (kept, held_out) = split(targets);
    let mut fits = Vec::new();
    for (number, view) in views.iter().enumerate() {
        let estimates = view.kernel.regress(&kept, held_out.rows(), progress)?;
        fits.extend(estimates.map(|validation| Fit {
            view: number,
            prior: view.prior,
            validation,
        }));
    }
    let blend = Blend::new(fits, &held_out);
    let mut scores = Matrix::zeros(scored.len(), targets.class_count());
    for (number, view) in blend.used(views) {
        let estimates = view.kernel.regress(targets, scored, progress)?;
        for (estimate, (_, weight)) in estimates.into_iter().zip(blend.fits_of(number)) {
            scores.add_scaled(weight, &estimate);
        }
    }
    Ok(blend.conclude(scores, views, &targets.per_class(), true))
}

/// Holds out every fourth label in order of class, or fewer; neither part is empty.
fn split(targets: &Labels) -> (Labels, Labels) {
    let period = targets.count().div_ceil(MOST_HELD_OUT).max(4);
    let mut by_class = every_row(targets.count());
    by_class.sort_by_key(|&at| targets.classes()[at as usize]);
    let mut parts = [Vec::new(), Vec::new()];
    for (turn, at) in by_class.into_iter().enumerate() {
        parts[usize::from(turn % period == 1)].push(at);
    }
    parts.iter_mut().for_each(|part| part.sort_unstable());
    parts.map(|part| targets.select(&part)).into()
}
