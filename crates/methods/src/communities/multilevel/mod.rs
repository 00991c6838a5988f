//! The default detector.

mod correction;
mod merging;
mod optimiser;
mod plain;
mod splitting;

use self::correction::{Correction, alternative};
use self::merging::merge_unfounded;
use self::optimiser::Optimiser;
use self::plain::is_plain;
use self::splitting::split_to;
use super::agglomeration::{reduce, sizeable};
use super::grouping::Grouping;
use super::level::Level;
use super::refinement::{Sizes, refine};
use super::{Alternative, Detection, Evidence, Found, Job, Network, best_of};
use crate::prelude::*;
use crate::walk::Rng;

/// By default a small network is searched again until this many arcs have been searched.
const ARCS_TO_SEARCH: usize = 16_000;
const MOST_USUAL_RESTARTS: usize = 8;

parameter_struct! {
    /// Multilevel modularity, corrected by the length of the network's description.
    ///
    /// **Rule.** Local moves on ever coarser graphs find a partition of high modularity. Modularity
    /// splits large random communities and merges small ones, so communities then merge where that
    /// shortens the description, and split where that shortens it and the parts are linked only by
    /// chance. A given count is reached from there by splitting and greedy merging. Last, vertices move
    /// to their likeliest community. A directed network gets the modularity of Leicht and Newman (2008),
    /// and a two-mode network that of Barber (2007).
    #[derive(Copy)]
    pub struct Multilevel {
        /// Whether evidence corrects the partition of highest modularity, by merges, splits and moves.
        pub correct: bool = true,
        /// The resolution of modularity; above 1 it gives more and smaller communities.
        #[schemars(range(max = 1_000_000), extend("exclusiveMinimum" = 0))]
        pub resolution: f64 = 1.0,
        /// The passes in which parts of communities may move, after the first search.
        #[schemars(range(min = 0, max = 1000))]
        pub passes: u32 = 1,
        /// The searches, of which the best is kept; by default up to 8 on a small network and 1 on a large one.
        #[schemars(range(min = 1, max = 10_000))]
        pub restarts: Option<u32>,
    }
}

impl Parameters for Multilevel {}

impl Detection for Multilevel {
    const ABOUT: About = About {
        name: "multilevel",
        version: 2,
        summary: "Raises modularity on ever coarser graphs, then merges and splits communities as the evidence demands.",
        assumes: "Communities have more edges inside than their degrees predict; their sizes may differ widely.",
        cost: "Time close to linear in the edges, and linear memory, whatever the count.",
        source: "Blondel et al. (2008) and Traag et al. (2019), with a planted-partition description length",
        stochastic: true,
        exact: true,
        ..About::DEFAULT
    };
    const USES_DIRECTION: bool = true;

    fn cost(&self, problem: &Problem) -> Cost {
        let searches = self.searches(problem.arcs as usize) as f64;
        let held = 48.0 * problem.arcs + 150.0 * problem.shape.rows as f64;
        held * BYTE + 5.0 * problem.arcs * searches * f64::from(2 + self.passes) * SCATTERED
    }

    fn detect(&self, job: Job<'_>) -> Result<Found, MethodError> {
        let level = Level::new(job.network, job.progress);
        let rng = &mut Rng::new(job.seed);
        let searches = self.searches(level.arcs());
        let (groups, evidence) = match job.count {
            Some(count) => {
                let run = || self.with_count(&level, count, rng);
                let score = |groups: &Grouping| match self.correct {
                    true => level.describe(groups).saving(),
                    false => level.describe(groups).modularity_at(self.resolution),
                };
                (best_of(searches, run, score), None)
            }
            None => {
                let score =
                    |groups: &Grouping| level.describe(groups).modularity_at(self.resolution);
                let optimum = best_of(searches, || self.optimum(&level, rng), score);
                let (groups, evidence) = self.estimate(&level, optimum, rng);
                (groups, Some(evidence))
            }
        };
        Ok(Found {
            evidence,
            ..Found::new(groups.of, Stop::Completed, searches as u64)
        })
    }
}

