//! Particle competition and cooperation. `docs/particles.md` has the rules and how they are tested.

mod cooperation;
mod distances;
mod drift;
mod fuzzy;
mod levels;
mod noise;
mod particle;
mod picks;
#[cfg(test)]
mod plain;
mod rejection;
mod rewiring;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use self::cooperation::Cooperation;
pub use self::fuzzy::PccFuzzy;
pub use self::noise::{PccNoise, Variant};
use self::picks::Picker;
use self::rejection::RejectionSampler;
use crate::prelude::*;
use crate::walk::{
    InstructionSet, Teams, WalkGraph, iterations_for, neighbour_vote, slowdown, stretches,
};

parameter_struct! {
    /// Particle competition and cooperation (Breve et al. 2012).
    ///
    /// Every vertex holds a level per class. A particle starts on each labelled vertex; it raises its
    /// team's level on the neighbour that it picks, and moves there only if its team then leads. Its
    /// greedy picks favour vertices that its team holds and that lie near its home.
    #[derive(Copy)]
    pub struct Pcc {
        /// The probability of a greedy pick, which defends the team's vertices near the particle's home.
        #[schemars(range(min = 0, max = 1))]
        pub greedy: f64 = 0.5,
        /// The most that one visit adds to a team's level on a vertex.
        #[schemars(range(max = 1), extend("exclusiveMinimum" = 0))]
        pub step: f64 = 0.1,
        /// The length of a run, in steps per vertex. Without it, a run ends when the levels settle.
        #[schemars(range(min = 1, max = 1_000_000_000))]
        pub visits: Option<u32>,
    }
}

/// The model or one of its variants.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Form {
    Plain,
    /// Random picks are tallied, and the tally is the result.
    Fuzzy,
    /// The levels of labelled vertices change too.
    Contested,
    /// Likewise, and a team shares one table of distances.
    TeamTables,
}

impl Parameters for Pcc {}

impl Method for Pcc {
    const ABOUT: About = About {
        name: "pcc",
        version: 3,
        summary: "Teams of particles spread from the labelled rows, each guarding the rows near its home.",
        assumes: "Classes form regions of the graph, and rows are near a label of their class.",
        cost: "Some hundred steps per row, each in time with the degree; a byte per row and label.",
        source: "Breve et al. (2012)",
        graph: GraphUse::Binary,
        stochastic: true,
        exact: true,
        quick_rows: |_, _| 1400,
        ..About::DEFAULT
    };

    fn cost(&self, problem: &Problem) -> MethodCost {
        self.cost_of(Form::Plain, problem)
    }

    fn prepare(&self, setup: Setup<'_>) -> Result<Box<dyn Classifier>, MethodError> {
        Ok(Box::new(Prepared::new(*self, Form::Plain, setup.graph()?)?))
    }
}

impl Pcc {
    /// The iterations that `visits` asks for.
    fn length(&self, labels: &Labels) -> Option<u64> {
        let length = |visits| iterations_for(visits, labels.row_count(), labels.count());
        self.visits.map(length)
    }

    /// About how many steps per vertex a run makes on a graph of this mean degree.
    fn usual_visits(&self, degree: f64) -> f64 {
        // The early stop's patience alone is 2,000 steps per vertex over the degree.
        self.visits
            .map_or(200.0 + 5000.0 / degree.max(1.0), f64::from)
    }

    fn cost_of(&self, form: Form, problem: &Problem) -> MethodCost {
        let (rows, labelled, classes) = problem.sizes();
        let degree = (problem.arcs / rows.max(1.0)).max(1.0);
        let levels = 4.0 * levels::width(problem.classes) as f64;
        // A particle has a byte for each distance, and a bit for the sampler.
        let tables = match form {
            Form::Plain | Form::Contested => 1.125 * labelled,
            Form::Fuzzy => 1.125 * labelled + 8.0 * classes,
            Form::TeamTables => classes,
        };
        let state = rows * (tables + levels + 64.0);
        let lookups = (8.0 + 0.3 * (degree + classes)) * slowdown(state);
        let held = state + Picker::most_bytes(rows) + 8.0 * rows * classes;
        let run = held * BYTE + self.usual_visits(degree) * rows * lookups * LOOKUP;
        let prepare = WalkGraph::cost(problem);
        MethodCost { prepare, run }
    }
}

