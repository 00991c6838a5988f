//! Which columns the result goes by.
//!
//! A column parts a sample of the rows into groups: by category, into ranges of a number, or by the
//! class whose words a text shares. Its influence is the share of the scores' variance that those
//! groups account for. That needs no further run, and holds for any method.

use std::collections::HashMap;
use std::ops::Range;

use itertools::Itertools;
use rayon::prelude::*;
use semigraph_core::vector::{add_scaled, argmax, dot};
use semigraph_core::{Features, Measure, Row};
use semigraph_data::DataSet;
use semigraph_graph::pca::spread_sample;
use semigraph_methods::Labels;

use super::prediction::Prediction;

const SAMPLE: usize = 1000;
/// The ranges that a numeric column is parted into.
const RANGES: usize = 8;
/// Among more columns than this, no single one says much.
const MOST_COLUMNS: usize = 2000;

/// How closely the result follows one column of the data, taken by itself.
#[derive(Debug, Clone, PartialEq)]
pub struct Influence {
    /// The column's name or, if it has none, its position from 1.
    pub column: String,
    /// From 0, if it says nothing about the scores, to 1, if it determines them.
    pub share: f64,
}

/// Every column, the most influential first; none if there is only one, or if no score differs.
pub(super) fn of_columns(set: &DataSet, given: &Labels, prediction: &Prediction) -> Vec<Influence> {
    let Some(features) = set.input.features() else {
        return Vec::new();
    };
    let columns = match &set.encoder {
        Some(encoder) => encoder.named_columns().take(MOST_COLUMNS + 1).collect_vec(),
        None => (0..features.columns().min(MOST_COLUMNS + 1))
            .map(|at| ((at + 1).to_string(), at..at + 1))
            .collect(),
    };
    let mut open = prediction.predicted_rows(given);
    if open.len() < given.count() {
        open.extend(given.iter().map(|(row, _)| row));
        open.sort_unstable();
    }
    // Each half must be a fair sample by itself, even of sorted rows.
    let sample = spread_sample(open.len(), SAMPLE);
    let sample = [0, 1]
        .into_iter()
        .flat_map(|half| sample.iter().skip(half).step_by(2));
    let rows = sample.map(|&at| open[at as usize]).collect_vec();
    let scores = rows.iter().map(|&row| prediction.shares(row)).collect_vec();
    let alike = |row: &&[f64]| row.iter().zip(scores[0]).all(|(a, b)| (a - b).abs() < 1e-9);
    if !(2..=MOST_COLUMNS).contains(&columns.len())
        || rows.len() < 2 * RANGES
        || scores.iter().all(alike)
    {
        return Vec::new();
    }
    let sample = features.select(&rows);
    let influence = |(column, span): (String, Range<usize>)| {
        let share = match features.measure(span.start) {
            Measure::Quantity { .. } => explained(&ranges(&sample, span.start), &scores),
            Measure::Indicator => explained(&categories(&sample, &span), &scores),
            Measure::Term => {
                let half = scores.len() / 2;
                explained(
                    &likest_classes(&sample, &span, &scores[..half]),
                    &scores[half..],
                )
            }
        };
        Influence { column, share }
    };
    let mut all: Vec<Influence> = columns.into_par_iter().map(influence).collect();
    all.sort_by(|a, b| b.share.total_cmp(&a.share));
    all
}

/// The correlation ratio, less what so many groups would account for by chance.
fn explained(groups: &[usize], scores: &[&[f64]]) -> f64 {
    let (rows, classes) = (scores.len() as f64, scores[0].len());
    let count = groups.iter().max().map_or(0, |last| last + 1);
    let (mut sums, mut sizes) = (vec![0.0; count * classes], vec![0.0; count]);
    let (mut total, mut squares) = (vec![0.0; classes], 0.0);
    for (&group, scores) in groups.iter().zip(scores) {
        add_scaled(&mut sums[group * classes..][..classes], 1.0, scores);
        add_scaled(&mut total, 1.0, scores);
        sizes[group] += 1.0;
        squares += dot(scores, scores);
    }
    let filled = sums
        .chunks(classes)
        .zip(sizes)
        .filter(|group| group.1 > 0.0);
    let between = filled.map(|(sum, size)| dot(sum, sum) / size).collect_vec();
    let within = (squares - between.iter().sum::<f64>()) / (rows - between.len() as f64);
    let share = 1.0 - within / ((squares - dot(&total, &total) / rows) / (rows - 1.0));
    if share.is_finite() {
        share.clamp(0.0, 1.0)
    } else {
        0.0
    }
}

