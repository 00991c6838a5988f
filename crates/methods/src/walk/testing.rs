//! What the tests of both models use: exact distributions, a test of fit, and graphs.

use std::collections::BTreeMap;
use std::sync::Arc;

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use semigraph_core::Graph;
use statrs::distribution::{ChiSquared, ContinuousCDF};

use super::Chain;
use crate::{Classifier, Labels, Outcome, Run};

/// A right model gives a p-value above this, and a wrong one a lower one.
pub const LEVEL: f64 = 1e-3;

/// A plain model, as the oracle of its kernel.
pub trait Oracle: Chain {
    /// Each vertex's score for each class.
    fn scores(&self, state: &Self::State) -> Vec<f64>;

    /// The probability of each [`fingerprint`] after this many moves.
    fn distribution(&self, moves: usize) -> BTreeMap<Vec<i64>, f64> {
        let states = self.states_after(moves as u64, u64::MAX).unwrap();
        let mut outcomes = BTreeMap::new();
        for (state, mass) in &states {
            *outcomes
                .entry(fingerprint(&self.scores(state)))
                .or_default() += mass;
        }
        outcomes
    }

    /// The scores at the end of one random path.
    fn sample(&self, moves: usize, seed: u64) -> Vec<f64> {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(!seed);
        let mut state = self.start();
        for _ in 0..moves {
            let mut left: f64 = random.random();
            let reached = |(_, chance): &(_, f64)| {
                left -= chance;
                left < 0.0
            };
            state = self.successors(&state).into_iter().find(reached).unwrap().0;
        }
        self.scores(&state)
    }
}

pub fn all_scores(outcome: &Outcome) -> Vec<f64> {
    let rows = 0..outcome.predicted().len();
    rows.flat_map(|row| outcome.scores(row)).copied().collect()
}

/// Scores without their rounding errors. The odd offset keeps round numbers off the boundaries.
pub fn fingerprint(scores: &[f64]) -> Vec<i64> {
    let rounded = |score: &f64| (score * 500.0 + 0.3137) as i64;
    scores.iter().map(rounded).collect()
}

pub fn histogram<K: Ord>(samples: impl Iterator<Item = K>) -> BTreeMap<K, f64> {
    let mut counts = BTreeMap::new();
    samples.for_each(|sample| *counts.entry(sample).or_default() += 1.0);
    counts
}

/// The p-value of Pearson's test, with rare outcomes pooled; zero if an impossible one was seen.
pub fn fit<K: Ord>(seen: &BTreeMap<K, f64>, exact: &BTreeMap<K, f64>) -> f64 {
    if seen
        .keys()
        .any(|key| exact.get(key).is_none_or(|&mass| mass == 0.0))
    {
        return 0.0;
    }
    let samples: f64 = seen.values().sum();
    let mut cells = vec![(0.0, 0.0)];
    for (key, mass) in exact {
        if cells.last().unwrap().1 >= 30.0 {
            cells.push((0.0, 0.0));
        }
        let (observed, expected) = cells.last_mut().unwrap();
        *observed += seen.get(key).unwrap_or(&0.0);
        *expected += mass * samples;
    }
    if let [.., before, last] = &mut cells[..]
        && last.1 < 30.0
    {
        *before = (before.0 + last.0, before.1 + last.1);
        cells.pop();
    }
    let terms = cells.iter().map(|(seen, due)| (seen - due).powi(2) / due);
    let freedom = (cells.len() - 1).max(1) as f64;
    ChiSquared::new(freedom).unwrap().sf(terms.sum())
}

/// The largest gap between the mean scores of two samplers, in standard errors.
pub fn largest_gap(
    runs: u64,
    one: impl Fn(u64) -> Vec<f64>,
    other: impl Fn(u64) -> Vec<f64>,
) -> f64 {
    let samples: [Vec<_>; 2] = [(0..runs).map(one).collect(), (0..runs).map(other).collect()];
    let gap = |cell: usize| {
        let [(mean, variance), (other_mean, other_variance)] = samples.each_ref().map(|sample| {
            let mean = sample.iter().map(|run| run[cell]).sum::<f64>() / runs as f64;
            let squares: f64 = sample.iter().map(|run| (run[cell] - mean).powi(2)).sum();
            (mean, squares / (runs * (runs - 1)) as f64)
        });
        (mean - other_mean).abs() / (variance + other_variance + 1e-10).sqrt()
    };
    (0..samples[0][0].len()).map(gap).fold(0.0, f64::max)
}

