//! Soft memberships from the same walk.

use super::{Form, Pcc, Prepared};
use crate::prelude::*;

parameter_struct! {
    /// Competition and cooperation with fuzzy output (Breve and Zhao 2013).
    ///
    /// The particles walk as in `pcc`. Final levels fluctuate too much to be memberships, so each random
    /// pick adds the particle's strength to its team's tally on that vertex, labelled or not. A class's
    /// score is its share of the tally.
    #[derive(Copy)]
    pub struct PccFuzzy {
        /// The probability of a greedy pick. Only the other picks count towards the memberships.
        #[schemars(range(min = 0), extend("exclusiveMaximum" = 1))]
        pub greedy: f64 = Pcc::default().greedy,
        /// The most that one visit adds to a team's level on a vertex.
        #[schemars(range(max = 1), extend("exclusiveMinimum" = 0))]
        pub step: f64 = Pcc::default().step,
        /// The length of a run, in steps per vertex. Without it, 200, and more on a small graph.
        #[schemars(range(min = 1, max = 1_000_000_000))]
        pub visits: Option<u32>,
    }
}

impl Parameters for PccFuzzy {}

impl Method for PccFuzzy {
    const ABOUT: About = About {
        name: "pcc-fuzzy",
        version: 2,
        summary: "`pcc` with a degree of membership in each class, which shows the rows that classes share.",
        source: "Breve and Zhao (2013)",
        quick_rows: |_, _| 0,
        ..Pcc::ABOUT
    };

    fn cost(&self, problem: &Problem) -> MethodCost {
        self.rules(problem.shape.rows, problem.labelled)
            .cost_of(Form::Fuzzy, problem)
    }

    fn prepare(&self, setup: Setup<'_>) -> Result<Box<dyn Classifier>, MethodError> {
        let graph = setup.graph()?;
        let model = Prepared::new(self.rules(graph.vertices(), 1), Form::Fuzzy, graph)?;
        let method = *self;
        Ok(Box::new(Fuzzy { method, model }))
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
    model: Prepared,
}

impl Classifier for Fuzzy {
    fn classify(&self, run: Run<'_>) -> Result<Outcome, MethodError> {
        let labels = run.labels;
        let rules = self.method.rules(labels.row_count(), labels.count());
        let outcome = self.model.cooperate(run, rules.length(labels))?;
        Ok(outcome.correcting(labels))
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
