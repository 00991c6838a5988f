//! The network mixture, fitted by deterministic annealing.

mod jacobian;
mod model;
#[cfg(test)]
mod tests;

use semigraph_core::vector::argmax;

use self::model::Model;
use super::estimation::Selection;
use super::grouping::Grouping;
use super::level::Level;
use super::shares::{check_table_size, overlap};
use super::{Detection, Found, Job, best_of, expected_count};
use crate::prelude::*;
use crate::walk::Rng;

/// The share of each posterior that is drawn anew at each temperature; equal groups would never part.
const PERTURBATION: f64 = 0.01;
/// Weights are erratic if one observation weighs as much as this many typical edges.
const ERRATIC: f64 = 30.0;

parameter_struct! {
    /// The mixture of Newman and Leicht (2007), annealed as by Wang, Feng and Chai.
    ///
    /// **Rule.** Each group has a share π of the vertices and a chance θ of linking to each vertex, so
    /// it gathers vertices that link to the same targets, whether or not they link to each other.
    /// Expectation-maximisation runs with its posteriors raised to a power β, which starts just above
    /// the value at which the Jacobian lets structure grow, and rises to 1. Weights are multiplicities.
    /// In a directed network a vertex is grouped by where its own arcs lead.
    ///
    /// **Count.** It doubles while the partition saves more bits, and is then narrowed by halving.
    #[derive(Copy)]
    pub struct NetworkMixture {
        /// The first inverse temperature; by default `growth` times the critical one. 1 is plain EM from random posteriors.
        #[schemars(range(min = 0.000_001, max = 1))]
        pub beta: Option<f64>,
        /// The factor by which the inverse temperature rises.
        #[schemars(range(min = 1.001, max = 1000))]
        pub growth: f64 = 1.15,
        /// The most iterations at each inverse temperature below 1.
        #[schemars(range(min = 1, max = 1_000_000))]
        pub dwell: u32 = 100,
        /// The most iterations at inverse temperature 1.
        #[schemars(range(min = 1, max = 1_000_000))]
        pub iterations: u32 = 1000,
        /// A temperature is done once no posterior changes by this much.
        #[schemars(range(max = 1), extend("exclusiveMinimum" = 0))]
        pub tolerance: f64 = 1e-6,
        /// The runs, of which the likeliest is kept.
        #[schemars(range(min = 1, max = 10_000))]
        pub restarts: u32 = 5,
    }
}

impl Parameters for NetworkMixture {}

impl Detection for NetworkMixture {
    const ABOUT: About = About {
        name: "network-mixture",
        version: 3,
        summary: "Groups vertices that link to the same targets, by annealed expectation-maximisation.",
        assumes: "A few groups, which may link within themselves or, as in a bipartite network, to each other.",
        cost: "Some thousands of iterations of edges × count; memory for vertices × count.",
        source: "Newman and Leicht (2007); Wang, Feng and Chai",
        graph: GraphUse::Binary,
        stochastic: true,
        exact: true,
        ..About::DEFAULT
    };
    const USES_DIRECTION: bool = true;

    fn cost(&self, problem: &Problem) -> Cost {
        let (rows, count) = (problem.shape.rows as f64, expected_count(problem));
        let counts_tried = if problem.classes == 0 { 6.0 } else { 1.0 };
        let iterations = (15.0 * f64::from(self.dwell) + f64::from(self.iterations) / 4.0)
            * f64::from(self.restarts);
        let held = rows * (16.0 * count + 100.0) + 16.0 * problem.arcs;
        let per_group = problem.arcs * LOOKUP + 3.0 * rows * EXPONENTIAL;
        held * BYTE + counts_tried * iterations * count * per_group
    }

    fn detect(&self, job: Job<'_>) -> Result<Found, MethodError> {
        let network = job.network;
        let (level, start) = (evidence_level(job), self.first_beta(job));
        let fit = |count: usize| {
            check_table_size(Self::ABOUT.name, network.vertices(), count)?;
            let rng = &mut Rng::new(job.seed);
            let run = || self.anneal(job, count, start, rng);
            let (_, mut found) = best_of(self.restarts as usize, run, |run| run.0);
            let groups = level.contracted(&Grouping::new(found.communities.clone()));
            let description = groups.description();
            let saving = description.block_saving(&groups.nodes, groups.edges());
            let saving = saving.max(description.saving());
            found.saving = Some(saving);
            Ok::<_, MethodError>((saving, found))
        };
        if let Some(count) = job.count {
            return Ok(fit(count)?.1);
        }
        let mut selection = Selection::default();
        let enter = |selection: &mut Selection, count| {
            fit(count).map(|(saving, found)| selection.enter(count, saving, found))
        };
        let mut count = 2;
        while enter(&mut selection, count)? && count < network.vertices() {
            count = network.vertices().min(2 * count);
        }
        while let Some(count) = selection.next_to_best() {
            enter(&mut selection, count)?;
        }
        Ok(selection.winner("bits saved", "The count doubled while its partition saved more bits, and was then narrowed by halving."))
    }
}

/// The level on which counts are compared.
///
/// A level takes a typical edge for one observation. Where a few edges outweigh the rest by far, each of
/// those would pass for thousands, any group that fits one would seem to save bits, and the count
/// would climb towards the number of vertices. Such weights are discounted in full.
fn evidence_level(job: Job<'_>) -> Level<'_> {
    let network = job.network;
    let mut level = Level::new(network, job.progress);
    let in_full = network.dispersion * network.graph.arcs() as f64 / network.volume;
    if in_full > ERRATIC * level.dispersion {
        level.dispersion = in_full;
    }
    level
}

impl NetworkMixture {
    fn first_beta(&self, job: Job<'_>) -> f64 {
        let (links, rng) = (job.network.links(), &mut Rng::new(!job.seed));
        let mut radius = || jacobian::spectral_radius(links, rng, job.progress);
        self.beta
            .unwrap_or_else(|| (self.growth / radius()).min(1.0))
    }

    /// One run from the inverse temperature `beta`, and its log-likelihood.
    fn anneal(&self, job: Job<'_>, count: usize, mut beta: f64, rng: &mut Rng) -> (f64, Found) {
        let mut model = Model::uniform(job.network.links(), count);
        // With no temperature to pass through, nothing would grow from near the uniform state.
        let mut share = if beta < 1.0 { PERTURBATION } else { 1.0 };
        let mut iterations = 0;
        let last = loop {
            model.perturb(std::mem::replace(&mut share, PERTURBATION), rng);
            let most = if beta < 1.0 {
                self.dwell
            } else {
                self.iterations
            };
            let limit = iterations + u64::from(most);
            let last = loop {
                job.progress.stop_if_cancelled();
                let step = model.iterate(beta);
                iterations += 1;
                if step.change < self.tolerance || iterations == limit {
                    break step;
                }
            };
            if beta == 1.0 {
                break last;
            }
            beta = (beta * self.growth).min(1.0);
        };
        let decide = |row: &[f64]| (argmax(row) as u32, overlap(row, argmax(row)));
        let (communities, overlap) = model.posteriors.chunks_exact(count).map(decide).unzip();
        let stop = Stop::of_rule(last.change < self.tolerance);
        let mut found = Found::new(communities, stop, iterations);
        found.overlap = Some(overlap);
        (last.objective, found)
    }
}