struct Prepared {
    rules: Pcc,
    form: Form,
    walk: WalkGraph,
    isa: InstructionSet,
    /// The neighbours from which on a row gets a [`RejectionSampler`].
    long_row: usize,
}

impl Classifier for Prepared {
    fn classify(&self, run: Run<'_>) -> Result<Outcome, MethodError> {
        self.cooperate(run, self.rules.length(run.labels))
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
        let mut cooperation = self.start(&teams, run.seed);
        let snapshot = |(length, end)| {
            cooperation.advance(self.isa, length, run.progress);
            let end = (Stop::Completed, end);
            Snapshot {
                outcome: self.outcome(&cooperation, &teams, run.labels, end),
                particles: teams.locate(&self.walk, cooperation.sites()),
            }
        };
        Ok(stretches(iterations)?.into_iter().map(snapshot).collect())
    }
}

impl Prepared {
    fn new(rules: Pcc, form: Form, graph: Arc<Graph>) -> Result<Self, MethodError> {
        Ok(Self {
            rules,
            form,
            walk: WalkGraph::new(graph)?,
            isa: InstructionSet::new(),
            long_row: RejectionSampler::LONG_ROW,
        })
    }

    fn start(&self, teams: &Teams, seed: u64) -> Cooperation<'_> {
        Cooperation::new(self, teams, seed)
    }

    /// Runs for `length` iterations, or else until the levels settle.
    fn cooperate(&self, run: Run<'_>, length: Option<u64>) -> Result<Outcome, MethodError> {
        let teams = Teams::new(&self.walk, run.labels)?;
        let mut cooperation = self.start(&teams, run.seed);
        let end = match length {
            Some(iterations) => {
                cooperation.advance(self.isa, iterations, run.progress);
                (Stop::Completed, iterations)
            }
            None => self.stop_early(&mut cooperation, run),
        };
        Ok(self.outcome(&cooperation, &teams, run.labels, end))
    }

    fn outcome(
        &self,
        cooperation: &Cooperation<'_>,
        teams: &Teams,
        labels: &Labels,
        (stop, iterations): (Stop, u64),
    ) -> Outcome {
        let classes = labels.class_count();
        let mut scores = vec![0.0; labels.row_count() * classes];
        for (vertex, scores) in scores.chunks_exact_mut(classes).enumerate() {
            let site = self.walk.site_of(vertex);
            for (team, &class) in teams.classes.iter().enumerate() {
                scores[class] = cooperation.score(site, team);
            }
        }
        let reached = |row| cooperation.levels().is_reached(self.walk.site_of(row));
        Outcome::decide(scores, labels, reached, stop, iterations)
    }

    /// The early stop: runs until the sum of the vertices' top levels has long set no record.
    fn stop_early(&self, cooperation: &mut Cooperation<'_>, run: Run<'_>) -> (Stop, u64) {
        const INTERVAL: u64 = 10;
        let (graph, particles) = (self.walk.graph(), run.labels.count());
        let vertices = graph.vertices() as f64;
        let degree = (graph.arcs() as f64 / vertices).max(1.0);
        let patience = ((200.0 * vertices / (particles as f64 * degree)).round() as u64).max(1);
        // The source's fixed cap alone would end a run on a large graph before it has spread.
        let cap = iterations_for(2000, graph.vertices(), particles).max(500_000);
        let (mut record, mut waited, mut iterations) = (None, 0, 0);
        while iterations < cap {
            cooperation.advance(self.isa, INTERVAL, run.progress);
            iterations += INTERVAL;
            let certainty = cooperation.levels().certainty();
            waited = if certainty > record { 0 } else { waited + 1 };
            record = record.max(certainty);
            if waited > patience {
                return (Stop::Converged, iterations);
            }
        }
        (Stop::NotConverged, iterations)
    }
}