impl Multilevel {
    fn searches(&self, arcs: usize) -> usize {
        let usual = (ARCS_TO_SEARCH / arcs.max(1)).clamp(1, MOST_USUAL_RESTARTS);
        self.restarts.map_or(usual, |restarts| restarts as usize)
    }

    /// The highest modularity that the default search finds.
    pub(super) fn highest_modularity(
        network: &Network,
        rng: &mut Rng,
        progress: &dyn Progress,
    ) -> f64 {
        let level = Level::new(network, progress);
        let optimum = Self::default().optimum(&level, rng);
        level.describe(&optimum).modularity_at(1.0)
    }

    fn optimum(&self, level: &Level, rng: &mut Rng) -> Grouping {
        let mut optimiser = Optimiser::new(level, self.resolution, rng);
        let first = optimiser.build(level);
        if is_plain(level, || level.totals(&first)) {
            return first;
        }
        (0..self.passes).fold(first, |groups, _| optimiser.improve(level, groups))
    }

    fn with_count(&self, level: &Level, count: usize, rng: &mut Rng) -> Grouping {
        let mut groups = self.optimum(level, rng);
        if self.correct {
            groups = Correction::new(level, groups, rng).groups;
        }
        let communities = level.contracted(&groups);
        let is_forced = groups.count != count && sizeable(&communities, count) < count;
        let (mut groups, sizes) = match is_forced {
            true => (split_to(level, &groups, count, rng), Sizes::Ignored),
            false => (groups.then(&reduce(&communities, count)), Sizes::Count),
        };
        if self.correct {
            refine(level, &mut groups, sizes, rng);
        }
        groups
    }

    fn estimate(&self, level: &Level, optimum: Grouping, rng: &mut Rng) -> (Grouping, Evidence) {
        let (groups, mut others, declined, rule) = if self.correct {
            let done = Correction::new(level, optimum, rng);
            let rule = "From the highest modularity, communities merge where that saves bits, and split where that saves bits and the parts are linked no more than by chance.";
            (done.groups, done.stages, done.declined, rule)
        } else {
            let rule = "The partition of highest modularity stands, whatever it saves.";
            (optimum, Vec::new(), Vec::new(), rule)
        };
        let whole = groups.count;
        let mut groups = level.connected(&groups);
        let mut communities = level.contracted(&groups);
        if self.correct && groups.count > whole {
            let merges = merge_unfounded(&communities);
            (groups, communities) = (groups.then(&merges.of), communities.contracted(&merges));
        }
        let description = communities.description();
        let resolution = description.resolution();
        let gain = |&(one, other, weight): &(u32, u32, f64)| {
            let [one, other] = [one, other].map(|node| communities.nodes[node as usize]);
            weight - resolution * one.volume * other.volume / description.volume()
                + resolution * one.surplus * other.surplus / description.volume()
        };
        let edges = communities.edges();
        if let Some((one, other, weight)) = edges.max_by(|a, b| gain(a).total_cmp(&gain(b))) {
            let sides = [one, other].map(|node| communities.nodes[node as usize]);
            let merged = description.merging(sides[0], sides[1], weight);
            others.push(alternative(&merged, "the closest two merged"));
        }
        if let Some(&first) = declined.first() {
            let mut names = groups.of.clone();
            for &vertex in &declined {
                if groups.of[vertex as usize] == groups.of[first as usize] {
                    names[vertex as usize] = groups.count as u32;
                }
            }
            let split = level.describe(&Grouping::new(names));
            others.push(alternative(&split, "the best split not made"));
        }
        others.push(Alternative {
            count: 1,
            score: 0.0,
            origin: "no communities",
        });
        let evidence = Evidence::new("bits saved", rule, alternative(&description, ""), others);
        (groups, evidence)
    }
}
