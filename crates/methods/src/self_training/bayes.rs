//! Self-training of Gaussian naive Bayes.

use rayon::prelude::*;
use semigraph_core::vector::{argmax, dot, softmax, vectorised};
use semigraph_core::{Features, Progress, Row};
use semigraph_graph::algebra::Matrix;

use super::SelfTraining;
use crate::Labels;
use crate::reduce::Scores;

const MOST_ROUNDS: u64 = 2_000;

pub(super) fn scores(
    method: &SelfTraining,
    features: &Features,
    labels: &Labels,
    progress: &dyn Progress,
) -> Scores {
    let classes = labels.class_count();
    let mut moments = Moments::new(features, labels);
    let mut scores = Matrix::zeros(labels.row_count(), classes);
    let mut adopted = vec![false; labels.row_count()];
    for (row, class) in labels.iter() {
        moments.add(features.row(row), class);
        (scores[row][class], adopted[row]) = (1.0, true);
    }
    let batch = (method.batch * (labels.row_count() - labels.count()) as f64).ceil() as usize;
    for round in 1..=MOST_ROUNDS {
        progress.stop_if_cancelled();
        let model = moments.model(method.smoothing);
        let rows = scores.values.par_chunks_mut(classes).enumerate();
        let waiting = rows.with_min_len(256).filter(|(row, _)| !adopted[*row]);
        let judged = waiting.map_init(Vec::new, |scratch, (row, scores)| {
            model.log_densities(features.row(row), scratch, scores);
            Guess::judge(row, scores)
        });
        let mut confident: Vec<Guess> = judged
            .filter(|guess| guess.probability >= method.threshold)
            .collect();
        if confident.is_empty() {
            return Scores::solved(scores).after(round, true);
        }
        confident.sort_by(|a, b| b.log_odds.total_cmp(&a.log_odds));
        for guess in confident.iter().take(batch) {
            moments.add(features.row(guess.row), guess.class);
            adopted[guess.row] = true;
        }
    }
    Scores::solved(scores).after(MOST_ROUNDS, false)
}

struct Guess {
    row: usize,
    class: usize,
    probability: f64,
    /// Tells apart the many rows whose probability rounds to 1.
    log_odds: f64,
}

impl Guess {
    /// Turns a row's log-densities into probabilities.
    fn judge(row: usize, scores: &mut [f64]) -> Self {
        let class = argmax(scores);
        let mut rivals = [&scores[..class], &scores[class + 1..]].concat();
        let log_odds = scores[class] - softmax(&mut rivals);
        softmax(scores);
        Self {
            row,
            class,
            probability: scores[class],
            log_odds,
        }
    }
}

/// Sums over the training rows of each class, and over all of them in a last row.
struct Moments {
    /// Dense rows are taken relative to one of them, so that a large offset costs no digits.
    origin: Vec<f64>,
    counts: Vec<f64>,
    sums: Matrix,
    squares: Matrix,
}

/// Each class's log-density as a constant, plus terms in x and x² for each column.
struct Model<'a> {
    origin: &'a [f64],
    constants: Vec<f64>,
    /// Per class, the factors of every x, then those of every x².
    factors: Matrix,
}

impl Moments {
    fn new(features: &Features, labels: &Labels) -> Self {
        let table = Matrix::zeros(labels.class_count() + 1, features.columns());
        Self {
            origin: match features.row(labels.rows()[0] as usize) {
                Row::Dense(values) => values.to_vec(),
                Row::Sparse(..) => Vec::new(),
            },
            counts: vec![0.0; table.rows()],
            sums: table.clone(),
            squares: table,
        }
    }

    fn add(&mut self, row: Row<'_>, class: usize) {
        for group in [class, self.counts.len() - 1] {
            self.counts[group] += 1.0;
            let (sums, squares) = (&mut self.sums[group], &mut self.squares[group]);
            row.entries().for_each(|(column, value)| {
                let value = value - self.origin.get(column).unwrap_or(&0.0);
                sums[column] += value;
                squares[column] += value * value;
            });
        }
    }

    fn model(&self, smoothing: f64) -> Model<'_> {
        let (classes, columns) = (self.counts.len() - 1, self.sums.columns());
        let spread = |group: usize, column: usize| {
            let mean = self.sums[group][column] / self.counts[group];
            let mean_square = self.squares[group][column] / self.counts[group];
            (mean, (mean_square - mean * mean).max(0.0))
        };
        let variances = (0..columns).map(|column| spread(classes, column).1);
        let added = match variances.fold(0.0, f64::max) {
            0.0 => 1.0,
            largest => smoothing * largest,
        };
        let counts = self.counts[..classes].iter().copied();
        let mut constants: Vec<f64> = counts.map(libm::log).collect();
        let mut factors = Matrix::zeros(classes, 2 * columns);
        for (class, (constant, factors)) in constants.iter_mut().zip(factors.iter_mut()).enumerate()
        {
            for column in 0..columns {
                let (mean, variance) = spread(class, column);
                let precision = (variance + added).recip();
                *constant += (libm::log(precision) - mean * mean * precision) / 2.0;
                (factors[column], factors[columns + column]) = (mean * precision, -precision / 2.0);
            }
        }
        Model {
            origin: &self.origin,
            constants,
            factors,
        }
    }
}

impl Model<'_> {
    fn log_densities(&self, row: Row<'_>, powers: &mut Vec<f64>, densities: &mut [f64]) {
        let columns = self.factors.columns() / 2;
        densities.copy_from_slice(&self.constants);
        let classes = densities.iter_mut().zip(self.factors.iter());
        match row {
            Row::Dense(values) => vectorised(
                #[inline(always)]
                || {
                    powers.resize(2 * columns, 0.0);
                    let (plain, squared) = powers.split_at_mut(columns);
                    let shifted = values.iter().zip(self.origin).map(|(a, b)| a - b);
                    for ((plain, squared), value) in plain.iter_mut().zip(squared).zip(shifted) {
                        (*plain, *squared) = (value, value * value);
                    }
                    for (density, factors) in classes {
                        *density += dot(factors, powers);
                    }
                },
            ),
            Row::Sparse(held, values) => classes.for_each(|(density, factors)| {
                for (&at, value) in held.iter().zip(values) {
                    *density +=
                        value * (factors[at as usize] + value * factors[columns + at as usize]);
                }
            }),
        }
    }
}
