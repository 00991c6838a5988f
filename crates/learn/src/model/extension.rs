//! The scores of new rows, from their features.
//!
//! They are a weighted mean of imitations of the method: the scores of the nearest remembered rows,
//! a linear model and a tree. Rows that are held out tell which of them follow this method on this data.

use std::sync::Arc;

use itertools::Itertools;
use rayon::prelude::*;
use semigraph_core::vector::{add_scaled, dot, multiply, normalise, softmax};
use semigraph_core::{Features, Progress};
use semigraph_graph::algebra::{Matrix, Ridge};
use semigraph_graph::{GraphError, Metric, Neighbour, Space};
use serde::{Deserialize, Serialize};

use super::memory::{Memory, Record};
use super::tree::Tree;
use crate::labelling::novelty::Horizon;

/// The means of this many nearest rows are tried.
const NEIGHBOURHOODS: [usize; 4] = [1, 4, 12, 36];
/// So many nearest rows lend their confidence.
const TRUSTED: usize = 4;
/// An imitation with less weight is not worth its time and space.
const LEAST_WEIGHT: f64 = 0.05;
/// A linear model has at most this many weights.
const MOST_WEIGHTS: usize = 1 << 24;
/// The new rows that are searched between two chances to cancel.
const QUERIES: usize = 1 << 13;

#[derive(Debug, Clone)]
pub(super) struct Extension {
    pub rows: Arc<Features>,
    pub mix: Mix,
    pub ridge: Option<Ridge>,
}

/// The weights sum to 1.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct Mix {
    pub metric: Metric,
    /// The weight of the nearest row, the second nearest and so on.
    pub neighbours: Vec<f64>,
    pub linear: f64,
    /// What the linear model's outputs are multiplied by before they become shares.
    pub sharpness: f64,
    /// The tree, with its weight.
    pub tree: Option<(f64, Tree)>,
}

impl Mix {
    /// Whether one that was read fits data of this size.
    pub fn is_sound(&self, columns: usize, classes: usize) -> bool {
        let weights = self
            .neighbours
            .iter()
            .chain([&self.linear])
            .chain(self.tree.iter().map(|tree| &tree.0));
        weights.clone().all(|&weight| weight >= 0.0)
            && (weights.sum::<f64>() - 1.0).abs() < 1e-6
            && self
                .tree
                .as_ref()
                .is_none_or(|tree| tree.1.is_sound(columns, classes))
    }
}

