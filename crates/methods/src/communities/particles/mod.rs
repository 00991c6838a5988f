//! Unsupervised particle competition.

mod competition;

use self::competition::Competition;
use super::agglomeration::reduce;
use super::estimation::{Selection, with_default_count};
use super::grouping::Grouping;
use super::level::Level;
use super::partition::NOBODY;
use super::refinement::{Sizes, refine};
use super::shares::{check_table_size, largest_share, overlap};
use super::{Detection, Found, Job, best_of, expected_count};
use crate::prelude::*;
use crate::walk::{Rng, WalkGraph, cancellable, iterations_for, slowdown};

parameter_struct! {
    /// Stochastic particle competition without labels (Silva 2011).
    ///
    /// **Rule.** Particles start on random vertices and walk, partly at random and partly towards the
    /// vertices that they dominate. They gain energy on those that they own, lose it elsewhere, and
    /// return to their territory when they have none. A territory is a community.
    ///
    /// **Departures.** As printed, counts only grow, so the accidents of the first steps last for ever.
    /// Here a vertex halves its counts every few visits, and particles are steered and tire more
    /// strongly. Two particles may still share one community while a third holds two, so more start
    /// than are needed and their territories merge. Last, vertices move to their likeliest community.
    /// The printed model is `lambda` = 0.6, `delta` = 0.07, `memory` = 0, `surplus` = 1,
    /// `refine` = false and `estimate` = "domination".
    #[derive(Copy)]
    pub struct Particles {
        /// The probability that a step prefers the neighbours that the particle dominates.
        #[schemars(range(min = 0, max = 1))]
        pub lambda: f64 = 0.8,
        /// The energy gained on an owned vertex and lost on any other; energy lies between 0 and 1.
        #[schemars(range(min = 0, max = 1))]
        pub delta: f64 = 0.4,
        /// The visits that a vertex holds before it halves its counts; 0 never forgets.
        #[schemars(range(min = 0, max = 1_000_000))]
        pub memory: u32 = 12,
        /// The length of a run, in steps per vertex.
        #[schemars(range(min = 1, max = 1_000_000))]
        pub visits: u32 = 200,
        /// The particles that start for each community; their territories merge down to the count.
        #[schemars(range(min = 1, max = 100))]
        pub surplus: u32 = 2,
        /// Whether vertices move to their likeliest community at the end.
        pub refine: bool = true,
        /// The runs, of which the best is kept: by bits saved if refined, else by mean domination.
        #[schemars(range(min = 1, max = 10_000))]
        pub restarts: u32 = 3,
        /// What estimates the count: the default detector, or one run per count scored by the mean domination, plain or corrected for chance.
        pub estimate: Estimate = Estimate::Multilevel,
        /// The largest count that those runs try; 10 if left out.
        #[schemars(range(min = 2, max = 1000))]
        pub most: Option<u32>,
    }
}

/// What estimates the number of communities.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Estimate {
    /// The default detector.
    Multilevel,
    /// The mean domination of one run per count.
    Domination,
    /// That mean, corrected for chance.
    Corrected,
}

impl Parameters for Particles {
    fn validate(self) -> Result<Self, ParameterError> {
        let most = (self.estimate != Estimate::Multilevel).then(|| self.most.unwrap_or(10));
        Ok(Self { most, ..self })
    }
}

impl Detection for Particles {
    const ABOUT: About = About {
        name: "particles",
        version: 2,
        summary: "Particles walk from random vertices and compete for territories by visiting them.",
        assumes: "Communities are regions of like size that a random walk seldom leaves.",
        cost: "`visits` steps per vertex and restart; memory for vertices × particles.",
        source: "Silva (2011)",
        stochastic: true,
        exact: true,
        ..About::DEFAULT
    };

    fn cost(&self, problem: &Problem) -> Cost {
        let rows = problem.shape.rows as f64;
        let scan = self.most.filter(|_| problem.classes == 0).map(f64::from);
        let particles =
            (scan.unwrap_or(expected_count(problem)) * f64::from(self.surplus)).min(rows);
        let visits = 4.0 * rows * (particles + 4.0);
        let steps = f64::from(self.visits) * rows * f64::from(self.restarts) * scan.unwrap_or(1.0);
        let held = visits + WalkGraph::cost(problem).bytes + 48.0 * problem.arcs;
        held * BYTE + 40.0 * steps * slowdown(visits) * LOOKUP
    }

