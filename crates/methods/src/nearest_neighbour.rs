//! The supervised baseline: a row takes the class of the nearest labelled row, the lowest such row
//! on a tie.
//!
//! A class scores (d / d_c)⁸, where d_c is the distance to its nearest labelled row and d the least
//! of those. The winner scores 1, and its share of the scores grows with its margin.

use std::sync::Arc;

use rayon::prelude::*;
use semigraph_core::Features;
use semigraph_graph::algebra::Matrix;
use semigraph_graph::{Metric, Neighbour, Space};

use crate::prelude::*;

parameter_struct! {
    /// The parameters of `nearest-neighbour`.
    pub struct NearestNeighbour {
        /// The distance between rows.
        #[serde(flatten)]
        pub metric: Metric,
    }
}

impl Parameters for NearestNeighbour {
    fn validate(self) -> Result<Self, ParameterError> {
        self.metric.validate().map(|metric| Self { metric })
    }
}

impl Method for NearestNeighbour {
    const ABOUT: About = About {
        name: "nearest-neighbour",
        version: 1,
        summary: "Gives each row the class of the nearest labelled row.",
        assumes: "Rows that are close share a class; it learns nothing from the unlabelled rows.",
        cost: "Time in proportion to rows × labels × columns; memory to rows × classes.",
        source: "The baseline of Chapelle, Schölkopf and Zien (2006)",
        graph: GraphUse::None,
        exact: true,
        needs_features: true,
        quick_rows: |_, _| 50_000,
        ..About::DEFAULT
    };

    fn cost(&self, problem: &Problem) -> MethodCost {
        let (rows, labelled, classes) = problem.sizes();
        let entries = problem.shape.entries() as f64;
        let per_class = 0.4 * entries * STREAMED + 2.5 * rows * SCATTERED;
        let run = labelled * (entries + 16.0 * rows) * FLOP + classes * per_class;
        problem.cost(entries * (2.0 * BYTE + 5.0 * LOOKUP), run)
    }

    fn prepare(&self, setup: Setup<'_>) -> Result<Box<dyn Classifier>, MethodError> {
        Ok(Box::new(Prepared(setup.context.space(self.metric)?)))
    }
}

/// The classifier on the rows of an embedding.
pub(crate) fn among(points: Matrix) -> Result<Box<dyn Classifier>, MethodError> {
    let features = Features::dense(points.rows(), points.columns(), points.values)?;
    let space = Space::new(features.into(), Metric::EUCLIDEAN)?;
    Ok(Box::new(Prepared(space.into())))
}

struct Prepared(Arc<Space>);

impl Classifier for Prepared {
    fn classify(&self, Run { labels, .. }: Run<'_>) -> Result<Outcome, MethodError> {
        let classes = labels.class_count();

        let nearest = self.0.nearest_in_groups(&labels.members());
        let mut scores = vec![0.0; nearest.len()];
        let rows = scores
            .par_chunks_mut(classes)
            .zip(nearest.par_chunks(classes));
        rows.with_min_len(1024)
            .for_each(|(scores, nearest)| self.score(nearest, scores));
        // A labelled row keeps its class even if a lower row of another class is its duplicate.
        for (row, class) in labels.iter() {
            let scores = &mut scores[row * classes..][..classes];
            for score in &mut *scores {
                *score = score.min(RUNNER_UP);
            }
            scores[class] = 1.0;
        }
        Ok(Outcome::decide(scores, labels, |_| true, Stop::Solved, 0))
    }
}

/// The most that a class scores without winning, so that a tie goes to the lower row.
const RUNNER_UP: f64 = 1.0_f64.next_down();

impl Prepared {
    fn score(&self, nearest: &[Neighbour], scores: &mut [f64]) {
        let winner = nearest.iter().copied().min_by(Neighbour::order);
        let winner = winner.unwrap_or(Neighbour::NONE);
        let least = self.0.squared_distance_at(winner.separation);
        for (score, other) in scores.iter_mut().zip(nearest) {
            *score = if other.row == winner.row {
                1.0
            } else {
                // `min` also replaces the 0/0 of two duplicates.
                let ratio = least / self.0.squared_distance_at(other.separation);
                ((ratio * ratio) * (ratio * ratio)).min(RUNNER_UP)
            };
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Classifies points on a line into three classes.
    fn classify(points: &[f64], labels: &[(u32, u32)]) -> Outcome {
        let labels = &Labels::new(points.len(), 3, labels.iter().copied()).unwrap();
        let prepared = among(Matrix::new(points.len(), 1, points.to_vec())).unwrap();
        prepared.classify(Run::new(labels, 0)).unwrap()
    }

    #[test]
    fn a_tie_goes_to_the_lower_row_and_not_the_lower_class() {
        let outcome = classify(&[-1.0, 0.0, 1.0], &[(0, 1), (2, 0)]);
        assert_eq!(outcome.predicted(), [Some(1), Some(1), Some(0)]);
        let outcome = classify(&[5.0, 5.0, 5.0], &[(0, 2), (1, 0)]);
        assert_eq!(outcome.predicted(), [Some(2), Some(0), Some(2)]);
    }

    #[test]
    fn scores_fall_with_the_distance_to_each_class() {
        let outcome = classify(&[0.0, 1.0, 3.0], &[(0, 0), (2, 1)]);
        assert_eq!(outcome.scores(1), [1.0, 1.0 / 256.0, 0.0]);
    }
}
