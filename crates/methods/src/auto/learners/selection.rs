//! A linear model that weighs each column by the chance that it matters.

use itertools::Itertools;
use semigraph_core::vector::add_scaled;
use semigraph_graph::algebra::Matrix;
use semigraph_graph::pca::spread_sample;

use super::ridge::{Equations, with_constant};
use super::{Fitted, Learner, Setting, Task};
use crate::auto::space::Coordinates;
use crate::{Labels, MethodError};

/// Ridge regression on these columns, where each one's prior variance is its posterior chance of being
/// related to the class.
pub(in crate::auto) struct Selection(pub Coordinates);

/// How many columns are expected to matter before any label is seen.
const EXPECTED: f64 = 2.0;
/// Zellner's g, per label.
const EFFECT: f64 = 0.3;
const MOST_COLUMNS: usize = 64;
const MOST_LABELS: usize = 5000;
const NOISE: f64 = 2.0;

impl Learner for Selection {
    fn fit<'a>(&'a self, task: &'a Task<'a>) -> Result<Fitted<'a>, MethodError> {
        task.cross_validate(&[Setting::default()], &|labels| {
            let labels = labels.select(&spread_sample(labels.count(), MOST_LABELS));
            let scales = self.scales(&labels);
            let terms = move |rows: &[u32]| {
                let all = self.0.of(rows);
                Matrix::from_fn(rows.len(), scales.len(), |row, at| {
                    all[row][scales[at].0] * scales[at].1
                })
            };
            let coefficients = Equations::new(&terms, &labels).coefficients(NOISE)?;
            Ok(vec![Box::new(move |rows| {
                with_constant(&terms(rows)).times(&coefficients)
            })])
        })
    }
}

impl Selection {
    /// The likeliest columns, each with the prior standard deviation of its coefficient.
    fn scales(&self, labels: &Labels) -> Vec<(usize, f64)> {
        let (mut values, width) = (self.0.of(labels.rows()), self.0.width());
        let (means, counts) = (values.column_means(), labels.per_class());
        let (mut sums, mut squares) = (Matrix::zeros(counts.len(), width), vec![1e-12; width]);
        for (row, (_, class)) in values.iter_mut().zip(labels.iter()) {
            add_scaled(row, -1.0, &means);
            add_scaled(&mut sums[class], 1.0, row);
            (squares.iter_mut().zip(&*row)).for_each(|(sum, value)| *sum += value * value);
        }
        let (count, prior) = (labels.count() as f64, (EXPECTED / width as f64).min(0.5));
        let (g, freedom) = (EFFECT * count, counts.len() as f64 - 1.0);
        // The Bayes factor of a one-way analysis of variance.
        let log_odds = |column: usize| {
            let between = (sums.iter().zip(&counts))
                .map(|(sum, &count)| sum[column].powi(2) / count.max(1) as f64);
            let explained = between.sum::<f64>() / squares[column] * g / (1.0 + g);
            let factor = -freedom * g.ln_1p() - (count - 1.0) * (-explained).ln_1p();
            (column, factor / 2.0 + (prior / (1.0 - prior)).ln())
        };
        let likeliest = (0..width)
            .map(log_odds)
            .sorted_by(|a, b| b.1.total_cmp(&a.1));
        let chance = |(column, log_odds): (usize, f64)| (column, 1.0 / (1.0 + (-log_odds).exp()));
        let chances = likeliest.take(MOST_COLUMNS).map(chance).collect_vec();
        // If no column is likely, the model stays near the classes' shares.
        let variances = chances
            .iter()
            .map(|&(column, chance)| chance * squares[column] / count);
        let total = variances.sum::<f64>() + EFFECT / width as f64;
        chances
            .into_iter()
            .map(|(column, chance)| (column, (chance / total).sqrt()))
            .collect()
    }
}
