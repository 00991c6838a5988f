//! Stochastic particle competition. `docs/particles.md` has the rules and how they are tested.

mod competition;
mod count;
mod exact;
mod group;
mod moves;
mod stopping;
#[cfg(test)]
mod tests;
mod visit_counts;

use self::competition::{Competition, Contest};
use self::count::{Count, count_bytes};
use self::exact::Plain;
use self::visit_counts::VisitCounts;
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
        let held = state * self.together(problem.shape.rows, problem.labelled) as f64
            + 8.0 * rows * (problem.classes * self.batch_size(problem.shape.rows)) as f64;
        let run = held * BYTE + steps + 2.0 * counts * STREAMED;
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
    /// The size of the narrowest count that cannot overflow.
    fn count_bytes(&self, iterations: u64, particles: usize) -> usize {
        let steps = iterations.saturating_mul(particles as u64);
        let by_one_side = match self.domination {
            Domination::Team => steps,
            Domination::Particle => iterations,
        };
        count_bytes(by_one_side, steps, particles as u64)
    }

    /// Runs with a `tolerance` end at different times, and large ones push each other out of the cache.
    fn batch_size(&self, vertices: usize) -> usize {
        match self.tolerance.is_none() && vertices <= 2048 {
            true => 6,
            false => 1,
        }
    }

    /// How many runs are advanced together. More particles in all hide no more latency.
    fn together(&self, vertices: usize, particles: usize) -> usize {
        (32 / particles.max(1)).clamp(1, self.batch_size(vertices))
    }
}

struct Prepared {
    rules: Particles,
    walk: WalkGraph,
    isa: InstructionSet,
}

impl Classifier for Prepared {
    fn classify(&self, run: Run<'_>) -> Result<Outcome, MethodError> {
        Ok(self.classify_alike(&[run])?.remove(0))
    }

    fn batch_size(&self) -> usize {
        self.rules.batch_size(self.walk.sites())
    }

    fn classify_batch(&self, runs: &[Run<'_>]) -> Vec<Result<Outcome, MethodError>> {
        let size = |run: &Run<'_>| (run.labels.count(), run.labels.row_count());
        let are_alike = |a: &Run<'_>, b: &Run<'_>| {
            size(a) == size(b) && std::ptr::addr_eq(a.progress, b.progress)
        };
        let mut results = Vec::new();
        for alike in runs.chunk_by(are_alike) {
            for runs in alike.chunks(
                self.rules
                    .together(self.walk.sites(), alike[0].labels.count()),
            ) {
                match self.classify_alike(runs) {
                    Ok(outcomes) => results.extend(outcomes.into_iter().map(Ok)),
                    Err(error) => results.extend(vec![Err(error); runs.len()]),
                }
            }
        }
        results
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
        let endless = Particles {
            tolerance: None,
            ..self.rules
        };
        // The width of the counts never changes a run.
        let contest = [self.contest::<u64>(&teams, run.seed)];
        let mut competition = Competition::new(&self.walk, endless, &contest);
        let snapshot = |(length, end)| {
            let (stop, _) = competition.advance(self.isa, length, run.progress);
            Snapshot {
                outcome: self.outcome(&contest[0], run.labels, (stop, end)),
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
    /// Advances runs with equally many labels together.
    fn classify_alike(&self, runs: &[Run<'_>]) -> Result<Vec<Outcome>, MethodError> {
        let particles = runs[0].labels.count();
        let iterations = iterations_for(self.rules.visits, self.walk.sites(), particles);
        match self.rules.count_bytes(iterations, particles) {
            2 => self.compete_together::<u16>(runs, iterations),
            4 => self.compete_together::<u32>(runs, iterations),
            _ => self.compete_together::<u64>(runs, iterations),
        }
    }

    fn compete_together<C: Count>(
        &self,
        runs: &[Run<'_>],
        limit: u64,
    ) -> Result<Vec<Outcome>, MethodError> {
        let contest =
            |run: &Run<'_>| Ok(self.contest::<C>(&Teams::new(&self.walk, run.labels)?, run.seed));
        let contests = runs
            .iter()
            .map(contest)
            .collect::<Result<Vec<_>, MethodError>>()?;
        let mut competition = Competition::new(&self.walk, self.rules, &contests);
        let end = competition.advance(self.isa, limit, runs[0].progress);
        let outcome = |(contest, run): (_, &Run<'_>)| self.outcome(contest, run.labels, end);
        Ok(contests.iter().zip(runs).map(outcome).collect())
    }

    fn contest<C: Count>(&self, teams: &Teams, seed: u64) -> Contest<C> {
        let (particles, class_of_side): (Vec<_>, Vec<_>) = match self.rules.domination {
            Domination::Team => (teams.members.clone(), teams.classes.clone()),
            Domination::Particle => (teams.members.iter().zip(0..))
                .map(|(&(home, team), side)| ((home, side), teams.classes[team as usize]))
                .unzip(),
        };
        let (sites, sides) = (self.walk.sites(), class_of_side.len());
        Contest {
            visits: VisitCounts::new(sites, sides, &particles, self.rules.reanimation),
            particles,
            class_of_side,
            seed,
        }
    }

    fn outcome<C: Count>(
        &self,
        Contest {
            visits,
            class_of_side,
            ..
        }: &Contest<C>,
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
                    *sum += count.get().widen();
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