/// Checks the snapshots of a run: at its start, after one step, at its end and beyond.
pub fn check_watch(Case { graph, labels }: &Case, classifier: &dyn Classifier) {
    let run = Run::new(labels, 7);
    let outcome = classifier.classify(run).unwrap();
    let end = outcome.iterations;
    let inspector = classifier.inspector().unwrap();
    let seen = inspector.watch(run, &[0, 1, end, end, end + 50]).unwrap();
    let homes: Vec<_> = shifted(labels, 0).collect();
    assert_eq!(seen[0].particles, homes);
    let reached = seen[0].outcome.predicted().iter().flatten();
    assert_eq!(reached.count(), homes.len());
    assert_ne!(seen[1].particles, homes);
    for (&(row, class), &(home, team)) in seen[1].particles.iter().zip(&homes) {
        assert!(row == home || graph.neighbours(home as usize).contains(&row));
        assert!(class == team && seen[1].outcome.predicted()[row as usize].is_some());
    }
    assert_eq!(all_scores(&seen[2].outcome), all_scores(&outcome));
    assert_eq!(seen[2], seen[3]);
    assert_eq!(seen[4].outcome.iterations, end + 50);
    assert_ne!(all_scores(&seen[4].outcome), all_scores(&outcome));
    assert!(inspector.watch(run, &[2, 1]).is_err());
}

fn shifted(labels: &Labels, shift: u32) -> impl Iterator<Item = (u32, u32)> {
    let rows = labels.rows().iter().map(move |row| row + shift);
    rows.zip(labels.classes().iter().copied())
}

/// A graph with its labels.
#[derive(Clone)]
pub struct Case {
    pub graph: Arc<Graph>,
    pub labels: Labels,
}

impl Case {
    pub fn new(vertices: usize, edges: &[(u32, u32, f64)], labels: &[(u32, u32)]) -> Self {
        let classes = labels.iter().map(|label| label.1).max().unwrap() as usize + 1;
        Self {
            graph: Arc::new(Graph::undirected(vertices, edges.iter().copied()).unwrap()),
            labels: Labels::new(vertices, classes, labels.iter().copied()).unwrap(),
        }
    }

    /// Five vertices, of which three are labelled. Two rivals are neighbours.
    pub fn tiny(weighted: bool, classes: [u32; 3]) -> Self {
        let edges = [
            (0, 3, 1.0),
            (1, 3, 2.5),
            (1, 4, 0.5),
            (2, 4, 3.0),
            (3, 4, 1.5),
            (0, 1, 0.7),
        ];
        let edges = edges.map(|(a, b, weight)| (a, b, if weighted { weight } else { 1.0 }));
        Self::new(5, &edges, &Vec::from_iter((0..).zip(classes)))
    }

    /// Random edges and a hub; the first vertices are labelled, with the classes in turn.
    pub fn random(vertices: u32, labelled: u32, classes: u32, weighted: bool, seed: u64) -> Self {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
        let edge = |edge: u32| {
            let to_hub = edge.is_multiple_of(5);
            let from = if to_hub { vertices - 1 } else { edge };
            let weight = weighted.then(|| random.random_range(0.1..3.0));
            let to = random.random_range(0..vertices);
            (from % vertices, to, weight.unwrap_or(1.0))
        };
        let edges: Vec<_> = (0..3 * vertices).map(edge).collect();
        let labels: Vec<_> = (0..labelled).map(|row| (row, row % classes)).collect();
        Self::new(vertices as usize, &edges, &labels)
    }

    /// Disjoint copies, which have more particles than one group holds.
    pub fn repeated(&self, copies: u32) -> Self {
        let size = self.graph.vertices() as u32;
        let (mut edges, mut labels) = (Vec::new(), Vec::new());
        for shift in (0..copies).map(|copy| copy * size) {
            let own = self.graph.weighted_edges();
            edges.extend(own.map(|(from, to, weight)| (from + shift, to + shift, weight)));
            labels.extend(shifted(&self.labels, shift));
        }
        Self::new((copies * size) as usize, &edges, &labels)
    }
}
