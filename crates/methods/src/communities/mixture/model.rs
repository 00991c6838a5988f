//! One iteration of tempered expectation-maximisation.

use libm::log;
use rayon::prelude::*;
use semigraph_core::Graph;
use semigraph_core::vector::{add_scaled, decay, multiply};

use crate::communities::network::Links;
use crate::walk::Rng;

/// Keeps the logarithms finite.
const FLOOR: f64 = 1e-300;
/// A thread takes at least this many cells at a time.
const CELLS_PER_TASK: usize = 1 << 13;

/// Newman and Leicht's mixture.
#[derive(Clone)]
pub(super) struct Model<'a> {
    links: Links<'a>,
    groups: usize,
    /// q: for each vertex, the chance of each group.
    pub posteriors: Vec<f64>,
    /// ln θ: for each vertex, the log-chance that an edge from each group ends there.
    preferences: Vec<f64>,
}

/// What an iteration found.
#[derive(Debug, Clone, Copy)]
pub(super) struct Step {
    /// The largest change of a posterior.
    pub change: f64,
    /// (1/β)·Σ ln Σ exp(βz), which at β = 1 is the log-likelihood.
    pub objective: f64,
}

impl<'a> Model<'a> {
    /// Every group is equally likely for every vertex.
    pub fn uniform(links: Links<'a>, groups: usize) -> Self {
        let cells = links.out.vertices() * groups;
        Self {
            links,
            groups,
            posteriors: vec![1.0 / groups as f64; cells],
            preferences: vec![0.0; cells],
        }
    }

    /// Replaces this share of each posterior by a random one.
    pub fn perturb(&mut self, share: f64, rng: &mut Rng) {
        let mut random = vec![0.0; self.groups];
        for row in self.posteriors.chunks_exact_mut(self.groups) {
            random.fill_with(|| Rng::unit(rng.pair().0).into());
            multiply(row, 1.0 - share);
            add_scaled(row, share / random.iter().sum::<f64>(), &random);
        }
    }

    pub fn iterate(&mut self, beta: f64) -> Step {
        let shares = self.maximise();
        let (graph, groups, preferences) = (self.links.out, self.groups, &self.preferences);
        let expect = |scores: &mut Vec<f64>, (vertex, row): (usize, &mut [f64])| {
            scores.copy_from_slice(&shares);
            gather(graph, vertex, preferences, scores);
            let top = scores.iter().fold(f64::MIN, |top, &score| score.max(top));
            for score in &mut *scores {
                *score = decay(beta * (top - *score));
            }
            let total: f64 = scores.iter().sum();
            let mut change = 0.0;
            for (posterior, score) in row.iter_mut().zip(scores) {
                let old = std::mem::replace(posterior, *score / total);
                change = (old - *posterior).abs().max(change);
            }
            Step {
                change,
                objective: top + log(total) / beta,
            }
        };
        let rows = self.posteriors.par_chunks_exact_mut(groups).enumerate();
        let rows = rows.with_min_len(CELLS_PER_TASK.div_ceil(groups));
        let steps: Vec<Step> = rows.map_init(|| vec![0.0; groups], expect).collect();
        Step {
            change: steps.iter().fold(0.0, |most, step| step.change.max(most)),
            objective: steps.iter().map(|step| step.objective).sum(),
        }
    }

    /// Fits the preferences, and returns ln π.
    fn maximise(&mut self) -> Vec<f64> {
        let (graph, groups, posteriors) = (self.links.into, self.groups, &self.posteriors);
        let (mut sizes, mut volumes) = (vec![0.0; groups], vec![0.0; groups]);
        for (row, &degree) in posteriors.chunks_exact(groups).zip(self.links.out_degrees) {
            add_scaled(&mut sizes, 1.0, row);
            add_scaled(&mut volumes, degree, row);
        }
        let rows = self.preferences.par_chunks_exact_mut(groups).enumerate();
        rows.with_min_len(CELLS_PER_TASK.div_ceil(groups))
            .for_each(|(vertex, row)| {
                row.fill(0.0);
                gather(graph, vertex, posteriors, row);
                for (preference, volume) in row.iter_mut().zip(&volumes) {
                    *preference = log((*preference / volume.max(FLOOR)).max(FLOOR));
                }
            });
        let log_share = |size: &f64| log((size / graph.vertices() as f64).max(FLOOR));
        sizes.iter().map(log_share).collect()
    }
}

/// Adds the rows of the neighbours of `vertex` in `table`, each times its edge's weight.
#[inline(always)]
fn gather(graph: &Graph, vertex: usize, table: &[f64], sum: &mut [f64]) {
    let width = sum.len();
    for (neighbour, weight) in graph.arcs_of(vertex) {
        add_scaled(sum, weight, &table[neighbour * width..][..width]);
    }
}
