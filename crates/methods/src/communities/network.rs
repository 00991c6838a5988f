use std::sync::Arc;

use rayon::prelude::*;
use semigraph_core::Graph;

use crate::MethodError;

/// The graph that a detector sees: no isolated vertex, and weights that are safe to multiply.
pub struct Network {
    pub(super) graph: Arc<Graph>,
    pub(super) degrees: Vec<f64>,
    /// The sum of the degrees.
    pub(super) volume: f64,
    /// The weight that counts as one independent observation: the variance of a pair's weight about
    /// what the degrees predict, over its mean. It is near 1 on a sparse unweighted graph.
    pub(super) dispersion: f64,
    /// The same if every edge weighed 1.
    pub(super) bare_dispersion: f64,
    /// The graph as it was given.
    given: Arc<Graph>,
}

impl Network {
    pub(super) fn new(given: Arc<Graph>) -> Result<Self, MethodError> {
        if given.arcs() == 0 {
            return Err(MethodError::Unsuitable(
                "the graph has no edge between two vertices, so it has no communities".into(),
            ));
        }
        let mut graph = match given.isolated() {
            0 => given.clone(),
            _ => Arc::new(given.without_isolated()),
        };
        let weights = (0..graph.vertices()).flat_map(|vertex| graph.weights(vertex));
        let (lightest, heaviest) = weights.fold((f64::MAX, 0.0_f64), |(low, high), &weight| {
            (weight.min(low), weight.max(high))
        });
        if !(1e-30..=1e30).contains(&heaviest) {
            let scaled = |weight: f64| (weight / heaviest).max(Graph::SMALLEST_WEIGHT);
            let edges = graph
                .weighted_edges()
                .map(|(from, to, weight)| (from, to, scaled(weight)));
            graph = Arc::new(Graph::undirected(graph.vertices(), edges)?);
        }
        let degrees = graph.degrees();
        let volume: f64 = degrees.iter().sum();
        let weighted = dispersion(&graph, &degrees, |weight| weight);
        let bare_dispersion = if lightest == heaviest {
            weighted * graph.arcs() as f64 / volume
        } else {
            let counts = (0..graph.vertices()).map(|vertex| graph.neighbours(vertex).len() as f64);
            dispersion(&graph, &counts.collect::<Vec<_>>(), |_| 1.0)
        };
        Ok(Self {
            graph,
            degrees,
            volume,
            dispersion: weighted,
            bare_dispersion,
            given,
        })
    }

    pub(super) fn vertices(&self) -> usize {
        self.graph.vertices()
    }

    /// One value for each given vertex: the next of `values`, or `isolated`.
    pub(super) fn with_isolated<T: Copy>(
        &self,
        mut values: impl Iterator<Item = T>,
        isolated: T,
    ) -> Vec<T> {
        let value = |vertex| match self.given.neighbours(vertex) {
            [] => isolated,
            _ => values.next().expect("one value per vertex"),
        };
        (0..self.given.vertices()).map(value).collect()
    }
}

fn dispersion(graph: &Graph, degrees: &[f64], weigh: impl Fn(f64) -> f64 + Sync) -> f64 {
    let volume: f64 = degrees.iter().sum();
    let squares: f64 = degrees.iter().map(|degree| degree * degree).sum();
    let of_row = |vertex: usize| {
        let (mut observed, mut crossed) = (0.0, 0.0);
        for (to, weight) in graph.arcs_of(vertex) {
            let weight = weigh(weight);
            observed += weight * weight;
            crossed += weight * degrees[to];
        }
        let share = degrees[vertex] / volume;
        let expected = share * share * (squares - degrees[vertex] * degrees[vertex]);
        (observed, observed - 2.0 * share * crossed + expected)
    };
    let rows = (0..graph.vertices()).into_par_iter().with_min_len(4096);
    let rows: Vec<(f64, f64)> = rows.map(of_row).collect();
    let observed: f64 = rows.iter().map(|row| row.0).sum();
    let residual: f64 = rows.iter().map(|row| row.1).sum();
    // Hubs inflate the residual, and a complete graph leaves next to none.
    residual.clamp(0.01 * observed, observed) / volume
}
