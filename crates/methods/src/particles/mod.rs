//! Stochastic particle competition. `docs/particles.md` has the rules and how they are tested.

mod competition;
mod exact;
mod moves;
mod particle;
mod stopping;
#[cfg(test)]
mod tests;
mod visit_counts;

use self::competition::Competition;
use self::exact::Plain;
use self::visit_counts::{Count, VisitCounts};
use crate::prelude::*;
use crate::walk::{
    InstructionSet, Teams, WalkGraph, check_fit, iterations_for, neighbour_vote, slowdown,
    stretches, zeros,
};

parameter_struct! {
    /// Stochastic particle competition (Silva 2011, equations 4.1 to 4.25 and Algorithm 1).
    ///
    /// A particle starts on each labelled vertex and walks, partly at random and partly towards the
    /// vertices that it dominates. It gains energy on those that it owns, loses it elsewhere, and is
    /// reanimated when it has none. A class's score is its particles' share of a vertex's visits.
    ///
    /// The printed model is `domination = "particle"`, `reanimation = "territory"`, `delta` = 0.07.
    #[derive(Copy)]
    pub struct Particles {
        /// The probability that a step prefers the neighbours that the particle dominates.
        #[schemars(range(min = 0, max = 1))]
        pub lambda: f64 = 0.5,
        /// The energy gained on an owned vertex and lost on any other; energy lies between 0 and 1.
        #[schemars(range(min = 0, max = 1))]
        pub delta: f64 = 1.0,
        /// Who counts visits and owns vertices: each class as a team, or each particle for itself.
        pub domination: Domination = Domination::Team,
        /// Where an exhausted particle goes: to its home, or to a random vertex of its territory.
        pub reanimation: Reanimation = Reanimation::Home,
        /// The length of a run, in steps per vertex.
        #[schemars(range(min = 1, max = 1_000_000_000))]
        pub visits: u32 = 400,
        /// Stop sooner, once no domination has changed by this much for one step per vertex.
        #[schemars(range(max = 1), extend("exclusiveMinimum" = 0))]
        pub tolerance: Option<f64>,
    }
}

/// Who counts visits and owns vertices.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Domination {
    /// Each class as a team.
    Team,
    /// Each particle for itself.
    Particle,
}

/// Where an exhausted particle goes.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Reanimation {
    /// To the vertex that it started on.
    Home,
    /// To a random vertex that it owns.
    Territory,
}

impl Parameters for Particles {}

impl Method for Particles {
    const ABOUT: About = About {
        name: "particles",
        version: 2,
        summary: "Particles walk from the labelled rows and compete for the others by visiting them.",
        assumes: "Classes form regions of the graph with few edges between them.",
        cost: "`visits` steps per row; memory for rows × classes, or rows × labels if each particle dominates for itself.",
        source: "Silva (2011), chapter 4",
        stochastic: true,
        exact: true,
        quick_rows: |_, _| 3000,
        ..About::DEFAULT
    };

    fn cost(&self, problem: &Problem) -> MethodCost {
        let rows = problem.shape.rows as f64;
        let iterations = iterations_for(self.visits, problem.shape.rows, problem.labelled);
        let degree = problem.arcs / rows.max(1.0);
        // A team's proposals are mostly accepted, so it seldom weighs a whole row.
        let (sides, lookups) = match self.domination {
            Domination::Team => (problem.classes.min(problem.labelled), 7.0 + 0.05 * degree),
            Domination::Particle => (problem.labelled, 10.0 + 0.3 * degree),
        };
        let counts = rows * sides as f64 * self.count_bytes(iterations, problem.labelled) as f64;

        let state = counts + 64.0 * rows + 128.0 * problem.labelled as f64;
        let steps = f64::from(self.visits) * rows * lookups * slowdown(state) * LOOKUP;
        let run =
            (state + 8.0 * rows * problem.classes as f64) * BYTE + steps + 2.0 * counts * STREAMED;
        let prepare = WalkGraph::cost(problem);
        MethodCost { prepare, run }
    }

    fn prepare(&self, setup: Setup<'_>) -> Result<Box<dyn Classifier>, MethodError> {
        Ok(Box::new(Prepared {
            rules: *self,
            walk: WalkGraph::new(setup.graph()?)?,
            isa: InstructionSet::new(),
        }))
    }
}

impl Particles {
    /// The size of the narrowest count that cannot overflow; narrow ones stay in the cache.
    fn count_bytes(&self, iterations: u64, particles: usize) -> usize {
        let arrivals = match self.domination {
            Domination::Team => iterations.saturating_mul(particles as u64),
            Domination::Particle => iterations,
        };
        match arrivals {
            ..0xffff => 2,
            0xffff..0xffff_ffff => 4,
            _ => 8,
        }
    }
}

