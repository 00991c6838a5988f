//! The scores of new vertices: the mean of their neighbours', mixed with what their features say.

use std::collections::HashMap;

use itertools::Itertools;
use semigraph_core::vector::{add_scaled, multiply};
use semigraph_core::{Graph, Progress};
use semigraph_graph::BreadthFirst;
use semigraph_graph::algebra::Matrix;

use super::extension::best_mix;
use super::memory::{Memory, Record};

const MOST_SWEEPS: usize = 100;
const TOLERANCE: f64 = 1e-6;

/// How much the neighbours should count, and the shares that the `held` vertices then get.
pub(super) fn weigh(
    network: &Graph,
    shares: &Matrix,
    held: &[u32],
    by_features: Option<Matrix>,
) -> (f64, Matrix) {
    let mut means = by_features
        .clone()
        .unwrap_or(Matrix::zeros(held.len(), shares.columns()));
    for (mean, &vertex) in means.iter_mut().zip(held) {
        let degree: f64 = network.weights(vertex as usize).iter().sum();
        multiply(mean, f64::from(degree == 0.0));
        for (other, weight) in network.arcs_of(vertex as usize) {
            add_scaled(mean, weight / degree, &shares[other]);
        }
    }
    let Some(by_features) = by_features else {
        return (1.0, means);
    };
    let guesses = [means, by_features];
    let weight = best_mix(&guesses, &shares.select(held))[0];
    let [means, by_features] = guesses;
    let mut mixed = means.scaled(weight);
    mixed.add_scaled(1.0 - weight, &by_features);
    (weight, mixed)
}

/// Which of the `count` remembered vertices each of `vertices` is. Without names, numbers from 1 serve.
pub(super) fn recognise(
    (count, known): (usize, Option<&[String]>),
    (vertices, names): (usize, Option<&[String]>),
) -> Vec<Option<usize>> {
    let name = |names: Option<&[String]>, at: usize| {
        names.map_or_else(|| (at + 1).to_string(), |names| names[at].clone())
    };
    let places: HashMap<_, _> = (0..count).map(|at| (name(known, at), at)).collect();
    (0..vertices)
        .map(|at| places.get(&name(names, at)).copied())
        .collect()
}

/// A [`Record`] for each vertex. Those that are `known` keep theirs, and one that neither an edge nor
/// a feature speaks for has zeros.
pub(super) fn records(
    network: &Graph,
    known: &[Option<usize>],
    memory: &Memory,
    by_features: Option<(f64, Matrix)>,
    featureless: &[u32],
    progress: &dyn Progress,
) -> Matrix {
    let (weight, own) = by_features.unzip();
    let mut records = own
        .clone()
        .unwrap_or_else(|| memory.blank_records(known.len()));
    featureless
        .iter()
        .for_each(|&vertex| records[vertex as usize].fill(0.0));
    let mut sources = Vec::new();
    for (vertex, row) in known
        .iter()
        .enumerate()
        .filter_map(|(at, row)| Some((at, (*row)?)))
    {
        if memory.shares[row].iter().any(|&share| share > 0.0) {
            records[vertex].fill(0.0);
            memory.add(row, (1.0, 1.0), &mut Record::of(&mut records[vertex]));
            sources.push(vertex as u32);
        }
    }
    // In this order, one sweep reaches every vertex that can be reached.
    let search = BreadthFirst::new(network, &sources).exhausted();
    let open = search.order()[sources.len()..]
        .iter()
        .map(|&vertex| vertex as usize)
        .collect_vec();
    let (classes, weight) = (memory.shares.columns(), weight.unwrap_or(1.0));
    let mut next = vec![0.0; records.columns()];
    for _ in 0..MOST_SWEEPS {
        progress.stop_if_cancelled();
        let mut change: f64 = 0.0;
        for &vertex in &open {
            next.fill(0.0);
            for (other, strength) in network.arcs_of(vertex) {
                add_scaled(&mut next, strength, &records[other]);
            }
            let total: f64 = next[..classes].iter().sum();
            let weight = match featureless.binary_search(&(vertex as u32)) {
                Ok(_) => 1.0,
                Err(_) => weight,
            };
            multiply(&mut next, weight / total);
            own.as_ref()
                .inspect(|own| add_scaled(&mut next, 1.0 - weight, &own[vertex]));
            for (old, &new) in records[vertex].iter_mut().zip(&next) {
                change = change.max((std::mem::replace(old, new) - new).abs());
            }
        }
        if change < TOLERANCE {
            break;
        }
    }
    records
}
