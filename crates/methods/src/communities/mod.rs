//! Community detectors. `docs/communities.md` has their rules and measurements.
//!
//! A new detector is one file that implements [`Detection`], and one line in `registry.rs`.

mod agglomeration;
mod coarsening;
mod description;
mod draws;
mod estimation;
mod evidence;
mod greedy;
mod grouping;
mod joining;
mod level;
mod mixture;
mod moves;
mod multilevel;
mod network;
mod particles;
mod partition;
mod quiles;
mod refinement;
mod rewiring;
mod shares;
pub(crate) mod sums;

use std::sync::Arc;

pub(crate) use self::coarsening::Coarsening;
pub use self::evidence::{Alternative, Evidence};
pub use self::greedy::Greedy;
pub use self::mixture::NetworkMixture;
pub use self::multilevel::Multilevel;
use self::network::Network;
pub use self::particles::{Estimate, Particles};
use self::partition::Found;
pub use self::partition::Partition;
pub use self::quiles::Quiles;
pub use self::rewiring::Rewiring;
use crate::prelude::*;

/// A community detector prepared on one data set.
pub trait Detector: Send + Sync {
    /// Finds `count` communities, or estimates their number. The partition depends on the
    /// arguments alone, not on threads or earlier runs.
    fn detect(
        &self,
        count: Option<usize>,
        seed: u64,
        progress: &dyn Progress,
    ) -> Result<Partition, MethodError>;

    /// Tests the network for structure too weak to save bits, unless it is too large for that.
    fn rewiring(&self, seed: u64, progress: &dyn Progress) -> Option<Rewiring>;
}

/// A detector's parameter struct, and through it the detector.
pub trait Detection:
    Parameters + PartialEq + Copy + std::fmt::Debug + Send + Sync + 'static
{
    const ABOUT: About;
    /// Whether it heeds the direction of arcs and the sides of a two-mode network.
    const USES_DIRECTION: bool = false;

    /// What one run needs; `problem.classes` is the count, or 0 if that is estimated.
    fn cost(&self, problem: &Problem) -> Cost;

    /// Makes one run.
    fn detect(&self, job: Job<'_>) -> Result<Found, MethodError>;
}

/// The input of one run of a detector.
#[derive(Clone, Copy)]
pub struct Job<'a> {
    network: &'a Network,
    /// At least 1 and at most the number of vertices.
    count: Option<usize>,
    seed: u64,
    progress: &'a dyn Progress,
}

pub(crate) fn cost(rules: &impl Detection, problem: &Problem) -> Result<MethodCost, MethodError> {
    if problem.classes > 0 {
        check_count(problem.classes, problem.shape.rows, "vertices")?;
    }
    let summary = 48.0 * problem.shape.rows as f64 * BYTE + 5.0 * problem.arcs * LOOKUP;
    let (prepare, run) = (problem.copy_of_graph(), rules.cost(problem) + summary);
    Ok(MethodCost { prepare, run })
}

pub(crate) fn prepare<D: Detection>(
    rules: D,
    setup: Setup<'_>,
) -> Result<Box<dyn Detector>, MethodError> {
    let (input, graph) = (setup.context.input(), setup.graph()?);
    let is_given = input
        .network()
        .is_some_and(|given| Arc::ptr_eq(given, &graph));
    let network = match D::USES_DIRECTION && is_given {
        true => Network::of_input(input, graph)?,
        false => Network::new(graph)?,
    };
    Ok(Box::new(Prepared { rules, network }))
}

struct Prepared<D> {
    rules: D,
    network: Network,
}

impl<D: Detection> Detector for Prepared<D> {
    fn detect(
        &self,
        count: Option<usize>,
        seed: u64,
        progress: &dyn Progress,
    ) -> Result<Partition, MethodError> {
        if let Some(count) = count {
            check_count(count, self.network.vertices(), "vertices with an edge")?;
        }
        let network = &self.network;
        let found = self.rules.detect(Job {
            network,
            count,
            seed,
            progress,
        })?;
        Ok(Partition::new(&self.network, found))
    }

    fn rewiring(&self, seed: u64, progress: &dyn Progress) -> Option<Rewiring> {
        Rewiring::of(&self.network, seed, progress)
    }
}

fn check_count(count: usize, most: usize, things: &str) -> Result<(), MethodError> {
    if (1..=most).contains(&count) {
        return Ok(());
    }
    Err(MethodError::Unsuitable(format!(
        "{most} {things} cannot form {count} communities; use a count from 1 to {most}, or have it estimated"
    )))
}

/// The first of the best-scoring of `runs` runs. A single run is not scored.
fn best_of<T>(runs: usize, mut run: impl FnMut() -> T, score: impl Fn(&T) -> f64) -> T {
    let first = run();
    if runs == 1 {
        return first;
    }
    let better = |best: (f64, T), _| {
        let next = run();
        let scored = (score(&next), next);
        if scored.0 > best.0 { scored } else { best }
    };
    (1..runs).fold((score(&first), first), better).1
}

/// The count, or for a cost before it is estimated, a guess.
fn expected_count(problem: &Problem) -> f64 {
    match problem.classes {
        0 => 10.0,
        count => count as f64,
    }
}