struct Prepared {
    rules: Particles,
    walk: WalkGraph,
    isa: InstructionSet,
}

impl Classifier for Prepared {
    fn classify(&self, run: Run<'_>) -> Result<Outcome, MethodError> {
        let particles = run.labels.count();
        let iterations = iterations_for(self.rules.visits, run.labels.row_count(), particles);
        match self.rules.count_bytes(iterations, particles) {
            2 => self.compete::<u16>(run, iterations),
            4 => self.compete::<u32>(run, iterations),
            _ => self.compete::<u64>(run, iterations),
        }
    }

    fn inspector(&self) -> Option<&dyn Inspector> {
        Some(self)
    }
}

impl Inspector for Prepared {
    fn outlier_scores(&self, run: Run<'_>) -> Result<Vec<f64>, MethodError> {
        let outcome = self.classify(run)?;
        Ok(neighbour_vote(self.walk.graph(), run.labels, &outcome))
    }

    fn watch(&self, run: Run<'_>, iterations: &[u64]) -> Result<Vec<Snapshot>, MethodError> {
        let teams = Teams::new(&self.walk, run.labels)?;
        let (starts, class_of_side) = self.sides(&teams);
        let endless = Particles {
            tolerance: None,
            ..self.rules
        };
        // The width of the counts never changes a run.
        let sides = class_of_side.len();
        let mut competition =
            Competition::<u64>::new(&self.walk, endless, &starts, sides, run.seed);
        let snapshot = |(length, end)| {
            let (stop, _) = competition.advance(self.isa, length, run.progress);
            Snapshot {
                outcome: self.outcome(
                    competition.visits(),
                    &class_of_side,
                    run.labels,
                    (stop, end),
                ),
                particles: teams.locate(&self.walk, competition.sites()),
            }
        };
        Ok(stretches(iterations)?.into_iter().map(snapshot).collect())
    }

    fn exact_outcomes(
        &self,
        labels: &Labels,
        iterations: u64,
    ) -> Result<Vec<(f64, Outcome)>, MethodError> {
        check_fit(labels, self.walk.sites())?;
        Plain::new(self.walk.graph(), labels, self.rules).outcomes(iterations)
    }
}

impl Prepared {
    fn compete<C: Count>(&self, run: Run<'_>, limit: u64) -> Result<Outcome, MethodError> {
        let (starts, class_of_side) = self.sides(&Teams::new(&self.walk, run.labels)?);
        let sides = class_of_side.len();
        let mut competition =
            Competition::<C>::new(&self.walk, self.rules, &starts, sides, run.seed);
        let end = competition.advance(self.isa, limit, run.progress);
        Ok(self.outcome(competition.visits(), &class_of_side, run.labels, end))
    }

    /// Each particle's home and side, and each side's class.
    fn sides(&self, teams: &Teams) -> (Vec<(u32, u32)>, Vec<usize>) {
        match self.rules.domination {
            Domination::Team => (teams.members.clone(), teams.classes.clone()),
            Domination::Particle => (teams.members.iter().zip(0..))
                .map(|(&(home, team), side)| ((home, side), teams.classes[team as usize]))
                .unzip(),
        }
    }

    fn outcome<C: Count>(
        &self,
        visits: &VisitCounts<C>,
        class_of_side: &[usize],
        labels: &Labels,
        (stop, iterations): (Stop, u64),
    ) -> Outcome {
        /// The sites whose counts are summed together, so that the sums stay in the cache.
        const BLOCK: usize = 2048;
        let classes = labels.class_count();
        let mut scores = zeros(labels.row_count() * classes);
        let mut reached = vec![false; labels.row_count()];
        // Whole counts are summed before the division, so that equal scores are exactly equal.
        let mut sums = vec![[0; BLOCK]; classes];
        let blocks = self.walk.vertices().chunks(BLOCK);
        for (first, vertices) in (0..).step_by(BLOCK).zip(blocks) {
            for sums in &mut sums {
                sums[..vertices.len()].fill(0);
            }
            for (side, &class) in (0..).zip(class_of_side) {
                let counts = &visits.counts(side)[first..][..vertices.len()];
                for (sum, count) in sums[class].iter_mut().zip(counts) {
                    *sum += count.widen();
                }
            }
            for (place, &vertex) in vertices.iter().enumerate() {
                let (site, row) = ((first + place) as u32, vertex as usize);
                reached[row] = visits.is_reached(site);
                for (score, sums) in scores[row * classes..].iter_mut().zip(&sums) {
                    *score = sums[place] as f64 / visits.total(site) as f64;
                }
            }
        }
        Outcome::decide(scores, labels, |row| reached[row], stop, iterations)
    }
}