fn entries<'a>(row: Row<'a>, span: &Range<usize>) -> impl Iterator<Item = (usize, f64)> + 'a {
    let (first, held) = match row {
        Row::Dense(values) => (span.start, Row::Dense(&values[span.clone()])),
        Row::Sparse(columns, values) => {
            let [from, to] = [span.start, span.end]
                .map(|end| columns.partition_point(|&at| (at as usize) < end));
            (0, Row::Sparse(&columns[from..to], &values[from..to]))
        }
    };
    let placed = held.entries().map(move |(at, value)| (first + at, value));
    placed.filter(|entry| entry.1 != 0.0)
}

/// Ranges that hold about as many rows each.
fn ranges(sample: &Features, column: usize) -> Vec<usize> {
    let value = |row| {
        entries(sample.row(row), &(column..column + 1))
            .next()
            .map_or(0.0, |it| it.1)
    };
    let values = (0..sample.rows()).map(value).collect_vec();
    let mut few = values
        .iter()
        .step_by(values.len().div_ceil(128))
        .copied()
        .collect_vec();
    few.sort_unstable_by(f64::total_cmp);
    let edges = (1..RANGES)
        .map(|at| few[at * few.len() / RANGES])
        .dedup()
        .collect_vec();
    // A value that fills whole ranges, such as 0, gets one of its own.
    let is_common =
        |edge: &f64| RANGES * few.iter().filter(|&value| value == edge).count() > few.len();
    let after_common = edges.iter().copied().filter(is_common).map(f64::next_up);
    let edges = after_common.chain(edges.iter().copied()).collect_vec();
    let range = |value: &f64| edges.iter().filter(|&edge| edge <= value).count();
    values.iter().map(range).collect()
}

fn categories(sample: &Features, span: &Range<usize>) -> Vec<usize> {
    let category = |row| {
        entries(sample.row(row), span)
            .next()
            .map_or(span.end, |it| it.0)
    };
    (0..sample.rows())
        .map(|row| category(row) - span.start)
        .collect()
}

/// For each row beyond those `learnt` from, the class that its terms go with in them.
fn likest_classes(sample: &Features, span: &Range<usize>, learnt: &[&[f64]]) -> Vec<usize> {
    let classes = learnt[0].len();
    let mut mean = vec![0.0; classes];
    for scores in learnt {
        add_scaled(&mut mean, 1.0 / learnt.len() as f64, scores);
    }
    let mut leanings: HashMap<usize, Vec<f64>> = HashMap::new();
    for (row, scores) in learnt.iter().enumerate() {
        for (term, weight) in entries(sample.row(row), span) {
            let leaning = leanings.entry(term).or_insert_with(|| vec![0.0; classes]);
            add_scaled(leaning, weight, scores);
            add_scaled(leaning, -weight, &mean);
        }
    }
    let likest = |row| {
        let mut votes = vec![0.0; classes];
        for (term, weight) in entries(sample.row(row), span) {
            leanings
                .get(&term)
                .inspect(|leaning| add_scaled(&mut votes, weight, leaning));
        }
        argmax(&votes)
    };
    (learnt.len()..sample.rows()).map(likest).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Sums of squares: 0.16 within the groups on 2 degrees of freedom, 0.8 in all on 3.
    #[test]
    fn the_share_is_the_adjusted_correlation_ratio() {
        let scores: [&[f64]; 4] = [&[0.0], &[0.4], &[0.8], &[1.2]];
        assert!((explained(&[0, 0, 3, 3], &scores) - (1.0 - 0.08 / (0.8 / 3.0))).abs() < 1e-12);
        assert_eq!(explained(&[0, 1, 2, 3], &scores), 0.0);
    }
}
