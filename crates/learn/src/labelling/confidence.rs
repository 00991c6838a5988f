//! How likely a predicted label is to be right, under any method.
//!
//! Scores alone rank rows badly for methods whose scores are nearly 0 or 1. So [`standing`] joins
//! them with two signs from the graph, and a [`Calibration`] turns that rank into a chance.

use itertools::Itertools;
use rayon::prelude::*;
use semigraph_core::Graph;
use semigraph_graph::Confinement;
use semigraph_graph::pca::spread_sample;
use semigraph_methods::Labels;

use super::held_out::HeldOut;
use super::prediction::Prediction;

/// Among so many rows for each of them, hidden labels that are not typical shift no rank by much.
const RANKED_PER_HIDDEN: usize = 50;

/// Where a row's confidence comes from.
pub(super) enum Confidence {
    /// The method's scores are chances already.
    OwnScore,
    Fitted(Calibration),
}

impl Confidence {
    pub fn of(&self, row: usize, class: usize, prediction: &Prediction, standing: &[f64]) -> f64 {
        match self {
            Self::OwnScore => prediction.chance(row, class),
            Self::Fitted(calibration) => calibration.chance(standing[row]),
        }
    }
}

/// Each predicted row's rank, between 0 and 1, among the predicted rows; 0 for the other rows.
///
/// With a graph, it is the rank of the sum of three ranks: by the winning share, by the chance that
/// a random walk stays among rows of the same class, and by the chance that it first meets a given label.
pub(super) fn standing(prediction: &Prediction, graph: Option<&Graph>, given: &Labels) -> Vec<f64> {
    standing_among(prediction.predicted_rows(given), prediction, graph, given)
}

/// The [`standing`] of a fold's `hidden` rows, to about two digits: of very many rows, only a sample
/// is ranked with them.
pub(super) fn standing_of_hidden(
    prediction: &Prediction,
    graph: Option<&Graph>,
    given: &Labels,
    hidden: &[(u32, u32)],
) -> Vec<f64> {
    let all = prediction.predicted_rows(given);
    let sample = spread_sample(all.len(), RANKED_PER_HIDDEN * hidden.len().max(1000));
    let hidden = hidden.iter().map(|&(row, _)| row as usize);
    let hidden = hidden.filter(|&row| prediction.class(row).is_some());
    let rows = sample.into_iter().map(|at| all[at as usize]).merge(hidden);
    standing_among(rows.dedup().collect(), prediction, graph, given)
}

fn standing_among(
    rows: Vec<usize>,
    prediction: &Prediction,
    graph: Option<&Graph>,
    given: &Labels,
) -> Vec<f64> {
    let share = |row: usize| match prediction.filled.binary_search(&row) {
        Ok(_) => 0.0,
        Err(_) => prediction.shares(row).iter().copied().fold(0.0, f64::max) as f32,
    };
    let mut ranked = ranks(rows.iter().map(|&row| share(row)));
    if let Some(graph) = graph {
        let walks = Confinement::of_each_vertex(graph, prediction.classes(), given.rows());
        let by_staying = ranks(rows.iter().map(|&row| walks[row].stays));
        let by_arriving = ranks(rows.iter().map(|&row| walks[row].arrives));
        ranked =
            ranks((0..rows.len()).map(|at| (ranked[at] + by_staying[at] + by_arriving[at]) as f32));
    }

    let mut standing = vec![0.0; given.row_count()];
    for (&row, rank) in rows.iter().zip(ranked) {
        standing[row] = rank;
    }
    standing
}

/// The share of the non-negative `values` that lie below each, ties counting half.
fn ranks(values: impl Iterator<Item = f32>) -> Vec<f64> {
    let key = |(at, value): (usize, f32)| u64::from(value.to_bits()) << 32 | at as u64;
    let mut keys: Vec<u64> = values.enumerate().map(key).collect();
    keys.par_sort_unstable();
    let (mut ranks, mut below) = (vec![0.0; keys.len()], 0);
    for tied in keys.chunk_by(|a, b| a >> 32 == b >> 32) {
        let rank = (below as f64 + tied.len() as f64 / 2.0) / keys.len() as f64;
        tied.iter()
            .for_each(|&key| ranks[key as u32 as usize] = rank);
        below += tied.len();
    }
    ranks
}

/// The log-odds of being right, as a rising line in a row's standing.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Calibration {
    /// At the median row.
    level: f64,
    /// From the lowest row to the highest.
    slope: f64,
}

impl Calibration {
    /// The means of normal priors. The slope is that of an area under the ROC curve near 0.8.
    const PRIOR: Self = Self {
        level: 1.0,
        slope: 4.0,
    };
    const PRIOR_VARIANCE: f64 = 4.0;
    /// Few labels may suggest a falling line, but the order of the rows must not turn over.
    const LEAST_SLOPE: f64 = 0.5;

    /// Logistic regression on the hidden labels, by Newton steps on one parameter at a time.
    pub fn fit(held_out: &[HeldOut]) -> Self {
        let mut line = Self::PRIOR;
        for _ in 0..50 {
            line.level += line.step(held_out, Self::PRIOR.level - line.level, |_| 1.0);
            line.slope += line.step(held_out, Self::PRIOR.slope - line.slope, |rank| rank - 0.5);
            line.slope = line.slope.max(Self::LEAST_SLOPE);
        }
        line
    }

    fn chance(&self, standing: f64) -> f64 {
        1.0 / (1.0 + (-self.level - self.slope * (standing - 0.5)).exp())
    }

    fn step(&self, held_out: &[HeldOut], to_prior: f64, input: fn(f64) -> f64) -> f64 {
        let mut gradient = to_prior / Self::PRIOR_VARIANCE;
        let mut curvature = 1.0 / Self::PRIOR_VARIANCE;
        for row in held_out {
            let (chance, input) = (self.chance(row.standing), input(row.standing));
            gradient += (f64::from(row.is_right()) - chance) * input;
            curvature += chance * (1.0 - chance) * input * input;
        }
        // A full step can overshoot where the curve is flat.
        (gradient / curvature).clamp(-1.0, 1.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn held_out(standing: f64, right: bool) -> HeldOut {
        HeldOut {
            predicted: u32::from(!right),
            standing,
            ..HeldOut::default()
        }
    }

    #[test]
    fn ties_share_their_rank() {
        let ranks = ranks([2.0, 0.0, 2.0, 1.0].into_iter());
        assert_eq!(ranks, [0.75, 0.125, 0.75, 0.375]);
    }

    #[test]
    fn many_labels_give_their_own_rates() {
        let low = (0..4000).map(|at| held_out(0.25, at % 5 < 2));
        let high = (0..4000).map(|at| held_out(0.75, at % 10 < 9));
        let line = Calibration::fit(&low.chain(high).collect::<Vec<_>>());
        assert!((line.chance(0.25) - 0.4).abs() < 0.005);
        assert!((line.chance(0.75) - 0.9).abs() < 0.005);
    }

    #[test]
    fn contrary_labels_do_not_reverse_the_order() {
        let rows = (0..200).map(|at| held_out(f64::from(at) / 200.0, at < 100));
        let line = Calibration::fit(&rows.collect::<Vec<_>>());
        assert!(line.chance(0.9) > line.chance(0.1));
    }
}