impl Extension {
    /// Also returns the shares that the `held` rows got from the others.
    pub fn fit(
        rows: Arc<Features>,
        metric: Metric,
        shares: &Matrix,
        held: &[u32],
        progress: &dyn Progress,
    ) -> Result<(Self, Matrix), GraphError> {
        let classes = shares.columns();
        let mut extension = Self {
            rows: rows.clone(),
            mix: Mix {
                metric,
                neighbours: vec![1.0],
                linear: 0.0,
                sharpness: 1.0,
                tree: None,
            },
            ridge: None,
        };
        if held.is_empty() {
            return Ok((extension, Matrix::zeros(0, classes)));
        }
        let reached = reached(shares);
        let others = (reached.iter().copied()).filter(|row| held.binary_search(row).is_err());
        let (others, truth) = (others.collect_vec(), shares.select(held));
        let k = others.len().min(NEIGHBOURHOODS[NEIGHBOURHOODS.len() - 1]);
        let lists = Space::new(rows.clone(), metric)?.nearest_among(held, &others, k);
        let sizes = NEIGHBOURHOODS.map(|size| size.min(k));
        let mean_of_nearest = |size: usize| {
            let mut means = Matrix::zeros(held.len(), classes);
            for (mean, list) in means.iter_mut().zip(lists.chunks(k)) {
                for other in &list[..size] {
                    add_scaled(mean, 1.0 / size as f64, &shares[other.row as usize]);
                }
            }
            means
        };
        let mut guesses = Vec::from(sizes.map(mean_of_nearest));

        let select = |at: &[u32]| rows.select(&at.iter().map(|&row| row as usize).collect_vec());
        let (known, unknown) = (select(&others), select(held));
        let linear = |features: &Features, at: &[u32]| {
            let mut targets = shares.select(at);
            // Logarithms undo a softmax. The floor keeps the classes that lose anyway from mattering.
            (targets.values.iter_mut()).for_each(|share| *share = libm::log(*share + 0.05));
            Ridge::fit(features, &targets, 0.3, progress)
        };
        guesses.push(Matrix::zeros(held.len(), classes));
        if rows.columns().saturating_mul(classes) <= MOST_WEIGHTS {
            let outputs = linear(&known, &others).predict(&unknown);
            let tried = (-2..=10).map(|step| libm::exp2(f64::from(step) / 4.0));
            let loss = |&sharpness: &f64| {
                let misses = misses(&softened(outputs.clone(), sharpness), &truth);
                (dot(&misses, &misses), sharpness)
            };
            let best = tried.map(|it| loss(&it)).min_by(|a, b| a.0.total_cmp(&b.0));
            extension.mix.sharpness = best.map_or(1.0, |best| best.1);
            guesses[sizes.len()] = softened(outputs, extension.mix.sharpness);
        }
        let tree = Tree::fit(&rows, shares, &others, progress);
        guesses.extend(tree.as_ref().map(|tree| tree.predict(&unknown, classes)));
        // A row that repeats a remembered one gets its scores, whatever the weights.
        for (at, list) in lists
            .chunks(k)
            .enumerate()
            .filter(|it| it.1[0].separation == 0.0)
        {
            for guess in &mut guesses {
                guess[at].copy_from_slice(&shares[list[0].row as usize]);
            }
        }

        let weights = best_mix(&guesses, &truth);
        let by_rank = |rank: usize| {
            let parts = sizes.iter().zip(&weights).filter(|part| rank < *part.0);
            parts
                .map(|(&size, weight)| weight / size as f64)
                .sum::<f64>()
        };
        extension.mix.neighbours = (0..k)
            .map(by_rank)
            .take_while(|&weight| weight > 0.0)
            .collect();
        extension.mix.linear = weights[sizes.len()];
        extension.mix.tree = tree
            .map(|tree| (weights[sizes.len() + 1], tree))
            .filter(|tree| tree.0 > 0.0);
        let all = (reached.len() < rows.rows()).then(|| select(&reached));
        let all = all.as_ref().unwrap_or(&rows);
        extension.ridge = (extension.mix.linear > 0.0).then(|| linear(all, &reached));
        let mut mixed = Matrix::zeros(held.len(), classes);
        (guesses.iter().zip(weights)).for_each(|(guess, weight)| mixed.add_scaled(weight, guess));
        Ok((extension, mixed))
    }

