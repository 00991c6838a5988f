//! The network mixture, fitted by deterministic annealing.

mod jacobian;
mod model;
#[cfg(test)]
mod tests;

use schemars::JsonSchema;
use semigraph_core::Cost;
use semigraph_core::parameters::Parameters;
use serde::{Deserialize, Serialize};

use self::model::Model;
use super::description::block_saving;
use super::estimation::Contest;
use super::grouping::Grouping;
use super::level::Level;
use super::shares::{check_table_size, leader, overlap};
use super::{Detection, Found, Network, best_of, expected_count};
use crate::walk::Chance;
use crate::{About, GraphUse, MethodError, Problem, Stop};

/// The share of each posterior that is drawn anew at each temperature; equal groups would never part.
const PERTURBATION: f64 = 0.01;

/// The mixture of Newman and Leicht (2007), annealed as by Wang, Feng and Chai.
///
/// **Rule.** Each group has a share π of the vertices and a chance θ of linking to each vertex, so
/// it gathers vertices that link to the same targets, whether or not they link to each other.
/// Expectation-maximisation runs with its posteriors raised to a power β, which starts just above
/// the value at which the Jacobian lets structure grow, and rises to 1. Weights are multiplicities.
///
/// **Count.** It doubles while the partition saves more bits, and is then narrowed by halving.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct NetworkMixture {
    /// The first inverse temperature; by default `growth` times the critical one. 1 is plain EM from random posteriors.
    #[schemars(range(min = 0.000_001, max = 1))]
    pub beta: Option<f64>,
    /// The factor by which the inverse temperature rises.
    #[schemars(range(min = 1.001, max = 1000))]
    pub growth: f64,
    /// The most iterations at each inverse temperature below 1.
    #[schemars(range(min = 1, max = 1_000_000))]
    pub dwell: u32,
    /// The most iterations at inverse temperature 1.
    #[schemars(range(min = 1, max = 1_000_000))]
    pub iterations: u32,
    /// A temperature is done once no posterior changes by this much.
    #[schemars(range(max = 1), extend("exclusiveMinimum" = 0))]
    pub tolerance: f64,
    /// The runs, of which the likeliest is kept.
    #[schemars(range(min = 1, max = 10_000))]
    pub restarts: u32,
}

impl Default for NetworkMixture {
    fn default() -> Self {
        Self {
            beta: None,
            growth: 1.15,
            dwell: 100,
            iterations: 1000,
            tolerance: 1e-6,
            restarts: 5,
        }
    }
}

impl Parameters for NetworkMixture {}

impl Detection for NetworkMixture {
    const ABOUT: About = About {
        name: "network-mixture",
        version: 2,
        summary: "Groups vertices that link to the same targets, by annealed expectation-maximisation.",
        assumes: "A few groups, which may link within themselves or, as in a bipartite network, to each other.",
        cost: "Some thousands of iterations of edges × count; memory for vertices × count.",
        source: "Newman and Leicht (2007); Wang, Feng and Chai",
        graph: GraphUse::Binary,
        stochastic: true,
        exact: true,
        ..About::DEFAULT
    };

    fn cost(&self, problem: &Problem) -> Cost {
        let (rows, count) = (problem.shape.rows as f64, expected_count(problem));
        let counts_tried = if problem.classes == 0 { 6.0 } else { 1.0 };
        let iterations = (15.0 * f64::from(self.dwell) + f64::from(self.iterations) / 4.0)
            * f64::from(self.restarts);
        Cost {
            bytes: rows * (16.0 * count + 100.0) + 16.0 * problem.arcs,
            seconds: counts_tried * iterations * count * (1e-9 * problem.arcs + 2e-8 * rows),
        }
    }

    fn detect(
        &self,
        network: &Network,
        count: Option<usize>,
        seed: u64,
    ) -> Result<Found, MethodError> {
        let (level, start) = (Level::new(network), self.first_beta(network, seed));
        let fit = |count: usize| {
            check_table_size(Self::ABOUT.name, network.vertices(), count)?;
            let chance = &mut Chance::new(seed);
            let run = || self.anneal(network, count, start, chance);
            let (_, found) = best_of(self.restarts as usize, run, |run| run.0);
            let groups = level.contracted(&Grouping::new(found.communities.clone()));
            let saving = block_saving(&groups).max(groups.description().saving());
            Ok::<_, MethodError>((
                saving,
                Found {
                    saving: Some(saving),
                    ..found
                },
            ))
        };
        if let Some(count) = count {
            return Ok(fit(count)?.1);
        }
        let mut contest = Contest::new();
        let enter = |contest: &mut Contest, count| {
            fit(count).map(|(saving, found)| contest.enter(count, saving, found))
        };
        let mut count = 2;
        while enter(&mut contest, count)? && count < network.vertices() {
            count = network.vertices().min(2 * count);
        }
        while let Some(count) = contest.next_to_best() {
            enter(&mut contest, count)?;
        }
        Ok(contest.winner("bits saved", "The count doubled while its partition saved more bits, and was then narrowed by halving."))
    }
}

impl NetworkMixture {
    fn first_beta(&self, network: &Network, seed: u64) -> f64 {
        self.beta.unwrap_or_else(|| {
            let radius = jacobian::spectral_radius(
                &network.graph,
                &network.degrees,
                &mut Chance::new(!seed),
            );
            (self.growth / radius).min(1.0)
        })
    }

    /// One run from the inverse temperature `beta`, and its log-likelihood.
    fn anneal(
        &self,
        network: &Network,
        count: usize,
        mut beta: f64,
        chance: &mut Chance,
    ) -> (f64, Found) {
        let mut model = Model::uniform(&network.graph, &network.degrees, count);
        // With no temperature to pass through, nothing would grow from near the uniform state.
        let mut share = if beta < 1.0 { PERTURBATION } else { 1.0 };
        let mut iterations = 0;
        let last = loop {
            model.perturb(std::mem::replace(&mut share, PERTURBATION), chance);
            let limit = iterations
                + u64::from(if beta < 1.0 {
                    self.dwell
                } else {
                    self.iterations
                });
            let last = loop {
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
        let decide = |row: &[f64]| (leader(row) as u32, overlap(row, leader(row)));
        let (communities, overlap) = model.posteriors.chunks_exact(count).map(decide).unzip();
        let stop = if last.change < self.tolerance {
            Stop::Converged
        } else {
            Stop::NotConverged
        };
        (
            last.objective,
            Found {
                overlap: Some(overlap),
                ..Found::new(communities, stop, iterations)
            },
        )
    }
}
