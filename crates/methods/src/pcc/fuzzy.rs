//! Soft memberships from the same walk.

use schemars::JsonSchema;
use semigraph_core::parameters::Parameters;
use serde::{Deserialize, Serialize};

use super::picks::Particle;
use super::{Form, Pcc, Prepared};
use crate::{
    About, Classifier, Inspector, Method, MethodCost, MethodError, Outcome, Problem, Run, Setup,
};

/// Competition and cooperation with fuzzy output (Breve and Zhao 2013).
///
/// The particles walk as in `pcc`. Final levels fluctuate too much to be memberships, so each random
/// pick adds the particle's strength to its team's tally on that vertex, labelled or not. A class's
/// score is its share of the tally.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct PccFuzzy {
    /// The probability of a greedy pick. Only the other picks count towards the memberships.
    #[schemars(range(min = 0), extend("exclusiveMaximum" = 1))]
    pub greedy: f64,
    /// The most that one visit adds to a team's level on a vertex.
    #[schemars(range(max = 1), extend("exclusiveMinimum" = 0))]
    pub step: f64,
    /// The length of a run, in steps per vertex. Without it, 200, and more on a small graph.
    #[schemars(range(min = 1, max = 1_000_000_000))]
    pub visits: Option<u32>,
}

impl Default for PccFuzzy {
    fn default() -> Self {
        let Pcc {
            greedy,
            step,
            visits,
        } = Pcc::default();
        Self {
            greedy,
            step,
            visits,
        }
    }
}

impl Parameters for PccFuzzy {}

impl Method for PccFuzzy {
    const ABOUT: About = About {
        name: "pcc-fuzzy",
        version: 2,
        summary: "`pcc` with a degree of membership in each class, which shows the rows that classes share.",
        source: "Breve and Zhao (2013)",
        ..Pcc::ABOUT
    };

    fn cost(&self, problem: &Problem) -> MethodCost {
        self.rules(problem.shape.rows, problem.labelled)
            .cost_of(Form::Fuzzy, problem)
    }

    fn prepare(&self, setup: Setup<'_>) -> Result<Box<dyn Classifier>, MethodError> {
        let graph = setup.graph()?;
        let walk = Prepared::new(self.rules(graph.vertices(), 1), Form::Fuzzy, graph)?;
        Ok(Box::new(Fuzzy {
            method: *self,
            walk,
        }))
    }
}

impl PccFuzzy {
    /// The rules of the walk, which always has a fixed length.
    fn rules(&self, vertices: usize, particles: usize) -> Pcc {
        // A tally needs many visits to be steady, and on a small graph they cost little.
        let steps = particles.saturating_mul(50_000).min(2_000_000);
        let usual = steps.div_ceil(vertices.max(1)).max(200) as u32;
        Pcc {
            greedy: self.greedy,
            step: self.step,
            visits: self.visits.or(Some(usual)),
        }
    }
}

struct Fuzzy {
    method: PccFuzzy,
    walk: Prepared,
}

impl Classifier for Fuzzy {
    fn classify(&self, run: Run<'_>) -> Result<Outcome, MethodError> {
        let labels = run.labels;
        let rules = self.method.rules(labels.row_count(), labels.count());
        Ok(self
            .walk
            .cooperate(run, rules.length(labels))?
            .correcting(labels))
    }

    fn inspector(&self) -> Option<&dyn Inspector> {
        Some(self)
    }
}

impl Inspector for Fuzzy {
    /// One minus each labelled row's membership in its given class; zero if no pick fell on it.
    fn outlier_scores(&self, run: Run<'_>) -> Result<Vec<f64>, MethodError> {
        let outcome = self.classify(run)?;
        let suspicion = |(row, class): (usize, usize)| {
            let tallies = outcome.scores(row);
            let total: f64 = tallies.iter().sum();
            (total - tallies[class]) / total.max(f64::MIN_POSITIVE)
        };
        Ok(run.labels.iter().map(suspicion).collect())
    }
}

/// The strength that each team has brought to each site in random picks.
pub(super) struct Memberships {
    tallies: Vec<f64>,
    teams: usize,
}

impl Memberships {
    pub fn new(sites: usize, teams: usize) -> Self {
        Self {
            tallies: vec![0.0; sites * teams],
            teams,
        }
    }

    /// Counts the random pick that a particle is about to visit.
    #[inline(always)]
    pub fn add(&mut self, particle: &Particle) {
        let cell = particle.proposal as usize * self.teams + particle.team as usize;
        self.tallies[cell] += f64::from(particle.strength);
    }

    pub fn of(&self, site: u32, team: usize) -> f64 {
        self.tallies[site as usize * self.teams + team]
    }
}
