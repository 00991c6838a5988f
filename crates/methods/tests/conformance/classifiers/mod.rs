//! The kernel, spectral, walk, cut and generative methods against closed forms, plain definitions
//! and other programs.
//!
//! `iris.csv` is R. A. Fisher's data, from the UCI repository (doi:10.24432/C56C76, CC BY 4.0).

mod karate;
mod on_features;
mod on_graphs;
mod peers;
mod reconstructions;

use semigraph_core::Input;
use semigraph_methods::Outcome;

use crate::{Case, table};

/// The first five rows of each class are labelled.
fn iris() -> Case {
    let rows = include_str!("iris.csv").lines().skip(1);
    let values = rows.flat_map(|row| row.split(',').take(4).map(|cell| cell.parse().unwrap()));
    let labels = (0..150)
        .filter(|row| row % 50 < 5)
        .map(|row| (row, row / 50));
    Case::new(table(4, values.collect()), 3, labels)
}

fn wrong_on_iris(outcome: &Outcome) -> Vec<usize> {
    (0..150)
        .filter(|&row| outcome.predicted()[row] != Some(row as u32 / 50))
        .collect()
}

fn line(points: &[f64]) -> Input {
    table(1, points.to_vec())
}

/// A digit per row, or `-` where it is unreached.
fn classes(outcome: &Outcome) -> String {
    let digit = |class: &Option<u32>| class.map_or("-".into(), |class| class.to_string());
    outcome.predicted().iter().map(digit).collect()
}

/// The first class's score less the second's.
fn margins(outcome: &Outcome) -> Vec<f64> {
    let margin = |row| outcome.scores(row)[0] - outcome.scores(row)[1];
    (0..outcome.predicted().len()).map(margin).collect()
}

#[track_caller]
fn assert_near(found: &[f64], expected: &[f64], tolerance: f64) {
    let near = found
        .iter()
        .zip(expected)
        .all(|(a, b)| (a - b).abs() < tolerance);
    assert!(
        near && found.len() == expected.len(),
        "{found:?} is not {expected:?}"
    );
}