    fn detect(&self, job: Job<'_>) -> Result<Found, MethodError> {
        let Job { network, seed, .. } = job;
        let model = Model {
            rules: *self,
            walk: WalkGraph::new(network.graph.clone())?,
            level: Level::new(network, job.progress),
        };
        let (None, Some(most)) = (job.count, self.most) else {
            return with_default_count(job, |count| Ok(model.best_run(count, seed)?.found));
        };
        let mut selection = Selection::default();
        let is_corrected = self.estimate == Estimate::Corrected;
        for count in 2..=network.vertices().min(most as usize) {
            let run = model.best_run(count, seed)?;
            let by_chance = f64::from(is_corrected) / count as f64;
            let score = (run.domination - by_chance) / (1.0 - by_chance);
            selection.enter(count, score, run.found);
        }
        let score = match is_corrected {
            true => "corrected domination",
            false => "mean domination",
        };
        Ok(selection.winner(score, "Each count had its own runs, and the one whose owners dominate their vertices the most wins."))
    }
}

struct Model<'a> {
    rules: Particles,
    walk: WalkGraph,
    level: Level<'a>,
}

struct Scored {
    found: Found,
    /// Silva's R: the mean share of its visits that a vertex has from the leading community.
    domination: f64,
    /// What decides between restarts.
    merit: f64,
}

impl Model<'_> {
    fn best_run(&self, count: usize, seed: u64) -> Result<Scored, MethodError> {
        let vertices = self.level.len();
        let particles = vertices.min(count * self.rules.surplus as usize);
        check_table_size(Particles::ABOUT.name, vertices, particles)?;
        let rng = &mut Rng::new(seed);
        let run = || self.run(count, particles, rng);
        Ok(best_of(self.rules.restarts as usize, run, |run| run.merit))
    }

    fn run(&self, count: usize, particles: usize, rng: &mut Rng) -> Scored {
        let (rules, level) = (self.rules, &self.level);
        let mut competition = Competition::new(&self.walk, particles, &rules, rng);
        let iterations = iterations_for(rules.visits, level.len(), particles);
        for length in cancellable(iterations, particles, level.progress) {
            (0..length).for_each(|_| competition.iterate(rng));
        }

        let mut communities: Vec<u32> = (0..level.len()).map(|at| competition.owner(at)).collect();
        let mut teams: Vec<u32> = (0..particles as u32).collect();
        let mut saving = None;
        if particles > count || rules.refine {
            // The vertices that no particle came to form one more territory.
            let names = communities.iter().map(|&owner| owner.min(particles as u32));
            let territories = Grouping::new(names.collect());
            let mut groups = territories.then(&reduce(&level.contracted(&territories), count));
            teams.fill(NOBODY);
            let owners = communities.iter().zip(&groups.of);
            for (&owner, &group) in owners.filter(|pair| *pair.0 != NOBODY) {
                teams[owner as usize] = group;
            }
            if rules.refine {
                refine(level, &mut groups, Sizes::Count, rng);
                saving = Some(level.describe(&groups).saving());
            }
            communities = groups.of;
        }

        let (mut row, mut domination) = (vec![0.0; count], 0.0);
        let index = |(vertex, &community): (usize, &u32)| {
            row.fill(1.0);
            let counts = teams.iter().zip(competition.counts(vertex));
            for (&team, &count) in counts.filter(|pair| *pair.0 != NOBODY) {
                row[team as usize] += f64::from(count - 1);
            }
            domination += largest_share(&row);
            match community {
                NOBODY => 1.0,
                _ => overlap(&row, community as usize),
            }
        };
        let overlap = Some(communities.iter().enumerate().map(index).collect());
        let domination = domination / level.len() as f64;
        Scored {
            found: Found {
                overlap,
                ..Found::new(communities, Stop::Completed, iterations)
            },
            domination,
            merit: saving.unwrap_or(domination),
        }
    }
}