    /// A [`Record`] for each new row. It depends on no other new row.
    pub fn records(
        &self,
        new: &Features,
        memory: &Memory,
        horizon: Option<&Horizon>,
        progress: &dyn Progress,
    ) -> Result<Matrix, GraphError> {
        let (count, mix) = (new.rows(), &self.mix);
        // The new rows come first, so that an error names the right one.
        let space = Space::new(new.stacked_on(&self.rows).into(), mix.metric)?;
        let shifted = |rows: &[u32]| rows.iter().map(|&row| row + count as u32).collect_vec();
        let targets = shifted(&reached(&memory.shares));
        let horizon = horizon.map(|horizon| Horizon {
            landmarks: shifted(&horizon.landmarks),
            reach: horizon.reach,
        });
        let mut imitated = Matrix::zeros(count, memory.shares.columns());
        if let Some(ridge) = &self.ridge {
            imitated.add_scaled(mix.linear, &softened(ridge.predict(new), mix.sharpness));
        }
        if let Some((weight, tree)) = &mix.tree {
            imitated.add_scaled(*weight, &tree.predict(new, memory.shares.columns()));
        }

        let k = mix.neighbours.len().max(TRUSTED).min(targets.len());
        let fill = |row: usize, list: &[Neighbour], mut record: Record| {
            let remembered = |other: &Neighbour| other.row as usize - count;
            let twins = list.partition_point(|other| other.separation == 0.0);
            for other in &list[..twins] {
                memory.add(
                    remembered(other),
                    (1.0 / twins as f64, 1.0 / twins as f64),
                    &mut record,
                );
            }
            if twins > 0 {
                return;
            }
            record.shares.copy_from_slice(&imitated[row]);
            for (rank, other) in list.iter().enumerate() {
                let weight = mix.neighbours.get(rank).copied().unwrap_or(0.0);
                let trust = f64::from(rank < TRUSTED) / k.min(TRUSTED) as f64;
                memory.add(remembered(other), (weight, trust), &mut record);
            }
            let near = horizon
                .as_ref()
                .map_or(1.0, |horizon| horizon.familiarity(&space, row));
            *record.familiarity = near.min(memory.familiarity[remembered(&list[0])]);
        };
        let mut records = memory.blank_records(count);
        let width = records.columns();
        for (part, records) in records.values.chunks_mut(QUERIES * width).enumerate() {
            progress.stop_if_cancelled();
            let first = part * QUERIES;
            let queries = (first as u32..).take(records.len() / width).collect_vec();
            let lists = space.nearest_among(&queries, &targets, k);
            let rows = records
                .par_chunks_mut(width)
                .zip(lists.par_chunks(k))
                .enumerate();
            rows.for_each(|(at, (record, list))| fill(first + at, list, Record::of(record)));
            progress.advance((first + queries.len()) as f64 / count as f64);
        }
        Ok(records)
    }
}

/// The rows that have scores.
pub(super) fn reached(shares: &Matrix) -> Vec<u32> {
    let rows = shares
        .iter()
        .positions(|row| row.iter().any(|&share| share > 0.0));
    rows.map(|row| row as u32).collect()
}

fn softened(mut outputs: Matrix, sharpness: f64) -> Matrix {
    for row in outputs.iter_mut() {
        multiply(row, sharpness);
        softmax(row);
    }
    outputs
}

fn misses(guess: &Matrix, truth: &Matrix) -> Vec<f64> {
    let mut misses = guess.clone();
    misses.add_scaled(-1.0, truth);
    misses.values
}

/// The weights, which sum to 1, whose mean of the `guesses` is nearest to the `truth`.
pub(super) fn best_mix(guesses: &[Matrix], truth: &Matrix) -> Vec<f64> {
    let misses = guesses
        .iter()
        .map(|guess| misses(guess, truth))
        .collect_vec();
    let count = misses.len();
    let gram = Matrix::from_fn(count, count, |a, b| dot(&misses[a], &misses[b]));
    let mut weights = vec![0.0; count];
    weights[0] = 1.0;
    // Each step moves the best amount of weight from one guess to another.
    for _ in 0..100 {
        for [a, b] in (0..count).array_combinations() {
            let slope = dot(&gram[a], &weights) - dot(&gram[b], &weights);
            let curvature = gram[a][a] + gram[b][b] - 2.0 * gram[a][b];
            if curvature > 0.0 {
                let step = (slope / curvature).clamp(-weights[b], weights[a]);
                weights[a] -= step;
                weights[b] += step;
            }
        }
    }
    weights
        .iter_mut()
        .filter(|weight| **weight < LEAST_WEIGHT)
        .for_each(|weight| *weight = 0.0);
    normalise(&mut weights);
    weights
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_mix_that_gives_the_truth_is_found() {
        let row = |values: [f64; 3]| Matrix::new(1, 3, values.into());
        let guesses = [[0.0, 0.0, 1.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]].map(row);
        let weights = best_mix(&guesses, &row([0.75, 0.25, 0.0]));
        let expected = [0.0, 0.75, 0.25];
        assert!(
            weights
                .iter()
                .zip(expected)
                .all(|(a, b)| (a - b).abs() < 1e-9),
            "{weights:?}"
        );
    }
}
